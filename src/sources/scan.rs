//! Works out what a path is (a tank, a game, a loose folder, a single file) and opens it.

use super::game::{Game, LOOSE_FOLDERS, top_of_mod};
use super::places::matching_any;
use super::source::{LooseFile, Source, Tier};
use super::{Failure, Progress};
use crate::disk;
use crate::formats::{Kind, tank};
use anyhow::anyhow;
use rayon::prelude::*;
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

type Found = Result<Source, Failure>;

/// Far above an unpacked install; stops a slip such as opening the whole disk.
const MAX_LOOSE_FILES: usize = 1_000_000;

fn starts_like_a_tank(path: &Path) -> bool {
    let mut first = [0; 8];
    disk::open(path).is_ok_and(|mut file| file.read_exact(&mut first).is_ok())
        && tank::is_tank(&first)
}

fn walk(root: &Path, depth: usize, errors: &mut Vec<Found>, progress: &Progress) -> Vec<LooseFile> {
    walk_noting(root, depth, errors, &mut Vec::new(), progress)
}

/// The files under `root`, down to `depth`. What cannot be read goes into `errors`.
fn walk_noting(
    root: &Path,
    depth: usize,
    errors: &mut Vec<Found>,
    passed_over: &mut Vec<PathBuf>,
    progress: &Progress,
) -> Vec<LooseFile> {
    let walker = WalkDir::new(root).max_depth(depth).follow_links(true).into_iter();
    let is_read = |entry: &walkdir::DirEntry| {
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_ordinary = entry.file_type().is_file() || entry.file_type().is_dir();
        let is_read = entry.depth() == 0 || (is_ordinary && !is_hidden);
        passed_over.extend((!is_read).then(|| entry.path().into()));
        is_read
    };
    let visible = walker.filter_entry(is_read).take_while(|_| !progress.is_cancelled());
    let entries: Vec<_> = visible.take(2 * MAX_LOOSE_FILES).collect();
    let with_metadata = |entry: walkdir::Result<walkdir::DirEntry>| {
        entry.and_then(|entry| Ok((entry.metadata()?, entry)))
    };
    let mut files = Vec::new();
    for entry in entries.into_par_iter().map(with_metadata).collect::<Vec<_>>() {
        match entry {
            Err(error) => {
                let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                errors.push(Err(Failure::new(error.path().unwrap_or(root), anyhow!(cause))));
            }
            Ok(_) if files.len() == MAX_LOOSE_FILES => {
                let cause = format!("only its first {MAX_LOOSE_FILES} files are read");
                errors.push(Err(Failure::new(root, anyhow!(cause))));
                break;
            }
            Ok((metadata, entry)) if metadata.is_file() => {
                let inside = entry.path().strip_prefix(root).unwrap_or(entry.path());
                let path =
                    inside.iter().map(|part| format!("/{}", part.to_string_lossy())).collect();
                files.push(LooseFile {
                    path,
                    size: metadata.len(),
                    modified: metadata.modified().ok(),
                    on_disk: entry.into_path(),
                });
            }
            Ok(_) => {}
        }
    }
    files.par_sort_unstable_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
    files
}

fn single_file(path: &Path, metadata: &std::fs::Metadata, progress: &Progress) -> Vec<Found> {
    let file = LooseFile {
        path: format!("/{}", disk::file_name(path)),
        on_disk: path.into(),
        size: metadata.len(),
        modified: metadata.modified().ok(),
    };
    let folder = disk::folder_of(path);
    let mut beside = walk(folder, 1, &mut Vec::new(), progress);
    // GAS files come along for the textures' side files.
    let may_belong =
        |f: &LooseFile| matches!(Kind::of(&f.path), Kind::Clip | Kind::Texture | Kind::Gas);
    beside.retain(|f| f.path != file.path && may_belong(f));
    let wants_company = Kind::of(&file.path).is_model() && !beside.is_empty();
    let mut found = vec![Ok(Source::loose(path, Tier::Lone, vec![file]))];
    found.extend(wants_company.then(|| Ok(Source::loose(folder, Tier::Beside, beside))));
    found
}

fn is_tank(file: &LooseFile) -> bool {
    Kind::of(&file.path) == Kind::Tank
}

fn open_tanks(files: &[LooseFile], tier: Tier) -> Vec<Found> {
    files
        .par_iter()
        .filter(|file| is_tank(file))
        .map(|file| Source::open_tank(&file.on_disk, tier))
        .collect()
}

fn loose_folder(root: &Path, tank_tier: Tier, progress: &Progress) -> Vec<Found> {
    let mut found = Vec::new();
    let mut passed_over = Vec::new();
    let files = walk_noting(root, 64, &mut found, &mut passed_over, progress);
    let (tanks, files): (Vec<_>, _) = files.into_iter().partition(is_tank);
    if !files.is_empty() || tanks.is_empty() {
        let mut source = Source::loose(root, Tier::Loose, files);
        source.passed_over = passed_over;
        found.push(Ok(source));
    }
    found.extend(open_tanks(&tanks, tank_tier));
    found
}

pub(super) fn sources_of(game: &Game, tank_tier: Tier, progress: &Progress) -> Vec<Found> {
    let mut found = Vec::new();
    let mut tanks = walk(&game.folder, 1, &mut found, progress);
    for folder in game.tank_folders() {
        tanks.extend(walk(&folder, 8, &mut found, progress));
    }
    found.extend(open_tanks(&tanks, tank_tier));
    let mut loose = Vec::new();
    for folder in matching_any(&game.folder, LOOSE_FOLDERS) {
        let inside = |file: LooseFile| LooseFile {
            path: format!("/{}{}", disk::file_name(&folder), file.path),
            ..file
        };
        loose.extend(walk(&folder, 64, &mut found, progress).into_iter().map(inside));
    }
    if !loose.is_empty() {
        found.push(Ok(Source::loose(&game.folder, Tier::Loose, loose)));
    }
    for bits in game.bits_folders() {
        found.extend(loose_folder(&bits, tank_tier, progress));
    }
    found
}

/// Anything but a game's folder.
pub(super) fn sources_at(path: &Path, progress: &Progress) -> Vec<Found> {
    match path.metadata() {
        Err(error) => vec![Err(Failure::new(path, error))],
        Ok(metadata) if metadata.is_dir() => loose_folder(&top_of_mod(path), Tier::Tank, progress),
        Ok(metadata)
            if !metadata.is_file()
                || Kind::of(&disk::file_name(path)) == Kind::Tank
                || starts_like_a_tank(path) =>
        {
            vec![Source::open_tank(path, Tier::Tank)]
        }
        Ok(metadata) => single_file(path, &metadata, progress),
    }
}
