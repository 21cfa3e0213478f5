//! Has the example engine, which shares no code with us, draw a case as some graphics card might.

#[path = "../../../examples/engine/main.rs"]
#[allow(dead_code, reason = "its `main` is for the command line")]
pub mod engine;

use std::path::Path;

use glam::{Vec2, Vec3};
use serde_json::Value;

use crate::formats::picture::Picture;
use crate::porting::bundle;
use crate::project::{FrameBuilder, View};
use crate::scene::fragment::blend;
use crate::scene::{Draw, DrawKey, Frame, raster};
use crate::tests::Dice;
use crate::units::UI_SIZE;
use engine::Engine;
use engine::card::{Card, Lamp, Lights, Mips};

pub struct Drawn {
    pub picture: Picture,
    /// In its pixels.
    pub shift: Vec2,
    pub story: String,
}

/// An ambience, and one to three coloured lamps that hang before the frame.
fn lights(frame: &Frame, dice: &mut Dice) -> Lights {
    let width = UI_SIZE.x / frame.scale.0;
    let count = 1 + dice.below(3);
    let lamp = |dice: &mut Dice| Lamp {
        position: Vec3::new(
            dice.between(-0.6, 0.6),
            dice.between(-0.3, 0.5),
            dice.between(0.4, 1.2),
        ) * width,
        colour: Vec3::new(1.0, dice.between(0.85, 1.0), dice.between(0.7, 1.0))
            * dice.between(0.7, 1.4)
            / count as f32,
        reach: dice.between(0.8, 2.0) * width,
    };
    Lights {
        ambience: Vec3::splat(dice.between(0.25, 0.65)),
        lamps: (0..count).map(|_| lamp(dice)).collect(),
    }
}

pub fn card(builder: &FrameBuilder, frame: &Frame, is_lit: bool, dice: &mut Dice) -> Card {
    let parts = builder.machine.parts.iter().filter(|_| is_lit);
    Card {
        lights: parts.map(|part| (part.spec.name.clone(), lights(frame, dice))).collect(),
        shift: Vec2::splat(if dice.chance(60) { 0.5 } else { 0.0 }),
        mips: *dice.pick(&[Mips::Nearest, Mips::Nearest, Mips::None, Mips::Blended]),
        multisamples: dice.chance(40),
    }
}

/// Adds a copy of a texture that is turned about, and gives its name.
fn add_turned(folder: &Path, textures: &mut Value, name: &str) -> Value {
    let turn = |file: &Value| {
        let file = file.as_str().unwrap();
        let turned = format!("{file}.turned.png");
        image::open(folder.join(file)).unwrap().rotate180().save(folder.join(&turned)).unwrap();
        turned
    };
    let mips: Vec<_> = textures[name]["mips"].as_array().unwrap().iter().map(turn).collect();
    textures["turned"] = serde_json::json!({ "file": turn(&textures[name]["file"]), "mips": mips });
    "turned".into()
}

/// Gives a screen's draws the textures that the mouse swaps in, and the one that is turned about.
fn retexture(folder: &Path, view: &View, turned: Option<&DrawKey>) {
    let path = folder.join(bundle::INDEX);
    let mut index: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    let mut textures = index["textures"].take();
    let mut screens = index["screens"].as_array_mut().unwrap().iter_mut();
    let screen = screens.find(|screen| screen["code"] == view.route().end()).unwrap();
    let hover = view.ui_state().unwrap().mouse.hover.as_deref();
    let mut widgets = screen["widgets"].as_array().unwrap().iter();
    let hovered = widgets.find(|widget| hover.is_some() && widget["name"].as_str() == hover);
    let swaps = hovered.map_or(Value::Null, |widget| widget["swaps"]["hover"].clone());
    for draw in screen["arrivals"][0]["draws"].as_array_mut().unwrap() {
        let key = draw["draw"].as_str().unwrap().to_owned();
        if swaps[&key].is_string() {
            draw["texture"] = swaps[&key].clone();
        }
        if turned.is_some_and(|turned| turned.to_string() == key) {
            draw["texture"] = add_turned(folder, &mut textures, draw["texture"].as_str().unwrap());
        }
    }
    index["textures"] = textures;
    std::fs::write(path, index.to_string()).unwrap();
}

/// The engine has no 2D layer, so that is ours.
fn with_the_2d_layer(under: Picture, frame: &Frame) -> Picture {
    let is_2d = |draw: &Draw| draw.shows() && draw.key.part.is_widget();
    let bands = raster::in_bands(frame, &frame.projection(), is_2d, |band| {
        let first = (band.rows.start * under.width) as usize;
        let mut pixels = under.pixels[first..][..band.len()].to_vec();
        band.scan(1, |fragment| {
            if fragment.lands {
                pixels[fragment.pixel] = blend(pixels[fragment.pixel], fragment.sample.colour);
            }
        });
        pixels
    });
    Picture { pixels: bands.concat(), ..under }
}

/// `row` is the screen or transition that the view is on.
pub fn draw(
    builder: &FrameBuilder,
    view: &View,
    row: &str,
    turned: Option<&DrawKey>,
    is_lit: bool,
    dice: &mut Dice,
) -> Drawn {
    let folder = tempfile::tempdir().unwrap();
    bundle::export_without_stills(builder, view, folder.path()).unwrap();
    retexture(folder.path(), view, turned);
    let frame = builder.frame(view).unwrap();
    let card = card(builder, &frame, is_lit, dice);
    let engine = Engine::load(folder.path()).unwrap();
    let drawn = engine.picture(row, view.time.map(|time| time.0), &card).unwrap();
    let picture = Picture::from_fn(drawn.width(), drawn.height(), |x, y| drawn[(x, y)].0);
    Drawn {
        picture: with_the_2d_layer(picture, &frame),
        shift: card.shift,
        story: format!("{:?} mips, shift={} MSAA={}", card.mips, card.shift.x, card.multisamples),
    }
}
