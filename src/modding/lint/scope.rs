//! What lint needs to know of a mod: its templates, and how much of the game is open under it.

use super::{Finding, FindingKind, some_of};
use crate::content::Content;
use crate::content::references::{AssetKind, Index, Reference};
use crate::content::schema::{self, Fields, Schema};
use crate::content::template::Template;
use crate::content::templates::TEMPLATES_FOLDER;

use crate::formats::gas::Packed;
use crate::machine::file::Prefixes;
use crate::modding::{Mod, Standing};
use crate::sources::{FileId, Place, Sources, Tier};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// So many of the game's templates are asked whether its art is open.
const SAMPLED: usize = 300;
const EXPANSION_PRIORITY: u32 = 0x2000;
/// The roots of every lineage. A mod that has it is the game's own content.
const CORE: &str = "/world/contentdb/templates/regular/_core/templates.gas";

pub struct Scope<'a> {
    the_mod: &'a Mod,
    pub content: &'a Content,
    pub sources: &'a Sources,
    pub index: &'a Index,
    pub schema: Option<Schema>,
    /// The game's program, and no text, names the art that bears these.
    pub menu_prefixes: &'a Prefixes,

    /// By name.
    pub templates: Vec<(&'a str, &'a Packed, FileId)>,
    /// The kinds of which the game's own are open, so that one that is not found does not exist.
    pub open_kinds: HashSet<AssetKind>,
    scripts: parking_lot::Mutex<HashMap<FileId, Option<Arc<Fields>>>>,
}

impl std::ops::Deref for Scope<'_> {
    type Target = Mod;

    fn deref(&self) -> &Mod {
        self.the_mod
    }
}

impl<'a> Scope<'a> {
    pub fn of(the_mod: &'a Mod, menu_prefixes: &'a Prefixes) -> Result<Self> {
        let (content, sources) = (&*the_mod.content, the_mod.sources());
        let has_a_broken_tank =
            sources.failures.iter().any(|failure| failure.path.starts_with(&the_mod.root));
        ensure!(
            !the_mod.files.is_empty() || has_a_broken_tank,
            "{} holds no files",
            the_mod.root.display()
        );
        let (index, schema) = rayon::join(|| content.index(), || Schema::read(content));
        let (templates, open_kinds, scripts) = Default::default();
        let mut scope = Self {
            the_mod,
            content,
            sources,
            index,
            schema,
            menu_prefixes,
            templates,
            open_kinds,
            scripts,
        };
        scope.templates = scope.templates_where(|file| the_mod.holds(file));
        scope.open_kinds = scope.kinds_that_are_open();
        Ok(scope)
    }

    /// Or the demo in its place. Without either, any name and any file could be the game's.
    pub fn lies_over_a_game(&self) -> bool {
        let has_the_demo = self.sources.list.iter().any(|source| source.tier == Tier::Demo);
        has_the_demo || self.open_kinds.contains(&AssetKind::Template)
    }

    pub fn fields_of_script(&self, file: FileId) -> Option<Arc<Fields>> {
        let read = || schema::fields_of_script(self.content, file).map(Arc::new);
        self.scripts.lock().entry(file).or_insert_with(read).clone()
    }

    /// The expansion's art, or another mod's, says nothing of whether the game's is open.
    fn is_of_the_first_game(&self, file: FileId) -> bool {
        let priority = self.sources.source(file).tank().map(|tank| tank.header.priority);
        self.standing(file) == Standing::Game && priority != Some(EXPANSION_PRIORITY)
    }

    /// Whether the game's own text has a name, in a file that the mod covers too.
    pub fn game_names(&self, name: &str) -> bool {
        self.index.texts_naming(name).iter().any(|&file| self.is_beneath(file))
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
        let mut game = self.templates_where(|file| self.is_of_the_first_game(file));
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
                    content.effects().values().any(|place| self.is_beneath(place.file))
                }
                (0, AssetKind::File(kind)) => sources
                    .files()
                    .any(|id| self.is_of_the_first_game(id) && sources.kind(id) == kind),
                (count, _) => {
                    let is_there = |reference: &&Reference| match asset_kind
                        .file_kind()
                        .filter(|kind| kind.is_found_by_name())
                    {
                        Some(kind) => content
                            .candidates(kind, &reference.name)
                            .iter()
                            .any(|&id| self.is_of_the_first_game(id)),
                        None => content.satisfies(reference),
                    };
                    enough * of_kind.filter(is_there).count() > count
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
        for build in self.sources_that_are(Standing::EarlierBuild) {
            notes.push(format!(
                "{} is taken for an earlier build of this mod, and is left out.",
                build.name
            ));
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
