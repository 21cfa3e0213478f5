//! Sound as a function of the clock: told the time and the cues, it keeps the right voices going.
//! While they play, the device says how much has been heard, and the clock goes by that.

pub mod analysis;
mod device;
pub mod spectrum;
#[cfg(test)]
mod tests;
mod voice;

use crate::formats::sound::Sound;
use crate::sources::Loaded;
use crate::units::Secs;
use device::{Device, Status, Stream};
use std::ops::{Deref, Range};
use std::sync::Arc;
use std::time::{Duration, Instant};
use voice::{Handle, Volume};

/// How long the clock waits for a device to open.
const PATIENCE: Duration = Duration::from_secs(1);

/// A sound and when it starts on the clock.
#[derive(Clone, Debug, PartialEq)]
pub struct Timed<S = Loaded<Sound>> {
    pub sound: S,
    pub at: Secs,
    /// Its speed, 1 being its own.
    pub rate: f32,
}

/// A sound that need not be a file of the sources. It equals only itself.
#[derive(Clone, Debug)]
pub struct Shared(pub Arc<Sound>);

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for Shared {
    type Target = Sound;
    fn deref(&self) -> &Sound {
        &self.0
    }
}

impl Timed {
    pub fn shared(&self) -> Timed<Shared> {
        Timed { sound: Shared(self.sound.data.clone()), at: self.at, rate: self.rate }
    }
}

impl<S: Deref<Target = Sound>> Timed<S> {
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
    /// The length after which time starts again from zero, if it does.
    pub lap: Option<Secs>,
    /// Changes whenever time jumps instead of running.
    pub run: u64,
}

/// What the voices were started for. When any of it changes, they are started afresh.
#[derive(PartialEq)]
struct Terms {
    run: u64,
    speed: f32,
    lap: Option<Secs>,
    stream: Option<u64>,
}

/// One stretch of playing, from the frame on which its voices were started.
struct Stretch {
    terms: Terms,
    cues: Vec<Timed<Shared>>,
    voices: Vec<(Timed<Shared>, Handle)>,
    first_frame: u64,
    began: Instant,
    /// The seconds of it that the clock has been given.
    counted: f64,
}

pub struct Audio {
    /// Opened on first play, so that an inspector that makes no sound keeps no device awake.
    device: Option<Device>,
    changed: Arc<dyn Fn() + Send + Sync>,
    volume: Volume,
    stretch: Option<Stretch>,
    /// With the number of the stream that it plays on.
    music: Option<(Loaded<Sound>, u64, Handle)>,
    clicks: Vec<Handle>,
    /// A click that came before the device was open.
    early_click: Option<Loaded<Sound>>,
}

fn stream_of(status: &Status) -> Option<&Stream> {
    if let Status::Open(stream) = status { Some(stream) } else { None }
}

impl Volume {
    fn play(
        &self,
        on: &Stream,
        sound: &Arc<Sound>,
        from: Secs,
        lap: Option<Range<Secs>>,
        speed: f32,
    ) -> Handle {
        let (voice, handle) = voice::new(sound.clone(), from, lap, speed, self.clone());
        on.mixer.add(voice);
        handle
    }
}

impl Audio {
    /// `changed` is called, from another thread, when the device has come or gone.
    pub fn new(changed: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            device: None,
            changed: Arc::new(changed),
            volume: Volume::default(),
            stretch: None,
            music: None,
            clicks: Vec::new(),
            early_click: None,
        }
    }

    /// Plays into a stereo stream of samples instead of a device.
    #[cfg(test)]
    pub fn with_speaker(rate: u32) -> (Self, Box<dyn Iterator<Item = f32>>) {
        let (device, speaker) = Device::speaker(rate);
        (Self { device: Some(device), ..Self::new(|| {}) }, speaker)
    }

    /// Why nothing can be heard, once that is known.
    pub fn trouble(&self) -> Option<String> {
        if let Status::Missing(why) = &*self.device.as_ref()?.status() {
            Some(why.clone())
        } else {
            None
        }
    }

    pub fn set_volume(&self, volume: f32) {
        self.volume.set(volume);
    }

    fn want_device(&mut self) {
        let changed = self.changed.clone();
        self.device.get_or_insert_with(|| Device::open(move || changed()));
    }

    /// How much more has been heard since this was last asked. None if no device is keeping time.
    pub fn newly_heard(&mut self) -> Option<Secs> {
        let stretch = self.stretch.as_mut()?;
        let status = self.device.as_ref()?.status();
        let elapsed = stretch.began.elapsed();
        if matches!(*status, Status::Opening) && elapsed < PATIENCE {
            return Some(Secs::ZERO);
        }
        let stream = stream_of(&status).filter(|open| stretch.terms.stream == Some(open.number))?;
        // A device that discards its samples takes them faster than time passes.
        let heard = stream.heard_since(stretch.first_frame)?.min(elapsed.as_secs_f64());
        let step = (heard - stretch.counted).max(0.0);
        stretch.counted += step;
        Some(Secs(step as f32))
    }

    /// Call every frame. With no playhead the clock stands still, and so does the sound.
    ///
    /// Every cue is started at once, behind its own silence. So each begins on its very sample,
    /// and none waits for a frame, of which a minimised window has none.
    pub fn follow(&mut self, cues: &[Timed<Shared>], playhead: Option<Playhead>) {
        let Some(head) = playhead.filter(|_| !cues.is_empty()) else {
            self.stretch = None;
            return;
        };
        self.want_device();
        let status = self.device.as_ref().map(Device::status);
        let stream = status.as_deref().and_then(stream_of);
        let Playhead { run, speed, lap, time } = head;
        let terms = Terms { run, speed, lap, stream: stream.map(|open| open.number) };
        let same = self.stretch.take().filter(|old| old.terms == terms);
        if same.as_ref().is_some_and(|old| old.cues == cues) {
            self.stretch = same;
            return;
        }
        // When a click leads on, what is sounding already rings out.
        let mut voices = same.map(|old| old.voices).unwrap_or_default();
        voices.retain(|(cue, _)| lap.is_none() && cue.at < time && cues.contains(cue));
        for cue in cues.iter().filter(|cue| lap.is_some() || time < cue.end()) {
            if let Some(stream) = stream.filter(|_| voices.iter().all(|(old, _)| old != cue)) {
                let lap = lap.map(|length| cue.offset_at(Secs::ZERO)..cue.offset_at(length));
                let handle = self.volume.play(
                    stream,
                    &cue.sound.0,
                    cue.offset_at(time),
                    lap,
                    speed * cue.rate,
                );
                voices.push((cue.clone(), handle));
            }
        }
        let first_frame = stream.map_or(0, |open| open.mixed);
        self.stretch = Some(Stretch {
            terms,
            cues: cues.into(),
            voices,
            first_frame,
            began: Instant::now(),
            counted: 0.0,
        });
    }

    /// A sound that is not on the clock, such as a click that leads nowhere.
    pub fn play_once(&mut self, sound: &Loaded<Sound>) {
        self.want_device();
        self.clicks.retain(Handle::is_playing);
        match self.device.as_ref().map(Device::status).as_deref() {
            Some(Status::Open(stream)) => {
                self.clicks.push(self.volume.play(stream, &sound.data, Secs::ZERO, None, 1.0))
            }
            Some(Status::Opening) => self.early_click = Some(sound.clone()),
            _ => {}
        }
    }

    /// Call every frame with the music that should be looping, if any.
    pub fn keep_music(&mut self, music: Option<&Loaded<Sound>>) {
        if let Some(click) = self.early_click.take() {
            self.play_once(&click);
        }
        if music.is_some() {
            self.want_device();
        }
        let status = self.device.as_ref().map(Device::status);
        let Some((sound, stream)) = music.zip(status.as_deref().and_then(stream_of)) else {
            self.music = None;
            return;
        };
        if self
            .music
            .as_ref()
            .is_none_or(|(playing, on, _)| playing != sound || *on != stream.number)
        {
            let handle = self.volume.play(
                stream,
                &sound.data,
                Secs::ZERO,
                Some(Secs::ZERO..sound.length()),
                1.0,
            );
            self.music = Some((sound.clone(), stream.number, handle));
        }
    }
}
