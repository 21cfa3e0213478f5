//! Times each move of a film, part by part.

use super::clip_choice::{self, Repertoire, Seen};
use super::detail::Detail;
use super::easel::{self, Easel, Pose};
use super::line::Line;
use super::locate::{self, Located};
use super::step::{Played, Step, Watched};
use super::table::{Look, Scored};
use super::visits::Visit;
use crate::disk::film::{FINE_RATE, Film, Grey, Greys};
use crate::formats::prs::Clip;
use crate::machine::file::Row;
use crate::machine::play::Play;
use crate::machine::route::Route;
use crate::machine::{Part, RowId};
use crate::project::{FrameBuilder, Scope, View};
use crate::rig::{Bounds, Posed, motion};
use crate::scene::camera::Scale;
use crate::scene::{Draw, Frame, Hidden, edits};
use crate::sources::{Loaded, Problems, Progress};
use crate::units::{Fraction, Secs, UiRect};
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::iter::Peekable;
use std::ops::Range;
use std::sync::Arc;

/// A clip may start this long before the screen is seen to change, since it may begin by waiting.
const LEAD: Secs = Secs(2.0);
/// Or this long after the next screen is seen; and its tail is watched for this long.
const LATE: Secs = Secs(0.5);
const TAIL: Secs = Secs(3.0);
/// The next move may start this long before it is seen to.
const NEXT_LEAD: Secs = Secs(0.25);
/// Frames that follow each other more closely add time and no evidence.
const LEAST_GAP: Secs = Secs(0.024);
/// A part's reach is taken from so many steps through each clip.
const REACH_STEPS: usize = 12;

/// The frames around the move that is being timed. Moves must be asked for in their order.
struct Reel {
    unread: Peekable<Greys>,
    frames: VecDeque<Grey>,
}

impl Reel {
    fn during(&mut self, time: &Range<Secs>, progress: &Progress) -> &[Grey] {
        while let Some(frame) =
            self.unread.next_if(|frame| frame.at < time.end && !progress.is_cancelled())
        {
            if frame.at >= time.start
                && self.frames.back().is_none_or(|last| frame.at - last.at >= LEAST_GAP)
            {
                self.frames.push_back(frame);
            }
        }
        self.frames.retain(|frame| frame.at >= time.start);
        self.frames.make_contiguous()
    }
}

/// A part that has clips which move it.
struct Mover<'a> {
    part: &'a Part,
    clips: Vec<Loaded<Clip>>,
    reach: UiRect,
    /// What it was last seen to play.
    last: Option<(Loaded<Clip>, Line)>,
    /// The last move's, with what has been painted on it.
    easel: Option<Easel<'a>>,
}

impl<'a> Mover<'a> {
    fn of(builder: &FrameBuilder, part: &'a Part, scale: Scale) -> Option<Self> {
        let mesh = part.mesh.as_ref()?;
        let mut clips = builder.machine.clips(part);
        clips.retain(|clip| {
            !motion::is_still(clip)
                && clip.length > Secs::ZERO
                && part.short_clip_name(&clip.name).is_some()
        });
        let poses =
            clips.iter().flat_map(|clip| Fraction::sweep(REACH_STEPS).map(move |at| (clip, at)));
        let points =
            poses.flat_map(|(clip, at)| Posed::new(mesh, Some(clip.clone()), at).positions);
        let reach = scale.rect(Bounds::around(points)?);
        Some(Self { part, clips, reach, last: None, easel: None })
    }
}

/// What the machine has for one move.
struct Expected<'a> {
    builder: &'a FrameBuilder,
    view: &'a View,
    id: RowId,
    /// None if it lacks the transition.
    row: Option<&'a Row>,
    starting: Option<Frame>,
    before: Frame,
    after: Frame,
    /// From when the film shows the next screen.
    settles: Secs,
}

fn pose_in(frame: &Frame, part: &Part) -> Option<Pose> {
    frame.posed(&part.key()).map(|posed| (posed.clip.clone(), posed.fraction))
}

fn is_painted(draw: &&Draw) -> bool {
    !draw.is_shadow && matches!(draw.hidden, None | Some(Hidden::ClipNote))
}

impl<'a> Expected<'a> {
    fn of(
        builder: &'a FrameBuilder,
        view: &'a View,
        screens: [&Row; 2],
        settles: Secs,
    ) -> Result<Self> {
        let id = RowId::Transition { from: screens[0].code().into(), to: screens[1].code().into() };
        let row = builder.machine.file.row(&id);
        let starting = row.map(|row| {
            let wait = if screens[0].next().is_some() { screens[0].wait } else { Secs::ZERO };
            builder.frame(&view.elsewhere(Route::of_row(row), Some(wait)))
        });
        let before = builder.frame(&view.elsewhere(Route::of_row(screens[0]), None))?;
        let after =
            builder.frame(&view.elsewhere(Route::of_row(row.unwrap_or(screens[1])), None))?;
        Ok(Self { builder, view, id, row, starting: starting.transpose()?, before, after, settles })
    }

    fn play(&self, part: &Part) -> Option<Play> {
        let file = &self.builder.machine.file;
        let overrides = &self.view.overrides;
        let picked = overrides
            .recorded
            .get(&self.id)
            .and_then(|recorded| recorded.plays.get(&part.spec.name));
        let choices = file.choices(&overrides.variants);
        picked.cloned().or_else(|| {
            let mut passes = file.passes_of(self.row?, &choices, self.row?.from());
            passes.find(|pass| pass.part == part.spec.name && pass.has_a_pose())?.playing()
        })
    }

    /// The transition's draws of a part or, with none, those of both screens.
    fn draws(&self, part: &Part) -> Vec<Draw> {
        let key = part.key();
        let of_part = |frame: &Frame| -> Vec<Draw> {
            frame
                .draws
                .iter()
                .filter(is_painted)
                .filter(|draw| draw.key.part == key)
                .cloned()
                .collect()
        };
        let mut draws = self.starting.as_ref().map(of_part).unwrap_or_default();
        if draws.is_empty() {
            draws = of_part(&self.after);
            let mut more = of_part(&self.before);
            more.retain(|draw| draws.iter().all(|known| known.key != draw.key));
            draws.extend(more);
        }
        draws
    }

    fn easel(&self, mover: &Mover<'a>) -> Option<Easel<'a>> {
        let Mover { part, reach, .. } = *mover;
        let base = &self.builder.machine.file.base;
        let is_a_wall = |draw: &&Draw| {
            let name = draw.key.part.piece_name().filter(|name| *name != part.spec.name);
            base.iter().any(|pass| Some(pass.get_ref().part.as_str()) == name)
        };
        let walls: Vec<_> =
            self.after.draws.iter().filter(is_painted).filter(is_a_wall).cloned().collect();
        let place_in = |row: RowId| {
            edits::place_of(&self.builder.edits_for(&Scope::Row(row), self.view), &part.key())
        };
        let place = place_in(self.id.clone()).or_else(|| place_in(self.id.screen().into()));
        let draws = Some(self.draws(part)).filter(|draws| !draws.is_empty())?;
        Easel::new(part, draws, &walls, reach, place, self.after.scale)
    }

    fn looks(&self, easel: &Easel, mover: &Mover, frames: &[Grey]) -> Vec<Look> {
        let picture = |pose: Option<Pose>| {
            Arc::new(easel.picture(pose.map(|pose| easel.posed(&pose).into())))
        };
        let [before, after] =
            [&self.before, &self.after].map(|frame| picture(pose_in(frame, mover.part)));
        let parked =
            mover.last.as_ref().map(|(clip, _)| picture(Some((Some(clip.clone()), Fraction::END))));
        let mut cuts: Vec<_> =
            frames.par_iter().map(|grey| Arc::new(easel.cut_from(grey))).collect();
        // Most frames only repeat the last, and are then scored once.
        for index in 1..cuts.len() {
            if cuts[index].is_a_repeat_of(&cuts[index - 1]) {
                cuts[index] = cuts[index - 1].clone();
            }
        }
        let look = |(grey, frame): (&Grey, Arc<Detail>)| {
            let scored = |picture: &Arc<_>| Scored {
                picture: Arc::clone(picture),
                score: picture.score_in(&frame),
            };
            let running = mover.last.as_ref().and_then(|(clip, line)| {
                let at = line.in_clip(grey.at).fraction_of(clip.length);
                (at < Fraction::END).then(|| picture(Some((Some(clip.clone()), at))))
            });
            let tail = running.as_ref().or(parked.as_ref()).map(scored);
            let [before, after] = [&before, &after].map(scored);
            let before = tail.filter(|tail| tail.score > before.score).unwrap_or(before);
            Look { at: grey.at, frame, before, after, is_settled: grey.at >= self.settles }
        };
        frames.par_iter().zip(cuts).map(look).collect()
    }

    fn watch(&self, mover: &mut Mover<'a>, frames: &[Grey], starts: &Range<Secs>) -> Watched<'a> {
        let own = self.play(mover.part);
        let clip = own.as_ref().and_then(|play| {
            self.builder.machine.clip(mover.part, &play.clip, &mut Problems::default())
        });
        let clip = clip.filter(|clip| !motion::is_still(clip) && clip.length > Secs::ZERO);
        let seen = self.easel(mover).map_or(Seen::Nothing, |easel| {
            let easel = mover.easel.take().filter(|last| last.paints_like(&easel)).unwrap_or(easel);
            let looks = self.looks(&easel, mover, frames);
            let rest = pose_in(&self.before, mover.part).map(|pose| easel.posed(&pose).into());
            let repertoire = Repertoire { clips: &mover.clips, at_rest: &easel.picture(rest) };
            let easel = mover.easel.insert(easel);
            clip_choice::choose(easel, &looks, starts, &repertoire, clip.as_ref())
        });
        if let Seen::Plays(timed) = &seen {
            mover.last = Some((timed.clip.clone(), timed.timing.line));
        }
        Watched { part: mover.part, own, should_move: clip.is_some(), seen }
    }
}

/// By visit: the move into it, if there was one and a part was seen to play in it.
pub fn time(
    builder: &FrameBuilder,
    film: &Film,
    located: &Located,
    visits: &[Visit],
    progress: &Progress,
) -> Result<Vec<Option<Step>>> {
    let machine = &builder.machine;
    let mut view = located.view.clone();
    view.options.lit = false;
    let scale = machine.scale(&view.options);
    let mut movers: Vec<_> =
        machine.parts.par_iter().filter_map(|part| Mover::of(builder, part, scale)).collect();
    let placed = located.reference.placement.in_picture(film.size);
    let unread =
        film.greys(locate::cutout(placed, film.size, easel::COLUMNS), FINE_RATE)?.peekable();
    let mut reel = Reel { unread, frames: VecDeque::new() };
    let mut steps = Vec::new();
    progress.begin(visits.len() as u64);
    for (index, visit) in visits.iter().enumerate() {
        progress.advance(1);
        let Some(before) = visits[..index].last().filter(|_| visit.follows) else {
            steps.push(None);
            continue;
        };
        let first = (before.to - LEAD).max(before.from - LATE);
        let last = (visit.from + TAIL).min(visit.to - NEXT_LEAD).max(visit.from);
        let frames = reel.during(&(first..last), progress);
        ensure!(!progress.is_cancelled(), "cancelled");
        let starts = first..(visit.from + LATE).min(last);
        let screens = [before, visit].map(|visit| &machine.file.screens[visit.screen]);
        let expected = Expected::of(builder, &view, screens, visit.from)?;
        let watched = movers
            .par_iter_mut()
            .with_max_len(1)
            .map(|mover| expected.watch(mover, frames, &starts));
        let times = frames.iter().map(|frame| frame.at).collect();
        let mut step = Step::of(screens, expected.row.is_none(), watched.collect(), times);
        if let Some(step) = &mut step {
            steps.last_mut().into_iter().flatten().for_each(|last: &mut Step| last.leave_to(step));
            let code = |screen: usize| machine.file.screens[screen].code();
            let passed = visit.passed.map(|it| format!("it may have gone by way of {}", code(it)));
            let unlike = [before, visit].into_iter().find(|end| end.nearest() != end.screen);
            let unlike =
                unlike.filter(|_| step.parts.iter().any(Played::has_another_clip)).map(|end| {
                    format!("{} looks more like {} there", code(end.screen), code(end.nearest()))
                });
            let renamed = [before, visit].into_iter().find(|end| end.is_renamed && step.is_new);
            let renamed = renamed.map(|end| format!("{} may be another screen", code(end.screen)));
            step.doubt = passed.or(unlike).or(renamed);
        }
        steps.push(step);
    }
    Ok(steps)
}
