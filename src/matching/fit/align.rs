//! Finds our picture in a screenshot: a coarse search over every scale and place, then
//! Gauss-Newton steps on ever finer grids.

use super::consensus::{self, Warp};
use super::model::Model;
use super::plane::{Integral, Plane};
use crate::matching::arithmetic::{LeastSquares, correlation_of_sums, dot};
use crate::scene::camera::Letterbox;
use crate::units::{PicturePx, UI_SIZE, UiPx, UiRect};
use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

/// The part of the frame that is matched. Its rim is left out, where borders and bars begin.
const INNER: Vec2 = Vec2::new(768.0, 576.0);
const COARSE: [usize; 2] = [48, 36];
const SCALE_STEP: f32 = 1.04;
/// How small and how large the frame may be, against one that just fits the screenshot.
const ZOOMS: [f32; 2] = [0.4, 2.5];
const CANDIDATES: usize = 12;
const RADIUS: usize = 3;
/// A 4:3 frame on monitors of 4:3, 16:9, 16:10, 5:4 and 21:9. Refining reaches those between.
const STRETCHES: [f32; 5] = [1.0, 4.0 / 3.0, 1.2, 0.9375, 1.75];
/// At this correlation the machine has been found, and nowhere else need be searched.
const FOUND: f32 = 0.6;
/// Unless under this share of the frame is then in the picture: that may be one large part on its way out.
const MOST_OF_THE_FRAME: f32 = 0.65;
/// Failing that, so many of the best places get a closer look, and the usual ones at these sizes.
const SECOND_LOOKS: usize = 6;
const USUAL_ZOOMS: [f32; 3] = [0.98, 1.0, 1.025];
/// Refining ends after so many steps, or with one that moves it by less than this share of a cell.
const MOST_STEPS: usize = 10;
const SETTLED: f32 = 0.01;

fn cell_size(columns: usize) -> f32 {
    INNER.x / columns as f32
}

fn model_grid(model: &Integral, columns: usize) -> Plane {
    model
        .grid(
            (model.size - INNER) / 2.0,
            Vec2::splat(cell_size(columns)),
            [columns, columns * 3 / 4],
        )
        .detail(RADIUS)
}

/// The best place for the template at one scale, and how far it stands out from chance.
fn search(
    template: &Plane,
    screenshot: &Integral,
    factor: f32,
    stretch: f32,
) -> Option<(f32, Letterbox)> {
    let steps = Vec2::new(stretch, 1.0) * factor;
    let cell = cell_size(COARSE[0]) * steps;
    let size = (screenshot.size / cell).as_uvec2().to_array().map(|side| side as usize);
    if size[0].min(size[1]) < 12 || size[0] * size[1] > 100_000 {
        return None;
    }
    let image = screenshot.grid(Vec2::ZERO, cell, size).detail(RADIUS);
    // Each shift, with the template's first overlapping cell, the image's, and the overlap.
    let shifts = |axis: usize| {
        let ours = COARSE[axis] as i32;
        let theirs = size[axis] as i32;
        let least = ours.min(theirs) * 3 / 5;
        (least - ours..=theirs - least).map(move |shift| {
            (
                shift,
                (-shift).max(0) as usize,
                shift.max(0) as usize,
                ((shift + ours).min(theirs) - shift.max(0)) as usize,
            )
        })
    };
    let mut best = None;
    for (down, our_top, their_top, rows) in shifts(1) {
        for (across, our_left, their_left, columns) in shifts(0) {
            let row = |y: usize| {
                let ours = &template.values[(our_top + y) * template.width + our_left..][..columns];
                dot(ours, &image.values[(their_top + y) * image.width + their_left..][..columns])
            };
            let score = (0..rows).map(row).sum::<f32>() / ((rows * columns) as f32).sqrt();
            if best.is_none_or(|(known, _)| score > known) {
                let centre =
                    PicturePx(Vec2::new(across as f32, down as f32) * cell + INNER / 2.0 * steps);
                best = Some((score, Letterbox { factor, stretch, centre }));
            }
        }
    }
    best
}

/// What is being lined up.
pub struct Aligner<'a> {
    pub model: &'a Model,
    pub screenshot: &'a Integral,
    pub ignore: &'a [UiRect],
}

/// A placement, and how well the two pictures correlate there.
pub type Found = (Letterbox, f32);

/// A cell's middle, in cells from the middle of its grid.
fn from_centre(grid: &Plane, x: usize, y: usize) -> Vec2 {
    Vec2::new(x as f32, y as f32) + 0.5 - Vec2::new(grid.width as f32, grid.height() as f32) / 2.0
}

fn warped(placed: Letterbox, warp: Warp, columns: usize) -> Letterbox {
    let centre = PicturePx(placed.centre.0 + warp.xy() * cell_size(columns) * placed.steps());
    let steps = placed.steps() * (1.0 + warp.zw() / columns as f32);
    Letterbox { factor: steps.y, stretch: steps.x / steps.y, centre }
}

impl Aligner<'_> {
    fn their_grid(&self, ours: &Plane, placed: Letterbox) -> Plane {
        let corner = placed.centre.0 - INNER / 2.0 * placed.steps();
        let step = cell_size(ours.width) * placed.steps();
        self.screenshot.grid(corner, step, [ours.width, ours.height()]).detail(RADIUS)
    }

    /// For each cell, whether it is well inside the screenshot and not ignored.
    fn counts(&self, ours: &Plane, placed: Letterbox) -> Vec<bool> {
        let cell = cell_size(ours.width);
        let step = cell * placed.steps();
        let margin = step * (RADIUS + 1) as f32;
        let mut counts = vec![false; ours.values.len()];
        for y in 1..ours.height() - 1 {
            for x in 1..ours.width - 1 {
                let from_centre = from_centre(ours, x, y);
                let point = placed.centre.0 + from_centre * step;
                let in_frame = UiPx(UI_SIZE / 2.0 + from_centre * cell);
                counts[y * ours.width + x] =
                    point.min(self.screenshot.size - point).cmpgt(margin).all()
                        && !self.ignore.iter().any(|rect| rect.contains(in_frame));
            }
        }
        counts
    }

    /// Improves a placement on one grid. Cells for which `is_left_out` holds have no say.
    fn refine(
        &self,
        ours: &Plane,
        mut placed: Letterbox,
        is_left_out: impl Fn(usize) -> bool,
    ) -> Option<Found> {
        let width = ours.width;
        let mut likeness = 0.0;
        for _ in 0..MOST_STEPS {
            let theirs = self.their_grid(ours, placed);
            let counts = self.counts(ours, placed);
            let mut squares = LeastSquares::damped(Vec4::ZERO);
            let mut products = Vec3::ZERO;
            for y in 1..ours.height() - 1 {
                for x in 1..width - 1 {
                    let at = y * width + x;
                    if !counts[at] || is_left_out(at) {
                        continue;
                    }
                    let both = |index: usize| ours.values[index] + theirs.values[index];
                    let slope =
                        Vec2::new(both(at + 1) - both(at - 1), both(at + width) - both(at - width))
                            / 4.0;
                    let (a, b) = (ours.values[at], theirs.values[at]);
                    // A cursor, text or a different panel disagrees a lot, and so counts for little.
                    let weight = 1.0 / (1.0 + 2.0 * (a - b) * (a - b));
                    let change =
                        Vec4::from((slope, slope * from_centre(ours, x, y) / width as f32));
                    squares.add(change, a - b, weight);
                    products += Vec3::new(a * b, a * a, b * b);
                }
            }
            let update = squares.solve()?.clamp(Vec4::splat(-1.5), Vec4::splat(1.5));
            let used = counts.iter().filter(|&&counts| counts).count();
            if used * 10 < counts.len() {
                return None;
            }
            likeness = correlation_of_sums(products);
            placed = warped(placed, update, width);
            if update.abs().max_element() < SETTLED {
                break;
            }
        }
        Some((placed, likeness))
    }

    fn improve(&self, start: Letterbox, grids: [&Plane; 2]) -> Option<Found> {
        grids
            .into_iter()
            .try_fold((start, 0.0), |found, grid| self.refine(grid, found.0, |_| false))
    }

    /// Lines it up again without a part that lies apart from the others, if there is one.
    fn without_dissent(&self, ours: &Plane, placed: Letterbox) -> Option<Letterbox> {
        let part_of = |(index, counts): (usize, bool)| {
            let from_centre = from_centre(ours, index % ours.width, index / ours.width);
            if counts { self.model.part_at(from_centre * cell_size(ours.width)) } else { 0 }
        };
        let parts: Vec<_> =
            self.counts(ours, placed).into_iter().enumerate().map(part_of).collect();
        let odd = consensus::dissent(ours, &self.their_grid(ours, placed), &parts)?;
        let start = warped(placed, odd.warp, ours.width);
        Some(self.refine(ours, start, |index| [0, odd.part].contains(&parts[index]))?.0)
    }

    /// Where the model's interface frame lies, given that it lies near `start`.
    pub fn near(&self, start: Letterbox) -> Option<Found> {
        let grid = |columns| model_grid(&self.model.greys, columns);
        let (middling, fine) = rayon::join(|| grid(192), || grid(384));
        let (placed, likeness) = self.improve(start, [&middling, &fine])?;
        Some((self.without_dissent(&fine, placed).unwrap_or(placed), likeness))
    }

    pub fn anywhere(&self) -> Option<Found> {
        let screenshot = self.screenshot;
        let [coarse, rough] = [COARSE[0], 96].map(|columns| model_grid(&self.model.greys, columns));
        // Most screenshots are the whole frame, filling the picture or letterboxed in it.
        let letterboxed = Letterbox::centred(screenshot.size.as_uvec2().into());
        let whole = screenshot.size / UI_SIZE;
        let usual = vec![
            letterboxed,
            Letterbox { factor: whole.y, stretch: whole.x / whole.y, ..letterboxed },
        ];
        let searched = STRETCHES.into_iter().map(|stretch| starts(&coarse, screenshot, stretch));
        let mut found: Vec<Found> = Vec::new();
        for starts in [usual.clone()].into_iter().chain(searched) {
            found.par_extend(
                starts.par_iter().filter_map(|&start| self.improve(start, [&coarse, &rough])),
            );
            found.sort_by(|a, b| b.1.total_cmp(&a.1));
            if let Some(&(placed, FOUND..)) = found.first()
                && self.overlap(placed) >= MOST_OF_THE_FRAME
            {
                return self.near(placed);
            }
        }
        // Where much differs, only finer detail tells the right place from a chance one.
        let middling = model_grid(&self.model.greys, 192);
        let zoomed = |start: Letterbox| {
            USUAL_ZOOMS.map(|zoom| Letterbox { factor: start.factor * zoom, ..start })
        };
        if let Some((_, others)) = found.split_first_mut() {
            others.sort_by(|a, b| self.worth(*b).total_cmp(&self.worth(*a)));
        }
        let likeliest = found.into_iter().take(SECOND_LOOKS).map(|found| found.0);
        let starts: Vec<_> = likeliest.chain(usual.into_iter().flat_map(zoomed)).collect();
        let improved =
            starts.par_iter().filter_map(|&start| self.improve(start, [&rough, &middling]));
        self.near(improved.max_by(|a, b| self.worth(*a).total_cmp(&self.worth(*b)))?.0)
    }

    /// A poor likeness counts for less the less of the frame it covers.
    fn worth(&self, (placed, likeness): Found) -> f32 {
        if likeness >= FOUND { likeness } else { likeness * self.overlap(placed) }
    }

    /// The share of the frame that is in the picture.
    fn overlap(&self, placed: Letterbox) -> f32 {
        let half = UI_SIZE / 2.0 * placed.steps();
        let inside = (placed.centre.0 + half).min(self.screenshot.size)
            - (placed.centre.0 - half).max(Vec2::ZERO);
        (inside.max(Vec2::ZERO) / (2.0 * half)).element_product()
    }
}

/// The likeliest places at every scale, for one stretch.
fn starts(coarse: &Plane, screenshot: &Integral, stretch: f32) -> Vec<Letterbox> {
    let fitting = (screenshot.size / UI_SIZE / Vec2::new(stretch, 1.0)).min_element();
    let zooms = std::iter::successors(Some(ZOOMS[0]), |zoom| Some(zoom * SCALE_STEP))
        .take_while(|&zoom| zoom < ZOOMS[1]);
    let factors: Vec<_> = zooms.map(|zoom| zoom * fitting).collect();
    let mut found: Vec<_> = factors
        .par_iter()
        .with_max_len(1)
        .filter_map(|&factor| search(coarse, screenshot, factor, stretch))
        .collect();
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().take(CANDIDATES).map(|(_, start)| start).collect()
}
