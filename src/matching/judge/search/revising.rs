//! Makes each step earn its place again, with all the others made.

use anyhow::Result;

use super::price::Price;
use super::{Search, Step};
use crate::matching::judge::candidates;
use crate::matching::judge::change::{Change, Kind};
use crate::matching::judge::evidence::Weighed;
use crate::matching::judge::unexplained::Unexplained;
use crate::scene::PartKey;

impl Search<'_> {
    /// Says whether anything gave way, after which it is worth doing again.
    pub(super) fn revise(&mut self) -> Result<bool> {
        // A rough step is swapped before it can be dropped, since it marks where something is wrong.
        let has_swapped = self.replace_any(Self::doubtful_steps);
        if has_swapped {
            self.round();
        }
        self.drop_the_needless();
        let mut has_measured = self.take_best(self.by_outline()).is_some();
        has_measured |= self.adjust_each(self.worst_parts())?;
        for key in self.least_alike() {
            has_measured |= self.take_best(self.by_pattern(&key)).is_some();
        }
        if has_measured {
            self.learn_again()?;
            self.round();
            self.drop_the_needless();
        }
        Ok(self.replace_any(Self::related_steps) || has_measured || has_swapped)
    }

    /// Puts what `choose` takes in place of the steps at some places, or else nothing, if that is worth more.
    /// `choose` is given the search without them, and returns the worth of the step that it takes.
    pub(super) fn replace(
        &mut self,
        places: &[usize],
        choose: impl FnOnce(&mut Self) -> Option<f32>,
    ) -> bool {
        let (mut steps, with) = (self.steps.clone(), self.evaluation.clone());
        self.retain(|index| !places.contains(&index));
        if self.steps.len() + places.len() != steps.len() {
            return false;
        }
        let price =
            |change| if self.is_far_fetched(change) { Price::DEAREST } else { Price::of(change) };
        let prices = places.iter().map(|&index| price(&steps[index].change));
        let gain = self.evaluation.total_cost() - with.total_cost();
        let to_beat = prices.fold(Price::default(), Price::and).worth(gain, self.least());
        let worth = choose(self);
        if worth.unwrap_or(0.0) > to_beat + self.least() / 2.0 {
            return true;
        }
        if let (&[place], Some(other)) = (places, worth.and(self.steps.pop())) {
            let own = &mut steps[place];
            own.rivals.extend([other.change].into_iter().chain(other.rivals));
            own.rivals.retain(|rival| !rival.is_only_a_degree_from(&own.change));
        }
        (self.steps, self.evaluation) = (steps, with);
        false
    }

    /// Records an attempt to replace these steps. True if it is the first.
    pub(super) fn is_untried(&mut self, places: &[usize], part: Option<PartKey>) -> bool {
        let tried = (places.iter().map(|&index| self.steps[index].change.clone()).collect(), part);
        let is_new = !self.revised.contains(&tried);
        self.revised.extend(is_new.then_some(tried));
        is_new
    }

    /// Chooses again for each set of steps, among all that is listed for their parts.
    fn replace_any(&mut self, sets: fn(&Self) -> Vec<Vec<usize>>) -> bool {
        let mut has_replaced = false;
        while !self.progress.is_cancelled()
            && let Some(places) = sets(self).into_iter().find(|it| self.is_untried(it, None))
        {
            let parts = places.iter().flat_map(|&index| self.steps[index].change.parts());
            let parts: Vec<_> = parts.collect();
            let (mut simpler, kept) = (self.simpler(&places), self.steps.len() - places.len());
            simpler.extend(self.shadows_in_place_of(&places, &parts));
            if (!simpler.is_empty() && self.replace(&places, |search| search.take_best(simpler)))
                || self.replace(&places, |search| search.take_from(&mut search.shortlist(&parts)))
            {
                has_replaced = true;
                // What took their place was chosen with all the others made.
                self.is_untried(&Vec::from_iter(kept..self.steps.len()), None);
            }
        }
        has_replaced
    }

    /// If the cursor is seen elsewhere, what was put down to the mouse is chosen again. This comes last,
    /// since while anything else is wrong, a piece of that may be taken for the cursor.
    pub(super) fn follow_the_cursor(&mut self) {
        let mouse = self.steps.iter().rposition(|step| matches!(step.change, Change::Mouse(_)));
        let Some(mouse) = mouse else { return };
        let left = Unexplained::of(&self.context, &self.evaluation);
        self.cursor = left.cursor.filter(|_| !left.is_reported.contains(&true));
        if self.is_far_fetched(&self.steps[mouse].change)
            && !self.replace(&[mouse], |search| search.take_from(&mut search.shortlist(&[])))
        {
            self.cursor = None;
        }
    }

    /// What the steps themselves suggest in their place: for a texture, the mouse that would swap it
    /// in; for several moves, one move to beside any draw that they name.
    fn simpler(&self, places: &[usize]) -> Vec<Change> {
        let moves = places.iter().filter_map(|&index| match &self.steps[index].change {
            Change::Move { key, beside, unmasks, .. } => Some((key, beside, *unmasks)),
            _ => None,
        });
        let mut simpler = if let &[place] = places { self.mice_for(place) } else { Vec::new() };
        for (key, own, unmasks) in moves.clone() {
            let named = moves.clone().flat_map(|(other, beside, _)| [other, beside]);
            for beside in named.filter(|other| ![key, own].contains(other)) {
                let (key, beside) = (key.clone(), beside.clone());
                let to = |is_later| Change::Move {
                    key: key.clone(),
                    beside: beside.clone(),
                    is_later,
                    unmasks,
                };
                simpler.extend([false, true].map(to));
            }
        }
        simpler
    }

    /// Learnt light takes up most of a shadow that lies over a whole part, and the rest then passes for
    /// other edits of that part. No estimate shows that, so each of its shadows is tried for them.
    fn shadows_in_place_of(&self, places: &[usize], parts: &[PartKey]) -> Vec<Change> {
        let without = self.view_with(|index, _| !places.contains(&index));
        let Ok(frame) = self.context.builder.frame(&without) else { return Vec::new() };
        let shadows = frame.draws.iter().filter(|it| it.is_shadow && parts.contains(&it.key.part));
        shadows.map(candidates::toggle).collect()
    }

    /// The last step that may be only the nearest thing, or dearer than need be.
    fn doubtful_steps(&self) -> Vec<Vec<usize>> {
        let is_rough = |index: usize| {
            let without = self.without(&[index]);
            without.is_some_and(|it| !self.context.weigh(&it, &self.evaluation).is_beyond_doubt())
        };
        let is_doubtful = |&index: &usize| match &self.steps[index].change {
            change if self.revised.contains(&(vec![change.clone()], None)) => false,
            // These were measured, and not picked from a list.
            Change::Place { .. } | Change::Motion { .. } => false,

            Change::Texture { .. } if !self.mice_for(index).is_empty() => true,
            change => change.part().is_some() && is_rough(index),
        };
        (0..self.steps.len()).rev().find(is_doubtful).map(|index| vec![index]).into_iter().collect()
    }

    /// Steps that may only make up for each other: all moves of one part, and each pair in one place.
    fn related_steps(&self) -> Vec<Vec<usize>> {
        let all = 0..self.steps.len();

        let are_related = |pair: &Vec<usize>| {
            let [first, second] = [pair[0], pair[1]].map(|index| &self.steps[index]);
            let shares_a_part = match (&first.change, &second.change) {
                (Change::Mouse(_), Change::Texture { .. })
                | (Change::Texture { .. }, Change::Mouse(_)) => true,
                (a, b) => a.parts().iter().any(|part| b.parts().contains(part)),
            };
            let shared = first.evidence.sharp.area.shared_with(&second.evidence.sharp.area);
            shares_a_part && !shared.is_empty()
        };
        let moves_like = |step: &Step| {
            let is_alike = |&index: &usize| {
                let other = &self.steps[index].change;
                other.kind() == Kind::Order && other.part() == step.change.part()
            };
            Vec::from_iter(all.clone().filter(is_alike))
        };
        let pairs = all.clone().flat_map(|later| (0..later).map(move |first| vec![first, later]));
        let moves = self.steps.iter().map(moves_like).filter(|moves| moves.len() > 1);
        moves.chain(pairs.filter(are_related)).collect()
    }

    /// Each mouse that would give a draw the texture that a step does.
    pub fn mice_for(&self, index: usize) -> Vec<Change> {
        let Change::Texture { key, name } = &self.steps[index].change else { return Vec::new() };
        let without = self.view_with(|other, _| other != index);
        let swaps_it_in = |mouse: &Change| {
            let frame = self.context.builder.frame(&self.with(mouse, &without));
            frame.is_ok_and(|frame| {
                frame.draw(key).is_some_and(|draw| draw.binding.name().eq_ignore_ascii_case(name))
            })
        };
        self.mice(&without).into_iter().filter(swaps_it_in).collect()
    }

    /// Drops each step that the others make needless, or that does not make its cells match.
    pub(super) fn drop_the_needless(&mut self) {
        self.drop_unless(Weighed::is_convincing, |_| true);
    }

    /// Drops each edit that no longer helps at all, and returns them.
    pub fn drop_the_patches(&mut self) -> Vec<Change> {
        self.drop_unless(Weighed::is_promising, |change| change.kind() != Kind::Circumstance)
    }

    fn drop_unless(
        &mut self,
        is_enough: fn(&Weighed, f32) -> bool,
        may_go: fn(&Change) -> bool,
    ) -> Vec<Change> {
        let mut dropped = Vec::new();
        // A step may have been there only to undo one that goes.
        let mut count = usize::MAX;
        while std::mem::replace(&mut count, self.steps.len()) > self.steps.len() {
            for index in (0..count).rev() {
                let without = may_go(&self.steps[index].change).then(|| self.without(&[index]));
                let Some(without) = without.flatten() else { continue };
                let evidence = self.context.weigh(&without, &self.evaluation);
                if is_enough(&evidence, self.least())
                    && self.is_broad_enough(&self.steps[index].change, &without, &self.evaluation)
                {
                    self.steps[index].evidence = evidence;
                } else {
                    dropped.push(self.steps.remove(index).change);
                    self.evaluation = without;
                }
            }
        }
        dropped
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
    pub(super) fn name_ties(&mut self) {
        for Step { change, ties, .. } in &mut self.steps {
            if let Change::Pose { part, pose } | Change::Add { part, pose, .. } = change {
                let of_part = self
                    .poses
                    .iter()
                    .filter(|poses| poses.part.key() == *part)
                    .flat_map(|poses| &poses.names);
                let others =
                    of_part.filter(|names| names[0] == *pose).flat_map(|names| &names[1..]);
                ties.extend(
                    others.map(|pose| Change::Pose { part: part.clone(), pose: pose.clone() }),
                );
            }
        }
    }
}
