//! Stacks sprites into cells that remember whose light falls on them.

use crate::scene::fragment::Transmittance;
use glam::Vec3A;
use rayon::prelude::*;

use super::grid::{Area, Grid, luma};
use super::sprite::{Fragment, Group, Layer, Sprite, TILE, Tag, tiles_of};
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

#[inline]
fn rgb(colour: Rgba) -> Vec3A {
    Vec3A::from_vec4(fragment::widen(colour))
}

impl Gathering {
    /// `weight` is the fragment's share of its pixel.
    #[inline]
    fn add(&mut self, sprite: &Sprite, fragment: &Fragment, weight: f32) {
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
        let [x, y, z] = fragment.normal;
        sum.normal += Vec3A::new(x.into(), y.into(), z.into()) * luma(colour);
    }

    fn finish(&self) -> Cell {
        let share = |sum: &Sum, rest: Vec3A| {
            let normal = sum.normal / luma(sum.colour).max(1e-3);
            Share {
                colour: (sum.colour + rest).into(),
                normal: [normal.x as i8, normal.y as i8, normal.z as i8],
                group: sum.group,
            }
        };
        let [first, second] = &self.sums;
        let shares = if second.group == 0 {
            [share(first, self.rest), Share::default()]
        } else if luma(second.colour) > luma(first.colour) {
            [share(second, self.rest), share(first, Vec3A::ZERO)]
        } else {
            [share(first, self.rest), share(second, Vec3A::ZERO)]
        };
        Cell { shares, top: self.top }
    }
}

/// One tile of a row of pixels, while layers are laid under it.
struct Strip<'a> {
    through: [Transmittance; TILE],
    /// A bit for each pixel that is wanted, and not yet opaque.
    open: u32,
    cells: &'a mut [Gathering; TILE / 2],
}

impl Strip<'_> {
    #[inline]
    fn lay(&mut self, sprite: &Sprite, fragment: &Fragment) {
        let x = usize::from(fragment.x) % TILE;
        if self.open & (1 << x) != 0 {
            let weight = self.through[x].take(f32::from(fragment.colour[3]) * (1.0 / 255.0));
            self.open &= !(u32::from(self.through[x].is_opaque()) << x);
            self.cells[x / 2].add(sprite, fragment, weight);
        }
    }

    /// From the top down, so that what is buried costs nothing.
    fn lay_in_order(&mut self, layers: &[&Layer], y: usize, tile: usize) {
        for Layer { sprite, .. } in layers.iter().rev() {
            for fragment in sprite.fragments(y, tile).iter().rev() {
                self.lay(sprite, fragment);
            }
            if self.open == 0 {
                return;
            }
        }
    }

    fn lay_by_depth(&mut self, layers: &[&Layer], y: usize, tile: usize) {
        let mut nearest = [f32::MIN; TILE];
        let mut landed = Vec::with_capacity(4 * TILE);
        for Layer { sprite, tests_depth } in layers {
            for fragment in sprite.fragments(y, tile) {
                let nearest = &mut nearest[usize::from(fragment.x)];
                if !tests_depth {
                    landed.push((sprite, fragment));
                } else if !fragment::is_behind(fragment.depth, *nearest) {
                    *nearest = fragment.depth;
                    landed.push((sprite, fragment));
                }
            }
        }
        for (sprite, fragment) in landed.into_iter().rev() {
            self.lay(sprite, fragment);
        }
    }

    fn lay_background(&mut self, background: Vec3A) {
        while self.open != 0 {
            let x = self.open.trailing_zeros() as usize;
            self.open &= self.open - 1;
            self.cells[x / 2].rest += background * (self.through[x].left() / 4.0);
        }
    }
}

/// Fills in the cells of an area that lie in one tile of a row, and returns those after them.
fn fill_tile<'a>(
    cells: &'a mut [Cell],
    grid: &Grid,
    layers: &[&Layer],
    area: &Area,
    (tile, row): (usize, usize),
) -> &'a mut [Cell] {
    let left = tile * TILE / 2;
    let wanted = area.columns.start.saturating_sub(left)..(area.columns.end - left).min(TILE / 2);
    let open = (u32::MAX >> (TILE - 2 * wanted.len())) << (2 * wanted.start);
    let tests_depth = layers.iter().any(|layer| layer.tests_depth);
    let mut gatherings = [Gathering::default(); TILE / 2];
    for y in [2 * row, 2 * row + 1] {
        let mut strip =
            Strip { through: [Transmittance::CLEAR; TILE], open, cells: &mut gatherings };
        if tests_depth {
            strip.lay_by_depth(layers, y, tile);
        } else {
            strip.lay_in_order(layers, y, tile);
        }
        strip.lay_background(rgb(grid.projection.background));
    }
    let (own, rest) = cells.split_at_mut(wanted.len());
    for (cell, gathering) in own.iter_mut().zip(&gatherings[wanted]) {
        *cell = gathering.finish();
    }
    rest
}

/// The cells of an area, top row first.
pub fn composite(grid: &Grid, layers: &[Layer], area: &Area) -> Vec<Cell> {
    if area.is_empty() {
        return Vec::new();
    }
    let near: Vec<_> =
        layers.iter().filter(|layer| !layer.sprite.area.shared_with(area).is_empty()).collect();
    let reach = |tile: usize| {
        let reaches = |layer: &&Layer| tiles_of(&layer.sprite.area).contains(&tile);
        (tile, near.iter().copied().filter(reaches).collect::<Vec<_>>())
    };
    let by_tile: Vec<_> = tiles_of(area).map(reach).collect();
    let mut cells = vec![Cell::default(); area.len()];
    cells.par_chunks_mut(area.columns.len()).enumerate().with_min_len(16).for_each(
        |(index, cells)| {
            let row = area.rows.start + index;
            let mut rest = cells;
            for (tile, layers) in &by_tile {
                rest = fill_tile(rest, grid, layers, area, (*tile, row));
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
    // Where one layer has moved past the others, only what it shares with them matters.
    let is_rotated = |a: &[Layer], b: &[Layer]| {
        !a.is_empty() && a.len() == b.len() && a[1..].iter().zip(b).all(|(a, b)| is_same(a, b))
    };
    let crossed = |layers: &[Layer]| {
        let shared = |other: &Layer| other.sprite.area.shared_with(&layers[0].sprite.area);
        layers[1..].iter().map(shared).fold(Area::default(), Area::joined)
    };
    let moved = match () {
        () if is_rotated(old, new) => crossed(old),
        () if is_rotated(new, old) => crossed(new),
        () => area_of(old).joined(area_of(new)),
    };
    area_of(&gone).joined(area_of(&added)).joined(moved)
}

fn area_of(layers: &[Layer]) -> Area {
    layers.iter().map(|layer| layer.sprite.area.clone()).fold(Area::default(), Area::joined)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::judge::sprite::Sprites;
    use crate::scene::camera::Letterbox;
    use crate::scene::{Frame, raster};
    use crate::tests::{DEMO, view};

    fn stacked(depth: bool) -> (Frame, Grid, Vec<Layer>) {
        let mut view = view("sp", None);
        view.options.depth = depth;
        let frame = DEMO.frame(&view).unwrap();
        // No whole number of tiles.
        let size = [200, 150];
        let letterbox = Letterbox::centred(size);
        let grid = Grid::new(frame.projection_in(size, letterbox), letterbox);
        let layers = Sprites::new(grid.clone()).layers(&Vec::from_iter(frame.shown()));
        (frame, grid, layers)
    }

    #[test]
    fn the_cells_of_any_area_are_the_painters_picture_at_half_the_size() {
        for depth in [false, true] {
            let (frame, grid, layers) = stacked(depth);
            let painted = raster::shrink(&raster::paint(&frame, &grid.projection), 2);
            for columns in [0..100, 15..17, 21..90] {
                let area = Area { columns, rows: 3..70 };
                for ((x, y), cell) in area.cells().zip(composite(&grid, &layers, &area)) {
                    let wanted = rgb(painted.at(x as u32, y as u32));
                    assert!(cell.unlit().abs_diff_eq(wanted, 3.0), "{x},{y}");
                }
            }
        }
    }

    #[test]
    fn a_layer_that_is_lifted_changes_no_cell_outside_where_the_stacks_differ() {
        let (_, grid, layers) = stacked(false);
        let before = composite(&grid, &layers, &grid.whole());
        let mut changed = 0;
        for index in 0..layers.len() {
            let mut lifted = layers.clone();
            lifted[index..].rotate_left(1);
            let area = where_they_differ(&layers, &lifted);
            let after = composite(&grid, &lifted, &grid.whole());
            for (x, y) in grid.whole().cells() {
                if before[grid.index((x, y))] != after[grid.index((x, y))] {
                    assert!(area.columns.contains(&x) && area.rows.contains(&y), "{index}");
                    changed += 1;
                }
            }
        }
        assert!(changed > 1000);
    }
}
