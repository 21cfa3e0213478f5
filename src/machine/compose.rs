//! Builds the menu's Frame. It is a pure function of the schedule, the time and the setting.

use super::file::{Pass, Row};
use super::moment::Moment;
use super::schedule::{Playing, Schedule};
use super::swaps::Swaps;
use super::{Machine, Part};
use crate::content::{NamedBy, TextureBinding};
use crate::formats::prs::Clip;
use crate::interface::{self, Layer, Pointer};
use crate::object::Object;
use crate::rig::{Bounds, Posed};
use crate::scene::camera::Scale;
use crate::scene::draw::MAGENTA;
use crate::scene::edits::{self, Layers, insert_in_place};
use crate::scene::{Basis, Draw, Frame, Geometry, Hidden, Material, PartKey, RenderOptions};
use crate::sources::{Loaded, Problems};
use crate::units::{Fraction, Secs, UI_SIZE};
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// All that decides the menu's picture besides the route and the time.
pub struct Setting<'a> {
    pub options: &'a RenderOptions,
    pub pointer: Pointer<'a>,
    /// A part whose clip stands at this fraction, whatever the route says.
    pub scrubbed: Option<(&'a Part, Loaded<Clip>, Fraction)>,
    pub hero: Option<&'a Object>,
    pub hero_turn: glam::Quat,
    /// Painted over all the rest.
    pub interface: Option<&'a Layer<'a>>,
    pub edits: &'a Layers<'a>,
}

impl<'a> Setting<'a> {
    pub fn plain(options: &'a RenderOptions) -> Self {
        Self {
            options,
            pointer: Pointer::default(),
            scrubbed: None,
            hero: None,
            hero_turn: glam::Quat::IDENTITY,
            interface: None,
            edits: &[],
        }
    }
}

/// The machine at one instant, and the draws gathered so far.
pub(super) struct Composer<'a> {
    pub machine: &'a Machine,
    pub setting: &'a Setting<'a>,
    pub layers: &'a Layers<'a>,
    pub scale: Scale,
    pub swaps: Swaps,
    pub posed: Vec<(PartKey, Arc<Posed>)>,
    pub draws: Vec<Draw>,
    pub problems: Problems,
    /// The light on each corner of the parts that are lit.
    shades: BTreeMap<PartKey, Arc<[Vec3]>>,
    schedule: &'a Schedule,
    playing: &'a [Playing],
    time: Secs,
}

impl Composer<'_> {
    fn clip_of(&mut self, part: &Part) -> Option<(Option<Loaded<Clip>>, Fraction)> {
        if let Some((scrubbed, clip, fraction)) = &self.setting.scrubbed
            && std::ptr::eq(*scrubbed, part)
        {
            return Some((Some(clip.clone()), *fraction));
        }
        if let Some(held) = edits::held_pose(self.layers, &part.key()) {
            let clip = held
                .clip
                .as_ref()
                .and_then(|clip| self.machine.clip(part, clip, &mut self.problems));
            return Some((clip, held.at));
        }
        let playing =
            &self.playing[self.machine.parts.iter().position(|other| std::ptr::eq(other, part))?];
        Some((playing.clip.clone(), playing.fraction(self.time)))
    }

    fn already_posed(&self, part: &Part) -> Option<&Arc<Posed>> {
        self.posed
            .iter()
            .find(|(key, _)| key.piece_name() == Some(&part.spec.name))
            .map(|found| &found.1)
    }

    pub fn pose(&mut self, part: &Part) -> Option<Arc<Posed>> {
        if let Some(known) = self.already_posed(part) {
            return Some(known.clone());
        }
        let mesh = self.machine.mesh_of(part, &mut self.problems)?;
        let (clip, fraction) = self.clip_of(part)?;
        let mut posed = Posed::new(mesh, clip, fraction);
        part.keep_as_stored(&mut posed);
        if let Some(place) = edits::place_of(self.layers, &part.key()) {
            posed.place(place.factor(), place.shift(self.scale));
        }
        if self.setting.options.lit
            && let Some(rig) =
                self.machine.config.lights.get(&part.spec.template.to_ascii_lowercase())
        {
            let shade =
                rig.shade(&posed.pose.normals(mesh), &self.schedule.light_events, self.time);
            self.shades.insert(part.key(), shade.into());
        }
        Some(self.posed.push_mut((part.key(), Arc::new(posed))).1.clone())
    }

    /// By corner. None if the part is unlit.
    pub fn shade(&self, part: &Part) -> Option<&Arc<[Vec3]>> {
        self.shades.get(&part.key())
    }

    pub fn material(&self) -> Material {
        Material {
            cull: self.setting.options.cull,
            depth: self.setting.options.depth,
            ..Material::of(&MAGENTA)
        }
    }

    /// `texture` is the machine file's, which stands in for a missing swap table.
    fn draw(
        &self,
        part: &Part,
        posed: &Arc<Posed>,
        subset: usize,
        texture: Option<&str>,
        basis: Basis,
    ) -> Draw {
        let mut binding = TextureBinding::of_subset(&posed.mesh, subset, part.template.as_ref());
        if let Some(name) = texture {
            binding.rename(NamedBy::MachineFile, &self.machine.texture_name(name), None);
        }
        self.swaps.apply(part, posed.mesh.subsets[subset].slot, &mut binding);
        let hidden = posed
            .is_hidden_by_note()
            .then_some(Hidden::ClipNote)
            .or(part.junk[subset].then_some(Hidden::JunkUvs));
        let geometry =
            Geometry::Posed { posed: posed.clone(), subset, shade: self.shade(part).cloned() };
        Draw {
            binding,
            is_shadow: part.spec.shadows.contains(&subset),
            hidden,
            ..Draw::new(part.key().draw(subset), geometry, self.material(), basis)
        }
    }

    fn add_pass(&mut self, part: &Part, pass: &Pass, basis: Basis) {
        let Some(posed) = self.pose(part) else { return };
        let count = posed.mesh.subsets.len();
        let all = || (0..count).collect();
        for subset in pass.subsets.as_ref().map_or_else(all, |listed| listed.0.clone()) {
            if subset < count {
                self.draws.push(self.draw(part, &posed, subset, pass.texture.as_deref(), basis));
            } else {
                let complaint =
                    format!("the machine file draws subset {subset}, but it has only {count}");
                self.problems.warn_at(self.machine.content.sources(), posed.mesh.id, &complaint);
            }
        }
    }

    /// Adds what the row leaves out of each part that is posed, as hidden draws.
    fn add_masked(&mut self, basis: Basis) {
        for (key, posed) in self.posed.clone() {
            let Some(part) = self.machine.part_of(&key) else { continue };
            for subset in 0..posed.mesh.subsets.len() {
                if !self.draws.iter().any(|draw| draw.key.subset == subset && draw.key.part == key)
                {
                    let draw = Draw {
                        hidden: Some(Hidden::Masked),
                        ..self.draw(part, &posed, subset, None, basis)
                    };
                    insert_in_place(&mut self.draws, draw);
                }
            }
        }
    }

    /// A pick may play a part that the transition's passes leave out.
    fn add_newly_played(&mut self, row: &Row) {
        let Machine { file, parts, .. } = self.machine;
        let screens =
            row.from().and_then(|from| file.screen(from).ok().zip(file.screen(row.code()).ok()));
        let Some((from, to)) = screens else { return };
        for (part, playing) in parts.iter().zip(self.playing) {
            if playing.since.is_some() && !playing.is_tail && self.already_posed(part).is_none() {
                let subsets =
                    file.subsets_between(&part.spec.name, [from, to], &self.schedule.choices);
                self.add_pass(part, &Pass { subsets, ..Pass::default() }, Basis::Recording);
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
        self.add_newly_played(row);
        // A scrubbed clip must be seen, even on a screen that does not draw its part.
        if let Some((part, ..)) = self.setting.scrubbed
            && self.already_posed(part).is_none()
        {
            self.add_pass(part, &Pass::default(), Basis::Guess);
        }
        // An edit can pose a part that the row leaves out, and then show any of it.
        for key in self.layers.iter().flat_map(|edits| edits.poses.keys()) {
            if let Some(part) = machine.part_of(key) {
                self.pose(part);
            }
        }
        self.add_masked(row.basis);
    }
}

impl Machine {
    pub fn scale(&self, options: &RenderOptions) -> Scale {
        Scale(options.scale.unwrap_or(self.file.projection.scale))
    }

    /// When the picture stops changing.
    pub fn rest(&self, schedule: &Schedule, options: &RenderOptions) -> Secs {
        if options.lit { schedule.rest().max(self.lights_rest(schedule)) } else { schedule.rest() }
    }

    pub fn frame(&self, schedule: &Schedule, moment: &Moment, setting: &Setting) -> Frame {
        let leg_index = schedule.leg_index(moment.time);
        let leg = &schedule.legs[leg_index];
        let (transition, screen) = self.rows_at(schedule, moment.time);
        let (row, playing, swaps) = match transition {
            Some(row) => {
                let origin = &self.file.screens[schedule.legs[leg_index - 1].screen];
                (row, &leg.moving, self.swaps(&[origin, screen], Pointer::default()))
            }
            None => (screen, &leg.settled, self.swaps(&[screen], setting.pointer)),
        };
        let layers = setting.edits;
        let scale = self.scale(setting.options);
        let mut composer = Composer {
            machine: self,
            setting,
            layers,
            scale,
            swaps,
            posed: Vec::new(),
            draws: Vec::new(),
            problems: schedule.problems.clone(),
            shades: BTreeMap::new(),
            schedule,
            playing,
            time: moment.time,
        };
        composer.add_row(row, self.origin(leg));
        let window = row.preview.as_ref().and_then(|name| self.config.widget(row, name));
        if let Some((hero, window)) = setting.hero.zip(window) {
            composer.add_hero(hero, window.rect, moment.time - leg.start);
        }
        let Composer { posed, mut draws, mut problems, .. } = composer;
        if let Some(layer) = setting.interface {
            draws.extend(layer.draws(scale, &mut problems));
        }
        edits::apply(&mut draws, layers);
        interface::retexture(&self.content, &mut draws, &mut problems);
        for draw in draws.iter_mut().filter(|draw| matches!(draw.key.part, PartKey::Piece(_))) {
            draw.binding.load(&self.content, draw.shows(), &mut problems);
            draw.bind_texture(&MAGENTA);
        }
        let half = (UI_SIZE / 2.0 / scale.0).extend(0.0) * 0.8;
        let subject = Bounds { min: Vec3::ZERO - half, max: half };
        let mut frame =
            Frame { posed, draws, options: setting.options.clone(), scale, subject, problems };
        if let Some(hero) = setting.hero {
            hero.load_textures(&self.content, moment.time - leg.start, &mut frame);
        }
        frame
    }
}
