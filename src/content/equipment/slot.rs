//! The six places on a creature where an item shows.

use crate::content::template::Template;
use crate::disk::stored_as_text;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    WeaponHand,
    ShieldHand,
    Chest,
    Head,
    Forearms,
    Feet,
}

stored_as_text!(Slot);

/// What the user puts in slots, in place of the template's values. An empty text empties its slot.
pub type Equip = BTreeMap<Slot, String>;

impl Slot {
    pub const ALL: [Self; 6] =
        [Self::WeaponHand, Self::ShieldHand, Self::Chest, Self::Head, Self::Forearms, Self::Feet];

    /// As templates have it.
    pub fn key(self) -> &'static str {
        match self {
            Self::WeaponHand => "es_weapon_hand",
            Self::ShieldHand => "es_shield_hand",
            Self::Chest => "es_chest",
            Self::Head => "es_head",
            Self::Forearms => "es_forearms",
            Self::Feet => "es_feet",
        }
    }

    /// Such as "weapon hand".
    pub fn words(self) -> String {
        self.key()["es_".len()..].replace('_', " ")
    }

    pub fn is_a_hand(self) -> bool {
        matches!(self, Self::WeaponHand | Self::ShieldHand)
    }

    /// None unless the template is an item that shows.
    pub fn of_item(item: &Template) -> Option<Self> {
        Self::of_key(&item.value("gui:equip_slot")?.text)
    }

    pub(in crate::content) fn of_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|slot| slot.key().eq_ignore_ascii_case(key.trim()))
    }
}

impl FromStr for Slot {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        Self::of_key(text).or_else(|| Self::of_key(&format!("es_{text}"))).ok_or_else(|| {
            format!("\"{text}\" is no slot; there are {}", Self::ALL.map(Self::key).join(", "))
        })
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.key())
    }
}
