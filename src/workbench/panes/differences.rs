//! What differs from the other version, as a list within Archives.

use super::Env;
use crate::modding::diff::Change;
use crate::modding::other_version::OtherVersion;
use crate::sources::file_name;
use crate::workbench::command::Command;
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, BAD, Columns, GOOD, picked};
use egui::Ui;

const COLUMNS: Columns<2> = Columns([("", Fill), ("", Right(58.0))]);
const MOST_DETAILS: usize = 200;

pub fn show(ui: &mut Ui, env: &mut Env, other: &OtherVersion, is_wanted: impl Fn(&str) -> bool) {
    let diff = &other.diff;
    ui.label(widgets::legible(ui, &format!("Other version: {}. {}", other.name, diff.sentence())));
    if !diff.menu.is_empty() {
        let rows = env.machine.file.rows().filter(|row| diff.menu.contains(&row.id().to_string()));
        widgets::choice(
            ui,
            "Where the menu looks different",
            220.0,
            format!("The menu differs in {}", crate::units::counted(diff.menu.len(), "place")),
            |ui| {
                for row in rows {
                    if ui.button(widgets::legible(ui, &row.title())).clicked() {
                        env.send(Command::Run(crate::machine::route::Route::of_row(row)));
                    }
                }
            },
        );
    }
    if let Some(change) = env.preview.last_file.and_then(|id| other.change_of(id)) {
        egui::Panel::bottom("difference").frame(egui::Frame::new()).resizable(false).show(
            ui,
            |ui| {
                egui::ScrollArea::vertical().max_height(110.0).show(ui, |ui| {
                    let summary = Some(&change.summary).filter(|_| change.details.is_empty());
                    change
                        .details
                        .iter()
                        .take(MOST_DETAILS)
                        .chain(summary)
                        .for_each(|line| widgets::hint(ui, line));
                });
            },
        );
    }
    let files = Vec::from_iter(diff.files.iter().filter(|file| is_wanted(&file.path)));
    if files.is_empty() && !diff.files.is_empty() {
        widgets::hint(ui, "None of them fits the filter above.");
    }
    widgets::rows(ui, "files that differ", files.len(), None, |ui, index| {
        let file = files[index];
        let colour = match file.change {
            Change::Added => Some(GOOD),
            Change::Removed => Some(BAD),
            Change::Changed => None,
        };
        let style = picked(file.files[1].is_some() && file.files[1] == env.preview.last_file)
            .colour(colour);
        let word = if file.moved_from.is_some() { "moved" } else { file.change.word() };
        let row = COLUMNS.row(ui, style, [env.machine.short(file_name(&file.path)), word]);
        if row
            .on_hover_text(widgets::legible(ui, &format!("{}: {}", file.path, file.summary)))
            .clicked()
        {
            let gone = || Command::Say(format!("Only the other version has {}.", file.path));
            env.send(file.files[1].map_or_else(gone, Command::ShowFile));
        }
    });
}
