//! A software rasteriser that follows OpenGL's rules, so that pixel history can see every fragment.
//! A test holds its pictures to the renderer's.

use super::camera::{Letterbox, Projection};
use super::draw::Draw;
use super::fragment::{self, Fate, blend, narrow, widen};
use super::frame::Frame;
use super::sampling::Sampling;
use super::{Material, aids};
use crate::formats::picture::{Picture, Rgba};
use crate::units::Uv;
use glam::{I64Vec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// Rasterisers snap corners to this part of a pixel.
const SUBPIXELS: i64 = 256;
/// Keeps edge products inside 64 bits.
const FARTHEST: f32 = 1e6;
const BAND_ROWS: u32 = 32;

/// One triangle of one draw, set up for one projection.
pub struct Triangle<M> {
    /// Indexes the frame's draws.
    pub draw: usize,
    /// Indexes the draw's faces.
    pub face: usize,
    pub faces_viewer: bool,
    snapped: [I64Vec2; 3],
    rows: Range<u32>,
    origin: Vec2,
    /// U, V and depth, then the shade: at the origin, per pixel across and per pixel down.
    place: [Vec3; 3],
    shade: [Vec3; 3],
    material: M,
    mip: f32,
    /// Left, top, right and bottom of where it may paint.
    clip: [u32; 4],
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

impl<'a> Triangle<&'a Material> {
    /// None if it has no area.
    pub fn new(index: usize, draw: &'a Draw, face: usize, projection: &Projection) -> Option<Self> {
        Self::set_up(index, draw, face, projection, &draw.material, Sampling::Blended)
    }
}

impl<M: Deref<Target = Material>> Triangle<M> {
    /// `material` is the draw's, borrowed or shared.
    fn set_up(
        index: usize,
        draw: &Draw,
        face: usize,
        projection: &Projection,
        material: M,
        sampling: Sampling,
    ) -> Option<Self> {
        let vertices = draw.face(face);
        let points =
            vertices.map(|vertex| projection.picture_from_world.transform_point3(vertex.position));
        if points.iter().any(|point| !point.is_finite()) {
            return None;
        }
        let flat = points
            .map(|point| point.truncate().clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST)));
        let mut snapped = flat.map(|point| (point * SUBPIXELS as f32).round().as_i64vec2());
        let area = (snapped[1] - snapped[0]).perp_dot(snapped[2] - snapped[0]);
        let b = flat[1] - flat[0];
        let c = flat[2] - flat[0];
        if area == 0 || b.perp_dot(c) == 0.0 {
            return None;
        }
        if area < 0 {
            snapped.swap(1, 2);
        }
        let plane = |[at_a, at_b, at_c]: [Vec3; 3]| {
            let to_b = (at_b - at_a) / b.perp_dot(c);
            let to_c = (at_c - at_a) / b.perp_dot(c);
            [at_a, to_b * c.y - to_c * b.y, to_c * b.x - to_b * c.x]
        };
        let place = plane([0, 1, 2].map(|i| vertices[i].uv.0.extend(points[i].z)));
        let texture = &*draw.material.texture;
        let texels = |step: Vec3| {
            (step.truncate()
                * Vec2::new(texture.levels[0].width as f32, texture.levels[0].height as f32))
            .length()
        };
        let heights = flat.map(|point| point.y);
        let (top, bottom) = (Vec3::from(heights).min_element(), Vec3::from(heights).max_element());
        Some(Self {
            draw: index,
            face,
            // Y points down here, so counter-clockwise is negative.
            faces_viewer: area < 0,
            snapped,
            rows: (top - 1.0) as u32..(bottom + 1.0) as u32,
            origin: flat[0],
            place,
            shade: plane(vertices.map(|vertex| vertex.shade)),
            material,
            mip: sampling.mip(texels(place[1]).max(texels(place[2])), texture.levels.len() - 1),
            clip: projection.clip_within(draw.material.scissor),
        })
    }

    /// The left, top, right and bottom of the pixels whose centres it may cover.
    fn reach(&self) -> Option<[u32; 4]> {
        let [a, b, c] = self.snapped;
        let [left, top, right, bottom] = self.clip.map(i64::from);
        let pixel = |point: I64Vec2| (point + SUBPIXELS / 2).div_euclid(I64Vec2::splat(SUBPIXELS));
        let min = pixel(a.min(b).min(c) - 1).max(I64Vec2::new(left, top));
        let max = pixel(a.max(b).max(c)).min(I64Vec2::new(right, bottom));
        min.cmplt(max).all().then(|| [min.x, min.y, max.x, max.y].map(|edge| edge as u32))
    }

    /// The columns whose centres it covers in row `y`, within `columns`.
    pub fn span(&self, y: u32, columns: Range<u32>) -> Range<u32> {
        let (mut from, mut to) = (i64::from(columns.start), i64::from(columns.end));
        let centre = I64Vec2::new(SUBPIXELS / 2, i64::from(y) * SUBPIXELS + SUBPIXELS / 2);
        for side in 0..3 {
            let start = self.snapped[side];
            let edge = self.snapped[(side + 1) % 3] - self.snapped[side];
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

    pub fn sample(&self, x: u32, y: u32) -> Sample {
        let offset = Vec2::new(x as f32 + 0.5, y as f32 + 0.5) - self.origin;
        let at = |plane: &[Vec3; 3]| plane[0] + plane[1] * offset.x + plane[2] * offset.y;
        let place = at(&self.place);
        let texel = fragment::texel(&self.material, place.truncate(), self.mip);
        let shade = at(&self.shade);
        let colour = fragment::colour(&self.material, texel, shade);
        Sample { uv: Uv(place.truncate()), depth: place.z, texel, shade, colour }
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

/// The triangles of the draws that `wanted` accepts, in painting order, back faces included.
fn triangles<'a>(
    frame: &'a Frame,
    projection: &Projection,
    wanted: impl Fn(&Draw) -> bool,
) -> Vec<Triangle<&'a Material>> {
    let draws = frame.draws.iter().enumerate().filter(|(_, draw)| wanted(draw));
    let each =
        draws.flat_map(|(index, draw)| (0..draw.face_count()).map(move |face| (index, draw, face)));
    each.filter_map(|(index, draw, face)| Triangle::new(index, draw, face, projection)).collect()
}

/// The unculled triangles of one draw, set up so that any row can be painted when it is wanted.
pub struct Prepared(Vec<Triangle<Arc<Material>>>);

impl Prepared {
    pub fn new(draw: &Draw, projection: &Projection, sampling: Sampling) -> Self {
        let material = Arc::new(draw.material.clone());
        let set_up = |face| Triangle::set_up(0, draw, face, projection, material.clone(), sampling);
        let triangles = (0..draw.face_count()).filter_map(set_up);
        Self(triangles.filter(|triangle| !triangle.is_culled()).collect())
    }

    /// The left, top, right and bottom of where it may paint. None if that is nowhere.
    pub fn reach(&self) -> Option<[u32; 4]> {
        let boxes = self.0.iter().filter_map(Triangle::reach);
        boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }

    /// Visits the fragments of one row, in painting order and before any test.
    pub fn each_fragment(&self, y: u32, mut visit: impl FnMut(u32, Sample)) {
        for triangle in self.0.iter().filter(|triangle| triangle.rows.contains(&y)) {
            let [left, top, right, bottom] = triangle.clip;
            if (top..bottom).contains(&y) {
                triangle.span(y, left..right).for_each(|x| visit(x, triangle.sample(x, y)));
            }
        }
    }
}

/// Those of every draw, hidden or not, that cover one pixel.
pub fn triangles_over<'a>(
    frame: &'a Frame,
    projection: &Projection,
    [x, y]: [u32; 2],
) -> Vec<Triangle<&'a Material>> {
    let centre = Vec2::new(x as f32, y as f32) + 0.5;
    let mut found = Vec::new();
    for (index, draw) in frame.draws.iter().enumerate() {
        // Setting a triangle up costs far more than seeing that it is elsewhere.
        let is_near = |&face: &usize| {
            let [a, b, c] =
                draw.face(face).map(|vertex| projection.project(vertex.position).0 - centre);
            a.min(b).min(c).max_element() < 1.0 && a.max(b).max(c).min_element() > -1.0
        };
        let near = (0..draw.face_count())
            .filter(is_near)
            .filter_map(|face| Triangle::new(index, draw, face, projection));
        found.extend(near.filter(|triangle| !triangle.span(y, x..x + 1).is_empty()));
    }
    found
}

pub struct Fragment<'a> {
    /// Counts from the start of the band's first row.
    pub pixel: usize,
    pub triangle: &'a Triangle<&'a Material>,
    pub sample: Sample,
    /// It passed the alpha and depth tests.
    pub lands: bool,
}

/// Some rows of the picture.
pub struct Band<'a> {
    pub rows: Range<u32>,
    frame: &'a Frame,
    projection: &'a Projection,
    triangles: &'a [Triangle<&'a Material>],
}

impl Band<'_> {
    pub fn len(&self) -> usize {
        self.rows.len() * self.projection.size[0] as usize
    }

    /// Visits the unculled fragments of every `stride`th row, in painting order.
    pub fn scan(&self, stride: u32, mut visit: impl FnMut(Fragment)) {
        let mut nearest = vec![f32::MIN; self.len()];
        for triangle in self.triangles.iter().filter(|triangle| !triangle.is_culled()) {
            let [left, top, right, bottom] = triangle.clip;
            let shows = self.frame.draws[triangle.draw].shows();
            let rows = triangle.rows.start.max(self.rows.start).max(top)
                ..triangle.rows.end.min(self.rows.end).min(bottom);
            for y in rows.filter(|y| y % stride == 0) {
                for x in triangle.span(y, left..right) {
                    let pixel = ((y - self.rows.start) * self.projection.size[0] + x) as usize;
                    let sample = triangle.sample(x, y);
                    let lands =
                        triangle.fate([x, y], &sample, &mut nearest[pixel], shows) == Fate::Lands;
                    visit(Fragment { pixel, triangle, sample, lands });
                }
            }
        }
    }

    pub fn paint(&self) -> Vec<Rgba> {
        let mut pixels = vec![self.projection.background; self.len()];
        self.scan(1, |f| {
            if f.lands {
                pixels[f.pixel] = blend(pixels[f.pixel], f.sample.colour);
            }
        });
        pixels
    }
}

/// Does `work` on each band of the picture in parallel. Results come top first.
pub fn in_bands<T: Send>(
    frame: &Frame,
    projection: &Projection,
    wanted: impl Fn(&Draw) -> bool,
    work: impl Fn(Band) -> T + Sync,
) -> Vec<T> {
    let triangles = &triangles(frame, projection, wanted);
    let height = projection.size[1];
    let band = |index: u32| Band {
        rows: index * BAND_ROWS..height.min((index + 1) * BAND_ROWS),
        frame,
        projection,
        triangles,
    };
    (0..height.div_ceil(BAND_ROWS)).into_par_iter().map(|index| work(band(index))).collect()
}

pub fn paint(frame: &Frame, projection: &Projection) -> Picture {
    let frame = &*aids::with_wireframe(frame, projection);
    let pixels = in_bands(frame, projection, Draw::shows, |band| band.paint()).concat();
    Picture { width: projection.size[0], height: projection.size[1], pixels }
}

/// Averages blocks of `by` × `by` pixels.
pub fn shrink(picture: &Picture, by: u32) -> Picture {
    Picture::from_fn((picture.width / by).max(1), (picture.height / by).max(1), |x, y| {
        let at = |i: u32| {
            picture.at(
                (x * by + i % by).min(picture.width - 1),
                (y * by + i / by).min(picture.height - 1),
            )
        };
        narrow((0..by * by).map(|i| widen(at(i))).sum::<Vec4>() / (by * by) as f32)
    })
}

/// The picture, small and smooth.
pub fn thumbnail(frame: &Frame, width: u32) -> Picture {
    let size = [width * 2, width * 3 / 2];
    shrink(&paint(frame, &frame.projection_in(size, Letterbox::centred(size))), 2)
}
