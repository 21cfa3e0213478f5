//! Each draw's fragments, painted once and kept, so that trying a change only restacks them.

use super::grid::{Area, Grid};
use crate::formats::picture::Rgba;
use crate::rig::Bounds;
use crate::scene::fragment::{self, Fate, narrow};
use crate::scene::{Draw, DrawKey, Geometry, PartKey, raster};
use glam::Vec3;
use parking_lot::{Mutex, MutexGuard};
use rayon::prelude::*;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

/// About 100 MB. Past it, sprites are painted for each use.
const MOST_KEPT_FRAGMENTS: usize = 8 << 20;

/// Draws that one set of lights falls on: a part, or all of the 2D layer. 0 is the background.
pub type Group = u8;
/// Stands for a [`DrawKey`]. 0 is the background.
pub type Tag = u16;

#[derive(Clone, Copy)]
pub struct Fragment {
    pub x: u16,
    /// Its X and Y, from −127 to 127.
    pub normal: [i8; 2],
    pub colour: Rgba,
    pub depth: f32,
}

pub struct Sprite {
    /// Equal only for equal fragments.
    pub id: u64,
    pub tag: Tag,
    pub group: Group,
    pub is_shadow: bool,
    pub area: Area,
    /// By pixel row from the area's top, in painting order.
    rows: Vec<Vec<Fragment>>,
}

/// A sprite as one frame paints it.
#[derive(Clone)]
pub struct Layer {
    pub sprite: Arc<Sprite>,
    pub tests_depth: bool,
}

#[derive(Default)]
struct Kept {
    sprites: HashMap<u64, Arc<Sprite>>,
    fragments: usize,
    keys: Vec<DrawKey>,
    parts: Vec<Option<PartKey>>,
}

pub struct Sprites {
    pub grid: Grid,
    /// Whether fragments carry their normals and no light, so that lighting can be fitted.
    are_unlit: bool,
    kept: Mutex<Kept>,
}

/// Its place in the list, from 1. It is added if it is new.
fn number<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    1 + list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

/// The projection and the lights are the same for all sprites, so these decide the fragments.
fn identity(draw: &Draw) -> u64 {
    let mut hasher = DefaultHasher::new();
    (
        &draw.key,
        Arc::as_ptr(&draw.material.texture),
        draw.material.tint.to_array().map(f32::to_bits),
    )
        .hash(&mut hasher);
    match &draw.geometry {
        Geometry::Posed { posed, .. } => {
            let place =
                (posed.scale.to_bits(), posed.pose.world[0].position.to_array().map(f32::to_bits));
            (posed.clip.as_ref().map(|clip| clip.id), posed.fraction.get().to_bits(), place)
                .hash(&mut hasher)
        }
        Geometry::Plain(faces) => {
            for vertex in faces.iter().flatten() {
                (
                    vertex.position.to_array().map(f32::to_bits),
                    vertex.uv.0.to_array().map(f32::to_bits),
                )
                    .hash(&mut hasher);
            }
        }
    }
    hasher.finish()
}

/// The draw with normals in place of its light, for the rasteriser to interpolate.
fn with_normals(draw: &Draw) -> Draw {
    let mut draw = draw.clone();
    if let Geometry::Posed { posed, shade, .. } = &mut draw.geometry {
        *shade = Some(
            posed.pose.normals(&posed.mesh).into_iter().map(Vec3::normalize_or_zero).collect(),
        );
    }
    draw
}

impl Sprite {
    pub fn row(&self, y: usize) -> &[Fragment] {
        y.checked_sub(self.area.rows.start * 2)
            .and_then(|index| self.rows.get(index))
            .map_or(&[], Vec::as_slice)
    }
}

impl Sprites {
    pub fn new(grid: Grid, are_unlit: bool) -> Self {
        Self { grid, are_unlit, kept: Mutex::default() }
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.lock()
    }

    /// None for the background.
    pub fn key(&self, tag: Tag) -> Option<DrawKey> {
        self.kept().keys.get(usize::from(tag).checked_sub(1)?).cloned()
    }

    /// Where a draw could paint, without painting it.
    pub fn reach_of(&self, draw: &Draw) -> Area {
        let points = draw
            .faces()
            .flatten()
            .map(|vertex| self.grid.projection.project(vertex.position).0.extend(0.0));
        let corner = |point: Vec3| crate::units::PicturePx(point.truncate());
        Bounds::around(points).map_or_else(Area::default, |bounds| {
            self.grid.area_between(corner(bounds.min), corner(bounds.max))
        })
    }

    /// Its rows of fragments, and the cells that they reach.
    fn paint(&self, draw: &Draw) -> (Area, Vec<Vec<Fragment>>) {
        let has_normals = self.are_unlit && draw.posed().is_some();
        let painted = if has_normals { &with_normals(draw) } else { draw };
        let mut rows = vec![Vec::new(); self.grid.height * 2];
        raster::each_fragment(painted, &self.grid.projection, |[x, y], sample| {
            let colour = if self.are_unlit {
                fragment::colour(&draw.material, sample.texel, Vec3::ONE)
            } else {
                sample.colour
            };
            if fragment::test(&draw.material, colour, 0.0, f32::MIN) == Fate::Lands {
                let normal = if has_normals { sample.shade * 127.0 } else { Vec3::ZERO };
                rows[y as usize].push(Fragment {
                    x: x as u16,
                    normal: [normal.x as i8, normal.y as i8],
                    colour: narrow(colour),
                    depth: sample.depth,
                });
            }
        });
        let mut area = Area::default();
        for (y, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_empty()) {
            let (left, right) = row.iter().fold((u16::MAX, 0), |(left, right), painted| {
                (left.min(painted.x), right.max(painted.x))
            });
            area = area.joined(Area {
                columns: usize::from(left / 2)..usize::from(right / 2) + 1,
                rows: y / 2..y / 2 + 1,
            });
        }
        let rows = rows.drain(area.rows.start * 2..area.rows.end * 2).collect();
        (area, rows)
    }

    /// In the order given, without those that paint nothing.
    pub fn layers(&self, draws: &[&Draw]) -> Vec<Layer> {
        // Numbered before any is painted, so that the numbers do not depend on the threads.
        let mut kept = self.kept();
        let mut look_up = |draw: &&Draw| {
            let id = identity(draw);
            let part = Some(draw.key.part.clone()).filter(|part| !part.is_widget());
            kept.sprites.get(&id).cloned().ok_or_else(|| {
                let tag = number(&mut kept.keys, draw.key.clone()).min(Tag::MAX.into()) as Tag;
                (id, tag, number(&mut kept.parts, part).min(Group::MAX.into()) as Group)
            })
        };
        let found: Vec<_> = draws.iter().map(&mut look_up).collect();
        drop(kept);
        let layer = |(draw, found): (&&Draw, Result<_, _>)| {
            let sprite = found.unwrap_or_else(|(id, tag, group)| {
                let (area, rows) = self.paint(draw);
                let fragments: usize = rows.iter().map(Vec::len).sum();
                let sprite =
                    Arc::new(Sprite { id, tag, group, is_shadow: draw.is_shadow, area, rows });
                let mut kept = self.kept();
                if kept.fragments < MOST_KEPT_FRAGMENTS {
                    kept.fragments += fragments;
                    kept.sprites.insert(id, sprite.clone());
                }
                sprite
            });
            (!sprite.area.is_empty()).then_some(Layer { sprite, tests_depth: draw.material.depth })
        };
        draws.par_iter().zip(found).filter_map(layer).collect()
    }
}
