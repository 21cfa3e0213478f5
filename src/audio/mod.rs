//! Sound as a function of the clock: told the time and the cues, it keeps the right voices going.

pub mod analysis;
pub mod spectrum;
mod voice;

use crate::formats::sound::Sound;
use crate::sources::Loaded;
use crate::units::Secs;
use rodio::mixer::Mixer;
use voice::{Handle, Volume};

/// A cue found this late still plays from its first sample, so that its attack is not clipped.
const GRACE: Secs = Secs(0.06);

/// A sound and when it starts on the clock.
#[derive(Clone, Debug, PartialEq)]
pub struct Timed {
    pub sound: Loaded<Sound>,
    pub at: Secs,
    /// Its speed, 1 being its own.
    pub rate: f32,
}

impl Timed {
    pub fn end(&self) -> Secs {
        self.at + Secs(self.sound.length().0 / self.rate)
    }

    /// Where in the sound a time on the clock falls.
    pub fn offset_at(&self, time: Secs) -> Secs {
        Secs((time - self.at).0 * self.rate)
    }
}

/// Where the clock is while it runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    pub time: Secs,
    pub speed: f32,
    /// Changes whenever time jumps instead of running.
    pub run: u64,
}

#[derive(Default)]
enum Output {
    /// Opened on first play, since a missing device is noisy to discover.
    #[default]
    Unopened,
    Open {
        mixer: Mixer,
        _device: Option<rodio::MixerDeviceSink>,
    },
    Missing(String),
}

#[derive(Default)]
pub struct Audio {
    output: Output,
    volume: Volume,
    /// The run and speed that the voices belong to.
    run: Option<(u64, f32)>,
    /// Every cue started in this run. Finished ones stay, so that none starts twice.
    started: Vec<(Timed, Handle)>,
    music: Option<(Loaded<Sound>, Handle)>,
    clicks: Vec<Handle>,
}

impl Audio {
    /// Plays into a stereo stream of samples instead of a device.
    #[cfg(test)]
    pub fn with_speaker(rate: u32) -> (Self, Box<dyn Iterator<Item = f32>>) {
        let (mixer, speaker) = rodio::mixer::mixer(2.try_into().unwrap(), rate.try_into().unwrap());
        (
            Self { output: Output::Open { mixer, _device: None }, ..Self::default() },
            Box::new(speaker),
        )
    }

    /// Why nothing can be heard, once that is known.
    pub fn trouble(&self) -> Option<&str> {
        if let Output::Missing(why) = &self.output { Some(why) } else { None }
    }

    pub fn set_volume(&self, volume: f32) {
        self.volume.set(volume);
    }

    fn start(&mut self, sound: &Loaded<Sound>, from: Secs, speed: f32, looped: bool) -> Handle {
        if matches!(self.output, Output::Unopened) {
            self.output = match rodio::DeviceSinkBuilder::open_default_sink() {
                Ok(mut device) => {
                    device.log_on_drop(false);
                    Output::Open { mixer: device.mixer().clone(), _device: Some(device) }
                }
                Err(error) => Output::Missing(error.to_string()),
            };
        }
        let (voice, handle) =
            voice::new(sound.data.clone(), from, speed, looped, self.volume.clone());
        if let Output::Open { mixer, .. } = &self.output {
            mixer.add(voice);
        }
        handle
    }

    /// Call every frame. With no playhead the clock stands still, and so does the sound.
    pub fn follow(&mut self, cues: &[Timed], playhead: Option<Playhead>) {
        let run = playhead.map(|head| (head.run, head.speed));
        if std::mem::replace(&mut self.run, run) != run {
            self.started.clear();
        }
        self.started.retain(|(cue, _)| cues.contains(cue));
        let Some(head) = playhead else { return };
        for cue in cues.iter().filter(|cue| cue.at <= head.time && head.time < cue.end()) {
            if !self.started.iter().any(|(started, _)| started == cue) {
                let late = cue.offset_at(head.time);
                let handle = self.start(
                    &cue.sound,
                    if late < GRACE { Secs::ZERO } else { late },
                    head.speed * cue.rate,
                    false,
                );
                self.started.push((cue.clone(), handle));
            }
        }
    }

    /// A sound that is not on the clock, such as a click that leads nowhere.
    pub fn play_once(&mut self, sound: &Loaded<Sound>) {
        self.clicks.retain(Handle::is_playing);
        let handle = self.start(sound, Secs::ZERO, 1.0, false);
        self.clicks.push(handle);
    }

    /// Call every frame with the music that should be looping, if any.
    pub fn keep_music(&mut self, music: Option<&Loaded<Sound>>) {
        if self.music.as_ref().map(|(playing, _)| playing) != music {
            self.music =
                music.map(|sound| (sound.clone(), self.start(sound, Secs::ZERO, 1.0, true)));
        }
    }
}
