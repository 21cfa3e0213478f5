//! One mesh that moves with an object's skeleton.

use crate::content::Skin;
use crate::content::template::Template;
use crate::formats::asp::Mesh;
use crate::scene::PartKey;
use crate::sources::Loaded;

pub struct Attachment {
    /// What its draws are called.
    pub key: PartKey,
    pub mesh: Loaded<Mesh>,
    /// By subset: named, and not yet loaded.
    pub textures: Vec<Skin>,
    /// For a mesh of the menu, its shadow subsets. It then also keeps the menu's use of alpha.
    pub menu_shadows: Option<Vec<usize>>,
}

impl Attachment {
    /// With a template's textures over its own.
    pub fn new(mesh: &Loaded<Mesh>, template: Option<&Template>) -> Self {
        let textures =
            (0..mesh.subsets.len()).map(|subset| Skin::of_subset(mesh, subset, template)).collect();
        Self { key: PartKey::piece(&mesh.name), mesh: mesh.clone(), textures, menu_shadows: None }
    }
}
