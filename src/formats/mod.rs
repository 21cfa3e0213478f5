//! Bytes to plain data, and back. Nothing here touches a file or a window.

pub mod asp;
mod bytes;
mod colour;
pub mod gas;
mod kind;
pub mod lfs;
pub mod limits;
pub mod markdown;
pub mod nnk;
pub mod picture;
pub mod prs;
pub mod sno;
pub mod sound;
pub mod syntax;
pub mod tank;
pub mod terrain;
pub mod text;
pub mod texture;

pub use kind::Kind;

use glam::{Affine3A, Quat, Vec3};
use std::fmt;

/// Why some bytes cannot be read. The caller adds the name of the file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct FormatError(String);

pub type Result<T> = std::result::Result<T, FormatError>;

fn fail<T>(message: impl Into<String>) -> Result<T> {
    Err(FormatError(message.into()))
}

/// One of no length is the identity.
fn normalised(stored: Quat) -> Quat {
    if stored.length() > 1e-6 {
        Quat::from_vec4(glam::Vec4::from(stored).normalize())
    } else {
        Quat::IDENTITY
    }
}

/// The version of a mesh or clip: major, minor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u8, pub u8);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// Rotate, then translate. The game's transforms have no scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform {
    pub rotation: Quat,
    pub position: Vec3,
}

impl Transform {
    pub fn new(rotation: Quat, position: Vec3) -> Self {
        Self { rotation, position }
    }

    /// `child` first, then `self`.
    pub fn after(self, child: Self) -> Self {
        Self::new(self.rotation * child.rotation, self.rotation * child.position + self.position)
    }

    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(rotation, rotation * -self.position)
    }

    pub fn affine(self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.position)
    }
}
