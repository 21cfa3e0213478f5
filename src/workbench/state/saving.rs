//! Saving the user's work to a machine file, and taking it out again.

use super::State;
use crate::disk;
use crate::machine::file::MachineFile;
use crate::project::changes::{self, Change, Standing, What};
use crate::project::machine_edits;
use crate::workbench::command::{Command, FileAction};
use anyhow::{Context, Result};
use std::path::Path;
use std::sync::Arc;

impl State {
    fn machine_file(&self) -> Result<Arc<MachineFile>> {
        Ok(self.builder().context("nothing is open")?.machine.file.clone())
    }

    pub fn has_unsaved_work(&self) -> bool {
        // Between saving and reloading, the options are ahead of the file that is in use.
        let builder = self.builder().filter(|_| !self.loading.is_under_way());
        builder.is_some_and(|builder| {
            !changes::unsaved(&builder.machine.file, &self.project.view).is_empty()
        })
    }

    pub fn title(&self) -> String {
        let game = self.loading.open().and_then(|open| open.title.clone());
        let file = self.loading.asked().machine.as_deref().map(disk::file_name);
        let unsaved = self.has_unsaved_work().then(|| "unsaved changes".into());
        let parts: Vec<_> =
            game.into_iter().chain(file).chain(unsaved).chain(["Siegescope".into()]).collect();
        crate::formats::text::printable(&parts.join(" - "))
    }

    pub(super) fn is_machine_file(&self, path: &Path) -> bool {
        self.work.owner().machine.clone().is_some_and(|open| disk::is_same_file(&open, path))
    }

    /// To the open machine file; with none, it asks for a name.
    pub(super) fn save(&mut self) -> Result<()> {
        match self.work.owner().machine.clone() {
            Some(path) => self.save_machine(&path),
            None => {
                self.apply(Command::Ask(FileAction::Machine));
                Ok(())
            }
        }
    }

    /// Starts from what is on disk now, so that what another window or an editor saved stays.
    fn rewrite(
        &mut self,
        path: &Path,
        change: impl FnOnce(&MachineFile) -> Result<String>,
    ) -> Result<()> {
        let _lock = disk::lock(&self.project.home);
        let file = if self.is_machine_file(path) {
            MachineFile::load(Some(path))
                .context("mend the machine file first, or save under another name")?
                .into()
        } else {
            self.machine_file()?
        };
        let text = change(&file)?;
        disk::save_text(path, &text)?;
        self.saved_text = Some(text);
        self.work.saved_into(disk::absolute(path));
        self.apply(Command::UseMachineFile(Some(disk::absolute(path))));
        Ok(())
    }

    pub(super) fn save_machine(&mut self, path: &Path) -> Result<()> {
        let builder = self.builder().context("nothing is open")?.clone();
        let view = self.project.view.clone();
        let saved =
            self.rewrite(path, |file| machine_edits::with_work(file, &view, &builder.machine));
        self.quitting.save_error = saved.as_ref().err().map(|error| format!("{error:#}"));
        saved?;
        // The rest is in the file now, where undoing could not reach it.
        self.project.view.overrides = view.overrides.unsavable(&builder.machine.file);
        self.work.forget_history();
        self.project.settings.remember(&disk::absolute(path));
        self.say(format!("Saved {}", path.display()));
        Ok(())
    }

    pub(super) fn revert(&mut self, change: Change) -> Result<()> {
        let mut view = self.project.view.clone();
        if let (Standing::Saved, What::Override(one)) = (change.standing, &change.what) {
            let path = self.work.owner().machine.clone().context("no machine file is open")?;
            self.rewrite(&path, |file| machine_edits::without(file, one))?;
            // Undoing brings it back, as an unsaved change.
            view.overrides.restore(one);
            self.work.push_undo(view.overrides);
        } else {
            changes::revert(&change.what, &*self.machine_file()?, &mut view);
            *self.project.view.menu_options_mut() = view.menu_options().clone();
            self.edit(view.overrides);
        }
        Ok(())
    }
}
