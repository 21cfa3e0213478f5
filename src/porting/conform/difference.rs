//! Where two renderings of one frame differ by more than two rasterisers may.

use serde::Serialize;

use crate::formats::picture::Picture;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance {
    /// Levels of 255 that rounding and filtering may account for.
    pub levels: u8,
    /// How many pixels an edge may lie apart.
    pub reach: u8,
    /// So many wrong pixels that touch each other fail a still.
    pub patch: usize,
    /// More wrong pixels than this percentage fail it, however scattered.
    pub stray: f32,
    /// So does more than this percentage of pixels that are forgiven as edges.
    pub edges: f32,
}

impl Tolerance {
    pub const USUAL: Self = Self { levels: 8, reach: 1, patch: 12, stray: 0.1, edges: 20.0 };

    pub(super) fn is_same(self, a: [u8; 4], b: [u8; 4]) -> bool {
        (0..3).all(|channel| a[channel].abs_diff(b[channel]) <= self.levels)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pixel {
    Same,
    /// It differs, but each picture has the other's colour close by.
    Edge,
    Wrong,
}

pub struct Difference {
    size: [u32; 2],
    pub largest_patch: usize,
    pixels: Vec<Pixel>,
}

fn around(
    x: u32,
    y: u32,
    reach: u32,
    [width, height]: [u32; 2],
) -> impl Iterator<Item = (u32, u32)> + Clone {
    let near = move |at: u32, side: u32| at.saturating_sub(reach)..side.min(at + reach + 1);
    near(y, height).flat_map(move |y| near(x, width).map(move |x| (x, y)))
}

/// Whether one picture's pixel lies among the colours that the other has around it.
fn is_among(picture: &Picture, other: &Picture, x: u32, y: u32, tolerance: Tolerance) -> bool {
    (0..3).all(|channel| {
        let mut levels = around(x, y, tolerance.reach.into(), other.size())
            .map(|(x, y)| other.at(x, y)[channel]);
        let level = picture.at(x, y)[channel];
        levels.clone().any(|near| near <= level.saturating_add(tolerance.levels))
            && levels.any(|near| near >= level.saturating_sub(tolerance.levels))
    })
}

impl Difference {
    /// They are of one size.
    pub fn between(ours: &Picture, theirs: &Picture, tolerance: Tolerance) -> Self {
        let pixel = |((a, b), index): ((&[u8; 4], &[u8; 4]), u32)| {
            let (x, y) = (index % ours.width, index / ours.width);
            if tolerance.is_same(*a, *b) {
                Pixel::Same
            } else if is_among(ours, theirs, x, y, tolerance)
                && is_among(theirs, ours, x, y, tolerance)
            {
                Pixel::Edge
            } else {
                Pixel::Wrong
            }
        };
        let pixels = ours.pixels.iter().zip(&theirs.pixels).zip(0..).map(pixel).collect();
        let mut difference = Self { size: ours.size(), largest_patch: 0, pixels };
        difference.largest_patch = difference.patches().max().unwrap_or(0);
        difference
    }

    pub fn wrong(&self) -> impl Iterator<Item = (u32, u32)> {
        let wrong = self.pixels.iter().zip(0..).filter(|(pixel, _)| **pixel == Pixel::Wrong);
        wrong.map(|(_, index)| (index % self.size[0], index / self.size[0]))
    }

    /// The size of each group of wrong pixels that touch.
    fn patches(&self) -> impl Iterator<Item = usize> {
        let wrong = self.pixels.iter().map(|pixel| *pixel == Pixel::Wrong).collect();
        let patches = crate::matching::arithmetic::groups(wrong, self.size[0] as usize, 1);
        patches.into_iter().map(|patch| patch.len())
    }

    /// None if it passes.
    pub fn fault(&self, tolerance: Tolerance) -> Option<String> {
        let percent = |kind| {
            100.0 * self.pixels.iter().filter(|pixel| **pixel == kind).count() as f32
                / self.pixels.len() as f32
        };
        if self.largest_patch >= tolerance.patch.max(1) {
            Some(format!("a patch of {} pixels is wrong", self.largest_patch))
        } else if percent(Pixel::Wrong) > tolerance.stray {
            Some(format!("{:.2}% of the pixels are wrong", percent(Pixel::Wrong)))
        } else if percent(Pixel::Edge) > tolerance.edges {
            Some(format!(
                "{:.0}% of the pixels differ as edges do; is it shifted, or filtered otherwise?",
                percent(Pixel::Edge)
            ))
        } else {
            None
        }
    }

    /// The still in grey, with wrong pixels red and forgiven ones blue.
    pub fn map(&self, ours: &Picture) -> Picture {
        let colour = |(pixel, picture): (&Pixel, &[u8; 4])| match pixel {
            Pixel::Same => [picture[1] / 3, picture[1] / 3, picture[1] / 3, 255],
            Pixel::Edge => [50, 90, 170, 255],
            Pixel::Wrong => [255, 50, 40, 255],
        };
        Picture { pixels: self.pixels.iter().zip(&ours.pixels).map(colour).collect(), ..*ours }
    }
}
