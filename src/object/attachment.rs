//! One mesh that moves with an object's skeleton.

use crate::content::equipment::{Item, Slot, Worn};
use crate::content::template::Template;
use crate::content::{Content, NamedBy, TextureBinding, texture_set};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::texture::Texture;
use crate::scene::PartKey;
use crate::sources::{Loaded, Place};
use std::collections::BTreeMap;

pub struct Attachment {
    /// What its draws are called.
    pub key: PartKey,
    /// What is worn or held has its wearer's bones in place of its own.
    pub mesh: Loaded<Mesh>,
    /// By subset: named, and not yet loaded.
    pub textures: Vec<TextureBinding>,
    /// For a mesh of the menu, its shadow subsets. It then also keeps the menu's use of alpha.
    pub menu_shadows: Option<Vec<usize>>,
    /// The slot of the item that brought it.
    pub slot: Option<Slot>,
    /// The wearer's line that asks for that item.
    pub source: Option<Place>,
    /// For a random item.
    pub is_stand_in: bool,
    pub is_a_guess: bool,
    /// The sub-meshes whose place a worn piece takes.
    pub replaced: Vec<usize>,
    /// By texture slot: what lies over that texture, by its own alpha.
    pub overlays: BTreeMap<usize, Loaded<Texture>>,
}

impl Attachment {
    /// With a template's textures over its own.
    pub fn new(mesh: &Loaded<Mesh>, template: Option<&Template>) -> Self {
        let textures = (0..mesh.subsets.len())
            .map(|subset| TextureBinding::of_subset(mesh, subset, template))
            .collect();
        Self {
            key: PartKey::piece(&mesh.name),
            mesh: mesh.clone(),
            textures,
            menu_shadows: None,
            slot: None,
            source: None,
            is_stand_in: false,
            is_a_guess: false,
            replaced: Vec::new(),
            overlays: BTreeMap::new(),
        }
    }

    /// `index` is among the mesh's texture names.
    pub(super) fn retexture(&mut self, index: usize, by: NamedBy, name: &str, at: Place) {
        let subsets = self.mesh.subsets.iter().zip(&mut self.textures);
        for (_, texture) in subsets.filter(|(subset, _)| subset.slot == index) {
            texture.rename(by, name, Some(at));
        }
    }

    pub(super) fn belong_to(&mut self, slot: Slot, item: &Item) {
        self.slot = Some(slot);
        self.source = item.asked.as_ref().map(|asked| asked.place);
        self.is_stand_in = item.random.is_some();
    }

    /// Becomes a piece of armour, whose texture takes that index.
    pub(super) fn wear_texture(&mut self, index: usize, worn: &Worn) {
        if let Some((texture, (slot, item))) = worn.texture.as_ref().zip(worn.item.as_ref()) {
            self.retexture(index, NamedBy::Item, texture, worn.place);
            self.belong_to(*slot, item);
        }
    }

    pub fn is_replaced(&self, subset: usize) -> bool {
        self.replaced.contains(&self.mesh.subsets[subset].sub_mesh)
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
