//! Rings the widget that has the focus, for as long as the keys are what moves it.

use super::theme::{PICKED, ink_on};
use egui::{Context, Id, Key, LayerId, Order, StrokeKind};

fn memory() -> Id {
    Id::unique("is moved by keys")
}

pub fn is_by_keys(ctx: &Context) -> bool {
    ctx.data(|data| data.get_temp(memory())).unwrap_or(false)
}

/// Call at the end of each frame.
pub fn show(ctx: &Context) {
    let moves = [Key::Tab, Key::F6, Key::ArrowUp, Key::ArrowDown];
    let (keyed, pressed) = ctx.input(|input| {
        (moves.iter().any(|&key| input.key_pressed(key)), input.pointer.any_pressed())
    });
    let is_by_keys = keyed || (is_by_keys(ctx) && !pressed);
    ctx.data_mut(|data| data.insert_temp(memory(), is_by_keys));
    // Reading a response during a click would take the focus from a list that has just got it.
    let focused = ctx.memory(|memory| memory.focused()).filter(|_| is_by_keys);
    if let Some(widget) = focused.and_then(|id| ctx.read_response(id)) {
        if widget.gained_focus() {
            widget.scroll_to_me(None);
        }
        let stroke = (2.0, ink_on(ctx.theme(), PICKED));
        let painter = ctx.layer_painter(LayerId::new(Order::Tooltip, memory()));
        painter.rect_stroke(widget.interact_rect, 3.0, stroke, StrokeKind::Outside);
    }
}
