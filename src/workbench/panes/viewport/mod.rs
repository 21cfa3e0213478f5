//! The picture, and what the mouse does on it.

mod node;
mod object;
mod overlays;
mod toolbar;
mod tools;
mod versions;

use super::Env;
use super::overlaying::{self, Layer};
use crate::inspect::pixel;
use crate::project::Overlay;
use crate::scene::camera::Letterbox;
use crate::sources::Opening;
use crate::units::{PicturePx, UiPx, UiRect};
use crate::workbench::command::{Aid, Blend, Command, FileToRead, Tool};
use crate::workbench::widgets::{self, BAD, PanZoom, WHOLE};
use egui::{Color32, Painter, PointerButton, Pos2, Rect, Sense, Ui, vec2};

#[derive(Default)]
pub struct ViewportPane {
    pan_zoom: PanZoom,

    /// Where the picture was last drawn.
    #[cfg(test)]
    pub map: Option<Map>,
}

/// Between the screen, the picture's pixels and the interface frame.
#[derive(Clone, Copy)]
pub struct Map {
    pub rect: Rect,
    size: [u32; 2],
    letterbox: Letterbox,
}

impl Map {
    /// Screen points for each pixel of the picture.
    fn zoom(self) -> f32 {
        self.rect.width() / self.size[0] as f32
    }

    pub fn screen(self, point: PicturePx) -> Pos2 {
        self.rect.min + vec2(point.0.x, point.0.y) * self.zoom()
    }

    fn picture(self, point: Pos2) -> PicturePx {
        PicturePx(<[f32; 2]>::from((point - self.rect.min) / self.zoom()).into())
    }

    fn pixel(self, point: Pos2) -> Option<[u32; 2]> {
        let PicturePx(at) = self.picture(point);
        (at.min_element() >= 0.0 && at.as_uvec2().cmplt(self.size.into()).all())
            .then(|| at.as_uvec2().into())
    }

    pub fn screen_from_ui(self, point: UiPx) -> Pos2 {
        self.screen(self.letterbox.picture_from_ui(point))
    }

    fn ui(self, point: Pos2) -> UiPx {
        self.letterbox.ui_from_picture(self.picture(point))
    }

    fn screen_rect(self, rect: UiRect) -> Rect {
        Rect::from_min_max(self.screen_from_ui(rect.min), self.screen_from_ui(rect.max))
    }
}

fn picture_ui(ui: &Ui, painter: &Painter, env: &mut Env, map: Map, crisp: bool) {
    match env.screen.texture(ui.ctx(), &mut env.shared.textures, &env.derived.painted, crisp) {
        Ok((id, uv)) => _ = painter.image(id, map.rect, uv, Color32::WHITE),
        Err(error) => widgets::tag(ui, painter, map.rect.min, &format!("{error:#}"), BAD),
    }
}

fn reference_ui(ui: &Ui, painter: &Painter, env: &mut Env, map: Map, crisp: bool) {
    if let Some(excuse) = env.state.film.excuse() {
        widgets::tag(ui, painter, map.rect.left_top(), excuse, widgets::WARN);
    }
    let Some(shot) = env.state.screenshot() else { return };
    // A screenshot of the menu was taken head-on.
    if env.moment.is_some() && env.frame.options.orbit.is_some() {
        return widgets::tag(
            ui,
            painter,
            map.rect.left_bottom(),
            "the reference returns with the game's camera",
            Color32::WHITE,
        );
    }
    let placed = shot.letterbox_over(env.frame);
    let corner = |at: glam::Vec2| map.screen_from_ui(placed.ui_from_picture(PicturePx(at)));
    let rect = Rect::from_min_max(
        corner(glam::Vec2::ZERO),
        corner(glam::UVec2::from(shot.picture.size()).as_vec2()),
    );

    let id = env.shared.textures.get(ui.ctx(), &shot.picture, 0, crisp, Clone::clone);
    let painter = painter.with_clip_rect(map.rect);
    let name = |at, text| widgets::tag(ui, &painter, at, text, Color32::WHITE);
    match shot.reference.blend {
        Overlay::Hidden => return,
        kind @ (Overlay::Opacity | Overlay::Wipe | Overlay::Blink) => {
            let layer = Layer { id, rect, uvs: WHOLE, name: "reference" };
            overlaying::paint(
                ui,
                &painter,
                map.rect,
                &layer,
                Blend { kind, amount: shot.reference.amount },
            );
        }
        Overlay::Difference => {
            if let Some(comparison) = env.difference(&shot).ready().filter(|found| found.is_ok()) {
                painter.image(
                    env.shared.textures.get(ui.ctx(), &comparison, 0, crisp, |found| {
                        found.as_ref().map(|found| found.map.clone()).unwrap_or_default()
                    }),
                    rect,
                    WHOLE,
                    Color32::WHITE,
                );
            }
            name(
                map.rect.left_bottom(),
                if env.state.playback.is_playing() {
                    "difference: pause to update"
                } else {
                    "difference: black is equal"
                },
            );
        }
    }
    // Unfitted, a screenshot differs everywhere, and outlines would only hide it.
    // Those of a film's last frame would be stale while it plays.
    let is_running = shot.reference.film_at.is_some() && env.state.playback.is_playing();
    let found = shot
        .reference
        .fitted_scale
        .filter(|_| !is_running)
        .and_then(|_| env.difference(&shot).ready());
    if let Some(Ok(found)) = found.as_deref() {
        let blamed = found
            .blame
            .iter()
            .map(|blame| (blame.rect, blame.role.clone().unwrap_or(blame.draw.to_string()), BAD));
        for (rect, words, colour) in blamed.chain(
            found.regions.iter().map(|region| (region.rect, "differs".into(), widgets::WARN)),
        ) {
            let [min, max] =
                [rect.min, rect.max].map(|point| corner(shot.letterbox().picture_from_ui(point).0));
            widgets::outline(&painter, Rect::from_min_max(min, max), colour);
            widgets::tag(ui, &painter, min - vec2(0.0, 14.0), &words, colour);
        }
    }
    for ignored in &shot.reference.ignore {
        painter.rect_filled(
            map.screen_rect(*ignored),
            0.0,
            Color32::from_rgba_unmultiplied(60, 70, 120, 130),
        );
        name(map.screen_rect(*ignored).min, "ignored");
    }
}

fn no_menu_ui(ui: &mut Ui, env: &mut Env) {
    widgets::hint(
        ui,
        "These sources hold none of the menu's meshes, which are in Objects.dsres. Click any mesh in the Archives pane to see it here.",
    );
    if ui.button("Open the game…").clicked() {
        env.send(Command::AskToRead(FileToRead::Anything));
    }
    if ui.button("Put the demo machine beneath them").clicked() {
        env.send(Command::SetSources(Opening {
            demo: true,
            ..env.state.loading.asked().opening.clone()
        }));
    }
}

impl ViewportPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let frame = env.frame;
        let tool = env.state.focus.tool;
        if let Some(absent) = env.state.loading.absent() {
            widgets::coloured(ui, BAD, &format!("It cannot be shown just now: {}.", absent.cause));
            widgets::hint(ui, "It comes back as it was, once its file is mended or opened again.");
            if ui.button("Show the menu instead").clicked() {
                env.send(Command::BackToMenu);
            }
            return;
        }
        if env.moment.is_some() && !env.machine.has_menu() {
            return no_menu_ui(ui, env);
        }
        self.toolbar_ui(ui, env);
        match env.object().and_then(|object| Some((object, object.terrain()?))) {
            Some((object, terrain)) => node::controls_ui(ui, env, object, terrain),
            None => object::texture_source_ui(ui, env),
        }
        versions::edits_ui(ui, env);
        overlaying::controls_ui(ui, env);
        let space = (ui.available_size() - vec2(0.0, widgets::ROW)).max(vec2(16.0, 16.0));
        let (area, response) = ui.allocate_exact_size(space, Sense::CLICK | Sense::DRAG);
        let response = widgets::named(response, "The picture");
        object::fill_the_pane(ui, env, area);
        let size = frame.options.size;
        let is_flat = frame.options.orbit.is_none();
        let nudges = ui.input(|input| input.modifiers.shift)
            && env.state.reference().is_some()
            && env.has_aid(Aid::Overlay);
        let pans = is_flat
            && (!response.dragged_by(PointerButton::Primary) || (tool == Tool::Inspect && !nudges));
        if !is_flat {
            self.pan_zoom = PanZoom::default();
        }
        let map = Map {
            rect: self.pan_zoom.place(
                ui,
                &response,
                vec2(size[0] as f32, size[1] as f32),
                is_flat,
                pans,
            ),
            size,
            letterbox: frame.letterbox(),
        };
        #[cfg(test)]
        self.map.replace(map);

        let painter = ui.painter_at(area);
        let crisp = map.zoom() * ui.pixels_per_point() >= 2.0;
        let other = versions::texture(ui, env, crisp);
        picture_ui(ui, &painter, env, map, crisp);
        versions::paint(ui, &painter, env, map, other);
        // A still picture over a menu in use looks like a fault.
        if env.has_aid(Aid::Overlay) && !env.is_in_play() {
            reference_ui(ui, &painter, env, map, crisp);
        }
        self.overlays_ui(ui, &painter.with_clip_rect(map.rect), env, map);
        node::labels_ui(ui, &painter, env, map);
        object::captions_ui(ui, &painter, env);
        toolbar::chips_ui(ui, env, area);
        match tool {
            _ if nudges && (tool == Tool::Inspect || !is_flat) => tools::nudge(env, &response, map),
            _ if !is_flat => tools::orbit(ui, env, &response, map),
            Tool::Inspect => {}
            Tool::Play => tools::play(ui, env, &response, map),
            Tool::Ruler => tools::measure(ui, env, &response, map),
        }
        if !env.is_in_play() {
            tools::pick(ui, env, &response, map);
        }
        let under = response
            .hover_pos()
            .filter(|_| !response.dragged())
            .and_then(|pointer| Some((pointer, pixel::history(frame, map.pixel(pointer)?).ok()?)));
        if let Some((pointer, history)) = &under {
            object::vertex_ui(ui, &painter, env, map, *pointer, history);
        }
        let line = under.map(|(pointer, history)| readout(env, map, pointer, &history));
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), widgets::ROW - 4.0), Sense::hover());
        widgets::text_in(
            ui,
            ui.painter(),
            rect,
            line.as_deref().unwrap_or_else(|| usage(env)),
            widgets::DIM,
            false,
        );
    }
}

fn readout(env: &Env, map: Map, pointer: Pos2, history: &pixel::History) -> String {
    let [x, y] = history.pixel;
    let mut line = format!("pixel {x}, {y}");
    if env.frame.options.orbit.is_none() {
        let ui = map.ui(pointer);
        let units = env.frame.scale.world_from_ui(map.ui(pointer));
        line += &format!(
            "  ·  interface {:.1}, {:.1}  ·  units {:.3}, {:.3}",
            ui.0.x, ui.0.y, units.x, units.y
        );
    }
    if let Some(layer) = history.picked() {
        line += &format!("  ·  {}", layer.draw);
        if layer.mesh.is_some() {
            line += &format!(" {}", layer.owner());
        }
        let texture = env.frame.draw(&layer.draw).and_then(|draw| draw.binding.file.as_ref());
        if let Some(texture) = texture.filter(|_| env.object().is_some()) {
            line += &format!("  ·  {}", texture.name);
        }
    }
    line
}

fn usage(env: &Env) -> &'static str {
    match env.state.focus.tool {
        _ if env.state.edit_box().is_some() => {
            "Letters go to the name box, as in the game. Drag the hero to turn him."
        }
        _ if env.frame.options.orbit.is_some() => {
            "Drag to orbit, right-drag to pan, wheel to zoom, click to pick."
        }
        Tool::Inspect => "Click to pick, wheel to zoom, drag to pan.",
        Tool::Ruler => "Drag to measure; hold Alt not to snap. Click a part for its box.",
        Tool::Play if env.moment.is_some_and(|moment| moment.input_locked) => {
            "Input is locked until the panels land."
        }
        Tool::Play if env.widgets().is_empty() => {
            "This screen has no widgets. Use \"Go to…\" above, or press B to boot."
        }
        Tool::Play => "Use the menu as in the game. B boots it.",
    }
}
