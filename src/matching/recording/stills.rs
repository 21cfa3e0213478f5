//! Solves a few frames of a film as screenshots: one of each screen, and two of each transition.

use super::locate::Located;
use super::step::{Played, Step};
use super::visits::Visit;
use crate::disk::film::Film;
use crate::formats::picture::Picture;
use crate::machine::RowId;
use crate::machine::route::{self, Route};
use crate::matching::case::Case;
use crate::matching::judge::SpriteStore;
use crate::matching::screenshot::Screenshot;
use crate::project::{FrameBuilder, Reference, View};
use crate::sources::Progress;
use crate::units::Secs;
use anyhow::{Result, ensure};
use std::collections::{BTreeMap, BTreeSet};

/// A settled frame is taken this long after the last tail, and this long before the next move.
const AFTER_REST: Secs = Secs(0.3);
const BEFORE_A_MOVE: Secs = Secs(0.1);
/// The frames of a move are taken from these shares of it.
const HALVES: [[f32; 2]; 2] = [[0.15, 0.47], [0.53, 0.85]];
/// The shares of a visit from which other settled frames are taken.
const SPARES: [f32; 4] = [1.0, 0.0, 0.75, 0.25];
/// So many of the moves before a frame are played to reach it.
const MOST_STEPS: usize = 24;
/// How far a part moves is measured over this long.
const INSTANT: Secs = Secs(0.015);

#[derive(Default)]
pub struct Stills {
    /// Each screen's, and those of a transition that call for a change.
    pub cases: Vec<Case>,
    pub clean: BTreeSet<RowId>,
    /// The screens that a frame shows beyond doubt, whatever lies over it.
    pub recognised: BTreeSet<RowId>,
    pub hints: BTreeMap<RowId, Vec<String>>,
    /// Why each of the other rows that were seen is not clean.
    pub obstacles: BTreeMap<RowId, String>,
    /// Of the moves that still lack their second.
    first_frames: BTreeMap<RowId, Case>,
}

/// What moves in a frame.
#[derive(Clone, Copy, PartialEq)]
enum Stillness {
    AtRest,
    /// A tail runs, or a move that the machine lacks may have left a part elsewhere.
    Unsure,
    /// It is a moment of a transition.
    Moving,
}

struct Wanted {
    at: Secs,
    view: View,
    stillness: Stillness,
    /// Other frames that would do, for when a dialog or a spark lies over this one.
    spares: Vec<Wanted>,
}

/// The menu as the film has it at a time, after some steps that follow each other.
fn view_after(builder: &FrameBuilder, base: &View, steps: &[&Step], at: Secs) -> Result<View> {
    let start = |step: &Step| step.at - step.lead;
    let mut route = Route::settled(&steps[0].from);
    let mut base = base.clone();
    for step in steps {
        let at = Some(start(step) - start(steps[0]));
        route.steps.push(route::Step { to: step.to.clone(), at, click: None });
        base.overrides.recorded.entry(step.id()).or_default().plays.extend(step.plays());
    }
    // The schedule holds a step back until input is unlocked.
    let schedule = builder.machine.schedule(&route, &base.overrides.picks())?;
    let last = steps[steps.len() - 1];
    Ok(base.elsewhere(route, Some(schedule.legs[steps.len()].start + at - start(last))))
}

/// The moves that led to a visit, as far back as the machine has them. A part stays as they left it.
fn steps_into(moves: &[Option<Step>], visit: usize) -> Vec<&Step> {
    let known =
        moves[..=visit].iter().rev().map_while(|step| step.as_ref().filter(|step| !step.is_new));
    let mut steps: Vec<_> = known.take(MOST_STEPS).collect();
    steps.reverse();
    steps
}

fn of_visit(
    builder: &FrameBuilder,
    base: &View,
    visits: &[Visit],
    moves: &[Option<Step>],
    index: usize,
    share: f32,
) -> Result<Option<Wanted>> {
    let visit = &visits[index];
    let next = moves.get(index + 1).and_then(Option::as_ref);
    let end = next.map_or(visit.to, |next| next.at.min(visit.to)) - BEFORE_A_MOVE;
    let rest = moves[..=index].iter().flatten().map(|step| step.rest).fold(Secs::ZERO, Secs::max);
    let at = (rest + AFTER_REST).max(visit.from + Secs((end - visit.from).0 * share)).min(end);
    let screen = &builder.machine.file.screens[visit.screen];
    let steps = steps_into(moves, index);
    let mut forgotten = moves[..=index - steps.len().min(index)].iter().flatten();
    let has_strayed = forgotten.any(|step| step.parts.iter().any(Played::has_another_clip))
        || steps.iter().any(|step| step.leaves_a_pose_in_doubt())
        || visit.is_renamed;
    let view = match &steps[..] {
        [] => base.elsewhere(Route::of_row(screen), None),
        steps => view_after(builder, base, steps, at)?,
    };
    let is_settled = builder
        .moment(&builder.plan(&view)?, &view)
        .is_some_and(|moment| moment.row == screen.id());
    let stillness = if at >= rest && !has_strayed { Stillness::AtRest } else { Stillness::Unsure };
    Ok((is_settled && at >= visit.from).then_some(Wanted {
        at,
        view,
        stillness,
        spares: Vec::new(),
    }))
}

/// How far the fastest corner goes in an instant, in units.
fn haste(builder: &FrameBuilder, view: &View) -> Result<f32> {
    let later = View { time: view.time.map(|time| time + INSTANT), ..view.clone() };
    let [now, later] = [builder.frame(view)?, builder.frame(&later)?];
    let parts = now.posed.iter().zip(&later.posed);
    let corners =
        parts.flat_map(|((_, now), (_, later))| now.positions.iter().zip(&later.positions));
    Ok(corners.map(|(now, later)| now.distance(*later)).fold(0.0, f32::max))
}

/// The calmest frame of each half, since there a small error in time matters least.
fn of_move(builder: &FrameBuilder, base: &View, steps: &[&Step]) -> Result<Vec<Wanted>> {
    let step = steps[steps.len() - 1];
    let starting = view_after(builder, base, steps, step.at)?;
    let schedule = builder.machine.schedule(starting.route(), &starting.overrides.picks())?;
    let lasts = schedule.legs[steps.len()].unlock - starting.time.unwrap_or_default();
    let mut wanted = Vec::new();
    for [first, last] in HALVES {
        let mut frames = Vec::new();
        for &at in
            step.frames.iter().filter(|&&at| (first..last).contains(&((at - step.at).0 / lasts.0)))
        {
            let view = view_after(builder, base, steps, at)?;
            let frame = Wanted { at, view, stillness: Stillness::Moving, spares: Vec::new() };
            frames.push((haste(builder, &frame.view)?, frame));
        }
        let calmest =
            frames.iter().map(|(haste, _)| *haste).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((_, mut calmest)) = calmest.map(|(index, _)| frames.remove(index)) else {
            continue;
        };
        let mut others = frames.into_iter().map(|(_, frame)| frame);
        calmest.spares = others.next().into_iter().chain(others.next_back()).collect();
        wanted.push(calmest);
    }
    Ok(wanted)
}

fn frames_to_solve(
    builder: &FrameBuilder,
    base: &View,
    visits: &[Visit],
    moves: &[Option<Step>],
) -> Result<Vec<(RowId, Wanted)>> {
    let mut by_row = BTreeMap::<RowId, Vec<Wanted>>::new();
    for (index, visit) in visits.iter().enumerate() {
        let known = by_row.entry(builder.machine.file.screens[visit.screen].id()).or_default();
        if known.iter().all(|still| still.stillness != Stillness::AtRest)
            && let Some(mut still) = of_visit(builder, base, visits, moves, index, 0.5)?
        {
            for share in SPARES {
                let spare = of_visit(builder, base, visits, moves, index, share)?;
                let is_new = |it: &Wanted| {
                    still.spares.iter().chain([&still]).all(|other| other.at != it.at)
                };
                let spare =
                    spare.filter(|spare| spare.stillness == still.stillness && is_new(spare));
                still.spares.extend(spare);
            }
            *known = vec![still];
        }
        let steps = steps_into(moves, index);
        if let Some(step) = steps.last().filter(|step| !by_row.contains_key(&step.id())) {
            by_row.insert(step.id(), of_move(builder, base, &steps)?);
        }
    }
    let each = by_row
        .into_iter()
        .flat_map(|(row, stills)| stills.into_iter().map(move |still| (row.clone(), still)));
    let mut all: Vec<_> = each.collect();
    all.sort_by(|a, b| a.1.at.0.total_cmp(&b.1.at.0));
    all.dedup_by(|later, earlier| later.1.at - earlier.1.at < INSTANT);
    Ok(all)
}

impl Wanted {
    fn is_clear_in(&self, case: &Case) -> bool {
        match self.stillness {
            Stillness::Moving => case.is_roughly_explained(),
            Stillness::AtRest | Stillness::Unsure => case.is_explained(),
        }
    }
}

impl Stills {
    fn add(&mut self, builder: &FrameBuilder, moves: &[Option<Step>], row: RowId, case: Case) {
        if !matches!(row, RowId::Transition { .. }) {
            self.recognised.extend(case.is_recognised().then(|| row.clone()));

            match case.is_explained() {
                true => _ = self.clean.insert(row),
                false => _ = self.obstacles.insert(row, case.obstacle()),
            }
            self.cases.push(case);
        } else if let Some(first) = self.first_frames.remove(&row) {
            let mut steps = moves.iter().flatten().filter(|step| step.id() == row);
            let are_clips_known = !steps.any(Step::leaves_a_pose_in_doubt);
            self.add_move(builder, row, [first, case], are_clips_known);
        } else {
            self.first_frames.insert(row, case);
        }
    }
    /// A change to a transition must be called for by both its frames, and every part's clip must be
    /// known: a wrong clip shows plates that a mask would hide.
    fn add_move(
        &mut self,
        builder: &FrameBuilder,
        row: RowId,
        [first, second]: [Case; 2],
        are_clips_known: bool,
    ) {
        let asked = [&first, &second].map(|case| case.sentences(&builder.machine));
        let [better, worse] =
            if first.is_roughly_explained() { [&first, &second] } else { [&second, &first] };
        // A move has the same draws throughout, so one frame vouches for what a hero covers in the other.
        let is_explained = better.is_roughly_explained()
            && (worse.is_roughly_explained() || (asked[0].is_empty() && worse.is_only_covered()));
        if asked[0] == asked[1] && is_explained && (are_clips_known || asked[0].is_empty()) {
            self.clean.insert(row);
            self.cases.extend((!asked[0].is_empty()).then_some(first));
        } else {
            let why = if is_explained { "its frames disagree".into() } else { worse.obstacle() };
            self.obstacles.insert(row.clone(), why);
            let sentences = BTreeSet::from_iter(asked.concat()).into_iter();
            let hints =
                sentences.map(|sentence| format!("one of its frames calls for this: {sentence}"));
            self.hints.insert(row, hints.collect());
        }
    }
}

pub fn solve(
    builder: &FrameBuilder,
    film: &Film,
    located: &Located,
    visits: &[Visit],
    moves: &[Option<Step>],
    sprites: &SpriteStore,
    progress: &Progress,
) -> Result<Stills> {
    let judged = |still: &Wanted, picture: Picture| {
        let reference = Reference { film_at: Some(still.at), ..located.reference.clone() };
        let shot = Screenshot::new(picture, reference).sharing(sprites);
        let (view, fit) = (still.view.clone(), located.fit.clone());
        let case = Case::of_frame(builder, view, shot, fit, progress)?;
        ensure!(!progress.is_cancelled(), "cancelled");
        Ok(case)
    };
    let wanted = frames_to_solve(builder, &located.view, visits, moves)?;
    let times: Vec<_> = wanted.iter().map(|(_, still)| still.at).collect();
    let mut stills = Stills::default();
    let mut add = |(row, still): &(RowId, Wanted), mut case: Case| {
        if still.stillness != Stillness::Moving {
            case.settle(builder, still.stillness == Stillness::AtRest, progress)?;
        }
        stills.add(builder, moves, row.clone(), case);
        anyhow::Ok(())
    };
    let mut unclear = Vec::new();
    let mut spares = Vec::new();
    for (index, (one @ (_, still), picture)) in wanted.iter().zip(film.stills(&times)).enumerate() {
        progress.enter((super::STAGES - 1) * times.len() + index, super::STAGES * times.len());
        let case = judged(still, picture)?;
        if still.is_clear_in(&case) {
            add(one, case)?;
        } else {
            spares.extend(still.spares.iter().map(|spare| (unclear.len(), spare)));
            unclear.push((one, case));
        }
    }
    // All in one more pass, since each reads the film from its start.
    spares.sort_by(|a, b| a.1.at.0.total_cmp(&b.1.at.0));
    spares.dedup_by(|later, earlier| later.1.at - earlier.1.at < INSTANT);
    let times: Vec<_> = spares.iter().map(|(_, spare)| spare.at).collect();
    for ((index, spare), picture) in spares.into_iter().zip(film.stills(&times)) {
        let case = &mut unclear[index].1;
        if !spare.is_clear_in(case)
            && let other = judged(spare, picture)?
            && (spare.is_clear_in(&other) || other.unexplained() < case.unexplained())
        {
            *case = other;
        }
    }
    unclear.into_iter().try_for_each(|(one, case)| add(one, case))?;

    ensure!(!progress.is_cancelled(), "cancelled");
    let time = |case: &Case| case.film_at().unwrap_or_default().0;
    stills.cases.sort_by(|a, b| time(a).total_cmp(&time(b)));
    Ok(stills)
}
