//! Draws that the game would not make: the wireframe, the ground grid, the heat map, a ghost, and a terrain
//! node's doors, floor and water.
//! They are plain triangles, so both painters get them by the ordinary rules.

use super::RenderOptions;
use super::camera::Projection;
use super::draw::{Basis, Draw, Geometry, Material, Vertex, WHITE, Wrap};
use super::frame::Frame;
use super::key::PartKey;
use crate::formats::picture::Rgba;
use crate::formats::prs::Clip;
use crate::formats::terrain::{Door, Terrain};
use crate::formats::texture::{Level, Texture};
use crate::rig::{Bounds, Pose, motion};
use crate::scene::key::Aid;
use crate::sources::Loaded;
use crate::units::Uv;
use glam::{Vec2, Vec3, Vec4};
use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

const WIRE: Vec4 = Vec4::new(0.45, 1.0, 0.6, 1.0);
const GRID: Vec4 = Vec4::new(0.75, 0.8, 0.9, 0.22);
pub const GHOST: Vec4 = Vec4::new(1.0, 0.45, 0.9, 0.6);
pub const DOOR: Vec4 = Vec4::new(1.0, 0.6, 0.1, 0.9);
pub const FLOOR: Vec4 = Vec4::new(0.2, 0.9, 0.3, 0.45);
pub const WATER: Vec4 = Vec4::new(0.15, 0.45, 1.0, 0.55);
/// In a door's own space, in metres: an arrow that lies flat, and a fin to be seen from the side.
const ARROW: [[Vec3; 3]; 2] = [
    [Vec3::new(-0.2, 0.0, 0.0), Vec3::new(0.0, 0.0, 0.5), Vec3::new(0.2, 0.0, 0.0)],
    [Vec3::ZERO, Vec3::new(0.0, 0.15, 0.0), Vec3::new(0.0, 0.0, 0.5)],
];
/// In metres. Floor and water repeat drawn triangles, and would tie with them in the depth test.
const LIFT: f32 = 0.01;
/// The grid has no more squares than this along a side.
const MOST_SQUARES: f32 = 24.0;

/// The heat map's colours, at even steps from no weight to all of it. The first is clear.
pub const HEAT: [Rgba; 9] = [
    [40, 60, 255, 0],
    [40, 90, 255, 215],
    [0, 190, 255, 225],
    [0, 225, 150, 235],
    [70, 230, 40, 235],
    [200, 235, 0, 235],
    [255, 190, 0, 235],
    [255, 110, 0, 235],
    [255, 20, 20, 235],
];

static HEAT_RAMP: LazyLock<Arc<Texture>> = LazyLock::new(|| {
    let level = Level { width: HEAT.len() as u32, height: 1, texels: HEAT.into() };
    Arc::new(Texture::new("RAW", vec![level]))
});

/// Quads one pixel wide in the projection's picture.
fn lines(projection: &Projection, ends: impl Iterator<Item = [Vec3; 2]>) -> Geometry {
    let world_from_picture = projection.picture_from_world.inverse();
    Geometry::of_quads(ends.map(|[from, to]| {
        let [start, end] = [from, to].map(|point| projection.undivided(point));
        let along = (end.scaled * start.distance - start.scaled * end.distance).normalize_or_zero();
        let aside = world_from_picture.transform_vector3((along.perp() / 2.0).extend(0.0));
        let [near, far] = [start, end].map(|point| aside * point.distance);
        [from - near, to - far, to + far, from + near].map(|position| Vertex {
            position,
            uv: Uv::default(),
            shade: Vec3::ONE,
        })
    }))
}

/// If the options ask for it, with the edges of every painted face over the rest.
pub fn with_wireframe<'a>(frame: &'a Frame, projection: &Projection) -> Cow<'a, Frame> {
    let Some(first) = frame.draws.first().filter(|_| frame.options.wireframe) else {
        return Cow::Borrowed(frame);
    };
    let faces = frame.shown().filter(|draw| !draw.key.part.is_aid()).flat_map(|draw| {
        let corners = draw.faces().map(|face| face.map(|vertex| vertex.position));
        corners.filter(|&corners| !draw.material.cull || projection.sees_front_of(corners))
    });
    let edges = faces.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
    let material = Material { tint: WIRE, ..Material::of(&WHITE) };
    let mut wired = frame.clone();
    wired.draws.push(Draw::new(
        first.key.clone(),
        lines(projection, edges),
        material,
        Basis::Guess,
    ));
    Cow::Owned(wired)
}

/// The side of the grid's squares under a subject, in units: 1 unless it is tiny or huge.
pub fn ground_step(subject: Bounds) -> f32 {
    let span = subject.size().length().max(1e-3) * 1.5;
    10f32.powf((span / MOST_SQUARES).log10().ceil())
}

/// A grid at height 0, to be painted first.
pub fn ground(subject: Bounds, projection: &Projection) -> Draw {
    let step = ground_step(subject);
    let reach = (subject.size().length() * 0.6 / step).ceil().clamp(1.0, MOST_SQUARES);
    let middle = (subject.centre().with_y(0.0) / step).round();
    let ends = (-reach as i32..=reach as i32).flat_map(|index| {
        [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)].map(|(along, aside)| {
            [-reach, reach].map(|end| (middle + aside * index as f32 + along * end) * step)
        })
    });
    let material = Material { tint: GRID, ..Material::of(&WHITE) };
    Draw::new(PartKey::Aid(Aid::Ground).draw(0), lines(projection, ends), material, Basis::Guess)
}

/// Those that the options ask for, to be painted last. Doors show through the node.
pub fn terrain(terrain: &Terrain, options: &RenderOptions) -> Vec<Draw> {
    let arrow = |door: &Door| {
        let place = door.place.affine();
        ARROW.map(|face| face.map(|corner| place.transform_point3(corner)))
    };
    let arrows: Vec<_> = terrain.doors.iter().flat_map(arrow).collect();
    let lifted = |corners: &[Vec3; 3]| {
        let [a, b, c] = *corners;
        let lift = (b - a).cross(c - a).normalize_or_zero() * LIFT;
        corners.map(|corner| Vertex {
            position: corner + lift,
            uv: Uv::default(),
            shade: Vec3::ONE,
        })
    };
    let mut draws = Vec::new();
    for (aid, is_wanted, triangles, tint) in [
        (Aid::Floor, options.floor, &terrain.floor, FLOOR),
        (Aid::Water, options.floor, &terrain.water, WATER),
        (Aid::Doors, options.doors, &arrows, DOOR),
    ] {
        if is_wanted && !triangles.is_empty() {
            let faces = triangles.iter().map(lifted).collect();
            let material = Material {
                tint,
                depth: options.depth && aid != Aid::Doors,
                ..Material::of(&WHITE)
            };
            draws.push(Draw::new(
                PartKey::Aid(aid).draw(0),
                Geometry::Plain(faces),
                material,
                Basis::Measured,
            ));
        }
    }
    draws
}

/// Tints a draw by how much of each corner these bones carry between them.
fn heat(draw: &Draw, bones: &[usize]) -> Option<Draw> {
    let Geometry::Posed { posed, subset, .. } = &draw.geometry else { return None };
    let weight = |corner: u32| -> f32 {
        let influences = posed.mesh.corners[corner as usize].influences();
        influences.filter(|(bone, _)| bones.contains(bone)).map(|(_, share)| share).sum()
    };
    let texels = HEAT.len() as f32;
    let vertex = |corner: u32| Vertex {
        position: posed.positions[corner as usize],
        uv: Uv(Vec2::new((weight(corner) * (texels - 1.0) + 0.5) / texels, 0.5)),
        shade: Vec3::ONE,
    };
    let triangles = posed.mesh.subset_triangles(*subset).iter();
    let warm = triangles.filter(|triangle| triangle.iter().any(|&corner| weight(corner) > 0.0));
    let Material { cull, depth, scissor, .. } = draw.material;
    let material = Material { wrap: Wrap::Clamp, cull, depth, scissor, ..Material::of(&HEAT_RAMP) };
    let faces = warm.map(|triangle| triangle.map(vertex)).collect();
    Some(Draw::new(draw.key.clone(), Geometry::Plain(faces), material, draw.basis))
}

/// The frame with some bones' weights painted over one of its meshes.
pub fn with_heat_map(frame: &Frame, part: &PartKey, bones: &[usize]) -> Frame {
    let mut draws = Vec::new();
    for draw in &frame.draws {
        draws.push(draw.clone());
        if draw.shows() && draw.key.part == *part {
            draws.extend(heat(draw, bones));
        }
    }
    Frame { draws, ..frame.clone() }
}

/// A draw as it would be in another clip, without the faces that would be where they are.
fn ghost(draw: &Draw, other: &Clip) -> Option<Draw> {
    const SAME_PLACE: f32 = 1e-3;
    let posed = draw.posed().filter(|posed| motion::fit(&posed.mesh, other) > 0.0)?;
    let positions = Pose::new(&posed.mesh, Some(other), posed.fraction).positions(&posed.mesh);
    let moved = |(index, triangle): (usize, &[u32; 3])| {
        let mut face = draw.face(index);
        let mut is_elsewhere = false;
        for (vertex, &corner) in face.iter_mut().zip(triangle) {
            let position = posed.scene_from_mesh.transform_point3(positions[corner as usize]);
            is_elsewhere |= position.distance(vertex.position) > SAME_PLACE * posed.scale;

            *vertex = Vertex { position, shade: Vec3::ONE, ..*vertex };
        }
        is_elsewhere.then_some(face)
    };
    let triangles = posed.mesh.subset_triangles(draw.key.subset).iter().enumerate();
    let material = Material { tint: GHOST, depth: false, ..draw.material.clone() };
    Some(Draw::new(
        draw.key.clone(),
        Geometry::Plain(triangles.filter_map(moved).collect()),
        material,
        draw.basis,
    ))
}

/// The frame with `other`'s pose painted faintly over whatever plays `clip`.
pub fn with_ghost(frame: &Frame, clip: &Loaded<Clip>, other: &Clip) -> Frame {
    let plays_it =
        |draw: &&Draw| draw.posed().is_some_and(|posed| posed.clip.as_ref() == Some(clip));
    let ghosts = frame
        .shown()
        .filter(|draw| !draw.is_shadow)
        .filter(plays_it)
        .filter_map(|draw| ghost(draw, other));
    Frame { draws: frame.draws.iter().cloned().chain(ghosts).collect(), ..frame.clone() }
}
