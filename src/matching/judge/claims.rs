//! Which of the search's changes have earned being proposed. People obey a proposal, so the rest
//! are only guesses.

use super::change::Change;
use super::placing;
use super::search::{Search, Step};
use super::unexplained::Unexplained;

/// A change's area is clean if no more than this share of its cells is left wrong, and so many
/// times the share in the rest of the picture. Changed cells lie on edges more than most, and edges
/// cost more.
const MOST_LEFT: f32 = 0.1;
const TIMES_THE_REST: f32 = 3.0;
/// And if what is unexplained in its box is at most this share of its cells.
const MOST_STRAY: f32 = 0.08;
/// Filtering alone can make small lettering look like other lettering. So a change that mends fewer
/// solid interface pixels than this must leave at most this share of what was wrong.
const LEAST_SOLID_PIXELS: usize = 64;
const MOST_LEFT_OF_A_FAINT_FAULT: f32 = 0.1;

/// Where more parts than this seem to have moved, it may be the one that has not.
const MOST_PLACES: usize = 1;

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
    /// Its part or a panel is in motion; or it is a place, and other parts are off too, so that it may
    /// as well be they or the fit that is wrong.
    is_ambiguous: bool,
}

impl Grounds {
    fn claim(self) -> Claim {
        let left = (self.after - self.forgiven).max(0.0);
        let is_faint = self.solid_pixels < LEAST_SOLID_PIXELS
            && left > MOST_LEFT_OF_A_FAINT_FAULT * self.before;
        let is_clean = left <= (MOST_LEFT + TIMES_THE_REST * self.usual_cost) * self.cells
            && self.stray <= MOST_STRAY * self.cells;
        if is_faint {
            Claim::Nothing
        } else if is_clean && !self.is_ambiguous {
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

fn is_unanchored(search: &Search, change: &Change) -> bool {
    let is_a_place = |change: &Change| matches!(change, Change::Place { .. });
    let places = search.steps.iter().filter(|step| is_a_place(&step.change)).count();
    is_a_place(change)
        && (places > MOST_PLACES
            || !placing::drifted(&search.context, &search.evaluation).is_empty())
}

/// `left` is what stays unexplained with every step made.
pub fn claim(search: &Search, index: usize, left: &Unexplained) -> Claim {
    let Step { change, evidence, .. } = &search.steps[index];
    let context = &search.context;
    let grid = context.grid();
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
        after: evidence.after,
        stray: in_its_box(&left.is_reported),
        forgiven: in_its_box(&left.is_forgiven),
        usual_cost: sound_costs.map(|(cost, _)| cost).sum::<f32>() / left.is_wrong.len() as f32,
        solid_pixels: grid.pixels(solid_before - in_its_box(&left.is_wrong)),
        is_ambiguous: is_moving(search, change) || is_unanchored(search, change),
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
        assert_eq!(Grounds { is_ambiguous: true, ..PLAIN }.claim(), Claim::Guess);
    }

    #[test]
    fn a_faint_fault_must_be_mended_all_but_wholly() {
        let claim = |(solid_pixels, after)| Grounds { solid_pixels, after, ..PLAIN }.claim();
        assert_eq!(
            [(63, 81.0), (63, 79.0), (64, 81.0)].map(claim),
            [Claim::Nothing, Claim::Earned, Claim::Earned]
        );
    }
}
