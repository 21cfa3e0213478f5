//! One mesh and one clip: where the bones are, what they carry and how they move.

pub mod axes;
pub mod facing;
pub mod gltf;
pub mod motion;
pub mod movement;
pub mod ownership;
mod pose;
mod posed;
pub mod rerig;
pub mod weights;

pub use pose::{Pose, pair_tracks, sample};
pub use posed::Posed;

use glam::{Vec2, Vec3};
use serde::Serialize;

/// A box in posed mesh space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let each = points.into_iter().map(|point| Self { min: point, max: point });
        each.reduce(|a, b| Self { min: a.min.min(b.min), max: a.max.max(b.max) })
    }

    pub fn of_triangles<'a>(
        triangles: impl IntoIterator<Item = &'a [u32; 3]>,
        positions: &[Vec3],
    ) -> Option<Self> {
        Self::around(triangles.into_iter().flatten().map(|&corner| positions[corner as usize]))
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }
}

/// The area a triangle shows from +Z; negative when it faces away.
pub fn facing_area([a, b, c]: [Vec3; 3]) -> f32 {
    Vec2::perp_dot((b - a).truncate(), (c - a).truncate()) / 2.0
}
