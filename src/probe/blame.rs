//! Finds the subsets behind a difference, by trying each one shown and hidden on every pixel.

use super::compare::Target;
use super::raster::{self, blend, narrow, widen};
use crate::formats::picture::{Picture, Rgba};
use crate::machine::Frame;
use crate::machine::frame::Hidden;
use crate::machine::syntax::DrawKey;
use rayon::prelude::*;
use serde::Serialize;

const MOST_BLAMED: usize = 12;
/// A toggle must take away this much of the error in the pixels that it changes.
const CURES: f32 = 0.35;
/// In interface pixels times levels. Less than this, or than one level a pixel, is noise.
const LEAST_GAIN: f32 = 500.0;
/// Levels past which a pixel is plainly wrong, JPEG or not.
const WRONG: u8 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    Show,
    Hide,
    /// It is painted over here, but shows in the screenshot.
    Uncover,
    /// It shows in both, but its look or place differs.
    Differs,
}

#[derive(Clone, Debug, Serialize)]
pub struct Blame {
    pub mesh: Option<String>,
    pub subset: usize,
    pub draw: DrawKey,
    pub remedy: Remedy,
    /// Roughly, in interface pixels.
    pub pixels: usize,
    /// The error that it accounts for, in pixels times levels.
    pub weight: f32,
}

impl Blame {
    pub fn advice(&self) -> &'static str {
        match self.remedy {
            Remedy::Show => "hidden here; showing it helps",
            Remedy::Hide => "hiding it, or painting it earlier, helps",
            Remedy::Uncover => "buried here, but the screenshot shows it",
            Remedy::Differs => "looks different, or lies elsewhere",
        }
    }
}

#[derive(Clone, Copy)]
struct Layer {
    pixel: u32,
    draw: u32,
    colour: Rgba,
}

/// For a sample of the pixels, everything that does or could paint there, and the screenshot's colour.
pub(super) struct Stacks {
    /// By band: layers sorted by pixel and then by painting order, and a wanted colour for each stack.
    bands: Vec<(Vec<Layer>, Vec<Rgba>)>,
    shown: Vec<bool>,
    /// Interface pixels that one sample stands for.
    area: f32,
}

/// Pixels affected, their error, and their error after a remedy.
type Sums = Vec<[f32; 3]>;

fn composite(stack: &[Layer], shows: impl Fn(usize) -> bool) -> Rgba {
    let floor = stack
        .iter()
        .rposition(|layer| layer.colour[3] == 255 && shows(layer.draw as usize))
        .unwrap_or(0);
    let painted = stack[floor..].iter().filter(|layer| shows(layer.draw as usize));
    painted.fold([0, 0, 0, 255], |under, layer| {
        if layer.colour[3] == 255 { layer.colour } else { blend(under, widen(layer.colour)) }
    })
}

impl Stacks {
    pub fn new(frame: &Frame, target: &Target) -> Self {
        let (factor, width) = (target.letterbox.factor, target.picture.width);
        let stride = (2.0 * factor * factor).round().clamp(1.0, 5.0) as u32;
        let bands = raster::in_bands(
            frame,
            &target.lens,
            |draw| draw.hidden != Some(Hidden::JunkUvs),
            |band| {
                let wanted = |pixel: u32| target.wanted(pixel % width, pixel / width);
                let mut layers = Vec::new();
                band.scan(stride, |f| {
                    let layer = Layer {
                        pixel: band.rows.start * width + f.pixel as u32,
                        draw: f.triangle.draw as u32,
                        colour: narrow(f.sample.colour),
                    };
                    layers.extend((f.lands && wanted(layer.pixel).is_some()).then_some(layer));
                });
                layers.sort_by_key(|layer| layer.pixel);
                let colours = layers
                    .chunk_by(|a, b| a.pixel == b.pixel)
                    .filter_map(|stack| wanted(stack[0].pixel))
                    .collect();
                (layers, colours)
            },
        );
        Self {
            bands,
            shown: frame.draws.iter().map(|draw| draw.shows()).collect(),
            area: stride as f32 / (factor * factor),
        }
    }

    fn pixels(
        (layers, wanted): &(Vec<Layer>, Vec<Rgba>),
    ) -> impl Iterator<Item = (&[Layer], Rgba)> {
        layers.chunk_by(|a, b| a.pixel == b.pixel).zip(wanted.iter().copied())
    }

    /// Our colour and the screenshot's, where no veil or hidden draw could be the difference.
    pub fn plain_pixels(&self) -> impl Iterator<Item = (Rgba, Rgba)> {
        let tops = self
            .bands
            .iter()
            .flat_map(Self::pixels)
            .filter_map(|(stack, wanted)| Some((*stack.last()?, wanted)));
        tops.filter(|(top, _)| top.colour[3] == 255 && self.shown[top.draw as usize])
            .map(|(top, wanted)| (top.colour, wanted))
    }

    fn sum(&self, slots: usize, add: impl Fn(&[Layer], Rgba, &mut Sums) + Sync) -> Sums {
        let of_band = |band| {
            let mut sums = vec![[0.0; 3]; slots];
            Self::pixels(band).for_each(|(stack, wanted)| add(stack, wanted, &mut sums));
            sums
        };
        // Added in order, so that the answer does not depend on the threads.
        let bands: Vec<Sums> = self.bands.par_iter().map(of_band).collect();
        (0..slots)
            .map(|slot| {
                [0, 1, 2].map(|i| bands.iter().map(|sums| sums[slot][i]).sum::<f32>() * self.area)
            })
            .collect()
    }

    /// Takes a shadow off the pixels that are better without it, as painting it earlier would.
    fn lift(&mut self, shadow: usize, target: &Target) {
        let shown = &self.shown;
        self.bands.par_iter_mut().for_each(|(layers, colours)| {
            for (stack, &wanted) in layers.chunk_by_mut(|a, b| a.pixel == b.pixel).zip(&*colours) {
                let error = |keeps: bool| {
                    target.error(
                        composite(stack, |draw| shown[draw] && (keeps || draw != shadow)),
                        wanted,
                    )
                };
                if error(false) < error(true) {
                    stack
                        .iter_mut()
                        .filter(|layer| layer.draw as usize == shadow)
                        .for_each(|layer| layer.colour[3] = 0);
                }
            }
        });
    }

    /// By draw, what toggling it alone would do. A shadow may be right in places, so it is tried by the pixel.
    fn toggles(&self, frame: &Frame, target: &Target) -> Sums {
        self.sum(self.shown.len(), |stack, wanted, sums| {
            let now = composite(stack, |draw| self.shown[draw]);
            let floor = stack
                .iter()
                .rposition(|layer| layer.colour[3] == 255 && self.shown[layer.draw as usize]);
            for own in stack[floor.unwrap_or(0)..].chunk_by(|a, b| a.draw == b.draw) {
                let toggled = own[0].draw as usize;
                let then = composite(stack, |draw| self.shown[draw] != (draw == toggled));
                if then != now {
                    let [pixels, before, after] = &mut sums[toggled];
                    *pixels += 1.0;
                    let (old, new) = (target.error(now, wanted), target.error(then, wanted));
                    let is_veil = frame.draws[toggled].is_shadow && self.shown[toggled];
                    *before += f32::from(old);
                    *after += f32::from(if is_veil { new.min(old) } else { new });
                }
            }
        })
    }

    /// For what no toggle cures: by draw, the wrong pixels on top of which it lies; then by draw, the
    /// wrong pixels that it would put right if it were not covered. The third sum counts all its pixels.
    fn leftovers(&self, target: &Target, ours: &Picture) -> Sums {
        let count = self.shown.len();
        self.sum(2 * count, |stack, wanted, sums| {
            let error = target.error(composite(stack, |draw| self.shown[draw]), wanted);
            let solid = stack
                .iter()
                .rev()
                .filter(|layer| layer.colour[3] >= 128 && self.shown[layer.draw as usize]);
            let mut culprit = None;
            for (depth, layer) in solid.enumerate() {
                let slot = layer.draw as usize + if depth == 0 { 0 } else { count };
                sums[slot][2] += 1.0;
                if depth == 0
                    || (culprit < Some(count) && target.error(layer.colour, wanted) < error / 4)
                {
                    culprit = Some(slot);
                }
            }
            if let Some(slot) = culprit
                .filter(|_| error > WRONG && !target.could_be_blur(ours, stack[0].pixel, wanted))
            {
                sums[slot][0] += 1.0;
                sums[slot][1] += f32::from(error);
            }
        })
    }

    /// Worst first.
    pub fn blame(mut self, frame: &Frame, target: &Target, ours: &Picture) -> Vec<Blame> {
        let accuse = |index: usize, remedy, pixels: f32, weight| {
            let draw = &frame.draws[index];
            Blame {
                mesh: draw.mesh_name(),
                subset: draw.key.subset,
                draw: draw.key.clone(),
                remedy,
                pixels: pixels as usize,
                weight,
            }
        };
        let mut blamed: Vec<Blame> = Vec::new();
        // One at a time, since two toggles may cure the same pixels.
        while blamed.len() < MOST_BLAMED {
            let is_new = |&(index, _): &(usize, [f32; 3])| {
                blamed.iter().all(|earlier| earlier.draw != frame.draws[index].key)
            };
            let cures = |&(_, [pixels, before, after]): &(usize, [f32; 3])| {
                before - after >= LEAST_GAIN.max(before * CURES).max(pixels)
            };
            let candidates =
                self.toggles(frame, target).into_iter().enumerate().filter(is_new).filter(cures);
            let Some((index, [pixels, before, after])) =
                candidates.max_by(|a, b| (a.1[1] - a.1[2]).total_cmp(&(b.1[1] - b.1[2])))
            else {
                break;
            };
            blamed.push(accuse(
                index,
                if self.shown[index] { Remedy::Hide } else { Remedy::Show },
                pixels,
                before - after,
            ));
            if self.shown[index] && frame.draws[index].is_shadow {
                self.lift(index, target);
            } else {
                self.shown[index] ^= true;
            }
        }
        let count = self.shown.len();
        for (slot, [wrong, weight, all]) in self.leftovers(target, ours).into_iter().enumerate() {
            let blame = accuse(
                slot % count,
                if slot < count { Remedy::Differs } else { Remedy::Uncover },
                wrong,
                weight,
            );
            if wrong >= 40.0
                && wrong >= all * 0.3
                && !blamed.iter().any(|earlier| earlier.draw == blame.draw)
            {
                blamed.push(blame);
            }
        }
        blamed.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        blamed.truncate(MOST_BLAMED);
        blamed
    }
}
