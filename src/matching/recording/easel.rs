//! Paints one part, in any pose, over the walls of the menu.
//!
//! The other panels are left out, since at first their timing is unknown too.

use super::detail::Detail;
use super::sweep::{Spacing, Sweep};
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
use crate::units::{Fraction, PicturePx, Secs, UI_SIZE, UiRect};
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

/// In pixels. Poses that differ by less are painted once.
const SAME_POSE: f32 = 0.01;

/// A clip and a place in it; with no clip, the rest pose.
pub type Pose = (Option<Loaded<Clip>>, Fraction);

type Kept = (Loaded<Clip>, Spacing, Arc<Sweep>);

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
    /// Every clip is tried in every move.
    sweeps: Mutex<Vec<Kept>>,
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
            sweeps: Mutex::default(),
        })
    }

    /// `other` is of the same part.
    pub fn paints_like(&self, other: &Self) -> bool {
        let look = |draw: &Draw| (draw.key.subset, Arc::as_ptr(&draw.material.texture));
        self.draws.iter().map(look).eq(other.draws.iter().map(look))
            && (self.place, &self.walls) == (other.place, &other.walls)
    }

    /// The farthest that a corner which is drawn goes from one pose to another, in pixels of the easel.
    fn way_between(&self, [a, b]: [&Posed; 2]) -> f32 {
        if a.is_hidden_by_note() != b.is_hidden_by_note() {
            return SAME_POSE;
        }
        let size = UVec2::from(self.projection.size).as_vec2();
        let way_of = |&corner: &u32| {
            [a, b].map(|posed| {
                let point = posed.positions[corner as usize];
                self.projection.picture_from_world.transform_point3(point).truncate()
            })
        };
        let of_triangle = |triangle: &[u32; 3]| {
            let ways = triangle.each_ref().map(way_of);
            let ends = ways.as_flattened().iter().copied();
            let (min, max) =
                ends.fold((Vec2::MAX, Vec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
            let is_in_sight = max.min_element() > 0.0 && min.cmplt(size).all();
            ways.iter().filter(|_| is_in_sight).map(|[a, b]| a.distance(*b)).fold(0.0, f32::max)
        };
        let subsets = self.draws.iter().map(|draw| &self.mesh.subsets[draw.key.subset]);
        let triangles = subsets.flat_map(|subset| &self.mesh.triangles[subset.triangles.clone()]);
        triangles.map(of_triangle).fold(0.0, f32::max)
    }

    fn paint_sweep(&self, clip: &Loaded<Clip>, spacing: Spacing) -> Sweep {
        let posed =
            |time: Secs| Arc::new(self.posed(&(Some(clip.clone()), time.fraction_of(clip.length))));
        let even =
            Vec::from_iter(spacing.even(clip.length).into_iter().map(|time| (time, posed(time))));
        // By moment: whether the part has moved since the last.
        let mut moments = vec![(Secs::ZERO, true)];
        for [(from, a), (to, b)] in even.array_windows() {
            let way = self.way_between([a, b]);
            moments.extend(spacing.between([*from, *to], way).map(|time| (time, way >= SAME_POSE)));
        }
        let of_stay = |stay: &[(Secs, bool)]| {
            let picture = self.picture_of(&self.draws_in(posed(stay[0].0)));
            std::iter::repeat_n(Arc::new(picture), stay.len())
        };
        let stays: Vec<_> = moments.chunk_by(|_, (_, has_moved)| !has_moved).collect();
        let pictures = stays.into_par_iter().flat_map_iter(of_stay).collect();
        Sweep { times: moments.iter().map(|(time, _)| *time).collect(), pictures }
    }

    pub fn sweep(&self, clip: &Loaded<Clip>, spacing: Spacing) -> Arc<Sweep> {
        let kept = self.sweeps.lock().iter().find(|it| (&it.0, it.1) == (clip, spacing)).cloned();
        kept.map(|(.., sweep)| sweep).unwrap_or_else(|| {
            let sweep = Arc::new(self.paint_sweep(clip, spacing));
            self.sweeps.lock().push((clip.clone(), spacing, sweep.clone()));
            sweep
        })
    }

    /// The close sweeps are large, and the next move seldom needs the same.
    pub fn keeping_the_wide(mut self) -> Self {
        self.sweeps.get_mut().retain(|(_, spacing, _)| *spacing == Spacing::WIDE);
        self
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

    pub fn draw_count(&self) -> usize {
        self.draws.len()
    }

    pub fn draws_in(&self, posed: Arc<Posed>) -> Vec<Draw> {
        let in_pose = |draw: &Draw| {
            let geometry =
                Geometry::Posed { posed: posed.clone(), subset: draw.key.subset, shade: None };
            Draw { geometry, ..draw.clone() }
        };
        self.draws.iter().filter(|_| !posed.is_hidden_by_note()).map(in_pose).collect()
    }

    /// Over the walls. They may be another part's.
    pub fn picture_of(&self, draws: &[Draw]) -> Detail {
        let mut greys = self.walls.clone();
        paint(draws, &self.projection, &mut greys);
        self.detail(greys)
    }

    /// With none, the walls alone.
    pub fn picture(&self, pose: Option<&Pose>) -> Detail {
        self.picture_of(&pose.map_or(Vec::new(), |pose| self.draws_in(self.posed(pose).into())))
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
