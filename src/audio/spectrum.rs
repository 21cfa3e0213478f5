//! A sound's spectrogram, and the strikes that show in it.
//!
//! Machinery is a steady rumble that hides its strikes from the waveform. They still add energy at
//! pitches where there was none, and that rise, the spectral flux, is what is looked for.

use crate::formats::picture::Picture;
use crate::formats::sound::Sound;
use crate::units::Secs;
use realfft::RealFftPlanner;
use serde::Serialize;
use std::collections::VecDeque;
use std::f32::consts::PI;

const WINDOW_SECS: f32 = 0.023;
const STEPS_PER_SECOND: u32 = 100;
/// The game's sounds have nothing above this.
const HIGHEST_HERTZ: f32 = 11_025.0;
/// Levels are `ln(1 + GAIN × amplitude)`, so a rise counts by its ratio down to −60 dB of the peak.
const GAIN: f32 = 1000.0;
/// In steps: how far back a rise is measured from, the least gap between strikes, and how far
/// around one the usual flux is taken.
const LAG: usize = 2;
const GAP: usize = 9;
const SURROUNDINGS: usize = 20;
/// A strike has this many times the usual flux, this share of the strongest's, and this much at all.
const STANDS_OUT: f32 = 2.0;
const LEAST_STRENGTH: f32 = 0.3;
const LEAST_FLUX: f32 = 0.05;
const BANDS: usize = 64;
const MOST_COLUMNS: usize = 2048;

/// Every sound rises from silence as it starts, so a strike this early says nothing about it.
pub const START: Secs = Secs(0.06);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Strike {
    pub at: Secs,
    /// 1 for the strongest.
    pub strength: f32,
}

#[derive(Default)]
pub struct Spectrum {
    /// Evenly spaced over the sound. Each holds its bands, lowest first, from 0 to 255.
    columns: Vec<[u8; BANDS]>,
    pub strikes: Vec<Strike>,
}

/// Mixed to one channel, with its peak at 1, after `lead` samples of silence.
fn mono(sound: &Sound, lead: usize) -> Vec<f32> {
    let frames = sound.samples.chunks(sound.channels.into()).map(|frame| frame.iter().sum());
    let mut mixed: Vec<f32> = std::iter::repeat_n(0.0, lead).chain(frames).collect();
    let peak = mixed.iter().fold(1e-3, |peak: f32, sample| peak.max(sample.abs()));
    for sample in &mut mixed {
        *sample /= peak;
    }
    mixed
}

/// Adds one step's levels to a column. The bands widen with pitch, as hearing's do.
fn pool(column: &mut [u8; BANDS], levels: &[f32]) {
    let edge = |band: usize| ((band as f32 / BANDS as f32).powi(2) * levels.len() as f32) as usize;
    for (band, shown) in column.iter_mut().enumerate() {
        let bins = &levels[edge(band)..edge(band + 1).max(edge(band) + 1)];
        let loudest = bins.iter().copied().fold(0.0, f32::max);
        *shown = (*shown).max((loudest / GAIN.ln_1p() * 255.0) as u8);
    }
}

fn strikes(flux: &[f32], step: Secs) -> Vec<Strike> {
    let around =
        |index: usize, reach| &flux[index.saturating_sub(reach)..flux.len().min(index + reach + 1)];
    let is_peak = |&index: &usize| {
        if flux[index] < LEAST_FLUX || around(index, GAP).iter().any(|&other| other > flux[index]) {
            return false;
        }
        let mut usual = around(index, SURROUNDINGS).to_vec();
        usual.sort_by(f32::total_cmp);
        flux[index] > STANDS_OUT * usual[usual.len() / 2]
    };
    let peak = |index: usize| Strike { at: Secs(index as f32 * step.0), strength: flux[index] };
    let peaks: Vec<_> = (0..flux.len()).filter(is_peak).map(peak).collect();
    let strongest = peaks
        .iter()
        .filter(|peak| peak.at > START)
        .fold(LEAST_FLUX, |most, peak| peak.strength.max(most));
    let scaled = peaks
        .into_iter()
        .map(|peak| Strike { strength: (peak.strength / strongest).min(1.0), ..peak });
    scaled.filter(|strike| strike.strength >= LEAST_STRENGTH).collect()
}

impl Spectrum {
    pub fn of(sound: &Sound) -> Self {
        let width = 1usize << (sound.rate as f32 * WINDOW_SECS).log2().round().max(4.0) as u32;
        let hop = (sound.rate / STEPS_PER_SECOND).max(1) as usize;
        let bins = (width / 2).min((HIGHEST_HERTZ / sound.rate as f32 * width as f32) as usize);
        // Padded, so that each step is the middle of its window.
        let samples = mono(sound, width / 2);
        let steps_per_column = (samples.len() / hop).div_ceil(MOST_COLUMNS).max(1);
        let hann: Vec<_> =
            (0..width).map(|index| (PI * index as f32 / width as f32).sin().powi(2)).collect();
        let transform = RealFftPlanner::<f32>::new().plan_fft_forward(width);
        let mut output = transform.make_output_vec();

        let mut columns = Vec::new();
        let mut flux = Vec::new();
        let mut earlier = VecDeque::from(vec![vec![0.0; bins]; LAG]);
        for (step, window) in samples.windows(width).step_by(hop).enumerate() {
            let mut input: Vec<_> =
                window.iter().zip(&hann).map(|(sample, weight)| sample * weight).collect();
            transform.process(&mut input, &mut output).expect("the buffers have the planned sizes");
            let levels: Vec<_> = output[..bins]
                .iter()
                .map(|bin| (GAIN * bin.norm() * 4.0 / width as f32).ln_1p())
                .collect();
            let before = earlier.pop_front().unwrap_or_default();
            flux.push(
                levels.iter().zip(before).map(|(now, then)| (now - then).max(0.0)).sum::<f32>()
                    / bins as f32,
            );
            if step % steps_per_column == 0 {
                columns.push([0; BANDS]);
            }
            pool(&mut columns[step / steps_per_column], &levels);
            earlier.push_back(levels);
        }
        Self { columns, strikes: strikes(&flux, Secs(hop as f32 / sound.rate as f32)) }
    }

    pub fn onsets(&self) -> Vec<Secs> {
        self.strikes.iter().map(|strike| strike.at).collect()
    }

    /// Time runs across and pitch up. Loud is bright.
    pub fn picture(&self) -> Picture {
        Picture::from_fn(self.columns.len().max(1) as u32, BANDS as u32, |x, y| {
            let level =
                self.columns.get(x as usize).map_or(0, |column| column[BANDS - 1 - y as usize]);
            [
                level.saturating_mul(2),
                level.saturating_sub(60).saturating_mul(2),
                30 + level.min(60) + level.saturating_sub(150),
                255,
            ]
        })
    }
}
