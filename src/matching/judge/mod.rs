//! Judges a view by a screenshot: what would make them agree, and what nothing explains.
//!
//! The screenshot is resampled once ([`target`]) and each draw painted once ([`sprite`]). A
//! [`reading`] stacks the sprites, learns the [`lighting`], and costs each cell. The [`search`]
//! goes from reading to reading by one [`change`] at a time.

mod candidates;
mod canvas;
mod change;
mod grid;
mod leftover;
mod lighting;
mod reading;
mod search;
mod sprite;
mod support;
mod target;
mod tone;

pub use change::{Change, Kind};
pub use leftover::Region;
pub use search::Reach;
pub use support::{Strength, Support, Supports};
pub use target::resample;

use super::screenshot::{SLACK, Screenshot, heat};
use crate::disk;
use crate::formats::picture::Picture;
use crate::project::{Stage, View};
use crate::scene::camera::Letterbox;
use crate::scene::{DrawKey, Frame};
use crate::sources::Progress;
use crate::units::UiRect;
use anyhow::{Result, ensure};
use glam::Vec2;
use grid::{Grid, luma};
use leftover::Leftover;
use rayon::prelude::*;
use reading::{Bench, Reading};
use search::{Search, Step};
use sprite::Sprites;
use target::{Leniency, Target};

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
    /// As the view was, in those circumstances; and with the findings too.
    pub before: Residue,
    pub score_after: f32,
}

/// What differs once tone and light are allowed for.
pub struct Residue {
    /// The mean difference, from 0 to 1.
    pub score: f32,
    /// Screenshot pixels.
    pub pixels: usize,
    /// By cell; none where it does not count.
    errors: Vec<Option<u8>>,
    columns: usize,
    corner: Vec2,
    cell_size: Vec2,
}

impl Residue {
    fn of(target: &Target, reading: &Reading) -> Self {
        let error = |index: usize| {
            ((reading.predicted[index] - target.colours[index]).abs().max_element() as u8)
                .saturating_sub(SLACK)
        };
        let errors: Vec<_> = (0..target.counts.len())
            .map(|index| target.counts[index].then(|| error(index)))
            .collect();
        Self {
            score: super::screenshot::mean(&errors),
            pixels: (errors.iter().flatten().count() as f32 * target.cell_size.element_product())
                as usize,
            errors,
            columns: target.grid.width,
            corner: target.corner.0,
            cell_size: target.cell_size,
        }
    }

    /// Bright where they differ. It covers a screenshot of this size.
    pub fn map(&self, [width, height]: [u32; 2]) -> Picture {
        let cell = |axis: usize, pixel: u32| {
            let at = (pixel as f32 + 0.5 - self.corner[axis]) / self.cell_size[axis];
            (at >= 0.0).then_some(at as usize)
        };
        let columns: Vec<_> =
            (0..width).map(|x| cell(0, x).filter(|&column| column < self.columns)).collect();
        let row = |y: u32| {
            let errors =
                cell(1, y).and_then(|row| self.errors.chunks(self.columns.max(1)).nth(row));
            columns.iter().map(move |column| {
                heat(errors.zip(*column).and_then(|(errors, column)| errors[column]))
            })
        };
        Picture { width, height, pixels: (0..height).into_par_iter().flat_map_iter(row).collect() }
    }
}

fn finding(search: &Search, index: usize) -> Finding {
    let (Step { change, ties, evidence }, bench) = (search.steps[index].clone(), &search.bench);
    let without = search.view_with(|other, _| other != index);
    let mut uncovers = Vec::new();
    if let Change::Move { is_later: false, .. } = change
        && let Some(old) = bench.read(&search.reading, without.clone())
    {
        let seen = |reading: &Reading, tag| {
            reading.cells.iter().filter(|cell| cell.top == tag).count() as f32
        };
        let tags = search.reading.layers.iter().map(|layer| layer.sprite.tag);
        let appears =
            |&tag: &_| seen(&old, tag) == 0.0 && seen(&search.reading, tag) >= bench.grid().least();
        uncovers = tags.filter(appears).filter_map(|tag| bench.sprites.key(tag)).collect();
    }
    let [pixels, wrong_before, wrong_after] =
        [evidence.cells, evidence.before, evidence.after].map(|cells| bench.grid().pixels(cells));
    Finding {
        change,
        ties,
        rect: bench.grid().rect_of(&evidence.area),
        pixels,
        wrong_before,
        wrong_after,
        uncovers,
        without,
    }
}

/// How much is forgiven is the screenshot's reference's to say.
pub fn judge(
    stage: &Stage,
    view: &View,
    shot: &Screenshot,
    reach: Reach,
    progress: &Progress,
) -> Result<Judgement> {
    let [width, height] = shot.picture.size();
    ensure!(
        width.min(height) >= LEAST_SIDE,
        "{}: {width}×{height} is too small to compare",
        disk::file_name(&shot.reference.path)
    );
    let mut view = view.clone();
    let leniency = match shot.reference.fitted_scale().filter(|_| view.look.orbit.is_none()) {
        Some(scale) => {
            // The 2D layer and the frame's edges lie where the game's scale puts them, whatever ours is.

            (view.look.scale, view.look.lit) = (Some(scale), false);
            Leniency::Screenshot
        }
        None if shot.reference.match_tone => Leniency::Tone,
        None => Leniency::Literal,
    };
    let target = Target::new(&stage.frame(&view)?, shot, leniency);
    let sprites = Sprites::new(target.grid.clone(), leniency == Leniency::Screenshot);
    let mut search = Search::new(Bench { stage, target, sprites }, &view, reach, progress)?;
    search.run()?;

    let (bench, reading) = (&search.bench, &search.reading);
    let leftover = Leftover::of(bench, reading);
    let is_circumstance = |change: &Change| change.kind() == Kind::Circumstance;
    let faults =
        (0..search.steps.len()).filter(|&index| !is_circumstance(&search.steps[index].change));
    let findings: Vec<_> = faults.map(|index| finding(&search, index)).collect();
    let unmended = bench.read(reading, search.view_with(|_, change| is_circumstance(change)));
    Ok(Judgement {
        view: reading.view.clone(),
        findings,
        circumstances: search
            .steps
            .iter()
            .map(|step| step.change.clone())
            .filter(is_circumstance)
            .collect(),
        supports: (leniency == Leniency::Screenshot).then(|| Supports::of(&search, &leftover)),
        before: Residue::of(&bench.target, unmended.as_ref().unwrap_or(reading)),
        score_after: Residue::of(&bench.target, reading).score,
        differing: leftover.differing,
        regions: leftover.regions,
        cursor: leftover.cursor,
        unjudged_pixels: leftover.unjudged_pixels,
    })
}

/// Paints many small grey pictures of one machine, keeping the draws that they share.
pub struct Sketcher(Sprites);

impl Sketcher {
    /// Its pictures are `columns` wide and 4:3. `frame` gives the scale.
    pub fn new(frame: &Frame, columns: u32) -> Self {
        let size = [columns * 2, columns * 3 / 2];
        let letterbox = Letterbox::centred(size);
        Self(Sprites::new(Grid::new(frame.lens_in(size, letterbox), letterbox), false))
    }

    pub fn greys(&self, frame: &Frame) -> Vec<f32> {
        let layers = self.0.layers(&frame.shown().collect::<Vec<_>>());
        canvas::composite(&self.0.grid, &layers, &self.0.grid.whole())
            .iter()
            .map(|cell| luma(cell.unlit()))
            .collect()
    }
}
