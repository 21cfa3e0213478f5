//! Follows a film of the menu: its route, each part's timing, and its sounds.
//!
//! The menu is found once ([`locate`]). Small sketches give the screens that it rests on ([`visits`]).
//! Between them each part is timed by itself ([`moves`], [`watching`]), which may correct the route ([`rerouting`]),
//! and the sounds are sought ([`soundtrack`]).
//! A few frames are then solved as screenshots ([`stills`]), and all of it becomes [`advice`].

mod advice;
mod clip_choice;
mod coverage;
mod detail;
mod easel;
mod hearing;
mod line;
mod locate;
mod moves;
mod repertoire;
mod report;
mod rerouting;
mod soundtrack;
mod step;
mod stills;
mod sweep;
mod table;
mod visits;
mod votes;
mod watching;

pub use advice::{Advice, MoveChange, mark};
pub use coverage::Coverage;
pub use soundtrack::Lag;
pub use step::Step;

use super::case::Case;
use super::fit::Fit;
use super::judge::SpriteStore;
use super::question::Question;
use crate::disk::{self, film::Film};
use crate::machine::RowId;
use crate::project::{FrameBuilder, Reference};
use crate::sources::Progress;
use crate::units::Secs;
use anyhow::{Context, Result};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const NO_FIT: &str = "no fit: the film does not show this machine";
/// Finding the menu, the route, the timing, the sounds, and the stills.
const STAGES: usize = 5;

/// One film, followed.
#[derive(Serialize)]
pub struct Followed {
    /// Without its folder.
    pub file: String,
    pub size: [u32; 2],
    pub seconds: Secs,
    pub fit: Fit,
    pub steps: Vec<Step>,
    pub has_sound: bool,
    /// Null if the film cannot tell.
    pub sound_lag: Lag,
    /// What is wrong with the file, and changes of screen that could not be timed, as sentences.
    pub warnings: Vec<String>,
    /// The rows whose frames hold nothing that is not explained.
    #[serde(skip)]
    clean: BTreeSet<RowId>,
    /// What frames of a move hint at, as sentences.
    #[serde(skip)]
    hints: BTreeMap<RowId, Vec<String>>,
    #[serde(skip)]
    obstacles: BTreeMap<RowId, String>,
    /// Fitted.
    #[serde(skip)]
    pub reference: Reference,
}

/// Also gives those of its frames that were solved as screenshots and have something to say.
pub(super) fn follow(
    builder: &FrameBuilder,
    question: &Question,
    reference: &Reference,
    film: &Film,
    sprites: &SpriteStore,
    progress: &Progress,
) -> Result<(Followed, Vec<Case>)> {
    let machine = &builder.machine;
    progress.enter(0, STAGES);
    let skimmed = locate::skim(film, progress)?;
    let located =
        locate::locate(builder, question, film, reference, &skimmed, progress)?.context(NO_FIT)?;
    progress.enter(1, STAGES);
    let mut visits = visits::find(builder, film, &located, progress)?;
    progress.enter(2, STAGES);
    let mut moves = moves::time(builder, film, &located, &visits, progress)?;
    while rerouting::revise(&machine.file, &question.view.overrides, &mut visits, &moves) {
        moves = moves::time(builder, film, &located, &visits, progress)?;
    }
    progress.enter(3, STAGES);
    let mut steps: Vec<_> = moves.iter_mut().flatten().collect();
    let has_sound = soundtrack::add_sounds(machine, film, &mut steps, progress)?;
    let stills = stills::solve(builder, film, &located, &visits, &moves, sprites, progress)?;

    let damage = skimmed.damage.map(|why| {
        format!("Only {:.1} s of it could be read, or parts are damaged: {why}", skimmed.length.0)
    });
    let untimed = visits
        .array_windows()
        .zip(moves.iter().skip(1))
        .filter(|([_, to], step)| to.follows && step.is_none());
    let untimed = untimed.map(|([from, to], _)| {
        let [from_code, to_code] =
            [from, to].map(|visit| machine.file.screens[visit.screen].code());
        format!(
            "At {:.1} s it goes from {from_code} to {to_code}, but no clip is seen to play",
            from.to.0
        )
    });
    let warnings = damage.into_iter().chain(untimed).collect();
    let mut steps: Vec<_> = moves.into_iter().flatten().collect();
    for step in steps.iter_mut().filter(|step| step.could_be_another_move()) {
        let mut ends = [&step.from, &step.to].into_iter();
        let unsure = ends.find(|code| !stills.recognised.contains(&code.as_str().into()));
        let doubt = unsure.map(|code| format!("no frame shows {code} plainly"));
        step.doubt = step.doubt.take().or(doubt);
    }
    let followed = Followed {
        file: disk::file_name(&film.path),
        size: film.size,
        seconds: skimmed.length,
        fit: located.fit,
        sound_lag: advice::lag_in(machine, &question.view.overrides, &steps),
        steps,
        has_sound,
        warnings,
        clean: stills.clean,
        hints: stills.hints,
        obstacles: stills.obstacles,
        reference: located.reference,
    };
    Ok((followed, stills.cases))
}

impl Followed {
    /// The film, laid so that a step's transition starts at the clock's zero.
    pub fn reference_for(&self, step: &Step) -> Reference {
        Reference { film_at: Some(step.at - step.lead), ..self.reference.clone() }
    }
}
