//! One playing sound. Seeking starts a new voice, because rodio's own seek blocks its caller.

use crate::formats::sound::Sound;
use crate::units::Secs;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[derive(Clone)]
pub struct Volume(Arc<AtomicU32>);

impl Default for Volume {
    fn default() -> Self {
        Self(Arc::new(1f32.to_bits().into()))
    }
}

impl Volume {
    pub fn set(&self, volume: f32) {
        self.0.store(volume.to_bits(), Relaxed);
    }
}

/// The voice stops when this is dropped.
pub struct Handle(Arc<()>);

impl Handle {
    pub fn is_playing(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

pub struct Voice {
    sound: Arc<Sound>,
    next: usize,
    rate: u32,
    looped: bool,
    volume: Volume,
    wanted: Arc<()>,
}

pub fn new(
    sound: Arc<Sound>,
    from: Secs,
    speed: f32,
    looped: bool,
    volume: Volume,
) -> (Voice, Handle) {
    let next = (f64::from(from.0) * f64::from(sound.rate)) as usize * usize::from(sound.channels);
    let (rate, wanted) = ((sound.rate as f32 * speed) as u32, Arc::new(()));
    (Voice { sound, next, rate, looped, volume, wanted: wanted.clone() }, Handle(wanted))
}

impl Iterator for Voice {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next.is_multiple_of(self.sound.channels.into())
            && Arc::strong_count(&self.wanted) == 1
        {
            return None;
        }
        if self.looped && self.next >= self.sound.samples.len() {
            self.next = 0;
        }
        let sample = self.sound.samples.get(self.next)?;
        self.next += 1;
        Some(sample * f32::from_bits(self.volume.0.load(Relaxed)))
    }
}

impl rodio::Source for Voice {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> rodio::ChannelCount {
        NonZero::new(self.sound.channels).unwrap_or(NonZero::<u16>::MIN)
    }

    fn sample_rate(&self) -> rodio::SampleRate {
        NonZero::new(self.rate).unwrap_or(NonZero::<u32>::MIN)
    }

    fn total_duration(&self) -> Option<std::time::Duration> {
        None
    }
}
