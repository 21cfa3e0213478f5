//! A whole view as a small text file: sources, route, time, overrides, reference and selection.

use super::View;
use super::reference::Reference;
use super::selection::Selection;
use crate::disk::{self, is_default};
use crate::machine::file::ProjectionSettings;
use crate::sources::Opening;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const VERSION: u32 = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewFile {
    pub version: u32,
    /// The built-in machine, if none.
    pub machine: Option<PathBuf>,
    /// Only in work in progress: the game that it was done on.
    pub game: Option<String>,
    pub sources: Opening,
    pub view: View,
    pub reference: Option<Reference>,
    #[serde(skip_serializing_if = "is_default")]
    pub selection: Selection,
    /// Only in work in progress: how the machine file had these then. What the view has alike is no edit.
    pub baseline: Option<Switches>,
    /// It was written by a release that had none, and so does not mean to switch it off.
    #[serde(skip)]
    pub predates_the_2d_layer: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Switches {
    pub lit: bool,
    pub depth: bool,
}

impl Default for ViewFile {
    fn default() -> Self {
        Self {
            version: VERSION,
            machine: None,
            game: None,
            sources: Opening::default(),
            view: View::default(),
            reference: None,
            selection: Selection::default(),
            baseline: None,
            predates_the_2d_layer: false,
        }
    }
}

impl ViewFile {
    /// Takes from the machine file, as it is now, each switch that the user had left alone.
    pub fn follow(&mut self, now: &ProjectionSettings) {
        let Some(then) = self.baseline else { return };
        let options = self.view.menu_options_mut();
        if options.lit == then.lit {
            options.lit = now.lit;
        }
        if options.depth == then.depth {
            options.depth = now.depth;
        }
    }

    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let reference = self.reference.iter_mut().map(|reference| &mut reference.path);
        self.sources.paths.iter_mut().chain(&mut self.machine).chain(reference)
    }

    /// Relative paths in the file count from its folder.
    pub fn load(path: &Path) -> Result<Self> {
        let parsed = disk::parse_versioned::<Self>(&disk::read_text(path)?, VERSION);
        let mut file = parsed
            .and_then(|file| {
                file.view.options.check().and(file.view.left_options.check()).map(|()| file)
            })
            .with_context(|| path.display().to_string())?;
        let folder = disk::absolute(disk::folder_of(path));
        for inside in file.paths() {
            *inside = folder.join(&*inside);
        }
        Ok(Self { version: VERSION, predates_the_2d_layer: file.version < 3, ..file })
    }

    /// Paths under the file's folder are stored relative to it, so that the folder can be shared.
    pub fn text_for(mut self, path: &Path) -> Result<String> {
        let folder = disk::absolute(disk::folder_of(path));
        for inside in self.paths() {
            let full = disk::absolute(inside);
            *inside = full
                .strip_prefix(&folder)
                .map_or_else(|_| full.clone(), |rest| Path::new(".").join(rest));
        }
        Ok(format!("# A Siegescope view.\n{}", disk::to_toml(&self)?))
    }

    pub fn save(self, path: &Path) -> Result<()> {
        disk::save_text(path, &self.text_for(path)?)
    }
}
