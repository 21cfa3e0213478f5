//! Streams one file out of a tank, a chunk at a time.

use super::{Entry, ReadAt, Storage, Tank};
use crate::formats::bytes::Reader;
use crate::formats::{FormatError, Result, fail, limits};
use flate2::{Decompress, FlushDecompress};
use std::io::Write;

/// Large enough to make system calls rare, small enough to stay in cache.
const WINDOW_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Checksum {
    /// It matches, or the tank stores none.
    Good,
    Bad {
        stored: u32,
        found: u32,
    },
}

impl Checksum {
    pub fn complaint(self) -> Option<String> {
        let Self::Bad { stored, found } = self else { return None };
        Some(format!("its CRC is {found:08x}, but the tank says {stored:08x}"))
    }
}

struct Chunk {
    offset: u64,
    size: u64,
    packed: u64,
    /// Plain bytes after the stream; they count toward `size`.
    extra: u64,
}

/// Buffers that are worth keeping from one file to the next.
#[derive(Default)]
pub struct Unpacker {
    /// Made on first use, since it is large and plain files do without.
    inflate: Option<Decompress>,
    window: Vec<u8>,
    output: Vec<u8>,
}

fn chunks(tank: &Tank, entry: &Entry) -> Result<Vec<Chunk>> {
    let size = u64::from(entry.size);
    if entry.storage == Storage::RAW {
        let plain = |offset| {
            let size = WINDOW_BYTES.min(size - offset);
            Chunk { offset, size, packed: size, extra: 0 }
        };
        return Ok((0..size).step_by(WINDOW_BYTES as usize).map(plain).collect());
    }
    if entry.chunk_size == 0 {
        return Ok(vec![Chunk { offset: 0, size, packed: entry.stored_size.into(), extra: 0 }]);
    }
    let r = &mut Reader::new(&tank.file_set, "chunk table");
    r.seek(entry.chunk_table)?;
    r.records(entry.size.div_ceil(entry.chunk_size) as usize, 16, "chunks", |r| {
        let [size, packed, extra, offset] = [r.u32()?, r.u32()?, r.u32()?, r.u32()?].map(u64::from);
        Ok(Chunk { offset, size, packed, extra: if size == packed { 0 } else { extra } })
    })
}

/// Checks every claim of an entry against the tank, so that none drives an allocation.
fn checked_chunks(tank: &Tank, entry: &Entry, base: u64) -> Result<Vec<Chunk>> {
    let chunks = chunks(tank, entry)?;
    let mut total = 0;
    let mut stored = 0;
    for chunk in &chunks {
        total += chunk.size;
        stored += chunk.packed + chunk.extra;
        if base + chunk.offset + chunk.packed + chunk.extra > tank.length || stored > tank.length {
            return fail(format!("cut short: its data runs past the tank's {} bytes", tank.length));
        }
        let too_large = chunk.size.max(chunk.packed) > limits::ASSET_BYTES;
        if too_large
            || chunk.extra > chunk.size
            || chunk.size - chunk.extra > chunk.packed * limits::EXPANSION
        {
            return fail(format!(
                "a chunk of {} bytes claims to unpack to {}",
                chunk.packed, chunk.size
            ));
        }
    }
    if total != u64::from(entry.size) {
        return fail(format!("its chunks add up to {total} bytes, not {}", entry.size));
    }
    Ok(chunks)
}

impl Unpacker {
    /// Writes the file's bytes to `sink`. They are handed over even when the CRC is wrong.
    pub fn unpack(
        &mut self,
        file: &(impl ReadAt + ?Sized),
        tank: &Tank,
        entry: &Entry,
        sink: &mut impl Write,
    ) -> Result<Checksum> {
        if entry.invalid {
            return fail("the tank marks it invalid, and it has no data");
        }
        if entry.size == 0 {
            return Ok(Checksum::Good);
        }
        let base = tank.data_offset + u64::from(entry.offset);
        let stored_end = (base + u64::from(entry.stored_size)).min(tank.length);
        let mut crc = crc32fast::Hasher::new();
        let mut flush = |bytes: &[u8]| {
            crc.update(bytes);
            sink.write_all(bytes).map_err(|error| FormatError(format!("cannot write it: {error}")))
        };
        let mut held = 0..0;
        let mut filled = 0;
        for chunk in checked_chunks(tank, entry, base)? {
            let start = base + chunk.offset;
            let length = chunk.packed + chunk.extra;
            if start < held.start || start + length > held.end {
                held = start..(start + WINDOW_BYTES).min(stored_end).max(start + length);
                file.read_at(start, grown(&mut self.window, (held.end - start) as usize))
                    .map_err(|error| FormatError(format!("cannot read at {start:#x}: {error}")))?;
            }
            let stored = &self.window[(start - held.start) as usize..][..length as usize];
            let (stream, extra) = stored.split_at(chunk.packed as usize);
            let out = &mut grown(&mut self.output, filled + chunk.size as usize)[filled..];
            let (body, tail) = out.split_at_mut((chunk.size - chunk.extra) as usize);
            tail.copy_from_slice(extra);
            if chunk.size == chunk.packed {
                body.copy_from_slice(stream);
            } else if let Err(cause) = expand(&mut self.inflate, entry.storage, stream, body) {
                return fail(format!(
                    "damaged {} chunk at {start:#x}: {cause}",
                    entry.storage.name()
                ));
            }
            filled += chunk.size as usize;
            if filled as u64 >= WINDOW_BYTES {
                flush(&self.output[..std::mem::take(&mut filled)])?;
            }
        }
        flush(&self.output[..filled])?;
        let found = crc.finalize();
        Ok(if entry.crc == 0 || entry.crc == found {
            Checksum::Good
        } else {
            Checksum::Bad { stored: entry.crc, found }
        })
    }
}

fn grown(buffer: &mut Vec<u8>, length: usize) -> &mut [u8] {
    buffer.resize(buffer.len().max(length), 0);
    &mut buffer[..length]
}

fn expand(
    inflate: &mut Option<Decompress>,
    storage: Storage,
    stream: &[u8],
    out: &mut [u8],
) -> std::result::Result<(), String> {
    let produced = match storage {
        Storage::ZLIB => {
            let inflate = inflate.get_or_insert_with(|| Decompress::new(true));
            inflate.reset(true);
            inflate
                .decompress(stream, out, FlushDecompress::Finish)
                .map_err(|error| error.to_string())?;
            inflate.total_out() as usize
        }
        Storage::LZO => {
            lzokay::decompress::decompress(stream, out).map_err(|error| error.to_string())?
        }
        Storage(other) => return Err(format!("storage method {other} is not known")),
    };
    if produced == out.len() {
        Ok(())
    } else {
        Err(format!("it gives {produced} of {} bytes", out.len()))
    }
}
