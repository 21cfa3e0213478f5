//! One mesh that moves with an object's skeleton.

use crate::content::template::Template;
use crate::content::{Content, NamedBy, TextureBinding, texture_set};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::scene::PartKey;
use crate::sources::Loaded;

pub struct Attachment {
    /// What its draws are called.
    pub key: PartKey,
    pub mesh: Loaded<Mesh>,
    /// By subset: named, and not yet loaded.
    pub textures: Vec<TextureBinding>,
    /// For a mesh of the menu, its shadow subsets. It then also keeps the menu's use of alpha.
    pub menu_shadows: Option<Vec<usize>>,
}

impl Attachment {
    /// With a template's textures over its own.
    pub fn new(mesh: &Loaded<Mesh>, template: Option<&Template>) -> Self {
        let textures = (0..mesh.subsets.len())
            .map(|subset| TextureBinding::of_subset(mesh, subset, template))
            .collect();
        Self { key: PartKey::piece(&mesh.name), mesh: mesh.clone(), textures, menu_shadows: None }
    }

    /// A texture that the set lacks keeps its name, if the sources have that.
    pub fn use_texture_set(&mut self, content: &Content, set: &str) {
        let exists = |name: &str| content.file(Kind::Texture, name).is_some();
        for texture in &mut self.textures {
            if let Some(name) = texture_set::name_in(set, texture.wanted())
                && (exists(&name) || !exists(texture.wanted()))
            {
                texture.rename(NamedBy::TextureSet, &name, Some(self.mesh.id.into()));
            }
        }
    }
}
