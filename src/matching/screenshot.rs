//! A screenshot, and where it lies over the picture.

use super::fit::{self, Fit, Lead};
use super::judge::SpriteStore;
use crate::disk::{self, film::Film};
use crate::formats::picture::Picture;
use crate::project::{FrameBuilder, Reference};
use crate::scene::Frame;
use crate::scene::camera::{Letterbox, Placement};
use crate::units::{PicturePx, Secs};
use anyhow::{Context, Result, ensure};
use glam::UVec2;
use std::sync::Arc;

pub const NOTHING_COMPARED: &str =
    "nothing was compared: every pixel is ignored, or lies outside the screenshot";

#[derive(Clone)]
pub struct Screenshot {
    pub picture: Arc<Picture>,
    pub reference: Reference,
    /// What has been painted to judge it.
    pub(super) sprites: SpriteStore,
}

impl Screenshot {
    pub fn new(picture: impl Into<Arc<Picture>>, reference: Reference) -> Self {
        Self { picture: picture.into(), reference, sprites: SpriteStore::default() }
    }

    pub(super) fn sharing(self, sprites: &SpriteStore) -> Self {
        Self { sprites: sprites.clone(), ..self }
    }
    /// Of a film, the frame at the clock's zero.
    pub fn load(reference: &Reference) -> Result<Self> {
        let path = &reference.path;
        let of_film = |at: Secs| {
            let film = Film::open(path)?;
            let times = [at.max(Secs::ZERO)];
            film.stills(&times).next().with_context(|| format!("it ends before {at}"))
        };
        let picture = match reference.film_at {
            Some(at) => of_film(at).with_context(|| path.display().to_string())?,
            None => disk::read_picture(path)?,
        };
        Ok(Self::new(picture, reference.clone()))
    }

    /// Where a frame's picture lies in it.
    pub fn letterbox_over(&self, frame: &Frame) -> Letterbox {
        let placed = self.letterbox();
        let size = self.picture.size();
        let orbit_gain = Letterbox::for_orbit(size).factor / Letterbox::centred(size).factor;
        // A fitted screenshot stays on the meshes, at whatever scale they are drawn.
        let fitted_gain = self.reference.fitted_scale().map_or(1.0, |scale| scale / frame.scale.0);
        Letterbox {
            factor: placed.factor
                * if frame.options.orbit.is_some() { orbit_gain } else { fitted_gain },
            ..placed
        }
    }

    /// Whether the pixel with this centre is left out of every comparison.
    pub fn ignores(&self, placed: Letterbox, centre: PicturePx) -> bool {
        let point = placed.ui_from_picture(centre);
        self.reference.ignore.iter().any(|rect| rect.contains(point))
    }

    /// Whether any pixel of it lies over a frame's picture and is not ignored.
    fn overlaps(&self, frame: &Frame) -> bool {
        let placed = self.letterbox_over(frame);
        let [left, top, right, bottom] = frame.projection_in(self.picture.size(), placed).clip;
        let counts = |x, y| !self.ignores(placed, PicturePx(UVec2::new(x, y).as_vec2() + 0.5));
        (top..bottom).any(|y| (left..right).any(|x| counts(x, y)))
    }

    /// Finds the game's frame in it, and places it there. None if it does not show this machine.
    /// `frame_height` is the game's, if it is known.
    pub fn fit(
        &mut self,
        builder: &FrameBuilder,
        frame: &Frame,
        frame_height: Option<f32>,
    ) -> Result<Option<Fit>> {
        self.fit_with(builder, frame, frame_height, Lead::None)
    }

    /// As [`Self::fit`], with what is known beforehand.
    pub fn fit_with(
        &mut self,
        builder: &FrameBuilder,
        frame: &Frame,
        frame_height: Option<f32>,
        lead: Lead,
    ) -> Result<Option<Fit>> {
        let presets = &builder.machine.scale_presets;
        let ignore = &self.reference.ignore;
        let Some(fit) = fit::fit(frame, &self.picture, ignore, presets, frame_height, lead) else {
            ensure!(self.overlaps(frame), NOTHING_COMPARED);
            return Ok(None);
        };
        let letterboxed = Letterbox::centred(self.picture.size()).factor;
        self.reference.placement = Placement {
            zoom: fit.screenshot_px_per_unit / fit.px_per_unit / letterboxed,
            offset: fit.offset,
            stretch: fit.stretch,
        };
        self.reference.match_tone = true;
        self.reference.fitted_scale = Some(fit.px_per_unit);
        Ok(Some(fit))
    }

    /// Where the interface frame lies in it.
    pub fn letterbox(&self) -> Letterbox {
        self.reference.placement.in_picture(self.picture.size())
    }
}
