//! A screenshot or a film over the picture, and the changes that it calls for.

mod decisions;
mod overlay;
mod placing;
mod proposals;
mod recording;

use super::Env;
use crate::matching::Matched;
use crate::workbench::job_result::JobKind;
use crate::workbench::jobs::Same;
use crate::workbench::widgets::Changed;
use egui::Ui;
use std::path::PathBuf;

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
    /// A new match comes to the front, and so does a file that was opened after it.
    seen_match: Changed<(bool, Same<Matched>)>,
    seen_file: Changed<Option<PathBuf>>,
}

impl ReferencePane {
    fn follow_the_news(&mut self, env: &Env) {
        let state = env.state;
        let last_opened = state.project.settings.recent.first();
        let shown = state.reference().map(|reference| &reference.path);
        if shown.is_some() && shown == last_opened && self.seen_file.to(&shown.cloned()) {
            self.tab = Tab::Overlay;
        }
        let is_matching = state.jobs.running().any(|(job, _)| job == JobKind::Match);
        let matched = state.matched.as_ref().map(Same::of).unwrap_or_default();
        if self.seen_match.to(&(is_matching, matched)) && (is_matching || state.matched.is_some()) {
            self.tab = Tab::Proposals;
            self.seen_file.to(&last_opened.cloned());
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        self.follow_the_news(env);
        // Only the menu is matched.
        if env.object().is_some() {
            return self.overlay.show(ui, env);
        }
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.tab, Tab::Overlay, "Lay over");
            ui.selectable_value(&mut self.tab, Tab::Proposals, "Proposals");
        });
        ui.separator();
        match self.tab {
            Tab::Overlay => self.overlay.show(ui, env),
            Tab::Proposals => self.proposals.show(ui, env),
        }
    }
}
