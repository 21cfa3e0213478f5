//! What can be done to one draw. Its row's buttons, its menu and the keys all send these.

use super::command::Command;
use super::state::State;
use crate::project::Overrides;
use crate::scene::edits::{Edits, Shadows};
use crate::scene::notation::Reorder;
use crate::scene::{Draw, DrawKey, Frame, Hidden, PartKey};

pub const SHADOWS: [(Shadows, &str, &str); 4] = [
    (Shadows::AsScreen, "Default", "As the machine file has them on this screen"),
    (Shadows::Under, "Under", "Each mesh's shadow before the rest of it"),
    (Shadows::Authored, "In place", "Where the mesh's file has them"),
    (Shadows::Off, "Off", "Not at all"),
];

/// Whether it would be painted, but for a solo or a stop.
pub fn is_on(draw: &Draw) -> bool {
    matches!(draw.hidden, None | Some(Hidden::NotYetPainted | Hidden::NotSolo))
}

/// With no stop.
pub fn painted_count(frame: &Frame) -> usize {
    frame
        .draws
        .iter()
        .filter(|draw| matches!(draw.hidden, None | Some(Hidden::NotYetPainted)))
        .count()
}

pub fn of_overrides(state: &State, change: impl FnOnce(&mut Overrides)) -> Command {
    let mut overrides = state.project.view.overrides.clone();
    change(&mut overrides);
    Command::Edit(overrides.into())
}

/// Of the screen, transition or object that is shown.
pub fn of_edits(state: &State, change: impl FnOnce(&mut Edits)) -> Command {
    of_overrides(state, |overrides| {
        if let Some(derived) = &state.derived {
            overrides.edit(&derived.scope, change);
        }
    })
}

pub fn toggle(state: &State, draw: &Draw) -> Command {
    of_edits(state, |edits| edits.set_visible(draw.key.clone(), !is_on(draw)))
}

pub fn toggle_solo(state: &State, key: &DrawKey) -> Command {
    of_overrides(state, |overrides| {
        if !overrides.solo.remove(key) {
            overrides.solo.insert(key.clone());
        }
    })
}

pub fn is_mesh_on(frame: &Frame, part: &PartKey) -> bool {
    frame.draws.iter().any(|draw| draw.key.part == *part && is_on(draw))
}

/// Hides all of a mesh that shows or, if none does, shows what the user hid.
pub fn toggle_mesh(state: &State, frame: &Frame, part: &PartKey) -> Command {
    let shows = !is_mesh_on(frame, part);
    let changes = |draw: &&Draw| {
        draw.key.part == *part
            && if shows { draw.hidden == Some(Hidden::ByUser) } else { is_on(draw) }
    };
    let keys = std::collections::BTreeSet::from_iter(
        frame.draws.iter().filter(changes).map(|draw| &draw.key),
    );
    of_edits(state, |edits| keys.into_iter().for_each(|key| edits.set_visible(key.clone(), shows)))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shift {
    Earlier,
    Later,
    FirstOfMesh,
    LastOfMesh,
}

impl Shift {
    pub const ALL: [(Self, &str); 4] = [
        (Self::Earlier, "Paint the draw earlier"),
        (Self::Later, "Paint the draw later"),
        (Self::FirstOfMesh, "Paint the draw first in its mesh"),
        (Self::LastOfMesh, "Paint the draw last in its mesh"),
    ];

    /// Past draws that show, since passing a hidden one changes nothing. None if it is there already.
    pub fn reorder(self, frame: &Frame, key: &DrawKey) -> Option<Reorder> {
        let (before, after) = frame.draws.split_at(frame.draw_index(key)?);
        let is_other = |draw: &&Draw| is_on(draw) && draw.key != *key;
        let is_sibling = |draw: &&Draw| is_other(draw) && draw.key.part == key.part;
        let (beside, way): (_, fn(_, _) -> _) = match self {
            Self::Earlier => (before.iter().rfind(is_other), Reorder::Before),
            Self::Later => (after.iter().find(is_other), Reorder::After),
            Self::FirstOfMesh => (before.iter().find(is_sibling), Reorder::Before),
            Self::LastOfMesh => (after.iter().rfind(is_sibling), Reorder::After),
        };
        Some(way(key.clone(), beside?.key.clone()))
    }
}

pub fn reorder(state: &State, reorder: Option<Reorder>) -> Command {
    of_edits(state, |edits| edits.order.extend(reorder))
}

pub fn authored_order(state: &State) -> Command {
    of_edits(state, |edits| (edits.authored_order, edits.order) = (true, Vec::new()))
}

pub fn reset(state: &State) -> Command {
    of_overrides(state, |overrides| {
        state.derived.iter().for_each(|derived| overrides.reset(&derived.scope))
    })
}
