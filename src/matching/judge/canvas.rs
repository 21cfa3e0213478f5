//! Stacks sprites into cells that remember whose light falls on them.

use crate::scene::fragment::Transmittance;
use glam::Vec3A;
use rayon::prelude::*;

use super::grid::{Area, Grid, luma};
use super::sprite::{Fragment, Group, Layer, Tag};
use crate::formats::picture::Rgba;
use crate::scene::fragment;

/// What one group gives a cell.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Share {
    /// 0 to 255, times how much of the cell it has.
    pub colour: [f32; 3],
    /// The mean, as in [`Fragment`].
    pub normal: [i8; 3],
    pub group: Group,
}

/// A third group in one cell is rare, and is counted with another.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    /// The brighter first.
    pub shares: [Share; 2],
    /// The draw that is seen here.
    pub top: Tag,
}

impl Cell {
    pub fn unlit(&self) -> Vec3A {
        Vec3A::from(self.shares[0].colour) + Vec3A::from(self.shares[1].colour)
    }
}

#[derive(Clone, Copy, Default)]
struct Sum {
    colour: Vec3A,
    /// Weighted by brightness.
    normal: Vec3A,
    group: Group,
}

#[derive(Clone, Copy, Default)]
struct Gathering {
    sums: [Sum; 2],
    /// From shadows and the background, which are too dark for their light to matter.
    rest: Vec3A,
    top: Tag,
}

fn rgb([red, green, blue, _]: Rgba) -> Vec3A {
    Vec3A::new(red.into(), green.into(), blue.into())
}

impl Gathering {
    /// `weight` is the fragment's share of its pixel.
    fn add(&mut self, layer: &Layer, fragment: &Fragment, weight: f32) {
        let sprite = &layer.sprite;
        let colour = rgb(fragment.colour) * (weight / 4.0);
        if sprite.is_shadow {
            self.rest += colour;
            return;
        }
        // By its own alpha, since what lies under a deep shadow is still what is seen.
        if self.top == 0 && fragment.colour[3] >= 128 {
            self.top = sprite.tag;
        }
        let first = self.sums[0].group;
        let sum = &mut self.sums[usize::from(first != 0 && first != sprite.group)];
        if sum.group == 0 {
            sum.group = sprite.group;
        }
        sum.colour += colour;
        sum.normal += Vec3A::from(fragment.normal.map(f32::from)) * luma(colour);
    }

    fn finish(mut self) -> Cell {
        if luma(self.sums[1].colour) > luma(self.sums[0].colour) {
            self.sums.swap(0, 1);
        }
        let share = |sum: Sum, rest: Vec3A| {
            let normal = sum.normal / luma(sum.colour).max(1e-3);
            Share {
                colour: (sum.colour + rest).into(),
                normal: normal.to_array().map(|axis| axis as i8),
                group: sum.group,
            }
        };
        Cell {
            shares: [share(self.sums[0], self.rest), share(self.sums[1], Vec3A::ZERO)],
            top: self.top,
        }
    }
}

/// Adds one row of pixels, from column `left`, to its cells.
fn gather(layers: &[&Layer], y: usize, left: usize, background: Vec3A, cells: &mut [Gathering]) {
    let width = cells.len() * 2;
    let column = |fragment: &Fragment| usize::from(fragment.x) - left;
    let mut through = vec![Transmittance::CLEAR; width];
    let mut open = width;
    // From the top down, so that what is buried costs nothing.
    let mut lay = |layer: &Layer, fragment: &Fragment, x: usize| {
        if !through[x].is_opaque() {
            let weight = through[x].take(f32::from(fragment.colour[3]) / 255.0);
            open -= usize::from(through[x].is_opaque());
            cells[x / 2].add(layer, fragment, weight);
        }
        open > 0
    };
    if layers.iter().any(|layer| layer.tests_depth) {
        let mut nearest = vec![f32::MIN; width];
        let mut landed = Vec::new();
        for layer in layers {
            for fragment in layer.sprite.row(y, left..left + width) {
                let x = column(fragment);
                if !layer.tests_depth {
                    landed.push((layer, fragment, x));
                } else if !fragment::is_behind(fragment.depth, nearest[x]) {
                    nearest[x] = fragment.depth;
                    landed.push((layer, fragment, x));
                }
            }
        }
        for (layer, fragment, x) in landed.into_iter().rev() {
            lay(layer, fragment, x);
        }
    } else {
        'row: for layer in layers.iter().rev() {
            for fragment in layer.sprite.row(y, left..left + width).iter().rev() {
                if !lay(layer, fragment, column(fragment)) {
                    break 'row;
                }
            }
        }
    }
    for (x, through) in through.into_iter().enumerate().filter(|(_, through)| !through.is_opaque())
    {
        cells[x / 2].rest += background * (through.left() / 4.0);
    }
}

/// The cells of an area, top row first.
pub fn composite(grid: &Grid, layers: &[Layer], area: &Area) -> Vec<Cell> {
    let near: Vec<_> =
        layers.iter().filter(|layer| !layer.sprite.area.shared_with(area).is_empty()).collect();
    let mut cells = vec![Cell::default(); area.len()];
    cells.par_chunks_mut(area.columns.len().max(1)).enumerate().with_min_len(16).for_each(
        |(index, cells)| {
            let row = area.rows.start + index;
            let mut gatherings = vec![Gathering::default(); cells.len()];
            for y in [2 * row, 2 * row + 1] {
                gather(
                    &near,
                    y,
                    2 * area.columns.start,
                    rgb(grid.projection.background),
                    &mut gatherings,
                );
            }
            for (cell, gathering) in cells.iter_mut().zip(gatherings) {
                *cell = gathering.finish();
            }
        },
    );
    cells
}

/// Outside it, two stacks of layers paint the same.
pub fn where_they_differ(old: &[Layer], new: &[Layer]) -> Area {
    let is_same =
        |a: &Layer, b: &Layer| a.sprite.id == b.sprite.id && a.tests_depth == b.tests_depth;
    let split = |layers: &[Layer], other: &[Layer]| -> (Vec<Layer>, Vec<Layer>) {
        layers.iter().cloned().partition(|layer| other.iter().any(|known| is_same(layer, known)))
    };
    let ((old, gone), (new, added)) = (split(old, new), split(new, old));
    let mut old = &old[..];
    let mut new = &new[..];
    while let ([a, old_rest @ ..], [b, new_rest @ ..]) = (old, new)
        && is_same(a, b)
    {
        old = old_rest;
        new = new_rest;
    }
    while let ([old_rest @ .., a], [new_rest @ .., b]) = (old, new)
        && is_same(a, b)
    {
        old = old_rest;
        new = new_rest;
    }
    // Where one layer has moved past the others, only it matters.
    let is_rotated = |a: &[Layer], b: &[Layer]| {
        !a.is_empty() && a.len() == b.len() && a[1..].iter().zip(b).all(|(a, b)| is_same(a, b))
    };
    let moved = match () {
        () if is_rotated(old, new) => old[..1].to_vec(),
        () if is_rotated(new, old) => new[..1].to_vec(),
        () => [old, new].concat(),
    };
    gone.iter()
        .chain(&added)
        .chain(&moved)
        .map(|layer| layer.sprite.area.clone())
        .fold(Area::default(), Area::joined)
}
