//! Deciding which screen a screenshot shows.

use super::Question;
use super::fit::{Fit, Lead};
use super::identify::{self, Guess};
use super::judge::Gauge;
use super::screenshot::Screenshot;
use crate::machine::RowId;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, View};
use crate::sources::Progress;
use anyhow::{Context, Result, bail};
use rayon::prelude::*;

/// A moment of a transition is believed if it leaves at most this share of what the nearest settled
/// screen leaves wrong. Every transition starts and ends on a screen, so a tie goes to that.
const MOVING: f32 = 0.8;

/// A screen is a rival if it starts at most this many times as far from the screenshot.
const RIVAL: f32 = 2.5;

const NO_FIT: &str = "no fit: the picture does not show this machine";

/// Which screen the screenshots show.
#[derive(Clone, Copy, PartialEq)]
pub enum Screen {
    AsViewed,
    /// The one at the end of the view's route, unless another is plainly nearer.
    Probably,
    Unknown,
}

/// Why the changes to a screen that was looked for are only guesses.
#[derive(Clone, PartialEq)]
pub enum Doubt {
    MuchDiffers,
    /// A small error in its time looks like a fault.
    InMotion,
    Rival(RowId),
}

impl Doubt {
    pub fn sentence(&self, row: &RowId) -> String {
        match self {
            Self::MuchDiffers => {
                format!("So much differs that this may not be {row}, and so nothing is proposed")
            }
            Self::InMotion => "Its time is only an estimate, and so nothing is proposed".into(),
            Self::Rival(rival) => format!(
                "It may as well be {rival}, and so nothing is proposed until you name the screen"
            ),
        }
    }
}

/// Which view the screenshot shows, and where. It is placed accordingly.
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
    if question.screen == Screen::AsViewed {
        return Ok((asked.clone(), fit_to(shot, asked, Lead::None)?.context(NO_FIT)?));
    }
    let from = |shot: &mut Screenshot, rough: &Fit| -> Result<_> {
        let found = screen_of(builder, asked, question.screen, shot, progress);
        let fit = fit_to(shot, found.as_ref().unwrap_or(asked), Lead::Near(rough))?;
        fit.map(|fit| Ok((found?, fit))).transpose()
    };
    let rough = fit_to(shot, asked, Lead::AnyScreen)?.context(NO_FIT)?;
    if let Some(located) = from(shot, &rough)? {
        return Ok(located);
    }
    // The screen that it shows shares too little with the first to be lined up by it.
    for row in builder.machine.file.screens.iter().take_while(|_| !progress.is_cancelled()) {
        if let Some(rough) = fit_to(shot, &asked.elsewhere(Route::of_row(row), None), Lead::None)? {
            return from(shot, &rough)?.context(NO_FIT);
        }
    }
    bail!(NO_FIT)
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
    let Some(moving) = guesses.first().filter(|guess| guess.t.is_some()).map(view_of) else {
        return settled.context("it shows no screen of this machine");
    };
    let gauge = Gauge::new(builder, &moving, shot)?;
    let moving = View { time: gauge.best_time(), ..moving };
    let is_as_good = |settled: &View| gauge.misfit(&moving) > MOVING * gauge.misfit(settled);
    Ok(settled.filter(is_as_good).unwrap_or(moving))
}

/// Other settled screens that a few changes might also make like the screenshot, the nearest first.
/// `mended` is `view` with its own changes made.
pub(super) fn rivals(
    builder: &FrameBuilder,
    view: &View,
    mended: &View,
    shot: &Screenshot,
) -> Result<Vec<View>> {
    let gauge = Gauge::new(builder, mended, shot)?;
    let floor = gauge.misfit(mended);
    let farthest = floor + RIVAL * (gauge.misfit(view) - floor).max(0.0);
    let others = builder.machine.file.screens.par_iter().filter_map(|row| {
        let other = view.elsewhere(Route::of_row(row), None);
        let misfit = (other.route() != view.route()).then(|| gauge.misfit(&other))?;
        (misfit <= farthest).then_some((other, misfit))
    });
    let mut others: Vec<_> = others.collect();
    others.sort_by(|a, b| a.1.total_cmp(&b.1));
    Ok(others.into_iter().map(|(other, _)| other).collect())
}
