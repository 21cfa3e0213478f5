//! All that the panes read, and the only place where it changes.

mod apply;
mod clock;
mod opening;
mod reference;
mod writing;

pub use clock::Clock;
pub use opening::{LAST_VIEW, Opened};

use super::command::{Command, Dialog};
use super::jobs::Jobs;
use super::settings::{Settings, read_or_set_aside};
use crate::audio::{Audio, Timed};
use crate::formats::picture::Picture;
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::formats::texture::Texture;
use crate::machine::schedule::Schedule;
use crate::machine::view::Overrides;
use crate::machine::view_file::Selection;
use crate::machine::{Frame, Machine, View};
use crate::probe::receipts::Receipts;
use crate::sources::watch::Watch;
use crate::sources::{FileId, Loaded, Opening, Problems};
use crate::units::{Secs, UiPx};
use anyhow::Result;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// What the mouse does in the viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Inspect,
    Play,
    Ruler,
}

/// The view, worked out.
pub struct Scene {
    pub machine: Arc<Machine>,
    pub schedule: Schedule,
    pub frame: Arc<Frame>,
    pub scrubbed: Option<Loaded<Clip>>,
    /// What the clock plays.
    pub cues: Vec<Timed>,
    /// When the last clip, sound and light has finished.
    pub length: Secs,
    /// When the picture stops changing.
    motion: Secs,
    /// What it was worked out from.
    view: View,
}

pub struct Notice {
    pub text: String,
    pub is_error: bool,
}

pub struct State {
    pub home: PathBuf,
    pub settings: Settings,
    pub jobs: Jobs,
    pub notice: Option<Notice>,
    pub dialog: Option<Dialog>,
    /// Commands for the window itself, such as revealing a pane.
    pub for_window: Vec<Command>,

    pub opening: Opening,
    pub machine_path: Option<PathBuf>,
    pub machine_error: Option<String>,
    pub problems: Problems,
    machine: Option<Arc<Machine>>,
    /// Counts the machines that have been loaded.
    pub generation: u64,
    /// Done once the load under way has ended.
    after_load: Vec<opening::Later>,
    watch: Option<Watch>,
    watched: Vec<PathBuf>,
    files_changed: Arc<AtomicBool>,

    pub view: View,
    /// None only until the first load ends.
    pub scene: Option<Scene>,
    is_stale: bool,
    /// Changes with the frame, but not while the clock runs. Slow questions are keyed by it.
    pub calm: u64,
    is_calm_due: bool,
    pub undo: Vec<Overrides>,
    pub redo: Vec<Overrides>,
    /// A drag is one edit, however many frames it lasts.
    is_mid_edit: bool,
    pub selection: Selection,
    pub tool: Tool,
    pub shows_skeleton: bool,
    pub ruler: Option<[UiPx; 2]>,

    pub clock: Clock,
    pub audio: Audio,
    pub audition: Option<Loaded<Sound>>,
    /// The "A" of A/B: play the machine file's sounds instead of the user's picks.
    pub hears_original: bool,

    /// Files opened from the archives, shown until something else is.
    pub texture: Option<Loaded<Texture>>,
    pub lone_clip: Option<Loaded<Clip>>,
    pub text: Option<Arc<opening::Text>>,
    pub last_file: Option<FileId>,

    /// Screenshots by path; none while one is being read.
    pictures: HashMap<PathBuf, Option<Result<Arc<Picture>, String>>>,
    pub receipts: Receipts,
    /// A receipts file that was opened, and its name.
    pub opened_receipts: Option<(String, Receipts)>,
}

impl State {
    pub fn new(ctx: &egui::Context, home: PathBuf) -> Self {
        let settings = read_or_set_aside(&Settings::path(&home), Settings::load);
        let receipts =
            read_or_set_aside(&home.join(writing::RECEIPTS), |path| Receipts::load(Some(path)));
        let trouble = settings.as_ref().err().or(receipts.as_ref().err());
        Self {
            notice: trouble.map(|error| Notice { text: format!("{error:#}"), is_error: true }),
            home,
            settings: settings.unwrap_or_default(),
            jobs: Jobs::new(ctx),
            dialog: None,
            for_window: Vec::new(),
            opening: Opening::default(),
            machine_path: None,
            machine_error: None,
            problems: Problems::default(),
            machine: None,
            generation: 0,
            after_load: Vec::new(),
            watch: None,
            watched: Vec::new(),
            files_changed: Arc::default(),
            view: View::default(),
            scene: None,
            is_stale: true,
            calm: 0,
            is_calm_due: false,
            undo: Vec::new(),
            redo: Vec::new(),
            is_mid_edit: false,
            selection: Selection::default(),
            tool: Tool::default(),
            shows_skeleton: false,
            ruler: None,
            clock: Clock::default(),
            audio: Audio::default(),
            audition: None,
            hears_original: false,
            texture: None,
            lone_clip: None,
            text: None,
            last_file: None,
            pictures: HashMap::new(),
            receipts: receipts.unwrap_or_default(),
            opened_receipts: None,
        }
    }

    pub fn say(&mut self, text: String) {
        self.notice = Some(Notice { text, is_error: false });
    }

    pub fn fail(&mut self, error: &anyhow::Error) {
        self.notice = Some(Notice { text: format!("{error:#}"), is_error: true });
    }

    pub fn is_idle(&self) -> bool {
        self.scene.is_some() && self.jobs.is_idle()
    }

    /// Before the panes are drawn: finished jobs, changed files and the clock.
    pub fn begin_frame(&mut self, now: f64) {
        for result in self.jobs.finished() {
            match result {
                Ok(command) => self.apply(command),
                Err(error) => self.fail(&error),
            }
        }
        if self.files_changed.swap(false, Relaxed) {
            self.apply(Command::Reload);
        }
        self.tick(now);
        self.refresh();
    }

    /// After the panes' commands have been applied.
    pub fn end_frame(&mut self, is_dragging: bool) {
        self.is_mid_edit &= is_dragging;
        self.fetch_reference();
        self.sound();
    }

    fn build(&mut self, machine: &Arc<Machine>) -> Result<Scene> {
        let view = self.view.clone();
        let same_plan = |old: &View| {
            (&old.route, &old.overrides, &old.scrub, &old.model, old.look.lit)
                == (&view.route, &view.overrides, &view.scrub, &view.model, view.look.lit)
        };
        if let Some(old) = self.scene.as_ref().filter(|old| !self.is_stale && same_plan(&old.view))
        {
            // Once only sound is left to run, the picture is not drawn again.
            let is_at_rest = |view: &View| view.time.is_none_or(|time| time >= old.motion);
            let is_same = is_at_rest(&old.view)
                && is_at_rest(&view)
                && View { time: view.time, ..old.view.clone() } == view;
            let frame = if is_same {
                old.frame.clone()
            } else {
                Arc::new(machine.frame_on(&old.schedule, &view)?)
            };
            return self
                .scene
                .take()
                .map(|old| Scene { frame, view, ..old })
                .ok_or_else(|| anyhow::anyhow!("no scene"));
        }
        let mut heard = view.overrides.clone();
        heard.sounds.retain(|_, _| !self.hears_original);
        let schedule = machine.schedule(&view.route, &heard)?;
        let (frame, scrubbed) =
            (Arc::new(machine.frame_on(&schedule, &view)?), machine.scrubbed_clip(&view)?);
        let on_route = scrubbed.is_none() && view.model.is_none();
        let cues: Vec<_> = match &self.audition {
            Some(sound) => vec![Timed {
                sound: sound.clone(),
                at: schedule.legs.last().filter(|_| on_route).map_or(Secs::ZERO, |leg| leg.start),
            }],
            None if on_route => schedule
                .cues
                .iter()
                .filter_map(|cue| {
                    Some(Timed {
                        sound: machine.content.need(&cue.name, None, &mut self.problems)?,
                        at: cue.at,
                    })
                })
                .collect(),
            None => Vec::new(),
        };
        let motion = if on_route {
            machine.rest(&schedule, &view)
        } else {
            scrubbed.as_ref().map_or(Secs::ZERO, |clip| clip.length)
        };
        let length = cues.iter().map(Timed::end).fold(motion, Secs::max);
        Ok(Scene {
            machine: machine.clone(),
            schedule,
            frame,
            scrubbed,
            cues,
            length,
            motion,
            view,
        })
    }

    /// Works the view out again if it has changed.
    pub fn refresh(&mut self) {
        let Some(machine) = self.machine.clone() else { return };
        if self.is_stale || self.scene.as_ref().is_none_or(|scene| scene.view != self.view) {
            let scene = self.build(&machine).or_else(|error| {
                // A view that cannot be shown gives way to the last good one or, on a new machine, to its start.
                self.fail(&error);
                let last = self
                    .scene
                    .as_ref()
                    .filter(|old| Arc::ptr_eq(&old.machine, &machine))
                    .map(|old| old.view.clone());
                self.view = last.unwrap_or_else(|| self.view.elsewhere(Default::default(), None));
                self.is_stale = true;
                self.build(&machine)
            });
            if let Ok(scene) = &scene {
                self.problems.include(&scene.frame.problems);
            }
            (self.scene, self.is_stale, self.is_calm_due) = (scene.ok(), false, true);
        }
        if !self.clock.playing && std::mem::take(&mut self.is_calm_due) {
            self.calm += 1;
        }
    }
}
