//! Tells a texture that the mouse has swapped in from one that is wrong in the machine.

use super::{Search, Step};
use crate::matching::judge::candidates::{self, Poses};
use crate::matching::judge::change::Change;
use crate::matching::judge::grid::are_near;
use crate::matching::judge::unexplained::Unexplained;
use crate::project::View;
use crate::units::UiRect;

/// A cursor's tip is thin, and may be seen so many interface pixels short of the widget that it is on.
const TIP: f32 = 12.0;

fn is_the_mouse(step: &Step) -> bool {
    matches!(step.change, Change::Mouse(_))
}

impl Search<'_> {
    /// The mouse on each widget that it can be on.
    fn mice(&self, view: &View) -> Vec<Change> {
        let is_under_it =
            |rect: UiRect| self.cursor.is_none_or(|cursor| are_near(cursor, rect, TIP));
        candidates::mice(&self.context, view, is_under_it)
    }

    /// False for the mouse on a widget that the cursor is not on.
    pub(super) fn suits_the_cursor(&self, change: &Change) -> bool {
        self.cursor.is_none()
            || !matches!(change, Change::Mouse(mouse) if mouse.hover.is_some())
            || self.mice(&self.evaluation.view).contains(change)
    }

    /// Each mouse that would swap in a step's texture, with the view that has it in place of that step.
    fn mice_for(&self, index: usize) -> Vec<(Change, View)> {
        let Change::Texture { key, name } = &self.steps[index].change else { return Vec::new() };
        let without = self.view_with(|other, _| other != index);
        let swaps_it_in = |mouse: Change| {
            let view = self.with(&mouse, &without);
            let frame = self.context.builder.frame(&view).ok()?;
            frame.draw(key).filter(|draw| draw.binding.name().eq_ignore_ascii_case(name))?;
            Some((mouse, view))
        };
        self.mice(&without).into_iter().filter_map(swaps_it_in).collect()
    }

    /// Of two widgets that both look touched, either may be the one that the mouse is on.
    pub fn could_be_the_mouse(&self, index: usize) -> bool {
        self.steps.iter().any(is_the_mouse) && !self.mice_for(index).is_empty()
    }

    /// A texture that the mouse would swap in is put down to the mouse, if that does as well.
    pub(super) fn blame_the_mouse(&mut self) {
        for index in 0..self.steps.len() {
            let does_as_well = |(mouse, view)| {
                let evaluation = self.context.evaluate(&self.evaluation, view)?;
                (evaluation.total_cost() < self.enough()).then_some((mouse, evaluation))
            };
            if let Some((mouse, evaluation)) =
                self.mice_for(index).into_iter().find_map(does_as_well)
            {
                self.steps[index].change = mouse;
                self.steps[index].ties.clear();
                self.evaluation = evaluation;
            }
        }
    }

    /// If the cursor is seen elsewhere, what was put down to the mouse is explained anew. Says whether
    /// that did as well, in no more steps.
    pub(super) fn follow_the_cursor(&mut self, poses: &[Poses]) -> bool {
        let Some(mouse) = self.steps.iter().rposition(is_the_mouse) else { return false };
        let left = Unexplained::of(&self.context, &self.evaluation);
        // Where anything else is wrong, a piece of that may have been taken for the cursor.
        self.cursor = left.cursor.filter(|_| !left.is_reported.contains(&true));
        if self.suits_the_cursor(&self.steps[mouse].change) {
            return false;
        }
        let (steps, evaluation) = (self.steps.clone(), self.evaluation.clone());
        let enough = self.enough();
        self.retain(|index| !is_the_mouse(&steps[index]));
        self.round(poses);
        self.blame_the_mouse();
        let does_as_well =
            self.evaluation.total_cost() <= enough && self.steps.len() <= steps.len();
        if !does_as_well {
            (self.steps, self.evaluation, self.cursor) = (steps, evaluation, None);
        }
        does_as_well
    }

    /// A texture that only undoes what the mouse swaps in means that it was not the mouse.
    pub(super) fn doubt_the_mouse(&mut self, poses: &[Poses]) {
        let undoing = |pair: [usize; 2]| {
            let [Change::Mouse(_), Change::Texture { key, name }] =
                pair.map(|index| &self.steps[index].change)
            else {
                return None;
            };
            let without = self.view_with(|index, _| !pair.contains(&index));
            let without = self.context.evaluate(&self.evaluation, without)?;
            without
                .frame
                .draw(key)
                .filter(|draw| draw.binding.name().eq_ignore_ascii_case(name))?;
            Some((pair, key.part.clone(), without))
        };
        if let Some(([mouse, texture], part, without)) = self.pairs().find_map(undoing) {
            let both = [mouse.min(texture), mouse.max(texture)];
            let estimate = |search: &Self| search.estimate_everything(poses, Some(&part));
            if !self.replace(&both, without, estimate, self.enough()) {
                self.retain(|index| index != texture);
            }
        }
    }
}
