//! Screenshots that nobody chose: a random screen, secret edits, other lights and random spoilers.
//!
//! `SIEGESCOPE_SEEDS=100..160` runs other cases, and `SIEGESCOPE_KEEP=DIR` keeps their pictures.
//! `--nocapture` shows each case, and the rates that `docs/matching.md` quotes.

mod real;
mod secrets;
mod spoil;
mod twist;

use crate::scene::DrawKey;
use std::ops::Range;
use std::path::PathBuf;
use twist::Twist;

use glam::{Vec2, vec2};

use super::{DEMO, Dice, differing, paint};
use crate::formats::picture::Picture;
use crate::machine::route::Route;
use crate::matching::fit::{Fit, FrameBasis};
use crate::matching::judge::Support;
use crate::matching::screenshot::Screenshot;
use crate::matching::{self, Question, compare};
use crate::project::{FrameBuilder, Reference, View};
use crate::units::UI_SIZE;
use secrets::Secret;
use spoil::Spoilt;

/// An edit is visible if it changes so many pixels of the unspoilt picture by so many levels.
const VISIBLE_PIXELS: usize = 200;
const VISIBLE_LEVELS: u8 = 24;

struct Case {
    /// What the machine file has, and the same in the game's circumstances.
    asked: View,
    running: View,
    secrets: Vec<Secret>,
    /// The draw whose texture is turned about.
    turned: Option<DrawKey>,
    is_lit: bool,
    shot: Spoilt,
}

/// How many went well, of how many.
#[derive(Clone, Copy, Debug, Default)]
struct Rate(usize, usize);

#[derive(Debug, Default)]
struct Rates {
    fitted_within_bounds: Rate,
    clean_and_unblamed: Rate,
    faulty_and_not_passed: Rate,
    visible_edits_recovered: Rate,
    no_needless_change: Rate,
    proposals_right: Rate,
    switches_told: Rate,
    switches_not_told_wrongly: Rate,
}

impl Rate {
    fn note(&mut self, went_well: bool) -> bool {
        self.0 += usize::from(went_well);
        self.1 += 1;
        went_well
    }

    fn is_at_least(self, share: f32) -> bool {
        self.1 > 0 && self.0 as f32 >= share * self.1 as f32
    }
}

fn picture(builder: &FrameBuilder, view: &View) -> Picture {
    paint(&builder.frame(view).unwrap())
}

fn in_the_game(builder: &FrameBuilder, view: &View, turned: Option<&DrawKey>) -> Picture {
    let mut frame = builder.frame(view).unwrap();
    if let Some(key) = turned {
        twist::turn_texture(&mut frame, key);
    }
    paint(&frame)
}

fn with<'a>(view: &View, secrets: impl IntoIterator<Item = &'a Secret>) -> View {
    secrets.into_iter().fold(view.clone(), |view, secret| secret.applied_to(&view))
}

impl Case {
    fn roll(builder: &FrameBuilder, seed: u64, twist: Twist) -> Self {
        let dice = &mut Dice(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let asked = View::default()
            .elsewhere(Route::of_row(dice.pick(&builder.machine.file.screens)), None);
        let mut running = asked.clone();
        let scales = [1.0, 1.0199, dice.between(0.975, 1.035)];
        running.options.scale = Some(builder.machine.file.projection.scale * dice.pick(&scales));
        running.options.depth = dice.chance(35);
        running.options.interface = dice.chance(60);
        let plan = builder.plan(&running).unwrap();
        let widgets = builder.widgets(&plan, &running);
        let mut tip = vec2(dice.between(20.0, 760.0), dice.between(20.0, 560.0));
        if !widgets.is_empty() && dice.chance(30) {
            let widget = dice.pick(&widgets);
            tip = widget.rect.centre().0;
            running.ui_state_mut().unwrap().mouse.hover = Some(widget.name.clone());
        }
        if twist == Twist::Motion {
            twist::catch_in_motion(builder, &mut running, dice);
        }
        let mut secrets = Vec::new();
        let count = match twist {
            Twist::None | Twist::Motion | Twist::Inexpressible => dice.below(3),
            Twist::Place => 1 + dice.below(2),
            Twist::FiveChanges => 5 + dice.below(2),
        };
        for index in 0..count {
            // Most random edits change nothing, so each is rolled until one shows.
            let kind = if twist == Twist::Place && index == 0 {
                secrets::PLACE
            } else {
                dice.below(11) / 2
            };
            let view = with(&running, &secrets);
            let before = picture(builder, &view);
            let shows = |secret: &Secret| {
                differing(&before, &picture(builder, &secret.applied_to(&view)), VISIBLE_LEVELS)
                    .len()
                    >= VISIBLE_PIXELS
            };
            secrets.extend(
                (0..25).filter_map(|_| Secret::roll(builder, &view, kind, dice)).find(shows),
            );
        }
        let mut truth = with(&running, &secrets);
        let mut turned = None;
        if twist == Twist::Inexpressible {
            let plain = builder.frame(&truth).unwrap();
            let keys: Vec<_> = plain
                .shown()
                .filter(|draw| draw.posed().is_some() && !draw.is_shadow)
                .map(|draw| draw.key.clone())
                .collect();
            let before = paint(&plain);
            let shows = |key: &&DrawKey| {
                differing(&before, &in_the_game(builder, &truth, Some(key)), VISIBLE_LEVELS).len()
                    >= VISIBLE_PIXELS
            };
            turned = (0..25).map(|_| dice.pick(&keys)).find(shows).cloned();
        }
        truth.options.size =
            *dice.pick(&[[800, 600], [800, 600], [800, 600], [1024, 768], [640, 480]]);
        let mut frame = builder.frame(&truth).unwrap();
        if let Some(key) = &turned {
            twist::turn_texture(&mut frame, key);
        }
        let is_lit = dice.chance(85);
        if is_lit {
            spoil::relight(&mut frame, dice);
        }
        let mut painted = paint(&frame);
        for widget in
            widgets.iter().filter(|widget| widget.is_a(&["listbox", "text_box", "edit_box"]))
        {
            spoil::scribble(&mut painted, widget.rect);
        }
        if dice.chance(70) {
            spoil::cursor(&mut painted, tip, dice);
        }
        Self { asked, running, secrets, turned, is_lit, shot: Spoilt::of(painted, dice) }
    }

    /// By secret, the pixels in the screenshot that it changes; none for one that is not visible.
    fn traces(&self, builder: &FrameBuilder, truth: &Picture) -> Vec<Vec<[u32; 2]>> {
        let trace = |index: usize| {
            let others = self
                .secrets
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != index)
                .map(|(_, secret)| secret);
            let mut changed = differing(
                truth,
                &in_the_game(builder, &with(&self.running, others), self.turned.as_ref()),
                VISIBLE_LEVELS,
            );
            changed.retain(|&pixel| self.shot.shows(pixel));
            if changed.len() < VISIBLE_PIXELS { Vec::new() } else { changed }
        };
        (0..self.secrets.len()).map(trace).collect()
    }

    /// The pixels of the screenshot that one proposal changes, given the others, and how many of them it gets wrong.
    fn effect_of(
        &self,
        builder: &FrameBuilder,
        all: &[matching::Proposal],
        index: usize,
        truth: &Picture,
    ) -> (usize, usize) {
        let [without, with] = [Some(index), None].map(|left_out| {
            let mut view = self.running.clone();
            for (_, proposal) in
                all.iter().enumerate().filter(|(other, _)| Some(*other) != left_out)
            {
                proposal.accept(&mut view.overrides);
            }
            picture(builder, &view)
        });
        let mut changed = differing(&without, &with, VISIBLE_LEVELS);
        changed.retain(|&pixel| self.shot.shows(pixel));
        let is_wrong = |&&[x, y]: &&[u32; 2]| {
            (0..3).any(|channel| {
                truth.at(x, y)[channel].abs_diff(with.at(x, y)[channel]) > VISIBLE_LEVELS
            })
        };
        (changed.len(), changed.iter().filter(is_wrong).count())
    }

    /// Both scales within 0.2%, and the origin within a pixel.
    fn is_fitted_by(&self, fit: &Fit) -> bool {
        let Spoilt { picture, corner, span, .. } = &self.shot;
        let scale = self.running.options.scale.unwrap();
        let offset = corner + span / 2.0 - vec2(picture.width as f32, picture.height as f32) / 2.0;
        let ratios = vec2(fit.stretch, 1.0) * fit.screenshot_px_per_unit / (span / UI_SIZE * scale);
        let knows_the_frame =
            fit.frame_basis == FrameBasis::Assumed || (fit.px_per_unit / scale - 1.0).abs() < 0.002;
        ratios.abs_diff_eq(Vec2::ONE, 0.002) && fit.offset.distance(offset) < 1.0 && knows_the_frame
    }

    /// What was found, and whatever went badly.
    fn judge(&self, builder: &FrameBuilder, path: PathBuf, rates: &mut Rates) -> Vec<String> {
        crate::disk::save(&path, &self.shot.picture.png().unwrap()).unwrap();
        let question = Question {
            view: self.asked.clone(),
            screen: matching::Screen::AsViewed,
            references: vec![Reference::of(path)],
            frame_height: None,
        };
        let matched = matching::solve(builder, question, &Default::default()).unwrap();
        let Some(solved) = matched.screenshots.first() else {
            rates.fitted_within_bounds.note(false);
            return vec!["BAD: no fit".into()];
        };
        let shot = Screenshot {
            picture: self.shot.picture.clone().into(),
            reference: solved.reference.clone(),
        };
        let compared = compare::compare(builder, &self.asked, &shot, &Default::default()).unwrap();
        let mut notes: Vec<_> = solved
            .changes
            .iter()
            .map(|change| format!("{}: {}", change.sentence, change.evidence))
            .collect();
        notes.extend(
            solved
                .regions
                .iter()
                .map(|region| format!("{region:?}"))
                .chain(solved.doubts())
                .chain(solved.allowances.clone()),
        );
        let mut check = |rate: &mut Rate, went_well: bool, words: String| {
            notes.extend((!rate.note(went_well)).then(|| format!("BAD: {words}")))
        };
        check(
            &mut rates.fitted_within_bounds,
            self.is_fitted_by(&solved.fit),
            format!("{:?}", solved.fit),
        );

        let truth = in_the_game(builder, &with(&self.running, &self.secrets), self.turned.as_ref());
        let accepted =
            View { options: self.running.options.clone(), ..matched.accepted_in(&self.running) };
        let mended = in_the_game(builder, &accepted, self.turned.as_ref());
        for (index, change) in solved.changes.iter().enumerate() {
            let (changed, wrong) = self.effect_of(builder, &solved.changes, index, &truth);
            check(
                &mut rates.proposals_right,
                wrong * 4 <= changed,
                format!("{}: {wrong} of {changed} px are wrong", change.sentence),
            );
        }
        let traces = self.traces(builder, &truth);
        for (secret, trace) in
            self.secrets.iter().zip(&traces).filter(|(_, trace)| !trace.is_empty())
        {
            let is_right = |&&[x, y]: &&[u32; 2]| {
                (0..3).all(|channel| {
                    truth.at(x, y)[channel].abs_diff(mended.at(x, y)[channel]) <= VISIBLE_LEVELS
                })
            };
            let right = trace.iter().filter(is_right).count();
            check(
                &mut rates.visible_edits_recovered,
                right * 10 >= trace.len() * 9,
                format!("{}: {right} of {} px", secret.words(), trace.len()),
            );
        }
        if self.secrets.is_empty() && self.turned.is_none() {
            let is_unblamed =
                !compared.finds_fault() && solved.changes.is_empty() && matched.is_all_explained();
            check(
                &mut rates.clean_and_unblamed,
                is_unblamed,
                format!("blamed {:?} {:?}", compared.blame, compared.regions),
            );
        } else if self.turned.is_some() || traces.iter().any(|trace| !trace.is_empty()) {
            check(&mut rates.faulty_and_not_passed, compared.finds_fault(), "passed".into());
            check(
                &mut rates.no_needless_change,
                solved.changes.len() <= self.secrets.len(),
                "too many changes".into(),
            );
        }
        let options = &self.running.options;
        let supports = solved.supports;
        for (name, Support { on, .. }, truth) in [
            ("lit", supports.lit, self.is_lit),
            ("depth", supports.depth, options.depth),
            ("2D", supports.interface, options.interface),
        ] {
            check(
                &mut rates.switches_not_told_wrongly,
                on != Some(!truth),
                format!("{name} {supports:?}"),
            );
            if name != "2D" {
                rates.switches_told.note(on.is_some());
            }
        }
        notes
    }
}

fn run(builder: &FrameBuilder, usual: Range<u64>, twist: fn(u64) -> Twist) -> Rates {
    let asked = std::env::var("SIEGESCOPE_SEEDS").ok();
    let seeds = asked
        .as_ref()
        .and_then(|text| text.split_once(".."))
        .map_or(usual, |(from, to)| from.parse().unwrap()..to.parse().unwrap());
    let scratch = tempfile::tempdir().unwrap();
    let mut rates = Rates::default();
    let folder = std::env::var_os("SIEGESCOPE_KEEP").map_or(scratch.path().into(), PathBuf::from);
    for seed in seeds {
        let case = Case::roll(builder, seed, twist(seed));
        let screen = &case.asked.route().start;
        let options = &case.running.options;
        let secrets: Vec<_> = case.secrets.iter().map(Secret::words).collect();
        let twist = (twist(seed), &case.turned, &case.running.overrides.edits.poses);
        let hover = &case.running.ui_state().unwrap().mouse.hover;
        println!(
            "{seed} {screen} {secrets:?} {twist:?} scale={:?} lit={} depth={} 2D={} {hover:?} {:?}",
            options.scale, case.is_lit, options.depth, options.interface, case.shot.story
        );
        for note in case.judge(builder, folder.join(format!("{screen}-{seed}.png")), &mut rates) {
            println!("    {note}");
        }
    }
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
    assert_sound(&run(&DEMO, 1..3, |_| Twist::None));
}

#[test]
#[ignore = "takes minutes"]
fn in_the_long_trial_a_few_more_screenshots_of_the_demo_are_solved() {
    assert_sound(&run(&DEMO, 3..9, |_| Twist::None));
}

#[test]
#[ignore = "takes minutes"]
fn in_the_long_trial_screenshots_of_the_demo_are_solved() {
    assert_sound(&run(&DEMO, 1000..1048, |_| Twist::None));
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS, and takes minutes"]
fn in_the_long_trial_screenshots_of_real_meshes_are_solved() {
    let (builder, _folder) = real::machine();
    assert_eq!(super::sentences(&builder.frame(&View::default()).unwrap().problems), "");
    assert_sound(&run(&builder, 2100..2140, |_| Twist::None));
}

/// Recovery is not held to a bar here: where faults overlap, a guess is the right answer.
fn assert_invents_nothing(rates: &Rates) {
    assert!(
        rates.proposals_right.is_at_least(1.0) && rates.switches_not_told_wrongly.is_at_least(1.0),
        "{rates:?}"
    );
    assert!(rates.faulty_and_not_passed.is_at_least(0.95), "{rates:?}");
}

#[test]
#[ignore = "takes minutes"]
fn in_the_long_trial_harder_screenshots_of_the_demo_invent_nothing() {
    assert_invents_nothing(&run(&DEMO, 3000..3024, Twist::of_seed));
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS, and takes minutes"]
fn in_the_long_trial_harder_screenshots_of_real_meshes_invent_nothing() {
    let (builder, _folder) = real::machine();
    assert_invents_nothing(&run(&builder, 4000..4024, Twist::of_seed));
}
