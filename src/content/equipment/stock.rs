//! Every template that can be worn or held, and which of them stands in for a random choice.

use super::slot::Slot;
use crate::content::templates::Templates;
use rayon::prelude::*;

/// What a list needs of an item. Names are in lower case.
#[derive(Clone, Debug)]
pub struct Stocked {
    pub name: String,
    pub slot: Slot,
    attack_class: Option<String>,
    /// Its defence, or its mean damage. None if the game never gives it at random.
    power: Option<f32>,
}

/// By name.
pub(in crate::content) fn list(templates: &Templates) -> Vec<Stocked> {
    let stocked = |(name, ..): (&str, _, _)| {
        let text = |path| templates.inherited(name, path);
        let number = |path| text(path).and_then(|text| text.trim_end_matches('f').parse().ok());
        let slot = Slot::of_key(text("gui:equip_slot")?)?;
        let attack_class = text("attack:attack_class").map(str::to_ascii_lowercase);
        let is_barred = name.starts_with("base_")
            || text("common:is_pcontent_allowed")
                .is_some_and(|is| is.eq_ignore_ascii_case("false"))
            || text("common:pcontent_special_type").is_some_and(|kind| !kind.is_empty());
        let power = match attack_class {
            Some(_) => {
                let [min, max] = ["attack:damage_min", "attack:damage_max"].map(number);
                f32::midpoint(min.unwrap_or(0.0), max.unwrap_or(0.0))
            }
            None => number("defend:defense").unwrap_or(0.0),
        };
        Some(Stocked {
            name: name.into(),
            slot,
            attack_class,
            power: (!is_barred).then_some(power),
        })
    };
    let mut all: Vec<_> = templates.own_blocks().filter_map(stocked).collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
}

fn slot_of_armour(kind: &str) -> Option<Slot> {
    match kind {
        "body" => Some(Slot::Chest),
        "helm" => Some(Slot::Head),
        "gloves" => Some(Slot::Forearms),
        "boots" => Some(Slot::Feet),
        "shield" => Some(Slot::ShieldHand),
        _ => None,
    }
}

/// The item nearest in power to the middle of a query such as `club/2-3` or `body,f/-no_mod/150-180`.
pub(super) fn stand_in<'a>(stock: &'a [Stocked], query: &str) -> Option<&'a Stocked> {
    let (head, rest) = query.split_once('/')?;
    let (kind, letter) = head.split_once(',').unwrap_or((head, ""));
    let range = rest.rsplit('/').next()?;
    let (low, high) = range.split_once('-').unwrap_or((range, range));
    let middle = f32::midpoint(low.trim().parse().ok()?, high.trim().parse().ok()?);
    let class = format!("ac_{kind}");
    let is_of_kind = |item: &&Stocked| match slot_of_armour(kind) {
        Some(slot) => item.slot == slot && item.attack_class.is_none(),
        None => item.attack_class.as_ref() == Some(&class),
    };
    let has_the_letter =
        |item: &&Stocked| letter.is_empty() || item.name.split('_').any(|part| part == letter);
    let fitting = stock.iter().filter(is_of_kind).filter(has_the_letter);
    let by_distance = fitting.filter_map(|item| Some(((item.power? - middle).abs(), item)));
    by_distance.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}
