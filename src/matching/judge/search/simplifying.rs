//! Puts one step in place of several that only make up for each other.

use std::collections::BTreeSet;

use super::{Search, Step};
use crate::matching::judge::candidates::Poses;
use crate::matching::judge::change::Change;

impl Search<'_> {
    /// Several draws of a part that are moved may be one other draw, which is moved past them all.
    pub(super) fn merge_moves(&mut self, poses: &[Poses]) {
        let parts_of = |step: &Step| match &step.change {
            Change::Move { key, beside, unmasks: false, .. } => {
                Some((key.part.clone(), beside.part.clone()))
            }
            _ => None,
        };
        let pairs: BTreeSet<_> = self.steps.iter().filter_map(parts_of).collect();
        for (moved, passed) in pairs {
            let is_of_it =
                |&index: &usize| parts_of(&self.steps[index]).is_some_and(|pair| pair.0 == moved);
            let moves: Vec<_> = (0..self.steps.len()).filter(is_of_it).collect();
            let view = self.view_with(|index, _| !moves.contains(&index));
            if moves.len() > 1
                && let Some(without) = self.context.evaluate(&self.evaluation, view)
            {
                let enough = self.evaluation.total_cost() + self.context.grid().least();
                self.replace(&moves, without, (&passed, poses), enough);
            }
        }
    }

    /// A shadow that is shown too early leaves its part too bright, and a darker texture makes up for
    /// that. So where a draw is shown and moved, merely showing it is tried in place of that and
    /// another change to its part. Says whether that did as well.
    pub(super) fn show_in_place(&mut self) -> bool {
        let enough = self.evaluation.total_cost() + self.context.grid().least();
        for index in 0..self.steps.len() {
            let Change::Move { key, unmasks: true, .. } = self.steps[index].change.clone() else {
                continue;
            };
            let shown =
                Change::Mask { part: key.part.clone(), subsets: vec![key.subset], shows: true };
            let is_of_its_part = |&other: &usize| {
                other != index && self.steps[other].change.part() == Some(&key.part)
            };
            let instead_of = |other: usize| {
                let view =
                    self.with(&shown, &self.view_with(|step, _| step != index && step != other));
                let evaluation = self.context.evaluate(&self.evaluation, view)?;
                (evaluation.total_cost() < enough).then_some((other, evaluation))
            };
            if let Some((other, evaluation)) =
                (0..self.steps.len()).filter(is_of_its_part).find_map(instead_of)
            {
                self.steps[index].change = shown;
                self.steps[index].ties.clear();
                self.steps.remove(other);
                self.evaluation = evaluation;
                return true;
            }
        }
        false
    }
}
