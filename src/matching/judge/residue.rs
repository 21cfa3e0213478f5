//! What is left of the difference from a screenshot, as a score and as a map.

use super::canvas;
use super::evaluation::Evaluation;
use super::grid::luma;
use super::lighting::Lighting;
use super::sprite::Sprites;
use super::target::{Leniency, Target, resample};
use crate::formats::picture::{Picture, Rgba};
use crate::matching::screenshot::Screenshot;
use crate::scene::{Frame, raster};
use crate::units::PicturePx;
use glam::{Vec2, Vec3A};
use rayon::prelude::*;

/// Levels that rounding alone can account for.
const SLACK: u8 = 4;
/// A learnt curve that moves no level by more than this is noise, and is not applied.
const LEAST_CURVE: f32 = 3.0;
const NOT_COUNTED: Rgba = [24, 28, 44, 255];

/// A grid of errors over the screenshot.
pub struct Residue {
    /// The mean difference, from 0 to 1.
    pub score: f32,
    /// Screenshot pixels.
    pub pixels: usize,
    /// In levels, top row first; none where it does not count.
    errors: Vec<Option<u8>>,
    columns: usize,
    corner: Vec2,
    step: Vec2,
}

fn error(ours: Vec3A, theirs: Vec3A) -> u8 {
    ((ours - theirs).abs().max_element() as u8).saturating_sub(SLACK)
}

fn mean(errors: &[Option<u8>]) -> f32 {
    let count = errors.iter().flatten().count();
    let sum: u64 = errors.iter().flatten().map(|&error| u64::from(error)).sum();
    // Five places: rasterisers may disagree on a stray edge pixel.
    if count == 0 { 1.0 } else { (sum as f32 / count as f32 / 255.0 * 1e5).round() / 1e5 }
}

fn heat(error: u8) -> Rgba {
    let green = error.saturating_sub(20).saturating_mul(3);
    let blue = error.saturating_sub(90).saturating_mul(2);
    [error.saturating_mul(6), green, blue, 255]
}

/// What each of our levels looks like in the screenshot.
fn levels(frame: &Frame, target: &mut Target) -> [f32; 256] {
    let unchanged = std::array::from_fn(|level| level as f32);
    if target.leniency == Leniency::Literal {
        return unchanged;
    }
    let layers = Sprites::new(target.grid.clone()).layers(&Vec::from_iter(frame.shown()));
    let cells = canvas::composite(&target.grid, &layers, &target.grid.whole());
    target.learn_tone(&cells);
    let gain = luma(Lighting::even(&cells, target).usual);
    let learnt = unchanged.map(|level| target.tone.level(level * gain).round());
    let is_noise = learnt.iter().zip(unchanged).all(|(to, from)| (to - from).abs() <= LEAST_CURVE);
    if is_noise { unchanged } else { learnt }
}

impl Residue {
    fn new(errors: Vec<Option<u8>>, columns: usize, corner: PicturePx, step: Vec2) -> Self {
        let pixels = (errors.iter().flatten().count() as f32 * step.element_product()) as usize;
        Self { score: mean(&errors), pixels, errors, columns, corner: corner.0, step }
    }

    /// Cell by cell, once tone and light are allowed for.
    pub(super) fn of_cells(target: &Target, evaluation: &Evaluation) -> Self {
        let of_cell = |index: usize| {
            target.counts[index].then(|| error(evaluation.predicted[index], target.colours[index]))
        };
        let errors = (0..target.counts.len()).map(of_cell).collect();
        Self::new(errors, target.grid.width, target.corner, target.cell_size)
    }

    /// Pixel by pixel, with at most the brightness evened out.
    pub fn of_pixels(frame: &Frame, shot: &Screenshot) -> Self {
        let mut target = Target::new(frame, shot, Leniency::unfitted(&shot.reference));
        let levels = levels(frame, &mut target);
        let size = target.grid.projection.size.map(|side| side as usize);
        let step = target.cell_size / 2.0;
        let placed = shot.letterbox_over(frame);
        let ours = raster::paint(frame, &target.grid.projection).pixels;
        let theirs = resample(&shot.picture, target.corner, step, size);
        let of_pixel = |index: usize| {
            let place = Vec2::new((index % size[0]) as f32, (index / size[0]) as f32) + 0.5;
            let [red, green, blue, _] = ours[index].map(|level| levels[usize::from(level)]);
            let counts = !shot.ignores(placed, PicturePx(target.corner.0 + place * step));
            counts.then(|| error(Vec3A::new(red, green, blue), theirs[index].round()))
        };
        let errors = (0..ours.len()).into_par_iter().map(of_pixel).collect();
        Self::new(errors, size[0], target.corner, step)
    }

    /// Bright where they differ. It covers a screenshot of this size.
    pub fn map(&self, [width, height]: [u32; 2]) -> Picture {
        let place = |axis: usize, pixel: u32| {
            let at = (pixel as f32 + 0.5 - self.corner[axis]) / self.step[axis];
            (at >= 0.0).then_some(at as usize)
        };
        let columns: Vec<_> = (0..width).map(|x| place(0, x)).collect();
        let row = |y: u32| {
            let errors = place(1, y).and_then(|y| self.errors.chunks(self.columns.max(1)).nth(y));
            let error = move |column: &Option<usize>| *errors?.get((*column)?)?;
            columns.iter().map(move |column| error(column).map_or(NOT_COUNTED, heat))
        };
        Picture { width, height, pixels: (0..height).into_par_iter().flat_map_iter(row).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_no_error() {
        let off_by = |levels: u8| error(Vec3A::ZERO, Vec3A::Y * f32::from(levels));
        assert_eq!([off_by(SLACK), off_by(SLACK + 1)], [0, 1]);
    }

    #[test]
    fn what_does_not_count_is_left_out_of_the_score_and_greyed_on_the_map() {
        let errors = vec![Some(0), Some(255), None, None];
        let residue = Residue::new(errors, 2, PicturePx(Vec2::new(1.0, 0.0)), Vec2::splat(2.0));
        assert_eq!((residue.score, residue.pixels), (0.5, 8));
        let map = residue.map([6, 4]);
        assert_eq!([map.at(2, 1), map.at(3, 1)], [heat(0), heat(255)]);
        assert_eq!([map.at(0, 0), map.at(5, 0), map.at(2, 2)], [NOT_COUNTED; 3]);
    }
}
