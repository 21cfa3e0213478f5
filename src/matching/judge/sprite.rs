//! Each draw's fragments, painted when first wanted and then kept, so that trying a change only restacks them.

use super::grid::{Area, Grid};
use crate::formats::picture::Rgba;
use crate::rig::Bounds;
use crate::scene::camera::Projection;
use crate::scene::fragment::{self, Fate, narrow};
use crate::scene::raster::{Prepared, Span};
use crate::scene::sampling::Sampling;
use crate::scene::{Draw, DrawKey, Geometry, Material, PartKey};
use crate::units::PicturePx;
use glam::{UVec2, Vec3};
use parking_lot::{Mutex, MutexGuard};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

/// About 130 MB. Past it, sprites are painted for each use, and the next search starts afresh.
const MOST_KEPT_FRAGMENTS: usize = 8 << 20;
/// A row is painted in tiles of so many pixels, so that what stays buried is never painted.
pub const TILE: usize = 32;

/// Draws that one set of lights falls on: a part, or all of the 2D layer. 0 is the background.
pub type Group = u8;
/// Stands for a [`DrawKey`]. 0 is the background.
pub type Tag = u16;

#[derive(Clone, Copy)]
pub struct Fragment {
    /// From the left of its tile.
    pub x: u8,
    /// From −127 to 127.
    pub normal: [i8; 3],
    pub colour: Rgba,
    pub depth: f32,
}

struct Row {
    spans: Vec<Span>,
    /// From the sprite's first.
    tiles: Vec<OnceLock<Vec<Fragment>>>,
}

pub struct Sprite {
    /// Equal only for equal fragments.
    pub id: u64,
    pub tag: Tag,
    pub group: Group,
    pub is_shadow: bool,
    pub area: Area,
    /// By pixel row from the area's top.
    rows: Vec<OnceLock<Row>>,
    triangles: Prepared,
    material: Material,
    is_unlit: bool,
    has_normals: bool,
    painted: Arc<AtomicUsize>,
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
    keys: Vec<DrawKey>,
    parts: Vec<Option<PartKey>>,
}

impl Drop for Kept {
    /// Freeing so many tiles takes a tenth of a second, which no answer need wait for.
    fn drop(&mut self) {
        let sprites = std::mem::take(&mut self.sprites);
        rayon::spawn(move || drop(sprites));
    }
}

/// The sprites of one match. Its screenshots, and the screens that each is tried as, share most draws.
#[derive(Clone, Default)]
pub struct SpriteStore {
    kept: Arc<Mutex<Kept>>,
    /// The fragments of all sprites so far.
    painted: Arc<AtomicUsize>,
}

pub struct Sprites {
    pub grid: Grid,
    /// Whether fragments carry their normals and no light, so that lighting can be fitted.
    are_unlit: bool,
    store: SpriteStore,
}

/// Its place in the list, from 1. It is added if it is new.
fn number<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    1 + list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

/// The lights are the same for all sprites of a store, so these decide the fragments.
fn identity(draw: &Draw, projection: &Projection) -> u64 {
    let mut hasher = DefaultHasher::new();
    let zoom = match projection.sampling {
        Sampling::Blended => 0.0,
        Sampling::Nearest { zoom } => zoom,
        Sampling::NoMips => f32::INFINITY,
    };
    let axes = projection.picture_from_world.to_cols_array().map(f32::to_bits);
    (projection.size, projection.clip, axes, zoom.to_bits(), draw.is_shadow).hash(&mut hasher);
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
    fn paint_tile(&self, spans: &[Span], y: u32, tile: usize) -> Vec<Fragment> {
        let left = (tile * TILE) as u32;
        let within =
            |span: &Span| span.columns.start.max(left)..span.columns.end.min(left + TILE as u32);
        let mut fragments = Vec::with_capacity(spans.iter().map(|span| within(span).len()).sum());
        for span in spans {
            for x in within(span) {
                let sample = self.triangles.sample(span, x, y);
                let colour = if self.is_unlit {
                    fragment::colour(&self.material, sample.texel, Vec3::ONE)
                } else {
                    sample.colour
                };
                if fragment::test(&self.material, colour, 0.0, f32::MIN) == Fate::Lands {
                    let normal = if self.has_normals { sample.shade * 127.0 } else { Vec3::ZERO };
                    fragments.push(Fragment {
                        x: (x - left) as u8,
                        normal: [normal.x as i8, normal.y as i8, normal.z as i8],
                        colour: narrow(colour),
                        depth: sample.depth,
                    });
                }
            }
        }
        self.painted.fetch_add(fragments.capacity(), Ordering::Relaxed);
        fragments
    }

    /// Those that it may paint in.
    fn tiles(&self) -> Range<usize> {
        tiles_of(&self.area)
    }

    /// Those of one tile of a row of pixels, in painting order.
    pub fn fragments(&self, y: usize, tile: usize) -> &[Fragment] {
        let row = y.checked_sub(self.area.rows.start * 2).and_then(|index| self.rows.get(index));
        let Some(row) = row.filter(|_| self.tiles().contains(&tile)) else { return &[] };
        let row = row.get_or_init(|| Row {
            spans: self.triangles.spans(y as u32).collect(),
            tiles: vec![OnceLock::new(); self.tiles().len()],
        });
        row.tiles[tile - self.tiles().start]
            .get_or_init(|| self.paint_tile(&row.spans, y as u32, tile))
    }
}

/// The tiles that its rows reach into, counted from the left of the grid.
pub fn tiles_of(area: &Area) -> Range<usize> {
    2 * area.columns.start / TILE..(2 * area.columns.end).div_ceil(TILE)
}

impl Sprites {
    /// In the frame's own light.
    pub fn new(grid: Grid) -> Self {
        Self { grid, are_unlit: false, store: SpriteStore::default() }
    }

    pub fn unlit(grid: Grid, store: &SpriteStore) -> Self {
        if store.painted.load(Ordering::Relaxed) > MOST_KEPT_FRAGMENTS * 3 / 4 {
            store.kept.lock().sprites.clear();
            store.painted.store(0, Ordering::Relaxed);
        }
        Self { grid, are_unlit: true, store: store.clone() }
    }

    /// With the same tags and groups.
    pub fn with_sampling(&self, sampling: Sampling) -> Self {
        let mut grid = self.grid.clone();
        grid.projection.sampling = sampling;
        Self { grid, are_unlit: self.are_unlit, store: self.store.clone() }
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.store.kept.lock()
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
        let corner = |point: Vec3| PicturePx(point.truncate());
        Bounds::around(points).map_or_else(Area::default, |bounds| {
            self.grid.area_between(corner(bounds.min), corner(bounds.max))
        })
    }

    fn sprite(&self, draw: &Draw, id: u64, tag: Tag, group: Group) -> Sprite {
        let has_normals = self.are_unlit && draw.posed().is_some();
        let painted = if has_normals { &with_normals(draw) } else { draw };
        let triangles = Prepared::new(painted, &self.grid.projection);
        let area = triangles.reach().map_or_else(Area::default, |[left, top, right, bottom]| {
            let corner = |x, y| PicturePx(UVec2::new(x, y).as_vec2());
            self.grid.area_between(corner(left, top), corner(right, bottom))
        });
        Sprite {
            id,
            tag,
            group,
            is_shadow: draw.is_shadow,
            rows: (0..2 * area.rows.len()).map(|_| OnceLock::new()).collect(),
            area,
            triangles,
            material: draw.material.clone(),
            is_unlit: self.are_unlit,
            has_normals,
            painted: self.store.painted.clone(),
        }
    }

    /// In the order given, without those that paint nothing.
    pub fn layers(&self, draws: &[&Draw]) -> Vec<Layer> {
        let layer = |draw: &&Draw| {
            let id = identity(draw, &self.grid.projection);
            let mut kept = self.kept();
            let sprite = kept.sprites.get(&id).cloned().unwrap_or_else(move || {
                let part = Some(draw.key.part.clone()).filter(|part| !part.is_widget());
                let tag = number(&mut kept.keys, draw.key.clone()).min(Tag::MAX.into()) as Tag;
                let group = number(&mut kept.parts, part).min(Group::MAX.into()) as Group;
                drop(kept);
                let sprite = Arc::new(self.sprite(draw, id, tag, group));
                if self.store.painted.load(Ordering::Relaxed) < MOST_KEPT_FRAGMENTS {
                    self.kept().sprites.insert(id, sprite.clone());
                }
                sprite
            });
            (!sprite.area.is_empty()).then_some(Layer { sprite, tests_depth: draw.material.depth })
        };
        draws.iter().filter_map(layer).collect()
    }
}
