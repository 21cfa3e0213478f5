//! The screenshot as cells, and how far ours may differ from each before it is wrong.

use crate::project::Reference;
use glam::{Vec2, Vec3A};
use rayon::prelude::*;

use super::canvas::Cell;
use super::grid::{Grid, luma};
use super::tone::{Tone, Undoing};
use crate::formats::picture::Picture;
use crate::matching::screenshot::Screenshot;
use crate::scene::Frame;
use crate::scene::camera::Letterbox;
use crate::units::{PicturePx, UI_SIZE, UiPx};

/// A cell that costs more than this is wrong.
pub const WRONG: f32 = 0.5;
/// A cell is as likely wrong as right at so many tolerances from the screenshot.
const BORDERLINE: f32 = 2.5;
/// JPEG and 16-bit colour keep hue less well than brightness.
const HUE_WEIGHT: f32 = 0.15;
/// The least and the most that is allowed for noise, in levels.
const NOISE: [f32; 2] = [1.6, 3.2];
/// Likewise for blur, as a share of the contrast around a cell.
const BLUR: [f32; 2] = [0.07, 0.22];
/// The share of a cell's brightness by which fitted lighting may be out.
const LIGHT: f32 = 0.03;
/// The noise and blur that are allowed until they have been learnt.
const USUAL_NOISE: f32 = 2.0;
const USUAL_BLUR: f32 = 0.1;
/// Noise is learnt where the contrast is below this many levels, and blur where it is above this.
const FLAT: f32 = 16.0;
const EDGE: f32 = 40.0;
/// Each is this many times the error at this quantile, which real faults are too few to move.
const TIMES_USUAL_ERROR: f32 = 2.2;
const USUAL_QUANTILE: f32 = 0.6;

/// Tolerances are made for the worst of pictures, and would hide a shadow in a good one. So costs
/// are counted by this share of them at least, or by so many times the error at this quantile.
const LEAST_SHARPENED: f32 = 0.4;
const TIMES_SHARP_ERROR: f32 = 3.0;
const SHARP_QUANTILE: f32 = 0.75;

/// What a comparison forgives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leniency {
    /// Rounding, and a little noise.
    Literal,
    /// Also one brightness curve over the whole picture, and blur.
    Tone,
    /// Also any smooth lighting, a cursor, and what the program writes in lists and boxes.
    Screenshot,
}

impl Leniency {
    /// What is forgiven where no fit is, or none counts.
    pub fn unfitted(reference: &Reference) -> Self {
        if reference.match_tone { Self::Tone } else { Self::Literal }
    }
}

pub struct Target {
    pub grid: Grid,
    pub leniency: Leniency,
    /// Where the grid's top left lies in the screenshot, and how large a cell is there.
    pub corner: PicturePx,
    pub cell_size: Vec2,
    /// False for a cell that is ignored, or not wholly in the screenshot and the frame.
    pub counts: Vec<bool>,
    /// With the tone undone.
    pub colours: Vec<Vec3A>,
    pub tolerances: Vec<f32>,
    pub tone: Tone,
    /// The share of the tolerances by which costs are counted.
    sharpened: f32,
    captured: Vec<Vec3A>,
    /// The most that a cell differs from its neighbours, with the tone undone.
    contrasts: Vec<f32>,
}

/// The mean colours of a grid of boxes. What lies outside the picture counts as black.
pub fn resample(
    picture: &Picture,
    corner: PicturePx,
    cell: Vec2,
    [width, height]: [usize; 2],
) -> Vec<Vec3A> {
    // The pixels that one box covers along an axis, each with its share of the box.
    let taps = |axis: usize, index: usize| -> Vec<(usize, f32)> {
        let from = corner.0[axis] + cell[axis] * index as f32;
        let to = from + cell[axis];
        let side = picture.size()[axis] as usize;
        let share =
            |pixel: usize| (to.min(pixel as f32 + 1.0) - from.max(pixel as f32)) / cell[axis];
        (from as usize..side.min(to.ceil() as usize)).map(|pixel| (pixel, share(pixel))).collect()
    };
    let columns: Vec<_> = (0..width).map(|x| taps(0, x)).collect();
    let mut colours = vec![Vec3A::ZERO; width * height];
    colours.par_chunks_mut(width.max(1)).enumerate().for_each(|(y, row)| {
        for (line, down) in taps(1, y) {
            let pixels = &picture.pixels[line * picture.width as usize..];
            for (colour, taps) in row.iter_mut().zip(&columns) {
                for &(x, across) in taps {
                    let [red, green, blue, _] = pixels[x];
                    *colour += Vec3A::new(red.into(), green.into(), blue.into()) * (across * down);
                }
            }
        }
    });
    colours
}

/// A grid, its top left in the screenshot, and the screenshot pixels in one of its painted pixels.
struct Placing {
    grid: Grid,
    corner: PicturePx,
    step: Vec2,
}

/// On the game's own 800×600 pixels, or fewer if the screenshot has fewer.
fn over_the_frame(frame: &Frame, placed: Letterbox) -> Placing {
    let quarter = (100.0 * (placed.steps().min_element() / 0.8).clamp(0.1, 1.0)).round() as u32;
    let size = [8 * quarter, 6 * quarter];
    let letterbox = Letterbox::centred(size);
    Placing {
        grid: Grid::new(frame.projection_in(size, letterbox), letterbox),
        corner: placed.picture_from_ui(UiPx(Vec2::ZERO)),
        step: placed.steps() / letterbox.factor,
    }
}

/// On the screenshot's own pixels, so that a picture of ours equals itself.
fn over_the_screenshot(frame: &Frame, placed: Letterbox, size: [u32; 2]) -> Placing {
    let [left, top, right, bottom] = frame.projection_in(size, placed).clip.map(|edge| edge as f32);
    let corner = Vec2::new(left, top);
    let span = Vec2::new(right - left, bottom - top);
    // Past twice the interface size there is no more detail to compare.
    let by = (placed.factor / 2.0).max(span.max_element() / 2400.0).ceil().max(1.0);
    let letterbox = Letterbox {
        factor: placed.factor / by,
        centre: PicturePx((placed.centre.0 - corner) / by),
        ..placed
    };
    let size = (span / by / 2.0).as_uvec2() * 2;
    Placing {
        grid: Grid::new(frame.projection_in(size.into(), letterbox), letterbox),
        corner: PicturePx(corner),
        step: Vec2::splat(by),
    }
}

fn quantile(mut values: Vec<f32>, share: f32) -> f32 {
    let place = (values.len() as f32 * share) as usize;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(place, f32::total_cmp).1 }
}

impl Target {
    pub fn new(frame: &Frame, shot: &Screenshot, leniency: Leniency) -> Self {
        let placed = shot.letterbox_over(frame);
        let size = shot.picture.size();
        let is_forgiving = leniency == Leniency::Screenshot;
        let Placing { grid, corner, step } = if is_forgiving {
            over_the_frame(frame, placed)
        } else {
            over_the_screenshot(frame, placed, size)
        };
        let cell_size = step * 2.0;
        let captured = resample(&shot.picture, corner, cell_size, [grid.width, grid.height]);
        // A fitted edge may be a pixel or two out, and blur carries a border farther in.
        let (rim, margin) = if is_forgiving { (4.0, 1.0) } else { (f32::MIN, -0.01) };
        let counts = |(x, y): (usize, usize)| {
            let near = corner.0 + Vec2::new(x as f32, y as f32) * cell_size;
            let room = near.min(glam::UVec2::from(size).as_vec2() - near - cell_size);
            let middle = placed.ui_from_picture(PicturePx(near + cell_size / 2.0));
            room.min_element() >= margin && middle.0.min(UI_SIZE - middle.0).min_element() > rim
        };
        let mut counts: Vec<_> = grid.whole().cells().map(counts).collect();
        for cell in shot.reference.ignore.iter().flat_map(|&rect| grid.area_of(rect).cells()) {
            counts[grid.index(cell)] = false;
        }
        let mut target = Self {
            grid,
            leniency,
            corner,
            cell_size,
            counts,
            colours: Vec::new(),
            tolerances: Vec::new(),
            tone: Tone::default(),
            sharpened: 1.0,
            captured,
            contrasts: Vec::new(),
        };
        target.undo(Tone::default());
        target
    }

    fn undo(&mut self, tone: Tone) {
        let undoing = Undoing::of(tone);
        let grid = &self.grid;
        self.tone = tone;
        self.colours = self.captured.par_iter().map(|&colour| undoing.colour(colour)).collect();
        let contrast = |index: usize| {
            let near = grid.around((index % grid.width, index / grid.width), 1);
            let centre = self.colours[index];
            let (mut low, mut high) = (centre, centre);
            for y in near.rows {
                for &colour in &self.colours[y * grid.width..][near.columns.clone()] {
                    (low, high) = (low.min(colour), high.max(colour));
                }
            }
            (high - low).max_element()
        };
        self.contrasts = (0..self.colours.len()).into_par_iter().map(contrast).collect();
        self.allow(USUAL_NOISE, USUAL_BLUR);
    }

    fn allow(&mut self, noise: f32, blur: f32) {
        let undoing = Undoing::of(self.tone);
        let light = if self.leniency == Leniency::Literal { 0.0 } else { LIGHT };
        let tolerance = |index: usize| {
            let noise = noise * undoing.slope(luma(self.captured[index])).clamp(0.7, 3.0);
            noise + light * luma(self.colours[index]) + blur * self.contrasts[index]
        };
        self.tolerances = (0..self.colours.len()).into_par_iter().map(tolerance).collect();
    }

    pub fn learn_tone(&mut self, cells: &[Cell]) {
        self.undo(Tone::fit(&self.grid, cells, &self.captured, &self.counts));
    }

    /// Allows as much noise and blur as most of the picture has, within bounds that a wrong one cannot loosen.
    pub fn learn_tolerances(&mut self, predicted: &[Vec3A]) {
        let mut on_flats = Vec::new();
        let mut on_edges = Vec::new();
        for index in (0..predicted.len()).step_by(7).filter(|&index| self.counts[index]) {
            let error = distance(predicted[index], self.colours[index]);
            let contrast = self.contrasts[index];
            if contrast < FLAT {
                on_flats.push(error);
            } else if contrast > EDGE {
                on_edges.push(error / contrast);
            }
        }
        let [noise, blur] = [(on_flats, NOISE), (on_edges, BLUR)].map(|(errors, [least, most])| {
            (quantile(errors, USUAL_QUANTILE) * TIMES_USUAL_ERROR).clamp(least, most)
        });
        self.allow(noise, blur);
        if self.leniency == Leniency::Screenshot {
            let counted = (0..predicted.len()).step_by(7).filter(|&index| self.counts[index]);
            let off = |index: usize| {
                distance(predicted[index], self.colours[index])
                    / (self.tolerances[index] * BORDERLINE)
            };
            let usual = quantile(counted.map(off).collect(), SHARP_QUANTILE);
            self.sharpened = (usual * TIMES_SHARP_ERROR).clamp(LEAST_SHARPENED, 1.0);
        }
    }

    /// What a cost comes to by the whole tolerance.
    pub fn plain_cost(&self, cost: f32) -> f32 {
        let excess = cost * self.sharpened.powi(4);
        excess / (excess + 1.0 - cost)
    }

    /// Whether a cell of this cost is wrong even by the whole tolerance. Only such a cell is a fault
    /// on its own; a fainter one is only evidence for a change that mends it.
    pub fn is_plainly_wrong(&self, cost: f32) -> bool {
        self.plain_cost(cost) > WRONG
    }

    /// How wrong a colour is for a cell, from 0 to 1. However wrong, one cell counts only once.
    pub fn cost(&self, index: usize, colour: Vec3A) -> f32 {
        if !self.counts[index] {
            return 0.0;
        }
        let excess = (distance_squared(colour, self.colours[index])
            / (self.tolerances[index] * self.sharpened * BORDERLINE).powi(2))
        .powi(2);
        excess / (1.0 + excess)
    }

    /// As [`Self::tells_apart`], by the whole tolerance.
    pub fn plainly_tells_apart(&self, index: usize, a: Vec3A, b: Vec3A) -> bool {
        self.counts[index] && distance_squared(a, b) > (self.tolerances[index] * 2.0).powi(2)
    }

    /// Whether the screenshot could tell two colours apart at a cell.
    pub fn tells_apart(&self, index: usize, a: Vec3A, b: Vec3A) -> bool {
        self.counts[index]
            && distance_squared(a, b) > (self.tolerances[index] * self.sharpened * 2.0).powi(2)
    }
}

fn distance_squared(a: Vec3A, b: Vec3A) -> f32 {
    let brighter = luma(a - b);
    brighter * brighter + HUE_WEIGHT * (a - b - brighter).length_squared()
}

/// In levels.
pub fn distance(a: Vec3A, b: Vec3A) -> f32 {
    distance_squared(a, b).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_box_is_the_mean_of_what_it_covers_and_black_outside_the_picture() {
        let picture = Picture::from_fn(2, 1, |x, _| [[100; 4], [200; 4]][x as usize]);
        let boxes = resample(&picture, PicturePx(Vec2::new(0.5, 0.0)), Vec2::ONE, [2, 1]);
        assert_eq!(boxes, [150.0, 100.0].map(Vec3A::splat));
    }

    #[test]
    fn hue_counts_for_less_than_brightness() {
        let from_black = |colour| distance(colour, Vec3A::ZERO);
        assert!((from_black(Vec3A::splat(10.0)) - 10.0).abs() < 1e-3);
        assert!(from_black(Vec3A::new(10.0, -10.0, 10.0)) < 10.0);
    }
}
