//! Writes the user's edits into a machine file, keeping its comments and layout.

mod recorded;

use super::overrides::{Overrides, Scope};
use super::view::View;
use crate::disk::is_default;
use crate::machine::file::{self, MachineFile};
use crate::machine::{Machine, RowId};
use crate::scene::edits::Edits;
use anyhow::{Context, Result};
use serde::Serialize;
use toml_edit::{DocumentMut, Item, Table, TableLike, value};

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

/// A table of its own at the end of the file, where none is yet.
fn section<'a>(document: &'a mut DocumentMut, key: &str) -> &'a mut Item {
    document.entry(key).or_insert(toml_edit::table())
}

fn inline(data: &impl Serialize) -> Result<Item> {
    Ok(value(data.serialize(toml_edit::ser::ValueSerializer::new())?))
}

fn to_thousandths(number: f32) -> f64 {
    crate::units::rounded(number, 3)
}

fn put_edits(holder: &mut dyn TableLike, key: &str, edits: &Edits) -> Result<()> {
    if is_default(edits) {
        holder.remove(key);
    } else {
        holder.insert(key, inline(edits)?);
    }
    Ok(())
}

/// A machine file that is being changed.
struct Editor<'a> {
    file: &'a MachineFile,
    document: DocumentMut,
}

impl<'a> Editor<'a> {
    fn new(file: &'a MachineFile) -> Result<Self> {
        let mut editor = Self { file, document: file.text.parse()? };
        for name in &file.migrated {
            for scope in [Scope::Object(name.clone()), Scope::Interface(name.clone())] {
                editor.set_edits(&scope, &scope.saved_in(file).cloned().unwrap_or_default())?;
            }
        }
        Ok(editor)
    }

    /// None if the file has no such row.
    fn row(&mut self, id: &RowId) -> Result<Option<&mut Table>> {
        for (key, rows) in [("screen", &self.file.screens), ("transition", &self.file.transitions)]
        {
            if let Some(index) = rows.iter().position(|row| row.id() == *id) {
                let table = tables(&mut self.document, key).nth(index);
                return table
                    .map(Some)
                    .with_context(|| format!("write each {key} as a [[{key}]] table"));
            }
        }
        Ok(None)
    }

    fn set_edits(&mut self, scope: &Scope, edits: &Edits) -> Result<()> {
        let (table, name) = match scope {
            Scope::Everywhere => return put_edits(self.document.as_table_mut(), "edits", edits),
            Scope::Row(id) => {
                return self.row(id)?.map_or(Ok(()), |row| put_edits(row, "edits", edits));
            }
            Scope::Object(name) => ("objects", name),
            Scope::Interface(name) => ("interface_edits", name),
        };
        let holder = section(&mut self.document, table).as_table_like_mut();
        put_edits(holder.with_context(|| format!("{table} is not a table"))?, name, edits)
    }

    fn change_edits(&mut self, scope: &Scope, change: impl FnOnce(&mut Edits)) -> Result<()> {
        let old = scope.saved_in(self.file).cloned().unwrap_or_default();
        let mut new = old.clone();
        change(&mut new);
        if new == old { Ok(()) } else { self.set_edits(scope, &new) }
    }

    fn add_edits(&mut self, overrides: &Overrides) -> Result<()> {
        self.change_edits(&Scope::Everywhere, |edits| edits.merge(&overrides.edits))?;
        for scope in overrides.scopes_with(self.file) {
            self.change_edits(&scope, |edits| {
                edits.yield_to(&overrides.edits);
                if let Some(unsaved) = overrides.edits_of(&scope) {
                    edits.merge(unsaved);
                }
            })?;
        }
        Ok(())
    }

    fn add_choices(&mut self, overrides: &Overrides) -> Result<()> {
        let file = self.file;
        for (id, name) in &overrides.names {
            if let Some(table) = self.row(id)? {
                table["name"] = value(name);
            }
        }
        for (id, pick) in &overrides.sounds {
            if let Some(table) = self.row(id)? {
                table["sound"] =
                    value(pick.name.strip_prefix(&file.prefixes.sound).unwrap_or(&pick.name));
                table["sound_shift"] = value(to_thousandths(pick.shift.0));
                match pick.basis {
                    Some(basis) => table["sound_basis"] = inline(&basis)?,
                    None => _ = table.remove("sound_basis"),
                }
            }
        }
        for (clip, pick) in &overrides.clip_sounds {
            let entry = &mut section(&mut self.document, "clip_sounds")[clip];
            *entry = inline(pick)?;
            entry["shift"] = value(to_thousandths(pick.shift.0));
        }
        for (index, variant) in file.variants.iter().enumerate() {
            if let Some(picked) = overrides.variants.get(&variant.name) {
                let table = tables(&mut self.document, "variant")
                    .nth(index)
                    .context("write each variant as a [[variant]] table")?;
                let mut choices = variant.choices.clone();
                choices.sort_by_key(|choice| choice != picked);
                table["choices"] = value(choices.iter().collect::<toml_edit::Array>());
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<String> {
        self.document["version"] = value(i64::from(file::VERSION));
        let text = self.document.to_string();
        MachineFile::parse(&text).context("the edited machine would not load")?;
        Ok(text)
    }
}

/// The file's text with all of a view's unsaved work. `done_on` is the machine that the work
/// was done on, whose file is not this one if somebody else has saved since.
pub fn with_work(file: &MachineFile, view: &View, done_on: &Machine) -> Result<String> {
    let begun_on = &done_on.file.projection;
    let art = view.overrides.has_evidence().then(|| done_on.art());
    // A file has one `measured_on`, so new evidence ends that of other art.
    let withdrawn = art.clone().map(|art| file.withdrawn_for(|| art)).transpose()?.flatten();
    let file = withdrawn.as_ref().unwrap_or(file);
    let with_new_rows = recorded::with_new_transitions(file, &view.overrides)?;
    let mut editor = Editor::new(with_new_rows.as_ref().unwrap_or(file))?;
    if let Some(art) = art {
        editor.document["measured_on"] = value(art);
    }
    editor.add_recorded(&view.overrides)?;
    editor.add_edits(&view.overrides)?;
    editor.add_choices(&view.overrides)?;
    let options = view.menu_options();
    if let Some(scale) = options.scale.filter(|&scale| scale != begun_on.scale) {
        section(&mut editor.document, "projection")["scale"] = value(to_thousandths(scale));
    }
    for (key, now, before) in
        [("lit", options.lit, begun_on.lit), ("depth", options.depth, begun_on.depth)]
    {
        if now != before {
            section(&mut editor.document, "projection")[key] = value(now);
        }
    }
    editor.finish()
}

/// The file's text without a change that was saved in it.
pub fn without(file: &MachineFile, change: &Overrides) -> Result<String> {
    let mut editor = Editor::new(file)?;
    for scope in [Scope::Everywhere].into_iter().chain(change.scopes_with(file)) {
        if let Some(unwanted) = change.edits_of(&scope) {
            editor.change_edits(&scope, |edits| edits.remove(unwanted))?;
        }
    }
    if let Some(sounds) = editor.document.get_mut("clip_sounds").and_then(Item::as_table_like_mut) {
        for clip in change.clip_sounds.keys() {
            _ = sounds.remove(clip);
        }
    }
    editor.finish()
}
