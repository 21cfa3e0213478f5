//! Templates that loop, are defined twice, or pass a limit.

use super::scope::Scope;
use super::{Finding, FindingKind};
use crate::content::template::Template;
use crate::content::templates::Break;
use crate::formats::gas::Packed;
use crate::sources::{FileId, Place};
use rayon::prelude::*;
use std::collections::BTreeSet;

fn broken(the_mod: &Scope, name: &str) -> Option<Finding> {
    let templates = &the_mod.content.templates;
    let (cause, place, sentence) = templates.break_in(name)?;
    let own_place = templates.place_of(name)?;
    let place = if the_mod.holds(place.file) { place } else { own_place };
    match cause {
        Break::MissingParent => None,
        Break::Loop => {
            // Every template of a loop, and every heir, meets it at another line.
            let lineage = templates.resolve(name, the_mod.sources, &mut Default::default())?;
            let closing = lineage.unfollowed?.text.to_ascii_lowercase();
            let names = lineage.lineage.iter().map(|ancestor| &*ancestor.name);
            let ring: Vec<_> = names.skip_while(|other| **other != closing).collect();
            let message =
                format!("{} specializes {closing}, which makes a loop", ring.join(" specializes "));
            let finding = the_mod.finding(FindingKind::Loop, name, place, message);
            (closing == name)
                .then_some(Finding { cause: ring.into_iter().min()?.into(), ..finding })
        }
        Break::TooLong => Some(Finding {
            cause: "lineage".into(),
            ..the_mod.finding(FindingKind::Limit, name, own_place, sentence)
        }),
    }
}

fn twice_defined(the_mod: &Scope, name: &str, [taken, other]: [Place; 2]) -> Option<Finding> {
    let (own, other) = if the_mod.holds(other.file) { (other, taken) } else { (taken, other) };
    if !the_mod.holds(own.file) || !(the_mod.holds(other.file) || the_mod.is_beneath(other.file)) {
        return None;
    }
    let at = format!("{}:{}", the_mod.sources.path(other.file), other.line.unwrap_or(1));
    let finding = |message| the_mod.finding(FindingKind::Duplicate, name, own, message);
    Some(if the_mod.holds(other.file) {
        finding(format!("the template {name} is defined twice; the other is at {at}"))
    } else if the_mod.standing(other.file) == crate::modding::Standing::OtherMod {
        let tree = |place: Place| {
            let mut document =
                crate::formats::gas::read(&the_mod.sources.read(place.file).ok()?).ok()?;
            let blocks = crate::content::templates::take_definitions(&mut document.root);
            let template = Template::alone(
                blocks.iter().find(|it| it.name.eq_ignore_ascii_case(name))?,
                place.file,
            );
            Some(BTreeSet::from_iter(
                template.values().into_iter().map(|(path, it)| format!("{path} = {}", it.text)),
            ))
        };
        let loser = if taken == own { other } else { own };
        let (kept, all) = (tree(taken)?, tree(loser)?);
        let lost = Some(Vec::from_iter(all.difference(&kept).cloned())).filter(|_| kept != all)?;
        let [rival, winner] =
            [other, taken].map(|it| crate::modding::name_of(&the_mod.sources.source(it.file).path));
        let lost = crate::modding::diff::summary(&lost);
        the_mod.finding(FindingKind::Conflict, name, own, format!("{rival} defines the template {name} too, at {at}; we take it that {winner} wins, and this is lost: {lost}"))
    } else {
        let source = &the_mod.sources.source(other.file).name;
        finding(format!(
            "{source} defines the template {name} too, at {at}, and which the game takes is not known; give yours another name, or copy the whole of that file into your mod and change it there"
        ))
        .caused_by(the_mod.sources.path(other.file))
        .into_a_doubt()
    })
}

/// A dictionary comes whole from one template, so whoever adds one chore loses the others.
fn lost_chores(the_mod: &Scope, name: &str, block: &Packed, file: FileId) -> Option<Finding> {
    let chores = |template: &Template| {
        BTreeSet::from_iter(template.clips().into_iter().map(|clip| clip.chore))
    };
    let own = Template::alone(&block.unpack(), file);
    let first = *own.values_within("body:chore_dictionary").first()?;
    let templates = &the_mod.content.templates;
    let parent =
        templates.resolve(block.get("specializes")?, the_mod.sources, &mut Default::default())?;
    let (kept, had) = (chores(&own), chores(&parent));
    let is_the_same_creature =
        own.model().is_none_or(|model| Some(&model.text) == parent.model().map(|it| &it.text));
    if !is_the_same_creature
        || 2 * kept.len() >= had.len()
        || had.len() < 3
        || the_mod.covered_by(file).is_some()
    {
        return None;
    }
    let lost = super::some_of(had.difference(&kept).map(String::as_str));
    let message = format!(
        "{name} has a chore_dictionary of its own, and so loses {lost}; copy them from {}",
        parent.name()
    );
    Some(the_mod.finding(FindingKind::Missing, name, first.place, message).into_a_doubt())
}

pub fn find(the_mod: &Scope) -> Vec<Finding> {
    let templates = the_mod.templates.par_iter();
    let mut found: Vec<_> =
        templates.clone().filter_map(|(name, ..)| broken(the_mod, name)).collect();
    let with_chores =
        templates.clone().filter(|(_, block, _)| block.has_name_with("chore_dictionary"));
    found.par_extend(
        with_chores.filter_map(|&(name, block, file)| lost_chores(the_mod, name, block, file)),
    );
    let with_stances = templates.filter(|(_, block, _)| block.has_name_with("chore_stances"));
    found.par_extend(with_stances.flat_map_iter(|&(name, block, file)| {
        let passed = Template::alone(&block.unpack(), file).too_many_stances().into_iter();
        passed.map(move |(place, sentence)| {
            the_mod.finding(FindingKind::Limit, name, place, sentence)
        })
    }));
    let twice = the_mod.content.templates.twice_defined().iter();
    found.extend(twice.filter_map(|(name, places)| twice_defined(the_mod, name, *places)));
    found
}
