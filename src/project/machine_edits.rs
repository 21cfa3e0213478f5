//! Writes the user's edits into a machine file, keeping its comments and layout.

use super::overrides::{Overrides, Scope};
use crate::machine::file::{self, MachineFile};
use anyhow::{Context, Result};
use serde::Serialize;
use toml_edit::{DocumentMut, Item, Table, value};

fn tables<'a>(
    document: &'a mut DocumentMut,
    key: &str,
) -> impl Iterator<Item = &'a mut Table> + use<'a> {
    document
        .get_mut(key)
        .and_then(Item::as_array_of_tables_mut)
        .into_iter()
        .flat_map(|list| list.iter_mut())
}

/// The file's text with each row's edits, and the sounds, state names and variant choices.
pub fn with_overrides(file: &MachineFile, overrides: &Overrides) -> Result<String> {
    let mut document: DocumentMut = file.text.parse()?;
    for (key, rows) in [("screen", &file.screens), ("transition", &file.transitions)] {
        anyhow::ensure!(
            tables(&mut document, key).count() == rows.len(),
            "write each {key} as a [[{key}]] table"
        );
        for (table, row) in tables(&mut document, key).zip(rows) {
            let id = row.id();
            let mut edits = row.edits.clone();
            for later in overrides.edits_for(&Scope::Row(id.clone())) {
                edits.merge(later);
            }
            if edits != row.edits {
                table["edits"] = value(edits.serialize(toml_edit::ser::ValueSerializer::new())?);
            }
            if let Some(name) = overrides.names.get(&id) {
                table["name"] = value(name);
            }
            if let Some(pick) = overrides.sounds.get(&id) {
                table["sound"] =
                    value(pick.name.strip_prefix(&file.prefixes.sound).unwrap_or(&pick.name));
                table["sound_shift"] = value((f64::from(pick.shift.0) * 1000.0).round() / 1000.0);
            }
        }
    }
    for (table, variant) in tables(&mut document, "variant").zip(&file.variants) {
        if let Some(picked) = overrides.variants.get(&variant.name) {
            let mut choices = variant.choices.clone();
            choices.sort_by_key(|choice| choice != picked);
            table["choices"] = value(choices.iter().collect::<toml_edit::Array>());
        }
    }
    document["version"] = value(i64::from(file::VERSION));
    let text = document.to_string();
    MachineFile::parse(&text).context("the edited machine would not load")?;
    Ok(text)
}
