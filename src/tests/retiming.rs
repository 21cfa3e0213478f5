//! Parts that play late, fast or another clip, as unsaved work and in machine files.

use super::*;
use crate::machine::file::BUILT_IN;
use crate::machine::play::Play;
use crate::project::machine_edits;
use crate::scene::Basis;

fn with_play(route: &str, time: f32, part: &str, (clip, delay, speed): (&str, f32, f32)) -> View {
    let mut view = view(route, Some(time));
    let recorded = view.overrides.recorded.entry(route.into()).or_default();
    recorded.plays.insert(part.into(), Play { clip: clip.into(), delay: Secs(delay), speed });
    view
}

fn saved(view: &View) -> FrameBuilder {
    let file = &DEMO.machine.file;
    open(&[], true, Some(&machine_edits::with_work(file, view, &DEMO.machine).unwrap()))
}

#[test]
fn a_play_paints_alike_before_and_after_saving_whatever_the_row_had_for_the_part() {
    for (route, part, play) in [
        ("mm>sp", "menubars", ("mm2sp", 0.3, 1.5)),
        ("sp>lg", "menubars", ("sp-up", 0.0, 1.0)),
        ("sng>sp", "heromenu", ("up", 0.4, 1.0)),
        ("mm>sp", "rightside", ("open", 0.0, 2.0)),
    ] {
        let edited = with_play(route, 0.7, part, play);
        let unsaved = paint(&DEMO.frame(&edited).unwrap());
        assert!(unsaved != paint(&frame(route, Some(0.7))), "{route} {part}");
        assert!(
            unsaved == paint(&saved(&edited).frame(&view(route, Some(0.7))).unwrap()),
            "{route} {part}"
        );
    }
}

#[test]
fn a_slow_part_finishes_its_clip_on_a_screen_that_holds_its_end() {
    let slow = with_play("sp>lg", 2.0, "loadmap", ("down", 0.0, 0.5));
    let frame = DEMO.frame(&slow).unwrap();
    assert_eq!(moment_of(&DEMO, &slow).row, "lg");
    assert!((frame.posed(&"loadmap".parse().unwrap()).unwrap().fraction.get() - 0.6).abs() < 1e-4);
}

#[test]
fn a_confirmed_row_vouches_only_for_the_passes_that_were_shown() {
    let mut confirmed = View::default();
    confirmed.overrides.recorded.entry("lm>cd".into()).or_default().is_confirmed = true;
    let builder = saved(&confirmed);
    let mut view = view("lm>cd", Some(1.0));
    view.overrides.variants.insert("labels".into(), "subsets".into());
    let frame = builder.frame(&view).unwrap();
    let bases =
        ["menubars:3", "menubars:11"].map(|key| frame.draw(&key.parse().unwrap()).unwrap().basis);
    assert_eq!(bases, [Basis::Recording, Basis::Guess]);
}

#[test]
fn a_speed_of_nothing_or_a_delay_with_no_clip_is_refused_with_its_line() {
    for (pose, added, cause) in [
        ("play = \"enter\"", "speed = 0", "speed is from"),
        ("hold = \"enter@1\"", "delay = 1", "only a pass that plays"),
    ] {
        let error = MachineFile::parse(&BUILT_IN.replace(pose, &format!("{pose}, {added}")))
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause) && error.contains("line "), "{error}");
    }
}
