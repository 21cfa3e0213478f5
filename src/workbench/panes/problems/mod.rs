//! What is wrong: with what is shown, with a mod, with any open file, or with the menu.

mod list;
mod rows;

use super::{Env, gallery};
use crate::modding::lint;
use crate::project::FrameBuilder;
use crate::sources::check;
use crate::survey::audit;
use crate::workbench::command::{Command, Dialog, ProblemSource};
use crate::workbench::jobs::{Query, Same};
use crate::workbench::widgets::{self, BAD};
use egui::Ui;
use parking_lot::Mutex;
use rows::Row;
use std::path::PathBuf;
use std::sync::Arc;

const SOURCES: [(ProblemSource, &str, &str); 4] = [
    (ProblemSource::InView, "What is shown", "What went wrong in the files read so far"),
    (ProblemSource::Mod, "A mod", "Lint: what is missing or wrong in a mod"),
    (ProblemSource::Files, "Damaged files", "Read every open file, to find damaged ones"),
    (ProblemSource::Menu, "The menu", "What in the menu is missing, unused or never seen"),
];

/// What one of the checks found.
struct Report {
    summary: String,
    rows: Vec<Row>,
    notes: Vec<String>,
    has_faults: bool,
    table: Box<dyn Fn() -> serde_json::Value + Send + Sync>,
}

#[derive(Default)]
pub struct ProblemsPane {
    list: list::List,
    /// By the mod, and by how often its findings have been accepted.
    lint: Query<(PathBuf, u32), Result<Report, String>>,
    /// Outlives the sources, so that a save does not have the whole map read again.
    memory: Arc<Mutex<Option<lint::Memory>>>,
    /// The sources that a check was asked for. It reads a gigabyte, so it does not start by itself.
    checked: Option<Same<FrameBuilder>>,
    check: Query<(), Report>,
    audit: Query<(), Report>,
}

impl ProblemsPane {
    fn report_ui(&mut self, ui: &mut Ui, env: &mut Env, report: &Report, json_name: &'static str) {
        ui.horizontal_wrapped(|ui| {
            self.list.filters_ui(ui, &report.rows);
            env.offer_table(json_name, &report.table);
            ui.strong(&report.summary);
        });
        self.list.rows_ui(ui, env, &report.rows, &report.notes);
    }

    fn in_view_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        let rows: Vec<_> = env.state.problems().iter().map(Row::of_problem).collect();
        if rows.is_empty() {
            return widgets::hint(
                ui,
                "Nothing is wrong with what is shown. \"Damaged files\" reads everything.",
            );
        }
        ui.horizontal_wrapped(|ui| self.list.filters_ui(ui, &rows));
        self.list.rows_ui(ui, env, &rows, &[]);
    }

    fn lint_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        let Some(root) = env.state.focus.browse_filter.root.clone() else {
            self.memory = Arc::default();
            return widgets::hint(
                ui,
                "Open the game and then your mod's folder or tank, or choose it above.",
            );
        };
        if !env.has_all_templates(ui) {
            return;
        }
        let builder = env.builder.clone();
        let key = (root.clone(), env.state.modding.acceptances);
        let memory = self.memory.clone();
        let report = self.lint.exact(&env.query_context, key, move |progress| {
            let prefixes = &builder.machine.file.prefixes;
            let words = |error| format!("{error:#}");
            let the_mod = crate::modding::Mod::at(&builder.content, &root).map_err(words)?;
            let found = lint::lint_again(&the_mod, prefixes, &mut memory.lock(), progress)
                .map_err(words)?;
            Ok(Report {
                summary: found.summary(),
                rows: Row::of_lint(&the_mod, &found),
                notes: found.notes.clone(),
                has_faults: found.has_faults(),
                table: Box::new(move || serde_json::json!(found)),
            })
        });
        match report.or_say(ui, "Linting").as_deref() {
            None => {}
            Some(Err(error)) => _ = widgets::coloured(ui, BAD, error),
            Some(Ok(report)) => self.report_ui(ui, env, report, "lint.json"),
        }
    }

    fn pack_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        let Some(folder) = env.state.loose_mod() else { return };
        let report = self.lint.latest(&env.query_context).ready();
        let has_faults =
            report.as_deref().and_then(|report| Some(report.as_ref().ok()?.has_faults));
        let label = if has_faults == Some(true) { "Pack with its faults…" } else { "Pack…" };
        let button = ui.add_enabled(has_faults.is_some(), egui::Button::new(label));
        if button.on_hover_text("Makes a tank of this folder, for the game").clicked() {
            env.send(Command::Dialog(Some(Dialog::Pack(folder.into()))));
        }
    }

    fn check_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        if self.checked.as_ref() != Some(&env.query_context.builder) {
            widgets::hint(ui, "Unpack and parse every file in the open sources, checking CRCs.");
            let is_asked = ui.button("Check everything").clicked();
            self.checked = is_asked.then(|| env.query_context.builder.clone());
            return;
        }
        let library = env.content.library.clone();
        let report = self.check.get(&env.query_context, (), move |progress| {
            let files = check::check(&library.sources, progress).unwrap_or_default();
            Report {
                summary: check::summary(&files),
                rows: files.iter().map(Row::of_file).collect(),
                notes: Vec::new(),
                has_faults: files.iter().any(|file| file.damaged),
                table: Box::new(move || serde_json::json!({ "files": files })),
            }
        });
        match report.or_say(ui, "Checking") {
            Some(report) => self.report_ui(ui, env, &report, "check.json"),
            None if ui.button("Stop").clicked() => (self.checked, self.check) = Default::default(),
            None => {}
        }
    }

    fn audit_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        let builder = env.builder.clone();
        let report = self.audit.get(&env.query_context, (), move |_| {
            let items = audit::audit(&builder);
            let row = |item: &audit::Item| Row::of_audit(item, builder.machine.short(&item.name));
            Report {
                summary: format!("{} found in the main menu", items.len()),
                rows: items.iter().map(row).collect(),
                notes: vec![audit::SCOPE.into()],
                has_faults: false,
                table: Box::new(move || audit::table(&items)),
            }
        });
        if let Some(report) = report.or_say(ui, "Playing every row") {
            self.report_ui(ui, env, &report, "audit.json");
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let chosen = env.state.focus.problem_source;
        ui.horizontal_wrapped(|ui| {
            ui.weak("Check");
            for (source, label, tip) in SOURCES {
                if ui.selectable_label(source == chosen, label).on_hover_text(tip).clicked() {
                    env.send(Command::ListProblems(source));
                }
            }
            if chosen == ProblemSource::Mod {
                gallery::root_ui(ui, env, "Mod to lint", "No mod");
                self.pack_ui(ui, env);
            }
        });
        match chosen {
            ProblemSource::InView => self.in_view_ui(ui, env),
            ProblemSource::Mod => self.lint_ui(ui, env),
            ProblemSource::Files => self.check_ui(ui, env),
            ProblemSource::Menu => self.audit_ui(ui, env),
        }
    }
}
