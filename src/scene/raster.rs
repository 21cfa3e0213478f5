//! A software rasteriser that follows OpenGL's rules, so that pixel history can see every fragment.
//! A test holds its pictures to the renderer's.

use super::camera::{Letterbox, Projection};
use super::draw::Draw;
use super::fragment::{self, Fate, blend, narrow, widen};
use super::frame::Frame;
use super::triangle::may_paint;
pub use super::triangle::{Sample, Triangle};
use super::{Material, aids};
use crate::formats::picture::{Picture, Rgba};
use glam::{Vec2, Vec4};
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

const BAND_ROWS: u32 = 32;
/// Of 255. Filtering rounds an opaque texel by less than this falls short.
const OPAQUE: f32 = 254.9999;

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

/// The least rect that holds two, each as left, top, right and bottom.
pub(super) fn around(a: [u32; 4], b: [u32; 4]) -> [u32; 4] {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

/// The unculled triangles of one draw, set up so that any row can be painted when it is wanted.
pub struct Prepared(Vec<Triangle<Arc<Material>>>);

/// The columns that one of those triangles covers in a row.
pub struct Span {
    triangle: usize,
    pub columns: Range<u32>,
}

impl Prepared {
    pub fn new(draw: &Draw, projection: &Projection) -> Self {
        let material = Arc::new(draw.material.clone());
        let set_up = |face| Triangle::set_up(0, draw, face, projection, material.clone());
        let faces = (0..draw.face_count()).filter(|&face| may_paint(draw, face, projection));
        let triangles = faces.filter_map(set_up);
        Self(triangles.filter(|triangle| !triangle.is_culled()).collect())
    }

    /// The left, top, right and bottom of where it may paint. None if that is nowhere.
    pub fn reach(&self) -> Option<[u32; 4]> {
        self.0.iter().filter_map(Triangle::reach).reduce(around)
    }

    /// Those of one row, in painting order.
    pub fn spans(&self, y: u32) -> impl Iterator<Item = Span> {
        let near = self.0.iter().enumerate().filter(move |(_, near)| near.rows.contains(&y));
        near.filter_map(move |(index, triangle)| {
            let [left, top, right, bottom] = triangle.clip;
            let columns = triangle.span(y, left..right);
            ((top..bottom).contains(&y) && !columns.is_empty())
                .then_some(Span { triangle: index, columns })
        })
    }

    /// Before any test.
    pub fn sample(&self, span: &Span, x: u32, y: u32) -> Sample {
        self.0[span.triangle].sample(x, y)
    }

    /// Visits the fragments of one row, in painting order.
    pub fn each_fragment(&self, y: u32, mut visit: impl FnMut(u32, Sample)) {
        for span in self.spans(y) {
            span.columns.clone().for_each(|x| visit(x, self.sample(&span, x, y)));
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
            let corners = draw.face(face).map(|vertex| vertex.position);
            let [a, b, c] = corners.map(|corner| projection.project(corner).0 - centre);
            corners.into_iter().any(|corner| projection.is_too_near(corner))
                || (a.min(b).min(c).max_element() < 1.0 && a.max(b).max(c).min_element() > -1.0)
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
        for triangle in self.triangles {
            let shows = self.frame.draws[triangle.draw].shows();
            self.each_pixel(triangle, stride, |pixel, [x, y]| {
                let sample = triangle.sample(x, y);
                let lands =
                    triangle.fate([x, y], &sample, &mut nearest[pixel], shows) == Fate::Lands;
                visit(Fragment { pixel, triangle, sample, lands });
            });
        }
    }

    #[inline]
    fn each_pixel(
        &self,
        triangle: &Triangle<&Material>,
        stride: u32,
        mut visit: impl FnMut(usize, [u32; 2]),
    ) {
        let [left, top, right, bottom] = triangle.clip;
        let rows = triangle.rows.start.max(self.rows.start).max(top)
            ..triangle.rows.end.min(self.rows.end).min(bottom);
        for y in rows.filter(|y| y % stride == 0 && !triangle.is_culled()) {
            for x in triangle.span(y, left..right) {
                visit(((y - self.rows.start) * self.projection.size[0] + x) as usize, [x, y]);
            }
        }
    }

    /// Visits the pixel, draw and colour of each fragment that may show, in painting order.
    fn each_unburied(&self, mut visit: impl FnMut(usize, usize, Vec4)) {
        if self.frame.draws.iter().any(|draw| draw.material.depth) {
            return self.scan(1, |f| {
                if f.lands {
                    visit(f.pixel, f.triangle.draw, f.sample.colour);
                }
            });
        }
        // From the top down, so that what is buried is never sampled.
        let mut is_closed = vec![false; self.len()];
        let mut landed = Vec::with_capacity(2 * self.len());
        for triangle in self.triangles.iter().rev() {
            let draw = &self.frame.draws[triangle.draw];
            self.each_pixel(triangle, 1, |pixel, [x, y]| {
                if !is_closed[pixel]
                    && let Sample { colour, .. } = triangle.sample(x, y)
                    && fragment::test(&draw.material, colour, 0.0, 0.0) == Fate::Lands
                {
                    is_closed[pixel] = colour.w >= OPAQUE && !draw.is_shadow;
                    landed.push((pixel, triangle.draw, colour));
                }
            });
        }
        landed.into_iter().rev().for_each(|(pixel, draw, colour)| visit(pixel, draw, colour));
    }

    pub fn paint(&self) -> Vec<Rgba> {
        self.paint_and_tell((), |_| ()).0
    }

    /// Also gives, by pixel, what `tell` makes of the index of the draw that is seen there, or else `none`.
    /// A shadow lies over half the picture, and so is never that draw.
    pub fn paint_and_tell<T: Clone>(
        &self,
        none: T,
        tell: impl Fn(usize) -> T,
    ) -> (Vec<Rgba>, Vec<T>) {
        let mut pixels = vec![self.projection.background; self.len()];
        let mut seen = vec![none; self.len()];
        self.each_unburied(|pixel, draw, colour| {
            pixels[pixel] = blend(pixels[pixel], colour);
            if colour.w / 255.0 >= 0.5 && !self.frame.draws[draw].is_shadow {
                seen[pixel] = tell(draw);
            }
        });
        (pixels, seen)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::{DEMO, view};

    #[test]
    fn leaving_out_what_is_buried_changes_no_pixel_by_more_than_rounding() {
        let frame = DEMO.frame(&view("sng", None)).unwrap();
        in_bands(&frame, &frame.projection(), Draw::shows, |band| {
            let mut pixels = vec![band.projection.background; band.len()];
            band.scan(1, |f| {
                if f.lands {
                    pixels[f.pixel] = blend(pixels[f.pixel], f.sample.colour);
                }
            });
            for (all, unburied) in pixels.into_iter().zip(band.paint()) {
                assert!(widen(all).abs_diff_eq(widen(unburied), 1.0));
            }
        });
    }
}
