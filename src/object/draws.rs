//! An object's draws at one instant.

use super::Attachment;
use super::{Object, ObjectKind};
use crate::content::template::Template;
use crate::content::texture_layers::TextureLayer;
use crate::content::{Content, NamedBy};
use crate::formats::texture::Texture;
use crate::rig::Posed;
use crate::scene::camera::Scale;
use crate::scene::draw::{Blend, MAGENTA};
use crate::scene::edits::{self, Layers};
use crate::scene::{Basis, Draw, Frame, Geometry, Hidden, Material, PartKey, RenderOptions, aids};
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

/// By corner, times a terrain node's own colours.
fn headlight(posed: &Posed, options: &RenderOptions) -> Arc<[Vec3]> {
    let view_from_world = options.orbit.map_or(Quat::IDENTITY, |orbit| orbit.view_from_world());
    let toward = view_from_world.conjugate() * TOWARD_LIGHT;
    let shade = |normal: Vec3| {
        Vec3::splat(AMBIENCE + (1.0 - AMBIENCE) * normal.normalize_or_zero().dot(toward).max(0.0))
    };
    let colour = |corner: usize| {
        posed.mesh.terrain.as_ref().map_or(Vec3::ONE, |terrain| terrain.colours[corner])
    };
    posed
        .pose
        .normals(&posed.mesh)
        .into_iter()
        .enumerate()
        .map(|(corner, normal)| shade(normal) * colour(corner))
        .collect()
}

fn load_textures(attachment: &Attachment, content: &Content, time: Secs, frame: &mut Frame) {
    let Some(posed) = frame.posed(&attachment.key).cloned() else { return };
    let Frame { draws, options, problems, .. } = frame;
    let light = LazyCell::new(|| headlight(&posed, options));
    let colours = posed.mesh.terrain.as_ref().map(|terrain| Arc::from(&terrain.colours[..]));
    let is_of_menu = attachment.menu_shadows.is_some();
    for draw in draws.iter_mut().filter(|draw| draw.key.part == attachment.key) {
        draw.binding.load(content, draw.shows(), problems);
        draw.bind_texture(if is_of_menu { &MAGENTA } else { &CLAY });
        if let Some(file) = draw.binding.file.as_ref().filter(|_| !is_of_menu) {
            draw.material.layers =
                content.texture_layers(draw.binding.wanted(), file, time, problems);
        }
        // Some characters keep other data in their skin's alpha, and would look like ghosts.
        let nothing_says =
            !is_of_menu && draw.binding.has_alpha.is_none() && !posed.mesh.asks_for_alpha;
        if nothing_says
            && draw.material.layers.is_empty()
            && draw.material.texture.is_nowhere_opaque()
        {
            draw.material.blend = Blend::Solid;
            if draw.basis != Basis::User {
                draw.basis = Basis::Guess;
            }
        }
        let overlay = attachment.overlays.get(&attachment.mesh.subsets[draw.key.subset].slot);
        if let Some((under, over)) = draw.binding.file.as_ref().zip(overlay) {
            draw.material.layers = TextureLayer::overlaid(under, over, options.lit);
        }
        let is_clay = !is_of_menu && draw.binding.file.is_none();
        if let Geometry::Posed { shade, .. } = &mut draw.geometry {
            *shade = if options.lit || is_clay { Some(light.clone()) } else { colours.clone() };
        }
    }
}

impl Object {
    /// Each attachment at the object's scale. An edit that holds the body's pose goes before the time.
    pub fn pose(
        &self,
        content: &Content,
        time: Option<Secs>,
        layers: &Layers,
        problems: &mut Problems,
    ) -> Vec<Posed> {
        let (clip, fraction) =
            match self.body().and_then(|body| edits::held_pose(layers, &body.key)) {
                Some(held) => (
                    held.clip.as_ref().and_then(|name| content.need(name, None, problems)),
                    held.at,
                ),
                None => (self.clip.clone(), self.fraction(time)),
            };
        let pose = |attachment: &Attachment| {
            let mut posed = Posed::new(&attachment.mesh, clip.clone(), fraction);
            posed.turn(self.upright());
            posed.place(self.scale, Vec3::ZERO);
            posed
        };
        self.attachments.iter().map(pose).collect()
    }

    /// Adds what [`Self::pose`] gave, with a draw for each subset. [`Self::load_textures`] follows any edits.
    pub fn add_draws(
        &self,
        poses: Vec<Posed>,
        material: &Material,
        meshes: &mut Vec<(PartKey, Arc<Posed>)>,
        draws: &mut Vec<Draw>,
    ) {
        for (attachment, posed) in self.attachments.iter().zip(poses) {
            let posed = Arc::new(posed);
            let is_hidden = self.kind == ObjectKind::Template && posed.is_hidden_by_note();
            for (subset, texture) in attachment.textures.iter().enumerate() {
                let geometry = Geometry::Posed { posed: posed.clone(), subset, shade: None };
                draws.push(Draw {
                    binding: texture.clone(),
                    is_shadow: attachment
                        .menu_shadows
                        .as_ref()
                        .is_some_and(|shadows| shadows.contains(&subset)),
                    hidden: is_hidden
                        .then_some(Hidden::ClipNote)
                        .or(attachment.is_replaced(subset).then_some(Hidden::Replaced)),
                    source: attachment.source,
                    is_stand_in: attachment.is_stand_in,
                    ..Draw::new(
                        attachment.key.draw(subset),
                        geometry,
                        material.clone(),
                        if attachment.is_a_guess { Basis::Guess } else { Basis::Measured },
                    )
                });
            }
            meshes.push((attachment.key.clone(), posed));
        }
    }

    /// With their layers as they are at that time. Also lights those of its draws that are to be lit.
    pub fn load_textures(&self, content: &Content, time: Secs, frame: &mut Frame) {
        for attachment in &self.attachments {
            load_textures(attachment, content, time, frame);
        }
    }

    /// `scale` is for options that ask for the head-on camera.
    pub fn frame(
        &self,
        content: &Content,
        time: Option<Secs>,
        options: &RenderOptions,
        scale: Scale,
        layers: &Layers,
    ) -> Frame {
        let mut frame = Frame {
            posed: Vec::new(),
            draws: Vec::new(),
            options: options.clone(),
            scale,
            subject: self.travel,
            problems: self.problems.clone(),
        };
        if self.attachments.is_empty() {
            return frame;
        }
        let poses = self.pose(content, time, layers, &mut frame.problems);
        if options.ground {
            frame.draws.push(aids::ground(self.travel, &frame.projection()));
        }
        let material = Material { cull: options.cull, depth: options.depth, ..Material::of(&CLAY) };
        self.add_draws(poses, &material, &mut frame.posed, &mut frame.draws);
        if let Some(terrain) = self.terrain() {
            frame.draws.extend(aids::terrain(terrain, options));
        }
        edits::apply(&mut frame.draws, layers);
        self.load_textures(content, time.unwrap_or(self.length()), &mut frame);
        frame
    }

    /// Whatever a viewer should be told about why its frame looks as it does.
    pub fn remarks(&self, frame: &Frame) -> Vec<String> {
        if self.skeleton.is_none() {
            return vec![match self.template.as_ref().and_then(Template::model) {
                Some(model) => format!(
                    "Nothing to draw: the mesh {} is in no source, or is damaged.",
                    model.text
                ),
                None => format!("Nothing to draw: {} names no mesh.", self.name),
            }];
        }
        let mut remarks = self.outfit_remarks.clone();
        for draw in frame.draws.iter().filter(|draw| {
            self.attachments.iter().any(|attachment| attachment.key == draw.key.part)
        }) {
            let remark = match (&draw.binding.file, draw.binding.wanted()) {
                _ if draw.hidden == Some(Hidden::ClipNote) => {
                    "A note in this clip hides the mesh here.".into()
                }
                _ if draw.hidden == Some(Hidden::Replaced) => continue,
                (None, "") => {
                    "Clay: the mesh names no texture, and no template gives it one.".into()
                }
                (None, name) if draw.binding.named_by(NamedBy::TextureSet).is_some() => {
                    format!("Clay: the set's texture {name} is in no source, or is damaged.")
                }
                (None, name) if draw.binding.named_by(NamedBy::Item).is_some() => {
                    format!("Clay: the item's texture {name} is in no source, or is damaged.")
                }
                (None, name) if draw.binding.named_by(NamedBy::Template).is_some() => {
                    format!("Clay: the template's texture {name} is in no source, or is damaged.")
                }
                (None, name) => {
                    format!("Clay: the mesh's own texture {name} is in no source, or is damaged.")
                }
                (Some(file), _) if draw.basis == Basis::Guess && file.is_nowhere_opaque() => {
                    format!(
                        "{} is nowhere opaque, so it is drawn solid. That is a guess.",
                        file.name
                    )
                }
                _ => continue,
            };
            if !remarks.contains(&remark) {
                remarks.push(remark);
            }
        }
        if self.terrain().is_some() && frame.is_seen_from_behind() {
            remarks
                .insert(0, "Most of it faces away from here. Orbit, or switch culling off.".into());
        }
        if let Some(chore) = self.chore.as_ref().filter(|_| self.clip.is_none()) {
            remarks
                .push(format!("At rest: the clip {} is in no source, or is damaged.", chore.name));
        }
        remarks
    }
}
