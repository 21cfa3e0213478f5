//! Judges the names that no source has: the mod's fault, or something that is not open?

use super::near::{Likeness, Names, Vocabulary};
use super::scope::Mod;
use super::texts::Wish;
use super::{Finding, FindingKind, some_of};
use crate::content::references::{AssetKind, Reference};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::sources::{FileId, Problems};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// A part of most names of Legends of Aranna, and of none of the game's.
const EXPANSION_MARK: &str = "dsx";
/// Nobody misspells so many templates beyond recognition: something is not open.
const TOO_MANY_TO_BE_SLIPS: usize = 8;
/// A large mod has room for more. The game's own templates have one for every 700.
const TEMPLATES_FOR_EACH_SLIP: usize = 100;
/// An editor does not misspell, and a map's templates often ship in a tank of their own.
const TOO_MANY_FOR_A_MAP: usize = 3;
/// So many of a mod's names must start alike, for that start to be its own.
const LEAST_OF_A_FAMILY: usize = 3;

pub struct Judged {
    pub findings: Vec<Finding>,
    /// The mod plainly needs a source that is not open.
    pub needs_more: bool,
}

type Name = (AssetKind, String);

/// Without the start that marks a copy for a harder mode.
fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split('_').skip_while(|part| ["2w", "3w"].contains(part))
}

fn is_art(asset_kind: AssetKind) -> bool {
    asset_kind.file_kind().is_some_and(|kind| kind.is_found_by_name())
}

/// Each start of an art name that ends at a separator, longest first. Its first letter is left out,
/// since a creature's mesh, textures and clips differ in that.
fn starts(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.rmatch_indices(['_', '-']).map(|(end, _)| end);
    [name.len()].into_iter().chain(ends).filter_map(|end| name.get(1..end))
}

/// What is known to exist, and whose it is.
struct Known<'a> {
    the_mod: &'a Mod<'a>,
    names: HashMap<AssetKind, Names<'a>>,
    vocabulary: Vocabulary,
    /// The starts of the art that the game has or names.
    games_starts: HashSet<&'a str>,
    /// Those of the mod's art, each with how many files have it.
    own_starts: HashMap<(AssetKind, &'a str), usize>,
    /// The first parts that only the mod's templates have, such as `gr` in `gr_witch`.
    own_marks: HashSet<&'a str>,
}

impl<'a> Known<'a> {
    fn new(the_mod: &'a Mod<'a>) -> Self {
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
                } else if the_mod.is_stock(id) {
                    games_starts.extend(starts(name));
                }
            }
        }
        // Where its art is closed, the game is taken to have what its own text names.
        for (word, files) in the_mod.index.words() {
            if let Some(asset_kind) = AssetKind::of_art_name(word)
                && files.iter().any(|&file| the_mod.is_stock(file))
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

        let mut marks = HashMap::<_, usize>::new();
        for mark in the_mod.templates.iter().filter_map(|(name, ..)| parts(name).next()) {
            *marks.entry(mark).or_default() += 1;
        }
        // A creature's name is a first part too, and the expansion may have that creature.
        let is_a_mark = |mark: &str| mark.len() <= 4 && mark != EXPANSION_MARK;
        marks.retain(|mark, count| *count >= LEAST_OF_A_FAMILY && is_a_mark(mark));
        for (word, _) in
            the_mod.index.words().filter(|(_, files)| files.iter().any(|&id| the_mod.is_stock(id)))
        {
            parts(word).for_each(|part| _ = marks.remove(part));
        }
        let names =
            lists.into_iter().map(|(asset_kind, list)| (asset_kind, Names::new(list))).collect();
        Self {
            the_mod,
            names,
            vocabulary,
            games_starts,
            own_starts,
            own_marks: marks.into_keys().collect(),
        }
    }

    /// The longest start that it shares with the mod's files and with nothing of the game's.
    fn own_family<'n>(&self, (asset_kind, name): &'n Name) -> Option<(&'n str, usize)> {
        let mut of_no_game = starts(name).take_while(|start| !self.games_starts.contains(start));
        let family = of_no_game
            .find_map(|start| Some((start, *self.own_starts.get(&(*asset_kind, start))?)));
        // With no game open, `_c` would pass for the mod's own.
        family.filter(|(start, _)| start.matches('_').count() >= 3 && is_art(*asset_kind))
    }

    fn has_own_mark(&self, name: &str) -> bool {
        parts(name).any(|part| self.own_marks.contains(part))
    }

    fn meant_by(
        &self,
        (asset_kind, name): &Name,
        idle: &BTreeMap<String, FileId>,
    ) -> Option<(String, Likeness)> {
        let single = name.replace("__", "_");
        let is_spelt_rightly_too =
            |other: String| single != *name && !self.the_mod.index.texts_naming(&other).is_empty();
        if is_spelt_rightly_too(single.clone()) || is_spelt_rightly_too(format!("{single}_sed")) {
            return Some((single, Likeness::Sure));
        }
        let meant = self
            .names
            .get(asset_kind)?
            .meant_by(name, &self.vocabulary, |other| idle.contains_key(other));
        meant.map(|(other, likeness)| (other.into(), likeness))
    }
}

/// The textures that armour comes to; and those that a mesh names, where a template with no children
/// leaves them on it.
pub fn of_art(the_mod: &Mod) -> Vec<Wish> {
    let content = the_mod.content;
    let parents = the_mod.templates.iter().filter_map(|(_, block, _)| block.get("specializes"));
    let parents: HashSet<_> = parents.map(str::to_ascii_lowercase).collect();
    let of_template = |&(name, ..): &(&str, _, _)| {
        let mesh = content.file(Kind::Mesh, content.templates.inherited(name, "aspect:model")?)?;
        if !the_mod.holds(mesh) || parents.contains(name) {
            return None;
        }
        let template =
            content.templates.resolve(name, the_mod.sources, &mut Problems::default())?;
        let place =
            template.model().map(|model| model.place).filter(|place| the_mod.holds(place.file))?;
        let mesh = content.library.load::<Mesh>(mesh).ok()?;
        let bare = (0..mesh.subsets.len())
            .filter(|&subset| template.texture(mesh.subsets[subset].slot).is_none());
        let names =
            bare.map(|subset| mesh.authored_texture(subset)).filter(|name| !name.is_empty());
        let role = format!("named by {}", mesh.name);
        Some(Vec::from_iter(
            names.map(|name| Reference::new(AssetKind::TEXTURE, name, role.clone(), place)),
        ))
    };
    let mut references: Vec<_> =
        the_mod.templates.par_iter().filter_map(of_template).flatten_iter().collect();
    let is_new = |file| the_mod.holds(file) && the_mod.covered_by(file).is_none();
    references.extend(the_mod.index.armour.textures().filter(|texture| is_new(texture.place.file)));
    references.into_iter().filter(|reference| !content.satisfies(reference)).map(Wish::of).collect()
}

/// One voice's sounds and one creature's clips are told as one.
fn cause_of((asset_kind, name): &Name) -> &str {
    let last_part = name.rfind('_').filter(|&last| last > "s_e_die".len());
    let end = match *asset_kind {
        AssetKind::CLIP => name.rfind("_fs").or(last_part),
        AssetKind::SOUND => last_part,
        _ => None,
    };
    end.map_or(name, |end| &name[..=end])
}

/// `idle` are the mod's files that nothing names.
pub fn judge(the_mod: &Mod, wishes: Vec<Wish>, idle: &BTreeMap<String, FileId>) -> Judged {
    let is_open = |asset_kind| the_mod.open_kinds.contains(&asset_kind);
    let mut by_name = BTreeMap::<Name, Vec<Reference>>::new();
    for Wish { reference, names } in wishes {
        if is_open(reference.asset_kind) || !names.iter().any(|name| the_mod.game_names(name)) {
            by_name
                .entry((reference.asset_kind, reference.name.clone()))
                .or_default()
                .push(reference);
        }
    }
    if by_name.is_empty() {
        return Judged { findings: Vec::new(), needs_more: false };
    }
    let known = Known::new(the_mod);
    let near: HashMap<_, _> = by_name
        .par_iter()
        .filter_map(|(name, _)| Some((name, known.meant_by(name, idle)?)))
        .collect();
    let is_a_slip =
        |name: &Name| near.get(name).is_some_and(|(_, likeness)| *likeness == Likeness::Sure);

    let is_marked = |name: &str| parts(name).any(|part| part == EXPANSION_MARK);
    let has_the_expansion = the_mod
        .templates_where(|file| the_mod.is_stock(file))
        .iter()
        .filter(|(name, ..)| is_marked(name))
        .count()
        > TOO_MANY_TO_BE_SLIPS;
    let plain =
        by_name.keys().filter(|name| !is_a_slip(name) && !is_art(name.0) && is_open(name.0));
    let (own, foreign): (BTreeSet<_>, BTreeSet<_>) =
        plain.partition(|(_, name)| known.has_own_mark(name));
    let needs_the_expansion =
        !has_the_expansion && by_name.keys().any(|name| is_marked(&name.1) && !is_a_slip(name));
    let too_many = match the_mod.templates.len() {
        0 => TOO_MANY_FOR_A_MAP,
        count => TOO_MANY_TO_BE_SLIPS.max(count / TEMPLATES_FOR_EACH_SLIP),
    };
    let needs_more = needs_the_expansion || foreign.len() >= too_many;
    let lacks_a_part = own.len() >= too_many;

    let mut findings = Vec::new();
    let mut say_once = |what: &str, names: Vec<&Name>, sentence: &str| {
        let places = names.iter().flat_map(|name| &by_name[*name]).map(|reference| reference.place);
        let message =
            format!("{sentence}: it uses {}", some_of(names.iter().map(|(_, name)| name.as_str())));
        findings.extend(
            places.min().map(|place| the_mod.finding(FindingKind::Needs, what, place, message)),
        );
    };
    if needs_the_expansion {
        let marked = by_name.keys().filter(|name| is_marked(&name.1) && !is_a_slip(name));
        say_once(
            "expansion",
            marked.collect(),
            "this mod needs the expansion, Legends of Aranna, which is not open",
        );
    } else if needs_more {
        say_once(
            "another mod",
            foreign.iter().copied().collect(),
            "this mod needs templates or scripts that are not open, such as another mod's",
        );
    }
    if lacks_a_part {
        say_once(
            "the rest of the mod",
            own.iter().copied().collect(),
            "a part of this mod is not open, or is lost",
        );
    }

    let mut lost_by_family = HashMap::<_, usize>::new();
    for name in by_name.keys() {
        *lost_by_family.entry(known.own_family(name)).or_default() += 1;
    }
    let is_the_mods = |name: &Name| match known.own_family(name) {
        // The expansion may have the family, unless the mod has nearly all of it.
        Some(family @ (_, files)) if needs_more => {
            files >= LEAST_OF_A_FAMILY.max(2 * lost_by_family[&Some(family)])
        }
        Some(_) => true,
        None => !lacks_a_part && own.contains(name),
    };
    for (name, references) in &by_name {
        let is_said_once = lacks_a_part && own.contains(name);
        let is_missing = is_a_slip(name)
            || is_the_mods(name)
            || (is_open(name.0) && !needs_more && !is_said_once);
        let near = near.get(name).map(|(near, _)| near.clone());
        for Reference { asset_kind, written, role, place, .. } in references {
            let what = match *asset_kind {
                AssetKind::SOUND if written.ends_with("_sed") => {
                    format!("the sound descriptor {written}")
                }
                AssetKind::SCRIPT => format!("the script {written}"),
                _ => format!("the {} {}", asset_kind.noun(), name.1),
            };
            let (kind, fate) = if is_missing {
                (FindingKind::Missing, "is in no source")
            } else {
                (FindingKind::Unchecked, "is in nothing that is open")
            };
            let finding = the_mod.finding(kind, &name.1, *place, format!("{what} ({role}) {fate}"));
            let cause = if near.is_some() { &name.1 } else { cause_of(name) }.into();
            findings.push(Finding { cause, ..finding.suggesting(near.clone()) });
        }
    }
    Judged { findings, needs_more }
}
