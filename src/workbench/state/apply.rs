//! Carries out commands.

use super::{State, Tool};
use crate::machine::config::Widget;
use crate::machine::view::{Overrides, Route};
use crate::machine::view_file::Selection;
use crate::units::Secs;
use crate::workbench::command::{Command, Dialog};
use anyhow::Result;

impl State {
    pub fn apply(&mut self, command: Command) {
        if let Err(error) = self.try_apply(command) {
            self.fail(&error);
        }
        self.refresh();
    }

    fn try_apply(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Open(path) => self.open(&path)?,
            Command::SetSources(opening) => self.load(opening, false),
            Command::UseMachineFile(path) => {
                self.machine_path = path;
                self.load(self.opening.clone(), false);
            }
            Command::Reload => self.load(self.opening.clone(), false),
            Command::Loaded(load) => self.take_load(*load),
            Command::ShowFile(id) => self.show_file(id),
            Command::Show(opened) => self.show(opened),
            Command::Ask(purpose) => self.dialog = Some(Dialog::Path(purpose)),
            Command::Write(purpose, path) => self.write(purpose, path)?,

            Command::Go(route, time) => self.go(route, time),
            Command::Run(route) => self.run(route),
            Command::Boot { skip_intro } => self.boot(skip_intro),
            Command::Scrub(scrub, time) => {
                (self.view.scrub, self.lone_clip) = (scrub, None);
                self.jump(time);
            }
            Command::CloseModel => self.go(self.view.route.clone(), None),
            Command::SetLook(look) => self.view.look = look,
            Command::Edit(overrides) => self.edit(overrides),
            Command::Undo => self.redo.extend(
                self.undo.pop().map(|old| std::mem::replace(&mut self.view.overrides, old)),
            ),
            Command::Redo => self.undo.extend(
                self.redo.pop().map(|new| std::mem::replace(&mut self.view.overrides, new)),
            ),
            Command::Select(selection) => {
                // An opened texture stays while its regions are being picked.
                let frame = self.scene.as_ref().map(|scene| &scene.frame);
                let picked =
                    frame.and_then(|frame| frame.draw(&selection.key()?)?.texture.file.clone());
                self.texture.take_if(|texture| Some(&*texture) != picked.as_ref());
                (self.selection, self.lone_clip) = (selection, None);
            }
            Command::SetTool(tool) => {
                (self.tool, self.view.hover, self.view.press) = (tool, None, None)
            }
            Command::ShowSkeleton(shown) => self.shows_skeleton = shown,
            Command::SetRuler(ends) => self.ruler = ends,

            Command::Mouse { hover, press } => (self.view.hover, self.view.press) = (hover, press),
            Command::Click(widget) => self.click(&widget),
            Command::Escape => self.escape(),

            Command::SetPlaying(playing) => self.set_playing(playing),
            Command::Seek(time) => self.jump(Some(time.max(Secs::ZERO).min(self.length()))),
            Command::SetLooping(looping) => self.clock.looping = looping,
            Command::SetSpeed(speed) => self.clock.speed = speed,
            Command::SetVolume(volume) => self.settings.volume = volume,
            Command::SetMusic(music) => self.settings.music = music,
            Command::Audition(name) => {
                let content = self.scene.as_ref().map(|scene| &scene.machine.content);
                let sound = name.and_then(|name| content?.need(&name, None, &mut self.problems));
                self.audition(sound);
            }
            Command::HearOriginal(original) => {
                (self.hears_original, self.is_stale) = (original, true)
            }

            Command::SetReference { screen, reference } => self.set_reference(screen, reference),
            Command::ReadClipboard => self.read_clipboard(),
            Command::PasteReference(picture) => self.paste_reference(picture),
            Command::DemoReference => self.jobs.start("Making the demo's reference", |_| {
                Ok(Command::Open(crate::demo::write_reference(&crate::demo::installed()?)?))
            }),
            Command::PictureRead(path, picture) => self.take_picture(path, picture),
            Command::Pin(name, measure) => self.pin(name, measure),
            Command::Pinned(receipt) => {
                self.say(format!("Pinned \"{}\". It is in the Receipts pane.", receipt.name));
                self.receipts.list.push(*receipt);
                self.keep_receipts()?;
            }
            Command::Unpin(index) => {
                self.receipts.list.drain(index..self.receipts.list.len().min(index + 1));
                self.keep_receipts()?;
            }

            Command::Dialog(dialog) => self.dialog = dialog,
            Command::CancelJob(label) => self.jobs.cancel(label),
            Command::Say(text) => self.say(text),
            Command::Many(commands) => commands.into_iter().for_each(|command| self.apply(command)),
            Command::Reveal(_) | Command::UseLayout(_) | Command::SaveLayout(_) => {
                self.for_window.push(command)
            }
        }
        Ok(())
    }

    fn go(&mut self, route: Route, time: Option<Secs>) {
        if self.view.model.is_some() {
            (self.view.look, self.selection) = (self.view.look.for_machine(), Selection::default());
        }
        self.view = self.view.elsewhere(route, None);
        self.clock.playing = false;
        self.jump(time);
    }

    fn run(&mut self, route: Route) {
        self.audition(None);
        self.go(route, Some(Secs::ZERO));
        self.set_playing(true);
    }

    pub(super) fn boot(&mut self, skip_intro: bool) {
        match self.machine.as_ref().and_then(|machine| machine.boot(skip_intro)) {
            Some(route) => {
                self.tool = Tool::Play;
                self.run(route);
            }
            None => self.say("This machine file has no boot.".into()),
        }
    }

    pub(super) fn audition(
        &mut self,
        sound: Option<crate::sources::Loaded<crate::formats::sound::Sound>>,
    ) {
        (self.audition, self.is_stale) = (sound, true);
        if self.audition.is_some() {
            self.refresh();
            self.jump(self.scene.as_ref().and_then(|scene| Some(scene.cues.first()?.at)));
            self.set_playing(true);
        }
    }

    fn edit(&mut self, overrides: Overrides) {
        if overrides != self.view.overrides {
            let old = std::mem::replace(&mut self.view.overrides, overrides);
            if !std::mem::replace(&mut self.is_mid_edit, true) {
                self.undo.push(old);
            }
            self.redo.clear();
        }
    }

    /// Carries on along a new route without a jump in time, so that running sounds are not cut.
    fn branch(&mut self, route: Route, time: Secs) {
        self.audition(None);
        (self.view.route, self.view.scrub, self.view.hover, self.view.press) =
            (route, None, None, None);
        (self.view.time, self.clock.playing, self.clock.looping) = (Some(time), true, false);
    }

    /// Where the route stands. A scrubbed clip has the clock to itself, over the settled route.
    fn route_time(&self) -> Secs {
        self.scene
            .as_ref()
            .filter(|scene| scene.scrubbed.is_some())
            .map_or(self.time(), |scene| scene.schedule.rest())
    }

    fn click(&mut self, widget: &Widget) {
        let time = self.route_time();
        let Some(scene) = &self.scene else { return };
        if let Some(route) = scene.machine.click(&self.view.route, &scene.schedule, time, widget) {
            return self.branch(route, time);
        }
        for sound in scene
            .machine
            .click_sounds(widget)
            .iter()
            .filter_map(|name| scene.machine.content.need(name, None, &mut self.problems))
        {
            self.audio.play_once(&sound);
        }
        if let Some(notify) = widget.notifies.first() {
            self.say(format!(
                "{} notifies {notify}, which starts no transition of the 3D machine.",
                widget.name
            ));
        }
    }

    fn escape(&mut self) {
        let now = self.route_time();
        let Some(scene) = self.scene.as_ref().filter(|_| self.tool == Tool::Play) else {
            (self.selection, self.ruler) = (Selection::default(), None);
            return;
        };
        match scene.machine.escape(&self.view.route, &scene.schedule, now) {
            Some((route, time)) if time == now && route.start == self.view.route.start => {
                self.branch(route, time)
            }
            Some((route, _)) => self.run(route),
            None => {}
        }
    }
}
