//! Finds the texture of a draw that is still wrong by its pattern alone.
//!
//! An estimate goes by the light that was learnt under the wrong texture. On a rounded part that light
//! is far out, and makes the right texture look no better.

use rayon::prelude::*;
use std::collections::BTreeSet;

use super::{Estimated, Search};
use crate::matching::judge::change::Change;
use crate::matching::judge::grid::{Area, luma};
use crate::matching::judge::sprite::Layer;
use crate::matching::judge::unexplained::Unexplained;
use crate::matching::judge::{candidates, canvas};
use crate::scene::{Draw, DrawKey};

/// So many draws are tried, each on so many rows of cells.
const MOST_DRAWS: usize = 3;
const ROWS: usize = 16;
/// Fewer steps from cell to cell can correlate by chance.
const LEAST_STEPS: usize = 30;
/// A texture is evaluated if its pattern correlates so well with the screenshot's, and by so much
/// better than the one that is worn.
const LEAST_LIKENESS: f32 = 0.35;
const LEAST_LEAD: f32 = 0.15;
/// Added to each level, so that noise in the dark is no pattern.
const DARK: f32 = 8.0;

/// The correlation of two lists about zero.
fn correlation(pairs: impl Iterator<Item = [f32; 2]>) -> f32 {
    let add = |[ab, aa, bb]: [f32; 3], [a, b]: [f32; 2]| [ab + a * b, aa + a * a, bb + b * b];
    let [ab, aa, bb] = pairs.fold([0.0; 3], add);
    ab / (aa * bb).sqrt().max(f32::EPSILON)
}

impl Search<'_> {
    /// How alike the steps in brightness from cell to cell are, within the draw. Smooth light hardly alters them.
    fn likeness(&self, draw: &Draw, layers: &[Layer]) -> Option<f32> {
        let context = &self.context;
        let grid = context.grid();
        let reach = context.sprites.reach_of(draw).shared_with(&grid.whole());
        let tag = layers
            .iter()
            .map(|layer| layer.sprite.tag)
            .find(|&tag| context.sprites.key(tag).as_ref() == Some(&draw.key))?;
        let steps_in = |row: usize| {
            let area = Area { columns: reach.columns.clone(), rows: row..row + 1 };
            let levels = |(place, cell): (_, canvas::Cell)| {
                let index = grid.index(place);
                (cell.top == tag && context.target.counts[index]).then(|| {
                    [cell.unlit(), context.target.colours[index]]
                        .map(|colour| (luma(colour) + DARK).ln())
                })
            };
            let levels: Vec<_> =
                area.cells().zip(canvas::composite(grid, layers, &area)).map(levels).collect();
            let step = |pair: &[Option<[f32; 2]>]| {
                pair[0].zip(pair[1]).map(|(a, b)| [b[0] - a[0], b[1] - a[1]])
            };
            levels.windows(2).filter_map(step).collect::<Vec<_>>()
        };
        let rows = reach.rows.clone().step_by(reach.rows.len() / ROWS + 1);
        let steps: Vec<_> = rows.flat_map(steps_in).collect();
        (steps.len() >= LEAST_STEPS).then(|| correlation(steps.into_iter()))
    }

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

    /// Of the draws that are still wrong or only roughly retextured, those that are least like the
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
        let keys: BTreeSet<_> = wrong.chain(rough).filter(|key| !key.part.is_widget()).collect();
        let score = |key: DrawKey| {
            let draw = self.evaluation.frame.draw(&key)?;
            Some((key, self.likeness(draw, &self.evaluation.layers)?))
        };
        let mut scored: Vec<_> = keys.into_par_iter().filter_map(score).collect();
        scored.retain(|(_, likeness)| likeness + LEAST_LEAD < 1.0);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_like_itself_in_any_strength_and_nothing_is_like_a_blank() {
        let like =
            |other: [f32; 3]| correlation([1.0, -2.0, 1.0].into_iter().zip(other).map(Into::into));
        assert_eq!([[0.5, -1.0, 0.5], [1.0, 0.0, -1.0], [0.0; 3]].map(like), [1.0, 0.0, 0.0]);
    }
}
