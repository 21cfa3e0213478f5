//! Pinned numbers and the published retail figures, rechecked against what is open.

use super::Env;
use crate::survey::receipts::{self, Outcome, Status, number};
use crate::workbench::command::{Command, FileAction};
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Left, Right};
use crate::workbench::widgets::{self, BAD, Columns, DIM, GOOD, picked};
use egui::Ui;
use std::sync::LazyLock;

const COLUMNS: Columns<5> = Columns([
    ("Receipt", Fill),
    ("Expected", Right(68.0)),
    ("Found", Right(68.0)),
    ("Basis", Left(78.0)),
    ("Status", Left(98.0)),
]);
static RETAIL: LazyLock<receipts::Receipts> =
    LazyLock::new(|| receipts::Receipts::load(None).expect("a test parses the built-in receipts"));

#[derive(Clone, Copy, Default, PartialEq)]
enum Which {
    #[default]
    Mine,
    Retail,
    Opened,
}

#[derive(Default)]
pub struct ReceiptsPane {
    which: Which,
    seen: widgets::Changed<Option<String>>,
    outcomes: Query<receipts::Receipts, Vec<Outcome>>,
}

impl ReceiptsPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let opened = env.state.project.opened_receipts.as_ref();
        if self.seen.to(&opened.map(|(name, _)| name.clone())) {
            self.which = Which::Opened;
        }
        let list = match (self.which, opened) {
            (Which::Retail, _) => &*RETAIL,
            (Which::Opened, Some((_, list))) => list,
            _ => &env.state.project.receipts,
        };
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut self.which, Which::Mine, "Mine");
            ui.selectable_value(&mut self.which, Which::Retail, "Published retail figures");
            if let Some((name, _)) = &opened {
                _ = ui.selectable_value(&mut self.which, Which::Opened, widgets::legible(ui, name));
            }
            for (label, file_action) in [
                ("Save as…", FileAction::Receipts as fn(_) -> _),
                ("Write a report…", FileAction::Report),
            ] {
                if ui.add_enabled(!list.list.is_empty(), egui::Button::new(label)).clicked() {
                    env.send(Command::Ask(file_action(list.clone())));
                }
            }
        });
        if list.list.is_empty() {
            return widgets::hint(
                ui,
                "Right-click a bone, a subset, a clip, a sound, a verdict, a score or a fit to pin its number here, with the hashes of the files it rests on.",
            );
        }
        let builder = env.builder.clone();
        let receipts = list.clone();
        let Some(outcomes) = self
            .outcomes
            .exact(&env.query_context, list.clone(), move |_| receipts.verify(&builder))
            .or_say(ui, "Checking")
        else {
            return;
        };
        ui.strong(receipts::summary(&outcomes));
        if list.retail {
            widgets::hint(
                ui,
                "These apply only to files from the original game's tanks, never to the demo or a mod.",
            );
        }
        COLUMNS.header(ui);
        widgets::rows(ui, "receipts", outcomes.len(), None, |ui, index| {
            let o = &outcomes[index];
            let (colour, status) = match o.status {
                Status::Pass => (GOOD, "pass"),
                Status::Fail => (BAD, "fail"),
                Status::NotApplicable => (DIM, "not applicable"),
            };
            let response = COLUMNS.row(
                ui,
                picked(false).colour(colour),
                [
                    &o.name,
                    &number(o.expect),
                    &o.found.map(number).unwrap_or_default(),
                    o.basis.name(),
                    status,
                ],
            );
            let response = if o.status == Status::Pass {
                response
            } else {
                response.on_hover_text(widgets::legible(ui, &o.note))
            };
            if std::ptr::eq(list, &env.state.project.receipts) {
                response.context_menu(|ui| {
                    if ui.button("Unpin").clicked() {
                        env.send(Command::Unpin(index));
                    }
                });
            }
        });
    }
}
