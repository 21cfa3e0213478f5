//! Finds the menu in a film, once for all its frames.

use crate::disk::film::{Cutout, Film};
use crate::machine::route::Route;
use crate::matching::fit::{Fit, Lead};
use crate::matching::identify;
use crate::matching::question::Question;
use crate::matching::screenshot::Screenshot;
use crate::project::{FrameBuilder, Reference, View};
use crate::scene::camera::Letterbox;
use crate::sources::Progress;
use crate::units::{PicturePx, Secs, UI_SIZE, UiPx};
use anyhow::{Result, ensure};
use glam::{UVec2, Vec2};

const THUMBNAIL: [u32; 2] = [96, 54];
const THUMBNAILS_A_SECOND: u32 = 5;
/// A thumbnail stands still unless this share of it changes by so many levels. A cursor or an idling
/// hero does not count.
const STILL: (f32, u8) = (0.01, 12);
/// The longest so many still stretches are tried, and then so many moments spread over the film.
const MOST_STRETCHES: usize = 16;
const SPREAD: usize = 8;
/// No more frames are tried once a fit has this likeness.
const GOOD_ENOUGH: f32 = 0.65;
/// Stills are read so many at a time, since each batch takes a pass through the film.
const BATCH: usize = 4;

pub struct Located {
    pub fit: Fit,
    /// Fitted.
    pub reference: Reference,
    /// The question's, at the game's scale and with its depth test.
    pub view: View,
}

pub struct Skimmed {
    pub length: Secs,
    /// What is wrong with the file.
    pub damage: Option<String>,
    /// Where a settled screen may be, the likeliest first.
    moments: Vec<Secs>,
}

fn has_changed(before: &[u8], now: &[u8]) -> bool {
    let changed = before.iter().zip(now).filter(|(a, b)| a.abs_diff(**b) > STILL.1);
    changed.count() as f32 > STILL.0 * now.len() as f32
}

pub fn skim(film: &Film, progress: &Progress) -> Result<Skimmed> {
    let whole = |[width, height]: [u32; 2]| [0, 0, width, height];
    let cutout = Cutout { from: whole(film.size), to: whole(THUMBNAIL), size: THUMBNAIL };
    let mut thumbnails = film.greys(cutout, THUMBNAILS_A_SECOND)?;
    let mut changes = Vec::new();
    let mut before = Vec::new();
    for thumbnail in &mut thumbnails {
        ensure!(!progress.is_cancelled(), "cancelled");
        if before.is_empty() || has_changed(&before, &thumbnail.levels) {
            changes.push(thumbnail.at.0);
            before = thumbnail.levels;
        }
    }
    let length = thumbnails.time();
    changes.push(length.0);
    let mut stretches: Vec<_> =
        changes.array_windows().map(|&[from, to]| (to - from, from)).collect();
    stretches.sort_by(|a, b| b.0.total_cmp(&a.0));
    let middles = stretches.iter().take(MOST_STRETCHES).map(|(lasts, from)| from + lasts * 0.4);
    let spread = (0..SPREAD).map(|index| length.0 * (index as f32 + 0.3) / SPREAD as f32);
    let mut moments: Vec<Secs> = Vec::new();
    for time in middles.chain(spread) {
        if moments.iter().all(|known| (known.0 - time).abs() > 0.5) {
            moments.push(Secs(time));
        }
    }
    Ok(Skimmed { length, damage: thumbnails.damage(), moments })
}

/// `models` are screens that are much unlike each other, for the first, rough fit.
fn in_still(
    builder: &FrameBuilder,
    question: &Question,
    models: &[View],
    mut shot: Screenshot,
    progress: &Progress,
) -> Result<Option<Located>> {
    for model in models {
        let frame = builder.frame(model)?;
        let Some(rough) = shot.fit_with(builder, &frame, question.frame_height, Lead::AnyScreen)?
        else {
            continue;
        };
        let Some(mut view) = identify::nearest_screen(builder, model, &shot, progress) else {
            continue;
        };
        let frame = builder.frame(&view)?;
        if let Some(fit) =
            shot.fit_with(builder, &frame, question.frame_height, Lead::Near(&rough))?
        {
            view.options.scale = Some(fit.px_per_unit);
            return Ok(Some(Located { fit, reference: shot.reference, view }));
        }
    }
    Ok(None)
}

/// None if no frame that was tried shows this machine.
pub fn locate(
    builder: &FrameBuilder,
    question: &Question,
    film: &Film,
    reference: &Reference,
    skimmed: &Skimmed,
    progress: &Progress,
) -> Result<Option<Located>> {
    let file = &builder.machine.file;
    let barest = file.screens.iter().min_by_key(|screen| screen.passes.len()).map(Route::of_row);
    let routes = [Route::settled(file.start.get_ref())].into_iter().chain(barest);
    let models: Vec<_> = routes.map(|route| question.view.elsewhere(route, None)).collect();
    let mut best: Option<Located> = None;
    for batch in skimmed.moments.chunks(BATCH) {
        let mut times = batch.to_vec();
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        for picture in film.stills(&times) {
            ensure!(!progress.is_cancelled(), "cancelled");
            let shot = Screenshot::new(picture, reference.clone());
            let found = in_still(builder, question, &models, shot, progress)?;
            best = best
                .into_iter()
                .chain(found)
                .max_by(|a, b| a.fit.likeness.total_cmp(&b.fit.likeness));
            if best.as_ref().is_some_and(|best| best.fit.likeness >= GOOD_ENOUGH) {
                return Ok(best);
            }
        }
    }
    Ok(best)
}

/// The game's frame as a picture of so many columns. What the film lacks of it stays black.
pub fn cutout(placed: Letterbox, film_size: [u32; 2], columns: u32) -> Cutout {
    let size = UVec2::new(columns, columns * 3 / 4);
    let cell = UI_SIZE.x / columns as f32;
    let film_size = UVec2::from(film_size);
    let in_cells = |pixel: Vec2| placed.ui_from_picture(PicturePx(pixel)).0 / cell;
    // A frame that fills the film to within a rounding error keeps its outer cells.
    let first = (in_cells(Vec2::ZERO) - 0.2).ceil().as_uvec2().min(size - 1);
    let last = (in_cells(film_size.as_vec2()) + 0.2).as_uvec2().clamp(first + 1, size);
    let in_film =
        |at: UVec2| placed.picture_from_ui(UiPx(at.as_vec2() * cell)).0.round().as_uvec2();
    let min = in_film(first).min(film_size - 1);
    let max = in_film(last).clamp(min + 1, film_size);
    let rect = |min: UVec2, max: UVec2| [min.x, min.y, max.x - min.x, max.y - min.y];
    Cutout { from: rect(min, max), to: rect(first, last), size: size.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_between_bars_is_cut_out_whole_and_a_cropped_one_in_part() {
        let whole = cutout(Letterbox::centred([1280, 720]), [1280, 720], 400);
        assert_eq!((whole.from, whole.to), ([160, 0, 960, 720], [0, 0, 400, 300]));
        let cropped = cutout(Letterbox::centred([800, 600]), [700, 600], 400);
        assert_eq!((cropped.from, cropped.to), ([0, 0, 700, 600], [0, 0, 350, 300]));
    }
}
