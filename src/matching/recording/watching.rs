//! Watches each part through one move of a film.

use super::clip_choice::{self, Seen};
use super::detail::{Detail, Evidence};
use super::easel::{Easel, Pose};
use super::line::Line;
use super::repertoire::Repertoire;
use super::step::{Step, Watched};
use super::table::{Look, Scored};
use crate::disk::film::Grey;
use crate::formats::prs::Clip;
use crate::machine::file::Row;
use crate::machine::play::Play;
use crate::machine::route::Route;
use crate::machine::{Part, RowId};
use crate::project::{FrameBuilder, Scope, View};
use crate::rig::{Bounds, Posed, motion};
use crate::scene::camera::Scale;
use crate::scene::{Draw, Frame, Hidden, edits};
use crate::sources::{Loaded, Problems};
use crate::units::{Fraction, Secs, UiRect};
use anyhow::Result;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

/// A part's reach is taken from so many steps through each clip.
const REACH_STEPS: usize = 12;

/// A part that has clips which move it.
pub struct Mover<'a> {
    part: &'a Part,
    clips: Vec<Loaded<Clip>>,
    reach: UiRect,
    /// What it was last seen to play.
    last: Option<(Loaded<Clip>, Line)>,
    /// This move's, with what has been painted on it. None if the move does not draw the part.
    easel: Option<Easel<'a>>,
}

impl<'a> Mover<'a> {
    pub fn of(builder: &FrameBuilder, part: &'a Part, scale: Scale) -> Option<Self> {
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

/// Another part than the one that is watched, and what it was seen to do.
type Other<'a> = (&'a Mover<'a>, &'a Seen);

/// The frames around one move, and when its clips may start.
pub struct Footage<'a> {
    pub frames: &'a [Grey],
    pub starts: Range<Secs>,
}

/// What the machine has for one move.
pub struct Expected<'a> {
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
    pub fn of(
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

    fn easel(&self, part: &'a Part, reach: UiRect) -> Option<Easel<'a>> {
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

    /// A part as the film seems to have it at a time.
    fn draws_at(&self, (mover, seen): Other, at: Secs) -> Option<Vec<Draw>> {
        let started = seen.playing().filter(|(_, line)| at >= line.start);
        let running = started.as_ref().or(mover.last.as_ref()).and_then(|(clip, line)| {
            let at = line.in_clip(at).fraction_of(clip.length);
            (at < Fraction::END).then(|| (Some(clip.clone()), at))
        });
        let screen =
            if started.is_some() || at >= self.settles { &self.after } else { &self.before };
        let (easel, pose) = (mover.easel.as_ref()?, running.or(pose_in(screen, mover.part))?);
        Some(easel.draws_in(easel.posed(&pose).into()))
    }

    /// By frame. Most only repeat the last, and then share one, which is scored once.
    fn evidence(&self, easel: &Easel, frames: &[Grey], others: &[Other]) -> Vec<Arc<Evidence>> {
        let mut stays: Vec<(Secs, Detail, usize)> = Vec::new();
        let cuts: Vec<_> = frames.par_iter().map(|grey| easel.cut_from(grey)).collect();
        for (grey, cut) in frames.iter().zip(cuts) {
            match stays.last_mut() {
                Some((_, last, count)) if cut.is_a_repeat_of(last) => *count += 1,
                _ => stays.push((grey.at, cut, 1)),
            }
        }
        let walls = easel.picture(None);
        let of_stay = |(at, cut, count)| {
            let draws = others.iter().filter_map(|&other| self.draws_at(other, at)).flatten();
            let evidence = match &Vec::from_iter(draws)[..] {
                [] => Evidence::whole(cut),
                draws => Evidence::beside(cut, &easel.picture_of(draws), &walls),
            };
            std::iter::repeat_n(Arc::new(evidence), count)
        };
        stays.into_par_iter().flat_map_iter(of_stay).collect()
    }

    fn looks(&self, easel: &Easel, mover: &Mover, frames: &[Grey], others: &[Other]) -> Vec<Look> {
        let picture = |pose: Option<Pose>| Arc::new(easel.picture(pose.as_ref()));
        let [before, after] =
            [&self.before, &self.after].map(|frame| picture(pose_in(frame, mover.part)));
        let parked =
            mover.last.as_ref().map(|(clip, _)| picture(Some((Some(clip.clone()), Fraction::END))));
        let look = |(grey, frame): (&Grey, Arc<Evidence>)| {
            let scored = |picture: &Arc<_>| Scored {
                picture: Arc::clone(picture),
                score: frame.score(picture),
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
        frames.par_iter().zip(self.evidence(easel, frames, others)).map(look).collect()
    }

    fn watch(&self, mover: &Mover<'a>, footage: &Footage, others: &[Other]) -> Watched<'a> {
        let own = self.play(mover.part);
        let clip = own.as_ref().and_then(|play| {
            self.builder.machine.clip(mover.part, &play.clip, &mut Problems::default())
        });
        let clip = clip.filter(|clip| !motion::is_still(clip) && clip.length > Secs::ZERO);
        let seen = mover.easel.as_ref().map_or(Seen::Nothing, |easel| {
            let looks = self.looks(easel, mover, footage.frames, others);
            let at_rest = &easel.picture(pose_in(&self.before, mover.part).as_ref());
            let (looks, starts, clips) = (&looks, &footage.starts, &mover.clips);
            let repertoire = Repertoire { easel, looks, starts, clips, at_rest };
            clip_choice::choose(&repertoire, clip.as_ref(), !others.is_empty())
        });
        Watched { part: mover.part, own, should_move: clip.is_some(), seen }
    }

    /// Each part is first watched alone. One that is not plainly as the machine has it is watched
    /// again, now that it is known where the others pass over it and under it.
    pub fn step(
        &self,
        screens: [&Row; 2],
        movers: &mut [Mover<'a>],
        footage: &Footage,
    ) -> Option<Step> {
        let alone = |mover: &mut Mover<'a>| {
            let kept = |new| mover.easel.take().filter(|it| it.paints_like(&new)).unwrap_or(new);
            mover.easel =
                self.easel(mover.part, mover.reach).map(kept).map(Easel::keeping_the_wide);
            self.watch(mover, footage, &[])
        };
        let mut watched: Vec<_> = movers.par_iter_mut().with_max_len(1).map(alone).collect();
        let step_of = |watched: &[Watched]| {
            let times = footage.frames.iter().map(|frame| frame.at).collect();
            Step::of(screens, self.row.is_none(), watched, times)
        };
        if let Some(first) = step_of(&watched) {
            let again = |(index, one): (usize, &Watched)| {
                let may_move =
                    one.should_move || self.row.is_none() || one.seen.playing().is_some();
                let mut others =
                    Vec::from_iter(movers.iter().zip(watched.iter().map(|it| &it.seen)));
                let (mover, _) = others.remove(index);
                (may_move && !first.bears_out(&one.part.spec.name))
                    .then(|| (index, self.watch(mover, footage, &others)))
            };
            let again: Vec<_> =
                watched.par_iter().enumerate().with_max_len(1).filter_map(again).collect();
            again.into_iter().for_each(|(index, one)| watched[index] = one);
        }
        for (mover, one) in movers.iter_mut().zip(&watched) {
            mover.last = one.seen.playing().or(mover.last.take());
        }
        step_of(&watched)
    }
}
