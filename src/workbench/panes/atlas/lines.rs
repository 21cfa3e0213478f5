//! The UV lines over a texture. They are faint but for the selection's, so that the art stays readable.

use super::Sheet;
use crate::inspect::texels;
use crate::project::Selection;
use crate::scene::{Draw, Frame};
use crate::units::Uv;
use crate::workbench::env::Env;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::widgets::{self, PICKED};
use egui::{Color32, Painter};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum LineStyle {
    #[default]
    BySubset,
    ByBone,
    Triangles,
    SelectionOnly,
    None,
}

impl LineStyle {
    pub const ALL: [Self; 5] =
        [Self::BySubset, Self::ByBone, Self::Triangles, Self::SelectionOnly, Self::None];

    pub fn label(self) -> &'static str {
        match self {
            Self::BySubset => "Outline subsets",
            Self::ByBone => "Outline bones",
            Self::Triangles => "Every triangle",
            Self::SelectionOnly => "Selection only",
            Self::None => "No UV lines",
        }
    }
}

type Edges = Vec<[Uv; 2]>;

#[derive(Default)]
struct Outlines {
    /// By the number that gives them their colour.
    others: BTreeMap<usize, Edges>,
    selected: Edges,
}

/// UVs do not move with the clock, so the frame counts only while that stands.
type Asked = (Option<Same<Frame>>, Vec<crate::scene::DrawKey>, Selection, LineStyle);

#[derive(Default)]
pub struct Lines {
    pub style: LineStyle,
    outlines: Query<Asked, Outlines>,
}

fn outlines(draws: &[Draw], selection: &Selection, style: LineStyle) -> Outlines {
    let only_outer = style != LineStyle::Triangles;
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for draw in draws.iter().filter(|_| style != LineStyle::SelectionOnly) {
        for face in 0..draw.face_count() {
            let owner = (style == LineStyle::ByBone).then(|| draw.owner(face)).flatten();
            groups
                .entry(owner.map_or(draw.key.subset, |(bone, _)| bone))
                .or_default()
                .push(draw.face(face));
        }
    }
    let others = groups
        .into_iter()
        .map(|(number, faces)| (number, texels::edges(faces.into_iter(), only_outer)));
    let selected = texels::edges(draws.iter().flat_map(|draw| selection.faces(draw)), only_outer);
    Outlines { others: others.collect(), selected }
}

impl Lines {
    pub(super) fn show(&mut self, painter: &Painter, env: &Env, sheet: Sheet, draws: &[&Draw]) {
        if self.style == LineStyle::None {
            return;
        }
        let (selection, style) = (env.state.focus.selection.clone(), self.style);
        let frame = (!env.state.playback.is_playing()).then(|| Same::of(env.frame));
        let asked =
            (frame, draws.iter().map(|draw| draw.key.clone()).collect(), selection.clone(), style);
        let draws: Vec<_> = draws.iter().copied().cloned().collect();
        let found = self
            .outlines
            .get(&env.query_context, asked, move |_| outlines(&draws, &selection, style));
        let Some(outlines) = found.ready() else { return };
        let paint = |edges: &Edges, width: f32, colour: Color32| {
            for ends in edges {
                painter.line_segment(ends.map(|end| sheet.screen(end)), (width, colour));
            }
        };
        for (&number, edges) in &outlines.others {
            paint(edges, 1.0, widgets::hue(number).gamma_multiply(0.35));
        }
        paint(&outlines.selected, 1.2, PICKED);
    }
}
