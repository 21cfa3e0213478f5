//! The ways in which real graphics cards draw the same triangles differently. The default has none.

use std::collections::HashMap;

use glam::{Vec2, Vec3};
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Card {
    /// In pixels. Direct3D before version 10 draws half a pixel to the right and down.
    pub shift: Vec2,
    pub mips: Mips,
    /// Whether edges and depth are sampled four times in each pixel.
    pub multisamples: bool,
    /// By part. One that is not listed is drawn unlit.
    pub lights: HashMap<String, Lights>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mips {
    #[default]
    Blended,
    Nearest,
    None,
}

#[derive(Debug, Deserialize)]
pub struct Lights {
    pub ambience: Vec3,
    pub lamps: Vec<Lamp>,
}

/// A point light.
#[derive(Debug, Deserialize)]
pub struct Lamp {
    pub position: Vec3,
    pub colour: Vec3,
    /// The distance at which it is half as bright.
    pub reach: f32,
}

impl Card {
    /// Where a pixel is sampled, from its centre.
    pub fn samples(&self) -> &'static [Vec2] {
        const ROTATED_GRID: [Vec2; 4] = [
            Vec2::new(-0.125, -0.375),
            Vec2::new(0.375, -0.125),
            Vec2::new(-0.375, 0.125),
            Vec2::new(0.125, 0.375),
        ];
        if self.multisamples { &ROTATED_GRID } else { &[Vec2::ZERO] }
    }
}

impl Lights {
    pub fn shade(&self, position: Vec3, normal: Vec3) -> Vec3 {
        let of_lamp = |lamp: &Lamp| {
            let toward = lamp.position - position;
            let facing = normal.dot(toward.normalize_or_zero()).max(0.0);
            lamp.colour * facing / (1.0 + toward.length_squared() / lamp.reach.powi(2))
        };
        (self.ambience + self.lamps.iter().map(of_lamp).sum::<Vec3>()).min(Vec3::ONE)
    }
}
