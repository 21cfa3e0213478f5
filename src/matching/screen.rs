//! Deciding which screen a screenshot shows.

use super::identify::{self, Guess};
use super::screenshot::Screenshot;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, View};
use crate::sources::Progress;
use anyhow::{Context, Result};

/// A moment of a transition is believed only if it is this much nearer than any settled screen,
/// since a screen that is wrong in some way can look like one.
const MOVING: f32 = 0.4;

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
    let viewed = Route::settled(view.route().end());
    let is_as_viewed =
        |guess: &Guess| guess.route() == viewed && guesses[0].distance > PLAINLY * guess.distance;
    if known == Screen::Probably && (guesses.is_empty() || guesses.iter().any(is_as_viewed)) {
        return Ok(view.clone());
    }
    let best = guesses.first().context("it shows no screen of this machine")?;
    let settled =
        guesses.iter().find(|guess| guess.t.is_none() && best.distance > MOVING * guess.distance);
    let guess = settled.unwrap_or(best);
    Ok(view.elsewhere(guess.route(), guess.t))
}
