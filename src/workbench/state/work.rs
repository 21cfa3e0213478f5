//! The user's unsaved edits: whose they are, their undo, and the file that keeps them.

use crate::project::{Overrides, Switches, View, ViewFile};
use crate::workbench::work_files::{self, Owner, Slot};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

pub struct Work {
    home: PathBuf,
    slot: Slot,
    /// What the slot was last given.
    written: Option<ViewFile>,
    owner: Owner,
    undo: Vec<Overrides>,
    redo: Vec<Overrides>,
    /// A drag is one edit, however many frames it lasts.
    is_mid_edit: bool,
}

/// Takes over all that a machine file can hold.
pub fn take_edits(view: &mut View, from: &View) {
    view.overrides = from.overrides.clone();
    let options = view.menu_options_mut();
    options.scale = from.menu_options().scale;
    options.lit = from.menu_options().lit;
    options.depth = from.menu_options().depth;
}

impl Work {
    pub fn new(home: &Path) -> Self {
        Self {
            home: home.into(),
            slot: Slot::claim(home),
            written: None,
            owner: Owner::default(),
            undo: Vec::new(),
            redo: Vec::new(),
            is_mid_edit: false,
        }
    }

    pub fn owner(&self) -> &Owner {
        &self.owner
    }

    /// What the last window left, which then is this one's.
    pub(super) fn resume(&mut self) -> Result<Option<ViewFile>> {
        let kept = self.slot.read(&self.home)?;
        self.owner = kept.as_ref().map(Owner::of).unwrap_or_default();
        Ok(kept)
    }

    /// The edits have gone into that machine file, so opening it is no change of owner.
    pub(super) fn saved_into(&mut self, machine: PathBuf) {
        self.owner.machine = Some(machine);
    }

    /// Shelves `left`, the old owner's edits if it has any. With `takes_up`, gives those that waited for
    /// the new one.
    pub(super) fn hand_over(
        &mut self,
        to: Owner,
        left: Option<ViewFile>,
        takes_up: bool,
    ) -> Result<Option<ViewFile>> {
        if let Some(left) = left {
            work_files::shelve(&self.home, &self.owner, left)
                .context("your unsaved edits cannot be kept apart")?;
        }
        self.adopt(to);
        self.forget_history();
        if takes_up { work_files::unshelve(&self.home, &self.owner) } else { Ok(None) }
    }

    /// For edits that stay in the view.
    pub(super) fn adopt(&mut self, owner: Owner) {
        self.owner = Owner { game: owner.game.or(self.owner.game.take()), ..owner };
    }

    /// What the last edit replaced.
    pub fn before_the_last_edit(&self) -> Option<&Overrides> {
        self.undo.last()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub(super) fn edit(&mut self, overrides: &mut Overrides, new: Overrides) {
        if new != *overrides {
            let old = std::mem::replace(overrides, new);
            if !std::mem::replace(&mut self.is_mid_edit, true) {
                self.undo.push(old);
            }
            self.redo.clear();
        }
    }

    pub(super) fn end_edit(&mut self) {
        self.is_mid_edit = false;
    }

    pub(super) fn push_undo(&mut self, old: Overrides) {
        self.undo.push(old);
        self.redo.clear();
    }

    pub(super) fn undo(&mut self, overrides: &mut Overrides) {
        if let Some(old) = self.undo.pop() {
            self.redo.push(std::mem::replace(overrides, old));
        }
    }

    pub(super) fn redo(&mut self, overrides: &mut Overrides) {
        if let Some(new) = self.redo.pop() {
            self.undo.push(std::mem::replace(overrides, new));
        }
    }

    pub(super) fn forget_history(&mut self) {
        self.undo.clear();
        self.redo.clear();
    }

    /// What other windows, and views that were replaced, left unsaved.
    pub fn of_others(&self) -> Vec<PathBuf> {
        let mut paths = work_files::files(&self.home);
        paths.retain(|path| *path != self.slot.path);
        paths
    }

    pub(super) fn has_written(&self, file: &ViewFile) -> bool {
        self.written.as_ref() == Some(file)
    }

    pub(super) fn write(&mut self, file: ViewFile) -> Result<()> {
        file.clone().save(&self.slot.path).context("your work in progress is not being kept")?;
        self.written = Some(file);
        Ok(())
    }
}

/// Work that has no edits, and so follows any machine file.
pub fn none() -> ViewFile {
    ViewFile { baseline: Some(Switches::default()), ..ViewFile::default() }
}
