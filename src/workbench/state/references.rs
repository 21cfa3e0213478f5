//! The list of open screenshots and films, each with its picture and what was found in it.

use crate::formats::picture::Picture;
use crate::machine::route::Route;
use crate::matching::Matched;
use crate::project::Reference;
use crate::sources::watch::Plan;
use crate::workbench::listed::{Listed, Subject, stamp_of};
use crate::workbench::watching::Watching;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A folder of screenshots would take gigabytes.
const MOST_PICTURES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryId(u32);

/// None while it is being read.
type Read = Option<Result<Arc<Picture>, String>>;

pub struct Entry {
    pub id: EntryId,
    pub listed: Listed,
    pub matched: Option<Arc<Matched>>,
}

/// What is on show, as far as it decides which reference lies over it.
#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    Menu { screen: String, route: Route },
    Object(String),
}

#[derive(Default)]
pub struct References {
    /// The last that was used comes last.
    entries: Vec<Entry>,
    next_id: u32,
    game: Option<String>,
    /// The last match, for wherever no reference lies.
    latest: Option<Arc<Matched>>,
    pictures: Vec<(PathBuf, Read)>,
    watching: Watching,
    watched: Vec<PathBuf>,
}

impl Entry {
    fn lies_over(&self, scene: &Scene) -> bool {
        match (&self.listed.over, scene) {
            (Subject::Screen(code), Scene::Menu { screen, .. }) => code == screen,
            (Subject::Moment { route: own, .. }, Scene::Menu { route, .. }) => own == route,
            (Subject::Object(own), Scene::Object(name)) => own == name,
            _ => false,
        }
    }
}

impl References {
    pub fn new(stored: &[Listed]) -> Self {
        let mut references = Self::default();
        for listed in stored {
            references.push(listed.clone());
        }
        references.notice_changes();
        references
    }

    fn push(&mut self, listed: Listed) -> EntryId {
        self.next_id += 1;
        self.entries.push_mut(Entry { id: EntryId(self.next_id), listed, matched: None }).id
    }

    pub(super) fn store_in(&self, stored: &mut Vec<Listed>) {
        // JSON cannot hold a path that is not Unicode.
        let all = self.entries.iter().map(|entry| &entry.listed);
        let kept = all.filter(|listed| listed.reference.path.to_str().is_some());
        if !kept.clone().eq(stored.iter()) {
            *stored = kept.cloned().collect();
        }
    }

    pub(super) fn enter_game(&mut self, game: Option<String>) {
        for entry in self.entries.iter_mut().filter(|entry| entry.listed.game.is_none()) {
            entry.listed.game.clone_from(&game);
        }
        self.game = game;
    }

    fn of_this_game(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.listed.game == self.game)
    }

    /// By name, so that using one does not move it.
    pub fn list(&self) -> Vec<&Entry> {
        let mut list: Vec<_> = self.of_this_game().collect();
        list.sort_by_key(|entry| (entry.listed.reference.path.file_name(), entry.id));
        list
    }

    pub fn get(&self, id: EntryId) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn over(&self, scene: &Scene) -> Option<&Entry> {
        self.of_this_game().rfind(|entry| entry.lies_over(scene))
    }

    pub fn last_used(&self) -> Option<&Entry> {
        self.of_this_game().next_back()
    }

    /// A file is listed once for the menu, and once for each object.
    pub(super) fn find(&self, path: &Path, over: &Subject) -> Option<&Entry> {
        self.of_this_game().rfind(|Entry { listed, .. }| {
            let is_for_the_menu = !listed.over.is_an_object() && !over.is_an_object();
            listed.reference.path == path && (is_for_the_menu || listed.over == *over)
        })
    }

    /// The file's entry, which is made if there is none.
    pub(super) fn open(&mut self, reference: Reference, over: Subject) -> EntryId {
        self.find(&reference.path, &over).map(|entry| entry.id).unwrap_or_else(|| {
            let (stamp, game) = (stamp_of(&reference.path), self.game.clone());
            self.push(Listed { reference, game, over, stamp, ..Listed::default() })
        })
    }

    /// It then is the last that was used.
    pub(super) fn change(&mut self, id: EntryId, change: impl FnOnce(&mut Listed)) {
        if let Some(index) = self.entries.iter().position(|entry| entry.id == id) {
            let entry = self.entries.remove(index);
            change(&mut self.entries.push_mut(entry).listed);
        }
    }

    pub(super) fn remove(&mut self, id: EntryId) {
        let removed = self.entries.extract_if(.., |entry| entry.id == id).next();
        if removed.is_some_and(|entry| entry.matched.is_some()) {
            self.latest = None;
        }
    }

    /// The results of the reference that lies over a scene or, where none does, the last.
    pub fn matched(&self, scene: &Scene) -> Option<&Arc<Matched>> {
        self.over(scene).map_or(&self.latest, |entry| &entry.matched).as_ref()
    }

    /// Every match that still holds. One that several files share comes once for each.
    pub fn all_matched(&self) -> impl Iterator<Item = (&Listed, &Arc<Matched>)> {
        self.of_this_game().filter_map(|entry| Some((&entry.listed, entry.matched.as_ref()?)))
    }

    pub(super) fn set_matched(&mut self, paths: &[PathBuf], matched: Option<Arc<Matched>>) {
        let of_menu = self.entries.iter_mut().filter(|entry| !entry.listed.over.is_an_object());
        for entry in of_menu.filter(|entry| paths.contains(&entry.listed.reference.path)) {
            entry.matched.clone_from(&matched);
        }
        self.latest = matched;
    }

    /// Returns whether there were any.
    pub(super) fn drop_matches(&mut self) -> bool {
        let of_entries = self.entries.iter_mut().filter_map(|entry| entry.matched.take()).count();
        self.latest.take().is_some() || of_entries > 0
    }

    /// None until it has been asked for.
    pub fn picture(&self, path: &Path) -> Option<&Read> {
        self.pictures.iter().find(|(known, _)| known == path).map(|(_, read)| read)
    }

    pub(super) fn set_picture(&mut self, path: PathBuf, read: Read) {
        self.pictures.retain(|(known, _)| *known != path);
        self.pictures.insert(0, (path, read));
        self.pictures.truncate(MOST_PICTURES);
    }

    /// Forgets what was read from files that have been replaced, and gives their paths.
    pub(super) fn notice_changes(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for Entry { listed, matched, .. } in &mut self.entries {
            // One that is merely out of reach keeps its moves.
            let Some(stamp) = stamp_of(&listed.reference.path) else { continue };
            if listed.stamp.replace(stamp).is_some_and(|old| old != stamp) {
                listed.moves.clear();
                *matched = None;
                self.latest = None;
                changed.push(listed.reference.path.clone());
            }
        }
        self.pictures
            .retain(|(path, read)| !changed.contains(path) && !matches!(read, Some(Err(_))));
        changed
    }

    /// Call every frame. Returns whether any of the files may have changed.
    pub(super) fn watch(&mut self, ctx: &egui::Context) -> bool {
        let mut paths: Vec<_> =
            self.of_this_game().map(|entry| &entry.listed.reference.path).collect();
        paths.sort();
        if !paths.iter().copied().eq(&self.watched) {
            self.watched = paths.into_iter().cloned().collect();
            // Where nothing can be watched, F5 still notices a change.
            _ = self
                .watching
                .follow(Plan::of_files(self.watched.iter().map(PathBuf::as_path)), ctx);
        }
        self.watching.has_seen_a_change()
    }
}
