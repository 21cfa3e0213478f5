//! A fault that the user's own unsaved edit made is mended by dropping that edit, not by adding more.

use super::compare;
use super::judge::Kind;
use super::proposal::Proposal;
use super::screenshot::Screenshot;
use crate::project::{FrameBuilder, Scope, View};
use crate::scene::RenderOptions;
use crate::scene::edits::Edits;

/// Each costs a painting for every proposal.
const MOST_TRIED: usize = 8;

/// All of the moves together, since several may make one fault, and then each edit alone, latest first.
fn suspects(own: &Edits) -> Vec<Edits> {
    let singly: Vec<_> = own.singly().into_iter().map(|(_, one)| one).collect();
    let mut moves = Edits::default();
    singly.iter().filter(|one| !one.order.is_empty()).for_each(|one| moves.merge(one));
    let together = (moves.order.len() > 1).then_some(moves);
    together.into_iter().chain(singly.into_iter().rev().take(MOST_TRIED)).collect()
}

/// By their places: all reorders together, since it may take several to undo one, and then each alone.
fn repairs(proposals: &[Proposal]) -> Vec<Vec<usize>> {
    let open = || (0..proposals.len()).filter(|&index| proposals[index].takes_back.is_none());
    let reorders: Vec<_> = open().filter(|&index| proposals[index].kind == Kind::Order).collect();
    let together = (reorders.len() > 1).then_some(reorders);
    together.into_iter().chain(open().map(|index| vec![index])).collect()
}

/// Replaces proposals by the dropping of an edit, wherever that leaves the picture no farther from
/// the screenshot. `options` are those that it was judged with.
pub fn prefer(
    proposals: &mut Vec<Proposal>,
    builder: &FrameBuilder,
    (view, options): (&View, &RenderOptions),
    scope: &Scope,
    shot: &Screenshot,
) {
    let score = |proposals: &[Proposal], without: &[usize], dropped: &Edits| {
        let mut view = View { options: options.clone(), ..view.clone() };
        view.overrides.edit(scope, |edits| edits.remove(dropped));
        let kept = proposals.iter().enumerate().filter(|(index, _)| !without.contains(index));
        kept.for_each(|(_, proposal)| proposal.accept(&mut view.overrides));
        builder.frame(&view).map_or(f32::MAX, |frame| compare::score(&frame, shot))
    };
    for suspect in view.overrides.edits_of(scope).map(suspects).unwrap_or_default() {
        let repairs = repairs(proposals);
        if repairs.is_empty() {
            return;
        }
        let as_proposed = score(proposals, &[], &Edits::default());
        let is_needless = |repair: &Vec<usize>| score(proposals, repair, &suspect) <= as_proposed;
        let Some(repair) = repairs.into_iter().find(is_needless) else { continue };
        for &index in repair[1..].iter().rev() {
            proposals.remove(index);
        }
        proposals[repair[0]].take_back(suspect);
    }
}
