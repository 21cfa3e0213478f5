//! A view held against a screenshot, and what speaks for one view against another.

use super::evidence::{Estimate, Evidence};
use anyhow::Result;
use glam::Vec3A;
use rayon::prelude::*;
use std::collections::HashMap;

use super::canvas::{self, Cell};
use super::grid::{Area, Grid, luma};
use super::lighting::Lighting;
use super::sprite::{Layer, Sprites};
use super::target::{Leniency, Target};
use crate::project::{FrameBuilder, View};
use crate::scene::{Draw, Frame};

/// A cell that costs more than this is wrong.
pub const WRONG: f32 = 0.5;
/// How much darker and brighter a part may be made, in a quick look at a change.
const RELIGHTING: [f32; 2] = [0.25, 4.0];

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
}

/// Another view, with its cells only where they may differ from an evaluation's.
struct Patch {
    frame: Frame,
    layers: Vec<Layer>,
    area: Area,
    cells: Vec<Cell>,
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

    fn layers_of(&self, frame: &Frame) -> Vec<Layer> {
        // The game never shows our stand-ins.
        let is_real =
            |draw: &&Draw| self.target.leniency != Leniency::Screenshot || !draw.is_stand_in;
        self.sprites.layers(&frame.shown().filter(is_real).collect::<Vec<_>>())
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
        Evaluation { view, frame, layers, cells, lighting, predicted, costs }
    }

    /// Learns the screenshot's tone and noise from the view, too.
    pub fn first_evaluation(&mut self, view: View) -> Result<Evaluation> {
        let frame = self.builder.frame(&view)?;
        let layers = self.layers_of(&frame);
        let cells = canvas::composite(self.grid(), &layers, &self.grid().whole());
        if self.target.leniency == Leniency::Literal {
            return Ok(self.judged(view, frame, layers, cells));
        }
        self.target.learn_tone(&cells);
        let mut evaluation = self.judged(view, frame, layers, cells);
        self.target.learn_tolerances(&evaluation.predicted);
        evaluation.costs = evaluation
            .predicted
            .par_iter()
            .enumerate()
            .map(|(index, &colour)| self.target.cost(index, colour))
            .collect();
        Ok(evaluation)
    }

    fn patch(&self, base: &Evaluation, view: &View) -> Option<Patch> {
        let frame = self.builder.frame(view).ok()?;
        let layers = self.layers_of(&frame);
        let area = canvas::where_they_differ(&base.layers, &layers);
        let cells = canvas::composite(self.grid(), &layers, &area);
        Some(Patch { frame, layers, area, cells })
    }

    /// None if the view cannot be shown.
    pub fn evaluate(&self, base: &Evaluation, view: View) -> Option<Evaluation> {
        let Patch { frame, layers, area, cells: patch } = self.patch(base, &view)?;
        if area.is_empty() {
            return Some(Evaluation { view, frame, layers, ..base.clone() });
        }
        let mut cells = base.cells.clone();
        for (place, cell) in area.cells().zip(patch) {
            cells[self.grid().index(place)] = cell;
        }
        Some(self.judged(view, frame, layers, cells))
    }

    pub fn estimate(&self, base: &Evaluation, view: &View) -> Estimate {
        let Some(Patch { area, cells: patch, .. }) = self.patch(base, view) else {
            return Estimate::default();
        };
        let grid = self.grid();
        let target = &self.target;
        let mut estimate = Estimate::default();
        let mut seen = Vec::new();
        let mut ratios = [(1.0, 1.0); 256];
        for (place, cell) in area.cells().zip(&patch) {
            let index = grid.index(place);
            if *cell == base.cells[index] {
                continue;
            }
            let predicted = base.lighting.predict(grid, index, cell);
            if target.tells_apart(index, predicted, base.predicted[index]) {
                let (before, after) = (base.costs[index], target.cost(index, predicted));
                estimate.evidence.add(place, before, after);
                estimate.mended += (before - after).max(0.0);
                let ratio = &mut ratios[usize::from(cell.shares[0].group)];
                *ratio = (ratio.0 + luma(target.colours[index]), ratio.1 + luma(predicted));
                seen.push((index, predicted, cell.shares[0].group));
            }
        }
        let relit = |(index, predicted, group): (usize, Vec3A, u8)| {
            let (wanted, had) = ratios[usize::from(group)];
            target.cost(index, predicted * (wanted / had).clamp(RELIGHTING[0], RELIGHTING[1]))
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

    /// How many parts `better` puts right. One draw that is out of order is on top in one of the two
    /// wherever they differ, so it counts as one, however many others it covers.
    pub fn parts_mended(&self, worse: &Evaluation, better: &Evaluation) -> usize {
        let is_mended = |&index: &usize| {
            worse.costs[index] > WRONG
                && better.costs[index] <= WRONG
                && worse.cells[index] != better.cells[index]
        };
        let mended: Vec<_> = (0..worse.cells.len()).filter(is_mended).collect();
        let count = |evaluation: &Evaluation| {
            let on_top = self.parts_on_top(evaluation);
            let cells_of =
                |part| mended.iter().filter(|&&index| on_top[index] == Some(part)).count() as f32;
            (0..evaluation.frame.posed.len())
                .filter(|&part| cells_of(part) >= self.grid().least())
                .count()
        };
        count(worse).min(count(better))
    }

    /// What going from one evaluation to another does. Cells that only the new light changes do not count.
    pub fn weigh(&self, old: &Evaluation, new: &Evaluation) -> Evidence {
        let grid = self.grid();
        let mut evidence = Evidence::default();
        for place in canvas::where_they_differ(&old.layers, &new.layers).cells() {
            let index = grid.index(place);
            let differs = || {
                self.target.tells_apart(
                    index,
                    new.predicted[index],
                    new.lighting.predict(grid, index, &old.cells[index]),
                )
            };
            if old.cells[index] != new.cells[index] && differs() {
                evidence.add(place, old.costs[index], new.costs[index]);
            }
        }
        evidence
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
