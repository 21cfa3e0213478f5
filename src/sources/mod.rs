//! Tanks, folders and single files merged into one tree, and the assets read from it.

pub mod check;
pub mod extract;
pub mod game;
pub mod installs;
mod library;
mod lookup;
mod places;
mod problems;
mod progress;
mod scan;
mod source;
pub mod tree;
pub mod watch;

pub use library::{Asset, Files, Library, Loaded};
pub use lookup::did_you_mean;
pub use places::{as_spelt_on_disk, matching};
pub use problems::{Cause, Place, Problem, Problems, Severity};
pub use progress::Progress;
pub use source::{Source, Tier};

use crate::formats::Kind;
use crate::formats::tank::{Checksum, Unpacker};
use anyhow::Result;
use game::{Edition, Game};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// What to open. Views and settings store this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Opening {
    /// Puts the demo beneath everything else.
    pub demo: bool,
    #[serde(rename = "open")]
    pub paths: Vec<PathBuf>,
    /// Names of sources that are switched off, such as `Bits`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<String>,
    /// Which game of an install to show; the expansion, if none and it is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<Edition>,
}

/// One file of one source. A lower id beats a higher one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId {
    source: u32,
    index: u32,
}

impl FileId {
    /// Its source's place in the list, 0 being the strongest.
    pub fn rank(self) -> u32 {
        self.source
    }
}

/// What could not be opened.
#[derive(Clone, Debug)]
pub struct Failure {
    pub path: PathBuf,
    pub cause: Cause,
}

impl Failure {
    fn new(path: &std::path::Path, error: impl Into<anyhow::Error>) -> Self {
        Self { path: path.into(), cause: Cause::of(error) }
    }

    pub fn problem(&self) -> Problem {
        Problem {
            file: Some(self.path.display().to_string()),
            ..Problem::error(self.cause.clone())
        }
    }
}

#[derive(Default)]
pub struct Sources {
    /// Strongest first.
    pub list: Vec<Source>,
    /// Names of the sources that were found but are switched off.
    pub left_out: Vec<String>,
    /// The game folders among what was opened, but for the demo.
    pub games: Vec<Game>,
    /// What was asked for, with absolute paths.
    pub opening: Opening,
    /// The rest still works.
    pub failures: Vec<Failure>,
    /// These are as good as not there. The others keep their ids.
    ignored: HashSet<FileId>,
    /// By lower-case name without folder or extension, strongest first.
    by_stem: HashMap<String, Vec<FileId>>,
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Without the slash at its end.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

impl Sources {
    /// `demo` is a game folder like any other, but beneath the rest. Only indexes are read.
    pub fn open(opening: &Opening, demo: Option<PathBuf>, progress: &Progress) -> Self {
        let paths = opening.paths.iter().map(|path| crate::disk::absolute(path)).collect();
        let mut sources = Self { opening: Opening { paths, ..opening.clone() }, ..Self::default() };
        let mut found = Vec::new();
        progress.begin(opening.paths.len() as u64);
        for path in &opening.paths {
            let game =
                Game::at(&crate::disk::absolute(path), opening.game, dirs::home_dir().as_deref());
            found.extend(match &game {
                Some(game) => scan::sources_of(game, Tier::Tank, progress),
                None => scan::sources_at(path, progress),
            });
            sources.games.extend(game);
            progress.advance(1);
        }
        let demo = demo.and_then(|folder| Game::at(&folder, None, None));
        found.extend(demo.iter().flat_map(|game| scan::sources_of(game, Tier::Demo, progress)));
        // Reversed, so that among equals the one opened last wins.
        for source in found.into_iter().rev() {
            match source {
                Err(failure) => sources.failures.push(failure),
                Ok(source)
                    if sources
                        .list
                        .iter()
                        .any(|s| s.path == source.path && s.tier == source.tier) => {}
                Ok(source)
                    if opening
                        .without
                        .iter()
                        .any(|name| name.eq_ignore_ascii_case(&source.name)) =>
                {
                    sources.left_out.push(source.name);
                }
                Ok(source) => sources.list.push(source),
            }
        }
        sources.list.sort_by_cached_key(|source| std::cmp::Reverse(source.rank()));
        sources.indexed()
    }

    fn indexed(self) -> Self {
        let mut by_stem =
            HashMap::<_, Vec<_>>::with_capacity(self.list.iter().map(Source::len).sum());
        for id in self.files().filter(|&id| !self.is_invalid(id)) {
            by_stem.entry(stem(self.path(id)).to_ascii_lowercase()).or_default().push(id);
        }
        Self { by_stem, ..self }
    }

    /// The same sources, less some files. An id means the same in both.
    pub fn without(&self, files: impl IntoIterator<Item = FileId>) -> Self {
        let sources = Self {
            list: self.list.clone(),
            left_out: self.left_out.clone(),
            games: self.games.clone(),
            opening: self.opening.clone(),
            failures: self.failures.clone(),
            ignored: self.ignored.iter().copied().chain(files).collect(),
            by_stem: HashMap::new(),
        };
        sources.indexed()
    }

    /// A folder's own files and tanks, even if it looks like a game's.
    pub fn of_folder(path: &std::path::Path, progress: &Progress) -> Self {
        let mut sources = Self::default();
        for found in scan::sources_at(path, progress) {
            match found {
                Ok(source) => sources.list.push(source),
                Err(failure) => sources.failures.push(failure),
            }
        }
        sources.indexed()
    }

    /// One tank for listing or extracting. Lookup by name is left unbuilt, and finds nothing.
    pub fn of_tank(path: &std::path::Path) -> Result<Self> {
        let tank = Source::open_tank(path, Tier::Tank).map_err(|failure| failure.problem())?;
        Ok(Self { list: vec![tank], ..Self::default() })
    }

    /// What could not be opened, and the faults in each tank's index.
    pub fn problems(&self) -> Problems {
        let mut problems = Problems::default();
        for failure in &self.failures {
            problems.add(failure.problem());
        }
        for stray in self.games.iter().flat_map(Game::stray_folders) {
            problems.warn(format!("{} is shown here, but the game is not known to read it; its own is under Documents/Dungeon Siege", stray.display()));
        }
        for source in &self.list {
            for warning in source.tank().iter().flat_map(|tank| &tank.warnings) {
                problems.warn(format!("{}: {warning}", source.name));
            }
        }
        problems
    }

    /// Whether both hold the same files, unchanged.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.list.len() == other.list.len()
            && self.list.iter().zip(&other.list).all(|(a, b)| a.is_same_as(b))
    }

    /// None unless each id means the same file as in the `earlier` list.
    pub fn written_since(&self, earlier: &[Source]) -> Option<Vec<FileId>> {
        let mut written = Vec::new();
        for (source, (new, old)) in (0..).zip(self.list.iter().zip(earlier)) {
            let id = |index| FileId { source, index: index as u32 };
            written.extend(new.written_since(old)?.into_iter().map(id));
        }
        (self.list.len() == earlier.len()).then_some(written)
    }

    /// Whether a source, or one that failed, came with the absolute path `root`. What lies inside it
    /// and was opened for itself, such as a game in a mod's folder, did not.
    pub fn came_with(&self, root: &std::path::Path, source: &std::path::Path) -> bool {
        let is_nearer =
            |other: &PathBuf| other != root && other.starts_with(root) && source.starts_with(other);
        source.starts_with(root) && !self.opening.paths.iter().any(is_nearer)
    }

    /// Which of its two games is shown, if an install with the expansion is open.
    pub fn edition(&self) -> Option<Edition> {
        self.games.iter().find(|game| game.has_expansion).map(|game| game.edition)
    }

    /// Every file of every source, covered ones too, strongest first.
    pub fn files(&self) -> impl Iterator<Item = FileId> + '_ {
        let ids = |(source, s): (usize, &Source)| {
            (0..s.len() as u32).map(move |index| FileId { source: source as u32, index })
        };
        self.list.iter().enumerate().flat_map(ids).filter(|id| !self.ignored.contains(id))
    }

    pub fn source(&self, id: FileId) -> &Source {
        &self.list[id.source as usize]
    }

    /// From `/`.
    pub fn path(&self, id: FileId) -> &str {
        self.source(id).path_of(id.index as usize)
    }

    pub fn stem(&self, id: FileId) -> &str {
        stem(self.path(id))
    }

    pub fn kind(&self, id: FileId) -> Kind {
        if self.stands_in_for_a_texture(id) { Kind::Texture } else { Kind::of(self.path(id)) }
    }

    /// Whether it is a picture that was opened by itself, and so stands in for the texture of its name.
    pub fn stands_in_for_a_texture(&self, id: FileId) -> bool {
        self.source(id).tier == Tier::Lone && Kind::of(self.path(id)) == Kind::Picture
    }

    pub fn size(&self, id: FileId) -> u64 {
        self.source(id).size_of(id.index as usize)
    }

    pub fn modified(&self, id: FileId) -> Option<std::time::SystemTime> {
        self.source(id).modified(id.index as usize)
    }

    pub fn entry(&self, id: FileId) -> Option<&crate::formats::tank::Entry> {
        self.source(id).tank().map(|tank| &tank.entries[id.index as usize])
    }

    pub fn storage(&self, id: FileId) -> &'static str {
        self.entry(id)
            .map_or("loose", |entry| if entry.invalid { "invalid" } else { entry.storage.name() })
    }

    pub fn is_invalid(&self, id: FileId) -> bool {
        self.entry(id).is_some_and(|entry| entry.invalid)
    }

    /// None for a file in a tank.
    pub fn disk_path(&self, id: FileId) -> Option<&std::path::Path> {
        self.source(id).disk_path(id.index as usize)
    }

    /// How errors name a file: its source, then the file.
    pub fn describe(&self, id: FileId) -> String {
        match self.disk_path(id) {
            Some(path) => path.display().to_string(),
            None => format!("{}: {}", self.source(id).name, self.path(id)),
        }
    }

    pub fn copy(
        &self,
        id: FileId,
        unpacker: &mut Unpacker,
        sink: &mut impl std::io::Write,
    ) -> Result<Checksum> {
        self.source(id).copy(id.index as usize, unpacker, sink)
    }

    fn read_with_bare_error(&self, id: FileId) -> Result<(Vec<u8>, Checksum)> {
        let size = self.size(id);
        let limit = crate::formats::limits::ASSET_BYTES;
        anyhow::ensure!(size <= limit, "{size} bytes; the limit is {limit}");
        let mut bytes = Vec::new();
        let checksum = self.copy(id, &mut Unpacker::default(), &mut bytes)?;
        crate::formats::lfs::refuse_pointer(&bytes)?;
        Ok((bytes, checksum))
    }

    /// That a file cannot be read or parsed.
    pub fn unreadable(&self, id: FileId, error: impl Into<anyhow::Error>) -> Problem {
        Problem::error(Cause::of(error)).at(self, id)
    }

    pub fn read(&self, id: FileId) -> Result<Vec<u8>, Problem> {
        Ok(self.read_with_bare_error(id).map_err(|error| self.unreadable(id, error))?.0)
    }
}
