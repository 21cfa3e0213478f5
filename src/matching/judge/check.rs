//! The one check. People obey a proposal, so a step is one only if its area ends clean, and every
//! explanation without it is worse by a margin. The rest are guesses.

use super::change::{Change, Kind};
use super::cover;
use super::evaluation::Evaluation;
use super::evidence::Weighed;
use super::grid::are_near;
use super::placing::{self, Standing};
use super::screening::Pick;
use super::search::{Search, Step, TIP};
use super::unexplained::Unexplained;
use crate::project::View;
use crate::scene::PartKey;
use crate::scene::notation::ClipAt;
use crate::units::{Fraction, UiRect};
use rayon::prelude::*;

/// The margin is this share of what the step mends, within so many times the fewest cells that are
/// evidence. Cells are costed by the picture's own noise, so it scales with that.
const MARGIN: f32 = 0.25;
const MARGIN_TIMES_LEAST: [f32; 2] = [1.0, 25.0];

/// A step's area ends clean if at most these shares of the fault are left: by the sharpened tolerances,
/// and plainly. The second also holds for what is unexplained in its box, of the cells that it changes.
const MOST_LEFT_OF_THE_FAULT: f32 = 0.27;
const MOST_LEFT: f32 = 0.075;
/// Filtering alone can make small lettering look like other lettering. So a change that mends fewer
/// solid interface pixels than this must meet the bar for a faint fault.
const LEAST_SOLID_PIXELS: usize = 64;
/// While the panels fly, or its part may be in motion, that bar is so many times higher.
const TIMES_LEAST_IN_FLIGHT: f32 = 3.0;
/// And so many for a place: a few cells of a limb that moves look the same as a part that is shifted.
const TIMES_LEAST_FOR_A_PLACE: f32 = 2.0;

/// Moments of a clip that are too far from its ends to be taken for them.
const ON_THE_WAY: [f32; 3] = [0.2, 0.5, 0.8];

/// A rival is first tried on one row in so many.
const ROW_STRIDE: usize = 4;

/// A place is told from the parts that stand still, which takes at least so many others.
const LEAST_ANCHORS: usize = 2;
/// A part that is seen in fewer cells says too little of where it lies.
const LEAST_TELLING_CELLS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Claim {
    Earned,
    /// It helps, but its area does not end clean, or something else may explain it.
    Guess,
    /// What it mends is too faint to be called a fault.
    Nothing,
}

/// `stray` cells are unexplained in its box, and `forgiven` ones are wrong there but taken for a cursor.
fn ends_clean(weighed: &Weighed, least: f32, stray: f32, forgiven: f32) -> bool {
    let (Weighed { plain, sharp }, told) = (weighed, weighed.telling(least));
    sharp.after - forgiven <= MOST_LEFT_OF_THE_FAULT * sharp.before
        && plain.after - forgiven <= MOST_LEFT * told.before
        && stray <= MOST_LEFT * told.cells
}

/// A panel in motion means a transition, which draws other things than the screen does.
fn is_moving(search: &Search, change: &Change) -> bool {
    let is_a_panel =
        |part| search.context.builder.machine.part_of(part).is_some_and(|part| part.spec.panel);
    search.steps.iter().any(|step| matches!(&step.change, Change::Motion { part, .. } if is_a_panel(part) || change.part() == Some(part)))
}

/// Rivals of a pose: its part caught on the way through the clip that it rests in.
fn tails(search: &Search, change: &Change, without: &Evaluation) -> Option<Vec<Change>> {
    let Change::Pose { part: key, .. } = change else { return None };
    let part = search.context.builder.machine.part_of(key).filter(|part| !part.spec.panel)?;
    let clip = part.short_clip_name(&without.frame.posed(key)?.clip.as_ref()?.name);
    let pose = |at| ClipAt { clip: clip.clone(), at: Fraction::new(at) };
    Some(ON_THE_WAY.map(|at| Change::Motion { part: key.clone(), pose: pose(at) }).into())
}

/// The explanations without a step, each with whether it only edits something else. They are what the
/// search found in its place, and what the game may have been doing.
fn rivals(search: &Search, index: usize, without: &Evaluation) -> Vec<(View, bool)> {
    let step = &search.steps[index];
    let mut doings = search.mice_for(index);
    doings.extend(tails(search, &step.change, without).unwrap_or_default());
    let is_a_switch = matches!(step.change, Change::Depth(_));
    let ties = step.ties.iter().filter(|_| is_a_switch);
    let of_change = |change: &Change| {
        (search.with(change, &without.view), !is_a_switch && change.kind() != Kind::Circumstance)
    };
    let mut rivals: Vec<_> = step.rivals.iter().chain(ties).chain(&doings).map(of_change).collect();
    if !is_a_switch && !search.options.keeps_depth {
        let flipped = search.with(&Change::Depth(!without.view.options.depth), &without.view);
        // A reorder may stand for a mask only as long as the depth test is off.
        let ties = step.ties.iter().filter(|_| step.change.kind() == Kind::Order);
        rivals.extend(ties.map(|tie| (search.with(tie, &flipped), false)));
        rivals.push((flipped, false));
    }
    rivals
}

/// Whether the screenshot speaks for a step over every rival.
fn beats_its_rivals(search: &Search, index: usize, without: &Evaluation) -> bool {
    let step = &search.steps[index];
    let Search { context, evaluation, .. } = search;
    let [least, most] = MARGIN_TIMES_LEAST.map(|times| times * search.least());
    let margin = (MARGIN * step.evidence.sharp.gain()).clamp(least, most);
    let rows = (0..context.grid().height).step_by(ROW_STRIDE);
    let rows: Vec<_> = rows.map(|row| Pick { row, weight: 1.0 }).collect();
    let is_beaten = |(view, is_an_edit): (View, bool)| {
        let glance = context.estimate_on(evaluation, &view, &rows);
        glance.after_at_best - glance.evidence.before > margin
            || context.evaluate(evaluation, view).is_none_or(|rival| {
                let lead = context.weigh(&rival, evaluation);
                // An edit that gives nearly the same picture is the same answer.
                lead.sharp.gain() >= margin
                    || (is_an_edit && (lead.sharp.cells < margin || lead.is_promising(least)))
            })
    };
    rivals(search, index, without).into_par_iter().all(is_beaten)
}

/// Whether the search has switched the depth test, though that spoils a part or an edit does as well.
fn is_depth_in_doubt(search: &Search) -> bool {
    let switch = search.steps.iter().position(|step| matches!(step.change, Change::Depth(_)));
    switch.and_then(|index| Some((index, search.without(&[index])?))).is_some_and(
        |(index, without)| {
            search.context.parts_mended(&search.evaluation, &without) > 0
                || !beats_its_rivals(search, index, &without)
        },
    )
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

/// Or a small one. The bar is higher for what moves, which is seen edge on or a little late, and for a place.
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

/// What bears on several steps at once.
pub struct Doubts {
    pub depth: bool,
    /// Where something that we do not know may lie over the menu.
    pub cover: Option<UiRect>,
}

impl Doubts {
    pub fn of(search: &Search) -> Self {
        let left = Unexplained::of(&search.context, &search.evaluation);
        let edits = search.steps.iter().filter(|step| step.change.kind() != Kind::Circumstance);
        let rect_of = |step: &Step| {
            search.context.grid().rect_of(&step.evidence.telling(search.least()).area)
        };
        let patches = (search.covers.iter().map(|cover| (cover.rect, cover.pixels)))
            .chain(left.patches().map(|region| (region.rect, region.pixels)))
            .chain(edits.map(|step| (rect_of(step), 0)));
        Self { depth: is_depth_in_doubt(search), cover: cover::extent(patches.collect()) }
    }
}

/// How many of `cells` lie in the box of a step's evidence.
fn in_its_box(search: &Search, step: &Step, cells: &[bool]) -> f32 {
    let (grid, area) = (search.context.grid(), &step.evidence.telling(search.least()).area);
    area.cells().filter(|&cell| cells[grid.index(cell)]).count() as f32
}

/// Whether a step's area is clean with the steps that are now made.
pub fn is_clean(search: &Search, step: &Step) -> bool {
    let left = Unexplained::of(&search.context, &search.evaluation);
    let [stray, forgiven] =
        [&left.is_reported, &left.is_forgiven].map(|cells| in_its_box(search, step, cells));
    ends_clean(&step.evidence, search.least(), stray, forgiven)
}

pub fn claim(search: &Search, index: usize, without: &Evaluation, doubts: &Doubts) -> Claim {
    let left = Unexplained::of(&search.context, &search.evaluation);
    let step @ Step { change, evidence: weighed, .. } = &search.steps[index];
    let context = &search.context;
    let grid = context.grid();
    let evidence = weighed.telling(grid.least());
    let in_its_box = |cells: &[bool]| in_its_box(search, step, cells);
    let solid =
        || in_its_box(&Unexplained::of(context, without).is_wrong) - in_its_box(&left.is_wrong);
    if !mends_a_faint_fault(search, change, weighed) && grid.pixels(solid()) < LEAST_SOLID_PIXELS {
        return Claim::Nothing;
    }
    let rect = grid.rect_of(&evidence.area);
    let mut covers = search.covers.iter().map(|cover| cover.rect).chain(doubts.cover);
    // The mouse may have swapped a texture in if the cursor is on it, or if two widgets look touched.
    let has_a_mouse = left.cursor.is_some_and(|it| are_near(it, rect, TIP))
        || search.steps.iter().any(|step| matches!(step.change, Change::Mouse(_)));
    let is_a_guess = !is_clean(search, step)
        || covers.any(|cover| cover::touch(cover, rect))
        || is_moving(search, change)
        || (has_a_mouse && !search.mice_for(index).is_empty())
        || is_unanchored(search, change)
        || (change.kind() == Kind::Order && doubts.depth)
        || !beats_its_rivals(search, index, without);
    if is_a_guess { Claim::Guess } else { Claim::Earned }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_must_leave_little_of_its_fault_and_little_in_its_box() {
        let is_clean = |[sharply, plainly, stray, forgiven]: [f32; 4]| {
            let mut weighed = Weighed::default();
            weighed.sharp.add((0, 0), 1.0, 1000.0, sharply);
            weighed.plain.add((0, 0), 1000.0, 0.8, plainly / 1000.0);
            ends_clean(&weighed, 8.0, stray, forgiven)
        };
        assert!(is_clean([260.0, 55.0, 70.0, 0.0]) && is_clean([360.0, 155.0, 0.0, 100.0]));
        let unclean = [[280.0, 0.0, 0.0, 0.0], [100.0, 65.0, 0.0, 0.0], [0.0, 0.0, 80.0, 0.0]];
        assert_eq!(unclean.map(is_clean), [false; 3]);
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
