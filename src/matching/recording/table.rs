//! Each pose of one clip, scored against each frame of one move.
//!
//! Single frames are ambiguous, but a clip that plays draws a straight line through this table.

use super::detail::{self, Detail};
use super::easel::Easel;
use super::line::{Line, Sighting};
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
const JITTER: f32 = 0.008;
/// The error of a pose that is sharply seen. It grows as the part slows down.
const SHARP_ERROR: f32 = 0.004;
/// A clip that gains in fewer frames than this is not worth timing.
const LEAST_GAINING: usize = 3;

/// A picture of the part, and how well it explains one frame.
#[derive(Clone)]
pub struct Scored {
    pub picture: Arc<Detail>,
    pub score: f32,
}

/// One frame of the move, where the part can be.
pub struct Look {
    pub at: Secs,
    pub frame: Arc<Detail>,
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
#[derive(Clone, Copy, PartialEq)]
pub struct Grain {
    /// In a second of the clip, and in all of it.
    poses_a_second: f32,
    poses: [usize; 2],
    start_step: f32,
    /// A ratio.
    speed_step: f32,
}

impl Grain {
    /// To rank clips.
    pub const ROUGH: Self =
        Self { poses_a_second: 12.0, poses: [20, 40], start_step: 0.03, speed_step: 1.05 };
    /// To time one. A fast panel is still several pixels further on in each pose.
    pub const FINE: Self =
        Self { poses_a_second: 50.0, poses: [80, 240], start_step: 0.012, speed_step: 1.02 };
}

pub struct Table<'a> {
    pub clip: Loaded<Clip>,
    looks: &'a [Look],
    grain: Grain,
    /// Evenly spaced, both ends included.
    pictures: Vec<Arc<Detail>>,
    /// By pose, then by frame.
    scores: Vec<Arc<[f32]>>,
}

impl<'a> Table<'a> {
    pub fn new(easel: &Easel, clip: &Loaded<Clip>, looks: &'a [Look], grain: Grain) -> Self {
        let steps =
            ((clip.length.0 * grain.poses_a_second) as usize).clamp(grain.poses[0], grain.poses[1]);
        let sweep = if grain == Grain::ROUGH { Easel::kept_sweep } else { Easel::sweep };
        let pictures = sweep(easel, clip, steps);
        let of_stay = |stay: &[Arc<Detail>]| {
            let repeats = looks.chunk_by(|a, b| Arc::ptr_eq(&a.frame, &b.frame));
            let scores: Arc<[f32]> = repeats
                .flat_map(|same| repeat_n(stay[0].score_in(&same[0].frame), same.len()))
                .collect();
            repeat_n(scores, stay.len())
        };
        let stays: Vec<_> = pictures.chunk_by(Arc::ptr_eq).collect();
        let scores = stays.into_par_iter().flat_map_iter(of_stay).collect();
        Self { clip: clip.clone(), looks, grain, pictures, scores }
    }

    fn last(&self) -> usize {
        self.pictures.len() - 1
    }

    /// The seconds of the clip from one pose to the next.
    fn step(&self) -> f32 {
        self.clip.length.0 / self.last() as f32
    }

    /// Among the poses. It lies outside them before the clip and after it.
    fn place(&self, line: Line, frame: usize) -> f32 {
        line.in_clip(self.looks[frame].at).0 / self.step()
    }

    /// The sum of the scores along a line.
    pub fn total(&self, line: Line) -> f32 {
        let last = self.last();
        let of_frame = |(frame, look): (usize, &Look)| match self.place(line, frame) {
            place if place <= 0.0 => look.before.score.max(self.scores[0][frame]),
            place if place >= last as f32 => look.after.score.max(self.scores[last][frame]),
            place => {
                let [early, late] = [0, 1].map(|next| self.scores[place as usize + next][frame]);
                look.or_settled(early + (late - early) * (place - place as usize as f32))
            }
        };
        // Against the frame's own first score, so that the sum keeps its digits.
        self.looks.iter().enumerate().map(|one| of_frame(one) - one.1.before.score).sum()
    }

    /// The most that any line gains over the part at rest, beyond what chance would. A rough table has
    /// no pose for most frames of a fast part, so those are not held against it.
    pub fn best_gain(&self, starts: &Range<Secs>) -> f32 {
        let Some(last) = self.looks.last() else { return 0.0 };
        let gains_of = |(picture, scores): (&Arc<Detail>, &Arc<[f32]>)| -> Vec<f32> {
            let from_rest =
                picture.distance(&last.before.picture).min(picture.distance(&last.after.picture));
            let chance = detail::beyond_chance(from_rest);
            let gain = |(score, look): (&f32, &Look)| {
                score - look.before.score.max(look.after.score) - chance
            };
            scores.iter().zip(self.looks).map(gain).map(|gain| gain.max(0.0)).collect()
        };
        let gains: Vec<_> = self.pictures.iter().zip(&self.scores).map(gains_of).collect();
        let has_any = |&frame: &usize| gains.iter().any(|of_pose| of_pose[frame] > 0.0);
        let frames: Vec<_> = (0..self.looks.len()).filter(has_any).collect();
        let gain = |line| {
            let places = frames.iter().map(|&frame| (self.place(line, frame), frame));
            let during = places.filter(|(place, _)| (0.0..self.last() as f32).contains(place));
            let each = during.map(|(place, frame)| {
                gains[place as usize][frame].max(gains[place as usize + 1][frame])
            });
            let (count, sum) = each
                .filter(|&gain| gain > 0.0)
                .fold((0, 0.0), |(count, sum), gain| (count + 1, sum + gain));
            if count < LEAST_GAINING { 0.0 } else { sum }
        };
        self.best_line(starts, gain).1
    }

    /// Of those that start within `starts`, with its worth.
    fn best_line(&self, starts: &Range<Secs>, worth: impl Fn(Line) -> f32 + Sync) -> (Line, f32) {
        let Grain { start_step, speed_step, .. } = self.grain;
        let notches = |speed: f32| speed.log(speed_step).round() as i32;
        let count = ((starts.end - starts.start).0 / start_step) as usize;
        let at_speed = |notch| {
            let start = |index| starts.start + Secs(index as f32 * start_step);
            let lines = (0..=count)
                .map(move |index| Line { start: start(index), speed: speed_step.powi(notch) });
            lines.map(|line| (line, worth(line)))
        };
        let lines =
            (notches(SPEEDS.start)..=notches(SPEEDS.end)).into_par_iter().flat_map_iter(at_speed);
        let fallback = (Line { start: starts.start, speed: 1.0 }, 0.0);
        lines.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(fallback)
    }

    /// The line with the best total, of those that start within `starts`.
    pub fn line(&self, starts: &Range<Secs>) -> Line {
        const PARTS: i32 = 4;
        let (line, _) = self.best_line(starts, |line| self.total(line));
        let shares = || (-PARTS..=PARTS).map(|part| part as f32 / PARTS as f32);
        let near = shares().flat_map(|faster| {
            let speed = line.speed * self.grain.speed_step.powf(faster);
            shares().map(move |later| Line {
                start: line.start + Secs(2.0 * later * self.grain.start_step),
                speed,
            })
        });
        near.map(|line| (line, self.total(line)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(line, |best| best.0)
    }

    fn scored(&self, pose: usize, frame: usize) -> Scored {
        Scored { picture: self.pictures[pose].clone(), score: self.scores[pose][frame] }
    }

    /// The best of the poses within so many of a place.
    fn best_near(&self, place: f32, reach: usize, frame: usize) -> usize {
        let nearest = (place.round() as usize).min(self.last());
        let poses = nearest.saturating_sub(reach)..=(nearest + reach).min(self.last());
        poses
            .max_by(|&a, &b| self.scores[a][frame].total_cmp(&self.scores[b][frame]))
            .unwrap_or(nearest)
    }

    /// By frame: what a line has the part show. A frame's time is not exact, so it may be a pose off.
    pub fn along(&self, line: Line) -> Vec<Scored> {
        let of_frame = |(frame, look): (usize, &Look)| {
            let place = self.place(line, frame);
            let own = self.scored(self.best_near(place, 1, frame), frame);
            match place {
                place if place <= 0.0 && look.before.score > own.score => look.before.clone(),
                place
                    if (look.is_settled || place >= self.last() as f32)
                        && look.after.score > own.score =>
                {
                    look.after.clone()
                }
                _ => own,
            }
        };
        self.looks.iter().enumerate().map(of_frame).collect()
    }

    /// How many poses pass in so much of the film.
    fn poses_in(&self, time: Secs, line: Line) -> usize {
        ((time.0 * line.speed / self.step()).round() as usize).max(2)
    }

    fn neighbours(&self, pose: usize, apart: usize) -> [usize; 2] {
        [pose.saturating_sub(apart), (pose + apart).min(self.last())]
    }

    fn distance(&self, a: usize, b: usize) -> f32 {
        self.pictures[a].distance(&self.pictures[b])
    }

    fn sighting(&self, line: Line, frame: usize) -> Option<Sighting> {
        let pose = self.best_near(self.place(line, frame), self.poses_in(REACH, line), frame);
        let score = |pose: usize| self.scores[pose][frame];
        let [early, late] = self.neighbours(pose, 1);
        let aside = self.neighbours(pose, self.poses_in(ASIDE, line));
        let stands_out =
            |other: usize| detail::tells(score(pose) - score(other), self.distance(pose, other));
        if !aside.into_iter().all(stands_out) || score(early).max(score(late)) > score(pose) {
            return None;
        }
        let bend = (2.0 * score(pose) - score(early) - score(late)).max(1e-3);
        let peak = pose as f32 + (score(late) - score(early)) / bend / 2.0;
        // 1 if the next pose is already as different as any.
        let sharpness = (self.distance(pose, early) / self.distance(pose, aside[0]))
            .min(self.distance(pose, late) / self.distance(pose, aside[1]));
        let error = (JITTER.powi(2) + SHARP_ERROR.powi(2) / sharpness.max(1e-3)).sqrt();
        Some(Sighting {
            in_film: self.looks[frame].at,
            in_clip: Secs(peak * self.step()),
            error: Secs(error),
        })
    }

    fn frames_during(&self, line: Line) -> impl Iterator<Item = usize> {
        (0..self.looks.len())
            .filter(move |&frame| (0.0..self.last() as f32).contains(&self.place(line, frame)))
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

    /// How many sightings a perfect film would give, with nothing in the way.
    pub fn chances(&self, line: Line) -> usize {
        let is_sharp = |&frame: &usize| {
            let pose = self.place(line, frame).round() as usize;
            let aside = self.neighbours(pose, self.poses_in(ASIDE, line));
            let score = self.scores[pose][frame];
            self.looks[frame].or_settled(score) == score
                && aside.into_iter().all(|other| detail::could_tell(self.distance(pose, other)))
        };
        self.frames_during(line).filter(is_sharp).count()
    }
}
