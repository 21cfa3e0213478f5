//! A tiny engine that draws the menu from a bundle alone, with none of Siegescope's code.
//!
//! ```text
//! siegescope export bundle --demo -o bundle
//! cargo run --example engine -- bundle pictures
//! siegescope conform bundle pictures
//! ```
//!
//! A third argument names a JSON file that describes a [`Card`], such as `{"shift": [0.5, 0.5]}`.

pub mod bundle;
pub mod card;
mod paint;
mod rig;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use bundle::{Bundle, Crop, Draw, Scene};
use card::Card;
use paint::{Canvas, Corner, Texture};
use rig::Rig;

/// A label pasted at an interface rect. It rides up and down with the plate that it follows.
fn crop_triangles(
    bundle: &Bundle,
    scene: &Scene,
    crop: &Crop,
    plate: Option<&[[Corner; 3]]>,
) -> Vec<[Corner; 3]> {
    let facing = plate.into_iter().flatten().filter(|corners| paint::faces_the_viewer(corners));
    let points = facing.flatten().map(|corner| corner.position);
    let face = points.clone().reduce(Vec3::min).zip(points.reduce(Vec3::max));
    let corner = |across: usize, down: usize| {
        let pixel = Vec2::new(crop.rect[across], crop.rect[down]);
        let at_rest = bundle.projection.unproject(pixel);
        let mut position = scene.placed(&crop.part, at_rest);
        if let Some(home) = &crop.follows {
            let (min, max) = face?;
            let share = (at_rest.y - home.bottom) / (home.top - home.bottom);
            position.y = min.y + share * (max.y - min.y);
            position.z = max.z;
        }
        let uv = Vec2::new(crop.uv[across], crop.uv[down]);
        Some(Corner { position, normal: Vec3::Z, uv })
    };
    match [corner(0, 3), corner(2, 3), corner(2, 1), corner(0, 1)] {
        [Some(a), Some(b), Some(c), Some(d)] => vec![[a, b, c], [a, c, d]],
        _ => Vec::new(),
    }
}

pub struct Engine {
    pub bundle: Bundle,
    rigs: Vec<Rig>,
    textures: std::collections::HashMap<String, Texture>,
}

impl Engine {
    pub fn load(folder: &Path) -> Result<Self> {
        let bundle: Bundle = serde_json::from_slice(&std::fs::read(folder.join("bundle.json"))?)?;
        ensure!(bundle.version == 1, "this engine reads bundles of version 1");
        ensure!(!bundle.render.lit, "this engine does not read the bundle's lights");
        let rigs = bundle.parts.iter().map(|part| Rig::load(&folder.join(&part.file)));
        let textures = bundle.textures.iter();
        let textures =
            textures.map(|(name, files)| Ok((name.clone(), Texture::load(folder, files)?)));
        let rigs = rigs.collect::<Result<_>>()?;
        let textures = textures.collect::<Result<_>>()?;
        Ok(Self { bundle, rigs, textures })
    }

    /// One subset of one part, as it stands at `time`. Empty while its clip hides it.
    fn subset(&self, scene: &Scene, time: f32, name: &str, subset: usize) -> Vec<[Corner; 3]> {
        let mut parts = self.bundle.parts.iter().zip(&self.rigs);
        let Some((part, rig)) = parts.find(|(part, _)| part.name == name) else {
            return Vec::new();
        };
        let pose = scene.poses.get(name);
        let clip = pose.and_then(|pose| pose.place_in(part, time));
        match part.subsets[subset].primitive {
            _ if clip.is_some_and(|(clip, fraction)| clip.hides_at(fraction)) => Vec::new(),
            None => Vec::new(),
            Some(primitive) => {
                let mut triangles = rig.triangles(
                    primitive,
                    clip.map(|(clip, at)| (&clip.name[..], at * clip.seconds)),
                );
                for corner in triangles.as_flattened_mut() {
                    corner.position = scene.placed(name, corner.position);
                }
                triangles
            }
        }
    }

    fn triangles(&self, scene: &Scene, time: f32, draw: &Draw) -> Vec<[Corner; 3]> {
        match (&draw.crop, &draw.part) {
            (Some(crop), _) => {
                let follows = crop.follows.as_ref();
                let plate = follows.map(|home| self.subset(scene, time, &crop.part, home.subset));
                crop_triangles(&self.bundle, scene, crop, plate.as_deref())
            }
            (None, Some(part)) => self.subset(scene, time, part, draw.subset),
            (None, None) => Vec::new(),
        }
    }

    /// Of a screen, or of a transition at a time.
    pub fn picture(&self, row: &str, time: Option<f32>, card: &Card) -> Result<image::RgbaImage> {
        let time = time.unwrap_or(f32::INFINITY);
        let scene = self.bundle.scene(row, time).context("a still of no row")?;
        let mut canvas = self.canvas(card);
        self.paint(&mut canvas, scene, time, &scene.draws)?;
        Ok(canvas.picture())
    }

    pub fn canvas<'a>(&'a self, card: &'a Card) -> Canvas<'a> {
        Canvas::new(&self.bundle.render, &self.bundle.projection, card)
    }

    /// Some of a scene's draws.
    pub fn paint(
        &self,
        canvas: &mut Canvas,
        scene: &Scene,
        time: f32,
        draws: &[Draw],
    ) -> Result<()> {
        for draw in draws {
            let texture = self.textures.get(&draw.texture).context("a texture is not listed")?;
            for triangle in self.triangles(scene, time, draw) {
                canvas.paint(triangle, texture, draw);
            }
        }
        Ok(())
    }
}

/// Draws every still that the bundle lists, under the same names.
pub fn run(folder: &Path, pictures: &Path, card: &Card) -> Result<()> {
    let engine = Engine::load(folder)?;
    std::fs::create_dir_all(pictures.join("stills"))?;
    engine.bundle.stills.par_iter().try_for_each(|still| {
        Ok(engine.picture(&still.row, still.t, card)?.save(pictures.join(&still.file))?)
    })
}

pub fn main() -> Result<()> {
    match &Vec::from_iter(std::env::args_os())[..] {
        [_, bundle, pictures] => run(bundle.as_ref(), pictures.as_ref(), &Card::default()),
        [_, bundle, pictures, card] => {
            run(bundle.as_ref(), pictures.as_ref(), &serde_json::from_slice(&std::fs::read(card)?)?)
        }
        _ => bail!("usage: engine BUNDLE PICTURES [CARD.json]"),
    }
}
