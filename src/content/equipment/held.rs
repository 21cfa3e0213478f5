//! What the hands hold, and the stance that follows from it.

use super::item::Item;
use super::slot::Slot;
use crate::content::template::{SCALES, Template};
use glam::Vec3;

const BOW: u32 = 6;
const WEAPON_AND_SHIELD: u32 = 2;
const SHIELD_ALONE: u32 = 8;
/// By stance, the key in `body:weapon_scales`.
const SCALE_KEYS: [&str; 9] = [
    "",
    "as_single_melee",
    "as_single_melee",
    "as_two_handed_melee",
    "as_two_handed_sword",
    "as_staff",
    "as_bow_and_arrow",
    "as_minigun",
    "as_shield_only",
];

#[derive(Clone, Debug)]
pub struct Held {
    pub slot: Slot,
    pub item: Item,
    /// The first of these that the wearer has is the hand. The second is a guess.
    pub bones: Vec<String>,
    /// In the grip's axes.
    pub scale: Vec3,
}

/// With nothing in the other hand.
fn stance_of(item: &Item) -> u32 {
    let is_a = |class| item.says("attack:attack_class", class);
    let is_two_handed = item.says("attack:is_two_handed", "true");
    match () {
        _ if is_a("ac_staff") => 5,
        _ if is_a("ac_bow") => BOW,
        _ if is_a("ac_minigun") => 7,
        _ if is_two_handed && is_a("ac_sword") => 4,
        _ if is_two_handed => 3,
        _ if item.says("defend:defend_class", "dc_shield") => SHIELD_ALONE,
        _ => 1,
    }
}

fn weapon_scale(wearer: &Template, stance: u32) -> Option<Vec3> {
    let value = wearer.value(&format!("body:weapon_scales:{}", SCALE_KEYS[stance as usize]))?;
    let number = |text: &str| {
        text.trim().trim_end_matches('f').parse().ok().filter(|scale| SCALES.contains(scale))
    };
    let numbers: Vec<f32> = value.text.split(',').map(number).collect::<Option<_>>()?;
    Some(Vec3::from_array(numbers.try_into().ok()?))
}

/// The bones that may be a hand, likeliest first.
pub fn hand_bones(wearer: &Template, slot: Slot) -> Vec<String> {
    let hand = if slot == Slot::WeaponHand { "weapon" } else { "shield" };
    let mut bones = vec![format!("{hand}_grip")];
    let translated = wearer.value(&format!("body:bone_translator:{hand}_bone"));
    bones.extend(translated.map(|bone| bone.text.to_ascii_lowercase()));
    bones.retain(|bone| !bone.is_empty());
    bones.dedup();
    bones
}

impl Held {
    fn of(wearer: &Template, slot: Slot, item: Item) -> Self {
        let bones = hand_bones(wearer, slot);
        let scale = weapon_scale(wearer, stance_of(&item)).unwrap_or(Vec3::ONE);
        Self { slot, bones, scale: scale * item.template.scale(), item }
    }
}

/// The stance, and what stays in the hands. Both stay full only with a one-handed weapon and a shield.
pub(super) fn hold(wearer: &Template, [weapon, other]: [Option<Item>; 2]) -> (u32, Vec<Held>) {
    let in_weapon_hand = |item| Held::of(wearer, Slot::WeaponHand, item);
    let in_shield_hand = |item| Held::of(wearer, Slot::ShieldHand, item);
    let prefers_the_bow = wearer
        .value("inventory:selected_active_location")
        .is_some_and(|value| value.text.eq_ignore_ascii_case("il_active_ranged_weapon"));
    let keeps_the_other = |weapon: &Item, other: &Item| {
        match [weapon, other].map(|item| item.asked.is_none()) {
            // What the user has just put on must show.
            [false, true] => true,
            [true, false] => false,
            _ => prefers_the_bow && stance_of(other) == BOW,
        }
    };
    match (weapon, other) {
        (Some(weapon), Some(other)) if [&weapon, &other].map(stance_of) == [1, SHIELD_ALONE] => {
            (WEAPON_AND_SHIELD, vec![in_weapon_hand(weapon), in_shield_hand(other)])
        }
        (Some(weapon), Some(other)) if keeps_the_other(&weapon, &other) => {
            (stance_of(&other), vec![in_shield_hand(other)])
        }
        (Some(weapon), _) => (stance_of(&weapon), vec![in_weapon_hand(weapon)]),
        (None, Some(other)) => (stance_of(&other), vec![in_shield_hand(other)]),
        (None, None) => (0, Vec::new()),
    }
}
