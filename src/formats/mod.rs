//! Bytes to plain data, and back for the demo. Nothing here touches a file or a window.

pub mod asp;
mod bytes;
pub mod gas;
pub mod lfs;
pub mod limits;
pub mod markdown;
pub mod nnk;
pub mod picture;
pub mod prs;
pub mod sound;
pub mod syntax;
pub mod tank;
pub mod text;
pub mod texture;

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

/// What a file holds, going by its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Mesh,
    Clip,
    Texture,
    Sound,
    Gas,
    Text,
    Picture,
    Tank,
    Other,
}

impl Kind {
    /// In the order in which a bare name tries them.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Mesh => &["asp"],
            Self::Clip => &["prs"],
            Self::Texture => &["raw", "psd", "dds"],
            Self::Sound => &["wav", "mp3"],
            Self::Gas => &["gas"],
            Self::Text => &["skrit", "nnk", "txt", "ini"],
            Self::Picture => {
                &["png", "jpg", "jpeg", "jfif", "bmp", "webp", "gif", "tif", "tiff", "tga"]
            }
            // Saved games are tanks too, but must not be merged into an install.
            Self::Tank => &["dsres", "dsmap", "dsmod", "dsm", "dsr", "ds2res", "ds2map"],
            Self::Other => &[],
        }
    }

    pub fn of(name: &str) -> Self {
        use Kind::{Clip, Gas, Mesh, Other, Picture, Sound, Tank, Text, Texture};
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        [Mesh, Clip, Texture, Sound, Gas, Text, Picture, Tank]
            .into_iter()
            .find(|kind| kind.extensions().iter().any(|e| e.eq_ignore_ascii_case(extension)))
            .unwrap_or(Other)
    }

    /// Whether the game asks for such a file by bare name, and not by path.
    pub fn is_found_by_name(self) -> bool {
        matches!(self, Self::Mesh | Self::Clip | Self::Texture | Self::Sound)
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Mesh => "mesh",
            Self::Clip => "clip",
            Self::Texture => "texture",
            Self::Sound => "sound",
            Self::Gas => "GAS file",
            Self::Text => "text file",
            Self::Picture => "picture",
            Self::Tank => "tank",
            Self::Other => "file",
        }
    }
}
