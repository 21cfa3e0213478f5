//! The changes that screenshots and films call for, to accept or reject.

use super::decisions::{Decision, Decisions, Offer};
use super::recording;
use crate::units::Secs;
use crate::workbench::panes::scope::ScopeLine;
use std::sync::Arc;

use egui::{RichText, Ui, vec2};

use crate::matching::{Matched, Proposal, Solved};
use crate::sources::game::Game;
use crate::workbench::command::{Command, FileAction};
use crate::workbench::env::Env;
use crate::workbench::job_result::JobKind;
use crate::workbench::jobs::Same;
use crate::workbench::settings::Subject;
use crate::workbench::widgets::{self, BAD, Changed, GOOD, WARN};

/// The game numbers its screenshots without end, and old ones show other things.
const NEWEST_SCREEN_SHOTS: usize = 12;

#[derive(Default)]
pub struct ProposalsTab {
    seen: Changed<Same<Matched>>,
    decisions: Decisions,
    scope: ScopeLine,
}

fn start_ui(ui: &mut Ui, env: &mut Env) {
    ui.horizontal_wrapped(|ui| {
        let has_one = env.moment.is_some() && env.state.reference().is_some();
        let button = ui.add_enabled(has_one, egui::Button::new("Match this screen"));
        if button
            .on_disabled_hover_text("Open or paste a screenshot of this screen first")
            .clicked()
        {
            env.send(Command::Match(Vec::new()));
        }
        if ui
            .button("Match a folder…")
            .on_hover_text("Finds which screen each screenshot shows, and solves them all")
            .clicked()
        {
            env.send(Command::Ask(FileAction::Screenshots));
        }
        if ui.button("Follow a recording…").clicked() {
            env.send(Command::Ask(FileAction::Open));
        }
        let games = &env.content.sources().games;
        if !games.is_empty() && ui.button("Match the newest Screen Shots").clicked() {
            let pictures: Vec<_> =
                games.iter().flat_map(Game::screen_shots).take(NEWEST_SCREEN_SHOTS).collect();
            env.send(if pictures.is_empty() {
                Command::Say("The game has taken no screenshots yet.".into())
            } else {
                Command::Match(pictures)
            });
        }
    });
}

fn verdict_ui(ui: &mut Ui, env: &mut Env, matched: &Matched) {
    for line in matched.verdict.lines() {
        ui.label(line);
    }
    ui.horizontal_wrapped(|ui| {
        let options = &env.state.project.view.options;
        let adopted = matched.verdict.supports.adopted_in(&matched.verdict.adopted_in(options));
        if env.moment.is_some()
            && adopted != *options
            && ui.button("Adopt these settings").clicked()
        {
            env.send(Command::SetRenderOptions(adopted));
        }
        if ui
            .button("Copy the report")
            .on_hover_text("Plain text for a bug tracker, with no game art")
            .clicked()
        {
            ui.ctx().copy_text(matched.report(env.machine));
            env.send(Command::Say("Copied the report.".into()));
        }
    });
}

fn go_to(env: &mut Env, solved: &Solved) {
    env.send(Command::SetReference(
        Subject::Screen(solved.row.screen().into()),
        Some(solved.reference.later_by(Secs::ZERO - solved.t.unwrap_or_default())),
    ));
    env.send(Command::Go(solved.view.route().clone(), solved.t));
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

impl ProposalsTab {
    fn proposal_ui(
        &mut self,
        ui: &mut Ui,
        env: &mut Env,
        matched: &Arc<Matched>,
        number: usize,
        proposal: &Proposal,
    ) {
        ui.add_space(4.0);
        ui.label(RichText::new(widgets::legible(ui, &proposal.sentence)).strong());
        let offer = Offer::Picture(number, proposal);
        if self.decisions.of(env, offer) != Some(Decision::Rejected) {
            crops_ui(ui, env, matched, number, proposal);
            widgets::hint(ui, &format!("Evidence: {}.", proposal.evidence));
            if !proposal.ties.is_empty() {
                widgets::coloured(
                    ui,
                    WARN,
                    &format!("The screenshot cannot tell it from: {}.", proposal.ties.join("; ")),
                );
            }
        }
        self.decisions.buttons_ui(ui, env, offer);
    }

    /// An accepted change holds for one settled screen, until it is carried further and saved.
    fn keeping_ui(&mut self, ui: &mut Ui, env: &mut Env, matched: &Matched) {
        let mut open: Vec<_> = Offer::all(matched).collect();
        let count = open.len();
        open.retain(|&offer| self.decisions.of(env, offer).is_none());
        let has_decided = open.len() < count || !matched.recordings.is_empty();
        ui.horizontal_wrapped(|ui| {
            if open.len() > 1 && ui.button(format!("Accept all {}", open.len())).clicked() {
                self.decisions.accept(env, &open);
            }
            if has_decided
                && env.state.has_unsaved_work()
                && ui.button("Save my edits").on_hover_text("To a machine file (Ctrl+S)").clicked()
            {
                env.send(Command::Save);
            }
        });
        if self.decisions.has_accepted_a_picture() {
            self.scope.show(ui, env);
        }
    }

    fn solved_ui(&mut self, ui: &mut Ui, env: &mut Env, matched: &Arc<Matched>, solved: &Solved) {
        ui.separator();
        let row = env.machine.file.row(&solved.row);
        let title = row.map_or_else(|| solved.row.to_string(), |row| env.title(row));
        if ui
            .link(widgets::legible(ui, &format!("{} shows {title}", solved.file)))
            .on_hover_text("Go to that screen")
            .clicked()
        {
            go_to(env, solved);
        }
        if solved.changes.is_empty() && solved.is_explained() {
            widgets::coloured(ui, GOOD, "It is drawn rightly as it is.");
        }
        let is_own = |proposal: &Proposal| {
            solved.changes.iter().any(|change| std::ptr::eq(change, proposal))
        };
        for (number, proposal) in
            matched.proposals().into_iter().enumerate().filter(|(_, proposal)| is_own(proposal))
        {
            self.proposal_ui(ui, env, matched, number, proposal);
        }
        if !solved.changes.is_empty() && !matched.proposals().into_iter().any(is_own) {
            widgets::hint(ui, "It needs the same as a screenshot above.");
        }
        for doubt in solved.doubts() {
            widgets::coloured(ui, WARN, &format!("{doubt}."));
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
                go_to(env, solved);
                env.send(Command::SetRuler(Some([region.rect.min, region.rect.max])));
            }
        }
        for line in &solved.allowances {
            widgets::hint(ui, &format!("{line}."));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        start_ui(ui, env);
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
        let Some(matched) = &env.state.matched else {
            return widgets::hint(
                ui,
                "From a screenshot of the game, this finds the fewest changes that make the menu look like it, and whether the game uses lighting and a depth test. From a recording, it finds the route, each clip's timing and the sounds too.",
            );
        };
        if self.seen.to(&Same::of(matched)) {
            self.decisions = Decisions::default();
        }
        widgets::scrolling(ui, |ui| {
            verdict_ui(ui, env, matched);
            self.keeping_ui(ui, env, matched);
            recording::show(ui, env, matched, &mut self.decisions);
            for solved in &matched.screenshots {
                self.solved_ui(ui, env, matched, solved);
            }
            for left_out in &matched.left_out {
                widgets::coloured(
                    ui,
                    BAD,
                    &format!("{} is left out: {}.", left_out.file, left_out.why),
                );
            }
        });
    }
}
