//! Judges each map of a mod, less what it had wrong without the mod.

mod definitions;
mod keys;
mod map;
mod page;

pub use keys::odd_keys;
pub use page::Page;

use super::scope::Scope;
use super::{Finding, FindingKind, Severity};
use crate::content::maps::{self, Facts, Mark, Thing, Whereabouts};
use crate::formats::Kind;
use crate::modding::Standing;
use crate::sources::{FileId, Place};
use map::{Map, Shared};
use page::place;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

/// The quests that the mod's own scripts ask about, and that none of its maps has.
fn quests_of_scripts(scope: &Scope, maps: &[Map], scripts: &[(FileId, Facts)]) -> Vec<Finding> {
    let is_in_use = |script| {
        let texts = scope.index.texts_naming(&scope.sources.stem(script).to_ascii_lowercase());
        texts.iter().any(|&file| scope.holds(file) && maps::is_in_a_map(scope.sources, file))
    };
    let marks = scripts.iter().filter(|(file, _)| is_in_use(*file));
    let marks = marks.flat_map(|(file, facts)| facts.named.iter().map(move |mark| (*file, mark)));
    let finding = |(file, mark): (FileId, &Mark)| {
        let lacks_it = |map: &Map| {
            map.defined.spots(Thing::Quest, &mark.key).next().is_none()
                && !map.could_be_elsewhere(map.defined.pages[0], mark)
        };
        let map = maps.first().filter(|_| maps.iter().all(lacks_it))?;
        let message = format!("the quest {} ({}) is not in the map", mark.key, mark.role);
        let finding = scope.finding(
            FindingKind::Missing,
            &mark.key.to_string(),
            place(file, mark.line),
            message,
        );
        // A script that several maps share may ask about the quests of each.
        Some(finding.suggesting(map.near(map.defined.pages[0], mark, None)).into_a_doubt())
    };
    marks.filter_map(finding).collect()
}

/// `own` are the mod's pages that the game would read.
pub fn judge(
    scope: &Scope,
    own: &[Arc<Page>],
    scripts: &[(FileId, Facts)],
    needs_more: bool,
) -> Vec<Finding> {
    let names: BTreeSet<_> = own.iter().map(|page| &page.at.map[..]).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let (content, sources) = (scope.content, scope.sources);
    let if_open = |table: HashMap<_, Place>| {
        let has_the_games =
            |place: &Place| scope.is_beneath(place.file) || scope.covered_by(place.file).is_some();
        table.values().any(has_the_games).then_some(table)
    };
    let (moods, sound_events) =
        rayon::join(|| if_open(maps::moods(content)), || if_open(maps::sound_events(content)));
    let shared = Shared { scope, moods, sound_events, needs_more };
    let is_of_them = |&id: &FileId| {
        !scope.holds(id)
            && sources.kind(id) == Kind::Gas
            && Whereabouts::of(sources, id).is_some_and(|at| names.contains(&at.map[..]))
    };
    let others: Vec<_> = sources.files().filter(is_of_them).collect();
    let others: Vec<_> = others.par_iter().filter_map(|&id| Page::read(scope, id)).collect();
    let is_taken = |page: &&Page| sources.by_path(sources.path(page.file)) == Some(page.file);
    let mut maps = Vec::new();
    let mut findings = Vec::new();
    for name in names {
        let is_its = |page: &&Page| page.at.map == name;
        let mut pages: Vec<_> = own
            .iter()
            .map(Arc::as_ref)
            .chain(others.iter().filter(is_taken))
            .filter(is_its)
            .collect();
        pages.sort_by_cached_key(|page| sources.path(page.file).to_ascii_lowercase());
        let map = Map::new(&shared, pages);
        let mut found = map.findings();
        // What the map has wrong without the mod too is dropped, or only noted.
        let top_own = own.iter().map(|page| page.file).min();
        let mut paths = HashSet::new();
        let beneath = others.iter().filter(is_its).filter(|page| Some(page.file) > top_own);
        let beneath: Vec<_> = beneath
            .filter(|page| paths.insert(sources.path(page.file).to_ascii_lowercase()))
            .collect();
        if !beneath.is_empty() {
            let is_the_games =
                beneath.iter().all(|page| scope.standing(page.file) == Standing::Game);
            let before: HashSet<_> = Map::new(&shared, beneath)
                .findings()
                .into_iter()
                .map(|old| (old.kind, old.name))
                .collect();
            let is_old = |finding: &Finding| before.contains(&(finding.kind, finding.name.clone()));
            found.retain(|finding| !is_the_games || !is_old(finding));
            for finding in found.iter_mut().filter(|finding| is_old(finding)) {
                finding.severity = Severity::Note;
                finding.message += "; the map has this without your files too";
            }
        }
        findings.extend(found);
        maps.push(map);
    }
    findings.extend(quests_of_scripts(scope, &maps, scripts));
    findings
}
