//! Texture sets. In the name of a terrain node's texture, `_xxx_` stands for a set that each
//! placement of the node chooses.

use super::Content;
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const ANY_SET: &str = "_xxx_";
/// The commonest in the game's maps.
const USUAL: &str = "grs01";

/// What stands before and after the set, in lower case.
fn around_the_set(texture: &str) -> Option<(String, String)> {
    let texture = texture.to_ascii_lowercase();
    let (head, tail) = texture.split_once(ANY_SET)?;
    Some((format!("{head}_"), format!("_{tail}")))
}

fn set_between<'a>((head, tail): &(String, String), name: &'a str) -> Option<&'a str> {
    let set = name.strip_prefix(head)?.strip_suffix(tail)?;
    (!set.is_empty() && !set.contains('_') && set != "xxx").then_some(set)
}

/// The name that a texture has in a set. None if it is the same in all.
pub fn name_in(set: &str, texture: &str) -> Option<String> {
    around_the_set(texture).map(|(head, tail)| format!("{head}{set}{tail}"))
}

/// The set in which a texture has this lower-case name.
pub fn set_that_gives<'a>(texture: &str, name: &'a str) -> Option<&'a str> {
    set_between(&around_the_set(texture)?, name)
}

impl Content {
    /// The sets that the sources have any texture of a node in: the usual one, then the most complete.
    pub fn texture_sets(&self, mesh: &Mesh) -> Vec<String> {
        if mesh.terrain.is_none() {
            return Vec::new();
        }
        let patterns: Vec<_> =
            mesh.textures.iter().filter_map(|name| around_the_set(name)).collect();
        let mut counts = BTreeMap::<_, usize>::new();
        for name in self.sources().stems() {
            if let Some(set) = patterns.iter().find_map(|pattern| set_between(pattern, name))
                && self.file(Kind::Texture, name).is_some()
            {
                *counts.entry(set).or_default() += 1;
            }
        }
        let mut sets: Vec<_> = counts.into_iter().collect();
        sets.sort_by_key(|&(set, count)| (set != USUAL, Reverse(count)));
        sets.into_iter().map(|(set, _)| set.into()).collect()
    }

    /// For a node that no map places: the usual set, or else its names as they are, or else any set.
    pub fn likeliest_set<'a>(&self, mesh: &Mesh, sets: &'a [String]) -> Option<&'a String> {
        let exists_unchanged = |name: &String| {
            around_the_set(name).is_some() && self.file(Kind::Texture, name).is_some()
        };
        sets.first().filter(|&set| set == USUAL || !mesh.textures.iter().any(exists_unchanged))
    }
}
