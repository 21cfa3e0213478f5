//! The button in Draw order that moves and scales the selected part.

use super::Env;
use crate::scene::edits::place_of;
use crate::scene::place::PART_SCALES;
use crate::workbench::widgets;
use egui::containers::menu::{MenuButton, MenuConfig};
use egui::{DragValue, PopupCloseBehavior, Ui};

fn numbers_ui(ui: &mut Ui, env: &mut Env) {
    let selected = env.state.focus.selection.part.as_ref();
    let Some(part) = selected.and_then(|key| env.machine.part_of(key)) else {
        return widgets::hint(ui, "Pick a part of the menu first.");
    };
    let edits = env.builder.edits_for(&env.derived.scope, &env.state.project.view);
    let before = place_of(&edits, &part.key()).unwrap_or_default();
    let mut place = before;
    ui.strong(widgets::legible(ui, &format!("{} is {place}", part.spec.name)));
    ui.add(DragValue::new(&mut place.right).speed(0.1).prefix("Right: ").suffix(" px"))
        .accessible_name("Pixels to the right");
    ui.add(DragValue::new(&mut place.down).speed(0.1).prefix("Down: ").suffix(" px"))
        .accessible_name("Pixels down");
    let scale = DragValue::new(&mut place.scale)
        .speed(0.001)
        .range(PART_SCALES)
        .clamp_existing_to_range(false);
    ui.add(scale.prefix("Scale: ")).accessible_name("Scale of the part");
    if place != before {
        env.edit_draws(|edits| _ = edits.places.insert(part.key(), place));
    }
}

pub fn button_ui(ui: &mut Ui, env: &mut Env) {
    if env.moment.is_some() {
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) =
            MenuButton::new("Place…").config(stays_open).ui(ui, |ui| numbers_ui(ui, env));
        button.on_hover_text("Move or scale the selected part");
    }
}
