//! A view held against a screenshot, and what speaks for one view against another.

use super::evidence::{Estimate, Weighed};
use anyhow::Result;
use glam::Vec3A;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::OnceLock;

use super::canvas::{self, Cell};
use super::grid::{Area, Grid, luma};
use super::leftover::Unexplained;
use super::lighting::Lighting;
use super::screening::{Pick, Screening};
use super::sprite::{Layer, Sprites};
use super::target::{Leniency, Target, WRONG};
use crate::project::{FrameBuilder, View};
use crate::scene::sampling::Sampling;
use crate::scene::{Draw, Frame};

/// How much darker and brighter a part may be made, in a quick look at a change.
const RELIGHTING: [f32; 2] = [0.25, 4.0];

/// Of a glance's rows, one in so many is looked at first.
const FIRST_ROWS_STRIDE: usize = 5;

/// A view, lit as the screenshot is, and held against it cell by cell.
#[derive(Clone)]
pub struct Evaluation {
    pub view: View,
    pub frame: Frame,
    pub layers: Vec<Layer>,
    pub cells: Vec<Cell>,
    pub lighting: Lighting,
    pub predicted: Vec<Vec3A>,
    pub costs: Vec<f32>,
    /// Kept by [`Unexplained::of`].
    pub unexplained: OnceLock<Unexplained>,
}

/// Another view, and where it may differ from an evaluation's.
struct Patch {
    frame: Frame,
    layers: Vec<Layer>,
    area: Area,
}

/// Everything that stays fixed while views are tried.
pub struct SearchContext<'a> {
    pub builder: &'a FrameBuilder,
    pub target: Target,
    pub sprites: Sprites,
}

impl SearchContext<'_> {
    pub fn grid(&self) -> &Grid {
        &self.target.grid
    }

    /// The game never shows our stand-ins.
    pub fn real_draws<'f>(&self, frame: &'f Frame) -> Vec<&'f Draw> {
        let is_real =
            |draw: &&Draw| self.target.leniency != Leniency::Screenshot || !draw.is_stand_in;
        frame.shown().filter(is_real).collect()
    }

    /// Whether the menu is between two screens.
    pub fn is_in_flight(&self, view: &View) -> bool {
        let moment = || self.builder.moment(&self.builder.plan(view).ok()?, view);
        view.time.is_some() && moment().is_some_and(|moment| moment.input_locked)
    }

    pub fn layers_of(&self, frame: &Frame) -> Vec<Layer> {
        self.sprites.layers(&self.real_draws(frame))
    }

    /// The cost of one row of cells in so many, under a light that is given.
    pub fn cost_of_rows(&self, layers: &[Layer], lighting: &Lighting, stride: usize) -> f32 {
        let grid = self.grid();
        let of_row = |row: usize| {
            let area = Area { columns: 0..grid.width, rows: row..row + 1 };
            let cost = |(place, cell)| {
                let index = grid.index(place);
                self.target.cost(index, lighting.predict(grid, index, &cell))
            };
            area.cells().zip(canvas::composite(grid, layers, &area)).map(cost).sum::<f32>()
        };
        (0..grid.height).step_by(stride).map(of_row).sum()
    }

    /// Learns its light anew.
    fn judged(&self, view: View, frame: Frame, layers: Vec<Layer>, cells: Vec<Cell>) -> Evaluation {
        let lighting = match self.target.leniency {
            Leniency::Literal => Lighting::none(),
            Leniency::Tone => Lighting::even(&cells, &self.target),
            Leniency::Screenshot => Lighting::fit(&cells, &self.target),
        };
        let judge = |(index, cell)| {
            let predicted = lighting.predict(self.grid(), index, cell);
            (predicted, self.target.cost(index, predicted))
        };
        let mut predicted = Vec::new();
        let mut costs = Vec::new();
        cells.par_iter().enumerate().map(judge).unzip_into_vecs(&mut predicted, &mut costs);
        Evaluation {
            view,
            frame,
            layers,
            cells,
            lighting,
            predicted,
            costs,
            unexplained: OnceLock::new(),
        }
    }

    fn painted(&self, view: &View) -> Result<(Frame, Vec<Layer>, Vec<Cell>)> {
        let frame = self.builder.frame(view)?;
        let layers = self.layers_of(&frame);
        let cells = canvas::composite(self.grid(), &layers, &self.grid().whole());
        Ok((frame, layers, cells))
    }

    /// Paints with this sampling from now on. Tone and noise stay, so that costs can be compared.
    pub fn resampled(&mut self, sampling: Sampling, view: View) -> Result<Evaluation> {
        self.sprites = self.sprites.with_sampling(sampling);
        let (frame, layers, cells) = self.painted(&view)?;
        Ok(self.judged(view, frame, layers, cells))
    }

    /// Learns the screenshot's tone and noise from the view, too.
    pub fn first_evaluation(&mut self, view: View) -> Result<Evaluation> {
        let (frame, layers, cells) = self.painted(&view)?;
        if self.target.leniency == Leniency::Literal {
            return Ok(self.judged(view, frame, layers, cells));
        }
        self.target.learn_tone(&cells);
        let mut evaluation = self.judged(view, frame, layers, cells);
        self.target.learn_tolerances(&evaluation.predicted);
        self.cost_again(&mut evaluation);
        Ok(evaluation)
    }

    /// Once the target has changed.
    pub fn cost_again(&self, evaluation: &mut Evaluation) {
        let colours = evaluation.predicted.par_iter().enumerate();
        evaluation.costs =
            colours.map(|(index, &colour)| self.target.cost(index, colour)).collect();
        evaluation.unexplained.take();
    }

    fn patch(&self, base: &Evaluation, view: &View) -> Option<Patch> {
        let frame = self.builder.frame(view).ok()?;
        let layers = self.layers_of(&frame);
        let area = canvas::where_they_differ(&base.layers, &layers);
        Some(Patch { frame, layers, area })
    }

    /// None if the view cannot be shown.
    pub fn evaluate(&self, base: &Evaluation, view: View) -> Option<Evaluation> {
        let grid = self.grid();
        let Patch { frame, layers, area } = self.patch(base, &view)?;
        let mut cells = base.cells.clone();
        let mut changed = [0; 256];
        for (place, cell) in area.cells().zip(canvas::composite(grid, &layers, &area)) {
            let old = std::mem::replace(&mut cells[grid.index(place)], cell);
            if old != cell {
                changed[usize::from(old.shares[0].group)] += 1;
                changed[usize::from(cell.shares[0].group)] += 1;
            }
        }
        if self.target.leniency == Leniency::Tone && !area.is_empty() {
            return Some(self.judged(view, frame, layers, cells));
        }
        let (lighting, is_relit) = base.lighting.after(&changed, &cells, &self.target);
        let mut predicted = base.predicted.clone();
        let mut costs = base.costs.clone();
        let rows = predicted.par_chunks_mut(grid.width).zip(costs.par_chunks_mut(grid.width));
        rows.enumerate().with_min_len(16).for_each(|(y, (predicted, costs))| {
            for x in 0..grid.width {
                let index = grid.index((x, y));
                let [top, other] = &cells[index].shares;
                if area.contains((x, y))
                    || is_relit[usize::from(top.group)]
                    || is_relit[usize::from(other.group)]
                {
                    predicted[x] = lighting.predict(grid, index, &cells[index]);
                    costs[x] = self.target.cost(index, predicted[x]);
                }
            }
        });
        Some(Evaluation {
            view,
            frame,
            layers,
            cells,
            lighting,
            predicted,
            costs,
            unexplained: OnceLock::new(),
        })
    }

    pub fn estimate(&self, base: &Evaluation, view: &View) -> Estimate {
        let Some(patch) = self.patch(base, view) else { return Estimate::default() };
        let cells = canvas::composite(self.grid(), &patch.layers, &patch.area);
        self.estimate_of(
            base,
            patch.area.cells().zip(cells).map(|(place, cell)| (place, cell, 1.0)),
        )
    }

    fn estimate_on_rows(
        &self,
        base: &Evaluation,
        patch: &Patch,
        picks: impl Iterator<Item = Pick>,
    ) -> Estimate {
        let of_row = |Pick { row, weight }| {
            let area = Area { columns: patch.area.columns.clone(), rows: row..row + 1 };
            let cells = canvas::composite(self.grid(), &patch.layers, &area);
            area.cells().zip(cells).map(move |(place, cell)| (place, cell, weight))
        };
        self.estimate_of(
            base,
            picks.filter(|pick| patch.area.rows.contains(&pick.row)).flat_map(of_row),
        )
    }

    /// An estimate from a few rows, and whether it left any out. With `may_give_up`, a view that
    /// plainly spoils the first of them is looked at no further.
    pub fn glance(
        &self,
        base: &Evaluation,
        screening: &Screening,
        view: &View,
        may_give_up: bool,
    ) -> (Estimate, bool) {
        let Some(patch) = self.patch(base, view) else { return Default::default() };
        let picks = screening.picks(&patch.area);
        if may_give_up {
            let first = picks
                .iter()
                .skip(1)
                .step_by(FIRST_ROWS_STRIDE)
                .map(|&pick| Pick { weight: 1.0, ..pick });
            if self.estimate_on_rows(base, &patch, first).is_hopeless(self.grid().least()) {
                return Default::default();
            }
        }
        (self.estimate_on_rows(base, &patch, picks.into_iter()), Screening::thins(&patch.area))
    }

    /// Rows on which `view` and others much like it can be held against each other.
    pub fn rows_for(&self, base: &Evaluation, view: &View) -> Vec<Pick> {
        let area = self.patch(base, view).map(|patch| patch.area).unwrap_or_default();
        Screening::of(self.grid(), &base.costs).picks(&area)
    }

    pub fn estimate_on(&self, base: &Evaluation, view: &View, rows: &[Pick]) -> Estimate {
        let estimate = |patch| self.estimate_on_rows(base, &patch, rows.iter().copied());
        self.patch(base, view).map(estimate).unwrap_or_default()
    }

    /// Each cell comes with its place, and with how many it stands for.
    fn estimate_of(
        &self,
        base: &Evaluation,
        cells: impl Iterator<Item = ((usize, usize), Cell, f32)>,
    ) -> Estimate {
        let grid = self.grid();
        let target = &self.target;
        let mut estimate = Estimate::default();
        let mut seen = Vec::new();
        let mut ratios = [(1.0, 1.0); 256];
        cells.for_each(|(place, cell, weight)| {
            let index = grid.index(place);
            if cell == base.cells[index] {
                return;
            }
            let predicted = base.lighting.predict(grid, index, &cell);
            if target.tells_apart(index, predicted, base.predicted[index]) {
                let (before, after) = (base.costs[index], target.cost(index, predicted));
                estimate.evidence.add(place, weight, before, after);
                estimate.mended += weight * (before - after).max(0.0);
                let ratio = &mut ratios[usize::from(cell.shares[0].group)];
                ratio.0 += weight * luma(target.colours[index]);
                ratio.1 += weight * luma(predicted);
                seen.push((index, predicted, cell.shares[0].group, weight));
            }
        });
        let relit = |(index, predicted, group, weight): (usize, Vec3A, u8, f32)| {
            let (wanted, had) = ratios[usize::from(group)];
            weight
                * target.cost(index, predicted * (wanted / had).clamp(RELIGHTING[0], RELIGHTING[1]))
        };
        let is_lit = target.leniency == Leniency::Screenshot;
        estimate.after_at_best = if is_lit {
            seen.into_iter().map(relit).sum::<f32>().min(estimate.evidence.after)
        } else {
            estimate.evidence.after
        };
        estimate
    }

    /// By cell: the part that is seen there, as its place among the frame's posed meshes.
    pub fn parts_on_top(&self, evaluation: &Evaluation) -> Vec<Option<usize>> {
        let place_of = |tag| {
            let key = self.sprites.key(tag)?;
            evaluation.frame.posed.iter().position(|(part, _)| *part == key.part)
        };
        let places: HashMap<_, _> = evaluation
            .layers
            .iter()
            .map(|layer| (layer.sprite.tag, place_of(layer.sprite.tag)))
            .collect();
        evaluation.cells.iter().map(|cell| places.get(&cell.top).copied().flatten()).collect()
    }

    /// How many parts `better` puts right, less what it spoils of each. One draw that is out of order
    /// is on top in one of the two wherever they differ, so it counts as one, however many others it covers.
    pub fn parts_mended(&self, worse: &Evaluation, better: &Evaluation) -> usize {
        let count = |evaluation: &Evaluation| {
            let mut gains = vec![0.0; evaluation.frame.posed.len()];
            for (index, part) in self.parts_on_top(evaluation).into_iter().enumerate() {
                if let Some(part) = part.filter(|_| worse.cells[index] != better.cells[index]) {
                    let [before, after] =
                        [worse, better].map(|it| f32::from(it.costs[index] > WRONG));
                    gains[part] += before - after;
                }
            }
            gains.into_iter().filter(|&gain| gain >= self.grid().least()).count()
        };
        count(worse).min(count(better))
    }

    /// What going from one evaluation to another does. Cells that only the new light changes do not count.
    pub fn weigh(&self, old: &Evaluation, new: &Evaluation) -> Weighed {
        self.weigh_outside(old, new, &[])
    }

    pub fn weigh_outside(&self, old: &Evaluation, new: &Evaluation, areas: &[Area]) -> Weighed {
        let grid = self.grid();
        let target = &self.target;
        let mut weighed = Weighed::default();
        for place in canvas::where_they_differ(&old.layers, &new.layers).cells() {
            let index = grid.index(place);
            if old.cells[index] == new.cells[index] || areas.iter().any(|area| area.contains(place))
            {
                continue;
            }
            let unchanged = new.lighting.predict(grid, index, &old.cells[index]);
            let [before, after] = [old.costs[index], new.costs[index]];
            if target.tells_apart(index, new.predicted[index], unchanged) {
                weighed.sharp.add(place, 1.0, before, after);
            }
            if target.plainly_tells_apart(index, new.predicted[index], unchanged) {
                weighed.plain.add(place, 1.0, target.plain_cost(before), target.plain_cost(after));
            }
        }
        weighed
    }
}

impl Evaluation {
    pub fn total_cost(&self) -> f32 {
        self.costs.iter().map(|&cost| f64::from(cost)).sum::<f64>() as f32
    }

    pub fn wrong_cells(&self, grid: &Grid, area: &Area) -> f32 {
        let row = |y: usize| {
            self.costs[y * grid.width..][area.columns.clone()]
                .iter()
                .filter(|&&cost| cost > WRONG)
                .count()
        };
        if area.is_empty() { 0.0 } else { area.rows.clone().map(row).sum::<usize>() as f32 }
    }
}
