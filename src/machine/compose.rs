//! Builds the Frame for a view. It is a pure function of the route and the time.

use super::arrange::{apply_edits, apply_overrides, insert_in_place};
use super::camera::Scale;
use super::file::{Basis, Pass, Row};
use super::frame::{Draw, Hidden, Posed, TextureChain};
use super::schedule::{Playing, Schedule};
use super::syntax::DrawKey;
use super::textures::Swaps;
use super::{Frame, Machine, Part, View};
use crate::formats::Kind;
use crate::formats::prs::Clip;
use crate::rig::Bounds;
use crate::sources::{Loaded, Problems};
use crate::units::{Fraction, Secs};
use anyhow::Result;
use glam::Vec3;
use std::sync::Arc;

/// The machine at one instant, and the draws gathered so far.
pub(super) struct Composer<'a> {
    pub machine: &'a Machine,
    pub scale: Scale,
    pub swaps: Swaps,
    pub posed: Vec<Arc<Posed>>,
    pub draws: Vec<Draw>,
    pub problems: Problems,
    view: &'a View,
    schedule: &'a Schedule,
    playing: &'a [Playing],
    time: Secs,
    /// The part whose clip is on the clock instead of the route.
    scrubbed: Option<(&'a Part, Loaded<Clip>, Fraction)>,
}

impl Composer<'_> {
    pub fn pose(&mut self, part: &Part) -> Option<Arc<Posed>> {
        if let Some(known) = self.posed.iter().find(|posed| posed.name == part.spec.name) {
            return Some(known.clone());
        }
        let mesh = self.machine.mesh_of(part, &mut self.problems)?;
        let playing =
            &self.playing[self.machine.parts.iter().position(|other| std::ptr::eq(other, part))?];
        let (clip, fraction) = match &self.scrubbed {
            Some((scrubbed, clip, fraction)) if std::ptr::eq(*scrubbed, part) => {
                (Some(clip.clone()), *fraction)
            }
            _ => (playing.clip.clone(), playing.fraction(self.time)),
        };
        let mut posed = Posed::new(&part.spec.name, mesh, clip, fraction);
        part.keep_as_stored(&mut posed);
        if self.view.look.lit
            && let Some(rig) =
                self.machine.config.lights.get(&part.spec.template.to_ascii_lowercase())
        {
            posed.shade =
                rig.shade(&posed.pose.normals(mesh), &self.schedule.light_events, self.time);
        }
        self.posed.push(Arc::new(posed));
        self.posed.last().cloned()
    }

    fn draw(&self, part: &Part, posed: &Arc<Posed>, subset: usize, basis: Basis) -> Draw {
        let mut texture = TextureChain::of_subset(Some(part), &posed.mesh, subset);
        texture.swap = self.swaps.get(part, posed.mesh.subsets[subset].slot);
        let notes =
            posed.clip.iter().flat_map(|clip| &clip.notes).filter(|note| note.at <= posed.fraction);
        let last_word =
            notes.map(|note| &note.token).rfind(|token| matches!(*token, b"HIDE" | b"SHOW"));
        let hidden = (last_word == Some(b"HIDE"))
            .then_some(Hidden::ClipNote)
            .or(part.junk[subset].then_some(Hidden::JunkUvs));
        let (key, is_shadow) =
            (DrawKey::new(&part.spec.name, subset), part.spec.shadows.contains(&subset));
        Draw {
            key,
            posed: posed.clone(),
            texture,
            basis,
            is_shadow,
            hidden,
            opaque: false,
            moved: false,
        }
    }

    fn add_pass(&mut self, part: &Part, pass: &Pass, basis: Basis) {
        let Some(posed) = self.pose(part) else { return };
        let count = posed.mesh.subsets.len();
        let all = || (0..count).collect();
        for subset in pass.subsets.as_ref().map_or_else(all, |listed| listed.0.clone()) {
            if subset < count {
                let mut draw = self.draw(part, &posed, subset, basis);
                draw.texture.fallback =
                    pass.texture.as_ref().map(|name| self.machine.texture_name(name));
                self.draws.push(draw);
            } else if let Some(file) = &posed.file {
                let complaint =
                    format!("the machine file draws subset {subset}, but it has only {count}");
                self.problems.warn_at(self.machine.content.sources(), file.id, &complaint);
            }
        }
    }

    /// Adds what the row leaves out of each part that it draws, as hidden draws.
    fn add_masked(&mut self, basis: Basis) {
        for posed in self.posed.clone() {
            let Some(part) = self.machine.part(&posed.name) else { continue };
            for subset in 0..posed.mesh.subsets.len() {
                if !self
                    .draws
                    .iter()
                    .any(|draw| draw.key.subset == subset && draw.key.part == posed.name)
                {
                    let draw = Draw {
                        hidden: Some(Hidden::Masked),
                        ..self.draw(part, &posed, subset, basis)
                    };
                    insert_in_place(&mut self.draws, draw);
                }
            }
        }
    }

    fn add_row(&mut self, row: &Row, from: Option<&str>) {
        let machine = self.machine;
        for pass in machine.file.base.iter().chain(&row.passes).map(|pass| pass.get_ref()) {
            if !pass.when.holds(&self.schedule.choices, from) {
                continue;
            }
            // A pass is no surer than the pose that the row gives its part.
            let mut poses = row.poses.iter().map(|pose| pose.get_ref());
            let pose = poses.find(|pose| {
                pose.part == pass.part && pose.when.holds(&self.schedule.choices, from)
            });
            let basis = pose.and_then(|pose| pose.basis).or(pass.basis).unwrap_or(row.basis);
            if let Some(crops) =
                machine.file.crops.iter().find(|crops| Some(&crops.name) == pass.crops.as_ref())
            {
                self.add_crops(crops, basis);
            } else if let Some(part) = machine.part(&pass.part) {
                self.add_pass(part, pass, basis);
            }
        }
        // A scrubbed clip must be seen, even on a screen that does not draw its part.
        if let Some((part, ..)) = self.scrubbed
            && !self.posed.iter().any(|posed| posed.name == part.spec.name)
        {
            self.add_pass(part, &Pass::default(), Basis::Guess);
        }
        self.add_masked(row.basis);
    }
}

impl Machine {
    pub fn scale(&self, view: &View) -> Scale {
        Scale(view.look.scale.unwrap_or(self.file.projection.scale))
    }

    /// When the picture stops changing.
    pub fn rest(&self, schedule: &Schedule, view: &View) -> Secs {
        if view.look.lit {
            schedule.rest().max(self.lights_rest(schedule))
        } else {
            schedule.rest()
        }
    }

    /// The clip that the view scrubs, if any.
    pub fn scrubbed_clip(&self, view: &View) -> Result<Option<Loaded<Clip>>> {
        let Some(scrub) = &view.scrub else { return Ok(None) };
        self.content
            .library
            .load(self.content.find(Kind::Clip, &scrub.clip, Some(&scrub.part))?)
            .map(Some)
    }

    pub fn frame(&self, view: &View) -> Result<Frame> {
        self.frame_on(&self.schedule(&view.route, &view.overrides)?, view)
    }

    /// As [`Self::frame`], for callers that draw many times along one route.
    pub fn frame_on(&self, schedule: &Schedule, view: &View) -> Result<Frame> {
        let clip = self.scrubbed_clip(view)?;
        let fraction = clip
            .as_ref()
            .zip(view.time)
            .map_or(Fraction::END, |(clip, time)| time.fraction_of(clip.length));
        if let Some(model) = &view.model {
            return self.model_frame(model, clip, fraction, view);
        }
        let scrubbed = match view.scrub.as_ref().zip(clip) {
            Some((scrub, clip)) => Some((self.need_part(&scrub.part)?, clip, fraction)),
            None => None,
        };
        let time = view
            .time
            .filter(|_| scrubbed.is_none())
            .unwrap_or_else(|| self.rest(schedule, view))
            .max(Secs::ZERO);
        let leg_index = schedule.leg_index(time);
        let leg = &schedule.legs[leg_index];
        let screen = &self.file.screens[leg.screen];
        let transition =
            leg.transition.filter(|_| time < leg.unlock).map(|index| &self.file.transitions[index]);
        let (row, playing, swaps) = match transition {
            Some(row) => {
                let origin = &self.file.screens[schedule.legs[leg_index - 1].screen];
                (row, &leg.moving, self.swaps(&[origin, screen], None))
            }
            None => (screen, &leg.settled, self.swaps(&[screen], Some(view))),
        };
        let scale = self.scale(view);

        let mut composer = Composer {
            machine: self,
            scale,
            swaps,
            posed: Vec::new(),
            draws: Vec::new(),
            problems: schedule.problems.clone(),
            view,
            schedule,
            playing,
            time,
            scrubbed,
        };
        composer.add_row(row, self.origin(leg));
        let Composer { mut posed, mut draws, mut problems, .. } = composer;

        let window = row.preview.as_ref().and_then(|name| self.config.widget(row, name));
        if let Some((hero, mut own)) =
            window.and_then(|widget| self.hero(view, widget.rect, &mut problems))
        {
            posed.push(hero);
            draws.append(&mut own);
        }
        apply_edits(&mut draws, &row.edits, false);
        self.finish(&mut draws, view, &mut problems);
        let input_locked = transition.is_some() || screen.next().is_some();
        let sounds = schedule
            .cues
            .iter()
            .filter(|cue| cue.at <= time || cue.leg == Some(leg_index))
            .cloned()
            .collect();
        let half = (crate::units::UI_SIZE / 2.0 / scale.0).extend(0.0) * 0.8;
        Ok(Frame {
            posed,
            draws,
            look: view.look.clone(),
            scale,
            subject: Bounds { min: Vec3::ZERO - half, max: half },
            row: row.id(),
            screen: screen.code().into(),
            basis: row.basis,
            time: view.time.unwrap_or(time),
            input_locked,
            sounds,
            widgets: self.config.widgets(screen).filter(|_| !input_locked).cloned().collect(),
            problems,
        })
    }

    /// The user's overrides, then the textures.
    pub(super) fn finish(&self, draws: &mut Vec<Draw>, view: &View, problems: &mut Problems) {
        apply_overrides(draws, &view.overrides);
        for draw in draws {
            self.resolve(
                &mut draw.texture,
                draw.hidden.is_none(),
                draw.posed.file.as_ref().map(|file| file.id),
                problems,
            );
            // Some characters keep other data in their skin's alpha, and would look like ghosts.
            let is_ordinary = || {
                draw.posed
                    .file
                    .as_ref()
                    .is_some_and(|file| !file.asks_for_alpha && self.part(&file.name).is_none())
            };
            draw.opaque = is_ordinary() && draw.texture.pixels.is_nowhere_opaque();
        }
    }
}
