//! Judges a view by a screenshot: what would make them agree, and what nothing explains.
//!
//! The screenshot is resampled once ([`target`]) and each draw painted once ([`sprite`]). An
//! [`evaluation`] stacks the sprites, learns the [`lighting`], and costs each cell. The [`search`]
//! goes from one to the next, by one [`change`] at a time, and each step must then pass the [`check`].

mod candidates;
mod canvas;
mod change;
mod check;
mod cover;
mod cursor;
mod evaluation;
mod evidence;
mod filtering;
mod gauge;
mod grid;
mod leftover;
mod lighting;
mod motion;
mod placing;
mod residue;
mod scan;
mod screening;
mod search;
mod sprite;
mod support;
mod target;
mod tone;
mod unexplained;

pub use change::{Change, Kind};
pub use cover::touch;
pub use gauge::{Gauge, REACH, Rivalry};
pub use residue::Residue;
pub use search::{Effort, SearchOptions};
pub use sprite::SpriteStore;
pub use support::{Strength, Support, Supports};
pub use target::resample;
pub use unexplained::Region;

use super::screenshot::Screenshot;
use crate::disk;
use crate::project::{FrameBuilder, View};
use crate::scene::camera::Letterbox;
use crate::scene::sampling::Sampling;
use crate::scene::{DrawKey, Frame};
use crate::sources::Progress;
use crate::units::UiRect;
use anyhow::{Result, ensure};
use check::{Claim, Doubts};
use evaluation::{Evaluation, SearchContext};
use grid::{Grid, luma};
use search::{Search, Step};
use sprite::Sprites;
use std::collections::BTreeMap;
use target::{Leniency, Target};
use unexplained::Unexplained;

/// A smaller picture has no room for a fault, and so would always pass.
const LEAST_SIDE: u32 = 6;
/// So many are reported.
const MOST_TIES: usize = 3;

/// A change that makes the view agree with the screenshot.
#[derive(Clone)]
pub struct Finding {
    pub change: Change,
    /// Others that would give the same picture.
    pub ties: Vec<Change>,
    /// Where the screenshot shows it.
    pub rect: UiRect,
    /// The interface pixels that it changes, and those of them that are wrong before and after.
    pub pixels: usize,
    pub wrong_before: usize,
    pub wrong_after: usize,
    /// Draws that were not seen at all without it.
    pub uncovers: Vec<DrawKey>,
    /// The draw that is seen in most of what it changes: of its part, if it has one.
    pub main_draw: Option<DrawKey>,
    /// The view with every other change made.
    pub without: View,
    pub with: View,
}

pub struct Judgement {
    /// The view that reads most like the screenshot.
    pub view: View,
    /// What is wrong with the machine, in the order in which the changes apply.
    pub findings: Vec<Finding>,
    /// Changes that help, and leave something unexplained. They are not in `view`.
    pub guesses: Vec<Finding>,
    /// With the guesses made too.
    pub guessed_view: View,
    /// The interface pixels that stay unexplained even so.
    pub left_by_guesses: usize,
    /// Where something that we do not know may lie over the menu. What touches it is only a guess.
    pub cover: Option<UiRect>,
    /// How the game was running, where that is not as the view had it.
    pub circumstances: Vec<Change>,
    /// Draws that show in both pictures and look different, each with where.
    pub differing: Vec<Region>,
    pub regions: Vec<Region>,
    /// A difference that was taken for the mouse cursor.
    pub cursor: Option<UiRect>,
    /// Those that differ where the running game draws its own content.
    pub unjudged_pixels: usize,
    /// None unless the screenshot was fitted.
    pub supports: Option<Supports>,
    /// What differs as the view was, in those circumstances; and the score with the findings too.
    pub before: Residue,
    pub score_after: f32,
    /// How the game seems to have sampled its textures.
    pub sampling: Sampling,
    /// Most parts lie a little off, so the fit is likely to be.
    pub is_adrift: bool,
}

impl Judgement {
    /// The findings' and the guesses.
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.findings.iter().chain(&self.guesses).map(|finding| &finding.change)
    }
}

fn main_draw(search: &Search, without: &Evaluation, change: &Change) -> Option<DrawKey> {
    let mut counts = BTreeMap::<_, usize>::new();
    for (old, new) in
        without.cells.iter().zip(&search.evaluation.cells).filter(|(old, new)| old != new)
    {
        for tag in [old.top, new.top] {
            *counts.entry(tag).or_default() += 1;
        }
    }
    let keys = counts
        .into_iter()
        .filter_map(|(tag, count)| Some((search.context.sprites.key(tag)?, count)));
    let of_its_part = keys.filter(|(key, _)| change.part().is_none_or(|part| *part == key.part));
    of_its_part.max_by_key(|(_, count)| *count).map(|(key, _)| key)
}

/// Each edit that the search has made, with how far it may be claimed. Only a fitted picture has doubts.
fn checked(search: &Search, doubts: Option<&Doubts>) -> Vec<(Claim, Finding)> {
    let of_step = |index: usize| {
        let is_an_edit = search.steps[index].change.kind() != Kind::Circumstance;
        let without = is_an_edit.then(|| search.without(&[index]))??;
        let claim =
            doubts.map_or(Claim::Earned, |doubts| check::claim(search, index, &without, doubts));
        Some((claim, finding(search, index, without)))
    };
    (0..search.steps.len()).filter_map(of_step).collect()
}

/// Takes back each edit that has not earned its place. Gives those that have, and the guesses.
fn keep_the_earned(search: &mut Search, doubts: Option<&Doubts>) -> [Vec<Finding>; 2] {
    let mut checked = checked(search, doubts);
    loop {
        let refused = checked.iter().filter(|(claim, _)| *claim != Claim::Earned);
        let is_refused = |step: &Step| refused.clone().any(|(_, it)| it.change == step.change);
        let keeps = Vec::from_iter(search.steps.iter().map(|step| !is_refused(step)));
        search.retain(|index| keeps[index]);
        if search.steps.len() == keeps.len() {
            break;
        }
        // The user will not have the guesses, so what is not clean without them is one too.
        let mut leaning = search.drop_the_patches();
        let unclean = search.steps.iter().filter(|step| !check::is_clean(search, step));
        leaning.extend(unclean.map(|step| step.change.clone()));
        for (claim, finding) in checked.iter_mut().filter(|it| it.0 == Claim::Earned) {
            if leaning.contains(&finding.change) {
                *claim = Claim::Guess;
            } else {
                finding.without = search.view_with(|_, change| *change != finding.change);
                finding.with = search.evaluation.view.clone();
            }
        }
    }
    [Claim::Earned, Claim::Guess].map(|wanted| {
        checked.extract_if(.., |(claim, _)| *claim == wanted).map(|(_, it)| it).collect()
    })
}

fn finding(search: &Search, index: usize, old: Evaluation) -> Finding {
    let Step { change, mut ties, evidence, .. } = search.steps[index].clone();
    ties.truncate(MOST_TIES);
    let context = &search.context;
    let evidence = evidence.telling(context.grid().least());

    let mut uncovers = Vec::new();
    if let Change::Move { is_later: false, .. } | Change::OwnOrder { .. } = change {
        let seen = |evaluation: &Evaluation, tag| {
            evaluation.cells.iter().filter(|cell| cell.top == tag).count() as f32
        };
        let tags = search.evaluation.layers.iter().map(|layer| layer.sprite.tag);
        let appears = |&tag: &_| {
            seen(&old, tag) == 0.0 && seen(&search.evaluation, tag) >= context.grid().least()
        };
        uncovers = tags.filter(appears).filter_map(|tag| context.sprites.key(tag)).collect();
    }
    let [pixels, wrong_before, wrong_after] =
        [evidence.cells, evidence.before, evidence.after].map(|cells| context.grid().pixels(cells));
    let main_draw = main_draw(search, &old, &change);
    Finding {
        change,
        main_draw,
        ties,
        rect: context.grid().rect_of(&evidence.area),
        pixels,
        wrong_before,
        wrong_after,
        uncovers,
        without: old.view,
        with: search.evaluation.view.clone(),
    }
}

/// With the view as it is to be judged. How much is forgiven is the screenshot's reference's to say.
fn context_for<'a>(
    builder: &'a FrameBuilder,
    view: &View,
    shot: &Screenshot,
) -> Result<(SearchContext<'a>, View)> {
    let [width, height] = shot.picture.size();
    ensure!(
        width.min(height) >= LEAST_SIDE,
        "{}: {width}×{height} is too small to compare",
        disk::file_name(&shot.reference.path)
    );
    let mut view = view.clone();
    let leniency = match shot.reference.fitted_scale().filter(|_| view.options.orbit.is_none()) {
        Some(scale) => {
            // The 2D layer and the frame's edges lie where the game's scale puts them, whatever ours is.
            view.options.scale = Some(scale);
            view.options.lit = false;
            Leniency::Screenshot
        }
        None => Leniency::unfitted(&shot.reference),
    };
    let frame = builder.frame(&view)?;
    let target = Target::new(&frame, shot, leniency);
    let sprites = match leniency {
        Leniency::Screenshot => Sprites::unlit(target.grid.clone(), &shot.sprites),
        Leniency::Literal | Leniency::Tone => Sprites::new(target.grid.clone()),
    };
    Ok((SearchContext { builder, target, sprites }, view))
}

pub fn judge(
    builder: &FrameBuilder,
    view: &View,
    shot: &Screenshot,
    search_options: SearchOptions,
    progress: &Progress,
) -> Result<Judgement> {
    let (context, view) = context_for(builder, view, shot)?;
    let mut search = Search::new(context, &view, search_options, progress)?;
    search.run()?;
    conclude(search, &view, shot)
}

/// As a thorough [`judge`], but none if the search takes more than so many edits.
pub fn judge_within(
    builder: &FrameBuilder,
    view: &View,
    shot: &Screenshot,
    most_edits: usize,
    progress: &Progress,
) -> Result<Option<Judgement>> {
    let options =
        SearchOptions { most_edits: Some(most_edits), ..SearchOptions::of(Effort::Thorough) };
    let (context, view) = context_for(builder, view, shot)?;
    let mut search = Search::new(context, &view, options, progress)?;
    search.run()?;
    (!search.has_given_up).then(|| conclude(search, &view, shot)).transpose()
}

fn conclude(mut search: Search, view: &View, shot: &Screenshot) -> Result<Judgement> {
    let builder = search.context.builder;
    let leniency = search.context.target.leniency;
    let guessed_view = search.evaluation.view.clone();
    let left = Unexplained::of(&search.context, &search.evaluation).patches().map(|it| it.pixels);
    let left_by_guesses = left.chain(search.covers.iter().map(|cover| cover.pixels)).sum();
    let is_adrift = leniency == Leniency::Screenshot
        && placing::are_adrift(&placing::standings(&search.context, &search.evaluation));
    let doubts = (leniency == Leniency::Screenshot).then(|| Doubts::of(&search));
    // With the guesses still made, or the switch would be credited with what they explain.
    let depth = doubts.as_ref().map(|doubts| support::depth(&search, doubts.depth));
    let [findings, guesses] = keep_the_earned(&mut search, doubts.as_ref());
    let left_in = |Search { context, evaluation, .. }: &Search| {
        let mut left = Unexplained::of(context, evaluation).clone();
        guesses.iter().for_each(|guess| left.include(context, evaluation, guess.rect));
        left
    };
    let supports = depth.map(|depth| Supports::of(&search, &left_in(&search), depth));
    search.lift_covers();
    let unexplained = left_in(&search);

    let Search { context, evaluation, .. } = &search;
    let is_circumstance = |change: &Change| change.kind() == Kind::Circumstance;
    let before = match leniency {
        Leniency::Literal | Leniency::Tone => Residue::of_pixels(&builder.frame(view)?, shot),
        Leniency::Screenshot => {
            let unmended =
                context.evaluate(evaluation, search.view_with(|_, change| is_circumstance(change)));
            Residue::of_cells(&context.target, unmended.as_ref().unwrap_or(evaluation))
        }
    };
    Ok(Judgement {
        view: evaluation.view.clone(),
        findings,
        guesses,
        guessed_view,
        left_by_guesses,
        cover: doubts.and_then(|doubts| doubts.cover),
        circumstances: search
            .steps
            .iter()
            .map(|step| step.change.clone())
            .filter(is_circumstance)
            .collect(),
        supports,
        before,
        score_after: Residue::of_cells(&context.target, evaluation).score,
        differing: unexplained.differing,
        regions: unexplained.regions,
        cursor: unexplained.cursor,
        unjudged_pixels: unexplained.unjudged_pixels,
        sampling: context.sprites.grid.projection.sampling,
        is_adrift,
    })
}

/// Paints many small grey pictures of one machine, keeping the draws that they share.
pub struct Sketcher(Sprites);

impl Sketcher {
    /// Its pictures are `columns` wide and 4:3. `frame` gives the scale.
    pub fn new(frame: &Frame, columns: u32, sampling: Sampling) -> Self {
        let size = [columns * 2, columns * 3 / 2];
        let letterbox = Letterbox::centred(size);
        Self(
            Sprites::new(Grid::new(frame.projection_in(size, letterbox), letterbox))
                .with_sampling(sampling),
        )
    }

    pub fn greys(&self, frame: &Frame) -> Vec<f32> {
        let layers = self.0.layers(&frame.shown().collect::<Vec<_>>());
        canvas::composite(&self.0.grid, &layers, &self.0.grid.whole())
            .iter()
            .map(|cell| luma(cell.unlit()))
            .collect()
    }
}
