//! `frontend_lights.gas`: an ambience and some lights for each part, ramped by notifications.
//!
//! How the game applies them is unknown. This is the natural fixed-function reading, and a guess.

use crate::formats::gas::{Block, Document};
use crate::sources::{Loaded, Place, Problems, Sources};
use crate::units::Secs;
use glam::Vec3;
use std::collections::BTreeMap;

/// A notification and when it fired.
pub type Event = (String, Secs);

#[derive(Clone, Debug, serde::Serialize)]
pub struct Ramp {
    pub notify: String,
    #[serde(rename = "seconds")]
    pub length: Secs,
    pub from: Vec3,
    pub to: Vec3,
}

/// A colour that notifications can ramp.
#[derive(Clone, Debug, serde::Serialize)]
struct RampedColour {
    initial: Vec3,
    ramps: Vec<Ramp>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct LightSet {
    ambience: RampedColour,
    lights: Vec<Light>,
}

#[derive(Clone, Debug, serde::Serialize)]
struct Light {
    toward: Vec3,
    /// Times its intensity.
    colour: RampedColour,
}

impl RampedColour {
    /// `value` reads a block's colour, from the keys that start with the given prefix.
    fn read(block: &Block, initial: Vec3, value: impl Fn(&Block, &str) -> Option<Vec3>) -> Self {
        let ramp = |note: &Block| {
            let to = value(note, "")?;
            let length = note.number("ramp_duration").filter(|_| note.flag("ramp")).unwrap_or(0.0);
            let from = value(note, "start_").unwrap_or(initial);
            Some(Ramp {
                notify: note.name.clone(),
                length: Secs(length.clamp(0.0, 3600.0)),
                from,
                to,
            })
        };
        let notes = block.child("notifications").into_iter().flat_map(|list| &list.blocks);
        Self { initial, ramps: notes.filter_map(ramp).collect() }
    }

    fn fired<'a>(
        &'a self,
        events: &'a [Event],
    ) -> impl DoubleEndedIterator<Item = (Secs, &'a Ramp)> {
        let ramp =
            |name: &str| self.ramps.iter().find(|ramp| ramp.notify.eq_ignore_ascii_case(name));
        events.iter().filter_map(move |(name, at)| Some((*at, ramp(name)?)))
    }

    fn at(&self, events: &[Event], time: Secs) -> Vec3 {
        match self.fired(events).rfind(|(start, _)| *start <= time) {
            None => self.initial,
            Some((start, ramp)) if time - start >= ramp.length => ramp.to,
            Some((start, ramp)) => {
                ramp.from.lerp(ramp.to, (time - start).fraction_of(ramp.length).get())
            }
        }
    }
}

impl LightSet {
    /// The ramps that these events start, each with its start and what it changes.
    pub fn ramps<'a>(
        &'a self,
        events: &'a [Event],
    ) -> impl Iterator<Item = (&'static str, Secs, &'a Ramp)> {
        let levels = [("ambience", &self.ambience)]
            .into_iter()
            .chain(self.lights.iter().map(|light| ("light", &light.colour)));
        levels.flat_map(|(what, level)| {
            level.fired(events).map(move |(start, ramp)| (what, start, ramp))
        })
    }

    /// What each normal's texel is multiplied by.
    pub fn shade(&self, normals: &[Vec3], events: &[Event], time: Secs) -> Vec<Vec3> {
        let ambience = self.ambience.at(events, time);
        let lights: Vec<_> =
            self.lights.iter().map(|light| (light.toward, light.colour.at(events, time))).collect();
        let shade = |normal: &Vec3| {
            let normal = normal.normalize_or_zero();
            let lit = lights.iter().map(|(toward, colour)| *colour * normal.dot(*toward).max(0.0));
            (ambience + lit.sum::<Vec3>()).clamp(Vec3::ZERO, Vec3::ONE)
        };
        normals.iter().map(shade).collect()
    }
}

/// Looks at every depth, because the game's file closes its outer block early.
pub(super) fn read(
    document: &Loaded<Document>,
    sources: &Sources,
    problems: &mut Problems,
) -> BTreeMap<String, LightSet> {
    let mut light = |block: &Block| {
        let kind = block.get("lightsource_type").unwrap_or("infinite");
        if !kind.eq_ignore_ascii_case("infinite") {
            let place = Place { file: document.id, line: Some(block.line) };
            problems.warn_at(sources, place, &format!("a {kind} light is not applied"));
            return None;
        }
        let colour = block.colour("color").unwrap_or(Vec3::ONE);
        let intensity = block.number("intensity").unwrap_or(1.0);
        let level = RampedColour::read(block, colour * intensity, |note, prefix| {
            match (
                note.colour(&format!("{prefix}color")),
                note.number(&format!("{prefix}intensity")),
            ) {
                (None, None) => None,
                (c, i) => Some(c.unwrap_or(colour) * i.unwrap_or(intensity)),
            }
        });
        Some(Light {
            toward: Vec3::from(block.numbers::<3>("direction")?).normalize_or_zero(),
            colour: level,
        })
    };
    let rig = |block: &Block| {
        let ambience = RampedColour::read(block, block.colour("ambience")?, |note, prefix| {
            note.colour(&format!("{prefix}ambience"))
        });
        let lights = block
            .blocks
            .iter()
            .filter(|child| child.name.to_ascii_lowercase().starts_with("light"));
        Some((
            block.name.to_ascii_lowercase(),
            LightSet { ambience, lights: lights.filter_map(&mut light).collect() },
        ))
    };
    document.root.descendants().into_iter().rev().filter_map(rig).collect()
}
