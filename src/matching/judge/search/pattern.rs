//! Compares draws with the screenshot by their pattern alone.
//!
//! An estimate goes by the light that was learnt without the change. On a rounded part that light is
//! far out, and makes the right change look no better.

use super::Search;
use crate::matching::judge::canvas;
use crate::matching::judge::grid::{Area, luma};
use crate::matching::judge::sprite::Layer;
use crate::scene::Draw;

/// A pattern that correlates less well with the screenshot's is another one.
pub const LEAST_LIKENESS: f32 = 0.35;
/// So many rows of cells are compared.
const ROWS: usize = 16;
/// Fewer steps from cell to cell can correlate by chance.
const LEAST_STEPS: usize = 30;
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
    pub(super) fn likeness(&self, draw: &Draw, layers: &[Layer]) -> Option<f32> {
        let context = &self.context;
        let grid = context.grid();
        let reach = context.sprites.reach_of(draw).shared_with(&grid.whole());
        let mut tags = layers.iter().map(|layer| layer.sprite.tag);
        let tag = tags.find(|&tag| context.sprites.key(tag).as_ref() == Some(&draw.key))?;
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
