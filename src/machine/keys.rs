//! Checks the draw keys that people type against the meshes that are open.

use super::Machine;
use crate::disk;
use crate::scene::{DrawKey, PartKey};
use crate::sources::Problems;
use anyhow::Result;

impl Machine {
    /// What the machine file says that a draw is.
    pub fn role_of(&self, key: &DrawKey) -> Option<&str> {
        self.part_of(&key.part)?.spec.roles.get(key.subset).map(String::as_str)
    }

    /// Such as `leftside:4 (socket gears)`.
    pub fn title_of(&self, key: &DrawKey) -> String {
        self.role_of(key).map_or_else(|| key.to_string(), |role| format!("{key} ({role})"))
    }

    /// Checks a `MESH:SUBSET`, and spells it as frames do.
    pub fn checked_key(&self, key: &DrawKey) -> Result<DrawKey> {
        let Some(piece) = key.part.piece_name() else { return Ok(key.clone()) };
        let (name, count) =
            if let Some(crops) = self.file.crops.iter().find(|crops| crops.name == piece) {
                (crops.name.clone(), crops.quads.len())
            } else {
                let part = self.need_part(piece)?;
                (
                    part.spec.name.clone(),
                    part.mesh.as_ref().map_or(usize::MAX, |mesh| mesh.subsets.len()),
                )
            };
        PartKey::Piece(name).checked_draw(key.subset, count)
    }

    pub(super) fn note_idle_edits(&self, problems: &mut Problems) {
        let rows = self.file.rows().map(|row| (&row.edits, row.offset(), row.id().to_string()));
        for (edits, start, place) in rows.chain([(&self.file.edits, 0, "every screen".into())]) {
            for key in &edits.keys() {
                let Some(cause) = key.why_idle(self.checked_key(key)) else { continue };
                let text = &self.file.text;
                let within = text.get(start..).and_then(|rest| rest.find("edits")).unwrap_or(0);
                let line = disk::line_at(text, start + within);
                problems.warn(format!("the machine file, line {line}: the edit of {key} on {place} does nothing: {cause}"));
            }
        }
    }
}
