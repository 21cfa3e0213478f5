//! A texture, with the UVs of whatever uses it.

use super::Env;
use crate::formats::texture::Texture;
use crate::project::Selection;
use crate::rig::facing_area;
use crate::rig::ownership::UvBox;
use crate::scene::draw::Face;
use crate::scene::{Draw, Hidden};
use crate::sources::Loaded;
use crate::units::{TopDownUv, Uv};
use crate::workbench::command::{Command, FileAction};
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, Changed, Columns, DIM, PICKED, PanZoom, WHOLE, picked};
use egui::{Color32, Painter, Pos2, Rect, Sense, Stroke, Ui, vec2};
use glam::Vec2;

const CHANNELS: [&str; 6] = ["RGBA", "RGB", "Red", "Green", "Blue", "Alpha"];
const WIRES: [&str; 3] = ["UVs by subset", "UVs by bone", "No UVs"];

#[derive(Default)]
pub struct AtlasPane {
    /// Bottom row first, as a RAW file has it.
    pub flipped: bool,
    channel: usize,
    mip: usize,
    /// Indexes the selected draw's layers.
    layer: usize,
    wires: usize,
    plain: bool,
    pan_zoom: PanZoom,
    seen: Changed<Option<Loaded<Texture>>>,
    /// Where the texture was last drawn.
    pub rect: Option<Rect>,
}

fn checkerboard(painter: &Painter, area: Rect) {
    let mut mesh = egui::Mesh::default();
    mesh.add_colored_rect(area, Color32::from_gray(58));
    let cells = (area.size() / 12.0).ceil();
    for (x, y) in
        (0..cells.y as u32).flat_map(|y| (y % 2..cells.x as u32).step_by(2).map(move |x| (x, y)))
    {
        mesh.add_colored_rect(
            Rect::from_min_size(area.min + vec2(x as f32, y as f32) * 12.0, vec2(12.0, 12.0))
                .intersect(area),
            Color32::from_gray(84),
        );
    }
    painter.add(mesh);
}

/// The last of the draws' triangles that holds this point of the atlas.
fn region_at(draws: &[&Draw], uv: Uv) -> Option<Selection> {
    draws.iter().rev().find_map(|draw| {
        let holds = |&face: &usize| {
            let [a, b, c] = draw.face(face).map(|vertex| vertex.uv.0.extend(0.0));
            let p = uv.0.extend(0.0);
            let sides = [[p, b, c], [a, p, c], [a, b, p]].map(facing_area);
            sides.iter().all(|&side| side * facing_area([a, b, c]) >= 0.0)
                && facing_area([a, b, c]) != 0.0
        };
        let owner = draw.posed().zip(draw.owner((0..draw.face_count()).find(holds)?));
        Some(Selection::of(
            &draw.key,
            owner.map(|(posed, (bone, _))| &posed.mesh.bones[bone].name[..]),
        ))
    })
}

/// The box of the selection's UVs, with V counted each way. A click copies a line.
fn range_ui(ui: &mut Ui, env: &mut Env, texture: &Loaded<Texture>) {
    let draws = env.frame.draws.iter().filter(|draw| draw.textures().contains(&texture));
    let vertices = draws.flat_map(|draw| env.state.focus.selection.faces(draw)).flatten();
    let Some(UvBox { min, max }) = UvBox::around(vertices.map(|vertex| vertex.uv)) else { return };
    let (top, bottom) = (max.top_down().0.y, min.top_down().0.y);
    let columns = Columns([("", Left(90.0)), ("", Fill)]);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (way, from, to) in [("V bottom-up", min.0.y, max.0.y), ("V top-down", top, bottom)] {
            let shown = format!("U {:.3}–{:.3}  V {from:.3}–{to:.3}", min.0.x, max.0.x);
            let exact = format!("{:.6},{from:.6},{:.6},{to:.6}", min.0.x, max.0.x);
            if columns
                .row(ui, picked(false), [way, &shown])
                .on_hover_text(format!("Click to copy {exact}"))
                .clicked()
            {
                env.send(Command::Say(format!(
                    "Copied {exact} (least U and V, then greatest; {way})"
                )));
                ui.ctx().copy_text(exact);
            }
        }
    });
}

fn painting_ui(ui: &mut Ui, env: &mut Env, texture: &Loaded<Texture>) {
    let sources = env.content.sources();
    let picture =
        sources.disk_path(texture.id).filter(|_| sources.stands_in_for_a_texture(texture.id));
    let (label, tip, file_action) = match picture {
        None => (
            "Paint on it…",
            "Writes a PNG that stands in for this texture, and shows each save",
            FileAction::Paint(texture.clone()),
        ),
        Some(picture) => (
            "Write RAW…",
            "Writes your PNG with mips, below a folder, where the game looks for it",
            FileAction::Raw(picture.into()),
        ),
    };
    if let Some(folder) = env.state.loose_mod().filter(|_| picture.is_some()) {
        let label =
            widgets::legible(ui, &format!("Write RAW into {}", crate::disk::file_name(folder)));
        if ui.button(label).on_hover_text(tip).clicked() {
            env.send(Command::Write(file_action.clone(), folder.into()));
        }
    }
    if ui.button(label).on_hover_text(tip).clicked() {
        env.send(Command::Ask(file_action));
    }
}

impl AtlasPane {
    fn screen(&self, rect: Rect, uv: Uv) -> Pos2 {
        let place = if self.flipped { uv.0 } else { uv.top_down().0 }
            .clamp(Vec2::splat(-50.0), Vec2::splat(50.0));
        rect.lerp_inside(vec2(place.x, place.y))
    }

    fn uv(&self, rect: Rect, point: Pos2) -> Uv {
        let place = Vec2::from(<[f32; 2]>::from((point - rect.min) / rect.size()));
        if self.flipped { Uv(place) } else { TopDownUv(place).bottom_up() }
    }

    fn toolbar_ui(&mut self, ui: &mut Ui, env: &mut Env, texture: &Loaded<Texture>) {
        ui.horizontal_wrapped(|ui| {
            let way = if self.flipped {
                "V-flip on: as stored, V=0 at top"
            } else {
                "V-flip off: upright, V=0 at bottom"
            };
            ui.toggle_value(&mut self.flipped, way).on_hover_text(
                "A RAW file stores its bottom row first. Meshes before ASP 5.0 count V from that row, and later ones from the top.",
            );
            if ui
                .selectable_label(self.pan_zoom.zoom.is_none(), "Fit")
                .accessible_name("Fit the texture")
                .clicked()
            {
                self.pan_zoom = PanZoom::default();
            }
            for (name, width, names, chosen) in [
                ("Channels", 68.0, &CHANNELS[..], &mut self.channel),
                ("UV wireframe", 120.0, &WIRES, &mut self.wires),
            ] {
                widgets::choice(ui, name, width, names[*chosen], |ui| {
                    names
                        .iter()
                        .enumerate()
                        .for_each(|(i, name)| _ = ui.selectable_value(chosen, i, *name))
                });
            }
            painting_ui(ui, env, texture);
 ui.menu_button("More", |ui| {
                if ui.checkbox(&mut !self.plain, "Checkerboard").clicked() {
                    self.plain ^= true;
                }
                for (index, level) in texture.levels.iter().enumerate() {
                    ui.radio_value(
                        &mut self.mip,
                        index,
                        format!("Mip {index}: {}×{}", level.width, level.height),
                    );
                }
            });
        });
    }

    fn wires_ui(&self, painter: &Painter, env: &Env, rect: Rect, draws: &[&Draw]) {
        let outline = |face: Face, stroke: Stroke| {
            let [a, b, c] = face.map(|vertex| self.screen(rect, vertex.uv));
            for ends in [[a, b], [b, c], [c, a]] {
                painter.line_segment(ends, stroke);
            }
        };
        for draw in draws.iter().filter(|_| self.wires < 2) {
            for face in 0..draw.face_count() {
                let owner = (self.wires == 1).then(|| draw.owner(face)).flatten();
                let colour = widgets::hue(owner.map_or(draw.key.subset, |(bone, _)| bone));
                outline(draw.face(face), Stroke::new(1.0, colour.gamma_multiply(0.45)));
            }
        }
        for face in draws.iter().flat_map(|draw| env.state.focus.selection.faces(draw)) {
            outline(face, Stroke::new(1.6, PICKED));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let frame = env.frame;
        let selection = &env.state.focus.selection;
        let of_selection = frame.draws.iter().find(|draw| selection.touches(draw)).or_else(|| {
            frame.draws.iter().find(|draw| env.object().is_some() && draw.posed().is_some())
        });
        let layers = of_selection
            .filter(|_| env.preview.texture.is_none())
            .map(Draw::textures)
            .unwrap_or_default();
        self.layer = self.layer.min(layers.len().saturating_sub(1));
        if layers.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                for (index, texture) in layers.iter().enumerate() {
                    ui.selectable_value(&mut self.layer, index, format!("Layer {}", index + 1))
                        .on_hover_text(widgets::legible(ui, &texture.name));
                }
            });
        }
        let texture = env.preview.texture.as_ref().or(layers.get(self.layer).copied()).cloned();
        if self.seen.to(&texture) {
            self.mip = 0;
            self.pan_zoom = PanZoom::default();
        }
        let Some(texture) = texture else {
            return match of_selection {
                Some(draw) => widgets::hint(
                    ui,
                    &format!("The texture \"{}\" is in no source.", draw.binding.name()),
                ),
                None => env.stand_by(ui, "Pick a subset, or click a texture in the Archives pane."),
            };
        };
        self.toolbar_ui(ui, env, &texture);
        range_ui(ui, env, &texture);
        let level = &texture.levels[self.mip];
        let space = (ui.available_size() - vec2(0.0, 2.0 * widgets::ROW)).max(vec2(16.0, 16.0));
        let (area, response) = ui.allocate_exact_size(space, Sense::CLICK | Sense::DRAG);
        let rect = self.pan_zoom.place(
            ui,
            &response,
            vec2(texture.levels[0].width as f32, texture.levels[0].height as f32),
            true,
            true,
        );
        self.rect = Some(rect);
        let painter = ui.painter_at(area);
        if !self.plain && rect.intersects(area) {
            checkerboard(&painter, rect.intersect(area));
        }
        let id = env.shared.textures.get(
            ui.ctx(),
            &texture.data,
            self.mip * CHANNELS.len() + self.channel,
            true,
            |_| {
                let mut picture = level.upright();
                for pixel in picture.pixels.iter_mut().filter(|_| self.channel > 0) {
                    let grey = self.channel.checked_sub(2).map(|channel| pixel[channel]);
                    *pixel = [
                        grey.unwrap_or(pixel[0]),
                        grey.unwrap_or(pixel[1]),
                        grey.unwrap_or(pixel[2]),
                        255,
                    ];
                }
                picture
            },
        );
        painter.image(
            id,
            rect,
            if self.flipped {
                Rect::from_min_max(WHOLE.left_bottom(), WHOLE.right_top())
            } else {
                WHOLE
            },
            Color32::WHITE,
        );
        let is_junk = |draw: &Draw| draw.hidden == Some(Hidden::JunkUvs);
        let mut draws: Vec<_> = frame
            .draws
            .iter()
            .filter(|draw| draw.textures().contains(&&texture) && !is_junk(draw))
            .collect();
        draws.sort_by_key(|draw| draw.shows());
        self.wires_ui(&painter, env, rect, &draws);

        let uv = response
            .hover_pos()
            .filter(|pointer| rect.contains(*pointer))
            .map(|pointer| self.uv(rect, pointer));
        if let Some(region) = uv.filter(|_| response.clicked()).and_then(|uv| region_at(&draws, uv))
        {
            env.select(region);
        }
        let sources = env.content.sources();
        let source = &sources.source(texture.id).name;
        let format = match sources.stands_in_for_a_texture(texture.id) {
            true => "Your picture".into(),
            false => texture.format.to_string(),
        };
        let lines = uv.map_or_else(
            || {
                [
                    env.machine.short(&texture.name).into(),
                    format!("{format} {}×{}, from {source}", level.width, level.height),
                ]
            },
            |uv| {
                let [x, row] = (uv.0 * Vec2::new(level.width as f32, level.height as f32))
                    .as_uvec2()
                    .min(glam::UVec2::new(level.width, level.height) - 1)
                    .into();
                [
                    format!(
                        "U {:.3}  V {:.3} bottom-up, {:.3} top-down",
                        uv.0.x,
                        uv.0.y,
                        uv.top_down().0.y
                    ),
                    format!(
                        "x {x}, row {row} / {}  {:?}",
                        level.height - 1 - row,
                        level.texels[(row * level.width + x) as usize]
                    ),
                ]
            },
        );
        for line in lines {
            let (rect, _) = ui.allocate_exact_size(
                vec2(ui.available_width(), widgets::ROW - 4.0),
                Sense::hover(),
            );
            widgets::text_in(ui, ui.painter(), rect, &line, DIM, false);
        }
    }
}
