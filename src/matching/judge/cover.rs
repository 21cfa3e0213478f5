//! Something that we have no file for may lie over the menu: a dialog, a tooltip, a hero.

use super::evaluation::{Evaluation, SearchContext};
use super::grid::{Area, Grid, are_near};
use super::target::Target;
use super::unexplained::Unexplained;
use crate::units::{UI_SIZE, UiPx, UiRect};

/// So many interface pixels must stay unexplained in one place, with every change made.
const LEAST_UNEXPLAINED: usize = 4800;
/// More of the frame than this share is no cover, but another picture.
const MOST_COVERED: f32 = 0.7;
/// A cover's box takes in each strip that has this share of its cells wrong.
const LEAST_WRONG_SHARE: f32 = 0.25;
/// The box is found in blocks of so many cells a side.
const BLOCK: usize = 4;
/// Patches this near to each other are one thing.
const GAP: f32 = 12.0;

/// A box that is left unjudged, so that the rest of the picture can be.
pub struct Cover {
    pub rect: UiRect,
    /// Interface pixels that were unexplained in it.
    pub pixels: usize,
    /// The cells in it that counted.
    cells: Vec<usize>,
}

fn is_too_large(rect: UiRect) -> bool {
    rect.size().element_product() > MOST_COVERED * UI_SIZE.element_product()
}

/// The box of blocks whose cells are worth most in all (Kadane's algorithm).
fn best_box(grid: &Grid, worth: impl Fn(usize) -> f32) -> Area {
    let mut blocks = vec![vec![0.0; grid.width.div_ceil(BLOCK)]; grid.height.div_ceil(BLOCK)];
    for (x, y) in grid.whole().cells() {
        blocks[y / BLOCK][x / BLOCK] += worth(grid.index((x, y)));
    }
    let mut best = (0.0, Area::default());
    for top in 0..blocks.len() {
        let mut columns = vec![0.0; blocks[top].len()];
        for (bottom, row) in blocks.iter().enumerate().skip(top) {
            let (mut left, mut total) = (0, 0.0);
            for (right, (column, block)) in columns.iter_mut().zip(row).enumerate() {
                *column += block;
                if total <= 0.0 {
                    (left, total) = (right, 0.0);
                }
                total += *column;
                if total > best.0 {
                    let cells = |first: usize, last: usize| first * BLOCK..(last + 1) * BLOCK;
                    best = (total, Area { columns: cells(left, right), rows: cells(top, bottom) });
                }
            }
        }
    }
    best.1
}

impl Cover {
    /// Around the most that is unexplained, if that is enough.
    pub fn find(context: &SearchContext, evaluation: &Evaluation) -> Option<Self> {
        let (grid, counts) = (context.grid(), &context.target.counts);
        let is_wrong = &Unexplained::of(context, evaluation).is_reported;
        let worth = |cell| f32::from(is_wrong[cell]) - LEAST_WRONG_SHARE * f32::from(counts[cell]);
        // Its edge may lie in a block that is mostly right.
        let area = grid.area_of(grid.rect_of(&best_box(grid, worth)).grown(GAP / 2.0));
        let (rect, cells) = (grid.rect_of(&area), area.cells().map(|place| grid.index(place)));
        let cells: Vec<_> = cells.filter(|&cell| counts[cell]).collect();
        let pixels = grid.pixels(cells.iter().filter(|&&cell| is_wrong[cell]).count() as f32);
        (pixels >= LEAST_UNEXPLAINED && !is_too_large(rect)).then_some(Self { rect, pixels, cells })
    }

    pub fn set_judged(&self, is_judged: bool, target: &mut Target) {
        self.cells.iter().for_each(|&cell| target.counts[cell] = is_judged);
    }
}

pub fn touch(a: UiRect, b: UiRect) -> bool {
    are_near(a, b, GAP)
}

/// The rect around the largest patch and all that touch it, if enough of that is unexplained. Each
/// patch has its unexplained pixels. An edit is a patch with none, since it may fit a cover by chance.
pub fn extent(mut patches: Vec<(UiRect, usize)>) -> Option<UiRect> {
    patches.sort_by_key(|(_, pixels)| *pixels);
    let (mut whole, mut unexplained) = patches.pop()?;
    while let Some(index) = patches.iter().position(|(rect, _)| touch(whole, *rect)) {
        let (rect, pixels) = patches.swap_remove(index);
        whole =
            UiRect::spanning(UiPx(whole.min.0.min(rect.min.0)), UiPx(whole.max.0.max(rect.max.0)));
        unexplained += pixels;
    }
    (unexplained >= LEAST_UNEXPLAINED && !is_too_large(whole)).then_some(whole)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_box_spans_a_gap_in_a_dialog_and_not_the_way_to_a_far_patch() {
        let grid = Grid::plain(100, 80);
        let dialog = Area { columns: 20..60, rows: 12..48 };
        let far = Area { columns: 84..96, rows: 60..72 };
        let worth = |cell: usize| {
            let place = (cell % 100, cell / 100);
            let is_wrong = dialog.contains(place) && !(36..44).contains(&place.0);
            f32::from(is_wrong || far.contains(place)) - LEAST_WRONG_SHARE
        };
        assert_eq!(best_box(&grid, worth), dialog);
        assert!(best_box(&grid, |_| -1.0).is_empty());
    }

    #[test]
    fn patches_that_a_change_joins_are_one_cover_and_a_far_one_is_not_in_it() {
        let rect = |edges: [f32; 4]| UiRect::from(edges);
        let (left, right) =
            (rect([100.0, 100.0, 200.0, 500.0]), rect([600.0, 100.0, 700.0, 500.0]));
        let (between, far) = (rect([200.0, 100.0, 600.0, 500.0]), rect([0.0, 0.0, 40.0, 20.0]));
        let whole = extent(vec![(left, 3000), (far, 500), (right, 2000), (between, 0)]);
        assert_eq!(whole, Some(rect([100.0, 100.0, 700.0, 500.0])));
        assert_eq!(extent(vec![(left, 3000), (right, 2000)]), None);
    }
}
