//! Judges the components and fields that nothing declares.

use super::near::{Likeness, Names, Vocabulary};
use super::scope::Mod;
use super::{Finding, FindingKind};
use crate::content::references::AssetKind;
use crate::content::schema::{TEMPLATE_KEYS, Undeclared};
use crate::sources::{FileId, Place};

/// `needs_more` says that a source that is not open may declare them.
pub fn judge(
    the_mod: &Mod,
    undeclared: Vec<(FileId, Undeclared)>,
    needs_more: bool,
) -> Vec<Finding> {
    let Some(schema) = &the_mod.schema else { return Vec::new() };
    let components = Names::new(schema.components.keys().map(String::as_str));
    let fields_of =
        |component: &str| schema.components.get(component).into_iter().flatten().flatten();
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
            let homes = schema
                .components
                .iter()
                .filter(|(_, fields)| fields.as_ref().is_some_and(|fields| fields.contains(field)));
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
                format!("neither components.gas nor a script declares the component [{component}]"),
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
        let kind = if could_be_declared && !is_a_slip {
            FindingKind::Unchecked
        } else {
            FindingKind::Unknown
        };
        let found = the_mod.finding(kind, name, Place { file, line: Some(line) }, message);
        let found = Finding {
            cause: format!("{component:?} {field:?}"),
            ..found.suggesting(near.map(|(near, _)| near))
        };
        Some(if kind == FindingKind::Unknown && !is_a_slip { found.into_a_doubt() } else { found })
    };
    undeclared.into_iter().filter_map(finding).collect()
}
