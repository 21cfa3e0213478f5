//! How a frame differs from a screenshot, measured on the screenshot's own pixels.

pub use super::blame::Blame;

use super::blame::Stacks;
use super::screenshot::{Screenshot, Target};
use crate::formats::picture::Picture;
use crate::scene::{Frame, raster};

pub const NOTHING_COMPARED: &str =
    "nothing was compared: every pixel is ignored, or lies outside the screenshot";

pub struct Comparison {
    /// How many were compared. With none, the score means nothing.
    pub pixels: usize,
    /// The mean difference, from 0 for equal to 1.
    pub score: f32,
    /// Bright where they differ. It covers the whole screenshot.
    pub map: Picture,
    pub blame: Vec<Blame>,
}

fn mean(errors: &[Option<u8>]) -> f32 {
    let (sum, count) = errors
        .iter()
        .flatten()
        .fold((0u64, 0u64), |(sum, count), &e| (sum + u64::from(e), count + 1));
    // Five places: rasterisers may disagree on a stray edge pixel.
    if count == 0 { 1.0 } else { (sum as f32 / count as f32 / 255.0 * 1e5).round() / 1e5 }
}

fn prepare<'a>(frame: &Frame, screenshot: &'a Screenshot) -> (Target<'a>, Stacks) {
    let mut target = Target::new(frame, screenshot);
    let stacks = Stacks::new(frame, &target);
    if screenshot.reference.match_tone {
        target.learn_tone(stacks.plain_pixels());
    }
    (target, stacks)
}

pub fn score(frame: &Frame, screenshot: &Screenshot) -> f32 {
    let target = if screenshot.reference.match_tone {
        prepare(frame, screenshot).0
    } else {
        Target::new(frame, screenshot)
    };
    mean(&target.errors(&raster::paint(frame, &target.lens)))
}

pub fn compare(frame: &Frame, screenshot: &Screenshot) -> Comparison {
    let (target, stacks) = prepare(frame, screenshot);
    let ours = raster::paint(frame, &target.lens);
    let errors = target.errors(&ours);
    let heat = |error: &Option<u8>| match error {
        None => [24, 28, 44, 255],
        Some(e) => [
            e.saturating_mul(6),
            e.saturating_sub(20).saturating_mul(3),
            e.saturating_sub(90).saturating_mul(2),
            255,
        ],
    };
    let map = Picture {
        width: target.picture.width,
        height: target.picture.height,
        pixels: errors.iter().map(heat).collect(),
    };
    Comparison {
        pixels: errors.iter().flatten().count(),
        score: mean(&errors),
        map,
        blame: stacks.blame(frame, &target, &ours),
    }
}
