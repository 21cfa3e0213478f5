//! The Reference pane, with screenshots.

use super::*;

use crate::workbench::command::Tool;
use crate::workbench::job_result::JobKind;

#[test]
fn reference_is_fitted_and_remembered_by_its_screen() {
    let mut desk = Desk::with(Pane::Reference);
    desk.click("Use the demo's picture");
    for blend in ["Wipe", "Blink", "Difference"] {
        desk.click(blend);
    }
    for is_drawn in [false, true] {
        desk.click("Show the reference");
        assert_eq!(desk.paints("difference: black is equal"), is_drawn);
    }
    desk.click("Fit scale and offset");
    assert!(desk.shows("supports the configured (242.42) scale"));
    desk.click("Draw at 242.4");
    assert!(
        desk.shows("No subset stands out")
            && (desk.state().reference().unwrap().placement.zoom - 1.0).abs() < 1e-3
    );
    desk.go("sp");
    assert!(desk.state().reference().is_none());
    desk.harness
        .event(Event::PasteImage(egui::ColorImage::filled([64, 48], egui::Color32::RED).into()));
    desk.settle();
    desk.click("Fit scale and offset");
    assert!(
        desk.shows("No fit")
            && !desk.shows("To blame")
            && desk.state().project.settings.references.len() == 2
    );
}

#[test]
fn match_proposes_changes_to_accept_or_reject_and_names_each_screen() {
    use crate::tests::{DEMO, paint, view};
    let mut desk = Desk::with(Pane::Reference);
    let shots = tempfile::tempdir().unwrap();
    for (screen, hidden) in [("sp", "menubars:12"), ("lg", "leftside:3")] {
        let mut secret = view(screen, None);
        secret.overrides.edits.hide.insert(hidden.parse().unwrap());
        secret.options.lit = true;
        secret.options.depth = true;
        let png = paint(&DEMO.frame(&secret).unwrap()).png().unwrap();
        std::fs::write(shots.path().join(format!("shot-of-{screen}.png")), png).unwrap();
    }
    std::fs::write(shots.path().join("torn.png"), b"no picture").unwrap();

    desk.click("Match a folder…");
    desk.give_path(shots.path());
    desk.harness.set_size(egui::vec2(1280.0, 1400.0));
    desk.settle();
    desk.click("Statistics");
    assert!(desk.shows("depth test: on, strongly") && desk.shows("torn.png is left out"));
    desk.click("Evidence: Hide leftside:3 (machinery)");
    assert!(desk.shows("of them are wrong before"));
    desk.click("Reject: Hide leftside:3 (machinery)");
    assert!(desk.shows("1 of 2 changes left to decide."));
    desk.click("Accept: Hide menubars:12 (label 4)");
    assert!(desk.shows("You accepted 1 of 2 changes."));
    desk.click("Adopt these settings");
    desk.click("shot-of-sp.png shows Single player (sp)");
    let frame = desk.frame();
    let edited = &desk.state().project.view.overrides.rows;
    assert!(
        frame.options.lit
            && frame.options.depth
            && edited.keys().eq([&crate::machine::RowId::from("sp")])
    );
    assert_eq!(desk.moment().basis, crate::scene::Basis::Screenshot);
    desk.press(Modifiers::COMMAND, Key::Z);
    assert!(desk.shows("Accept: Hide menubars:12 (label 4)"));
}

#[test]
fn accept_all_names_the_edit_of_yours_that_it_would_undo() {
    let mut desk = Desk::with(Pane::Reference);
    desk.send(Command::PasteReference(crate::tests::paint(desk.frame())));
    desk.hide("mm", "leftside:3");
    desk.send(Command::Match(Vec::new()));
    assert!(desk.shows("That undoes 1 of your own edits. Take back your edit"));
    desk.click("Accept all");
    assert!(!desk.shows("That undoes") && desk.state().project.view.overrides.rows.is_empty());
}

#[test]
fn match_goes_to_the_screen_that_the_screenshot_shows() {
    let mut desk = Desk::with(Pane::Reference);
    desk.go("sp mm");
    desk.send(Command::PasteReference(crate::tests::paint(&crate::tests::frame("sp", None))));
    desk.click("Match the screenshot");
    assert_eq!(
        (&desk.moment().row.to_string()[..], desk.state().matched().unwrap().proposals().len()),
        ("sp", 0)
    );
    assert!(desk.state().references.list().iter().map(|entry| entry.listed.over.name()).eq(["sp"]));
}

#[test]
fn the_play_tool_gives_way_to_a_screenshot() {
    let mut desk = Desk::with(Pane::Reference);
    desk.send(Command::SetTool(Tool::Play));
    desk.send(Command::PasteReference(crate::tests::paint(desk.frame())));
    assert!(desk.state().focus.tool == Tool::Inspect);
    desk.send(Command::SetTool(Tool::Play));
    desk.click("Leave the Play tool to see it");
    assert!(desk.state().focus.tool == Tool::Inspect);
}

#[test]
fn an_accepted_change_is_carried_to_the_transitions_from_the_proposals() {
    let mut desk = Desk::with(Pane::Reference);
    let mut secret = crate::tests::view("mm", None);
    secret.overrides.edits.hide.insert("leftside:3".parse().unwrap());
    desk.send(Command::PasteReference(crate::tests::paint(
        &crate::tests::DEMO.frame(&secret).unwrap(),
    )));
    desk.send(Command::Match(Vec::new()));
    desk.click("Statistics");
    assert!(desk.shows("lighting: off, strongly (it would explain nothing more)"));
    desk.click("Accept: Paint leftside:3 (machinery) before");
    desk.click("Copy to its transitions");
    assert!(
        desk.state().project.view.overrides.rows.contains_key(&"mm>sp".into())
            && desk.shows("Save my edits")
    );

    desk.send(Command::Write(
        crate::workbench::command::FileAction::Machine,
        desk.home.path().join("m.toml"),
    ));
    desk.send(Command::Reload);
    assert!(desk.shows("Accepted."), "neither a save nor the same files end it");
    let art = crate::tests::folder(&[("note.gas", b"[a] { }")]);
    desk.send(Command::SetSources(Opening {
        demo: true,
        paths: vec![art.path().into()],
        ..Opening::default()
    }));
    assert!(desk.state().matched().is_none() && desk.shows("the match no longer holds"));

    desk.send(Command::Many(vec![Command::Match(Vec::new()), Command::CancelJob(JobKind::Match)]));
    assert!(desk.state().matched().is_none() && desk.shows("Matching was stopped"));
    desk.send(Command::Match(Vec::new()));
    assert!(!desk.shows("Matching was stopped"));
}
