//! One playing sound. Seeking starts a new voice, because rodio's own seek blocks its caller.

use crate::formats::sound::Sound;
use crate::units::Secs;
use std::num::NonZero;
use std::ops::Range;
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
    /// In samples from the sound's start. Outside the sound there is silence.
    next: i64,
    /// Going past its end leads back to its start.
    lap: Option<Range<i64>>,
    rate: u32,
    volume: Volume,
    wanted: Arc<()>,
}

/// `from` and `lap` are times in the sound, and may lie before it or after it.
pub fn new(
    sound: Arc<Sound>,
    from: Secs,
    lap: Option<Range<Secs>>,
    speed: f32,
    volume: Volume,
) -> (Voice, Handle) {
    let sample = |at: Secs| {
        (f64::from(at.0) * f64::from(sound.rate)).round() as i64 * i64::from(sound.channels)
    };
    let next = sample(from);
    let lap = lap.map(|lap| sample(lap.start)..sample(lap.end));
    let rate = (sound.rate as f32 * speed) as u32;
    let wanted = Arc::new(());
    (Voice { sound, next, lap, rate, volume, wanted: wanted.clone() }, Handle(wanted))
}

impl Iterator for Voice {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next % i64::from(self.sound.channels) == 0 && Arc::strong_count(&self.wanted) == 1 {
            return None;
        }
        match &self.lap {
            Some(lap) if self.next >= lap.end => self.next = lap.start,
            None if self.next >= self.sound.samples.len() as i64 => return None,
            _ => {}
        }
        let sample = usize::try_from(self.next).ok().and_then(|at| self.sound.samples.get(at));
        self.next += 1;
        Some(sample.unwrap_or(&0.0) * f32::from_bits(self.volume.0.load(Relaxed)))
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
