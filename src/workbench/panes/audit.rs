//! What is unused, missing or never visible.

use super::Env;
use crate::machine::route::Route;
use crate::project::Selection;
use crate::survey::audit::{self, Item, Lead, Topic};
use crate::workbench::command::{Command, WindowRequest};
use crate::workbench::jobs::Query;
use crate::workbench::pane::Pane;
use crate::workbench::widgets::Width::Fill;
use crate::workbench::widgets::{self, BRASS, Columns, picked};
use egui::Ui;

const COLUMNS: Columns<2> = Columns([("", Fill), ("", Fill)]);

#[derive(Default)]
pub struct AuditPane {
    items: Query<(), Vec<Item>>,
}

impl AuditPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let builder = env.builder.clone();
        let Some(items) = self
            .items
            .get(&env.query_context, (), move |_| audit::audit(&builder))
            .or_say(ui, "Playing every row")
        else {
            return;
        };
        ui.horizontal(|ui| {
            env.json_button(ui, "audit.json", || audit::table(&items));
            widgets::hint(ui, audit::SCOPE);
        });
        let of_topic = |topic| items.iter().filter(move |item| item.topic == topic);
        let lines: Vec<_> = Topic::ALL
            .into_iter()
            .flat_map(|topic| {
                [(topic, None)]
                    .into_iter()
                    .chain(of_topic(topic).map(move |item| (topic, Some(item))))
            })
            .collect();
        widgets::rows(ui, "audit", lines.len(), None, |ui, index| {
            let (topic, Some(item)) = lines[index] else {
                COLUMNS.row(
                    ui,
                    picked(false).colour(BRASS),
                    [
                        &format!(
                            "{}: {}",
                            lines[index].0.title(),
                            of_topic(lines[index].0).count()
                        ),
                        "",
                    ],
                );
                return;
            };
            let name = if topic == Topic::MissingAsset {
                &item.name
            } else {
                env.machine.short(&item.name)
            };
            if COLUMNS.row(ui, picked(false).indent(1), [name, &item.detail]).clicked() {
                match &item.lead {
                    Lead::Nowhere => {}
                    Lead::File(id) => env.send(Command::ShowFile(*id)),
                    Lead::Plate(key, bone) => env.send(Command::Many(vec![
                        Command::Select(Selection::of(key, bone.as_deref())),
                        WindowRequest::Reveal(Pane::Why).into(),
                    ])),
                    Lead::Row(id) => {
                        if let Some(row) = env.machine.file.row(id) {
                            env.send(Command::Run(Route::of_row(row)));
                        }
                    }
                }
            }
        });
    }
}
