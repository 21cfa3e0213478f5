//! A bundle's pictures of each screen and transition, and which draw is seen in each pixel.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::disk::plain_name;
use crate::disk::staging::Staging;
use crate::formats::picture::Picture;
use crate::machine::file::Row;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, View};
use crate::scene::{Draw, Frame, raster};
use crate::sources::Progress;
use crate::units::{Secs, rounded};

/// The shares of the time until input unlocks at which a transition is pictured.
const MOMENTS: [f32; 3] = [0.25, 0.5, 0.75];

#[derive(Clone, Serialize, Deserialize)]
pub struct Still {
    pub file: String,
    /// A screen's code, or a transition's id.
    #[serde(default)]
    pub row: String,
    /// On the transition's clock. None for a screen.
    #[serde(default)]
    pub t: Option<Secs>,
    /// A picture whose red and green give, for each pixel, 1 + a place in `draws`; or 0.
    #[serde(default)]
    pub ids: Option<String>,
    /// What is painted, with its role.
    #[serde(default)]
    pub draws: Vec<String>,
}

impl Still {
    pub fn draw_at(&self, ids: &Picture, x: u32, y: u32) -> Option<&str> {
        let [low, high, ..] = ids.at(x, y);
        self.draws
            .get(usize::from(u16::from_le_bytes([low, high])).checked_sub(1)?)
            .map(String::as_str)
    }
}

/// The picture, and its ids.
fn paint(frame: &Frame) -> [Picture; 2] {
    let numbers: Vec<_> = frame
        .draws
        .iter()
        .scan(0u16, |count, draw| {
            *count = count.saturating_add(draw.shows().into());
            Some(count.to_le_bytes())
        })
        .collect();
    let bands = raster::in_bands(frame, &frame.projection(), Draw::shows, |band| {
        band.paint_and_tell([0, 0, 0, 255], |draw| [numbers[draw][0], numbers[draw][1], 0, 255])
    });
    let ([width, height], (colours, ids)): (_, (Vec<_>, Vec<_>)) =
        (frame.options.size, bands.into_iter().unzip());
    [colours, ids].map(|bands| Picture { width, height, pixels: bands.concat() })
}

/// While it moves, and once more in its tail if it has one.
fn times(builder: &FrameBuilder, view: &View, row: &Row) -> Result<Vec<Option<Secs>>> {
    let schedule = builder.machine.schedule(&Route::of_row(row), &view.overrides.picks())?;
    let Some(leg) = schedule.legs.get(1) else { return Ok(vec![None]) };
    let moving = MOMENTS.map(|share| leg.start.0 + share * (leg.unlock - leg.start).0);
    let tail = (leg.rest() > leg.unlock).then(|| leg.unlock.0 + 0.25 * (leg.rest() - leg.unlock).0);
    let mut times: Vec<_> =
        moving.into_iter().chain(tail).map(|time| Some(Secs(rounded(time, 2) as f32))).collect();
    times.dedup();
    Ok(times)
}

pub(super) fn write(
    builder: &FrameBuilder,
    view: &View,
    staging: &Staging,
    progress: &Progress,
) -> Result<Vec<Still>> {
    let mut wanted = Vec::new();
    for row in builder.machine.file.rows() {
        wanted.extend(times(builder, view, row)?.into_iter().map(|t| (row, t)));
    }
    progress.begin(wanted.len() as u64);
    let write = |(row, t): (&Row, Option<Secs>)| {
        ensure!(!progress.is_cancelled(), "the export was cancelled");
        let frame = builder.frame(&view.elsewhere(Route::of_row(row), t))?;
        let moment = t.map_or(String::new(), |t| format!("-{:04.0}ms", t.0 * 1e3));
        let name = format!("{}{moment}.png", plain_name(&row.id().file_stem()));
        let file = format!("stills/{name}");
        let ids_file = format!("ids/{name}");
        let [picture, ids] = paint(&frame);
        staging.add(&file, &picture.png()?)?;
        staging.add(&ids_file, &ids.png()?)?;
        progress.advance(1);
        let draws = frame.shown().map(|draw| builder.machine.title_of(&draw.key)).collect();
        Ok(Still { file, row: row.id().to_string(), t, ids: Some(ids_file), draws })
    };
    wanted.into_par_iter().map(write).collect()
}
