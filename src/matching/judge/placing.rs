//! Finds a part's offset and scale.

use super::change::Change;
use super::evaluation::{Evaluation, SearchContext};
use super::grid::{Area, Place, luma};
use super::target::WRONG;
use crate::matching::arithmetic::LeastSquares;
use crate::project::Scope;
use crate::scene::PartKey;
use crate::scene::edits::place_of;
use crate::scene::place::PartPlace;
use crate::units::UI_SIZE;
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;

/// Offsets of so many cells each way are tried: ten pixels, where published rows are up to four off.
const REACH: isize = 5;
/// A place is refined in at most so many steps, or until one is shorter than so many interface pixels.
const STEPS: usize = 10;
const SETTLED: f32 = 0.04;
/// A cell that is out by so many tolerances counts half, since something else may be wrong there.
const OUTLIER: f32 = 4.0;
/// In interface pixels. Less than this is within what the fit and the blur leave open.
const LEAST_OFFSET: f32 = 1.0;
const LEAST_GROWTH: f32 = 0.004;
/// A larger change of scale is more likely another pose.
const MOST_GROWTH: f32 = 0.08;

/// A part is slid by about so many of its cells, and has drifted if that leaves under this share of their cost.
const SLID_CELLS: usize = 600;
const MOST_LEFT_BY_SLIDING: f32 = 0.8;

/// A part that is seen in fewer cells is not worth trying elsewhere.
const LEAST_CELLS: usize = 80;
/// In interface pixels. A part that seems to lie farther than this from its picture has drifted.
const MOST_DRIFT: f32 = 0.5;
/// One step of refining falls short, so a part that vouches for the fit must seem nearer than that.
const STILL: f32 = 0.25;
/// Beside a move of more pixels than this, those two grow in proportion.
const SHORT_MOVE: f32 = 2.0;

/// By posed mesh: the cells in which it is seen, but for the rim of the grid.
fn cells_by_part(context: &SearchContext, evaluation: &Evaluation) -> Vec<Vec<Place>> {
    let grid = context.grid();
    let on_top = context.parts_on_top(evaluation);
    let mut cells = vec![Vec::new(); evaluation.frame.posed.len()];
    let inner =
        Area { columns: 1..grid.width.saturating_sub(1), rows: 1..grid.height.saturating_sub(1) };
    for cell in inner.cells().filter(|&cell| context.target.counts[grid.index(cell)]) {
        if let Some(part) = on_top[grid.index(cell)] {
            cells[part].push(cell);
        }
    }
    cells
}

fn cells_of(context: &SearchContext, evaluation: &Evaluation, part: &PartKey) -> Vec<Place> {
    let place = evaluation.frame.posed.iter().position(|(key, _)| key == part);
    place.map(|place| cells_by_part(context, evaluation).swap_remove(place)).unwrap_or_default()
}

pub fn fills_the_picture(context: &SearchContext, evaluation: &Evaluation, part: &PartKey) -> bool {
    let cells = cells_by_part(context, evaluation);
    let all: usize = cells.iter().map(Vec::len).sum();
    let mut parts = evaluation.frame.posed.iter().zip(&cells);
    parts.find(|((key, _), _)| key == part).is_some_and(|(_, own)| 2 * own.len() > all)
}

/// The best shift in whole cells of what is already painted, and the share of the cost that it leaves.
fn slide(context: &SearchContext, base: &Evaluation, cells: &[Place]) -> (Vec2, f32) {
    let grid = context.grid();
    let cost = |&(across, down): &(isize, isize)| {
        let of_cell = |&(x, y): &Place| {
            let to = (
                x.saturating_add_signed(across).min(grid.width - 1),
                y.saturating_add_signed(down).min(grid.height - 1),
            );
            let index = grid.index(to);
            let cost = context.target.cost(index, base.predicted[grid.index((x, y))]);
            if context.target.counts[index] { cost } else { WRONG }
        };
        cells.iter().step_by(cells.len() / SLID_CELLS + 1).map(of_cell).sum::<f32>()
    };
    let shifts =
        (-REACH..=REACH).flat_map(|across| (-REACH..=REACH).map(move |down| (across, down)));
    let best = shifts.map(|shift| (shift, cost(&shift))).min_by(|a, b| a.1.total_cmp(&b.1));
    best.map_or((Vec2::ZERO, 1.0), |((across, down), least)| {
        (Vec2::new(across as f32, down as f32), least / cost(&(0, 0)))
    })
}

/// One Gauss-Newton step: a shift in cells, and a growth about the middle.
fn step(context: &SearchContext, evaluation: &Evaluation, cells: &[Place]) -> Option<Vec3> {
    let grid = context.grid();
    let ours = |x, y| luma(evaluation.predicted[grid.index((x, y))]);
    let both = |x, y| ours(x, y) + luma(context.target.colours[grid.index((x, y))]);
    let middle = Vec2::new(grid.width as f32 - 1.0, grid.height as f32 - 1.0) / 2.0;
    let mut squares = LeastSquares::damped(Vec4::W);
    for &(x, y) in cells {
        let index = grid.index((x, y));
        let error = luma(context.target.colours[index]) - ours(x, y);
        let weight = 1.0 / (1.0 + (error / (OUTLIER * context.target.tolerances[index])).powi(2));
        let slope =
            Vec2::new(both(x + 1, y) - both(x - 1, y), both(x, y + 1) - both(x, y - 1)) / 4.0;
        let effect = -slope.extend(slope.dot(Vec2::new(x as f32, y as f32) - middle));
        squares.add(effect.extend(0.0), error, weight);
    }
    squares.solve().map(Vec4::truncate)
}

/// How a part lies against its picture in the screenshot.
pub struct Standing<'a> {
    pub part: &'a PartKey,
    pub cells: usize,
    /// In interface pixels.
    pub drift: f32,
}

impl Standing<'_> {
    /// `beside` is how far another part is said to have moved. If the fit were out by that, this
    /// one would be too.
    pub fn has_drifted(&self, beside: f32) -> bool {
        self.drift > MOST_DRIFT * (beside / SHORT_MOVE).max(1.0)
    }

    /// Whether it lies so exactly that it can vouch for the fit.
    pub fn is_still(&self, beside: f32) -> bool {
        self.drift <= STILL * (beside / SHORT_MOVE).max(1.0)
    }
}

/// Of each part of which enough is seen. The allowance for blur can grow until no cell of a part that
/// lies a little off is wrong.
pub fn standings<'a>(context: &SearchContext, evaluation: &'a Evaluation) -> Vec<Standing<'a>> {
    let grid = context.grid();
    let middle = Vec2::new(grid.width as f32 - 1.0, grid.height as f32 - 1.0) / 2.0;
    let drift = |cells: &[Place]| {
        if slide(context, evaluation, cells).1 < MOST_LEFT_BY_SLIDING {
            return f32::MAX;
        }
        let Some(step) = step(context, evaluation, cells) else { return 0.0 };
        let moved = |&(x, y): &Place| {
            (step.truncate() + (Vec2::new(x as f32, y as f32) - middle) * step.z).length()
        };
        let drift = cells.iter().map(moved).sum::<f32>() / cells.len() as f32;
        drift * 2.0 / grid.letterbox.factor
    };
    let parts = evaluation.frame.posed.par_iter().zip(cells_by_part(context, evaluation));
    let seen = parts.filter(|(_, cells)| cells.len() >= LEAST_CELLS);
    seen.map(|((part, _), cells)| Standing { part, cells: cells.len(), drift: drift(&cells) })
        .collect()
}

/// Whether most of them are too far off to vouch for the fit.
pub fn are_adrift(standings: &[Standing]) -> bool {
    2 * standings.iter().filter(|standing| !standing.is_still(0.0)).count() > standings.len()
}

/// The parts that sliding mends.
pub fn slid<'a>(context: &SearchContext, evaluation: &'a Evaluation) -> Vec<&'a PartKey> {
    let parts = evaluation.frame.posed.par_iter().zip(cells_by_part(context, evaluation));
    let has_slid = |cells: &[Place]| {
        cells.len() >= LEAST_CELLS && slide(context, evaluation, cells).1 < MOST_LEFT_BY_SLIDING
    };
    parts.filter(|(_, cells)| has_slid(cells)).map(|((part, _), _)| part).collect()
}

pub fn drifted<'a>(context: &SearchContext, evaluation: &'a Evaluation) -> Vec<&'a PartKey> {
    let drifted =
        standings(context, evaluation).into_iter().filter(|standing| standing.has_drifted(0.0));
    drifted.map(|standing| standing.part).collect()
}

fn moved(place: PartPlace, offset: Vec2, growth: f32) -> PartPlace {
    let factor = 1.0 + growth;
    PartPlace {
        right: place.right * factor + offset.x,
        down: place.down * factor + offset.y,
        scale: place.scale * factor,
    }
}

fn is_worth_telling(from: PartPlace, to: PartPlace) -> bool {
    let growth = (to.scale / from.scale - 1.0).abs();
    let offset = Vec2::new(to.right - from.right, to.down - from.down).length();
    growth <= MOST_GROWTH && (offset >= LEAST_OFFSET || growth >= LEAST_GROWTH)
}

/// The same place in rounder and then finer numbers: an author's are likely to be round. Those that
/// keep the scale still put the part's middle, which is at `middle` from the frame's, where it was found.
fn roundings(from: PartPlace, found: PartPlace, middle: Vec2) -> [PartPlace; 3] {
    let at_rest = (middle - Vec2::new(from.right, from.down)) / from.scale;
    let scale = (found.scale * 1000.0).round() / 1000.0;
    [(1.0, from.scale), (2.0, from.scale), (4.0, scale)].map(|(per_pixel, scale)| {
        let offset = Vec2::new(found.right, found.down) + at_rest * (found.scale - scale);
        let round = |pixels: f32| (pixels * per_pixel).round() / per_pixel + 0.0;
        PartPlace { right: round(offset.x), down: round(offset.y), scale }
    })
}

/// The simplest first.
pub fn candidates(
    context: &SearchContext,
    base: &Evaluation,
    scope: &Scope,
    part: &PartKey,
) -> Vec<Change> {
    let change = |place| Change::Place { part: part.clone(), place };
    let pixels_per_cell = 2.0 / context.grid().letterbox.factor;
    let from = place_of(&context.builder.edits_for(scope, &base.view), part).unwrap_or_default();
    let seen = cells_of(context, base, part);
    let mean = seen.iter().map(|&(x, y)| Vec2::new(x as f32, y as f32) + 0.5).sum::<Vec2>()
        / seen.len().max(1) as f32;
    let middle = mean * pixels_per_cell - UI_SIZE / 2.0;
    let mut place = moved(from, slide(context, base, &seen).0 * pixels_per_cell, 0.0);
    for _ in 0..STEPS {
        let evaluation = context.evaluate(base, change(place).applied_to(&base.view, scope));
        let cells = evaluation.as_ref().map(|evaluation| cells_of(context, evaluation, part));
        let Some(step) = evaluation
            .zip(cells)
            .and_then(|(evaluation, cells)| step(context, &evaluation, &cells))
        else {
            break;
        };
        let offset = step.truncate() * pixels_per_cell;
        place = moved(place, offset, step.z.clamp(-MOST_GROWTH, MOST_GROWTH));
        let settled = if is_worth_telling(from, place) { SETTLED } else { LEAST_OFFSET / 4.0 };
        if offset.length() < settled && step.z.abs() < LEAST_GROWTH / 4.0 {
            break;
        }
    }
    roundings(from, place, middle)
        .into_iter()
        .filter(|&place| is_worth_telling(from, place))
        .map(change)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_told_only_between_the_least_and_the_most() {
        let is_told = |[down, scale]: [f32; 2]| {
            is_worth_telling(PartPlace::default(), PartPlace { right: 0.0, down, scale })
        };
        assert_eq!(
            [[0.9, 1.003], [1.0, 1.0], [0.0, 1.005], [3.0, 1.09]].map(is_told),
            [false, true, true, false]
        );
    }

    #[test]
    fn a_small_part_far_from_the_middle_is_tried_as_merely_shifted() {
        let found = PartPlace { right: -1.0, down: 3.0, scale: 0.99 };
        let [simplest, ..] = roundings(PartPlace::default(), found, Vec2::new(-200.0, 200.0));
        assert_eq!(simplest, PartPlace { right: 1.0, down: 1.0, scale: 1.0 });
    }

    #[test]
    fn a_part_that_is_a_little_out_vouches_for_a_long_move_and_not_a_short_one() {
        let standing = Standing { part: &"a".parse().unwrap(), cells: 1000, drift: 0.55 };
        assert!(standing.has_drifted(2.0) && !standing.is_still(2.0));
        assert!(!standing.has_drifted(5.0) && standing.is_still(5.0));
    }

    #[test]
    fn round_numbers_are_tried_first() {
        let found = PartPlace { right: -0.1, down: 2.7, scale: 1.0012 };
        let tried =
            roundings(PartPlace::default(), found, Vec2::ZERO).map(|place| place.to_string());
        assert_eq!(tried, ["3 px lower", "2.5 px lower", "2.8 px lower and 0.1% larger"]);
    }
}
