//! Finds the texture of a draw that is still wrong by its pattern alone.
//!
//! An estimate goes by the light that was learnt under the wrong texture. On a rounded part that light
//! is far out, and makes the right texture look no better.

use rayon::prelude::*;

use super::{Estimated, Search};
use crate::matching::judge::change::Change;
use crate::matching::judge::grid::{Area, luma};
use crate::matching::judge::unexplained::Unexplained;
use crate::matching::judge::{candidates, canvas};
use crate::scene::Draw;

/// So many draws are tried, each on so many rows of cells.
const MOST_DRAWS: usize = 2;
const ROWS: usize = 16;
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
    fn likeness(&self, draw: &Draw, change: Option<&Change>) -> Option<f32> {
        let context = &self.context;
        let grid = context.grid();
        let worn = &self.evaluation.view;
        let view = change.map_or_else(|| worn.clone(), |change| self.with(change, worn));
        let frame = context.builder.frame(&view).ok()?;
        let layers = context.sprites.layers(&context.real_draws(&frame));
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
                area.cells().zip(canvas::composite(grid, &layers, &area)).map(levels).collect();
            let step = |pair: &[Option<[f32; 2]>]| {
                pair[0].zip(pair[1]).map(|(a, b)| [b[0] - a[0], b[1] - a[1]])
            };
            levels.windows(2).filter_map(step).collect::<Vec<_>>()
        };
        Some(correlation(
            reach.rows.clone().step_by(reach.rows.len() / ROWS + 1).flat_map(steps_in),
        ))
    }

    fn likest_texture(&self, draw: &Draw) -> Option<Change> {
        let to_beat = LEAST_LIKENESS.max(self.likeness(draw, None)? + LEAST_LEAD);
        if to_beat >= 1.0 {
            return None;
        }
        let all = candidates::textures(
            &self.context,
            &self.evaluation,
            &[draw],
            std::slice::from_ref(&draw.key),
        );
        let scored = all
            .into_par_iter()
            .filter_map(|change| Some((self.likeness(draw, Some(&change))?, change)));
        let (likeness, change) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (likeness >= to_beat).then_some(change)
    }

    /// Whether it took any.
    pub(super) fn retexture(&mut self) -> bool {
        let left = Unexplained::of(&self.context, &self.evaluation);
        let mut keys: Vec<_> = left
            .differing
            .into_iter()
            .chain(left.regions)
            .filter_map(|region| region.over)
            .collect();
        keys.dedup();
        let taken = self.steps.len();
        for key in keys.iter().take(MOST_DRAWS).take_while(|_| !self.progress.is_cancelled()) {
            let draw = self.evaluation.frame.draw(key);
            if let Some(change) = draw.and_then(|draw| self.likest_texture(draw)) {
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
