//! A recording as the reference.

use super::*;
use crate::project::Shown;
use crate::scene::Basis;
use crate::tests::filming::short_film;
use crate::units::Secs;
use crate::workbench::command::FileAction;

/// The film's time of the frame that shows.
fn frame_shown(desk: &Desk) -> f32 {
    desk.state().screenshot().unwrap().reference.film_at.unwrap().0
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn a_dropped_film_is_followed_scrubbed_and_saved_as_a_machine_file() {
    let mut desk = Desk::in_preset(Preset::Overlay);
    desk.send(Command::Open(short_film().into()));
    desk.click("What was measured in this move");
    assert!(
        desk.moment().row == "mm>sp"
            && desk.shows("heard: menu_open")
            && desk.shows("Sound of the film")
    );
    desk.click("s: sp to mm");
    desk.send(Command::Seek(Secs(1.0)));
    assert!(desk.moment().row == "sp>mm" && (frame_shown(&desk) - 4.8).abs() < 0.05);

    desk.click("Accept all");
    assert_eq!(desk.moment().sounds[0].name, "s_e_frontend_menu_roll");
    desk.node("Mark as recorded").scroll_to_me();
    desk.harness.run_steps(10);
    let to_film = desk.node("Still to film").value().unwrap();
    desk.click("Mark as recorded");
    assert_eq!(desk.node("Still to film").value(), Some(to_film));
    assert!(
        desk.moment().basis == Basis::Recording && desk.shows("2 of 22 transitions are measured")
    );
    let path = desk.home.path().join("mine.toml");
    desk.send(Command::Write(FileAction::Machine, path.clone()));
    let text = std::fs::read_to_string(path).unwrap();
    assert!(text.contains("delay = 0.") && text.contains("sound_basis = \"recording\""));

    desk.send(WindowRequest::Reveal(Pane::Sounds));
    desk.click("Best fit");
    assert!(desk.shows("Heard in short film.mkv"));
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn over_an_object_a_film_is_shifted_by_hand_and_one_key_switches_to_its_sound() {
    let mut desk = Desk::in_preset(Preset::Overlay);
    desk.send(Command::Show(Shown::template("clockwork_sentry")));
    desk.send(Command::Many(vec![Command::SetPlaying(false), Command::Seek(Secs::ZERO)]));
    desk.send(Command::Open(short_film().into()));
    assert!(desk.state().matched().is_none() && frame_shown(&desk) == 0.0);
    let lane = desk.node("Sound of the film").rect();
    desk.drag(lane.right_center() - egui::vec2(20.0, 0.0), lane.left_center());
    assert!(frame_shown(&desk) > 0.8 * desk.state().length().0);

    let is_loud = |desk: &mut Desk| {
        desk.send(Command::SetPlaying(true));
        desk.listen(3).iter().any(|sample| sample.abs() > 0.02)
    };
    assert!(!is_loud(&mut desk));
    desk.press(Modifiers::NONE, Key::H);
    assert!(is_loud(&mut desk));
}
