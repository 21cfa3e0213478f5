//! The nine parts. Each file paints one part's atlases, lays out its mesh and animates it.

mod backbutton;
mod backdrop;
mod heromenu;
mod loadmap;
mod logo;
mod mainmenu;
mod menubars;
mod pillars;

use super::paint::material::{IRON, Material};
use super::paint::shape::{circle, gear, rect, slab};
use super::paint::{Atlas, Canvas, Sprite};
use super::rigging::Part;
use super::solid::Solid;
use super::{File, art_path};
use crate::formats::texture;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

/// A texture's name, and what paints it.
type Painter = (String, Box<dyn Fn() -> Atlas + Send + Sync>);

/// These come with hover and press variants.
const SWAPPED: [&str; 7] = [
    "menubars",
    "text-menubars1",
    "text-menubars2",
    "text-menubars3",
    "exitback",
    "text-small",
    "heromenu",
];

/// A soft blot of unit size, to be scaled.
const SHADOW: Sprite = Sprite::centred([128, 128], [0, 0, 128, 128], 1.0, 1.0);

fn painter(name: impl Into<String>, paint: impl Fn() -> Atlas + Send + Sync + 'static) -> Painter {
    (name.into(), Box::new(paint))
}

fn shadows() -> Atlas {
    Atlas::of(SHADOW, |c| _ = c.glow(&slab(0.84, 0.84, 0.1), Vec3::splat(0.04), 0.075, 0.5))
}

/// A blot that lies flat at depth `z`.
fn shadow(at: Vec2, size: Vec2, z: f32) -> Solid {
    Solid::card(SHADOW).scaled(size.extend(1.0)).raised(z).at(at)
}

/// A gear with a turned rim and a bolted hub.
fn wheel(c: &mut Canvas, at: Vec2, radius: f32, teeth: u32, spokes: u32, metal: Material) {
    c.raised(&gear(at, radius, teeth, spokes), metal, radius * 0.03 + 0.8, radius * 0.03 + 0.8);
    let root = radius * (1.0 - 3.0 / teeth as f32);
    c.solid(&circle(at.x, at.y, root * 0.88).outline(root * 0.035), metal.toned(-0.45), -1.0);
    c.raised(&circle(at.x, at.y, root * 0.25), metal.toned(0.1), root * 0.06, 1.5);
    c.rivet(at.x, at.y, root * 0.12, IRON.toned(0.2));
    for bolt in (0..spokes).map(|i| {
        at + Vec2::from_angle(i as f32 / spokes as f32 * std::f32::consts::TAU) * root * 0.72
    }) {
        c.rivet(bolt.x, bolt.y, root * 0.04 + 0.4, metal);
    }
}

/// Courses of dressed blocks over an area, on a grid shared by every tile.
fn masonry(c: &mut Canvas, [left, top, right, bottom]: [f32; 4], block: Vec2, stone: Material) {
    c.solid(
        &rect(left - 4.0, top - 4.0, right + 4.0, bottom + 4.0, 0.0),
        stone.toned(-0.85).without_grain(),
        0.0,
    );
    for row in (top / block.y).floor() as i32..=(bottom / block.y) as i32 {
        for column in (left / block.x).floor() as i32 - 1..=(right / block.x) as i32 {
            let corner = Vec2::new(column as f32 + 0.5 * (row & 1) as f32, row as f32) * block;
            let face = rect(
                corner.x + 0.8,
                corner.y + 0.8,
                corner.x + block.x - 0.8,
                corner.y + block.y - 0.8,
                3.0,
            );
            c.solid(&face, stone.piece(row * 31 + column), 3.5);
        }
    }
}

/// The program's icon: a brass gear around a projection.
pub fn icon() -> crate::formats::picture::Picture {
    let atlas = Atlas::of(Sprite::centred([128, 128], [0, 0, 128, 128], 64.0, 64.0), |c| {
        c.solid(&gear(Vec2::ZERO, 31.0, 10, 0), super::paint::material::BRASS.toned(0.15), 2.5);
        c.solid(&circle(0.0, 0.0, 15.0), super::paint::material::ENAMEL.toned(0.35), 15.0);
        c.solid(&circle(0.0, 0.0, 15.0).outline(2.5), IRON, 1.2);
    });
    atlas.texture(Vec3::ONE, false).levels[0].upright()
}

pub fn all() -> Vec<Part> {
    let makers = [
        backdrop::part,
        mainmenu::part,
        menubars::part,
        backbutton::part,
        heromenu::part,
        loadmap::part,
        logo::part,
    ];
    makers.map(|make| make()).into_iter().chain([pillars::left(), pillars::right()]).collect()
}

pub fn textures() -> Vec<File> {
    let makers = [
        pillars::atlases,
        loadmap::atlases,
        backdrop::atlases,
        mainmenu::atlases,
        menubars::atlases,
    ];
    let makers = makers.into_iter().chain([backbutton::atlases, heromenu::atlases, logo::atlases]);
    let painters: Vec<_> =
        makers.flat_map(|make| make()).chain([painter("shadows", shadows)]).collect();
    let files = |(name, paint): &Painter| {
        let atlas = paint();
        let file = |suffix: &str, gain: Vec3| {
            // Like the retail menu's, most have no smaller surfaces.
            let texture = atlas.texture(gain, name.starts_with("background"));
            (art_path("bitmaps", 'b', &format!("{name}{suffix}"), "raw"), texture::write(&texture))
        };
        let mut files = vec![file("", Vec3::ONE)];
        if SWAPPED.contains(&name.as_str()) {
            files.push(file("-up", Vec3::new(1.5, 1.42, 1.3)));
            files.push(file("-down", Vec3::new(0.8, 0.62, 0.5)));
        }
        files
    };
    // Taken one at a time, so that no core is left with a queue of its own at the end.
    let mut all: Vec<_> = painters.iter().par_bridge().flat_map_iter(files).collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}
