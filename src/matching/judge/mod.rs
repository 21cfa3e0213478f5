//! Judges a view by a screenshot: what would make them agree, and what nothing explains.
//!
//! The screenshot is resampled once ([`target`]) and each draw painted once ([`sprite`]). An
//! [`evaluation`] stacks the sprites, learns the [`lighting`], and costs each cell. The [`search`]
//! goes from one to the next, by one [`change`] at a time.

mod candidates;
mod canvas;
mod change;
mod evaluation;
mod evidence;
mod grid;
mod lighting;
mod residue;
mod search;
mod sprite;
mod support;
mod target;
mod tone;
mod unexplained;

pub use change::{Change, Kind};
pub use residue::Residue;
pub use search::SearchOptions;
pub use support::{Strength, Support, Supports};
pub use target::resample;
pub use unexplained::Region;

use super::screenshot::Screenshot;
use crate::disk;
use crate::project::{FrameBuilder, View};
use crate::scene::camera::Letterbox;
use crate::scene::{DrawKey, Frame};
use crate::sources::Progress;
use crate::units::UiRect;
use anyhow::{Result, ensure};
use evaluation::{Evaluation, SearchContext};
use grid::{Grid, luma};
use search::{Search, Step};
use sprite::Sprites;
use target::{Leniency, Target};
use unexplained::Unexplained;

/// A smaller picture has no room for a fault, and so would always pass.
const LEAST_SIDE: u32 = 6;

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
    /// The view with every other change made.
    pub without: View,
}

pub struct Judgement {
    /// The view that reads most like the screenshot.
    pub view: View,
    /// What is wrong with the machine, in the order in which the changes apply.
    pub findings: Vec<Finding>,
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
}

fn finding(search: &Search, index: usize) -> Finding {
    let Step { change, ties, evidence } = search.steps[index].clone();
    let context = &search.context;
    let without = search.view_with(|other, _| other != index);
    let mut uncovers = Vec::new();
    if let Change::Move { is_later: false, .. } = change
        && let Some(old) = context.evaluate(&search.evaluation, without.clone())
    {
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
    Finding {
        change,
        ties,
        rect: context.grid().rect_of(&evidence.area),
        pixels,
        wrong_before,
        wrong_after,
        uncovers,
        without,
    }
}

/// How much is forgiven is the screenshot's reference's to say.
pub fn judge(
    builder: &FrameBuilder,
    view: &View,
    shot: &Screenshot,
    search_options: SearchOptions,
    progress: &Progress,
) -> Result<Judgement> {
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
    let sprites = Sprites::new(target.grid.clone(), leniency == Leniency::Screenshot);
    let mut search =
        Search::new(SearchContext { builder, target, sprites }, &view, search_options, progress)?;
    search.run()?;

    let context = &search.context;
    let evaluation = &search.evaluation;
    let unexplained = Unexplained::of(context, evaluation);
    let is_circumstance = |change: &Change| change.kind() == Kind::Circumstance;
    let faults =
        (0..search.steps.len()).filter(|&index| !is_circumstance(&search.steps[index].change));
    let findings: Vec<_> = faults.map(|index| finding(&search, index)).collect();
    let before = match leniency {
        Leniency::Literal | Leniency::Tone => Residue::of_pixels(&frame, shot),
        Leniency::Screenshot => {
            let unmended =
                context.evaluate(evaluation, search.view_with(|_, change| is_circumstance(change)));
            Residue::of_cells(&context.target, unmended.as_ref().unwrap_or(evaluation))
        }
    };
    Ok(Judgement {
        view: evaluation.view.clone(),
        findings,
        circumstances: search
            .steps
            .iter()
            .map(|step| step.change.clone())
            .filter(is_circumstance)
            .collect(),
        supports: (leniency == Leniency::Screenshot).then(|| Supports::of(&search, &unexplained)),
        before,
        score_after: Residue::of_cells(&context.target, evaluation).score,
        differing: unexplained.differing,
        regions: unexplained.regions,
        cursor: unexplained.cursor,
        unjudged_pixels: unexplained.unjudged_pixels,
    })
}

/// Paints many small grey pictures of one machine, keeping the draws that they share.
pub struct Sketcher(Sprites);

impl Sketcher {
    /// Its pictures are `columns` wide and 4:3. `frame` gives the scale.
    pub fn new(frame: &Frame, columns: u32) -> Self {
        let size = [columns * 2, columns * 3 / 2];
        let letterbox = Letterbox::centred(size);
        Self(Sprites::new(Grid::new(frame.projection_in(size, letterbox), letterbox), false))
    }

    pub fn greys(&self, frame: &Frame) -> Vec<f32> {
        let layers = self.0.layers(&frame.shown().collect::<Vec<_>>());
        canvas::composite(&self.0.grid, &layers, &self.0.grid.whole())
            .iter()
            .map(|cell| luma(cell.unlit()))
            .collect()
    }
}
