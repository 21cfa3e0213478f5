//! Tries the parts that are still wrong in motion, and in other places.

use anyhow::Result;
use rayon::prelude::*;

use super::{Candidate, Search, Step};
use crate::machine::Part;
use crate::matching::judge::change::{Change, Kind};
use crate::matching::judge::unexplained::Unexplained;
use crate::matching::judge::{filtering, motion, placing};
use crate::scene::sampling::Sampling;

/// So many parts are tried in motion and in another place.
const MOST_ADJUSTED: usize = 4;
/// Of those tries, a simpler one is taken if it gains this share of what the best does.
const AS_GOOD: f32 = 0.94;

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

    /// Tries the part in motion and in another place: instead of whatever was taken for it so far, or
    /// failing that, as well as its textures and masks.
    pub(super) fn adjust(&mut self, part: &Part) -> Result<bool> {
        let key = part.key();
        let is_of_it = |change: &Change| change.part() == Some(&key);
        let is_its_look = |change: &Change| {
            is_of_it(change) && matches!(change.kind(), Kind::Texture | Kind::Mask | Kind::Order)
        };
        let has_adjusted = self.adjust_keeping(part, |change| !is_of_it(change))
            || (self
                .steps
                .iter()
                .any(|step| is_its_look(&step.change) && !step.evidence.is_beyond_doubt())
                && self.adjust_keeping(part, |change| !is_of_it(change) || is_its_look(change)));
        if has_adjusted {
            self.place_under_each_sampling(part)?;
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
            self.adjust_keeping(part, |_| true);
            if self.evaluation.total_cost() < best.0 {
                best = (self.evaluation.total_cost(), sampling, self.steps.clone());
            }
        }
        self.steps = best.2;
        self.evaluation = self.context.resampled(best.1, self.view_with(|_, _| true))?;
        Ok(())
    }

    fn adjust_keeping(&mut self, part: &Part, keeps: impl Fn(&Change) -> bool) -> bool {
        let context = &self.context;
        let least = context.grid().least();
        let key = part.key();
        let Some(base) =
            context.evaluate(&self.evaluation, self.view_with(|_, change| keeps(change)))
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
        if best.change.kind() == Kind::Circumstance {
            self.restless.push(key);
        }
        self.steps.retain(|step| keeps(&step.change));
        self.steps.push(Step { change: best.change, ties: Vec::new(), evidence: best.evidence });
        self.evaluation = best.evaluation;
        true
    }
}
