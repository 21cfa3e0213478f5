//! Judges the names that no source has: the mod's fault, or something that is not open?

use super::known::{EXPANSION_MARK, Known, LEAST_OF_A_FAMILY, Name, is_art, parts};
use super::near::{Likeness, Names};
use super::scope::Scope;
use super::texts::Wish;
use super::{Finding, FindingKind, some_of};
use crate::content::references::{AssetKind, Reference};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::sources::{FileId, Problems};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// Nobody misspells so many templates beyond recognition: something is not open.
const TOO_MANY_TO_BE_SLIPS: usize = 8;
/// A large mod has room for more. The game's own templates have one for every 700.
const TEMPLATES_FOR_EACH_SLIP: usize = 100;
/// An editor does not misspell, and a map's templates often ship in a tank of their own.
const TOO_MANY_FOR_A_MAP: usize = 3;

pub struct Judged {
    pub findings: Vec<Finding>,
    /// The mod plainly needs a source that is not open.
    pub needs_more: bool,
}

/// The textures that armour comes to; and those that a mesh names, where a template with no children
/// leaves them on it.
pub fn of_art(the_mod: &Scope) -> Vec<Wish> {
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
pub fn judge(the_mod: &Scope, wishes: Vec<Wish>, idle: &BTreeMap<String, FileId>) -> Judged {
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
    // What is not open is known only by the mod's own spelling of it, and the commoner is the right one.
    let wished = Names::new(by_name.keys().map(|(_, name)| name.as_str()));
    let commoner = |(asset_kind, name): &Name, count: usize| {
        // The game's art has twins such as `dsf` and `dfs`, but no name with an empty part.
        if is_art(*asset_kind) && !name.contains("__") {
            return None;
        }
        let (other, likeness) = wished.meant_by(name, &known.vocabulary, |_| false)?;
        let is_commoner = by_name.get(&(*asset_kind, other.into()))?.len() >= 2 * count;
        (is_commoner && likeness == Likeness::Sure).then(|| (other.to_owned(), likeness))
    };
    let meant = |(name, places): (_, &Vec<_>)| {
        Some((name, known.meant_by(name, idle).or_else(|| commoner(name, places.len()))?))
    };
    let near: HashMap<_, _> = by_name.par_iter().filter_map(meant).collect();
    let is_a_slip =
        |name: &Name| near.get(name).is_some_and(|(_, likeness)| *likeness == Likeness::Sure);

    let is_marked = |name: &str| parts(name).any(|part| part == EXPANSION_MARK);
    let has_the_expansion = the_mod
        .templates_where(|file| the_mod.is_beneath(file))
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
        Some(family @ (_, files)) if needs_more || !the_mod.lies_over_a_game() => {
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
                (FindingKind::Unchecked, "may be in something that is not open")
            };
            let finding = the_mod.finding(kind, &name.1, *place, format!("{what} ({role}) {fate}"));
            let ending = if written.ends_with("_sed") { "_sed" } else { "" };
            let near = near.as_ref().map(|near| format!("{near}{ending}"));
            let cause = if near.is_some() { &name.1 } else { cause_of(name) }.into();
            findings.push(Finding { cause, ..finding.suggesting(near) });
        }
    }
    Judged { findings, needs_more }
}
