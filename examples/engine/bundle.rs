//! As much of `bundle.json` as drawing needs.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Bundle {
    pub version: u32,
    pub projection: Projection,
    pub render: Render,
    pub parts: Vec<Part>,
    pub textures: HashMap<String, TextureFiles>,
    screens: Vec<Screen>,
    pub transitions: Vec<Transition>,
    pub stills: Vec<Still>,
}

#[derive(Deserialize)]
pub struct Projection {
    frame: Vec2,
    px_per_unit: f32,
    origin: Vec2,
}

#[derive(Deserialize)]
pub struct Render {
    pub size: [u32; 2],
    pub background: [u8; 4],
    pub cull: String,
    pub depth_test: bool,
    pub lit: bool,
    pub alpha_test: f32,
}

#[derive(Deserialize)]
pub struct Part {
    pub name: String,
    pub file: String,
    pub subsets: Vec<Subset>,
    clips: Vec<Clip>,
}

#[derive(Deserialize)]
pub struct Subset {
    pub primitive: Option<usize>,
}

#[derive(Deserialize)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    notes: Vec<Note>,
}

#[derive(Deserialize)]
struct Note {
    token: String,
    fraction: f32,
}

#[derive(Deserialize)]
pub struct TextureFiles {
    pub file: String,
    pub mips: Vec<String>,
}

#[derive(Deserialize)]
struct Screen {
    code: String,
    arrivals: Vec<Scene>,
}

#[derive(Deserialize)]
pub struct Transition {
    pub id: String,
    to: String,
    pub starts: f32,
    pub unlock: f32,
    #[serde(flatten)]
    scene: Scene,
}

#[derive(Clone, Deserialize)]
pub struct Scene {
    from: Option<String>,
    pub poses: HashMap<String, Pose>,
    pub draws: Vec<Draw>,
}

#[derive(Clone, Deserialize)]
pub struct Pose {
    clip: Option<String>,
    pub starts: Option<f32>,
    pub tail: bool,
    speed: Option<f32>,
    fraction: Option<f32>,
    place: Option<Place>,
}

#[derive(Clone, Deserialize)]
struct Place {
    scale: f32,
    offset: Vec3,
}

#[derive(Clone, Deserialize)]
pub struct Draw {
    pub part: Option<String>,
    pub subset: usize,
    pub crop: Option<Crop>,
    pub texture: String,
    pub tint: Vec4,
    pub solid: bool,
}

#[derive(Clone, Deserialize)]
pub struct Crop {
    pub part: String,
    pub rect: [f32; 4],
    pub uv: [f32; 4],
    pub follows: Option<Home>,
}

#[derive(Clone, Deserialize)]
pub struct Home {
    pub subset: usize,
    pub bottom: f32,
    pub top: f32,
}

#[derive(Deserialize)]
pub struct Still {
    pub file: String,
    pub row: String,
    pub t: Option<f32>,
}

impl Projection {
    /// Into a picture of `size`, which shows the whole frame as large as it fits.
    pub fn project(&self, point: Vec3, size: Vec2) -> Vec2 {
        let pixel = self.origin + Vec2::new(point.x, -point.y) * self.px_per_unit;
        size / 2.0 + (pixel - self.frame / 2.0) * (size / self.frame).min_element()
    }

    pub fn unproject(&self, pixel: Vec2) -> Vec3 {
        let offset = (pixel - self.origin) / self.px_per_unit;
        Vec3::new(offset.x, -offset.y, 0.0)
    }
}

impl Clip {
    pub fn hides_at(&self, fraction: f32) -> bool {
        let mut passed = self.notes.iter().filter(|note| note.fraction <= fraction);
        let last = passed.rfind(|note| note.token == "HIDE" || note.token == "SHOW");
        last.is_some_and(|note| note.token == "HIDE")
    }
}

impl Scene {
    /// Where a point of a part goes, if the part has been moved.
    pub fn placed(&self, part: &str, point: Vec3) -> Vec3 {
        let place = self.poses.get(part).and_then(|pose| pose.place.as_ref());
        place.map_or(point, |place| point * place.scale + place.offset)
    }
}

impl Pose {
    /// The clip and the fraction of it. None is the rest pose.
    pub fn place_in<'a>(&self, part: &'a Part, time: f32) -> Option<(&'a Clip, f32)> {
        let clip = part.clips.iter().find(|clip| Some(&clip.name) == self.clip.as_ref())?;
        let seconds = clip.seconds / self.speed.unwrap_or(1.0);
        let played = |starts: f32| ((time - starts) / seconds.max(1e-6)).clamp(0.0, 1.0);
        Some((clip, self.starts.map(played).or(self.fraction)?))
    }
}

impl Bundle {
    /// A transition gives way to its screen when input unlocks, and the clock runs on.
    pub fn scene(&self, row: &str, time: f32) -> Option<&Scene> {
        let (code, from) = match self.transitions.iter().find(|own| own.id == row) {
            Some(transition) if time < transition.unlock => return Some(&transition.scene),
            Some(transition) => (&transition.to[..], transition.scene.from.as_ref()),
            None => (row, None),
        };
        let screen = self.screens.iter().find(|screen| screen.code == code)?;
        screen.arrivals.iter().find(|arrival| arrival.from.as_ref() == from)
    }
}
