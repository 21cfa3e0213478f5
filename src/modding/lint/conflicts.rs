//! The files that another open mod changes too. The game takes one whole, and the other's changes are lost.

use super::scope::Scope;
use super::{Finding, FindingKind};
use crate::modding::{MOD_PRIORITY, Standing, diff, name_of};
use crate::sources::{FileId, Tier};
use rayon::prelude::*;
use std::collections::HashSet;

/// With the demo for a game, a loose folder of fewer files than this is a mod.
const MOST_FILES: usize = 1000;

fn is_a_mods(scope: &Scope, file: FileId) -> bool {
    let source = scope.sources.source(file);
    let has_the_demo = || scope.sources.list.iter().any(|it| it.tier == Tier::Demo);
    match scope.standing(file) {
        Standing::OtherMod => true,
        Standing::Own => source.tank().is_none_or(|tank| tank.header.priority >= MOD_PRIORITY),
        Standing::Game => {
            source
                .tank()
                .map_or(source.len() < MOST_FILES, |tank| tank.header.priority >= MOD_PRIORITY)
                && has_the_demo()
        }
        Standing::EarlierBuild | Standing::Aside => false,
    }
}

/// What the loser changes and the winner does not, as lines.
fn lost(scope: &Scope, base: Option<FileId>, [winner, loser]: [FileId; 2]) -> Option<Vec<String>> {
    let details =
        |old, new| diff::details([(scope.sources, old), (scope.sources, new)]).ok().flatten();
    let apart = details(winner, loser)?;
    let Some(base) = base else { return Some(apart) };
    let (kept, mut lost) = (
        HashSet::<String>::from_iter(details(base, winner).unwrap_or_default()),
        details(base, loser)?,
    );
    // Two changes can read alike, as when both add a block or paint the same texels.
    let is_the_same = |line: &String| {
        let subject = line.rsplit_once(' ').map_or(&line[..], |(subject, _)| subject);
        scope.sources.kind(winner).is_text()
            && !apart.iter().any(|other| other.starts_with(&format!("{subject}:")))
    };
    lost.retain(|line| !(kept.contains(line) && is_the_same(line)));
    Some(lost).filter(|lost| !lost.is_empty())
}

pub fn find(scope: &Scope) -> Vec<Finding> {
    let sources = scope.sources;
    let name = |file: FileId| name_of(&sources.source(file).path);
    let of_file = |&file: &FileId| {
        let mut twins = scope.content.same_name_files(file);
        twins.retain(|&id| {
            scope.content.misplaced(id).is_none() && sources.source(id).tier != Tier::Lone
        });
        let (mods, others): (Vec<_>, Vec<_>) =
            twins.into_iter().partition(|&id| is_a_mods(scope, id));
        let base = others.first().copied();
        let with_loser = |&loser: &FileId| {
            let winner = mods[0];
            let is_told_here = file == if scope.holds(loser) { loser } else { winner };
            let is_of_two = name(winner) != name(loser)
                && (base.is_some() || mods.iter().all(|&id| scope.standing(id) != Standing::Game));
            let lost =
                (is_told_here && is_of_two).then(|| lost(scope, base, [winner, loser]))??;
            let other = name(if file == loser { winner } else { loser });
            let verb = if base.is_some() { "changes" } else { "has" };
            let message = format!(
                "{other} {verb} this file too; {} wins, and this of {} is lost: {}",
                name(winner),
                name(loser),
                diff::summary(&lost)
            );
            let finding = |message| {
                scope
                    .finding(FindingKind::Conflict, sources.stem(file), file, message)
                    .caused_by(format!("{} {other}", sources.path(file)))
            };
            let details = lost.into_iter().map(|line| finding(format!("lost: {line}"))).collect();
            // A file that the game lacks may well be patched on purpose.
            Some(Finding { details, ..finding(message) }.a_fault_if(base.is_some()))
        };
        Vec::from_iter(mods.iter().skip(1).filter_map(with_loser))
    };
    scope
        .files
        .par_iter()
        .filter(|&&id| scope.why_unread(id).is_none())
        .flat_map_iter(of_file)
        .collect()
}
