//! Deciding which screen a screenshot shows.

use super::fit::{Fit, Lead};
use super::identify::{self, Guess};
use super::judge::{Gauge, REACH, Rivalry};
use super::question::{Question, Screen};
use super::screenshot::Screenshot;
use crate::machine::RowId;
use crate::machine::file::Row;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, View};
use crate::sources::Progress;
use crate::units::Secs;
use anyhow::{Context, Result};
use rayon::prelude::*;

/// A moment of a transition is believed if it leaves at most this share of what the nearest settled
/// screen leaves wrong. Every transition starts and ends on a screen, so a tie goes to that.
const MOVING: f32 = 0.8;

/// The nearest few moments are timed finely, of those within so many times the nearest screen's
/// distance. A move and its reverse pass through much the same picture.
const MOST_MOMENTS: usize = 4;
const NEARLY: f32 = 1.15;
const SAME_DISTANCE: f32 = 0.01;

/// A move into or out of a screen explains a picture if it leaves at most this share of what changes
/// to that screen would mend.
const MOST_LEFT_BY_A_MOVE: f32 = 0.25;
/// If the first screen is no help in lining a picture up, one in so many of the others is tried.
const SCREEN_STRIDE: usize = 3;
/// No more are tried once a fit has this likeness.
const GOOD_ENOUGH: f32 = 0.55;

pub(super) const NO_FIT: &str = "no fit: the picture does not show this machine";

/// Why the changes are only guesses.
#[derive(Clone, PartialEq)]
pub enum Doubt {
    MuchDiffers,
    /// A small error in its time looks like a fault.
    InMotion,
    /// This transition explains it with no change.
    OnTheWay(RowId),
    /// Even with the changes it is so unlike ours, or so many parts seem out of place, that the fit may be wrong.
    PoorFit,
    Rival(RowId),
    /// The screen was named, but this one fits the picture better, and needs no more changes.
    Misnamed(RowId),
    /// Whole parts are what tells screens apart.
    OtherParts,
}

impl Doubt {
    pub fn sentence(&self, row: &RowId) -> String {
        match self {
            Self::MuchDiffers => {
                format!("So much differs that this may not be {row}, and so nothing is proposed")
            }
            Self::InMotion => "Its time is only an estimate, and so nothing is proposed".into(),
            Self::OnTheWay(transition) => {
                format!("It may be a moment of {transition}, and so nothing is proposed")
            }
            Self::PoorFit => {
                "It is so unlike ours that the fit may be wrong, and so nothing is proposed".into()
            }
            Self::OtherParts => format!(
                "It has other parts than {row}, and so nothing is proposed until you name the screen"
            ),
            Self::Misnamed(other) => {
                format!("It looks more like {other} than {row}, and so nothing is proposed")
            }
            Self::Rival(rival) => format!(
                "It may as well be {rival}, and so nothing is proposed until you name the screen"
            ),
        }
    }
}

/// Which view the screenshot shows, and where. It is placed accordingly. A named view that is hard
/// to find gives way to one that is found better.
pub(super) fn locate(
    builder: &FrameBuilder,
    question: &Question,
    shot: &mut Screenshot,
    progress: &Progress,
) -> Result<(View, Fit)> {
    let fit_to = |shot: &mut Screenshot, view: &View, lead: Lead| {
        shot.fit_with(builder, &builder.frame(view)?, question.frame_height, lead)
    };
    let asked = &question.view;
    let mut best: Option<(View, Fit, Screenshot)> = None;
    if question.screen == Screen::AsViewed {
        best = fit_to(shot, asked, Lead::None)?.map(|fit| (asked.clone(), fit, shot.clone()));
    }
    let from = |shot: &mut Screenshot, rough: &Fit| -> Result<_> {
        let found = screen_of(builder, asked, question.screen, shot, progress);
        let fit = fit_to(shot, found.as_ref().unwrap_or(asked), Lead::Near(rough))?;
        fit.map(|fit| Ok((found?, fit))).transpose()
    };
    let others =
        builder.machine.file.screens.iter().map(|row| asked.elsewhere(Route::of_row(row), None));
    let others = others.filter(|other| other.route() != asked.route()).step_by(SCREEN_STRIDE);
    for model in [asked.clone()].into_iter().chain(others).take_while(|_| !progress.is_cancelled())
    {
        if best.as_ref().is_some_and(|(_, fit, _)| fit.likeness >= GOOD_ENOUGH) {
            break;
        }
        if let Some(rough) = fit_to(shot, &model, Lead::AnyScreen)?
            && let Some((view, fit)) = from(shot, &rough)?
            && best.as_ref().is_none_or(|(_, known, _)| fit.likeness > known.likeness)
        {
            best = Some((view, fit, shot.clone()));
        }
    }
    let (view, fit, placed) = best.context(NO_FIT)?;
    *shot = placed;
    Ok((view, fit))
}

/// The likeliest view, at the time that suits it best if it moves.
fn screen_of(
    builder: &FrameBuilder,
    view: &View,
    known: Screen,
    shot: &Screenshot,
    progress: &Progress,
) -> Result<View> {
    let guesses = identify::ranked(builder, view, shot, progress);
    let view_of = |guess: &Guess| view.elsewhere(guess.route(), guess.t);
    let settled =
        if known == Screen::Probably && !identify::is_plainly_not(&guesses, view.route().end()) {
            Some(view.clone())
        } else {
            guesses.iter().find(|guess| guess.t.is_none()).map(view_of)
        };
    let to_beat =
        guesses.iter().find(|guess| guess.t.is_none()).map_or(f32::MAX, |guess| guess.distance);
    // One at the very same distance is the same picture: a transition's first moment, or its last.
    let may_beat = |guess: &&Guess| {
        guess.t.is_some()
            && guess.distance < NEARLY * to_beat
            && (guess.distance / to_beat - 1.0).abs() > SAME_DISTANCE
    };
    let moving: Vec<_> = guesses.iter().filter(may_beat).take(MOST_MOMENTS).map(view_of).collect();
    let Some(first) = moving.first() else {
        return settled.context("it shows no screen of this machine");
    };
    let gauge = Gauge::new(builder, first, shot)?;
    let timed = moving.par_iter().map(|view| gauge.at_its_best_time(view));
    let moving = timed.map(|view| (gauge.misfit(&view), view));
    let settled = settled.map(|view| (MOVING * gauge.misfit(&view), view));
    let all = settled.into_iter().chain(moving.collect::<Vec<_>>());
    Ok(all.min_by(|a, b| a.0.total_cmp(&b.0)).map_or_else(|| first.clone(), |(_, view)| view))
}

/// The other settled screens that are worth solving, the likeliest first. `mended` is `view` with
/// its own changes made.
pub(super) fn rivals(
    builder: &FrameBuilder,
    view: &View,
    mended: &View,
    shot: &Screenshot,
    is_worth_solving: impl Fn(&Rivalry) -> bool + Sync,
) -> Result<Vec<View>> {
    let gauge = Gauge::new(builder, mended, shot)?;
    let others = builder.machine.file.screens.par_iter().filter_map(|row| {
        let other = view.elsewhere(Route::of_row(row), None);
        let rivalry = (other.route() != view.route()).then(|| gauge.rivalry(view, &other))??;
        is_worth_solving(&rivalry).then_some((other, rivalry.parts_wrong))
    });
    let mut others: Vec<_> = others.collect();
    others.sort_by_key(|(_, least)| *least);
    Ok(others.into_iter().map(|(other, _)| other).collect())
}

/// The best of these moments, each at its best time, if it leaves less wrong than `enough`.
fn best_moment(gauge: &Gauge, moments: &[View], enough: f32) -> Option<View> {
    let timed = moments.par_iter().map(|moment| gauge.at_its_best_time(moment));
    let best =
        timed.map(|moment| (gauge.misfit(&moment), moment)).min_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(misfit, _)| *misfit < enough).map(|(_, moment)| moment)
}

/// The first or last moments of a move look like its screen with a part in another pose or place.
/// Gives such a moment, if it does about as well as `mended`, which is `view` with its changes made.
pub(super) fn move_nearby(
    builder: &FrameBuilder,
    view: &View,
    mended: &View,
    shot: &Screenshot,
) -> Result<Option<View>> {
    let gauge = Gauge::new(builder, mended, shot)?;
    let screen = view.route().end();
    let near_the_screen = |row: &Row| {
        let route = Route::of_row(row);
        let schedule = builder.machine.schedule(&route, &view.overrides.picks()).ok()?;
        let leg = schedule.legs.last()?;
        let time = if row.code() == screen { leg.unlock - REACH } else { leg.start + REACH };
        Some(view.elsewhere(route, Some(time.max(Secs::ZERO))))
    };
    let moments: Vec<_> =
        builder.machine.file.touching(screen).filter_map(near_the_screen).collect();
    let moments = gauge.likely_moments(view, &moments, MOST_LEFT_BY_A_MOVE);
    if moments.is_empty() {
        return Ok(None);
    }
    let floor = gauge.misfit(mended);
    let enough = floor + MOST_LEFT_BY_A_MOVE * (gauge.misfit(view) - floor);
    Ok(best_moment(&gauge, &moments, enough))
}

/// Any moment of any move that does better than `mended`, which is `view` with its changes made. If
/// that is a moment already, the changes have no more right than another moment has.
pub(super) fn move_missed(
    builder: &FrameBuilder,
    view: &View,
    mended: &View,
    shot: &Screenshot,
    progress: &Progress,
) -> Result<Option<View>> {
    let guesses = identify::closely(builder, mended, shot, progress);
    let moments: Vec<_> =
        guesses.iter().map(|guess| view.elsewhere(guess.route(), guess.t)).collect();
    let Some(nearest) = moments.first() else { return Ok(None) };
    let gauge = Gauge::new(builder, nearest, shot)?;
    let enough =
        if view.time.is_some() { gauge.misfit(view) } else { MOVING * gauge.misfit(mended) };
    Ok(best_moment(&gauge, &moments, enough))
}
