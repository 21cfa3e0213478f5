//! A screenshot or a film that a picture is held against.

use crate::scene::camera::Placement;
use crate::scene::camera::SCALES;
use crate::units::{Secs, UiRect};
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
    /// If it is a film: the second of it that lies under the clock's zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub film_at: Option<Secs>,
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

impl Overlay {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Opacity, "Opacity"),
        (Self::Wipe, "Wipe"),
        (Self::Blink, "Blink"),
        (Self::Difference, "Difference"),
        (Self::Hidden, "Off"),
    ];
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

    /// Without its folder.
    pub fn title(&self) -> String {
        let name = crate::disk::file_name(&self.path);
        self.film_at.map_or(name.clone(), |at| format!("{name} at {:.2} s", at.0))
    }

    /// A film as it is at a time of the clock, for that to be the clock's zero.
    pub fn later_by(&self, time: Secs) -> Self {
        Self { film_at: self.film_at.map(|at| at + time), ..self.clone() }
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
            film_at: None,
        }
    }
}
