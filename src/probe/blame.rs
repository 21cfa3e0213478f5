//! Finds the subsets behind a difference, by trying each one shown and hidden on every pixel.

use super::screenshot::Target;
use crate::formats::picture::{Picture, Rgba};
use crate::scene::fragment::{self, narrow};
use crate::scene::{DrawKey, Frame, Hidden, raster};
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
    background: Rgba,
    /// Interface pixels that one sample stands for.
    area: f32,
}

/// What one remedy for one draw would do, summed over pixels.
#[derive(Clone, Copy, Default)]
struct Effect {
    pixels: f32,
    error_before: f32,
    error_after: f32,
}

impl Effect {
    fn gain(self) -> f32 {
        self.error_before - self.error_after
    }
}

/// Of the pixels in which a draw is solid, those that are plainly wrong.
#[derive(Clone, Copy, Default)]
struct Fault {
    solid_pixels: f32,
    wrong_pixels: f32,
    error: f32,
}

/// What is left wrong with one draw when no toggle helps.
#[derive(Clone, Copy, Default)]
struct Leftover {
    /// Where it lies on top.
    on_top: Fault,
    /// Where it is covered, and would put the pixel right if it were not.
    covered: Fault,
}

/// Sums that can be added up band by band.
trait Tally: Copy + Default + Send {
    fn add(&mut self, other: Self, area: f32);
}

impl Tally for Effect {
    fn add(&mut self, other: Self, area: f32) {
        self.pixels += other.pixels * area;
        self.error_before += other.error_before * area;
        self.error_after += other.error_after * area;
    }
}

impl Tally for Leftover {
    fn add(&mut self, other: Self, area: f32) {
        for (own, other) in [(&mut self.on_top, other.on_top), (&mut self.covered, other.covered)] {
            own.solid_pixels += other.solid_pixels * area;
            own.wrong_pixels += other.wrong_pixels * area;
            own.error += other.error * area;
        }
    }
}

fn composite(background: Rgba, stack: &[Layer], shows: impl Fn(usize) -> bool) -> Rgba {
    let painted = stack.iter().filter(|layer| shows(layer.draw as usize));
    fragment::composite(background, painted.map(|layer| layer.colour))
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
            background: target.lens.background,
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

    /// By draw.
    fn sum<T: Tally>(&self, add: impl Fn(&[Layer], Rgba, &mut [T]) + Sync) -> Vec<T> {
        let of_band = |band| {
            let mut sums = vec![T::default(); self.shown.len()];
            for (stack, wanted) in Self::pixels(band) {
                add(stack, wanted, &mut sums);
            }
            sums
        };
        // Added in order, so that the answer does not depend on the threads.
        let mut totals = vec![T::default(); self.shown.len()];
        for band in self.bands.par_iter().map(of_band).collect::<Vec<_>>() {
            for (total, sum) in totals.iter_mut().zip(band) {
                total.add(sum, self.area);
            }
        }
        totals
    }

    /// Takes a shadow off the pixels that are better without it, as painting it earlier would.
    fn lift(&mut self, shadow: usize, target: &Target) {
        let (shown, background) = (&self.shown, self.background);
        self.bands.par_iter_mut().for_each(|(layers, colours)| {
            for (stack, &wanted) in layers.chunk_by_mut(|a, b| a.pixel == b.pixel).zip(&*colours) {
                let error = |keeps: bool| {
                    target.error(
                        composite(background, stack, |draw| {
                            shown[draw] && (keeps || draw != shadow)
                        }),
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
    fn toggles(&self, frame: &Frame, target: &Target) -> Vec<Effect> {
        self.sum(|stack, wanted, sums: &mut [Effect]| {
            let now = composite(self.background, stack, |draw| self.shown[draw]);
            let floor = stack
                .iter()
                .rposition(|layer| layer.colour[3] == 255 && self.shown[layer.draw as usize]);
            for own in stack[floor.unwrap_or(0)..].chunk_by(|a, b| a.draw == b.draw) {
                let toggled = own[0].draw as usize;
                let then =
                    composite(self.background, stack, |draw| self.shown[draw] != (draw == toggled));
                if then != now {
                    let effect = &mut sums[toggled];
                    effect.pixels += 1.0;
                    let (old, new) = (target.error(now, wanted), target.error(then, wanted));
                    let is_veil = frame.draws[toggled].is_shadow && self.shown[toggled];
                    effect.error_before += f32::from(old);
                    effect.error_after += f32::from(if is_veil { new.min(old) } else { new });
                }
            }
        })
    }

    /// By draw.
    fn leftovers(&self, target: &Target, ours: &Picture) -> Vec<Leftover> {
        self.sum(|stack, wanted, sums: &mut [Leftover]| {
            let error =
                target.error(composite(self.background, stack, |draw| self.shown[draw]), wanted);
            let mut solid = stack
                .iter()
                .rev()
                .filter(|layer| layer.colour[3] >= 128 && self.shown[layer.draw as usize]);
            let Some(top) = solid.next() else { return };
            sums[top.draw as usize].on_top.solid_pixels += 1.0;
            for layer in solid.clone() {
                sums[layer.draw as usize].covered.solid_pixels += 1.0;
            }
            if error > WRONG && !target.could_be_blur(ours, stack[0].pixel, wanted) {
                let fault = match solid.find(|layer| target.error(layer.colour, wanted) < error / 4)
                {
                    Some(buried) => &mut sums[buried.draw as usize].covered,
                    None => &mut sums[top.draw as usize].on_top,
                };
                fault.wrong_pixels += 1.0;
                fault.error += f32::from(error);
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
            let is_new = |&(index, _): &(usize, Effect)| {
                blamed.iter().all(|earlier| earlier.draw != frame.draws[index].key)
            };
            let cures = |&(_, effect): &(usize, Effect)| {
                effect.gain() >= LEAST_GAIN.max(effect.error_before * CURES).max(effect.pixels)
            };
            let candidates =
                self.toggles(frame, target).into_iter().enumerate().filter(is_new).filter(cures);
            let Some((index, effect)) = candidates.max_by(|a, b| a.1.gain().total_cmp(&b.1.gain()))
            else {
                break;
            };
            blamed.push(accuse(
                index,
                if self.shown[index] { Remedy::Hide } else { Remedy::Show },
                effect.pixels,
                effect.gain(),
            ));
            if self.shown[index] && frame.draws[index].is_shadow {
                self.lift(index, target);
            } else {
                self.shown[index] ^= true;
            }
        }
        let leftovers = self.leftovers(target, ours);
        let on_top = leftovers.iter().map(|left| (left.on_top, Remedy::Differs)).enumerate();
        let covered = leftovers.iter().map(|left| (left.covered, Remedy::Uncover)).enumerate();
        for (index, (fault, remedy)) in on_top.chain(covered) {
            let is_new = blamed.iter().all(|earlier| earlier.draw != frame.draws[index].key);
            if is_new && fault.wrong_pixels >= f32::max(40.0, fault.solid_pixels * 0.3) {
                blamed.push(accuse(index, remedy, fault.wrong_pixels, fault.error));
            }
        }
        blamed.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        blamed.truncate(MOST_BLAMED);
        blamed
    }
}
