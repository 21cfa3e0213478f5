//! Where two frames may differ, so that a film paints only that again.

use super::camera::Projection;
use super::draw::{Draw, Face, Material, positions};
use super::frame::Frame;
use crate::content::texture_layers::TextureLayer;
use glam::{UVec2, Vec2};
use std::sync::Arc;

/// In pixels. A wireframe's lines reach less far past their face.
const MARGIN: f32 = 2.0;

fn is_same_material(a: &Material, b: &Material) -> bool {
    let of_material =
        |it: &Material| (Arc::as_ptr(&it.texture), it.tint, it.wrap, it.blend, it.cull, it.depth);
    let of_layer = |it: &TextureLayer| {
        (Arc::as_ptr(&it.texture.data), it.uv_from_mesh, it.repeats, it.colour, it.alpha)
    };
    (of_material(a), a.scissor) == (of_material(b), b.scissor)
        && a.layers.iter().map(of_layer).eq(b.layers.iter().map(of_layer))
}

/// The faces that are in one frame, and not painted alike at the same place in the other's order.
fn changed_faces(before: &Frame, after: &Frame) -> Vec<Face> {
    let [old, new] = [before, after].map(|frame| Vec::from_iter(frame.shown()));
    let is_akin = |a: &Draw, b: &Draw| {
        a.face_count() == b.face_count() && is_same_material(&a.material, &b.material)
    };
    let mut faces = Vec::new();
    for index in 0..old.len().max(new.len()) {
        match (old.get(index), new.get(index)) {
            (Some(a), Some(b)) if is_akin(a, b) => {
                let moved = a.faces().zip(b.faces()).filter(|(a, b)| a != b);
                faces.extend(moved.flat_map(|(a, b)| [a, b]));
            }
            (a, b) => faces.extend(a.into_iter().chain(b).flat_map(|draw| draw.faces())),
        }
    }
    faces
}

/// Left, top, right and bottom of where a face may paint. None if that is nowhere.
fn reach(face: &Face, projection: &Projection) -> Option<[u32; 4]> {
    let corners = positions(face);
    if corners.iter().any(|&corner| projection.is_too_near(corner)) {
        return Some(projection.clip);
    }
    let [a, b, c] = corners.map(|corner| projection.project(corner).0);
    let [left, top, right, bottom] = projection.clip;
    let within =
        |point: Vec2| point.as_uvec2().clamp(UVec2::new(left, top), UVec2::new(right, bottom));
    let (min, max) = (within(a.min(b).min(c) - MARGIN), within(a.max(b).max(c) + MARGIN + 1.0));
    min.cmplt(max).all().then_some([min.x, min.y, max.x, max.y])
}

/// Left, top, right and bottom of the pixels that may differ between two frames with one camera.
/// None if they look alike.
pub fn area(before: &Frame, after: &Frame) -> Option<[u32; 4]> {
    let projection = after.projection();
    let faces = changed_faces(before, after);
    faces.iter().filter_map(|face| reach(face, &projection)).reduce(super::raster::around)
}
