//! Gives each step of a film its sounds, and tells a recorder's lag from the game's timing.

use super::hearing::{Found, Listener, RATE, STRETCH};
use super::step::{SAME_TIME, Step};
use crate::disk::film::Film;
use crate::formats::Kind;
use crate::formats::sound::Sound;
use crate::machine::Machine;
use crate::sources::{Loaded, Problems, Progress};
use crate::units::Secs;
use anyhow::{Result, ensure};
use serde::Serialize;
use std::collections::{BTreeSet, VecDeque};

/// A step's sounds start between these times from its own, and before the next step's do.
const EARLIEST: Secs = Secs(-0.45);
const LATEST: Secs = Secs(3.0);
/// A stretch starts this long before that.
const RUN_UP: Secs = Secs(0.25);
/// Where the sources have no more sounds than this, all are listened for. An install has thousands.
const FEW_SOUNDS: usize = 40;

/// How much later than its picture a recorder has the sound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Lag {
    Known(Secs),
    Unknown,
}

impl Lag {
    /// `shifts` say how much later than the machine has it each sound is heard. A lag shifts all alike,
    /// so it is what most agree on; and where that is not nothing, none may be on time.
    pub fn of(shifts: &[Secs]) -> Self {
        let near = |time: Secs| {
            Vec::from_iter(shifts.iter().filter(|shift| (**shift - time).0.abs() <= SAME_TIME.0))
        };
        let on_time = near(Secs::ZERO);
        let most = shifts.iter().map(|&shift| near(shift)).max_by_key(Vec::len).unwrap_or_default();
        let mean = |shifts: &[&Secs]| {
            Secs(shifts.iter().map(|shift| shift.0).sum::<f32>() / shifts.len() as f32)
        };
        let includes_the_punctual = on_time.iter().all(|shift| most.contains(shift));
        if most.len() > 1 && 2 * most.len() > shifts.len() && includes_the_punctual {
            Self::Known(mean(&most))
        } else if !on_time.is_empty() && on_time.len() >= most.len() {
            Self::Known(mean(&on_time))
        } else {
            Self::Unknown
        }
    }
}

/// The full names of what buttons play, in lower case.
pub fn click_sounds(machine: &Machine) -> BTreeSet<String> {
    let widgets = machine.file.screens.iter().flat_map(|screen| machine.config.widgets(screen));
    let of_widgets = widgets.flat_map(|widget| machine.click_sounds(widget));
    let of_parts = machine.parts.iter().map(|part| &part.spec.click_sound);
    let named = of_parts
        .chain([&machine.file.input.click_sound])
        .flatten()
        .map(|name| machine.sound_name(name));
    of_widgets.chain(named).map(|name| name.to_ascii_lowercase()).collect()
}

fn sounds_to_listen_for(machine: &Machine) -> Vec<Loaded<Sound>> {
    let content = &machine.content;
    let mut sounds = machine.sounds();
    let of_rows =
        machine.file.rows().filter_map(|row| Some(machine.sound_name(row.sound.as_ref()?)));
    let named =
        of_rows.chain(click_sounds(machine)).filter_map(|name| content.locate(Kind::Sound, &name));
    let all = Some(content.named(Kind::Sound, "")).filter(|all| all.len() <= FEW_SOUNDS);
    for id in named.chain(all.unwrap_or_default()) {
        if sounds.iter().all(|known| known.id != id) {
            sounds.extend(content.library.load(id));
        }
    }
    let music = machine.music(&mut Problems::default());
    sounds.retain(|sound| {
        sound.frames() > 0 && music.as_ref().is_none_or(|music| music.id != sound.id)
    });
    sounds
}

fn sample_at(time: Secs) -> i64 {
    (f64::from(time.0) * f64::from(RATE)) as i64
}

/// False if the film has no sound where the steps are.
pub fn add_sounds(
    machine: &Machine,
    film: &Film,
    steps: &mut [&mut Step],
    progress: &Progress,
) -> Result<bool> {
    let mut unread = film.samples(RATE)?.peekable();
    if unread.peek().is_none() {
        return Ok(false);
    }
    let listener = Listener::new(sounds_to_listen_for(machine));
    // Silence before the film gives its first step a whole stretch.
    let mut first = sample_at(Secs(-10.0));
    let mut stretch = VecDeque::from(vec![0.0; first.unsigned_abs() as usize]);
    let mut sounding: Vec<Found> = Vec::new();
    let mut has_sound = steps.is_empty();
    for index in 0..steps.len() {
        ensure!(!progress.is_cancelled(), "cancelled");
        let at = steps[index].at;
        let until = steps.get(index + 1).map_or(at + LATEST, |next| {
            // A sound comes late far more often than early, so most of the gap is this step's.
            (next.at + EARLIEST).max(next.at - (next.at - at) / 4.0).min(at + LATEST)
        });
        let skipped = (sample_at(at + EARLIEST - RUN_UP) - first).max(0) as usize;
        let dropped = stretch.drain(..skipped.min(stretch.len())).count();
        unread.by_ref().take(skipped - dropped).for_each(drop);
        first += skipped as i64;
        stretch.extend(unread.by_ref().take(STRETCH.saturating_sub(stretch.len())));
        let samples = &stretch.make_contiguous()[..];
        let samples = &samples[..samples.len().min(STRETCH)];
        has_sound |= samples.iter().any(|sample| sample.abs() > 1e-3);
        sounding.retain(|found| found.start + STRETCH as i64 > first);
        let mut found = listener.listen(samples, first, &sounding);
        found.retain(|found| found.start < sample_at(until));
        found.sort_by_key(|found| found.start);
        steps[index].sounds = found.iter().map(|found| listener.heard(found, at)).collect();
        sounding.extend(found);
    }
    Ok(has_sound)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lag(shifts: &[f32]) -> Option<i32> {
        match Lag::of(&Vec::from_iter(shifts.iter().copied().map(Secs))) {
            Lag::Known(lag) => Some((lag.0 * 1000.0).round() as i32),
            Lag::Unknown => None,
        }
    }

    #[test]
    fn a_lag_is_what_most_sounds_share_and_one_shifted_sound_cannot_tell() {
        assert_eq!(lag(&[0.11, 0.12, 0.13, 0.4]), Some(120));
        assert_eq!(lag(&[0.0, 0.2]), Some(0));
        assert_eq!([&[0.2][..], &[0.1, 0.3], &[0.0, 0.2, 0.2], &[]].map(lag), [None; 4]);
    }
}
