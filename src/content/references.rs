//! What a template, a mesh or a texture's side file refers to.

use super::template::{Template, Value, names_a_mesh};
use super::texture_set;
use serde::Serialize;

use super::Content;
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::gas::Document;
use crate::sources::{FileId, Loaded, Place, folder_of};

/// What can be referred to by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AssetKind {
    Template,
    File(Kind),
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub asset_kind: AssetKind,
    /// In lower case. A sound's is the wave's, even if a descriptor was written.
    pub name: String,
    /// As it was written, in lower case.
    pub written: String,
    /// Such as "texture 0" or "walk, unarmed".
    pub role: String,
    pub place: Place,
}

impl AssetKind {
    pub const MESH: Self = Self::File(Kind::Mesh);
    pub const CLIP: Self = Self::File(Kind::Clip);
    pub const TEXTURE: Self = Self::File(Kind::Texture);
    pub const SOUND: Self = Self::File(Kind::Sound);

    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Template].into_iter().chain(Kind::all().filter_map(Self::of))
    }

    /// None for a template, which is no file.
    pub fn file_kind(self) -> Option<Kind> {
        match self {
            Self::Template => None,
            Self::File(kind) => Some(kind),
        }
    }

    pub fn of(kind: Kind) -> Option<Self> {
        kind.is_found_by_name().then_some(Self::File(kind))
    }

    pub fn noun(self) -> &'static str {
        self.file_kind().map_or("template", Kind::noun)
    }

    pub fn plural(self) -> String {
        format!("{}{}", self.noun(), if self == Self::MESH { "es" } else { "s" })
    }
}

impl Serialize for AssetKind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.noun())
    }
}

impl Reference {
    pub fn new(asset_kind: AssetKind, name: &str, role: String, place: Place) -> Self {
        let name = name.trim().to_ascii_lowercase();
        Self { asset_kind, written: name.clone(), name, role, place }
    }
}

impl Content {
    pub fn has(&self, asset_kind: AssetKind, name: &str) -> bool {
        asset_kind
            .file_kind()
            .map_or_else(|| self.templates.has(name), |kind| self.file(kind, name).is_some())
    }

    /// Its parent, mesh, textures, icons, sounds and clips, and the other templates that it names.
    pub fn references_of(&self, template: &Template) -> Vec<Reference> {
        let of = |asset_kind, value: &Value, role: String| {
            Reference::new(asset_kind, &value.text, role, value.place)
        };
        let mut found =
            Vec::from_iter(template.model().map(|model| of(AssetKind::MESH, model, "mesh".into())));
        found.extend(
            template
                .textures()
                .into_iter()
                .map(|(slot, value)| of(AssetKind::TEXTURE, value, format!("texture {slot}"))),
        );
        for (event, value) in template.voice() {
            found.push(Reference {
                name: self.templates.wave(&value.text).name,
                ..of(AssetKind::SOUND, value, format!("voice: {event}"))
            });
        }
        found.extend(template.clips().into_iter().map(|clip| {
            Reference::new(AssetKind::CLIP, &clip.name, clip.words(), clip.entry.place)
        }));
        for (path, value) in
            template.values().into_iter().filter(|(_, value)| !value.text.is_empty())
        {
            if path == "specializes" {
                if value.from == *template.name() {
                    found.push(of(AssetKind::Template, value, "parent".into()));
                }
            } else if path.ends_with("_icon") && value.text.to_ascii_lowercase().starts_with("b_") {
                found.push(of(AssetKind::TEXTURE, value, path));
            } else if ["gizmo:model", "inventory:custom_head"].contains(&&*path)
                && names_a_mesh(&value.text)
            {
                found.push(of(AssetKind::MESH, value, path));
            } else if path == "gizmo:texture" {
                found.push(of(AssetKind::TEXTURE, value, path));
            } else if names_a_template(&path) && self.templates.has(&value.text) {
                found.push(of(AssetKind::Template, value, path));
            }
        }
        found
    }

    /// A terrain node refers to its textures in every set that the sources have.
    pub fn references_of_mesh(&self, mesh: &Loaded<Mesh>) -> Vec<Reference> {
        let sets = self.texture_sets(mesh);
        let mut found = Vec::new();
        for (slot, name) in mesh.textures.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            let of =
                |name: &str, role| Reference::new(AssetKind::TEXTURE, name, role, mesh.id.into());
            let in_set = |set: &String| {
                Some(of(
                    &texture_set::name_in(set, name)?,
                    format!("texture {slot}, in the set {set}"),
                ))
            };
            let in_sets: Vec<_> = sets
                .iter()
                .filter_map(in_set)
                .filter(|texture| self.has(AssetKind::TEXTURE, &texture.name))
                .collect();
            if in_sets.is_empty() || self.has(AssetKind::TEXTURE, name) {
                found.push(of(name, format!("texture {slot}")));
            }
            found.extend(in_sets);
        }
        found
    }

    /// The pictures that a GAS file's texture blocks lay on each other.
    pub fn references_of_side_file(&self, file: FileId) -> Vec<Reference> {
        let Ok(document) = self.library.load::<Document>(file) else { return Vec::new() };
        let blocks = document.root.blocks.iter().filter(|block| block.is_a("tsd"));
        let is_a_picture = |key: &str| {
            key.starts_with("layer")
                && key.trim_end_matches(|letter: char| letter.is_ascii_digit()).ends_with("texture")
        };
        let layers = blocks.flat_map(|block| &block.attributes).filter(|attribute| {
            is_a_picture(&attribute.key.to_ascii_lowercase()) && !attribute.text().is_empty()
        });
        layers
            .map(|attribute| {
                Reference::new(
                    AssetKind::TEXTURE,
                    attribute.text(),
                    attribute.key.to_ascii_lowercase(),
                    Place { file, line: Some(attribute.line) },
                )
            })
            .collect()
    }

    /// The GAS file of a texture's name in its folder.
    pub fn side_file(&self, texture: FileId) -> Option<FileId> {
        let sources = self.sources();
        // A picture that stands in for a texture goes by that one's side file.
        let texture = if sources.stands_in_for_a_texture(texture) {
            self.same_name_files(texture)
                .into_iter()
                .find(|&id| !sources.stands_in_for_a_texture(id))?
        } else {
            texture
        };
        let is_beside = |&id: &FileId| {
            sources.kind(id) == Kind::Gas
                && folder_of(sources.path(id))
                    .eq_ignore_ascii_case(folder_of(sources.path(texture)))
        };
        sources.with_stem(sources.stem(texture)).find(is_beside)
    }
}

/// Whether a value at this path can mean a template. Words such as `generic` are templates' names too.
fn names_a_template(path: &str) -> bool {
    let key = path.rsplit(':').next().unwrap_or(path);
    ["es_", "il_"].iter().any(|start| key.starts_with(start))
        || ["template", "spell", "particulate", "frag"].iter().any(|word| key.contains(word))
        || key == "*"
}
