//! Which items a creature can be seen in, and on whom an item can be seen.

use super::gallery;
use crate::content::Content;
use crate::content::equipment::{self, Equip, Item, Slot, Stocked, Worn};
use crate::content::template::Template;
use crate::content::templates::Listed;
use crate::formats::Kind;
use crate::object::{AnimationChoice, Object};
use crate::sources::Problems;
use rayon::prelude::*;
use std::collections::HashSet;

pub struct Fitting {
    pub picture: gallery::Item,
    pub screen_name: String,
    /// The wearer's template lists it.
    pub is_offered: bool,
}

pub struct Fittings {
    /// What the template offers first, then by name.
    pub items: Vec<Fitting>,
    /// So many more go in the slot, but their meshes are in no source.
    pub meshless: usize,
}

fn has_a_mesh(content: &Content, wearer: &Template, body: &str, slot: Slot, item: Item) -> bool {
    let mesh = if slot.is_a_hand() {
        item.model().map(|model| model.text.clone())
    } else {
        Worn::of(content, wearer, body, slot, item).map(|worn| worn.mesh)
    };
    mesh.is_some_and(|mesh| content.file(Kind::Mesh, &mesh).is_some())
}

/// The items for a slot whose name or screen name holds every word. `body` names the body mesh that is worn.
pub fn fitting(
    content: &Content,
    wearer: &Template,
    body: &str,
    slot: Slot,
    words: &str,
) -> Fittings {
    let item = |text: &str| Item::named(content, text, &mut Problems::default());
    let offered = equipment::offers(wearer, slot).into_iter().filter_map(|offer| item(&offer.text));
    let offered: HashSet<_> = offered.map(|item| item.name().to_owned()).collect();
    let in_slot = content.stock().iter().filter(|stocked| stocked.slot == slot);
    let in_slot: HashSet<_> = in_slot.map(|Stocked { name, .. }| name).collect();
    let mut matching = content.templates.search(words);
    matching.retain(|listed| in_slot.contains(&listed.name) && !listed.name.starts_with("base_"));
    let fits = |listed: &&Listed| {
        let worn_by = (!slot.is_a_hand()).then(|| (wearer.name().to_string(), slot));
        has_a_mesh(content, wearer, body, slot, item(&listed.name)?).then(|| Fitting {
            picture: gallery::Item { worn_by, ..gallery::Item::of_template(listed) },
            screen_name: listed.screen_name.clone().unwrap_or_default(),
            is_offered: offered.contains(&listed.name),
        })
    };
    let mut items: Vec<_> = matching.par_iter().filter_map(fits).collect();
    items.sort_by_key(|item| !item.is_offered);
    Fittings { meshless: matching.len() - items.len(), items }
}

fn can_be_seen(content: &Content, listed: &Listed) -> bool {
    listed.model.as_ref().is_some_and(|model| content.file(Kind::Mesh, model).is_some())
        && !listed.name.starts_with("base_")
        && content.templates.inherited(&listed.name, "body:chore_dictionary:chore_prefix").is_some()
}

/// The first by name of the strongest source, to start with.
pub fn some_creature(content: &Content) -> Option<&str> {
    let creatures = content.templates.list().iter().filter(|listed| can_be_seen(content, listed));
    creatures.min_by_key(|listed| listed.place.file.rank()).map(|listed| listed.name.as_str())
}

/// A creature on which an item shows. Those that can wear armour are tried first.
pub fn wearer_for(content: &Content, item: &str, slot: Slot) -> Option<String> {
    let templates = &content.templates;
    let version = |listed: &Listed| templates.inherited(&listed.name, "body:armor_version");
    let mut creatures: Vec<_> =
        templates.list().iter().filter(|listed| can_be_seen(content, listed)).collect();
    creatures.sort_by_cached_key(|listed| version(listed).is_none());
    let mut tried = HashSet::new();
    creatures.retain(|listed| tried.insert((&listed.model, version(listed))));
    let equip = Equip::from([(slot, item.into())]);
    let shows_it = |listed: &&Listed| {
        Object::of_template(content, &listed.name, &equip, &AnimationChoice::Rest)
            .is_ok_and(|object| object.attachments.iter().any(|piece| piece.slot == Some(slot)))
    };
    creatures.into_iter().find(shows_it).map(|listed| listed.name.clone())
}
