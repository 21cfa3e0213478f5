//! Makes each step earn its place again, with all the others made.

use super::{Estimated, SHORTLIST, Search, Step};
use crate::matching::judge::candidates::Poses;
use crate::matching::judge::change::{Change, Kind};
use crate::matching::judge::evaluation::Evaluation;
use crate::matching::judge::evidence::FAINT_TIMES_LEAST;

const MOST_TIES: usize = 3;

impl Search<'_> {
    /// A step that was taken while other faults lay around it may be only the nearest thing. So each
    /// that leaves much wrong is chosen again, with all the others made. Says whether any gave way.
    pub(super) fn reconsider(&mut self, poses: &[Poses]) -> bool {
        let mut has_changed = false;
        for index in (0..self.steps.len()).rev() {
            let change = &self.steps[index].change;
            // These were measured, and not picked from a list.
            let is_measured = matches!(change, Change::Place { .. } | Change::Motion { .. });
            let Some(part) = change.part().filter(|_| !is_measured).cloned() else { continue };
            let view = self.view_with(|other, _| other != index);
            let Some(without) = self.context.evaluate(&self.evaluation, view) else { continue };
            if self.context.weigh(&without, &self.evaluation).is_beyond_doubt()
                || self.progress.is_cancelled()
            {
                continue;
            }
            let to_beat = self.evaluation.total_cost() - self.context.grid().least();
            let estimate = |search: &Self| search.estimate_everything(poses, Some(&part));
            has_changed |= self.replace(&[index], without, estimate, to_beat);
        }
        has_changed
    }

    /// Puts the best of the estimated changes in place of some steps, if that costs less than `to_beat`.
    /// `without` is the evaluation with those steps left out.
    pub(super) fn replace(
        &mut self,
        replaced: &[usize],
        without: Evaluation,
        estimate: impl Fn(&Self) -> Vec<Estimated>,
        to_beat: f32,
    ) -> bool {
        let steps = self.steps.clone();
        let with = std::mem::replace(&mut self.evaluation, without);
        for &index in replaced.iter().rev() {
            self.steps.remove(index);
        }
        let mut worthy = self.worth_evaluating(estimate(self));
        worthy.truncate(SHORTLIST);
        let is_better = self.take_best(&worthy) && self.evaluation.total_cost() <= to_beat;
        if !is_better {
            self.steps = steps;
            self.evaluation = with;
        }
        is_better
    }

    /// Drops each step that the others make needless, or that does not make its cells match.
    pub(super) fn prune(&mut self) {
        // A step may have been there only to undo one that goes.
        loop {
            let count = self.steps.len();
            self.prune_once();
            self.prune_a_pair();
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

    /// Two moves that undo each other both seem needed, as long as the other is made.
    fn prune_a_pair(&mut self) {
        let is_a_move = |&index: &usize| self.steps[index].change.kind() == Kind::Order;
        let moves: Vec<_> = (0..self.steps.len()).filter(is_a_move).collect();
        let enough = self.evaluation.total_cost() + FAINT_TIMES_LEAST * self.context.grid().least();
        let is_needless = |pair: &[usize; 2]| {
            let view = self.view_with(|index, _| !pair.contains(&index));
            let without = self.context.evaluate(&self.evaluation, view);
            without.is_some_and(|without| without.total_cost() < enough)
        };
        let later = |&first: &usize| {
            moves.iter().filter(move |&&second| second > first).map(move |&second| [first, second])
        };
        if let Some(pair) = moves.iter().flat_map(later).find(is_needless) {
            self.retain(|index| !pair.contains(&index));
        }
    }

    /// Takes out of each step the subsets that the screenshot cannot see. False if there are none.
    pub(super) fn trim(&mut self) -> bool {
        let mut has_trimmed = false;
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
                } else {
                    has_trimmed = true;
                }
            }
        }
        let view = self.view_with(|_, _| true);
        if view != self.evaluation.view
            && let Some(evaluation) = self.context.evaluate(&self.evaluation, view)
        {
            self.evaluation = evaluation;
        }
        has_trimmed
    }

    /// Other names of the very pose that a step takes tie with it too.
    pub(super) fn name_ties(&mut self, poses: &[Poses]) {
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
}
