//! Finds the cheapest explanation of a screenshot: it adds a step, drops one, swaps one, or puts one in
//! place of several, until nothing helps. [`price`] says what helps. A large patch that is still wrong
//! then is taken for a cover, and the search goes on around it.
//!
//! Candidates come from the [`shortlist`], from a part's outline or a draw's [`pattern`], and from
//! [`adjusting`] a part's place and motion.

mod adjusting;
mod pattern;
mod price;
mod revising;
mod shortlist;

use anyhow::Result;
use rayon::prelude::*;

use super::candidates::{self, Poses};
use super::change::{Change, Kind};
use super::cover::Cover;
use super::evaluation::{Evaluation, SearchContext};
use super::evidence::{LEAST_PARTS_FOR_A_SWITCH, Weighed};
use super::filtering;
use super::grid::are_near;
use super::target::Leniency;
use super::unexplained::Unexplained;
use crate::project::{Scope, View};
use crate::scene::PartKey;
use crate::sources::Progress;
use crate::units::UiRect;
use price::Price;

/// Rounds of adding steps. A quick search, and revising, get half as many.
const MOST_ROUNDS: usize = 4;
/// Tone and noise are learnt again once a round has mended this share of the picture.
const RELEARNT_AFTER: f32 = 0.02;
const MOST_CHANGES: usize = 24;
const MOST_COVERS: usize = 3;
/// About how many a thorough search takes; only for showing progress.
const USUAL_ESTIMATES: u64 = 700;
/// A cursor's tip is thin, and may be seen so many interface pixels short of the widget that it is on.
pub const TIP: f32 = 12.0;

/// Which changes are tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    None,
    /// Masks, order and swaps.
    Quick,
    /// Poses, places, whole parts, variants and every texture too.
    Thorough,
}

#[derive(Clone, Copy, PartialEq)]
pub struct SearchOptions {
    pub effort: Effort,
    /// Whether the view's depth test is taken as known.
    pub keeps_depth: bool,
    /// The search is given up once it is seen to need more edits than this.
    pub most_edits: Option<usize>,
}

impl SearchOptions {
    pub const fn of(effort: Effort) -> Self {
        Self { effort, keeps_depth: false, most_edits: None }
    }
}

#[derive(Clone)]
pub struct Step {
    pub change: Change,
    /// Other changes that would give the same picture.
    pub ties: Vec<Change>,
    /// Those that helped in its place too, with another picture.
    pub rivals: Vec<Change>,
    pub evidence: Weighed,
}

pub struct Search<'a> {
    pub context: SearchContext<'a>,
    pub evaluation: Evaluation,
    pub steps: Vec<Step>,
    /// The parts that a motion has suited, even if not well enough to be kept.
    pub restless: Vec<PartKey>,
    pub covers: Vec<Cover>,
    pub options: SearchOptions,
    pub has_given_up: bool,
    start: View,
    scope: Scope,
    poses: Vec<Poses<'a>>,
    progress: &'a Progress,
    /// Set only when nothing else is unexplained, which could be taken for it.
    cursor: Option<UiRect>,
    /// The sets of steps that were tried for replacement, each with the part if it was an adjustment.
    revised: Vec<(Vec<Change>, Option<PartKey>)>,
}

/// A change that has been evaluated in full.
struct Candidate {
    change: Change,
    evaluation: Evaluation,
    evidence: Weighed,
    worth: f32,
}

impl<'a> Search<'a> {
    pub fn new(
        mut context: SearchContext<'a>,
        view: &View,
        options: SearchOptions,
        progress: &'a Progress,
    ) -> Result<Self> {
        let builder = context.builder;
        let scope = builder.scope(&builder.plan(view)?, view);
        let mut evaluation = context.first_evaluation(view.clone())?;
        if context.target.leniency == Leniency::Screenshot
            && let Some(sampling) = filtering::learn(&context, &evaluation)
        {
            context.sprites = context.sprites.with_sampling(sampling);
            evaluation = context.first_evaluation(view.clone())?;
        }
        let parts = builder.machine.parts.par_iter();
        let parts = parts.filter(|_| options.effort == Effort::Thorough && view.shown.is_menu());
        Ok(Self {
            context,
            evaluation,
            steps: Vec::new(),
            restless: Vec::new(),
            covers: Vec::new(),
            options,
            has_given_up: false,
            start: view.clone(),
            scope,
            poses: parts.filter_map(|part| Poses::of(&builder.machine, part)).collect(),
            progress,
            cursor: None,
            revised: Vec::new(),
        })
    }

    /// The fewest cells that are evidence of anything.
    pub fn least(&self) -> f32 {
        self.context.grid().least()
    }

    /// Gives up if the edits so far, and so many more, are too many.
    fn gives_up(&mut self, more: impl Fn(&Self) -> usize) -> bool {
        let edits = self.steps.iter().filter(|step| step.change.kind() != Kind::Circumstance);
        let edits = edits.count();
        self.has_given_up |= self.options.most_edits.is_some_and(|most| edits + more(self) > most);
        self.has_given_up || self.progress.is_cancelled()
    }

    /// Whether poses, places and all the rest are tried, in a screenshot whose light is learnt.
    fn is_exhaustive(&self) -> bool {
        self.options.effort == Effort::Thorough
            && self.context.target.leniency == Leniency::Screenshot
    }

    /// The starting view with those of the steps that `keeps` accepts, by their place and change.
    pub fn view_with(&self, keeps: impl Fn(usize, &Change) -> bool) -> View {
        let kept =
            self.steps.iter().enumerate().filter(|(index, step)| keeps(*index, &step.change));
        kept.fold(self.start.clone(), |view, (_, step)| self.with(&step.change, &view))
    }

    pub fn with(&self, change: &Change, view: &View) -> View {
        change.applied_to(view, &self.scope)
    }

    pub fn evaluate(&self, change: &Change) -> Option<Evaluation> {
        self.context.evaluate(&self.evaluation, self.with(change, &self.evaluation.view))
    }

    /// With the steps at these places left out.
    pub fn without(&self, places: &[usize]) -> Option<Evaluation> {
        self.context.evaluate(&self.evaluation, self.view_with(|index, _| !places.contains(&index)))
    }

    /// The mouse on each widget that the cursor may be on.
    pub fn mice(&self, view: &View) -> Vec<Change> {
        let is_under_it = |rect| self.cursor.is_none_or(|cursor| are_near(cursor, rect, TIP));
        candidates::mice(&self.context, view, is_under_it)
    }

    /// Whether it puts the mouse on a widget that the cursor is not on.
    fn is_far_fetched(&self, change: &Change) -> bool {
        self.cursor.is_some()
            && matches!(change, Change::Mouse(mouse) if mouse.hover.is_some())
            && !self.mice(&self.evaluation.view).contains(change)
    }

    fn is_broad_enough(&self, change: &Change, without: &Evaluation, with: &Evaluation) -> bool {
        !matches!(change, Change::Depth(_))
            || self.context.parts_mended(without, with) >= LEAST_PARTS_FOR_A_SWITCH
    }

    /// Takes the best of these, if any helps, and gives its worth.
    fn take_best(&mut self, mut changes: Vec<Change>) -> Option<f32> {
        changes.retain(|change| !self.is_far_fetched(change));
        let (context, least) = (&self.context, self.least());
        let total = self.evaluation.total_cost();
        let evaluate = |change: Change| {
            let evaluation = self.evaluate(&change)?;
            let evidence = context.weigh(&self.evaluation, &evaluation);
            let worth = Price::of(&change).worth(total - evaluation.total_cost(), least);
            let helps = worth > 0.0
                && evidence.is_promising(least)
                && self.is_broad_enough(&change, &self.evaluation, &evaluation);
            helps.then_some(Candidate { change, evaluation, evidence, worth })
        };
        let candidates: Vec<_> =
            changes.into_par_iter().with_max_len(1).filter_map(evaluate).collect();
        let best = candidates.iter().max_by(|a, b| a.worth.total_cmp(&b.worth))?.evaluation.clone();
        let (mut ties, rivals): (Vec<_>, Vec<_>) = candidates
            .into_iter()
            .partition(|other| context.weigh(&best, &other.evaluation).sharp.cells < least);
        ties.sort_by_key(|tie| tie.change.rank_among_ties());
        let Candidate { change, evaluation, evidence, worth } = ties.remove(0);
        let others = |candidates: Vec<Candidate>| {
            let changes = candidates.into_iter().map(|other| other.change);
            changes.filter(|other| !other.is_only_a_degree_from(&change)).collect()
        };
        self.steps.push(Step { ties: others(ties), rivals: others(rivals), change, evidence });
        self.evaluation = evaluation;
        Some(worth)
    }

    /// Takes back the steps that `keeps` refuses, by their place.
    pub fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        let refused = Vec::from_iter((0..self.steps.len()).filter(|&index| !keeps(index)));
        if !refused.is_empty()
            && let Some(evaluation) = self.without(&refused)
        {
            self.evaluation = evaluation;
            refused.into_iter().rev().for_each(|index| _ = self.steps.remove(index));
        }
    }

    fn wrong_cells(&self) -> f32 {
        self.evaluation.wrong_cells(self.context.grid(), &self.context.grid().whole())
    }

    fn learn_again(&mut self) -> Result<()> {
        self.evaluation = self.context.first_evaluation(self.evaluation.view.clone())?;
        Ok(())
    }

    /// Estimates every listed change, and takes the best for as long as one helps. Says whether any did.
    fn round(&mut self) -> bool {
        let taken = self.steps.len();
        let mut worthy = self.shortlist(&[]);
        while self.steps.len() < MOST_CHANGES
            && !self.gives_up(|_| 0)
            && self.take_from(&mut worthy).is_some()
        {
            // What every other change does hangs on the depth test.
            let is_a_switch = matches!(self.steps[self.steps.len() - 1].change, Change::Depth(_));
            worthy = if is_a_switch { self.shortlist(&[]) } else { self.estimated_again(worthy) };
        }
        self.steps.len() > taken
    }

    fn add(&mut self) -> Result<()> {
        let rounds = match self.options.effort {
            Effort::None => 0,
            Effort::Quick => MOST_ROUNDS / 2,
            Effort::Thorough => MOST_ROUNDS,
        };
        for round in 0..rounds {
            let before = self.wrong_cells();
            // Each part that is still wrong will take one more edit.
            if !self.round() || self.gives_up(|search| search.worst_parts().len()) {
                break;
            }
            // Each later round would try every texture and order on a part that only lies elsewhere.
            if self.is_exhaustive() && round == 0 {
                self.adjust_each(self.slid_parts())?;
                // One that failed may succeed once the other faults are mended.
                self.revised.clear();
            }
            if before - self.wrong_cells() > RELEARNT_AFTER * self.evaluation.cells.len() as f32 {
                self.learn_again()?;
            }
        }
        Ok(())
    }

    fn add_and_revise(&mut self) -> Result<()> {
        self.add()?;
        for _ in 0..MOST_ROUNDS / 2 {
            if !self.is_exhaustive() || self.gives_up(|_| 0) || !self.revise()? {
                break;
            }
        }
        Ok(())
    }

    /// Says whether there are any.
    fn lay_covers(&mut self) -> Result<bool> {
        while self.covers.len() < MOST_COVERS
            && let Some(cover) = Cover::find(&self.context, &self.evaluation)
        {
            cover.set_judged(false, &mut self.context.target);
            self.covers.push(cover);
            self.learn_again()?;
        }
        Ok(!self.covers.is_empty())
    }

    /// So that what is under them is reported.
    pub fn lift_covers(&mut self) {
        for cover in std::mem::take(&mut self.covers) {
            cover.set_judged(true, &mut self.context.target);
            self.context.cost_again(&mut self.evaluation);
        }
    }

    pub fn run(&mut self) -> Result<()> {
        self.progress.begin(USUAL_ESTIMATES);
        self.add_and_revise()?;
        if self.is_exhaustive() && !self.gives_up(|_| 0) && self.lay_covers()? {
            self.drop_the_needless();
            self.revised.clear();
            if Unexplained::of(&self.context, &self.evaluation).is_reported.contains(&true) {
                self.add_and_revise()?;
            } else {
                // A shadow leaves nothing plainly wrong, and the cover's false leads crowded it out.
                self.round();
            }
        }
        if self.has_given_up {
            return Ok(());
        }
        if self.is_exhaustive() {
            self.follow_the_cursor();
        }
        self.drop_the_needless();
        // Trimming a mask can make needless a later step that showed one of its subsets again.
        if self.trim() {
            self.drop_the_needless();
        }
        self.name_ties();
        Ok(())
    }
}
