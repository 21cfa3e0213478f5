//! Checks the draw keys that people type against the meshes that are open.

use super::model::HERO_PREFIX;
use super::syntax::{DrawKey, Reorder};
use super::view::Edits;
use super::{Machine, View};
use crate::disk;
use crate::sources::Problems;
use anyhow::{Result, ensure};

fn keys_of(edits: &Edits) -> Vec<DrawKey> {
    let moved = edits.order.iter().flat_map(|reorder| match reorder {
        Reorder::Within(part, subsets) => {
            subsets.0.iter().map(|&subset| DrawKey::new(part, subset)).collect()
        }
        Reorder::Before(key, other) | Reorder::After(key, other) => {
            vec![key.clone(), other.clone()]
        }
    });
    edits
        .hide
        .iter()
        .chain(&edits.show)
        .chain(edits.textures.keys())
        .cloned()
        .chain(moved)
        .collect()
}

impl Machine {
    /// Checks a `MESH:SUBSET`, and spells it as frames do.
    pub fn checked_key(&self, view: &View, key: &DrawKey) -> Result<DrawKey> {
        let (name, count) = if let Some(model) = &view.model {
            let mesh = self.find_mesh(model)?;
            ensure!(
                self.find_mesh(&key.part)? == mesh,
                "{key} is not part of the model {}",
                mesh.name
            );
            (self.name_of(&mesh), mesh.subsets.len())
        } else if let Some(crops) = self.file.crops.iter().find(|crops| crops.name == key.part) {
            (crops.name.clone(), crops.quads.len())
        } else {
            let part = self.need_part(&key.part)?;
            (
                part.spec.name.clone(),
                part.mesh.as_ref().map_or(usize::MAX, |mesh| mesh.subsets.len()),
            )
        };
        ensure!(
            key.subset < count,
            "{name} has no subset {}; it has {count}, counted from 0",
            key.subset
        );
        Ok(DrawKey::new(&name, key.subset))
    }

    /// A warning and no error, since which subsets exist depends on the sources.
    pub(super) fn note_idle_edits(&self, problems: &mut Problems) {
        for row in self.file.rows() {
            for key in keys_of(&row.edits).iter().filter(|key| !key.part.starts_with(HERO_PREFIX)) {
                let cause = match self.checked_key(&View::default(), key) {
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
