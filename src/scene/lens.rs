//! Perspective, as a divisor on top of an orthographic picture.
//!
//! The plane through the subject's middle keeps its orthographic size. A point's `distance` is how
//! many times as far from the eye it is as that plane.

use glam::{Vec2, Vec3};
use std::ops::RangeInclusive;

/// In degrees, from the top of the picture's shorter side to its bottom.
pub const FIELDS_OF_VIEW: RangeInclusive<f32> = 1.0..=150.0;
/// The distance of the near plane. Nothing nearer is painted.
pub const NEAR: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The pixel that the eye looks straight at.
    pub centre: Vec2,
    /// From the subject's middle to the eye, in units.
    pub eye: f32,
}

/// A point before the division. Everything in it varies evenly along an edge.
#[derive(Clone, Copy, Debug)]
pub struct Undivided {
    /// The pixel, times the distance.
    pub scaled: Vec2,
    pub distance: f32,
}

impl Lens {
    /// `point` is in the orthographic picture, with Z toward the viewer.
    pub fn undivided(self, point: Vec3) -> Undivided {
        let distance = 1.0 - point.z / self.eye;
        Undivided { scaled: point.truncate() + self.centre * (distance - 1.0), distance }
    }

    /// A point behind the near plane is taken to lie on it.
    pub fn pixel(self, point: Vec3) -> Vec2 {
        self.centre + (point.truncate() - self.centre) / self.undivided(point).distance.max(NEAR)
    }
}

/// What is left of a triangle beyond the near plane: none, three or four corners, each as shares of
/// the triangle's own.
pub fn clip(distances: [f32; 3]) -> Vec<Vec3> {
    let mut left = Vec::with_capacity(4);
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let [stays, next_stays] = [from, to].map(|corner| distances[corner] >= NEAR);
        left.extend(stays.then_some(Vec3::AXES[from]));
        if stays != next_stays {
            let along = (NEAR - distances[from]) / (distances[to] - distances[from]);
            left.push(Vec3::AXES[from].lerp(Vec3::AXES[to], along));
        }
    }
    left
}
