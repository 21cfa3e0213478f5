//! Which screen, or which moment of which transition, a screenshot shows.

use super::arithmetic::{close_in, correlation, peaks};
use super::fit::{Integral, Plane};
use super::judge::Sketcher;
use super::screenshot::Screenshot;
use crate::machine::file::Row;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, Overrides, View};
use crate::scene::camera::Letterbox;
use crate::scene::sampling::Sampling;
use crate::scene::{Frame, RenderOptions};
use crate::sources::Progress;
use crate::units::{PicturePx, Secs, UI_SIZE, UiPx};
use glam::Vec2;
use rayon::prelude::*;
use serde::Serialize;
use std::cmp::Ordering;

/// The columns and filter of the pictures that are compared: to find a moment roughly, and to judge it.
const ROUGH: (usize, Sampling) = (80, Sampling::Nearest { zoom: 1.0 });
const FINE: (usize, Sampling) = (160, Sampling::Blended);
const DETAIL_RADIUS: usize = 3;
/// In seconds: while the panels move, which is fast, and while only tails do.
const FAST_STEP: f32 = 0.1;
const SLOW_STEP: f32 = 0.3;
/// A panel in full flight crosses a rough picture's cell in 7 ms, and no time is farther than that from a step.
const CLOSE_STEP: f32 = 0.014;
/// No more of a move is sketched.
const LONGEST: Secs = Secs(12.0);
const REFINED: usize = 5;
/// A panel that swings passes a place several times, so a close look keeps so many moments of each
/// move, and refines so many in all.
const MOST_DIPS: usize = 3;
const CLOSELY_REFINED: usize = 24;
/// A picture that is this near to a screen shows it, or the very start or end of a move. Then only the
/// transitions of screens within so many times that distance are tried.
const ALL_BUT_SETTLED: f32 = 0.16;
const NEIGHBOURS: f32 = 1.5;
/// An unrelated picture is at about 1 from any screen.
const FARTHEST: f32 = 0.6;
/// A screen that is far wrong in the machine file is still itself, so another must be this much nearer.
const PLAINLY: f32 = 0.6;
/// Every transition starts and ends on a screen, so a settled screen wins a near tie: a moment of
/// a transition has its distance multiplied by the first of these, and the second added.
const MOVING_HANDICAP: [f32; 2] = [1.02, 0.001];

#[derive(Clone, Debug, Serialize)]
pub struct Guess {
    pub state: String,
    pub from: Option<String>,
    /// Seconds since the transition began.
    pub t: Option<Secs>,
    /// 0 is equal.
    pub distance: f32,
}

impl Guess {
    pub fn route(&self) -> Route {
        self.from.as_ref().map_or_else(
            || Route::settled(&self.state),
            |from| Route::settled(from).then(&self.state),
        )
    }

    pub fn title(&self) -> String {
        match self.from.as_ref().zip(self.t) {
            Some((from, t)) => format!("{from} to {}, at {:.2} s", self.state, t.0),
            None => format!("{}, settled", self.state),
        }
    }
}

/// One less the correlation of two pictures' detail, which lighting leaves alone, over some cells.
fn distance(ours: &Plane, theirs: &Plane, cells: &[usize]) -> f32 {
    let pairs = cells.iter().map(|&index| [ours.values[index], theirs.values[index]]);
    (1.0 - correlation(pairs)).max(0.0)
}

/// A scale that is 2% out already favours the wrong screen, so the fit places it where it can.
fn placed(builder: &FrameBuilder, frame: &Frame, screenshot: &Screenshot) -> Letterbox {
    let mut screenshot = screenshot.clone();
    if screenshot.reference.fitted_scale.is_none() {
        // Without a fit it stays where it was put.
        _ = screenshot.fit(builder, frame, None);
    }
    screenshot.letterbox_over(frame)
}

/// The screenshot at one small size, and a painter of frames at that size.
struct Likeness {
    sketcher: Sketcher,
    theirs: Plane,
    /// Those that are in the screenshot, and not ignored.
    cells: Vec<usize>,
}

impl Likeness {
    fn new(
        frame: &Frame,
        screenshot: &Screenshot,
        whole: &Integral,
        placed: Letterbox,
        (columns, sampling): (usize, Sampling),
    ) -> Self {
        let cell = UI_SIZE.x / columns as f32;
        let corner = placed.picture_from_ui(UiPx(Vec2::ZERO)).0;
        let theirs = whole
            .grid(corner, cell * placed.steps(), [columns, columns * 3 / 4])
            .detail(DETAIL_RADIUS);
        let counts = |&index: &usize| {
            let point =
                UiPx((Vec2::new((index % columns) as f32, (index / columns) as f32) + 0.5) * cell);
            let PicturePx(at) = placed.picture_from_ui(point);
            let is_inside = at.min(whole.size - at).min_element() > cell * placed.factor;
            is_inside && !screenshot.reference.ignore.iter().any(|rect| rect.contains(point))
        };
        let cells = (0..theirs.values.len()).filter(counts).collect();
        Self { sketcher: Sketcher::new(frame, columns as u32, sampling), theirs, cells }
    }

    fn distance(&self, frame: &Frame) -> f32 {
        let ours = Plane { width: self.theirs.width, values: self.sketcher.greys(frame) };
        distance(&ours.detail(DETAIL_RADIUS), &self.theirs, &self.cells)
    }
}

/// Holds small pictures of the machine, with no edits, against one screenshot.
struct Sketches<'a> {
    builder: &'a FrameBuilder,
    view: View,
    rough: Likeness,
    fine: Likeness,
    progress: &'a Progress,
}

fn nearest(a: &Guess, b: &Guess) -> Ordering {
    a.distance.total_cmp(&b.distance)
}

/// The times whose distance is less than on either side, the least first. Of a level run, its first.
fn dips(distances: &[(Secs, f32)]) -> Vec<Secs> {
    let nearness = Vec::from_iter(distances.iter().map(|(_, distance)| -distance));
    let mut dips: Vec<_> = peaks(&nearness).map(|index| distances[index]).collect();
    dips.sort_by(|a, b| a.1.total_cmp(&b.1));
    dips.into_iter().map(|(t, _)| t).collect()
}

impl<'a> Sketches<'a> {
    /// None if nothing of the screenshot can be compared.
    fn new(
        builder: &'a FrameBuilder,
        view: &View,
        screenshot: &Screenshot,
        progress: &'a Progress,
    ) -> Option<Self> {
        let overrides =
            Overrides { variants: view.overrides.variants.clone(), ..Overrides::default() };
        let options = RenderOptions {
            orbit: None,
            lit: false,
            interface: false,
            ..view.menu_options().clone()
        };
        let view = View { overrides, options, ..view.elsewhere(view.route().clone(), None) };
        let frame = builder.frame(&view).ok()?;
        let placed = placed(builder, &frame, screenshot);
        let whole = Integral::of(&screenshot.picture);
        let [rough, fine] =
            [ROUGH, FINE].map(|detail| Likeness::new(&frame, screenshot, &whole, placed, detail));
        (!fine.cells.is_empty()).then_some(Self { builder, view, rough, fine, progress })
    }

    fn measure(&self, likeness: &Likeness, row: &Row, t: Option<Secs>) -> Option<Guess> {
        let view = self.view.elsewhere(Route::of_row(row), t);
        let frame = self.builder.frame(&view).ok().filter(|_| !self.progress.is_cancelled())?;
        Some(Guess {
            state: row.code().into(),
            from: row.from().map(Into::into),
            t,
            distance: likeness.distance(&frame),
        })
    }

    /// The times of a transition that are nearer than those on either side, the nearest first. They
    /// are tried `step` seconds apart while the panels move.
    fn dips(&self, row: &Row, step: f32) -> Option<Vec<Secs>> {
        let picks = self.view.overrides.picks();
        let schedule = self.builder.machine.schedule(&Route::of_row(row), &picks).ok()?;
        let leg = schedule.legs.last()?;
        // The same times in every transition, so that a clip which several play is painted once.
        let times = (0..)
            .map(|index| (index, Secs(leg.start.0 + index as f32 * step)))
            .take_while(|&(_, t)| t <= leg.rest() && t <= leg.start + LONGEST);
        let times = times.filter(|&(index, t)| {
            t <= leg.unlock || index % (SLOW_STEP / step).round() as u32 == 0
        });
        let times = times.map(|(_, t)| t).chain([leg.rest()]);
        let distance = |t| Some((t, self.measure(&self.rough, row, Some(t))?.distance));
        Some(dips(&Vec::from_iter(times.filter_map(distance))))
    }

    /// A screen, or a transition at the best of its moments.
    fn roughly(&self, row: &Row) -> Option<Guess> {
        let t = match row.from() {
            Some(_) => Some(*self.dips(row, FAST_STEP)?.first()?),
            None => None,
        };
        self.measure(&self.fine, row, t)
    }

    /// `step` is how far out its time may be.
    fn refine(&self, row: &Row, best: &mut Guess, step: f32) {
        let nearness =
            |t| self.measure(&self.fine, row, Some(Secs(t))).map_or(f32::MIN, |it| -it.distance);
        if let Some(t) = best.t {
            let (t, nearness) = close_in((t.0, -best.distance), step, 5, nearness);
            (best.t, best.distance) = (Some(Secs(t)), -nearness);
        }
    }

    /// The nearest `count` come first, at better times.
    fn refined(&self, mut guesses: Vec<(&Row, Guess)>, count: usize, step: f32) -> Vec<Guess> {
        guesses.sort_by(|a, b| nearest(&a.1, &b.1));
        guesses.par_iter_mut().take(count).for_each(|(row, best)| self.refine(row, best, step));
        guesses.into_iter().map(|(_, guess)| guess).collect()
    }
}

/// Every screen and transition that is near at all, the nearest first.
pub fn ranked(
    builder: &FrameBuilder,
    view: &View,
    screenshot: &Screenshot,
    progress: &Progress,
) -> Vec<Guess> {
    let file = &builder.machine.file;
    let Some(sketches) = Sketches::new(builder, view, screenshot, progress) else {
        return Vec::new();
    };
    progress.begin(file.rows().count() as u64);
    let roughly = |row| {
        progress.advance(1);
        Some((row, sketches.roughly(row)?))
    };
    let mut guesses: Vec<_> = file.screens.par_iter().filter_map(roughly).collect();
    let least = guesses.iter().map(|(_, guess)| guess.distance).fold(f32::MAX, f32::min);
    let is_near = |code: &str| {
        guesses
            .iter()
            .any(|(row, guess)| row.code() == code && guess.distance <= NEIGHBOURS * least)
    };
    let is_worth_a_look = |row: &&Row| {
        least > ALL_BUT_SETTLED || is_near(row.code()) || row.from().is_some_and(is_near)
    };
    let moves = file.transitions.par_iter().with_max_len(1).filter(is_worth_a_look);
    let moves: Vec<_> = moves.filter_map(roughly).collect();
    guesses.extend(moves);
    let mut guesses = sketches.refined(guesses, REFINED, FAST_STEP);
    let [times, more] = MOVING_HANDICAP;
    let handicapped = |guess: &Guess| {
        if guess.from.is_some() { guess.distance * times + more } else { guess.distance }
    };
    guesses.sort_by(|a, b| handicapped(a).total_cmp(&handicapped(b)));
    guesses.retain(|guess| guess.distance < FARTHEST);
    guesses
}

/// The nearest few moments of all moves, the nearest first. They are sketched at far
/// shorter steps than [`ranked`] takes, between which a flying panel can slip.
pub(super) fn closely(
    builder: &FrameBuilder,
    view: &View,
    screenshot: &Screenshot,
    progress: &Progress,
) -> Vec<Guess> {
    let Some(sketches) = Sketches::new(builder, view, screenshot, progress) else {
        return Vec::new();
    };
    let moves = builder.machine.file.transitions.par_iter().with_max_len(1);
    let best_of = |row| {
        let times = sketches.dips(row, CLOSE_STEP).unwrap_or_default().into_iter().take(MOST_DIPS);
        Vec::from_iter(
            times.filter_map(|t| Some((row, sketches.measure(&sketches.fine, row, Some(t))?))),
        )
    };
    let mut guesses =
        sketches.refined(moves.flat_map(best_of).collect(), CLOSELY_REFINED, CLOSE_STEP / 2.0);
    guesses.sort_by(nearest);
    guesses.truncate(REFINED);
    guesses
}

/// The settled screen that is nearest, with the depth test that suits it better.
pub(super) fn nearest_screen(
    builder: &FrameBuilder,
    view: &View,
    screenshot: &Screenshot,
    progress: &Progress,
) -> Option<View> {
    let mut sketches = Sketches::new(builder, view, screenshot, progress)?;
    let screens = builder.machine.file.screens.par_iter();
    let measure =
        |sketches: &Sketches, row| Some((row, sketches.measure(&sketches.fine, row, None)?));
    let (row, best) =
        screens.filter_map(|row| measure(&sketches, row)).min_by(|a, b| nearest(&a.1, &b.1))?;
    let mut view = view.elsewhere(best.route(), None);
    sketches.view.options.depth ^= true;
    view.options.depth ^= measure(&sketches, row)?.1.distance < best.distance;
    Some(view)
}

/// The nearest few, best first; none if the screenshot shows something else.
pub fn identify(
    builder: &FrameBuilder,
    view: &View,
    shot: &Screenshot,
    progress: &Progress,
) -> Vec<Guess> {
    nearest_few(ranked(builder, view, shot, progress))
}

/// Whether something else is much nearer than this screen, settled. `guesses` are ranked.
pub fn is_plainly_not(guesses: &[Guess], screen: &str) -> bool {
    let own = guesses.iter().find(|guess| guess.t.is_none() && guess.state == screen);
    guesses.first().is_some_and(|best| own.is_none_or(|own| best.distance < PLAINLY * own.distance))
}

/// The nearest settled screen is always among them.
pub fn nearest_few(mut guesses: Vec<Guess>) -> Vec<Guess> {
    if let Some(settled) =
        guesses.iter().position(|guess| guess.t.is_none()).filter(|&place| place > 2)
    {
        guesses.swap(2, settled);
    }
    guesses.truncate(3);
    guesses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_dip_is_listed_once_and_the_deepest_first() {
        let distances = [0.3, 0.5, 0.2, 0.2, 0.4, 0.1];
        let timed = Vec::from_iter((0..).map(|index| Secs(index as f32)).zip(distances));
        assert_eq!(dips(&timed), [5.0, 2.0, 0.0].map(Secs));
    }
}
