//! What is missing, misspelt, misplaced or unused in a mod.

use std::path::PathBuf;

use egui::Ui;

use super::{Env, gallery};
use crate::modding::lint::{self, Fault};
use crate::sources::{Place, file_name};
use crate::workbench::command::Command;
use crate::workbench::icons;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, BAD, Columns, DIM, WARN, picked};

const COLUMNS: Columns<3> = Columns([("Kind", Left(68.0)), ("What", Fill), ("Where", Left(156.0))]);

#[derive(Default)]
pub struct LintPane {
    report: Query<PathBuf, Result<Report, String>>,
    /// The kind and text of the one cause whose places are listed.
    unfolded: Option<(Fault, String)>,
}

struct Report {
    found: lint::Lint,
    summary: String,
    causes: Vec<Cause>,
}

struct Cause {
    kind: Fault,
    /// Speaks for all its findings, and leads to the first.
    line: Line,
    /// Empty if it has only one.
    findings: Vec<Line>,
}

struct Line {
    text: String,
    at: String,
    place: Place,
}

impl Line {
    fn of(finding: &lint::Finding) -> Self {
        let file = file_name(&finding.file);
        let at = finding.line.map_or(file.into(), |line| format!("{file}:{line}"));
        Self { text: finding.message.clone(), at, place: finding.place }
    }
}

impl Cause {
    fn of(group: Vec<&lint::Finding>) -> Self {
        let several = if group.len() > 1 { &group[..] } else { &[] };
        Self {
            kind: group[0].kind,
            line: Line { text: lint::sentence(&group), ..Line::of(group[0]) },
            findings: several.iter().copied().map(Line::of).collect(),
        }
    }

    fn colour(&self) -> egui::Color32 {
        match self.kind {
            Fault::Covers => DIM,
            kind if kind.is_grave() => BAD,
            _ => WARN,
        }
    }
}

impl Report {
    fn of(found: lint::Lint) -> Self {
        let causes = found.by_cause().into_iter().map(Cause::of).collect();
        Self { summary: found.summary(), causes, found }
    }
}

impl LintPane {
    fn is_unfolded(&self, cause: &Cause) -> bool {
        self.unfolded
            .as_ref()
            .is_some_and(|(kind, text)| (*kind, text) == (cause.kind, &cause.line.text))
    }

    fn cause_ui(&mut self, ui: &mut Ui, env: &mut Env, cause: &Cause) {
        let Line { text, at, place } = &cause.line;
        let is_unfolded = self.is_unfolded(cause);
        let fold = if cause.findings.is_empty() { "" } else { icons::fold(is_unfolded) };
        let cells = [cause.kind.word(), &format!("{fold}{text}"), at];
        if COLUMNS.row(ui, picked(false).colour(cause.colour()), cells).clicked() {
            self.unfolded = (!is_unfolded).then(|| (cause.kind, text.clone()));
            env.send(Command::ShowPlace(*place));
        }
    }

    fn causes_ui(&mut self, ui: &mut Ui, env: &mut Env, causes: &[Cause]) {
        let (start, unfolded) = match causes.iter().position(|cause| self.is_unfolded(cause)) {
            Some(index) => (index + 1, &causes[index].findings[..]),
            None => (causes.len(), &[][..]),
        };
        widgets::rows(ui, "findings", causes.len() + unfolded.len(), None, |ui, index| {
            if index < start {
                self.cause_ui(ui, env, &causes[index]);
            } else if let Some(Line { text, at, place }) = unfolded.get(index - start) {
                if COLUMNS.row(ui, picked(false), ["", text, at]).clicked() {
                    env.send(Command::ShowPlace(*place));
                }
            } else {
                self.cause_ui(ui, env, &causes[index - unfolded.len()]);
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let Some(root) = env.state.focus.browse_filter.root.clone() else {
            gallery::root_ui(ui, env, "Mod to lint", "No mod");
            return env.stand_by(
                ui,
                "Open the game and then your mod's folder or tank, or choose it here.",
            );
        };
        if !env.has_all_templates(ui) {
            return;
        }
        let builder = env.builder.clone();
        let report = self.report.exact(&env.query_context, root.clone(), move |_| {
            lint::lint(&builder, &root).map(Report::of).map_err(|error| format!("{error:#}"))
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
        let Some(Ok(Report { found, causes, .. })) = report.as_deref() else { return };
        for note in &found.notes {
            ui.add(egui::Label::new(egui::RichText::new(note).weak()).truncate());
        }
        self.causes_ui(ui, env, causes);
    }
}
