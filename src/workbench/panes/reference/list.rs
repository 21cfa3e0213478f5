//! Every open screenshot and film, with what it shows.

use crate::disk;
use crate::sources::game::Game;
use crate::units::counted;
use crate::workbench::command::{Command, FileToRead};
use crate::workbench::env::Env;
use crate::workbench::icons;
use crate::workbench::jobs::Query;
use crate::workbench::listed::{Listed, Naming, Subject};
use crate::workbench::state::Entry;
use crate::workbench::widgets::Width::Fill;
use crate::workbench::widgets::{self, Changed, Columns, ROW, picked};
use egui::Ui;
use std::path::PathBuf;

const COLUMNS: Columns<2> = Columns([("", Fill), ("", Fill)]);
/// It has room for this many whatever it holds, so that opening one moves nothing.
const ROWS: f32 = 3.0;
const MOST_OFFERED: usize = 12;

#[derive(Default)]
pub struct ReferenceList {
    /// Keyed by the second, so that a picture taken a moment ago is in the list.
    screen_shots: Query<u64, Vec<PathBuf>>,
    seen: Changed<Option<usize>>,
}

fn shows(listed: &Listed) -> String {
    let name = listed.over.name();
    match listed.naming {
        _ if listed.over.is_an_object() => format!("over {name}"),
        _ if listed.is_a_film() && listed.moves.is_empty() => {
            "a film, with no moves found yet".into()
        }
        _ if listed.is_a_film() => format!("a film of {}", counted(listed.moves.len(), "move")),
        Naming::Assumed => format!("over {name}, not matched yet"),
        Naming::Found => format!("shows {name}"),
        Naming::Insisted => format!("shows {name}, as you say"),
    }
}

/// Lets the user say which screen a screenshot shows, whatever Match thinks.
fn insisting_ui(ui: &mut Ui, env: &mut Env, entry: &Entry) {
    for screen in &env.machine.file.screens {
        let over = Subject::Screen(screen.code().into());
        let is_current = entry.listed.naming == Naming::Insisted && entry.listed.over == over;
        if ui.selectable_label(is_current, widgets::legible(ui, &env.title(screen))).clicked() {
            env.send(Command::PlaceReference(entry.id, over, Naming::Insisted));
        }
    }
    if entry.listed.naming == Naming::Insisted && ui.button("Let Match decide").clicked() {
        env.send(Command::PlaceReference(entry.id, entry.listed.over.clone(), Naming::Assumed));
    }
}

fn row_ui(ui: &mut Ui, env: &mut Env, entry: &Entry, is_shown: bool) {
    let listed = &entry.listed;
    let name = disk::file_name(&listed.reference.path);
    if widgets::row_button(ui, icons::CLOSE, false, &format!("Close {name}"), "Close it").clicked()
    {
        env.send(Command::RemoveReference(entry.id));
    }
    let icon = if listed.is_a_film() { icons::CAMERA } else { icons::SCREENSHOT };
    ui.weak(icon);
    if COLUMNS.row(ui, picked(is_shown), [&name, &shows(listed)]).clicked() {
        env.send(match listed.over {
            Subject::Nothing if listed.moves.is_empty() => {
                Command::Match(vec![listed.reference.path.clone()])
            }
            Subject::Nothing => Command::ShowMove(entry.id, 0),
            _ => Command::ChooseReference(entry.id),
        });
    }
}

impl ReferenceList {
    fn screen_shots_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        // A menu keeps the width that it opened with, before the names were known.
        ui.set_min_width(260.0);
        let games = env.content.sources().games.clone();
        let second = ui.input(|input| input.time) as u64;
        let list =
            move |_: &_| games.iter().flat_map(Game::screen_shots).take(MOST_OFFERED).collect();
        let Some(paths) =
            self.screen_shots.get(&env.query_context, second, list).or_say(ui, "Looking")
        else {
            return;
        };
        ui.weak(if paths.is_empty() { "The game has taken none yet." } else { "Newest first" });
        for path in paths.iter() {
            if ui.button(widgets::legible(ui, &disk::file_name(path))).clicked() {
                env.send(Command::Open(path.clone()));
            }
        }
        if paths.len() > 1 && ui.button("Match them all").clicked() {
            env.send(Command::Match(paths.to_vec()));
        }
    }

    fn sources_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        if ui.button("Open a picture or film…").clicked() {
            env.send(Command::AskToRead(FileToRead::Anything));
        }
        if ui.button("Paste").clicked() {
            env.send(Command::ReadClipboard);
        }
        if env.moment.is_some()
            && ui
                .button("Match a folder…")
                .on_hover_text("Finds which screen each screenshot shows, and solves them all")
                .clicked()
        {
            env.send(Command::AskToRead(FileToRead::Screenshots));
        }
        if !env.content.sources().games.is_empty() {
            ui.menu_button("From Screen Shots", |ui| self.screen_shots_ui(ui, env));
        } else if env.machine.shows_demo()
            && env.moment.is_some()
            && ui.button("Use the demo's picture").clicked()
        {
            env.send(Command::DemoReference);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        widgets::toolbar(ui, |ui| self.sources_ui(ui, env));
        let entries = env.state.references.list();
        let shown = env
            .state
            .reference_entry()
            .and_then(|shown| entries.iter().position(|entry| entry.id == shown.id));
        let size = egui::vec2(ui.available_width(), ROWS * ROW + 2.0);
        ui.allocate_ui(size, |ui| {
            ui.set_min_size(size);
            if entries.is_empty() {
                let or_drop = crate::workbench::desktop::or_drop();
                return widgets::hint(ui, &format!("Open or paste a screenshot of any size, or a screen recording, to lay it over the picture.{or_drop}"));
            }
            let reveal = shown.filter(|_| self.seen.to(&shown));
            widgets::rows(ui, "screenshots and films", entries.len(), reveal, |ui, index| {
                let layout = egui::Layout::left_to_right(egui::Align::Center);
                ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), ROW), layout, |ui| row_ui(ui, env, entries[index], shown == Some(index)));
            });
        });
    }
}

/// For the screenshot that is shown.
pub fn naming_ui(ui: &mut Ui, env: &mut Env) {
    let entry = env.state.reference_entry().filter(|entry| !entry.listed.is_a_film());
    ui.add_enabled_ui(entry.is_some(), |ui| {
        widgets::choice(ui, "Insist on a screen", 112.0, "It shows…", |ui| {
            entry.into_iter().for_each(|entry| insisting_ui(ui, env, entry))
        });
    });
}
