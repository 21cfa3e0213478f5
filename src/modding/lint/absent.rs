//! Judges the names that no source has: the mod's fault, or something that is not open?
//!
//! A mod needs more if it names the expansion's things, or many templates that are nowhere. A name
//! is missing if it is plainly a slip or the mod's own, or if all that could hold it is open.

use super::known::{EXPANSION_MARK, Known, Name, is_art, parts};
use super::near::{Likeness, Names};
use super::scope::Scope;
use super::texts::Wish;
use super::{Finding, FindingKind, some_of};
use crate::content::references::{AssetKind, Reference};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::sources::{FileId, Problems};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};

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
    let mut near: HashMap<_, _> = by_name.par_iter().filter_map(meant).collect();
    let is_sure =
        |near: Option<&(String, Likeness)>| near.is_some_and(|(_, it)| *it == Likeness::Sure);

    let is_marked = |name: &str| parts(name).any(|part| part == EXPANSION_MARK);
    let beneath = the_mod.templates_where(|file| the_mod.is_beneath(file));
    let has_the_expansion =
        beneath.iter().filter(|(name, ..)| is_marked(name)).count() > TOO_MANY_TO_BE_SLIPS;
    let unexplained = || by_name.keys().filter(|name| !is_sure(near.get(name)));
    let needs_the_expansion = !has_the_expansion && unexplained().any(|name| is_marked(&name.1));
    let too_many = match the_mod.templates.len() {
        0 => TOO_MANY_FOR_A_MAP,
        count => TOO_MANY_TO_BE_SLIPS.max(count / TEMPLATES_FOR_EACH_SLIP),
    };
    let needs_more = needs_the_expansion
        || unexplained().filter(|name| !is_art(name.0) && is_open(name.0)).count() >= too_many;
    // What is not open has sisters of the game's names, but none with two letters swapped.
    let letters = |name: &str| {
        BTreeMap::from_iter(name.chars().map(|letter| (letter, name.matches(letter).count())))
    };
    let is_own = |(asset_kind, name): (AssetKind, &str)| {
        match asset_kind.file_kind() {
            Some(kind) => the_mod.content.file(kind, name).map(Into::into),
            None => the_mod.content.templates.place_of(name),
        }
        .is_some_and(|place: crate::sources::Place| the_mod.holds(place.file))
    };
    near.retain(|name, (meant, likeness)| {
        !needs_more
            || (*likeness == Likeness::Sure
                && (is_own((name.0, meant))
                    || name.1.contains("__")
                    || letters(&name.1) == letters(meant)))
    });

    let mut lost_by_family = HashMap::<_, usize>::new();
    for name in by_name.keys() {
        *lost_by_family.entry(known.own_family(name)).or_default() += 1;
    }
    let has_its_side_file = |(asset_kind, name): &Name| {
        *asset_kind == AssetKind::TEXTURE && is_own((AssetKind::File(Kind::Gas), name))
    };
    // The expansion may have the family too, unless the mod has nearly all of it.
    let is_of_its_family = |name: &Name| {
        known.own_family(name).is_some_and(|family @ (_, files)| {
            (!needs_more && the_mod.lies_over_a_game()) || files > 2 * lost_by_family[&Some(family)]
        })
    };
    let (mut findings, mut needed) = (Vec::new(), Vec::new());
    for (name, references) in &by_name {
        let is_missing = is_sure(near.get(name))
            || has_its_side_file(name)
            || is_of_its_family(name)
            || (is_open(name.0) && !needs_more);
        for (index, Reference { asset_kind, written, role, place, .. }) in
            references.iter().enumerate()
        {
            let ending = if written.ends_with("_sed") { "_sed" } else { "" };
            let what = match *asset_kind {
                AssetKind::SOUND if !ending.is_empty() => format!("the sound descriptor {written}"),
                AssetKind::SCRIPT => format!("the script {written}"),
                _ => format!("the {} {}", asset_kind.noun(), name.1),
            };
            let finding = |kind, fate| {
                the_mod.finding(kind, &name.1, *place, format!("{what} ({role}) {fate}"))
            };
            let cause = if near.contains_key(name) { &name.1 } else { cause_of(name) };
            if !is_missing {
                let is_telling = if needs_the_expansion {
                    is_marked(&name.1)
                } else {
                    needs_more && !is_art(name.0)
                };
                needed.extend(
                    (is_telling && index == 0)
                        .then(|| finding(FindingKind::Needs, "is in no source")),
                );
                findings.push(
                    finding(FindingKind::Unchecked, "may be in something that is not open")
                        .caused_by(cause),
                );
                continue;
            }
            let near =
                near.get(name).map(|(near, likeness)| (format!("{near}{ending}"), *likeness));
            let mut found =
                finding(FindingKind::Missing, "is in no source").caused_by(cause).suggesting(near);
            if let Some(super::Mend::Replace { word, .. }) = &mut found.mend {
                word.push_str(ending);
            }
            findings.push(found);
        }
    }
    needed.sort();
    if let Some(first) = needed.first().cloned() {
        let (name, what) = match needs_the_expansion {
            true => ("expansion", "the expansion, Legends of Aranna, which is not open"),
            false => (
                "another mod",
                "something that is not open, such as another mod or the rest of this one",
            ),
        };
        let others = some_of(needed[1..].iter().map(|other| &other.name[..]));
        let more = if others.is_empty() { others } else { format!("; nor are {others}") };
        let message = format!("this mod needs {what}: {}{more}", first.message);
        findings.push(Finding {
            name: name.into(),
            cause: name.into(),
            message,
            details: needed,
            ..first
        });
    }
    Judged { findings, needs_more }
}
