//! Unsaved edits belong to the machine file that they were made on, and never follow to another.

use super::State;
use crate::disk;
use crate::project::{Overrides, View, ViewFile, changes};
use crate::workbench::work;
use anyhow::{Context, Result};
use std::path::Path;

/// None is the built-in one.
pub(super) fn is_same_machine(a: Option<&Path>, b: Option<&Path>) -> bool {
    a == b || a.zip(b).is_some_and(|(a, b)| disk::is_same_file(a, b))
}

/// Takes over all that a machine file can hold.
pub(super) fn take_edits(view: &mut View, from: &View) {
    view.overrides = from.overrides.clone();
    let options = view.menu_options_mut();
    options.scale = from.menu_options().scale;
    options.lit = from.menu_options().lit;
    options.depth = from.menu_options().depth;
}

impl State {
    /// Keeps `left` for when its machine file is open again.
    fn shelve_edits(&mut self, left: ViewFile) -> Result<()> {
        let name = left.machine.as_deref().map_or("the built-in machine".into(), disk::file_name);
        work::shelve(&self.project.home, left)
            .with_context(|| format!("your unsaved edits of {name} cannot be kept apart"))?;
        self.say(format!("Your unsaved edits stay with {name}, and come back when you open it."));
        Ok(())
    }

    /// Those that waited for the machine file that is now asked for.
    fn unshelve_edits(&mut self) -> Result<Option<View>> {
        let waiting = work::unshelve(&self.project.home, self.sources.machine_path.as_deref())?;
        if waiting.is_some() {
            self.say("Your unsaved edits of this machine file are back.".into());
        }
        Ok(waiting.map(|file| file.view))
    }

    /// For a start with another machine file than the last window had.
    pub(super) fn switch_kept_work(&mut self, kept: &mut ViewFile) -> Result<()> {
        if work::is_worth_keeping(kept) {
            self.shelve_edits(kept.clone())?;
        }
        take_edits(&mut kept.view, &View::default());
        if let Some(returning) = self.unshelve_edits()? {
            kept.machine.clone_from(&self.sources.machine_path);
            take_edits(&mut kept.view, &returning);
        }
        Ok(())
    }

    /// Call while the old builder is still open. Returns the edits that the new one is to have.
    pub(super) fn switch_machine_file(&mut self) -> Result<Option<View>> {
        let Some(open) = &self.sources.open else { return Ok(None) };
        if is_same_machine(open.machine_path.as_deref(), self.sources.machine_path.as_deref()) {
            return Ok(None);
        }
        let old = open.builder.machine.file.clone();
        if !changes::unsaved(&old, &self.project.view).is_empty() {
            self.shelve_edits(ViewFile { machine: open.machine_path.clone(), ..self.view_file() })?;
        }
        let view = &mut self.project.view;
        view.overrides = Overrides { rows: Default::default(), ..view.overrides.unsavable(&old) };
        *view.menu_options_mut() = old.projection.applied_to(view.menu_options());
        self.project.undo.clear();
        self.project.redo.clear();
        self.unshelve_edits()
    }
}
