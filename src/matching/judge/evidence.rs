//! What speaks for a change, and how much of that it needs at each stage of the search.
//!
//! `least` is the fewest cells that are evidence of anything.

use super::grid::Area;

/// To be evaluated in full, a change must leave at most this share of the cost under the best light.
const MOST_LEFT_TO_EVALUATE: f32 = 0.8;
/// A glance at a few rows need show only this share of the gain that that takes.
const SLACK_OF_A_GLANCE: f32 = 0.5;
/// One that newly spoils this share of the cells that it changes is hopeless.
const HOPELESS_SHARE: f32 = 0.25;
/// To be taken for now, at most this share. Another fault may lie in the same place.
const MOST_LEFT_TO_TAKE: f32 = 0.75;
/// To be reported, at most this share, with all other changes made.
const MOST_LEFT_TO_REPORT: f32 = 0.4;
/// With more than this share left, other changes are tried in its place.
const MOST_LEFT_TO_TRUST: f32 = 0.08;
/// To be reported, at most this share of its cells may still be wrong, or it only does less harm.
const MOST_WRONG_TO_REPORT: f32 = 0.3;
/// What is only faintly wrong may be filtering, so it takes this many times `least`, and at most this
/// share of it may be left.
pub const FAINT_TIMES_LEAST: f32 = 5.5;
const MOST_LEFT_OF_THE_FAINT: f32 = 0.33;
/// Filtering is never put wholly right. So a change that leaves at most this share of what is plainly
/// wrong need mend only so many times `least`, by the whole tolerances and by the sharpened ones.
/// The second share is for one that mends as much as a faint change must.
const MOST_LEFT_OF_THE_SMALL: [f32; 2] = [0.125, 0.25];
const SMALL_TIMES_LEAST: [f32; 2] = [2.0, 3.0];
/// And this share of what it changes was wrong. A wide change mends that many cells by chance.
const LEAST_WRONG_OF_THE_SMALL: f32 = 0.2;
/// And it lies in so many rows and columns at least. A thinner one is an edge that was painted a little apart.
const LEAST_FAINT_SIDE: usize = 3;
/// Learnt light can hide most of a shadow. One is evaluated anyway if so much of it is wrong: this
/// many times `least`, and this share of its cells.
const SHADOW_TIMES_LEAST: f32 = 4.0;
const SHADOW_SHARE: f32 = 0.06;
/// Among changes of equal promise, those that gain without new light come first.
const WEIGHT_OF_PLAIN_GAIN: f32 = 0.1;

/// A switch of the whole menu needs evidence from so many parts, or one wrong draw could buy it.
pub const LEAST_PARTS_FOR_A_SWITCH: usize = 2;

/// What a change does to the cells in which the screenshot could see it.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub cells: f32,
    /// Sums of costs, so roughly counts of wrong cells.
    pub before: f32,
    pub after: f32,
    pub area: Area,
}

/// The evidence for a change by the whole tolerances, and by the sharpened ones.
#[derive(Clone, Debug, Default)]
pub struct Weighed {
    pub plain: Evidence,
    pub sharp: Evidence,
}

/// A quick look at a change, under the light that was learnt without it.
#[derive(Clone, Default)]
pub struct Estimate {
    pub evidence: Evidence,
    /// As `after`, if each part could be made brighter or darker to suit.
    pub after_at_best: f32,
    /// What it puts right, leaving aside what it spoils.
    pub mended: f32,
}

impl Evidence {
    pub fn gain(&self) -> f32 {
        self.before - self.after
    }

    /// `weight` is how many cells this one stands for.
    pub fn add(&mut self, (x, y): (usize, usize), weight: f32, before: f32, after: f32) {
        self.cells += weight;
        self.before += weight * before;
        self.after += weight * after;
        self.area = std::mem::take(&mut self.area).joined(Area::of_cell(x, y));
    }

    pub fn is_promising(&self, least: f32) -> bool {
        self.gain() >= least && self.after <= MOST_LEFT_TO_TAKE * self.before
    }

    pub fn is_convincing(&self, least: f32) -> bool {
        self.gain() >= least
            && self.after <= MOST_LEFT_TO_REPORT * self.before
            && self.after <= MOST_WRONG_TO_REPORT * self.cells
    }

    pub fn could_be_a_veiled_shadow(&self, least: f32) -> bool {
        self.before >= f32::max(SHADOW_TIMES_LEAST * least, SHADOW_SHARE * self.cells)
    }
}

impl Weighed {
    pub fn is_promising(&self, least: f32) -> bool {
        self.plain.is_promising(least) || self.sharp.is_promising(least)
    }

    /// Whether it puts right a difference that is faint but wide, as a shadow's is.
    pub fn mends_a_faint_fault(&self, least: f32) -> bool {
        let Self { plain, sharp } = self;
        sharp.gain() >= FAINT_TIMES_LEAST * least
            && sharp.area.rows.len().min(sharp.area.columns.len()) >= LEAST_FAINT_SIDE
            && sharp.after <= MOST_LEFT_OF_THE_FAINT * sharp.before
            && plain.after <= MOST_LEFT_TO_TRUST * sharp.before
    }

    /// Whether it puts right nearly all of a difference that is plain but small, as a thin blade's is.
    pub fn mends_a_small_fault(&self, least: f32) -> bool {
        let Self { plain, sharp } = self;
        let is_wide = plain.gain() >= FAINT_TIMES_LEAST * least;
        plain.gain() >= SMALL_TIMES_LEAST[0] * least
            && sharp.gain() >= SMALL_TIMES_LEAST[1] * least
            && plain.area.rows.len().min(plain.area.columns.len()) >= LEAST_FAINT_SIDE
            && plain.before >= LEAST_WRONG_OF_THE_SMALL * plain.cells
            && plain.after <= MOST_LEFT_OF_THE_SMALL[usize::from(is_wide)] * plain.before
    }

    pub fn is_convincing(&self, least: f32) -> bool {
        self.plain.is_convincing(least) || self.mends_a_faint_fault(least)
    }

    pub fn is_beyond_doubt(&self) -> bool {
        self.sharp.after <= MOST_LEFT_TO_TRUST * self.sharp.before
    }

    /// The one that a report quotes.
    pub fn telling(&self, least: f32) -> &Evidence {
        if self.plain.is_convincing(least) { &self.plain } else { &self.sharp }
    }
}

impl Estimate {
    fn max_gain(&self) -> f32 {
        self.evidence.before - self.after_at_best
    }

    pub fn is_worth_evaluating(&self, least: f32) -> bool {
        self.max_gain() >= least
            && self.after_at_best <= MOST_LEFT_TO_EVALUATE * self.evidence.before
    }

    /// Whether it spoils much more than it mends, under any light.
    pub fn is_hopeless(&self, least: f32) -> bool {
        -self.max_gain() >= f32::max(least, HOPELESS_SHARE * self.evidence.cells)
    }

    /// For one that was made on a few rows, and so may be some way out.
    pub fn is_worth_finishing(&self, least: f32) -> bool {
        self.max_gain() >= SLACK_OF_A_GLANCE * least
            && self.max_gain()
                >= SLACK_OF_A_GLANCE * (1.0 - MOST_LEFT_TO_EVALUATE) * self.evidence.before
    }

    pub fn is_clean(&self) -> bool {
        self.after_at_best <= MOST_LEFT_TO_REPORT * self.evidence.before
    }

    /// Ranks those that are followed up. A large change mends many cells by chance.
    pub fn lead(&self) -> f32 {
        self.mended * self.mended / self.evidence.cells.max(1.0)
    }

    /// Only for ranking.
    pub fn promise(&self) -> f32 {
        self.max_gain().max(0.0) + WEIGHT_OF_PLAIN_GAIN * self.evidence.gain().max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEAST: f32 = 8.0;

    fn evidence(cells: f32, before: f32, after: f32) -> Evidence {
        Evidence { cells, before, after, area: Area { columns: 0..50, rows: 0..50 } }
    }

    #[test]
    fn a_change_is_read_if_better_light_could_mend_a_fifth() {
        let is_read = |after_at_best| {
            Estimate { evidence: evidence(100.0, 100.0, 100.0), after_at_best, mended: 0.0 }
                .is_worth_evaluating(LEAST)
        };
        assert_eq!([79.0, 81.0].map(is_read), [true, false]);
    }

    #[test]
    fn a_glance_need_show_half_as_much() {
        let is_finished = |after_at_best| {
            Estimate { evidence: evidence(100.0, 100.0, 100.0), after_at_best, mended: 0.0 }
                .is_worth_finishing(LEAST)
        };
        assert_eq!([89.0, 91.0].map(is_finished), [true, false]);
    }

    #[test]
    fn a_change_that_spoils_a_quarter_is_hopeless() {
        let is_hopeless = |[cells, after_at_best]: [f32; 2]| {
            Estimate { evidence: evidence(cells, 0.0, cells), after_at_best, mended: 0.0 }
                .is_hopeless(LEAST)
        };
        assert_eq!(
            [[100.0, 26.0], [100.0, 24.0], [10.0, 7.0]].map(is_hopeless),
            [true, false, false]
        );
    }

    #[test]
    fn a_change_is_taken_if_it_mends_a_quarter_and_enough_cells() {
        let is_taken =
            |[before, after]: [f32; 2]| evidence(100.0, before, after).is_promising(LEAST);
        assert_eq!([[100.0, 74.0], [100.0, 76.0]].map(is_taken), [true, false]);
        assert_eq!([[9.0, 0.0], [7.0, 0.0]].map(is_taken), [true, false]);
    }

    #[test]
    fn a_change_is_reported_only_if_it_leaves_little_wrong() {
        let is_reported =
            |[cells, after]: [f32; 2]| evidence(cells, 100.0, after).is_convincing(LEAST);
        assert_eq!([[500.0, 39.0], [500.0, 41.0]].map(is_reported), [true, false]);
        assert_eq!([[100.0, 29.0], [100.0, 31.0]].map(is_reported), [true, false]);
    }

    #[test]
    fn a_faint_fault_must_be_wide_and_mostly_mended() {
        let is_mended = |[before, after, plainly_left]: [f32; 3]| {
            let plain = evidence(50.0, 5.0, plainly_left);
            Weighed { plain, sharp: evidence(500.0, before, after) }.is_convincing(LEAST)
        };
        let each = [[100.0, 32.0, 7.0], [100.0, 34.0, 7.0], [100.0, 32.0, 9.0], [43.0, 0.0, 0.0]];
        assert_eq!(each.map(is_mended), [true, false, false, false]);
    }

    #[test]
    fn a_small_fault_must_be_all_but_wholly_mended() {
        let is_mended = |[before, after, sharply]: [f32; 3]| {
            let sharp = evidence(60.0, sharply, 0.0);
            Weighed { plain: evidence(40.0, before, after), sharp }.mends_a_small_fault(LEAST)
        };
        let each = [[19.0, 2.0, 25.0], [19.0, 2.5, 25.0], [15.0, 0.0, 25.0], [19.0, 2.0, 23.0]];
        assert_eq!(each.map(is_mended), [true, false, false, false]);
        assert_eq!([[60.0, 14.0, 60.0], [56.0, 13.0, 60.0]].map(is_mended), [true, false]);
        let scattered = evidence(200.0, 39.0, 0.0);
        assert!(!Weighed { plain: scattered.clone(), sharp: scattered }.mends_a_small_fault(LEAST));
    }

    #[test]
    fn a_faint_line_is_no_fault() {
        let is_mended = |rows| {
            let sharp =
                Evidence { area: Area { columns: 0..150, rows }, ..evidence(150.0, 100.0, 5.0) };
            Weighed { sharp, ..Weighed::default() }.is_convincing(LEAST)
        };
        assert_eq!([0..2, 0..3].map(is_mended), [false, true]);
    }

    #[test]
    fn a_shadow_is_read_if_enough_of_it_is_wrong() {
        let is_read = |[cells, before]: [f32; 2]| {
            evidence(cells, before, before).could_be_a_veiled_shadow(LEAST)
        };
        assert_eq!([[100.0, 33.0], [100.0, 31.0]].map(is_read), [true, false]);
        assert_eq!([[1000.0, 61.0], [1000.0, 59.0]].map(is_read), [true, false]);
    }
}
