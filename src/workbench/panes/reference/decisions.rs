//! Which of a match's changes the user has accepted or rejected.

use crate::matching::recording::MoveChange;
use crate::matching::{Matched, Proposal};
use crate::project::{FrameBuilder, Overrides};
use crate::units::counted;
use crate::workbench::env::Env;
use crate::workbench::icons;
use crate::workbench::jobs::Same;
use crate::workbench::widgets::{self, GOOD};
use egui::{Button, RichText, Ui};
use std::collections::{BTreeMap, BTreeSet};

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

    pub fn sentence(self) -> &'a str {
        match self {
            Self::Picture(_, proposal) => &proposal.sentence,
            Self::Move(_, change) => &change.sentence,
        }
    }

    /// With the other changes that would look the same.
    fn evidence(self) -> (&'a str, &'a [String]) {
        match self {
            Self::Picture(_, proposal) => (&proposal.evidence, &proposal.ties),
            Self::Move(_, change) => (&change.evidence, &change.ties),
        }
    }

    /// Whether it undoes or replaces an edit of the user's own.
    pub fn costs_an_edit(self, overrides: &Overrides) -> bool {
        match self {
            Self::Picture(_, proposal) => proposal.takes_back.is_some(),
            Self::Move(_, change) => change.replaces_a_sound(overrides),
        }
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
    /// Those whose evidence is unfolded.
    unfolded: BTreeSet<(bool, usize)>,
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

    fn buttons_ui(&mut self, ui: &mut Ui, env: &mut Env, offer: Offer) {
        let name = |verb: &str| format!("{verb}: {}", offer.sentence());
        match self.of(env, offer) {
            Some(Decision::Accepted) => _ = widgets::coloured(ui, GOOD, "Accepted."),
            Some(Decision::Rejected) => {
                ui.weak("Rejected.");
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
        }
    }

    /// The evidence is folded away, but for saying that there are ties.
    pub fn offer_ui(&mut self, ui: &mut Ui, env: &mut Env, offer: Offer) {
        ui.label(RichText::new(widgets::legible(ui, offer.sentence())).strong());
        let (evidence, ties) = offer.evidence();
        let is_unfolded = self.unfolded.contains(&offer.key());
        let title = match ties.len() {
            0 => format!("{} Evidence", icons::fold(is_unfolded)),
            count => format!(
                "{} Evidence, and {}",
                icons::fold(is_unfolded),
                counted(count, "lookalike")
            ),
        };
        ui.horizontal_wrapped(|ui| {
            self.buttons_ui(ui, env, offer);
            let fold = ui.add(Button::new(RichText::new(title).weak()).frame(false));
            let fold = fold.accessible_name(format!("Evidence: {}", offer.sentence()));
            if fold.clicked() && !self.unfolded.remove(&offer.key()) {
                self.unfolded.insert(offer.key());
            }
        });
        if is_unfolded {
            widgets::hint(ui, &format!("Evidence: {evidence}."));
            ties.iter()
                .for_each(|tie| widgets::hint(ui, &format!("This would look the same: {tie}.")));
        }
    }
}
