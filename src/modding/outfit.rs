//! What a template wears and holds, as `template show` reports it. Names are in lower case.

use crate::content::equipment::{Held, Outfit, Slot, Worn};
use crate::content::template::{Template, Value};
use crate::units::rounded;
use serde::Serialize;
use std::collections::BTreeMap;

type Textures = BTreeMap<usize, String>;

#[derive(Clone, Debug, Serialize)]
pub struct OutfitNames {
    pub stance: u32,
    body: BodyNames,
    worn: Vec<WornNames>,
    pub held: Vec<HeldNames>,
}

#[derive(Clone, Debug, Serialize)]
struct BodyNames {
    mesh: Option<String>,
    textures: Textures,
    /// The sub-meshes that worn pieces replace.
    hidden: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
struct WornNames {
    slot: &'static str,
    item: Option<String>,
    mesh: String,
    texture: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct HeldNames {
    slot: Slot,
    item: String,
    mesh: Option<String>,
    textures: Textures,
    bones: Vec<String>,
    scale: [f64; 3],
}

pub(super) fn texture_names(textures: BTreeMap<usize, &Value>) -> Textures {
    textures.into_iter().map(|(slot, name)| (slot, name.text.to_ascii_lowercase())).collect()
}

impl OutfitNames {
    pub(super) fn of(wearer: &Template, outfit: &Outfit) -> Self {
        let mut textures = texture_names(wearer.textures());
        textures.extend(outfit.chest.iter().filter_map(|chest| Some((1, chest.texture.clone()?))));
        let worn = |worn: &Worn| WornNames {
            slot: worn.key(),
            item: worn.item.as_ref().map(|(_, item)| item.name().into()),
            mesh: worn.mesh.clone(),
            texture: worn.texture.clone(),
        };
        let held = |held: &Held| HeldNames {
            slot: held.slot,
            item: held.item.name().into(),
            mesh: held.item.model().map(|model| model.text.to_ascii_lowercase()),
            textures: texture_names(held.item.textures()),
            bones: held.bones.clone(),
            scale: held.scale.to_array().map(|factor| rounded(factor, 5)),
        };
        Self {
            stance: outfit.stance,
            body: BodyNames {
                mesh: outfit.body_mesh(wearer),
                textures,
                hidden: outfit.worn.iter().filter_map(|worn| worn.replaces).collect(),
            },
            worn: outfit.worn.iter().map(worn).collect(),
            held: outfit.held.iter().map(held).collect(),
        }
    }
}
