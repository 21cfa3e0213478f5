//! The demo machine: original art, generated here and written as real tanks under the retail
//! names. It only writes files; the rest of Siegescope opens them like any install.

mod config;
mod controls;
mod dialogs;
mod figure;
mod gas;
mod paint;
mod parts;

mod rigging;
mod solid;
mod sounds;

pub use parts::icon;

use crate::disk;
use crate::formats::tank::{Label, Storage, TankWriter};
use crate::sources::Sources;
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

const TANKS: [&str; 3] = ["Objects", "Logic", "Sound"];
const TITLE: &str = "Siegescope demo machine";
const NAME: &str = "gui_fe_m_mn_3d";

/// A path inside a tank, and the bytes there.
type File = (String, Vec<u8>);

fn art_path(top: &str, letter: char, name: &str, extension: &str) -> String {
    format!(
        "/art/{top}/gui/front_end/menus/main/{letter}_{NAME}_{}.{extension}",
        name.to_lowercase()
    )
}

fn tank_path(folder: &Path, name: &str) -> PathBuf {
    folder.join("Resources").join(format!("{name}.dsres"))
}

fn pack(files: Vec<File>, out: &mut std::fs::File) -> Result<()> {
    let mut tank = TankWriter::new(BufWriter::new(out))?;
    for (path, bytes) in files {
        // Noisy pictures and sounds hardly shrink, and packing them would slow the first start.
        let is_bulky = path.ends_with(".raw") || path.ends_with(".wav");
        tank.add(&path, &bytes, if is_bulky { Storage::RAW } else { Storage::ZLIB })?;
    }
    Ok(tank.finish(&Label { title: TITLE, priority: 0, ..Label::default() })?.flush()?)
}

/// By tank.
fn all_but_the_menus_textures() -> [Vec<File>; 3] {
    let parts = parts::all();
    let (flat_art, tables) = controls::files();
    let objects = parts.iter().flat_map(rigging::Part::files).chain(figure::art()).chain(flat_art);
    [
        objects.collect(),
        [config::all(&parts), tables, dialogs::files(), figure::definitions()].concat(),
        sounds::all(),
    ]
}

/// Writes `folder/Resources/{Objects,Logic,Sound}.dsres`. It replaces only an earlier demo, since
/// the same names in a game folder are the game itself.
pub fn write(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = TANKS.map(|name| tank_path(folder, name));
    for path in paths.iter().filter(|path| path.exists()) {
        let sources = Sources::of_tank(path);
        let is_demo =
            sources.is_ok_and(|s| s.list[0].tank().is_some_and(|tank| tank.header.title == TITLE));
        ensure!(is_demo, "{} exists and is not the demo; choose another folder", path.display());
        disk::inputs::forget(path);
    }
    let (textures, [mut objects, logic, sounds]) =
        rayon::join(parts::textures, all_but_the_menus_textures);
    objects.extend(textures);
    // Not forced to the disk, which would slow the first start: a torn demo is simply written again.
    let save = |(files, path): (Vec<File>, &PathBuf)| {
        let write = || {
            std::fs::create_dir_all(disk::folder_of(path))?;
            disk::replace_with(path, |out| pack(files, out))
        };
        write().with_context(|| format!("cannot save {}", path.display()))
    };
    [objects, logic, sounds].into_par_iter().zip(&paths).try_for_each(save)?;
    Ok(paths.into())
}

/// The demo as a game folder in the cache, written on first use.
pub fn installed() -> Result<PathBuf> {
    let install = |cache: PathBuf| -> Result<PathBuf> {
        let folder = cache.join(concat!("demo-", env!("DEMO_STAMP")));
        let is_whole = |name| Sources::of_tank(&tank_path(&folder, name)).is_ok();
        if !TANKS.into_iter().all(is_whole) {
            clear_cache(&cache, &folder);
            write(&folder)?;
        }
        Ok(folder)
    };
    let spare = || std::env::temp_dir().join("siegescope-cache");
    install(disk::cache_folder())
        .or_else(|error| install(spare()).map_err(|_| error))
        .context("cannot set up the demo")
}

/// Removes other versions' demos and damaged pieces of this one. Failing to is harmless.
fn clear_cache(cache: &Path, current: &Path) {
    for path in cache.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
        if path != current && disk::file_name(&path).starts_with("demo-") {
            _ = std::fs::remove_dir_all(path);
        }
    }
    for path in TANKS.map(|name| tank_path(current, name)) {
        if Sources::of_tank(&path).is_err() && path.exists() {
            disk::inputs::forget(&path);
            _ = std::fs::remove_file(path);
        }
    }
}
