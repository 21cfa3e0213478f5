//! Quantities that are easy to mix up, each with a type of its own.
//!
//! Posed mesh space ("units": X right, Y up, Z toward the viewer) is plain [`glam::Vec3`].

use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::{Add, Div, Sub};

/// For display. Adding zero keeps a tiny negative number from printing as -0.
pub fn rounded(value: impl Into<f64>, places: i32) -> f64 {
    let factor = 10f64.powi(places);
    (value.into() * factor).round() / factor + 0.0
}

/// "1 move", "2 moves".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A time or a length in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secs(pub f32);

impl Secs {
    pub const ZERO: Self = Self(0.0);

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// How far this is through `length`. A clip with no length shows its first keys.
    pub fn fraction_of(self, length: Self) -> Fraction {
        if length.0 > 0.0 { Fraction::new(self.0 / length.0) } else { Fraction::START }
    }
}

impl Add for Secs {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Secs {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Div<f32> for Secs {
    type Output = Self;
    fn div(self, speed: f32) -> Self {
        Self(self.0 / speed)
    }
}

impl fmt::Display for Secs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} s", self.0)
    }
}

/// A place in a clip, always within 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(from = "f32")]
pub struct Fraction(f32);

impl Fraction {
    pub const START: Self = Self(0.0);
    pub const END: Self = Self(1.0);

    pub fn new(value: f32) -> Self {
        Self(if value > 0.0 { value.min(1.0) } else { 0.0 })
    }

    pub fn get(self) -> f32 {
        self.0
    }

    pub fn of(self, length: Secs) -> Secs {
        Secs(self.0 * length.0)
    }

    /// `steps + 1` evenly spaced fractions, both ends included.
    pub fn sweep(steps: usize) -> impl Iterator<Item = Self> {
        (0..=steps).map(move |i| Self::new(i as f32 / steps as f32))
    }
}

impl From<f32> for Fraction {
    fn from(value: f32) -> Self {
        Self::new(value)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", self.0)
    }
}

/// The size of the frame that interface files are written for.
pub const UI_SIZE: Vec2 = Vec2::new(800.0, 600.0);

/// A point in the 800×600 interface frame, origin top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UiPx(pub Vec2);

/// A point in a picture of any size, a render or a screenshot, origin top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PicturePx(pub Vec2);

/// A box in the interface frame. Stored as GAS has it: left, top, right, bottom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 4]", into = "[f32; 4]")]
pub struct UiRect {
    pub min: UiPx,
    pub max: UiPx,
}

impl UiRect {
    pub fn spanning(a: UiPx, b: UiPx) -> Self {
        Self { min: UiPx(a.0.min(b.0)), max: UiPx(a.0.max(b.0)) }
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: UiPx(self.min.0 - by), max: UiPx(self.max.0 + by) }
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self { min: UiPx(self.min.0 + by), max: UiPx(self.max.0 + by) }
    }

    pub fn contains(self, point: UiPx) -> bool {
        point.0.cmpge(self.min.0).all() && point.0.cmplt(self.max.0).all()
    }

    pub fn size(self) -> Vec2 {
        self.max.0 - self.min.0
    }

    pub fn centre(self) -> UiPx {
        UiPx((self.min.0 + self.max.0) / 2.0)
    }

    pub fn edges(self) -> [f32; 4] {
        [self.min.0.x, self.min.0.y, self.max.0.x, self.max.0.y]
    }
}

impl From<[f32; 4]> for UiRect {
    fn from([left, top, right, bottom]: [f32; 4]) -> Self {
        Self::spanning(UiPx(Vec2::new(left, top)), UiPx(Vec2::new(right, bottom)))
    }
}

impl From<UiRect> for [f32; 4] {
    fn from(rect: UiRect) -> Self {
        rect.edges()
    }
}

impl fmt::Display for UiRect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [left, top, right, bottom] = self.edges().map(|edge| edge.round() as i32);
        write!(f, "{left},{top},{right},{bottom}")
    }
}

/// Texture coordinates as meshes and GAS files store them: V is 0 at the bottom of the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Uv(pub Vec2);

/// Texture coordinates as image editors count them: V is 0 at the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TopDownUv(pub Vec2);

impl Uv {
    pub fn top_down(self) -> TopDownUv {
        TopDownUv(Vec2::new(self.0.x, 1.0 - self.0.y))
    }
}

impl TopDownUv {
    pub fn bottom_up(self) -> Uv {
        Uv(Vec2::new(self.0.x, 1.0 - self.0.y))
    }
}
/// Such as "a, b and 3 more".
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_NAMED: usize = 6;
    let mut names: Vec<_> = std::collections::BTreeSet::from_iter(names).into_iter().collect();
    // The copies for the harder modes, such as `2w_newt`, say nothing new.
    names.sort_by_key(|name| name.starts_with(char::is_numeric));
    match names.split_at_checked(MOST_NAMED) {
        Some((told, rest @ [_, ..])) => format!("{} and {} more", told.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
