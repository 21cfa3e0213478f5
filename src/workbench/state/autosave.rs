//! Keeps the work in progress and the settings on disk, and brings the work back at the next start.

use super::State;
use super::machine_switch;
use super::project::Project;
use super::sources::Waiting;
use crate::machine::route::Route;
use crate::project::{Switches, ViewFile};
use crate::sources::Opening;
use crate::workbench::settings::Settings;
use crate::workbench::work::{self, Slot};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

/// The least time between two writes, and so the most that a crash can lose.
const INTERVAL_SECS: f64 = 1.0;

pub struct Autosave {
    slot: Slot,
    /// As it was last written.
    work: Option<ViewFile>,
    /// As of the last try, so that one that fails is not repeated every second.
    settings: Settings,
    /// As of the last write that worked.
    saved_settings: Settings,
    /// By the window's clock.
    next_write: f64,
}

impl Autosave {
    pub fn new(home: &Path, settings: &Settings) -> Self {
        Self {
            slot: Slot::claim(home),
            work: None,
            settings: settings.clone(),
            saved_settings: settings.clone(),
            next_write: 0.0,
        }
    }
}

impl State {
    /// Takes up the last window's work. Call it once the command line has said what it wants open.
    pub(super) fn resume(&mut self, names_a_view: bool) -> Result<()> {
        let Some(mut kept) = self.autosave.slot.read(&self.project.home)? else { return Ok(()) };
        let asked = &mut self.sources.opening;
        let has_work = work::is_worth_keeping(&kept);
        // The demo that stood in for a missing game gives way once there is one.
        if !asked.demo && asked.paths.is_empty() && (has_work || !kept.sources.paths.is_empty()) {
            let without = [&kept.sources.without[..], &asked.without].concat();
            *asked =
                Opening { without, game: asked.game.or(kept.sources.game), ..kept.sources.clone() };
        }
        self.use_default_sources_if_none();
        let asked = &self.sources.opening;
        if (asked.demo, &asked.paths) != (kept.sources.demo, &kept.sources.paths) {
            let view = kept.view.elsewhere(Route::default(), None);
            kept = ViewFile {
                view,
                machine: kept.machine,
                baseline: kept.baseline,
                ..ViewFile::default()
            };
        }
        if names_a_view {
            return if has_work { work::stash(&self.project.home, kept) } else { Ok(()) };
        }
        self.sources.machine_path = self.sources.machine_path.take().or(kept.machine.clone());
        if !machine_switch::is_same_machine(
            kept.machine.as_deref(),
            self.sources.machine_path.as_deref(),
        ) {
            // If that fails the edits stay in the view, where they are at least not lost.
            self.switch_kept_work(&mut kept).unwrap_or_else(|error| self.fail(&error));
        }
        self.project.view.overrides = kept.view.overrides.clone();
        if self.notice.is_none() && kept.view.overrides != Default::default() {
            self.say(
                "Your changes from last time are back. Edit > List my changes shows them.".into(),
            );
        }
        self.sources.waiting.insert(0, Waiting::View(kept.into()));
        Ok(())
    }

    pub(super) fn work_file(&self) -> ViewFile {
        let saved = self.builder().map(|builder| &builder.machine.file.projection);
        ViewFile {
            baseline: saved.map(|saved| Switches { lit: saved.lit, depth: saved.depth }),
            ..self.view_file()
        }
    }

    /// While sources load, nothing says which of it has been saved.
    pub(super) fn may_have_unsaved_work(&self) -> bool {
        self.has_unsaved_work() || (self.is_loading() && work::is_worth_keeping(&self.work_file()))
    }

    /// Call before a view takes the place of this one.
    pub(super) fn stash_work(&self) -> Result<()> {
        if self.may_have_unsaved_work() {
            work::stash(&self.project.home, self.work_file())
                .context("your unsaved work cannot be kept")?;
        }
        Ok(())
    }

    /// What other windows, and views that were replaced, left unsaved.
    pub fn other_work(&self) -> Vec<PathBuf> {
        let mut paths = work::files(&self.project.home);
        paths.retain(|path| *path != self.autosave.slot.path);
        paths
    }

    /// Without what changes by itself. None while the view is still on its way.
    fn work_in_progress(&self) -> Option<ViewFile> {
        let is_coming = self.sources.awaits_a_view();
        let mut file = self.derived.as_ref().filter(|_| !is_coming).map(|_| self.work_file())?;
        file.view.time.take_if(|_| self.playback.playing);
        file.view.lift_mouse();
        Some(file)
    }

    fn write_work(&mut self, work: Option<ViewFile>) -> Result<()> {
        let home = &self.project.home;
        let settings = &self.project.settings;
        self.autosave.settings = settings.clone();
        let saved = &mut self.autosave.saved_settings;
        let merged = if saved == settings {
            Ok(())
        } else {
            settings.save_changes(saved, home).map(|()| *saved = settings.clone())
        };
        if let Some(file) = work {
            file.clone()
                .save(&self.autosave.slot.path)
                .context("your work in progress is not being kept")?;
            self.autosave.work = Some(file);
        }
        merged
    }

    /// Call every frame.
    pub fn keep(&mut self, now: f64) {
        let work = self.work_in_progress().filter(|file| Some(file) != self.autosave.work.as_ref());
        if work.is_none() && self.project.settings == self.autosave.settings {
            return;
        }
        if now < self.autosave.next_write {
            return self
                .jobs
                .spawner
                .ctx
                .request_repaint_after_secs((self.autosave.next_write - now) as f32);
        }
        self.autosave.next_write = now + INTERVAL_SECS;
        self.write_work(work).unwrap_or_else(|error| self.fail(&error));
    }

    pub(super) fn keep_now(&mut self) -> Result<()> {
        self.write_work(self.work_in_progress())
    }

    pub fn keep_on_quitting(&mut self) -> Result<()> {
        self.keep_now()?;
        if self.project.view == Project::first_view() {
            return Ok(());
        }
        self.view_file().save(&self.project.home.join(work::LAST_VIEW))
    }
}
