//! Uses in the menu's swap table and machine file.

use super::{Finder, Link, Use};
use crate::disk;
use crate::formats::gas::Document;
use crate::machine::file::Row;
use crate::machine::{Machine, RowId};
use crate::sources::Place;

const MACHINE_FILE: &str = "the machine file";

impl Finder<'_> {
    pub(super) fn in_swap_table(&self, machine: &Machine) -> Vec<Use> {
        let table = self
            .content
            .sources()
            .by_path(&machine.file.config.swaps)
            .and_then(|id| self.content.library.load::<Document>(id).ok());
        let Some((table, short)) =
            table.zip(self.name.strip_prefix(&machine.file.prefixes.texture.to_ascii_lowercase()))
        else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for (widget, state) in table
            .root
            .blocks
            .iter()
            .flat_map(|widget| widget.blocks.iter().map(move |state| (widget, state)))
        {
            for slot in
                state.attributes.iter().filter(|slot| slot.text().eq_ignore_ascii_case(short))
            {
                let role = format!("swap table: {}, slot {}", state.name, slot.key);
                found.push(self.at(
                    &widget.name,
                    &role,
                    Place { file: table.id, line: Some(slot.line) },
                    Link::Text,
                ));
            }
        }
        found
    }

    pub(super) fn in_machine_file(&self, machine: &Machine) -> Vec<Use> {
        let file = &machine.file;
        let mut found = Vec::new();
        let mut add = |name: &str, by: String, role: &str, offset: Option<usize>, link: Link| {
            if name.eq_ignore_ascii_case(self.name) {
                let line = offset.map(|offset| disk::line_at(&file.text, offset));
                found.push(Use {
                    by,
                    role: role.into(),
                    inherited_from: None,
                    file: MACHINE_FILE.into(),
                    line,
                    link,
                    place: None,
                });
            }
        };
        let start = RowId::Screen(file.start.get_ref().clone());
        let near = |name: &str| file.text.find(&format!("name = \"{name}\""));
        let texture = |short: &str| format!("{}{short}", file.prefixes.texture);
        for part in &machine.parts {
            let spec = &part.spec;
            let click = part
                .spec
                .click_sound
                .as_ref()
                .map(|name| machine.sound_name(name))
                .unwrap_or_default();
            for (name, role) in [
                (&part.mesh_name, "the part's mesh"),
                (&spec.template, "the part's template"),
                (&click, "the part's click"),
            ] {
                add(name, spec.name.clone(), role, near(&spec.name), Link::Row(start.clone()));
            }
            for (id, clip) in machine.clip_uses(part) {
                let row = id.as_ref().and_then(|id| file.row(id));
                add(
                    &clip,
                    id.as_ref().map_or("every row".into(), RowId::to_string),
                    &format!("poses {}", spec.name),
                    row.map(Row::offset),
                    Link::Row(id.unwrap_or_else(|| start.clone())),
                );
            }
        }
        for row in file.rows() {
            let mut of_row = |name: String, role: &str| {
                add(&name, row.id().to_string(), role, Some(row.offset()), Link::Row(row.id()))
            };
            if let Some(sound) = &row.sound {
                of_row(machine.sound_name(sound), "its sound");
            }
            for (key, name) in &row.edits.textures {
                of_row(name.clone(), &format!("an edit of {key}"));
            }
            for pass in row.all_passes() {
                if let Some(short) = &pass.texture {
                    of_row(texture(short), &format!("a pass of {}", pass.part));
                }
                let crops =
                    file.crops.iter().filter(|crops| pass.crops.as_ref() == Some(&crops.name));
                for crops in crops {
                    of_row(texture(&crops.texture), &format!("the label crops {}", crops.name));
                }
            }
        }
        found
    }
}
