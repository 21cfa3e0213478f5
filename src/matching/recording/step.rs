//! One move as a film shows it, beside what the machine has.

use super::clip_choice::{Seen, Timed};
use super::hearing::Heard;
use super::line::Timing;
use crate::machine::file::Row;
use crate::machine::play::{Play, Plays};
use crate::machine::{Part, RowId};
use crate::units::{Secs, rounded};
use serde::Serialize;

/// A figure differs from the machine's if it is so many times its own error away, and at least
/// this far: over a frame of a slow recorder, and a share of the speed that no clock drifts by.
const BEYOND_ERROR: f32 = 3.0;
pub const SAME_TIME: Secs = Secs(0.04);
pub const SAME_SPEED: f32 = 0.04;
/// A recorder shows every frame late by about this, which no scatter reveals.
const HALF_A_FRAME: Secs = Secs(0.017);
/// A figure is proposed only if its error is at most this, well under half of what would be a wrong answer.
const SURE_TIME: Secs = Secs(0.022);
const SURE_SPEED: f32 = 0.017;
/// Every delay and sound counts from the move's start, so that must be known better still.
const SURE_START: Secs = Secs(0.014);

/// One part in one move.
pub struct Watched<'a> {
    pub part: &'a Part,
    /// What the machine plays.
    pub own: Option<Play>,
    /// Whether that clip moves anything.
    pub should_move: bool,
    pub seen: Seen,
}

impl Watched<'_> {
    fn is_own(&self, timed: &Timed) -> bool {
        let is_it =
            |own: &Play| self.part.clip_name(&own.clip).eq_ignore_ascii_case(&timed.clip.name);
        self.own.as_ref().is_some_and(is_it)
    }
}

/// A part's start in the film and its speed, before they are rounded. Each has a bar on either
/// side, which holds the truth 19 times in 20; the speed's is a share of it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Measured {
    pub start: Secs,
    pub start_bar: Secs,
    pub speed: f32,
    pub speed_bar: f32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Played {
    pub part: String,
    pub clip: String,
    /// From the step's `at`.
    pub delay: Secs,
    pub speed: f32,
    /// The frames in which a pose of it was seen. With none, these figures are only the machine's.
    pub frames: usize,
    /// Other clips that the film cannot tell from this one.
    pub ties: Vec<String>,
    /// What the machine has.
    #[serde(skip)]
    pub own: Option<Play>,
    /// Whether whatever differs from that is known closely enough to be proposed.
    #[serde(skip)]
    pub is_sure: bool,
    #[serde(skip)]
    pub evidence: String,
    /// Null if it was not seen.
    pub measured: Option<Measured>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub from: String,
    pub to: String,
    /// The second of the film at which its first clip starts.
    pub at: Secs,
    pub parts: Vec<Played>,
    pub sounds: Vec<Heard>,
    /// The machine lacks this transition.
    pub is_new: bool,
    /// Parts that the machine moves, and that were seen not to.
    pub standing: Vec<String>,
    /// Parts that the machine moves, and of which too little was seen.
    pub unseen: Vec<String>,
    /// In the machine, from the transition's start to that of its first clip.
    #[serde(skip)]
    pub lead: Secs,
    /// When its last clip ends in the film, if nothing cuts in.
    #[serde(skip)]
    pub rest: Secs,
    /// When each of the film's frames around it is first seen.
    #[serde(skip)]
    pub frames: Vec<Secs>,
    /// False if it is timed only roughly, or a part that was not seen plainly may have started earlier.
    #[serde(skip)]
    pub is_start_sure: bool,
    /// Why it may be another move than this, as the end of a sentence. Then nothing is proposed for it.
    #[serde(skip)]
    pub doubt: Option<String>,
}

/// A part's start and speed, with the machine's speed kept unless the film speaks against it.
struct Reading {
    start: Secs,
    error: Secs,
    speed: f32,
    /// As a share; none if the speed is the machine's, or the clip's own.
    speed_error: Option<f32>,
    /// It is of another clip than the machine's, and too vague to be believed.
    is_doubtful: bool,
}

/// Whether a figure that is so far off the machine's would still be another at the end of its error bar.
fn is_plainly_off(off: f32, error: f32, same: f32) -> bool {
    off.abs() - BEYOND_ERROR * error > same
}

/// People choose round figures.
fn roundest(speed: f32, error: f32) -> f32 {
    let round = (speed * 20.0).round() / 20.0;
    let is_near = (speed / round - 1.0).abs() <= error.min(0.005) + 0.003;
    if is_near { round } else { rounded(speed, 2) as f32 }
}

impl Reading {
    fn of(timed: &Timed, own: Option<&Play>, is_own_clip: bool) -> Self {
        let timing = &timed.timing;
        let measured = timing.line.speed;
        let is_within = |speed: f32, share: f32| (measured / speed - 1.0).abs() <= share;
        let usual = [own.map_or(1.0, |own| own.speed), 1.0];
        let kept = usual
            .into_iter()
            .find(|&speed| is_within(speed, SAME_SPEED.max(BEYOND_ERROR * timing.speed_error)));
        let speed = kept.unwrap_or(roundest(measured, timing.speed_error));
        let (start, error) = timing.start_at_speed(speed);
        let error = if kept.is_some() { error } else { timing.start_error };
        let is_doubtful = !is_own_clip && (!timed.is_plain || error > SURE_TIME);
        let speed_error = kept.is_none().then_some(timing.speed_error);
        Self { start, error, speed, speed_error, is_doubtful }
    }

    /// A fast clip is seen in too few frames to give its speed closely. If it starts with parts that are
    /// timed better, their start is one more point on its line.
    fn start_with(&mut self, timing: &Timing, Start { at, error, .. }: Start) {
        let is_with_them = (self.start - at).0.abs() <= SAME_TIME.0.min(2.0 * self.error.0);
        if is_with_them && self.speed_error.is_some_and(|error| error > SURE_SPEED) {
            let (speed, error) = timing.speed_at_start(at, error);
            (self.speed, self.speed_error) = (roundest(speed, error), Some(error));
        }
    }

    fn is_at(&self, time: Secs) -> bool {
        (self.start - time).0.abs() <= SAME_TIME.0.max(BEYOND_ERROR * self.error.0)
    }
}

/// When the first clip starts, and how many start then.
#[derive(Clone, Copy)]
struct Start {
    at: Secs,
    error: Secs,
    together: usize,
}

fn first_start(readings: &[&Reading]) -> Option<Start> {
    let latest = |reading: &Reading| reading.start.0 + BEYOND_ERROR * reading.error.0;
    let first = readings.iter().min_by(|a, b| latest(a).total_cmp(&latest(b)))?.start;
    let with_it: Vec<_> = readings.iter().filter(|reading| reading.is_at(first)).collect();
    let weight = |reading: &Reading| reading.error.0.powi(-2);
    let later: f32 = with_it.iter().map(|one| weight(one) * (one.start - first).0).sum();
    let all: f32 = with_it.iter().map(|one| weight(one)).sum();
    Some(Start {
        at: first + Secs(later / all),
        error: Secs(all.powf(-0.5)),
        together: with_it.len(),
    })
}

impl std::fmt::Display for Measured {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            f,
            "its start at {:.2} s of the film (±{:.0} ms), and its speed at {:.2} (±{:.1}%)",
            self.start.0,
            1000.0 * self.start_bar.0,
            self.speed,
            100.0 * self.speed_bar
        )
    }
}

impl Played {
    /// Than the machine's.
    pub fn has_another_clip(&self) -> bool {
        self.own.as_ref().is_none_or(|own| own.clip != self.clip)
    }
}

impl Step {
    fn played(&self, watched: &Watched, timed: &Timed, reading: &Reading) -> Played {
        let Watched { part, own, .. } = watched;
        let short = |full: &str| part.short_clip_name(full).unwrap_or(full.into());
        let own_clip = own.as_ref().filter(|_| watched.is_own(timed)).map(|own| own.clip.clone());
        let own_delay = own.as_ref().map_or(Secs::ZERO, |own| own.delay - self.lead);
        let kept = [own_delay, Secs::ZERO]
            .into_iter()
            .find(|&delay| delay >= Secs::ZERO && reading.is_at(self.at + delay));
        let delay = kept.unwrap_or(Secs(rounded((reading.start - self.at).0.max(0.0), 2) as f32));
        let timing = &timed.timing;
        // With the speed taken as known, the start is known far better.
        let is_speed_known = (timing.line.speed / reading.speed - 1.0).abs() <= SAME_SPEED
            && timing.speed_error <= 1.5 * SURE_SPEED;
        let start_error = if is_speed_known { reading.error } else { timing.start_error };
        let is_delay_sure = delay == own_delay
            || (self.is_start_sure
                && start_error <= SURE_TIME
                && is_plainly_off((delay - own_delay).0, start_error.0, SAME_TIME.0));
        let own_speed = own.as_ref().map_or(1.0, |own| own.speed);
        let speed_error = reading.speed_error.unwrap_or(timing.speed_error);
        let is_speed_sure = reading.speed == own_speed
            || (speed_error <= SURE_SPEED
                && is_plainly_off(reading.speed / own_speed - 1.0, speed_error, SAME_SPEED));
        let measured = Measured {
            start: timing.line.start,
            start_bar: Secs(BEYOND_ERROR * timing.start_error.0) + HALF_A_FRAME,
            speed: timing.line.speed,
            speed_bar: BEYOND_ERROR * timing.speed_error,
        };
        let mut evidence = format!("{} frames put {measured}", timing.frames);
        if reading.speed_error.is_some_and(|error| error < timing.speed_error) {
            evidence += "; its speed is taken from the other parts' start too";
        }
        if !timed.is_plain {
            evidence += "; the frames do not show it plainly";
        }
        if own_clip.is_none() {
            let [pro, contra] = timed.votes;
            let other = own.as_ref().map_or("standing still", |own| &own.clip);
            evidence +=
                &format!("; {pro} frames tell for this clip over {other}, and {contra} against");
        }
        Played {
            part: part.spec.name.clone(),
            clip: own_clip.unwrap_or_else(|| short(&timed.clip.name)),
            delay,
            speed: reading.speed,
            frames: timing.frames,
            ties: timed.ties.iter().map(|clip| short(&clip.name)).collect(),
            own: own.clone(),
            is_sure: timed.is_plain && !reading.is_doubtful && is_delay_sure && is_speed_sure,
            evidence,
            measured: Some(measured),
        }
    }

    /// None unless a part was seen to play.
    pub(super) fn of(
        screens: [&Row; 2],
        is_new: bool,
        watched: &[Watched],
        frames: Vec<Secs>,
    ) -> Option<Self> {
        let reading = |one: &Watched| match &one.seen {
            Seen::Plays(timed) => Some(Reading::of(timed, one.own.as_ref(), one.is_own(timed))),
            Seen::Stands | Seen::Nothing => None,
        };
        let mut readings: Vec<_> = watched.iter().map(reading).collect();
        let (doubtful, believed): (Vec<_>, Vec<_>) =
            readings.iter().flatten().partition(|reading| reading.is_doubtful);
        let Start { at, error, together } =
            first_start(&believed).or_else(|| first_start(&doubtful))?;
        let may_be_late = doubtful.iter().any(|reading| reading.start < at && !reading.is_at(at));
        let at_known_speeds = believed.into_iter().filter(|reading| reading.speed_error.is_none());
        if let Some(start) = first_start(&Vec::from_iter(at_known_speeds)) {
            for (one, reading) in watched.iter().zip(&mut readings) {
                if let (Seen::Plays(timed), Some(reading)) = (&one.seen, reading) {
                    reading.start_with(&timed.timing, start);
                }
            }
        }
        let timed = watched.iter().zip(&readings).filter(|(_, reading)| reading.is_some());
        let lead = timed.filter_map(|(one, _)| Some(one.own.as_ref()?.delay)).reduce(Secs::min);
        let named = |wanted: fn(&Watched) -> bool| {
            Vec::from_iter(
                watched.iter().filter(|one| wanted(one)).map(|one| one.part.spec.name.clone()),
            )
        };
        let unseen = named(|one| one.should_move && matches!(one.seen, Seen::Nothing));
        let mut step = Self {
            from: screens[0].code().into(),
            to: screens[1].code().into(),
            at: Secs(rounded(at.0, 3) as f32),
            parts: Vec::new(),
            sounds: Vec::new(),
            is_new,
            standing: named(|one| matches!(one.seen, Seen::Stands)),
            is_start_sure: error <= SURE_START
                && ((unseen.is_empty() && !may_be_late) || together > 1),
            unseen,
            lead: lead.unwrap_or_default(),
            rest: at,
            doubt: None,

            frames,
        };
        for (one, reading) in watched.iter().zip(&readings) {
            let played = match (&one.seen, reading, &one.own) {
                (Seen::Plays(timed), Some(reading), _) => {
                    step.rest = step.rest.max(reading.start + timed.clip.length / reading.speed);
                    step.played(one, timed, reading)
                }
                (Seen::Nothing, _, Some(own)) => Played {
                    part: one.part.spec.name.clone(),
                    clip: own.clip.clone(),
                    delay: (own.delay - step.lead).max(Secs::ZERO),
                    speed: own.speed,
                    frames: 0,
                    ties: Vec::new(),
                    own: one.own.clone(),
                    is_sure: false,
                    evidence: String::new(),
                    measured: None,
                },
                _ => continue,
            };
            step.parts.push(played);
        }
        Some(step)
    }

    /// Drops each part that the machine has stand here, and that starts with the next move or later. A
    /// move that follows at once begins before the screen between the two is seen.
    pub(super) fn leave_to(&mut self, next: &mut Self) {
        let is_late = |played: &mut Played| {
            played.own.is_none() && self.at + played.delay + SAME_TIME >= next.at
        };
        for Played { part, .. } in self.parts.extract_if(.., is_late) {
            // The next move took it for this one's tail, and so has not timed it.
            if next.parts.iter().all(|played| played.part != part) {
                next.unseen.push(part);
            }
        }
    }

    /// Whether a part plainly plays what the machine has it play, at that time and speed.
    pub(super) fn bears_out(&self, part: &str) -> bool {
        let played = self.parts.iter().find(|played| played.part == part);
        played.is_some_and(|played| played.is_sure && played.own == Some(self.play_of(played)))
    }

    /// Whether it is not known which clip some part played, and so where that left it. The machine's
    /// clip at another speed may be standing in for another.
    pub fn leaves_a_pose_in_doubt(&self) -> bool {
        let is_a_guess = |played: &Played| {
            let has_another_speed =
                played.own.as_ref().is_some_and(|own| own.speed != played.speed);
            !played.is_sure && (played.has_another_clip() || has_another_speed)
        };
        self.doubt.is_some()
            || self.parts.iter().any(is_a_guess)
            || !self.unseen.is_empty()
            || !self.standing.is_empty()
    }

    /// Whether it is so unlike the machine's that only its screens say which move it is.
    pub(super) fn could_be_another_move(&self) -> bool {
        self.is_new || self.parts.iter().filter(|played| played.has_another_clip()).count() > 1
    }

    pub fn id(&self) -> RowId {
        RowId::Transition { from: self.from.clone(), to: self.to.clone() }
    }

    /// A part's figures as a machine file would have them.
    pub fn play_of(&self, played: &Played) -> Play {
        let delay = Secs(rounded((played.delay + self.lead).0, 3) as f32);
        Play { clip: played.clip.clone(), delay, speed: played.speed }
    }

    /// Of every part that was seen to play.
    pub fn plays(&self) -> Plays {
        let seen = self.parts.iter().filter(|played| played.frames > 0);
        seen.map(|played| (played.part.clone(), self.play_of(played))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_is_proposed_only_if_its_whole_error_bar_differs() {
        let is_off = |(off, error)| is_plainly_off(off, error, SAME_SPEED);
        assert_eq!([(0.06, 0.018), (-0.12, 0.018), (0.06, 0.005)].map(is_off), [false, true, true]);
    }
}
