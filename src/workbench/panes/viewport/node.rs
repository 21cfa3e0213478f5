//! What the viewport adds for a terrain node: its texture set, its doors, and its floor and water.

use super::Map;
use crate::formats::terrain::Terrain;
use crate::object::{Object, TextureSource};
use crate::project::Shown;
use crate::scene::aids;
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::widgets;
use egui::{Color32, Painter, Ui, vec2};

fn colour(tint: glam::Vec4) -> Color32 {
    let [red, green, blue, _] = (tint * 255.0).to_array().map(|level| level as u8);
    Color32::from_rgb(red, green, blue)
}

fn texture_set_ui(ui: &mut Ui, object: &Object) -> Option<TextureSource> {
    const NO_SET: &str = "none";
    let current = object.texture_set.as_ref();
    let mut chosen = None;
    ui.label("Texture set")
        .on_hover_text("The node does not say which. In the game, each placement chooses one.");
    widgets::choice(ui, "Which texture set", 140.0, current.map_or(NO_SET, String::as_str), |ui| {
        if ui.selectable_label(current.is_none(), NO_SET).clicked() {
            chosen = Some(TextureSource::Own);
        }
        for set in &object.texture_sets {
            if ui.selectable_label(current == Some(set), widgets::legible(ui, set)).clicked() {
                chosen = Some(TextureSource::Set(set.clone()));
            }
        }
        if object.texture_sets.is_empty() {
            ui.weak("The sources have it in no set. The game's are in Terrain.dsres.");
        }
    });
    chosen
}

pub fn controls_ui(ui: &mut Ui, env: &mut Env, object: &Object, terrain: &Terrain) {
    let view = &env.state.project.view;
    let mut options = view.options.clone();
    ui.horizontal_wrapped(|ui| {
        if let Some(texture_source) = texture_set_ui(ui, object)
            && let Shown::Mesh { mesh, animation, .. } = view.shown.clone()
        {
            env.send(Command::Show(Shown::Mesh { mesh, texture_source, animation }));
        }
        ui.checkbox(&mut options.doors, format!("Doors ({})", terrain.doors.len()));
        ui.checkbox(&mut options.floor, "Floor and water");
        if options.floor {
            for (name, triangles, tint) in
                [("floor", &terrain.floor, aids::FLOOR), ("water", &terrain.water, aids::WATER)]
            {
                widgets::coloured(ui, colour(tint), &format!("{name}: {}", triangles.len()))
                    .on_hover_text("Triangles");
            }
        }
    });
    if options != view.options {
        env.send(Command::SetRenderOptions(options));
    }
}

/// Each door's number, and each spot's name.
pub fn labels_ui(ui: &Ui, painter: &Painter, env: &Env, map: Map) {
    let terrain = env.object().and_then(Object::terrain);
    let Some(terrain) = terrain.filter(|_| env.frame.options.doors) else { return };
    let projection = env.frame.projection();
    let doors = terrain.doors.iter().map(|door| (door.id.to_string(), door.place.position));
    let spots = terrain.spots.iter().map(|spot| (spot.name.clone(), spot.position));
    for (words, position) in doors.chain(spots) {
        let corner = map.screen(projection.project(position)) - vec2(3.0, 20.0);
        widgets::tag(ui, painter, corner, &words, colour(aids::DOOR));
    }
}
