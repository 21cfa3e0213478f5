//! The one rule for an output that exists already: unless it is just as Siegescope last wrote it,
//! it may hold somebody's work, and a copy is kept beside it.

use super::inputs;
use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The copies that were kept, for the front end to tell of.
static BACKUPS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn hash(path: &Path) -> Option<String> {
    let mut hasher = Sha256::new();
    let mut file = File::open(path.is_file().then_some(path)?).ok()?;
    std::io::copy(&mut file, &mut hasher).ok()?;
    Some(format!("{:x}", hasher.finalize()))
}

/// The file in the cache that holds an output's hash. Losing it costs only a needless copy.
fn record_of(path: &Path) -> Option<PathBuf> {
    let name = Sha256::digest(path.canonicalize().ok()?.as_os_str().as_encoded_bytes());
    Some(super::cache_folder().join("outputs-1").join(format!("{name:x}")))
}

pub(super) fn record(path: &Path) {
    if let Some((record, hash)) = record_of(path).zip(hash(path)) {
        _ = fs::create_dir_all(super::folder_of(&record)).and_then(|()| fs::write(record, hash));
    }
}

/// Copies a file to beside itself, never over an earlier copy, and not if an equal one is there.
pub fn back_up(path: &Path) -> Result<PathBuf> {
    let content = hash(path);
    let numbered = (2..).map(|number| format!("{number}.bak"));
    let mut names =
        ["bak".into()].into_iter().chain(numbered).map(|end| path.with_added_extension(end));
    let is_taken = |name: &PathBuf| name.symlink_metadata().is_ok();
    let backup = names
        .find(|name| !is_taken(name) || (content.is_some() && hash(name) == content))
        .unwrap_or_default();
    if !is_taken(&backup) {
        super::replace_with(&backup, |copy| {
            Ok(std::io::copy(&mut File::open(path)?, copy).map(drop)?)
        })
        .with_context(|| format!("cannot keep a copy of {}", path.display()))?;
        BACKUPS.lock().push(backup.clone());
    }
    Ok(backup)
}

/// Those made since this was last asked.
pub fn take_backups() -> Vec<PathBuf> {
    std::mem::take(&mut BACKUPS.lock())
}

/// Call before `path` gets the content that has this hash.
fn keep_unless_ours(path: &Path, new: Option<String>) -> Result<()> {
    let may_be_replaced = path
        .metadata()
        .is_ok_and(|old| old.is_file() && old.len() > 0 && !old.permissions().readonly());
    if !may_be_replaced {
        return Ok(());
    }
    let old = hash(path);
    let recorded = record_of(path).and_then(|record| fs::read_to_string(record).ok());
    if old.is_none() || (old != new && old != recorded) {
        back_up(path)?;
    }
    Ok(())
}

/// Call before the file `new` is moved over `path`.
pub(super) fn make_way_for(new: &Path, path: &Path) -> Result<()> {
    if path.exists() { keep_unless_ours(path, hash(new)) } else { Ok(()) }
}

/// Writes a result to where the user asked.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    inputs::refuse_to_replace(path).with_context(|| format!("cannot save {}", path.display()))?;
    keep_unless_ours(path, Some(format!("{:x}", Sha256::digest(bytes))))?;
    super::save(path, bytes)?;
    record(path);
    Ok(())
}

/// As [`write()`], but refuses a name that promises another format than `extension`.
pub fn write_as(path: &Path, extension: &str, bytes: &[u8]) -> Result<()> {
    const FORMATS: [&str; 13] = [
        "png", "jpg", "jpeg", "gif", "bmp", "webp", "tga", "dds", "raw", "glb", "gltf", "obj",
        "fbx",
    ];
    let named = path.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(
        named == extension || !FORMATS.iter().any(|format| named == *format),
        "cannot save {}: only {} is written here, so end the name in .{extension}",
        path.display(),
        extension.to_uppercase()
    );
    write(path, bytes)
}
