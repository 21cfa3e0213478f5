//! Which files and templates are the mod's, and how much of the game is open under it.

use super::{Finding, FindingKind, some_of};
use crate::content::Content;
use crate::content::references::{AssetKind, Index};
use crate::content::schema::Schema;
use crate::content::template::Template;
use crate::content::templates::TEMPLATES_FOLDER;
use crate::disk;
use crate::formats::gas::Packed;
use crate::machine::file::Prefixes;
use crate::project::FrameBuilder;
use crate::sources::{FileId, Place, Source, Sources, Tier};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// So many of the game's templates are asked whether its art is open.
const SAMPLED: usize = 300;
/// The roots of every lineage. A mod that has it is the game's own content.
const CORE: &str = "/world/contentdb/templates/regular/_core/templates.gas";

pub struct Mod<'a> {
    pub content: &'a Content,
    pub sources: &'a Sources,
    pub index: &'a Index,
    pub schema: Option<Schema>,
    /// The game's program, and no text, names the art that bears these.
    pub menu_prefixes: &'a Prefixes,
    pub root: PathBuf,
    pub files: Vec<FileId>,
    /// By name.
    pub templates: Vec<(&'a str, &'a Packed, FileId)>,
    /// The kinds of which the game's own are open, so that one that is not found does not exist.
    pub open_kinds: HashSet<AssetKind>,
    /// By rank, whether a source is the mod's.
    own_sources: Vec<bool>,
}

impl<'a> Mod<'a> {
    pub fn at(builder: &'a FrameBuilder, path: &Path) -> Result<Self> {
        let content = &*builder.content;
        let root = disk::absolute(path);
        let sources = content.sources();
        let is_own =
            |source: &Source| sources.came_with(&root, &source.path) && source.tier > Tier::Demo;
        let mut the_mod = Self {
            content,
            sources,
            index: content.index(),
            schema: Schema::read(content),
            menu_prefixes: &builder.machine.file.prefixes,
            own_sources: sources.list.iter().map(is_own).collect(),
            root,
            files: Vec::new(),
            templates: Vec::new(),
            open_kinds: HashSet::new(),
        };
        the_mod.files =
            sources.files().filter(|&id| the_mod.holds(id) && !sources.is_invalid(id)).collect();
        let has_a_broken_tank =
            sources.failures.iter().any(|failure| failure.path.starts_with(&the_mod.root));
        ensure!(
            !the_mod.files.is_empty() || has_a_broken_tank,
            "{} holds no files",
            path.display()
        );
        the_mod.templates = the_mod.templates_where(|file| the_mod.holds(file));
        the_mod.open_kinds = the_mod.kinds_that_are_open();
        Ok(the_mod)
    }

    pub fn holds(&self, file: FileId) -> bool {
        self.own_sources[file.rank() as usize]
    }

    /// Or the demo in its place. Without either, any name and any file could be the game's.
    pub fn lies_over_a_game(&self) -> bool {
        let has_the_demo = self.sources.list.iter().any(|source| source.tier == Tier::Demo);
        has_the_demo || self.open_kinds.contains(&AssetKind::Template)
    }

    /// The demo is no part of the game, and nor is a picture that is being painted.
    pub fn is_stock(&self, file: FileId) -> bool {
        !self.holds(file)
            && self.sources.source(file).tier > Tier::Demo
            && !self.sources.stands_in_for_a_texture(file)
    }

    /// The game's file that one of the mod's takes the place of.
    pub fn covered_by(&self, file: FileId) -> Option<FileId> {
        let mut weaker =
            self.content.same_name_files(file).into_iter().skip_while(|&other| other != file);
        weaker.find(|&other| self.is_stock(other))
    }

    /// Whether the game's own text has a name, in a file that the mod covers too.
    pub fn game_names(&self, name: &str) -> bool {
        self.index.texts_naming(name).iter().any(|&file| self.is_stock(file))
    }

    /// By name.
    pub fn templates_where(
        &self,
        wanted: impl Fn(FileId) -> bool + Sync,
    ) -> Vec<(&'a str, &'a Packed, FileId)> {
        let blocks = self.content.templates.own_blocks();
        let mut found: Vec<_> = blocks.filter(|(.., file)| wanted(*file)).collect();
        found.par_sort_unstable_by_key(|(name, ..)| *name);
        found
    }

    pub fn finding(
        &self,
        kind: FindingKind,
        name: &str,
        place: impl Into<Place>,
        message: String,
    ) -> Finding {
        Finding::new(self.sources, kind, name, place, message)
    }

    /// A kind is open if most of what the game's own templates ask for is there.
    fn kinds_that_are_open(&self) -> HashSet<AssetKind> {
        let (content, sources) = (self.content, self.sources);
        let mut game = self.templates_where(|file| self.is_stock(file));
        if sources.by_path(CORE).is_some() && game.is_empty() {
            game.clone_from(&self.templates);
        }
        let sample = game.iter().step_by(game.len() / SAMPLED + 1);
        let asked: Vec<_> = sample
            .flat_map(|&(_, block, file)| {
                content.references_of(&Template::alone(&block.unpack(), file))
            })
            .collect();
        let is_open = |&asset_kind: &AssetKind| {
            let of_kind = asked.iter().filter(|reference| reference.asset_kind == asset_kind);
            // Not every stance has every clip.
            let enough = if asset_kind == AssetKind::CLIP { 3 } else { 2 };
            match (of_kind.clone().count(), asset_kind) {
                (_, AssetKind::Template) => !game.is_empty(),
                (0, AssetKind::Effect) => {
                    content.effects().values().any(|place| self.is_stock(place.file))
                }
                (0, AssetKind::File(kind)) => {
                    sources.files().any(|id| self.is_stock(id) && sources.kind(id) == kind)
                }
                (count, _) => {
                    enough * of_kind.filter(|reference| content.satisfies(reference)).count()
                        > count
                }
            }
        };
        AssetKind::all().filter(is_open).collect()
    }

    /// `strays` define templates outside the folder for them.
    pub fn notes(&self, findings: &[Finding], strays: Vec<FileId>) -> Vec<String> {
        let mut notes = Vec::new();
        let closed = AssetKind::all().filter(|kind| !self.open_kinds.contains(kind));
        let closed = Vec::from_iter(closed.map(AssetKind::plural)).join(", ");
        if !closed.is_empty()
            && findings.iter().any(|finding| finding.kind == FindingKind::Unchecked)
        {
            notes.push(format!("The game's own {closed} are not open. A name that could be one of them is left unchecked."));
        }
        if self.schema.is_none() && !self.templates.is_empty() {
            notes.push(
                "The game's components.gas is not open, so components and fields are not checked."
                    .into(),
            );
        }
        if !strays.is_empty() {
            let paths = some_of(strays.iter().map(|&file| self.sources.path(file)));
            let doubt =
                if self.templates.is_empty() { " Is this the mod's top folder?" } else { "" };
            notes.push(format!("The game is known to read templates only under {TEMPLATES_FOLDER}, so those of {paths} are not checked.{doubt}"));
        }
        notes
    }
}
