//! What a change of mask or order buries and uncovers, in pixels.

use super::verdict::VISIBLE;
use crate::scene::fragment::Transmittance;
use crate::scene::{Draw, DrawKey, Frame, raster};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub draw: DrawKey,
    pub before: usize,
    pub after: usize,
    /// It was itself switched off or on, as opposed to painted over or laid bare.
    pub is_toggled: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Advice {
    pub changed_pixels: usize,
    /// Draws that show less, worst first.
    pub buried: Vec<Change>,
    pub uncovered: Vec<Change>,
    /// The difference from the reference, before and after. Unlike `compare`, it forgives no lighting.
    pub scores: Option<[f32; 2]>,
}

/// How many pixels each draw shows in.
pub fn coverage(frame: &Frame) -> BTreeMap<DrawKey, usize> {
    let bands = raster::in_bands(frame, &frame.projection(), Draw::shows, |band| {
        let mut fragments = Vec::new();
        band.scan(1, |f| {
            fragments.extend(f.lands.then_some((f.pixel, f.triangle.draw, f.sample.alpha())))
        });
        // From the top down: how much light still gets through, and the last draw counted.
        let mut pixels = vec![(Transmittance::CLEAR, usize::MAX); band.len()];
        let mut counts = vec![0; frame.draws.len()];
        for (pixel, draw, alpha) in fragments.into_iter().rev() {
            let (through, counted) = &mut pixels[pixel];
            if through.take(alpha) >= VISIBLE && std::mem::replace(counted, draw) != draw {
                counts[draw] += 1;
            }
        }
        counts
    });
    let mut totals = BTreeMap::new();
    for (index, draw) in frame.draws.iter().enumerate() {
        *totals.entry(draw.key.clone()).or_default() +=
            bands.iter().map(|counts| counts[index]).sum::<usize>();
    }
    totals
}

/// `scores` are those of the two frames against a screenshot, if there is one.
pub fn advise(before: &Frame, after: &Frame, scores: Option<[f32; 2]>) -> Advice {
    let [old, new] = [before, after].map(|frame| raster::paint(frame, &frame.projection()));
    let changed_pixels = old.pixels.iter().zip(&new.pixels).filter(|(a, b)| a != b).count();
    let [old, new] = [before, after].map(coverage);
    let is_toggled = |key| before.draw(key).map(Draw::shows) != after.draw(key).map(Draw::shows);
    let change = |(draw, &after)| Change {
        draw: DrawKey::clone(draw),
        before: old.get(draw).copied().unwrap_or(0),
        after,
        is_toggled: is_toggled(draw),
    };
    let mut changes: Vec<_> =
        new.iter().map(change).filter(|change| change.before != change.after).collect();
    // Whatever vanishes or appears whole comes first.
    changes.sort_by_key(|c| {
        (c.before.min(c.after) > 0, std::cmp::Reverse(c.before.abs_diff(c.after)))
    });
    let (buried, uncovered) = changes.into_iter().partition(|change| change.after < change.before);

    Advice { changed_pixels, buried, uncovered, scores }
}

impl Change {
    pub fn sentence(&self) -> String {
        let verb = match (self.after < self.before, self.is_toggled) {
            (true, true) => "hides",
            (true, false) => "buries",
            (false, true) => "shows",
            (false, false) => "uncovers",
        };
        let whole = self.before.min(self.after) == 0;
        format!(
            "{verb} {}{} px of {}",
            if whole { "all " } else { "" },
            self.before.abs_diff(self.after),
            self.draw
        )
    }
}

impl Advice {
    /// Without the few pixels along an edge.
    pub fn worth_telling(&self) -> Vec<&Change> {
        const TRIVIAL: usize = 8;
        let matters =
            |change: &&Change| change.before.abs_diff(change.after) > TRIVIAL || change.is_toggled;
        self.buried.iter().chain(&self.uncovered).filter(matters).collect()
    }

    pub fn verdict_on_reference(&self) -> Option<String> {
        let [before, after] = self.scores?;
        let way = match after - before {
            gap if gap.abs() < 1e-5 => "no nearer to",
            gap if gap < 0.0 => "nearer to",
            _ => "farther from",
        };
        Some(format!(
            "{way} the reference: pixel-by-pixel score {before:.4} before, {after:.4} now"
        ))
    }
}
