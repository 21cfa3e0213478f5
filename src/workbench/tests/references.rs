//! The list of screenshots and films, and whose they are.

use super::*;
use crate::scene::Basis;
use crate::tests::filming::short_film;
use crate::workbench::command::FileAction;

fn shown(desk: &Desk) -> String {
    desk.state()
        .reference()
        .map(|reference| crate::disk::file_name(&reference.path))
        .unwrap_or_default()
}

#[test]
fn two_screenshots_that_are_matched_on_one_screen_each_keep_their_place_and_results() {
    let mut desk = Desk::in_preset(Preset::Overlay);
    assert!(!desk.shows("Close the Timeline pane"));
    for screen in ["sp", "mm"] {
        desk.go("sp");
        desk.send(Command::Open(desk.screenshot_of(screen)));
        desk.click("Match the screenshot");
    }
    assert!(desk.moment().row == "mm" && shown(&desk) == "shot-of-mm.png");
    desk.go("sp");
    assert!(shown(&desk) == "shot-of-sp.png" && desk.shows("shot-of-sp.png shows Single player"));
    desk.click("shot-of-mm.png · shows mm");
    desk.click("Insist on a screen");
    desk.click("Load game (lg)");
    assert!(desk.moment().row == "lg" && desk.shows("shows lg, as you say"));
    desk.click("Match the screenshot");
    assert_eq!(desk.moment().row, "lg");
    desk.click("Close shot-of-mm.png");
    assert_eq!(desk.restart().state().references.list().len(), 1);
}

#[test]
fn a_flat_screenshot_is_not_laid_over_an_orbited_menu_and_one_scale_is_ticked() {
    let mut desk = Desk::in_preset(Preset::Overlay);
    desk.click("Use the demo's picture");
    desk.find("camera scale configured");
    desk.send(Command::Write(FileAction::Machine, desk.home.path().join("mine.toml")));
    desk.click("Camera: 242.4");
    let radios = desk.harness.query_all_by_role(egui::accesskit::Role::RadioButton);
    let ticked = radios.filter(|radio| {
        let node = egui_kittest::kittest::NodeT::accesskit_node(radio);
        node.toggled() == Some(egui::accesskit::Toggled::True)
            && node.label().is_some_and(|label| label.starts_with("242"))
    });
    assert!(ticked.count() == 1 && desk.shows("1 / 0.004125"));
    desk.click("Orbit");
    assert!(!desk.paints("with the reference over it"));
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn a_film_keeps_its_moves_over_a_restart_stays_with_its_game_and_is_reread_when_replaced() {
    let mut desk = Desk::in_preset(Preset::Overlay);
    let film = desk.home.path().join("walk.mkv");
    std::fs::copy(short_film(), &film).unwrap();
    desk.send(Command::Open(film.clone()));
    let [picture, timeline] =
        ["The picture", "Timeline axis"].map(|name| desk.node(name).rect().area());
    assert!(picture > 1280.0 * 720.0 * 0.4 && timeline > 0.0);
    desk.click("Accept all");
    desk.node("Mark as recorded").scroll_to_me();
    desk.harness.run_steps(10);
    desk.click("Mark as recorded");
    desk.send(Command::ShowMove(desk.state().reference_entry().unwrap().id, 1));
    desk.send(Command::Write(FileAction::Machine, desk.home.path().join("mine.toml")));

    let mut desk = desk.restart();
    assert!(desk.moment().row == "sp>mm" && shown(&desk) == "walk.mkv");
    desk.go("mm");
    assert!(shown(&desk).is_empty() && desk.moment().basis == Basis::Recording);
    desk.click("s: mm to sp");
    assert!(desk.moment().row == "mm>sp" && desk.paints("with the reference over it"));

    let game = tempfile::tempdir().unwrap();
    crate::demo::write(&game.path().join("Siege")).unwrap();
    desk.find("shadows off");
    desk.send(Command::Open(game.path().join("Siege")));
    desk.go("mm");
    assert_eq!(desk.state().title(), "Siege - Siegescope");
    assert!(desk.state().references.list().is_empty() && desk.moment().basis != Basis::Recording);
    desk.send(Command::SetSources(Opening { demo: true, ..Opening::default() }));
    assert_eq!(desk.state().title(), "Demo machine - mine.toml - unsaved changes - Siegescope");

    desk.click("walk.mkv · a film of 2 moves");
    assert!(desk.state().screenshot().is_some());
    std::fs::write(&film, b"no longer a film").unwrap();
    desk.until(|desk| desk.paints("not a film that ffmpeg can read"));
    assert!(desk.state().screenshot().is_none() && desk.shows("no moves found yet"));
}

#[test]
fn a_guess_is_tried_with_one_click_and_does_not_pass_for_something_seen() {
    let mut desk = Desk::in_preset(Preset::Overlay);
    // With its logo gone and a pillar too, it may as well be another screen.
    let mut view = crate::tests::view("intro", None);
    view.overrides.edits.hide.insert("leftside:2".parse().unwrap());
    let picture = crate::tests::paint(&crate::tests::DEMO.frame(&view).unwrap());
    let path = desk.home.path().join("odd.png");
    std::fs::write(&path, picture.png().unwrap()).unwrap();
    desk.send(Command::Open(path));
    desk.click("Match the screenshot");
    assert!(crate::disk::is_default(&desk.state().project.view.overrides));
    desk.click("Try: Hide leftside:2 (pillar)");
    let frame = crate::tests::DEMO.frame(&desk.state().project.view).unwrap();
    let pillar = frame.draw(&"leftside:2".parse().unwrap()).unwrap();
    assert!(!pillar.shows() && pillar.basis == Basis::User);
}
