//! Works out what a path is (a tank, a game, a loose folder, a single file) and opens it.

use super::source::{Layer, LooseFile, Source};
use super::{Failure, Progress};
use crate::disk;
use crate::formats::{Kind, tank};
use rayon::prelude::*;
use std::io::Read;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

type Found = Result<Source, Failure>;

const TANK_FOLDERS: [&str; 4] = ["Resources", "Maps", "DSLOA", "Mods"];
/// Far above an unpacked install; stops a slip such as opening the whole disk.
const MAX_LOOSE_FILES: usize = 1_000_000;

/// A child of `folder`, whatever its case.
pub(super) fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    let mut children = folder.read_dir().ok()?.flatten();
    children.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path())
}

fn starts_like_a_tank(path: &Path) -> bool {
    let mut first = [0; 8];
    disk::open(path).is_ok_and(|mut file| file.read_exact(&mut first).is_ok())
        && tank::is_tank(&first)
}

/// The files under `root`, down to `depth`. What cannot be read goes into `errors`.
fn walk(root: &Path, depth: usize, errors: &mut Vec<Found>, progress: &Progress) -> Vec<LooseFile> {
    let walker =
        WalkDir::new(root).max_depth(depth).follow_links(true).sort_by_file_name().into_iter();
    let visible = walker
        .filter_entry(|e| e.depth() == 0 || !e.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files = Vec::new();
    for entry in visible.take_while(|_| !progress.is_cancelled()) {
        match entry.and_then(|entry| Ok((entry.metadata()?, entry))) {
            Err(error) => {
                let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                errors.push(Err(Failure::new(error.path().unwrap_or(root), cause)));
            }
            Ok(_) if files.len() == MAX_LOOSE_FILES => {
                let cause = format!("only its first {MAX_LOOSE_FILES} files are read");
                errors.push(Err(Failure::new(root, cause)));
                break;
            }
            Ok((metadata, entry)) if metadata.is_file() => {
                let inside = entry.path().strip_prefix(root).unwrap_or(entry.path());
                let path =
                    inside.iter().map(|part| format!("/{}", part.to_string_lossy())).collect();
                files.push(LooseFile { path, size: metadata.len(), on_disk: entry.into_path() });
            }
            Ok(_) => {}
        }
    }
    files
}

fn single_file(path: &Path, size: u64, progress: &Progress) -> Vec<Found> {
    let file =
        LooseFile { path: format!("/{}", disk::file_name(path)), on_disk: path.into(), size };
    let folder = disk::folder_of(path);
    let mut beside = walk(folder, 1, &mut Vec::new(), progress);
    // GAS files come along for the textures' side files.
    let may_belong =
        |f: &LooseFile| matches!(Kind::of(&f.path), Kind::Clip | Kind::Texture | Kind::Gas);
    beside.retain(|f| f.path != file.path && may_belong(f));
    let wants_company = Kind::of(&file.path) == Kind::Mesh && !beside.is_empty();
    let mut found = vec![Ok(Source::loose(path, Layer::Lone, vec![file]))];
    found.extend(wants_company.then(|| Ok(Source::loose(folder, Layer::Beside, beside))));
    found
}

pub(super) fn sources_at(path: &Path, layer: Option<Layer>, progress: &Progress) -> Vec<Found> {
    let tank_layer = layer.unwrap_or(Layer::Tank);
    match path.metadata() {
        Err(error) => return vec![Err(Failure::new(path, error))],
        Ok(metadata) if metadata.is_dir() => {}
        Ok(metadata)
            if !metadata.is_file()
                || Kind::of(&disk::file_name(path)) == Kind::Tank
                || starts_like_a_tank(path) =>
        {
            return vec![Source::open_tank(path, tank_layer)];
        }
        Ok(metadata) => return single_file(path, metadata.len(), progress),
    }
    let mut found = Vec::new();
    let is_tank = |file: &LooseFile| Kind::of(&file.path) == Kind::Tank;
    let tank_folders = TANK_FOLDERS.iter().filter_map(|name| child(path, name));
    let mut tanks: Vec<_> =
        tank_folders.flat_map(|f| walk(&f, 8, &mut found, progress)).filter(is_tank).collect();
    let is_game = !tanks.is_empty();
    if let Some(root) = if is_game { child(path, "Bits") } else { Some(path.into()) } {
        let (more_tanks, files): (Vec<_>, _) =
            walk(&root, 64, &mut found, progress).into_iter().partition(is_tank);
        if !files.is_empty() || more_tanks.is_empty() {
            found.push(Ok(Source::loose(&root, Layer::Loose, files)));
        }
        tanks.extend(more_tanks);
    }
    found.par_extend(tanks.par_iter().map(|file| Source::open_tank(&file.on_disk, tank_layer)));
    found
}
