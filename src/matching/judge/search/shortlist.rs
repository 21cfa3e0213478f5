//! Estimates every change that might help, and lists those that are worth evaluating.

use rayon::prelude::*;

use super::Search;
use crate::matching::judge::candidates::{self, RETEXTURED};
use crate::matching::judge::change::{Change, Kind};
use crate::matching::judge::evidence::Estimate;
use crate::matching::judge::screening::Screening;
use crate::matching::judge::target::Leniency;
use crate::matching::judge::unexplained::Unexplained;
use crate::scene::{Draw, DrawKey, PartKey};

/// Of the glances at a batch of changes, the best so many are made into whole estimates.
const MOST_FINISHED: usize = 10;
/// So many estimates are followed by a full evaluation, and so many draws are tried in every place.
pub const SHORTLIST: usize = 6;
/// So many of those that are listed may be akin.
const MOST_AKIN: usize = 2;

pub(super) struct Estimated {
    pub change: Change,
    estimate: Estimate,
}

impl Search<'_> {
    /// Takes the best of the first few, if any helps, and gives its worth.
    pub(super) fn take_from(&mut self, worthy: &mut Vec<Estimated>) -> Option<f32> {
        while !worthy.is_empty() {
            let first = worthy.iter().take(SHORTLIST).map(|one| one.change.clone());
            if let Some(worth) = self.take_best(first.collect()) {
                return Some(worth);
            }
            // One more batch is tried, of masks and small clean changes, which rank low. Shadows rank
            // lower still, so none is left out.
            worthy.drain(..worthy.len().min(SHORTLIST));
            let mut room = 0..SHORTLIST;
            worthy.retain(|Estimated { change, estimate }| {
                let ranks_low = change.kind() == Kind::Mask || estimate.is_clean();
                self.masks_a_shadow(change) || (ranks_low && room.next().is_some())
            });
        }
        None
    }

    fn masks_a_shadow(&self, change: &Change) -> bool {
        let Change::Mask { part, subsets, .. } = change else { return false };
        let draw = self.evaluation.frame.draw(&part.draw(subsets[0]));
        subsets.len() == 1 && draw.is_some_and(|draw| draw.is_shadow)
    }

    /// Once a step has been taken from among them.
    pub(super) fn estimated_again(&self, worthy: Vec<Estimated>) -> Vec<Estimated> {
        let last = self.steps.last().map(|step| &step.change);
        let others = worthy.into_iter().map(|one| one.change).filter(|it| Some(it) != last);
        self.worth_evaluating(self.estimate_each(others.collect()))
    }

    fn estimate_each(&self, changes: Vec<Change>) -> Vec<Estimated> {
        let Self { context, evaluation, .. } = self;
        let screening = Screening::of(context.grid(), &evaluation.costs);
        let view_of = |change: &Change| self.with(change, &evaluation.view);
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
    fn estimate_stacking(
        &self,
        suspects: &[&Draw],
        retextured: &[DrawKey],
        is_thorough: bool,
    ) -> Vec<Estimated> {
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
            is_thorough && lead.estimate.is_worth_evaluating(context.grid().least())
        };
        let hidden = leads.iter().filter(is_hopeful).filter_map(|lead| match &lead.change {
            Change::Mask { part, subsets, shows: false } => Some(part.draw(subsets[0])),
            _ => None,
        });
        let hidden: Vec<_> =
            hidden.filter(|key| !retextured.contains(key)).take(RETEXTURED - 1).collect();
        let draws: Vec<_> = hidden.iter().filter_map(|key| evaluation.frame.draw(key)).collect();
        let mut moves = candidates::textures(context, evaluation, &draws, &hidden);
        for lead in leads.into_iter().take(SHORTLIST) {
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

    /// The changes that are worth evaluating, best first. Unless `only` is empty, none is of another part.
    pub(super) fn shortlist(&self, only: &[PartKey]) -> Vec<Estimated> {
        let context = &self.context;
        let evaluation = &self.evaluation;
        let machine = &self.context.builder.machine;
        if self.wrong_cells() < context.grid().least() {
            return Vec::new();
        }
        // Another pose or any texture leaves something plainly wrong; a mask or a swap may not.
        let is_thorough = self.options.effort == super::Effort::Thorough
            && Unexplained::of(context, evaluation).is_worth_a_thorough_look(context, evaluation);
        let is_wanted = |part: &PartKey| only.is_empty() || only.contains(part);
        let mut suspects = candidates::suspects(context, evaluation);
        suspects.retain(|draw| is_wanted(&draw.key.part));
        let mut changes = Vec::new();
        if context.target.leniency == Leniency::Screenshot {
            changes.extend(
                (!self.options.keeps_depth)
                    .then_some(Change::Depth(!evaluation.view.options.depth)),
            );
            changes.extend(candidates::circumstances(context, evaluation));
        }
        if self.options.effort == super::Effort::Thorough {
            changes.extend(candidates::variants(machine, evaluation));
        }
        if is_thorough {
            changes.extend(self.poses.iter().flat_map(|poses| poses.changes(machine, evaluation)));
        }
        changes.extend(candidates::own_orders(evaluation));
        let worst = if is_thorough {
            candidates::worst_on_top(context, evaluation, &suspects)
        } else {
            Vec::new()
        };
        changes.extend(candidates::textures(context, evaluation, &suspects, &worst));
        changes.retain(|change| change.part().is_none_or(is_wanted));
        let mut estimated = self.estimate_each(changes);
        estimated.extend(self.estimate_stacking(&suspects, &worst, is_thorough));
        self.worth_evaluating(estimated)
    }

    /// Best first. Learnt light can hide most of a shadow, so an estimate cannot rule one out.
    fn worth_evaluating(&self, mut estimated: Vec<Estimated>) -> Vec<Estimated> {
        let least = self.context.grid().least();
        let is_lit = self.context.target.leniency != Leniency::Literal;
        estimated.retain(|Estimated { change, estimate }| {
            let is_veiled = is_lit
                && self.masks_a_shadow(change)
                && estimate.evidence.could_be_a_veiled_shadow(least);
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
}
