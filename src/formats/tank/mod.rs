//! Tank archives: a header, file data and an index. Only the index is read on opening.

mod index;
mod unpack;
mod write;

pub use unpack::{Checksum, Unpacker};
pub use write::{Label, PIECE_BYTES, Piece, TankWriter};

use serde::Serialize;
use std::io;
use std::time::{Duration, SystemTime};

const HEADER_BYTES: usize = 784;
const INVALID_FLAG: u16 = 0x8000;

/// Positioned reads: no mapping and no lock, since modders rebuild tanks that are open here.
pub trait ReadAt {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;
}

impl ReadAt for [u8] {
    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let found = self.get(offset as usize..).and_then(|rest| rest.get(..buffer.len()));
        buffer.copy_from_slice(found.ok_or(io::ErrorKind::UnexpectedEof)?);
        Ok(())
    }
}

pub fn is_tank(first_bytes: &[u8]) -> bool {
    first_bytes.starts_with(b"DSigTank") || first_bytes.starts_with(b"DSg2Tank")
}

#[derive(Debug)]
pub struct Tank {
    pub header: Header,
    /// Sorted by path.
    pub entries: Vec<Entry>,
    pub warnings: Vec<String>,
    length: u64,
    data_offset: u64,
    /// Chunk tables are read from here when a file is unpacked.
    file_set: Vec<u8>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Header {
    pub product: String,
    pub version: String,
    /// Any number is legal; the higher wins.
    pub priority: u32,
    /// `!GPG` for the game's makers, `USER` for modders.
    pub creator: String,
    /// UTC, and sorts by time.
    pub built: String,
    pub title: String,
    pub author: String,
    pub copyright: String,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// From `/`.
    pub path: String,
    pub size: u32,
    /// 0 means none.
    pub crc: u32,
    pub storage: Storage,
    pub stored_size: u32,
    /// The tank's builder failed on this file; it has no data.
    pub invalid: bool,
    /// A name on its path holds a separator, so the path is not what the tank's tree says.
    pub odd_name: bool,
    file_time: u64,
    offset: u32,
    chunk_size: u32,
    chunk_table: usize,
}

impl Entry {
    pub fn modified(&self) -> Option<SystemTime> {
        let steps = self.file_time.checked_sub(write::UNIX_EPOCH)?;
        SystemTime::UNIX_EPOCH.checked_add(Duration::from_nanos(steps.checked_mul(100)?))
    }
}

/// A number rather than an enum, so that an unknown method fails one file and not the tank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Storage(pub u16);

impl Storage {
    pub const RAW: Self = Self(0);
    pub const ZLIB: Self = Self(1);
    pub const LZO: Self = Self(2);

    pub fn name(self) -> &'static str {
        ["raw", "zlib", "lzo"].get(usize::from(self.0)).unwrap_or(&"unknown")
    }
}
