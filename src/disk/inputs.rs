//! Keeps a command from writing over a file that it was given or has read. Every read and write
//! passes through this module's parent, so no command has to remember to ask.

use anyhow::{Result, bail};
use parking_lot::{Mutex, MutexGuard};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Unset in the window, where saving a file that is open is the point.
static INPUTS: OnceLock<Mutex<BTreeSet<PathBuf>>> = OnceLock::new();

fn inputs() -> Option<MutexGuard<'static, BTreeSet<PathBuf>>> {
    Some(INPUTS.get()?.lock())
}

/// From now on, for the whole process.
pub fn protect() {
    INPUTS.get_or_init(Mutex::default);
}

pub fn add(path: &Path) {
    if let Some(mut inputs) = inputs().filter(|inputs| !inputs.contains(path)) {
        inputs.insert(path.into());
    }
}

/// For a file that was read in order to replace it.
pub fn forget(path: &Path) {
    if let Some(mut inputs) = inputs() {
        inputs.retain(|input| input != path && !super::is_same_file(input, path));
    }
}

/// Files are compared and not their names, so links and other spellings are caught too.
pub fn refuse_to_replace(output: &Path) -> Result<()> {
    let Some(inputs) = inputs().filter(|_| output.is_file()) else { return Ok(()) };
    refuse_among(inputs.iter().map(PathBuf::as_path), output)
}

pub fn refuse_among<'a>(mut inputs: impl Iterator<Item = &'a Path>, output: &Path) -> Result<()> {
    match inputs.find(|input| super::is_same_file(input, output)) {
        Some(input) => bail!(
            "it would replace {}, which this command reads; choose another name",
            input.display()
        ),
        None => Ok(()),
    }
}
