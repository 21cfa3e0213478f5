//! The screens and transitions that look different.

use super::FileChange;
use crate::formats::Kind;
use crate::machine::file::Row;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, Shown, View};
use crate::scene::{Frame, RenderOptions, raster};
use crate::sources::stem;
use crate::units::Secs;
use rayon::prelude::*;
use std::collections::HashSet;

const MOMENTS: u32 = 12;

/// `files` are those that differ. Only a frame that uses one of them is painted.
pub fn between(sides: [&FrameBuilder; 2], files: &[FileChange]) -> Vec<String> {
    let names: HashSet<_> =
        files.iter().map(|file| stem(&file.path).to_ascii_lowercase()).collect();
    let is_changed = |name: &str| names.contains(&name.to_ascii_lowercase());
    let uses_one = |frame: &Frame| {
        frame.shown().any(|draw| {
            draw.binding.file.as_ref().is_some_and(|texture| is_changed(&texture.name))
                || draw.posed().is_some_and(|it| {
                    is_changed(&it.mesh.name)
                        || it.clip.as_ref().is_some_and(|clip| is_changed(&clip.name))
                })
        })
    };
    let has_other_text = files.iter().any(|file| Kind::of(&file.path) == Kind::Gas);
    let bindings = |frame: &Frame| {
        Vec::from_iter(
            frame
                .shown()
                .map(|draw| (draw.key.clone(), draw.binding.name().to_owned(), draw.material.tint)),
        )
    };
    let differs = |row: &&Row| {
        let options = RenderOptions { size: [400, 300], ..RenderOptions::default() };
        let view = View { shown: Shown::route(Route::of_row(row)), options, ..View::default() };
        let [Ok(old), Ok(new)] = sides.map(|builder| builder.plan(&view)) else { return false };
        let length = [&old, &new]
            .map(|plan| plan.route().map_or(Secs::ZERO, |it| it.rest()))
            .into_iter()
            .fold(Secs::ZERO, Secs::max);
        let times = (1..MOMENTS)
            .filter(|_| row.from().is_some())
            .map(|step| Some(Secs(length.0 * step as f32 / MOMENTS as f32)));
        times.chain([None]).any(|time| {
            let view = View { time, ..view.clone() };
            let frames = [sides[0].frame_on(&old, &view), sides[1].frame_on(&new, &view)];
            let may_differ = frames.iter().any(uses_one)
                || (has_other_text && bindings(&frames[0]) != bindings(&frames[1]));
            may_differ
                && raster::paint(&frames[0], &frames[0].projection())
                    != raster::paint(&frames[1], &frames[1].projection())
        })
    };
    let rows: Vec<_> = sides[1]
        .machine
        .file
        .rows()
        .filter(|_| sides.iter().all(|it| it.machine.has_menu()))
        .collect();
    rows.into_par_iter().filter(differs).map(|row| row.id().to_string()).collect()
}
