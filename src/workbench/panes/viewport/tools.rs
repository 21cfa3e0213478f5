//! Turns the mouse on the picture into commands.

use super::{Env, Map};
use crate::inspect::{pixel, ruler, texels};
use crate::interface::{Entered, Widget, smallest_at, widget_at};
use crate::project::{MouseState, Selection};
use crate::scene::RenderOptions;
use crate::units::{UiPx, UiRect};
use crate::workbench::command::{Command, Tool};
use crate::workbench::widgets;
use egui::{Event, Key};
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
    let uv = layer.and_then(|layer| {
        Some(texels::within(layer.uv, env.frame.draw(&layer.draw)?.material.wrap))
    });
    env.select(Selection { pixel: at, uv, ..selection });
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
/// None unless the player types in an edit box, clicks a row of a list, or drags the hero.
fn entered(ui: &Ui, env: &Env, response: &Response, map: Map) -> Option<Entered> {
    const DEGREES_A_PIXEL: f32 = 0.9;
    let old = &env.state.project.view.ui_state()?.pages.entered;
    let mut new = old.clone();
    if let Some(edit_box) =
        env.state.edit_box().filter(|_| !ui.ctx().text_edit_focused() && env.state.dialog.is_none())
    {
        for event in ui.input(|input| input.events.clone()) {
            let mut text = new.texts.get(&edit_box.name).unwrap_or(&edit_box.style.text).clone();
            match event {
                Event::Text(letters) => edit_box.style.type_into(&mut text, &letters),
                Event::Key { key: Key::Backspace, pressed: true, .. } => _ = text.pop(),
                _ => continue,
            }
            new.texts.insert(edit_box.name.clone(), text);
        }
    }
    if let Some(point) = response.interact_pointer_pos().filter(|_| response.clicked()) {
        let row_of = |list: &Widget| {
            Some((list.name.clone(), env.builder.ui_assets.row_at(list, map.ui(point))?))
        };
        new.rows.extend(env.widgets().iter().find_map(row_of));
    }
    let window = env
        .moment
        .and_then(|moment| env.machine.file.screen(&moment.screen).ok()?.preview.as_ref());
    let window = env
        .widgets()
        .iter()
        .find(|widget| window.is_some_and(|name| widget.name.eq_ignore_ascii_case(name)));
    if let Some((window, origin)) = window.zip(ui.input(|input| input.pointer.press_origin()))
        && response.dragged_by(PointerButton::Primary)
        && window.rect.contains(map.ui(origin))
    {
        let across = map.ui(origin + response.drag_delta()).0.x - map.ui(origin).0.x;
        new.hero_turn = (new.hero_turn + across * DEGREES_A_PIXEL) % 360.0;
    }
    (new != *old).then_some(new)
}

pub fn play(ui: &Ui, env: &mut Env, response: &Response, map: Map) {
    let Some(view) = env.state.project.view.ui_state().map(|ui_state| &ui_state.mouse) else {
        return;
    };
    if let Some(entered) = entered(ui, env, response, map) {
        return env.send(Command::Enter(entered));
    }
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
