//! Films and sounds as recorders really write them. `scripts/trial` runs these with several ffmpegs.

use super::recorder::FFMPEG;
use crate::disk::film::{Film, Stopper};
use crate::units::Secs;
use std::path::{Path, PathBuf};

/// Each frame's level is twice its number, at 30 frames a second.
const COUNTING: &str = "-f lavfi -i color=s=64x64:r=30:d=3,format=gray,geq=lum=2*N";
/// It sounds from its start on.
const TONE: &str = "-f lavfi -i sine=d=1";

fn made(folder: &Path, name: &str, line: &str) -> PathBuf {
    let mut command = std::process::Command::new(FFMPEG);
    let path = folder.join(name);
    assert!(
        command.args(["-v", "error"]).args(line.split(' ')).arg(&path).status().unwrap().success()
    );
    path
}

fn first_sound(film: &Film) -> f32 {
    film.samples(8000).unwrap().position(|sample| sample.abs() > 0.02).unwrap() as f32 / 8000.0
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn stills_and_stretches_are_the_frames_of_their_times_in_any_container() {
    let folder = tempfile::tempdir().unwrap();
    for (name, codec) in [("a.mkv", "mpeg4"), ("a.m2ts", "mpeg2video"), ("a.mpeg", "mpeg2video")] {
        let line = format!("{COUNTING} -pix_fmt yuv420p -q:v 1 -g 60 -c:v {codec}");
        let film = Film::open(&made(folder.path(), name, &line)).unwrap();
        let stretch = film.jpegs(Secs(1.0), 1, 30).unwrap();
        let stretch = crate::formats::picture::Picture::read(&stretch[0]).unwrap();
        let times = [0.51, 1.01, 2.51].map(Secs);
        let frames = film.stills(&times).chain([stretch]);
        let levels = Vec::from_iter(frames.map(|picture| picture.at(9, 9)[1]));
        let is_right = levels.iter().zip([30, 60, 150, 60]).all(|(a, b)| a.abs_diff(b) <= 3);
        assert!(levels.len() == 4 && is_right, "{name}: {levels:?}");
    }
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn a_sound_that_starts_late_or_is_on_the_second_track_is_heard_on_time() {
    let folder = tempfile::tempdir().unwrap();
    let late = format!("{COUNTING} -itsoffset 0.5 {TONE} -pix_fmt yuv420p");
    let second = format!(
        "{COUNTING} -f lavfi -i anullsrc=d=3 {TONE},adelay=500 -map 0 -map 1 -map 2 -c:v mpeg4 -c:a flac"
    );
    for (name, line) in [("late.ts", late), ("second.mkv", second)] {
        let at = first_sound(&Film::open(&made(folder.path(), name, &line)).unwrap());
        assert!((at - 0.5).abs() < 0.03, "{name}: {at}");
    }
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn a_stopped_film_gives_no_more_frames() {
    let folder = tempfile::tempdir().unwrap();
    let stopper = Stopper::default();
    let film = Film::open(&made(folder.path(), "a.avi", COUNTING)).unwrap().stopped_by(&stopper);
    assert_eq!(film.stills(&[Secs(1.0)]).count(), 1);
    stopper.stop();
    assert_eq!(film.stills(&[Secs(1.0)]).count(), 0);
}

#[test]
#[cfg_attr(not(has_ffmpeg), ignore = "needs ffmpeg")]
fn two_mp3s_that_were_joined_are_both_heard_or_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [first, other] = [("a.mp3", 44100), ("b.mp3", 22050)].map(|(name, rate)| {
        std::fs::read(made(folder.path(), name, &format!("{TONE} -ar {rate}"))).unwrap()
    });
    let read = |second: &[u8]| crate::formats::sound::read(&[&first, second].concat());
    assert!((read(&[]).unwrap().length().0 - 1.0).abs() < 0.005);
    assert!((2.0..2.15).contains(&read(&first).unwrap().length().0));
    assert!(read(&other).is_err());
}
