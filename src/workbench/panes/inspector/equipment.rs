//! What a creature wears and holds, and the list from which a slot is changed.

use crate::content::equipment::{Equip, Slot};
use crate::content::template::Template;
use crate::modding::wardrobe::{self, Fitting, Fittings};
use crate::object::{AnimationChoice, Object};
use crate::project::Shown;
use crate::workbench::command::Command;
use crate::workbench::jobs::Query;
use crate::workbench::panes::Env;
use crate::workbench::panes::thumbnails::Thumbnails;
use crate::workbench::widgets::{self, DIM, WHOLE};
use egui::{Color32, Rect, Sense, Ui, Vec2, vec2};
use std::sync::Arc;

const ROW: f32 = 52.0;

#[derive(Default)]
pub struct Equipment {
    /// The slot whose list is open.
    open: Option<Slot>,
    words: String,
    /// By wearer, body mesh, slot and words.
    fittings: Query<(Arc<str>, String, Slot, String), Fittings>,
    wearer: Query<Arc<str>, Option<String>>,
    thumbnails: Thumbnails,
}

impl Equipment {
    fn try_on_ui(&mut self, ui: &mut Ui, env: &mut Env, item: &Arc<str>, slot: Slot) {
        let (builder, name) = (env.builder.clone(), item.clone());
        let find = move |_: &_| wardrobe::wearer_for(&builder.content, &name, slot);
        let wearer = self.wearer.exact(&env.query_context, item.clone(), find);
        match wearer.or_say(ui, "Finding someone to wear it").as_deref() {
            Some(Some(wearer))
                if ui.button(widgets::legible(ui, &format!("Try it on {wearer}"))).clicked() =>
            {
                env.send(Command::Show(Shown::Object {
                    template: wearer.clone(),
                    equip: Equip::from([(slot, item.to_string())]),
                    animation: AnimationChoice::Idle,
                }));
            }
            Some(None) => _ = ui.weak("The sources have no creature with a mesh to try it on."),
            _ => {}
        }
    }

    /// True if it was clicked.
    fn row_ui(&mut self, ui: &mut Ui, fitting: &Fitting, is_worn: bool) -> bool {
        let (row, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
        let (painter, visuals) = (ui.painter(), ui.visuals());
        if is_worn {
            painter.rect_filled(row, 3.0, visuals.selection.bg_fill);
        } else if response.hovered() {
            painter.rect_filled(row, 3.0, visuals.widgets.hovered.weak_bg_fill);
        }
        let frame = Rect::from_min_size(row.min, Vec2::splat(ROW)).shrink(2.0);
        painter.rect_filled(frame, 2.0, visuals.extreme_bg_color);
        if let Some(Ok(picture)) = self.thumbnails.of(&fitting.picture) {
            painter.image(picture.id(), frame, WHOLE, Color32::WHITE);
        }
        let (above, below) = row
            .with_min_x(frame.right() + 6.0)
            .shrink2(vec2(0.0, 8.0))
            .split_top_bottom_at_fraction(0.5);
        let name = &fitting.picture.name;
        let offered = if fitting.is_offered { " (one of its own)" } else { "" };
        widgets::text_in(ui, painter, above, name, visuals.text_color(), false);
        widgets::text_in(
            ui,
            painter,
            below,
            &format!("{}{offered}", fitting.screen_name),
            DIM,
            false,
        );
        widgets::named(response, &format!("Put on {name}")).clicked()
    }

    fn list_ui(
        &mut self,
        ui: &mut Ui,
        env: &mut Env,
        object: &Object,
        wearer: &Template,
        slot: Slot,
    ) {
        ui.horizontal_wrapped(|ui| {
            for (label, item) in
                [("Nothing", Some(String::new())), ("As the template has it", None)]
            {
                if ui.button(label).clicked() {
                    env.send(Command::Equip(slot, item));
                }
            }
            if ui.button("Done").clicked() {
                self.open = None;
            }
        });
        widgets::filter_field(ui, &mut self.words, "Search the items");
        let body = object.outfit.body_mesh(wearer).unwrap_or_default();
        let key = (wearer.name().clone(), body.clone(), slot, self.words.clone());
        let (builder, wearer, words) = (env.builder.clone(), wearer.clone(), self.words.clone());
        let list = move |_: &_| wardrobe::fitting(&builder.content, &wearer, &body, slot, &words);
        let Some(found) = self.fittings.exact(&env.query_context, key, list).or_say(ui, "Listing")
        else {
            return;
        };
        match (found.items.len(), found.meshless) {
            (0, 0) => {
                return widgets::hint(
                    ui,
                    "No item for this slot matches. The game's are in Logic.dsres.",
                );
            }
            (_, 0) => {}
            (_, meshless) => {
                _ = ui.weak(format!("Not listed: {meshless} with no mesh for it in the sources."))
            }
        }
        let worn = object.outfit.item(slot).map(|item| item.name());
        ui.spacing_mut().item_spacing.y = 0.0;
        self.thumbnails.begin(ui.ctx(), env);
        let area = egui::ScrollArea::vertical().id_salt("items").auto_shrink(false);
        area.show_rows(ui, ROW, found.items.len(), |ui, rows| {
            for fitting in &found.items[rows] {
                let name = &fitting.picture.name;
                if ui.push_id(name, |ui| self.row_ui(ui, fitting, worn == Some(name))).inner {
                    env.send(Command::Equip(slot, Some(name.clone())));
                }
            }
        });
        self.thumbnails.end(env);
    }

    /// True if a slot's list is open, and has taken the rest of the pane.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        env: &mut Env,
        object: &Object,
        template: &Template,
    ) -> bool {
        if let Some(slot) = Slot::of_item(template) {
            self.try_on_ui(ui, env, template.name(), slot);
            return false;
        }
        let slots = object.slots();
        self.open.take_if(|open| !slots.contains(open));
        if slots.is_empty() {
            return false;
        }
        ui.horizontal_wrapped(|ui| {
            ui.label("Change");
            for slot in slots {
                let item = object.outfit.item(slot).map_or("empty", |item| item.name());
                let chip = egui::Button::new(slot.words()).selected(self.open == Some(slot));
                let chip = ui.add(chip).accessible_name(format!("Change the {}", slot.words()));
                if chip.on_hover_text(widgets::legible(ui, item)).clicked() {
                    self.open = Some(slot).filter(|_| self.open != Some(slot));
                    self.words.clear();
                }
            }
        });
        let Some(slot) = self.open else { return false };
        self.list_ui(ui, env, object, template, slot);
        true
    }
}
