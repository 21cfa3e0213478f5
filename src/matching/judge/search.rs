//! Finds the fewest changes that make a view read like the screenshot.
//!
//! Each round estimates every candidate, evaluates the best few in full, and takes the best of those.
//! At the end each change must earn its place again, with all the others made.

use super::evidence::{Estimate, LEAST_PARTS_FOR_A_SWITCH, Weighed};
use super::screening::Screening;
use super::unexplained::Unexplained;
use super::{filtering, motion, placing};
use crate::machine::Part;
use anyhow::Result;
use rayon::prelude::*;

use super::candidates::{self, Poses};
use super::change::{Change, Kind};
use super::evaluation::{Evaluation, SearchContext};
use super::target::Leniency;
use crate::project::{Scope, View};
use crate::scene::{Draw, DrawKey, PartKey};
use crate::sources::Progress;

const MOST_ROUNDS: usize = 4;
/// Of a search that is not thorough.
const MOST_QUICK_ROUNDS: usize = 2;
/// Tone and noise are learnt again once a round has mended this share of the picture.
const RELEARNT_AFTER: f32 = 0.02;
const MOST_CHANGES: usize = 24;
/// Of the glances at a batch of changes, the best so many are made into whole estimates.
const MOST_FINISHED: usize = 10;
/// So many estimates are followed by a full evaluation, of which so many may be akin.
const SHORTLIST: usize = 6;
const MOST_AKIN: usize = 2;
/// So many draws are tried in every place, and so many more with every texture.
const MOST_MOVED: usize = 5;
const MOST_RETEXTURED: usize = 2;
const MOST_TIES: usize = 3;
/// So many parts are tried in motion and in another place.
const MOST_ADJUSTED: usize = 4;
/// Of those tries, a simpler one is taken if it gains this share of what the best does.
const AS_GOOD: f32 = 0.97;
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
    start: View,
    scope: Scope,
    search_options: SearchOptions,
    progress: &'a Progress,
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
            start: view.clone(),
            scope,
            search_options,
            progress,
        })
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

    pub fn evaluate(&self, change: &Change) -> Option<Evaluation> {
        self.context
            .evaluate(&self.evaluation, change.applied_to(&self.evaluation.view, &self.scope))
    }

    fn estimate_each(&self, changes: Vec<Change>) -> Vec<Estimated> {
        let Self { context, evaluation, .. } = self;
        let screening = Screening::of(context.grid(), evaluation);
        let view_of = |change: &Change| change.applied_to(&evaluation.view, &self.scope);
        let glance = |change: Change| {
            self.progress.advance(1);
            let view = Some(view_of(&change))
                .filter(|view| *view != evaluation.view && !self.progress.is_cancelled())?;
            // A mask or an order that spoils much may still lead to one that does not.
            let may_give_up = matches!(change.kind(), Kind::Texture | Kind::Pose);
            let (estimate, is_rough) = context.glance(evaluation, &screening, &view, may_give_up);
            Some((Estimated { change, estimate }, is_rough))
        };
        let mut all: Vec<_> = changes.into_par_iter().with_max_len(1).filter_map(glance).collect();
        let mut hopeful: Vec<_> = all
            .iter_mut()
            .filter(|(one, is_rough)| {
                *is_rough && one.estimate.is_worth_finishing(context.grid().least())
            })
            .map(|(one, _)| one)
            .collect();
        hopeful.sort_by(|a, b| b.estimate.promise().total_cmp(&a.estimate.promise()));
        hopeful.truncate(MOST_FINISHED);
        hopeful.into_par_iter().with_max_len(1).for_each(|one| {
            one.estimate = context.estimate(evaluation, &view_of(&one.change));
        });
        all.into_iter().map(|(one, _)| one).collect()
    }

    /// Masks and order. A draw is tried in every place only if hiding it or lifting it mends something.
    /// If hiding it does, it is tried with every texture too, unless it is among `retextured`.
    fn estimate_stacking(&self, suspects: &[&Draw], retextured: &[DrawKey]) -> Vec<Estimated> {
        let context = &self.context;
        let evaluation = &self.evaluation;
        let mut estimated =
            self.estimate_each(suspects.iter().map(|draw| candidates::toggle(draw)).collect());
        let lifted = self.estimate_each(
            suspects.iter().filter_map(|draw| candidates::lift(evaluation, draw)).collect(),
        );
        let mut leads: Vec<_> = estimated
            .iter()
            .chain(&lifted)
            .filter(|lead| lead.estimate.mended >= context.grid().least())
            .collect();
        leads.sort_by(|a, b| b.estimate.lead().total_cmp(&a.estimate.lead()));
        let is_hopeful = |lead: &&&Estimated| {
            self.is_thorough() && lead.estimate.is_worth_evaluating(context.grid().least())
        };
        let hidden = leads.iter().filter(is_hopeful).filter_map(|lead| match &lead.change {
            Change::Mask { part, subsets, shows: false } => Some(part.draw(subsets[0])),
            _ => None,
        });
        let hidden: Vec<_> =
            hidden.filter(|key| !retextured.contains(key)).take(MOST_RETEXTURED).collect();
        let draws: Vec<_> = hidden.iter().filter_map(|key| evaluation.frame.draw(key)).collect();
        let mut moves = candidates::textures(context, evaluation, &draws, &hidden);
        for lead in leads.into_iter().take(MOST_MOVED) {
            let (key, is_later) = match &lead.change {
                Change::Mask { part, subsets, .. } => (part.draw(subsets[0]), false),
                Change::Move { key, .. } => (key.clone(), true),
                _ => continue,
            };
            if let Some(draw) = evaluation.frame.draw(&key) {
                moves.extend(candidates::moves(context, evaluation, draw, is_later));
            }
        }
        estimated.extend(self.estimate_each(moves));
        estimated
    }

    /// With `only`, just what could be wrong with that part.
    fn estimate_everything(&self, poses: &[Poses], only: Option<&PartKey>) -> Vec<Estimated> {
        let context = &self.context;
        let evaluation = &self.evaluation;
        let machine = &self.context.builder.machine;
        if self.wrong_cells() < context.grid().least() {
            return Vec::new();
        }
        let mut suspects = candidates::suspects(context, evaluation);
        suspects.retain(|draw| only.is_none_or(|part| draw.key.part == *part));
        let mut changes = Vec::new();
        if context.target.leniency == Leniency::Screenshot {
            changes.extend(
                (!self.search_options.keeps_depth)
                    .then_some(Change::Depth(!evaluation.view.options.depth)),
            );
            changes.extend(candidates::circumstances(context, evaluation));
        }
        if self.is_thorough() {
            changes.extend(candidates::variants(machine, evaluation));
            changes.extend(poses.iter().flat_map(|poses| poses.changes(machine, evaluation)));
        }
        changes.extend(candidates::own_orders(evaluation));
        let worst = if self.is_thorough() {
            candidates::worst_on_top(context, evaluation, &suspects)
        } else {
            Vec::new()
        };
        changes.extend(candidates::textures(context, evaluation, &suspects, &worst));
        changes.retain(|change| only.is_none() || change.part().is_none() || change.part() == only);
        let mut estimated = self.estimate_each(changes);
        estimated.extend(self.estimate_stacking(&suspects, &worst));
        estimated
    }

    /// Best first. Learnt light can hide most of a shadow, so an estimate cannot rule one out.
    fn worth_evaluating(&self, mut estimated: Vec<Estimated>) -> Vec<Estimated> {
        let least = self.context.grid().least();
        let is_lit = self.context.target.leniency != Leniency::Literal;
        let is_shadow = |change: &Change| match change {
            Change::Mask { part, subsets, .. } => {
                subsets.len() == 1
                    && self
                        .evaluation
                        .frame
                        .draw(&part.draw(subsets[0]))
                        .is_some_and(|draw| draw.is_shadow)
            }
            _ => false,
        };
        estimated.retain(|Estimated { change, estimate }| {
            let is_veiled =
                is_lit && is_shadow(change) && estimate.evidence.could_be_a_veiled_shadow(least);
            is_veiled || estimate.is_worth_evaluating(least)
        });
        estimated.sort_by(|a, b| {
            let by_promise = b.estimate.promise().total_cmp(&a.estimate.promise());
            by_promise.then(a.change.rank_among_ties().cmp(&b.change.rank_among_ties()))
        });
        let mut worthy: Vec<Estimated> = Vec::new();
        for one in estimated {
            if worthy.iter().filter(|earlier| earlier.change.is_akin_to(&one.change)).count()
                < MOST_AKIN
            {
                worthy.push(one);
            }
        }
        worthy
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

    /// The parts that are seen in the most cells that are still wrong, worst first, then those that have drifted.
    fn worst_parts(&self) -> Vec<&'a Part> {
        let context = &self.context;
        let wrong = Unexplained::of(context, &self.evaluation);
        let on_top = context.parts_on_top(&self.evaluation);
        let drifted = placing::drifted(context, &self.evaluation);
        let count = |place| {
            let cells = (0..on_top.len())
                .filter(|&index| on_top[index] == Some(place) && wrong.is_reported[index]);
            cells.count()
        };
        let posed = self.evaluation.frame.posed.iter().enumerate();
        let mut parts: Vec<_> = posed
            .filter_map(|(place, (key, _))| {
                Some((context.builder.machine.part_of(key)?, count(place)))
            })
            .filter(|(part, count)| *count > 0 || drifted.contains(&&part.key()))
            .collect();
        parts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        parts.into_iter().take(MOST_ADJUSTED).map(|(part, _)| part).collect()
    }

    /// Tries the part in motion and in another place, instead of whatever was taken for it so far.
    fn adjust(&mut self, part: &Part) -> bool {
        let context = &self.context;
        let least = context.grid().least();
        let key = part.key();
        let is_of_another = |change: &Change| change.part() != Some(&key);
        let Some(base) =
            context.evaluate(&self.evaluation, self.view_with(|_, change| is_of_another(change)))
        else {
            return false;
        };
        let (motions, places) = rayon::join(
            || motion::candidates(context, &base, &self.scope, part),
            || placing::candidates(context, &base, &self.scope, &key),
        );
        let to_beat = self.evaluation.total_cost();
        let evaluate = |change: Change| {
            let evaluation = context.evaluate(&base, change.applied_to(&base.view, &self.scope))?;
            let evidence = context.weigh(&base, &evaluation);
            let gain = to_beat - evaluation.total_cost();
            (evidence.is_promising(least) && gain >= least).then_some(Candidate {
                change,
                evaluation,
                evidence,
                gain,
            })
        };
        let candidates: Vec<_> =
            [motions, places].concat().into_par_iter().filter_map(evaluate).collect();
        let most = candidates.iter().map(|candidate| candidate.gain).fold(0.0, f32::max);
        // They are listed simplest first, and motion before any edit.
        let Some(best) = candidates.into_iter().find(|candidate| candidate.gain >= AS_GOOD * most)
        else {
            return false;
        };
        self.steps.retain(|step| is_of_another(&step.change));
        self.steps.push(Step { change: best.change, ties: Vec::new(), evidence: best.evidence });
        self.evaluation = best.evaluation;
        true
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
        while !worthy.is_empty() && self.steps.len() < MOST_CHANGES && !self.progress.is_cancelled()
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

    /// A step that was taken while other faults lay around it may be only the nearest thing. So each
    /// that leaves much wrong is chosen again, with all the others made.
    fn reconsider(&mut self, poses: &[Poses]) {
        for index in (0..self.steps.len()).rev() {
            let Some(part) = self.steps[index].change.part().cloned() else { continue };
            let view = self.view_with(|other, _| other != index);
            let Some(without) = self.context.evaluate(&self.evaluation, view) else { continue };
            if self.context.weigh(&without, &self.evaluation).is_beyond_doubt()
                || self.progress.is_cancelled()
            {
                continue;
            }
            let steps = self.steps.clone();
            let with = std::mem::replace(&mut self.evaluation, without);
            self.steps.remove(index);
            let mut worthy = self.worth_evaluating(self.estimate_everything(poses, Some(&part)));
            worthy.truncate(SHORTLIST);
            let to_beat = with.total_cost() - self.context.grid().least();
            if !self.take_best(&worthy) || self.evaluation.total_cost() > to_beat {
                self.steps = steps;
                self.evaluation = with;
            }
        }
    }

    /// A texture that the mouse would swap in is put down to the mouse, if that does as well.
    fn blame_the_mouse(&mut self) {
        for index in 0..self.steps.len() {
            let Change::Texture { key, name } = &self.steps[index].change else { continue };
            let without = self.view_with(|other, _| other != index);
            let least = self.context.grid().least();
            let with_mouse = |mouse: Change| {
                let view = mouse.applied_to(&without, &self.scope);
                let frame = self.context.builder.frame(&view).ok()?;
                frame.draw(key).filter(|draw| draw.binding.name().eq_ignore_ascii_case(name))?;
                let evaluation = self.context.evaluate(&self.evaluation, view)?;
                (evaluation.total_cost() < self.evaluation.total_cost() + least)
                    .then_some((mouse, evaluation))
            };
            let mice = candidates::mice(&self.context, &without, |_| true);
            if let Some((mouse, evaluation)) = mice.into_iter().find_map(with_mouse) {
                self.steps[index].change = mouse;
                self.steps[index].ties.clear();
                self.evaluation = evaluation;
            }
        }
    }

    /// Drops each step that the others make needless, or that does not make its cells match.
    fn prune(&mut self) {
        // A step may have been there only to undo one that goes.
        loop {
            let count = self.steps.len();
            self.prune_once();
            if self.steps.len() == count {
                return;
            }
        }
    }

    fn prune_once(&mut self) {
        for index in (0..self.steps.len()).rev() {
            let Some(without) =
                self.context.evaluate(&self.evaluation, self.view_with(|other, _| other != index))
            else {
                continue;
            };
            let evidence = self.context.weigh(&without, &self.evaluation);
            if evidence.is_convincing(self.context.grid().least())
                && self.is_broad_enough(&self.steps[index].change, &without, &self.evaluation)
            {
                self.steps[index].evidence = evidence;
            } else {
                self.steps.remove(index);
                self.evaluation = without;
            }
        }
    }

    /// Takes out of each step the subsets that the screenshot cannot see.
    fn trim(&mut self) {
        for index in 0..self.steps.len() {
            let listed = self.steps[index].change.subsets_mut().cloned().unwrap_or_default();
            for subset in listed.iter().filter(|_| listed.len() > 1) {
                let whole = self.steps[index].change.clone();
                if let Some(subsets) = self.steps[index].change.subsets_mut() {
                    subsets.retain(|other| other != subset);
                }
                if self
                    .context
                    .estimate(&self.evaluation, &self.view_with(|_, _| true))
                    .evidence
                    .cells
                    > 0.0
                {
                    self.steps[index].change = whole;
                }
            }
        }
        let view = self.view_with(|_, _| true);
        if view != self.evaluation.view
            && let Some(evaluation) = self.context.evaluate(&self.evaluation, view)
        {
            self.evaluation = evaluation;
        }
    }

    /// Other names of the very pose that a step takes tie with it too.
    fn name_ties(&mut self, poses: &[Poses]) {
        for Step { change, ties, .. } in &mut self.steps {
            if let Change::Pose { part, pose } | Change::Add { part, pose, .. } = change {
                let of_part = poses
                    .iter()
                    .filter(|poses| poses.part.key() == *part)
                    .flat_map(|poses| &poses.names);
                let others =
                    of_part.filter(|names| names[0] == *pose).flat_map(|names| &names[1..]);
                ties.extend(
                    others.map(|pose| Change::Pose { part: part.clone(), pose: pose.clone() }),
                );
            }
            ties.truncate(MOST_TIES);
        }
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
        for _ in 0..rounds {
            let before = self.wrong_cells();
            if !self.round(&poses) {
                break;
            }
            if before - self.wrong_cells() > RELEARNT_AFTER * self.evaluation.cells.len() as f32 {
                self.evaluation = self.context.first_evaluation(self.evaluation.view.clone())?;
            }
        }
        let is_exhaustive =
            self.is_thorough() && self.context.target.leniency == Leniency::Screenshot;
        if is_exhaustive {
            self.reconsider(&poses);
            self.blame_the_mouse();
        }
        self.prune();
        if is_exhaustive {
            let mut has_adjusted = false;
            for part in self.worst_parts() {
                let is_still_wrong =
                    || self.worst_parts().iter().any(|worst| std::ptr::eq(*worst, part));
                if !self.progress.is_cancelled() && (!has_adjusted || is_still_wrong()) {
                    has_adjusted |= self.adjust(part);
                }
            }
            if has_adjusted {
                self.evaluation = self.context.first_evaluation(self.evaluation.view.clone())?;
                self.round(&poses);
                self.prune();
            }
        }
        self.trim();
        self.name_ties(&poses);
        Ok(())
    }
}
