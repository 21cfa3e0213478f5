//! What films showed: their steps, the changes to transitions, and what is left to film.

use super::decisions::{Decision, Decisions, Offer};
use super::placing;
use crate::matching::Matched;
use crate::matching::recording::{self, Coverage, Followed};
use crate::scene::Basis;
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::widgets::{self, WARN};
use egui::{RichText, Ui};

/// `film` is its place among the match's.
fn steps_ui(ui: &mut Ui, env: &mut Env, film: usize, followed: &Followed) {
    let title = format!(
        "{} shows {} move(s). Choose one, and scrub or play.",
        followed.file,
        followed.steps.len()
    );
    ui.label(widgets::legible(ui, &title));
    for remark in followed.remarks() {
        widgets::coloured(ui, WARN, &format!("{remark}."));
    }
    let shown =
        env.state.reference().filter(|shown| shown.path == followed.reference.path).cloned();
    let shown_at = shown.as_ref().and_then(|shown| shown.film_at);
    let is_shown = |step: &&_| followed.reference_for(step).film_at == shown_at;
    ui.horizontal_wrapped(|ui| {
        for (index, step) in followed.steps.iter().enumerate() {
            if ui.selectable_label(is_shown(&step), widgets::legible(ui, &step.title())).clicked() {
                env.send(Command::ShowStep { film, step: index });
            }
        }
    });
    let Some(mut reference) = shown else { return };
    for line in followed
        .steps
        .iter()
        .filter(is_shown)
        .flat_map(|step| followed.details_of(step, env.machine))
    {
        widgets::hint(ui, &line);
    }
    placing::blend_ui(ui, &mut reference);
    ui.horizontal(|ui| placing::hearing_ui(ui, env));
    env.edit_reference(|old| *old = reference);
}

fn changes_ui(ui: &mut Ui, env: &mut Env, matched: &Matched, decisions: &mut Decisions) {
    for (index, change) in matched.advice.changes.iter().enumerate() {
        ui.add_space(4.0);
        ui.label(RichText::new(widgets::legible(ui, &change.sentence)).strong());
        widgets::hint(ui, &format!("Evidence: {}.", change.evidence));
        if !change.ties.is_empty() {
            widgets::coloured(
                ui,
                WARN,
                &format!("The film cannot tell it from: {}.", change.ties.join("; ")),
            );
        }
        decisions.buttons_ui(ui, env, Offer::Move(index, change));
    }
    for guess in &matched.advice.guesses {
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
        ui.label(widgets::legible(ui, &format!("The film confirms {}.", names.join(", "))));
        if ui.button("Mark them as recorded").clicked() {
            env.edit(|overrides| recording::mark(&unmarked, overrides));
        }
    }
    let coverage = Coverage::of(file, overrides);
    let [measured, all] =
        [0, 1].map(|which| (coverage.screens[which] + coverage.transitions[which]) as f32);
    ui.label(format!("{}.", coverage.sentence()));
    ui.add(egui::ProgressBar::new(measured / all.max(1.0)).desired_height(6.0))
        .accessible_name("Measured");
    for walk in &coverage.to_film {
        widgets::hint(ui, &format!("Still to film: {}", walk.join(" > ")));
    }
}

pub fn show(ui: &mut Ui, env: &mut Env, matched: &Matched, decisions: &mut Decisions) {
    for (film, followed) in matched.recordings.iter().enumerate() {
        ui.separator();
        steps_ui(ui, env, film, followed);
    }
    if !matched.recordings.is_empty() {
        ui.separator();
        changes_ui(ui, env, matched, decisions);
        ui.separator();
        coverage_ui(ui, env, matched, decisions);
    }
}
