//! What creatures wear and hold.

use super::*;
use crate::content::equipment::{Equip, Slot};
use crate::modding::wardrobe;
use crate::object::{AnimationChoice, Object};
use crate::rig::{Bounds, Posed, rerig};

const ITEMS: &str = "
[t:template,n:shield] { gui:equip_slot = es_shield_hand; defend:defend_class = dc_shield; aspect:model = m_w_demo_mallet; }
[t:template,n:bow] { gui:equip_slot = es_shield_hand; attack:attack_class = ac_bow; aspect:model = m_w_demo_hand; }
[t:template,n:ghost] { gui:equip_slot = es_weapon_hand; aspect:model = m_gone; }
[t:template,n:plain] { specializes = sd_clockwork_hand; [pcontent] { [big] { model = m_w_demo_mallet; } } }";

/// A sentry named `mine` with this in its `[inventory]`, from the file's first line on.
fn wearer(inventory: &str, equip: &[(Slot, &str)]) -> Object {
    let text = format!(
        "[t:template,n:mine] {{ specializes = clockwork_sentry; [inventory] {{ {inventory} }} }}{ITEMS}"
    );
    let files = folder(&[("world/contentdb/templates/mine.gas", text.as_bytes())]);
    let equip: Equip = equip.iter().map(|&(slot, item)| (slot, item.into())).collect();
    let builder = open(&[files.path()], true, None);
    Object::of_template(&builder.content, "mine", &equip, &AnimationChoice::Idle).unwrap()
}

fn items(object: &Object) -> String {
    let each =
        object.outfit.items().map(|(slot, item)| format!("{}: {}", slot.words(), item.name()));
    each.collect::<Vec<_>>().join(", ")
}

fn remarks(object: &Object) -> String {
    let options = crate::scene::RenderOptions::default();
    let frame = object.frame(&DEMO.content, None, &options, DEMO.machine.scale(&options), &[]);
    object.remarks(&frame).join("\n")
}

#[test]
fn the_weapon_chooses_the_stance_and_follows_the_hand() {
    let view = View {
        time: Some(Secs(0.7)),
        ..View::default().showing(Shown::template("clockwork_champion"))
    };
    let frame = DEMO.frame(&view).unwrap();
    let [(_, body), (_, helmet), (_, mallet)] = &frame.posed[..] else { panic!("three meshes") };
    assert_eq!(&*body.clip.as_ref().unwrap().name, "a_c_demo_cw_fs1_dff");
    let hand = body.pose.world[body.mesh.bone_named("RightHand").unwrap()];
    let alone = DEMO.find_mesh("m_w_demo_mallet").unwrap();
    for (corner, position) in alone.corners.iter().zip(&mallet.positions) {
        assert!(hand.affine().transform_point3(corner.position).abs_diff_eq(*position, 1e-5));
    }
    assert_eq!(frame.draws[2].owner(0), Some((body.mesh.bone_named("Head").unwrap(), 1.0)));
    assert_eq!(
        (&*helmet.mesh.name, frame.draws[2].binding.name()),
        ("m_c_demo_cw_hlmt_bell", "b_a_hlmt_demo")
    );
    assert_eq!(sentences(&frame.problems), "");
}

#[test]
fn a_groups_own_groups_come_first_and_a_random_item_is_a_marked_stand_in() {
    let nested = "[pcontent] { [oneof*] { es_weapon_hand = plain; [all*] { es_weapon_hand = #hammer/-no_mod/5-7; } } }";
    let object = wearer(nested, &[]);
    assert_eq!(items(&object), "weapon hand: hm_clockwork_mallet");
    assert!(
        object.attachments[1].is_stand_in
            && remarks(&object).contains("picks #hammer/-no_mod/5-7 at random")
    );
    let variant = wearer(&format!("{nested} [equipment] {{ es_weapon_hand = #plain:big; }}"), &[]);
    assert_eq!(items(&variant), "weapon hand: plain");
    assert!(
        &*variant.attachments[1].mesh.name == "m_w_demo_mallet"
            && !variant.attachments[1].is_stand_in
    );
}

#[test]
fn both_hands_stay_full_only_with_a_shield_and_what_the_user_puts_on_shows() {
    let armed = "[equipment] { es_weapon_hand = plain; es_shield_hand = bow; }";
    assert_eq!(items(&wearer(armed, &[])), "weapon hand: plain");
    let ranged = format!("{armed} selected_active_location = il_active_ranged_weapon;");
    assert_eq!(items(&wearer(&ranged, &[])), "shield hand: bow");
    assert_eq!(items(&wearer(armed, &[(Slot::ShieldHand, "bow")])), "shield hand: bow");
    assert_eq!(items(&wearer(armed, &[(Slot::WeaponHand, "")])), "shield hand: bow");
    assert_eq!(
        items(&wearer(armed, &[(Slot::ShieldHand, "shield")])),
        "weapon hand: plain, shield hand: shield"
    );
}

#[test]
fn a_missing_item_mesh_or_bone_is_named_with_its_line_and_the_rest_shows() {
    let lacking = "[equipment] {\n es_head = nosuch; es_weapon_hand = ghost; }";
    let object = wearer(lacking, &[]);
    let said = sentences(&object.problems);
    assert!(
        said.contains("line 2") && said.contains("nosuch") && said.contains("m_gone"),
        "{said}"
    );
    assert!(
        object.attachments.len() == 1
            && remarks(&object).contains("Not shown (weapon hand): the mesh m_gone")
    );
    let boneless = wearer(
        "[equipment] { es_weapon_hand = plain; } } [body] { [bone_translator] { weapon_bone = paw; }",
        &[],
    );
    assert!(sentences(&boneless.problems).contains("has no bone weapon_grip or paw to hold plain"));
}

#[test]
fn a_slot_lists_what_can_be_seen_and_an_item_finds_a_wearer() {
    let wearer = DEMO.content.template("clockwork_champion", &mut Problems::default()).unwrap();
    let found = wardrobe::fitting(&DEMO.content, &wearer, "", Slot::WeaponHand, "");
    let names: Vec<_> =
        found.items.iter().map(|item| (&*item.picture.name, item.is_offered)).collect();
    assert_eq!(names, [("hm_clockwork_mallet", true), ("sd_clockwork_hand", false)]);
    assert_eq!(
        wardrobe::wearer_for(&DEMO.content, "he_clockwork_bell", Slot::Head).unwrap(),
        "clockwork_captain"
    );
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn real_items_lie_where_another_reader_puts_them_and_real_armour_replaces_its_parts() {
    let sources = ["tanks/logic-text.dsres", "mods/utrae", "equipment"].map(corpus);
    let builder = open(&sources.each_ref().map(PathBuf::as_path), false, None);
    let expected = std::fs::read(corpus("../expected/equipment.json")).unwrap();
    let expected: serde_json::Value = serde_json::from_slice(&expected).unwrap();
    for wanted in expected["attachments"].as_array().unwrap() {
        let text = |key: &str| wanted[key].as_str();
        let point =
            |value: &serde_json::Value| serde_json::from_value::<Vec3>(value.clone()).unwrap();
        let [wearer, item] =
            ["wearer", "item"].map(|key| builder.find_mesh(text(key).unwrap()).unwrap());
        let hand = wearer.bone_named(text("bone").unwrap()).unwrap();
        let held = item.with_data(rerig::held(&item, &wearer, hand, point(&wanted["scale"])));
        let clip =
            text("clip").map(|name| builder.content.get(name, &mut Problems::default()).unwrap());
        let at = Fraction::new(wanted["fraction"].as_f64().unwrap() as f32);
        let Bounds { min, max } = Bounds::around(Posed::new(&held, clip, at).positions).unwrap();
        assert!(
            min.abs_diff_eq(point(&wanted["box"]["min"]), 1e-3)
                && max.abs_diff_eq(point(&wanted["box"]["max"]), 1e-3),
            "{wanted}"
        );
    }
    let equip =
        [(Slot::Chest, "bd_ch_f_g_c_avg".into()), (Slot::Head, "he_ca_ro_thin_01".into())].into();
    let shown = Shown::Object {
        template: "elfgirl_shizune".into(),
        equip,
        animation: AnimationChoice::Rest,
    };
    let frame = builder.frame(&View::default().showing(shown)).unwrap();
    let hidden = frame.draws.iter().filter(|draw| !draw.shows());
    let sub_meshes =
        hidden.map(|draw| draw.posed().unwrap().mesh.subsets[draw.key.subset].sub_mesh);
    assert_eq!(std::collections::BTreeSet::from_iter(sub_meshes), [1].into());
}
