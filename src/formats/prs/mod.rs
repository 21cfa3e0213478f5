//! PRS clips: a length and, for each named bone, rotation and position keys.

pub mod file;
mod read;
mod write;

pub use read::{read, read_both};
pub use write::write;

use super::Version;
use crate::units::{Fraction, Secs};
use glam::{Quat, Vec3};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clip {
    pub version: Version,
    pub length: Secs,
    /// Ground covered in one playing, in the authoring tool's axes. Never applied.
    pub travel: Vec3,
    pub notes: Vec<Note>,
    pub tracks: Vec<Track>,
    pub info: Vec<String>,
    pub warnings: Vec<String>,
}

/// One bone's keys, in time order. They replace the rest transform.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    pub bone: String,
    pub rotations: Vec<(Fraction, Quat)>,
    pub positions: Vec<(Fraction, Vec3)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    pub at: Fraction,
    pub token: [u8; 4],
}

impl Note {
    /// The other way from [`Self::name`].
    pub fn token_of(name: &str) -> Option<[u8; 4]> {
        match name.strip_prefix("0x").filter(|digits| digits.len() == 8) {
            Some(digits) => u32::from_str_radix(digits, 16).ok().map(u32::to_le_bytes),
            None => name
                .to_ascii_uppercase()
                .as_bytes()
                .try_into()
                .ok()
                .filter(|it: &[u8; 4]| it.iter().all(u8::is_ascii_graphic)),
        }
    }
    pub fn name(&self) -> String {
        if self.token.iter().all(u8::is_ascii_graphic) {
            self.token.iter().copied().map(char::from).collect()
        } else {
            format!("{:#010x}", u32::from_le_bytes(self.token))
        }
    }
}

impl Version {
    /// Before 3.0 a key holds both halves and is timed in seconds.
    fn has_combined_keys(self) -> bool {
        self < Version(3, 0)
    }
}
