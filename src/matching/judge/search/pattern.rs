//! Suggests changes by a draw's pattern, or a part's outline, alone.
//!
//! An estimate goes by the light that was learnt without the change. On a rounded part that light is
//! far out, and makes the right change look no better.

use rayon::prelude::*;
use std::collections::BTreeSet;

use super::Search;
use super::shortlist::SHORTLIST;
use crate::matching::arithmetic::correlation;
use crate::matching::judge::candidates::{self, Poses};
use crate::matching::judge::canvas;
use crate::matching::judge::change::Change;
use crate::matching::judge::grid::{Area, luma};
use crate::matching::judge::screening::Screening;
use crate::matching::judge::sprite::Layer;
use crate::matching::judge::unexplained::Unexplained;
use crate::scene::{Draw, DrawKey};

/// An outline counts by the wrong cells in it, less this share of all its cells.
const LEAST_WRONG_SHARE: f32 = 0.4;
/// A texture is suggested if its pattern is so much more alike than the one that is worn.
const LEAST_LEAD: f32 = 0.15;
/// A pattern that correlates less well with the screenshot's is another one.
const LEAST_LIKENESS: f32 = 0.35;
/// So many rows of cells are compared.
const ROWS: usize = 16;
/// Fewer steps from cell to cell can correlate by chance.
const LEAST_STEPS: usize = 30;
/// Added to each level, so that noise in the dark is no pattern.
const DARK: f32 = 8.0;

impl Search<'_> {
    /// How alike the steps in brightness from cell to cell are, within the draw. Smooth light hardly alters them.
    fn likeness(&self, draw: &Draw, layers: &[Layer]) -> Option<f32> {
        let context = &self.context;
        let grid = context.grid();
        let reach = context.sprites.reach_of(draw).shared_with(&grid.whole());
        let mut tags = layers.iter().map(|layer| layer.sprite.tag);
        let tag = tags.find(|&tag| context.sprites.key(tag).as_ref() == Some(&draw.key))?;
        let steps_in = |row: usize| {
            let area = Area { columns: reach.columns.clone(), rows: row..row + 1 };
            let levels = |(place, cell): (_, canvas::Cell)| {
                let index = grid.index(place);
                (cell.top == tag && context.target.counts[index]).then(|| {
                    [cell.unlit(), context.target.colours[index]]
                        .map(|colour| (luma(colour) + DARK).ln())
                })
            };
            let levels: Vec<_> =
                area.cells().zip(canvas::composite(grid, layers, &area)).map(levels).collect();
            let step = |pair: &[Option<[f32; 2]>]| {
                pair[0].zip(pair[1]).map(|(a, b)| [b[0] - a[0], b[1] - a[1]])
            };
            levels.windows(2).filter_map(step).collect::<Vec<_>>()
        };
        let rows = reach.rows.clone().step_by(reach.rows.len() / ROWS + 1);
        let steps: Vec<_> = rows.flat_map(steps_in).collect();
        (steps.len() >= LEAST_STEPS).then(|| correlation(steps.into_iter()))
    }

    /// The texture whose pattern is most like the screenshot's, if it beats the likeness of the one that is worn.
    pub(super) fn by_pattern(&self, (key, worn): &(DrawKey, f32)) -> Vec<Change> {
        let Self { context, evaluation, .. } = self;
        let Some(draw) = evaluation.frame.draw(key) else { return Vec::new() };
        let score = |change: Change| {
            let frame = context.builder.frame(&self.with(&change, &evaluation.view)).ok()?;
            Some((self.likeness(draw, &context.layers_of(&frame))?, change))
        };
        let all = candidates::textures(context, evaluation, &[draw], std::slice::from_ref(key));
        let best = all.into_par_iter().filter_map(score).max_by(|a, b| a.0.total_cmp(&b.0));
        let best = best.filter(|(likeness, _)| *likeness >= LEAST_LIKENESS.max(worn + LEAST_LEAD));
        Vec::from_iter(best.map(|(_, change)| change))
    }

    /// The draws that are least like the screenshot, each with its likeness: of those that are still
    /// wrong or roughly retextured, and those of another pattern.
    pub(super) fn least_alike(&self) -> Vec<(DrawKey, f32)> {
        let left = Unexplained::of(&self.context, &self.evaluation);
        let tops = self.evaluation.cells.iter().zip(&left.is_reported);
        let tags: BTreeSet<_> = tops.filter(|(_, is)| **is).map(|(cell, _)| cell.top).collect();
        let rough = self.steps.iter().filter_map(|step| match &step.change {
            Change::Texture { key, .. } if !step.evidence.is_beyond_doubt() => Some(key.clone()),
            _ => None,
        });
        let wrong = tags.into_iter().filter_map(|tag| self.context.sprites.key(tag));
        let suspects: BTreeSet<_> =
            wrong.chain(rough).filter(|key| !key.part.is_widget()).collect();
        // A small part's own light can take up all of its texture but the pattern.
        let shown: Vec<_> = self.evaluation.frame.shown().collect();
        let mut keys = suspects.clone();
        keys.extend(candidates::worst_on_top(&self.context, &self.evaluation, &shown));
        let score = |key: DrawKey| {
            let draw = self.evaluation.frame.draw(&key)?;
            Some((key, self.likeness(draw, &self.evaluation.layers)?))
        };
        let mut scored: Vec<_> = keys.into_par_iter().filter_map(score).collect();
        scored.retain(|(key, likeness)| {
            *likeness < if suspects.contains(key) { 1.0 - LEAST_LEAD } else { LEAST_LIKENESS }
        });
        scored.sort_by(|a, b| a.1.total_cmp(&b.1));
        scored.truncate(candidates::RETEXTURED);
        scored
    }

    /// The parts that the view lacks, in the poses whose outlines hold the most wrong cells.
    pub(super) fn by_outline(&self) -> Vec<Change> {
        let Self { context, evaluation, .. } = self;
        if !Unexplained::of(context, evaluation).is_reported.contains(&true) {
            return Vec::new();
        }
        let is_lacking = |poses: &&Poses| evaluation.frame.posed(&poses.part.key()).is_none();
        let changes = |poses: &Poses| poses.changes(&context.builder.machine, evaluation);
        let screening = Screening::of(context.grid(), &evaluation.costs);
        let score = |change: Change| {
            let view = self.with(&change, &evaluation.view);
            let seen = context.glance(evaluation, &screening, &view, false).0.evidence;
            let excess = seen.before - LEAST_WRONG_SHARE * seen.cells;
            (excess >= self.least()).then_some((excess, change))
        };
        let changes: Vec<_> = self.poses.iter().filter(is_lacking).flat_map(changes).collect();
        let mut scored: Vec<_> = changes.into_par_iter().filter_map(score).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(SHORTLIST).map(|(_, change)| change).collect()
    }
}
