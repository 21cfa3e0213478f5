//! Writes a set of files so that a failure leaves none of them half written.

use super::outputs;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// Files gathered in a hidden folder, which goes when this is dropped.
pub struct Staging {
    folder: tempfile::TempDir,
    destination: PathBuf,
}

impl Staging {
    pub fn new(destination: &Path) -> Result<Self> {
        let destination = super::absolute(destination);
        let make = || {
            ensure!(!destination.is_file(), "it is a file, not a folder");
            // On the same disk, so that finishing only renames.
            let near = destination
                .ancestors()
                .find(|folder| folder.is_dir())
                .context("no folder above it exists")?;
            Ok(tempfile::Builder::new().prefix(".siegescope-").tempdir_in(near)?)
        };
        let folder =
            make().with_context(|| format!("cannot write into {}", destination.display()))?;
        Ok(Self { folder, destination })
    }

    /// `name` is relative, with `/` between its steps.
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.folder.path().join(name);
        let write =
            || fs::create_dir_all(super::folder_of(&path)).and_then(|()| fs::write(&path, bytes));
        write().with_context(|| format!("cannot save {}", self.destination.join(name).display()))
    }

    /// Moves everything into place, `last` last. It replaces nothing unless `replaces`.
    pub fn finish(self, last: &str, replaces: bool) -> Result<()> {
        let mut names = Vec::new();
        for entry in walkdir::WalkDir::new(self.folder.path()) {
            let entry = entry?;
            if entry.file_type().is_file() {
                names.push(entry.path().strip_prefix(self.folder.path())?.to_owned());
            }
        }
        names.sort_by_key(|name| name == Path::new(last));
        for to in names.iter().map(|name| self.destination.join(name)) {
            ensure!(
                !to.exists() || (replaces && to.is_file()),
                "{} is in the way; choose an empty folder",
                to.display()
            );
            super::inputs::refuse_to_replace(&to)?;
        }
        for name in &names {
            outputs::make_way_for(&self.folder.path().join(name), &self.destination.join(name))?;
        }
        for name in names {
            let to = self.destination.join(&name);
            let rename = || {
                fs::create_dir_all(super::folder_of(&to))
                    .and_then(|()| fs::rename(self.folder.path().join(&name), &to))
            };
            rename().with_context(|| format!("cannot save {}", to.display()))?;
            outputs::record(&to);
        }
        Ok(())
    }
}
