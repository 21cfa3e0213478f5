//! Packs a loose folder into a tank, and says what it left out.

use crate::disk;
use crate::formats::tank::{Label, Storage, TankWriter};
use crate::formats::{Kind, lfs};
use crate::sources::Progress;
use crate::sources::game::top_of_mod;
use anyhow::{Context, Result};
use serde::Serialize;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// What the game's own tool gives a mod.
pub const MOD_PRIORITY: u32 = 0x4000;

#[derive(Default, Serialize)]
pub struct Packing {
    pub written: usize,
    pub left_out: Vec<LeftOut>,
}

#[derive(Serialize)]
pub struct LeftOut {
    pub path: String,
    pub cause: String,
}

impl Packing {
    fn leave_out(&mut self, path: &Path, cause: impl ToString) {
        self.left_out.push(LeftOut { path: path.display().to_string(), cause: cause.to_string() });
    }

    /// The files to pack, by their path in the tank.
    fn choose(&mut self, folder: &Path) -> BTreeMap<String, PathBuf> {
        let mut chosen = BTreeMap::<String, PathBuf>::new();
        let mut walker = walkdir::WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        while let Some(entry) = walker.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.leave_out(error.path().unwrap_or(folder), &error);
                    continue;
                }
            };
            let path = entry.path();
            let name = entry.file_name().to_string_lossy();
            let parts = path.strip_prefix(folder).unwrap_or(path).iter();
            let inside = parts.map(|part| format!("/{}", part.to_string_lossy().to_lowercase()));
            match chosen.entry(inside.collect()) {
                _ if name.starts_with('.') => {
                    self.leave_out(path, "it is hidden");
                    if entry.file_type().is_dir() {
                        walker.skip_current_dir();
                    }
                }
                _ if entry.file_type().is_dir() => {}
                _ if !entry.file_type().is_file() => {
                    self.leave_out(path, "it is not an ordinary file")
                }
                _ if Kind::of(&name) == Kind::Tank => {
                    self.leave_out(path, "the game reads no tank inside a tank")
                }
                Entry::Occupied(twin) => self.leave_out(
                    path,
                    format!("its name differs only in case from {}", twin.get().display()),
                ),
                Entry::Vacant(place) => _ = place.insert(path.into()),
            }
        }
        chosen
    }
}

pub fn pack(folder: &Path, to: &Path, priority: u32, progress: &Progress) -> Result<Packing> {
    let mut report = Packing::default();
    let files = report.choose(&top_of_mod(folder));
    progress.begin(files.len() as u64);
    disk::replace_with(to, |file| {
        let mut tank = TankWriter::new(std::io::BufWriter::new(file))?;
        for (inside, path) in &files {
            match disk::read(path) {
                Err(error) if error.is::<lfs::Pointer>() => report.leave_out(path, lfs::Pointer),
                bytes => {
                    let modified = path.metadata().and_then(|file| file.modified()).ok();
                    tank.add_dated(inside, &bytes?, Storage::ZLIB, modified)
                        .with_context(|| path.display().to_string())?;
                    report.written += 1;
                }
            }
            progress.advance(1);
            anyhow::ensure!(!progress.is_cancelled(), "packing was stopped");
        }
        let title = &disk::file_name(&disk::absolute(folder));
        Ok(tank.finish(&Label { title, priority, built: Some(SystemTime::now()) }).map(drop)?)
    })?;
    Ok(report)
}
