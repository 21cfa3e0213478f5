//! The cases of `docs/questions.md`, each by the tool's own answer.

mod matches;
mod screenshots;
mod sounds;

use super::*;
use crate::formats::asp::{Corner, Mesh};
use crate::formats::{asp, prs};
use crate::inspect::verdict::{self, Verdict};
use crate::inspect::{pixel, ruler};
use crate::rig::ownership;
use crate::sources::Problems;
use crate::survey::receipts::{self, Axis, Measure, PoseOf, Receipt, Receipts, Status};
use crate::survey::{audit, decoder};

fn changed(route: &str, change: impl FnOnce(&mut View)) -> View {
    let mut view = view(route, None);
    change(&mut view);
    view
}

fn edited(route: &str, change: impl FnOnce(&mut View)) -> Frame {
    DEMO.frame(&changed(route, change)).unwrap()
}

#[test]
fn choose_hero_faces_away_on_cd_and_shows_on_sng() {
    let key = "mainmenu:1".parse().unwrap();
    let bone = verdict::find_bone(
        &DEMO.machine,
        "mainmenu",
        &DEMO.find_mesh("mainmenu").unwrap(),
        "choose hero",
    )
    .ok();
    let away = verdict::judge(&frame("sng cd", None), &key, bone).unwrap();
    assert!(
        away.sentence.starts_with("faces away: its tip is 0.21 above its base"),
        "{}",
        away.sentence
    );
    assert_eq!(verdict::judge(&frame("sp sng", None), &key, bone).unwrap().verdict, Verdict::Shown);
    let ends: Vec<_> = verdict::showings(&DEMO.machine, &key, bone, frame("mm", None).scale)
        .into_iter()
        .filter(|s| s.fraction == Fraction::END)
        .collect();
    assert_eq!(
        ends.iter().map(|s| DEMO.machine.short(&s.clip)).collect::<Vec<_>>(),
        ["mainmenu_sp2sng", "mainmenu_lm2sng", "mainmenu_cd2sng"]
    );
}

#[test]
fn every_verdict_is_reached() {
    let verdict = |frame: &Frame, key: &str| {
        verdict::judge(frame, &key.parse().unwrap(), None).unwrap().verdict
    };
    let mm = frame("mm", None);
    let sp = frame("sp", None);
    assert_eq!(
        [verdict(&mm, "mainmenu:3"), verdict(&mm, "backbutton:1"), verdict(&mm, "logo:0")],
        [Verdict::FacesAway, Verdict::OffScreen, Verdict::Hidden]
    );
    assert_eq!(
        [verdict(&sp, "menubars:1"), verdict(&sp, "menubars:15")],
        [Verdict::OffScreen, Verdict::Hidden]
    );
    let tried = |name: &str| {
        edited("mm", |view| {
            _ = view.overrides.edits.textures.insert("menubars:1".parse().unwrap(), name.into())
        })
    };
    assert_eq!(verdict(&tried("b_absent"), "menubars:1"), Verdict::NoTexture);
    let mut clear = mm.clone();
    for draw in &mut clear.draws {
        draw.material.texture = crate::formats::texture::Texture::plain([9, 9, 9, 0]).into();
    }
    assert_eq!(verdict(&clear, "menubars:1"), Verdict::Transparent);
    let history = pixel::history(&mm, [400, 302]).unwrap();
    assert_eq!(
        (history.colour, history.layers[0].verdict),
        (paint(&mm).at(400, 302), Verdict::Covered)
    );
    assert!(history.layers.iter().any(|layer| layer.verdict == Verdict::FacesAway));
}

#[test]
fn the_ruler_snaps_and_reads_every_space() {
    let (builder, _folder) = plates_machine(&asp::write(&two_plates(Version(2, 3))), &[]);
    let plates = builder.frame(&view("a", None)).unwrap();
    let (key, rect) = ruler::snap(&plates, [492.0, 219.0, 545.0, 262.0].into(), 5.0).unwrap();
    let reading = ruler::read(
        &plates,
        [rect.min, rect.centre()],
        Some(&(key, None)),
        Some(crate::scene::camera::Letterbox::centred([1600, 1200])),
    );
    assert_eq!(reading.gas_rect, "rect = 495,217,519,241;");
    let uv = reading.uv.unwrap();
    assert!(
        uv.min.0.abs_diff_eq(vec2(0.0, 0.5), 1e-4) && uv.max.0.abs_diff_eq(vec2(0.5, 1.0), 1e-4),
        "{uv:?}"
    );
    assert!(
        reading.units.min.abs_diff_eq(Vec3::new(0.4, 0.25, 0.0), 1e-4)
            && (reading.screenshot.unwrap()[0].0.x - 990.16).abs() < 0.01
    );
    let uv_in = |rect: [f32; 4]| {
        let rect = crate::units::UiRect::from(rect);
        ruler::read(&plates, [rect.min, rect.max], None, None).uv.map(|uv| (uv.min.0, uv.max.0))
    };
    let (min, max) = uv_in([470.0, 190.0, 570.0, 290.0]).unwrap();
    assert!(min.length() < 1e-4 && max.distance(vec2(1.0, 1.0)) < 1e-4, "not past the plate");
    let (min, max) = uv_in([518.85, 240.575, 518.85, 240.575]).unwrap();
    assert!(min.distance(vec2(0.5, 0.5)) < 1e-3 && min.distance(max) < 1e-3, "a point");
    assert_eq!(uv_in([0.0, 0.0, 10.0, 10.0]), None);
    let gaps = ruler::widget_gaps(&DEMO.machine, &frame("mm", None), Some(&moment("mm", None)));
    assert!(
        gaps[4].widget == "button_about" && gaps[4].centre.abs_diff_eq(vec2(-1.5, 4.0), 0.01),
        "{:?}",
        gaps[4]
    );
}

#[test]
fn the_decoder_needs_no_screens_and_flags_a_seam() {
    let families =
        decoder::decode(&open(&[], true, Some(PLATES_MACHINE)), &mut Problems::default());
    let cd = families[0].states.iter().find(|state| state.code == "cd").unwrap();
    assert_eq!(
        (families[0].states.len(), cd.plate_names().as_str(), cd.crop.as_ref().unwrap().width / 10),
        (8, "PanelBASE7", 29)
    );
    assert!(families.len() == 3 && families.iter().all(|family| family.seams.is_empty()));
    let mesh = asp::write(&two_plates(Version(2, 3)));
    let clip = prs::write(&flip(Version(3, 0)));
    let folder =
        folder(&[("m_x.asp", &mesh), ("a_x_up2down.prs", &clip), ("a_x_down2on.prs", &clip)]);
    let seams = decoder::decode(&open(&[folder.path()], false, None), &mut Problems::default())
        .remove(0)
        .seams;
    assert!(
        seams.len() == 1
            && seams[0].ends == "a_x_up2down"
            && seams[0].bone == "hinge"
            && (seams[0].gap - 0.2).abs() < 1e-4
    );
}

#[test]
fn the_audit_finds_what_the_demo_plants() {
    let found: Vec<_> = audit::audit(&DEMO)
        .iter()
        .map(|item| format!("{:?} {}", item.topic, DEMO.machine.short(&item.name)))
        .collect();
    for wanted in [
        "JunkUvs menubars:7",
        "NeverVisible mainmenu:1:PanelBASE5",
        "OneWayEdge mm>launch",
        "UnusedClip loadmap_down2",
        "UnusedSound tiny_button",
    ] {
        assert!(found.contains(&wanted.to_owned()), "{wanted} in {found:?}");
    }
    assert!(
        !found.iter().any(|item| item.starts_with("Missing")
            || item.contains("mm2sp")
            || item.contains("PanelBASE3")),
        "{found:?}"
    );
    let bare =
        open(&[&crate::demo::installed().unwrap().join("Resources/Objects.dsres")], false, None);
    assert!(
        audit::audit(&bare).iter().any(|item| item.topic == audit::Topic::MissingAsset
            && item.name == "s_e_frontend_menu_open")
    );
}

#[test]
fn a_receipt_passes_fails_or_does_not_apply() {
    let pose = PoseOf {
        mesh: "mainmenu".into(),
        clip: Some("mainmenu_sng2cd".into()),
        fraction: Fraction::END,
    };
    let measure = Measure::BonePosition {
        pose,
        bone: "PanelTIP3".into(),
        axis: Axis::Y,
        local: false,
        px_per_unit: None,
    };
    let pinned = Receipt::pin(&DEMO, "tip <b>|".into(), measure).unwrap();
    let seen = Measure::VisiblePixels {
        view: view("sp", None).into(),
        draw: "backbutton:1".parse().unwrap(),
        bone: None,
    };
    let mut receipts = Receipts::default();
    receipts.list = vec![
        pinned.clone(),
        Receipt { expect: 9.0, ..pinned },
        Receipt::pin(&DEMO, "handle".into(), seen).unwrap(),
    ];
    let folder =
        folder(&[("a_gui_fe_m_mn_3d_mainmenu_sng2cd.prs", &prs::write(&flip(Version(3, 0))))]);
    receipts.save(&folder.path().join("r.toml")).unwrap();
    let receipts = Receipts::load(Some(&folder.path().join("r.toml"))).unwrap();
    let statuses =
        |builder| receipts.verify(builder).iter().map(|outcome| outcome.status).collect::<Vec<_>>();
    assert_eq!(statuses(&DEMO), [Status::Pass, Status::Fail, Status::Pass]);
    assert_eq!(
        statuses(&open(&[folder.path()], true, None)),
        [Status::NotApplicable, Status::NotApplicable, Status::Pass]
    );
    receipts::report::write(
        &DEMO,
        &receipts,
        &receipts.verify(&DEMO),
        &folder.path().join("report.md"),
    )
    .unwrap();
    let report = std::fs::read_to_string(folder.path().join("report.md")).unwrap();
    assert!(
        report.contains(r"| tip &lt;b&gt;\| | pass |")
            && folder.path().join("report-pictures/2.png").is_file(),
        "{report}"
    );
}

#[test]
fn retail_receipts_apply_only_to_the_makers_tanks() {
    let retail = Receipts::load(None).unwrap();
    assert!(
        retail.list.len() > 150
            && retail.verify(&DEMO).iter().all(|outcome| outcome.status == Status::NotApplicable)
    );
    let mut forged = tank(
        0,
        &[(
            "/m_gui_fe_m_mn_3d_rightside.asp",
            &asp::write(&two_plates(Version(2, 2))),
            Storage::RAW,
        )],
    );
    forged[60..64].copy_from_slice(b"!GPG");
    let outcomes =
        retail.verify(&open(&[folder(&[("Objects.dsres", &forged)]).path()], false, None));
    let status = |name| outcomes.iter().find(|outcome| outcome.name == name).unwrap().status;
    assert_eq!(
        ["rightside: version", "rightside: subsets", "logo: bones"].map(status),
        [Status::Pass, Status::Fail, Status::NotApplicable]
    );
}

#[test]
fn picking_plates_and_tables_agree_on_who_owns_a_blend() {
    let mut mesh = two_plates(Version(2, 3));
    // The hinge has a quarter of one triangle of the root's plate.
    mesh.corners[1].weights[..2]
        .copy_from_slice(&[Weight { bone: 1, share: 0.75 }, Weight { bone: 0, share: 0.25 }]);
    let (builder, _folder) = plates_machine(&asp::write(&mesh), &[]);
    let frame = builder.frame(&view("a", None)).unwrap();
    let key = "plates:0".parse().unwrap();
    assert_eq!(pixel::history(&frame, [540, 260]).unwrap().picked().unwrap().owner(), "root 75%");
    let owned: Vec<_> = ownership::owners(&mesh, 0).iter().map(|owner| owner.triangles).collect();
    assert_eq!((&owned[..], ownership::plate(&mesh, 0, Some(1)).count()), (&[2, 0][..], 0));
    assert_eq!(ownership::uv_by_bone(&mesh, 0).len(), 1);
    let sentence = verdict::judge(&frame, &key, Some(1)).unwrap().sentence;
    assert!(sentence.ends_with("hinge has 19% of its weight, but owns no triangle"), "{sentence}");
}

/// The hinged plate gets a rim that is seen from behind, like a bevel's.
fn with_rim(mut mesh: Mesh) -> Mesh {
    let middle = Vec3::new(-0.5, 0.25, 0.0);
    let outer: Vec<_> = mesh.corners[4..]
        .iter()
        .map(|&corner| Corner { position: middle + (corner.position - middle) * 1.05, ..corner })
        .collect();
    mesh.corners.extend(outer);
    for (side, next) in (0..4).map(|side| (side, (side + 1) % 4)) {
        mesh.triangles.extend([[4 + side, 4 + next, 8 + next], [4 + side, 8 + next, 8 + side]]);
    }
    mesh.subsets[1].triangles.end = mesh.triangles.len();
    mesh
}

#[test]
fn a_plate_that_shows_only_its_rim_faces_away() {
    let mesh = asp::write(&with_rim(two_plates(Version(2, 3))));
    let (builder, _folder) = plates_machine(&mesh, &prs::write(&flip(Version(3, 0))));
    let key = "plates:1".parse().unwrap();
    let turned = builder.frame(&view("b", None)).unwrap();
    let found = verdict::judge(&turned, &key, Some(1)).unwrap();
    assert!(found.verdict == Verdict::FacesAway && found.visible_pixels > 100, "{found:?}");
    let showings = verdict::showings(&builder.machine, &key, Some(1), turned.scale);
    assert!(showings.len() == 1 && showings[0].to.get() < 0.5, "{showings:?}");
    let edge_on = builder.frame(&view("a b", Some(1.0))).unwrap();
    assert_eq!(verdict::judge(&edge_on, &key, None).unwrap().verdict, Verdict::Collapsed);
}

#[test]
fn one_stray_uv_does_not_hide_a_subset() {
    let mut mesh = two_plates(Version(2, 3));
    for corner in [1, 4, 5] {
        mesh.corners[corner].uv.0.x = 481.7;
    }
    let (builder, _folder) = plates_machine(&asp::write(&mesh), &[]);
    let hidden: Vec<_> =
        builder.frame(&view("a", None)).unwrap().draws.iter().map(|draw| draw.hidden).collect();
    assert_eq!(hidden, [None, Some(crate::scene::Hidden::JunkUvs)]);
}
