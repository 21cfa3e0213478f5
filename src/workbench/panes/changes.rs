//! Every change that the user has made, saved or not, each with a way back.

use super::Env;
use crate::project::changes::{self, Change, Standing};
use crate::workbench::command::Command;
use crate::workbench::widgets::Width::{Fill, Left, Right};
use crate::workbench::widgets::{self, ACCENT, Columns, DIM, ROW, picked};
use egui::{Button, Ui};

const COLUMNS: Columns<3> = Columns([("Where", Left(84.0)), ("What", Fill), ("", Right(56.0))]);

#[derive(Default)]
pub struct ChangesPane {}

fn row_ui(ui: &mut Ui, env: &mut Env, change: &Change) {
    let (standing, colour, about) = match change.standing {
        Standing::Unsaved => ("unsaved", Some(ACCENT), "Drop this change"),
        Standing::Saved => ("saved", None, "Take it out of the machine file now"),
        Standing::OfTheView => ("", Some(DIM), "Drop this change"),
    };
    let name = format!("Revert {}: {}", change.place, change.words);
    if ui.add(Button::new("Revert").small()).accessible_name(name).on_hover_text(about).clicked() {
        env.send(Command::Revert(change.clone()));
    }
    let row =
        COLUMNS.row(ui, picked(false).colour(colour), [&change.place, &change.words, standing]);
    if let Some(target) = env
        .machine
        .file
        .rows()
        .find(|target| row.clicked() && target.id().to_string() == change.place)
    {
        let view = crate::project::View::of_row(target);
        env.send(Command::Go(view.route().clone(), view.time));
    }
}

impl ChangesPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let list = changes::all(&env.machine.file, &env.state.project.view);
        if list.is_empty() {
            return widgets::hint(
                ui,
                "You have changed nothing. Masks, order, sounds, names and scale are listed here as you edit them.",
            );
        }
        ui.horizontal_wrapped(|ui| {
            let unsaved = list.iter().filter(|change| change.standing == Standing::Unsaved).count();
            if ui.add_enabled(unsaved > 0, Button::new("Save changes")).clicked() {
                env.send(Command::Save);
            }
            ui.weak(match unsaved {
                0 => "All is saved.".into(),
                _ => format!("{unsaved} unsaved, and kept for the next start."),
            });
        });
        widgets::rows(ui, "changes", list.len(), None, |ui, index| {
            let size = egui::vec2(ui.available_width(), ROW);
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            ui.allocate_ui_with_layout(size, layout, |ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                row_ui(ui, env, &list[index]);
            });
        });
    }
}
