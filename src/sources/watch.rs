//! Tells when watched files or folders have changed and then gone quiet.

use super::game::FOLDERS;
use super::{Opening, Sources, Tier};
use crate::disk;
use crate::formats::Kind;
use anyhow::Result;
use notify::{RecursiveMode, Watcher};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// A tank is written in many pieces; wait for the last.
const QUIET: Duration = Duration::from_millis(250);
/// An editor saves a text at one go.
const QUIET_AFTER_TEXT: Duration = Duration::from_millis(80);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// Files and loose folders.
    paths: BTreeSet<PathBuf>,
    /// A game writes logs and saves, so only the folders of its sources matter.
    games: BTreeSet<PathBuf>,
    /// Each is watched once: on macOS a second call cancels the first one's recursion.
    folders: BTreeMap<PathBuf, RecursiveMode>,
}

/// With links followed, as events name it, even if its last parts are missing just now.
fn resolved(path: &Path) -> PathBuf {
    let path = disk::absolute(path);
    path.canonicalize().unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => resolved(parent).join(name),
        None => path.clone(),
    })
}

impl Plan {
    pub fn new(opening: &Opening, sources: &Sources, machine_file: Option<&Path>) -> Self {
        let roots =
            sources.games.iter().flat_map(|game| game.documents.iter().chain([&game.folder]));
        let games: BTreeSet<_> = roots.map(|root| resolved(root)).collect();
        // A source may be a link to somewhere outside the folder that it was found in.
        let found = sources.list.iter().filter(|source| source.tier > Tier::Demo);
        let named = found.map(|source| &source.path).chain(&opening.paths).map(PathBuf::as_path);
        let paths: BTreeSet<_> =
            named.chain(machine_file).map(resolved).filter(|path| !games.contains(path)).collect();
        Self::of(paths, games)
    }

    pub fn of_files<'a>(files: impl Iterator<Item = &'a Path>) -> Self {
        Self::of(files.map(resolved).collect(), BTreeSet::new())
    }

    fn of(paths: BTreeSet<PathBuf>, games: BTreeSet<PathBuf>) -> Self {
        let trees: Vec<_> = paths.iter().chain(&games).filter(|path| path.is_dir()).collect();
        let mut folders = BTreeMap::new();
        for path in paths.iter().chain(&games) {
            if trees.iter().any(|&tree| path != tree && path.starts_with(tree)) {
                continue;
            }
            if path.is_dir() {
                folders.insert(path.clone(), RecursiveMode::Recursive);
            } else if let Some(above) = path.ancestors().find(|above| above.is_dir()) {
                // Editors save by renaming over the file, which only its folder sees.
                folders.insert(above.into(), RecursiveMode::NonRecursive);
            }
        }
        Self { paths, games, folders }
    }

    fn matters(&self, changed: &Path) -> bool {
        let inside = |root: &PathBuf| {
            let parts = changed.strip_prefix(root).ok()?.iter();
            let parts: Vec<_> = parts.map(|part| part.to_string_lossy().to_lowercase()).collect();
            // Hidden files are not sources.
            parts.iter().all(|part| !part.starts_with('.')).then_some(parts)
        };
        let holds_sources =
            |top: &String| FOLDERS.contains(&&top[..]) || Kind::of(top) == Kind::Tank;
        self.paths.iter().any(|path| inside(path).is_some() || path.starts_with(changed))
            || self
                .games
                .iter()
                .filter_map(inside)
                .any(|parts| parts.first().is_none_or(holds_sources))
    }
}

/// Watches until dropped.
pub struct Watch {
    plan: Plan,
    /// A watched folder was removed, and one made in its place is not watched.
    has_lapsed: Arc<AtomicBool>,
    _watcher: notify::RecommendedWatcher,
}

impl Watch {
    pub fn start(plan: Plan, changed: impl Fn() + Send + 'static) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let has_lapsed = Arc::new(AtomicBool::new(false));
        let ours = plan.clone();
        let lapse = has_lapsed.clone();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                let event = match event {
                    // Our own reads show up as accesses.
                    Ok(event) if event.kind.is_access() => return,
                    Ok(event) if !event.need_rescan() => event,
                    // Events were lost, and any of them may have mattered.
                    _ => {
                        _ = sender.send(QUIET);
                        return;
                    }
                };
                if event.kind.is_remove()
                    && event.paths.iter().any(|path| ours.folders.contains_key(path))
                {
                    lapse.store(true, Relaxed);
                }
                if let Some(path) = event.paths.iter().rfind(|path| ours.matters(path)) {
                    let is_text = Kind::of(&disk::file_name(path)).is_text();
                    _ = sender.send(if is_text { QUIET_AFTER_TEXT } else { QUIET });
                }
            })?;
        for (folder, &mode) in &plan.folders {
            watcher.watch(folder, mode)?;
        }
        std::thread::spawn(move || {
            while let Ok(mut quiet) = events.recv() {
                while let Ok(next) = events.recv_timeout(quiet) {
                    quiet = next;
                }
                changed();
            }
        });
        Ok(Self { plan, has_lapsed, _watcher: watcher })
    }

    /// A watch that still serves is kept, since notify leaks handles on Windows.
    pub fn serves(&self, plan: &Plan) -> bool {
        let is_known = |path: &PathBuf| self.plan.matters(path);
        !self.has_lapsed.load(Relaxed)
            && (&self.plan.folders, &self.plan.games) == (&plan.folders, &plan.games)
            && plan.paths.iter().all(is_known)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{folder, tank};

    #[test]
    fn a_folder_is_watched_once_and_a_games_logs_do_not_matter() {
        let bytes = tank(0, &[]);
        let game = folder(&[("Resources/a.dsres", &bytes), ("Resources/b.dsres", &bytes)]);
        let root = resolved(game.path());
        let opening = Opening { paths: vec![root.clone()], ..Opening::default() };
        let sources = Sources::open(&opening, None, &Default::default());
        let plan = Plan::new(&opening, &sources, Some(&root.join("m.toml")));
        assert_eq!(Vec::from_iter(&plan.folders), [(&root, &RecursiveMode::Recursive)]);
        let matters = ["m.toml", "new.dsres", "Mods/new.dsres", "log.txt", "Mods/.part"]
            .map(|path| plan.matters(&root.join(path)));
        assert_eq!(matters, [true, true, true, false, false]);
    }
}
