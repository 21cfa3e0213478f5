//! Screenshots that nobody chose, and how well they are solved.
//!
//! `SIEGESCOPE_SEEDS=100..160` or `=104,131` runs other cases. `SIEGESCOPE_KEEP=DIR` keeps each case
//! once it is drawn, so that a second run only judges. `--nocapture` shows each case, and the rates
//! that `docs/matching.md` quotes.

mod case;
pub mod clutter;
pub mod foreign;
mod hard;
pub mod marking;
mod real;
mod scene;
mod secrets;
pub mod spoil;
mod subject;
mod twist;

use std::ops::Range;
use std::path::PathBuf;

use case::Case;
use marking::{Marks, Rates};
use scene::{Recipe, Scene};
use subject::Subject;

/// The published run's, for each machine. Once they have been tuned on, draw others.
const SEEDS: Range<u64> = 48_000..48_100;

pub fn seeds(usual: Range<u64>) -> Vec<u64> {
    let Ok(asked) = std::env::var("SIEGESCOPE_SEEDS") else { return usual.collect() };
    let range = |text: &str| match text.split_once("..") {
        Some((from, to)) => from.parse().unwrap()..=to.parse::<u64>().unwrap() - 1,
        None => text.parse().unwrap()..=text.parse().unwrap(),
    };
    asked.split(',').flat_map(range).collect()
}

/// `name` must tell it from the subject's other cases.
fn try_scene(subject: &Subject, name: &str, scene: impl Fn() -> Scene) -> Marks {
    let scratch = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("SIEGESCOPE_KEEP").map_or(scratch.path().into(), PathBuf::from);
    let name = format!("{}-{name}", subject.name);
    let case = Case::kept(subject, &folder, &name, scene);
    let marks = case.mark(subject);
    let (story, notes) = (case.scene.story(), marks.notes.join("\n    "));
    println!("{name} {story} {:?}\n    {notes}", case.shot.story);
    marks
}

fn run(subject: &Subject, usual: Range<u64>, recipe: fn(u64) -> Recipe) -> Vec<Marks> {
    let of_seed = |seed| {
        let recipe = recipe(seed);
        let name = format!("{seed}{}", if recipe.is_foreign { "" } else { "-ours" });
        try_scene(subject, &name, || Scene::roll(subject, seed, recipe))
    };
    seeds(usual).into_iter().map(of_seed).collect()
}

fn rates(cases: &[Marks]) -> Rates {
    let mut rates = Rates::default();
    cases.iter().for_each(|marks| marks.add_to(&mut rates));
    println!("{rates:?}");
    rates
}

fn assert_sound(rates: &Rates) {
    assert!(
        rates.clean_and_unblamed.is_at_least(1.0) && rates.visible_edits_recovered.is_at_least(0.9),
        "{rates:?}"
    );
    assert!(
        rates.fitted_within_bounds.is_at_least(0.9) && rates.faulty_and_not_passed.is_at_least(0.9),
        "{rates:?}"
    );
    assert!(rates.switches_not_told_wrongly.is_at_least(0.97), "{rates:?}");
    assert!(rates.proposals_right.is_at_least(1.0), "{rates:?}");
}

#[test]
fn a_few_spoilt_screenshots_of_the_demo_are_solved() {
    assert_sound(&rates(&run(&Subject::demo(), 1..3, Recipe::plain)));
}

#[test]
fn a_few_screenshots_that_another_engine_drew_are_solved() {
    assert_sound(&rates(&run(&Subject::demo(), 301..303, Recipe::foreign)));
}

#[test]
#[ignore = "takes minutes"]
fn in_the_long_trial_a_few_more_screenshots_of_the_demo_are_solved() {
    assert_sound(&rates(&run(&Subject::demo(), 3..9, Recipe::plain)));
}

#[test]
#[ignore = "takes minutes"]
fn in_the_long_trial_screenshots_of_the_demo_are_solved() {
    assert_sound(&rates(&run(&Subject::demo(), 1000..1048, Recipe::plain)));
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS, and takes minutes"]
fn in_the_long_trial_screenshots_of_real_meshes_are_solved() {
    assert_sound(&rates(&run(&real::subject(), 2100..2140, Recipe::plain)));
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS, and takes minutes"]
fn in_the_long_trial_another_engines_screenshots_of_real_meshes_and_the_demo_are_solved() {
    let of_the_demo = Recipe::of_the_demo as fn(u64) -> Recipe;
    let machines = [(Subject::demo(), of_the_demo), (real::subject(), Recipe::cluttered)];
    let of_machine = |(subject, recipe)| {
        let cases = run(&subject, SEEDS, recipe);
        rates(&cases);
        cases
    };
    let rates = rates(&Vec::from_iter(machines.into_iter().flat_map(of_machine)));
    assert_sound(&rates);
    assert!(
        rates.switches_not_told_wrongly.is_at_least(1.0)
            && rates.faulty_and_not_passed.is_at_least(0.95),
        "{rates:?}"
    );
    assert!(
        rates.no_needless_change.is_at_least(0.9) && rates.switches_told.is_at_least(0.75),
        "{rates:?}"
    );
    assert!(rates.screens_told.is_at_least(0.6), "{rates:?}");
}
