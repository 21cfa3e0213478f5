//! Keeps one part that is out of place from pulling the fit along. Each part is lined up alone, and
//! the fit follows those that agree, however large the odd one is.

use crate::matching::arithmetic::{LeastSquares, correlation_of_sums};
use glam::{IVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::plane::Plane;

/// A part has a vote if it is seen in so many cells, and correlates so well once it is lined up.
const LEAST_CELLS: usize = 200;
const LEAST_LIKENESS: f32 = 0.55;
/// Of two parts that disagree, either may be the odd one.
const LEAST_VOTERS: usize = 3;
/// So many of a part's cells are looked at.
const MOST_SAMPLES: usize = 1500;
/// Shifts of so many cells each way are tried first, on one sample in so many.
const REACH: i32 = 6;
const ROUGH_STRIDE: usize = 5;
const STEPS: usize = 6;
/// In cells. A part that lies this far from where the others put it disagrees.
const DISAGREES: f32 = 0.18;

/// An offset in cells, then a growth across and down in cells per grid width.
pub type Warp = Vec4;

/// A part, and where the screenshot has it.
struct Voter {
    part: u8,
    /// From the middle of the grid, in grid widths.
    points: Vec<Vec2>,
    warp: Warp,
    weight: f32,
}

/// The part that lies apart from the rest, and how the rest lie.
#[derive(Debug, PartialEq)]
pub struct Dissent {
    pub part: u8,
    pub warp: Warp,
}

fn shift_at(warp: Warp, point: Vec2) -> Vec2 {
    warp.xy() + warp.zw() * point
}

/// In whole cells.
fn rough_shift(ours: &Plane, theirs: &Plane, cells: &[IVec2]) -> Vec2 {
    let score = |shift: IVec2| {
        let product = |&cell: &IVec2| ours.at(cell) * theirs.at(cell + shift);
        cells.iter().step_by(ROUGH_STRIDE).map(product).sum::<f32>()
    };
    let shifts = (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| IVec2::new(x, y)));
    let best = shifts.map(|shift| (shift, score(shift))).max_by(|a, b| a.1.total_cmp(&b.1));
    best.map_or(Vec2::ZERO, |(shift, _)| shift.as_vec2())
}

fn voter(ours: &Plane, theirs: &Plane, part: u8, cells: &[IVec2]) -> Option<Voter> {
    let weight = (cells.len() as f32).sqrt();
    let cells: Vec<_> = cells.iter().copied().step_by(cells.len().div_ceil(MOST_SAMPLES)).collect();
    let middle = Vec2::new(ours.width as f32 - 1.0, ours.height() as f32 - 1.0) / 2.0;
    let points: Vec<_> =
        cells.iter().map(|cell| (cell.as_vec2() - middle) / ours.width as f32).collect();
    let mut warp = Warp::from((rough_shift(ours, theirs, &cells), Vec2::ZERO));
    let mut likeness = 0.0;
    for _ in 0..STEPS {
        // A little evidence for standing still, since a small part says nothing of its growth.
        let mut squares = LeastSquares::damped(Vec4::splat(0.01));
        let mut products = Vec3::ZERO;
        for (&cell, &point) in cells.iter().zip(&points) {
            let a = ours.at(cell);
            let b = theirs.between(cell.as_vec2() + shift_at(warp, point));
            let across = |step: IVec2| (ours.at(cell + step) - ours.at(cell - step)) / 2.0;
            let slope = Vec2::new(across(IVec2::X), across(IVec2::Y));
            let change = Vec4::from((slope, slope * point));
            let weight = 1.0 / (1.0 + 2.0 * (a - b) * (a - b));
            squares.add(change, a - b, weight);
            products += Vec3::new(a * b, a * a, b * b);
        }
        likeness = correlation_of_sums(products);
        warp += squares.solve()?;
    }
    (likeness >= LEAST_LIKENESS).then_some(Voter { part, points, warp, weight })
}

/// The one warp that is nearest to all of theirs.
fn common_warp<'a>(voters: impl Iterator<Item = &'a Voter>) -> Warp {
    let mut squares = LeastSquares::damped(Vec4::splat(1e-6));
    for voter in voters {
        let weight = voter.weight / voter.points.len() as f32;
        for &point in &voter.points {
            let shift = shift_at(voter.warp, point);
            squares.add(Vec4::new(1.0, 0.0, point.x, 0.0), shift.x, weight);
            squares.add(Vec4::new(0.0, 1.0, 0.0, point.y), shift.y, weight);
        }
    }
    squares.solve().unwrap_or_default()
}

impl Voter {
    fn distance_from(&self, warp: Warp) -> f32 {
        let distances = self.points.iter().map(|&point| shift_at(self.warp - warp, point).length());
        distances.sum::<f32>() / self.points.len() as f32
    }
}

fn dissent_among(voters: &[Voter]) -> Option<Dissent> {
    let discord = |warp: Warp| {
        voters.iter().map(|voter| voter.distance_from(warp).min(DISAGREES)).sum::<f32>()
    };
    let without = |odd: &Voter| {
        let warp = common_warp(voters.iter().filter(|voter| voter.part != odd.part));
        (odd.distance_from(warp) > DISAGREES).then_some(Dissent { part: odd.part, warp })
    };
    let each = voters.iter().filter(|_| voters.len() >= LEAST_VOTERS).filter_map(without);
    let best = each.min_by(|a, b| discord(a.warp).total_cmp(&discord(b.warp)))?;
    (discord(best.warp) < discord(common_warp(voters.iter()))).then_some(best)
}

/// `parts` says for each cell which part is seen there, or 0 if it does not count.
pub fn dissent(ours: &Plane, theirs: &Plane, parts: &[u8]) -> Option<Dissent> {
    let mut cells = vec![Vec::new(); 256];
    for (index, &part) in parts.iter().enumerate() {
        let cell = IVec2::new((index % ours.width) as i32, (index / ours.width) as i32);
        cells[usize::from(part)].push(cell);
    }
    let seen = cells.par_iter().enumerate().skip(1).filter(|(_, cells)| cells.len() >= LEAST_CELLS);
    let voters: Vec<_> =
        seen.filter_map(|(part, cells)| voter(ours, theirs, part as u8, cells)).collect();
    dissent_among(&voters)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn voter(part: u8, centre: [f32; 2], size: f32, right: f32) -> Voter {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
        let points = corners.map(|corner| Vec2::from(centre) + Vec2::from(corner) * size).into();
        Voter { part, points, warp: Warp::X * right, weight: size * 100.0 }
    }

    #[test]
    fn small_parts_that_agree_outvote_a_large_one_but_one_alone_does_not() {
        let voters = |right| {
            let small = [(2, [-0.3, 0.1]), (3, [0.3, 0.2]), (4, [0.0, -0.2])];
            let small = small.map(|(part, centre)| voter(part, centre, 0.05, right));
            Vec::from_iter([voter(1, [0.0; 2], 0.4, 0.0)].into_iter().chain(small))
        };
        let found = dissent_among(&voters(2.0)).unwrap();
        assert!(found.part == 1 && found.warp.abs_diff_eq(Warp::X * 2.0, 0.01), "{found:?}");
        assert_eq!(dissent_among(&voters(0.15)), None);
        assert_eq!(dissent_among(&voters(2.0)[..2]), None);
    }
}
