//! The changes that screenshots and films call for, to accept or reject.

use super::decisions::{Decision, Decisions, Offer};
use super::recording;
use crate::matching::{Matched, Proposal, Solved};
use crate::units::counted;
use crate::workbench::command::{Command, PaneButton};
use crate::workbench::env::Env;
use crate::workbench::job_result::JobKind;
use crate::workbench::jobs::Same;
use crate::workbench::panes::scope::ScopeLine;
use crate::workbench::widgets::{self, BAD, GOOD, WARN};
use egui::{Button, RichText, Ui, vec2};
use std::sync::Arc;

/// Those of older matches are forgotten.
const MOST_REMEMBERED: usize = 64;

#[derive(Default)]
pub struct ProposalsTab {
    /// The match that is shown comes last.
    decisions: Vec<(Same<Matched>, Decisions)>,
    scope: ScopeLine,
}

fn finding_ui(ui: &mut Ui, env: &Env, matched: &Matched, decisions: &Decisions) {
    let count = Offer::all(matched).count();
    let [accepted, open] = [Some(Decision::Accepted), None]
        .map(|it| Offer::all(matched).filter(|&offer| decisions.of(env, offer) == it).count());
    let (words, colour) = match count {
        _ if !matched.has_a_fit() => ("Nothing could be matched.".into(), BAD),
        0 if matched.is_all_explained() => ("It matches. No change is needed.".into(), GOOD),
        0 => ("Something differs, but no change surely explains it.".into(), WARN),
        _ if open == 0 => {
            (format!("You accepted {accepted} of {}.", counted(count, "change")), GOOD)
        }
        _ if open < count => {
            (format!("{open} of {count} changes left to decide."), egui::Color32::WHITE)
        }
        _ => (
            format!(
                "{} would make it match{}.",
                counted(count, "change"),
                if matched.is_all_explained() { "" } else { " better" }
            ),
            egui::Color32::WHITE,
        ),
    };
    ui.label(RichText::new(words).heading().color(widgets::ink(ui, colour)));
}

fn statistics_ui(ui: &mut Ui, env: &mut Env, matched: &Matched) {
    let allowances = matched.screenshots.iter().flat_map(|solved| {
        solved.allowances.iter().map(|line| format!("{}: {line}.", solved.file))
    });
    for line in matched
        .verdict
        .lines()
        .into_iter()
        .chain(env.machine.origin_of_the_configured_scale())
        .chain(allowances)
    {
        widgets::hint(ui, &line);
    }
    if ui
        .button("Copy the report")
        .on_hover_text("Plain text for a bug tracker, with no game art")
        .clicked()
    {
        ui.ctx().copy_text(matched.report(env.machine));
        env.send(Command::Say("Copied the report.".into()));
    }
}

/// What the pictures say of the scale, the lights and the depth test, where ours are otherwise.
fn settings_ui(ui: &mut Ui, env: &mut Env, matched: &Matched) {
    let options = &env.state.project.view.options;
    let adopted = matched.verdict.supports.adopted_in(&matched.verdict.adopted_in(options));
    let on = |is_on| if is_on { "on" } else { "off" };
    let differences = [
        adopted
            .scale
            .filter(|scale| (scale - env.frame.scale.0).abs() > 0.005)
            .map(|scale| format!("at {scale:.2} px per unit")),
        (adopted.lit != options.lit).then(|| format!("with the lights {}", on(adopted.lit))),
        (adopted.depth != options.depth)
            .then(|| format!("with the depth test {}", on(adopted.depth))),
    ];
    let differences = Vec::from_iter(differences.into_iter().flatten()).join(", ");
    if !differences.is_empty() {
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            ui.label(format!("It is drawn there {differences}."));
            if ui.button("Adopt these settings").clicked() {
                env.send(Command::SetRenderOptions(adopted));
            }
        });
    }
}

fn crops_ui(
    ui: &mut Ui,
    env: &mut Env,
    matched: &Arc<Matched>,
    number: usize,
    proposal: &Proposal,
) {
    let width = ((ui.available_width() - 2.0 * ui.spacing().item_spacing.x) / 3.0).min(240.0);
    ui.horizontal(|ui| {
        for (index, name) in ["before", "after", "screenshot"].into_iter().enumerate() {
            let id = env.shared.textures.get(ui.ctx(), matched, number * 3 + index, false, |_| {
                proposal.crops[index].clone()
            });
            let rect = ui.image((id, vec2(width, width * 0.75))).rect;
            widgets::tag(ui, &ui.painter_at(rect), rect.left_bottom(), name, egui::Color32::WHITE);
        }
    });
}

/// Both buttons are always there, so that a second click never lands on the other.
fn keeping_ui(ui: &mut Ui, env: &mut Env, matched: &Matched, decisions: &mut Decisions) {
    let open: Vec<_> =
        Offer::all(matched).filter(|&offer| decisions.of(env, offer).is_none()).collect();
    ui.horizontal(|ui| {
        let accept = ui.add_enabled(!open.is_empty(), Button::new("Accept all"));
        if accept.clicked() || env.is_pressed(PaneButton::AcceptAll) {
            decisions.accept(env, &open);
        }
        let save = ui.add_enabled(env.state.has_unsaved_work(), Button::new("Save my edits"));
        if save.on_hover_text("To a machine file (Ctrl+S)").clicked() {
            env.send(Command::Save);
        }
    });
    // These may lie far down the list, and the button is here.
    let overrides = &env.state.project.view.overrides;
    let costly = Vec::from_iter(open.iter().filter(|offer| offer.costs_an_edit(overrides)));
    if let Some(first) = costly.first() {
        let (count, first) = (costly.len(), first.sentence());
        widgets::coloured(ui, WARN, &format!("That undoes {count} of your own edits. {first}."));
    }
}

fn solved_ui(
    ui: &mut Ui,
    env: &mut Env,
    matched: &Arc<Matched>,
    decisions: &mut Decisions,
    index: usize,
) {
    let solved: &Solved = &matched.screenshots[index];
    ui.separator();
    let row = env.machine.file.row(&solved.row);
    let title = row.map_or_else(|| solved.row.to_string(), |row| env.title(row));
    let link = ui.link(widgets::legible(ui, &format!("{} shows {title}", solved.file)));
    if link.on_hover_text("Go to that screen").clicked() {
        env.send(Command::ShowSolved(index));
    }
    if solved.changes.is_empty() && solved.is_explained() && matched.screenshots.len() > 1 {
        widgets::coloured(ui, GOOD, "Matches.");
    }
    let is_own =
        |proposal: &Proposal| solved.changes.iter().any(|change| std::ptr::eq(change, proposal));
    for (number, proposal) in
        matched.proposals().into_iter().enumerate().filter(|(_, proposal)| is_own(proposal))
    {
        ui.add_space(4.0);
        decisions.offer_ui(ui, env, Offer::Picture(number, proposal));
        crops_ui(ui, env, matched, number, proposal);
    }
    if !solved.changes.is_empty() && !matched.proposals().into_iter().any(is_own) {
        widgets::hint(ui, "It needs the same as a screenshot above.");
    }
    for doubt in solved.doubts() {
        widgets::coloured(ui, WARN, &format!("{doubt}."));
    }
    for guess in &solved.guessed {
        let is_made = guess.is_in(&env.state.project.view.overrides);
        let button = Button::new(widgets::legible(ui, &format!("Try: {}", guess.sentence))).wrap();
        let button = ui.add_enabled(!is_made, button);
        if button.on_hover_text("Make this guess an edit of yours. Ctrl+Z takes it back").clicked()
        {
            env.edit(|overrides| guess.accept(overrides));
        }
    }
    for region in &solved.regions {
        if ui
            .link(
                RichText::new(format!(
                    "No change explains {} px at {}",
                    region.pixels, region.rect
                ))
                .color(widgets::ink(ui, WARN)),
            )
            .clicked()
        {
            env.send(Command::ShowSolved(index));
            env.send(Command::SetRuler(Some([region.rect.min, region.rect.max])));
        }
    }
}

impl ProposalsTab {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        if let Some((_, share)) = env.state.jobs.running().find(|job| job.0 == JobKind::Match) {
            ui.add(
                egui::ProgressBar::new(share)
                    .desired_height(16.0)
                    .text("Trying screens, clips, masks, order and textures"),
            );
            if ui.button("Stop").clicked() {
                env.send(Command::CancelJob(JobKind::Match));
            }
            return;
        }
        let Some(matched) = env.state.matched() else {
            let film = env.state.reference_entry().or(env.state.references.last_used());
            if let Some(film) = film.filter(|entry| !entry.listed.moves.is_empty()) {
                return widgets::scrolling(ui, |ui| {
                    recording::moves_ui(ui, env, film);
                    widgets::hint(ui, "Press Match to find again what it proposes.");
                });
            }
            return widgets::hint(
                ui,
                "From a screenshot of the game, this finds the fewest changes that make the menu look like it, and whether the game uses lighting and a depth test. From a recording, it finds the route, each clip's timing and the sounds too.",
            );
        };
        let known = self.decisions.extract_if(.., |(of, _)| *of == Same::of(matched)).next();
        self.decisions.drain(..self.decisions.len().saturating_sub(MOST_REMEMBERED));
        let (_, decisions) =
            self.decisions.push_mut(known.unwrap_or((Same::of(matched), Decisions::default())));
        finding_ui(ui, env, matched, decisions);
        keeping_ui(ui, env, matched, decisions);
        // An accepted change holds for one screen until it is carried further. This lies below the
        // rest, so that its coming moves nothing.
        if decisions.has_accepted_a_picture() {
            let panel = egui::Panel::bottom("scope of what was accepted")
                .frame(egui::Frame::new().inner_margin(2));
            panel.resizable(false).show(ui, |ui| self.scope.show(ui, env));
        }
        widgets::scrolling(ui, |ui| {
            recording::show(ui, env, matched, decisions);
            for index in 0..matched.screenshots.len() {
                solved_ui(ui, env, matched, decisions, index);
            }
            for left_out in &matched.left_out {
                widgets::coloured(
                    ui,
                    BAD,
                    &format!("{} is left out: {}.", left_out.file, left_out.why),
                );
            }
            settings_ui(ui, env, matched);
            egui::CollapsingHeader::new("Statistics")
                .show(ui, |ui| statistics_ui(ui, env, matched));
        });
    }
}
