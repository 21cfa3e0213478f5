//! Packs what the game reads of a mod's folder into tanks, and says what it leaves out.

use super::Mod;
use super::lint::accepted;
use super::release::{self, Release};
use crate::content::maps::is_in_a_map;
use crate::disk;
use crate::formats::tank::{
    Checksum, Label, PIECE_BYTES, Piece, ReadAt, Storage, Tank, TankWriter, Unpacker,
};
use crate::formats::{Kind, lfs};
use crate::sources::{FileId, Progress, Sources, installs};
use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// So much is read at once, which bounds the memory.
const BATCH_BYTES: u64 = 8 << 20;
const BATCH_PIECES: usize = 2048;
const SAVED_GAMES: [&str; 3] = ["dssave", "dsasave", "dsparty"];

#[derive(Serialize)]
pub struct LeftOut {
    pub path: String,
    pub cause: String,
    /// Its maker may well think that it goes in.
    #[serde(skip)]
    pub is_a_surprise: bool,
}

/// What is to be packed, and how.
#[derive(Clone)]
pub struct PackOrder {
    pub folder: PathBuf,
    pub release: Release,
    /// These pictures are first written into the mod.
    pub paintings: Vec<PathBuf>,
}

/// What would go into the tanks.
pub struct Plan {
    pub the_mod: Mod,
    pub files: Vec<FileId>,
    pub left_out: Vec<LeftOut>,
    takes_all: bool,
}

#[derive(Serialize)]
pub struct Packed<'a> {
    pub written: usize,
    pub tanks: Vec<PathBuf>,
    pub left_out: &'a [LeftOut],
}

impl Packed<'_> {
    pub fn sentence(&self) -> String {
        let tanks = Vec::from_iter(self.tanks.iter().map(|tank| tank.display().to_string()));
        let files = crate::units::counted(self.written, "file");
        format!(
            "Packed {files} into {}, and left out {}.",
            tanks.join(" and "),
            self.left_out.len()
        )
    }
}

/// A saved game is a tank too, of files that only the game's program knows.
pub fn is_a_saved_game(folder: &Path, to: &Path) -> bool {
    let has = |name| !crate::sources::matching(folder, name).is_empty();
    let extension = to.extension().unwrap_or_default();
    SAVED_GAMES.iter().any(|known| extension.eq_ignore_ascii_case(known))
        || (has("info.gas") && (has("party.gas") || has("world.xdat") || has("world.xidx")))
}

/// A picture that was saved after the mod's texture of its name.
fn is_newer_than_its_texture(the_mod: &Mod, picture: FileId) -> bool {
    let sources = the_mod.sources();
    let texture = the_mod.content.locate(Kind::Texture, sources.stem(picture));
    sources.kind(picture) == Kind::Picture
        && texture.is_some_and(|texture| sources.modified(picture) > sources.modified(texture))
}

impl Plan {
    /// `the_mod` is one that was opened alone. `takes_all` packs what the game would not read too.
    pub fn new(the_mod: Mod, takes_all: bool) -> Result<Self> {
        ensure!(the_mod.root.is_dir(), "{}: not a folder", the_mod.root.display());
        the_mod.refuse_two_tops()?;
        let sources = the_mod.sources();
        let mut left_out = Vec::new();
        let mut leave = |path: &Path, cause: &str, is_a_surprise| {
            let path = disk::from_here(path).display().to_string();
            left_out.push(LeftOut { path, cause: cause.into(), is_a_surprise });
        };
        let patterns = the_mod.release.excluded()?;
        for failure in &sources.failures {
            let whole = disk::absolute(&failure.path);
            let inside = whole.strip_prefix(&the_mod.top).unwrap_or(&whole);
            let name = disk::file_name(inside);
            let is_of_no_use = name.starts_with('.') || Kind::of(&name) == Kind::Tank;
            ensure!(is_of_no_use || patterns.is_match(inside), "{}", failure.problem());
            leave(&failure.path, "the game reads no such file", false);
        }
        for source in &sources.list {
            if source.tank().is_some() {
                leave(&source.path, "the game reads no tank inside a tank", false);
            }
            source
                .passed_over
                .iter()
                .for_each(|path| leave(path, "it is hidden, or no ordinary file", false));
        }
        for path in the_mod.excluded.iter().filter_map(|&id| sources.disk_path(id)) {
            leave(path, "it is excluded", false);
        }
        let mut files = Vec::new();
        let mut taken = HashSet::new();
        for (id, path) in the_mod.files.iter().filter_map(|&id| Some((id, sources.disk_path(id)?)))
        {
            let inside = sources.path(id).to_lowercase();
            // The tank is to lint as the folder does.
            let is_wanted = (takes_all && inside[1..] != *release::FILE_NAME)
                || inside[1..] == *accepted::FILE_NAME;
            match the_mod.why_unread(id).filter(|_| !is_wanted) {
                Some(_) if is_newer_than_its_texture(&the_mod, id) => {
                    leave(
                        path,
                        "it is newer than its texture; `siegescope raw import` makes a RAW of it",
                        true,
                    );
                }
                Some(cause) => leave(
                    path,
                    cause,
                    sources.kind(id).is_found_by_name() && !inside.ends_with(".psd"),
                ),
                None if !taken.insert(inside) => {
                    leave(path, "its name differs only in case from another's", true)
                }
                None => files.push(id),
            }
        }
        ensure!(
            files.iter().any(|&id| sources.path(id)[1..] != *accepted::FILE_NAME),
            "{} holds nothing that the game reads. A mod's top folder has art, world, sound, ui or config in it",
            the_mod.top.display()
        );
        Ok(Self { the_mod, files, left_out, takes_all })
    }

    pub fn is_in_the_map_tank(&self, file: FileId) -> bool {
        self.the_mod.release.split && !self.takes_all && is_in_a_map(self.the_mod.sources(), file)
    }

    /// Each tank that would be written, with its files.
    pub fn tanks(&self, to: &Path) -> Vec<(PathBuf, Vec<FileId>)> {
        let (maps, rest): (Vec<_>, _) =
            self.files.iter().partition(|&&id| self.is_in_the_map_tank(id));
        if maps.is_empty() {
            return vec![(to.into(), rest)];
        }
        let has_an_extension = Kind::of(&disk::file_name(to)) == Kind::Tank;
        let named = |extension| {
            if has_an_extension {
                to.with_extension(extension)
            } else {
                to.with_added_extension(extension)
            }
        };
        let mut tanks = vec![(named("dsres"), rest), (named("dsmap"), maps)];
        tanks.retain(|(_, files)| files.iter().any(|&id| self.the_mod.why_unread(id).is_none()));
        tanks
    }

    /// No tank takes its name until all have been read back.
    pub fn pack(&self, to: &Path, priority: u32, progress: &Progress) -> Result<Packed<'_>> {
        let (the_mod, sources) = (&self.the_mod, self.the_mod.sources());
        let Release { title, author, copyright, .. } = &the_mod.release;
        let name: String = the_mod.name().chars().take(49).collect();
        let title = if title.is_empty() { &name } else { title };
        let label = Label { title, author, copyright, priority, built: Some(SystemTime::now()) };
        label.check()?;
        progress.begin(self.files.iter().map(|&id| sources.size(id) + 1).sum());
        let mut finished = Vec::new();
        let mut written = 0;
        for (path, files) in self.tanks(to) {
            installs::refuse_to_write(&path)?;
            let write = || {
                let size = path.metadata().ok().map(|old| old.len());
                let alike = the_mod.files.iter().filter(|&&id| Some(sources.size(id)) == size);
                disk::inputs::refuse_among(alike.filter_map(|&id| sources.disk_path(id)), &path)?;
                std::fs::create_dir_all(disk::folder_of(&path))?;
                let file = disk::replacement(&path.canonicalize().unwrap_or(path.clone()))?;
                fill(file.as_file(), sources, &files, &label, progress)?;
                read_back(file.as_file(), files.len()).context("it does not read back")?;
                anyhow::Ok(file)
            };
            finished
                .push((write().with_context(|| format!("cannot write {}", path.display()))?, path));
            written += files.len();
        }
        let mut tanks = Vec::new();
        for (file, path) in finished {
            file.commit().with_context(|| format!("cannot write {}", path.display()))?;
            tanks.push(path);
        }
        Ok(Packed { written, tanks, left_out: &self.left_out })
    }

    /// Keeps the release's choices in the mod, if they are new.
    pub fn remember(&self) -> Result<()> {
        let Mod { release, top, .. } = &self.the_mod;
        if *release == Release::of(top)? { Ok(()) } else { release.save(top) }
    }
}

/// An MP3 does not shrink.
fn storage_of(path: &str) -> Storage {
    if path.to_ascii_lowercase().ends_with(".mp3") { Storage::RAW } else { Storage::ZLIB }
}

fn read_piece(sources: &Sources, id: FileId, start: u64) -> Result<Piece> {
    let file = File::open(sources.disk_path(id).context("it is not a loose file")?)?;
    let mut bytes = vec![0; (sources.size(id) - start).min(PIECE_BYTES as u64) as usize];
    let is_the_same = |now: std::fs::Metadata| {
        (now.len(), now.modified().ok()) == (sources.size(id), sources.modified(id))
    };
    let read = ReadAt::read_at(&file, start, &mut bytes);
    ensure!(file.metadata().is_ok_and(is_the_same), "it was changed while it was being packed");
    read?;
    if start == 0 {
        lfs::refuse_pointer(&bytes)?;
    }
    Ok(Piece::new(&bytes, storage_of(sources.path(id)))?)
}

fn fill(
    out: &File,
    sources: &Sources,
    files: &[FileId],
    label: &Label,
    progress: &Progress,
) -> Result<()> {
    let mut tank = TankWriter::new(BufWriter::with_capacity(PIECE_BYTES, out))?;
    let starts = |&id: &FileId| {
        (0..sources.size(id).max(1)).step_by(PIECE_BYTES).map(move |start| (id, start))
    };
    let size = |&(id, start): &(FileId, u64)| (sources.size(id) - start).min(PIECE_BYTES as u64);
    let mut places = files.iter().flat_map(starts).peekable();
    let mut write = |pieces: Vec<((FileId, u64), Result<Piece>)>| {
        for (place @ (id, start), piece) in pieces {
            let add = || {
                if start == 0 {
                    let path = sources.path(id);
                    tank.begin(&path.to_lowercase(), storage_of(path), sources.modified(id))?;
                }
                anyhow::Ok(tank.append(piece?)?)
            };
            add().with_context(|| sources.describe(id))?;
            progress.advance(size(&place) + u64::from(start == 0));
        }
        anyhow::Ok(())
    };
    // One batch is written while the next is packed.
    let mut ready = Vec::new();
    while places.peek().is_some() || !ready.is_empty() {
        ensure!(!progress.is_cancelled(), "packing was stopped");
        let mut bytes = 0;
        let mut has_room = |place: &_| {
            bytes += size(place);
            bytes <= BATCH_BYTES
        };

        let batch: Vec<_> =
            std::iter::from_fn(|| places.next_if(&mut has_room)).take(BATCH_PIECES).collect();
        let pack = || {
            batch
                .par_iter()
                .map(|&(id, start)| ((id, start), read_piece(sources, id, start)))
                .collect()
        };
        let (next, wrote) = rayon::join(pack, || write(ready));
        wrote?;
        ready = next;
    }
    Ok(tank.finish(label).map(drop)?)
}

fn read_back(file: &File, count: usize) -> Result<()> {
    let tank = Tank::open(file, file.metadata()?.len())?;
    if let Some(warning) = tank.warnings.first() {
        bail!("{warning}");
    }
    ensure!(tank.entries.len() == count, "it has {} of {count} files", tank.entries.len());
    let unpack = |unpacker: &mut Unpacker, entry| {
        let checksum = unpacker.unpack(file, &tank, entry, &mut io::sink())?;
        ensure!(checksum == Checksum::Good, "{} has the wrong checksum", entry.path);
        Ok(())
    };
    // The disk is busy meanwhile, and the processors are not.
    let (unpacked, synced) = rayon::join(
        || tank.entries.par_iter().try_for_each_init(Unpacker::default, unpack),
        || file.sync_data(),
    );
    unpacked.and(Ok(synced?))
}
