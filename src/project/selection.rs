//! What every pane lights up.

use crate::formats::asp::Mesh;
use crate::scene::draw::Face;
use crate::scene::{Draw, DrawKey, PartKey};
use crate::units::Uv;
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    #[serde(deserialize_with = "part_or_blank")]
    pub part: Option<PartKey>,
    pub subset: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bones: Vec<String>,
    /// The pixel of the picture that was picked.
    pub pixel: Option<[u32; 2]>,
    /// Of the part's mesh.
    #[serde(skip)]
    pub corner: Option<usize>,
    /// The point of the subset's texture that was picked, in the picture or on the texture itself.
    #[serde(skip)]
    pub uv: Option<Uv>,
}

/// Version 1 wrote an empty name for no part.
fn part_or_blank<'de, D: Deserializer<'de>>(stored: D) -> Result<Option<PartKey>, D::Error> {
    Ok(Some(PartKey::deserialize(stored)?).filter(|part| part.piece_name() != Some("")))
}

impl Selection {
    pub fn of_part(part: &PartKey) -> Self {
        Self { part: Some(part.clone()), ..Self::default() }
    }

    pub fn of(key: &DrawKey, bone: Option<&str>) -> Self {
        Self {
            subset: Some(key.subset),
            bones: bone.map(Into::into).into_iter().collect(),
            ..Self::of_part(&key.part)
        }
    }

    pub fn key(&self) -> Option<DrawKey> {
        Some(self.part.as_ref()?.draw(self.subset?))
    }

    pub fn is_in(&self, part: &PartKey) -> bool {
        self.part.as_ref() == Some(part)
    }

    pub fn has_bone(&self, part: &PartKey, bone: &str) -> bool {
        self.is_in(part) && self.bones.iter().any(|name| name == bone)
    }

    /// The selected bones, as this mesh numbers them.
    pub fn bones_in(&self, mesh: &Mesh) -> Vec<usize> {
        self.bones.iter().filter_map(|name| mesh.bone_named(name)).collect()
    }

    /// The bone whose plate of a draw is meant, where only one can be.
    pub fn first_bone_in(&self, draw: &Draw) -> Option<usize> {
        self.bones_in(&draw.posed()?.mesh).first().copied()
    }

    /// The faces of a draw that are selected.
    pub fn faces<'a>(&self, draw: &'a Draw) -> impl Iterator<Item = Face> + use<'a> {
        let is_named = self.is_in(&draw.key.part)
            && self.subset.map_or(!self.bones.is_empty(), |subset| subset == draw.key.subset);
        let bones = draw
            .posed()
            .filter(|_| is_named)
            .map(|posed| self.bones_in(&posed.mesh))
            .unwrap_or_default();
        let is_selected = move |&face: &usize| {
            bones.is_empty() || draw.owner(face).is_some_and(|(bone, _)| bones.contains(&bone))
        };
        let candidates = 0..if is_named { draw.face_count() } else { 0 };
        candidates.filter(is_selected).map(|face| draw.face(face))
    }

    pub fn touches(&self, draw: &Draw) -> bool {
        self.faces(draw).next().is_some()
    }
}
