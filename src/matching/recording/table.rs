//! Each pose of one clip, scored against each frame of one move.
//!
//! Single frames are ambiguous, but a clip that plays draws a straight line through this table.

use super::detail::{self, Detail, Evidence};
use super::easel::Easel;
use super::line::{Line, Sighting};
use super::sweep::{Spacing, Sweep};
use crate::formats::prs::Clip;
use crate::sources::Loaded;
use crate::units::Secs;
use rayon::prelude::*;
use std::iter::repeat_n;
use std::ops::Range;
use std::sync::Arc;

pub const SPEEDS: Range<f32> = 0.33..3.03;
/// A pose is looked for this far from the line, and must beat those that are this much further on.
const REACH: Secs = Secs(0.06);
const ASIDE: Secs = Secs(0.08);
/// How far a frame's time may be from the game's own: it may be a frame of the game old.
const JITTER: f32 = 0.007;
/// The error of a pose that is sharply seen, as a share of the time to the next.
const SHARP_ERROR: f32 = 0.2;

/// A picture of the part, and how well it explains one frame.
#[derive(Clone)]
pub struct Scored {
    pub picture: Arc<Detail>,
    pub score: f32,
}

/// One frame of the move, where the part can be.
pub struct Look {
    pub at: Secs,
    pub frame: Arc<Evidence>,
    /// The part as it was before the move, and as the next screen has it.
    pub before: Scored,
    pub after: Scored,
    /// The next screen shows, and may have cut a clip short by holding the part.
    pub is_settled: bool,
}

impl Look {
    /// The better of a pose's score and that of the next screen, if that may have taken over.
    fn or_settled(&self, score: f32) -> f32 {
        if self.is_settled { score.max(self.after.score) } else { score }
    }
}

/// How finely a table is made and searched.
#[derive(Clone, Copy)]
pub struct Grain {
    spacing: Spacing,
    /// From one start that is tried to the next. A line is given the best pose within as much.
    tick: Secs,
    /// A ratio.
    speed_step: f32,
}

impl Grain {
    /// To rank clips.
    pub const ROUGH: Self = Self { spacing: Spacing::WIDE, tick: Secs(0.03), speed_step: 1.05 };
    /// To time one.
    pub const FINE: Self = Self { spacing: Spacing::CLOSE, tick: Secs(0.01), speed_step: 1.02 };
}

pub struct Table<'a> {
    pub clip: Loaded<Clip>,
    looks: &'a [Look],
    grain: Grain,
    sweep: Arc<Sweep>,
    /// By pose, then by frame.
    scores: Vec<Arc<[f32]>>,
    /// What a line gains over the part as it was: by frame, then by tick of the clip. The first is for
    /// any time before the clip, and the last for any after it.
    gains: Vec<Vec<f32>>,
}

impl<'a> Table<'a> {
    pub fn new(easel: &Easel, clip: &Loaded<Clip>, looks: &'a [Look], grain: Grain) -> Self {
        let sweep = easel.sweep(clip, grain.spacing);
        let of_stay = |stay: &[Arc<Detail>]| {
            let repeats = looks.chunk_by(|a, b| Arc::ptr_eq(&a.frame, &b.frame));
            let scores: Arc<[f32]> = repeats
                .flat_map(|same| repeat_n(same[0].frame.score(&stay[0]), same.len()))
                .collect();
            repeat_n(scores, stay.len())
        };
        let stays: Vec<_> = sweep.pictures.chunk_by(Arc::ptr_eq).collect();
        let scores: Vec<_> = stays.into_par_iter().flat_map_iter(of_stay).collect();
        let ticks = 0..(clip.length.0 / grain.tick.0).ceil() as usize;
        let middles = ticks.map(|tick| Secs((tick as f32 + 0.5) * grain.tick.0));
        let near: Vec<_> = middles.map(|time| sweep.near(time, grain.tick)).collect();
        let gains_in = |(frame, look): (usize, &Look)| {
            let best =
                |poses: &[Arc<[f32]>]| poses.iter().map(|it| it[frame]).fold(f32::MIN, f32::max);
            let during = near.iter().map(|poses| look.or_settled(best(&scores[poses.clone()])));
            let before = look.before.score.max(scores[0][frame]);
            let after = look.after.score.max(scores[scores.len() - 1][frame]);
            let all = [before].into_iter().chain(during).chain([after]);
            all.map(|score| score - look.before.score).collect()
        };
        let gains = looks.iter().enumerate().map(gains_in).collect();
        Self { clip: clip.clone(), looks, grain, sweep, scores, gains }
    }

    /// The sum of the gains along a line.
    pub fn total(&self, line: Line) -> f32 {
        let ticks_a_second = 1.0 / self.grain.tick.0;
        let of_frame = |(look, gains): (&Look, &Vec<f32>)| {
            let tick = line.in_clip(look.at).0 * ticks_a_second + 1.0;
            gains[(tick as usize).min(gains.len() - 1)]
        };
        self.looks.iter().zip(&self.gains).map(of_frame).sum()
    }

    /// The line with the best total, of those that start within `starts`.
    pub fn line(&self, starts: &Range<Secs>) -> Line {
        let Grain { tick, speed_step, .. } = self.grain;
        let notches = |speed: f32| speed.log(speed_step).round() as i32;
        let count = ((starts.end - starts.start).0 / tick.0) as usize;
        let at_speed = |notch| {
            let speed = speed_step.powi(notch);
            let start = move |index| starts.start + Secs(index as f32 * tick.0);
            let lines = (0..=count).map(move |index| Line { start: start(index), speed });
            lines.map(|line| (line, self.total(line)))
        };
        let lines =
            (notches(SPEEDS.start)..=notches(SPEEDS.end)).into_par_iter().flat_map_iter(at_speed);
        let best = lines.max_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or(Line { start: starts.start, speed: 1.0 }, |(line, _)| line)
    }

    /// The best of the poses within so much of the film of where a line has the part.
    fn best_near(&self, line: Line, reach: Secs, frame: usize) -> usize {
        let poses = self.sweep.near(line.in_clip(self.looks[frame].at), Secs(reach.0 * line.speed));
        poses.max_by(|&a, &b| self.scores[a][frame].total_cmp(&self.scores[b][frame])).unwrap_or(0)
    }

    /// By frame: what a line has the part show. A frame's time is not exact, so it may be a little off.
    pub fn along(&self, line: Line) -> Vec<Scored> {
        let of_frame = |(frame, look): (usize, &Look)| {
            let pose = self.best_near(line, self.grain.tick + Secs(JITTER), frame);
            let score = self.scores[pose][frame];
            let time = line.in_clip(look.at);
            if time <= Secs::ZERO && look.before.score > score {
                look.before.clone()
            } else if (look.is_settled || time >= self.clip.length) && look.after.score > score {
                look.after.clone()
            } else {
                Scored { picture: self.sweep.pictures[pose].clone(), score }
            }
        };
        self.looks.iter().enumerate().map(of_frame).collect()
    }

    /// The poses well before one, and well after it.
    fn aside(&self, line: Line, pose: usize) -> [usize; 2] {
        let at = |side: f32| {
            self.sweep.nearest(self.sweep.times[pose] + Secs(side * ASIDE.0 * line.speed))
        };
        [at(-1.0).min(pose.saturating_sub(2)), at(1.0).max(pose + 2).min(self.scores.len() - 1)]
    }

    fn distance(&self, frame: usize, a: usize, b: usize) -> f32 {
        self.looks[frame].frame.distance(&self.sweep.pictures[a], &self.sweep.pictures[b])
    }

    fn sighting(&self, line: Line, frame: usize) -> Option<Sighting> {
        let pose = self.best_near(line, REACH, frame);
        let score = |pose: usize| self.scores[pose][frame];
        let distance = |other| self.distance(frame, pose, other);
        let (early, late) = (pose.saturating_sub(1), (pose + 1).min(self.scores.len() - 1));
        let aside = self.aside(line, pose);
        let stands_out = |other: usize| detail::tells(score(pose) - score(other), distance(other));
        if score(early).max(score(late)) > score(pose) || !aside.into_iter().all(stands_out) {
            return None;
        }
        let bend = (2.0 * score(pose) - score(early) - score(late)).max(1e-3);
        let step = (self.sweep.times[late] - self.sweep.times[early]).0 / 2.0;
        // 1 if the next pose is already as different as any.
        let sharpness =
            (distance(early) / distance(aside[0])).min(distance(late) / distance(aside[1]));
        Some(Sighting {
            in_film: self.looks[frame].at,
            in_clip: self.sweep.times[pose]
                + Secs(step * (score(late) - score(early)) / bend / 2.0),
            error: Secs(JITTER.hypot(SHARP_ERROR * step / sharpness.max(1e-3).sqrt())),
        })
    }

    fn frames_during(&self, line: Line) -> impl Iterator<Item = usize> {
        let during = Secs::ZERO..self.clip.length;
        (0..self.looks.len())
            .filter(move |&frame| during.contains(&line.in_clip(self.looks[frame].at)))
    }

    /// The frames that plainly show a pose near the line, without those that only repeat the last.
    pub fn sightings(&self, line: Line) -> Vec<Sighting> {
        let mut sightings: Vec<_> =
            self.frames_during(line).filter_map(|frame| self.sighting(line, frame)).collect();
        sightings.dedup_by(|later, earlier| {
            (later.in_clip - earlier.in_clip).0.abs()
                < 0.25 * line.speed * (later.in_film - earlier.in_film).0
        });
        sightings
    }

    /// How many sightings a perfect film would give, with nothing else in the way.
    pub fn chances(&self, line: Line) -> usize {
        let is_sharp = |&frame: &usize| {
            let pose = self.best_near(line, self.grain.tick, frame);
            let could_tell = |other| detail::could_tell(self.distance(frame, pose, other));
            let score = self.scores[pose][frame];
            self.looks[frame].or_settled(score) == score
                && self.aside(line, pose).into_iter().all(could_tell)
        };
        self.frames_during(line).filter(is_sharp).count()
    }
}
