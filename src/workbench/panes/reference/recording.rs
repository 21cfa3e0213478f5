//! What films showed: their steps, the changes to transitions, and what is left to film.

use super::decisions::{Decision, Decisions, Offer};
use super::placing;
use crate::matching::Matched;
use crate::matching::recording::{self, Coverage};
use crate::scene::Basis;
use crate::units::counted;
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::listed::{Listed, Move};
use crate::workbench::state::Entry;
use crate::workbench::widgets::{self, WARN};
use egui::Ui;

/// They are kept with the film, and so outlive the match that found them.
pub fn moves_ui(ui: &mut Ui, env: &mut Env, entry: &Entry) {
    let Listed { reference, moves, .. } = &entry.listed;
    let name = crate::disk::file_name(&reference.path);
    let title =
        format!("{name} shows {}. Choose one, and scrub or play.", counted(moves.len(), "move"));
    ui.label(widgets::legible(ui, &title));
    let is_over = env.state.reference_entry().is_some_and(|shown| shown.id == entry.id);
    let is_shown = |seen: &&Move| is_over && Some(seen.film_at) == reference.film_at;
    ui.horizontal_wrapped(|ui| {
        for (index, seen) in moves.iter().enumerate() {
            let button =
                egui::Button::selectable(is_shown(&seen), widgets::legible(ui, &seen.title));
            if ui.add(button.frame_when_inactive(true)).clicked() {
                env.send(Command::ShowMove(entry.id, index));
            }
        }
    });
    if !is_over {
        return;
    }
    egui::CollapsingHeader::new("What was measured in this move").show(ui, |ui| {
        moves
            .iter()
            .filter(is_shown)
            .flat_map(|seen| &seen.details)
            .for_each(|line| widgets::hint(ui, line));
    });
    let mut reference = reference.clone();
    placing::blend_ui(ui, &mut reference);
    ui.horizontal(|ui| placing::hearing_ui(ui, env));
    env.edit_reference(|old| *old = reference);
}

fn changes_ui(ui: &mut Ui, env: &mut Env, matched: &Matched, decisions: &mut Decisions) {
    for (index, change) in matched.advice.changes.iter().enumerate() {
        decisions.offer_ui(ui, env, Offer::Move(index, change));
    }
    for guess in matched.advice.guesses.iter().chain(&matched.advice.unconfirmed) {
        widgets::coloured(ui, WARN, &format!("{guess}."));
    }
}

fn coverage_ui(ui: &mut Ui, env: &mut Env, matched: &Matched, decisions: &Decisions) {
    let file = &env.machine.file;
    let overrides = &env.state.project.view.overrides;
    let open: Vec<_> = Offer::all(matched)
        .filter(|&offer| decisions.of(env, offer) != Some(Decision::Accepted))
        .map(Offer::row)
        .collect();
    let mut unmarked = matched.advice.confirmed.clone();
    unmarked.retain(|id| {
        let is_marked = overrides.recorded.get(id).is_some_and(|recorded| recorded.is_confirmed);
        !is_marked
            && file.row(id).is_some_and(|row| row.basis != Basis::Recording)
            && !open.contains(&id.to_string())
    });
    if !unmarked.is_empty() {
        let names: Vec<_> = unmarked.iter().map(ToString::to_string).collect();
        // The button leads, or a long list would push it out of sight.
        ui.horizontal_wrapped(|ui| {
            if ui.button("Mark as recorded").clicked() {
                env.edit(|overrides| recording::mark(&unmarked, overrides));
            }
            ui.label(widgets::legible(ui, &format!("The film confirms {}.", names.join(", "))));
        });
    }
    let coverage = Coverage::of(file, overrides);
    let [measured, all] =
        [0, 1].map(|which| (coverage.screens[which] + coverage.transitions[which]) as f32);
    ui.label(format!("{}.", coverage.sentence()));
    ui.add(egui::ProgressBar::new(measured / all.max(1.0)).desired_height(6.0))
        .accessible_name("Measured");
    let mut once_marked = overrides.clone();
    recording::mark(&unmarked, &mut once_marked);
    for walk in Coverage::of(file, &once_marked).to_film {
        widgets::hint(ui, &format!("Still to film: {}", walk.join(" > ")));
    }
}

pub fn show(ui: &mut Ui, env: &mut Env, matched: &Matched, decisions: &mut Decisions) {
    for followed in &matched.recordings {
        ui.separator();
        let entries = env.state.references.list().into_iter();
        for entry in entries.filter(|entry| {
            entry.listed.reference.path == followed.reference.path && !entry.listed.moves.is_empty()
        }) {
            moves_ui(ui, env, entry);
        }
        for remark in followed.remarks() {
            widgets::coloured(ui, WARN, &format!("{remark}."));
        }
    }
    if !matched.recordings.is_empty() {
        changes_ui(ui, env, matched, decisions);
        ui.separator();
        coverage_ui(ui, env, matched, decisions);
    }
}
