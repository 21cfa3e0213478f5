//! The menu bar and the status bar.

use super::actions::{Action, Group};
use super::command::{Command, FileToRead, ProblemSource, WindowRequest};
use super::icons;
use super::layout::Layout;
use super::pane::Pane;
use super::preset::Preset;
use super::state::State;
use super::widgets::{self, ACCENT, BAD, WARN};
use crate::disk;
use crate::sources::Opening;
use crate::sources::game::Edition;
use egui::{Align, Button, RichText, Ui};
use std::path::PathBuf;

fn files_ui(ui: &mut Ui, files: &[PathBuf], out: &mut Vec<Command>) {
    for path in files {
        if ui
            .button(widgets::legible(ui, &disk::file_name(path)))
            .on_hover_text(widgets::legible(ui, &path.display().to_string()))
            .clicked()
        {
            out.push(Command::Open(path.clone()));
        }
    }
}

fn other_work_ui(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let paths = state.work.of_others();
    ui.weak(if paths.is_empty() {
        "No other window has left any."
    } else {
        "From other windows and replaced views, newest first"
    });
    egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| files_ui(ui, &paths, out));
}

fn panes_ui(ui: &mut Ui, out: &mut Vec<Command>) {
    ui.set_width(390.0);
    ui.columns(3, |columns| {
        for (index, (heading, panes)) in Pane::GROUPS.into_iter().enumerate() {
            let ui = &mut columns[index % 3];
            ui.weak(heading);
            for &pane in panes {
                if ui.button(pane.title()).on_hover_text(pane.about()).clicked() {
                    out.push(WindowRequest::Reveal(pane).into());
                }
            }
            ui.add_space(8.0);
        }
    });
}

fn items_ui(ui: &mut Ui, group: Group, actions: &[Action], out: &mut Vec<Command>) {
    for action in actions.iter().filter(|action| action.group == group) {
        let keys = action.keys.map(|keys| widgets::keys_text(ui.ctx(), keys)).unwrap_or_default();
        if ui.add_enabled(action.enabled, Button::new(&action.label).shortcut_text(keys)).clicked()
        {
            out.push((action.command)());
        }
    }
}

fn menu_ui(ui: &mut Ui, group: Group, state: &State, actions: &[Action], out: &mut Vec<Command>) {
    match group {
        Group::Panes => return panes_ui(ui, out),
        Group::Layout => {
            items_ui(ui, Group::Preset, actions, out);
            ui.separator();
        }
        _ => {}
    }
    items_ui(ui, group, actions, out);
    match group {
        Group::Layout => files_ui(ui, &Layout::saved(&state.project.home), out),
        Group::File => {
            ui.menu_button("Export", |ui| items_ui(ui, Group::Export, actions, out));
            ui.add_enabled_ui(!state.project.settings.recent.is_empty(), |ui| {
                ui.menu_button("Recent", |ui| files_ui(ui, &state.project.settings.recent, out))
            });
            ui.menu_button("Other work in progress", |ui| other_work_ui(ui, state, out));
            if ui.button("Quit").clicked() {
                ui.ctx().send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
        _ => {}
    }
}

fn edition_ui(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    let Some(shown) = state.builder().and_then(|builder| builder.content.sources().edition())
    else {
        return;
    };
    ui.separator();
    for edition in [Edition::Base, Edition::Expansion] {
        let button = ui.selectable_label(edition == shown, edition.title());
        if button.on_hover_text("This install holds two games, and their menus differ").clicked() {
            out.push(Command::SetSources(Opening {
                game: Some(edition),
                ..state.loading.asked().opening.clone()
            }));
        }
    }
}

pub fn menus_ui(
    ui: &mut Ui,
    state: &State,
    actions: &[Action],
    layout: &str,
    out: &mut Vec<Command>,
) {
    egui::MenuBar::new().ui(ui, |ui| {
        for group in
            [Group::File, Group::Edit, Group::Play, Group::Panes, Group::Layout, Group::Help]
        {
            ui.menu_button(format!("{group:?}"), |ui| menu_ui(ui, group, state, actions, out));
        }
        ui.separator();
        for preset in Preset::ALL.into_iter().filter(|preset| preset.is_on_the_bar()) {
            let words = format!("{} {}", icons::of_preset(preset), preset.name());
            let button = ui.selectable_label(preset.name() == layout, words);
            if button
                .accessible_name(format!("{} layout", preset.name()))
                .on_hover_text(preset.job())
                .clicked()
            {
                out.push(WindowRequest::UseLayout(Layout::of_preset(preset)).into());
            }
        }
        edition_ui(ui, state, out);
        if state.builder().is_some_and(|builder| builder.machine.shows_demo()) {
            ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
                if ui
                    .add(
                        Button::new(
                            RichText::new("Open the real game…").color(egui::Color32::BLACK),
                        )
                        .fill(ACCENT),
                    )
                    .clicked()
                {
                    out.push(Command::AskToRead(FileToRead::Anything));
                }
                ui.add(
                    egui::Label::new(RichText::new("Demo art, not the game's").weak()).truncate(),
                );
            });
        }
    });
}

pub fn status_ui(ui: &mut Ui, state: &State, out: &mut Vec<Command>) {
    if let Some(error) = state.loading.open().and_then(|open| open.machine_error.as_ref()) {
        widgets::coloured(
            ui,
            BAD,
            &format!("The machine file does not load, so the last good one is in use. {error}"),
        );
    }
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(Align::Center), |ui| {
            let problems = state.problem_count();
            let words = if problems == 0 {
                RichText::new("No problems in view")
            } else {
                RichText::new(format!("{} Problems: {problems}", icons::WARNING))
                    .color(widgets::ink(ui, WARN))
            };
            if ui.add(Button::new(words).frame(false)).clicked() {
                out.push(Command::ListProblems(ProblemSource::InView));
                out.push(WindowRequest::Reveal(Pane::Problems).into());
            }
            if let Some(why) = state.playback.trouble() {
                widgets::coloured(ui, WARN, "No audio device")
                    .on_hover_text(format!("{why}. Everything else works, silently."));
            }
            for (job, share) in state.jobs.running() {
                if state.can_cancel(job) && ui.small_button("Cancel").clicked() {
                    out.push(Command::CancelJob(job));
                }
                ui.add(
                    egui::ProgressBar::new(share)
                        .desired_width(190.0)
                        .desired_height(16.0)
                        .text(job.label()),
                );
                ui.ctx().request_repaint_after_secs(0.1);
            }
            ui.with_layout(egui::Layout::left_to_right(Align::Center), |ui| {
                let text = match &state.notice {
                    Some(notice) if notice.is_error => {
                        RichText::new(widgets::legible(ui, &notice.text))
                            .color(widgets::ink(ui, BAD))
                    }
                    Some(notice) => RichText::new(widgets::legible(ui, &notice.text)),
                    None => RichText::new(
                        "Ctrl+K finds any command, screen, draw, bone or file. F1 lists the keys.",
                    )
                    .weak(),
                };
                ui.add(egui::Label::new(text).truncate());
            });
        });
    });
}
