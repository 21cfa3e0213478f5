//! Changing what is shown, and where its clock stands.

use super::State;
use crate::interface::Widget;
use crate::machine::route::Route;
use crate::machine::schedule::Schedule;
use crate::object::{Act, Object};
use crate::project::{Scrub, Selection, Shown};
use crate::scene::camera::Orbit;
use crate::sources::Problems;
use crate::units::Secs;
use crate::workbench::command::Tool;

impl State {
    pub(super) fn jump(&mut self, time: Option<Secs>) {
        self.project.view.time = time;
        self.playback.jump();
    }

    /// For the benchmark: stands at `time` as if the clock had run there.
    pub fn run_at(&mut self, time: Secs) {
        self.project.view.time = Some(time);
        self.playback.set_playing(true);
    }

    pub(super) fn set_playing(&mut self, playing: bool) {
        self.refresh();
        if playing && self.time() >= self.length() {
            self.jump(Some(Secs::ZERO));
        }
        self.playback.set_playing(playing && self.length() > Secs::ZERO);
    }

    pub(super) fn go(&mut self, route: Route, time: Option<Secs>) {
        if self.project.view.visit().is_none() {
            (self.focus.selection, self.focus.shows_weights) = (Selection::default(), false);
            self.playback.looping = false;
        }
        self.project.go(route);
        self.playback.playing = false;
        self.jump(time);
        self.refresh();
        // A hero is never at rest.
        if let Some(idle) = self
            .present
            .as_ref()
            .and_then(|present| present.programme.idle)
            .filter(|_| time.is_none())
        {
            self.jump(Some(self.length() - idle));
            self.set_playing(true);
        }
    }

    pub(super) fn run(&mut self, route: Route) {
        self.playback.audition = None;
        self.go(route, Some(Secs::ZERO));
        self.set_playing(true);
    }

    pub(super) fn boot(&mut self, skip_intro: bool) {
        match self.stage().and_then(|stage| stage.machine.boot(skip_intro)) {
            Some(route) => {
                self.focus.tool = Tool::Play;
                self.run(route);
            }
            None => self.say("This machine file has no boot.".into()),
        }
    }

    /// Plays the object's clip from its start, over and over if its chore loops.
    fn start_act(&mut self) {
        self.jump(Some(Secs::ZERO));
        self.refresh();
        let object = self.present.as_ref().and_then(|present| present.programme.plan.object());
        self.playback.looping = object.is_some_and(Object::loops);
        self.set_playing(true);
    }

    pub(super) fn show(&mut self, shown: Shown) {
        let mesh_of =
            |state: &Self| Some(state.present.as_ref()?.frame.posed.first()?.1.mesh.clone());
        let before = mesh_of(self).filter(|_| self.project.view.visit().is_none());
        self.project.show(shown);
        self.playback.audition = None;
        self.start_act();
        // Another skin on the same mesh is best seen from where one stood.
        if self.project.view.visit().is_none() && (before.is_none() || before != mesh_of(self)) {
            let part = self.present.as_ref().and_then(|present| present.frame.posed.first());
            self.focus.selection =
                part.map(|(part, _)| Selection::of_part(part)).unwrap_or_default();
            (self.focus.tool, self.focus.shows_weights) = (Tool::Inspect, true);
            self.project.view.look.orbit = Some(Orbit::default());
        }
        if let Some(open) = &mut self.sources.open {
            (open.preview.texture, open.preview.lone_clip) = (None, None);
        }
    }

    pub(super) fn act(&mut self, act: Act) {
        if let Some(own) = self.project.view.shown.act_mut() {
            *own = act;
            self.start_act();
        }
    }

    pub(super) fn scrub(&mut self, scrub: Option<Scrub>, time: Option<Secs>) {
        match &mut self.project.view.shown {
            Shown::Menu(visit) => visit.scrub = scrub,
            Shown::Object { act, .. } | Shown::Mesh { act, .. } => {
                *act = scrub.map_or(Act::Rest, |scrub| Act::Clip(scrub.clip))
            }
        }
        if let Some(open) = &mut self.sources.open {
            open.preview.lone_clip = None;
        }
        self.jump(time);
    }

    pub(super) fn audition(&mut self, sound: Option<String>) {
        self.playback.audition = sound;
        if self.playback.audition.is_some() {
            self.refresh();
            self.jump(
                self.present.as_ref().and_then(|present| Some(present.programme.cues.first()?.at)),
            );
            self.set_playing(true);
        }
    }

    /// Carries on along a new route without a jump in time, so that running sounds are not cut.
    fn branch(&mut self, route: Route, time: Secs) {
        (self.project.view.shown, self.project.view.time) = (Shown::route(route), Some(time));
        let playback = &mut self.playback;
        (playback.audition, playback.playing, playback.looping) = (None, true, false);
    }

    /// The route's schedule, and where it stands. A scrubbed clip has the clock to itself, over the
    /// settled route.
    fn place_on_route(&self) -> Option<(&Schedule, Secs)> {
        let menu = self.present.as_ref()?.programme.plan.menu()?;
        Some((
            &menu.schedule,
            if menu.scrubbed.is_some() { menu.schedule.rest() } else { self.time() },
        ))
    }

    pub(super) fn click(&mut self, widget: &Widget) {
        let Some((stage, (schedule, time))) = self.stage().cloned().zip(self.place_on_route())
        else {
            return;
        };
        if let Some(route) = stage.machine.click(self.project.view.route(), schedule, time, widget)
        {
            return self.branch(route, time);
        }
        let mut problems = Problems::default();
        for name in stage.machine.click_sounds(widget) {
            if let Some(sound) = stage.content.need(&name, None, &mut problems) {
                self.playback.audio.play_once(&sound);
            }
        }
        self.note(&problems);
        if let Some(notify) = widget.notifies.first() {
            self.say(format!(
                "{} notifies {notify}, which starts no transition of the 3D machine.",
                widget.name
            ));
        }
    }

    pub(super) fn escape(&mut self) {
        let in_play =
            self.stage().zip(self.place_on_route()).filter(|_| self.focus.tool == Tool::Play);
        let Some((stage, (schedule, now))) = in_play else {
            (self.focus.selection, self.focus.ruler) = (Selection::default(), None);
            return;
        };
        let old = self.project.view.route();
        match stage.machine.escape(old, schedule, now) {
            Some((route, time)) if time == now && route.start == old.start => {
                self.branch(route, time)
            }
            Some((route, _)) => self.run(route),
            None => {}
        }
    }
}
