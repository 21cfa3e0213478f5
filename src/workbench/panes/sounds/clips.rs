//! The clip catalogue: every clip of the machine, grouped by length.

use crate::project::Scrub;
use crate::survey::catalogue;
use crate::survey::receipts::Measure;
use crate::units::Secs;
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, ACCENT, Columns, DIM, picked};
use egui::Ui;

const COLUMNS: Columns<3> = Columns([("Click to play", Fill), ("", Left(56.0)), ("Used by", Fill)]);

#[derive(Default)]
pub struct ClipsTab {
    only_unused: bool,
    filter: String,
}

impl ClipsTab {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let Some(entries) = env.catalogue().or_say(ui, "Reading clips") else { return };
        if entries.is_empty() {
            return widgets::hint(ui, "The sources hold none of the menu's clips.");
        }
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.only_unused, "Unused only");
            widgets::filter_field(ui, &mut self.filter, "Filter clips");
            env.offer_table("clips.json", || serde_json::json!({ "clips": *entries }));
        });
        // Each group's heading is its first entry, with the group's size.
        let mut lines = Vec::new();
        for group in catalogue::by_length(&entries) {
            let listed: Vec<_> = group
                .iter()
                .filter(|entry| !self.only_unused || entry.used_by.is_empty())
                .filter(|entry| widgets::has_words(env.machine.short(&entry.name), &self.filter))
                .collect();
            lines.extend(listed.first().map(|first| (*first, Some(listed.len()))));
            lines.extend(listed.into_iter().map(|entry| (entry, None)));
        }
        COLUMNS.header(ui);
        widgets::rows(ui, "clips", lines.len(), None, |ui, index| {
            let (entry, heading) = lines[index];
            if let Some(count) = heading {
                COLUMNS.row(
                    ui,
                    picked(false).colour(ACCENT),
                    [&format!("{:.4} s × {count}", entry.seconds.0), "", ""],
                );
                return;
            }
            let is_shown =
                env.frame.posed.iter().any(|(_, posed)| {
                    posed.clip.as_ref().is_some_and(|clip| *clip.name == entry.name)
                });
            let used =
                if entry.used_by.is_empty() { "unused".into() } else { entry.used_by.join(", ") };
            let style = picked(is_shown).indent(1).colour(entry.used_by.is_empty().then_some(DIM));
            let response = COLUMNS.row(
                ui,
                style,
                [
                    env.machine.short(&entry.name),
                    if entry.still { "still" } else { "moving" },
                    &used,
                ],
            );
            if response.clicked() {
                let scrub = Command::Scrub(
                    Some(Scrub { part: entry.part.clone(), clip: entry.name.clone() }),
                    Some(Secs::ZERO),
                );
                env.send(Command::Many(vec![scrub, Command::SetPlaying(true)]));
            }
            env.pins(&response, || {
                vec![(
                    format!("{}: seconds", entry.name),
                    Measure::ClipLength { clip: entry.name.clone() },
                )]
            });
        });
    }
}
