//! Applies masks, shadow modes and reorderings to a list of draws.

use super::frame::{Draw, Hidden};
use super::syntax::{DrawKey, Reorder};
use super::view::{Edits, Overrides, Shadows};

/// Puts a draw where its mesh has it: after the last lower subset of its part, else before the first.
pub(super) fn insert_in_place(draws: &mut Vec<Draw>, draw: Draw) {
    let own = |other: &Draw| other.key.part == draw.key.part;
    let after = draws.iter().rposition(|other| own(other) && other.key.subset < draw.key.subset);
    let at =
        after.map(|index| index + 1).or_else(|| draws.iter().position(own)).unwrap_or(draws.len());
    draws.insert(at, draw);
}

/// The draws that `rank` gives a number trade places, to paint in that order.
fn sort_within(draws: &mut [Draw], by_user: bool, rank: impl Fn(&DrawKey) -> Option<usize>) {
    let places: Vec<_> =
        (0..draws.len()).filter(|&index| rank(&draws[index].key).is_some()).collect();
    let mut sorted: Vec<_> = places.iter().map(|&index| draws[index].clone()).collect();
    sorted.sort_by_key(|draw| rank(&draw.key));
    for (index, mut draw) in places.into_iter().zip(sorted) {
        draw.moved |= by_user && draw.key != draws[index].key;
        draws[index] = draw;
    }
}

fn shift(draws: &mut Vec<Draw>, key: &DrawKey, beside: &DrawKey, past: usize, by_user: bool) {
    let find = |key: &DrawKey| draws.iter().position(|draw| draw.key == *key);
    if let (Some(from), Some(to)) = (find(key), find(beside)) {
        let mut draw = draws.remove(from);
        draw.moved |= by_user;
        draws.insert((to + past - usize::from(from < to)).min(draws.len()), draw);
    }
}

fn place_shadows(draws: &mut Vec<Draw>, mode: Shadows) {
    let keys: Vec<_> =
        draws.iter().filter(|draw| draw.is_shadow).map(|draw| draw.key.clone()).collect();
    for key in keys {
        let Some(index) = draws.iter().position(|draw| draw.key == key) else { continue };
        let mut shadow = draws.remove(index);
        shadow.hidden = match (mode, shadow.hidden) {
            (Shadows::Off, None) => Some(Hidden::ShadowsOff),
            (Shadows::Under | Shadows::Authored, Some(Hidden::Masked)) => None,
            (_, unchanged) => unchanged,
        };
        let first = draws.iter().position(|draw| draw.key.part == key.part).unwrap_or(index);
        match mode {
            Shadows::Authored => insert_in_place(draws, shadow),
            Shadows::Under => draws.insert(first.min(index), shadow),
            _ => draws.insert(index, shadow),
        }
    }
}

pub(super) fn apply_edits(draws: &mut Vec<Draw>, edits: &Edits, by_user: bool) {
    if edits.authored_order {
        let mut parts: Vec<_> = draws.iter().map(|draw| draw.key.part.clone()).collect();
        parts.sort();
        parts.dedup();
        for part in parts {
            // Gathered first, so that a part's stray pass does not drag its art under another part.
            let is_own = |draw: &Draw| draw.key.part == part;
            let last = draws.iter().rposition(is_own).unwrap_or(0);
            let mut own: Vec<_> = draws.extract_if(.., |draw| is_own(draw)).collect();
            own.sort_by_key(|draw| draw.key.subset);
            let at = last + 1 - own.len();
            draws.splice(at..at, own);
        }
    }
    if edits.shadows != Shadows::AsScreen {
        place_shadows(draws, edits.shadows);
    }
    for reorder in &edits.order {
        match reorder {
            Reorder::Within(part, order) => {
                sort_within(draws, by_user, |key| {
                    order.0.iter().position(|&s| s == key.subset && key.part == *part)
                });
            }
            Reorder::Before(key, other) => shift(draws, key, other, 0, by_user),
            Reorder::After(key, other) => shift(draws, key, other, 1, by_user),
        }
    }
    for draw in draws {
        if edits.hide.contains(&draw.key) {
            draw.hidden = Some(if by_user { Hidden::ByUser } else { Hidden::Masked });
        } else if edits.show.contains(&draw.key) {
            draw.hidden = None;
        }
        if let Some(texture) = edits.textures.get(&draw.key) {
            draw.texture.tried = Some(texture.clone());
        }
    }
}

pub(super) fn apply_overrides(draws: &mut Vec<Draw>, overrides: &Overrides) {
    apply_edits(draws, &overrides.edits, true);
    if draws.iter().any(|draw| overrides.solo.contains(&draw.key)) {
        for draw in draws.iter_mut() {
            draw.hidden = if overrides.solo.contains(&draw.key) {
                None
            } else {
                draw.hidden.or(Some(Hidden::NotSolo))
            };
        }
    }
    for draw in draws
        .iter_mut()
        .filter(|draw| draw.shows())
        .skip(overrides.paint_up_to.unwrap_or(usize::MAX))
    {
        draw.hidden = Some(Hidden::NotYetPainted);
    }
}
