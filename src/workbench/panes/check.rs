//! Parses every file of the open sources and lists the faults.

use super::Env;
use crate::project::FrameBuilder;
use crate::sources::check::{self, Checked, Status};
use crate::workbench::command::Command;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, BAD, Columns, WARN, picked};
use egui::Ui;

const COLUMNS: Columns<3> = Columns([("Status", Left(62.0)), ("File", Fill), ("Notes", Fill)]);

#[derive(Default)]
pub struct CheckPane {
    /// The sources that a check was asked for.
    asked: Option<Same<FrameBuilder>>,
    rows: Query<(), Vec<Checked>>,
    all: bool,
}

impl CheckPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        if self.asked.as_ref() != Some(&env.query_context.builder) {
            widgets::hint(ui, "Unpack and parse every file in the open sources, checking CRCs.");
            self.asked =
                ui.button("Check everything").clicked().then(|| env.query_context.builder.clone());
            return;
        }
        let library = env.content.library.clone();
        let Some(rows) = self
            .rows
            .get(&env.query_context, (), move |progress| {
                check::check(&library.sources, progress).unwrap_or_default()
            })
            .or_say(ui, "Checking")
        else {
            if ui.button("Stop").clicked() {
                *self = Self::default();
            }
            return;
        };
        ui.horizontal_wrapped(|ui| {
            ui.strong(check::summary(&rows));
            ui.checkbox(&mut self.all, "List the good files too");
            env.json_button(ui, "check.json", || serde_json::json!({ "files": *rows }));
        });
        let listed: Vec<_> =
            rows.iter().filter(|row| self.all || row.status <= Status::Warning).collect();
        if listed.is_empty() {
            return widgets::hint(ui, "No faults.");
        }
        COLUMNS.header(ui);
        widgets::rows(ui, "checked", listed.len(), None, |ui, index| {
            let row = listed[index];
            let style = picked(false).colour(match row.status {
                Status::Error => Some(BAD),
                Status::Warning => Some(WARN),
                Status::Ok | Status::Skipped => None,
            });
            let response = COLUMNS.row(
                ui,
                style,
                [row.status.name(), crate::sources::file_name(&row.path), &row.messages.join("; ")],
            );
            if response.clicked()
                && let Some(id) = row.file
            {
                env.send(Command::ShowFile(id));
            }
        });
    }
}
