//! What is still wrong when no change helps: a cursor, a draw that looks different, or a region.

use super::cursor;

use super::grid::{Grid, Place, are_near, luma, rect_around};
use crate::matching::arithmetic;
use crate::units::{UiPx, UiRect};
use glam::Vec3A;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::evaluation::{Evaluation, SearchContext};
pub use super::leftover::{Region, Unexplained};
use super::sprite::Tag;
use super::target::{Leniency, WRONG};
use crate::scene::draw::bounds_of;

/// Light may be brighter or darker by so much within this many cells of one surface.
const LOCAL_GAINS: [f32; 2] = [0.6, 1.7];
const LOCAL_REACH: usize = 4;
/// A cell that only such light puts right counts for so much of a wrong one.
const SHADED_WORTH: f32 = 0.25;
/// Normals that differ by less than this, of 127, are of one surface.
const SAME_SLOPE: u8 = 24;
/// Of the nine cells around a wrong one, so many must be wrong. Fewer are an edge that was painted a little apart.
const LEAST_COMPANY: usize = 4;
/// A cluster is a line that was rasterised a pixel apart if this share of its cells is explained so.
const DISPLACED_SHARE: f32 = 0.75;
/// While the panels fly, what is no thicker than so many interface pixels is a face that is seen edge
/// on, in a light of its own, or an edge that is a little late.
const EDGE_ON: f32 = 8.0;
/// Blur carries what the game draws this many interface pixels past its widget.
const WIDGET_MARGIN: f32 = 3.0;
/// Wrong cells this near each other are one region.
const LINK: usize = 4;
/// A draw differs if it is wrong in this share of the cells where it is seen.
const DIFFERS: f32 = 0.3;
/// Regions on one part that lie within so many interface pixels of each other are told as one.
const SAME_FAULT: f32 = 60.0;
/// In interface pixels, of all regions together. On a real mesh, learnt light can be out by less.
const LEAST_UNEXPLAINED: usize = 128;

/// Where the game draws what no file describes, or what we lack the art for.
fn unknown_areas(context: &SearchContext, evaluation: &Evaluation) -> Vec<UiRect> {
    let builder = context.builder;
    let view = &evaluation.view;
    let plan = builder.plan(view).ok();
    let Some(layer) = plan.as_ref().and_then(|plan| builder.layer(plan, view, true)) else {
        return Vec::new();
    };
    let scale = evaluation.frame.scale;
    let draws = layer.draws(scale, &mut Default::default());
    let stand_ins = draws
        .iter()
        .filter(|draw| draw.is_stand_in)
        .filter_map(|draw| Some(scale.rect(bounds_of(draw.faces())?)));
    stand_ins.chain(layer.filled_by_the_program()).collect()
}

/// Whether a cell is right once the light on the surface around it is learnt there.
fn is_only_shaded(context: &SearchContext, evaluation: &Evaluation, place: Place) -> bool {
    let grid = context.grid();
    let target = &context.target;
    let index = grid.index(place);
    let mut wanted = 0.0;
    let mut had = 0.0;
    let centre = &evaluation.cells[index];
    for other in grid.around(place, LOCAL_REACH).cells().map(|place| grid.index(place)) {
        let cell = &evaluation.cells[other];
        let faces_alike = |axis: usize| {
            cell.shares[0].normal[axis].abs_diff(centre.shares[0].normal[axis]) < SAME_SLOPE
        };
        if cell.top == centre.top && faces_alike(0) && faces_alike(1) && target.counts[other] {
            wanted += luma(target.colours[other]);
            had += luma(evaluation.predicted[other]);
        }
    }
    let gain = (wanted / had.max(1.0)).clamp(LOCAL_GAINS[0], LOCAL_GAINS[1]);
    !target.is_plainly_wrong(
        target.cost(index, (evaluation.predicted[index] * gain).min(Vec3A::splat(255.0))),
    )
}

/// By cell.
fn wrong_cells(context: &SearchContext, evaluation: &Evaluation) -> Vec<bool> {
    let grid = context.grid();
    let is_lit = context.target.leniency == Leniency::Screenshot;
    let place = |index: usize| (index % grid.width, index / grid.width);
    let is_wrong = |(index, &cost): (usize, &f32)| {
        context.target.is_plainly_wrong(cost)
            && !(is_lit && is_only_shaded(context, evaluation, place(index)))
    };
    let wrong: Vec<_> = evaluation.costs.par_iter().enumerate().map(is_wrong).collect();
    let has_company = |index: usize| {
        grid.around(place(index), 1).cells().filter(|&other| wrong[grid.index(other)]).count()
            >= LEAST_COMPANY
    };
    (0..wrong.len()).map(|index| wrong[index] && has_company(index)).collect()
}

/// Whether a cell is one side of a thin line that has slipped over the border between two cells: what
/// it lacks, its neighbour has too much of, and the cells beyond those two are right.
fn is_displaced(context: &SearchContext, evaluation: &Evaluation, (x, y): Place) -> bool {
    let grid = context.grid();
    let target = &context.target;
    let across = |(right, down): (isize, isize)| {
        let at = |steps: isize| {
            let x = x.checked_add_signed(steps * right).filter(|&x| x < grid.width)?;
            let y = y.checked_add_signed(steps * down).filter(|&y| y < grid.height)?;
            Some(grid.index((x, y)))
        };
        let [before, own, other, after] = [at(-1)?, at(0)?, at(1)?, at(2)?];
        let excess = evaluation.predicted[other] - target.colours[other];
        let shared = target.cost(own, evaluation.predicted[own] + excess);
        let costs = [evaluation.costs[before], shared, evaluation.costs[after]];
        Some(!costs.into_iter().any(|cost| target.is_plainly_wrong(cost)))
    };
    [(0, 1), (0, -1), (1, 0), (-1, 0)].into_iter().any(|way| across(way) == Some(true))
}

fn is_a_displaced_line(context: &SearchContext, evaluation: &Evaluation, places: &[Place]) -> bool {
    let displaced = places.iter().filter(|&&place| is_displaced(context, evaluation, place));
    displaced.count() as f32 >= DISPLACED_SHARE * places.len() as f32
}

/// The wrong cells in groups that lie together, leaving out those too small to matter.
fn clusters(grid: &Grid, wrong: Vec<bool>) -> Vec<Vec<Place>> {
    let mut clusters = arithmetic::groups(wrong, grid.width, LINK);
    clusters.retain(|cluster| cluster.len() as f32 >= 2.0 * grid.least());
    clusters
}

fn tally(
    context: &SearchContext,
    evaluation: &Evaluation,
    places: impl Iterator<Item = Place>,
) -> BTreeMap<Tag, Vec<Place>> {
    let mut by_top: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for place in places {
        by_top.entry(evaluation.cells[context.grid().index(place)].top).or_default().push(place);
    }
    by_top
}

fn region(context: &SearchContext, evaluation: &Evaluation, places: &[Place]) -> Region {
    let top = tally(context, evaluation, places.iter().copied())
        .into_iter()
        .max_by_key(|(_, places)| places.len());
    Region {
        rect: rect_around(context.grid(), places),
        pixels: context.grid().pixels(places.len() as f32),
        over: top.and_then(|(tag, _)| context.sprites.key(tag)),
    }
}

/// Joins the fragments of one fault. `regions` are largest first, and each keeps the draw of its largest.
fn merged(mut regions: Vec<Region>) -> Vec<Region> {
    let part = |region: &Region| region.over.as_ref().map(|key| key.part.clone());
    let is_one_fault =
        |a: &Region, b: &Region| part(a) == part(b) && are_near(a.rect, b.rect, SAME_FAULT);
    while let Some((first, later)) = (0..regions.len())
        .flat_map(|first| (first + 1..regions.len()).map(move |later| (first, later)))
        .find(|&(first, later)| is_one_fault(&regions[first], &regions[later]))
    {
        let Region { rect, pixels, .. } = regions.remove(later);
        let joined = &mut regions[first];
        joined.rect = UiRect::spanning(
            UiPx(joined.rect.min.0.min(rect.min.0)),
            UiPx(joined.rect.max.0.max(rect.max.0)),
        );
        joined.pixels += pixels;
    }
    regions.sort_by_key(|region| std::cmp::Reverse(region.pixels));
    regions
}

impl Unexplained {
    /// Whether enough is wrong, and not forgiven, for another pose or texture to be worth seeking. Light
    /// that is learnt on the spot can pass one dark surface off as another, so a wide patch counts anyway.
    pub fn is_worth_a_thorough_look(
        &self,
        context: &SearchContext,
        evaluation: &Evaluation,
    ) -> bool {
        let grid = context.grid();
        let is_plain = |index: usize| {
            evaluation.costs.get(index).is_some_and(|&cost| context.target.is_plainly_wrong(cost))
        };
        let worth = |index: usize| match self.is_wrong[index] {
            _ if self.is_forgiven[index] => 0.0,
            true => 1.0,
            false => {
                SHADED_WORTH
                    * f32::from([0, 1, grid.width].iter().all(|step| is_plain(index + step)))
            }
        };
        (0..self.is_wrong.len()).map(worth).sum::<f32>() >= grid.least()
    }

    /// Reports what a guess would mend, unless something is reported there already.
    pub fn include(&mut self, context: &SearchContext, evaluation: &Evaluation, rect: UiRect) {
        let grid = context.grid();
        let wrong: Vec<_> = grid
            .area_of(rect)
            .cells()
            .filter(|&place| evaluation.costs[grid.index(place)] > WRONG)
            .collect();
        if !wrong.is_empty() && !self.patches().any(|region| are_near(region.rect, rect, 0.0)) {
            self.regions.push(region(context, evaluation, &wrong));
        }
    }

    /// Draws that differ, then regions.
    pub fn patches(&self) -> impl Iterator<Item = &Region> {
        self.differing.iter().chain(&self.regions)
    }

    pub fn of<'a>(context: &SearchContext, evaluation: &'a Evaluation) -> &'a Self {
        // Found outside the lock, since a thread that waits for its helpers may be given the same work.
        evaluation.unexplained.get().unwrap_or_else(|| {
            let found = Self::find(context, evaluation);
            evaluation.unexplained.get_or_init(|| found)
        })
    }

    fn find(context: &SearchContext, evaluation: &Evaluation) -> Self {
        let grid = context.grid();
        let is_forgiving = context.target.leniency == Leniency::Screenshot;
        let mut wrong = wrong_cells(context, evaluation);
        let mut left = Self { is_wrong: wrong.clone(), ..Self::default() };
        if is_forgiving {
            let cells = unknown_areas(context, evaluation)
                .into_iter()
                .flat_map(|rect| grid.area_of(rect.grown(WIDGET_MARGIN)).cells());
            left.unjudged_pixels = grid.pixels(
                cells.filter(|&place| std::mem::take(&mut wrong[grid.index(place)])).count() as f32,
            );
        }
        left.is_forgiven =
            left.is_wrong.iter().zip(&wrong).map(|(all, judged)| all != judged).collect();
        let mut found = clusters(grid, wrong);
        found
            .retain(|cluster| !(is_forgiving && is_a_displaced_line(context, evaluation, cluster)));
        if is_forgiving && context.is_in_flight(&evaluation.view) {
            found.retain(|cluster| rect_around(grid, cluster).size().min_element() > EDGE_ON);
        }
        found.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
        if is_forgiving && let Some(cursor) = cursor::take(context, evaluation, &mut found) {
            left.cursor = Some(rect_around(grid, &cursor));
            for place in cursor {
                left.is_forgiven[grid.index(place)] = true;
            }
        }
        left.is_reported = vec![false; evaluation.cells.len()];
        for &place in found.iter().flatten() {
            left.is_reported[grid.index(place)] = true;
        }
        let mut unexplained = vec![false; evaluation.cells.len()];
        for (tag, places) in tally(context, evaluation, found.into_iter().flatten()) {
            let seen = evaluation
                .cells
                .iter()
                .zip(&context.target.counts)
                .filter(|(cell, counts)| cell.top == tag && **counts)
                .count();
            if tag != 0 && places.len() as f32 >= (DIFFERS * seen as f32).max(2.0 * grid.least()) {
                left.differing.push(region(context, evaluation, &places));
            } else {
                for place in places {
                    unexplained[grid.index(place)] = true;
                }
            }
        }
        left.regions = clusters(grid, unexplained)
            .iter()
            .map(|cluster| region(context, evaluation, cluster))
            .collect();
        if is_forgiving
            && left.regions.iter().map(|region| region.pixels).sum::<usize>() < LEAST_UNEXPLAINED
        {
            left.regions.clear();
        }
        left.regions.sort_by_key(|region| std::cmp::Reverse(region.pixels));
        if is_forgiving {
            left.regions = merged(left.regions);
        }
        left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fragments_on_one_part_that_lie_near_are_one_region() {
        let at = |left: f32, over: &str| Region {
            rect: [left, 0.0, left + 10.0, 10.0].into(),
            pixels: 100,
            over: over.parse().ok(),
        };
        let told = merged(vec![
            at(0.0, "a:1"),
            at(140.0, "a:0"),
            at(70.0, "a:2"),
            at(211.0, "a:1"),
            at(20.0, "b:0"),
        ]);
        assert_eq!(
            Vec::from_iter(told.iter().map(|region| (region.pixels, region.rect.size().x))),
            [(300, 150.0), (100, 10.0), (100, 10.0)]
        );
    }

    #[test]
    fn wrong_cells_that_lie_near_are_one_cluster_and_a_speck_is_none() {
        let grid = Grid::plain(40, 30);
        let sizes = |lefts: &[usize], side: usize| -> Vec<usize> {
            let is_wrong =
                |(x, y)| y < side && lefts.iter().any(|&left| (left..left + side).contains(&x));
            clusters(&grid, grid.whole().cells().map(is_wrong).collect())
                .iter()
                .map(Vec::len)
                .collect()
        };
        assert_eq!(sizes(&[0, 3 + LINK], 4), [32]);
        assert_eq!(sizes(&[0, 4 + LINK], 4), [16, 16]);
        assert_eq!(sizes(&[0], 3), [0; 0]);
    }
}
