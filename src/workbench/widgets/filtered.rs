//! A long list in a popup, under a field that filters it.

use super::{LIST_HEIGHT, filter_field, legible};
use egui::{Key, Modifiers, PopupCloseBehavior, Ui, vec2};

/// More than this many are found by typing.
const MOST_LISTED: usize = 300;

/// Whether `text` holds every word of `typed`, in any case.
pub fn has_words(text: &str, typed: &str) -> bool {
    let text = text.to_lowercase();
    typed.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

pub struct Filtered {
    typed: String,
    /// Enter chooses the first that is listed.
    is_entered: bool,
    matches: usize,
}

impl Filtered {
    /// Fills a popup that stays open on a click.
    pub fn show(ui: &mut Ui, name: &str, list: impl FnOnce(&mut Ui, &mut Self)) {
        let id = ui.scope_id().with("filter");
        let pass = ui.ctx().cumulative_pass_nr();
        let kept =
            ui.data(|data| data.get_temp::<(u64, String)>(id)).filter(|kept| kept.0 + 1 >= pass);
        let is_new = kept.is_none() || ui.is_sizing_pass();
        let mut typed = kept.unwrap_or_default().1;
        let is_entered = !typed.is_empty()
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        ui.set_min_width(280.0);
        let field = ui.allocate_ui(vec2(280.0, 0.0), |ui| filter_field(ui, &mut typed, name)).inner;
        if is_new || ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        ui.data_mut(|data| data.insert_temp(id, (pass, typed.clone())));
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let mut filtered = Self { typed, is_entered, matches: 0 };
        let height = LIST_HEIGHT - 40.0;
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(
            ui,
            |ui| {
                list(ui, &mut filtered);
                match filtered.matches {
                    0 if !filtered.typed.is_empty() => _ = ui.weak("Nothing matches."),
                    count if count > MOST_LISTED => {
                        _ = ui.weak(format!("{} more. Type to find them.", count - MOST_LISTED))
                    }
                    _ => {}
                }
            },
        );
    }

    /// Returns whether it was chosen.
    pub fn item(&mut self, ui: &mut Ui, is_current: bool, label: &str) -> bool {
        if !has_words(label, &self.typed) {
            return false;
        }
        self.matches += 1;
        let is_chosen = self.matches <= MOST_LISTED
            && (ui.selectable_label(is_current, legible(ui, label)).clicked()
                || std::mem::take(&mut self.is_entered));
        if is_chosen {
            ui.close();
        }
        is_chosen
    }
}

/// A drop-down list of clips, of fixed width.
pub fn filtered_choice(
    ui: &mut Ui,
    name: &str,
    width: f32,
    current: &str,
    list: impl FnOnce(&mut Ui, &mut Filtered),
) {
    let text = legible(ui, current);
    ui.allocate_ui(vec2(width, ui.spacing().interact_size.y), |ui| {
        let combo = egui::ComboBox::from_id_salt(name)
            .selected_text(text)
            .width(width)
            .height(LIST_HEIGHT)
            .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
            .truncate();
        let shown = combo.show_ui(ui, |ui| Filtered::show(ui, "Filter clips", list));
        shown.response.accessible_name(name).on_hover_text(name);
    });
}
