//! The atlas's numbers. Each says which way it counts.

use super::plate_at;
use crate::formats::texture::Texture;
use crate::inspect::texels::{self, Region};
use crate::rig::ownership::UvBox;
use crate::scene::Draw;
use crate::sources::Loaded;
use crate::units::{Uv, rounded};
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, Columns, DIM, PICKED, picked};
use egui::Ui;
use glam::{UVec2, Vec2};

const COLUMNS: Columns<2> = Columns([("", Left(46.0)), ("", Fill)]);

pub struct Readout<'a> {
    pub texture: &'a Loaded<Texture>,
    pub mip: usize,
    pub draws: &'a [&'a Draw],
    pub picked: Option<Uv>,
    pub under: Option<Uv>,
}

fn heading_ui(ui: &mut Ui, text: &str) {
    ui.add_space(7.0);
    widgets::line(ui, ui.visuals().strong_text_color(), text);
}

fn plain_ui(ui: &mut Ui, text: &str) {
    widgets::line(ui, ui.visuals().text_color(), text);
}

fn copying_ui(ui: &mut Ui, env: &mut Env, [what, way]: [&str; 2], shown: &str, exact: String) {
    let row = COLUMNS
        .row(ui, picked(false), [what, shown])
        .accessible_name(format!("{what} {way}: {shown}"));
    if row.on_hover_text(format!("Click to copy {exact}")).clicked() {
        env.send(Command::Say(format!(
            "Copied {exact} (the least of each, then the greatest; {way})"
        )));
        ui.ctx().copy_text(exact);
    }
}

impl Readout<'_> {
    fn selection_ui(&self, ui: &mut Ui, env: &mut Env) {
        let selection = &env.state.focus.selection;
        let faces: Vec<_> = self.draws.iter().flat_map(|draw| selection.faces(draw)).collect();
        let patch = self.picked.and_then(|uv| texels::patch_at(&faces, uv));
        let vertices = patch.as_ref().unwrap_or(&faces).iter().flatten();
        let Some((uvs, part)) =
            UvBox::around(vertices.map(|vertex| vertex.uv)).zip(selection.part.as_ref())
        else {
            heading_ui(ui, "No part of it is selected");
            return widgets::hint(ui, "Click the texture, or the picture.");
        };
        ui.add_space(7.0);
        widgets::line(
            ui,
            PICKED,
            &selection.key().map_or(part.to_string(), |key| env.machine.title_of(&key)),
        );
        match &selection.bones[..] {
            [] => plain_ui(ui, "All its bones"),
            bones => plain_ui(ui, &format!("Bone: {}", bones.join(", "))),
        }
        if patch.is_some_and(|patch| patch.len() < faces.len()) {
            plain_ui(ui, "Only its ringed patch:");
        }
        let size = [self.texture.levels[0].width, self.texture.levels[0].height];
        let [left, top, right, bottom] = Region::of(uvs, size, true).texels;
        plain_ui(
            ui,
            &format!("{} × {} texels", rounded(right - left, 1), rounded(bottom - top, 1)),
        );
        for (way, heading, from_the_top) in [
            ("top-down", "Top-down, from the art's top", true),
            ("bottom-up", "Bottom-up, as a RAW has it", false),
        ] {
            heading_ui(ui, heading);
            let Region { uv: [u0, v0, u1, v1], texels: [x0, y0, x1, y1] } =
                Region::of(uvs, size, from_the_top);
            copying_ui(
                ui,
                env,
                ["Texels", way],
                &format!("x {x0}–{x1}, y {y0}–{y1}"),
                format!("{x0},{y0},{x1},{y1}"),
            );
            let exact = format!("{u0:.6},{v0:.6},{u1:.6},{v1:.6}");
            copying_ui(ui, env, ["UV", way], &format!("{u0:.3}–{u1:.3}, {v0:.3}–{v1:.3}"), exact);
        }
    }

    fn texel_ui(&self, ui: &mut Ui) {
        let Some(uv) = self.under.or(self.picked) else {
            heading_ui(ui, "Point at a texel to read it");
            return ui.add_space(4.0 * (widgets::ROW - 3.0));
        };
        heading_ui(
            ui,
            if self.under.is_some() { "The texel under the pointer" } else { "The ringed texel" },
        );
        let level = &self.texture.levels[self.mip];
        let size = UVec2::new(level.width, level.height);
        let [x, row] = (uv.0.max(Vec2::ZERO) * size.as_vec2()).as_uvec2().min(size - 1).into();
        let [red, green, blue, alpha] = level.texels[(row * level.width + x) as usize];
        plain_ui(ui, &format!("R {red}, G {green}, B {blue}, A {alpha}"));
        plain_ui(ui, &format!("x {x}, U {:.3}", uv.0.x));
        plain_ui(ui, &format!("y {}, V {:.3} top-down", level.height - 1 - row, uv.top_down().0.y));
        plain_ui(ui, &format!("y {row}, V {:.3} bottom-up", uv.0.y));
    }

    fn samplers_ui(&self, ui: &mut Ui, env: &mut Env, uv: Uv) {
        let plates: Vec<_> =
            self.draws.iter().rev().filter_map(|draw| Some((draw, plate_at(draw, uv)?))).collect();
        heading_ui(
            ui,
            if plates.is_empty() {
                "Nothing here samples the ringed texel"
            } else {
                "The ringed texel is sampled by"
            },
        );
        for (draw, plate) in plates {
            let is_selected = env.state.focus.selection.key() == plate.key();
            let words = format!(
                "{} {}{}",
                draw.key,
                plate.bones.concat(),
                if draw.shows() { "" } else { " (hidden)" }
            );
            let style = picked(is_selected).colour((!draw.shows()).then_some(DIM));
            if Columns([("", Fill)]).row(ui, style, [&words]).clicked() {
                env.select(plate);
            }
        }
    }

    pub fn show(&self, ui: &mut Ui, env: &mut Env) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let sources = env.content.sources();
        let level = &self.texture.levels[self.mip];
        let format = if sources.stands_in_for_a_texture(self.texture.id) {
            "Your picture"
        } else {
            self.texture.format
        };
        widgets::line(ui, ui.visuals().strong_text_color(), env.machine.short(&self.texture.name));
        widgets::line(
            ui,
            DIM,
            &format!(
                "{format} {}×{}, from {}",
                level.width,
                level.height,
                sources.source(self.texture.id).name
            ),
        );
        self.selection_ui(ui, env);
        self.texel_ui(ui);
        if let Some(uv) = self.picked {
            self.samplers_ui(ui, env, uv);
        }
    }
}
