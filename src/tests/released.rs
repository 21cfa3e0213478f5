//! The files in `tests/released` are as each release wrote them, and must always open.

use super::*;
use crate::project::{Hero, ViewFile, machine_edits};
use crate::scene::Basis;
use crate::survey::receipts::{self, Receipts};

pub fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name)
}

/// Also checks that nothing is lost in saving it again.
fn view_file(name: &str) -> ViewFile {
    let file = ViewFile::load(&released(name)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    file.clone().save(&folder.path().join("again.toml")).unwrap();
    let again = ViewFile::load(&folder.path().join("again.toml")).unwrap();
    assert_eq!(ViewFile { predates_the_2d_layer: file.predates_the_2d_layer, ..again }, file);
    file
}

fn shows(view: &View, key: &str) -> bool {
    DEMO.frame(view).unwrap().draw(&key.parse().unwrap()).unwrap().shows()
}

#[test]
fn a_version_1_view_opens_and_its_edits_apply_everywhere() {
    let file = view_file("view-1.toml");
    assert_eq!(
        (file.view.time, file.view.options.scale, file.selection.subset),
        (Some(Secs(2.5)), Some(242.42), Some(4))
    );
    assert_eq!(file.reference.as_ref().unwrap().path, released("shot.png"));
    assert!(
        !shows(&file.view, "backbutton:1")
            && !shows(&file.view.elsewhere("lg".parse().unwrap(), None), "backbutton:1")
    );
}

#[test]
fn a_version_1_view_of_a_model_keeps_its_clip_route_and_hero() {
    let ViewFile { view, selection, .. } = view_file("view-1-model.toml");
    assert_eq!(
        DEMO.frame(&view).unwrap().posed[0].1.fraction,
        Secs(1.0).fraction_of(Secs(40.0 / 12.0))
    );
    assert!(!shows(&view, "rightside:1") && view.route().start == "lg" && selection.part.is_none());
    assert_eq!(view.overrides.hero, Some(Hero::Mesh("m_gui_fe_m_mn_3d_logo".into())));
}

#[test]
fn a_version_2_view_keeps_its_object_and_each_edit_in_its_place() {
    let view = view_file("view-2.toml").view;
    let cue = DEMO.cues(&DEMO.plan(&view).unwrap(), &view).remove(0);
    assert_eq!((&cue.name[..], cue.at), ("s_e_frontend_tiny_button", Secs(0.25)));
    assert!(!shows(&view, "m_c_demo_cw_pos_1:1"));
    assert_eq!(
        ["sp", "lg"]
            .map(|code| shows(&view.elsewhere(code.parse().unwrap(), None), "backbutton:1")),
        [false, true]
    );
}

#[test]
fn receipts_and_machine_files_still_open() {
    for (name, summary) in [
        ("receipts-1.toml", "2 pass, 0 fail, 0 not applicable"),
        ("receipts-2.toml", "1 pass, 0 fail, 0 not applicable"),
        ("receipts-3.toml", "1 pass, 0 fail, 0 not applicable"),
        ("receipts-4.toml", "1 pass, 0 fail, 0 not applicable"),
        ("receipts-5.toml", "1 pass, 0 fail, 0 not applicable"),
    ] {
        assert_eq!(
            receipts::summary(&Receipts::load(Some(&released(name))).unwrap().verify(&DEMO)),
            summary
        );
    }
    assert_eq!(MachineFile::load(Some(&released("machine-1.toml"))).unwrap().transitions.len(), 22);
}

#[test]
fn a_version_2_machine_file_keeps_edits_of_every_scope_and_its_look() {
    let builder =
        open(&[], true, Some(&std::fs::read_to_string(released("machine-2.toml")).unwrap()));
    let sentry = View::default().showing(Shown::template("clockwork_sentry"));
    let hides = |view: &View, key: &str| {
        !builder.frame(view).unwrap().draw(&key.parse().unwrap()).unwrap().shows()
    };
    assert!(hides(&view("a", None), "leftside:2") && hides(&sentry, "m_c_demo_cw_pos_1:1"));
    assert_eq!(builder.cues(&builder.plan(&sentry).unwrap(), &sentry)[0].at, Secs(0.25));
    let projection = &builder.machine.file.projection;
    assert!(projection.lit && projection.depth && projection.scale == 242.42);
}

#[test]
fn version_3_keeps_the_2d_layer_a_stretched_fit_and_what_a_screenshot_showed() {
    let basis = |builder: &FrameBuilder, view: &View, key: &str| {
        builder.frame(view).unwrap().draw(&key.parse().unwrap()).unwrap().basis
    };
    let ViewFile { view, reference, .. } = view_file("view-3.toml");
    let reference = reference.unwrap();
    assert_eq!((reference.placement.stretch, reference.fitted_scale), (1.25, Some(242.42)));
    assert_eq!(view.ui_state().unwrap().pages.open, ["options_game"]);
    assert_eq!(basis(&DEMO, &view, "leftside:4"), Basis::Screenshot);

    let builder =
        open(&[], true, Some(&std::fs::read_to_string(released("machine-3.toml")).unwrap()));
    assert_eq!(basis(&builder, &super::view("a", None), "leftside:2"), Basis::Screenshot);
    assert!(builder.ui_assets.settings.link(&["about_button_press".into()]).is_some());
}

#[test]
fn an_interface_keeps_its_edits_apart_from_a_template_of_its_name_in_every_version() {
    let shared = r#"options_game = { hide = ["m_c_demo_cw_pos_1:1", "ui options_game/title:0"] }"#;
    let text = |name| std::fs::read_to_string(released(name)).unwrap();
    let old =
        MachineFile::parse(&format!("{}\n[objects]\n{shared}", text("machine-3.toml"))).unwrap();
    let saved = machine_edits::with_work(&old, &View::default(), &DEMO.machine).unwrap();
    assert!(saved.ends_with(text("machine-4.toml").split_once("[objects]").unwrap().1), "{saved}");
    let new = MachineFile::parse(&text("machine-4.toml")).unwrap();
    assert_eq!((&old.objects, &old.interface_edits), (&new.objects, &new.interface_edits));
    assert_eq!(
        new.screens[0].edits.places.values().next().unwrap().to_string(),
        "3 px lower and 2% larger"
    );
    let view: View = toml::from_str(&format!("[overrides.objects]\n{shared}")).unwrap();
    assert_eq!(
        (view.overrides.objects, view.overrides.interfaces),
        (new.objects, new.interface_edits)
    );
}

#[test]
fn a_score_that_an_older_tone_curve_gave_does_not_fail_even_once_it_is_saved_again() {
    let folder =
        super::folder(&[("shot.png", &super::paint(&super::frame("mm", None)).png().unwrap())]);
    let path = folder.path().join("receipts.toml");
    let shot = toml::Value::from(folder.path().join("shot.png").to_str().unwrap());
    for (version, summary) in
        [(3, "0 pass, 0 fail, 1 not applicable"), (4, "0 pass, 1 fail, 0 not applicable")]
    {
        let measure = format!(
            "{{ kind = 'score', view = {{}}, reference = {{ path = {shot}, match_tone = true }} }}"
        );
        let receipt = "[[receipt]]\nname = 'a score'\nexpect = 0.5\nbasis = 'observation'";
        std::fs::write(&path, format!("version = {version}\n{receipt}\nmeasure = {measure}"))
            .unwrap();
        Receipts::load(Some(&path)).unwrap().save(&path).unwrap();
        assert_eq!(receipts::summary(&Receipts::load(Some(&path)).unwrap().verify(&DEMO)), summary);
    }
}

#[test]
fn a_version_4_view_keeps_a_node_with_its_texture_set_and_overlays() {
    let files = super::nodes::bank_files(&["grs01", "des01"]);
    let view = view_file("view-4.toml").view;
    let frame = open(&[files.path()], false, None).frame(&view).unwrap();
    assert_eq!((frame.draws.len(), frame.draws[0].binding.name()), (5, "b_t_des01_bank"));
    assert_eq!(view.overrides.interfaces["options_game"].hide.len(), 1);
}

#[test]
fn version_5_keeps_what_a_recording_showed_and_the_film_itself() {
    let fraction =
        |frame: &Frame, part: &str| frame.posed(&part.parse().unwrap()).unwrap().fraction.get();
    let ViewFile { view, reference, .. } = view_file("view-5.toml");
    assert!((fraction(&DEMO.frame(&view).unwrap(), "backbutton") - 0.3).abs() < 1e-4);
    assert_eq!(
        (moment_of(&DEMO, &view).basis, reference.unwrap().film_at),
        (Basis::Recording, Some(Secs(9.5)))
    );

    let builder =
        open(&[], true, Some(&std::fs::read_to_string(released("machine-5.toml")).unwrap()));
    let at = |time| fraction(&builder.frame(&super::view("a b", Some(time))).unwrap(), "menubars");
    assert!(at(0.4) == 0.0 && (at(1.0) - 0.6).abs() < 1e-4);
    assert_eq!(
        [1.3, 1.4].map(|time| moment_of(&builder, &super::view("a b", Some(time))).row),
        ["a>b", "b"]
    );
    assert_eq!(moment_of(&builder, &super::view("a", None)).basis, Basis::Recording);
}

#[test]
fn version_5_keeps_equipment_perspective_and_the_created_hero() {
    let view = view_file("view-5-object.toml").view;
    let meshes = |frame: &Frame| Vec::from_iter(frame.posed.iter().map(|(key, _)| key.to_string()));
    let frame = DEMO.frame(&view).unwrap();
    assert!(
        meshes(&frame) == ["m_c_demo_cw_pos_1", "m_w_demo_hand"]
            && frame.projection().lens.is_some()
    );
    let creator = DEMO.frame(&view.elsewhere("sng".parse().unwrap(), None)).unwrap();
    assert!(meshes(&creator).contains(&"hero m_c_demo_cw_hlmt_bell".into()));
}

#[test]
fn version_6_counts_evidence_only_for_the_art_that_it_was_measured_on() {
    let text = std::fs::read_to_string(released("machine-6.toml")).unwrap();
    let copy = crate::demo::installed().unwrap();
    let [on_the_demo, on_a_game] =
        [open(&[], true, Some(&text)), open(&[&copy], false, Some(&text))];
    let bases = |builder: &FrameBuilder| {
        [super::view("a", None), super::view("a b", Some(1.0))]
            .map(|view| moment_of(builder, &view).basis)
    };
    assert_eq!((bases(&on_the_demo), bases(&on_a_game)), ([Basis::Recording; 2], [Basis::User; 2]));
    assert!(on_a_game.problems().iter().any(|problem| problem.to_string().contains("other art")));

    let mut seen = View::default();
    seen.overrides.recorded.entry("b".into()).or_default().is_confirmed = true;
    let saved =
        machine_edits::with_work(&on_the_demo.machine.file, &seen, &on_a_game.machine).unwrap();
    let again = open(&[&copy], false, Some(&saved));
    assert_eq!(bases(&again), [Basis::User; 2], "the demo's evidence is not relabelled");
    assert_eq!(moment_of(&again, &super::view("b", None)).basis, Basis::Recording);
    assert_eq!(view_file("view-6.toml").game.as_deref(), Some("demo"));
}

#[test]
fn version_1_of_a_mods_choices_for_packing_opens() {
    let release =
        crate::modding::Release::parse(include_str!("../../tests/released/pack-1.toml")).unwrap();
    assert!(release.title == "Isle of Pots" && release.split && release.exclude.len() == 2);
}
