//! Which of a match's changes the user has accepted or rejected.

use crate::matching::recording::MoveChange;
use crate::matching::{Matched, Proposal};
use crate::project::{FrameBuilder, Overrides};
use crate::units::counted;
use crate::workbench::env::Env;
use crate::workbench::jobs::Same;
use crate::workbench::widgets::{self, GOOD};
use egui::Ui;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Decision {
    Accepted,
    Rejected,
}

/// A change, with its place among those of its kind.
#[derive(Clone, Copy)]
pub enum Offer<'a> {
    Picture(usize, &'a Proposal),
    Move(usize, &'a MoveChange),
}

impl<'a> Offer<'a> {
    pub fn all(matched: &'a Matched) -> impl Iterator<Item = Self> {
        let of_moves = matched
            .advice
            .changes
            .iter()
            .enumerate()
            .map(|(index, change)| Self::Move(index, change));
        let of_pictures = matched.proposals().into_iter().enumerate();
        of_moves.chain(of_pictures.map(|(index, proposal)| Self::Picture(index, proposal)))
    }

    fn key(self) -> (bool, usize) {
        match self {
            Self::Picture(index, _) => (false, index),
            Self::Move(index, _) => (true, index),
        }
    }

    pub fn row(self) -> String {
        match self {
            Self::Picture(_, proposal) => proposal.row.clone(),
            Self::Move(_, change) => change.row.to_string(),
        }
    }

    fn sentence(self) -> &'a str {
        match self {
            Self::Picture(_, proposal) => &proposal.sentence,
            Self::Move(_, change) => &change.sentence,
        }
    }

    /// Folded away, but for saying that there are ties.
    pub fn evidence_ui(self, ui: &mut Ui, evidence: &str, ties: &[String]) {
        let title = match ties.len() {
            0 => "Evidence".into(),
            count => {
                format!("Evidence, and {} that would look the same", counted(count, "other change"))
            }
        };
        egui::CollapsingHeader::new(egui::RichText::new(title).weak()).id_salt(self.key()).show(
            ui,
            |ui| {
                widgets::hint(ui, &format!("Evidence: {evidence}."));
                ties.iter().for_each(|tie| widgets::hint(ui, &format!("Or: {tie}.")));
            },
        );
    }

    fn is_in(self, overrides: &Overrides) -> bool {
        match self {
            Self::Picture(_, proposal) => proposal.is_in(overrides),
            Self::Move(_, change) => change.is_in(overrides),
        }
    }

    fn accept(self, overrides: &mut Overrides) {
        match self {
            Self::Picture(_, proposal) => proposal.accept(overrides),
            Self::Move(_, change) => change.accept(overrides),
        }
    }
}

#[derive(Default)]
pub struct Decisions {
    made: BTreeMap<(bool, usize), Decision>,
    accepted_on: Same<FrameBuilder>,
}

impl Decisions {
    pub fn of(&self, env: &Env, offer: Offer) -> Option<Decision> {
        // Saving moves edits into the machine file, and so makes another builder.
        let is_undone = self.accepted_on == env.query_context.builder
            && !offer.is_in(&env.state.project.view.overrides);
        self.made
            .get(&offer.key())
            .copied()
            .filter(|&decision| decision == Decision::Rejected || !is_undone)
    }

    pub fn has_accepted_a_picture(&self) -> bool {
        self.made
            .iter()
            .any(|(&(is_a_move, _), &decision)| !is_a_move && decision == Decision::Accepted)
    }

    pub fn accept(&mut self, env: &mut Env, offers: &[Offer]) {
        env.edit(|overrides| offers.iter().for_each(|offer| offer.accept(overrides)));
        self.accepted_on = env.query_context.builder.clone();
        self.made.extend(offers.iter().map(|offer| (offer.key(), Decision::Accepted)));
    }

    pub fn buttons_ui(&mut self, ui: &mut Ui, env: &mut Env, offer: Offer) {
        let name = |verb: &str| format!("{verb}: {}", offer.sentence());
        ui.horizontal(|ui| match self.of(env, offer) {
            Some(Decision::Accepted) => _ = widgets::coloured(ui, GOOD, "Accepted."),
            Some(Decision::Rejected) => {
                ui.weak("Rejected. It is left as it was.");
                if ui.button("Think again").clicked() {
                    self.made.remove(&offer.key());
                }
            }
            None => {
                if ui.button("Accept").accessible_name(name("Accept")).clicked() {
                    self.accept(env, &[offer]);
                }
                if ui.button("Reject").accessible_name(name("Reject")).clicked() {
                    self.made.insert(offer.key(), Decision::Rejected);
                }
            }
        });
    }
}
