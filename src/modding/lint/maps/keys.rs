//! Misspelt keys in the files of a map that people edit by hand.

use super::super::near::Likeness;
use super::super::scope::Scope;
use super::super::{Finding, FindingKind};
use crate::content::maps::{self, Whereabouts};
use crate::formats::gas::Document;
use crate::sources::{FileId, Place};
use std::collections::BTreeMap;

/// The keys of a map's own blocks that the game's text never has, though it has a near one.
pub fn odd_keys(scope: &Scope, file: FileId, document: &Document) -> Vec<Finding> {
    let is_edited_by_hand = |at: Whereabouts| {
        !at.places_objects()
            && !["index/", "terrain_nodes/", "editor/"]
                .iter()
                .any(|made| at.inside.starts_with(made))
    };
    let mut first_lines = BTreeMap::new();
    if Whereabouts::of(scope.sources, file).is_some_and(is_edited_by_hand) {
        document.root.each_value(&mut String::new(), &mut |path, _, line| {
            let key = path.rsplit(':').next().unwrap_or(path).trim_end_matches('*');
            if !first_lines.contains_key(key) {
                first_lines.insert(key.to_owned(), line);
            }
        });
    }
    let finding = |(key, line): (String, usize)| {
        if scope.game_names(&key)
            || maps::known_keys().any(|known| known == key)
            || key.contains(char::is_numeric)
        {
            return None;
        }
        let distance = |known: &&str| strsim::osa_distance(&key, known);
        let near = maps::known_keys()
            .min_by_key(distance)
            .filter(|near| distance(near) <= near.len() / 5)?;
        let message = format!("the game's text never has the key {key}");
        let finding =
            scope.finding(FindingKind::Unknown, &key, Place { file, line: Some(line) }, message);
        Some(finding.suggesting(Some((near.into(), Likeness::Sure))).into_a_doubt())
    };
    first_lines.into_iter().filter_map(finding).collect()
}
