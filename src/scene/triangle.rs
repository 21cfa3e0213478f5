//! One triangle, set up for the software rasteriser: which pixels it covers, and what it has at each.

use super::camera::Projection;
use super::draw::{Draw, Face, Material, Wrap};
use super::fragment::{self, Fate};
use super::lens::{self, Lens};
use super::sampling::Sampling;
use crate::formats::texture::Texture;
use crate::units::Uv;
use glam::{I64Vec2, Mat3, UVec2, Vec2, Vec3, Vec4};
use std::ops::{Deref, Range};

/// Rasterisers snap corners to this part of a pixel.
const SUBPIXELS: i64 = 256;
/// Keeps edge products inside 64 bits.
const FARTHEST: f32 = 1e6;

/// One triangle of one draw, set up for one projection.
pub struct Triangle<M> {
    /// Indexes the frame's draws.
    pub draw: usize,
    /// Indexes the draw's faces.
    pub face: usize,
    pub faces_viewer: bool,
    /// The near plane may cut it to four corners. Else the fourth is the third again.
    snapped: [I64Vec2; 4],
    sides: usize,
    pub(super) rows: Range<u32>,
    origin: Vec2,
    /// U, V and depth, then the shade: at the origin, per pixel across and per pixel down.
    /// In perspective the depth is one over the distance, and the others are multiplied by that.
    place: [Vec3; 3],
    shade: [Vec3; 3],
    material: M,
    sampling: Sampling,
    /// None in perspective, where it is another at each pixel.
    mip: Option<f32>,
    /// Left, top, right and bottom of where it may paint.
    pub(super) clip: [u32; 4],
}

pub struct Sample {
    pub uv: Uv,
    pub depth: f32,
    /// The filtered texel, 0 to 255.
    pub texel: Vec4,
    pub shade: Vec3,
    /// The texel times the shade and the tint.
    pub colour: Vec4,
}

impl Sample {
    pub fn alpha(&self) -> f32 {
        self.colour.w / 255.0
    }
}

/// One corner in the picture, with what [`Triangle`] interpolates.
#[derive(Clone, Copy)]
struct Corner {
    pixel: Vec2,
    place: Vec3,
    shade: Vec3,
}

/// The corners that are left, and how many. The first three span the most area.
fn in_perspective(face: &Face, points: [Vec3; 3], lens: Lens) -> Option<([Corner; 4], usize)> {
    let undivided = points.map(|point| lens.undivided(point));
    let columns = |values: [Vec3; 3]| Mat3::from_cols(values[0], values[1], values[2]);
    let scaled = columns(undivided.map(|point| point.scaled.extend(point.distance)));
    let places = columns(face.map(|vertex| vertex.uv.0.extend(1.0)));
    let shades = columns(face.map(|vertex| vertex.shade));
    let corner = |shares: Vec3| {
        let scaled = scaled * shares;
        let [place, shade] = [places, shades].map(|values| values * shares / scaled.z);
        Corner { pixel: scaled.truncate() / scaled.z, place, shade }
    };
    match lens::clip(undivided.map(|point| point.distance))[..] {
        [a, b, c] => Some(([a, b, c, c].map(corner), 3)),
        [a, b, c, d] => {
            let mut corners = [a, b, c, d].map(corner);
            let area_from = |first: &usize| {
                let [a, b, c] = [0, 1, 2].map(|step| corners[(first + step) % 4].pixel);
                (b - a).perp_dot(c - a).abs()
            };
            let first = (0..4).max_by(|a, b| area_from(a).total_cmp(&area_from(b)))?;
            corners.rotate_left(first);
            Some((corners, 4))
        }
        _ => None,
    }
}

/// `steps` are how U and V change from one pixel to the next, across and down.
fn mip(texture: &Texture, steps: [Vec2; 2], sampling: Sampling) -> f32 {
    let size = Vec2::new(texture.levels[0].width as f32, texture.levels[0].height as f32);
    let [across, down] = steps.map(|step| (step * size).length());
    sampling.mip(across.max(down), texture.levels.len() - 1)
}

/// False only if the face paints no pixel. That is far quicker to see than to set it up, and in a small
/// picture most faces are turned away, or fall between the pixels.
pub(super) fn may_paint(draw: &Draw, face: usize, projection: &Projection) -> bool {
    /// More than snapping moves a corner.
    const SNAP: f32 = 1.0 / SUBPIXELS as f32;
    if projection.lens.is_some() {
        return true;
    }
    let in_picture = |position| projection.picture_from_world.transform_point3(position).truncate();
    let [a, b, c] = draw.corners(face).map(in_picture);
    let size = UVec2::from(projection.size).as_vec2();
    let centres_before = |point: Vec2| (point + 0.5).clamp(Vec2::ZERO, size).as_ivec2();
    let has_a_centre =
        centres_before(a.min(b).min(c) - SNAP).cmplt(centres_before(a.max(b).max(c) + SNAP)).all();
    let slack = 2.0 * SNAP * (((b - a).abs() + (c - a).abs()).element_sum() + 1.0);
    has_a_centre && !(draw.material.cull && (b - a).perp_dot(c - a) > slack)
}

impl<'a> Triangle<&'a Material> {
    /// None if it has no area.
    pub fn new(index: usize, draw: &'a Draw, face: usize, projection: &Projection) -> Option<Self> {
        Self::set_up(index, draw, face, projection, &draw.material)
    }
}

impl<M: Deref<Target = Material>> Triangle<M> {
    /// `material` is the draw's, borrowed or shared.
    pub(super) fn set_up(
        index: usize,
        draw: &Draw,
        face: usize,
        projection: &Projection,
        material: M,
    ) -> Option<Self> {
        let sampling = projection.sampling;
        let vertices = draw.face(face);
        let points =
            vertices.map(|vertex| projection.picture_from_world.transform_point3(vertex.position));
        if points.iter().any(|point| !point.is_finite()) {
            return None;
        }
        let head_on = |index: usize| Corner {
            pixel: points[index].truncate(),
            place: vertices[index].uv.0.extend(points[index].z),
            shade: vertices[index].shade,
        };
        let (corners, mut sides) = match projection.lens {
            Some(lens) => in_perspective(&vertices, points, lens)?,
            None => ([0, 1, 2, 2].map(head_on), 3),
        };
        let flat =
            corners.map(|corner| corner.pixel.clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST)));
        let mut snapped = flat.map(|point| (point * SUBPIXELS as f32).round().as_i64vec2());
        let area = (snapped[1] - snapped[0]).perp_dot(snapped[2] - snapped[0]);
        let b = flat[1] - flat[0];
        let c = flat[2] - flat[0];
        if area == 0 || b.perp_dot(c) == 0.0 {
            return None;
        }
        if snapped[3] == snapped[0] || snapped[3] == snapped[2] {
            sides = 3;
        }
        if area < 0 {
            snapped[1..sides].reverse();
        }
        let plane = |[at_a, at_b, at_c, _]: [Vec3; 4]| {
            let to_b = (at_b - at_a) / b.perp_dot(c);
            let to_c = (at_c - at_a) / b.perp_dot(c);
            [at_a, to_b * c.y - to_c * b.y, to_c * b.x - to_b * c.x]
        };
        let place = plane(corners.map(|corner| corner.place));
        let steps = [place[1].truncate(), place[2].truncate()];
        let heights = Vec4::from(flat.map(|point| point.y));
        Some(Self {
            draw: index,
            face,
            // Y points down here, so counter-clockwise is negative.
            faces_viewer: area < 0,
            snapped,
            sides,
            rows: (heights.min_element() - 1.0) as u32..(heights.max_element() + 1.0) as u32,
            origin: flat[0],
            place,
            shade: plane(corners.map(|corner| corner.shade)),
            material,
            sampling,
            mip: projection.lens.is_none().then(|| mip(&draw.material.texture, steps, sampling)),
            clip: projection.clip_within(draw.material.scissor),
        })
    }

    /// The left, top, right and bottom of the pixels whose centres it may cover.
    pub(super) fn reach(&self) -> Option<[u32; 4]> {
        let [a, b, c, d] = self.snapped;
        let [left, top, right, bottom] = self.clip.map(i64::from);
        let pixel = |point: I64Vec2| (point + SUBPIXELS / 2).div_euclid(I64Vec2::splat(SUBPIXELS));
        let min = pixel(a.min(b).min(c).min(d) - 1).max(I64Vec2::new(left, top));
        let max = pixel(a.max(b).max(c).max(d)).min(I64Vec2::new(right, bottom));
        min.cmplt(max).all().then(|| [min.x, min.y, max.x, max.y].map(|edge| edge as u32))
    }

    /// The columns whose centres it covers in row `y`, within `columns`.
    pub fn span(&self, y: u32, columns: Range<u32>) -> Range<u32> {
        let (mut from, mut to) = (i64::from(columns.start), i64::from(columns.end));
        let centre = I64Vec2::new(SUBPIXELS / 2, i64::from(y) * SUBPIXELS + SUBPIXELS / 2);
        for side in 0..self.sides {
            let start = self.snapped[side];
            let edge = self.snapped[if side + 1 == self.sides { 0 } else { side + 1 }] - start;
            // A centre exactly on an edge belongs to the triangle on its right, or above it.
            let owns_edge = edge.y < 0 || (edge.y == 0 && edge.x < 0);
            let inside = edge.perp_dot(centre - start) - i64::from(!owns_edge);
            let step = edge.y * SUBPIXELS;
            match step.signum() {
                1 => to = to.min(inside.div_euclid(step) + 1),
                -1 => from = from.max(-inside.div_euclid(-step)),
                _ if inside < 0 => return 0..0,
                _ => {}
            }
        }
        if from < to { from as u32..to as u32 } else { 0..0 }
    }

    /// How U and V change to the next pixel, across and down.
    fn steps(&self, uv: Vec2, depth: f32) -> [Vec2; 2] {
        [self.place[1], self.place[2]].map(|step| match self.mip {
            Some(_) => step.truncate(),
            None => (step.truncate() - uv * step.z) / depth,
        })
    }

    /// By layer of its material: where it is read at a sample, and the texel there.
    pub fn layer_texels(&self, Uv(uv): Uv, depth: f32) -> impl Iterator<Item = (Uv, Vec4)> {
        self.material.layers.iter().map(move |layer| {
            let steps =
                self.steps(uv, depth).map(|step| layer.uv_from_mesh.transform_vector2(step));
            let uv = layer.uv_from_mesh.transform_point2(uv);
            let mip = mip(&layer.texture, steps, self.sampling);
            (Uv(uv), fragment::texel(&layer.texture, Wrap::of_layer(layer), uv, mip))
        })
    }

    pub fn sample(&self, x: u32, y: u32) -> Sample {
        let offset = Vec2::new(x as f32 + 0.5, y as f32 + 0.5) - self.origin;
        let at = |plane: &[Vec3; 3]| plane[0] + plane[1] * offset.x + plane[2] * offset.y;
        let place = at(&self.place);
        let (uv, shade, mip) = match self.mip {
            Some(mip) => (place.truncate(), at(&self.shade), mip),
            None => {
                let uv = place.truncate() / place.z;
                let mip = mip(&self.material.texture, self.steps(uv, place.z), self.sampling);
                (uv, at(&self.shade) / place.z, mip)
            }
        };
        let material = &*self.material;
        let texel = fragment::texel(&material.texture, [material.wrap; 2], uv, mip);
        let colour = if material.layers.is_empty() {
            fragment::colour(material, texel, shade)
        } else {
            let texels = self.layer_texels(Uv(uv), place.z).map(|(_, texel)| texel);
            fragment::layered_colour(material, texels, shade)
        };
        Sample { uv: Uv(uv), depth: place.z, texel, shade, colour }
    }

    pub fn is_culled(&self) -> bool {
        self.material.cull && !self.faces_viewer
    }

    /// What becomes of its sample at a pixel. `nearest` is the pixel's depth, and is brought up to
    /// date if `writes`.
    pub fn fate(&self, [x, y]: [u32; 2], sample: &Sample, nearest: &mut f32, writes: bool) -> Fate {
        let [left, top, right, bottom] = self.clip;
        let fate = if self.is_culled() {
            Fate::Culled
        } else if !(left..right).contains(&x) || !(top..bottom).contains(&y) {
            Fate::Clipped
        } else {
            fragment::test(&self.material, sample.colour, sample.depth, *nearest)
        };
        if fate == Fate::Lands && self.material.depth && writes {
            *nearest = sample.depth;
        }
        fate
    }
}
