//! What refers to what: templates, maps, scripts, interfaces, side files, meshes and nodes.

mod armour;
mod fields;
mod in_text;
mod index;

pub use armour::Armour;
pub use fields::script as script_in;
pub use in_text::placements;
pub use index::Index;

use super::Content;
use super::template::Template;
use super::texture_set;
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::gas::Document;
use crate::sources::{FileId, Loaded, Place, folder_of};
use serde::Serialize;
use std::collections::HashMap;
use std::sync::Arc;

const EFFECTS_FOLDER: &str = "/world/global/effects/";

/// What can be referred to by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AssetKind {
    Template,
    /// A script of particles and sounds, which is a block of a GAS file.
    Effect,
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
    /// The template, descriptor, map or other block that it stands in. Empty if it is the file's own.
    pub by: Arc<str>,
    pub place: Place,
}

impl AssetKind {
    pub const MESH: Self = Self::File(Kind::Mesh);
    pub const CLIP: Self = Self::File(Kind::Clip);
    pub const TEXTURE: Self = Self::File(Kind::Texture);
    pub const SOUND: Self = Self::File(Kind::Sound);
    pub const NODE: Self = Self::File(Kind::Node);
    pub const SCRIPT: Self = Self::File(Kind::Script);

    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Template].into_iter().chain(Kind::all().filter_map(Self::of)).chain([Self::Effect])
    }

    /// None for a template or an effect, which is no file.
    pub fn file_kind(self) -> Option<Kind> {
        match self {
            Self::Template | Self::Effect => None,
            Self::File(kind) => Some(kind),
        }
    }

    pub fn of(kind: Kind) -> Option<Self> {
        (kind.is_found_by_name() || kind == Kind::Script).then_some(Self::File(kind))
    }

    /// By how a name of the game's art starts.
    pub fn of_art_name(name: &str) -> Option<Self> {
        let [first, b'_', _, ..] = name.as_bytes() else { return None };
        match first.to_ascii_lowercase() {
            b'm' => Some(Self::MESH),
            b'a' => Some(Self::CLIP),
            b'b' => Some(Self::TEXTURE),
            b's' => Some(Self::SOUND),
            b't' => Some(Self::NODE),
            _ => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Template => "template",
            Self::Effect => "effect",
            Self::File(kind) => kind.noun(),
        }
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
    /// Such as `es_head`, if it is an item's.
    pub fn slot(&self) -> Option<&str> {
        self.role.strip_prefix(fields::IN_A_SLOT)
    }

    /// Whether an heir of the template that makes it may make it too. Each names its own parent.
    pub fn can_be_inherited(&self) -> bool {
        self.role != fields::PARENT
    }

    pub fn new(asset_kind: AssetKind, name: &str, role: String, place: Place) -> Self {
        let name = name.trim().to_ascii_lowercase();
        Self { asset_kind, written: name.clone(), name, role, by: Arc::default(), place }
    }
}

impl Content {
    /// `name` is in lower case.
    pub fn has(&self, asset_kind: AssetKind, name: &str) -> bool {
        match asset_kind {
            AssetKind::Template => self.templates.has(name),
            AssetKind::Effect => self.effects().contains_key(name),
            AssetKind::File(kind) => self.file(kind, name).is_some(),
        }
    }

    /// Whether the game would find what it asks for. A script that is given by path must lie there.
    pub fn satisfies(&self, reference: &Reference) -> bool {
        let Reference { asset_kind, name, written, .. } = reference;
        match *asset_kind {
            AssetKind::SCRIPT if written.contains('/') => self.sources().by_path(written).is_some(),
            _ => self.has(*asset_kind, name),
        }
    }

    /// Where each effect is defined, by lower-case name.
    pub fn effects(&self) -> &HashMap<String, Place> {
        let in_file = |file: FileId| {
            let document = self.library.peek::<Document>(file).ok()?;
            let named = document.root.descendants().into_iter().filter_map(|block| {
                let place = Place { file, line: Some(block.line) };
                Some((block.get("name")?.trim().to_ascii_lowercase(), place))
            });
            Some(named.collect::<Vec<_>>())
        };
        self.effects.get_or_init(|| {
            let files = self.sources().winners_under(EFFECTS_FOLDER);
            let gas = files.filter(|&id| self.sources().kind(id) == Kind::Gas);
            gas.filter_map(in_file).flatten().collect()
        })
    }

    /// A sound's name becomes that of the wave that it plays.
    fn reference(&self, named: fields::Named, by: &Arc<str>, place: Place) -> Reference {
        let fields::Named { asset_kind, mut name, written, mut role } = named;
        if role == fields::ITS_WAVE {
            role = format!("the wave of {by}");
        }
        if asset_kind == AssetKind::SOUND {
            name = self.templates.wave(&name).name;
        }
        Reference { asset_kind, name, written, role, by: by.clone(), place }
    }

    fn clips_of(template: &Template) -> impl Iterator<Item = Reference> {
        template.clips().into_iter().map(|clip| Reference {
            written: clip.entry.text.to_ascii_lowercase(),
            by: clip.entry.from.clone(),
            ..Reference::new(AssetKind::CLIP, &clip.name, clip.words(), clip.entry.place)
        })
    }

    /// All that it names, inherited or not: its art first. `by` is the ancestor whose line it is.
    pub fn references_of(&self, template: &Template) -> Vec<Reference> {
        let mut found = Vec::new();
        for (path, value) in template.values() {
            if path != "specializes" || value.from == *template.name() {
                let named = fields::in_template(&path, &value.text).into_iter();
                found.extend(named.map(|named| self.reference(named, &value.from, value.place)));
            }
        }
        found.extend(Self::clips_of(template));
        let first = [AssetKind::MESH, AssetKind::TEXTURE, AssetKind::SOUND, AssetKind::CLIP];
        found.sort_by_key(|reference| {
            first.iter().position(|&kind| kind == reference.asset_kind).unwrap_or(first.len())
        });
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
