//! Paints one part, in any pose, over the walls of the menu.
//!
//! The other panels are left out, since their timing is unknown too. Where they cover the part, a
//! frame is like none of its pictures, and so favours none.

use super::detail::Detail;
use crate::disk::film::Grey;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::machine::Part;
use crate::matching::fit::Plane;
use crate::rig::Posed;
use crate::scene::camera::{Projection, Scale};
use crate::scene::fragment::{self, Fate};
use crate::scene::place::PartPlace;
use crate::scene::raster::Prepared;
use crate::scene::sampling::Sampling;
use crate::scene::{Draw, Geometry};
use crate::sources::Loaded;
use crate::units::{Fraction, PicturePx, UI_SIZE, UiRect};
use glam::{UVec2, Vec2, Vec4};
use parking_lot::Mutex;
use rayon::prelude::*;
use std::sync::Arc;

/// Of the film's frames, as they are read for timing.
pub const COLUMNS: u32 = 400;
/// A part that reaches more of their pixels than this is looked at in half the size.
const MOST_PIXELS: u32 = 24_000;
/// In interface pixels, around all that a part can reach.
const MARGIN: f32 = 8.0;
/// JPEG's, which is near what a film keeps as brightness.
const LUMA: Vec4 = Vec4::new(0.3, 0.59, 0.11, 0.0);

/// In units. Poses that differ by less are painted once.
const SAME_POSE: f32 = 1e-4;

/// A clip and a place in it; with no clip, the rest pose.
pub type Pose = (Option<Loaded<Clip>>, Fraction);

/// A part's pictures, from the start of a clip to its end.
type Sweep = Vec<Arc<Detail>>;

pub struct Easel<'a> {
    part: &'a Part,
    mesh: &'a Loaded<Mesh>,
    draws: Vec<Draw>,
    place: Option<PartPlace>,
    scale: Scale,
    /// Among the pixels of the film's frames: where it starts, and how many make one of its own each way.
    corner: UVec2,
    shrink: u32,
    projection: Projection,
    walls: Vec<f32>,
    /// Every clip is tried roughly in every move, so those pictures are kept.
    kept: Mutex<Vec<(Loaded<Clip>, Sweep)>>,
}

fn is_the_same_pose(a: &Posed, b: &Posed) -> bool {
    a.is_hidden_by_note() == b.is_hidden_by_note()
        && a.positions.iter().zip(&b.positions).all(|(a, b)| a.abs_diff_eq(*b, SAME_POSE))
}

fn paint(draws: &[Draw], projection: &Projection, greys: &mut [f32]) {
    let projection =
        &Projection { sampling: Sampling::Nearest { zoom: 1.0 }, ..projection.clone() };
    let width = projection.size[0];
    let mut nearest = vec![f32::MIN; greys.len()];
    for draw in draws {
        let triangles = Prepared::new(draw, projection);
        let Some([_, top, _, bottom]) = triangles.reach() else { continue };
        for y in top..bottom {
            triangles.each_fragment(y, |x, sample| {
                let index = (y * width + x) as usize;
                if fragment::test(&draw.material, sample.colour, sample.depth, nearest[index])
                    == Fate::Lands
                {
                    nearest[index] = sample.depth;
                    greys[index] += (sample.colour.dot(LUMA) - greys[index]) * sample.alpha();
                }
            });
        }
    }
}

impl<'a> Easel<'a> {
    /// `draws` are the part's, and `reach` is all that it covers in any pose. None if that is nothing.
    pub fn new(
        part: &'a Part,
        draws: Vec<Draw>,
        walls: &[Draw],
        reach: UiRect,
        place: Option<PartPlace>,
        scale: Scale,
    ) -> Option<Self> {
        let pixel = UI_SIZE.x / COLUMNS as f32;
        let reach = reach.grown(MARGIN);
        let in_pixels = |point: Vec2| (point.clamp(Vec2::ZERO, UI_SIZE) / pixel).as_uvec2();
        let (corner, extent) =
            (in_pixels(reach.min.0), in_pixels(reach.max.0) - in_pixels(reach.min.0));
        let shrink = if extent.element_product() > MOST_PIXELS { 2 } else { 1 };
        let size = Some(extent / shrink).filter(|size| size.min_element() > 0)?;
        let cell = pixel * shrink as f32;
        let centre = PicturePx((UI_SIZE / 2.0 - corner.as_vec2() * pixel) / cell);
        let projection = Projection::flat(size.into(), centre, scale.0 / cell);
        let mut greys = vec![0.0; size.element_product() as usize];
        paint(walls, &projection, &mut greys);
        let mesh = part.mesh.as_ref()?;
        Some(Self {
            part,
            mesh,
            draws,
            place,
            scale,
            corner,
            shrink,
            projection,
            walls: greys,
            kept: Mutex::default(),
        })
    }

    /// `other` is of the same part.
    pub fn paints_like(&self, other: &Self) -> bool {
        let look = |draw: &Draw| (draw.key.subset, Arc::as_ptr(&draw.material.texture));
        self.draws.iter().map(look).eq(other.draws.iter().map(look))
            && (self.place, &self.walls) == (other.place, &other.walls)
    }

    /// At even steps, both ends included. Poses that are the same share one picture.
    pub fn sweep(&self, clip: &Loaded<Clip>, steps: usize) -> Sweep {
        let posed = |at| Arc::new(self.posed(&(Some(clip.clone()), at)));
        let poses: Vec<_> = Fraction::sweep(steps).map(posed).collect();
        let stays: Vec<_> = poses.chunk_by(|a, b| is_the_same_pose(a, b)).collect();
        let of_stay = |stay: &[Arc<Posed>]| {
            std::iter::repeat_n(Arc::new(self.picture(Some(stay[0].clone()))), stay.len())
        };
        stays.into_par_iter().flat_map_iter(of_stay).collect()
    }

    /// As [`Self::sweep`], for a caller that always takes the same steps through a clip.
    pub fn kept_sweep(&self, clip: &Loaded<Clip>, steps: usize) -> Sweep {
        if let Some((_, pictures)) = self.kept.lock().iter().find(|(known, _)| known == clip) {
            return pictures.clone();
        }
        let pictures = self.sweep(clip, steps);
        self.kept.lock().push((clip.clone(), pictures.clone()));
        pictures
    }

    fn detail(&self, values: Vec<f32>) -> Detail {
        Detail::of(&Plane { width: self.projection.size[0] as usize, values })
    }

    pub fn posed(&self, (clip, at): &Pose) -> Posed {
        let mut posed = Posed::new(self.mesh, clip.clone(), *at);
        self.part.keep_as_stored(&mut posed);
        if let Some(place) = self.place {
            posed.place(place.factor(), place.shift(self.scale));
        }
        posed
    }

    /// With none, the walls alone.
    pub fn picture(&self, posed: Option<Arc<Posed>>) -> Detail {
        let mut greys = self.walls.clone();
        if let Some(posed) = posed.filter(|posed| !posed.is_hidden_by_note()) {
            let in_pose = |draw: &Draw| {
                let geometry =
                    Geometry::Posed { posed: posed.clone(), subset: draw.key.subset, shade: None };
                Draw { geometry, ..draw.clone() }
            };
            paint(&Vec::from_iter(self.draws.iter().map(in_pose)), &self.projection, &mut greys);
        }
        self.detail(greys)
    }

    /// The same region of one of the film's frames.
    pub fn cut_from(&self, frame: &Grey) -> Detail {
        let [width, height] = self.projection.size;
        let mut values = vec![0.0; (width * height) as usize];
        let weight = 1.0 / (self.shrink * self.shrink) as f32;
        for y in 0..height * self.shrink {
            let first = ((self.corner.y + y) * COLUMNS + self.corner.x) as usize;
            let cells = frame.levels[first..].chunks(self.shrink as usize);
            let row = &mut values[(y / self.shrink * width) as usize..][..width as usize];
            for (value, cell) in row.iter_mut().zip(cells) {
                *value += weight * cell.iter().map(|&level| f32::from(level)).sum::<f32>();
            }
        }
        self.detail(values)
    }
}
