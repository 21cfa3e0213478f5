//! A template as the hero creator shows it.

use super::{AnimationChoice, ChoreChoice, Object};
use crate::content::equipment::{Equip, Outfit, Slot, Worn};
use crate::content::{Content, NamedBy};
use crate::sources::{Place, Problems};
use anyhow::Result;

const IDLING: &str = "chore_fidget";

/// An asset's name, and the list that has it.
type Listed = Option<(String, Place)>;

pub struct Looks {
    pub head: Listed,
    /// By texture slot.
    pub textures: [Listed; 2],
    /// Each lies over that slot's texture, by its own alpha.
    pub overlays: [Listed; 2],
}

impl Object {
    /// Fidgeting, with empty hands and a bare head.
    pub fn of_hero(content: &Content, name: &str, looks: &Looks) -> Result<Self> {
        let mut problems = Problems::default();
        let template = content.template(name, &mut problems)?;
        let bare =
            [Slot::WeaponHand, Slot::ShieldHand, Slot::Head].map(|slot| (slot, String::new()));
        let mut outfit = Outfit::of(content, &template, &Equip::from(bare), &mut problems)?;
        if let Some((head, place)) = &looks.head {
            outfit.worn.retain(|worn| worn.item.is_some());
            outfit.worn.extend(Worn::custom_head(head, *place));
        }
        let fidgets = template.clips().iter().any(|clip| clip.chore == IDLING);
        let chore = ChoreChoice { name: fidgets.then(|| IDLING.into()), ..ChoreChoice::default() };
        let mut hero = Self::dressed(content, template, outfit, problems);
        // An item keeps its own textures.
        for attachment in hero.attachments.iter_mut().filter(|attachment| attachment.slot.is_none())
        {
            for (index, (texture, overlay)) in
                looks.textures.iter().zip(&looks.overlays).enumerate()
            {
                if let Some((name, place)) = texture {
                    attachment.retexture(index, NamedBy::Creator, name, *place);
                }
                let overlay = overlay
                    .as_ref()
                    .and_then(|(name, place)| content.need(name, Some(*place), &mut hero.problems));
                attachment.overlays.extend(overlay.map(|overlay| (index, overlay)));
            }
        }
        hero.animated(content, &AnimationChoice::Chore(chore))
    }
}
