//! The tooltip that gives a row's text when it is cut. It waits for the end of the frame, since the
//! row's pane may give a tooltip of its own, and two would open at once.

use egui::{Context, Id, Response, Tooltip};

type Offer = Option<(Response, String)>;

pub fn offer(row: &Response, text: String) {
    row.ctx.data_mut(|data| {
        data.insert_temp::<Offer>(Id::unique("cut text"), Some((row.clone(), text)))
    });
}

pub fn show(ctx: &Context) {
    let offer = ctx.data_mut(|data| data.remove_temp::<Offer>(Id::unique("cut text")));
    if let Some((row, text)) = offer.flatten()
        && Tooltip::next_tooltip_id(ctx, row.id) == Tooltip::tooltip_id(row.id, 0)
    {
        row.on_hover_text(text);
    }
}
