//! Tries the parts that are still wrong in motion, and in other places.

use super::{Search, Step};
use crate::machine::Part;
use crate::matching::judge::change::{Change, Kind};
use crate::matching::judge::unexplained::Unexplained;
use crate::matching::judge::{filtering, motion, placing};
use crate::scene::sampling::Sampling;
use anyhow::Result;

/// So many parts are tried in motion and in another place.
const MOST_ADJUSTED: usize = 4;

impl<'a> Search<'a> {
    /// The parts that are seen in the most cells that are still wrong, worst first, then those that have drifted.
    pub(super) fn worst_parts(&self) -> Vec<&'a Part> {
        let context = &self.context;
        let wrong = Unexplained::of(context, &self.evaluation);
        let on_top = context.parts_on_top(&self.evaluation);
        let drifted = placing::drifted(context, &self.evaluation);
        let count = |place| {
            let cells = (0..on_top.len())
                .filter(|&index| on_top[index] == Some(place) && wrong.is_reported[index]);
            cells.count()
        };
        // A pose that leaves much wrong may be only the nearest to a moment in motion.
        let is_roughly_posed = |part: &Part| {
            let is_rough =
                |step: &&Step| step.change.kind() == Kind::Pose && !step.evidence.is_beyond_doubt();
            self.steps.iter().filter(is_rough).any(|step| step.change.part() == Some(&part.key()))
        };
        let posed = self.evaluation.frame.posed.iter().enumerate();
        let mut parts: Vec<_> = posed
            .filter_map(|(place, (key, _))| {
                Some((context.builder.machine.part_of(key)?, count(place)))
            })
            .filter(|(part, count)| {
                *count > 0 || drifted.contains(&&part.key()) || is_roughly_posed(part)
            })
            .collect();
        parts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        parts.into_iter().take(MOST_ADJUSTED).map(|(part, _)| part).collect()
    }

    /// Those that plainly lie a few pixels off.
    pub(super) fn slid_parts(&self) -> Vec<&'a Part> {
        let slid = placing::slid(&self.context, &self.evaluation).into_iter();
        slid.filter_map(|key| self.context.builder.machine.part_of(key))
            .take(MOST_ADJUSTED)
            .collect()
    }

    /// Tries each part in motion and in another place: instead of whatever was taken for it so far, or
    /// failing that, as well as its textures and masks.
    pub(super) fn adjust_each(&mut self, parts: Vec<&Part>) -> Result<bool> {
        let mut has_adjusted = false;
        for part in parts {
            let key = part.key();
            let all =
                (0..self.steps.len()).filter(|&it| self.steps[it].change.part() == Some(&key));
            let all: Vec<_> = all.collect();
            let (looks, others): (Vec<usize>, Vec<_>) = all.iter().partition(|&&index| {
                matches!(self.steps[index].change.kind(), Kind::Texture | Kind::Mask | Kind::Order)
            });
            let is_rough = looks.iter().any(|&index| !self.steps[index].evidence.is_beyond_doubt());
            // Moving an earlier part may have mended this one.
            let is_still_wrong =
                !has_adjusted || self.worst_parts().iter().any(|worst| std::ptr::eq(*worst, part));
            if is_still_wrong
                && !self.progress.is_cancelled()
                && self.is_untried(&all, Some(key))
                && (self.adjust(part, &all) || (is_rough && self.adjust(part, &others)))
            {
                has_adjusted = true;
                self.place_under_each_sampling(part)?;
            }
        }
        Ok(has_adjusted)
    }

    /// The sampling was learnt mostly from a part that fills the picture. If that lay elsewhere, mips
    /// that are off centre have taken up some of its move, so it is placed under each sampling.
    fn place_under_each_sampling(&mut self, part: &Part) -> Result<()> {
        let key = part.key();
        let is_its_place =
            |step: &Step| step.change.kind() == Kind::Place && step.change.part() == Some(&key);
        if !self.steps.iter().any(is_its_place)
            || !placing::fills_the_picture(&self.context, &self.evaluation, &key)
        {
            return Ok(());
        }
        let learnt = self.context.sprites.grid.projection.sampling;
        let mut best = (self.evaluation.total_cost(), learnt, self.steps.clone());
        let others = [Sampling::default()].into_iter().chain(filtering::OTHERS);
        for sampling in others.filter(|&other| other != learnt) {
            self.steps.retain(|step| !is_its_place(step));
            self.evaluation = self.context.resampled(sampling, self.view_with(|_, _| true))?;
            self.adjust(part, &[]);
            if self.evaluation.total_cost() < best.0 {
                best = (self.evaluation.total_cost(), sampling, self.steps.clone());
            }
        }
        self.steps = best.2;
        self.evaluation = self.context.resampled(best.1, self.view_with(|_, _| true))?;
        Ok(())
    }

    fn adjust(&mut self, part: &Part, in_place_of: &[usize]) -> bool {
        let has_adjusted = self.replace(in_place_of, |search| {
            let Self { context, evaluation, scope, .. } = &*search;
            let (motions, places) = rayon::join(
                || motion::candidates(context, evaluation, scope, part),
                || placing::candidates(context, evaluation, scope, &part.key()),
            );
            search.take_best([motions, places].concat())
        });
        let is_in_motion = |step: &Step| matches!(&step.change, Change::Motion { part: own, .. } if *own == part.key());
        if has_adjusted && self.steps.last().is_some_and(is_in_motion) {
            self.restless.push(part.key());
        }
        has_adjusted
    }
}
