//! Finds the texture of a draw that is still wrong by its pattern alone.

use rayon::prelude::*;
use std::collections::BTreeSet;

use super::pattern::LEAST_LIKENESS;
use super::{Estimated, Search};
use crate::matching::judge::candidates;
use crate::matching::judge::change::Change;
use crate::matching::judge::unexplained::Unexplained;
use crate::scene::DrawKey;

/// So many draws are tried.
const MOST_DRAWS: usize = 3;
/// A texture is evaluated if its pattern is so much more alike than the one that is worn.
const LEAST_LEAD: f32 = 0.15;

impl Search<'_> {
    /// `worn` is the likeness of the texture that it has.
    fn likest_texture(&self, key: &DrawKey, worn: f32) -> Option<Change> {
        let Self { context, evaluation, .. } = self;
        let draw = evaluation.frame.draw(key)?;
        let score = |change: Change| {
            let frame = context.builder.frame(&self.with(&change, &evaluation.view)).ok()?;
            Some((self.likeness(draw, &context.layers_of(&frame))?, change))
        };
        let all = candidates::textures(context, evaluation, &[draw], std::slice::from_ref(key));
        let scored = all.into_par_iter().filter_map(score);
        let (likeness, change) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (likeness >= LEAST_LIKENESS.max(worn + LEAST_LEAD)).then_some(change)
    }

    /// Of the draws that are still wrong, roughly retextured or of another pattern, those that are least like the
    /// screenshot, each with its likeness. The light that a wrong one teaches spoils its neighbours too.
    fn least_alike(&self) -> Vec<(DrawKey, f32)> {
        let left = Unexplained::of(&self.context, &self.evaluation);
        let tops = self.evaluation.cells.iter().zip(&left.is_reported);
        let tags: BTreeSet<_> = tops.filter(|(_, is)| **is).map(|(cell, _)| cell.top).collect();
        let rough = self.steps.iter().filter_map(|step| match &step.change {
            Change::Texture { key, .. } if !step.evidence.is_beyond_doubt() => Some(key.clone()),
            _ => None,
        });
        let wrong = tags.into_iter().filter_map(|tag| self.context.sprites.key(tag));
        let suspects: BTreeSet<_> =
            wrong.chain(rough).filter(|key| !key.part.is_widget()).collect();
        // A small part's own light can take up all of its texture but the pattern.
        let shown: Vec<_> = self.evaluation.frame.shown().collect();
        let mut keys = suspects.clone();
        keys.extend(candidates::worst_on_top(&self.context, &self.evaluation, &shown));
        let score = |key: DrawKey| {
            let draw = self.evaluation.frame.draw(&key)?;
            Some((key, self.likeness(draw, &self.evaluation.layers)?))
        };
        let mut scored: Vec<_> = keys.into_par_iter().filter_map(score).collect();
        scored.retain(|(key, likeness)| {
            *likeness < if suspects.contains(key) { 1.0 - LEAST_LEAD } else { LEAST_LIKENESS }
        });
        scored.sort_by(|a, b| a.1.total_cmp(&b.1));
        scored.truncate(MOST_DRAWS);
        scored
    }

    /// Whether it took any.
    pub(super) fn retexture(&mut self) -> bool {
        let taken = self.steps.len();
        for (key, worn) in self.least_alike() {
            if !self.progress.is_cancelled()
                && let Some(change) = self.likest_texture(&key, worn)
            {
                self.take_best(&[Estimated { change, estimate: Default::default() }]);
            }
        }
        self.steps.len() > taken
    }
}
