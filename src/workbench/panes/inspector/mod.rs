//! The template of the object that is shown: its equipment, its lineage, each value, and who gave it.

mod equipment;

use super::Env;
use crate::content::equipment::Equip;
use crate::modding::definition::{self, Definition, Entry};
use crate::object::{Object, ObjectKind};
use crate::project::{Hero, Shown};
use crate::sources::file_name;
use crate::workbench::command::Command;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, ACCENT, BAD, Columns, picked};
use egui::Ui;
use std::sync::Arc;

const LINEAGE: Columns<2> = Columns([("Lineage, nearest first", Fill), ("Defined at", Fill)]);
const VALUES: Columns<3> = Columns([("", Left(112.0)), ("Value", Fill), ("Given by", Left(108.0))]);

#[derive(Default)]
pub struct InspectorPane {
    lists_all: bool,
    only_missing: bool,
    definition: Query<(Arc<str>, Equip), Result<Definition, String>>,
    equipment: equipment::Equipment,
}

fn outfit(env: &Env) -> Equip {
    match &env.state.project.view.shown {
        Shown::Object { equip, .. } => equip.clone(),
        _ => Equip::new(),
    }
}

fn buttons_ui(ui: &mut Ui, env: &mut Env, object: &Object, found: &Definition) {
    ui.horizontal_wrapped(|ui| {
        if object.kind == ObjectKind::Mesh && ui.button("Open this template").clicked() {
            env.send(Command::Show(Shown::template(&found.name)));
        }
        if env.machine.has_menu() && ui.button("Stand it in the hero window").clicked() {
            env.show_as_hero(Hero::Template { template: found.name.clone() });
        }
        if ui.button("Edit in Blender…").clicked() {
            env.send(env.state.ask_for_blender());
        }
        if ui.button("Save as a variant…").clicked() {
            env.send(Command::Dialog(Some(crate::workbench::command::Dialog::VariantName(
                found.name.to_string(),
                outfit(env),
            ))));
        }
        env.offer_table("template.json", || serde_json::json!(found));
    });
}

fn lineage_ui(ui: &mut Ui, env: &mut Env, found: &Definition) {
    LINEAGE.header(ui);
    for (name, at) in found.lineage.iter().zip(&found.defined) {
        let place = format!("{}, line {}", file_name(&at.file), at.line.unwrap_or(1));
        if LINEAGE.row(ui, picked(false).colour(ACCENT), [name, &place]).clicked() {
            env.send(Command::ShowPlace(at.place));
        }
    }
    if let Some(parent) = &found.unfollowed {
        let cells = [
            &parent.value[..],
            if parent.missing { "missing: in no source" } else { "a loop: not followed" },
        ];
        if LINEAGE.row(ui, picked(false).colour(BAD), cells).clicked() {
            env.send(Command::ShowPlace(parent.at.place));
        }
    }
}

fn value_ui(ui: &mut Ui, env: &mut Env, entry: &Entry) {
    let value =
        if entry.missing { format!("missing: {}", entry.value) } else { entry.value.clone() };
    let is_open = env
        .preview
        .text
        .as_ref()
        .is_some_and(|text| text.file == entry.at.place.file && text.line == entry.at.line);
    let response = VALUES.row(
        ui,
        picked(is_open).colour(entry.missing.then_some(BAD)),
        [&entry.what, &value, &entry.from],
    );
    if response.clicked() {
        env.send(Command::ShowPlace(entry.at.place));
    }
    if let Some(file) = entry.target {
        response.context_menu(|ui| {
            if ui.button("Show this file").clicked() {
                env.send(Command::ShowFile(file));
            }
        });
    }
}

impl InspectorPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let Some(object) = env.object() else {
            return widgets::hint(
                ui,
                "Click a template in the Objects pane to see where each of its values comes from.",
            );
        };
        let Some(template) = &object.template else {
            return widgets::hint(ui, &object.texture_sentence());
        };
        let key = (template.name().clone(), outfit(env));
        let (builder, (name, equip)) = (env.builder.clone(), key.clone());
        let define = move |_: &_| {
            definition::define(&builder.content, &name, &equip).map_err(|error| error.to_string())
        };
        let screen_name =
            template.value("common:screen_name").map(|words| format!(" ({})", words.text));
        ui.strong(widgets::legible(
            ui,
            &format!("{}{}", template.name(), screen_name.unwrap_or_default()),
        ));
        if self.equipment.show(ui, env, object, template) {
            return;
        }
        let found = self.definition.exact(&env.query_context, key, define);
        let Some(found) = found.or_say(ui, "Resolving") else { return };
        let found = match &*found {
            Ok(found) => found,
            Err(cause) => return widgets::hint(ui, cause),
        };
        buttons_ui(ui, env, object, found);
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            lineage_ui(ui, env, found);
        });
        let missing = found.values.iter().filter(|entry| entry.missing).count();
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut self.lists_all, "Every value");
            if missing > 0 && !self.lists_all {
                ui.checkbox(&mut self.only_missing, format!("Only the {missing} in no source"))
                    .on_hover_text("Lint may count fewer: it leaves out what the game itself lacks, and what may be in a tank that is not open");
            }
            ui.weak("Click a row for its line.");
        });
        let listed: Vec<_> = match (self.lists_all, self.only_missing && missing > 0) {
            (true, _) => found.all_values.iter().collect(),
            (false, only_missing) => {
                found.values.iter().filter(|entry| entry.missing || !only_missing).collect()
            }
        };
        VALUES.header(ui);
        widgets::rows(ui, "values", listed.len(), None, |ui, index| {
            value_ui(ui, env, listed[index])
        });
    }
}
