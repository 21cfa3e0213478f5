//! The one clock. The picture and the sound both follow it.

use super::{State, Tool};
use crate::audio::Playhead;
use crate::units::Secs;

pub struct Clock {
    pub playing: bool,
    pub looping: bool,
    pub speed: f32,
    /// Counts the jumps in time.
    run: u64,
    /// The window's time at the last tick of this run.
    last_tick: Option<f64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { playing: false, looping: false, speed: 1.0, run: 0, last_tick: None }
    }
}

impl State {
    pub fn length(&self) -> Secs {
        self.scene.as_ref().map_or(Secs::ZERO, |scene| scene.length)
    }

    pub fn time(&self) -> Secs {
        self.view.time.unwrap_or(self.length())
    }

    pub(super) fn jump(&mut self, time: Option<Secs>) {
        self.view.time = time;
        self.clock.run += 1;
        self.clock.last_tick = None;
    }

    /// Stands at `time` as if the clock had run there.
    pub fn run_at(&mut self, time: Secs) {
        (self.view.time, self.clock.playing, self.clock.last_tick) = (Some(time), true, None);
    }

    pub(super) fn set_playing(&mut self, playing: bool) {
        self.refresh();
        if playing && self.time() >= self.length() {
            self.jump(Some(Secs::ZERO));
        }
        (self.clock.playing, self.clock.last_tick) = (playing && self.length() > Secs::ZERO, None);
    }

    pub(super) fn tick(&mut self, now: f64) {
        if !self.clock.playing {
            return;
        }
        let passed = self.clock.last_tick.replace(now).map_or(0.0, |last| (now - last) as f32);
        let time = self.time() + Secs(passed * self.clock.speed);
        self.view.time = Some(time.min(self.length()));
        if time >= self.length() && self.clock.looping && self.length() > Secs::ZERO {
            self.jump(Some(Secs::ZERO));
        } else if time >= self.length() {
            (self.clock.playing, self.clock.last_tick) = (false, None);
        }
        self.jobs.spawner.ctx.request_repaint();
    }

    pub(super) fn sound(&mut self) {
        let head = self.clock.playing.then(|| Playhead {
            time: self.time(),
            speed: self.clock.speed,
            run: self.clock.run,
        });
        let Some(scene) = &self.scene else { return };
        self.audio.set_volume(self.settings.volume);
        self.audio.follow(&scene.cues, head);
        let wants_music =
            self.tool == Tool::Play && self.settings.music && self.view.model.is_none();
        self.audio.keep_music(
            wants_music.then(|| scene.machine.music(&mut self.problems)).flatten().as_ref(),
        );
    }
}
