//! The names that the game puts together for armour, which no text spells.

use super::{AssetKind, Reference};
use crate::content::equipment::{self, Slot};
use crate::content::templates::Templates;
use crate::formats::gas::Packed;
use crate::sources::{FileId, Place};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

/// An item, or one of its variants.
struct Piece {
    item: Arc<str>,
    /// What a mesh's name has after its wearer's part, such as `hlmt_type3`.
    mesh_end: String,
    texture: String,
    place: Place,
}

#[derive(Default)]
pub struct Armour {
    /// What each kind of wearer's meshes start with, such as `m_c_gah_fb_`.
    wearers: BTreeSet<String>,
    pieces: Vec<Piece>,
}

fn pieces_of(templates: &Templates, name: &str, own: &Packed, file: FileId) -> Vec<Piece> {
    let Some(slot) = templates.inherited(name, "gui:equip_slot").and_then(Slot::of_key) else {
        return Vec::new();
    };
    let tree = own.unpack();
    let variants = tree.child("pcontent").into_iter().flat_map(|pcontent| &pcontent.blocks);
    let blocks = variants.map(|variant| format!("pcontent:{}", variant.name));
    let piece = |block: String| {
        let line = |key| own.line_of(&format!("{block}:{key}"));
        let text = |key| {
            let inherited = || templates.inherited(name, &format!("defend:{key}"));
            own.get(&format!("{block}:{key}")).or_else(inherited).filter(|text| !text.is_empty())
        };
        let place = Place { file, line: Some(line("armor_style").or(line("armor_type"))?) };
        let (mesh_end, texture) =
            equipment::armour_names(slot, text("armor_type")?.trim(), text("armor_style")?.trim())?;
        Some(Piece { item: name.into(), mesh_end, texture, place })
    };
    blocks.chain(["defend".into()]).filter_map(piece).collect()
}

impl Armour {
    pub(super) fn of(templates: &Templates) -> Self {
        let blocks = || templates.own_blocks();
        let versions: HashSet<_> =
            blocks().filter_map(|(_, block, _)| block.get("body:armor_version")).collect();
        let mut pieces: Vec<_> = blocks()
            .filter(|(_, block, _)| block.has_name_with("armor_"))
            .flat_map_iter(|(name, block, file)| pieces_of(templates, name, block, file))
            .collect();
        pieces.sort_by_key(|piece| piece.place);
        let start = |version: &str| format!("m_c_{}_", version.trim().to_ascii_lowercase());
        Self { wearers: versions.into_iter().map(start).collect(), pieces }
    }

    /// What follows the part that names its wearer.
    fn mesh_ends<'a>(&self, mesh: &'a str) -> impl Iterator<Item = &'a str> {
        self.wearers.iter().filter_map(move |start| mesh.strip_prefix(start.as_str()))
    }

    /// Whether some item, perhaps of a source that is not open, could put this mesh on a wearer.
    pub fn could_be_worn(&self, mesh: &str) -> bool {
        let is_a_piece = |end: &str| {
            let mut starts =
                Slot::ALL.into_iter().filter_map(|slot| equipment::armour_names(slot, "", ""));
            starts.any(|(start, _)| end.starts_with(&start))
        };
        self.mesh_ends(mesh).any(is_a_piece)
    }

    pub fn textures(&self) -> impl Iterator<Item = Reference> {
        self.pieces.iter().map(|piece| piece.reference(AssetKind::TEXTURE, &piece.texture))
    }

    /// The items that come to a mesh or a texture.
    pub fn users_of(&self, name: &str) -> Vec<Reference> {
        let ends: Vec<_> = self.mesh_ends(name).collect();
        let using = |piece: &Piece| {
            // Boots and gloves come in cuts, such as `_a`.
            let is_its_mesh = |end: &&str| {
                end.strip_prefix(&piece.mesh_end)
                    .is_some_and(|cut| cut.is_empty() || (cut.len() == 2 && cut.starts_with('_')))
            };
            if piece.texture == name {
                return Some(piece.reference(AssetKind::TEXTURE, name));
            }
            ends.iter().any(is_its_mesh).then(|| piece.reference(AssetKind::MESH, name))
        };
        self.pieces.iter().filter_map(using).collect()
    }
}

impl Piece {
    fn reference(&self, asset_kind: AssetKind, name: &str) -> Reference {
        let role = "armour, by its type and style".into();
        Reference { by: self.item.clone(), ..Reference::new(asset_kind, name, role, self.place) }
    }
}
