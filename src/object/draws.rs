//! An object's draws at one instant.

use super::{Nature, Object};
use crate::content::template::Template;
use crate::content::{Content, NamedBy, Skin};
use crate::formats::texture::Texture;
use crate::rig::Posed;
use crate::scene::camera::Scale;
use crate::scene::draw::{Blend, MAGENTA};
use crate::scene::edits::{self, Layers};
use crate::scene::{Basis, Draw, Frame, Geometry, Hidden, Look, Material, PartKey, aids};
use crate::sources::Problems;
use crate::units::Secs;
use glam::{Quat, Vec3};
use std::cell::LazyCell;
use std::sync::{Arc, LazyLock};

/// Stands in for a missing texture, since an object's shape is worth seeing without it.
static CLAY: LazyLock<Arc<Texture>> =
    LazyLock::new(|| Arc::new(Texture::plain([205, 200, 190, 255])));
/// In view space: from the viewer's upper left.
const TOWARD_LIGHT: Vec3 = Vec3::new(-0.35, 0.5, 0.79);
const AMBIENCE: f32 = 0.3;

/// By corner.
fn headlight(posed: &Posed, look: &Look) -> Arc<[Vec3]> {
    let view_from_world = look.orbit.map_or(Quat::IDENTITY, |orbit| orbit.view_from_world());
    let toward = view_from_world.conjugate() * TOWARD_LIGHT;
    let shade = |normal: Vec3| {
        Vec3::splat(AMBIENCE + (1.0 - AMBIENCE) * normal.normalize_or_zero().dot(toward).max(0.0))
    };
    posed.pose.normals(&posed.mesh).into_iter().map(shade).collect()
}

impl Object {
    /// At its scale. An edit that holds a pose goes before the time.
    pub fn pose(
        &self,
        content: &Content,
        part: &PartKey,
        time: Option<Secs>,
        layers: &Layers,
        problems: &mut Problems,
    ) -> Option<Posed> {
        let (clip, fraction) = match edits::held_pose(layers, part) {
            Some(held) => {
                (held.clip.as_ref().and_then(|name| content.need(name, None, problems)), held.at)
            }
            None => (self.clip.clone(), self.fraction(time)),
        };
        let mut posed = Posed::new(self.mesh.as_ref()?, clip, fraction);
        posed.place(self.scale, Vec3::ZERO);
        Some(posed)
    }

    /// One for each subset, with its texture named. [`Self::dress`] loads them, after any edits.
    pub fn draws(&self, part: &PartKey, posed: &Arc<Posed>, material: &Material) -> Vec<Draw> {
        let is_hidden = self.nature == Nature::Template && posed.is_hidden_by_note();
        let draw = |subset| {
            let geometry = Geometry::Posed { posed: posed.clone(), subset, shade: None };
            Draw {
                skin: Skin::of_subset(&posed.mesh, subset, self.template.as_ref()),
                is_shadow: self
                    .menu_shadows
                    .as_ref()
                    .is_some_and(|shadows| shadows.contains(&subset)),
                hidden: is_hidden.then_some(Hidden::ClipNote),
                ..Draw::new(part.draw(subset), geometry, material.clone(), Basis::Measured)
            }
        };
        (0..posed.mesh.subsets.len()).map(draw).collect()
    }

    /// Loads the textures of the draws of `posed`, and lights those that are to be lit.
    pub fn dress(
        &self,
        content: &Content,
        draws: &mut [Draw],
        posed: &Arc<Posed>,
        look: &Look,
        problems: &mut Problems,
    ) {
        let light = LazyCell::new(|| headlight(posed, look));
        let is_of_menu = self.menu_shadows.is_some();
        for draw in
            draws.iter_mut().filter(|draw| draw.posed().is_some_and(|own| Arc::ptr_eq(own, posed)))
        {
            draw.skin.load(content, draw.shows(), problems);
            draw.wear_skin(if is_of_menu { &MAGENTA } else { &CLAY });
            // Some characters keep other data in their skin's alpha, and would look like ghosts.
            let nothing_says =
                !is_of_menu && draw.skin.has_alpha.is_none() && !posed.mesh.asks_for_alpha;
            if nothing_says && draw.material.texture.is_nowhere_opaque() {
                draw.material.blend = Blend::Solid;
                if draw.basis != Basis::User {
                    draw.basis = Basis::Guess;
                }
            }
            let is_clay = !is_of_menu && draw.skin.file.is_none();
            if let Geometry::Posed { shade, .. } = &mut draw.geometry
                && (look.lit || is_clay)
            {
                *shade = Some(light.clone());
            }
        }
    }

    /// `scale` is for a look that asks for the head-on camera.
    pub fn frame(
        &self,
        content: &Content,
        time: Option<Secs>,
        look: &Look,
        scale: Scale,
        layers: &Layers,
    ) -> Frame {
        let mut frame = Frame {
            posed: Vec::new(),
            draws: Vec::new(),
            look: look.clone(),
            scale,
            subject: self.travel,
            problems: self.problems.clone(),
        };
        let part = PartKey::piece(&self.piece);
        let Some(posed) = self.pose(content, &part, time, layers, &mut frame.problems) else {
            return frame;
        };
        let posed = Arc::new(posed);
        if look.ground {
            frame.draws.push(aids::ground(self.travel, &frame.lens()));
        }
        let material = Material { cull: look.cull, depth: look.depth, ..Material::of(&CLAY) };
        frame.draws.extend(self.draws(&part, &posed, &material));
        edits::apply(&mut frame.draws, layers);
        self.dress(content, &mut frame.draws, &posed, look, &mut frame.problems);
        frame.posed.push((part, posed));
        frame
    }

    /// Whatever a viewer should be told about why its frame looks as it does.
    pub fn remarks(&self, frame: &Frame) -> Vec<String> {
        let Some(mesh) = &self.mesh else {
            return vec![match self.template.as_ref().and_then(Template::model) {
                Some(model) => format!(
                    "Nothing to draw: the mesh {} is in no source, or is damaged.",
                    model.text
                ),
                None => format!("Nothing to draw: {} names no mesh.", self.name),
            }];
        };
        let mut remarks = Vec::new();
        for draw in
            frame.draws.iter().filter(|draw| draw.posed().is_some_and(|posed| posed.mesh == *mesh))
        {
            let remark = match (&draw.skin.file, draw.skin.wanted()) {
                _ if draw.hidden == Some(Hidden::ClipNote) => {
                    "A note in this clip hides the mesh here.".into()
                }
                (None, "") => {
                    "Clay: the mesh names no texture, and no template gives it one.".into()
                }
                (None, name) if draw.skin.named_by(NamedBy::Template).is_some() => {
                    format!("Clay: the template's texture {name} is in no source, or is damaged.")
                }
                (None, name) => {
                    format!("Clay: the mesh's own texture {name} is in no source, or is damaged.")
                }
                (Some(file), _) if draw.basis == Basis::Guess => format!(
                    "{} is nowhere opaque, so it is drawn solid. That is a guess.",
                    file.name
                ),
                _ => continue,
            };
            if !remarks.contains(&remark) {
                remarks.push(remark);
            }
        }
        if let Some(chore) = self.chore.as_ref().filter(|_| self.clip.is_none()) {
            remarks
                .push(format!("At rest: the clip {} is in no source, or is damaged.", chore.name));
        }
        remarks
    }
}
