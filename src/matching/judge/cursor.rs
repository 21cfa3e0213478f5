//! Tells the mouse cursor from a fault.

use glam::Vec2;

use super::evaluation::{Evaluation, SearchContext};
use super::grid::{Place, are_near, luma, rect_around};
use crate::units::UiRect;

/// The longest side and the area of a cursor, and the area below which it may be any shape, in interface pixels.
const CURSOR_SIDE: f32 = 48.0;
const CURSOR_PIXELS: usize = 1000;
const SMALL_CURSOR_PIXELS: usize = 360;
/// A cursor is at most this many times as long as it is wide, and fills less than this share of its box.
const CURSOR_ASPECT: f32 = 3.0;
const CURSOR_FILL: f32 = 0.7;
/// Some of it is this many levels brighter than our picture, or else above this level.
const CURSOR_CONTRAST: f32 = 40.0;
const CURSOR_LEVEL: f32 = 200.0;
/// At least this share of it is so bright.
const CURSOR_BRIGHT_SHARE: f32 = 0.2;
/// Within so many interface pixels of other wrong cells, it is more likely a piece of that fault.
const CURSOR_CLEARANCE: f32 = 40.0;

/// Of something that lies over `inside`. Where it happens to look like what it covers, it is not
/// wrong, but it still has its own colour.
fn covered_pixels(
    context: &SearchContext,
    evaluation: &Evaluation,
    rect: UiRect,
    inside: Place,
) -> usize {
    let grid = context.grid();
    let colours = &context.target.colours;
    let inner = colours[grid.index(inside)];
    let is_covered = |&index: &usize| {
        context.target.is_plainly_wrong(evaluation.costs[index])
            || colours[index].abs_diff_eq(inner, 4.0)
    };
    grid.pixels(
        grid.area_of(rect).cells().map(|place| grid.index(place)).filter(is_covered).count() as f32,
    )
}

/// Small, about as wide as high, and pointed rather than a block. `pixels` of the box are covered.
fn has_a_cursors_shape(size: Vec2, pixels: usize) -> bool {
    let is_pointed =
        pixels <= SMALL_CURSOR_PIXELS || (pixels as f32) < CURSOR_FILL * size.element_product();
    let longest = CURSOR_SIDE.min(CURSOR_ASPECT * size.min_element());
    size.max_element() <= longest && pixels <= CURSOR_PIXELS && is_pointed
}

fn could_be_a_cursor(context: &SearchContext, evaluation: &Evaluation, places: &[Place]) -> bool {
    let rect = rect_around(context.grid(), places);
    let pixels = covered_pixels(context, evaluation, rect, places[places.len() / 2]);
    let is_bright = |&place: &Place| {
        let index = context.grid().index(place);
        let ours = luma(evaluation.predicted[index]);
        luma(context.target.colours[index]) > (ours + CURSOR_CONTRAST).min(CURSOR_LEVEL)
    };
    has_a_cursors_shape(rect.size(), pixels)
        && places.iter().filter(|place| is_bright(place)).count() as f32
            >= CURSOR_BRIGHT_SHARE * places.len() as f32
}

/// The groups of boxes that lie near each other and clear of all the rest, by their places.
fn apart(rects: &[UiRect]) -> Vec<Vec<usize>> {
    let near = |&rect: &UiRect| {
        Vec::from_iter(
            (0..rects.len()).filter(|&other| are_near(rect, rects[other], CURSOR_CLEARANCE)),
        )
    };
    let groups: Vec<_> = rects.iter().map(near).collect();
    let is_closed = |group: &&Vec<usize>| group.iter().all(|&member| groups[member] == **group);
    groups.iter().filter(is_closed).cloned().collect()
}

/// Takes the cursor's cells out of the clusters. A thin one falls into several where it crosses
/// something as bright.
pub fn take(
    context: &SearchContext,
    evaluation: &Evaluation,
    clusters: &mut Vec<Vec<Place>>,
) -> Option<Vec<Place>> {
    let rects: Vec<_> =
        clusters.iter().map(|cluster| rect_around(context.grid(), cluster)).collect();
    let with_cells = |pieces: Vec<usize>| {
        let cells: Vec<_> = pieces.iter().flat_map(|&piece| clusters[piece].clone()).collect();
        could_be_a_cursor(context, evaluation, &cells).then_some((pieces, cells))
    };
    let (pieces, cells) = apart(&rects).into_iter().find_map(with_cells)?;
    for piece in pieces.into_iter().rev() {
        clusters.remove(piece);
    }
    Some(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrow_has_a_cursors_shape_and_a_block_a_bar_or_a_plate_has_not() {
        let is_one = |width, height, pixels| has_a_cursors_shape(Vec2::new(width, height), pixels);
        assert!(is_one(30.0, 40.0, 600) && is_one(18.0, 20.0, 360));
        assert!(!is_one(30.0, 30.0, 900) && !is_one(10.0, 32.0, 200) && !is_one(50.0, 40.0, 600));
    }

    #[test]
    fn pieces_are_one_cursor_only_if_nothing_else_lies_near_any_of_them() {
        let groups = |lefts: &[f32]| {
            let boxes = lefts.iter().map(|&left| [left, 0.0, left + 10.0, 10.0].into());
            apart(&Vec::from_iter(boxes))
        };
        assert_eq!(groups(&[0.0, 20.0, 71.0]), [vec![0, 1], vec![0, 1], vec![2]]);
        assert!(groups(&[0.0, 20.0, 69.0]).is_empty());
    }
}
