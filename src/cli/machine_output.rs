//! The machine file that `match -o` adds its changes to.

use crate::disk::{self, inputs, outputs};
use crate::machine::Machine;
use crate::machine::file::MachineFile;
use crate::project::{View, machine_edits};
use crate::sources::Problems;
use anyhow::{Context, Result};
use std::path::Path;

/// None if there is nothing to add to. Another program may be writing it too, so it is read anew.
pub fn existing(path: &Path) -> Result<Option<MachineFile>> {
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
        return Ok(None);
    }
    let file = MachineFile::load(Some(path));
    file.map(Some)
        .context("-o adds to the machine file that is there; mend it, or choose another name")
}

/// `matched_with` is what the changes were found on: the file that is there, if one is.
pub fn write(
    path: &Path,
    view: &View,
    matched_with: &Machine,

    problems: &mut Problems,
) -> Result<()> {
    let existing = existing(path)?;
    let base = existing.as_ref().unwrap_or(&matched_with.file);
    let mut view = view.clone();
    for (id, edits) in &mut view.overrides.rows {
        match base.row(id) {
            // Or each run on the same screenshot would add the same moves again.
            Some(row) if row.edits.order.ends_with(&edits.order) => edits.order.clear(),
            Some(_) => {}
            None => problems
                .warn(format!("{} has no {id}, so its changes are not written", path.display())),
        }
    }
    let text = machine_edits::with_work(base, &view, matched_with)?;
    if existing.as_ref().is_some_and(|old| old.text != text) {
        outputs::back_up(path)?;
    }
    inputs::forget(path);
    outputs::write_as(path, "toml", disk::with_line_ends_of(path, &text).as_bytes())?;
    // Or `--save-view` could write over it.
    inputs::add(path);
    Ok(())
}
