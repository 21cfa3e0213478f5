//! Landing on a mod, and painting on its textures.

use crate::workbench::command::WindowRequest;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::State;
use crate::disk;
use crate::formats::Kind;
use crate::formats::texture::Texture;
use crate::modding::gallery::{self, BrowseFilter};
use crate::modding::painting;
use crate::sources::{Loaded, stem};

impl State {
    pub(super) fn land_on(&mut self, path: PathBuf) {
        if self.builder().is_some_and(|builder| gallery::is_a_mod(builder, &path)) {
            self.focus.browse_filter = BrowseFilter { root: Some(path), folder: String::new() };
            self.for_window.push(WindowRequest::ShowOpenedMod);
        }
    }

    pub(super) fn is_named_as_a_texture(&self, picture: &Path) -> bool {
        let name = disk::file_name(picture);
        self.builder()
            .is_some_and(|builder| builder.content.file(Kind::Texture, stem(&name)).is_some())
    }

    pub(super) fn stand_in(&mut self, picture: &Path) {
        self.add_source(&disk::absolute(picture));
        self.say(format!(
            "{} stands in for its texture. Paint on it: each save shows here.",
            picture.display()
        ));
    }

    pub(super) fn paint_on(&mut self, texture: &Loaded<Texture>, folder: &Path) -> Result<()> {
        painting::picture_to_paint(texture, folder).map(|picture| self.stand_in(&picture))
    }

    /// `to` is a mod's folder, or the file itself.
    pub(super) fn write_raw(&mut self, picture: &Path, to: &Path) -> Result<()> {
        let content = &self.builder().context("nothing is open")?.content;
        let path = if painting::is_a_folder(to) {
            painting::game_path(content, stem(&disk::file_name(picture)), to)?
        } else {
            to.into()
        };
        painting::refuse_a_source(content.sources(), &path)?;
        let made = painting::import(picture, &path)?;
        let kept =
            made.backup.map(|copy| format!(" The old one is kept as {}.", disk::file_name(&copy)));
        self.say(format!("Wrote {}.{}", path.display(), kept.unwrap_or_default()));
        Ok(())
    }
}
