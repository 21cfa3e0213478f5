//! Distances and rects in every space, and how far each widget is from the art it swaps.

use crate::machine::camera::Letterbox;
use crate::machine::config::Mouse;
use crate::machine::frame::Draw;
use crate::machine::syntax::DrawKey;
use crate::machine::{Frame, Machine};
use crate::rig::ownership::{self, UvBox};
use crate::rig::{Bounds, facing_area};
use crate::units::{PicturePx, UiPx, UiRect, Uv};
use glam::{Vec2, Vec3};
use serde::Serialize;

/// A line from one point to another, and the rect that it spans.
#[derive(Clone, Debug, Serialize)]
pub struct Reading {
    pub rect: UiRect,
    pub length_px: f32,
    pub units: Bounds,
    pub length_units: f32,
    pub screenshot: Option<[PicturePx; 2]>,
    /// On the draw named in `on`, bottom-up.
    pub uv: Option<UvBox>,
    pub on: Option<DrawKey>,
    pub gas_rect: String,
    pub gas_uvcoords: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct WidgetGap {
    pub widget: String,
    pub rect: UiRect,
    /// The box of the swapped subsets that show.
    pub art: UiRect,
    pub draws: Vec<DrawKey>,
    /// From the art's centre to the rect's, in interface pixels.
    pub centre: Vec2,
    /// The rect's left, top, right and bottom, less the art's.
    pub edges: [f32; 4],
}

fn facing(draw: &Draw, bone: Option<usize>) -> impl Iterator<Item = &[u32; 3]> {
    ownership::plate(&draw.posed.mesh, draw.key.subset, bone)
        .filter(|t| facing_area(draw.posed.corners(t)) > 1e-7)
}

/// The posed box of what faces the viewer or, if nothing does, of it all.
pub fn posed_box(frame: &Frame, draw: &Draw, bone: Option<usize>) -> Option<UiRect> {
    let whole = || {
        Bounds::of_triangles(
            ownership::plate(&draw.posed.mesh, draw.key.subset, bone),
            &draw.posed.positions,
        )
    };
    Some(
        frame
            .scale
            .rect(Bounds::of_triangles(facing(draw, bone), &draw.posed.positions).or_else(whole)?),
    )
}

/// The shown subset whose box has every edge within `reach` of the rect's.
pub fn snap(frame: &Frame, rect: UiRect, reach: f32) -> Option<(DrawKey, UiRect)> {
    let gap = |other: UiRect| {
        (other.min.0 - rect.min.0).abs().max((other.max.0 - rect.max.0).abs()).max_element()
    };
    let boxes = frame.shown().filter_map(|draw| {
        Some((draw.key.clone(), frame.scale.rect(draw.posed.facing_bounds(draw.key.subset)?)))
    });
    boxes.filter(|(_, other)| gap(*other) <= reach).min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)))
}

/// The UVs of the rect's corners, on the plane of the draw's triangle under its middle.
fn uv_of(frame: &Frame, draw: &Draw, rect: UiRect) -> Option<UvBox> {
    let weights = |triangle: &[u32; 3], point: UiPx| {
        let ([a, b, c], p) = (draw.posed.corners(triangle), frame.scale.world_from_ui(point));
        Vec3::new(facing_area([p, b, c]), facing_area([a, p, c]), facing_area([a, b, p]))
            / facing_area([a, b, c])
    };
    let triangle =
        facing(draw, None).filter(|t| weights(t, rect.centre()).min_element() >= -1e-4).last()?;
    let uv = |point| {
        let shares = weights(triangle, point).to_array();
        Uv(triangle
            .iter()
            .zip(shares)
            .map(|(&corner, share)| draw.posed.mesh.corners[corner as usize].uv.0 * share)
            .sum())
    };
    UvBox::around([rect.min, rect.max].map(uv))
}

/// UVs are read on `on`, or else on the top draw under the middle.
pub fn read(
    frame: &Frame,
    [from, to]: [UiPx; 2],
    on: Option<&DrawKey>,
    screenshot: Option<Letterbox>,
) -> Reading {
    let rect = UiRect::spanning(from, to);
    let candidates = on
        .and_then(|key| frame.draw(key))
        .into_iter()
        .chain(frame.draws.iter().rev().filter(|draw| draw.shows()));
    let textured = candidates
        .filter(|draw| !draw.is_shadow)
        .find_map(|draw| Some((draw.key.clone(), uv_of(frame, draw, rect)?)));
    let (on, uv) = textured.unzip();
    let [a, b] = [from, to].map(|point| frame.scale.world_from_ui(point));
    Reading {
        rect,
        length_px: from.0.distance(to.0),
        units: Bounds { min: a.min(b), max: a.max(b) },
        length_units: a.distance(b),
        screenshot: screenshot
            .map(|placed| [rect.min, rect.max].map(|point| placed.picture_from_ui(point))),
        uv,
        on,
        gas_rect: format!("rect = {rect};"),
        gas_uvcoords: uv.map(|UvBox { min, max }| {
            format!("uvcoords = {:.6},{:.6},{:.6},{:.6};", min.0.x, min.0.y, max.0.x, max.0.y)
        }),
    }
}

impl Reading {
    /// The space, the two corners and the size, as text.
    pub fn rows(&self) -> Vec<[String; 4]> {
        let row = |space: &str, min: Vec2, max: Vec2, places: usize| {
            let pair = |v: Vec2, joint| format!("{:.places$}{joint}{:.places$}", v.x, v.y);
            [space.into(), pair(min, ", "), pair(max, ", "), pair(max - min, " × ")]
        };
        let mut rows = vec![
            row("interface px", self.rect.min.0, self.rect.max.0, 1),
            row("units", self.units.min.truncate(), self.units.max.truncate(), 3),
        ];
        rows.extend(self.screenshot.map(|[min, max]| row("screenshot px", min.0, max.0, 1)));
        rows.extend(self.uv.map(|uv| row("UV, bottom-up", uv.min.0, uv.max.0, 4)));
        rows
    }
}

pub fn widget_gaps(machine: &Machine, frame: &Frame) -> Vec<WidgetGap> {
    let gap = |widget: &crate::machine::config::Widget| {
        let (part, swap) = (machine.part_of_widget(widget)?, machine.config.swap(&widget.name)?);
        let swaps = |slot| {
            Mouse::ALL.iter().flat_map(|&mouse| swap.slots(mouse)).any(|entry| entry.0 == slot)
        };
        let own = frame.shown().filter(|draw| {
            draw.key.part == part.spec.name && swaps(draw.posed.mesh.subsets[draw.key.subset].slot)
        });
        let (draws, boxes): (Vec<_>, Vec<_>) = own
            .filter_map(|draw| Some((draw.key.clone(), draw.posed.facing_bounds(draw.key.subset)?)))
            .unzip();
        let art = frame
            .scale
            .rect(Bounds::around(boxes.iter().flat_map(|bounds| [bounds.min, bounds.max]))?);
        let edges = std::array::from_fn(|edge| widget.rect.edges()[edge] - art.edges()[edge]);
        Some(WidgetGap {
            widget: widget.name.clone(),
            rect: widget.rect,
            art,
            draws,
            centre: widget.rect.centre().0 - art.centre().0,
            edges,
        })
    };
    frame.widgets.iter().filter_map(gap).collect()
}
