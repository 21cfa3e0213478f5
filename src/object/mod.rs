//! Makes Frames of one object: a template as the game would show it, or a mesh alone.

mod animation;
mod attachment;
mod draws;
mod dressing;
pub mod fitting;
mod looks;
mod texture_source;

pub use animation::{AnimationChoice, ChoreChoice};
pub use attachment::Attachment;
pub use looks::Looks;
pub use texture_source::TextureSource;

use crate::content::Content;
use crate::content::effects::{self, Effect};
use crate::content::equipment::{Equip, Outfit, Slot, hand_bones};
use crate::content::template::{ChoreClip, Template};
use crate::content::templates::Wave;
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::formats::terrain::Terrain;
use crate::rig::{Bounds, Posed, motion};
use crate::scene::camera::Orbit;
use crate::sources::{Loaded, Problems};
use crate::units::{Fraction, Secs};
use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// At the usual rates, scrolling comes round to its start in this time.
const TEXTURE_TIME: Secs = Secs(10.0);
/// Two frames. Most creatures start in a clip that is shorter, and stands still.
pub const LEAST_MOTION: Secs = Secs(2.0 / 12.0);

/// How its template stands to an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ObjectKind {
    /// The object is the template.
    Template,
    /// It is a mesh alone, which at most borrows a template's textures.
    Mesh,
}

/// An object at one animation, with all worked out that does not change with time.
pub struct Object {
    pub kind: ObjectKind,
    /// The template's or the mesh's, in lower case.
    pub name: String,
    /// The mesh whose bones its clips move. None if a template names none, or one that is missing.
    pub skeleton: Option<Loaded<Mesh>>,
    /// All that is drawn, in painting order.
    pub attachments: Vec<Attachment>,
    pub template: Option<Template>,
    /// What a template wears and holds, and what of that is missing or guessed, as sentences.
    pub outfit: Outfit,
    outfit_remarks: Vec<String>,
    /// For a mesh alone, the templates that use it, likeliest first.
    pub used_by: Vec<Arc<str>>,
    /// For a terrain node, the sets that the sources have its textures in, and the one in use.
    pub texture_sets: Vec<String>,
    pub texture_set: Option<String>,
    pub scale: f32,
    pub chore: Option<ChoreClip>,
    /// The rest pose, if none.
    pub clip: Option<Loaded<Clip>>,
    /// What starts with the chore.
    pub sound: Option<Wave>,
    /// The box that it stays in all through the clip, at its scale.
    pub travel: Bounds,
    /// A texture of it scrolls, turns or has frames.
    pub has_moving_textures: bool,
    pub problems: Problems,
}

fn effects_remark(template: &Template) -> Option<String> {
    let scripts =
        BTreeSet::from_iter(effects::of(template).into_iter().map(|effect| effect.script));
    let noun = if scripts.len() == 1 { "effect" } else { "effects" };
    (!scripts.is_empty())
        .then(|| format!("Not drawn: its {noun} {}.", Vec::from_iter(scripts).join(", ")))
}

impl Object {
    fn at_rest(
        kind: ObjectKind,
        name: &str,
        attachments: Vec<Attachment>,
        template: Option<Template>,
        problems: Problems,
    ) -> Self {
        Self {
            kind,
            name: name.to_ascii_lowercase(),
            skeleton: attachments.first().map(|body| body.mesh.clone()),
            attachments,
            template,
            outfit: Outfit::default(),
            outfit_remarks: Vec::new(),
            used_by: Vec::new(),
            texture_sets: Vec::new(),
            texture_set: None,
            scale: 1.0,
            chore: None,
            clip: None,
            sound: None,
            travel: Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE },
            has_moving_textures: false,
            problems,
        }
    }

    /// Fails only if there is no such template, item or chore. Whatever else is wrong is in `problems`.
    pub fn of_template(
        content: &Content,
        name: &str,
        equip: &Equip,
        animation: &AnimationChoice,
    ) -> Result<Self> {
        let mut problems = Problems::default();
        let template = content.template(name, &mut problems)?;
        if template.model().or_else(|| template.gizmo()).is_none() {
            let what = format!("{} names no mesh", template.name());
            problems.warn_at(content.sources(), template.lineage[0].place, &what);
        }
        let outfit = Outfit::of(content, &template, equip, &mut problems)?;
        Self::dressed(content, template, outfit, problems).animated(content, animation)
    }

    fn dressed(
        content: &Content,
        template: Template,
        outfit: Outfit,
        mut problems: Problems,
    ) -> Self {
        let mut dressed = dressing::dress(content, &template, &outfit, &mut problems);
        dressed.remarks.extend(effects_remark(&template));
        let (name, scale) = (template.name().clone(), template.scale());
        let object = Self::at_rest(
            ObjectKind::Template,
            &name,
            dressed.attachments,
            Some(template),
            problems,
        );
        Self { scale, outfit, outfit_remarks: dressed.remarks, ..object }
    }

    /// `mesh` is a bare name, or a path in the sources.
    pub fn of_mesh(
        content: &Content,
        mesh: &str,
        texture_source: &TextureSource,
        animation: &AnimationChoice,
    ) -> Result<Self> {
        let mut problems = Problems::default();
        let mesh = content.open::<Mesh>(mesh, None, &mut problems)?;
        let used_by = texture_source::used_by(content, &mesh);
        let template = match texture_source {
            TextureSource::Likeliest => texture_source::likeliest(content, &mesh, &used_by),
            TextureSource::Own | TextureSource::Set(_) => None,
            TextureSource::Template(name) => Some(content.template(name, &mut problems)?),
        };
        let texture_sets = content.texture_sets(&mesh);
        let texture_set = match texture_source {
            TextureSource::Likeliest => content.likeliest_set(&mesh, &texture_sets).cloned(),
            TextureSource::Own | TextureSource::Template(_) => None,
            TextureSource::Set(set) => {
                ensure!(
                    mesh.terrain.is_some(),
                    "{} is no terrain node, and so has no texture sets",
                    mesh.name
                );
                Some(set.to_ascii_lowercase())
            }
        };
        let body = Attachment::new(&mesh, template.as_ref());
        let mut object =
            Self::at_rest(ObjectKind::Mesh, &mesh.name, vec![body], template, problems);
        if let Some(set) = &texture_set {
            for attachment in &mut object.attachments {
                attachment.use_texture_set(content, set);
            }
        }
        Self { used_by, texture_sets, texture_set, ..object }.animated(content, animation)
    }

    fn take_up_chore(&mut self, content: &Content, choice: &ChoreChoice) -> Result<()> {
        let template = self
            .template
            .as_ref()
            .with_context(|| format!("no template gives {} any chores", self.name))?;
        self.chore = choice.pick(content, template, self.outfit.stance)?;
        if let Some(chore) = &self.chore {
            self.clip = content.need(&chore.name, Some(chore.entry.place), &mut self.problems);
            self.sound = content.sound_of_chore(template, &chore.chore);
        }
        Ok(())
    }

    fn animated(mut self, content: &Content, animation: &AnimationChoice) -> Result<Self> {
        match (animation, self.kind) {
            (AnimationChoice::Rest, _) | (AnimationChoice::Idle, ObjectKind::Mesh) => {}
            (AnimationChoice::Idle, ObjectKind::Template) => {
                self.take_up_chore(content, &ChoreChoice::default())?
            }
            (AnimationChoice::Chore(choice), _) => self.take_up_chore(content, choice)?,
            (AnimationChoice::Clip(name), _) => {
                let beside = self.skeleton.as_ref().map_or(&*self.name, |mesh| &mesh.name);
                self.clip = Some(content.open(name, Some(beside), &mut self.problems)?);
            }
        }
        let mut textures = self.attachments.iter().flat_map(|attachment| &attachment.textures);
        self.has_moving_textures = textures.any(|texture| texture.moves(content));
        let Some(mesh) = &self.skeleton else { return Ok(self) };
        if let Some(clip) = self.clip.as_ref().filter(|clip| motion::fit(mesh, clip) == 0.0) {
            let what = format!("it names none of the bones of {}", mesh.name);
            self.problems.warn_at(content.sources(), clip.id, &what);
        }
        let travel = |piece: &Attachment| motion::travel(&piece.mesh, self.clip.as_deref());
        let boxes = self.attachments.iter().filter_map(travel);
        if let Some(Bounds { min, max }) = Bounds::around(
            boxes.flat_map(|each| [each.min, each.max]).map(|corner| mesh.upright() * corner),
        ) {
            self.travel = Bounds { min: min * self.scale, max: max * self.scale };
        }
        Ok(self)
    }

    /// For a mesh alone: whose textures it wears, and how many other templates would give it theirs.
    pub fn texture_sentence(&self) -> String {
        if self.terrain().is_some() {
            return self.texture_set_sentence();
        }
        let worn = self.template.as_ref().map(Template::name);
        let whose = worn
            .map_or("Its own textures".into(), |name| format!("Textures of the template {name}"));
        let others: Vec<&str> =
            self.used_by.iter().filter(|&name| Some(name) != worn).map(|name| &**name).collect();
        match (&others[..], worn) {
            ([], None) => format!("{whose}; no template in the sources uses it."),
            ([], Some(_)) => format!("{whose}."),
            (few @ ([_] | [_, _] | [_, _, _]), _) => {
                format!("{whose}; also used by {}.", few.join(", "))
            }
            (many, _) => format!(
                "{whose}; also used by {} and {} more.",
                many[..2].join(", "),
                many.len() - 2
            ),
        }
    }

    fn texture_set_sentence(&self) -> String {
        let whose = match &self.texture_set {
            Some(set) => {
                format!("Textures of the set {set}; in the game, each placement chooses one")
            }
            None => "Its own textures".into(),
        };
        match &self.texture_sets[..] {
            [] => format!("{whose}. The sources have it in no texture set."),
            sets => format!("{whose}. The sources have it in {}.", sets.join(", ")),
        }
    }

    fn upright(&self) -> Quat {
        self.skeleton.as_ref().map_or(Quat::IDENTITY, |mesh| mesh.upright())
    }

    /// None unless it is a terrain node.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.skeleton.as_ref()?.terrain.as_ref()
    }

    /// The attachment that brought the skeleton.
    pub fn body(&self) -> Option<&Attachment> {
        self.attachments.iter().find(|attachment| Some(&attachment.mesh) == self.skeleton.as_ref())
    }

    /// That camera, brought as near as it can be with all of the clip still in the picture.
    pub fn framed(&self, orbit: Orbit) -> Orbit {
        const MOMENTS: usize = 16;
        let moments = Fraction::sweep(if self.clip.is_some() { MOMENTS } else { 1 });
        let mut points = Vec::new();
        for (at, Attachment { mesh, .. }) in
            moments.flat_map(|at| self.attachments.iter().map(move |each| (at, each)))
        {
            let positions = Posed::new(mesh, self.clip.clone(), at).positions;
            points.extend(positions.into_iter().map(|point| self.upright() * point * self.scale));
        }
        Orbit { zoom: 1.0, pan: Default::default(), ..orbit }.filled_by(&points, self.travel)
    }

    /// Those in which an item could show on it.
    pub fn slots(&self) -> Vec<Slot> {
        let wearer = self.template.as_ref().filter(|_| self.kind == ObjectKind::Template);
        let Some((wearer, mesh)) = wearer.zip(self.skeleton.as_ref()) else { return Vec::new() };
        let has = |slot: &Slot| {
            if slot.is_a_hand() {
                hand_bones(wearer, *slot).iter().any(|bone| mesh.bone_named(bone).is_some())
            } else {
                wearer.value("body:armor_version").is_some()
            }
        };
        Slot::ALL.into_iter().filter(has).collect()
    }

    /// Where each held item lies in its clip, before its own scale.
    pub fn held_boxes(&self, at: Fraction) -> BTreeMap<Slot, Bounds> {
        let of_item = |item: &Attachment| {
            let slot = item.slot.filter(|slot| slot.is_a_hand())?;
            Some((slot, Bounds::around(Posed::new(&item.mesh, self.clip.clone(), at).positions)?))
        };
        self.attachments.iter().filter_map(of_item).collect()
    }

    /// The effects that its clip's notes start, earliest first.
    pub fn effects_in_clip(&self) -> Vec<(Fraction, Effect)> {
        let both = self.template.as_ref().zip(self.clip.as_ref());
        both.map(|(template, clip)| effects::during(template, clip, 0)).unwrap_or_default()
    }

    pub fn length(&self) -> Secs {
        self.clip.as_ref().map_or(Secs::ZERO, |clip| clip.length)
    }

    /// How long it is on the clock: its clip, or else a while for its textures to move.
    pub fn running_time(&self) -> Secs {
        if self.only_its_textures_move() { TEXTURE_TIME } else { self.length() }
    }

    fn only_its_textures_move(&self) -> bool {
        self.has_moving_textures && self.length() < LEAST_MOTION
    }

    pub fn loops(&self) -> bool {
        self.only_its_textures_move()
            || (self.length() > Secs::ZERO && self.chore.as_ref().is_some_and(|chore| chore.loops))
    }

    /// Where its clip stands. With no time, at its end.
    pub fn fraction(&self, time: Option<Secs>) -> Fraction {
        match time {
            _ if self.clip.is_none() => Fraction::START,
            None => Fraction::END,
            Some(time) if self.loops() && time > self.length() && self.length() > Secs::ZERO => {
                Secs(time.0 % self.length().0).fraction_of(self.length())
            }
            Some(time) => time.fraction_of(self.length()),
        }
    }

    /// Its template's clips that are in the sources, by chore and stance.
    pub fn playable(&self, content: &Content) -> Vec<ChoreClip> {
        let clips = self.template.iter().flat_map(Template::clips);
        clips.filter(|clip| content.locate(Kind::Clip, &clip.name).is_some()).collect()
    }
}
