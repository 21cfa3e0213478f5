//! Armour: the names that the game puts together for its meshes and textures.

use super::item::Item;
use super::slot::Slot;
use crate::content::Content;
use crate::content::template::{Template, names_a_mesh};
use crate::formats::gas::Document;
use crate::sources::Place;

const LOOKUP: &str = "/world/global/armor_lookup.gas";
/// A body's sub-meshes are its trunk, head, hands and feet.
const HEAD: usize = 1;
const HANDS: usize = 2;
const FEET: usize = 3;

/// Names are in lower case.
#[derive(Clone, Debug)]
pub struct Worn {
    /// None for a custom head.
    pub item: Option<(Slot, Item)>,
    pub mesh: String,
    pub texture: Option<String>,
    /// The sub-mesh of the body that it takes the place of. None if it is a whole body.
    pub replaces: Option<usize>,
    /// What asks for its mesh.
    pub place: Place,
}

/// Which cut of boots and of gloves goes with a body mesh.
fn cuts(content: &Content, body: &str) -> Option<[String; 2]> {
    let (_, body_type) = body.rsplit_once("_pos_")?;
    let lookup = content.library.load::<Document>(content.sources().by_path(LOOKUP)?).ok()?;
    let (boots, gloves) =
        lookup.root.child("armor_subtype_lookup")?.get(body_type)?.split_once(',')?;
    Some([boots, gloves].map(|cut| cut.trim().into()))
}

/// What a mesh's name has after its wearer's part and before any cut, and the texture's name.
pub fn armour_names(slot: Slot, kind: &str, style: &str) -> Option<(String, String)> {
    let (piece, texture) = match slot {
        Slot::Chest => ("pos", format!("b_c_pos_{kind}_{style}")),
        Slot::Head => ("hlmt", format!("b_a_hlmt_{style}")),
        Slot::Forearms => ("gntl", format!("b_a_gntl_{style}")),
        Slot::Feet => ("boot", format!("b_a_boot_{style}")),
        Slot::WeaponHand | Slot::ShieldHand => return None,
    };
    Some((format!("{piece}_{kind}").to_ascii_lowercase(), texture.to_ascii_lowercase()))
}

impl Worn {
    /// `body` names the body mesh that is worn. None if the wearer or the item lacks a part of the name.
    pub fn of(
        content: &Content,
        wearer: &Template,
        body: &str,
        slot: Slot,
        item: Item,
    ) -> Option<Self> {
        let version = wearer.value("body:armor_version").map(|version| &version.text);
        let version = version.filter(|version| !version.is_empty())?;
        let (kind, style) = (item.armour("armor_type")?, &item.armour("armor_style")?.text);
        let (place, kind) = (kind.place, &kind.text);
        let cut = |index: usize| cuts(content, body).map_or("a".into(), |cuts| cuts[index].clone());
        let (mesh, texture) = armour_names(slot, kind, style)?;
        let (mesh, replaces) = match slot {
            Slot::Head => (mesh, Some(HEAD)),
            Slot::Forearms => (format!("{mesh}_{}", cut(1)), Some(HANDS)),
            Slot::Feet => (format!("{mesh}_{}", cut(0)), Some(FEET)),
            Slot::Chest | Slot::WeaponHand | Slot::ShieldHand => (mesh, None),
        };
        Some(Self {
            mesh: format!("m_c_{version}_{mesh}").to_ascii_lowercase(),
            texture: Some(texture),
            replaces,
            place,
            item: Some((slot, item)),
        })
    }

    pub fn custom_head(mesh: &str, place: Place) -> Option<Self> {
        let mesh = names_a_mesh(mesh).then(|| mesh.to_ascii_lowercase())?;
        Some(Self { item: None, mesh, texture: None, replaces: Some(HEAD), place })
    }

    /// Its slot's key, or `custom_head`.
    pub fn key(&self) -> &'static str {
        self.item.as_ref().map_or("custom_head", |(slot, _)| slot.key())
    }

    pub fn words(&self) -> String {
        self.item.as_ref().map_or("custom head".into(), |(slot, _)| slot.words())
    }
}
