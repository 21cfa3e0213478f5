//! Finds how tall the game's 4:3 frame is in a screenshot. The frame is centred on the machine, so
//! one edge of it is enough.

use super::plane::Integral;
use crate::scene::camera::Letterbox;
use crate::units::UI_SIZE;
use glam::{Vec2, Vec3};
use serde::Serialize;

/// Heights that games are run at.
const USUAL: [f32; 14] = [
    480.0, 600.0, 720.0, 768.0, 800.0, 864.0, 900.0, 960.0, 1024.0, 1050.0, 1080.0, 1200.0, 1440.0,
    2160.0,
];
/// An edge is looked for this far inside and outside of where our own scale would put it.
const REACH: [f32; 2] = [0.82, 1.22];
/// The published guesses at the scale lie well within this share of each other.
const LIKELY: f32 = 0.05;
const SAMPLES: usize = 192;
/// A line whose detail correlates this well with ours is as likely inside the frame as out.
const ALIKE: f32 = 0.35;
/// In levels. A line of ours with less detail than this says less.
const TELLING: f32 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FrameBasis {
    /// The frame meets a bar or a border inside the picture.
    Edges,
    /// The picture ends where a frame would.
    WholePicture,
    Assumed,
    Given,
}

/// What one side of the picture implies for the frame's height.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    height: f32,
    is_vertical: bool,
    /// The machine stops short of the picture's edge. If not, the side may be cropped.
    has_border: bool,
    /// What the picture's own edge would imply.
    height_at_the_end: f32,
}

fn usual_near(height: f32) -> Option<f32> {
    USUAL.into_iter().find(|usual| (usual / height - 1.0).abs() < 0.004)
}

fn is_likely(height: f32, ours: f32) -> bool {
    usual_near(height).is_some() && (height / ours - 1.0).abs() < LIKELY
}

impl Side {
    fn enlarged(self, by: f32) -> Self {
        Self { height: self.height * by, height_at_the_end: self.height_at_the_end * by, ..self }
    }

    /// Art that is dark or missing near the edge looks like a border. The picture's end is believed
    /// instead if it gives a likely height, and either the border does not, or it falls short of
    /// `whole`: the usual height that the picture has, with the machine in its middle.
    fn or_its_end(self, ours: f32, whole: Option<f32>) -> Self {
        let is_short = whole.is_some()
            && usual_near(self.height_at_the_end) == whole
            && usual_near(self.height) != whole;
        if is_likely(self.height_at_the_end, ours) && (is_short || !is_likely(self.height, ours)) {
            Self { height: self.height_at_the_end, has_border: false, ..self }
        } else {
            self
        }
    }
}

/// Above 0 if a line of the screenshot shows our line, and below if it does not. Only detail is
/// compared, which lighting leaves alone.
fn likeness(ours: &[f32], theirs: &[f32]) -> f32 {
    let detail = |line: &[f32]| (line[2] - (line[0] + line[4]) / 2.0).clamp(-20.0, 20.0);
    let pairs = ours.windows(5).map(detail).zip(theirs.windows(5).map(detail));
    let means =
        pairs.map(|(a, b)| Vec3::new(a * b, a * a, b * b)).sum::<Vec3>() / ours.len() as f32;
    let correlation = means.x / (means.y * (means.z + 0.3)).sqrt().max(1e-3);
    (correlation - ALIKE) * (means.y.sqrt() / TELLING).min(1.0)
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1) as f32;
    values.sum::<f32>() / count
}

/// Walks out line by line, and puts the edge where the lines stop looking like our picture.
fn side(
    model: &Integral,
    screenshot: &Integral,
    placed: Letterbox,
    axis: usize,
    outward: f32,
) -> Option<Side> {
    let centre = placed.centre.0;
    let half = UI_SIZE / 2.0 * placed.steps();
    let other = 1 - axis;
    let from = (centre[other] - half[other] * 0.75).max(0.0);
    let to = (centre[other] + half[other] * 0.75).min(screenshot.size[other]);
    let line = |at: f32| {
        let mut corner = Vec2::splat(from);
        let mut cell = Vec2::splat((to - from) / SAMPLES as f32);
        let mut count = [SAMPLES; 2];
        corner[axis] = at;
        cell[axis] = 1.0;
        count[axis] = 1;
        let ours = model.grid(
            (corner - centre) / placed.steps() + model.size / 2.0,
            cell / placed.steps(),
            count,
        );
        (ours.values, screenshot.grid(corner, cell, count).values)
    };
    let place = |step: usize| {
        (centre[axis] + outward * half[axis] * REACH[0]).floor() + outward * step as f32
    };
    let steps = (half[axis] * (REACH[1] - REACH[0])) as usize;
    let lines: Vec<_> = (0..steps)
        .map(place)
        .take_while(|&at| at >= 0.0 && at < screenshot.size[axis])
        .map(line)
        .collect();

    let mut sum = 0.0;
    let mut best = 0.0;
    let mut inside = 0;
    for (index, line) in lines.iter().enumerate() {
        sum += likeness(&line.0, &line.1);
        if sum >= best {
            best = sum;
            inside = index + 1;
        }
    }
    let has_border = inside < lines.len();
    let end = if outward < 0.0 { 0.0 } else { screenshot.size[axis] };
    let edge = if has_border { place(inside) + f32::from(outward < 0.0) } else { end };
    // A wide-screen patch shows the machine past any frame; such a side says nothing.
    let height_at =
        |edge: f32| (edge - centre[axis]) * outward / half[axis] * placed.factor * UI_SIZE.y;
    (inside < steps && (inside > 0 || !has_border)).then_some(Side {
        height: height_at(edge),
        height_at_the_end: height_at(end),
        is_vertical: axis == 1,
        has_border,
    })
}

pub fn sides(model: &Integral, screenshot: &Integral, placed: Letterbox) -> Vec<Side> {
    [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)]
        .iter()
        .filter_map(|&(axis, way)| side(model, screenshot, placed, axis, way))
        .collect()
}

/// `by` is how much the screenshot was shrunk. `is_preset` says whether a height gives a known scale,
/// and `ours` is the height that gives the scale at which we draw.
pub fn frame_height(
    sides: &[Side],
    by: f32,
    ours: f32,
    is_preset: impl Fn(f32) -> bool,
) -> (f32, FrameBasis) {
    let sides: Vec<_> = sides.iter().map(|side| side.enlarged(by)).collect();
    let ends: Vec<_> = sides
        .iter()
        .filter(|side| side.is_vertical)
        .map(|side| usual_near(side.height_at_the_end))
        .collect();
    let whole = ends.first().copied().flatten().filter(|&height| ends == [Some(height); 2]);
    let sides: Vec<_> = sides.iter().map(|side| side.or_its_end(ours, whole)).collect();
    let heights = |wanted: fn(&Side) -> bool| {
        sides.iter().filter(move |side| wanted(side)).map(|side| side.height)
    };
    // The mean of the sides that agree with a height, and how many they are.
    let agreed = |with: f32| {
        let agreeing: Vec<_> =
            heights(|_| true).filter(|height| (height / with - 1.0).abs() < 0.006).collect();
        let height = mean(agreeing.iter().copied());
        (usual_near(height).unwrap_or(height), agreeing.len())
    };
    // Cropping only shortens a side, so the tallest is the truest.
    let tallest = |wanted| heights(wanted).reduce(f32::max).map(agreed);
    // Art that differs from ours along one side looks like a border, but the other sides see past it.
    let is_outvoted = |(height, votes): (f32, usize)| {
        let mut taller = heights(|_| true).map(agreed).filter(|other| other.0 > height);
        taller.any(|(other, its_votes)| {
            let has_more = its_votes + usize::from(USUAL.contains(&other)) > votes;
            let is_likelier =
                is_likely(other, ours) && !is_likely(height, ours) && its_votes >= votes;
            is_likelier || (has_more && !USUAL.contains(&height))
        })
    };
    // Clutter beside the frame can mislead one side, so borders vote.
    let bordered = heights(|side| side.has_border).map(agreed).filter(|&vote| !is_outvoted(vote));
    if let Some((height, _)) = bordered.max_by(|a, b| a.1.cmp(&b.1).then(a.0.total_cmp(&b.0))) {
        return (height, FrameBasis::Edges);
    }
    let (height, agreeing) = tallest(|side| side.is_vertical)
        .filter(|&(height, agreeing)| agreeing > 1 && USUAL.contains(&height))
        .or_else(|| tallest(|_| true))
        .unwrap_or((UI_SIZE.y, 0));
    if agreeing > 0 && (USUAL.contains(&height) || (agreeing > 1 && is_preset(height))) {
        return (height, FrameBasis::WholePicture);
    }
    match USUAL.into_iter().find(|&usual| usual > height && is_preset(usual)) {
        Some(usual) => (usual, FrameBasis::Assumed),
        None if agreeing == 4 => (height, FrameBasis::WholePicture),
        None => (height.max(ours), FrameBasis::Assumed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_border_is_believed_unless_only_the_pictures_end_gives_a_likely_height() {
        let height = |(height, height_at_the_end)| {
            let side = Side { height, height_at_the_end, is_vertical: true, has_border: true };
            frame_height(&[side], 1.0, 1060.0, |_| false).0
        };
        let sides = [(1072.0, 1080.0), (900.0, 1080.0), (1050.0, 1080.0), (1072.0, 1100.0)];
        assert_eq!(sides.map(height), [1080.0, 1080.0, 1050.0, 1072.0]);
        let short =
            Side { height: 1024.0, height_at_the_end: 1050.0, is_vertical: true, has_border: true };
        assert_eq!(frame_height(&[short; 2], 1.0, 1030.0, |_| false).0, 1050.0);
    }
}
