//! Opening an object, and the four jobs on it.

use super::*;
use crate::project::{Overlay, Shown};
use crate::scene::RenderOptions;
use crate::tests::folder;
use crate::units::Secs;

fn sentry(pane: Pane) -> Desk {
    let mut desk = Desk::with(pane);
    desk.send(Command::Many(vec![
        Command::Show(Shown::template("clockwork_sentry")),
        Command::SetPlaying(false),
    ]));
    desk
}

fn playing(desk: &Desk) -> &str {
    &desk.plan().clip().unwrap().name
}

/// Where one of the object's bones is on the screen.
fn bone_point(desk: &Desk, name: &str) -> Pos2 {
    let posed = &desk.frame().posed[0].1;
    let at = posed.pose.world[posed.mesh.bone_named(name).unwrap()].position;
    desk.bench().panes.viewport.map.unwrap().screen(desk.frame().projection().project(at))
}

#[test]
fn objects_are_found_by_screen_name_and_fill_the_viewport() {
    let mut desk = Desk::with(Pane::Objects);
    desk.type_into("Search by name or screen name", "silver");
    assert!(!desk.shows("clockwork_sentry"));
    desk.click("clockwork_captain · Silver Captain");
    let options = &desk.frame().options;
    let pane = desk.node("The picture").rect().size();
    assert!(
        options.lit && options.ground && options.size == [pane.x as u32, pane.y as u32],
        "{options:?}"
    );
    assert!(
        desk.state().playback.is_playing()
            && desk.state().playback.is_looping()
            && playing(&desk).ends_with("fs0_dff")
    );
    desk.click("Back to the menu");
    assert_eq!(
        (&desk.frame().options, &desk.moment().row.to_string()[..]),
        (&RenderOptions { interface: true, ..RenderOptions::default() }, "mm")
    );
}

#[test]
fn chores_and_stances_are_chosen_in_words_and_bring_their_voice() {
    let mut desk = sentry(Pane::Problems);
    for label in ["Chore", "walk (loops)", "Stance", "one-handed weapon"] {
        desk.click(label);
    }
    assert_eq!(playing(&desk), "a_c_demo_cw_fs1_wl");
    desk.click("Chore");
    desk.click("die (once)");
    assert!(desk.listen(30).iter().any(|sample| sample.abs() > 0.05));
    assert!(!desk.state().playback.is_playing() && playing(&desk).ends_with("fs0_di"));
}

#[test]
fn the_inspector_says_who_gave_a_value_and_goes_to_its_line() {
    let template =
        b"[t:template,n:mine] { specializes = clockwork_sentry;\n aspect:textures:1 = b_gone; }";
    let mut desk = Desk::with(Pane::Inspector);
    let files = folder(&[("world/contentdb/templates/mine.gas", template)]);
    desk.send(Command::Open(files.path().into()));
    desk.send(Command::Show(Shown::template("mine")));
    assert!(
        desk.shows("texture 1 · missing: b_gone · mine")
            && desk.shows("base_clockwork · clockwork.gas, line 2")
    );
    desk.click("mesh · m_c_demo_cw_pos_1 · base_clockwork");
    let text = desk.state().loading.open().unwrap().preview.text.clone().unwrap();
    assert_eq!(
        text.lines[desk.bench().panes.text.marked.unwrap() - 1].trim(),
        "model = m_c_demo_cw_pos_1;"
    );
}

#[test]
fn an_objects_missing_sounds_are_named_and_the_menus_are_not_ranked_for_it() {
    let template = b"[t:template,n:mine] { specializes = clockwork_sentry;
        [aspect] { [voice] { [die] { * = s_e_gone; } } } }";
    let mut desk = Desk::with(Pane::Sounds);
    let files = folder(&[("world/contentdb/templates/mine.gas", template)]);
    desk.send(Command::Open(files.path().into()));
    desk.click("Sounds layout");
    desk.click("Best fit");
    assert!(desk.shows("Bones move for"));
    desk.send(Command::Show(Shown::template("mine")));
    assert!(desk.shows("Missing from its voice: s_e_gone") && !desk.shows("Bones move for"));
}

#[test]
fn the_hero_window_keeps_a_template_idling() {
    let mut desk = sentry(Pane::Inspector);
    desk.click("Stand it in the hero window");
    desk.listen(45);
    assert!(
        desk.moment().row == "sng"
            && desk.state().playback.is_playing()
            && desk.state().time() < Secs(3.0)
    );
    assert!(
        desk.frame()
            .draw(&"hero m_c_demo_cw_pos_1:0".parse().unwrap())
            .unwrap()
            .binding
            .file
            .is_some()
    );
}

#[test]
fn a_lone_mesh_offers_each_template_that_uses_it() {
    let mut desk = Desk::with(Pane::Archives);
    desk.type_into("Filter files", "cw_pos_1.asp");
    desk.click("m_c_demo_cw_pos_1.asp");
    let binding = |desk: &Desk| desk.frame().draws[1].binding.name().to_owned();
    assert_eq!(binding(&desk), "b_c_demo_cw-brass");
    desk.click("Whose textures");
    desk.click("clockwork_captain");
    assert_eq!(binding(&desk), "b_c_demo_cw-silver");
}

#[test]
fn a_picked_bone_shows_its_weights_and_its_uv_range_can_be_copied() {
    let mut desk = sentry(Pane::Atlas);
    let hand = bone_point(&desk, "LeftHand") + egui::vec2(0.0, 12.0);
    desk.drag(hand, hand);
    assert_eq!(desk.selected(), "m_c_demo_cw_pos_1:0 LeftHand");
    assert!(desk.state().derived.as_ref().unwrap().painted.draws.len() > desk.frame().draws.len());
    desk.click("UV top-down: 0.0");
    assert!(desk.state().notice.is_some(), "{}", desk.all_words());
    let copied = &desk.state().notice.as_ref().unwrap().text;
    let numbers: Vec<f32> = copied.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
    assert!(
        numbers.len() == 4 && (numbers[1] - 208.0 / 256.0).abs() < 0.01 && numbers[3] > 0.99,
        "{copied}"
    );
}

#[test]
fn draws_of_an_object_toggle_and_solo() {
    let mut desk = sentry(Pane::Draws);
    desk.click("Show m_c_demo_cw_pos_1:0");
    assert!(desk.shows("px of m_c_demo_cw_pos_1:0") && desk.frame().shown().count() == 2);
    desk.click("Solo m_c_demo_cw_pos_1:1");
    assert_eq!(desk.frame().shown().count(), 1);
    assert_eq!(
        Vec::from_iter(desk.state().project.view.overrides.objects.keys()),
        ["clockwork_sentry"]
    );
}

#[test]
fn a_screenshot_lies_over_the_object_that_it_was_given_to() {
    let mut desk = sentry(Pane::Reference);
    desk.harness
        .event(Event::PasteImage(egui::ColorImage::filled([64, 48], egui::Color32::RED).into()));
    desk.settle();
    assert!(
        desk.plan().object().is_some()
            && desk.shows("over clockwork_sentry")
            && desk.shows("Line it up by hand")
    );
    desk.press(Modifiers::NONE, Key::P);
    assert!(desk.shows("Show the reference"));
    desk.click("Wipe");
    assert_eq!(desk.state().reference().unwrap().blend, Overlay::Wipe);
    desk.click("Back to the menu");
    assert!(desk.state().reference().is_none());
}

#[test]
fn its_own_sounds_come_first_and_one_can_be_dropped_on_a_note() {
    let mut desk = sentry(Pane::Sounds);
    let top = |desk: &Desk, label| desk.node(label).rect().top();
    assert!(top(&desk, "enemy_spotted: s_e_demo_clockwork_chime") < top(&desk, "menu_open"));
    desk.click("Clips of 1.000 s");
    desk.click("Play walk, one-handed weapon");
    assert_eq!(playing(&desk), "a_c_demo_cw_fs1_wl");
    desk.click("Clips of 1.250 s");
    desk.until(|desk| desk.shows("Onset at 0.7") || desk.shows("Onset at 0.69"));
    desk.drag(desk.node("big_button").rect().center(), desk.node("Note FIRE").rect().center());
    let cue = &desk.state().derived.as_ref().unwrap().timeline.cues[0];
    assert_eq!((&*cue.sound.name, cue.at), ("s_e_frontend_big_button", Secs(0.55 * 1.25)));
}

#[test]
fn an_object_comes_in_front_of_the_texture_that_was_opened_before_it() {
    let objects = Layout::find("objects", Path::new("")).unwrap();
    let mut desk = Desk::at(tempfile::tempdir().unwrap(), Some(objects), 1.0);
    desk.send(Command::Follow("b_gui_fe_m_mn_3d_background-01".into()));
    assert!(desk.shows("Paint on it…"));
    desk.click("clockwork_captain · Silver Captain");
    assert!(!desk.shows("Paint on it…") && desk.shows("The picture"));
}

#[test]
fn a_terrain_node_opens_with_its_doors_and_offers_texture_sets_and_its_floor() {
    let files = crate::tests::nodes::bank_files(&["grs01", "des01"]);
    let mut desk = Desk::with(Pane::Draws);
    desk.send(Command::Open(files.path().join("t_xxx_bank.sno")));
    let draws = |desk: &Desk| {
        desk.frame()
            .shown()
            .map(|draw| format!("{} {}", draw.key.part, draw.binding.name()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        draws(&desk),
        ["the ground ", "t_xxx_bank b_t_grs01_bank", "t_xxx_bank b_t_pool", "the doors "]
    );
    for label in ["Which texture set", "des01", "Doors (2)", "Floor and water"] {
        desk.click(label);
    }
    assert_eq!(
        draws(&desk)[1..],
        ["t_xxx_bank b_t_des01_bank", "t_xxx_bank b_t_pool", "the floor ", "the water "]
    );
}

#[test]
fn a_slot_is_changed_from_its_list_and_the_weapon_chooses_the_stance() {
    let mut desk = sentry(Pane::Inspector);
    desk.click("Change the weapon hand");
    desk.type_into("Search the items", "minute");
    assert!(!desk.shows("Put on hm_clockwork_mallet"));
    desk.click("Put on sd_clockwork_hand");
    assert!(playing(&desk).ends_with("fs1_dff") && desk.frame().posed.len() == 2);
    desk.click("Nothing");
    assert!(playing(&desk).ends_with("fs0_dff") && desk.frame().posed.len() == 1);
}

#[test]
fn an_item_that_is_opened_alone_can_be_tried_on() {
    let mut desk = Desk::with(Pane::Inspector);
    desk.send(Command::Show(Shown::template("he_clockwork_bell")));
    desk.click("Try it on clockwork_captain");
    assert_eq!(&*desk.frame().posed[1].1.mesh.name, "m_c_demo_cw_hlmt_bell");
}

#[test]
fn an_object_opens_in_perspective_filling_its_picture_and_can_be_seen_without() {
    let mut desk = sentry(Pane::Problems);
    let projection = desk.frame().projection();
    let heights =
        desk.frame().posed[0].1.positions.iter().map(|&point| projection.project(point).0.y);
    let [top, bottom] =
        [f32::min, f32::max].map(|extreme| heights.clone().reduce(extreme).unwrap());
    let side = projection.size[0].min(projection.size[1]) as f32;
    assert!(projection.lens.is_some() && (0.8..0.95).contains(&((bottom - top) / side)));
    let standing = desk.frame().options.orbit;
    for label in ["Chore", "die (once)"] {
        desk.click(label);
    }
    assert_ne!(desk.frame().options.orbit, standing);
    desk.click("Camera: orbit");
    desk.click("Perspective");
    assert!(desk.frame().projection().lens.is_none());
}

#[test]
fn a_layered_texture_runs_on_the_clock_and_the_atlas_shows_each_layer() {
    let mut desk = Desk::with(Pane::Atlas);
    desk.send(Command::Show(Shown::template("sd_clockwork_hand")));
    assert!(desk.state().playback.is_playing() && desk.state().playback.is_looping());
    desk.send(Command::SetPlaying(false));
    let shape = |desk: &Desk| desk.bench().panes.atlas.rect.unwrap().aspect_ratio();
    assert!((shape(&desk) - 1.0).abs() < 0.01);
    desk.click("Layer 2");
    assert!((shape(&desk) - 0.25).abs() < 0.01);
}

#[test]
fn the_palette_finds_a_bone_of_the_open_object() {
    let mut desk = sentry(Pane::Bones);
    desk.press(Modifiers::COMMAND, Key::K);
    desk.harness.event(egui::Event::Text("bone LeftElbow".into()));
    desk.settle();
    desk.click("bone LeftElbow of m_c_demo_cw_pos_1");
    assert!(desk.plan().object().is_some() && desk.state().focus.selection.bones == ["LeftElbow"]);
}

#[test]
fn a_weightless_vertex_is_listed_and_leads_to_the_moment_at_which_it_drags() {
    let mut mesh = crate::formats::asp::Mesh::clone(
        &crate::tests::DEMO.find_mesh("m_c_demo_cw_pos_1").unwrap(),
    );
    let hand = mesh.bone_named("RightHand").unwrap();
    let corner = mesh.corners.iter().position(|corner| corner.main_bone() == hand).unwrap() + 60;
    mesh.corners[corner].weights = Default::default();
    let files = folder(&[("m_c_demo_cw_pos_2.asp", &crate::formats::asp::write(&mesh))]);
    let mut desk = sentry(Pane::Bones);
    desk.click("Bad weights");
    assert!(desk.shows("0 vertices to look at"));
    desk.send(Command::Open(files.path().into()));
    desk.send(Command::Show(Shown::mesh("m_c_demo_cw_pos_2")));
    desk.send(crate::workbench::command::WindowRequest::Reveal(Pane::Bones));
    desk.harness
        .get_by_label_contains("it has no weight, so we give it to Hips; an edge grows")
        .click();
    desk.settle();
    assert!(desk.state().focus.selection.corner == Some(corner) && desk.plan().clip().is_some());
}

#[test]
fn the_objects_layout_shows_an_object_and_nothing_that_is_only_the_menus() {
    let mut desk = Desk::at(tempfile::tempdir().unwrap(), None, 1.0);
    desk.click("Objects layout");
    assert!(desk.state().object().is_some());
    desk.click("Draw order layout");
    assert!(desk.shows("Paint up to") && !desk.shows("As screen"));
}
