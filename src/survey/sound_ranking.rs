//! Ranks the machine's sounds for each transition, by length and by onsets against bone motion.
//! It is evidence and not proof: which sound the game plays is decided inside its program.

use crate::audio::analysis::Outline;
use crate::audio::spectrum::{self, Spectrum};
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::machine::file::Row;
use crate::machine::route::{Picks, Route};
use crate::machine::{Machine, RowId};
use crate::rig::Pose;
use crate::rig::motion::degrees_between;
use crate::sources::Loaded;
use crate::units::{Fraction, Secs};
use serde::Serialize;
use std::collections::BTreeSet;

/// An onset this near a motion event meets it.
const NEAR: f32 = 0.15;
/// Scores closer than this are a tie.
const TIE: f32 = 0.03;
/// Anything shorter is the click of a button, and no transition's sound.
const LONGEST_CLICK: Secs = Secs(1.0);
/// A turn counts as the travel of a point this many units out.
const LEVER: f32 = 0.1;

#[derive(Clone, Debug, Serialize)]
pub struct Ranking {
    pub from: String,
    pub to: String,
    /// What the machine file plays.
    pub current: Option<String>,
    pub unlock: Secs,
    /// When the last bone stops.
    pub motion: Secs,
    /// When a mesh starts, lands or stops.
    pub events: Vec<Secs>,
    pub candidates: Vec<Candidate>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    pub name: String,
    /// From 1. Tied sounds share a rank.
    pub rank: usize,
    pub tied: bool,
    /// 0 to 1: three tenths each for length and audible length, four for onsets.
    pub score: f32,
    pub seconds: Secs,
    pub audible: Secs,
    /// Its strikes after the start, which every sound and every motion would share.
    pub onsets: Vec<Secs>,
    pub onsets_met: usize,
}

impl Candidate {
    /// Such as "3 of 8".
    pub fn onsets_in_words(&self) -> String {
        if self.onsets.is_empty() {
            "no onsets".into()
        } else {
            format!("{} of {}", self.onsets_met, self.onsets.len())
        }
    }
}

impl Ranking {
    pub fn id(&self) -> RowId {
        RowId::Transition { from: self.from.clone(), to: self.to.clone() }
    }
}

fn motion_events(mesh: &Mesh, clip: &Clip) -> Vec<Secs> {
    let steps = (clip.length.0 * 24.0).ceil().clamp(1.0, 480.0) as usize;
    let poses: Vec<_> =
        Fraction::sweep(steps).map(|at| Pose::new(mesh, Some(clip), at).world).collect();
    let speed = |pair: &[Vec<crate::formats::Transform>]| -> f32 {
        let bones = pair[0].iter().zip(&pair[1]);
        bones
            .map(|(a, b)| {
                a.position.distance(b.position)
                    + LEVER * degrees_between(a.rotation, b.rotation).to_radians()
            })
            .sum()
    };
    let speeds: Vec<_> =
        [0.0].into_iter().chain(poses.windows(2).map(speed)).chain([0.0]).collect();
    let peak = speeds.iter().copied().fold(0.0, f32::max);
    let is_event = |pair: &[f32]| {
        let [was_moving, is_moving] =
            [pair[0], pair[1]].map(|speed| speed > (peak * 0.02).max(1e-4));
        was_moving != is_moving || pair[0] - pair[1] > peak * 0.3
    };
    let found = speeds.windows(2).enumerate().filter(|(_, pair)| is_event(pair));
    found.map(|(step, _)| Fraction::new(step as f32 / steps as f32).of(clip.length)).collect()
}

fn score(candidate: &Candidate, motion: Secs, events: &[Secs]) -> Candidate {
    let met = |of: &[Secs], among: &[Secs]| {
        of.iter().filter(|a| among.iter().any(|b| (a.0 - b.0).abs() <= NEAR)).count()
    };
    let closeness = |length: Secs| length.min(motion).0 / length.max(motion).0.max(1e-3);
    let events = &events[events.partition_point(|&event| event <= spectrum::START)..];
    let onsets_met = met(&candidate.onsets, events);
    let rhythm = (onsets_met + met(events, &candidate.onsets)) as f32
        / (candidate.onsets.len() + events.len()).max(1) as f32;
    let score =
        0.3 * closeness(candidate.seconds) + 0.3 * closeness(candidate.audible) + 0.4 * rhythm;
    Candidate { score, onsets_met, ..candidate.clone() }
}

fn rank_for(machine: &Machine, row: &Row, picks: &Picks, sounds: &[Candidate]) -> Option<Ranking> {
    let schedule = machine.schedule(&Route::of_row(row), picks).ok()?;
    let mut events = Vec::new();
    for (index, part) in machine.parts.iter().enumerate() {
        let Some(mesh) = &part.mesh else { continue };
        for run in schedule.runs(index) {
            let delay = run.start - schedule.legs.last()?.start;
            events.extend(
                motion_events(mesh, &run.clip).into_iter().map(|at| delay + at / run.speed),
            );
        }
    }
    events.sort_by(|a, b| a.0.total_cmp(&b.0));
    let motion = events.last().copied().unwrap_or_default();
    events.dedup_by(|later, earlier| later.0 - earlier.0 < NEAR);

    let mut candidates: Vec<_> = sounds.iter().map(|sound| score(sound, motion, &events)).collect();
    candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut leader = 0;
    for index in 0..candidates.len() {
        if candidates[leader].score - candidates[index].score >= TIE {
            leader = index;
        }
        candidates[index].rank = leader + 1;
        if leader != index {
            candidates[leader].tied = true;
            candidates[index].tied = true;
        }
    }
    let current = schedule.cues.first().map(|cue| cue.name.clone());
    let unlock = schedule.legs.last()?.unlock;
    Some(Ranking {
        from: row.from()?.into(),
        to: row.code().into(),
        current,
        unlock,
        motion,
        events,
        candidates,
    })
}

pub fn rank(machine: &Machine, picks: &Picks) -> Vec<Ranking> {
    let widgets = machine.file.screens.iter().flat_map(|screen| machine.config.widgets(screen));
    let clicks: BTreeSet<_> = widgets
        .flat_map(|widget| machine.click_sounds(widget))
        .map(|name| name.to_ascii_lowercase())
        .collect();
    let is_click = |sound: &Loaded<Sound>| {
        sound.length() < LONGEST_CLICK || clicks.contains(&sound.name.to_ascii_lowercase())
    };
    let describe = |sound: Loaded<Sound>| Candidate {
        name: sound.name.to_string(),
        rank: 0,
        tied: false,
        score: 0.0,
        seconds: sound.length(),
        audible: Outline::of(&sound).audible_length(),
        onsets: Spectrum::of(&sound)
            .onsets()
            .into_iter()
            .filter(|&at| at > spectrum::START)
            .collect(),
        onsets_met: 0,
    };
    let sounds: Vec<_> =
        machine.sounds().into_iter().filter(|sound| !is_click(sound)).map(describe).collect();
    machine
        .file
        .transitions
        .iter()
        .filter_map(|row| rank_for(machine, row, picks, &sounds))
        .collect()
}
