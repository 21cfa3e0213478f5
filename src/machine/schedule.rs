//! Lays a route out in time: which clip each part plays from when, and which sounds start.
//!
//! Each part has its own clock, so a tail runs on through any transition that leaves it alone.

use super::condition::Choices;
use super::file::{Pass, Row};
use super::lights::Event;
use super::play::{Play, Plays};
use super::route::{Picks, Route, Step};
use super::{Machine, Part};
use crate::formats::prs::Clip;
use crate::scene::notation::ClipAt;
use crate::sources::{Loaded, Problems};
use crate::units::{Fraction, Secs};
use anyhow::{Result, anyhow};
use serde::Serialize;

const LONG_AGO: Secs = Secs(-1e6);

#[derive(Clone, Debug, PartialEq)]
pub struct Playing {
    /// The bind pose, if none.
    pub clip: Option<Loaded<Clip>>,
    /// When the clip began; with none it stands at `held`.
    pub since: Option<Secs>,
    /// 1 is the clip's own.
    pub speed: f32,
    /// It has a delay or a speed.
    is_retimed: bool,
    held: Fraction,
    /// The row does not pose it anew: it carries on with whatever it last did, if anything.
    pub is_tail: bool,
}

impl Default for Playing {
    fn default() -> Self {
        Self {
            clip: None,
            since: None,
            speed: 1.0,
            is_retimed: false,
            held: Fraction::START,
            is_tail: false,
        }
    }
}

impl Playing {
    /// Once, and then parked on its last frame.
    pub fn fraction(&self, time: Secs) -> Fraction {
        match (&self.clip, self.since) {
            (Some(clip), Some(_)) if clip.length > Secs::ZERO && time >= self.end() => {
                Fraction::END
            }
            (Some(clip), Some(since)) => (time - since).fraction_of(clip.length / self.speed),
            _ => self.held,
        }
    }

    /// Whether a delay or a speed keeps it from having reached a pose by `time`. It is then let finish,
    /// since the pose was written for a clip that is on time.
    fn is_late_for(&self, held: &Self, time: Secs) -> bool {
        self.is_retimed && self.clip == held.clip && held.held == Fraction::END && self.end() > time
    }

    pub fn end(&self) -> Secs {
        let started = self.clip.as_ref().zip(self.since);
        started.map_or(Secs::ZERO, |(clip, since)| since + clip.length / self.speed)
    }
}

/// A transition and the screen it settles into. The first leg has no transition.
#[derive(Clone, Debug)]
pub struct Leg {
    /// Indexes the machine file's transitions.
    pub transition: Option<usize>,
    pub screen: usize,
    pub start: Secs,
    pub unlock: Secs,
    /// By part, before and after the unlock.
    pub moving: Vec<Playing>,
    pub settled: Vec<Playing>,
}

impl Leg {
    /// When its last tail ends.
    pub fn rest(&self) -> Secs {
        self.settled.iter().map(Playing::end).fold(self.unlock, Secs::max)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Cue {
    pub name: String,
    /// Seconds since the route began.
    pub at: Secs,
    /// The leg whose own sound this is; none for a click.
    #[serde(skip)]
    pub leg: Option<usize>,
    /// Its speed, 1 being its own.
    #[serde(skip)]
    pub rate: f32,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    pub legs: Vec<Leg>,
    pub cues: Vec<Cue>,
    pub light_events: Vec<Event>,
    pub choices: Choices,
    /// What is wrong with its clips.
    pub problems: Problems,
}

/// One clip on one part's lane of the timeline.
#[derive(Clone, Debug)]
pub struct Run {
    pub clip: Loaded<Clip>,
    pub start: Secs,
    /// 1 is the clip's own.
    pub speed: f32,
    /// What comes after this is its tail.
    pub unlock: Secs,
    /// Its end, or where another clip cut in.
    pub stop: Secs,
}

impl Run {
    /// When it reaches a place in its clip, if nothing cuts in.
    pub fn time_at(&self, at: Fraction) -> Secs {
        self.start + at.of(self.clip.length) / self.speed
    }
}

impl Schedule {
    pub fn leg_index(&self, time: Secs) -> usize {
        self.legs.iter().rposition(|leg| leg.start <= time).unwrap_or(0)
    }

    /// When the last clip ends.
    pub fn rest(&self) -> Secs {
        self.legs.last().map_or(Secs::ZERO, Leg::rest)
    }

    pub fn runs(&self, part: usize) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for leg in self.legs.iter().filter(|leg| leg.transition.is_some()) {
            let playing = &leg.moving[part];
            if let Some((clip, start)) = playing.clip.clone().zip(playing.since)
                && !playing.is_tail
            {
                if let Some(earlier) = runs.last_mut() {
                    earlier.stop = earlier.stop.min(leg.start);
                }
                let (speed, stop) = (playing.speed, playing.end());
                runs.push(Run { clip, start, speed, unlock: leg.unlock, stop });
            }
        }
        runs
    }
}

impl Machine {
    /// The screen that a leg came from.
    pub fn origin(&self, leg: &Leg) -> Option<&str> {
        self.file.transitions[leg.transition?].from()
    }

    fn held(&self, part: &Part, pose: &ClipAt, problems: &mut Problems) -> Playing {
        Playing {
            clip: pose.clip.as_ref().and_then(|clip| self.clip(part, clip, problems)),
            held: pose.at,
            ..Playing::default()
        }
    }

    fn started(&self, part: &Part, play: &Play, start: Secs, problems: &mut Problems) -> Playing {
        Playing {
            clip: self.clip(part, &play.clip, problems),
            since: Some(start + play.delay),
            speed: play.speed,
            is_retimed: play.speed != 1.0 || play.delay != Secs::ZERO,
            ..Playing::default()
        }
    }

    /// What each part does in a row. `last` is what each did before, and is brought up to date.
    fn enter(
        &self,
        row: &Row,
        start: Secs,
        applies: impl Fn(&Pass) -> bool,
        picked: Option<&Plays>,
        last: &mut [Option<Playing>],
        problems: &mut Problems,
    ) -> Vec<Playing> {
        let passes = || {
            row.all_passes()
                .chain(self.file.base.iter().map(|pass| pass.get_ref()))
                .filter(|pass| applies(pass))
        };
        for (part, last) in self.parts.iter().zip(last.iter_mut()) {
            let picked = picked.and_then(|plays| plays.get(&part.spec.name));
            let mut of_part = passes().filter(|pass| pass.part == part.spec.name);
            let posed =
                picked.map(|play| self.started(part, play, start, problems)).or_else(|| {
                    of_part.find_map(|pass| match (pass.playing(), &pass.hold, &pass.tail) {
                        (Some(play), ..) => Some(self.started(part, &play, start, problems)),
                        (_, Some(pose), _) => {
                            let held = self.held(part, pose, problems);
                            let running =
                                last.clone().filter(|last| last.is_late_for(&held, start));
                            Some(
                                running
                                    .map_or(held, |running| Playing { is_tail: true, ..running }),
                            )
                        }
                        (_, _, Some(pose)) => Some(Playing {
                            is_tail: true,
                            ..last.clone().unwrap_or_else(|| self.held(part, pose, problems))
                        }),
                        _ => None,
                    })
                });
            *last = posed.or(last.take().map(|playing| Playing { is_tail: true, ..playing }));
        }
        last.iter().map(|playing| playing.clone().unwrap_or_default()).collect()
    }

    fn transition_index(&self, from: &str, to: &str) -> Result<usize> {
        let to = self.file.screen(to)?.code();
        self.file
            .transitions
            .iter()
            .position(|row| row.from() == Some(from) && row.code() == to)
            .ok_or_else(|| {
                let origins = self
                    .file
                    .transitions
                    .iter()
                    .filter(|row| row.code() == to)
                    .filter_map(Row::from);
                match origins.collect::<Vec<_>>().join(", ") {
                    none if none.is_empty() => anyhow!("no transition leads to {to}"),
                    some => anyhow!(
                        "no transition leads from {from} to {to}, which is reached from {some}"
                    ),
                }
            })
    }

    pub fn schedule(&self, route: &Route, picks: &Picks) -> Result<Schedule> {
        let choices = self.file.choices(&picks.variants);
        for play in picks.plays.values().flat_map(Plays::values) {
            play.check().map_err(|cause| anyhow!("{}: {cause}", play.clip))?;
        }
        let screen = self.file.screen_index(if route.start.is_empty() {
            self.file.start.get_ref()
        } else {
            &route.start
        })?;
        let first = &self.file.screens[screen];
        let mut last = vec![None; self.parts.len()];
        let mut problems = Problems::default();
        let applies = |pass: &Pass| pass.when.holds(&choices, None);
        let settled = self.enter(first, Secs::ZERO, applies, None, &mut last, &mut problems);
        let mut leg = Leg {
            transition: None,
            screen,
            start: Secs::ZERO,
            unlock: Secs::ZERO,
            moving: Vec::new(),
            settled,
        };
        let light_events = first.lights.iter().map(|name| (name.clone(), LONG_AGO)).collect();
        let mut schedule =
            Schedule { legs: Vec::new(), cues: Vec::new(), light_events, choices, problems };
        for step in &route.steps {
            let next = self.take_step(&leg, step, picks, &mut last, &mut schedule)?;
            schedule.legs.push(std::mem::replace(&mut leg, next));
        }
        schedule.legs.push(leg);
        Ok(schedule)
    }

    fn take_step(
        &self,
        before: &Leg,
        step: &Step,
        picks: &Picks,
        last: &mut [Option<Playing>],
        schedule: &mut Schedule,
    ) -> Result<Leg> {
        let origin = &self.file.screens[before.screen];
        let transition = self.transition_index(origin.code(), &step.to)?;
        let row = &self.file.transitions[transition];
        let screen = self.file.screen_index(&step.to)?;
        let unhurried =
            if origin.next().is_some() { before.unlock + origin.wait } else { before.rest() };
        let start =
            step.at.filter(|at| at.0.is_finite()).map_or(unhurried, |at| at.max(before.unlock));

        let applies = |pass: &Pass| pass.when.holds(&schedule.choices, row.from());
        let picked = picks.plays.get(&row.id());
        let moving = self.enter(row, start, applies, picked, last, &mut schedule.problems);
        let locks = |part: &Part| {
            if row.lock.is_empty() {
                part.spec.panel
            } else {
                row.lock.iter().any(|name| *name.get_ref() == part.spec.name)
            }
        };
        let locking = self.parts.iter().zip(&moving).filter(|(part, _)| locks(part));
        let unlock = locking.map(|(_, playing)| playing.end()).fold(start, Secs::max);
        let settled = self.enter(
            &self.file.screens[screen],
            unlock,
            applies,
            None,
            last,
            &mut schedule.problems,
        );

        let clicked = step.click.as_ref().and_then(|name| self.config.widget(origin, name));
        let clicks = clicked.into_iter().flat_map(|widget| self.click_sounds(widget));
        schedule.cues.extend(clicks.map(|name| Cue { name, at: start, leg: None, rate: 1.0 }));
        let picked = picks.sounds.get(&row.id()).map(|pick| (&pick.name, pick.shift));
        if let Some((name, shift)) =
            picked.or(row.sound.as_ref().map(|name| (name, row.sound_shift)))
        {
            schedule.cues.push(Cue {
                name: self.sound_name(name),
                at: start + shift,
                leg: Some(schedule.legs.len() + 1),
                rate: 1.0,
            });
        }
        schedule.light_events.extend(
            row.on.first().into_iter().chain(&row.lights).map(|name| (name.clone(), start)),
        );
        Ok(Leg { transition: Some(transition), screen, start, unlock, moving, settled })
    }

    /// When the last light ramp ends.
    pub fn lights_rest(&self, schedule: &Schedule) -> Secs {
        let ramps = self.config.lights.values().flat_map(|rig| rig.ramps(&schedule.light_events));
        ramps.map(|(_, start, ramp)| start + ramp.length).fold(Secs::ZERO, Secs::max)
    }
}
