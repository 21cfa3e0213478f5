//! Which of the sources' sounds a stretch of a film holds, and when.
//!
//! Both are whitened by the film's own spectrum, so that music and talk count for little, and then
//! correlated. The game's sounds share material, so the best is subtracted before the next is sought.

use crate::formats::sound::Sound;
use crate::matching::arithmetic::dot;
use crate::sources::Loaded;
use crate::units::Secs;
use rayon::prelude::*;
use realfft::num_complex::Complex32;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use serde::Serialize;
use std::ops::Range;
use std::sync::Arc;

pub const RATE: u32 = 11_025;
/// The samples of a stretch, and the most that are used of a sound.
pub const STRETCH: usize = 64_000;
/// Silence before each sound, for the whitening to ring in.
const LEAD: usize = 2048;
const SIZE: usize = 1 << 17;
/// In hertz. Encoders and resamplers keep the phase within it.
const BAND: Range<f32> = 60.0..4500.0;
/// The spectrum is smoothed over so many bins, about 5 Hz, and its power taken to this.
const SMOOTHING: usize = 64;
const WHITENING: f32 = -0.45;
/// Nothing is boosted that lies this far below the mean power.
const FLOOR: f32 = 1e-4;
/// A peak must be so many times the correlation within a tenth of a second of it. Noise reaches 5,
/// and a note of the music that has a sound's pitch less than that.
const LEAST_SHARPNESS: f32 = 7.0;
const SURE_SHARPNESS: f32 = 9.0;
/// Under talk only a rumble's low notes are left, and its own peak is then wide. So a blunter one will
/// do if it is so many times what remains once the sound's own shape is taken away. Noise reaches 7.
const LEAST_BLUNT: f32 = 4.5;
const LEAST_CLEARNESS: f32 = 10.0;
const AROUND: usize = RATE as usize / 10;
/// The game plays its sounds about equally loud, so one that is this much fainter than another is
/// what was left of a subtraction.
const FAINTEST: f32 = 0.3;
/// A sound's second third must be at least this share as loud as its first, and the other way round.
/// Otherwise only the material that it shares was heard. Its end may have been cut off.
const EVEN: f32 = 0.45;
/// Another sound is ruled out if it leaves more of the film unexplained by so many times chance.
const TOLD_APART: f32 = 5.0;
const MOST_HEARD: usize = 8;

#[derive(Clone, Debug, Serialize)]
pub struct Heard {
    pub name: String,
    /// From the step's `at`.
    pub at: Secs,
    /// Its correlation, in times that around it.
    pub sharpness: f32,
    /// Sounds that the film cannot tell from it.
    pub ties: Vec<String>,
    pub is_sure: bool,
    #[serde(skip)]
    pub length: Secs,
}

/// One sound at one place.
#[derive(Clone)]
pub struct Found {
    /// Indexes the listener's sounds.
    sound: usize,
    /// The sample of the film at which it starts.
    pub start: i64,
    gain: f32,
    /// Of the film, that it explains.
    energy: f32,
    sharpness: f32,
    ties: Vec<usize>,
    is_even: bool,
}

impl Found {
    fn is_sure(&self) -> bool {
        self.is_even && self.sharpness >= SURE_SHARPNESS
    }
}

struct Known {
    sound: Loaded<Sound>,
    /// Samples, with the lead.
    length: usize,
    spectrum: Vec<Complex32>,
}

pub struct Listener {
    known: Vec<Known>,
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
}

/// A known sound as one stretch whitens it.
struct Whitened {
    spectrum: Vec<Complex32>,
    samples: Vec<f32>,
    /// Of the samples before each.
    energies: Vec<f32>,
}

/// One channel, at [`RATE`], and no more than a stretch.
fn resampled(sound: &Sound) -> Vec<f32> {
    let mean = |frame: &[f32]| frame.iter().sum::<f32>() / frame.len() as f32;
    let seconds = (sound.length().0 as usize).min(STRETCH / RATE as usize) + 1;
    let mut samples: Vec<_> = sound
        .samples
        .chunks(sound.channels.into())
        .map(mean)
        .take(seconds * sound.rate as usize)
        .collect();
    let count = (samples.len() * RATE as usize / sound.rate as usize).min(STRETCH - LEAD);
    samples.resize(seconds * sound.rate as usize, 0.0);
    let mut planner = RealFftPlanner::new();
    let forward = planner.plan_fft_forward(samples.len());
    let inverse = planner.plan_fft_inverse(seconds * RATE as usize);
    let (mut spectrum, mut output) = (forward.make_output_vec(), inverse.make_output_vec());
    _ = forward.process(&mut samples, &mut spectrum);
    spectrum.resize(inverse.complex_len(), Complex32::ZERO);
    // Its only complaint is of the outer bins' imaginary parts, which it ignores.
    _ = inverse.process(&mut spectrum, &mut output);
    output[..count].iter().map(|sample| sample / forward.len() as f32).collect()
}

/// By bin.
fn whitening(spectrum: &[Complex32]) -> Vec<f32> {
    let mut sums = vec![0.0];
    for bin in spectrum {
        sums.push(sums[sums.len() - 1] + f64::from(bin.norm_sqr()));
    }
    let mean =
        |bins: Range<usize>| ((sums[bins.end] - sums[bins.start]) / bins.len() as f64) as f32;
    let floor = FLOOR * mean(0..spectrum.len()) + 1e-9;
    let weight = |bin: usize| {
        if !BAND.contains(&(bin as f32 * RATE as f32 / SIZE as f32)) {
            return 0.0;
        }
        (mean(bin - SMOOTHING / 2..bin + SMOOTHING / 2) + floor).powf(WHITENING)
    };
    (0..spectrum.len()).map(weight).collect()
}

/// What is left of a stretch, whitened.
struct Residue {
    samples: Vec<f32>,
    /// The sample of the film at which a sound would start whose lead starts with these.
    origin: i64,
}

impl Residue {
    /// The ranges of its samples and of a sound's that lie on each other.
    fn overlap(&self, sound: &Whitened, start: i64) -> [Range<usize>; 2] {
        let offset = start - self.origin;
        let within = |sample: i64| sample.clamp(0, self.samples.len() as i64);
        let (first, last) = (within(offset), within(offset + sound.samples.len() as i64));
        let own = (first - offset).clamp(0, sound.samples.len() as i64) as usize;
        [first as usize..last as usize, own..own + (last - first) as usize]
    }

    /// It is also taken out a sample or two aside, which allows for a start between samples.
    fn subtract(&mut self, sound: &Whitened, start: i64) {
        for aside in [0, 1, -1, 2, -2, 0, 1, -1, 0] {
            let [here, there] = self.overlap(sound, start + aside);
            let (here, there) = (&mut self.samples[here], &sound.samples[there]);
            let gain = dot(here, there) / dot(there, there).max(1e-12);
            here.iter_mut().zip(there).for_each(|(left, sample)| *left -= gain * sample);
        }
    }

    /// A found sound alone, as long as this is.
    fn alone(&self, sound: &Whitened, found: &Found) -> Vec<f32> {
        let mut samples = vec![0.0; self.samples.len()];
        let [here, there] = self.overlap(sound, found.start);
        samples[here]
            .iter_mut()
            .zip(&sound.samples[there])
            .for_each(|(to, from)| *to = found.gain * from);
        samples
    }

    fn is_even(&self, sound: &Whitened, start: i64) -> bool {
        let [here, there] = self.overlap(sound, start);
        let whole = sound.energies[there.end];
        let after = |share: f32| {
            sound
                .energies
                .partition_point(|&energy| energy < share * whole)
                .clamp(there.start, there.end)
        };
        let gain = |part: Range<usize>| {
            let own = &sound.samples[part.clone()];
            dot(&self.samples[here.start + part.start - there.start..], own)
                / dot(own, own).max(1e-12)
        };
        let [first, second] = [gain(after(0.0)..after(0.33)), gain(after(0.33)..after(0.67))];
        first.min(second) >= EVEN * first.max(second)
    }

    fn tells_apart(&self, best: &[f32], other: &[f32]) -> bool {
        let (mut lead, mut chance) = (0.0, 0.0);
        for ((film, best), other) in self.samples.iter().zip(best).zip(other) {
            lead += (best - other) * (film - (best + other) / 2.0);
            chance += ((best - other) * (film - best)).powi(2);
        }
        lead > TOLD_APART * chance.sqrt()
    }
}

impl Listener {
    pub fn new(sounds: Vec<Loaded<Sound>>) -> Self {
        let mut planner = RealFftPlanner::new();
        let (forward, inverse) = (planner.plan_fft_forward(SIZE), planner.plan_fft_inverse(SIZE));
        let mut listener = Self { known: Vec::new(), forward, inverse };
        let known = |sound: Loaded<Sound>| {
            let samples = [vec![0.0; LEAD], resampled(&sound)].concat();
            Known { sound, length: samples.len(), spectrum: listener.spectrum(&samples) }
        };
        listener.known = sounds.into_par_iter().map(known).collect();
        listener
    }

    fn spectrum(&self, samples: &[f32]) -> Vec<Complex32> {
        let mut padded = self.forward.make_input_vec();
        padded[..samples.len()].copy_from_slice(samples);
        let mut spectrum = self.forward.make_output_vec();
        _ = self.forward.process(&mut padded, &mut spectrum);
        spectrum
    }

    /// The first so many.
    fn samples(&self, mut spectrum: Vec<Complex32>, count: usize) -> Vec<f32> {
        let mut samples = self.inverse.make_output_vec();
        _ = self.inverse.process(&mut spectrum, &mut samples);
        samples[..count].iter().map(|sample| sample / SIZE as f32).collect()
    }

    fn whitened(&self, spectrum: &[Complex32], weights: &[f32], count: usize) -> Whitened {
        let spectrum: Vec<_> =
            spectrum.iter().zip(weights).map(|(bin, weight)| bin * weight).collect();
        let samples = self.samples(spectrum.clone(), count);
        let mut energies = vec![0.0];
        for sample in &samples {
            energies.push(energies[energies.len() - 1] + sample * sample);
        }
        Whitened { spectrum, samples, energies }
    }

    /// Where one sound explains the most, if it is plainly there.
    fn peak(
        &self,
        residue: &Residue,
        spectrum: &[Complex32],
        index: usize,
        sound: &Whitened,
    ) -> Option<Found> {
        let count = residue.samples.len();
        let product = spectrum.iter().zip(&sound.spectrum).map(|(film, own)| film * own.conj());
        let correlation = self.samples(product.collect(), count);
        // Of a sound that starts near the end, too little is heard.
        let whole = sound.energies[sound.samples.len()];
        let energy_at = |place: usize| {
            sound.energies[(count - place).min(sound.samples.len())].max(whole / 8.0)
        };
        let explained =
            |place: usize| correlation[place].max(0.0).powi(2) / energy_at(place).max(1e-12);
        let (place, energy) =
            (0..count).map(|place| (place, explained(place))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        let around = place.saturating_sub(AROUND)..count.min(place + AROUND);
        let times_the_rest = |own: &dyn Fn(usize) -> f32| {
            let rest = |at: usize| correlation[at] - correlation[place] * own(at.abs_diff(place));
            let power: f32 = around.clone().map(|at| rest(at).powi(2)).sum();
            correlation[place] / (power / around.len() as f32).sqrt().max(1e-12)
        };
        let sharpness = times_the_rest(&|_| 0.0);
        let is_clear = || {
            let power = sound.spectrum.iter().map(|bin| bin.norm_sqr().into());
            let own = self.samples(power.collect(), AROUND + 1);
            times_the_rest(&|lag| own[lag] / own[0]) >= LEAST_CLEARNESS
        };
        (sharpness >= LEAST_SHARPNESS || (sharpness >= LEAST_BLUNT && is_clear())).then(|| Found {
            sound: index,
            start: residue.origin + place as i64,
            gain: correlation[place] / energy_at(place),
            energy,
            sharpness,
            ties: Vec::new(),
            is_even: true,
        })
    }

    /// The sounds that start in a stretch, the plainest first. `first` is its first sample in the
    /// film, and `earlier` may still be sounding.
    pub fn listen(&self, stretch: &[f32], first: i64, earlier: &[Found]) -> Vec<Found> {
        let spectrum = self.spectrum(stretch);
        let weights = whitening(&spectrum);
        let samples = self.whitened(&spectrum, &weights, stretch.len()).samples;
        let mut residue = Residue { samples, origin: first + LEAD as i64 };
        let whiten = |known: &Known| self.whitened(&known.spectrum, &weights, known.length + LEAD);
        let sounds: Vec<_> = self.known.par_iter().map(whiten).collect();
        for found in earlier {
            residue.subtract(&sounds[found.sound], found.start);
        }
        let mut all: Vec<Found> = Vec::new();
        while all.len() < MOST_HEARD {
            let spectrum = self.spectrum(&residue.samples);
            let loudest = earlier.iter().chain(&all).map(|found| found.gain).fold(0.0, f32::max);
            let peaks = sounds
                .par_iter()
                .enumerate()
                .filter_map(|(index, sound)| self.peak(&residue, &spectrum, index, sound));
            let peaks: Vec<_> = peaks.filter(|peak| peak.gain >= FAINTEST * loudest).collect();
            let Some(best) = peaks.iter().max_by(|a, b| a.energy.total_cmp(&b.energy)) else {
                break;
            };
            let alone = |found: &Found| residue.alone(&sounds[found.sound], found);
            let ties_with = |other: &&Found| {
                other.sound != best.sound && other.energy > best.energy / 2.0 && {
                    let [best, other] = [best, other].map(alone);
                    let is_in_its_place = dot(&best, &other) > dot(&other, &other) / 2.0;
                    is_in_its_place && !residue.tells_apart(&best, &other)
                }
            };
            let ties = peaks.iter().filter(ties_with).map(|other| other.sound).collect();
            let is_even = residue.is_even(&sounds[best.sound], best.start);
            residue.subtract(&sounds[best.sound], best.start);
            all.push(Found { ties, is_even, ..best.clone() });
        }
        // A short sound that is barely heard beside a long, plain one is some of its material.
        let length = |found: &Found| self.known[found.sound].length;
        let longest = all.iter().filter(|found| found.is_sure()).map(length).max().unwrap_or(0);
        all.retain(|found| found.sharpness >= SURE_SHARPNESS || 2 * length(found) > longest);
        all
    }

    /// `at` is the step's.
    pub fn heard(&self, found: &Found, at: Secs) -> Heard {
        let name = |&index: &usize| self.known[index].sound.name.to_string();
        let start = found.start as f64 / f64::from(RATE) - f64::from(at.0);
        Heard {
            name: name(&found.sound),
            at: Secs(crate::units::rounded(start, 3) as f32),
            sharpness: crate::units::rounded(found.sharpness, 1) as f32,
            ties: found.ties.iter().map(name).collect(),
            is_sure: found.is_sure(),
            length: self.known[found.sound].sound.length(),
        }
    }
}
