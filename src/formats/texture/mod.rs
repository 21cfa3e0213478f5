//! Textures: RAW, and the PSD and DDS files that stand in for it.

mod dds;
mod import;
mod masked;
mod psd;
mod raw;

pub use import::{from_picture, import};
pub use raw::write;

use super::picture::{Picture, Rgba, flip_rows};
use super::{Result, fail};

#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub format: &'static str,
    /// Largest first, each half the one before. Never empty.
    pub levels: Vec<Level>,
    pub warnings: Vec<String>,
}

/// RGBA with the bottom row first, so that mesh UVs address it unchanged.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    pub width: u32,
    pub height: u32,
    pub texels: Vec<Rgba>,
}

impl Level {
    pub fn from_upright(picture: &Picture) -> Self {
        Self {
            width: picture.width,
            height: picture.height,
            texels: flip_rows(&picture.pixels, picture.width),
        }
    }

    pub fn upright(&self) -> Picture {
        Picture::from_bottom_up(self.width, self.height, &self.texels)
    }

    /// The rows as a RAW file has them, which looks upside down.
    pub fn as_stored(&self) -> Picture {
        Picture { width: self.width, height: self.height, pixels: self.texels.clone() }
    }
}

impl Texture {
    pub fn new(format: &'static str, levels: Vec<Level>) -> Self {
        Self { format, levels, warnings: Vec::new() }
    }

    /// Going by a sample of the texels.
    pub fn is_nowhere_opaque(&self) -> bool {
        let texels = &self.levels[0].texels;
        let sample = texels.iter().step_by((texels.len() / 500) | 1);
        sample.clone().filter(|texel| texel[3] >= 250).count() * 50 < sample.len()
    }

    pub fn plain(colour: Rgba) -> Self {
        Self::new("RAW", vec![Level { width: 1, height: 1, texels: vec![colour] }])
    }
}

/// Goes by the first bytes, because mods ship Photoshop files under `.raw` names.
pub fn read(bytes: &[u8]) -> Result<Texture> {
    match bytes.get(..4) {
        Some(b"ipaR") => raw::read(bytes),
        Some(b"8BPS") => psd::read(bytes),
        Some(b"DDS ") => dds::read(bytes),
        _ => fail("not a texture: it starts like neither RAW, PSD nor DDS"),
    }
}
