//! Judges the components and fields that nothing declares.

use super::near::{Likeness, Names, Vocabulary};
use super::scope::Scope;
use super::texts::SLOTS;
use super::{Finding, FindingKind};
use crate::content::references::AssetKind;
use crate::content::schema::{TEMPLATE_KEYS, Undeclared};
use crate::sources::{FileId, Place};

/// A slot that the game's templates never use may be real, so only a slip of one that they do is told.
fn misspelt_slots(the_mod: &Scope, slots: Vec<(FileId, Undeclared)>) -> Vec<Finding> {
    let words = the_mod.index.words().map(|(word, _)| word).filter(|_| !slots.is_empty());
    let known = Names::new(words.filter(|word| {
        (word.starts_with("es_") || word.starts_with("il_")) && the_mod.game_names(word)
    }));
    let finding = |(file, Undeclared { field, line, .. })| {
        let slot = field?;
        let (near, likeness) = known.meant_by(&slot, &Vocabulary::default(), |_| false)?;
        let message = format!("the game has no slot {slot}");
        let found =
            the_mod.finding(FindingKind::Unknown, &slot, Place { file, line: Some(line) }, message);
        Some(found.suggesting(Some((near.into(), likeness))))
    };
    slots.into_iter().filter_map(finding).collect()
}

/// `needs_more` says that a source that is not open may declare them.
pub fn judge(
    the_mod: &Scope,
    undeclared: Vec<(FileId, Undeclared)>,
    needs_more: bool,
) -> Vec<Finding> {
    let is_a_slot = |(_, found): &(_, Undeclared)| found.component.as_deref() == Some(SLOTS);
    let (slots, undeclared): (Vec<_>, Vec<_>) = undeclared.into_iter().partition(is_a_slot);
    let mut findings = misspelt_slots(the_mod, slots);
    let Some(schema) = &the_mod.schema else { return findings };
    let components = Names::new(schema.components.keys().map(String::as_str));
    let fields_of = |component: &str| {
        schema.components.get(component).into_iter().flatten().flat_map(|fields| fields.keys())
    };
    let mut vocabulary = Vocabulary::default();
    for component in schema.components.keys() {
        fields_of(component).chain([component]).for_each(|name| vocabulary.add(name));
    }
    let finding = |(file, Undeclared { component, field, line })| {
        let near_in = |names: &Names, name| {
            names
                .meant_by(name, &vocabulary, |_| false)
                .map(|(near, likeness)| (near.to_owned(), likeness))
        };
        // A field in the wrong place is no field of the expansion's.
        let homes = |field: &String| {
            let homes = schema.components.iter().filter(|(_, fields)| {
                fields.as_ref().is_some_and(|fields| fields.contains_key(field))
            });
            let homes = Vec::from_iter(homes.map(|(home, _)| format!("[{home}]")));
            (1..=2)
                .contains(&homes.len())
                .then(|| format!("; it belongs in {}", homes.join(" or ")))
        };
        let (name, near, message, could_be_declared) = match (&component, &field) {
            (Some(component), Some(field)) => (
                field,
                near_in(&Names::new(fields_of(component).map(String::as_str)), field),
                format!("[{component}] has no field {field}{}", homes(field).unwrap_or_default()),
                needs_more,
            ),
            (Some(component), None) => (
                component,
                near_in(&components, component),
                format!(
                    "neither components.gas nor an open script declares the component [{component}]"
                ),
                needs_more || !the_mod.open_kinds.contains(&AssetKind::SCRIPT),
            ),
            (None, field) => {
                let field = field.as_ref()?;
                let message = format!(
                    "{field} stands outside every component, where it does nothing{}",
                    homes(field).unwrap_or_default()
                );
                (field, near_in(&Names::new(TEMPLATE_KEYS), field), message, false)
            }
        };
        let is_a_slip = near
            .as_ref()
            .is_some_and(|(_, likeness)| *likeness == Likeness::Sure || !could_be_declared);
        let kind = if could_be_declared && near.is_none() {
            FindingKind::Unchecked
        } else {
            FindingKind::Unknown
        };
        let found = the_mod.finding(kind, name, Place { file, line: Some(line) }, message);
        let found = Finding { cause: format!("{component:?} {field:?}"), ..found.suggesting(near) };
        Some(if kind == FindingKind::Unknown && !is_a_slip { found.into_a_doubt() } else { found })
    };
    findings.extend(undeclared.into_iter().filter_map(finding));
    findings
}
