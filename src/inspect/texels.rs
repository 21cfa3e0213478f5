//! Between a texture and the triangles that wear it: what samples a texel, and where UVs lie.

use crate::formats::picture::{Picture, Rgba};
use crate::rig::ownership::UvBox;
use crate::scene::Draw;
use crate::scene::draw::{Face, Vertex, Wrap};
use crate::units::{Uv, rounded};
use embedded_graphics::prelude::{Point, PointsIter};
use embedded_graphics::primitives::Line;
use glam::{Vec2, Vec3};
use std::collections::{BTreeMap, BTreeSet};

/// A triangle is tried against at most this many repeats of a texture, each way.
const MOST_REPEATS: f32 = 8.0;
const LINE: Rgba = [0, 255, 255, 255];

/// One triangle that holds a point of a texture.
#[derive(Clone, Debug)]
pub struct Sampler {
    pub face: usize,
    /// Where that point is on it.
    pub position: Vec3,
}

fn weights(point: Vec2, [a, b, c]: [Vec2; 3]) -> Option<Vec3> {
    let area = (b - a).perp_dot(c - a);
    let weights = Vec3::new(
        (b - point).perp_dot(c - point),
        (c - point).perp_dot(a - point),
        (a - point).perp_dot(b - point),
    ) / area;
    (area != 0.0 && weights.min_element() >= 0.0).then_some(weights)
}

/// `uv` is within the texture. A draw that repeats it samples it outside 0 to 1 too.
pub fn samplers(draw: &Draw, uv: Uv) -> Vec<Sampler> {
    let on_face = |(index, face): (usize, Face)| {
        let corners = face.map(|vertex| vertex.uv.0);
        let UvBox { min, max } = UvBox::around(face.map(|vertex| vertex.uv))?;
        let (first, last) = match draw.material.wrap {
            Wrap::Repeat => ((min.0 - uv.0).ceil(), (max.0 - uv.0).floor()),
            Wrap::Clamp => (Vec2::ZERO, Vec2::ZERO),
        };
        let [first, last] = [first, last.min(first + MOST_REPEATS)].map(|repeat| repeat.as_ivec2());
        let mut repeats = (first.y..=last.y)
            .flat_map(|y| (first.x..=last.x).map(move |x| Vec2::new(x as f32, y as f32)));
        let weights = repeats.find_map(|repeat| weights(uv.0 + repeat, corners))?;
        let position = face
            .iter()
            .zip(weights.to_array())
            .map(|(vertex, weight)| vertex.position * weight)
            .sum();
        Some(Sampler { face: index, position })
    };
    draw.faces().enumerate().filter_map(on_face).collect()
}

/// The faces that are joined in the texture to the one that holds `uv`. A limb may wear patches
/// that lie far apart.
pub fn patch_at(faces: &[Face], uv: Uv) -> Option<Vec<Face>> {
    let snapped = |vertex: &Vertex| (vertex.uv.0 * 4096.0).round().as_ivec2().to_array();
    let mut by_corner = BTreeMap::<_, Vec<_>>::new();
    for (index, face) in faces.iter().enumerate() {
        face.iter().for_each(|vertex| by_corner.entry(snapped(vertex)).or_default().push(index));
    }
    let holds = |face: &Face| weights(uv.0, face.map(|vertex| vertex.uv.0)).is_some();
    let mut waiting = vec![faces.iter().position(holds)?];
    let mut joined = BTreeSet::new();
    while let Some(index) = waiting.pop() {
        joined.insert(index);
        waiting.extend(faces[index].iter().filter_map(|v| by_corner.remove(&snapped(v))).flatten());
    }
    Some(joined.into_iter().map(|index| faces[index]).collect())
}

/// Where a point that a draw samples lies within its texture.
pub fn within(uv: Uv, wrap: Wrap) -> Uv {
    Uv(if wrap == Wrap::Repeat {
        uv.0.rem_euclid(Vec2::ONE)
    } else {
        uv.0.clamp(Vec2::ZERO, Vec2::ONE)
    })
}

/// Each once. With `only_outer`, only those that have the faces on one side and nothing on the other.
pub fn edges(faces: impl Iterator<Item = Face>, only_outer: bool) -> Vec<[Uv; 2]> {
    const GRID: f32 = 16384.0;
    let mut found = BTreeMap::new();
    for corners in faces.map(|face| face.map(|vertex| vertex.uv)) {
        for side in 0..3 {
            let [mut a, mut b, far] = [0, 1, 2].map(|step| corners[(side + step) % 3]);
            let snapped = |uv: Uv| (uv.0 * GRID).round().as_ivec2().to_array();
            if snapped(b) < snapped(a) {
                (a, b) = (b, a);
            }
            let (_, sides) = found.entry([snapped(a), snapped(b)]).or_insert(([a, b], [false; 2]));
            sides[usize::from((b.0 - a.0).perp_dot(far.0 - a.0) > 0.0)] = true;
        }
    }
    found
        .into_values()
        .filter(|(_, sides)| !only_outer || *sides != [true; 2])
        .map(|(ends, _)| ends)
        .collect()
}

/// The edges on a clear ground, upright like the texture's own PNG.
pub fn lines_picture(edges: &[[Uv; 2]], [width, height]: [u32; 2]) -> Picture {
    let mut picture = Picture::from_fn(width, height, |_, _| [0; 4]);
    let size = Vec2::new(width as f32, height as f32);
    for ends in
        edges.iter().filter(|ends| ends.iter().all(|end| end.0.abs().max_element() <= MOST_REPEATS))
    {
        let [from, to] = ends.map(|end| {
            let texel = end.top_down().0 * size;
            // The texture's far edges are its last texels, and not the first of a repeat.
            let [x, y] =
                Vec2::select(texel.cmpeq(size), texel - 1.0, texel).floor().as_ivec2().into();
            Point::new(x, y)
        });
        for Point { x, y } in Line::new(from, to).points() {
            picture.pixels[(y.rem_euclid(height as i32) * width as i32 + x.rem_euclid(width as i32))
                as usize] = LINE;
        }
    }
    picture
}

/// A box of UVs, counted from one edge of a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// Least U and V, then greatest.
    pub uv: [f32; 4],
    pub texels: [f64; 4],
}

impl Region {
    pub fn of(UvBox { min, max }: UvBox, size: [u32; 2], from_the_top: bool) -> Self {
        let [first, last] = if from_the_top {
            [max.top_down().0.y, min.top_down().0.y]
        } else {
            [min.0.y, max.0.y]
        };
        let uv = [min.0.x, first, max.0.x, last];
        Self {
            uv,
            texels: std::array::from_fn(|index| rounded(uv[index] * size[index % 2] as f32, 1)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::draw::{Geometry, WHITE};
    use crate::scene::{Basis, Material, PartKey};

    /// A unit square whose UVs are the upper left quarter of the texture's second repeat.
    fn plate() -> Draw {
        let corner = |[x, y]: [f32; 2]| Vertex {
            position: Vec3::new(x, y, 0.0),
            uv: Uv(Vec2::new(1.0 + x / 2.0, 0.5 + y / 2.0)),
            shade: Vec3::ONE,
        };
        let quad = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(corner);
        Draw::new(
            PartKey::piece("plate").draw(0),
            Geometry::of_quads([quad]),
            Material::of(&WHITE),
            Basis::Guess,
        )
    }

    #[test]
    fn a_texel_is_found_on_a_repeat_of_its_texture_and_not_outside_the_plate() {
        let found = samplers(&plate(), Uv(Vec2::new(0.125, 0.875)));
        assert!(
            found.len() == 1 && found[0].position.abs_diff_eq(Vec3::new(0.25, 0.75, 0.0), 1e-6)
        );
        assert!(samplers(&plate(), Uv(Vec2::new(0.75, 0.875))).is_empty());
    }

    #[test]
    fn an_outline_has_no_diagonal_even_where_plates_share_their_uvs() {
        let draw = plate();
        let twice = || draw.faces().chain(draw.faces());
        assert_eq!([true, false].map(|outer| edges(twice(), outer).len()), [4, 5]);
        let lines = lines_picture(&edges(twice(), true), [8, 8]);
        assert_eq!(
            [(0, 0), (4, 4), (2, 2), (0, 7)].map(|(x, y)| lines.at(x, y)[3]),
            [255, 255, 0, 0]
        );
    }

    #[test]
    fn a_patch_leaves_out_faces_that_lie_apart() {
        let moved = |face: Face| face.map(|vertex| Vertex { uv: Uv(vertex.uv.0 - 1.0), ..vertex });
        let faces = Vec::from_iter(plate().faces().chain(plate().faces().map(moved)));
        let patch = patch_at(&faces, Uv(Vec2::new(1.1, 0.9))).unwrap();
        assert!(patch.len() == 2 && patch.iter().flatten().all(|vertex| vertex.uv.0.x >= 1.0));
    }

    #[test]
    fn a_region_is_counted_from_either_edge() {
        let uvs = UvBox { min: Uv(Vec2::new(0.25, 0.0)), max: Uv(Vec2::new(0.5, 0.125)) };
        assert_eq!(Region::of(uvs, [256, 128], true).texels, [64.0, 112.0, 128.0, 128.0]);
        assert_eq!(Region::of(uvs, [256, 128], false).texels, [64.0, 0.0, 128.0, 16.0]);
    }
}
