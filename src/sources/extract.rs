//! Writes files out of the sources, never outside the chosen folder and never over a file unasked.

use super::{FileId, Progress, Sources};
use crate::disk;
use crate::formats::tank::{Checksum, Unpacker};
use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

#[derive(Debug, Default, Serialize)]
pub struct Extraction {
    pub written: usize,
    pub bytes: u64,
    /// Files that were there already and were left alone.
    pub kept: Vec<String>,
    /// Files that were not written, or were written with a bad CRC.
    pub damaged: Vec<String>,
}

/// The same rules on every system, so that a tank extracts alike everywhere.
fn is_safe(part: &str) -> bool {
    let device = part.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_device = matches!(
        device.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'1'..=b'9']
            | [b'L', b'P', b'T', b'1'..=b'9']
    );
    // Windows drops trailing dots and spaces, which turns ".. " into "..".
    let is_dots = part.trim_end_matches(['.', ' ']).is_empty();
    !is_device && !is_dots && !part.contains(|c: char| c.is_control() || matches!(c, '\\' | ':'))
}

/// Makes `inside` below `root`, refusing to pass through a link that could lead out of it.
fn make_folder(root: &Path, inside: &str) -> Result<PathBuf> {
    let mut folder = root.to_owned();
    for part in inside.split('/').skip(1) {
        ensure!(is_safe(part), "its path is not safe to write");
        folder.push(part);
        match fs::create_dir(&folder) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                ensure!(
                    folder.symlink_metadata()?.is_dir(),
                    "{} is a link or a file",
                    folder.display()
                );
            }
            other => other?,
        }
    }
    Ok(folder)
}

/// Where a file lies until it is whole. The name is always the same, so a later run clears it away.
fn unfinished(path: &Path) -> PathBuf {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    path.with_file_name(format!(".siegescope-{:x}.part", Sha256::digest(name)))
}

/// `None` if the file exists and may not be replaced.
fn write(
    sources: &Sources,
    id: FileId,
    to: &Path,
    overwrite: bool,
    unpacker: &mut Unpacker,
) -> Result<Option<Checksum>> {
    let is_there = to.symlink_metadata().is_ok();
    if is_there && !overwrite {
        return Ok(None);
    }
    let part = tempfile::TempPath::try_from_path(unfinished(to))?;
    let mut file = File::create_new(&part)
        .or_else(|_| fs::remove_file(&part).and_then(|()| File::create_new(&part)))?;
    let checksum = sources.copy(id, unpacker, &mut file)?;
    if let Some(time) = sources.modified(id) {
        // Not every disk can hold every date.
        _ = file.set_modified(time);
    }
    drop(file);
    if is_there {
        disk::inputs::refuse_to_replace(to)?;
        part.persist(to)?;
        return Ok(Some(checksum));
    }
    match part.persist_noclobber(to) {
        Ok(()) => Ok(Some(checksum)),
        Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => Ok(None),
        Err(failed) => Err(failed.error.into()),
    }
}

pub fn extract(
    sources: &Sources,
    files: &[FileId],
    root: &Path,
    overwrite: bool,
    progress: &Progress,
) -> Result<Extraction> {
    fs::create_dir_all(root).with_context(|| format!("cannot make {}", root.display()))?;
    progress.begin(files.iter().map(|&id| sources.size(id) + 1).sum());
    let split = |id| sources.path(id).rsplit_once('/').unwrap_or_default();
    let mut folders = HashMap::new();
    for &id in files {
        folders.entry(split(id).0).or_insert_with_key(|inside| make_folder(root, inside));
    }
    let one = |unpacker: &mut Unpacker, &id: &FileId| -> Result<Option<Checksum>> {
        ensure!(!progress.is_cancelled(), "cancelled");
        progress.advance(sources.size(id) + 1);
        let (inside, name) = split(id);
        ensure!(
            is_safe(name) && !sources.entry(id).is_some_and(|e| e.odd_name),
            "its name is not safe to write"
        );
        match &folders[inside] {
            Ok(folder) => write(sources, id, &folder.join(name), overwrite, unpacker),
            Err(error) => bail!("{error:#}"),
        }
    };
    let outcomes: Vec<_> =
        files.par_iter().with_max_len(64).map_init(Unpacker::default, one).collect();
    ensure!(!progress.is_cancelled(), "extraction was cancelled");
    let mut report = Extraction::default();
    for (&id, outcome) in files.iter().zip(outcomes) {
        match outcome {
            Ok(None) => report.kept.push(sources.path(id).to_owned()),
            Ok(Some(checksum)) => {
                report.written += 1;
                report.bytes += sources.size(id);
                report.damaged.extend(
                    checksum.complaint().map(|why| format!("{}: {why}", sources.describe(id))),
                );
            }
            Err(error) => report.damaged.push(format!("{}: {error:#}", sources.describe(id))),
        }
    }
    Ok(report)
}
