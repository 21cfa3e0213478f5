//! Which files and templates are the mod's, and how much of the game is open under it.

use crate::formats::Kind;
use crate::interface::UiAssets;
use crate::machine::file::Prefixes;
use crate::project::FrameBuilder;
use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::content::references::{AssetKind, Reference};
use crate::content::template::Template;
use crate::content::{Content, mentions};
use crate::disk;
use crate::sources::{FileId, Problems, Tier};

/// So many of the game's templates are asked whether its art is open.
const SAMPLED: usize = 200;

pub struct Mod<'a> {
    pub content: &'a Content,
    pub ui_assets: &'a UiAssets,
    /// The game's program, and no text, names the art that bears these.
    pub menu_prefixes: &'a Prefixes,
    pub files: Vec<FileId>,
    /// By name, each with all that it refers to, inherited or not.
    pub templates: Vec<(Template, Vec<Reference>)>,
    /// The texts of the other sources, but for the demo's.
    pub stock_texts: Vec<FileId>,
    /// The full names of the clips that the other sources' templates list.
    pub stock_clips: HashSet<String>,
    /// The kinds of which the game's own are open, so that one that is not found does not exist.
    pub known: HashSet<AssetKind>,
    /// By rank, whether a source is the mod's.
    sources: Vec<bool>,
}

impl<'a> Mod<'a> {
    pub fn at(builder: &'a FrameBuilder, path: &Path) -> Result<Self> {
        let content = &*builder.content;
        let root = disk::absolute(path);
        let sources = content.sources();
        let mut the_mod = Self {
            content,
            ui_assets: &builder.ui_assets,
            menu_prefixes: &builder.machine.file.prefixes,
            files: Vec::new(),
            templates: Vec::new(),
            stock_texts: Vec::new(),
            stock_clips: HashSet::new(),
            known: HashSet::new(),
            sources: sources
                .list
                .iter()
                .map(|source| source.path.starts_with(&root) && source.tier > Tier::Demo)
                .collect(),
        };
        the_mod.files =
            sources.files().filter(|&id| the_mod.holds(id) && !sources.is_invalid(id)).collect();
        ensure!(!the_mod.files.is_empty(), "{} holds no files", path.display());
        the_mod.stock_texts = mentions::texts(sources, false)
            .into_iter()
            .filter(|&id| the_mod.is_stock(id))
            .collect();
        the_mod.read_templates();
        the_mod.learn_the_stock();
        Ok(the_mod)
    }

    pub fn holds(&self, file: FileId) -> bool {
        self.sources[file.rank() as usize]
    }

    /// The demo is no part of the game.
    pub fn is_stock(&self, file: FileId) -> bool {
        !self.holds(file) && self.content.sources().source(file).tier > Tier::Demo
    }

    fn read_templates(&mut self) {
        let content = self.content;
        let resolved = |(name, ..): (&str, _, FileId)| {
            let template =
                content.templates.resolve(name, content.sources(), &mut Problems::default())?;
            let references = content.references_of(&template);
            Some((template, references))
        };
        self.templates = content
            .templates
            .own_blocks()
            .filter(|(.., file)| self.holds(*file))
            .filter_map(resolved)
            .collect();
        self.templates.sort_by(|a, b| a.0.name().cmp(b.0.name()));
    }

    fn learn_the_stock(&mut self) {
        let content = self.content;
        let mut stock: Vec<_> =
            content.templates.own_blocks().filter(|(.., file)| self.is_stock(*file)).collect();
        stock.par_sort_unstable_by_key(|(name, ..)| *name);
        let has_clips = |block: &crate::formats::gas::Block| {
            block.child("body").is_some_and(|body| body.child("chore_dictionary").is_some())
        };
        let with_clips = stock.par_iter().filter(|(_, block, _)| has_clips(block));
        self.stock_clips = with_clips
            .flat_map_iter(|&(_, block, file)| Template::alone(block, file).clips())
            .map(|clip| clip.name.to_ascii_lowercase())
            .collect();

        // Art is open if most of what the game's own templates ask for is there.
        let sample = stock.iter().step_by(stock.len() / SAMPLED + 1);
        let asked: Vec<_> = sample
            .flat_map(|&(_, block, file)| content.references_of(&Template::alone(block, file)))
            .collect();
        for asset_kind in Kind::all().filter_map(AssetKind::of) {
            let of_kind: Vec<_> =
                asked.iter().filter(|reference| reference.asset_kind == asset_kind).collect();
            if 2 * of_kind
                .iter()
                .filter(|reference| content.has(asset_kind, &reference.name))
                .count()
                > of_kind.len()
            {
                self.known.insert(asset_kind);
            }
        }
        if !stock.is_empty() {
            self.known.insert(AssetKind::Template);
        }
    }
}
