//! Deciding which screen a screenshot shows.

use super::identify::{self, Guess};
use super::judge;
use super::screenshot::Screenshot;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, View};
use crate::sources::Progress;
use anyhow::{Context, Result};

/// A moment of a transition is believed if it leaves at most this share of what the nearest settled
/// screen leaves wrong. Every transition starts and ends on a screen, so a tie goes to that.
const MOVING: f32 = 0.8;

/// A screen that is far wrong in the machine file is still itself, so another must be this much nearer.
const PLAINLY: f32 = 0.6;

/// Which screen the screenshots show.
#[derive(Clone, Copy, PartialEq)]
pub enum Screen {
    AsViewed,
    /// The one at the end of the view's route, unless another is plainly nearer.
    Probably,
    Unknown,
}

pub(super) fn screen_of(
    builder: &FrameBuilder,
    view: &View,
    known: Screen,
    shot: &Screenshot,
    progress: &Progress,
) -> Result<View> {
    if known == Screen::AsViewed {
        return Ok(view.clone());
    }
    let guesses = identify::ranked(builder, view, shot, progress);
    let view_of = |guess: &Guess| view.elsewhere(guess.route(), guess.t);
    let viewed = Route::settled(view.route().end());
    let is_as_viewed =
        |guess: &&Guess| guess.route() == viewed && guesses[0].distance > PLAINLY * guess.distance;
    let settled = match guesses.iter().find(is_as_viewed) {
        Some(_) if known == Screen::Probably => Some(view.clone()),
        _ if known == Screen::Probably && guesses.is_empty() => Some(view.clone()),
        _ => guesses.iter().find(|guess| guess.t.is_none()).map(view_of),
    };
    let moving = guesses.first().filter(|guess| guess.t.is_some()).map(view_of);
    if let Some((moving, settled)) = moving.as_ref().zip(settled.as_ref()) {
        let (if_moving, if_settled) = rayon::join(
            || judge::misfit(builder, moving, shot),
            || judge::misfit(builder, settled, shot),
        );
        return Ok(if if_moving? <= MOVING * if_settled? { moving } else { settled }.clone());
    }
    moving.or(settled).context("it shows no screen of this machine")
}
