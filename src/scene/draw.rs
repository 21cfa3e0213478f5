//! One draw: some triangles, how they are painted, and a key that says what made them.

use super::key::DrawKey;
use crate::content::TextureBinding;
use crate::content::texture_layers::TextureLayer;
use crate::formats::texture::Texture;
use crate::rig::{Bounds, Posed, facing_area, ownership};
use crate::sources::{Loaded, Place};
use crate::units::Uv;
use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, LazyLock};

/// Stands in for a missing texture where the hole must be seen at once.
pub static MAGENTA: LazyLock<Arc<Texture>> =
    LazyLock::new(|| Arc::new(Texture::plain([255, 0, 255, 255])));
/// For draws that are all tint.
pub static WHITE: LazyLock<Arc<Texture>> = LazyLock::new(|| Arc::new(Texture::plain([255; 4])));

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub uv: Uv,
    /// The light on it, which multiplies the texel.
    pub shade: Vec3,
}

/// A triangle, counter-clockwise from its front.
pub type Face = [Vertex; 3];

#[derive(Clone)]
pub enum Geometry {
    /// One subset of a posed mesh. `shade` is by corner; with none it is unlit.
    Posed { posed: Arc<Posed>, subset: usize, shade: Option<Arc<[Vec3]>> },
    /// Triangles that belong to no mesh.
    Plain(Arc<[Face]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrap {
    Repeat,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    /// Straight alpha, over what is there.
    Alpha,
    /// The texture's alpha is taken as 1. The tint's still counts.
    Solid,
}

#[derive(Clone)]
pub struct Material {
    pub texture: Arc<Texture>,
    /// If there are any, they are painted in place of that.
    pub layers: Vec<TextureLayer>,
    /// Multiplies colour and alpha; each from 0 to 1.
    pub tint: Vec4,
    pub wrap: Wrap,
    pub blend: Blend,
    /// Drops faces whose back is toward the viewer.
    pub cull: bool,
    /// Tests and writes depth.
    pub depth: bool,
    /// Paints only within the rect that this box has in the picture.
    pub scissor: Option<Bounds>,
}

/// How we know that a draw belongs in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    Measured,
    /// Another project published it; the machine file credits SiegeFX.
    #[serde(rename = "siegefx")]
    Published,
    #[default]
    Guess,
    /// An edit put it so.
    User,
    /// An edit put it so, because a screenshot shows it so.
    Screenshot,
    /// A film of the game shows it so.
    Recording,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Hidden {
    Masked,
    JunkUvs,
    ClipNote,
    Replaced,
    ShadowsOff,
    ByUser,
    NotSolo,
    NotYetPainted,
}

#[derive(Clone)]
pub struct Draw {
    pub key: DrawKey,
    pub geometry: Geometry,
    pub material: Material,
    /// How it came by the material's texture.
    pub binding: TextureBinding,
    pub basis: Basis,
    pub is_shadow: bool,
    pub hidden: Option<Hidden>,
    /// The user moved it.
    pub moved: bool,
    /// The line that defines it, if one does.
    pub source: Option<Place>,
    /// It is ours, in place of something that we lack or that only the running game knows.
    pub is_stand_in: bool,
}

impl Basis {
    pub fn label(self) -> &'static str {
        match self {
            Self::Measured => "measured",
            Self::Published => "from SiegeFX, unchecked",
            Self::Guess => "our guess",
            Self::User => "your edit",
            Self::Screenshot => "screenshot",
            Self::Recording => "recording",
        }
    }
}

impl Hidden {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Masked => "this screen masks it",
            Self::JunkUvs => "its UVs are junk and would smear",
            Self::ClipNote => "a note in its clip hides the mesh",
            Self::Replaced => "a worn piece takes its place",
            Self::ShadowsOff => "shadows are off",
            Self::ByUser => "you hid it",
            Self::NotSolo => "another draw is soloed",
            Self::NotYetPainted => "painting stops before it",
        }
    }
}

impl Geometry {
    /// Each quad's corners run counter-clockwise.
    pub fn of_quads(quads: impl IntoIterator<Item = [Vertex; 4]>) -> Self {
        Self::Plain(quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
    }
}

impl Wrap {
    /// In U and in V.
    pub fn of_layer(layer: &TextureLayer) -> [Self; 2] {
        layer.repeats.map(|repeats| if repeats { Self::Repeat } else { Self::Clamp })
    }
}

impl Material {
    /// Untinted, unculled and with no depth test.
    pub fn of(texture: &Arc<Texture>) -> Self {
        Self {
            texture: texture.clone(),
            layers: Vec::new(),
            tint: Vec4::ONE,
            wrap: Wrap::Repeat,
            blend: Blend::Alpha,
            cull: false,
            depth: false,
            scissor: None,
        }
    }
}

impl Draw {
    /// Shown, and with no texture named.
    pub fn new(key: DrawKey, geometry: Geometry, material: Material, basis: Basis) -> Self {
        let binding = TextureBinding::default();
        Self {
            key,
            geometry,
            material,
            binding,
            basis,
            is_shadow: false,
            hidden: None,
            moved: false,
            source: None,
            is_stand_in: false,
        }
    }

    /// Takes the texture that its binding has loaded, or else the stand-in.
    pub fn bind_texture(&mut self, stand_in: &Arc<Texture>) {
        self.material.texture =
            self.binding.file.as_ref().map_or(stand_in, |file| &file.data).clone();
        if self.binding.has_alpha == Some(false) {
            self.material.blend = Blend::Solid;
        }
    }

    pub fn shows(&self) -> bool {
        self.hidden.is_none()
    }

    /// The files that it is painted with, first layer first.
    pub fn textures(&self) -> Vec<&Loaded<Texture>> {
        match &self.material.layers[..] {
            [] => self.binding.file.iter().collect(),
            layers => layers.iter().map(|layer| &layer.texture).collect(),
        }
    }

    /// Whether it ought to have a texture from a file, and has none.
    pub fn lacks_texture(&self) -> bool {
        self.binding.file.is_none() && !self.binding.names.is_empty()
    }

    /// None for plain triangles.
    pub fn posed(&self) -> Option<&Arc<Posed>> {
        match &self.geometry {
            Geometry::Posed { posed, .. } => Some(posed),
            Geometry::Plain(_) => None,
        }
    }

    pub fn mesh_name(&self) -> Option<String> {
        self.posed().map(|posed| posed.mesh.name.to_string())
    }

    pub fn face_count(&self) -> usize {
        match &self.geometry {
            Geometry::Posed { posed, subset, .. } => posed.mesh.subset_triangles(*subset).len(),
            Geometry::Plain(faces) => faces.len(),
        }
    }

    pub fn face(&self, index: usize) -> Face {
        match &self.geometry {
            Geometry::Posed { posed, subset, shade } => posed.mesh.subset_triangles(*subset)[index]
                .map(|corner| Vertex {
                    position: posed.positions[corner as usize],
                    uv: posed.mesh.corners[corner as usize].uv,
                    shade: shade.as_ref().map_or(Vec3::ONE, |shade| shade[corner as usize]),
                }),
            Geometry::Plain(faces) => faces[index],
        }
    }

    /// As [`Self::face`], for the many that are only held against the picture's edges.
    pub fn corners(&self, index: usize) -> [Vec3; 3] {
        match &self.geometry {
            Geometry::Posed { posed, subset, .. } => posed.mesh.subset_triangles(*subset)[index]
                .map(|corner| posed.positions[corner as usize]),
            Geometry::Plain(faces) => positions(&faces[index]),
        }
    }

    pub fn faces(&self) -> impl Iterator<Item = Face> + '_ {
        (0..self.face_count()).map(|index| self.face(index))
    }

    /// The bone that owns a face, and its share of it. None for plain triangles.
    pub fn owner(&self, face: usize) -> Option<(usize, f32)> {
        let Geometry::Posed { posed, subset, .. } = &self.geometry else { return None };
        Some(ownership::owner(&posed.mesh, &posed.mesh.subset_triangles(*subset)[face]))
    }

    /// Whether a face is in the plate of this bone. With no bone, every face is.
    pub fn is_in_plate(&self, face: usize, bone: Option<usize>) -> bool {
        bone.is_none() || self.owner(face).map(|owner| owner.0) == bone
    }

    /// Its faces or, given a bone, those that the bone owns.
    pub fn plate(&self, bone: Option<usize>) -> impl Iterator<Item = Face> + '_ {
        let in_plate = (0..self.face_count()).filter(move |&face| self.is_in_plate(face, bone));
        in_plate.map(|face| self.face(face))
    }

    /// Those faces of a plate that a head-on camera sees from the front.
    pub fn facing(&self, bone: Option<usize>) -> impl Iterator<Item = Face> + '_ {
        self.plate(bone).filter(|face| facing_area(positions(face)) > 1e-7)
    }
}

pub fn positions(face: &Face) -> [Vec3; 3] {
    face.map(|vertex| vertex.position)
}

pub fn bounds_of(faces: impl IntoIterator<Item = Face>) -> Option<Bounds> {
    Bounds::around(faces.into_iter().flat_map(|face| positions(&face)))
}
