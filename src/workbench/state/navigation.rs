//! Changing what is shown, and where its clock stands.

use super::State;
use crate::content::equipment::Slot;
use crate::content::template::chore_word;
use crate::interface::{Pages, Widget};
use crate::machine::route::Route;
use crate::machine::schedule::Schedule;
use crate::object::{AnimationChoice, LEAST_MOTION, Object};
use crate::project::{FrameBuilder, Scrub, Selection, Shown, UiState};
use crate::scene::camera::Orbit;
use crate::sources::Problems;
use crate::units::Secs;
use crate::workbench::command::{Aid, Tool};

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

    /// Ends what only made sense for the screen or the object that is about to go.
    fn leave_the_subject(&mut self) {
        self.playback.end_audition();
        self.loading.set_absent(None);
        self.compare_with(None);
    }

    pub(super) fn go(&mut self, route: Route, time: Option<Secs>) {
        if !self.project.view.shown.is_menu() {
            self.focus.selection = Selection::default();
            self.focus.aids.set(Aid::Weights, false);
            self.playback.set_looping(false);
        }
        self.leave_the_subject();
        self.project.go(route);
        self.playback.set_playing(false);
        self.jump(time);
        self.refresh();
        // A hero is never at rest.
        if let Some(idle) = self
            .derived
            .as_ref()
            .and_then(|derived| derived.timeline.idle)
            .filter(|_| time.is_none())
        {
            self.jump(Some(self.length() - idle));
            self.set_playing(true);
        }
    }

    pub(super) fn run(&mut self, route: Route) {
        self.go(route, Some(Secs::ZERO));
        self.set_playing(true);
    }

    pub(super) fn boot(&mut self, skip_intro: bool) {
        match self.builder().and_then(|builder| builder.machine.boot(skip_intro)) {
            Some(route) => {
                self.focus.tool = Tool::Play;
                self.run(route);
            }
            None => self.say("This machine file has no boot.".into()),
        }
    }

    /// This is done again for each clip, until the user zooms or pans.
    fn fill_the_picture(&mut self, orbit: Orbit) {
        let Some(orbit) = self.object().map(|object| object.framed(orbit)) else { return };
        self.focus.framing = Some((orbit.zoom, orbit.pan));
        self.project.view.options.orbit = Some(orbit);
    }

    /// Plays the object's clip from its start, over and over if its chore loops.
    fn start_animation(&mut self) {
        self.jump(Some(Secs::ZERO));
        self.refresh();
        let orbit = self.project.view.options.orbit;
        if let Some(orbit) =
            orbit.filter(|orbit| Some((orbit.zoom, orbit.pan)) == self.focus.framing)
        {
            self.fill_the_picture(orbit);
        }
        self.playback.set_looping(self.object().is_some_and(Object::loops));
        let chore = self.object().and_then(|object| object.chore.as_ref());
        match chore
            .filter(|_| self.length() < LEAST_MOTION)
            .map(|clip| chore_word(&clip.chore).to_owned())
        {
            Some(chore) if self.length() > Secs::ZERO => {
                self.set_playing(false);
                self.say(format!(
                    "The chore \"{chore}\" is only a pose. Choose another in the bar above."
                ));
            }
            _ => self.set_playing(true),
        }
    }

    pub(super) fn show(&mut self, shown: Shown) {
        let before = self.object().and_then(|object| object.skeleton.clone());
        self.project.show(shown);
        self.leave_the_subject();
        self.start_animation();
        // Another skin on the same mesh is best seen from where one stood.
        if let Some(object) = self.object()
            && (before.is_none() || before != object.skeleton)
        {
            self.focus.selection =
                object.body().map(|body| Selection::of_part(&body.key)).unwrap_or_default();
            self.focus.tool = Tool::Inspect;
            self.focus.aids.set(Aid::Weights, true);
            self.fill_the_picture(Orbit::in_perspective());
        }
        if let Some(open) = self.loading.open_mut() {
            open.preview.texture = None;
            open.preview.lone_clip = None;
        }
    }

    pub(super) fn animate(&mut self, animation: AnimationChoice) {
        if let Some(current) = self.project.view.shown.animation_mut() {
            *current = animation;
            self.start_animation();
        }
    }

    pub(super) fn equip(&mut self, slot: Slot, item: Option<String>) {
        let Shown::Object { equip, animation, .. } = &mut self.project.view.shown else { return };
        match item {
            Some(item) => equip.insert(slot, item),
            None => equip.remove(&slot),
        };
        if !slot.is_a_hand() {
            return;
        }
        // The weapon chooses the stance.
        if let AnimationChoice::Chore(choice) = animation {
            (choice.stance, choice.clip) = (None, None);
        }
        let paused_at = (!self.playback.is_playing()).then(|| self.time());
        self.start_animation();
        if let Some(time) = paused_at.filter(|&time| time < self.length()) {
            self.set_playing(false);
            self.jump(Some(time));
        }
    }

    pub(super) fn scrub(&mut self, scrub: Option<Scrub>, time: Option<Secs>) {
        match &mut self.project.view.shown {
            Shown::Menu(menu_view) => menu_view.scrub = scrub,
            Shown::Interface(_) => {}
            Shown::Object { animation, .. } | Shown::Mesh { animation, .. } => {
                *animation =
                    scrub.map_or(AnimationChoice::Rest, |scrub| AnimationChoice::Clip(scrub.clip))
            }
        }
        if let Some(open) = self.loading.open_mut() {
            open.preview.lone_clip = None;
        }
        self.jump(time);
    }

    pub(super) fn audition(&mut self, sound: String) {
        self.playback.start_audition(sound);
        self.refresh();
        self.jump(
            self.derived.as_ref().and_then(|derived| Some(derived.timeline.cues.first()?.at)),
        );
        self.set_playing(true);
    }

    /// The clock had been made long enough for the sound, and may stand past its own end.
    pub(super) fn end_audition(&mut self) {
        if self.playback.end_audition() {
            self.refresh();
            if self.time() >= self.length() {
                self.playback.set_playing(false);
                self.jump(None);
            }
        }
    }

    /// Carries on along a new route without a jump in time, so that running sounds are not cut.
    fn branch(&mut self, route: Route, time: Secs) {
        self.project.view.shown = Shown::route(route);
        self.project.view.time = Some(time);
        self.playback.carry_on();
    }

    /// The route's schedule, and where it stands. A scrubbed clip has the clock to itself, over the
    /// settled route.
    fn place_on_route(&self) -> Option<(&Schedule, Secs)> {
        let menu = self.derived.as_ref()?.timeline.plan.menu()?;
        Some((
            &menu.schedule,
            if menu.scrubbed.is_some() { menu.schedule.rest() } else { self.time() },
        ))
    }

    /// With every page closed, an interface that was alone gives way to the menu.
    pub(super) fn set_pages(&mut self, pages: Pages) {
        if pages.open.is_empty() && !self.project.view.shown.is_menu() {
            return self.go(self.project.view.route().clone(), None);
        }
        if let Some(ui_state) = self.project.view.ui_state_mut() {
            *ui_state = UiState { pages, ..UiState::default() };
        }
    }

    /// The pages after a widget's link. None if it has none, or leads to a file that is not here.
    fn linked_pages(&self, builder: &FrameBuilder, widget: &Widget) -> Option<Pages> {
        let ui_assets = &builder.ui_assets;
        let pages =
            self.project.view.ui_state()?.pages.after(ui_assets.settings.link(&widget.notifies)?);
        pages.open.iter().all(|name| ui_assets.find(name).is_some()).then_some(pages)
    }

    pub(super) fn click(&mut self, widget: &Widget) {
        let Some(builder) = self.builder().cloned() else { return };
        let pages = self.linked_pages(&builder, widget);
        let onward = self.place_on_route().and_then(|(schedule, time)| {
            Some((builder.machine.click(self.project.view.route(), schedule, time, widget)?, time))
        });
        if let Some((route, time)) = onward {
            self.branch(route, time);
            self.fill_the_hero_window(&builder);
            return self.set_pages(pages.unwrap_or_default());
        }
        let mut problems = Problems::default();
        for name in builder.machine.click_sounds(widget) {
            if let Some(sound) = builder.content.need(&name, None, &mut problems) {
                self.playback.play_once(&sound);
            }
        }
        self.note(&problems);
        if self.spin(&builder, widget) {
            return;
        }
        let Some(notify) = widget.notifies.first() else { return };
        let outcome = match pages.as_ref().map(|pages| pages.open.last()) {
            Some(Some(top)) => format!("shows {top}. That link is our guess"),
            Some(None) => "closes the dialog. That link is our guess".into(),
            None => "starts no transition, and opens no interface file that is here".into(),
        };
        self.say(format!("{} notifies {notify}, which {outcome}.", widget.name));
        if let Some(pages) = pages {
            self.set_pages(pages);
        }
    }

    pub(super) fn escape(&mut self) {
        let has_dialog = self
            .project
            .view
            .menu_view()
            .is_some_and(|menu_view| !menu_view.ui_state.pages.open.is_empty());
        if has_dialog && self.focus.tool == Tool::Play {
            return self.set_pages(Pages::default());
        }
        let in_play =
            self.builder().zip(self.place_on_route()).filter(|_| self.focus.tool == Tool::Play);
        let Some((builder, (schedule, now))) = in_play else {
            self.focus.selection = Selection::default();
            self.focus.ruler = None;
            return;
        };
        let old = self.project.view.route();
        match builder.machine.escape(old, schedule, now) {
            Some((route, time)) if time == now && route.start == old.start => {
                self.branch(route, time)
            }
            Some((route, _)) => self.run(route),
            None => {}
        }
    }
}
