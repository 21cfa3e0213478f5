//! Keeps the work in progress and the settings on disk, and brings the work back when its owner does.

use super::State;
use super::loading::Waiting;
use super::work::{self, take_edits};
use crate::disk;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, Switches, ViewFile};
use crate::sources::Opening;
use crate::workbench::settings::Settings;
use crate::workbench::work_files::{self, Owner};
use anyhow::{Context, Result};

/// The least time between two writes, and so the most that a crash can lose.
const INTERVAL_SECS: f64 = 1.0;

pub struct Autosave {
    /// As of the last try, so that one that fails is not repeated every second.
    settings: Settings,
    /// As of the last write that worked.
    saved_settings: Settings,
    /// By the window's clock.
    next_write: f64,
}

impl Autosave {
    pub fn new(settings: &Settings) -> Self {
        Self { settings: settings.clone(), saved_settings: settings.clone(), next_write: 0.0 }
    }
}

impl State {
    /// Takes up the last window's work. Call it once the command line has said what it wants open.
    pub(super) fn resume(&mut self, names_a_view: bool) -> Result<()> {
        let Some(mut kept) = self.work.resume()? else { return Ok(()) };
        let asked = self.loading.asked().opening.clone();
        let has_work = work_files::is_worth_keeping(&kept);
        // The demo that stood in for a missing game gives way once there is one.
        if !asked.demo && asked.paths.is_empty() && (has_work || !kept.sources.paths.is_empty()) {
            let without = [&kept.sources.without[..], &asked.without].concat();
            let game = asked.game.or(kept.sources.game);
            self.loading.ask_for_sources(Opening { without, game, ..kept.sources.clone() });
        }
        self.use_default_sources_if_none();
        if names_a_view {
            return if has_work { work_files::stash(&self.project.home, kept) } else { Ok(()) };
        }
        let asked = &self.loading.asked().opening;
        if (asked.demo, &asked.paths) != (kept.sources.demo, &kept.sources.paths) {
            kept.view = kept.view.elsewhere(Route::default(), None);
            kept.selection = Default::default();
        }
        // The settings have the references, and know which game each belongs to.
        kept.reference = None;
        self.loading.suggest_machine(kept.machine.clone());
        self.project.view.overrides = kept.view.overrides.clone();
        if self.notice.is_none() && kept.view.overrides != Default::default() {
            self.say(
                "Your changes from last time are back. Edit > List my changes shows them.".into(),
            );
        }
        self.loading.wait_first(Waiting::Resumed(kept.into()));
        Ok(())
    }

    /// If `to` is another owner, shelves the edits of `file`, and gives it those that waited for `to`.
    pub(super) fn hand_over(
        &mut self,
        file: &mut ViewFile,
        has_edits: bool,
        to: Owner,
        new: &FrameBuilder,
    ) -> Result<()> {
        let old = self.work.owner().clone();
        if old.is(&to) {
            self.work.adopt(to);
            return Ok(());
        }
        let is_another_game = old.has_another_game_than(&to);
        if let Some(game) = old.game.filter(|_| is_another_game) {
            self.project.settings.note_machine_of(game, old.machine.clone());
        }
        let left = has_edits.then(|| file.clone());
        let returning = self.work.hand_over(to, left, !self.loading.awaits_a_named_view())?;
        if returning.is_some() {
            self.say("Your unsaved edits of this game and machine file are back.".into());
        } else if is_another_game && (has_edits || old.machine.is_some()) {
            self.say("Your edits and screenshots stay with the game that they were made on, and come back with it.".into());
        } else if has_edits {
            let name =
                old.machine.as_deref().map_or("the built-in machine".into(), disk::file_name);
            self.say(format!(
                "Your unsaved edits stay with {name}, and come back when you open it."
            ));
        }
        let mut returning = returning.unwrap_or_else(work::none);
        returning.follow(&new.machine.file.projection);
        take_edits(&mut file.view, &returning.view);
        file.baseline = None;
        self.project.view.overrides = file.view.overrides.clone();
        Ok(())
    }

    pub(super) fn work_file(&self) -> ViewFile {
        let saved = self.builder().map(|builder| &builder.machine.file.projection);
        let mut file = ViewFile {
            baseline: saved.map(|saved| Switches { lit: saved.lit, depth: saved.depth }),
            game: self.work.owner().game.clone(),
            ..self.view_file()
        };
        if let Some(absent) = self.loading.absent() {
            file.view = absent.view_with_edits_of(&file.view);
        }
        file
    }

    /// While sources load, nothing says which of it has been saved.
    pub(super) fn may_have_unsaved_work(&self) -> bool {
        self.has_unsaved_work()
            || (self.loading.is_under_way() && work_files::is_worth_keeping(&self.work_file()))
    }

    /// Call before a view takes the place of this one.
    pub(super) fn stash_work(&self) -> Result<()> {
        if self.may_have_unsaved_work() {
            work_files::stash(&self.project.home, self.work_file())
                .context("your unsaved work cannot be kept")?;
        }
        Ok(())
    }

    /// Without what changes by itself. None while the view is still on its way.
    fn work_in_progress(&self) -> Option<ViewFile> {
        let is_coming = self.loading.awaits_a_view();
        let mut file = self.derived.as_ref().filter(|_| !is_coming).map(|_| self.work_file())?;
        file.view.time.take_if(|_| self.playback.is_playing());
        file.view.lift_mouse();
        Some(file)
    }

    fn write_work(&mut self, work: Option<ViewFile>) -> Result<()> {
        let settings = &self.project.settings;
        self.autosave.settings = settings.clone();
        let saved = &mut self.autosave.saved_settings;
        let merged = if saved == settings {
            Ok(())
        } else {
            settings.save_changes(saved, &self.project.home).map(|()| *saved = settings.clone())
        };
        work.map_or(Ok(()), |file| self.work.write(file)).and(merged)
    }

    /// Call every frame.
    pub fn keep(&mut self, now: f64) {
        self.references.store_in(&mut self.project.settings.references);
        let work = self.work_in_progress().filter(|file| !self.work.has_written(file));
        if work.is_none() && self.project.settings == self.autosave.settings {
            return;
        }
        if now < self.autosave.next_write {
            let wait = (self.autosave.next_write - now) as f32;
            return self.jobs.spawner.ctx.request_repaint_after_secs(wait);
        }
        self.autosave.next_write = now + INTERVAL_SECS;
        self.write_work(work).unwrap_or_else(|error| self.fail(&error));
    }

    pub fn keep_now(&mut self) -> Result<()> {
        self.references.store_in(&mut self.project.settings.references);
        self.write_work(self.work_in_progress())
    }
}
