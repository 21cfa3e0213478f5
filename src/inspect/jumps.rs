//! Where edits make the picture jump, because a transition and its screen are edited differently.

use crate::machine::RowId;
use crate::machine::file::Row;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, Scope, View};
use crate::scene::{RenderOptions, raster};
use crate::units::Secs;

/// Enough to see any plate, and quick to paint.
const SIZE: [u32; 2] = [400, 300];
/// How long before its end a transition is looked at.
const LAST_INSTANT: Secs = Secs(0.001);

#[derive(Clone, Debug, PartialEq)]
pub struct Jump {
    pub transition: RowId,
    pub at_end: bool,
    /// Of the picture, from 0 to 1.
    pub share: f32,
}

impl Jump {
    pub fn place(&self) -> String {
        format!("the {} of {}", if self.at_end { "end" } else { "start" }, self.transition)
    }
}

fn jump(builder: &FrameBuilder, view: &View, transition: &Row, at_end: bool) -> Option<Jump> {
    let screen = if at_end { transition.code() } else { transition.from()? };
    let both = [transition.id(), RowId::Screen(screen.into())]
        .map(|id| builder.edits_for(&Scope::Row(id), view));
    if both[0] == both[1] {
        return None;
    }
    let options = RenderOptions { size: SIZE, ..RenderOptions::default() };
    let mut view = View { options, ..view.unedited().elsewhere(Route::of_row(transition), None) };
    let plan = builder.plan(&view).ok()?;
    let edge = if at_end { plan.route()?.legs.last()?.unlock - LAST_INSTANT } else { Secs::ZERO };
    // One instant under each set of edits: what changes there anyway is not the user's doing.
    let differing = |view: &View| {
        let plan = builder.plan(view).ok()?;
        let [a, b] = both.each_ref().map(|edits| {
            let frame = builder.frame_edited(&plan, view, edits);
            raster::paint(&frame, &frame.projection())
        });
        Some(a.pixels.iter().zip(b.pixels).filter(|&(a, b)| *a != b).count())
    };
    view.time = Some(edge);
    let pixels = differing(&view)?.min(differing(&view.elsewhere(Route::settled(screen), None))?);
    let share = pixels as f32 / (SIZE[0] * SIZE[1]) as f32;
    (pixels > 0).then(|| Jump { transition: transition.id(), at_end, share })
}

/// At either end of a transition, or at every way into and out of a screen. The worst comes first.
pub fn around(builder: &FrameBuilder, view: &View, row: &Row) -> Vec<Jump> {
    let edges: Vec<_> = match row.from() {
        Some(_) => vec![(row, true), (row, false)],
        None => builder
            .machine
            .file
            .touching(row.code())
            .map(|edge| (edge, edge.code() == row.code()))
            .collect(),
    };
    let mut jumps: Vec<_> =
        edges.into_iter().filter_map(|(edge, at_end)| jump(builder, view, edge, at_end)).collect();
    jumps.sort_by(|a, b| b.share.total_cmp(&a.share));
    jumps
}
