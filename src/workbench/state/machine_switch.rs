//! Unsaved edits belong to the machine file that they were made on, and never follow to another.

use super::State;
use crate::disk;
use crate::machine::file::ProjectionSettings;
use crate::project::{Overrides, Switches, View, ViewFile, changes};
use crate::workbench::work;
use anyhow::{Context, Result};
use std::path::Path;

/// None is the built-in one.
pub(super) fn is_same_machine(a: Option<&Path>, b: Option<&Path>) -> bool {
    a == b || a.zip(b).is_some_and(|(a, b)| disk::is_same_file(a, b))
}

/// Takes over all that a machine file can hold.
fn take_edits(view: &mut View, from: &View) {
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
    fn unshelve_edits(&mut self) -> Result<Option<ViewFile>> {
        let waiting = work::unshelve(&self.project.home, self.sources.machine_path.as_deref())?;
        if waiting.is_some() {
            self.say("Your unsaved edits of this machine file are back.".into());
        }
        Ok(waiting)
    }

    /// For a start with another machine file than the last window had.
    pub(super) fn switch_kept_work(&mut self, kept: &mut ViewFile) -> Result<()> {
        if work::is_worth_keeping(kept) {
            self.shelve_edits(kept.clone())?;
        }
        let no_edits = || ViewFile { baseline: Some(Switches::default()), ..ViewFile::default() };
        let returning = self.unshelve_edits()?.unwrap_or_else(no_edits);
        take_edits(&mut kept.view, &returning.view);
        kept.baseline = returning.baseline;
        kept.machine.clone_from(&self.sources.machine_path);
        Ok(())
    }

    /// Call while the old machine file is still in use. Returns whether another is asked for.
    pub(super) fn leave_machine_file(&mut self) -> Result<bool> {
        let Some(old) = self.builder().map(|builder| builder.machine.file.clone()) else {
            return Ok(false);
        };
        if is_same_machine(
            self.sources.edited_machine().as_deref(),
            self.sources.machine_path.as_deref(),
        ) {
            return Ok(false);
        }
        if !changes::unsaved(&old, &self.project.view).is_empty() {
            self.shelve_edits(self.work_file())?;
        }
        let view = &mut self.project.view;
        view.overrides = Overrides { rows: Default::default(), ..view.overrides.unsavable(&old) };
        *view.menu_options_mut() = old.projection.applied_to(view.menu_options());
        self.project.undo.clear();
        self.project.redo.clear();
        Ok(true)
    }

    /// Brings back the edits that waited for the new machine file, unless a view brings its own.
    pub(super) fn enter_machine_file(&mut self, projection: &ProjectionSettings) -> Result<()> {
        if !self.sources.awaits_a_view()
            && let Some(mut returning) = self.unshelve_edits()?
        {
            returning.follow(projection);
            take_edits(&mut self.project.view, &returning.view);
        }
        Ok(())
    }
}
