//! The folders that the game reads, in its install and in the user's Documents.

use super::installs;
use super::places::{matching, matching_any};
use crate::formats::Kind;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// Every folder that can hold sources, in an install or in Documents.
pub const FOLDERS: [&str; 10] =
    ["resources", "maps", "dsloa", "mods", "bits", "art", "config", "sound", "ui", "world"];
/// Those that count as loose files when they lie in the install's top folder.
pub const LOOSE_FOLDERS: &[&str] = FOLDERS.split_at(5).1;

/// Where a mod's tree starts. The game's editor keeps it in a `Bits` folder, beside whatever else.
pub fn top_of_mod(folder: &Path) -> PathBuf {
    let bits = matching(folder, "Bits").into_iter().find(|bits| bits.is_dir());
    bits.filter(|_| matching(folder, "world").is_empty()).unwrap_or_else(|| folder.into())
}

/// One install holds two programs, which show different menus.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edition {
    Base,
    Expansion,
}

impl Edition {
    pub fn title(self) -> &'static str {
        match self {
            Self::Base => "Dungeon Siege",
            Self::Expansion => "Legends of Aranna",
        }
    }

    /// Its own folder in Documents, then the one to make do with.
    fn document_folders(self) -> &'static [&'static str] {
        match self {
            Self::Base => &["Dungeon Siege"],
            Self::Expansion => &["Dungeon Siege LOA", "Dungeon Siege"],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub folder: PathBuf,
    pub has_expansion: bool,
    pub edition: Edition,
    /// Its folder in the user's Documents.
    pub documents: Option<PathBuf>,
}

impl Game {
    /// None unless the folder has tanks where the game keeps them. The expansion is shown if it is
    /// there, unless `wanted` says otherwise.
    pub fn at(folder: &Path, wanted: Option<Edition>, home: Option<&Path>) -> Option<Self> {
        let has_tanks = |name: &str| {
            let walk = |root| walkdir::WalkDir::new(root).max_depth(8).follow_links(true);
            let mut files = matching(folder, name).into_iter().flat_map(walk).flatten();
            files.any(|file| Kind::of(&file.file_name().to_string_lossy()) == Kind::Tank)
        };
        let has_expansion = has_tanks("DSLOA");
        if !has_expansion && !["Resources", "Maps", "Mods"].into_iter().any(has_tanks) {
            return None;
        }
        let edition =
            if has_expansion { wanted.unwrap_or(Edition::Expansion) } else { Edition::Base };
        let places = home
            .filter(|_| installs::is_install(folder))
            .map(|home| installs::documents_for(folder, home))
            .unwrap_or_default();
        let documents = edition
            .document_folders()
            .iter()
            .find_map(|name| places.iter().find_map(|place| matching(place, name).pop()));
        Some(Self { folder: folder.into(), has_expansion, edition, documents })
    }

    fn in_both(&self, names: &[&str]) -> Vec<PathBuf> {
        let roots = [&self.folder].into_iter().chain(&self.documents);
        roots.flat_map(|root| matching_any(root, names)).collect()
    }

    pub(super) fn tank_folders(&self) -> Vec<PathBuf> {
        let mut folders = self.in_both(&["Resources", "Maps", "Mods"]);
        if self.edition == Edition::Expansion {
            folders.extend(matching(&self.folder, "DSLOA"));
        }
        folders
    }

    /// Weakest first.
    pub(super) fn bits_folders(&self) -> Vec<PathBuf> {
        self.in_both(&["Bits"])
    }

    /// Folders that are shown here although the game would not look in them.
    pub(super) fn stray_folders(&self) -> Vec<PathBuf> {
        let mut found = matching_any(&self.folder, &["Bits", "Mods"]);
        found
            .retain(|stray| installs::is_install(&self.folder) && !matching(stray, "*").is_empty());
        found
    }

    /// The pictures that the game has taken, newest first.
    pub fn screen_shots(&self) -> Vec<PathBuf> {
        let mut pictures = self.in_both(&["Screen Shots/*"]);
        pictures.retain(|path| Kind::of(&path.to_string_lossy()) == Kind::Picture);
        pictures.sort_by_cached_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok())
        });
        pictures
    }
}
