//! Something that we have no file for may lie over the menu: a dialog, a tooltip, a frame counter.

use crate::matching::judge::Judgement;
use crate::units::{UiPx, UiRect};

/// So many interface pixels must stay unexplained in one place, with every change made.
const LEAST_UNEXPLAINED: usize = 4800;
/// More of the frame than this is no cover, but another picture.
const MOST_COVERED: f32 = 0.7 * 800.0 * 600.0;
/// Patches this near to each other are one thing.
const GAP: f32 = 12.0;

pub fn touch(a: UiRect, b: UiRect) -> bool {
    let a = a.grown(GAP);
    a.min.0.cmple(b.max.0).all() && b.min.0.cmple(a.max.0).all()
}

/// The rect around the largest patch and all that touch it, if enough of that is unexplained.
fn joined(mut patches: Vec<(UiRect, usize)>) -> Option<UiRect> {
    patches.sort_by_key(|(_, pixels)| *pixels);
    let (mut whole, mut unexplained) = patches.pop()?;
    while let Some(index) = patches.iter().position(|(rect, _)| touch(whole, *rect)) {
        let (rect, pixels) = patches.swap_remove(index);
        whole =
            UiRect::spanning(UiPx(whole.min.0.min(rect.min.0)), UiPx(whole.max.0.max(rect.max.0)));
        unexplained += pixels;
    }
    (unexplained >= LEAST_UNEXPLAINED && whole.size().element_product() <= MOST_COVERED)
        .then_some(whole)
}

/// Where no change ends clean. A change there only fits some of what lies over the menu by chance.
pub fn of(judged: &Judgement) -> Option<UiRect> {
    let regions =
        judged.differing.iter().chain(&judged.regions).map(|region| (region.rect, region.pixels));
    let patches = regions.chain(judged.findings.iter().map(|finding| (finding.rect, 0)));
    joined(patches.collect()).filter(|_| judged.left_by_guesses >= LEAST_UNEXPLAINED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patches_that_a_change_joins_are_one_cover_and_a_far_one_is_not_in_it() {
        let rect = |edges: [f32; 4]| UiRect::from(edges);
        let (left, right) =
            (rect([100.0, 100.0, 200.0, 500.0]), rect([600.0, 100.0, 700.0, 500.0]));
        let (between, far) = (rect([200.0, 100.0, 600.0, 500.0]), rect([0.0, 0.0, 40.0, 20.0]));
        let whole = joined(vec![(left, 3000), (far, 500), (right, 2000), (between, 0)]);
        assert_eq!(whole, Some(rect([100.0, 100.0, 700.0, 500.0])));
        assert_eq!(joined(vec![(left, 3000), (right, 2000)]), None);
    }
}
