//! Finds the fewest changes that make a view read like the screenshot.
//!
//! Each round estimates every candidate, evaluates the best few in full, and takes the best of those.
//! At the end each change must earn its place again, with all the others made.

mod adding;
mod adjusting;
mod mouse;
mod pattern;
mod retexturing;
mod revising;
mod shortlist;
mod simplifying;

use anyhow::Result;
use rayon::prelude::*;

use super::candidates::Poses;
use super::change::{Change, Kind};
use super::evaluation::{Evaluation, SearchContext};
use super::evidence::{Estimate, LEAST_PARTS_FOR_A_SWITCH, Weighed};
use super::filtering;
use super::target::Leniency;
use crate::project::{Scope, View};
use crate::scene::PartKey;
use crate::sources::Progress;
use crate::units::UiRect;

const MOST_ROUNDS: usize = 4;
/// Of a search that is not thorough.
const MOST_QUICK_ROUNDS: usize = 2;
/// Tone and noise are learnt again once a round has mended this share of the picture.
const RELEARNT_AFTER: f32 = 0.02;
const MOST_CHANGES: usize = 24;
/// So many estimates are followed by a full evaluation.
const SHORTLIST: usize = 6;
/// About how many a thorough search takes; only for showing progress.
const USUAL_ESTIMATES: u64 = 700;

/// Which changes are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    None,
    /// Masks, order and swaps.
    Quick,
    /// Poses, places, whole parts, variants and every texture too.
    Thorough,
}

#[derive(Clone, Copy, PartialEq)]
pub struct SearchOptions {
    pub effort: Effort,
    /// Whether the view's depth test is taken as known.
    pub keeps_depth: bool,
    /// The search is given up once it is seen to need more edits than this.
    pub most_edits: Option<usize>,
}

impl SearchOptions {
    pub const fn of(effort: Effort) -> Self {
        Self { effort, keeps_depth: false, most_edits: None }
    }
}

#[derive(Clone)]
pub struct Step {
    pub change: Change,
    /// Other changes that would give the same picture.
    pub ties: Vec<Change>,
    pub evidence: Weighed,
}

pub struct Search<'a> {
    pub context: SearchContext<'a>,
    pub evaluation: Evaluation,
    pub steps: Vec<Step>,
    /// The parts that a motion has suited, even if not well enough to be kept.
    pub restless: Vec<PartKey>,
    start: View,
    scope: Scope,
    search_options: SearchOptions,
    progress: &'a Progress,
    has_given_up: bool,
    /// Where it is seen, once that matters.
    cursor: Option<UiRect>,
}

struct Estimated {
    change: Change,
    estimate: Estimate,
}

/// A change that has been evaluated in full.
struct Candidate {
    change: Change,
    evaluation: Evaluation,
    evidence: Weighed,
    /// Over the whole picture.
    gain: f32,
}

impl<'a> Search<'a> {
    pub fn new(
        mut context: SearchContext<'a>,
        view: &View,
        search_options: SearchOptions,
        progress: &'a Progress,
    ) -> Result<Self> {
        let scope = context.builder.scope(&context.builder.plan(view)?, view);
        let mut evaluation = context.first_evaluation(view.clone())?;
        if context.target.leniency == Leniency::Screenshot
            && let Some(sampling) = filtering::learn(&context, &evaluation)
        {
            context.sprites = context.sprites.with_sampling(sampling);
            evaluation = context.first_evaluation(view.clone())?;
        }
        Ok(Self {
            context,
            evaluation,
            steps: Vec::new(),
            restless: Vec::new(),
            start: view.clone(),
            scope,
            search_options,
            progress,
            has_given_up: false,
            cursor: None,
        })
    }

    pub fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// Gives up if the edits so far, and so many more, are too many.
    fn gives_up(&mut self, more: impl Fn(&Self) -> usize) -> bool {
        let edits = self.steps.iter().filter(|step| step.change.kind() != Kind::Circumstance);
        let edits = edits.count();
        self.has_given_up |=
            self.search_options.most_edits.is_some_and(|most| edits + more(self) > most);
        self.has_given_up
    }

    fn is_thorough(&self) -> bool {
        self.search_options.effort == Effort::Thorough
    }

    /// The starting view with those of the steps that `keeps` accepts, by their place and change.
    pub fn view_with(&self, keeps: impl Fn(usize, &Change) -> bool) -> View {
        let kept =
            self.steps.iter().enumerate().filter(|(index, step)| keeps(*index, &step.change));
        kept.fold(self.start.clone(), |view, (_, step)| step.change.applied_to(&view, &self.scope))
    }

    pub fn with(&self, change: &Change, view: &View) -> View {
        change.applied_to(view, &self.scope)
    }

    pub fn evaluate(&self, change: &Change) -> Option<Evaluation> {
        self.context
            .evaluate(&self.evaluation, change.applied_to(&self.evaluation.view, &self.scope))
    }

    /// Takes the best of these, if any is promising.
    fn take_best(&mut self, changes: &[Estimated]) -> bool {
        let context = &self.context;
        let least = context.grid().least();
        let total = self.evaluation.total_cost();
        let evaluate = |Estimated { change, .. }: &Estimated| {
            let evaluation = self.evaluate(change)?;
            let evidence = context.weigh(&self.evaluation, &evaluation);
            let gain = total - evaluation.total_cost();
            let is_promising = evidence.is_promising(least)
                && gain > 0.0
                && self.is_broad_enough(change, &self.evaluation, &evaluation);
            is_promising.then(|| Candidate { change: change.clone(), evaluation, evidence, gain })
        };
        let mut candidates: Vec<_> =
            changes.par_iter().with_max_len(1).filter_map(evaluate).collect();
        let Some(best) = candidates.iter().max_by(|a, b| a.gain.total_cmp(&b.gain)) else {
            return false;
        };
        // Of those that give the same picture as the best, the likeliest is taken.
        let best = best.evaluation.clone();
        candidates.retain(|other| context.weigh(&best, &other.evaluation).sharp.cells < least);
        candidates.sort_by_key(|candidate| candidate.change.rank_among_ties());
        let Candidate { change, evaluation, evidence, .. } = candidates.remove(0);
        let is_another_answer =
            |tie: &Change| !matches!(tie, Change::Move { .. }) || !tie.is_akin_to(&change);
        let ties = candidates.into_iter().map(|tie| tie.change).filter(is_another_answer).collect();
        self.steps.push(Step { change, ties, evidence });
        self.evaluation = evaluation;
        true
    }

    fn is_broad_enough(&self, change: &Change, without: &Evaluation, with: &Evaluation) -> bool {
        !matches!(change, Change::Depth(_))
            || self.context.parts_mended(without, with) >= LEAST_PARTS_FOR_A_SWITCH
    }

    /// Takes back the steps that `keeps` refuses, by their place, and returns them.
    pub fn retain(&mut self, keeps: impl Fn(usize) -> bool) -> Vec<Step> {
        let view = self.view_with(|index, _| keeps(index));
        let (kept, refused): (Vec<_>, Vec<_>) =
            self.steps.drain(..).enumerate().partition(|(index, _)| keeps(*index));
        self.steps = kept.into_iter().map(|(_, step)| step).collect();
        if !refused.is_empty()
            && let Some(evaluation) = self.context.evaluate(&self.evaluation, view)
        {
            self.evaluation = evaluation;
        }
        refused.into_iter().map(|(_, step)| step).collect()
    }

    fn wrong_cells(&self) -> f32 {
        self.evaluation.wrong_cells(self.context.grid(), &self.context.grid().whole())
    }

    /// Whether it took anything.
    fn round(&mut self, poses: &[Poses]) -> bool {
        let taken = self.steps.len();
        let mut worthy = self.worth_evaluating(self.estimate_everything(poses, None));
        // What a change of order does hangs on the depth test, so that is settled first.
        if let Some(index) = worthy.iter().position(|one| matches!(one.change, Change::Depth(_)))
            && self.take_best(&worthy[index..=index])
        {
            worthy = self.worth_evaluating(self.estimate_everything(poses, None));
        }
        while !worthy.is_empty()
            && self.steps.len() < MOST_CHANGES
            && !self.gives_up(|_| 0)
            && !self.progress.is_cancelled()
        {
            let count = worthy.len().min(SHORTLIST);
            if self.take_best(&worthy[..count]) {
                let last = &self.steps[self.steps.len() - 1].change;
                let others =
                    worthy.into_iter().map(|one| one.change).filter(|change| change != last);
                worthy = self.worth_evaluating(self.estimate_each(others.collect()));
            } else {
                // Shadows are listed last, and a small clean change after the half measures for a large fault.
                worthy.drain(..count);
                worthy.retain(|one| one.change.kind() == Kind::Mask || one.estimate.is_clean());
                worthy.truncate(SHORTLIST);
            }
        }
        self.steps.len() > taken
    }

    pub fn run(&mut self) -> Result<()> {
        self.progress.begin(if self.is_thorough() { USUAL_ESTIMATES } else { USUAL_ESTIMATES / 4 });
        let machine = &self.context.builder.machine;
        let parts =
            machine.parts.par_iter().filter(|_| self.is_thorough() && self.start.shown.is_menu());
        let poses: Vec<_> = parts.filter_map(|part| Poses::of(machine, part)).collect();
        let rounds = match self.search_options.effort {
            Effort::None => 0,
            Effort::Quick => MOST_QUICK_ROUNDS,
            Effort::Thorough => MOST_ROUNDS,
        };
        let is_exhaustive =
            self.is_thorough() && self.context.target.leniency == Leniency::Screenshot;
        for round in 0..rounds {
            let before = self.wrong_cells();
            if !self.round(&poses) {
                break;
            }
            // What a round leaves wrong takes a change for each part.
            if self.gives_up(|search| search.worst_parts().len()) {
                return Ok(());
            }
            // Each later round would try every texture and order on it.
            if is_exhaustive && round == 0 {
                for part in self.slid_parts() {
                    self.adjust(part)?;
                }
            }
            if before - self.wrong_cells() > RELEARNT_AFTER * self.evaluation.cells.len() as f32 {
                self.evaluation = self.context.first_evaluation(self.evaluation.view.clone())?;
            }
        }
        if is_exhaustive {
            if self.reconsider(&poses) {
                self.round(&poses);
            }
            self.blame_the_mouse();
        }
        self.prune();
        if is_exhaustive {
            let mut has_adjusted = self.add_a_part(&poses);
            for part in self.worst_parts() {
                let is_still_wrong =
                    || self.worst_parts().iter().any(|worst| std::ptr::eq(*worst, part));
                if !self.progress.is_cancelled() && (!has_adjusted || is_still_wrong()) {
                    has_adjusted |= self.adjust(part)?;
                }
            }
            has_adjusted |= self.retexture();
            if has_adjusted {
                self.evaluation = self.context.first_evaluation(self.evaluation.view.clone())?;
                self.round(&poses);
                self.prune();
            }
            let has_simplified = self.simplify(&poses);
            if self.follow_the_cursor(&poses) || has_simplified {
                self.prune();
            }
        }
        // What showed a subset again is needless once the mask no longer names it.
        if self.trim() {
            self.prune();
        }
        self.name_ties(&poses);
        Ok(())
    }
}
