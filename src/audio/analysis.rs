//! What a sound looks like: its outline, and how long it is really audible.

use crate::formats::sound::Sound;
use crate::units::Secs;

/// Steps of the outline in a second.
const STEPS: f32 = 200.0;
/// About −30 dB from the peak.
const AUDIBLE: f32 = 0.03;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The loudest sample in each step.
    peaks: Vec<f32>,
    step: Secs,
    pub peak: f32,
}

impl Outline {
    pub fn of(sound: &Sound) -> Self {
        let frames = ((sound.rate as f32 / STEPS) as usize).max(1);
        let loudest =
            |samples: &[f32]| samples.iter().fold(0f32, |peak, sample| peak.max(sample.abs()));
        let peaks: Vec<_> =
            sound.samples.chunks(frames * usize::from(sound.channels)).map(loudest).collect();
        Self { peak: loudest(&peaks), peaks, step: Secs(frames as f32 / sound.rate as f32) }
    }

    /// The loudest sample between two times.
    pub fn between(&self, from: Secs, to: Secs) -> f32 {
        let (first, last) = ((from.0 / self.step.0) as usize, (to.0 / self.step.0) as usize);
        self.peaks
            .iter()
            .take(last.saturating_add(1))
            .skip(first)
            .fold(0.0, |peak, value| peak.max(*value))
    }

    pub fn audible_length(&self) -> Secs {
        let last = self.peaks.iter().rposition(|&value| value > self.peak * AUDIBLE);
        Secs(last.map_or(0.0, |index| (index + 1) as f32 * self.step.0))
    }
}
