//! One tank or one set of loose files, opened read-only.

use super::Failure;
use crate::disk;
use crate::formats::tank::{Checksum, ReadAt, Tank, Unpacker};
use crate::formats::{Kind, lfs};
use anyhow::{Result, bail};
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// Weakest first. A tank's priority counts only within its tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// Files next to one that was opened alone: its likely textures and clips.
    Beside,
    Demo,
    Tank,
    Loose,
    /// One file that was opened by itself, and so has no folder in the game's tree.
    Lone,
}

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub path: PathBuf,
    pub tier: Tier,
    /// What lies in its folder and is not read: hidden, or no ordinary file.
    pub passed_over: Vec<PathBuf>,
    backing: Arc<Backing>,
}

enum Backing {
    /// Opened afresh for each read: on Windows a handle would keep it from being rebuilt.
    Tank {
        tank: Box<Tank>,
        stamp: Stamp,
    },
    Loose(Vec<LooseFile>),
}

#[derive(PartialEq)]
pub(super) struct LooseFile {
    pub path: String,
    pub on_disk: PathBuf,
    pub size: u64,
    pub modified: Option<SystemTime>,
}

type Stamp = Option<(u64, SystemTime)>;

fn stamp(file: &File) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl ReadAt for File {
    #[cfg(unix)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(self, buffer, offset)
    }

    #[cfg(windows)]
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut done = 0;
        while done < buffer.len() {
            match std::os::windows::fs::FileExt::seek_read(
                self,
                &mut buffer[done..],
                offset + done as u64,
            )? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                read => done += read,
            }
        }
        Ok(())
    }
}

impl Source {
    pub(super) fn open_tank(path: &Path, tier: Tier) -> Result<Self, Failure> {
        let open = || -> Result<Backing> {
            let file = disk::open(path)?;
            let length = file.metadata()?.len();
            if length < lfs::MOST_BYTES {
                let mut whole = vec![0; length as usize];
                ReadAt::read_at(&file, 0, &mut whole)?;
                lfs::refuse_pointer(&whole)?;
            }
            let tank = Box::new(Tank::open(&file, length)?);
            Ok(Backing::Tank { stamp: stamp(&file), tank })
        };
        let backing = open().map_err(|cause| Failure::new(path, cause))?.into();
        let suffix = if tier == Tier::Demo { " (demo)" } else { "" };
        let name = disk::file_name(path) + suffix;
        Ok(Self { name, path: disk::absolute(path), tier, passed_over: Vec::new(), backing })
    }

    pub(super) fn loose(path: &Path, tier: Tier, files: Vec<LooseFile>) -> Self {
        let path = disk::absolute(path);
        let suffix = if tier == Tier::Beside { " (beside the file)" } else { "" };
        let backing = Backing::Loose(files).into();
        Self { name: disk::file_name(&path) + suffix, path, tier, passed_over: Vec::new(), backing }
    }

    pub fn tank(&self) -> Option<&Tank> {
        match &*self.backing {
            Backing::Tank { tank, .. } => Some(tank),
            Backing::Loose(_) => None,
        }
    }

    /// Higher wins. On equal priority what the game does is unknown; the later build is our choice.
    pub(super) fn rank(&self) -> (Tier, Option<(u32, String, String)>) {
        let header = self.tank().map(|tank| &tank.header);
        (self.tier, header.map(|h| (h.priority, h.built.clone(), self.name.to_lowercase())))
    }

    /// Built by the game's makers, and neither an expansion, a patch nor a mod.
    pub fn is_original_game(&self) -> bool {
        self.tank()
            .is_some_and(|tank| tank.header.creator == "!GPG" && tank.header.priority < 0x2000)
    }

    /// Whether no file has come, gone or been written between the opening of the two.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let has_same_files = match (&*self.backing, &*other.backing) {
            (Backing::Tank { stamp: a, .. }, Backing::Tank { stamp: b, .. }) => a == b,
            // Only what the game reads counts, so that a saved view or a note beside it changes nothing.
            (Backing::Loose(a), Backing::Loose(b)) => {
                let counts = |file: &&LooseFile| {
                    self.tier == Tier::Lone || Kind::of(&file.path).is_content()
                };
                a.iter().filter(counts).eq(b.iter().filter(counts))
            }
            _ => false,
        };
        has_same_files && self.path == other.path && self.tier == other.tier
    }

    /// The places of the files that were written since `earlier` was opened. None if any has come or gone.
    pub(super) fn written_since(&self, earlier: &Self) -> Option<Vec<usize>> {
        let (Backing::Loose(new), Backing::Loose(old)) = (&*self.backing, &*earlier.backing) else {
            return self.is_same_as(earlier).then(Vec::new);
        };
        let has_same_files = new.iter().map(|it| &it.on_disk).eq(old.iter().map(|it| &it.on_disk));
        (has_same_files && (&self.path, self.tier) == (&earlier.path, earlier.tier))
            .then(|| (0..new.len()).filter(|&index| new[index] != old[index]).collect())
    }

    pub fn len(&self) -> usize {
        match &*self.backing {
            Backing::Tank { tank, .. } => tank.entries.len(),
            Backing::Loose(files) => files.len(),
        }
    }

    pub(super) fn path_of(&self, index: usize) -> &str {
        match &*self.backing {
            Backing::Tank { tank, .. } => &tank.entries[index].path,
            Backing::Loose(files) => &files[index].path,
        }
    }

    pub(super) fn size_of(&self, index: usize) -> u64 {
        match &*self.backing {
            Backing::Tank { tank, .. } => tank.entries[index].size.into(),
            Backing::Loose(files) => files[index].size,
        }
    }

    pub(super) fn modified(&self, index: usize) -> Option<SystemTime> {
        match &*self.backing {
            Backing::Tank { tank, .. } => tank.entries[index].modified(),
            Backing::Loose(files) => files[index].modified,
        }
    }

    pub(super) fn disk_path(&self, index: usize) -> Option<&Path> {
        match &*self.backing {
            Backing::Tank { .. } => None,
            Backing::Loose(files) => Some(&files[index].on_disk),
        }
    }

    pub(super) fn copy(
        &self,
        index: usize,
        unpacker: &mut Unpacker,
        sink: &mut impl Write,
    ) -> Result<Checksum> {
        match &*self.backing {
            Backing::Loose(files) => {
                io::copy(&mut disk::open(&files[index].on_disk)?, sink)?;
                Ok(Checksum::Good)
            }
            Backing::Tank { tank, stamp: opened } => {
                let file = &disk::open(&self.path)?;
                let entry = &tank.entries[index];
                let result = unpacker.unpack(file, tank, entry, sink);
                let is_proven = result == Ok(Checksum::Good) && entry.crc != 0;
                if !is_proven && stamp(file) != *opened {
                    bail!("the tank has changed since it was opened; open it again");
                }
                Ok(result?)
            }
        }
    }
}
