//! How a mod is packed for release. The mod remembers it, in a small file of its own.

use crate::disk;
use crate::sources::installs;
use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// It is packed with the mod, though the game does not read it.
pub const ACCEPTED_FILE: &str = "siegescope-lint.toml";

pub const FILE_NAME: &str = "siegescope-pack.toml";
const VERSION: u32 = 1;
/// What the game's own tool gives a mod. The makers' tanks all have less.
pub const MOD_PRIORITY: u32 = 0x4000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Release {
    version: u32,
    /// If empty, the mod's name.
    pub title: String,
    pub author: String,
    pub copyright: String,
    /// Patterns of paths in the tank, or of names of files or folders.
    pub exclude: Vec<String>,
    /// Its maps go into a `.dsmap` of their own.
    pub split: bool,
}

impl Default for Release {
    fn default() -> Self {
        let (title, author, copyright, exclude, split) = Default::default();
        Self { version: VERSION, title, author, copyright, exclude, split }
    }
}

impl Release {
    pub fn parse(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            Ok(Self::default())
        } else {
            disk::parse_versioned(text, VERSION)
        }
    }

    pub(super) fn of(top: &Path) -> Result<Self> {
        let path = top.join(FILE_NAME);
        if !path.is_file() {
            return Ok(Self::default());
        }
        let release = Self::parse(&disk::read_text(&path)?);
        release.and_then(|r| r.excluded().map(|_| r)).with_context(|| path.display().to_string())
    }

    /// It matches paths with no slash at their start.
    pub(super) fn excluded(&self) -> Result<GlobSet> {
        let mut set = GlobSetBuilder::new();
        for pattern in &self.exclude {
            let pattern = pattern.replace('\\', "/");
            let start = if pattern.trim_end_matches('/').contains('/') { "" } else { "**/" };
            for end in ["", "/**"] {
                let whole = format!("{start}{}{end}", pattern.trim_matches('/'));
                set.add(GlobBuilder::new(&whole).case_insensitive(true).build()?);
            }
        }
        Ok(set.build()?)
    }

    /// Comments and the order of keys stay.
    pub(super) fn save(&self, top: &Path) -> Result<()> {
        let path = top.join(FILE_NAME);
        installs::refuse_to_write(&path)?;
        let old = if path.exists() { disk::read_text(&path)? } else { String::new() };
        let mut document: toml_edit::DocumentMut = old.parse()?;
        let new: toml_edit::DocumentMut = disk::to_toml(self)?.parse()?;
        for (key, item) in new.iter() {
            let mut item = item.clone();
            if let Some((new, old)) =
                item.as_value_mut().zip(document.get(key).and_then(|old| old.as_value()))
            {
                *new.decor_mut() = old.decor().clone();
            }
            document[key] = item;
        }
        disk::inputs::forget(&path);
        disk::save_text(&path, &document.to_string())
    }
}
