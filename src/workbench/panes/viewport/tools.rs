//! Turns the mouse on the picture into commands.

use super::{Env, Map};
use crate::inspect::{pixel, ruler};
use crate::interface::{smallest_at, widget_at};
use crate::project::{MouseState, Selection};
use crate::scene::RenderOptions;
use crate::units::{UiPx, UiRect};
use crate::workbench::command::{Command, Tool};
use crate::workbench::widgets;
use egui::{PointerButton, Response, Ui};
use glam::Vec2;

/// In screen points.
const SNAP_REACH: f32 = 10.0;

fn vector(delta: egui::Vec2) -> Vec2 {
    Vec2::new(delta.x, delta.y)
}

pub fn pick(ui: &Ui, env: &mut Env, response: &Response, map: Map) {
    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else {
        return;
    };
    let at = map.pixel(pointer);
    let history = at.and_then(|at| pixel::history(env.frame, at).ok());
    let layer = history.as_ref().and_then(|history| history.picked());
    let mut selection =
        layer.map(|layer| Selection::of(&layer.draw, Some(&layer.bone))).unwrap_or_default();
    let old = &env.state.focus.selection;
    if ui.input(|input| input.modifiers.command) && old.part == selection.part {
        selection.bones.extend(
            old.bones
                .iter()
                .filter(|bone| layer.is_some_and(|layer| layer.bone != **bone))
                .cloned(),
        );
        selection.subset = selection.subset.filter(|_| selection.subset == old.subset);
    }
    if env.state.focus.tool == Tool::Ruler {
        let found = layer.and_then(|layer| {
            env.frame.draw(&layer.draw).map(|draw| {
                (draw, draw.posed().and_then(|posed| posed.mesh.bone_named(&layer.bone)))
            })
        });
        env.send(Command::SetRuler(
            found
                .and_then(|(draw, bone)| ruler::posed_box(env.frame, draw, bone))
                .map(|rect| [rect.min, rect.max]),
        ));
    }
    env.select(Selection { pixel: at, ..selection });
}

pub fn orbit(ui: &Ui, env: &mut Env, response: &Response, map: Map) {
    let options = &env.state.project.view.options;
    let Some(mut orbit) = options.orbit else { return };
    let drag = vector(response.drag_delta());
    if response.dragged_by(PointerButton::Primary) {
        orbit.yaw += drag.x * 0.5;
        orbit.pitch = (orbit.pitch + drag.y * 0.5).clamp(-90.0, 90.0);
    } else {
        orbit.pan += drag / map.rect.height();
    }
    if response.hovered() {
        let zoom = (orbit.zoom * widgets::wheel_factor(ui)).clamp(0.05, 200.0);
        orbit.pan *= zoom / orbit.zoom;
        orbit.zoom = zoom;
    }
    if !response.drag_delta().eq(&egui::Vec2::ZERO)
        || options.orbit.is_some_and(|old| (old.zoom - orbit.zoom).abs() > 0.0)
    {
        env.send(Command::SetRenderOptions(RenderOptions {
            orbit: Some(orbit),
            ..options.clone()
        }));
    }
}

pub fn nudge(env: &mut Env, response: &Response, map: Map) {
    let Some(shot) = env.state.screenshot().filter(|_| response.dragged_by(PointerButton::Primary))
    else {
        return;
    };
    let factor = shot.letterbox_over(env.frame).steps();
    let moved = map.ui(map.rect.min + response.drag_delta()).0 - map.ui(map.rect.min).0;
    env.edit_reference(|reference| reference.placement.offset -= moved * factor);
}

/// Hover, press and click, through the rects of the game's own interface files.
pub fn play(ui: &Ui, env: &mut Env, response: &Response, map: Map) {
    let Some(view) = env.state.project.view.ui_state().map(|ui_state| &ui_state.mouse) else {
        return;
    };
    let widgets = env.widgets();
    let under = |point: Option<egui::Pos2>| widget_at(widgets, map.ui(point?));
    let (pointer, origin, is_down) = ui.input(|input| {
        (input.pointer.hover_pos(), input.pointer.press_origin(), input.pointer.primary_down())
    });
    let hovered = under(pointer.filter(|_| response.contains_pointer()));
    // A slow or wobbly click is a drag to egui, but still a click to a player.
    let was_pressed = |name: &String| {
        view.press.as_ref() == Some(name) && response.drag_stopped_by(PointerButton::Primary)
    };
    if let Some(widget) = under(response.interact_pointer_pos())
        .filter(|widget| response.clicked() || was_pressed(&widget.name))
    {
        return env.send(Command::Click(widget.clone()));
    }
    let sample = response.interact_pointer_pos().filter(|_| response.clicked()).and_then(|point| {
        smallest_at(
            widgets.iter().filter(|widget| widget.is_filled_by_the_program()),
            map.ui(point),
        )
    });
    if let Some(widget) = sample {
        env.send(Command::Say(format!(
            "The running game fills and works {}. Here it only shows where.",
            widget.name
        )));
    }
    let hover = hovered.map(|widget| widget.name.clone());
    let press = hover.clone().filter(|_| is_down && under(origin) == hovered);
    let is_ours = response.contains_pointer()
        || ui.input(|input| input.pointer.is_moving() || !input.pointer.has_pointer());
    if is_ours && (&hover, &press) != (&view.hover, &view.press) {
        env.send(Command::Mouse(MouseState { hover, press }));
    }
}

pub fn measure(ui: &Ui, env: &mut Env, response: &Response, map: Map) {
    let ends = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos());
    let Some((from, to)) = ends.filter(|_| response.dragged_by(PointerButton::Primary)) else {
        return;
    };
    let ends = [from, to].map(|point| UiPx((map.ui(point).0 * 2.0).round() / 2.0));
    let reach = map.ui(from + egui::Vec2::X * SNAP_REACH).0.x - map.ui(from).0.x;
    match ruler::snap(env.frame, UiRect::spanning(ends[0], ends[1]), reach)
        .filter(|_| !ui.input(|input| input.modifiers.alt))
    {
        Some((key, rect)) => env.send(Command::Many(vec![
            Command::SetRuler(Some([rect.min, rect.max])),
            Command::Select(Selection::of(&key, None)),
        ])),
        None => env.send(Command::SetRuler(Some(ends))),
    }
}
