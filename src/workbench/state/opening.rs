//! Opening things: sources, views and machine files.

use super::loading::{Open, Request, Waiting};
use super::{State, files, work};
use crate::formats::Kind;
use crate::machine::file::{MachineFile, ProjectionSettings};
use crate::modding::gallery;
use crate::project::{FrameBuilder, ViewFile, changes, ineffective_edits};
use crate::scene::RenderOptions;
use crate::sources::{Opening, Progress};
use crate::survey::receipts::Receipts;
use crate::units::counted;
use crate::workbench::command::{Aid, Command, WindowRequest};
use crate::workbench::job_result::{JobKind, JobResult, Load};
use crate::workbench::layout::Layout;
use crate::workbench::pane::Pane;
use crate::workbench::work_files::Owner;
use crate::workbench::{Start, work_files};
use crate::{disk, opening};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// All that the job of opening sources needs.
struct Loader {
    request: Request,
    /// The demo is dropped if the other sources hold the whole menu.
    real_game_replaces_demo: bool,
    last_good: Option<Arc<MachineFile>>,
    is_indexed: bool,
    /// The game that was open, and the machine file that each other game was left with.
    last_game: Option<String>,
    machines: BTreeMap<String, PathBuf>,
}

impl Loader {
    /// With the reason, if it is only the last good one.
    fn machine_file(&self) -> Result<(Arc<MachineFile>, Option<String>)> {
        match MachineFile::load(self.request.machine.as_deref()) {
            Ok(file) => Ok((file.into(), None)),
            Err(error) => {
                let built_in = || MachineFile::load(None).map(Arc::new);
                Ok((self.last_good.clone().map_or_else(built_in, Ok)?, Some(format!("{error:#}"))))
            }
        }
    }

    fn load(mut self, progress: &Progress) -> Result<Load> {
        let open = if self.is_indexed { opening::open } else { opening::open_for_menu };
        let (file, mut file_error) = self.machine_file()?;
        let mut builder = open(&self.request.opening, file.clone(), progress)?;
        if self.real_game_replaces_demo
            && self.request.opening.demo
            && !builder.machine.shows_demo()
        {
            self.request.opening.demo = false;
            builder = open(&self.request.opening, file, progress)?;
        }
        let game = builder.machine.game();
        let is_another = |id: &&String| self.last_game.as_ref().is_some_and(|last| last != *id);
        if let Some(id) = game.as_ref().map(|game| &game.id).filter(is_another)
            && !self.request.names_its_machine
            && self.machines.get(id) != self.request.machine.as_ref()
        {
            self.request.machine = self.machines.get(id).cloned();
            self.last_good = None;
            let file;
            (file, file_error) = self.machine_file()?;
            builder = open(&self.request.opening, file, progress)?;
        }
        let mut problems = builder.machine.read_everything(progress);
        problems.include(&builder.problems());
        let Request { opening, machine, .. } = self.request;
        let is_indexed = self.is_indexed;
        Ok(Load {
            opening,
            machine,
            game,
            builder: builder.into(),
            is_indexed,
            problems,
            file_error,
        })
    }
}

impl State {
    pub fn start(&mut self, mut start: Start) {
        for path in &mut start.opening.paths {
            *path = disk::absolute(path);
        }
        let wanted_demo = start.opening.demo;
        self.loading.ask_for_sources(start.opening);
        for path in start.paths {
            self.apply(Command::Open(path));
        }
        let names_a_view = self.loading.awaits_a_view();
        self.resume(names_a_view).unwrap_or_else(|error| self.fail(&error));
        if let Some(boot) = start.boot {
            self.loading.wait(Waiting::Boot { skip_intro: boot.skip_intro });
        }
        self.use_default_sources_if_none();
        let asked = self.loading.asked().opening.clone();
        self.loading.ask_for_sources(Opening { demo: asked.demo || wanted_demo, ..asked });
        self.load(false);
    }

    pub(super) fn use_default_sources_if_none(&mut self) {
        let asked = self.loading.asked().opening.clone();
        if !asked.demo && asked.paths.is_empty() {
            let (Opening { demo, paths, .. }, line) = opening::default_sources();
            eprintln!("{line}");
            self.loading.ask_for_sources(Opening { demo, paths, ..asked });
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
        } else if is_file && kind == Kind::Other && (extension == "toml" || is_one_of_ours(&path)) {
            self.open_own_file(&path)?;
        } else {
            let is_an_asset = is_file && kind != Kind::Tank;
            self.loading
                .wait(if is_an_asset { Waiting::ShowFile } else { Waiting::Mod }(path.clone()));
            self.add_source(&path);
        }
        self.project.settings.remember(&path);
        Ok(())
    }

    pub(super) fn add_source(&mut self, path: &Path) {
        let mut opening = self.loading.asked().opening.clone();
        opening.paths.retain(|known| known != path);
        opening.paths.push(path.into());
        self.loading.ask_for_sources(opening);
        self.load(true);
    }

    /// A machine file, receipts or a view, told apart by their tables.
    fn open_own_file(&mut self, path: &Path) -> Result<()> {
        let text = disk::read_text(path)?;
        let keys =
            disk::parse_toml::<toml::Table>(&text).with_context(|| path.display().to_string())?;
        if keys.contains_key("part") || keys.contains_key("screen") {
            self.loading.ask_for_machine(Some(path.into()));
            self.load(false);
        } else if keys.contains_key("receipt") {
            self.project.opened_receipts =
                Some((disk::file_name(path), Receipts::load(Some(path))?));
            self.for_window.push(WindowRequest::Reveal(Pane::Receipts));
        } else {
            let file = ViewFile::load(path)?;
            self.stash_work()?;
            work_files::note_opened(&self.project.home, path, &file)?;
            self.project.note_open_view(path);
            self.loading.ask_for_machine(file.machine.clone());
            if file.sources != Opening::default() {
                self.loading.ask_for_sources(file.sources.clone());
            }
            self.load(false);
            self.loading.wait(Waiting::View(file.into()));
        }
        Ok(())
    }

    /// Opens what has been asked for.
    pub(super) fn load(&mut self, real_game_replaces_demo: bool) {
        let last_good = self.builder().map(|builder| builder.machine.file.clone());
        // What was said of the old sources no longer holds.
        self.notice.take_if(|notice| {
            last_good.is_some() && !std::mem::take(&mut notice.outlives_a_reload)
        });
        // The first picture of the menu does not wait for thousands of other templates.
        let needs_templates = |waiting: &Waiting| match waiting {
            Waiting::ShowFile(_) => true,
            Waiting::View(file) | Waiting::Resumed(file) => {
                !file.view.shown.is_menu() || file.view.overrides.hero.is_some()
            }
            Waiting::Mod(_) | Waiting::Reference(_) | Waiting::Boot { .. } => false,
        };
        let loader = Loader {
            request: self.loading.begin(),
            real_game_replaces_demo,
            is_indexed: last_good.is_some() || self.loading.waiting().iter().any(needs_templates),
            last_good,
            last_game: self.work.owner().game.clone(),
            machines: self.project.settings.machines.clone(),
        };
        self.jobs.cancel(JobKind::IndexTemplates);
        self.jobs.replace(JobKind::Open, |progress| {
            Ok(JobResult::Loaded(loader.load(progress)?.into()))
        });
    }

    /// Call while the old sources are still open. Gives the last window's view, if that waits.
    fn give_work_its_owner(&mut self, owner: Owner, new: &FrameBuilder) -> Option<Box<ViewFile>> {
        let mut resumed = self.loading.take_resumed();
        let outcome = match &mut resumed {
            Some(file) => {
                let has_edits = work_files::is_worth_keeping(file);
                self.hand_over(file, has_edits, owner.clone(), new)
            }
            None => {
                let view = &self.project.view;
                let has_edits = self
                    .builder()
                    .is_some_and(|old| !changes::unsaved(&old.machine.file, view).is_empty());
                let is_the_same = self.work.owner().is(&owner);
                let mut file = self.work_file();
                let outcome = self.hand_over(&mut file, has_edits, owner.clone(), new);
                if is_the_same {
                    self.follow_projection(&new.machine.file.projection);
                } else {
                    work::take_edits(&mut self.project.view, &file.view);
                }
                outcome
            }
        };
        if let Err(error) = outcome {
            // The edits stay in the view, where they are at least not lost.
            self.work.adopt(owner);
            self.fail(&error);
        }
        self.references.enter_game(self.work.owner().game.clone());
        resumed
    }

    pub(super) fn take_load(&mut self, load: Load) {
        let Load { opening, machine, game, builder, is_indexed, mut problems, file_error } = load;
        if self.focus.browse_filter.root.as_ref().is_some_and(|root| !opening.paths.contains(root))
        {
            self.choose_mod(None);
        }
        if self.builder().is_none() {
            self.choose_mod(
                opening.paths.iter().rfind(|path| gallery::is_a_mod(&builder, path)).cloned(),
            );
        }
        let sources = builder.content.sources();
        if self.builder().is_some() && self.notice.is_none() {
            let menu = if builder.machine.shows_demo() {
                " The menu's meshes are the demo's."
            } else {
                ""
            };
            let (files, count) = (sources.files().count(), sources.list.len());
            self.say(format!("{files} files are open, from {}.{menu}", counted(count, "source")));
        }
        self.drop_outdated_match(&builder);
        let owner =
            Owner { game: game.as_ref().map(|game| game.id.clone()), machine: machine.clone() };
        let resumed = self.give_work_its_owner(owner, &builder);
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
        let preview = self.loading.open().map(|old| files::find_again(old, &builder));
        let mut waiting = self.loading.arrive(Open {
            music: builder.machine.music(&mut problems),
            title: game
                .map(|game| game.title)
                .or(opening.paths.last().map(|path| disk::file_name(path))),
            request: Request { opening, machine, names_its_machine: false },
            machine_error: file_error,
            preview: preview.unwrap_or_default(),
            builder,
            is_indexed,
            problems,
        });
        if let Err(error) = self.loading.watch_files(&self.jobs.spawner.ctx) {
            self.fail(&error.context("changed files will not reload by themselves; press F5"));
        }
        self.end_audition();
        self.open_the_other_version();
        if let Some(absent) = self.loading.set_absent(None) {
            self.project.view = absent.view_with_edits_of(&self.project.view);
        }
        self.refresh();

        // A mod is where the window lands only if nothing else was asked for with it.
        if waiting.iter().any(|waiting| !matches!(waiting, Waiting::Mod(_))) {
            waiting.retain(|waiting| !matches!(waiting, Waiting::Mod(_)));
        }
        // A view says which screen a reference belongs to, so it goes first.
        waiting.sort_by_key(|waiting| !matches!(waiting, Waiting::View(_)));
        for waiting in resumed.map(Waiting::Resumed).into_iter().chain(waiting) {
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

    pub(super) fn cancel(&mut self, job: JobKind) {
        self.jobs.cancel(job);
        self.say(format!("{} was stopped.", job.label()));
        if job == JobKind::Open {
            self.loading.abandon();
        }
    }

    fn when_loaded(&mut self, waiting: Waiting) {
        if self.loading.is_under_way() {
            self.loading.wait(waiting);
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
                let file = |builder: &Arc<FrameBuilder>| {
                    let edits = crate::importing::edits(&builder.content);
                    let first = edits.last().copied().filter(|_| self.object().is_none());
                    builder.content.sources().opened_alone(&path).or(first)
                };
                if let Some(id) = self.builder().and_then(file) {
                    self.show_file(id.into());
                }
            }
            Waiting::Resumed(file) => self.take_view(*file),
            Waiting::View(file) => {
                let is_for_another_machine = file.machine != self.loading.asked().machine;
                self.take_view(*file);
                if let Some(builder) = self.builder().cloned().filter(|_| is_for_another_machine) {
                    let options = self.project.view.menu_options_mut();
                    let saved = builder.machine.file.projection.applied_to(options);
                    *options = RenderOptions { scale: options.scale, ..saved };
                }
            }
        }
    }

    fn take_view(&mut self, mut file: ViewFile) {
        if let Some(builder) = self.builder() {
            file.follow(&builder.machine.file.projection);
            self.note(&ineffective_edits::warnings(builder, &file.view, "the view"));
        }
        let old = std::mem::replace(&mut self.project.view, file.view).overrides;
        self.project.view.menu_options_mut().interface |= file.predates_the_2d_layer;
        if old != self.project.view.overrides {
            self.work.push_undo(old);
        }
        self.loading.set_absent(None);
        self.focus.selection = file.selection;
        self.playback.set_playing(false);
        self.focus.aids.set(Aid::Weights, self.project.view.shown.is_object());
        self.refresh();
        if let Some(reference) = file.reference {
            self.lay_over_this(reference);
        }
    }
}

/// Our text files are TOML with a version, whatever they are called.
fn is_one_of_ours(path: &Path) -> bool {
    let is_small = path.metadata().is_ok_and(|metadata| metadata.len() < 1 << 20);
    is_small
        && disk::read_text(path)
            .and_then(|text| disk::parse_toml::<toml::Table>(&text))
            .is_ok_and(|keys| keys.contains_key("version"))
}
