//! Where a part stands, if not where its mesh and clips put it.

use super::camera::Scale;
use crate::units::rounded;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::RangeInclusive;

pub const PART_SCALES: RangeInclusive<f32> = 0.1..=10.0;

/// It is scaled about the middle of the frame, and then moved, in pixels at 800×600.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PartPlace {
    pub right: f32,
    pub down: f32,
    pub scale: f32,
}

impl Default for PartPlace {
    fn default() -> Self {
        Self { right: 0.0, down: 0.0, scale: 1.0 }
    }
}

impl PartPlace {
    /// A hand-edited file may hold any scale.
    pub fn factor(self) -> f32 {
        self.scale.clamp(*PART_SCALES.start(), *PART_SCALES.end())
    }

    /// In units.
    pub fn shift(self, camera: Scale) -> Vec3 {
        Vec3::new(self.right, -self.down, 0.0) / camera.0
    }

    pub fn apply(self, point: Vec3, camera: Scale) -> Vec3 {
        point * self.factor() + self.shift(camera)
    }
}

/// `RIGHT,DOWN` or `RIGHT,DOWN,SCALE`.
impl std::str::FromStr for PartPlace {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number =
            |word: &str| word.trim().parse().ok().filter(|number: &f32| number.is_finite());
        match text.split(',').map(number).collect::<Option<Vec<_>>>().as_deref() {
            Some(&[right, down]) => Ok(Self { right, down, scale: 1.0 }),
            Some(&[right, down, scale]) if PART_SCALES.contains(&scale) => {
                Ok(Self { right, down, scale })
            }
            _ => Err("it should be like 0,3 or 0,3,1.02, with a scale from 0.1 to 10".into()),
        }
    }
}

/// Such as "3 px lower and 2% larger".
impl fmt::Display for PartPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phrase = |(amount, more, less): (f32, &str, &str)| {
            let size = rounded(amount.abs(), 1);
            (size > 0.0).then(|| format!("{size}{}", if amount > 0.0 { more } else { less }))
        };
        let amounts = [
            (self.down, " px lower", " px higher"),
            (self.right, " px to the right", " px to the left"),
            ((self.scale - 1.0) * 100.0, "% larger", "% smaller"),
        ];
        let phrases: Vec<_> = amounts.into_iter().filter_map(phrase).collect();
        if phrases.is_empty() {
            f.write_str("in its own place")
        } else {
            f.write_str(&phrases.join(" and "))
        }
    }
}
