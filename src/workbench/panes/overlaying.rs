//! Lays one picture over another: a screenshot or the other version, over the viewport's or the atlas's.

use super::Env;
use crate::formats::picture::Picture;
use crate::project::Overlay;
use crate::workbench::command::{Blend, Command};
use crate::workbench::widgets;
use egui::{Color32, Painter, Rect, TextureId, Ui, pos2};

const BLINKS_PER_SECOND: f64 = 2.0;

/// For a difference, it is the picture of that.
pub struct Layer<'a> {
    pub id: TextureId,
    pub rect: Rect,
    pub uvs: Rect,
    pub name: &'a str,
}

/// Over the part of our picture that is in sight.
pub fn paint(ui: &Ui, painter: &Painter, ours: Rect, layer: &Layer, blend: Blend) {
    let area = ours.intersect(painter.clip_rect());
    let painter = painter.with_clip_rect(area);
    let name = |at, text: &str| widgets::tag(ui, &painter, at, text, Color32::WHITE);
    let image = |painter: &Painter, tint| _ = painter.image(layer.id, layer.rect, layer.uvs, tint);
    let amount = blend.amount.clamp(0.0, 1.0);
    match blend.kind {
        Overlay::Hidden => {}
        Overlay::Opacity => {
            image(&painter, Color32::WHITE.gamma_multiply(amount));
            name(ours.left_bottom(), &format!("with the {} over it", layer.name));
        }
        Overlay::Wipe => {
            let x = egui::lerp(ours.x_range(), amount);
            image(&painter.with_clip_rect(Rect::everything_right_of(x)), Color32::WHITE);
            painter.vline(x, ours.y_range(), (1.0, Color32::WHITE));
            name(pos2(x + 5.0, ours.bottom()), layer.name);
        }
        Overlay::Blink => {
            let phase = ui.input(|input| input.time) * BLINKS_PER_SECOND;
            let is_up = phase as u64 % 2 == 1;
            if is_up {
                image(&painter, Color32::WHITE);
            }
            name(ours.left_bottom(), if is_up { layer.name } else { "ours" });
            ui.ctx().request_repaint_after_secs(((1.0 - phase.fract()) / BLINKS_PER_SECOND) as f32);
        }
        Overlay::Difference => {
            image(&painter, Color32::WHITE);
            name(ours.left_bottom(), "difference: black is equal");
        }
    }
}

/// Of ours' size. Even the least difference shows.
pub fn difference(ours: &Picture, other: &Picture) -> Picture {
    const LEAST: u8 = 48;
    Picture::from_fn(ours.width, ours.height, |x, y| {
        let [a, b] =
            [ours.at(x, y), other.at(x * other.width / ours.width, y * other.height / ours.height)];
        let most = (0..4).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0);
        let level = if most == 0 { 0 } else { most.saturating_add(LEAST) };
        [level, level, level, 255]
    })
}

/// How the other version is laid over. Nothing, unless there is one.
pub fn controls_ui(ui: &mut Ui, env: &mut Env) {
    let Some(other) = env.state.other() else { return };
    let mut blend = env.state.comparison.blend;
    ui.horizontal_wrapped(|ui| {
        ui.label(widgets::legible(ui, &format!("Other version: {}", other.name)));
        let current =
            Overlay::ALL.iter().find(|(kind, _)| *kind == blend.kind).map_or("", |it| it.1);
        widgets::choice(ui, "How the other version shows", 90.0, current, |ui| {
            Overlay::ALL
                .into_iter()
                .for_each(|(kind, name)| _ = ui.selectable_value(&mut blend.kind, kind, name));
        });
        if matches!(blend.kind, Overlay::Wipe | Overlay::Opacity) {
            ui.add(egui::Slider::new(&mut blend.amount, 0.0..=1.0).show_value(false))
                .accessible_name("How much of the other version");
        }
        let mut hears = env.state.playback.hears_reference();
        if !env.derived.timeline.cues.is_empty() && ui.checkbox(&mut hears, "Hear it (H)").changed()
        {
            env.send(Command::HearReference(hears));
        }
        if ui.button("Stop").accessible_name("Stop comparing versions").clicked() {
            env.send(Command::CompareAgainst(None));
        }
    });
    if blend != env.state.comparison.blend {
        env.send(Command::BlendOther(blend));
    }
}

/// For a list that can hold only what differs.
pub fn filter_ui(ui: &mut Ui, env: &mut Env) {
    let Some(other) = env.state.other() else { return };
    let mut only = env.state.comparison.lists_only_changes;
    let checkbox = ui.checkbox(&mut only, "Only what differs");
    if checkbox
        .on_hover_text(widgets::legible(ui, &format!("From the other version: {}", other.name)))
        .changed()
    {
        env.send(Command::ListOnlyChanges(only));
    }
}
