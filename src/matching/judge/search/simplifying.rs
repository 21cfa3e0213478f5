//! Puts one step in place of several that only make up for each other.

use std::collections::BTreeSet;

use super::{Search, Step};
use crate::matching::judge::candidates::{self, Poses};
use crate::matching::judge::change::Change;

/// One move is evaluated in place of several if its estimate promises this share of what they mend.
const LEAST_FORESEEN: f32 = 0.6;

impl Search<'_> {
    /// Says whether it replaced anything.
    pub(super) fn simplify(&mut self, poses: &[Poses]) -> bool {
        let count = self.steps.len();
        self.move_farther();
        self.merge_moves();
        self.doubt_the_mouse(poses);
        self.show_in_place();
        self.steps.len() < count
    }

    /// What a simpler answer may cost.
    pub(super) fn enough(&self) -> f32 {
        self.evaluation.total_cost() + self.context.grid().least()
    }

    /// Puts a change in place of two steps, if that does as well.
    fn join(&mut self, [kept, dropped]: [usize; 2], change: Change) -> bool {
        let others = self.view_with(|index, _| index != kept && index != dropped);
        let evaluation = self.context.evaluate(&self.evaluation, self.with(&change, &others));
        let Some(evaluation) = evaluation.filter(|one| one.total_cost() < self.enough()) else {
            return false;
        };
        let step = Step { change, ties: Vec::new(), ..self.steps[kept].clone() };
        self.steps.remove(kept.max(dropped));
        self.steps.remove(kept.min(dropped));
        self.steps.push(step);
        self.evaluation = evaluation;
        true
    }

    /// Each step with each other one, by their places.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.steps.len();
        let all = (0..count).flat_map(move |first| (0..count).map(move |second| [first, second]));
        all.filter(|[first, second]| first != second)
    }

    /// A draw that is moved past one that was moved before may mean that that one stopped at the wrong place.
    fn move_farther(&mut self) {
        self.pairs().any(|pair| match pair.map(|index| self.steps[index].change.clone()) {
            [
                Change::Move { key, unmasks, .. },
                Change::Move { key: other, beside, is_later, unmasks: false },
            ] if beside == key => {
                self.join(pair, Change::Move { key, beside: other, is_later: !is_later, unmasks })
            }
            _ => false,
        });
    }

    /// Several draws of a part that are moved may be one other draw, which is moved past them all.
    fn merge_moves(&mut self) {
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
                let needed = LEAST_FORESEEN * (without.total_cost() - self.enough());
                let estimate = |search: &Self| {
                    let mut draws = candidates::suspects(&search.context, &search.evaluation);
                    draws.retain(|draw| draw.key.part == passed);
                    let keys: Vec<_> = draws.iter().map(|draw| draw.key.clone()).collect();
                    let mut estimated = search.estimate_stacking(&draws, &keys);
                    estimated.retain(|one| one.estimate.promise() >= needed);
                    estimated
                };
                self.replace(&moves, without, estimate, self.enough());
            }
        }
    }

    /// A shadow that is shown too early leaves its part too bright, and a darker texture makes up for
    /// that. So where a draw is shown and moved, merely showing it is tried in place of that and
    /// another change to its part.
    fn show_in_place(&mut self) {
        self.pairs().any(|pair| match pair.map(|index| self.steps[index].change.clone()) {
            [Change::Move { key, unmasks: true, .. }, other] if other.part() == Some(&key.part) => {
                let subsets = vec![key.subset];
                self.join(pair, Change::Mask { part: key.part, subsets, shows: true })
            }
            _ => false,
        });
    }
}
