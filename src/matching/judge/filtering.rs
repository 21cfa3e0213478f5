//! Learns how the game sampled its textures. Like gamma, that belongs to the picture, and small
//! lettering in another mip looks like other lettering.

use rayon::prelude::*;

use super::evaluation::{Evaluation, SearchContext};

use crate::scene::sampling::Sampling;

/// The nearest mip at 640×480, 800×600 and 1024×768. At larger sizes it is as good as none.
pub const OTHERS: [Sampling; 4] = [
    Sampling::Nearest { zoom: 0.8 },
    Sampling::Nearest { zoom: 1.0 },
    Sampling::Nearest { zoom: 1.28 },
    Sampling::NoMips,
];
/// Each is tried on one row of cells in so many.
pub const ROW_STRIDE: usize = 12;
/// Ours stays unless another leaves at most this share of its cost, since real faults are in both.
const MOST_LEFT: f32 = 0.97;

fn cost(context: &SearchContext, base: &Evaluation, sampling: Sampling) -> f32 {
    let layers = context.sprites.with_sampling(sampling).layers(&context.real_draws(&base.frame));
    context.cost_of_rows(&layers, &base.lighting, ROW_STRIDE)
}

fn best(ours: f32, others: Vec<(Sampling, f32)>, least: f32) -> Option<Sampling> {
    let (sampling, cost) = others.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    (cost <= MOST_LEFT * ours && (ours - cost) * ROW_STRIDE as f32 >= least).then_some(sampling)
}

/// None if no other explains the screenshot better than ours, which `base` was painted with.
pub fn learn(context: &SearchContext, base: &Evaluation) -> Option<Sampling> {
    let grid = context.grid();
    if base.wrong_cells(grid, &grid.whole()) < grid.least() {
        return None;
    }
    let ours = base.costs.chunks(grid.width).step_by(ROW_STRIDE).flatten().sum();
    let others = OTHERS.par_iter().map(|&sampling| (sampling, cost(context, base, sampling)));
    best(ours, others.collect(), grid.least())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_sampling_must_be_plainly_better() {
        let is_taken = |(ours, other)| best(ours, vec![(Sampling::NoMips, other)], 8.0).is_some();
        assert_eq!([(100.0, 96.0), (100.0, 98.0), (1.0, 0.5)].map(is_taken), [true, false, false]);
    }
}
