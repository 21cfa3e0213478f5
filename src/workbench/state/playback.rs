//! The one clock. The picture and the sound both follow it.

use super::derived::Timeline;
use crate::audio::{Audio, Playhead, Shared, Timed};
use crate::formats::sound::Sound;
use crate::sources::{Loaded, Problems};
use crate::units::Secs;

pub struct Playback {
    is_playing: bool,
    is_looping: bool,
    speed: f32,
    audio: Audio,
    /// That there is no device, while there is none.
    problems: Problems,
    /// A sound that plays in place of the others: a bare name, or a path in the sources.
    audition: Option<String>,
    /// The "A" of A/B: play the files' sounds instead of the user's picks.
    hears_original: bool,
    /// Play the sound of the film or of the other version, instead of ours.
    hears_reference: bool,
    /// Counts the jumps in time.
    run: u64,
    /// The window's time at the last tick of this run.
    last_tick: Option<f64>,
}

impl Playback {
    pub fn new(ctx: egui::Context) -> Self {
        Self {
            is_playing: false,
            is_looping: false,
            speed: 1.0,
            audio: Audio::new(move || ctx.request_repaint()),
            problems: Problems::default(),
            audition: None,
            hears_original: false,
            hears_reference: false,
            run: 0,
            last_tick: None,
        }
    }

    #[cfg(test)]
    pub fn plug_in(&mut self, audio: Audio) {
        self.audio = audio;
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn is_looping(&self) -> bool {
        self.is_looping
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    pub fn audition(&self) -> Option<&String> {
        self.audition.as_ref()
    }

    pub fn hears_original(&self) -> bool {
        self.hears_original
    }

    pub fn hears_reference(&self) -> bool {
        self.hears_reference
    }

    pub fn problems(&self) -> &Problems {
        &self.problems
    }

    /// Why nothing is heard, if there is no device.
    pub fn trouble(&self) -> Option<impl std::fmt::Display + '_> {
        self.audio.trouble()
    }

    pub(super) fn set_looping(&mut self, is_looping: bool) {
        self.is_looping = is_looping;
    }

    pub(super) fn set_speed(&mut self, speed: f32) {
        self.speed = speed;
    }

    pub(super) fn hear_original(&mut self, original: bool) {
        self.hears_original = original;
    }

    pub(super) fn hear_reference(&mut self, film: bool) {
        self.hears_reference = film;
    }

    pub(super) fn start_audition(&mut self, sound: String) {
        self.audition = Some(sound);
    }

    /// Returns whether there was one.
    pub(super) fn end_audition(&mut self) -> bool {
        self.audition.take().is_some()
    }

    pub(super) fn play_once(&mut self, sound: &Loaded<Sound>) {
        self.audio.play_once(sound);
    }

    /// Runs on without a jump in time, so that running sounds are not cut.
    pub(super) fn carry_on(&mut self) {
        (self.audition, self.is_playing, self.is_looping) = (None, true, false);
    }

    /// Call when the time is set rather than run, so that sounds start afresh.
    pub(super) fn jump(&mut self) {
        self.run += 1;
        self.last_tick = None;
    }

    pub(super) fn set_playing(&mut self, playing: bool) {
        self.is_playing = playing;
        self.last_tick = None;
    }

    /// The time that follows `time`, when the window's own clock says `now`.
    pub(super) fn tick(&mut self, now: f64, time: Secs, timeline: &Timeline) -> Secs {
        let passed = self.last_tick.replace(now).map(|last| (now - last) as f32);
        let passed =
            passed.map_or(0.0, |wall| self.audio.newly_heard().map_or(wall, |heard| heard.0));
        let time = time + Secs(passed * self.speed);
        let length = timeline.length;
        if time < length {
            return time;
        }
        let past_the_end = |period: Secs| Secs((time - length).0 % period.0);
        match timeline.idle {
            _ if self.is_looping && length > Secs::ZERO => past_the_end(length),
            Some(idle) => length - idle + past_the_end(idle),
            None => {
                self.set_playing(false);
                length
            }
        }
    }

    /// Call every frame.
    pub(super) fn sound(
        &mut self,
        time: Secs,
        timeline: &Timeline,
        film: Option<Timed<Shared>>,
        music: Option<&Loaded<Sound>>,
        volume: f32,
    ) {
        let lap = self.is_looping.then_some(timeline.length);
        let head =
            self.is_playing.then_some(Playhead { time, speed: self.speed, lap, run: self.run });
        self.audio.set_volume(volume);
        match film.filter(|_| self.hears_reference) {
            Some(film) => self.audio.follow(&[film], head),
            None => {
                self.audio.follow(&Vec::from_iter(timeline.cues.iter().map(Timed::shared)), head)
            }
        }
        self.audio.keep_music(music);
        let mut problems = Problems::default();
        if let Some(why) = self.audio.trouble() {
            problems.warn(format!("no audio device ({why}); sound resumes when there is one"));
        }
        if problems != self.problems {
            for problem in problems.iter() {
                eprintln!("warning: {problem}");
            }
            self.problems = problems;
        }
    }
}
