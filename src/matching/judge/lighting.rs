//! The light on each part, learnt from the screenshot.
//!
//! The game's lights are known only roughly, so none is assumed. A part's light is any smooth
//! function of its normal, times a gentle one of the place on screen. Neither can follow the
//! outline of a subset, which is why a wrong subset still stands out.

use glam::{IVec2, Vec2, Vec3A};
use rayon::prelude::*;

use super::canvas::{Cell, Share};
use super::grid::{Grid, luma};
use super::target::{Leniency, Target, distance};

/// The nodes across and down of the table by normal, and of the table by place.
const NORMAL_NODES: [usize; 2] = [7, 7];
const PLACE_NODES: [usize; 2] = [5, 4];
/// The nodes of the table by how far a normal falls short.
const SHORTFALL_NODES: usize = 6;
/// That table is learnt only for a part with this share of such normals.
const LEAST_SHORT_SHARE: f32 = 0.1;
/// A normal within this of a whole one, of 127, is only rounded.
const ROUNDING: f32 = 6.0;
/// Light darker than this could pass a missing part off as one in shadow.
const GAINS: [f32; 2] = [0.14, 1.7];
const PLACE_GAINS: [f32; 2] = [0.5, 2.0];
/// For each round of fitting, the share by which a cell may be out and still count in full.
const ROUNDS: [f32; 5] = [0.25, 0.15, 0.08, 0.04, 0.02];

/// A part's light is learnt again once this share of its cells has changed. Fewer would not move it.
const RELEARNT_SHARE: f32 = 0.01;
/// Light is learnt from one cell in so many.
const SAMPLE_STRIDE: usize = 5;

/// Gains at the nodes of a grid over a square, to be read between them.
#[derive(Clone)]
struct Table {
    gains: Vec<Vec3A>,
}

/// The four nodes around a point, each with its weight.
type Nodes = [(u32, f32); 4];

/// `point` is within 0 to 1.
#[inline]
fn nodes(point: Vec2, [across, down]: [usize; 2]) -> Nodes {
    let at = point * Vec2::new(across as f32 - 1.001, down as f32 - 1.001);
    // Signed numbers of 32 bits are several times quicker to convert than others.
    let (x, y) = (at.x as i32, at.y as i32);
    let right = at.x - x as f32;
    let low = at.y - y as f32;
    let across = across as u32;
    let first = y as u32 * across + x as u32;
    [
        (first, (1.0 - right) * (1.0 - low)),
        (first + 1, right * (1.0 - low)),
        (first + across, (1.0 - right) * low),
        (first + across + 1, right * low),
    ]
}

fn by_normal(share: &Share) -> Nodes {
    nodes((Vec2::new(share.normal[0].into(), share.normal[1].into()) + 128.0) / 256.0, NORMAL_NODES)
}

/// A real mesh's triangle joins normals that point far apart, some of them backward. Between them X and
/// Y no longer tell Z, which is what a lamp before the frame goes by. From 0, for a whole normal that
/// faces us, to 1 for one that faces away.
fn shortfall(share: &Share) -> f32 {
    let [x, y, z] = share.normal;
    let (x, y, z) = (f32::from(x), f32::from(y), f32::from(z));
    let across = x * x + y * y;
    let is_whole = z >= 0.0 && across + z * z >= (127.0 - ROUNDING).powi(2);
    // The 2D layer has no normals.
    if is_whole || share.normal == [0; 3] {
        return 0.0;
    }
    (((127.0 * 127.0 - across).max(0.0).sqrt() - z) / 254.0).clamp(0.0, 1.0)
}

/// Most fall only a little short, so the nodes lie closer there.
fn by_shortfall(shortfall: f32) -> Nodes {
    nodes(Vec2::new(shortfall.sqrt(), 0.0), [SHORTFALL_NODES, 2])
}

fn by_place(grid: &Grid, index: usize) -> Nodes {
    let size = IVec2::new(grid.width as i32, grid.height as i32);
    let cell = IVec2::new(index as i32 % size.x, index as i32 / size.x);
    nodes(cell.as_vec2() / size.as_vec2(), PLACE_NODES)
}

/// A cell that one part has to itself.
struct Sample {
    ours: Vec3A,
    theirs: Vec3A,
    tolerance: f32,
    normal: Nodes,
    place: Nodes,
    shortfall: f32,
}

impl Table {
    fn even([across, down]: [usize; 2], gain: Vec3A) -> Self {
        Self { gains: vec![gain; across * down] }
    }

    #[inline]
    fn at(&self, nodes: &Nodes) -> Vec3A {
        let gain = |(node, weight): (u32, f32)| self.gains[node as usize] * weight;
        gain(nodes[0]) + gain(nodes[1]) + gain(nodes[2]) + gain(nodes[3])
    }
}

#[derive(Clone)]
struct Light {
    by_normal: Table,
    by_place: Table,
    by_shortfall: Table,
}

/// The median gain of each channel; none without samples.
fn usual_gain<'a>(samples: impl Iterator<Item = &'a Sample> + Clone) -> Option<Vec3A> {
    let median = |channel: usize| {
        let bright = samples.clone().filter(|sample| sample.ours[channel] > 12.0);
        let mut gains: Vec<_> =
            bright.map(|sample| sample.theirs[channel] / sample.ours[channel]).collect();
        let middle = gains.len() / 2;
        (!gains.is_empty()).then(|| *gains.select_nth_unstable_by(middle, f32::total_cmp).1)
    };
    let gains = [0, 1, 2].map(median);
    let any = gains.into_iter().flatten().next()?;
    Some(
        Vec3A::from(gains.map(|gain| gain.unwrap_or(any)))
            .clamp(Vec3A::splat(GAINS[0]), Vec3A::splat(GAINS[1])),
    )
}

impl Light {
    fn even(gain: Vec3A) -> Self {
        Self {
            by_normal: Table::even(NORMAL_NODES, gain),
            by_place: Table::even(PLACE_NODES, Vec3A::ONE),
            by_shortfall: Table::even([SHORTFALL_NODES, 2], Vec3A::ONE),
        }
    }

    #[inline]
    fn gain(&self, normal: &Nodes, place: &Nodes, shortfall: f32) -> Vec3A {
        let mut gain = self.by_normal.at(normal) * self.by_place.at(place);
        if shortfall > 0.0 {
            gain *= self.by_shortfall.at(&by_shortfall(shortfall));
        }
        gain.clamp(Vec3A::splat(GAINS[0]), Vec3A::splat(GAINS[1]))
    }

    /// By node: what the samples near it say that the light should be multiplied by, as a ratio.
    fn ratios(
        &self,
        samples: &[Sample],
        slack: f32,
        count: usize,
        nodes: impl Fn(&Sample) -> Nodes,
    ) -> Vec<(Vec3A, Vec3A)> {
        let mut sums = vec![(Vec3A::ZERO, Vec3A::ZERO); count];
        for sample in samples {
            let predicted =
                sample.ours * self.gain(&sample.normal, &sample.place, sample.shortfall);
            let off = distance(predicted, sample.theirs)
                / (2.0 * sample.tolerance + slack * luma(predicted.max(sample.theirs)));
            let weight = (1.0 / (sample.tolerance * (1.0 + off * off))).powi(2);
            let wanted = sample.theirs * predicted * weight;
            let had = predicted * predicted * weight;
            for (node, share) in nodes(sample) {
                sums[node as usize].0 += wanted * share;
                sums[node as usize].1 += had * share;
            }
        }
        sums
    }

    fn fit(samples: &[Sample]) -> Option<Self> {
        let mut light = Self::even(usual_gain(samples.iter())?);
        let short = samples.iter().filter(|sample| sample.shortfall > 0.0).count();
        let falls_short = short as f32 > LEAST_SHORT_SHARE * samples.len() as f32;
        for slack in ROUNDS {
            if falls_short {
                let table = light.by_shortfall.gains.len();
                let ratios =
                    light.ratios(samples, slack, table, |sample| by_shortfall(sample.shortfall));
                for (gain, (wanted, had)) in light.by_shortfall.gains.iter_mut().zip(ratios) {
                    *gain *= (luma(wanted) + 3.0) / (luma(had) + 3.0);
                }
                // A whole normal skips this table, so what its node has learnt goes to the other.
                let whole = light.by_shortfall.gains[0];
                light.by_shortfall.gains.iter_mut().for_each(|gain| *gain /= whole);
                light.by_normal.gains.iter_mut().for_each(|gain| *gain *= whole);
            }
            // The constants stand for a little evidence that nothing should change.
            let ratios =
                light.ratios(samples, slack, light.by_normal.gains.len(), |sample| sample.normal);
            for (gain, (wanted, had)) in light.by_normal.gains.iter_mut().zip(ratios) {
                *gain *= (wanted + 3.0) / (had + 3.0);
            }
            let ratios =
                light.ratios(samples, slack, light.by_place.gains.len(), |sample| sample.place);
            for (gain, (wanted, had)) in light.by_place.gains.iter_mut().zip(ratios) {
                let ratio = (luma(wanted) + 300.0) / (luma(had) + 300.0);
                *gain = Vec3A::splat((gain.x * ratio).clamp(PLACE_GAINS[0], PLACE_GAINS[1]));
            }
        }
        Some(light)
    }
}

#[derive(Clone)]
pub struct Lighting {
    /// By group. One that the screenshot says nothing of has the usual gain.
    lights: Vec<Option<Light>>,
    /// By group: about how many cells its light was learnt from.
    cells: Vec<usize>,
    pub usual: Vec3A,
}

/// By group, in a pattern that meets every row and column.
fn samples(cells: &[Cell], target: &Target, is_wanted: &[bool; 256]) -> Vec<Vec<Sample>> {
    let grid = &target.grid;
    let mut groups = Vec::<Vec<Sample>>::new();
    for y in 0..grid.height {
        for index in
            (2 * y % SAMPLE_STRIDE..grid.width).step_by(SAMPLE_STRIDE).map(|x| grid.index((x, y)))
        {
            let cell = &cells[index];
            let top = &cell.shares[0];
            if !is_wanted[usize::from(top.group)] {
                continue;
            }
            let theirs = target.colours[index];
            let ours = cell.unlit();
            let is_alone = luma(top.colour.into()) > 0.9 * luma(ours);
            if target.counts[index] && is_alone && top.group != 0 && theirs.min_element() < 250.0 {
                groups.resize_with(groups.len().max(usize::from(top.group) + 1), Vec::new);
                groups[usize::from(top.group)].push(Sample {
                    ours,
                    theirs,
                    tolerance: target.tolerances[index],
                    normal: by_normal(top),
                    place: by_place(grid, index),
                    shortfall: shortfall(top),
                });
            }
        }
    }
    groups
}

impl Lighting {
    pub fn none() -> Self {
        Self { lights: Vec::new(), cells: Vec::new(), usual: Vec3A::ONE }
    }

    /// One gain for the whole picture.
    pub fn even(cells: &[Cell], target: &Target) -> Self {
        let usual = usual_gain(samples(cells, target, &[true; 256]).iter().flatten());
        Self { usual: usual.unwrap_or(Vec3A::ONE), ..Self::none() }
    }

    pub fn fit(cells: &[Cell], target: &Target) -> Self {
        let groups = samples(cells, target, &[true; 256]);
        Self {
            lights: groups.par_iter().map(|samples| Light::fit(samples)).collect(),
            cells: groups.iter().map(|samples| samples.len() * SAMPLE_STRIDE).collect(),
            usual: usual_gain(groups.iter().flatten().step_by(8)).unwrap_or(Vec3A::ONE),
        }
    }

    /// The light once so many cells of each group have changed, and by group whether it is new.
    pub fn after(
        &self,
        changed: &[usize; 256],
        cells: &[Cell],
        target: &Target,
    ) -> (Self, [bool; 256]) {
        let is_relit: [bool; 256] = std::array::from_fn(|group| {
            let had = self.cells.get(group).copied().unwrap_or(0);
            target.leniency == Leniency::Screenshot
                && group != 0
                && changed[group] as f32 > RELEARNT_SHARE * had as f32
        });
        let mut lighting = self.clone();
        let Some(last) = is_relit.iter().rposition(|&is_relit| is_relit) else {
            return (lighting, is_relit);
        };
        let mut groups = samples(cells, target, &is_relit);
        groups.resize_with(last + 1, Vec::new);
        lighting.lights.resize(lighting.lights.len().max(last + 1), None);
        lighting.cells.resize(lighting.lights.len(), 0);
        let each = lighting.lights.par_iter_mut().zip(&mut lighting.cells).zip(groups).enumerate();
        each.filter(|(group, _)| is_relit[*group]).for_each(|(_, ((light, cells), samples))| {
            *light = Light::fit(&samples);
            *cells = samples.len() * SAMPLE_STRIDE;
        });
        (lighting, is_relit)
    }

    /// A cell as this light would show it.
    pub fn predict(&self, grid: &Grid, index: usize, cell: &Cell) -> Vec3A {
        let lit = |share: &Share| {
            let light = self.lights.get(usize::from(share.group)).and_then(Option::as_ref);
            Vec3A::from(share.colour)
                * light.map_or(self.usual, |light| {
                    light.gain(&by_normal(share), &by_place(grid, index), shortfall(share))
                })
        };
        (lit(&cell.shares[0]) + lit(&cell.shares[1])).min(Vec3A::splat(255.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(normal: [i8; 3]) -> Share {
        Share { normal, ..Share::default() }
    }

    #[test]
    fn only_a_normal_that_is_short_or_faces_away_falls_short() {
        let each = [[0, 0, 127], [90, 0, 88], [0, 0, 0], [0, 0, -127]];
        assert_eq!(each.map(|normal| shortfall(&share(normal))), [0.0, 0.0, 0.0, 1.0]);
    }

    /// By sample, in tolerances.
    fn errors_where_normals_differ_only_in_depth() -> Vec<f32> {
        let sample = |z: i8| {
            let share = share([0, 0, z]);
            Sample {
                ours: Vec3A::splat(150.0),
                theirs: Vec3A::splat(150.0) * (0.4 + 0.6 * f32::from(z) / 127.0),
                tolerance: 6.0,
                normal: by_normal(&share),
                place: nodes(Vec2::ZERO, PLACE_NODES),
                shortfall: shortfall(&share),
            }
        };
        let samples: Vec<_> = (40..=127).map(sample).collect();
        let light = Light::fit(&samples).unwrap();
        let error = |Sample { ours, theirs, normal, place, shortfall, tolerance }: &Sample| {
            distance(ours * light.gain(normal, place, *shortfall), *theirs) / tolerance
        };
        samples.iter().map(error).collect()
    }

    #[test]
    fn light_is_learnt_where_normals_differ_only_in_depth() {
        for (error, z) in errors_where_normals_differ_only_in_depth().into_iter().zip(40..) {
            assert!(error < 1.5, "{error} tolerances at {z}");
        }
    }
}
