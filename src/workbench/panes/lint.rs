//! What is missing, misspelt, misplaced or unused in a mod.

use std::path::PathBuf;

use egui::Ui;

use super::{Env, gallery};
use crate::probe::lint::{self, Fault};
use crate::sources::{Place, file_name};
use crate::workbench::command::Command;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, BAD, Columns, DIM, WARN, picked};

const COLUMNS: Columns<3> = Columns([("Kind", Left(68.0)), ("What", Fill), ("Where", Left(156.0))]);

#[derive(Default)]
pub struct Lint {
    report: Query<PathBuf, Result<Report, String>>,
}

struct Report {
    found: lint::Lint,
    summary: String,
    /// One for each cause: its kind, its sentence, and its first place as words and as a link.
    lines: Vec<(Fault, String, String, Place)>,
}

impl Report {
    fn of(found: lint::Lint) -> Self {
        let line = |group: Vec<&lint::Finding>| {
            let (first, file) = (group[0], file_name(&group[0].file));
            let at = first.line.map_or(file.into(), |line| format!("{file}:{line}"));
            (first.kind, lint::sentence(&group), at, first.place)
        };
        Self {
            summary: found.summary(),
            lines: found.by_cause().into_iter().map(line).collect(),
            found,
        }
    }
}

impl Lint {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let Some(root) = env.state.focus.shelf.root.clone() else {
            gallery::root_ui(ui, env, "Mod to lint", "No mod");
            return env.stand_by(
                ui,
                "Open the game and then your mod's folder or tank, or choose it here.",
            );
        };
        if !env.has_all_templates(ui) {
            return;
        }
        let stage = env.stage.clone();
        let report = self.report.exact(&env.asker, root.clone(), move |_| {
            lint::lint(&stage.machine, &root).map(Report::of).map_err(|error| format!("{error:#}"))
        });
        let report = report.or_say(ui, "Linting");
        ui.horizontal_wrapped(|ui| {
            gallery::root_ui(ui, env, "Mod to lint", "No mod");
            match report.as_deref() {
                None => {}
                Some(Err(error)) => _ = widgets::coloured(ui, BAD, error),
                Some(Ok(report)) => {
                    env.json_button(ui, "lint.json", || serde_json::json!(report.found));
                    ui.strong(&report.summary);
                }
            }
        });
        let Some(Ok(Report { found, lines, .. })) = report.as_deref() else { return };
        for note in &found.notes {
            ui.add(egui::Label::new(egui::RichText::new(note).weak()).truncate());
        }
        widgets::rows(ui, "findings", lines.len(), None, |ui, index| {
            let (kind, sentence, at, place) = &lines[index];
            let colour = match kind {
                Fault::Covers => DIM,
                _ if kind.is_grave() => BAD,
                _ => WARN,
            };
            if COLUMNS.row(ui, picked(false).colour(colour), [kind.word(), sentence, at]).clicked()
            {
                env.send(Command::ShowPlace(*place));
            }
        });
    }
}
