//! Writes a set of files so that a failure leaves none of them half written.

use super::outputs;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

const PREFIX: &str = ".siegescope-unfinished-";
const LOCK: &str = "lock";

/// Removes the hidden folders of runs that were killed. Failing to is harmless.
fn sweep(folder: &Path) {
    for path in folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        // A lock file that is still empty is about to be locked.
        let is_abandoned = |lock: File| {
            lock.metadata().is_ok_and(|file| file.len() > 0) && lock.try_lock().is_ok()
        };
        if super::file_name(&path).starts_with(PREFIX)
            && path.join(LOCK).is_file()
            && File::open(path.join(LOCK)).is_ok_and(is_abandoned)
        {
            _ = fs::remove_dir_all(path);
        }
    }
}

/// Files gathered in a hidden folder, which goes when this is dropped.
pub struct Staging {
    /// Held for as long as this runs. First, since Windows removes no folder with a file open.
    _lock: File,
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
            sweep(near);
            sweep(super::folder_of(near));
            let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(near)?;
            let mut lock = File::create(folder.path().join(LOCK))?;
            if lock.try_lock().is_ok() {
                lock.write_all(b"locked")?;
            }
            Ok((folder, lock))
        };
        let (folder, lock) =
            make().with_context(|| format!("cannot write into {}", destination.display()))?;
        Ok(Self { _lock: lock, folder, destination })
    }

    fn files(&self) -> PathBuf {
        self.folder.path().join("files")
    }

    /// `name` is relative, with `/` between its steps.
    pub fn add(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.files().join(name);
        let write =
            || fs::create_dir_all(super::folder_of(&path)).and_then(|()| fs::write(&path, bytes));
        write().with_context(|| format!("cannot save {}", self.destination.join(name).display()))
    }

    /// Moves everything into place, `last` last. It replaces nothing unless `replaces`.
    pub fn finish(self, last: &str, replaces: bool) -> Result<()> {
        let mut names = Vec::new();
        for entry in walkdir::WalkDir::new(self.files()) {
            let entry = entry?;
            if entry.file_type().is_file() {
                names.push(entry.path().strip_prefix(self.files())?.to_owned());
            }
        }
        names.sort_by_key(|name| name == Path::new(last));
        for to in names.iter().map(|name| self.destination.join(name)) {
            ensure!(
                !to.exists() || (replaces && to.is_file()),
                "{} is in the way; choose an empty folder",
                to.display()
            );
            let is_read_only = to.metadata().is_ok_and(|old| old.permissions().readonly());
            ensure!(!is_read_only, "cannot save {}: it is read-only", to.display());
            super::inputs::refuse_to_replace(&to)?;
        }
        for name in &names {
            outputs::make_way_for(&self.files().join(name), &self.destination.join(name))?;
        }
        for name in names {
            let to = self.destination.join(&name);
            let rename = || {
                fs::create_dir_all(super::folder_of(&to))
                    .and_then(|()| fs::rename(self.files().join(&name), &to))
            };
            rename().with_context(|| format!("cannot save {}", to.display()))?;
            outputs::record(&to);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_read_only_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes.md");
        fs::write(&path, "mine").unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        let staging = Staging::new(folder.path()).unwrap();
        staging.add("notes.md", b"a report").unwrap();
        assert!(
            staging.finish("notes.md", true).unwrap_err().to_string().ends_with("it is read-only")
        );
        assert_eq!(fs::read(path).unwrap(), b"mine");
    }

    #[test]
    fn the_next_export_removes_what_a_killed_one_left_but_not_what_a_running_one_has() {
        let folder = tempfile::tempdir().unwrap();
        let bundle = folder.path().join("bundle");
        let [killed, running] = [(); 2].map(|()| Staging::new(&bundle).unwrap());
        killed.add("half.png", b"half").unwrap();
        running.add("whole.png", b"whole").unwrap();
        let left = killed.folder.keep();
        drop(killed._lock);
        assert!(left.exists());
        drop(Staging::new(&bundle).unwrap());
        assert!(!left.exists());
        running.finish("whole.png", false).unwrap();
        assert_eq!(fs::read(bundle.join("whole.png")).unwrap(), b"whole");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
