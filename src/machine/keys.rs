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

    /// A warning and no error, since which subsets exist depends on the sources.
    pub(super) fn note_idle_edits(&self, problems: &mut Problems) {
        for row in self.file.rows() {
            for key in &row.edits.keys() {
                let cause = match self.checked_key(key) {
                    Ok(spelt) if spelt == *key => continue,
                    Ok(spelt) => format!("write it as {spelt}"),
                    Err(error) => error.to_string(),
                };
                let (text, start) = (&self.file.text, row.offset());
                let within = text.get(start..).and_then(|rest| rest.find("edits")).unwrap_or(0);
                let message = format!(
                    "the machine file, line {}: the edit of {key} on {} does nothing: {cause}",
                    disk::line_at(text, start + within),
                    row.id()
                );
                problems.warn(message);
            }
        }
    }
}
