//! One short film with known secrets, made once for all the tests that need one.

use super::followed;
use super::game::Game;
use super::recorder::Recorder;
use super::script::{self, OPENING, Script};
use crate::machine::RowId;
use crate::machine::file::SoundPick;
use crate::machine::play::Play;
use crate::matching::Matched;
use crate::project::{Overrides, View, machine_edits};
use crate::scene::Basis;
use crate::tests::{DEMO, Dice, folder, moment_of, open, view};
use crate::units::Secs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// A game that plays the machine's clips in these transitions, to these sounds.
fn playing(moves: &[(&str, &str)]) -> Overrides {
    let machine = &DEMO.machine;
    let mut secrets = Overrides::default();
    for &(id, sound) in moves {
        let id = RowId::from(id);
        secrets.recorded.entry(id.clone()).or_default().plays =
            script::own_plays(machine, machine.file.row(&id).unwrap());
        secrets.sounds.insert(id, SoundPick::new(machine.sound_name(sound), Secs::ZERO));
    }
    secrets
}

fn play_in<'a>(secrets: &'a mut Overrides, id: &str, part: &str) -> &'a mut Play {
    secrets.recorded.get_mut(&id.into()).unwrap().plays.get_mut(part).unwrap()
}

fn record(route: &str, secrets: Overrides, length: Secs, film: &Path) {
    let (clutter, ramps) = Default::default();
    let script =
        Script { route: route.parse().unwrap(), secrets, lacking: None, length, clutter, ramps };
    let recorder = Recorder {
        format: 1,
        framing: "pad=854:480:106:0",
        rate: 20,
        dropped: 5,
        varies_its_rate: true,
        before: Secs(0.5),
        after: Secs::ZERO,
        has_sound: true,
        has_talk: true,
        has_clicks: true,
        lag: Secs(0.12),
    };
    let mut view = View::default();
    view.options.size = [640, 480];
    let game = Game::new(&DEMO, &script, &view, Default::default());
    recorder.record(&DEMO.machine, &script, &game, film, &mut Dice(1));
}

/// From `mm` to `sp` and back, where the second click cuts a tail short. In the first move the rows
/// start 0.3 s late, and in the second the block runs at 1.5 times its speed, to another sound.
pub fn short_film() -> &'static Path {
    static FILM: LazyLock<PathBuf> = LazyLock::new(|| {
        let mut secrets = playing(&[("mm>sp", "menu_open"), ("sp>mm", "menu_roll")]);
        play_in(&mut secrets, "mm>sp", "menubars").delay = Secs(0.3);
        play_in(&mut secrets, "sp>mm", "backbutton").speed = 1.5;
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tmp");
        std::fs::create_dir_all(&folder).unwrap();
        let film = folder.join("short film.mkv");
        record(&format!("mm,sp@{},mm@3.3", OPENING.0), secrets, Secs(6.0), &film);
        film
    });
    &FILM
}

fn sentences(matched: &Matched) -> Vec<&str> {
    matched.advice.changes.iter().map(|change| change.sentence.as_str()).collect()
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn a_short_film_gives_its_route_its_secrets_and_a_machine_file_that_has_them() {
    let matched = followed(&DEMO, short_film());
    let report = matched.report(&DEMO.machine);
    let steps = &matched.recordings[0].steps;
    assert_eq!(Vec::from_iter(steps.iter().map(|step| step.id())), ["mm>sp", "sp>mm"], "{report}");
    assert!((steps[0].at.0 - 1.3).abs() < 0.03 && (steps[1].at.0 - 3.8).abs() < 0.03, "{report}");
    assert!(sentences(&matched).len() == 3 && matched.proposals().is_empty(), "{report}");
    assert!(
        report.contains("ms late, as a recorder's lag") && report.contains("Still to film: mm > "),
        "{report}"
    );

    let file = &DEMO.machine.file;
    let text =
        machine_edits::with_work(file, &matched.accepted_in(&View::default()), &DEMO.machine)
            .unwrap();
    let saved = open(&[], true, Some(&text));
    let [there, back] = ["mm>sp", "sp>mm"].map(|id| saved.machine.file.row(&id.into()).unwrap());
    assert!(
        (script::own_plays(&saved.machine, there)["menubars"].delay.0 - 0.3).abs() < 0.025,
        "{report}"
    );
    assert!(
        (script::own_plays(&saved.machine, back)["backbutton"].speed - 1.5).abs() < 0.05,
        "{report}"
    );
    assert_eq!((back.sound.as_deref(), back.sound_shift), (Some("menu_roll"), Secs::ZERO));
    let bases = ["mm,sp", "mm,mp"].map(|route| moment_of(&saved, &view(route, Some(0.5))).basis);
    assert_eq!(bases, [Basis::Recording, Basis::Published], "{report}");
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn a_clip_is_told_from_one_that_differs_only_in_its_labels_or_in_how_it_falls() {
    let mut secrets = playing(&[("cd>lm", "menu_roll")]);
    play_in(&mut secrets, "cd>lm", "backbutton").clip = "b2pn".into();
    play_in(&mut secrets, "cd>lm", "loadmap").clip = "down2".into();
    let files = tempfile::tempdir().unwrap();
    let film = files.path().join("twins.mkv");
    record(&format!("cd,lm@{}", OPENING.0), secrets, Secs(4.4), &film);
    let matched = followed(&DEMO, &film);
    let plays = matched.advice.changes.iter().flat_map(|change| change.plays.values());
    assert_eq!(
        Vec::from_iter(plays.map(Play::to_string)),
        ["b2pn", "down2"],
        "{}",
        matched.report(&DEMO.machine)
    );
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn a_film_that_is_cut_off_gives_what_it_has_and_a_move_that_the_machine_lacks_is_offered() {
    let bytes = std::fs::read(short_film()).unwrap();
    let files = folder(&[("cut.mkv", &bytes[..bytes.len() * 8 / 10])]);
    let lacking = open(&[], true, Some(&super::without(&"mm>sp".into())));
    let matched = followed(&lacking, &files.path().join("cut.mkv"));
    let report = matched.report(&lacking.machine);
    assert!(
        report.contains("could be read") && report.contains("* Add the transition mm>sp"),
        "{report}"
    );

    let file = &lacking.machine.file;
    let text =
        machine_edits::with_work(file, &matched.accepted_in(&View::default()), &DEMO.machine)
            .unwrap();
    let saved = open(&[], true, Some(&text));
    let plays = script::own_plays(&saved.machine, saved.machine.file.row(&"mm>sp".into()).unwrap());
    let clips: Vec<_> = plays.values().map(|play| play.clip.as_str()).collect();
    assert_eq!(clips, ["e2b", "mm2sp", "mm2sp"], "{report}");
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn a_film_of_something_else_has_no_fit_and_what_is_no_film_is_unreadable() {
    let playlist = b"ffconcat version 1.0\nfile other.mp4\n";
    let files = folder(&[("empty.mp4", b""), ("list.mp4", playlist)]);
    let other = files.path().join("other.mp4");
    let pattern = "-v error -f lavfi -i testsrc2=s=320x240:d=1 -pix_fmt yuv420p";
    assert!(
        std::process::Command::new(super::recorder::FFMPEG)
            .args(pattern.split(' '))
            .arg(&other)
            .status()
            .unwrap()
            .success()
    );
    let why = |name: &str| {
        let left_out = followed(&DEMO, &files.path().join(name)).left_out.remove(0);
        (left_out.why.split(':').next().unwrap().to_owned(), left_out.is_unreadable)
    };
    assert_eq!(why("other.mp4"), ("no fit".into(), false));
    for name in ["empty.mp4", "list.mp4"] {
        assert_eq!(why(name), ("not a film that ffmpeg can read".into(), true));
    }
}
