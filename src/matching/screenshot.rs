//! A screenshot, placed over the picture and made ready to be measured against.

use crate::disk;
use crate::formats::picture::{Picture, Rgba};
use crate::project::Reference;
use crate::scene::camera::{Lens, Letterbox};
use crate::scene::{Frame, Hidden, fragment, raster};
use crate::units::{PicturePx, UiRect};
use anyhow::Result;
use glam::Vec2;
use rayon::prelude::*;
use std::borrow::Cow;
use std::sync::Arc;

/// Levels that rounding alone can account for.
pub(super) const SLACK: u8 = 4;

#[derive(Clone)]
pub struct Screenshot {
    pub picture: Arc<Picture>,
    pub reference: Reference,
}

/// A screenshot made ready to be measured against.
pub(super) struct Target<'a> {
    pub picture: Cow<'a, Picture>,
    pub lens: Lens,
    pub letterbox: Letterbox,
    ignore: &'a [UiRect],
    /// What each of our levels looks like in the screenshot.
    tone: [u8; 256],
}

impl Screenshot {
    pub fn load(reference: &Reference) -> Result<Self> {
        Ok(Self {
            picture: disk::read_picture(&reference.path)?.into(),
            reference: reference.clone(),
        })
    }

    /// Where a frame's picture lies in it.
    pub fn letterbox_over(&self, frame: &Frame) -> Letterbox {
        let (placed, size) = (self.letterbox(), self.picture.size());
        let orbit_gain = Letterbox::for_orbit(size).factor / Letterbox::centred(size).factor;
        // A fitted screenshot stays on the meshes, at whatever scale they are drawn.
        let fitted_gain = self.reference.fitted_scale().map_or(1.0, |scale| scale / frame.scale.0);
        Letterbox {
            factor: placed.factor
                * if frame.look.orbit.is_some() { orbit_gain } else { fitted_gain },
            ..placed
        }
    }

    /// Whether any pixel of it lies over a frame's picture and is not ignored.
    pub fn overlaps(&self, frame: &Frame) -> bool {
        let target = Target::new(frame, self);
        (0..target.picture.height)
            .any(|y| (0..target.picture.width).any(|x| target.wanted(x, y).is_some()))
    }

    /// Where the interface frame lies in it.
    pub fn letterbox(&self) -> Letterbox {
        self.reference.placement.in_picture(self.picture.size())
    }
}

impl<'a> Target<'a> {
    pub fn new(frame: &Frame, screenshot: &'a Screenshot) -> Self {
        let placed = screenshot.letterbox_over(frame);
        // Past twice the interface size there is no more detail to compare.
        let by = (placed.factor / 2.0).ceil().max(1.0);
        let picture = if by > 1.0 {
            Cow::Owned(raster::shrink(&screenshot.picture, by as u32))
        } else {
            Cow::Borrowed(&*screenshot.picture)
        };
        let letterbox = Letterbox {
            factor: placed.factor / by,
            centre: PicturePx(placed.centre.0 / by),
            ..placed
        };
        let lens = frame.lens_in(picture.size(), letterbox);
        Self {
            picture,
            lens,
            letterbox,
            ignore: &screenshot.reference.ignore,
            tone: std::array::from_fn(|level| level as u8),
        }
    }

    /// The screenshot's pixel, unless it is ignored or outside the frame.
    pub fn wanted(&self, x: u32, y: u32) -> Option<Rgba> {
        let [left, top, right, bottom] = self.lens.clip;
        let point =
            || self.letterbox.ui_from_picture(PicturePx(Vec2::new(x as f32, y as f32) + 0.5));
        let counts = (left..right).contains(&x)
            && (top..bottom).contains(&y)
            && !self.ignore.iter().any(|rect| rect.contains(point()));
        counts.then(|| self.picture.at(x, y))
    }

    pub fn error(&self, ours: Rgba, wanted: Rgba) -> u8 {
        let gap = |channel: usize| self.tone[usize::from(ours[channel])].abs_diff(wanted[channel]);
        gap(0).max(gap(1)).max(gap(2)).saturating_sub(SLACK)
    }

    /// Our colour and the screenshot's, for a sample of the pixels that no veil or hidden draw lies over.
    fn plain_pixels(&self, frame: &Frame) -> Vec<(Rgba, Rgba)> {
        let (stride, width) = (
            (2.0 * self.letterbox.factor.powi(2)).round().clamp(1.0, 5.0) as u32,
            self.picture.width,
        );
        let bands = raster::in_bands(
            frame,
            &self.lens,
            |draw| draw.hidden != Some(Hidden::JunkUvs),
            |band| {
                let mut tops = vec![None; band.len()];
                band.scan(stride, |f| {
                    if f.lands {
                        let colour = fragment::narrow(f.sample.colour);
                        tops[f.pixel] = (colour[3] == 255 && frame.draws[f.triangle.draw].shows())
                            .then_some(colour);
                    }
                });
                let paired = |(top, pixel): (Option<Rgba>, u32)| {
                    top.zip(self.wanted(pixel % width, band.rows.start + pixel / width))
                };
                tops.into_iter().zip(0..).filter_map(paired).collect::<Vec<_>>()
            },
        );
        bands.concat()
    }

    /// Learns the screenshot's brightness curve. Medians keep real differences from bending it.
    pub fn learn_tone(&mut self, frame: &Frame) {
        let pairs = self.plain_pixels(frame).into_iter();
        let mut bins = vec![Vec::new(); 16];
        for (ours, theirs) in pairs.flat_map(|(ours, theirs)| ours.into_iter().zip(theirs).take(3))
        {
            bins[usize::from(ours / 16)].push([ours, theirs]);
        }
        let median = |bin: &mut Vec<[u8; 2]>, side: usize| {
            let middle = bin.len() / 2;
            f32::from(bin.select_nth_unstable_by_key(middle, |pair| pair[side]).1[side])
        };
        let known = bins.iter_mut().filter(|bin| bin.len() >= 100);
        let points: Vec<_> = known.map(|bin| Vec2::new(median(bin, 0), median(bin, 1))).collect();
        // Blur and JPEG pull the rare bright levels down, so only the common ones say whether to correct.
        if points.len() < 2 || points.iter().take(6).all(|point| (point.x - point.y).abs() <= 3.0) {
            return;
        }
        self.tone = std::array::from_fn(|level| {
            let next =
                points.partition_point(|point| point.x < level as f32).clamp(1, points.len() - 1);
            let (a, b) = (points[next - 1], points[next]);
            (a.y + (level as f32 - a.x) * (b.y - a.y) / (b.x - a.x) + 0.5) as u8
        });
    }

    /// Each pixel's error; none where it does not count.
    pub fn errors(&self, ours: &Picture) -> Vec<Option<u8>> {
        let width = ours.width;
        let error = |(index, pixel): (usize, &Rgba)| {
            Some(self.error(*pixel, self.wanted(index as u32 % width, index as u32 / width)?))
        };
        ours.pixels.par_iter().enumerate().map(error).collect()
    }
}

pub(super) fn mean(errors: &[Option<u8>]) -> f32 {
    let (sum, count) = errors
        .iter()
        .flatten()
        .fold((0u64, 0u64), |(sum, count), &e| (sum + u64::from(e), count + 1));
    // Five places: rasterisers may disagree on a stray edge pixel.
    if count == 0 { 1.0 } else { (sum as f32 / count as f32 / 255.0 * 1e5).round() / 1e5 }
}

/// The colour of an error on a difference map; none is a pixel that does not count.
pub(super) fn heat(error: Option<u8>) -> Rgba {
    match error {
        None => [24, 28, 44, 255],
        Some(e) => [
            e.saturating_mul(6),
            e.saturating_sub(20).saturating_mul(3),
            e.saturating_sub(90).saturating_mul(2),
            255,
        ],
    }
}
