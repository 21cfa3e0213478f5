//! Finds a part's offset and scale.

use super::change::Change;
use super::evaluation::{Evaluation, SearchContext};
use super::grid::luma;
use crate::project::Scope;
use crate::scene::PartKey;
use crate::scene::edits::place_of;
use crate::scene::place::PartPlace;
use glam::{Mat3, Vec2, Vec3};
use rayon::prelude::*;

/// Offsets of so many cells each way are tried: ten pixels, where published rows are up to four off.
const REACH: isize = 5;
const STEPS: usize = 5;
/// A cell that is out by so many tolerances counts half, since something else may be wrong there.
const OUTLIER: f32 = 4.0;
/// In interface pixels. Less than this is within what the fit and the blur leave open.
const LEAST_OFFSET: f32 = 1.0;
const LEAST_GROWTH: f32 = 0.004;
/// A larger change of scale is more likely another pose.
const MOST_GROWTH: f32 = 0.08;

/// A part that is seen in fewer cells says too little of where it lies.
const LEAST_CELLS: usize = 400;
/// In interface pixels. A part that seems to lie farther than this from its picture has drifted.
const MOST_DRIFT: f32 = 0.5;

/// Those in which the part is seen, but for the rim of the grid.
fn cells_of(
    context: &SearchContext,
    evaluation: &Evaluation,
    part: &PartKey,
) -> Vec<(usize, usize)> {
    let grid = context.grid();
    let place = evaluation.frame.posed.iter().position(|(key, _)| key == part);
    let on_top = context.parts_on_top(evaluation);
    let is_inside =
        |(x, y): (usize, usize)| x > 0 && y > 0 && x + 1 < grid.width && y + 1 < grid.height;
    grid.whole()
        .cells()
        .filter(|&cell| {
            is_inside(cell)
                && on_top[grid.index(cell)] == place
                && context.target.counts[grid.index(cell)]
        })
        .collect()
}

/// In whole cells, by sliding what is already painted.
fn rough_shift(context: &SearchContext, base: &Evaluation, part: &PartKey) -> Vec2 {
    let grid = context.grid();
    let cells = cells_of(context, base, part);
    let cost = |&(across, down): &(isize, isize)| {
        let of_cell = |&(x, y): &(usize, usize)| {
            let to = (
                x.saturating_add_signed(across).min(grid.width - 1),
                y.saturating_add_signed(down).min(grid.height - 1),
            );
            context.target.cost(grid.index(to), base.predicted[grid.index((x, y))])
        };
        cells.iter().step_by(3).map(of_cell).sum::<f32>()
    };
    let shifts =
        (-REACH..=REACH).flat_map(|across| (-REACH..=REACH).map(move |down| (across, down)));
    let best = shifts.map(|shift| (shift, cost(&shift))).min_by(|a, b| a.1.total_cmp(&b.1));
    best.map_or(Vec2::ZERO, |((across, down), _)| Vec2::new(across as f32, down as f32))
}

/// One Gauss-Newton step: a shift in cells, and a growth about the middle.
fn step(context: &SearchContext, evaluation: &Evaluation, part: &PartKey) -> Option<Vec3> {
    let grid = context.grid();
    let ours = |x, y| luma(evaluation.predicted[grid.index((x, y))]);
    let middle = Vec2::new(grid.width as f32 - 1.0, grid.height as f32 - 1.0) / 2.0;
    let mut products = Mat3::ZERO;
    let mut pull = Vec3::ZERO;
    for (x, y) in cells_of(context, evaluation, part) {
        let index = grid.index((x, y));
        let error = luma(context.target.colours[index]) - ours(x, y);
        let weight = 1.0 / (1.0 + (error / (OUTLIER * context.target.tolerances[index])).powi(2));
        let slope =
            Vec2::new(ours(x + 1, y) - ours(x - 1, y), ours(x, y + 1) - ours(x, y - 1)) / 2.0;
        let effect = -slope.extend(slope.dot(Vec2::new(x as f32, y as f32) - middle));
        products +=
            Mat3::from_cols(effect * effect.x, effect * effect.y, effect * effect.z) * weight;
        pull += effect * error * weight;
    }
    Some(products.inverse() * pull).filter(|step| step.is_finite())
}

/// The parts that the screenshot shows a little off. The fit splits the difference between large
/// parts that disagree, and the allowance for blur then grows until no cell of either is wrong.
pub fn drifted<'a>(context: &SearchContext, evaluation: &'a Evaluation) -> Vec<&'a PartKey> {
    let grid = context.grid();
    let middle = Vec2::new(grid.width as f32 - 1.0, grid.height as f32 - 1.0) / 2.0;
    let has_drifted = |part: &&PartKey| {
        let cells = cells_of(context, evaluation, part);
        let Some(step) = step(context, evaluation, part).filter(|_| cells.len() >= LEAST_CELLS)
        else {
            return false;
        };
        let moved = |&(x, y): &(usize, usize)| {
            (step.truncate() + (Vec2::new(x as f32, y as f32) - middle) * step.z).length()
        };
        cells.iter().map(moved).sum::<f32>() / cells.len() as f32 * 2.0 / grid.letterbox.factor
            > MOST_DRIFT
    };
    evaluation.frame.posed.par_iter().map(|(part, _)| part).filter(has_drifted).collect()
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

/// The same place in rounder and then finer numbers: an author's are likely to be round.
fn roundings(from: PartPlace, found: PartPlace) -> [PartPlace; 3] {
    let scale = (found.scale * 1000.0).round() / 1000.0;
    [(1.0, from.scale), (2.0, from.scale), (4.0, scale)].map(|(per_pixel, scale)| {
        let round = |pixels: f32| (pixels * per_pixel).round() / per_pixel + 0.0;
        PartPlace { right: round(found.right), down: round(found.down), scale }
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
    let mut place = moved(from, rough_shift(context, base, part) * pixels_per_cell, 0.0);
    for _ in 0..STEPS {
        let evaluation = context.evaluate(base, change(place).applied_to(&base.view, scope));
        let Some(step) = evaluation.and_then(|evaluation| step(context, &evaluation, part)) else {
            break;
        };
        place = moved(
            place,
            step.truncate() * pixels_per_cell,
            step.z.clamp(-MOST_GROWTH, MOST_GROWTH),
        );
        if place != from
            && !is_worth_telling(from, place)
            && step.truncate().length() * pixels_per_cell < LEAST_OFFSET / 4.0
        {
            break;
        }
    }
    roundings(from, place)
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
    fn round_numbers_are_tried_first() {
        let found = PartPlace { right: -0.1, down: 2.7, scale: 1.0012 };
        let tried = roundings(PartPlace::default(), found).map(|place| place.to_string());
        assert_eq!(tried, ["3 px lower", "2.5 px lower", "2.8 px lower and 0.1% larger"]);
    }
}
