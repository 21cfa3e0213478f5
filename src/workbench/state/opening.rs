//! Opening things: sources, views and machine files.

use super::sources::{Open, Waiting};
use super::{State, files};
use crate::formats::Kind;
use crate::machine::file::{MachineFile, ProjectionSettings};
use crate::modding::gallery;
use crate::project::{FrameBuilder, Selection, ViewFile, ineffective_edits};
use crate::scene::{Draw, RenderOptions};
use crate::sources::Opening;
use crate::survey::receipts::Receipts;
use crate::workbench::command::{Command, WindowRequest};
use crate::workbench::job_result::{JobKind, JobResult, Load};
use crate::workbench::layout::Layout;
use crate::workbench::pane::Pane;
use crate::workbench::{Start, tips, work};
use crate::{disk, opening};
use anyhow::{Context, Result};
use std::path::Path;
use std::sync::Arc;

impl State {
    /// For the very first start.
    pub fn welcome(&mut self) {
        self.project.settings.tips = tips::all();
        self.sources.picks_a_part = true;
    }

    /// So that every pane shows what it is for: the last draw of a part that locks input.
    fn pick_a_part(&mut self) {
        let Some((builder, derived)) = self.builder().zip(self.derived.as_ref()) else { return };
        let is_a_panel = |draw: &&Draw| {
            builder.machine.part_of(&draw.key.part).is_some_and(|part| part.spec.panel)
        };
        if let Some(draw) =
            derived.frame.shown().filter(|draw| !draw.is_shadow).filter(is_a_panel).last()
        {
            self.focus.selection = Selection::of(&draw.key, None);
        }
    }

    pub fn start(&mut self, start: Start) {
        self.sources.opening = start.opening;
        for path in &mut self.sources.opening.paths {
            *path = disk::absolute(path);
        }
        let wanted_demo = self.sources.opening.demo;
        for path in start.paths {
            self.apply(Command::Open(path));
        }
        let names_a_view = self.sources.awaits_a_view();
        self.resume(names_a_view).unwrap_or_else(|error| self.fail(&error));
        self.sources
            .waiting
            .extend(start.boot.map(|boot| Waiting::Boot { skip_intro: boot.skip_intro }));
        self.use_default_sources_if_none();
        self.sources.opening.demo |= wanted_demo;
        self.load(self.sources.opening.clone(), false);
    }

    pub(super) fn use_default_sources_if_none(&mut self) {
        let asked = &mut self.sources.opening;
        if !asked.demo && asked.paths.is_empty() {
            let (opening, line) = opening::default_sources();
            eprintln!("{line}");
            asked.demo = opening.demo;
            asked.paths = opening.paths;
        }
    }

    /// Anything that a user can drop on the window.
    pub(super) fn open(&mut self, path: &Path) -> Result<()> {
        let path = disk::absolute(path);
        let is_file = path.metadata().with_context(|| path.display().to_string())?.is_file();
        let kind = Kind::of(&disk::file_name(&path));
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_a_film = disk::film::EXTENSIONS.iter().any(|known| extension == *known);
        if is_file && (kind == Kind::Picture || is_a_film) {
            self.when_loaded(Waiting::Reference(path.clone()));
        } else if is_file && extension == "json" {
            self.for_window.push(WindowRequest::UseLayout(Layout::load(&path)?));
        } else if is_file && kind == Kind::Other && (extension == "toml" || starts_like_ours(&path))
        {
            self.open_own_file(&path)?;
        } else {
            if is_file && kind != Kind::Tank {
                self.sources.waiting.push(Waiting::ShowFile(path.clone()));
            } else {
                self.sources.waiting.push(Waiting::Mod(path.clone()));
            }
            self.add_source(&path);
        }
        self.project.settings.remember(&path);
        Ok(())
    }

    pub(super) fn add_source(&mut self, path: &Path) {
        let mut opening = self.sources.opening.clone();
        opening.paths.retain(|known| known != path);
        opening.paths.push(path.into());
        self.load(opening, true);
    }

    /// A machine file, receipts or a view, told apart by their tables.
    fn open_own_file(&mut self, path: &Path) -> Result<()> {
        let text = disk::read_text(path)?;
        let has = |starts: &[&str]| {
            text.lines().any(|line| starts.iter().any(|start| line.trim_start().starts_with(start)))
        };
        if has(&["[[part]]", "[[screen]]"]) {
            self.sources.machine_path = Some(path.into());
            self.load(self.sources.opening.clone(), false);
        } else if has(&["[[receipt]]", "receipt ="]) {
            self.project.opened_receipts =
                Some((disk::file_name(path), Receipts::load(Some(path))?));
            self.for_window.push(WindowRequest::Reveal(Pane::Receipts));
        } else {
            let file = ViewFile::load(path)?;
            self.stash_work()?;
            work::note_opened(&self.project.home, path, &file)?;
            self.project.note_open_view(path);
            self.sources.machine_path.clone_from(&file.machine);
            let names_sources = file.sources != Opening::default();
            self.load(
                if names_sources { file.sources.clone() } else { self.sources.opening.clone() },
                false,
            );
            self.sources.waiting.push(Waiting::View(file.into()));
        }
        Ok(())
    }

    /// With `real_game_replaces_demo`, the demo is dropped if the other sources hold the whole menu.
    pub(super) fn load(&mut self, mut opening: Opening, real_game_replaces_demo: bool) {
        self.sources.opening = opening.clone();
        let last_good = self.builder().map(|builder| builder.machine.file.clone());
        // What was said of the old sources no longer holds.
        self.notice.take_if(|notice| {
            last_good.is_some() && !std::mem::take(&mut notice.outlives_a_reload)
        });
        // The first picture of the menu does not wait for thousands of other templates.
        let needs_templates = |waiting: &Waiting| match waiting {
            Waiting::ShowFile(_) => true,
            Waiting::Mod(_) => false,
            Waiting::View(file) => !file.view.shown.is_menu() || file.view.overrides.hero.is_some(),
            Waiting::Reference(_) | Waiting::Boot { .. } => false,
        };
        let is_indexed = last_good.is_some() || self.sources.waiting.iter().any(needs_templates);
        let path = self.sources.machine_path.clone();
        self.jobs.cancel(JobKind::IndexTemplates);
        self.jobs.replace(JobKind::Open, move |progress| {
            let (file, file_error) = match (MachineFile::load(path.as_deref()), last_good) {
                (Ok(file), _) => (Arc::new(file), None),
                (Err(error), Some(last_good)) => (last_good, Some(format!("{error:#}"))),
                (Err(error), None) => {
                    (Arc::new(MachineFile::load(None)?), Some(format!("{error:#}")))
                }
            };
            let open = if is_indexed { opening::open } else { opening::open_for_menu };
            let mut builder = open(&opening, file.clone(), progress)?;
            if real_game_replaces_demo && opening.demo && !builder.machine.shows_demo() {
                opening.demo = false;
                builder = open(&opening, file, progress)?;
            }
            let mut problems = builder.machine.read_everything(progress);
            problems.include(&builder.problems());
            Ok(JobResult::Loaded(
                Load { opening, builder: builder.into(), is_indexed, problems, file_error }.into(),
            ))
        });
    }

    pub(super) fn take_load(&mut self, load: Load) {
        let Load { opening, builder, is_indexed, mut problems, file_error } = load;
        if self.focus.browse_filter.root.as_ref().is_some_and(|root| !opening.paths.contains(root))
        {
            self.choose_mod(None);
        }
        if self.builder().is_none() {
            self.choose_mod(
                opening.paths.iter().rfind(|path| gallery::is_a_mod(&builder, path)).cloned(),
            );
        }
        self.sources.opening = opening;
        self.sources.machine_error = file_error;
        if let Err(error) = self.sources.watch_files(&builder, &self.jobs.spawner.ctx) {
            self.fail(&error.context("changed files will not reload by themselves; press F5"));
        }
        let sources = builder.content.sources();
        if self.builder().is_some() && self.notice.is_none() {
            let menu = if builder.machine.shows_demo() {
                " The menu's meshes are the demo's."
            } else {
                ""
            };
            self.say(format!(
                "{} files are open, from {} source(s).{menu}",
                sources.files().count(),
                sources.list.len()
            ));
        }
        self.drop_outdated_match(&builder);
        if let Some(failure) = sources.failures.first() {
            self.fail(&failure.problem().into());
        }
        if !is_indexed {
            let quick = builder.clone();
            self.jobs.start(JobKind::IndexTemplates, move |_| {
                let whole = FrameBuilder::new(
                    quick.content.with_all_templates(),
                    quick.machine.file.clone(),
                );
                // Listed here, so that the window never waits for it.
                whole.content.templates.list();
                Ok(JobResult::Indexed(whole.into()))
            });
        }
        let left = self.leave_machine_file();
        let projection = &builder.machine.file.projection;
        self.follow_projection(projection);
        left.and_then(|left| if left { self.enter_machine_file(projection) } else { Ok(()) })
            .unwrap_or_else(|error| self.fail(&error));
        let preview = self
            .sources
            .open
            .take()
            .map(|old| files::find_again(old, &builder))
            .unwrap_or_default();
        let music = builder.machine.music(&mut problems);
        let opening = self.sources.opening.clone();
        let machine_path = self.sources.machine_path.clone();
        self.sources.open =
            Some(Open { builder, opening, machine_path, is_indexed, music, problems, preview });
        self.playback.audition = None;
        self.refresh();

        let mut waiting = std::mem::take(&mut self.sources.waiting);
        if std::mem::take(&mut self.sources.picks_a_part) && waiting.is_empty() {
            self.pick_a_part();
        }
        // A mod is where the window lands only if nothing else was asked for with it.
        if waiting.iter().any(|waiting| !matches!(waiting, Waiting::Mod(_))) {
            waiting.retain(|waiting| !matches!(waiting, Waiting::Mod(_)));
        }
        // A view says which screen a reference belongs to, so it goes first.
        waiting.sort_by_key(|waiting| !matches!(waiting, Waiting::View(_)));
        for waiting in waiting {
            self.carry_out(waiting);
        }
    }

    /// Takes over what a new machine file changes about how the menu is looked at.
    fn follow_projection(&mut self, new: &ProjectionSettings) {
        let in_use = self.builder().map(|builder| builder.machine.file.clone());
        let usual = ProjectionSettings::default();
        let old = in_use.as_ref().map_or(&usual, |file| &file.projection);
        let options = self.project.view.menu_options_mut();
        options.scale.take_if(|_| new.scale != old.scale);
        if new.lit != old.lit {
            options.lit = new.lit;
        }
        if new.depth != old.depth {
            options.depth = new.depth;
        }
    }

    /// Whether a job can be given up with the window still whole.
    pub fn can_cancel(&self, job: JobKind) -> bool {
        self.derived.is_some() && job != JobKind::IndexTemplates
    }

    /// Goes back to what is open, and drops whatever waited for the load.
    fn abandon_load(&mut self) {
        if let Some(open) = &self.sources.open {
            self.sources.opening = open.opening.clone();
            self.sources.machine_path = open.machine_path.clone();
            self.sources.waiting.clear();
        }
    }

    pub(super) fn cancel(&mut self, job: JobKind) {
        self.jobs.cancel(job);
        self.say(format!("{} was stopped.", job.label()));
        if job == JobKind::Open {
            self.abandon_load();
        }
    }

    pub(super) fn is_loading(&self) -> bool {
        self.builder().is_none() || self.jobs.running().any(|job| job.0 == JobKind::Open)
    }

    fn when_loaded(&mut self, waiting: Waiting) {
        if self.is_loading() {
            self.sources.waiting.push(waiting);
        } else {
            self.carry_out(waiting);
        }
    }

    fn carry_out(&mut self, waiting: Waiting) {
        match waiting {
            Waiting::Boot { skip_intro } => self.boot(skip_intro),
            Waiting::Reference(path) if self.is_named_as_a_texture(&path) => self.stand_in(&path),
            Waiting::Reference(path) => self.use_reference(path),
            Waiting::Mod(path) => self.land_on(path),
            Waiting::ShowFile(path) => {
                if let Some(id) =
                    self.builder().and_then(|builder| builder.content.sources().opened_alone(&path))
                {
                    self.show_file(id.into());
                }
            }
            Waiting::View(mut file) => {
                if let Some(builder) = self.builder() {
                    file.follow(&builder.machine.file.projection);
                    self.note(&ineffective_edits::warnings(builder, &file.view, "the view"));
                }
                let old = std::mem::replace(&mut self.project.view, file.view).overrides;
                self.project.view.menu_options_mut().interface |= file.predates_the_2d_layer;
                if old != self.project.view.overrides {
                    self.project.push_undo(old);
                }
                // Another machine file was asked for along with the view.
                if let Some(builder) =
                    self.builder().cloned().filter(|_| file.machine != self.sources.machine_path)
                {
                    let options = self.project.view.menu_options_mut();
                    *options = RenderOptions {
                        scale: options.scale,
                        ..builder.machine.file.projection.applied_to(options)
                    };
                }
                self.focus.selection = file.selection;
                self.playback.playing = false;
                self.focus.shows_weights = self.project.view.shown.is_object();
                self.refresh();
                if let Some((derived, reference)) = self.derived.as_ref().zip(file.reference) {
                    self.project.settings.set_reference(derived.subject(), Some(reference));
                }
            }
        }
    }
}

/// Our text files have a version line near the top, whatever they are called.
fn starts_like_ours(path: &Path) -> bool {
    let is_small = path.metadata().is_ok_and(|metadata| metadata.len() < 1 << 20);
    is_small
        && disk::read_text(path)
            .is_ok_and(|text| text.lines().take(50).any(|line| line.starts_with("version =")))
}
