//! The rows of the Problems pane, alike whichever check made them.

use crate::machine::route::Route;
use crate::modding::Mod;
use crate::modding::lint::accepted::Entry;
use crate::modding::lint::{self, Finding, Lint};
use crate::object::AnimationChoice;
use crate::project::{Selection, Shown};
use crate::scene::PartKey;
use crate::sources::check::{Checked, Status};
use crate::sources::{Problem, Severity, file_name};
use crate::survey::audit::{self, Topic};
use crate::workbench::command::{Command, WindowRequest};
use crate::workbench::env::Env;
use crate::workbench::pane::Pane;
use crate::workbench::widgets::{BAD, DIM, WARN};
use egui::Color32;

pub enum Lead {
    Lint(lint::Lead),
    Audit(audit::Lead),
    Archives,
}

pub struct Row {
    pub kind: &'static str,
    pub colour: Color32,
    /// It is listed only when its kind is chosen.
    pub is_quiet: bool,
    pub text: String,
    /// A file's name, perhaps with a line.
    pub at: String,
    pub lead: Lead,
    /// Each place of a cause that has several.
    pub places: Vec<Row>,
    /// What would accept it for good.
    pub acceptance: Vec<Entry>,
    pub mending: Option<lint::Mending>,
}

impl Row {
    fn new(kind: &'static str, colour: Color32, text: String, lead: Lead) -> Self {
        let (at, places, acceptance, mending) = Default::default();
        Self { kind, colour, is_quiet: false, text, at, lead, places, acceptance, mending }
    }

    pub fn of_problem(problem: &Problem) -> Self {
        let (kind, colour) = match problem.severity {
            Severity::Error => ("error", BAD),
            Severity::Warning => ("warning", WARN),
        };
        let lead =
            problem.place.map_or(Lead::Archives, |place| Lead::Lint(lint::Lead::Place(place)));
        Self::new(kind, colour, problem.to_string(), lead)
    }

    pub fn of_file(checked: &Checked) -> Self {
        let colour = match checked.status {
            Status::Error => BAD,
            Status::Warning => WARN,
            Status::Ok | Status::Skipped => DIM,
        };
        let lead = checked.file.map_or(Lead::Archives, |id| Lead::Audit(audit::Lead::File(id)));
        Self {
            at: file_name(&checked.path).into(),
            is_quiet: checked.status > Status::Warning,
            ..Self::new(checked.status.name(), colour, checked.messages.join("; "), lead)
        }
    }

    /// `short_name` is its name without the menu's prefix.
    pub fn of_audit(item: &audit::Item, short_name: &str) -> Self {
        let is_missing = item.topic == Topic::MissingAsset;
        let (name, colour) = if is_missing { (&*item.name, BAD) } else { (short_name, WARN) };
        let text = format!("{name}: {}", item.detail);
        Self::new(item.topic.title(), colour, text, Lead::Audit(item.lead.clone()))
    }

    fn of_finding(the_mod: &Mod, finding: &Finding) -> Self {
        let colour = match finding.severity {
            lint::Severity::Fault => BAD,
            lint::Severity::Doubt => WARN,
            lint::Severity::Note => DIM,
        };
        let file = file_name(&finding.file);
        Self {
            at: finding.line.map_or(file.into(), |line| format!("{file}:{line}")),
            is_quiet: finding.severity == lint::Severity::Note,
            mending: lint::Mending::of(the_mod, finding),
            ..Self::new(
                finding.kind.word(),
                colour,
                finding.message.clone(),
                Lead::Lint(finding.lead.clone()),
            )
        }
    }

    /// One for each cause.
    pub fn of_lint(the_mod: &Mod, found: &Lint) -> Vec<Self> {
        let of_cause = |group: Vec<&Finding>| {
            let several =
                if group.len() > 1 { group.clone() } else { group[0].details.iter().collect() };
            let acceptable =
                group.iter().filter(|finding| finding.severity != lint::Severity::Note);
            Self {
                text: lint::sentence(&group),
                places: several.iter().map(|finding| Self::of_finding(the_mod, finding)).collect(),
                acceptance: acceptable.copied().map(Entry::of).collect(),
                ..Self::of_finding(the_mod, group[0])
            }
        };
        found.by_cause().into_iter().map(of_cause).collect()
    }

    pub fn command(&self, env: &Env) -> Option<Command> {
        let sources = env.content.sources();
        Some(match &self.lead {
            Lead::Archives | Lead::Lint(lint::Lead::Nowhere) => {
                WindowRequest::Reveal(Pane::Archives).into()
            }
            Lead::Lint(lint::Lead::Place(place)) => Command::ShowPlace(*place),
            Lead::Lint(lint::Lead::Changes(file)) => Command::ShowChanges(*file),
            Lead::Lint(lint::Lead::Corner { mesh, corner, bone }) => Command::Many(vec![
                Command::Show(Shown::mesh(&sources.address(*mesh))),
                Command::Select(Selection {
                    bones: vec![bone.clone()],
                    corner: Some(*corner),
                    ..Selection::of_part(&PartKey::piece(sources.stem(*mesh)))
                }),
            ]),
            Lead::Lint(lint::Lead::Clip { template, clip }) => Command::Many(vec![
                Command::Show(Shown::template(template)),
                Command::Animate(AnimationChoice::Clip(sources.address(*clip))),
            ]),
            Lead::Audit(audit::Lead::Nowhere) => return None,
            Lead::Audit(audit::Lead::File(id)) => Command::ShowFile(*id),
            Lead::Audit(audit::Lead::Plate(key, bone)) => Command::Many(vec![
                Command::Select(Selection::of(key, bone.as_deref())),
                WindowRequest::Reveal(Pane::Why).into(),
            ]),
            Lead::Audit(audit::Lead::Row(id)) => {
                Command::Run(Route::of_row(env.machine.file.row(id)?))
            }
        })
    }
}
