//! What a template wears and holds, by name alone: whether a file exists plays no part.

mod held;
mod item;
mod slot;
mod stock;
mod worn;

pub use held::{Held, hand_bones};
pub use item::Item;
pub use slot::{Equip, Slot};
pub use stock::Stocked;
pub use worn::{Worn, armour_names};

use super::Content;
use super::template::{Template, Value};
use crate::sources::Problems;
use anyhow::{Result, anyhow, bail};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Outfit {
    /// That of what it holds, whether or not its chores have it.
    pub stance: u32,
    /// Body armour, which is a whole other body.
    pub chest: Option<Worn>,
    pub worn: Vec<Worn>,
    pub held: Vec<Held>,
    /// Items that the wearer has, and that cannot show on it, each with the reason.
    pub unshown: Vec<(Slot, String)>,
}

impl Content {
    /// Every item that shows on a wearer, by name.
    pub fn stock(&self) -> &[Stocked] {
        super::once::get_or_make(&self.stock, || stock::list(&self.templates)).as_slice()
    }
}

/// The values that a template has for a slot. The game may pick any.
pub fn offers(wearer: &Template, slot: Slot) -> Vec<&Value> {
    let blocks = ["inventory:equipment", "inventory:pcontent"];
    let values = blocks.into_iter().flat_map(|path| wearer.values_within(path));
    values.filter(|value| value.key == slot.key() && !value.text.is_empty()).collect()
}

fn own_item(
    content: &Content,
    wearer: &Template,
    slot: Slot,
    problems: &mut Problems,
) -> Option<Item> {
    offers(wearer, slot).into_iter().find_map(|value| {
        let item = Item::named(content, &value.text, problems);
        if item.is_none() {
            let what =
                format!("no item of the sources is {}, for the {}", value.text, slot.words());
            problems.warn_at(content.sources(), value.place, &what);
        }
        Some(Item { asked: Some(value.clone()), ..item? })
    })
}

/// Each item in the slot that it asks for itself. The user's come first.
fn items(
    content: &Content,
    wearer: &Template,
    equip: &Equip,
    undefined: &mut Vec<(Slot, String)>,
    problems: &mut Problems,
) -> Result<BTreeMap<Slot, Item>> {
    let mut items = BTreeMap::new();
    for (&slot, text) in equip.iter().filter(|(_, text)| !text.is_empty()) {
        let item = match Item::named(content, text, problems) {
            Some(item) => item,
            None if text.starts_with('#') => bail!("no item of the sources is {text}"),
            None => return Err(anyhow!("{slot}: {}", content.templates.no_such(text))),
        };
        items.insert(Slot::of_item(&item.template).unwrap_or(slot), item);
    }
    for slot in Slot::ALL.into_iter().filter(|slot| !equip.contains_key(slot)) {
        let Some(item) = own_item(content, wearer, slot, problems) else {
            let asked = offers(wearer, slot).into_iter().next();
            undefined.extend(
                asked.map(|value| (slot, format!("no item of the sources is {}", value.text))),
            );
            continue;
        };
        let slot = Slot::of_item(&item.template).unwrap_or(slot);
        if !equip.contains_key(&slot) {
            items.entry(slot).or_insert(item);
        }
    }
    Ok(items)
}

impl Outfit {
    /// Fails only if `equip` names no item.
    pub fn of(
        content: &Content,
        wearer: &Template,
        equip: &Equip,
        problems: &mut Problems,
    ) -> Result<Self> {
        let mut unshown = Vec::new();
        let mut items = items(content, wearer, equip, &mut unshown, problems)?;
        let hands = [Slot::WeaponHand, Slot::ShieldHand].map(|slot| items.remove(&slot));
        let (stance, held) = held::hold(wearer, hands);
        let mut outfit = Self { stance, held, unshown, ..Self::default() };
        for (slot, item) in items {
            let name = item.name().to_owned();
            let body = outfit.body_mesh(wearer).unwrap_or_default();
            match Worn::of(content, wearer, &body, slot, item) {
                Some(worn) if slot == Slot::Chest => outfit.chest = Some(worn),
                Some(worn) => outfit.worn.push(worn),
                None if wearer.value("body:armor_version").is_none() => outfit.unshown.push((
                    slot,
                    format!("{} has no armor_version to wear {name} in", wearer.name()),
                )),
                None => outfit
                    .unshown
                    .push((slot, format!("{name} has no armor_type or no armor_style"))),
            }
        }
        // A helmet has a head in it.
        if outfit.item(Slot::Head).is_none()
            && let Some(head) = wearer.value("inventory:custom_head")
            && let Some(head) = Worn::custom_head(&head.text, head.place)
        {
            outfit.worn.insert(0, head);
        }
        Ok(outfit)
    }

    /// In lower case.
    pub fn body_mesh(&self, wearer: &Template) -> Option<String> {
        let own = || Some(wearer.model()?.text.to_ascii_lowercase());
        self.chest.as_ref().map(|chest| chest.mesh.clone()).or_else(own)
    }

    /// Those that show.
    pub fn items(&self) -> impl Iterator<Item = (Slot, &Item)> {
        let worn = self.chest.iter().chain(&self.worn).flat_map(|worn| &worn.item);
        let held = self.held.iter().map(|held| (held.slot, &held.item));
        held.chain(worn.map(|(slot, item)| (*slot, item)))
    }

    pub fn item(&self, slot: Slot) -> Option<&Item> {
        self.items().find(|(own, _)| *own == slot).map(|(_, item)| item)
    }
}
