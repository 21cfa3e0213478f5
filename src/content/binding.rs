//! How a draw came by its texture.

use super::Content;
use super::template::Template;
use crate::formats::asp::Mesh;
use crate::formats::texture::Texture;
use crate::sources::{Loaded, Place, Problems};
use crate::units::Secs;

/// Who can name a texture, weakest first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NamedBy {
    Mesh,
    Template,
    /// Something that is worn or held.
    Item,
    /// A list of the hero creator.
    Creator,
    TextureSet,
    MachineFile,
    Interface,
    /// The swap table, in its block of this name.
    Swap(&'static str),
    User,
}

#[derive(Clone, Default)]
pub struct TextureBinding {
    /// Each overrides the one before.
    pub names: Vec<(NamedBy, String)>,
    /// What asks for the name that won, if a file does.
    asked_at: Option<Place>,
    /// None before [`Self::load`], and if it is missing or damaged.
    pub file: Option<Loaded<Texture>>,
    /// What the texture's side file says, if it has one that does.
    pub has_alpha: Option<bool>,
}

impl TextureBinding {
    /// The mesh's own name for a subset's texture, then that of a template's slot.
    pub fn of_subset(mesh: &Loaded<Mesh>, subset: usize, template: Option<&Template>) -> Self {
        let mut binding = Self::default();
        binding.rename(NamedBy::Mesh, mesh.authored_texture(subset), Some(mesh.id.into()));
        if let Some(value) =
            template.and_then(|template| template.texture(mesh.subsets[subset].slot))
        {
            binding.rename(NamedBy::Template, &value.text, Some(value.place));
        }
        binding
    }

    pub fn rename(&mut self, by: NamedBy, name: &str, at: Option<Place>) {
        self.names.push((by, name.into()));
        self.asked_at = at;
    }

    pub fn named_by(&self, by: NamedBy) -> Option<&str> {
        self.names.iter().rfind(|step| step.0 == by).map(|step| step.1.as_str())
    }

    /// The name that won; empty if nobody gave one.
    pub fn wanted(&self) -> &str {
        self.names.last().map_or("", |step| &step.1)
    }

    /// The bare name of the file, or of the one that is missing.
    pub fn name(&self) -> &str {
        self.file.as_ref().map_or_else(|| self.wanted(), |file| &file.name)
    }

    /// Whether a layer of it scrolls, turns or has frames.
    pub fn moves(&self, content: &Content) -> bool {
        let unsaid = &mut Problems::default();
        let Some(file) = content.get(self.wanted(), unsaid) else { return false };
        content
            .texture_layers(self.wanted(), &file, Secs::ZERO, unsaid)
            .iter()
            .any(|layer| layer.moves)
    }

    /// A missing texture is noted only if `shows`.
    pub fn load(&mut self, content: &Content, shows: bool, problems: &mut Problems) {
        if self.wanted().is_empty() {
            return;
        }
        let unsaid = &mut Problems::default();
        self.file =
            content.need(self.wanted(), self.asked_at, if shows { problems } else { unsaid });
        self.has_alpha = self.file.as_ref().and_then(|file| content.has_alpha(file.id));
    }
}
