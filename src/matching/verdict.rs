//! What several screenshots say together about scale, lighting and the depth test.

use serde::Serialize;

use super::fit::{Fit, FrameBasis};
use super::judge::{Strength, Support, Supports};
use crate::machine::{Machine, ScalePreset};
use crate::scene::RenderOptions;

/// Scales this near each other are the same, as far as a fit can tell.
const SAME_SCALE: f32 = 0.002;

#[derive(Serialize)]
pub struct Verdict {
    /// The median; none without screenshots.
    pub px_per_unit: Option<f32>,
    /// The least and the most that a screenshot gave.
    pub px_per_unit_range: Option<[f32; 2]>,
    /// False if no screenshot shows an edge of the game's frame, or they disagree.
    pub scale_is_sure: bool,
    /// The nearest preset, if one is near.
    pub preset: Option<ScalePreset>,
    pub supports: Supports,
    /// The machine file's own scale.
    #[serde(skip)]
    usual_scale: f32,
}

/// The strongest voices decide. If they disagree, nobody knows.
fn together(each: impl Iterator<Item = Support> + Clone) -> Support {
    let strength = each.clone().map(|support| support.strength).max().unwrap_or_default();
    let mut voices =
        each.clone().filter(|support| support.strength == strength).map(|support| support.on);
    let on = voices.next().flatten().filter(|&first| voices.all(|other| other == Some(first)));
    Support {
        on,
        strength: if on.is_some() { strength } else { Strength::Unknown },
        wrong_if_on: each.clone().map(|support| support.wrong_if_on).sum(),
        wrong_if_off: each.map(|support| support.wrong_if_off).sum(),
    }
}

impl Verdict {
    pub(super) fn of(seen: &[(&Fit, Supports)], machine: &Machine) -> Self {
        let has_edge = |fit: &Fit| fit.frame_basis != FrameBasis::Assumed;
        let any_edge = seen.iter().any(|(fit, _)| has_edge(fit));
        let mut scales: Vec<_> = seen
            .iter()
            .filter(|(fit, _)| has_edge(fit) == any_edge)
            .map(|(fit, _)| fit.px_per_unit)
            .collect();
        scales.sort_by(f32::total_cmp);
        let px_per_unit = scales.get(scales.len() / 2).copied();
        let range = scales.first().zip(scales.last());
        let gap = |preset: &ScalePreset| {
            px_per_unit.map_or(f32::MAX, |scale| (scale / preset.px_per_unit - 1.0).abs())
        };
        let supports = seen.iter().map(|(_, supports)| supports);
        Self {
            px_per_unit,
            px_per_unit_range: range.map(|(&least, &most)| [least, most]),
            scale_is_sure: any_edge
                && range.is_some_and(|(least, most)| most / least - 1.0 < 2.0 * SAME_SCALE),
            preset: machine
                .scale_presets
                .iter()
                .filter(|preset| gap(preset) < SAME_SCALE)
                .min_by(|a, b| gap(a).total_cmp(&gap(b)))
                .cloned(),
            supports: Supports {
                lit: together(supports.clone().map(|supports| supports.lit)),
                depth: together(supports.clone().map(|supports| supports.depth)),
                interface: together(supports.map(|supports| supports.interface)),
            },
            usual_scale: machine.file.projection.scale,
        }
    }

    /// The options with the scale, lighting and depth test, as far as the screenshots can tell them.
    pub fn adopted_in(&self, options: &RenderOptions) -> RenderOptions {
        let seen = self
            .preset
            .as_ref()
            .map(|preset| preset.px_per_unit)
            .or(self.px_per_unit)
            .filter(|_| self.scale_is_sure);
        let differs = |scale: &f32| {
            (scale / options.scale.unwrap_or(self.usual_scale) - 1.0).abs() > SAME_SCALE / 2.0
        };
        RenderOptions {
            scale: seen.filter(differs).or(options.scale),
            interface: options.interface,
            ..self.supports.adopted_in(options)
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let Some((scale, [least, most])) = self.px_per_unit.zip(self.px_per_unit_range) else {
            return Vec::new();
        };
        let preset = self.preset.as_ref().map_or("no preset".into(), |preset| {
            format!("the {} scale, {:.2}", preset.name, preset.px_per_unit)
        });
        let doubt = match (self.scale_is_sure, most - least > 0.005) {
            (true, false) => String::new(),
            (true, true) => format!("; from {least:.2} to {most:.2}"),
            (false, true) => {
                format!("; unsure, since the screenshots give from {least:.2} to {most:.2}")
            }
            (false, false) => {
                "; a guess, since no edge of the game's frame is in the picture".into()
            }
        };
        let switches =
            self.supports.named().map(|(name, support)| format!("{name}: {}", support.words()));
        [format!("scale: {scale:.2} px per unit at 800×600 ({preset}){doubt}")]
            .into_iter()
            .chain(switches)
            .collect()
    }
}
