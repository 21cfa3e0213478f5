//! Films that nobody chose, and how well they are followed.
//!
//! `SIEGESCOPE_SEEDS` and `SIEGESCOPE_KEEP` work as for the screenshots' trial. A film that was kept
//! is not made again.

mod game;
mod marking;
mod reading;
mod recorder;
mod script;
mod short;

pub use short::short_film;

use super::trial::{foreign, seeds};
use super::{DEMO, Dice, corpus, folder, open};
use crate::machine::RowId;
use crate::machine::file;
use crate::matching::{self, Matched, Question, Screen};
use crate::project::{FrameBuilder, Reference, View};
use game::Game;
use marking::{Marker, Rates};
use recorder::{FORMATS, Recorder};
use script::Script;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The published run's. Once they have been tuned on, draw others.
const SEEDS: Range<u64> = 46_000..46_021;
const BETA_SOUNDS: [&str; 2] = ["s_e_frontend_menu_open.wav", "s_e_frontend_menu_roll.wav"];

fn followed(builder: &FrameBuilder, film: &Path) -> Matched {
    let references = vec![Reference::of(film.into())];
    let question =
        Question { view: View::default(), screen: Screen::Unknown, references, frame_height: None };
    matching::solve(builder, question, &Default::default()).unwrap()
}

/// The built-in machine file's text.
fn without(id: &RowId) -> String {
    let index = DEMO.machine.file.transitions.iter().position(|row| row.id() == *id).unwrap();
    let mut document: toml_edit::DocumentMut = file::BUILT_IN.parse().unwrap();
    document["transition"].as_array_of_tables_mut().unwrap().remove(index);
    document.to_string()
}

/// `sources` are opened over the demo.
fn try_seed(seed: u64, sources: &[&Path], films: &Path, rates: &mut Rates) {
    let dice = &mut Dice(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let builder = open(sources, true, None);
    let machine = &builder.machine;
    let is_right = seed.is_multiple_of(3);
    let mut script = Script::roll(machine, is_right, dice);
    if seed % 4 < 2 {
        script.clutter(machine, dice);
    }
    let recorder = Recorder::roll(seed as usize % FORMATS.len(), dice);
    let mut view = View::default();
    view.options.scale = Some(*dice.pick(&[237.7, 242.42]));
    view.options.depth = dice.chance(20);
    view.options.size = [640, 480];
    let mut card = foreign::card(&builder, &builder.frame(&view).unwrap(), dice.chance(85), dice);
    // It would take four times as long, and the encoder smooths edges anyway.
    card.multisamples = false;
    let clutter = Vec::from_iter(script.clutter.iter().map(|it| (it.kind, it.during)));
    let (story, depth) = (script.story(machine), view.options.depth);
    println!("{seed} {story}\n    {recorder:?} depth={depth} {clutter:.1?}");
    let film = films.join(format!("{seed}.{}", FORMATS[recorder.format].0));
    if !film.exists() {
        recorder.record(machine, &script, &Game::new(&builder, &script, &view, card), &film, dice);
    }
    let asked = open(sources, true, script.lacking.as_ref().map(without).as_deref());
    let matched = followed(&asked, &film);
    for guess in matched.advice.guesses.iter().chain(&matched.advice.unconfirmed) {
        println!("    ? {guess}");
    }
    for solved in matched.screenshots.iter().filter(|solved| !solved.is_explained()) {
        println!(
            "    ? {} is not explained: {:?} {:?}",
            solved.row,
            solved.doubts(),
            Vec::from_iter(solved.regions.iter().map(|region| region.pixels))
        );
    }
    Marker { machine, script: &script, recorder: &recorder, is_right, rates }.mark(&matched);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS, and takes minutes"]
fn in_the_long_trial_films_with_the_betas_real_sounds_are_followed() {
    let read = |name| std::fs::read(corpus("beta-menu/sound/effects").join(name)).unwrap();
    let sounds = BETA_SOUNDS.map(|name| (format!("sound/effects/{name}"), read(name)));
    let beta = folder(&sounds.each_ref().map(|(name, bytes)| (name.as_str(), bytes.as_slice())));
    let scratch = tempfile::tempdir().unwrap();
    let films = std::env::var_os("SIEGESCOPE_KEEP").map_or(scratch.path().into(), PathBuf::from);
    let mut rates = Rates::default();
    for seed in seeds(SEEDS) {
        try_seed(seed, &[beta.path()][..seed as usize % 2], &films, &mut rates);
    }
    println!("{rates:?}");
    let Rates {
        routes,
        starts,
        clips,
        delays,
        speeds,
        sounds,
        changes_right,
        secrets_proposed,
        secrets_found,
        confirmations_right,
        confirmed,
        error_bars,
    } = &rates;
    assert!(confirmations_right.is_at_least(1.0) && secrets_found.is_at_least(0.9), "{rates:?}");
    assert!(routes.is_at_least(1.0) && changes_right.is_at_least(1.0), "{rates:?}");
    assert!(
        [starts, clips, delays, speeds, sounds, error_bars]
            .iter()
            .all(|rate| rate.is_at_least(0.95)),
        "{rates:?}"
    );
    assert!(secrets_proposed.is_at_least(0.75) && confirmed.is_at_least(0.8), "{rates:?}");
}
