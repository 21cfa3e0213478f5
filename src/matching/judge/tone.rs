//! The brightness curve that a monitor setting or a capture tool has put on a screenshot.

use std::collections::HashMap;

use glam::Vec3A;

use super::canvas::Cell;
use super::grid::{Grid, luma};

/// Within a block of so many cells a side, the light on one surface is taken to be even.
const BLOCK: usize = 10;
const GAMMAS: [f32; 2] = [0.45, 2.2];
const BLACKS: [f32; 2] = [-20.0, 40.0];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    pub gamma: f32,
    /// The level that black has become.
    pub black: f32,
}

impl Default for Tone {
    fn default() -> Self {
        Self { gamma: 1.0, black: 0.0 }
    }
}

/// Undoes a tone, by table.
pub struct Undoing([f32; 257]);

impl Undoing {
    pub fn of(Tone { gamma, black }: Tone) -> Self {
        Self(std::array::from_fn(|level| {
            255.0 * ((level as f32 - black) / (255.0 - black)).max(0.0).powf(1.0 / gamma)
        }))
    }

    fn level(&self, level: f32) -> f32 {
        let below = (level as usize).min(255);
        self.0[below] + (self.0[below + 1] - self.0[below]) * (level - below as f32)
    }

    pub fn colour(&self, colour: Vec3A) -> Vec3A {
        Vec3A::new(self.level(colour.x), self.level(colour.y), self.level(colour.z))
    }

    /// What becomes of an error of one level at this brightness.
    pub fn slope(&self, level: f32) -> f32 {
        let middle = (level as usize).clamp(4, 252);
        (self.0[middle + 4] - self.0[middle - 4]) / 8.0
    }
}

/// Our colours and the screenshot's, for cells that are lit alike.
type Patch = Vec<(Vec3A, Vec3A)>;

fn patches(grid: &Grid, cells: &[Cell], theirs: &[Vec3A], counts: &[bool]) -> Vec<Patch> {
    let mut patches = Vec::<Patch>::new();
    let mut numbers = HashMap::new();
    for (x, y) in grid.whole().cells().filter(|(x, y)| (x + 3 * y) % 11 == 0) {
        let index = grid.index((x, y));
        let cell = &cells[index];
        let [top, other] = cells[index].shares;
        if counts[index]
            && other.group == 0
            && top.group != 0
            && theirs[index].max_element() < 250.0
        {
            let key = (
                x / (2 * BLOCK),
                y / BLOCK,
                cell.top,
                [top.normal[0], top.normal[1]].map(|part| (i16::from(part) + 16).div_euclid(32)),
            );
            let number = *numbers.entry(key).or_insert(patches.len());
            patches.resize(patches.len().max(number + 1), Vec::new());
            patches[number].push((cell.unlit(), theirs[index]));
        }
    }
    patches.retain(|patch| patch.len() >= 4);
    patches
}

/// How badly a tone does when each patch may have a light of its own, in the screenshot's levels.
fn misfit(patches: &[Patch], tone: Tone) -> f32 {
    let undoing = Undoing::of(tone);
    let mut total = 0.0;
    let mut undone = Vec::new();
    for patch in patches {
        undone.clear();
        undone.extend(patch.iter().map(|pair| luma(undoing.colour(pair.1))));
        let gain = undone.iter().sum::<f32>()
            / patch.iter().map(|pair| luma(pair.0)).sum::<f32>().max(1.0);
        for ((ours, theirs), undone) in patch.iter().zip(&undone) {
            // Or a black above all of a dark picture would leave nothing to be wrong.
            let below_black = (tone.black - luma(*theirs)).max(0.0);
            let slope = undoing.slope(luma(*theirs)).max(0.05);
            let error = (luma(*ours) * gain - undone) / slope + below_black;
            total += error * error / (error * error + 25.0);
        }
    }
    total
}

impl Tone {
    /// What it makes of one of our levels.
    pub fn level(self, level: f32) -> f32 {
        self.black + (255.0 - self.black) * (level / 255.0).min(1.0).powf(self.gamma)
    }

    /// From the contrast within small patches, which lighting leaves alone.
    pub fn fit(grid: &Grid, cells: &[Cell], theirs: &[Vec3A], counts: &[bool]) -> Self {
        let patches = patches(grid, cells, theirs, counts);
        let mut best = Self::default();
        let mut least = misfit(&patches, Self::default());
        for step in [0.3, 0.15, 0.15, 0.08, 0.08, 0.04, 0.04, 0.02, 0.02, 0.01] {
            let from = best;
            // A higher gamma and a higher black nearly cancel, so they are moved together too.
            for (steeper, lighter) in
                [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0), (1.0, 1.0), (-1.0, -1.0)]
            {
                let tone = Self {
                    gamma: (from.gamma * f32::exp(steeper * step)).clamp(GAMMAS[0], GAMMAS[1]),
                    black: (from.black + lighter * step * 30.0).clamp(BLACKS[0], BLACKS[1]),
                };
                let misfit = misfit(&patches, tone);
                if misfit < least {
                    best = tone;
                    least = misfit;
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::judge::canvas::Share;

    #[test]
    fn a_dark_picture_of_something_else_is_not_explained_by_calling_it_all_black() {
        let grey = |level: usize| Vec3A::splat(level as f32);
        let patches = [Vec::from_iter((0..40).map(|at| (grey(20 + at % 7 * 9), grey(6 + at % 5))))];
        let all_black = Tone { gamma: 1.0, black: 30.0 };
        assert!(misfit(&patches, all_black) > misfit(&patches, Tone::default()));
    }

    #[test]
    fn a_gamma_is_learnt_from_contrast_and_undone() {
        let grid = Grid::plain(80, 60);
        let ours: Vec<_> = (0..80 * 60).map(|index| (20 + index * 37 % 200) as f32).collect();
        let cell = |&level: &f32| Cell {
            shares: [Share { colour: [level; 3], normal: [0; 3], group: 1 }, Share::default()],
            top: 1,
        };
        let cells: Vec<_> = ours.iter().map(cell).collect();
        let real = Tone { gamma: 0.7, black: 0.0 };
        let theirs: Vec<_> = ours.iter().map(|&level| Vec3A::splat(real.level(level))).collect();
        let learnt = Tone::fit(&grid, &cells, &theirs, &vec![true; cells.len()]);
        assert!((learnt.gamma - real.gamma).abs() < 0.1, "{learnt:?}");
        assert!((Undoing::of(real).level(real.level(90.0)) - 90.0).abs() < 0.1);
    }
}
