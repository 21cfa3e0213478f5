//! The names that are known to exist, and which of their starts are the mod's own.

use super::near::{Likeness, Names, Vocabulary};
use super::scope::Scope;
use crate::content::references::AssetKind;
use crate::sources::FileId;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A part of most names of Legends of Aranna, and of none of the game's.
pub const EXPANSION_MARK: &str = "dsx";

pub type Name = (AssetKind, String);

/// Without the start that marks a copy for a harder mode.
pub fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split('_').skip_while(|part| ["2w", "3w"].contains(part))
}

pub fn is_art(asset_kind: AssetKind) -> bool {
    asset_kind.file_kind().is_some_and(|kind| kind.is_found_by_name())
}

/// Each start of an art name that ends at a separator, longest first. Its first letter is left out,
/// since a creature's mesh, textures and clips differ in that.
fn starts(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.rmatch_indices(['_', '-']).map(|(end, _)| end);
    [name.len()].into_iter().chain(ends).filter_map(|end| name.get(1..end))
}

/// What is known to exist, and whose it is.
pub struct Known<'a> {
    names: HashMap<AssetKind, Names<'a>>,
    pub vocabulary: Vocabulary,
    /// The starts of the art that the game has or names.
    games_starts: HashSet<&'a str>,
    /// Those of the mod's art, each with how many files have it.
    own_starts: HashMap<(AssetKind, &'a str), usize>,
}

impl<'a> Known<'a> {
    pub fn new(the_mod: &'a Scope<'a>) -> Self {
        let (content, sources) = (the_mod.content, the_mod.sources);
        let mut lists = HashMap::<_, Vec<&str>>::new();
        let mut games_starts = HashSet::new();
        let mut own_starts = HashMap::new();
        for name in sources.stems() {
            for id in sources.with_stem(name) {
                let Some(asset_kind) = AssetKind::of(sources.kind(id)) else { continue };
                lists.entry(asset_kind).or_default().push(name);
                if the_mod.holds(id) {
                    starts(name)
                        .for_each(|start| *own_starts.entry((asset_kind, start)).or_default() += 1);
                } else if the_mod.is_beneath(id) {
                    games_starts.extend(starts(name));
                }
            }
        }
        // Where its art is closed, the game is taken to have what its own text names.
        for (word, files) in the_mod.index.words() {
            if let Some(asset_kind) = AssetKind::of_art_name(word)
                && files.iter().any(|&file| the_mod.is_beneath(file))
            {
                games_starts.extend(starts(word));
                let name = word.trim_end_matches("_sed");
                lists
                    .entry(asset_kind)
                    .or_default()
                    .extend((!the_mod.open_kinds.contains(&asset_kind)).then_some(name));
            }
        }
        let descriptors =
            content.templates.descriptors().map(|(name, ..)| name.trim_end_matches("_sed"));
        lists.entry(AssetKind::SOUND).or_default().extend(descriptors);
        lists.insert(
            AssetKind::Template,
            content.templates.own_blocks().map(|(name, ..)| name).collect(),
        );
        lists.insert(AssetKind::Effect, content.effects().keys().map(String::as_str).collect());
        let mut vocabulary = Vocabulary::default();
        lists.values().flatten().for_each(|name| vocabulary.add(name));

        let names =
            lists.into_iter().map(|(asset_kind, list)| (asset_kind, Names::new(list))).collect();
        Self { names, vocabulary, games_starts, own_starts }
    }

    /// The longest start that it shares with the mod's files and with nothing of the game's.
    pub fn own_family<'n>(&self, (asset_kind, name): &'n Name) -> Option<(&'n str, usize)> {
        let mut of_no_game = starts(name).take_while(|start| !self.games_starts.contains(start));
        let family = of_no_game
            .find_map(|start| Some((start, *self.own_starts.get(&(*asset_kind, start))?)));
        // With no game open, `_c` would pass for the mod's own.
        family.filter(|(start, _)| start.matches('_').count() >= 3 && is_art(*asset_kind))
    }

    pub fn meant_by(
        &self,
        (asset_kind, name): &Name,
        idle: &BTreeMap<String, FileId>,
    ) -> Option<(String, Likeness)> {
        let meant = self
            .names
            .get(asset_kind)?
            .meant_by(name, &self.vocabulary, |other| idle.contains_key(other));
        meant.map(|(other, likeness)| (other.into(), likeness))
    }
}
