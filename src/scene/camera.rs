//! The maps between mesh space, the 800×600 interface frame and a picture's pixels.

use super::lens::{self, FIELDS_OF_VIEW, Lens, Undivided};
use super::sampling::Sampling;
use crate::disk::is_default;
use crate::formats::picture::Rgba;
use crate::rig::{Bounds, facing_area};
use crate::units::{PicturePx, UI_SIZE, UiPx, UiRect};
use anyhow::{Result, ensure};
use glam::{Affine3A, UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

pub const SCALES: RangeInclusive<f32> = 1.0..=100_000.0;
pub const SIDES: RangeInclusive<u32> = 1..=8192;

/// How the frame is looked at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RenderOptions {
    pub size: [u32; 2],
    /// Pixels per unit at 800×600. The machine file's, if none.
    pub scale: Option<f32>,
    /// The retail camera, if none.
    pub orbit: Option<Orbit>,
    pub cull: bool,
    pub depth: bool,
    pub wireframe: bool,
    pub lit: bool,
    /// A grid under an object.
    #[serde(skip_serializing_if = "is_default")]
    pub ground: bool,
    /// An arrow out of each door of a terrain node.
    #[serde(skip_serializing_if = "is_default")]
    pub doors: bool,
    /// Tints a terrain node where one can walk, and its water.
    #[serde(skip_serializing_if = "is_default")]
    pub floor: bool,
    /// The screen's own 2D layer, over the machine.
    #[serde(skip_serializing_if = "is_default")]
    pub interface: bool,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            size: [800, 600],
            scale: None,
            orbit: None,
            cull: true,
            depth: false,
            wireframe: false,
            lit: false,
            ground: false,
            doors: false,
            floor: false,
            interface: false,
        }
    }
}

impl RenderOptions {
    /// Ordinary models need the orbit camera and the depth test.
    pub fn for_model(&self) -> Self {
        Self { orbit: Some(Orbit::default()), depth: true, ..self.clone() }
    }

    pub fn check(&self) -> Result<()> {
        ensure!(
            self.size.iter().all(|side| SIDES.contains(side)),
            "each side of the picture must be from 1 to 8192"
        );
        ensure!(
            self.scale.is_none_or(|s| SCALES.contains(&s)),
            "the scale must be from 1 to 100000 pixels per unit"
        );
        ensure!(
            self.orbit.and_then(|orbit| orbit.fov).is_none_or(|fov| FIELDS_OF_VIEW.contains(&fov)),
            "the field of view must be from 1 to 150 degrees"
        );
        Ok(())
    }
}

/// The retail camera: orthographic and head-on, in pixels per unit at 800×600.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(pub f32);

impl Scale {
    pub fn ui_from_world(self, point: Vec3) -> UiPx {
        UiPx(UI_SIZE / 2.0 + Vec2::new(point.x, -point.y) * self.0)
    }

    pub fn world_from_ui(self, point: UiPx) -> Vec3 {
        let offset = (point.0 - UI_SIZE / 2.0) / self.0;
        Vec3::new(offset.x, -offset.y, 0.0)
    }

    pub fn rect(self, bounds: Bounds) -> UiRect {
        UiRect::spanning(self.ui_from_world(bounds.min), self.ui_from_world(bounds.max))
    }
}

/// Where the interface frame lies in a picture. By default it is letterboxed in the middle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// Times the letterboxed size.
    pub zoom: f32,
    /// From the picture's centre, in its pixels.
    pub offset: Vec2,
    /// How much wider than 4:3 the frame is drawn, as on a wide monitor.
    #[serde(skip_serializing_if = "is_one")]
    pub stretch: f32,
}

fn is_one(stretch: &f32) -> bool {
    *stretch == 1.0
}

impl Default for Placement {
    fn default() -> Self {
        Self { zoom: 1.0, offset: Vec2::ZERO, stretch: 1.0 }
    }
}

/// A [`Placement`] worked out for one picture size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Letterbox {
    /// Picture pixels per interface pixel, down the picture.
    pub factor: f32,
    /// Across it they are this many times more.
    pub stretch: f32,
    pub centre: PicturePx,
}

impl Placement {
    pub fn in_picture(self, size: [u32; 2]) -> Letterbox {
        let size = UVec2::from(size).as_vec2();
        // A hand-edited file may hold anything.
        let zoom = if self.zoom > 0.0 { self.zoom.clamp(0.05, 20.0) } else { 1.0 };
        let offset = if self.offset.is_finite() { self.offset } else { Vec2::ZERO };
        Letterbox {
            factor: (size / UI_SIZE).min_element() * zoom,
            stretch: if self.stretch > 0.0 { self.stretch.clamp(0.25, 4.0) } else { 1.0 },
            centre: PicturePx(size / 2.0 + offset),
        }
    }
}

impl Letterbox {
    pub fn centred(size: [u32; 2]) -> Self {
        Placement::default().in_picture(size)
    }

    /// The orbit camera fits its subject to the shorter side, whatever the picture's shape.
    pub fn for_orbit(size: [u32; 2]) -> Self {
        Self { factor: size[0].min(size[1]) as f32 / UI_SIZE.y, ..Self::centred(size) }
    }

    /// Picture pixels per interface pixel, across and down.
    pub fn steps(self) -> Vec2 {
        Vec2::new(self.stretch, 1.0) * self.factor
    }

    pub fn picture_from_ui(self, point: UiPx) -> PicturePx {
        PicturePx(self.centre.0 + (point.0 - UI_SIZE / 2.0) * self.steps())
    }

    pub fn ui_from_picture(self, point: PicturePx) -> UiPx {
        UiPx((point.0 - self.centre.0) / self.steps() + UI_SIZE / 2.0)
    }
}

/// A camera that circles the subject. Angles are degrees.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Orbit {
    pub yaw: f32,
    pub pitch: f32,
    pub zoom: f32,
    /// In picture heights.
    pub pan: Vec2,
    /// The field of view, along the picture's shorter side. Orthographic, if none.
    #[serde(skip_serializing_if = "is_default")]
    pub fov: Option<f32>,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw: -30.0, pitch: 12.0, zoom: 1.0, pan: Vec2::ZERO, fov: None }
    }
}

impl Orbit {
    /// Narrow enough not to bloat a face.
    pub const USUAL_FOV: f32 = 30.0;

    pub fn in_perspective() -> Self {
        Self { fov: Some(Self::USUAL_FOV), ..Self::default() }
    }

    /// Zoomed and panned so that these points of a subject fill the square in the picture's middle.
    pub fn filled_by(mut self, points: &[Vec3], subject: Bounds) -> Self {
        const FILL: f32 = 0.88;
        const SIDE: u32 = 1000;
        /// In perspective, coming nearer changes the outline.
        const ROUNDS: usize = 4;
        for _ in 0..ROUNDS {
            let projection =
                Projection::orbiting([SIDE; 2], Letterbox::for_orbit([SIDE; 2]), self, subject);
            let shares =
                points.iter().map(|&point| projection.project(point).0 / SIDE as f32 - 0.5);
            let Some(outline) = Bounds::around(shares.map(|share| share.extend(0.0))) else {
                break;
            };
            let zoom = (self.zoom * FILL / outline.size().max_element().max(1e-3)).clamp(0.5, 4.0);
            self.pan = (self.pan - outline.centre().truncate()) * zoom / self.zoom;
            self.zoom = zoom;
        }
        self
    }

    pub fn view_from_world(self) -> glam::Quat {
        glam::Quat::from_rotation_x(self.pitch.to_radians())
            * glam::Quat::from_rotation_y(self.yaw.to_radians())
    }
}

/// All that a rasteriser needs to know besides the draws.
#[derive(Clone, Debug, PartialEq)]
pub struct Projection {
    pub size: [u32; 2],
    /// X and Y are pixels, Y down. Z grows toward the viewer.
    pub picture_from_world: Affine3A,
    /// What puts that picture in perspective.
    pub lens: Option<Lens>,
    /// Left, top, right, bottom. Outside it the picture stays black.
    pub clip: [u32; 4],
    pub background: Rgba,
    pub sampling: Sampling,
}

impl Projection {
    /// Head-on, with the origin at `centre` and no clipping.
    pub fn flat(size: [u32; 2], centre: PicturePx, px_per_unit: f32) -> Self {
        Self::stretched(size, centre, Vec2::splat(px_per_unit))
    }

    fn stretched(size: [u32; 2], centre: PicturePx, px_per_unit: Vec2) -> Self {
        let picture_from_world = Affine3A::from_translation(centre.0.extend(0.0))
            * Affine3A::from_scale(Vec3::new(px_per_unit.x, -px_per_unit.y, 1.0));
        let clip = [0, 0, size[0], size[1]];
        let (background, sampling) = ([0, 0, 0, 255], Sampling::default());
        Self { size, picture_from_world, lens: None, clip, background, sampling }
    }

    /// Clipped to 4:3, since pillar ends and parked parts lie just outside.
    pub fn retail(size: [u32; 2], letterbox: Letterbox, scale: Scale) -> Self {
        let corner = |ui| letterbox.picture_from_ui(UiPx(ui)).0.round().as_uvec2().min(size.into());
        let (min, max) = (corner(Vec2::ZERO), corner(UI_SIZE));
        Self {
            clip: [min.x, min.y, max.x, max.y],
            ..Self::stretched(size, letterbox.centre, scale.0 * letterbox.steps())
        }
    }

    pub fn orbiting(size: [u32; 2], letterbox: Letterbox, orbit: Orbit, subject: Bounds) -> Self {
        let height = UI_SIZE.y * letterbox.factor;
        let across = Vec2::new(letterbox.stretch, 1.0);
        let px_per_unit = height * orbit.zoom / subject.size().length().max(1e-3);
        let mut projection = Self::stretched(
            size,
            PicturePx(letterbox.centre.0 + orbit.pan * height * across),
            px_per_unit * across,
        );
        projection.picture_from_world *= Affine3A::from_quat(orbit.view_from_world())
            * Affine3A::from_translation(-subject.centre());
        let lens = orbit.fov.map(|fov| Lens {
            centre: letterbox.centre.0,
            eye: height / 2.0 / px_per_unit / (fov.to_radians() / 2.0).tan(),
        });
        Self { lens, background: [38, 41, 47, 255], ..projection }
    }

    pub fn undivided(&self, point: Vec3) -> Undivided {
        let point = self.picture_from_world.transform_point3(point);
        self.lens.map_or(Undivided { scaled: point.truncate(), distance: 1.0 }, |lens| {
            lens.undivided(point)
        })
    }

    pub fn is_too_near(&self, point: Vec3) -> bool {
        self.lens.is_some() && self.undivided(point).distance < lens::NEAR
    }

    pub fn sees_front_of(&self, corners: [Vec3; 3]) -> bool {
        // Y points down in the picture, so counter-clockwise is negative.
        let [a, b, c] = corners.map(|point| self.picture_from_world.transform_point3(point));
        match self.lens {
            Some(lens) => (b - a).cross(c - a).dot(lens.centre.extend(lens.eye) - a) < 0.0,
            None => facing_area([a, b, c]) < 0.0,
        }
    }

    /// [`Self::clip`], narrowed to a material's scissor.
    pub fn clip_within(&self, scissor: Option<Bounds>) -> [u32; 4] {
        let Some(Bounds { min, max }) = scissor else { return self.clip };
        let [left, top, right, bottom] = self.clip;
        let [a, b] = [min, max].map(|corner| {
            self.project(corner)
                .0
                .round()
                .as_uvec2()
                .clamp(UVec2::new(left, top), UVec2::new(right, bottom))
        });
        [a.x.min(b.x), a.y.min(b.y), a.x.max(b.x), a.y.max(b.y)]
    }

    pub fn project(&self, point: Vec3) -> PicturePx {
        let point = self.picture_from_world.transform_point3(point);
        PicturePx(self.lens.map_or(point.truncate(), |lens| lens.pixel(point)))
    }
}
