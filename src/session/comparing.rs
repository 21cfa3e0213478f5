//! Holding a view against a screenshot.

use crate::probe::fit::{self, Fit};
use crate::probe::screenshot::Screenshot;
use crate::project::Stage;
use crate::scene::Frame;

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
