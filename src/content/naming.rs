//! The naming key: the game does not search for art, but works out its folder from its name.

use crate::formats::nnk;
use crate::sources::{FileId, Place, Problems, Sources};
use std::cmp::Reverse;
use std::collections::HashMap;

/// Every key file of the sources, as one table of sub-folders by prefix.
#[derive(Default)]
pub struct NamingKey(HashMap<String, String>);

/// The game's own keys come first, the newest leading. Its order is unknown, so this is our choice.
fn key_files(sources: &Sources) -> Vec<FileId> {
    let name = |id: &FileId| sources.path(*id).to_ascii_lowercase();
    let is_key = |id: &FileId| name(id).ends_with(".nnk") && name(id).matches('/').count() == 2;
    let (mut stock, mut added): (Vec<_>, Vec<_>) = sources
        .winners_under("/art/")
        .filter(is_key)
        .partition(|id| name(id).starts_with("/art/namingkey"));
    stock.sort_by_key(|id| Reverse(name(id)));
    added.sort_by_key(name);
    [stock, added].concat()
}

impl NamingKey {
    pub fn read(sources: &Sources, problems: &mut Problems) -> Self {
        let mut table = HashMap::new();
        for file in key_files(sources) {
            let key = match sources.read(file) {
                Ok(bytes) => nnk::read(&bytes),
                Err(problem) => {
                    problems.add(problem);
                    continue;
                }
            };
            for (line, fault) in key.faults {
                problems.warn_at(sources, Place { file, line: Some(line) }, fault);
            }
            for branch in key.branches {
                table.entry(branch.prefix).or_insert(branch.folder);
            }
        }
        Self(table)
    }

    /// In lower case, from `/`. None if the key does not know how the name starts.
    pub fn folder(&self, name: &str) -> Option<String> {
        let name = name.to_ascii_lowercase();
        let (first, _) = name.split_once('_').filter(|(first, _)| self.0.contains_key(*first))?;
        let root = matches!(first, "a" | "b" | "m" | "t").then_some("art");
        // The whole name counts too: `m_c_eam_hg` lies in the folder of the prefix `M_C_EAM_HG`.
        let ends = name.match_indices('_').map(|(end, _)| end).chain([name.len()]);
        let steps = ends.filter_map(|end| self.0.get(&name[..end]));
        let steps = root.into_iter().chain(steps.map(String::as_str));
        Some(format!("/{}", steps.filter(|step| !step.is_empty()).collect::<Vec<_>>().join("/")))
    }
}
