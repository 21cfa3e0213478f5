//! A screenshot that a picture is held against.

use crate::scene::camera::Placement;
use crate::scene::camera::SCALES;
use crate::units::UiRect;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

/// A screenshot, and how it is laid over the picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reference {
    pub path: PathBuf,
    pub blend: Overlay,
    /// The opacity, or where the wipe stands, from 0 to 1.
    pub amount: f32,
    pub placement: Placement,
    /// Left out of every comparison.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<UiRect>,
    /// Evens out brightness before comparing.
    pub match_tone: bool,
    /// The game's pixels per unit, as a fit found them. With it, a comparison forgives what a real
    /// screenshot has: lighting, blur, a cursor, and the program's own text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fitted_scale: Option<f32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Overlay {
    Hidden,
    #[default]
    Opacity,
    Wipe,
    Blink,
    Difference,
}

impl Default for Reference {
    fn default() -> Self {
        Self::of(PathBuf::new())
    }
}

impl Reference {
    /// None for what a hand-edited file may hold in its place.
    pub fn fitted_scale(&self) -> Option<f32> {
        self.fitted_scale.filter(|scale| SCALES.contains(scale))
    }

    pub fn of(path: PathBuf) -> Self {
        Self {
            path,
            blend: Overlay::default(),
            amount: 0.5,
            placement: Placement::default(),
            ignore: Vec::new(),
            match_tone: false,
            fitted_scale: None,
        }
    }
}
