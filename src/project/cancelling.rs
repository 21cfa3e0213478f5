//! Moves of draws that cancel each other leave no edit behind.

use super::{FrameBuilder, Overrides, Plan, View};
use crate::scene::DrawKey;

/// `new` is about to replace the overrides of `view`.
pub fn drop_idle_moves(builder: &FrameBuilder, plan: &Plan, view: &View, new: &mut Overrides) {
    let scope = builder.scope(plan, view);
    let moves =
        |overrides: &Overrides| overrides.edits_of(&scope).map_or(0, |edits| edits.order.len());
    let count = moves(new);
    if count <= moves(&view.overrides) {
        return;
    }
    let order = |overrides: Overrides| -> Vec<DrawKey> {
        let frame = builder.frame_on(plan, &View { overrides, ..view.clone() });
        frame.draws.into_iter().map(|draw| draw.key).collect()
    };
    let wanted = order(new.clone());
    // The last move may undo all since some point, or only make one earlier move idle.
    let tails = (0..count).map(|from| from..count);
    for needless in tails.chain((0..count - 1).map(|index| index..index + 1)) {
        let mut without = new.clone();
        without.edit(&scope, |edits| _ = edits.order.drain(needless));
        if order(without.clone()) == wanted {
            *new = without;
            return;
        }
    }
}
