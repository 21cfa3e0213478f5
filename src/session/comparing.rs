//! Holding a view against a screenshot.

use crate::formats::picture::Picture;
use crate::probe::compare::{self, Blame};
use crate::probe::fit::{self, Fit};
use crate::probe::screenshot::Screenshot;
use crate::project::Stage;
use crate::scene::Frame;
use glam::Vec2;
use serde::Serialize;

/// How a frame differs from a screenshot.
#[derive(Serialize)]
pub struct Difference {
    pub px_per_unit: f32,
    /// Of the machine's origin from the middle of the screenshot, in its pixels.
    pub offset: Vec2,
    /// From 0 for equal to 1.
    pub score: f32,
    /// With none, the score means nothing.
    pub compared_pixels: usize,
    pub blame: Vec<Blame>,
    /// Bright where they differ. It covers the whole screenshot.
    #[serde(skip)]
    pub map: Picture,
}

/// None if the screenshot does not show this machine. `frame_height` is the game's, if it is known.
pub fn fit(
    stage: &Stage,
    frame: &Frame,
    shot: &Screenshot,
    frame_height: Option<f32>,
) -> Option<Fit> {
    fit::fit(
        frame,
        &shot.picture,
        &shot.reference.ignore,
        &stage.machine.scale_presets(),
        frame_height,
    )
}

pub fn difference(frame: &Frame, shot: &Screenshot) -> Difference {
    let compare::Comparison { pixels, score, map, blame } = compare::compare(frame, shot);
    Difference {
        px_per_unit: frame.scale.0,
        offset: shot.reference.placement.offset,
        score,
        compared_pixels: pixels,
        blame,
        map,
    }
}
