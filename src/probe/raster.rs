//! A software rasteriser that follows OpenGL's rules, so that probes can see every fragment.
//! A test holds its pictures to the renderer's.

use crate::formats::picture::{Picture, Rgba};
use crate::formats::texture::{Level, Texture};
use crate::machine::Frame;
use crate::machine::camera::Lens;
use crate::machine::frame::{ALPHA_TEST, Draw};
use crate::units::Uv;
use glam::{I64Vec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use std::ops::Range;

/// Rasterisers snap corners to this part of a pixel.
const SUBPIXELS: i64 = 256;
/// Keeps edge products inside 64 bits.
const FARTHEST: f32 = 1e6;
const BAND_ROWS: u32 = 32;

/// One triangle of one draw, set up for one lens.
pub struct Triangle<'a> {
    /// Indexes the frame's draws.
    pub draw: usize,
    pub corners: &'a [u32; 3],
    pub faces_viewer: bool,
    snapped: [I64Vec2; 3],
    rows: Range<u32>,
    origin: Vec2,
    /// U, V and depth, then the shade: at the origin, per pixel across and per pixel down.
    place: [Vec3; 3],
    shade: [Vec3; 3],
    texture: &'a Texture,
    mip: f32,
    solid: bool,
    opaque: bool,
}

pub struct Sample {
    pub uv: Uv,
    pub depth: f32,
    /// The filtered texel, 0 to 255.
    pub texel: Vec4,
    /// The texel times the shade.
    pub colour: Vec4,
}

impl Sample {
    pub fn alpha(&self) -> f32 {
        self.colour.w / 255.0
    }

    pub fn is_discarded(&self) -> bool {
        self.alpha() < ALPHA_TEST
    }
}

pub fn widen(colour: Rgba) -> Vec4 {
    Vec4::from(colour.map(f32::from))
}

pub fn narrow(colour: Vec4) -> Rgba {
    (colour + 0.5).to_array().map(|channel| channel as u8)
}

/// Straight alpha over an opaque picture.
pub fn blend(under: Rgba, colour: Vec4) -> Rgba {
    narrow(widen(under).lerp(colour, colour.w / 255.0).with_w(255.0))
}

fn bilinear(level: &Level, uv: Vec2) -> Vec4 {
    let axis = |coordinate: f32, size: u32| {
        let position = (coordinate * size as f32 - 0.5).clamp(-1e9, 1e9);
        let whole = position as i32 - i32::from(position < 0.0);
        let first =
            if (whole as u32) < size { whole as u32 } else { whole.rem_euclid(size as i32) as u32 };
        (
            first as usize,
            if first + 1 == size { 0 } else { first as usize + 1 },
            position - whole as f32,
        )
    };
    let ((x0, x1, across), (y0, y1, up)) = (axis(uv.x, level.width), axis(uv.y, level.height));
    let row = |y: usize| {
        let texels = &level.texels[y * level.width as usize..];
        widen(texels[x0]).lerp(widen(texels[x1]), across)
    };
    row(y0).lerp(row(y1), up)
}

impl<'a> Triangle<'a> {
    /// None if it has no area.
    pub fn new(index: usize, draw: &'a Draw, corners: &'a [u32; 3], lens: &Lens) -> Option<Self> {
        let posed = &*draw.posed;
        let points =
            posed.corners(corners).map(|point| lens.picture_from_world.transform_point3(point));
        if points.iter().any(|point| !point.is_finite()) {
            return None;
        }
        let flat = points
            .map(|point| point.truncate().clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST)));
        let mut snapped = flat.map(|point| (point * SUBPIXELS as f32).round().as_i64vec2());
        let area = (snapped[1] - snapped[0]).perp_dot(snapped[2] - snapped[0]);
        let (b, c) = (flat[1] - flat[0], flat[2] - flat[0]);
        if area == 0 || b.perp_dot(c) == 0.0 {
            return None;
        }
        if area < 0 {
            snapped.swap(1, 2);
        }
        let plane = |[at_a, at_b, at_c]: [Vec3; 3]| {
            let (to_b, to_c) = ((at_b - at_a) / b.perp_dot(c), (at_c - at_a) / b.perp_dot(c));
            [at_a, to_b * c.y - to_c * b.y, to_c * b.x - to_b * c.x]
        };
        let place = plane(
            [0, 1, 2].map(|i| posed.mesh.corners[corners[i] as usize].uv.0.extend(points[i].z)),
        );
        let texture = &*draw.texture.pixels;
        let texels = |step: Vec3| {
            (step.truncate()
                * Vec2::new(texture.levels[0].width as f32, texture.levels[0].height as f32))
            .length()
        };
        let heights = flat.map(|point| point.y);
        let (top, bottom) = (Vec3::from(heights).min_element(), Vec3::from(heights).max_element());
        Some(Self {
            draw: index,
            corners,
            // Y points down here, so counter-clockwise is negative.
            faces_viewer: area < 0,
            snapped,
            rows: (top - 1.0) as u32..(bottom + 1.0) as u32,
            origin: flat[0],
            place,
            shade: plane(
                corners
                    .map(|corner| posed.shade.get(corner as usize).copied().unwrap_or(Vec3::ONE)),
            ),
            texture,
            mip: texels(place[1])
                .max(texels(place[2]))
                .max(1.0)
                .log2()
                .min(texture.levels.len() as f32 - 1.0),
            solid: lens.depth || posed.solid,
            opaque: draw.opaque,
        })
    }

    /// The columns whose centres it covers in row `y`, within `columns`.
    pub fn span(&self, y: u32, columns: Range<u32>) -> Range<u32> {
        let (mut from, mut to) = (i64::from(columns.start), i64::from(columns.end));
        let centre = I64Vec2::new(SUBPIXELS / 2, i64::from(y) * SUBPIXELS + SUBPIXELS / 2);
        for side in 0..3 {
            let (start, edge) =
                (self.snapped[side], self.snapped[(side + 1) % 3] - self.snapped[side]);
            // A centre exactly on an edge belongs to the triangle on its right, or above it.
            let owns_edge = edge.y < 0 || (edge.y == 0 && edge.x < 0);
            let (inside, step) =
                (edge.perp_dot(centre - start) - i64::from(!owns_edge), edge.y * SUBPIXELS);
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
        let (place, level) = (at(&self.place), self.mip as usize);
        let mut texel = bilinear(&self.texture.levels[level], place.truncate());
        if self.mip - level as f32 > 0.004 {
            texel = texel.lerp(
                bilinear(&self.texture.levels[level + 1], place.truncate()),
                self.mip - level as f32,
            );
        }
        let colour = texel * at(&self.shade).extend(1.0);
        Sample {
            uv: Uv(place.truncate()),
            depth: place.z,
            texel,
            colour: if self.opaque { colour.with_w(255.0) } else { colour },
        }
    }

    /// The depth test. `nearest` is brought up to date if `writes`.
    pub fn is_in_front(&self, sample: &Sample, nearest: &mut f32, writes: bool) -> bool {
        let passes = !self.solid || sample.depth >= *nearest - 1e-6;
        if passes && self.solid && writes {
            *nearest = sample.depth;
        }
        passes
    }
}

/// The triangles of the draws that `wanted` accepts, in painting order, back faces included.
pub fn triangles<'a>(
    frame: &'a Frame,
    lens: &Lens,
    wanted: impl Fn(&Draw) -> bool,
) -> Vec<Triangle<'a>> {
    let draws = frame.draws.iter().enumerate().filter(|(_, draw)| wanted(draw));
    let each = draws.flat_map(|(index, draw)| {
        draw.triangles().iter().map(move |corners| (index, draw, corners))
    });
    each.filter_map(|(index, draw, corners)| Triangle::new(index, draw, corners, lens)).collect()
}

pub struct Fragment<'a> {
    /// Counts from the start of the band's first row.
    pub pixel: usize,
    pub triangle: &'a Triangle<'a>,
    pub sample: Sample,
    /// It passed the alpha and depth tests.
    pub lands: bool,
}

/// Some rows of the picture.
pub struct Band<'a> {
    pub rows: Range<u32>,
    frame: &'a Frame,
    lens: &'a Lens,
    triangles: &'a [Triangle<'a>],
}

impl Band<'_> {
    pub fn len(&self) -> usize {
        self.rows.len() * self.lens.size[0] as usize
    }

    pub fn background(&self) -> Rgba {
        let [red, green, blue] = self.lens.background;
        [red, green, blue, 255]
    }

    /// Visits the unculled fragments of every `stride`th row, in painting order.
    pub fn scan(&self, stride: u32, mut visit: impl FnMut(Fragment)) {
        let [left, top, right, bottom] = self.lens.clip;
        let mut nearest = vec![f32::MIN; self.len()];
        for triangle in self.triangles.iter().filter(|t| t.faces_viewer || !self.lens.cull) {
            let shows = self.frame.draws[triangle.draw].shows();
            let rows = triangle.rows.start.max(self.rows.start).max(top)
                ..triangle.rows.end.min(self.rows.end).min(bottom);
            for y in rows.filter(|y| y % stride == 0) {
                for x in triangle.span(y, left..right) {
                    let (pixel, sample) = (
                        ((y - self.rows.start) * self.lens.size[0] + x) as usize,
                        triangle.sample(x, y),
                    );
                    let lands = !sample.is_discarded()
                        && triangle.is_in_front(&sample, &mut nearest[pixel], shows);
                    visit(Fragment { pixel, triangle, sample, lands });
                }
            }
        }
    }

    pub fn paint(&self) -> Vec<Rgba> {
        let mut pixels = vec![self.background(); self.len()];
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
    lens: &Lens,
    wanted: impl Fn(&Draw) -> bool,
    work: impl Fn(Band) -> T + Sync,
) -> Vec<T> {
    let (triangles, height) = (&triangles(frame, lens, wanted), lens.size[1]);
    let band = |index: u32| Band {
        rows: index * BAND_ROWS..height.min((index + 1) * BAND_ROWS),
        frame,
        lens,
        triangles,
    };
    (0..height.div_ceil(BAND_ROWS)).into_par_iter().map(|index| work(band(index))).collect()
}

/// The frame's picture, without the wireframe.
pub fn paint(frame: &Frame, lens: &Lens) -> Picture {
    let pixels = in_bands(frame, lens, Draw::shows, |band| band.paint()).concat();
    Picture { width: lens.size[0], height: lens.size[1], pixels }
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

/// The retail view, small and smooth.
pub fn thumbnail(frame: &Frame, width: u32) -> Picture {
    let size = [width * 2, width * 3 / 2];
    shrink(
        &paint(frame, &frame.retail_lens(size, crate::machine::camera::Letterbox::centred(size))),
        2,
    )
}
