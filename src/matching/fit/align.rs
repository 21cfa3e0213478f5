//! Finds our picture in a screenshot: a coarse search over every scale and place, then
//! Gauss-Newton steps on ever finer grids.

use super::plane::{Integral, Plane};
use crate::scene::camera::Letterbox;
use crate::units::{PicturePx, UI_SIZE, UiPx, UiRect};
use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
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

fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Eight sums at once, as two vectors.
    let (whole_a, rest_a) = a.as_chunks::<8>();
    let (whole_b, rest_b) = b.as_chunks::<8>();
    let [mut low, mut high] = [Vec4::ZERO; 2];
    for index in 0..whole_a.len().min(whole_b.len()) {
        let [a, b] = [&whole_a[index], &whole_b[index]];
        low += Vec4::new(a[0], a[1], a[2], a[3]) * Vec4::new(b[0], b[1], b[2], b[3]);
        high += Vec4::new(a[4], a[5], a[6], a[7]) * Vec4::new(b[4], b[5], b[6], b[7]);
    }
    let mut sum = (low + high).element_sum();
    for index in 0..rest_a.len().min(rest_b.len()) {
        sum += rest_a[index] * rest_b[index];
    }
    sum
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

/// Improves a placement on one grid, and says how well the two then correlate.
fn refine(
    ours: &Plane,
    screenshot: &Integral,
    mut placed: Letterbox,
    ignore: &[UiRect],
) -> Option<(Letterbox, f32)> {
    let width = ours.width;
    let height = ours.height();
    let cell = cell_size(ours.width);
    let mut likeness = 0.0;
    for _ in 0..10 {
        let step = cell * placed.steps();
        let theirs = screenshot
            .grid(placed.centre.0 - INNER / 2.0 * placed.steps(), step, [width, height])
            .detail(RADIUS);
        let mut normal = Mat4::ZERO;
        let mut pull = Vec4::ZERO;
        let mut products = Vec3::ZERO;
        let mut used = 0;
        for (x, y) in (1..height - 1).flat_map(|y| (1..width - 1).map(move |x| (x, y))) {
            let from_centre =
                Vec2::new(x as f32, y as f32) + 0.5 - Vec2::new(width as f32, height as f32) / 2.0;
            let point = placed.centre.0 + from_centre * step;
            let margin = step * (RADIUS + 1) as f32;
            let is_inside =
                point.cmpgt(margin).all() && (screenshot.size - point).cmpgt(margin).all();
            if !is_inside
                || ignore.iter().any(|rect| rect.contains(UiPx(UI_SIZE / 2.0 + from_centre * cell)))
            {
                continue;
            }
            let at = y * width + x;
            let both = |index: usize| ours.values[index] + theirs.values[index];
            let slope =
                Vec2::new(both(at + 1) - both(at - 1), both(at + width) - both(at - width)) / 4.0;
            let (a, b) = (ours.values[at], theirs.values[at]);
            // A cursor, text or a different panel disagrees a lot, and so counts for little.
            let weight = 1.0 / (1.0 + 2.0 * (a - b) * (a - b));
            let change = Vec4::from((slope, slope * from_centre / width as f32));
            normal += Mat4::from_cols(
                change * change.x,
                change * change.y,
                change * change.z,
                change * change.w,
            ) * weight;
            pull += change * (a - b) * weight;
            products += Vec3::new(a * b, a * a, b * b);
            used += 1;
        }
        let update = (normal.inverse() * pull).clamp(Vec4::splat(-1.5), Vec4::splat(1.5));
        if used * 10 < width * height || !update.is_finite() || normal.determinant() <= 0.0 {
            return None;
        }
        likeness = products.x / (products.y * products.z).sqrt().max(1e-6);
        placed.centre.0 += update.xy() * step;
        let steps = placed.steps() * (1.0 + update.zw() / width as f32);
        placed.factor = steps.y;
        placed.stretch = steps.x / steps.y;
        if update.abs().max_element() < 0.01 {
            break;
        }
    }
    Some((placed, likeness))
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

/// Where the interface frame of `model` lies in `screenshot`, and the correlation there.
pub fn align(
    model: &Integral,
    screenshot: &Integral,
    ignore: &[UiRect],
) -> Option<(Letterbox, f32)> {
    let [coarse, rough, middling, fine] =
        [COARSE[0], 96, 192, 384].map(|columns| model_grid(model, columns));
    let improve = |start, grids: [&Plane; 2]| {
        grids
            .into_iter()
            .try_fold((start, 0.0), |found, grid| refine(grid, screenshot, found.0, ignore))
    };
    // Most screenshots are the whole frame, filling the picture or letterboxed in it.
    let letterboxed = Letterbox::centred(screenshot.size.as_uvec2().into());
    let whole = screenshot.size / UI_SIZE;
    let usual =
        vec![letterboxed, Letterbox { factor: whole.y, stretch: whole.x / whole.y, ..letterboxed }];
    let searched = STRETCHES.into_iter().map(|stretch| starts(&coarse, screenshot, stretch));
    let mut best: Option<(Letterbox, f32)> = None;
    for starts in [usual].into_iter().chain(searched) {
        let improved: Vec<_> =
            starts.par_iter().filter_map(|&start| improve(start, [&coarse, &rough])).collect();
        best = improved.into_iter().chain(best).max_by(|a, b| a.1.total_cmp(&b.1));
        if best.is_some_and(|best| best.1 >= FOUND) {
            break;
        }
    }
    improve(best?.0, [&middling, &fine])
}
