//! Which of the search's changes have earned being proposed. People obey a proposal, so the rest
//! are only guesses.

use super::change::{Change, Kind};
use super::evidence::Weighed;
use super::placing::{self, Standing};
use super::screening::Pick;
use super::search::{Search, Step};
use super::unexplained::Unexplained;
use crate::scene::PartKey;
use crate::scene::notation::ClipAt;
use crate::units::Fraction;
use rayon::prelude::*;

/// A change's area is clean if no more than this share of its cells is left wrong, and so many
/// times the share in the rest of the picture. Changed cells lie on edges more than most, and edges
/// cost more.
const MOST_LEFT: f32 = 0.1;
const TIMES_THE_REST: f32 = 3.0;
/// Where it changes many cells that were right anyway, this share of those that were wrong.
const MOST_LEFT_OF_THE_FAULT: f32 = 0.15;
/// And if what is unexplained in its box is at most this share of its cells.
const MOST_STRAY: f32 = 0.08;
/// Or this share, if it paints a pattern of its own. That cannot match by chance, whereas bare
/// backdrop may only mean that the part has gone elsewhere.
const MOST_STRAY_BY_A_PATTERN: f32 = 0.3;
/// By the sharpened tolerances, the right texture, pose or place leaves at most this share of a fault.
const MOST_LEFT_BY_THE_RIGHT_ONE: f32 = 0.42;
/// Less, if it changes so many cells that few of them are edges.
const MOST_LEFT_IF_WIDE: f32 = 0.25;
const WIDE: f32 = 8000.0;
/// Or, by the whole tolerances, the right offset leaves at most this share.
const MOST_LEFT_BY_A_SHIFT: f32 = 0.06;
/// Filtering alone can make small lettering look like other lettering. So a change that mends fewer
/// solid interface pixels than this must meet the bar for a faint fault.
const LEAST_SOLID_PIXELS: usize = 64;
/// While the panels fly, or its part may be in motion, that bar is so many times higher.
const TIMES_LEAST_IN_FLIGHT: f32 = 3.0;
/// And so many for a place: a few cells of a limb that moves look the same as a part that is shifted.
const TIMES_LEAST_FOR_A_PLACE: f32 = 2.0;

/// Moments of a clip that are too far from its ends to be taken for them.
const ON_THE_WAY: [f32; 3] = [0.2, 0.5, 0.8];

/// The other depth test is first tried on one row in so many.
const DEPTH_ROW_STRIDE: usize = 4;

/// A place is told from the parts that stand still, which takes at least so many others.
const LEAST_ANCHORS: usize = 2;
/// A part that is seen in fewer cells says too little of where it lies.
const LEAST_TELLING_CELLS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    Earned,
    /// It helps, but something there stays unexplained.
    Guess,
    /// What it mends is too faint to be called a fault.
    Nothing,
}

/// In cells, but for `solid_pixels`.
#[derive(Clone, Copy)]
struct Grounds {
    cells: f32,
    before: f32,
    after: f32,
    /// Unexplained in its box, and wrong there but forgiven, as a cursor is.
    stray: f32,
    forgiven: f32,
    /// The mean cost of a cell where nothing is wrong.
    usual_cost: f32,
    solid_pixels: usize,
    mends_a_faint_fault: bool,
    paints_a_pattern: bool,
    /// It is one of many textures or poses that look alike, and a closer look says that it is not the one.
    is_only_alike: bool,
    /// Its part or a panel is in motion, or may be; or it is a place, and other parts are off too, so that it may
    /// as well be they or the fit that is wrong.
    is_ambiguous: bool,
}

impl Grounds {
    fn claim(self) -> Claim {
        let left = (self.after - self.forgiven).max(0.0);
        let is_faint = self.solid_pixels < LEAST_SOLID_PIXELS && !self.mends_a_faint_fault;
        let most_left = (MOST_LEFT * self.cells).min(MOST_LEFT_OF_THE_FAULT * self.before);
        let most_stray = if self.paints_a_pattern { MOST_STRAY_BY_A_PATTERN } else { MOST_STRAY };
        let is_clean = left <= most_left + TIMES_THE_REST * self.usual_cost * self.cells
            && self.stray <= most_stray * self.cells;
        if is_faint {
            Claim::Nothing
        } else if is_clean && !self.is_ambiguous && !self.is_only_alike {
            Claim::Earned
        } else {
            Claim::Guess
        }
    }
}

/// A panel in motion means a transition, which draws other things than the screen does.
fn is_moving(search: &Search, change: &Change) -> bool {
    let is_a_panel =
        |part| search.context.builder.machine.part_of(part).is_some_and(|part| part.spec.panel);
    search.steps.iter().any(|step| matches!(&step.change, Change::Motion { part, .. } if is_a_panel(part) || change.part() == Some(part)))
}

/// Whether the clip that a part rests in looks the same on its way, as when it starts out of sight.
fn could_be_a_tail(search: &Search, index: usize) -> bool {
    let context = &search.context;
    let Change::Pose { part: key, .. } = &search.steps[index].change else { return false };
    let without = search.view_with(|other, _| other != index);
    let held = || {
        let part = context.builder.machine.part_of(key).filter(|part| !part.spec.panel)?;
        part.short_clip_name(&context.builder.frame(&without).ok()?.posed(key)?.clip.as_ref()?.name)
    };
    let Some(clip) = held() else { return false };
    let looks_the_same = |at: f32| {
        let pose = ClipAt { clip: Some(clip.clone()), at: Fraction::new(at) };
        let view = search.with(&Change::Motion { part: key.clone(), pose }, &without);
        context.estimate(&search.evaluation, &view).evidence.cells < context.grid().least()
    };
    ON_THE_WAY.into_par_iter().any(looks_the_same)
}

/// Whether the other parts vouch for the fit, so that it is `part` that has moved and not they.
/// `moved` is in interface pixels.
fn is_anchored(part: &PartKey, moved: f32, standings: &[Standing]) -> bool {
    let own_cells =
        standings.iter().find(|standing| standing.part == part).map_or(0, |own| own.cells);
    let others: Vec<_> = standings
        .iter()
        .filter(|other| other.part != part && other.cells >= LEAST_TELLING_CELLS)
        .collect();
    let still: Vec<_> = others.iter().filter(|other| other.is_still(moved)).collect();
    let is_outvoted = still.len() >= LEAST_ANCHORS && 2 * still.len() > others.len() + 1;
    let is_alone = others.len() >= LEAST_ANCHORS
        && !others.iter().any(|other| other.has_drifted(moved))
        && still.iter().any(|other| other.cells > own_cells);
    is_outvoted || is_alone
}

/// The fit and the filtering are learnt mostly from a part that fills the picture, and take up some of
/// its move. What is left is then seldom a round number, so the part does not lie still in its new place.
fn is_placed_by_halves(part: &PartKey, moved: f32, standings: &[Standing]) -> bool {
    let all: usize = standings.iter().map(|standing| standing.cells).sum();
    standings.iter().any(|own| own.part == part && 2 * own.cells > all && !own.is_still(moved))
}

fn is_unanchored(search: &Search, change: &Change) -> bool {
    let Change::Place { part, place } = change else { return false };
    // A change of scale moves each of its pixels by another distance.
    let moved = if place.scale == 1.0 { place.right.hypot(place.down) } else { 0.0 };
    let mut standings = placing::standings(&search.context, &search.evaluation);
    if is_placed_by_halves(part, moved, &standings) {
        return true;
    }
    for step in search.steps.iter().filter(|step| step.change.kind() == Kind::Place) {
        for placed in
            standings.iter_mut().filter(|standing| step.change.part() == Some(standing.part))
        {
            placed.drift = f32::MAX;
        }
    }
    !is_anchored(part, moved, &standings)
}

/// The depth test cannot be taken on the word of one part, but neither can an order that it explains.
fn could_be_the_depth_test(search: &Search, index: usize) -> bool {
    let Step { change, evidence, .. } = &search.steps[index];
    if change.kind() != Kind::Order {
        return false;
    }
    let mut flipped = search.view_with(|other, _| other != index);
    flipped.options.depth ^= true;
    let slack = evidence.plain.gain() / 4.0;
    // Most often a few rows show that it is far worse, and the depth test repaints the whole picture.
    let rows = (0..search.context.grid().height).step_by(DEPTH_ROW_STRIDE);
    let rows: Vec<_> = rows.map(|row| Pick { row, weight: 1.0 }).collect();
    let glance = search.context.estimate_on(&search.evaluation, &flipped, &rows);
    if glance.after_at_best - glance.evidence.before > slack {
        return false;
    }
    let enough = search.evaluation.total_cost() + slack;
    search
        .context
        .evaluate(&search.evaluation, flipped)
        .is_some_and(|flipped| flipped.total_cost() < enough)
}

fn is_only_alike(change: &Change, weighed: &Weighed, left: &Unexplained) -> bool {
    let most =
        if weighed.sharp.cells < WIDE { MOST_LEFT_BY_THE_RIGHT_ONE } else { MOST_LEFT_IF_WIDE };
    let is_rough = weighed.sharp.after > most * weighed.sharp.before;
    match change {
        Change::Texture { key, .. } => {
            is_rough || left.regions.iter().any(|region| region.over.as_ref() == Some(key))
        }
        // A scale has room to fit noise, so it must mend more.
        Change::Place { place, .. } if place.scale != 1.0 => {
            is_rough || weighed.plain.after > MOST_LEFT_OF_THE_FAULT * weighed.plain.before
        }
        // A rounded part's light leaves much faintly wrong, but a near miss leaves edges plainly so.
        Change::Place { .. } => {
            is_rough && weighed.plain.after > MOST_LEFT_BY_A_SHIFT * weighed.plain.before
        }
        Change::Pose { .. } | Change::Add { .. } => is_rough,
        _ => false,
    }
}

fn paints_a_pattern(change: &Change) -> bool {
    matches!(
        change,
        Change::Pose { .. }
            | Change::Add { .. }
            | Change::Place { .. }
            | Change::Mask { shows: true, .. }
    )
}

/// Or a small one. What flies is seen edge on or a little late, so there only a wide one counts.
fn mends_a_faint_fault(search: &Search, change: &Change, weighed: &Weighed) -> bool {
    let least = search.context.grid().least();
    let is_restless = change.part().is_some_and(|part| search.restless.contains(part));
    if is_restless || search.context.is_in_flight(&search.evaluation.view) {
        weighed.mends_a_faint_fault(TIMES_LEAST_IN_FLIGHT * least)
    } else if change.kind() == Kind::Place {
        weighed.mends_a_faint_fault(TIMES_LEAST_FOR_A_PLACE * least)
    } else {
        weighed.mends_a_faint_fault(least) || weighed.mends_a_small_fault(least)
    }
}

/// The places of the earned changes that do no good without the guesses, which the user will not have.
pub fn patches(search: &Search, claims: &[Claim]) -> Vec<usize> {
    let context = &search.context;
    let is_earned = |index: usize| claims[index] == Claim::Earned;
    let earned = claims.iter().any(|&claim| claim != Claim::Earned).then(|| {
        context.evaluate(&search.evaluation, search.view_with(|index, _| is_earned(index)))
    });
    let Some(earned) = earned.flatten() else { return Vec::new() };
    let is_a_patch = |&index: &usize| {
        let without = search.view_with(|other, _| other != index && is_earned(other));
        let without = context.evaluate(&earned, without);
        without.is_some_and(|without| {
            !context.weigh(&without, &earned).is_promising(context.grid().least())
        })
    };
    let is_an_edit = |&index: &usize| {
        is_earned(index) && search.steps[index].change.kind() != Kind::Circumstance
    };
    (0..claims.len()).filter(is_an_edit).filter(is_a_patch).collect()
}

/// `left` is what stays unexplained with every step made.
pub fn claim(search: &Search, index: usize, left: &Unexplained) -> Claim {
    let Step { change, evidence: weighed, .. } = &search.steps[index];
    let context = &search.context;
    let grid = context.grid();
    let evidence = weighed.telling(grid.least());
    let in_its_box = |cells: &[bool]| {
        evidence.area.cells().filter(|&cell| cells[grid.index(cell)]).count() as f32
    };
    let without = context.evaluate(&search.evaluation, search.view_with(|other, _| other != index));
    let solid_before =
        without.map_or(0.0, |without| in_its_box(&Unexplained::of(context, &without).is_wrong));
    let sound_costs =
        search.evaluation.costs.iter().zip(&left.is_wrong).filter(|(_, is_wrong)| !**is_wrong);
    let grounds = Grounds {
        cells: evidence.cells,
        before: evidence.before,
        after: weighed.plain.after,
        stray: in_its_box(&left.is_reported),
        forgiven: in_its_box(&left.is_forgiven),
        usual_cost: sound_costs.map(|(&cost, _)| context.target.plain_cost(cost)).sum::<f32>()
            / left.is_wrong.len() as f32,
        solid_pixels: grid.pixels(solid_before - in_its_box(&left.is_wrong)),
        mends_a_faint_fault: mends_a_faint_fault(search, change, weighed),
        paints_a_pattern: paints_a_pattern(change),
        is_only_alike: is_only_alike(change, weighed, left),
        is_ambiguous: is_moving(search, change)
            || search.could_be_the_mouse(index)
            || could_be_a_tail(search, index)
            || is_unanchored(search, change)
            || could_be_the_depth_test(search, index),
    };
    grounds.claim()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: Grounds = Grounds {
        cells: 1000.0,
        before: 800.0,
        after: 100.0,
        stray: 0.0,
        forgiven: 0.0,
        usual_cost: 0.01,
        solid_pixels: 2000,
        mends_a_faint_fault: false,
        paints_a_pattern: false,
        is_only_alike: false,
        is_ambiguous: false,
    };

    #[test]
    fn a_change_must_leave_its_area_about_as_clean_as_the_rest() {
        assert_eq!(
            [129.0, 131.0].map(|after| Grounds { after, ..PLAIN }.claim()),
            [Claim::Earned, Claim::Guess]
        );
        assert_eq!(
            [79.0, 81.0].map(|stray| Grounds { stray, ..PLAIN }.claim()),
            [Claim::Earned, Claim::Guess]
        );
        assert_eq!(Grounds { after: 200.0, forgiven: 100.0, ..PLAIN }.claim(), Claim::Earned);
        assert_eq!(Grounds { before: 400.0, ..PLAIN }.claim(), Claim::Guess);
        assert_eq!(
            Grounds { stray: 299.0, paints_a_pattern: true, ..PLAIN }.claim(),
            Claim::Earned
        );
        assert_eq!(Grounds { is_ambiguous: true, ..PLAIN }.claim(), Claim::Guess);
    }

    #[test]
    fn a_fault_with_few_solid_pixels_must_meet_the_bar_for_a_faint_one() {
        let claim = |(solid_pixels, mends_a_faint_fault)| {
            Grounds { solid_pixels, mends_a_faint_fault, ..PLAIN }.claim()
        };
        assert_eq!(
            [(63, false), (63, true), (64, false)].map(claim),
            [Claim::Nothing, Claim::Earned, Claim::Earned]
        );
    }

    #[test]
    fn a_texture_that_leaves_much_faintly_wrong_is_only_alike() {
        let texture = Change::Texture { key: "a:1".parse().unwrap(), name: "b".into() };
        let is_alike = |(cells, after)| {
            let mut weighed = Weighed::default();
            weighed.sharp.add((0, 0), cells, 1.0, after);
            is_only_alike(&texture, &weighed, &Unexplained::default())
        };
        assert_eq!([(100.0, 0.41), (100.0, 0.43), (WIDE, 0.26)].map(is_alike), [false, true, true]);
        assert_eq!(Grounds { is_only_alike: true, ..PLAIN }.claim(), Claim::Guess);
    }

    #[test]
    fn a_part_that_fills_the_picture_must_lie_still_in_its_new_place() {
        let [moved, other] = ["a", "b"].map(|name| name.parse::<PartKey>().unwrap());
        let is_in_doubt = |(cells, drift)| {
            let other = Standing { part: &other, cells: 1000, drift: 0.0 };
            is_placed_by_halves(&moved, 1.0, &[Standing { part: &moved, cells, drift }, other])
        };
        assert_eq!([(1100, 0.3), (1100, 0.2), (900, 0.3)].map(is_in_doubt), [true, false, false]);
    }

    #[test]
    fn a_place_needs_most_other_parts_still_or_a_larger_one_and_no_drift() {
        let [moved, other] = ["a", "b"].map(|name| name.parse::<PartKey>().unwrap());
        let is_anchored_by = |own_cells, drifts: &[f32]| {
            let others = drifts.iter().map(|&drift| Standing { part: &other, cells: 1000, drift });
            let own = Standing { part: &moved, cells: own_cells, drift: 0.0 };
            is_anchored(&moved, 1.0, &Vec::from_iter(others.chain([own])))
        };
        assert!(is_anchored_by(9000, &[0.1, 0.1]) && is_anchored_by(9000, &[0.1, 0.1, 0.1, 3.0]));
        assert!(is_anchored_by(500, &[0.1, 0.4]) && !is_anchored_by(9000, &[0.1, 0.4]));
        assert!(!is_anchored_by(500, &[0.1]) && !is_anchored_by(500, &[0.1, 0.6]));
    }
}
