//! A screenshot or a film over the picture, and the changes that it calls for.

mod decisions;
mod list;
mod overlay;
mod placing;
mod proposals;
mod recording;

use super::Env;
use crate::matching::Matched;
use crate::workbench::command::{Command, PaneButton};
use crate::workbench::job_result::JobKind;
use crate::workbench::jobs::Same;
use crate::workbench::state::EntryId;
use crate::workbench::widgets::{self, Changed};
use egui::Ui;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Overlay,
    Proposals,
}

#[derive(Default)]
pub struct ReferencePane {
    tab: Tab,
    overlay: overlay::OverlayTab,
    proposals: proposals::ProposalsTab,
    list: list::ReferenceList,
    /// Whether a match runs, its results, and the reference that is shown.
    seen: Changed<(bool, Same<Matched>, Option<EntryId>)>,
}

impl ReferencePane {
    /// Results come to the front, and give way to a reference that has none.
    fn follow_the_news(&mut self, env: &Env) {
        let state = env.state;
        let is_matching = state.jobs.is_running(JobKind::Match);
        let entry = state.reference_entry();
        let news = (
            is_matching,
            state.matched().map(Same::of).unwrap_or_default(),
            entry.map(|entry| entry.id),
        );
        if self.seen.to(&news) {
            let entry = entry.or(state.references.last_used());
            let has_moves = entry.is_some_and(|entry| !entry.listed.moves.is_empty());
            let has_results = is_matching || state.matched().is_some() || has_moves;
            self.tab = if has_results { Tab::Proposals } else { Tab::Overlay };
        }
        if env.is_pressed(PaneButton::Fit) || env.is_pressed(PaneButton::WhichScreen) {
            self.tab = Tab::Overlay;
        } else if env.is_pressed(PaneButton::AcceptAll) {
            self.tab = Tab::Proposals;
        }
    }

    fn tabs_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        ui.selectable_value(&mut self.tab, Tab::Overlay, "Lay over");
        ui.selectable_value(&mut self.tab, Tab::Proposals, "Results");
        ui.separator();
        let button = egui::Button::new(egui::RichText::new("Match").color(egui::Color32::BLACK))
            .fill(widgets::ACCENT);
        let button = ui
            .add_enabled(env.state.reference().is_some(), button)
            .accessible_name("Match the screenshot");
        let button =
            button.on_hover_text("Find the changes that make this screen look like it (Ctrl+M)");
        if button.on_disabled_hover_text("Open a screenshot, or click one in the list").clicked() {
            env.send(Command::Match(Vec::new()));
        }
        list::naming_ui(ui, env);
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        self.follow_the_news(env);
        self.list.show(ui, env);
        ui.separator();
        // Only the menu is matched.
        if env.moment.is_none() || !env.machine.has_menu() {
            return self.overlay.show(ui, env);
        }
        widgets::toolbar(ui, |ui| self.tabs_ui(ui, env));
        match self.tab {
            Tab::Overlay => self.overlay.show(ui, env),
            Tab::Proposals => self.proposals.show(ui, env),
        }
    }
}
