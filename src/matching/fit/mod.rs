//! Recovers scale and offset from a screenshot as people really have them.
//!
//! First the machine is found in the picture ([`align`]). That gives screenshot pixels per unit;
//! to state it at 800×600 the game's frame must be found too ([`edges`]).

mod align;
mod consensus;
mod edges;
mod model;
mod plane;

pub use edges::FrameBasis;
pub(super) use plane::{Integral, Plane};

use crate::formats::picture::Picture;
use crate::machine::ScalePreset;
use crate::scene::camera::Letterbox;
use crate::scene::sampling::Sampling;
use crate::scene::{Frame, raster};
use crate::units::{PicturePx, UI_SIZE, UiRect};
use align::Aligner;
use glam::{UVec2, Vec2};
use model::Model;
use serde::Serialize;

/// Below this correlation the screenshot shows something else.
const LEAST_MATCH: f32 = 0.4;
/// Below this one the game may have had the other depth test, which changes much of some screens.
const POOR: f32 = 0.45;
/// Another screen of the same machine shares at least this much.
const LEAST_KINSHIP: f32 = 0.2;
/// Two fits whose frames lie within so many interface pixels of each other are the same.
const SAME_PLACE: f32 = 0.2;
/// A stretch this near 1 is none.
const SQUARE: f32 = 0.0006;
/// A scale this near a preset supports it.
const NEAR: f32 = 0.003;

#[derive(Clone, Debug, Serialize)]
pub struct Fit {
    /// At 800×600.
    pub px_per_unit: f32,
    /// Of the machine's origin from the middle of the screenshot, in its pixels.
    pub offset: Vec2,
    /// Down the screenshot.
    pub screenshot_px_per_unit: f32,
    /// Across it there are this many times more.
    pub stretch: f32,
    /// Of the game's 4:3 frame, in screenshot pixels.
    pub frame_height: f32,
    pub frame_basis: FrameBasis,
    /// The correlation of fine detail, up to 1.
    pub likeness: f32,
    /// The presets within 0.3%.
    pub supports: Vec<ScalePreset>,
}

/// What is known of the screenshot beforehand.
#[derive(Clone, Copy)]
pub enum Lead<'a> {
    /// It should show the frame, anywhere.
    None,
    /// It may show another screen than the frame. Such a fit is only good for finding out which.
    AnyScreen,
    /// It shows the frame about where an earlier fit put it.
    Near(&'a Fit),
    /// Likewise, and the game sampled its textures so. A texture's stored mips can lie half a pixel
    /// apart, and pull a fit with them.
    Sampled(&'a Fit, Sampling),
}

impl Fit {
    pub fn is_the_same_as(&self, other: &Self) -> bool {
        let factor = self.frame_height / UI_SIZE.y;
        let steps = |fit: &Self| Vec2::new(fit.stretch, 1.0) * fit.screenshot_px_per_unit;
        let growth = (steps(other) / steps(self) - 1.0)
            .abs()
            .max_element()
            .max((other.frame_height / self.frame_height - 1.0).abs());
        self.offset.distance(other.offset) / factor + growth * UI_SIZE.y / 2.0 < SAME_PLACE
    }

    pub fn sentence(&self) -> String {
        let names: Vec<_> =
            self.supports.iter().map(|p| format!("{} ({:.2})", p.name, p.px_per_unit)).collect();
        let support = if names.is_empty() {
            "no preset".into()
        } else {
            format!("the {} scale", names.join(" and the "))
        };
        let caveat = match self.frame_basis {
            FrameBasis::Assumed => format!(
                ". No edge of the game's frame is in the picture, so its height of {:.0} px is a guess, and the scale with it",
                self.frame_height
            ),
            _ => String::new(),
        };
        let stretched = if (self.stretch - 1.0).abs() > NEAR {
            format!(", stretched {:.3} times across", self.stretch)
        } else {
            String::new()
        };
        format!(
            "{:.2} px per unit at 800×600{stretched}, which supports {support}{caveat}",
            self.px_per_unit
        )
    }
}

/// None if the screenshot does not show this machine. `ignore` is in the interface frame.
pub fn fit(
    frame: &Frame,
    screenshot: &Picture,
    ignore: &[UiRect],
    presets: &[ScalePreset],
    frame_height: Option<f32>,
    lead: Lead,
) -> Option<Fit> {
    let by = (screenshot.width.max(screenshot.height)).div_ceil(4096);
    let sampling =
        if let Lead::Sampled(_, sampling) = lead { sampling } else { Sampling::default() };
    let (mut model, theirs) = rayon::join(
        || Model::of(frame, sampling),
        || {
            if by > 1 {
                Integral::of(&raster::shrink(screenshot, by))
            } else {
                Integral::of(screenshot)
            }
        },
    );
    let middle = UVec2::from(screenshot.size()).as_vec2() / 2.0;
    let align = |model: &Model| {
        let aligner = Aligner { model, screenshot: &theirs, ignore };
        match lead {
            Lead::None | Lead::AnyScreen => aligner.anywhere(),
            Lead::Near(fit) | Lead::Sampled(fit, _) => aligner.near(Letterbox {
                factor: fit.screenshot_px_per_unit / frame.scale.0 / by as f32,
                stretch: fit.stretch,
                centre: PicturePx((middle + fit.offset) / by as f32),
            }),
        }
    };
    let mut found = align(&model);
    let likeness = found.map_or(0.0, |found| found.1);
    if likeness < POOR && !matches!(lead, Lead::AnyScreen) {
        let other = Model::with_the_other_depth_test(frame, sampling);
        if let Some(better) = align(&other).filter(|found| found.1 > likeness) {
            model = other;
            found = Some(better);
        }
    }
    let least = if matches!(lead, Lead::AnyScreen) { LEAST_KINSHIP } else { LEAST_MATCH };
    let (found, likeness) = found.filter(|found| found.1 >= least)?;

    let found = if (found.stretch - 1.0).abs() < SQUARE {
        Letterbox { factor: found.steps().element_sum() / 2.0, stretch: 1.0, ..found }
    } else {
        found
    };
    let screenshot_px_per_unit = found.factor * by as f32 * frame.scale.0;
    let scale_for = |height: f32| screenshot_px_per_unit * UI_SIZE.y / height;
    let supported = |height| {
        presets
            .iter()
            .filter(move |preset| (scale_for(height) / preset.px_per_unit - 1.0).abs() < NEAR)
    };
    let (frame_height, frame_basis) = frame_height.map_or_else(
        || {
            edges::frame_height(
                &edges::sides(&model.greys, &theirs, found),
                by as f32,
                found.factor * by as f32 * UI_SIZE.y,
                |height| supported(height).next().is_some(),
            )
        },
        |height| (height, FrameBasis::Given),
    );
    Some(Fit {
        px_per_unit: scale_for(frame_height),
        offset: found.centre.0 * by as f32 - middle,
        screenshot_px_per_unit,
        stretch: found.stretch,
        frame_height,
        frame_basis,
        likeness,
        supports: supported(frame_height).cloned().collect(),
    })
}
