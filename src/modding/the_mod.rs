//! One mod among the open sources: which files are its own, and what lies beneath it.

use super::release::{MOD_PRIORITY, Release};
use crate::content::Content;
use crate::disk;
use crate::formats::Kind;
use crate::sources::game::{LOOSE_FOLDERS, top_of_mod};
use crate::sources::{FileId, Progress, Source, Sources, Tier, file_name, matching};
use anyhow::{Context, Result, bail};
use globset::GlobSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The game reads these too, though we do not: lighting, cursors and films.
const OTHER_EXTENSIONS: [&str; 4] = ["nnk", "lnc", "flm", "bik"];
const OTHER_FOLDERS: [&str; 2] = ["language", "movies"];

/// What a source is to the mod.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Own,
    Game,
    OtherMod,
    /// It would stand in for whatever the mod has lost, so its files are left out.
    EarlierBuild,
    /// The demo, and pictures that are being painted.
    Aside,
}

pub struct Mod {
    /// The folder, tank or file that was opened.
    pub root: PathBuf,
    /// Where its tree starts.
    pub top: PathBuf,
    pub release: Release,
    /// The mod over what lies beneath it, with both naming keys.
    pub content: Arc<Content>,
    pub files: Vec<FileId>,
    /// Those that its release leaves out, and so are not in `content`.
    pub excluded: Vec<FileId>,
    /// By rank.
    standings: Vec<Standing>,
}

/// As its user would call it: never `Bits`, and with no extension of a tank's.
pub fn name_of(path: &Path) -> String {
    let name = disk::file_name(path);
    if name.eq_ignore_ascii_case("Bits") {
        disk::file_name(disk::folder_of(path))
    } else if Kind::of(&name) == Kind::Tank {
        crate::sources::stem(&name).into()
    } else {
        name
    }
}

/// Whether a mod's tank was packed from the files of `own`, going by its name or by what they share.
fn is_built_from(sources: &Sources, rank: usize, own: &[bool], names: [&str; 2]) -> bool {
    let source = &sources.list[rank];
    let Some(header) = source.tank().map(|tank| &tank.header) else { return false };
    let twins = |id| {
        let path = sources.path(id);
        sources.with_stem(sources.stem(id)).filter(move |&twin| {
            twin.rank() as usize != rank && sources.path(twin).eq_ignore_ascii_case(path)
        })
    };
    let is_own = |id: FileId| own[id.rank() as usize];
    let files = || sources.files().filter(|id| id.rank() as usize == rank);
    let has_title = names.iter().any(|name| name.eq_ignore_ascii_case(&header.title));
    if header.priority < MOD_PRIORITY {
        return has_title && header.creator != "!GPG" && files().any(|id| twins(id).any(is_own));
    }
    if has_title || name_of(&source.path).eq_ignore_ascii_case(names[0]) {
        return true;
    }
    // Two mods may well replace the same files of the game's. They do not invent the same ones.
    let shared: Vec<_> = files().filter(|&id| twins(id).any(is_own)).collect();
    let is_the_games =
        |id| sources.source(id).tank().is_some_and(|t| t.header.priority < MOD_PRIORITY);
    let is_unchanged = |id, twin| {
        sources.size(id) == sources.size(twin) && sources.read(id).ok() == sources.read(twin).ok()
    };
    2 * shared.len() > source.len()
        && (shared.iter().any(|&id| !twins(id).any(is_the_games))
            || shared
                .iter()
                .any(|&id| twins(id).any(|twin| is_own(twin) && is_unchanged(id, twin))))
}

fn standings(sources: &Sources, root: &Path, title: &str) -> Vec<Standing> {
    let came_with =
        |source: &Source| source.tier > Tier::Demo && sources.came_with(root, &source.path);
    // A folder of loose files is the mod, and a tank in it a product. A folder of tanks is the tanks.
    let is_loose = !crate::sources::installs::is_install(root)
        && sources.files().any(|id| {
            sources.entry(id).is_none()
                && came_with(sources.source(id))
                && sources.kind(id).is_content()
                && sources.path(id)[1..].contains('/')
        });
    let is_own = |source: &Source| came_with(source) && (source.tank().is_none() || !is_loose);
    let own: Vec<_> = sources.list.iter().map(is_own).collect();
    let is_the_makers = |source: &Source| {
        source.tier == Tier::Tank
            && source.tank().is_some_and(|tank| tank.header.priority < MOD_PRIORITY)
    };
    // With no tank of the game's open, the weakest source must do for it.
    let weakest =
        sources.list.iter().rposition(|source| source.tier > Tier::Demo && !came_with(source));
    let unpacked_game = weakest.filter(|_| !sources.list.iter().any(is_the_makers));
    let name = name_of(root);
    let standing = |(rank, source): (usize, &Source)| {
        let is_painted = source.tier == Tier::Lone
            && (Kind::of(&source.name) == Kind::Picture
                || crate::importing::is_an_edit(&source.path));
        if own[rank] {
            Standing::Own
        } else if source.tier <= Tier::Demo || is_painted {
            Standing::Aside
        } else if is_built_from(
            sources,
            rank,
            &own,
            [&name, if title.is_empty() { &name } else { title }],
        ) {
            Standing::EarlierBuild
        } else if is_the_makers(source) || unpacked_game == Some(rank) {
            Standing::Game
        } else {
            Standing::OtherMod
        }
    };
    sources.list.iter().enumerate().map(standing).collect()
}

fn is_excluded(patterns: &GlobSet, path: &str) -> bool {
    !patterns.is_empty() && patterns.is_match(&path[1..])
}

impl Mod {
    /// `path` is a folder, a tank or a file that is among the sources.
    pub fn at(content: &Arc<Content>, path: &Path) -> Result<Self> {
        Self::released_as(content, path, Release::of(&top_of_mod(path))?)
    }

    /// For writing into: a folder that need not be open yet, nor exist.
    pub fn over(content: &Arc<Content>, path: &Path) -> Result<Self> {
        let (sources, root) = (content.sources(), disk::absolute(path));
        if !path.exists() || sources.list.iter().any(|source| source.path == top_of_mod(&root)) {
            return Self::at(content, path);
        }
        let mut opening = sources.opening.clone();
        opening.paths.push(root);
        let with_it = crate::opening::open_content(&opening, &Progress::default())?;
        Self::at(
            &if content.templates.is_read() { with_it.with_all_templates() } else { with_it }
                .into(),
            path,
        )
    }

    /// As it is on the disk now, with nothing beneath it. `change` alters what it remembers.
    pub fn alone(
        path: &Path,
        change: impl FnOnce(&mut Release),
        progress: &Progress,
    ) -> Result<Self> {
        path.metadata().with_context(|| path.display().to_string())?;
        let mut release = Release::of(&top_of_mod(path))?;
        change(&mut release);
        let content = Content::new(Sources::of_folder(&top_of_mod(path), progress));
        Self::released_as(&content.into(), path, release)
    }

    fn released_as(content: &Arc<Content>, path: &Path, release: Release) -> Result<Self> {
        let root = disk::absolute(path);
        let sources = content.sources();
        let standings = standings(sources, &root, &release.title);
        let standings_ref = &standings;
        let of = |standing| {
            sources.files().filter(move |id| standings_ref[id.rank() as usize] == standing)
        };
        let patterns = release.excluded()?;
        let own = of(Standing::Own).filter(|&id| !sources.is_invalid(id));
        let (excluded, files): (Vec<_>, _) =
            own.partition(|&id| is_excluded(&patterns, sources.path(id)));
        let ignored: Vec<_> = of(Standing::EarlierBuild).chain(excluded.iter().copied()).collect();
        let content =
            if ignored.is_empty() { content.clone() } else { content.without(ignored).into() };
        Ok(Self { top: top_of_mod(&root), root, release, content, files, excluded, standings })
    }

    pub fn sources(&self) -> &Sources {
        self.content.sources()
    }

    pub fn name(&self) -> String {
        name_of(&self.root)
    }

    pub fn standing(&self, file: FileId) -> Standing {
        self.standings[file.rank() as usize]
    }

    pub fn sources_that_are(&self, standing: Standing) -> impl Iterator<Item = &Source> {
        let all = self.sources().list.iter().zip(&self.standings);
        all.filter(move |(_, other)| **other == standing).map(|(source, _)| source)
    }

    pub fn holds(&self, file: FileId) -> bool {
        self.standing(file) == Standing::Own
    }

    /// Whether it is the game's, or another mod's.
    pub fn is_beneath(&self, file: FileId) -> bool {
        matches!(self.standing(file), Standing::Game | Standing::OtherMod)
    }

    /// The file that one of the mod's takes the place of: the game's, or else another mod's.
    pub fn covered_by(&self, file: FileId) -> Option<FileId> {
        let twins = self.content.same_name_files(file);
        let weaker = twins.iter().copied().skip_while(|&other| other != file);
        let of = |standing| weaker.clone().find(|&other| self.standing(other) == standing);
        of(Standing::Game).or_else(|| of(Standing::OtherMod))
    }

    /// Writing or packing would miss a part of a mod that has two tops.
    pub fn refuse_two_tops(&self) -> Result<()> {
        let bits = matching(&self.root, "Bits").into_iter().find(|bits| bits.is_dir());
        let beside = LOOSE_FOLDERS
            .iter()
            .flat_map(|name| matching(&self.root, name))
            .find(|folder| folder.is_dir());
        if let Some((bits, beside)) = bits.zip(beside) {
            let [bits, beside] = [bits, beside].map(|path| disk::file_name(&path));
            bail!(
                "{} has {beside} beside {bits}, so it is not clear which is the mod; move {beside} into {bits}, or name {bits} itself",
                self.root.display()
            );
        }
        Ok(())
    }

    /// Why the game would not read one of the mod's files, if it would not.
    pub fn why_unread(&self, file: FileId) -> Option<&'static str> {
        let sources = self.sources();
        let (path, kind) = (sources.path(file), Kind::of(sources.path(file)));
        let extension = file_name(path).rsplit_once('.').unwrap_or_default().1;
        let is = |wanted: &&str| extension.eq_ignore_ascii_case(wanted);
        let top_folder = path[1..].split_once('/').map(|(folder, _)| folder);
        let mut known_folders = LOOSE_FOLDERS.iter().chain(&OTHER_FOLDERS);
        let is_read = (kind.is_content() && kind != Kind::Text && !is(&"dds"))
            || OTHER_EXTENSIONS.iter().any(is);
        let has_a_raw = || {
            let mut twins = sources.with_stem(sources.stem(file));
            twins.any(|twin| {
                self.holds(twin) && sources.path(twin).to_ascii_lowercase().ends_with(".raw")
            })
        };
        if !is_read {
            Some("the game reads no such file")
        } else if top_folder
            .is_some_and(|top| !known_folders.any(|known| known.eq_ignore_ascii_case(top)))
        {
            Some("the game reads no such folder")
        } else if is(&"psd") && (top_folder.is_none() || has_a_raw()) {
            Some("it is the source of a RAW")
        } else {
            None
        }
    }
}
