//! Which screens a film rests on, in which order, and roughly when.
//!
//! A single frame is often nearest to the wrong screen. So the cheapest path through all of them is
//! taken (Viterbi's algorithm), on which each move has a price.

use super::detail::Detail;
use super::locate::{self, Located};
use crate::disk::film::{Film, Grey};
use crate::machine::file::{MachineFile, Row};
use crate::machine::route::Route;
use crate::matching::fit::Plane;
use crate::matching::judge::Sketcher;
use crate::project::{FrameBuilder, View};
use crate::scene::sampling::Sampling;
use crate::sources::Progress;
use crate::units::Secs;
use anyhow::{Result, ensure};
use rayon::prelude::*;

/// At fewer, titles cannot be told apart.
const COLUMNS: u32 = 132;
const FRAMES_A_SECOND: u32 = 15;
/// A transition is sketched at so many moments.
const MOMENTS: usize = 14;
/// A frame that is farther than this from everything does not show the menu.
const FARTHEST: f32 = 0.7;
/// Costs are distances times seconds. These are added to a frame's distance: in a transition, so that
/// its screens win a tie, and more while nothing moves; and over the nearest sketch, for something that the machine lacks.
const MOVING: f32 = 0.01;
const STANDING: f32 = 0.06;
const UNKNOWN: f32 = 0.05;
/// Frames this near each other differ by a cursor and noise.
const STILL: f32 = 0.006;
/// What a transition costs to take, and what going to or from the unknown does.
const PRICE_OF_A_MOVE: f32 = 0.015;
const PRICE_OF_THE_UNKNOWN: f32 = 0.015;
/// A frame counts for at most so long, or one that stands for minutes would be worth any detour.
const MOST_WEIGHT: f32 = 1.0;
/// Screens that are further apart than this, or have something else between them, have no move between them.
pub const LONGEST_MOVE: Secs = Secs(8.0);

/// Something that lies over the menu takes it far from every screen, and so leaves none this much nearer.
const PLAINLY_NEARER: f32 = 0.85;

/// A stay on one screen.
#[derive(Clone, Debug, PartialEq)]
pub struct Visit {
    /// Indexes the machine file's screens.
    pub screen: usize,
    pub from: Secs,
    pub to: Secs,
    /// It was reached by a move from the visit before.
    pub follows: bool,
    /// A screen that the move seemed to touch on its way.
    pub passed: Option<usize>,
    /// By screen, summed over its frames.
    pub distances: Vec<f32>,
    /// The clips on either side have put it on another screen than the path did.
    pub is_renamed: bool,
}

impl Visit {
    /// Its own screen, unless its frames are plainly nearer to another. The path may have preferred
    /// one that the machine has a way to.
    pub fn nearest(&self) -> usize {
        let distance = |screen: usize| {
            self.distances[screen] * if screen == self.screen { PLAINLY_NEARER } else { 1.0 }
        };
        // Its own comes first, and so wins a tie.
        let screens = [self.screen].into_iter().chain(0..self.distances.len());
        screens.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(self.screen)
    }

    /// Makes it last until `to`, with the distances of those frames.
    pub fn extend(&mut self, to: Secs, distances: &[f32]) {
        self.to = to;
        self.distances.iter_mut().zip(distances).for_each(|(sum, distance)| *sum += distance);
    }
}

/// How far one frame is from each row: the screens, then the transitions.
struct Distances {
    at: Secs,
    rows: Vec<f32>,
    /// It is like the frame before.
    is_still: bool,
}

impl Distances {
    fn least(&self) -> f32 {
        self.rows.iter().copied().fold(f32::MAX, f32::min)
    }

    /// In a second, by state: the rows, then the unknown.
    fn costs(&self, screens: usize) -> impl Iterator<Item = f32> {
        let least = self.least();
        let shows_the_menu = least < FARTHEST;
        let of_row = move |(index, distance): (usize, &f32)| match index < screens {
            _ if !shows_the_menu => 1.0,
            true => distance - least,
            false => distance - least + if self.is_still { STANDING } else { MOVING },
        };
        self.rows.iter().enumerate().map(of_row).chain([if shows_the_menu { UNKNOWN } else { 0.0 }])
    }
}

fn sketches(builder: &FrameBuilder, view: &View) -> Result<Vec<Vec<Detail>>> {
    let mut view = view.clone();
    view.options.lit = false;
    view.options.interface = false;
    let sketcher = Sketcher::new(&builder.frame(&view)?, COLUMNS, Sampling::Nearest { zoom: 1.0 });
    let of_row = |row: &Row| {
        let mut view = view.elsewhere(Route::of_row(row), None);
        let plan = builder.plan(&view)?;
        let leg = plan.route().and_then(|route| route.legs.get(1));
        let times = leg.map_or(vec![None], |leg| {
            let at = |index| {
                leg.start + Secs((leg.unlock - leg.start).0 * (index as f32 + 0.5) / MOMENTS as f32)
            };
            (0..MOMENTS).map(|index| Some(at(index))).collect()
        });
        let sketch = |time| {
            view.time = time;
            let values = sketcher.greys(&builder.frame_on(&plan, &view));
            Detail::of(&Plane { width: COLUMNS as usize, values })
        };
        Ok(times.into_iter().map(sketch).collect())
    };
    Vec::from_iter(builder.machine.file.rows())
        .into_par_iter()
        .with_max_len(1)
        .map(of_row)
        .collect()
}

/// From which state to which, and at what price. Staying is free.
fn edges(file: &MachineFile) -> Vec<(usize, usize, f32)> {
    let screens = file.screens.len();
    let unknown = screens + file.transitions.len();
    let mut edges: Vec<_> = (0..=unknown).map(|state| (state, state, 0.0)).collect();
    for (row, state) in file.transitions.iter().zip(screens..) {
        let ends = [row.from().unwrap_or_default(), row.code()].map(|code| file.screen_index(code));
        if let [Ok(from), Ok(to)] = ends {
            edges.extend([(from, state, PRICE_OF_A_MOVE), (state, to, 0.0)]);
        }
    }
    for screen in 0..screens {
        edges.extend([
            (screen, unknown, PRICE_OF_THE_UNKNOWN),
            (unknown, screen, PRICE_OF_THE_UNKNOWN),
        ]);
    }
    edges
}

/// The state of each frame. The film lasts until `end`.
fn cheapest_path(file: &MachineFile, frames: &[Distances], end: Secs) -> Vec<usize> {
    let edges = edges(file);
    let states = file.rows().count() + 1;
    // A film that starts in a move pays for it too, or that would do for the first screen.
    let is_a_move = |state| (file.screens.len()..states - 1).contains(&state);
    let mut totals: Vec<_> = (0..states)
        .map(|state| f64::from(is_a_move(state)) * f64::from(2.0 * PRICE_OF_A_MOVE))
        .collect();
    let mut origins = Vec::new();
    for (index, frame) in frames.iter().enumerate() {
        let lasts =
            (frames.get(index + 1).map_or(end, |next| next.at) - frame.at).0.min(MOST_WEIGHT);
        let mut best = vec![(f64::MAX, 0u32); states];
        for &(from, to, price) in &edges {
            let total = totals[from] + f64::from(price);
            if total < best[to].0 {
                best[to] = (total, from as u32);
            }
        }
        let costs = best.iter().zip(frame.costs(file.screens.len()));
        totals = costs.map(|((total, _), cost)| total + f64::from(cost * lasts)).collect();
        origins.push(Vec::from_iter(best.into_iter().map(|(_, from)| from)));
    }
    let mut state = (0..states).min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
    let mut path = vec![0; frames.len()];
    for (step, origins) in path.iter_mut().zip(origins).rev() {
        *step = state;
        state = origins[state] as usize;
    }
    path
}

fn visits_on(file: &MachineFile, frames: &[Distances], end: Secs) -> Vec<Visit> {
    let mut visits: Vec<Visit> = Vec::new();
    let mut has_left_the_menu = false;
    for (index, state) in cheapest_path(file, frames, end).into_iter().enumerate() {
        let (from, to) = (frames[index].at, frames.get(index + 1).map_or(end, |next| next.at));
        if state >= file.screens.len() {
            has_left_the_menu |= frames[index].least() >= FARTHEST;
            continue;
        }
        let distances = &frames[index].rows[..file.screens.len()];
        let is_near = |last: &Visit| !has_left_the_menu && from - last.to < LONGEST_MOVE;
        match visits.last_mut() {
            Some(last) if last.screen == state && !has_left_the_menu => last.extend(to, distances),
            last => {
                let follows = last.is_some_and(|last| is_near(last));
                visits.push(Visit {
                    screen: state,
                    from,
                    to,
                    follows,
                    passed: None,
                    distances: distances.into(),
                    is_renamed: false,
                });
            }
        }
        has_left_the_menu = false;
    }

    visits
}

pub fn find(
    builder: &FrameBuilder,
    film: &Film,
    located: &Located,
    progress: &Progress,
) -> Result<Vec<Visit>> {
    const FRAMES_AT_ONCE: usize = 32;
    let sketches = sketches(builder, &located.view)?;
    let placed = located.reference.placement.in_picture(film.size);
    let mut greys = film.greys(locate::cutout(placed, film.size, COLUMNS), FRAMES_A_SECOND)?;
    let mut frames = Vec::new();
    let mut last: Option<Detail> = None;
    loop {
        ensure!(!progress.is_cancelled(), "cancelled");
        let some: Vec<_> = greys.by_ref().take(FRAMES_AT_ONCE).collect();
        if some.is_empty() {
            return Ok(visits_on(&builder.machine.file, &frames, greys.time()));
        }
        let detail = |grey: &Grey| {
            let values = grey.levels.iter().copied().map(f32::from).collect();
            Detail::of(&Plane { width: COLUMNS as usize, values })
        };
        let mut details: Vec<_> = some.par_iter().map(detail).collect();
        frames.par_extend(some.par_iter().zip(&details).enumerate().map(
            |(index, (grey, frame))| {
                let nearest = |row: &Vec<Detail>| {
                    row.iter().map(|sketch| sketch.unlikeness(frame)).fold(1.0, f32::min)
                };
                let before = details[..index].last().or(last.as_ref());
                let is_still = before.is_none_or(|before| before.unlikeness(frame) < STILL);
                Distances { at: grey.at, rows: sketches.iter().map(nearest).collect(), is_still }
            },
        ));
        last = details.pop();
    }
}
