//! Holds several views against one screenshot, with no change tried, to tell which it shows.

use anyhow::Result;

use super::context_for;
use super::evaluation::{Evaluation, SearchContext};
use super::screening::Screening;
use super::sprite::{Group, Layer};
use super::target::WRONG;
use crate::matching::arithmetic::close_in;
use crate::matching::screenshot::Screenshot;
use crate::project::{FrameBuilder, View};
use crate::scene::PartKey;
use crate::units::Secs;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// A time is tried so many steps each way, and then the step is halved so often. That ends below a
/// millisecond, in which a fast panel moves a pixel.
const STEP: Secs = Secs(0.025);
const STEPS: i32 = 14;
const HALVINGS: i32 = 6;
/// Likewise for a time that is all but right, which is judged on every row.
const FINE_STEP: Secs = Secs(0.0015);
const FINE_STEPS: i32 = 3;
const FINE_HALVINGS: i32 = 4;
/// How far from its own time a view may be put.
pub const REACH: Secs = Secs(STEP.0 * STEPS as f32);

/// A few rows may show so many times the share that is left of a fault.
const SLACK_OF_ROWS: f32 = 2.5;

/// A part is plainly wrong in so many times the fewest cells that are evidence of anything.
const TIMES_LEAST: f32 = 6.0;

/// What can be said of another screen without solving it.
pub struct Rivalry {
    /// Its parts that are wrong where the solved screen is right. Each takes a change at least.
    pub parts_wrong: usize,
    /// Those of them that the two screens draw differently.
    pub own_parts_wrong: usize,
    /// The parts that they draw alike.
    pub alike: BTreeSet<PartKey>,
}

pub struct Gauge<'a> {
    context: SearchContext<'a>,
    base: Evaluation,
}

impl<'a> Gauge<'a> {
    /// Tone, noise and the depth test are learnt from `view`.
    pub fn new(builder: &'a FrameBuilder, view: &View, shot: &Screenshot) -> Result<Self> {
        let (mut context, view) = context_for(builder, view, shot)?;
        let base = context.first_evaluation(view.clone())?;
        let mut flipped = view;
        flipped.options.depth ^= true;
        let flipped = context.evaluate(&base, flipped);
        let base =
            flipped.filter(|flipped| flipped.total_cost() < base.total_cost()).unwrap_or(base);
        Ok(Self { context, base })
    }

    fn as_the_game_ran(&self, view: &View) -> View {
        View { options: self.base.view.options.clone(), ..view.clone() }
    }

    /// Roughly how many cells are wrong.
    pub fn misfit(&self, view: &View) -> f32 {
        let evaluation = self.context.evaluate(&self.base, self.as_the_game_ran(view));
        evaluation.map_or(f32::MAX, |evaluation| evaluation.total_cost())
    }

    /// How another screen stands against `unmended`, which is the gauge's own view without its changes.
    pub fn rivalry(&self, unmended: &View, rival: &View) -> Option<Rivalry> {
        let Self { context, base } = self;
        let other = context.evaluate(base, self.as_the_game_ran(rival))?;
        let unmended =
            context.layers_of(&context.builder.frame(&self.as_the_game_ran(unmended)).ok()?);
        let sprites_of = |layers: &[Layer], group| {
            let layers = layers.iter().filter(|layer| layer.sprite.group == group);
            layers.map(|layer| layer.sprite.id).collect::<Vec<_>>()
        };
        let is_alike = |group| sprites_of(&unmended, group) == sprites_of(&other.layers, group);
        // By group: the spoilt cells in which it is seen in both views, and in either.
        let mut in_both = [0.0; 256];
        let mut in_either = [0.0; 256];
        for index in 0..base.cells.len() {
            if context.target.is_plainly_wrong(other.costs[index]) && base.costs[index] <= WRONG {
                let [ours, theirs] =
                    [base, &other].map(|one| usize::from(one.cells[index].shares[0].group));
                in_both[ours] +=
                    f32::from(ours == theirs && base.cells[index] != other.cells[index]);
                in_either[ours] += 1.0;
                in_either[theirs] += 1.0;
            }
        }
        let is_wrong = |&group: &Group| {
            let [ours, theirs] = [base, &other].map(|one| sprites_of(&one.layers, group));
            // One that is only uncovered may be the same under another clip's name.
            let spoilt = if ours.is_empty() || theirs.is_empty() { in_either } else { in_both };
            ours != theirs && spoilt[usize::from(group)] >= TIMES_LEAST * context.grid().least()
        };
        let wrong: Vec<_> = (1..=Group::MAX).filter(is_wrong).collect();
        let alike = unmended.iter().filter(|layer| is_alike(layer.sprite.group));
        Some(Rivalry {
            parts_wrong: wrong.len(),
            own_parts_wrong: wrong.into_iter().filter(|&group| !is_alike(group)).count(),
            alike: alike
                .filter_map(|layer| Some(context.sprites.key(layer.sprite.tag)?.part))
                .collect(),
        })
    }

    /// The view at the time near its own at which it is most like the screenshot.
    pub fn at_its_best_time(&self, view: &View) -> View {
        View { time: self.best_time(view).or(view.time), ..view.clone() }
    }

    /// Those of the moments that, at some time near theirs, may leave at most `share` of what the
    /// gauge's own view mends in `unmended`. It looks at a few rows there, too few to time them by.
    pub fn likely_moments(&self, unmended: &View, moments: &[View], share: f32) -> Vec<View> {
        let Self { context, base } = self;
        let Some(unmended) = context.evaluate(base, self.as_the_game_ran(unmended)) else {
            return Vec::new();
        };
        let rows = Screening::of(context.grid(), &unmended.costs).picks(&context.grid().whole());
        let gain = |view: &View| context.estimate_on(&unmended, view, &rows).evidence.gain();
        let least = (1.0 - SLACK_OF_ROWS * share) * gain(&base.view);
        let is_likely = |moment: &&View| {
            let view = self.as_the_game_ran(moment);
            let gain_at = |time| gain(&at(&view, time));
            moment.time.is_some_and(|time| sweep(time, (STEP, STEPS, HALVINGS), gain_at).1 >= least)
        };
        moments.par_iter().filter(is_likely).cloned().collect()
    }

    /// A better time for the gauge's own view, within a few milliseconds.
    pub fn exact_time(&self) -> Option<Secs> {
        let Self { context, base } = self;
        let start = base.view.time?;
        let gain_at = |time| context.estimate(base, &at(&base.view, time)).evidence.gain();
        let (time, gain) = sweep(start, (FINE_STEP, FINE_STEPS, FINE_HALVINGS), gain_at);
        (gain >= context.grid().least()).then_some(time)
    }

    fn best_time(&self, view: &View) -> Option<Secs> {
        let context = &self.context;
        let base = &context.evaluate(&self.base, self.as_the_game_ran(view))?;
        let rows = Screening::of(context.grid(), &base.costs).picks(&context.grid().whole());
        let gain_at =
            |time| context.estimate_on(base, &at(&base.view, time), &rows).evidence.gain();
        Some(sweep(base.view.time?, (STEP, STEPS, HALVINGS), gain_at).0)
    }
}

fn at(view: &View, time: Secs) -> View {
    View { time: Some(time), ..view.clone() }
}

/// The time that gains most over `start`, and its gain.
fn sweep(
    start: Secs,
    (step, steps, halvings): (Secs, i32, i32),
    gain_at: impl Fn(Secs) -> f32 + Sync,
) -> (Secs, f32) {
    let times =
        (-steps..=steps).into_par_iter().map(|count| (start.0 + count as f32 * step.0).max(0.0));
    let tried: Vec<_> = times.map(|time| (time, gain_at(Secs(time)))).collect();
    let best =
        tried.into_iter().fold((start.0, 0.0), |best, it| if it.1 > best.1 { it } else { best });
    let (time, gain) = close_in(best, step.0 / 2.0, halvings, |time| gain_at(Secs(time)));
    (Secs(time), gain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_finds_a_peak_between_its_steps_and_never_goes_before_the_start_of_a_move() {
        let found = |peak: f32| {
            let gain_at = |time: Secs| (0.01 - peak).abs() - (time.0 - peak).abs();
            sweep(Secs(0.01), (STEP, STEPS, HALVINGS), gain_at).0.0
        };
        assert!((found(0.1234) - 0.1234).abs() < 0.0004);
        assert_eq!(found(-0.2), 0.0);
    }
}
