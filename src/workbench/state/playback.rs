//! The one clock. The picture and the sound both follow it.

use super::present::Programme;
use crate::audio::{Audio, Playhead};
use crate::formats::sound::Sound;
use crate::sources::Loaded;
use crate::units::Secs;

pub struct Playback {
    pub playing: bool,
    pub looping: bool,
    pub speed: f32,
    pub audio: Audio,
    /// A sound that plays in place of the others: a bare name, or a path in the sources.
    pub audition: Option<String>,
    /// The "A" of A/B: play the files' sounds instead of the user's picks.
    pub hears_original: bool,
    /// Counts the jumps in time.
    run: u64,
    /// The window's time at the last tick of this run.
    last_tick: Option<f64>,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            playing: false,
            looping: false,
            speed: 1.0,
            audio: Audio::default(),
            audition: None,
            hears_original: false,
            run: 0,
            last_tick: None,
        }
    }
}

impl Playback {
    /// Call when the time is set rather than run, so that sounds start afresh.
    pub fn jump(&mut self) {
        self.run += 1;
        self.last_tick = None;
    }

    pub fn set_playing(&mut self, playing: bool) {
        (self.playing, self.last_tick) = (playing, None);
    }

    /// The time that follows `time`, when the window's own clock says `now`.
    pub fn tick(&mut self, now: f64, time: Secs, programme: &Programme) -> Secs {
        let passed = self.last_tick.replace(now).map_or(0.0, |last| (now - last) as f32);
        let (time, length) = (time + Secs(passed * self.speed), programme.length);
        if time < length {
            return time;
        }
        let past_the_end = |period: Secs| Secs((time - length).0 % period.0);
        match programme.idle {
            _ if self.looping && length > Secs::ZERO => {
                self.run += 1;
                past_the_end(length)
            }
            Some(idle) => length - idle + past_the_end(idle),
            None => {
                self.set_playing(false);
                length
            }
        }
    }

    /// Call every frame.
    pub fn sound(
        &mut self,
        time: Secs,
        programme: &Programme,
        music: Option<&Loaded<Sound>>,
        volume: f32,
    ) {
        let head = self.playing.then_some(Playhead { time, speed: self.speed, run: self.run });
        self.audio.set_volume(volume);
        self.audio.follow(&programme.cues, head);
        self.audio.keep_music(music);
    }
}
