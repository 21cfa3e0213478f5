//! Whose menu is open. Evidence counts only for the art that it was measured on.

use super::Machine;
use crate::disk;
use crate::sources::game::Edition;
use crate::sources::{FileId, Tier};

pub const DEMO: &str = "demo";

/// One copy of one game on this computer. Mods that are laid over it do not make it another.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenGame {
    pub id: String,
    pub title: String,
}

impl Machine {
    /// Of each part's mesh, the copy beneath all mods.
    fn base_meshes(&self) -> impl Iterator<Item = FileId> {
        let sources = self.content.sources();
        self.parts.iter().filter_map(|part| part.mesh.as_ref()).map(move |mesh| {
            let copies = self.content.same_name_files(mesh.id).into_iter();
            copies.filter(|&id| sources.source(id).tier > Tier::Demo).fold(mesh.id, FileId::max)
        })
    }

    fn with_edition(&self, name: String) -> String {
        match self.content.sources().edition() {
            Some(Edition::Expansion) => name + " expansion",
            Some(Edition::Base) | None => name,
        }
    }

    /// None if the sources hold no menu.
    pub fn game(&self) -> Option<OpenGame> {
        if self.shows_demo() {
            return Some(OpenGame { id: DEMO.into(), title: "Demo machine".into() });
        }
        let sources = self.content.sources();
        let source = sources.source(self.base_meshes().max()?);
        let install = sources.games.iter().find(|game| source.path.starts_with(&game.folder));
        let path = install.map_or(&source.path, |game| &game.folder);
        let name = disk::file_name(path);
        let edition = sources.edition().map(Edition::title).filter(|title| *title != name);
        Some(OpenGame {
            id: self.with_edition(path.display().to_string()),
            title: edition.map_or(name.clone(), |edition| format!("{edition} in {name}")),
        })
    }

    /// The same for every copy of a game, so that a machine file can be passed on.
    pub fn art(&self) -> String {
        if self.shows_demo() {
            return DEMO.into();
        }
        let mut checksum = crc32fast::Hasher::new();
        for bytes in self.base_meshes().flat_map(|id| self.content.sources().read(id)) {
            checksum.update(&bytes);
        }
        self.with_edition(format!("meshes {:08x}", checksum.finalize()))
    }
}
