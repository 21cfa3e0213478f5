//! Holds what `match` and `compare --fit` say of a case against the truth.

use glam::{Vec2, vec2};

use super::case::Case;
use super::scene::{VISIBLE_LEVELS, VISIBLE_PIXELS, picture, with};
use super::spoil::Spoilt;
use super::subject::{Art, Subject};
use crate::formats::picture::Picture;
use crate::matching::fit::{Fit, FrameBasis};
use crate::matching::screenshot::Screenshot;
use crate::matching::{self, Matched, Proposal, Question, Screen, Solved, compare};
use crate::project::{FrameBuilder, Reference, View};
use crate::tests::differing;
use crate::units::UI_SIZE;

/// A proposal that changes nothing visibly is marked by the pixels that it changes by this much.
const FAINT_LEVELS: u8 = 6;

/// How many went well, of how many.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rate(usize, usize);

#[derive(Debug, Default)]
pub struct Rates {
    pub fitted_within_bounds: Rate,
    /// Of those that were not named.
    pub screens_told: Rate,
    pub clean_and_unblamed: Rate,
    pub faulty_and_not_passed: Rate,
    pub visible_edits_proposed: Rate,
    /// Proposed, or the guess for their place.
    pub visible_edits_recovered: Rate,
    pub no_needless_change: Rate,
    pub proposals_right: Rate,
    pub switches_told: Rate,
    pub switches_not_told_wrongly: Rate,
}

/// The marks of one case.
#[derive(Default)]
pub struct Marks {
    /// What was found, and whatever went badly.
    pub notes: Vec<String>,
    passes: Vec<(Counter, bool)>,
}

type Counter = fn(&mut Rates) -> &mut Rate;

impl Rate {
    pub fn add(&mut self, went_well: bool) {
        self.0 += usize::from(went_well);
        self.1 += 1;
    }

    pub fn is_at_least(self, share: f32) -> bool {
        self.1 > 0 && self.0 as f32 >= share * self.1 as f32
    }
}

impl Marks {
    fn note(&mut self, counter: Counter, went_well: bool, words: String) {
        self.passes.push((counter, went_well));
        self.notes.extend((!went_well).then(|| format!("BAD: {words}")));
    }

    pub fn add_to(&self, rates: &mut Rates) {
        for &(counter, went_well) in &self.passes {
            let rate = counter(rates);
            rate.0 += usize::from(went_well);
            rate.1 += 1;
        }
    }
}

fn count_differing(a: &Picture, b: &Picture, pixels: &[[u32; 2]], levels: u8) -> usize {
    let differs = |&&[x, y]: &&[u32; 2]| {
        (0..3).any(|channel| a.at(x, y)[channel].abs_diff(b.at(x, y)[channel]) > levels)
    };
    pixels.iter().filter(differs).count()
}

impl Case {
    fn in_the_game(&self, builder: &FrameBuilder, view: &View) -> Picture {
        picture(builder, view, self.scene.turned.as_ref())
    }

    fn seen_between(&self, a: &Picture, b: &Picture, levels: u8) -> Vec<[u32; 2]> {
        let mut changed = differing(a, b, levels);
        let is_covered = |pixel| self.scene.clutter.iter().any(|clutter| clutter.covers(pixel));
        changed.retain(|&pixel| self.shot.shows(pixel) && !is_covered(pixel));
        changed
    }

    fn without_secret(&self, index: usize) -> View {
        with(
            &self.running,
            self.scene.secrets[..index].iter().chain(&self.scene.secrets[index + 1..]),
        )
    }

    /// The pixels in the screenshot that a secret changes; none if it is not visible.
    fn trace(&self, builder: &FrameBuilder, index: usize, truth: &Picture) -> Vec<[u32; 2]> {
        let without = self.in_the_game(builder, &self.without_secret(index));
        let mut changed = self.seen_between(truth, &without, VISIBLE_LEVELS);
        // One secret may only undo another.
        let unedited = self.in_the_game(builder, &self.running);
        changed.retain(|&pixel| count_differing(truth, &unedited, &[pixel], VISIBLE_LEVELS) == 1);
        if changed.len() < VISIBLE_PIXELS { Vec::new() } else { changed }
    }

    fn accepting<'a>(&self, proposals: impl IntoIterator<Item = &'a Proposal>) -> View {
        let mut view = self.running.clone();
        proposals.into_iter().for_each(|proposal| proposal.accept(&mut view.overrides));
        view
    }

    /// Whether it does the work of one secret, given the other secrets.
    fn stands_for_a_secret(
        &self,
        bright: &FrameBuilder,
        proposal: &Proposal,
        truth: &Picture,
    ) -> bool {
        (0..self.scene.secrets.len()).any(|index| {
            let trace = self.trace(bright, index, truth);
            let mut view = self.without_secret(index);
            proposal.accept(&mut view.overrides);
            let wrong = self.seen_between(truth, &self.in_the_game(bright, &view), VISIBLE_LEVELS);
            !trace.is_empty() && wrong.len() * 10 <= trace.len()
        })
    }

    /// A proposal is right if, given the others, at most a quarter of what it changes comes out wrong,
    /// or if it is one of the secrets and another lies in the same place.
    /// That is marked in the bright art, since in the dark even a wrong one differs little.
    fn rightness<'a>(
        &self,
        bright: &FrameBuilder,
        all: &[&'a Proposal],
    ) -> impl Iterator<Item = (&'a Proposal, bool)> + use<'a> {
        let pictures = std::cell::LazyCell::new(|| {
            let truth = self.in_the_game(bright, &with(&self.running, &self.scene.secrets));
            (truth, picture(bright, &self.accepting(all.iter().copied()), None))
        });
        let of_proposal = |(index, &proposal): (usize, &&'a Proposal)| {
            let (truth, mended) = &*pictures;
            let others = all[..index].iter().chain(&all[index + 1..]);
            let without = picture(bright, &self.accepting(others.copied()), None);
            let effect = |levels| {
                let mut changed = differing(&without, mended, levels);
                changed.retain(|&pixel| self.shot.shows(pixel));
                let wrong = count_differing(truth, mended, &changed, levels);
                (!changed.is_empty()).then_some(wrong * 4 <= changed.len())
            };
            let mends = effect(VISIBLE_LEVELS).or_else(|| effect(FAINT_LEVELS));
            (proposal, mends == Some(true) || self.stands_for_a_secret(bright, proposal, truth))
        };
        Vec::from_iter(all.iter().enumerate().map(of_proposal)).into_iter()
    }

    fn mark_proposals(&self, bright: &FrameBuilder, all: &[Proposal], marks: &mut Marks) {
        for (proposal, is_right) in self.rightness(bright, &Vec::from_iter(all)) {
            let words = format!("wrong proposal: {}", proposal.sentence);
            marks.note(|rates| &mut rates.proposals_right, is_right, words);
        }
    }

    /// An edit is recovered if nine in ten of its pixels come right. Says whether any is visible.
    fn mark_recovery(&self, builder: &FrameBuilder, matched: &Matched, marks: &mut Marks) -> bool {
        if self.scene.secrets.is_empty() {
            return false;
        }
        let truth = self.in_the_game(builder, &with(&self.running, &self.scene.secrets));
        let guessed = matched.screenshots.iter().flat_map(|solved| &solved.guessed);
        let with_guesses = matched.proposals().into_iter().chain(guessed).collect();
        let mended = [matched.proposals(), with_guesses]
            .map(|changes| self.in_the_game(builder, &self.accepting(changes)));
        let mut is_any_visible = false;
        for (index, secret) in self.scene.secrets.iter().enumerate() {
            let trace = self.trace(builder, index, &truth);
            if !trace.is_empty() {
                is_any_visible = true;
                let [proposed, guessed] =
                    mended.each_ref().map(|it| count_differing(&truth, it, &trace, VISIBLE_LEVELS));
                let is_proposed = proposed * 10 <= trace.len();
                marks.passes.push((|rates| &mut rates.visible_edits_proposed, is_proposed));
                let wrong = proposed.min(guessed);
                marks.note(
                    |rates| &mut rates.visible_edits_recovered,
                    wrong * 10 <= trace.len(),
                    format!("missed: {}: {wrong} of {} px stay wrong", secret.words(), trace.len()),
                );
            }
        }
        is_any_visible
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

    fn mark_switches(&self, solved: &Solved, marks: &mut Marks) {
        let options = &self.running.options;
        let truths = [self.scene.is_lit, options.depth, options.interface];
        for ((name, support), truth) in solved.supports.named().into_iter().zip(truths) {
            marks.note(
                |rates| &mut rates.switches_not_told_wrongly,
                support.on != Some(!truth),
                format!("wrong switch: {name}: {}", support.words()),
            );
        }
        for support in [solved.supports.lit, solved.supports.depth] {
            marks.passes.push((|rates| &mut rates.switches_told, support.on.is_some()));
        }
    }

    pub fn mark(&self, subject: &Subject) -> Marks {
        let builder = subject.art(self.scene.art);
        let bright = if self.scene.art == Art::Dark { subject.art(Art::Bright) } else { builder };
        let asked = self.scene.asked(builder);
        let mut marks = Marks::default();
        let solve = |view, screen| {
            let references = vec![Reference::of(self.path.clone())];
            let question = Question { view, screen, references, frame_height: None };
            matching::solve(builder, question, &Default::default()).unwrap()
        };
        let unnamed = self.scene.is_unnamed.then(|| solve(View::default(), Screen::Unknown));
        // One who is told that the screen is in doubt names it, if it is a screen.
        let is_told = |matched: &Matched| {
            let is_in_doubt = matched.screenshots.iter().any(|solved| solved.is_screen_in_doubt);
            self.scene.time.is_some() || !is_in_doubt
        };
        if let Some(unnamed) = &unnamed {
            marks.passes.push((|rates| &mut rates.screens_told, is_told(unnamed)));
            for solved in unnamed.screenshots.iter().filter(|_| !is_told(unnamed)) {
                marks.notes.extend(solved.doubts());
                self.mark_proposals(bright, &solved.changes, &mut marks);
                self.mark_switches(solved, &mut marks);
            }
        }
        let matched =
            unnamed.filter(is_told).unwrap_or_else(|| solve(asked.clone(), Screen::AsViewed));
        let is_right = self.scene.secrets.is_empty() && self.scene.turned.is_none();
        let is_faulty =
            self.mark_recovery(builder, &matched, &mut marks) || self.scene.turned.is_some();
        let Some(solved) = matched.screenshots.first() else {
            let why = matched.left_out[0].why.clone();
            marks.note(|rates| &mut rates.fitted_within_bounds, false, why);
            return marks;
        };
        marks.notes.push(format!("shows {} t={:?}", solved.row, solved.t));
        let changes = solved.changes.iter();
        marks
            .notes
            .extend(changes.map(|change| format!("{}: {}", change.sentence, change.evidence)));
        let all: Vec<_> = solved.changes.iter().chain(&solved.guessed).collect();
        for (guess, is_right) in self.rightness(bright, &all).skip(solved.changes.len()) {
            marks.notes.push(format!("guess, right={is_right}: {}", guess.sentence));
        }
        marks.notes.extend(solved.regions.iter().map(|region| format!("{region:?}")));
        marks.notes.extend([solved.doubts(), solved.allowances.clone()].concat());
        marks.note(
            |rates| &mut rates.fitted_within_bounds,
            self.is_fitted_by(&solved.fit),
            format!("fit: {:?}", solved.fit),
        );
        self.mark_proposals(bright, &solved.changes, &mut marks);
        self.mark_switches(solved, &mut marks);

        let shot = Screenshot::new(self.shot.picture.clone(), solved.reference.clone());
        let compared = compare::compare(builder, &asked, &shot, &Default::default()).unwrap();
        if is_right && !self.scene.clutter.is_empty() {
            let is_advice = |blame: &compare::Blame| blame.remedy != compare::Remedy::Differs;
            marks.note(
                |rates| &mut rates.clean_and_unblamed,
                !compared.blame.iter().any(is_advice) && solved.changes.is_empty(),
                format!("blamed under clutter: {:?}", compared.blame),
            );
        } else if is_right {
            marks.note(
                |rates| &mut rates.clean_and_unblamed,
                !compared.finds_fault() && solved.changes.is_empty() && matched.is_all_explained(),
                format!("blamed: {:?} {:?}", compared.blame, compared.regions),
            );
        } else if is_faulty {
            marks.note(
                |rates| &mut rates.faulty_and_not_passed,
                compared.finds_fault(),
                "passed".into(),
            );
            marks.note(
                |rates| &mut rates.no_needless_change,
                solved.changes.len() <= self.scene.secrets.len(),
                "too many changes".into(),
            );
        }
        marks
    }
}
