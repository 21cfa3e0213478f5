//! A texture, with the UVs of whatever uses it.

mod lines;
mod readout;

use super::Env;
use super::overlaying::{self, Layer};
use crate::formats::picture::Picture;
use crate::formats::texture::Texture;
use crate::inspect::texels;
use crate::project::Selection;
use crate::scene::{Draw, Hidden};
use crate::sources::Loaded;
use crate::units::{TopDownUv, Uv};
use crate::workbench::command::{Aid, Command, FileAction, PaneButton};
use crate::workbench::widgets::{self, Changed, DIM, PanZoom, WHOLE};
use egui::{Color32, Painter, Pos2, Rect, Sense, Ui, vec2};
use glam::Vec2;
use lines::{LineStyle, Lines};

const CHANNELS: [&str; 6] = ["RGBA", "RGB", "Red", "Green", "Blue", "Alpha"];
/// In a pane that is wider than its height by this, the numbers stand beside the texture.
const NUMBERS_WIDTH: f32 = 232.0;
const NUMBERS_HEIGHT: f32 = 220.0;

#[derive(Default)]
pub struct AtlasPane {
    channel: usize,
    mip: usize,
    /// Indexes the selected draw's layers.
    layer: usize,
    lines: Lines,
    plain: bool,
    pan_zoom: PanZoom,
    seen: Changed<Option<Loaded<Texture>>>,
    /// A texel that was clicked, and that nothing samples.
    unsampled: Option<Uv>,
    seen_selection: Changed<Selection>,
    /// Where the texture was last drawn.
    #[cfg(test)]
    pub rect: Option<Rect>,
}

/// Between the screen and the texture.
#[derive(Clone, Copy)]
struct Sheet {
    rect: Rect,
    /// Bottom row first, as a RAW file has it.
    is_flipped: bool,
}

impl Sheet {
    fn screen(self, uv: Uv) -> Pos2 {
        let place = if self.is_flipped { uv.0 } else { uv.top_down().0 }
            .clamp(Vec2::splat(-50.0), Vec2::splat(50.0));
        self.rect.lerp_inside(vec2(place.x, place.y))
    }

    fn uv(self, point: Pos2) -> Uv {
        let place = Vec2::from(<[f32; 2]>::from((point - self.rect.min) / self.rect.size()));
        if self.is_flipped { Uv(place) } else { TopDownUv(place).bottom_up() }
    }
}

fn checkerboard(painter: &Painter, area: Rect) {
    const CELL: f32 = 16.0;
    let mut mesh = egui::Mesh::default();
    mesh.add_colored_rect(area, Color32::from_gray(58));
    let cells = (area.size() / CELL).ceil();
    for (x, y) in
        (0..cells.y as u32).flat_map(|y| (y % 2..cells.x as u32).step_by(2).map(move |x| (x, y)))
    {
        let cell =
            Rect::from_min_size(area.min + vec2(x as f32, y as f32) * CELL, vec2(CELL, CELL));
        mesh.add_colored_rect(cell.intersect(area), Color32::from_gray(76));
    }
    painter.add(mesh);
}

fn one_channel(mut picture: Picture, channel: usize) -> Picture {
    for pixel in picture.pixels.iter_mut().filter(|_| channel > 0) {
        let [red, green, blue] = channel
            .checked_sub(2)
            .map_or([pixel[0], pixel[1], pixel[2]], |index| [pixel[index]; 3]);
        *pixel = [red, green, blue, 255];
    }
    picture
}

/// The plate of a draw that samples a texel.
fn plate_at(draw: &Draw, uv: Uv) -> Option<Selection> {
    let face = texels::samplers(draw, uv).first()?.face;
    let bone = draw
        .posed()
        .zip(draw.owner(face))
        .map(|(posed, (bone, _))| &posed.mesh.bones[bone].name[..]);
    Some(Selection { uv: Some(uv), ..Selection::of(&draw.key, bone) })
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
    if ui.button(label).on_hover_text(tip).clicked() || env.is_pressed(PaneButton::PaintOnTexture) {
        env.send(Command::Ask(file_action.clone()));
    }
    if let Some(folder) = env.state.loose_mod().filter(|_| picture.is_some()) {
        let label =
            widgets::legible(ui, &format!("Write RAW into {}", crate::disk::file_name(folder)));
        if ui.button(label).on_hover_text(tip).clicked() {
            env.send(Command::Write(file_action, folder.into()));
        }
    }
}

fn uv_lines_ui(ui: &mut Ui, env: &mut Env, texture: &Loaded<Texture>, draws: &[&Draw]) {
    let button = ui.add_enabled(!draws.is_empty(), egui::Button::new("Save UV lines…"));
    let button =
        button.on_hover_text("A clear PNG of the texture's size, to lay over it while you paint");
    if button.clicked() || env.is_pressed(PaneButton::SaveUvLines) {
        let edges = texels::edges(draws.iter().flat_map(|draw| draw.faces()), false);
        let picture =
            texels::lines_picture(&edges, [texture.levels[0].width, texture.levels[0].height]);
        env.send(Command::Ask(FileAction::UvLines(picture.into(), texture.name.to_string())));
    }
}

impl AtlasPane {
    fn toolbar_ui(
        &mut self,
        ui: &mut Ui,
        env: &mut Env,
        texture: &Loaded<Texture>,
        draws: &[&Draw],
    ) {
        env.aid_ui(ui, Aid::VFlip).on_hover_text(
            "Off, the texture is upright. On, it is as a RAW file stores it, bottom row first (F). Meshes before ASP 5.0 count V from that row, and later ones from the top.",
        );
        let fit = ui.selectable_label(self.pan_zoom.zoom.is_none(), "Fit");
        if fit.accessible_name("Fit the texture").clicked() {
            self.pan_zoom = PanZoom::default();
        }
        widgets::choice(ui, "Channels", 68.0, CHANNELS[self.channel], |ui| {
            for (index, name) in CHANNELS.into_iter().enumerate() {
                ui.selectable_value(&mut self.channel, index, name);
            }
        });
        widgets::choice(ui, "UV lines", 128.0, self.lines.style.label(), |ui| {
            for style in LineStyle::ALL {
                ui.selectable_value(&mut self.lines.style, style, style.label());
            }
        });
        ui.menu_button("Mips", |ui| {
            for (index, level) in texture.levels.iter().enumerate() {
                ui.radio_value(
                    &mut self.mip,
                    index,
                    format!("Mip {index}: {}×{}", level.width, level.height),
                );
            }
            if ui.checkbox(&mut !self.plain, "Checkerboard").clicked() {
                self.plain ^= true;
            }
        });
        uv_lines_ui(ui, env, texture, draws);
        painting_ui(ui, env, texture);
    }

    /// Returns the point under the pointer.
    fn texture_ui(
        &mut self,
        ui: &mut Ui,
        env: &mut Env,
        area: Rect,
        texture: &Loaded<Texture>,
        draws: &[&Draw],
    ) -> Option<Uv> {
        const MARGIN: f32 = 14.0;
        let response = ui.interact(
            area.shrink2(vec2(2.0, MARGIN)),
            ui.scope_id().with("texture"),
            Sense::CLICK | Sense::DRAG,
        );
        let response = widgets::named(response, "The texture");
        let size = vec2(texture.levels[0].width as f32, texture.levels[0].height as f32);
        let sheet = Sheet {
            rect: self.pan_zoom.place(ui, &response, size, true, true),
            is_flipped: env.has_aid(Aid::VFlip),
        };
        #[cfg(test)]
        self.rect.replace(sheet.rect);
        let painter = ui.painter_at(response.rect.expand(2.0));
        let in_sight = sheet.rect.intersect(response.rect);
        if !self.plain && in_sight.is_positive() {
            checkerboard(&painter, in_sight);
        }
        let variant = self.mip * CHANNELS.len() + self.channel;
        let id = env.shared.textures.get(ui.ctx(), &texture.data, variant, true, |_| {
            one_channel(texture.levels[self.mip].upright(), self.channel)
        });
        let uvs = if sheet.is_flipped {
            Rect::from_min_max(WHOLE.left_bottom(), WHOLE.right_top())
        } else {
            WHOLE
        };
        painter.image(id, sheet.rect, uvs, Color32::WHITE);
        if let Some(other) = env.state.other().and_then(|it| it.counterpart::<Texture>(texture.id))
        {
            let blend = env.state.comparison.blend;
            let is_difference = blend.kind == crate::project::Overlay::Difference;
            let id = env.shared.textures.get(
                ui.ctx(),
                &other.data,
                variant * 2 + usize::from(is_difference),
                true,
                |other| {
                    let level = |it: &Texture| {
                        one_channel(
                            it.levels[self.mip.min(it.levels.len() - 1)].upright(),
                            self.channel,
                        )
                    };
                    if is_difference {
                        overlaying::difference(&level(texture), &level(other))
                    } else {
                        level(other)
                    }
                },
            );
            overlaying::paint(
                ui,
                &painter,
                sheet.rect,
                &Layer { id, rect: sheet.rect, uvs, name: "other version" },
                blend,
            );
        }
        self.lines.show(&painter, env, sheet, draws);
        let mut edges = [
            "top of the art: V = 0 top-down, 1 bottom-up",
            "bottom of the art, a RAW's first row: V = 0 bottom-up, 1 top-down",
        ];
        edges.rotate_left(usize::from(sheet.is_flipped));
        for (words, y) in edges.into_iter().zip([in_sight.top() - MARGIN, in_sight.bottom() + 1.0])
        {
            let at = egui::pos2(area.center().x, y.clamp(area.top(), area.bottom()));
            ui.painter_at(area).text(
                at,
                egui::Align2::CENTER_TOP,
                words,
                widgets::SMALL,
                widgets::ink(ui, DIM),
            );
        }
        if let Some(uv) = self.picked(env) {
            let at = sheet.screen(uv);
            painter.circle_stroke(at, 7.0, (4.0, Color32::BLACK));
            painter.circle_stroke(at, 7.0, (2.0, Color32::WHITE));
        }
        let uv = response
            .hover_pos()
            .filter(|pointer| sheet.rect.contains(*pointer))
            .map(|pointer| sheet.uv(pointer));
        if let Some(uv) = uv.filter(|_| response.clicked()) {
            match draws.iter().rev().find_map(|draw| plate_at(draw, uv)) {
                Some(plate) => env.select(plate),
                None => self.unsampled = Some(uv),
            }
        }
        uv
    }

    fn picked(&self, env: &Env) -> Option<Uv> {
        self.unsampled.or(env.state.focus.selection.uv.filter(|_| env.preview.texture.is_none()))
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let frame = env.frame;
        let selection = &env.state.focus.selection;
        let of_selection = frame.draws.iter().find(|draw| selection.touches(draw)).or_else(|| {
            let is_meant = |draw: &&Draw| {
                env.object().is_some() || (selection.is_in(&draw.key.part) && !draw.is_shadow)
            };
            frame.shown().filter(is_meant).find(|draw| draw.posed().is_some())
        });
        let layers = of_selection
            .filter(|_| env.preview.texture.is_none())
            .map(Draw::textures)
            .unwrap_or_default();
        self.layer = self.layer.min(layers.len().saturating_sub(1));
        let texture = env.preview.texture.as_ref().or(layers.get(self.layer).copied()).cloned();
        if self.seen.to(&texture) {
            (self.mip, self.pan_zoom, self.unsampled) = (0, PanZoom::default(), None);
        }
        if self.seen_selection.to(selection) {
            self.unsampled = None;
        }
        let Some(texture) = texture else {
            let missing = of_selection
                .map(|draw| format!("The texture \"{}\" is in no source.", draw.binding.name()));
            let hint = "Click a part of the picture to see its texture and its texels, or a texture in the Archives pane.";
            return widgets::hint(ui, missing.as_deref().unwrap_or(hint));
        };
        let wears_it = |draw: &&Draw| {
            draw.textures().contains(&&texture) && draw.hidden != Some(Hidden::JunkUvs)
        };
        let mut draws: Vec<_> = frame.draws.iter().filter(wears_it).collect();
        // A click means the last: what shows, and the selected mesh before its twin.
        draws.sort_by_key(|draw| (draw.shows(), selection.is_in(&draw.key.part)));
        ui.horizontal_wrapped(|ui| {
            self.toolbar_ui(ui, env, &texture, &draws);
            for (index, layer) in layers.iter().enumerate().filter(|_| layers.len() > 1) {
                ui.selectable_value(&mut self.layer, index, format!("Layer {}", index + 1))
                    .on_hover_text(widgets::legible(ui, &layer.name));
            }
        });
        if let Some(change) = env.state.other().and_then(|other| other.change_of(texture.id)) {
            overlaying::controls_ui(ui, env);
            widgets::hint(ui, &format!("It is {}: {}.", change.change.word(), change.summary));
        }
        let area = ui.available_rect_before_wrap();
        let (picture, numbers) =
            if area.width() > 2.3 * NUMBERS_WIDTH || area.width() > area.height() {
                area.split_left_right_at_x(area.right() - NUMBERS_WIDTH)
            } else {
                area.split_top_bottom_at_y(area.bottom() - NUMBERS_HEIGHT)
            };
        let under = self.texture_ui(ui, env, picture, &texture, &draws);
        let readout = readout::Readout {
            texture: &texture,
            mip: self.mip,
            draws: &draws,
            picked: self.picked(env),
            under,
        };
        ui.scope_builder(egui::UiBuilder::new().max_rect(numbers.shrink2(vec2(4.0, 0.0))), |ui| {
            widgets::scrolling(ui, |ui| readout.show(ui, env));
        });
    }
}
