//! Distances and rects in every space, and how far each widget is from the art it swaps.

use crate::interface::Widget;
use crate::machine::Machine;
use crate::machine::config::Mouse;
use crate::machine::moment::Moment;
use crate::rig::Bounds;
use crate::rig::ownership::UvBox;
use crate::scene::camera::Letterbox;
use crate::scene::draw::{Vertex, bounds_of};
use crate::scene::{Draw, DrawKey, Frame};
use crate::units::{PicturePx, UiPx, UiRect, Uv};
use glam::{Vec2, Vec4, Vec4Swizzles};
use serde::Serialize;

/// A line from one point to another, and the rect that it spans.
#[derive(Clone, Debug, Serialize)]
pub struct Reading {
    pub rect: UiRect,
    pub length_px: f32,
    pub units: Bounds,
    pub length_units: f32,
    pub screenshot: Option<[PicturePx; 2]>,
    /// Of what the draw named in `on` puts inside the rect, bottom-up.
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

/// The posed box of what faces the viewer or, if nothing does, of it all.
pub fn posed_box(frame: &Frame, draw: &Draw, bone: Option<usize>) -> Option<UiRect> {
    Some(frame.scale.rect(bounds_of(draw.facing(bone)).or_else(|| bounds_of(draw.plate(bone)))?))
}

/// The shown subset whose box has every edge within `reach` of the rect's.
pub fn snap(frame: &Frame, rect: UiRect, reach: f32) -> Option<(DrawKey, UiRect)> {
    let gap = |other: UiRect| {
        (other.min.0 - rect.min.0).abs().max((other.max.0 - rect.max.0).abs()).max_element()
    };
    let boxes = frame.shown().filter_map(|draw| {
        Some((draw.key.clone(), frame.scale.rect(bounds_of(draw.facing(None))?)))
    });
    boxes.filter(|(_, other)| gap(*other) <= reach).min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)))
}

/// What lies inside the rect of a polygon whose corners are x and y in pixels, then U and V.
fn clipped(mut polygon: Vec<Vec4>, rect: UiRect) -> Vec<Vec4> {
    for (axis, (edge, inward)) in
        [0, 1].into_iter().flat_map(|axis| [(axis, (rect.min, 1.0)), (axis, (rect.max, -1.0))])
    {
        let depth = |corner: Vec4| (corner[axis] - edge.0[axis]) * inward;
        let kept = |(&a, &b): (&Vec4, &Vec4)| {
            let is_inside = depth(a) >= 0.0;
            let crosses = (depth(a) >= 0.0) != (depth(b) >= 0.0);
            [is_inside.then_some(a), crosses.then(|| a.lerp(b, depth(a) / (depth(a) - depth(b))))]
        };
        let sides = polygon.iter().zip(polygon.iter().cycle().skip(1));
        polygon = sides.flat_map(kept).flatten().collect();
    }
    polygon
}

/// The box of the UVs that the draw, or one bone's plate of it, puts inside the rect.
fn uv_of(frame: &Frame, draw: &Draw, bone: Option<usize>, rect: UiRect) -> Option<UvBox> {
    let corner =
        |vertex: &Vertex| Vec4::from((frame.scale.ui_from_world(vertex.position).0, vertex.uv.0));
    // A neighbour that only touches the rect is left out, and a rect of no size is given some.
    let half = (rect.size() / 2.0 - 0.01).max(Vec2::splat(0.001));
    let core = UiRect::spanning(UiPx(rect.centre().0 - half), UiPx(rect.centre().0 + half));
    let whole =
        UiRect::spanning(UiPx(rect.min.0.min(core.min.0)), UiPx(rect.max.0.max(core.max.0)));
    let triangles = draw.facing(bone).map(|triangle| triangle.iter().map(corner).collect());
    let inside = triangles.filter(|corners: &Vec<_>| !clipped(corners.clone(), core).is_empty());
    UvBox::around(inside.flat_map(|corners| clipped(corners, whole)).map(|at| Uv(at.zw())))
}

/// UVs are read on `on`, a draw and perhaps a bone, or else on the top draw under the middle.
pub fn read(
    frame: &Frame,
    [from, to]: [UiPx; 2],
    on: Option<&(DrawKey, Option<usize>)>,
    screenshot: Option<Letterbox>,
) -> Reading {
    let rect = UiRect::spanning(from, to);
    let middle = UiRect::spanning(rect.centre(), rect.centre());
    let is_under = |draw: &&Draw| {
        draw.shows() && !draw.is_shadow && uv_of(frame, draw, None, middle).is_some()
    };
    let under = frame.draws.iter().rev().filter(is_under).map(|draw| (draw, None));
    let textured = on
        .and_then(|(key, bone)| Some((frame.draw(key)?, *bone)))
        .into_iter()
        .chain(under)
        .find_map(|(draw, bone)| Some((draw.key.clone(), uv_of(frame, draw, bone, rect)?)));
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
    pub fn uv_note(&self) -> Option<String> {
        self.on.as_ref().map(|key| format!("The UVs bound what {key} puts inside the rect."))
    }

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

pub fn widget_gaps(machine: &Machine, frame: &Frame, moment: Option<&Moment>) -> Vec<WidgetGap> {
    let gap = |widget: &Widget| {
        let part = machine.part_of_widget(widget)?;
        let swap = machine.config.swap(&widget.name)?;
        let swaps = |slot| {
            Mouse::ALL.iter().flat_map(|&mouse| swap.slots(mouse)).any(|entry| entry.0 == slot)
        };
        let swapped = frame.shown().filter(|draw| {
            draw.key.part == part.key()
                && draw.posed().is_some_and(|posed| swaps(posed.mesh.subsets[draw.key.subset].slot))
        });
        let (draws, boxes): (Vec<_>, Vec<_>) = swapped
            .filter_map(|draw| Some((draw.key.clone(), bounds_of(draw.facing(None))?)))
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
    moment.iter().flat_map(|moment| &moment.widgets).filter_map(gap).collect()
}
