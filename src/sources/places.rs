//! Finds folders by name, whatever their case.

use std::path::{Path, PathBuf};

/// Everything at `pattern` below `root`, sorted. A part that ends in `*` is a prefix.
/// There may be several even without one: Linux keeps `Maps` and `maps` apart.
pub fn matching(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let step = |folders: Vec<PathBuf>, part: &str| {
        let part = part.to_lowercase();
        let fits = |name: String| {
            part.strip_suffix('*').map_or(name == part, |start| name.starts_with(start))
        };
        let children = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let found =
            children.filter(|child| fits(child.file_name().to_string_lossy().to_lowercase()));
        found.map(|child| child.path()).collect()
    };
    let mut found = pattern.split('/').fold(vec![root.to_owned()], step);
    found.sort();
    found
}

/// A child of a folder. One that is there in another case is taken, since the game would not tell them apart.
pub fn as_spelt_on_disk(folder: PathBuf, name: String) -> PathBuf {
    matching(&folder, &name).into_iter().next().unwrap_or_else(|| folder.join(name))
}

pub fn matching_any(root: &Path, patterns: &[&str]) -> Vec<PathBuf> {
    patterns.iter().flat_map(|pattern| matching(root, pattern)).collect()
}
