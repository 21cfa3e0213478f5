//! All that the panes read, and the only place where it changes.

mod afresh;
mod apply;
mod autosave;
mod creator;
mod derived;
mod editing;
mod files;
mod film;
mod loading;
mod marks;
mod modding;
mod navigation;
mod opening;
mod other;
mod playback;
mod project;
mod quitting;
mod reference;
mod references;
mod results;
mod saving;
mod solving;
mod trail;
mod work;
mod writing;

pub use derived::Derived;
pub use loading::Preview;
pub use other::stands_in;
pub use references::{Entry, EntryId};
pub use trail::Trail;

use super::command::{Aid, Command, Dialog, ProblemSource, Tool};
use super::jobs::{Jobs, QueryContext, Same};
use crate::machine::route::Route;

use crate::modding::gallery::BrowseFilter;
use crate::object::Object;
use crate::project::{FrameBuilder, Selection};
use crate::sources::Problem;
use crate::units::{Secs, UiPx};
use crate::workbench::command::WindowRequest;
use crate::workbench::job_result::JobResult;
use autosave::Autosave;
use derived::Inputs;
use loading::{Absent, Loading};
use playback::Playback;
use project::Project;
use references::References;
use std::path::PathBuf;
use std::sync::Arc;
use work::Work;

/// Those that are on.
#[derive(Default)]
pub struct Aids(Vec<Aid>);

impl Aids {
    pub fn has(&self, aid: Aid) -> bool {
        self.0.contains(&aid)
    }

    fn set(&mut self, aid: Aid, is_on: bool) {
        self.0.retain(|other| *other != aid);
        self.0.extend(is_on.then_some(aid));
    }
}

/// What the user is pointing at, and with what.
#[derive(Default)]
pub struct Focus {
    pub selection: Selection,
    pub tool: Tool,
    pub aids: Aids,
    pub ruler: Option<[UiPx; 2]>,
    pub browse_filter: BrowseFilter,
    pub problem_source: ProblemSource,
    /// The zoom and pan that last made the object fill its picture.
    framing: Option<(f32, glam::Vec2)>,
}

pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// It tells of a write that the next reload is the result of.
    outlives_a_reload: bool,
}

impl Notice {
    fn of_error(error: &anyhow::Error) -> Self {
        Self { text: format!("{error:#}"), is_error: true, outlives_a_reload: false }
    }
}

pub struct State {
    pub loading: Loading,
    pub work: Work,
    pub references: References,
    pub project: Project,
    pub playback: Playback,
    pub film: film::Deck,
    pub focus: Focus,
    pub trail: Trail,
    pub modding: modding::Modding,
    pub comparison: other::Comparison,
    pub jobs: Jobs<JobResult>,
    /// What the parts above come to. None only until the first load ends.
    pub derived: Option<Derived>,
    /// What this window last saved as the machine file.
    saved_text: Option<String>,
    /// The folder of the last bundle that was exported or chosen.
    pub bundle: Option<PathBuf>,
    pub engine_pictures: Option<PathBuf>,
    pub notice: Option<Notice>,
    pub dialog: Option<Dialog>,
    pub for_window: Vec<WindowRequest>,
    marks: marks::Marks,
    autosave: Autosave,
    quitting: quitting::Quitting,
}

impl State {
    pub fn new(ctx: &egui::Context, home: PathBuf) -> Self {
        let (project, trouble) = Project::open(home);
        Self {
            autosave: Autosave::new(&project.settings),
            work: Work::new(&project.home),
            references: References::new(&project.settings.references),
            quitting: Default::default(),
            marks: Default::default(),
            loading: Loading::default(),
            project,
            playback: Playback::new(ctx.clone()),
            film: Default::default(),
            focus: Focus::default(),
            trail: Trail::default(),
            modding: Default::default(),
            comparison: Default::default(),
            jobs: Jobs::new(ctx),
            derived: None,
            saved_text: None,
            bundle: None,
            engine_pictures: None,
            notice: trouble.map(|error| Notice::of_error(&error)),
            dialog: None,
            for_window: Vec::new(),
        }
    }

    pub fn say(&mut self, text: String) {
        self.notice = Some(Notice { text, is_error: false, outlives_a_reload: false });
    }

    fn say_through_a_reload(&mut self, text: String) {
        self.notice = Some(Notice { text, is_error: false, outlives_a_reload: true });
    }

    pub fn fail(&mut self, error: &anyhow::Error) {
        self.notice = Some(Notice::of_error(error));
    }

    pub fn is_idle(&self) -> bool {
        self.derived.is_some() && self.jobs.is_idle()
    }

    pub fn builder(&self) -> Option<&Arc<FrameBuilder>> {
        self.loading.open().map(|open| &open.builder)
    }

    /// None unless an object is shown.
    pub fn object(&self) -> Option<&Object> {
        self.derived.as_ref()?.timeline.plan.object()
    }

    pub fn query_context(&self) -> QueryContext<'_> {
        QueryContext {
            spawner: &self.jobs.spawner,
            builder: self.builder().map(Same::of).unwrap_or_default(),
        }
    }

    /// When the last clip, sound and light has finished.
    pub fn length(&self) -> Secs {
        self.derived.as_ref().map_or(Secs::ZERO, |derived| derived.timeline.length)
    }

    pub fn time(&self) -> Secs {
        self.project.view.time.map_or(self.length(), |time| time.min(self.length()))
    }

    /// Those of what is shown now that the sources do not have anyway.
    fn derived_problems(&self) -> impl Iterator<Item = &Problem> {
        let both = self.derived.iter().zip(self.loading.open());
        both.flat_map(|(derived, open)| {
            derived.problems().filter(|problem| !open.problems.contains(problem))
        })
        .chain(self.playback.problems().iter())
    }

    /// Those of what is shown now, then those of the sources.
    pub fn problems(&self) -> Vec<Problem> {
        let mut all = self.loading.open().map(|open| open.problems.clone()).unwrap_or_default();
        self.derived_problems().for_each(|problem| all.add(problem.clone()));
        all.folded()
    }

    pub fn problem_count(&self) -> usize {
        self.problems().len()
    }

    /// Before the panes are drawn: finished jobs, changed files and the clock.
    pub fn begin_frame(&mut self, now: f64) {
        self.take_finished_jobs();
        if self.loading.have_files_changed() {
            self.apply(Command::Reload);
        }
        if let Some(derived) = self.derived.as_ref().filter(|_| self.playback.is_playing()) {
            self.project.view.time = Some(self.playback.tick(now, self.time(), &derived.timeline));
            self.jobs.spawner.ctx.request_repaint();
        }
        self.refresh();
        self.fetch_reference();
    }

    /// After the panes' commands have been applied.
    pub fn end_frame(&mut self, is_dragging: bool) {
        if !is_dragging {
            self.work.end_edit();
        }
        self.drop_marks_of_the_last_subject();
        self.fetch_reference();
        let Some((derived, open)) = self.derived.as_ref().zip(self.loading.open()) else {
            return;
        };
        let wants_music = self.focus.tool == Tool::Play
            && self.project.settings.music
            && derived.moment.is_some();
        let music = open.music.as_ref().filter(|_| wants_music);
        let film = self.film.sound().map(|(sound, _)| sound);
        let other = self.other_derived().filter(|_| self.playback.hears_reference());
        let timeline = other.unwrap_or(derived).timeline.clone();
        self.playback.sound(self.time(), &timeline, film, music, self.project.settings.volume);
    }

    fn inputs(&self, builder: &Arc<FrameBuilder>) -> Inputs {
        let Focus { selection, aids, .. } = &self.focus;
        let ghost = self.loading.open().and_then(|open| open.preview.other_clip.clone());
        let heated = selection
            .part
            .clone()
            .filter(|_| aids.has(Aid::Weights) && ghost.is_none() && !selection.bones.is_empty());
        Inputs {
            builder: Same::of(builder),
            view: self.project.view.clone(),
            audition: self.playback.audition().cloned(),
            hears_original: self.playback.hears_original(),
            heat: heated.map(|part| (part, selection.bones.clone())),
            ghost,
        }
    }

    /// Works out the derived state again, if anything that it depends on has changed.
    pub fn refresh(&mut self) {
        self.refresh_ours();
        self.refresh_the_other_version();
    }

    fn refresh_ours(&mut self) {
        let Some(builder) = self.builder().cloned() else { return };
        let inputs = self.inputs(&builder);
        if self.derived.as_ref().is_some_and(|derived| derived.inputs == inputs) {
            return;
        }
        let made = Derived::new(&builder, inputs, self.derived.as_ref()).or_else(|error| {
            // A view that cannot be shown gives way to the last good one or, on a new builder, to its start.
            self.fail(&error);
            let last = self.derived.as_ref().filter(|old| old.inputs.builder == Same::of(&builder));
            match last.map(|old| old.inputs.view.clone()) {
                Some(view) => self.project.view = view,
                None => {
                    let view = self.project.view.clone();
                    if !view.shown.is_menu() {
                        self.loading.set_absent(Some(Absent { view, cause: format!("{error:#}") }));
                    }
                    self.project.go(Route::default());
                }
            }
            self.playback.end_audition();
            Derived::new(&builder, self.inputs(&builder), None)
        });
        self.derived = made.ok();
    }
}
