//! Writes a Dungeon Siege 1 tank. The same files always give the same bytes.

use super::{HEADER_BYTES, Storage};
use crate::formats::bytes::Writer;
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Seek, SeekFrom, Write};

const CHUNK_BYTES: usize = 16 << 10;
/// The game unpacks in place, and needs the end of each full chunk left plain.
const EXTRA_BYTES: usize = 16;
const DATA_OFFSET: usize = HEADER_BYTES + 20;

pub struct Label<'a> {
    pub title: &'a str,
    pub priority: u32,
}

struct Packed {
    size: usize,
    offset: usize,
    crc: u32,
    storage: Storage,
    /// Size, packed length and extra bytes.
    chunks: Vec<[usize; 3]>,
}

pub struct TankWriter<W> {
    out: W,
    written: usize,
    data_crc: crc32fast::Hasher,
    /// By folder, then by name. Every ancestor of a folder is present.
    folders: BTreeMap<String, BTreeMap<String, Packed>>,
}

fn pack_chunk(chunk: &[u8], storage: Storage) -> io::Result<(Cow<'_, [u8]>, [usize; 3])> {
    let extra = if chunk.len() == CHUNK_BYTES { EXTRA_BYTES } else { 0 };
    let (body, tail) = chunk.split_at(chunk.len() - extra);
    let stream = if storage == Storage::LZO {
        lzokay::compress::compress(body).map_err(io::Error::other)?
    } else {
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(3));
        encoder.write_all(body)?;
        encoder.finish()?
    };
    if stream.len() + extra >= chunk.len() {
        return Ok((chunk.into(), [chunk.len(), chunk.len(), 0]));
    }
    Ok(([&stream, tail].concat().into(), [chunk.len(), stream.len(), extra]))
}

fn name_bytes(name: &str) -> Vec<u8> {
    let mut w = Writer::default();
    let encoded = encoding_rs::WINDOWS_1252.encode(name).0;
    w.u16(encoded.len() as u16).bytes(&encoded).bytes(&[0]).pad_to(4);
    w.0
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

impl<W: Write + Seek> TankWriter<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        out.write_all(&[0; DATA_OFFSET])?;
        let folders = BTreeMap::from([(String::new(), BTreeMap::new())]);
        Ok(Self { out, written: 0, data_crc: crc32fast::Hasher::new(), folders })
    }

    /// `path` starts with `/`.
    pub fn add(&mut self, path: &str, bytes: &[u8], storage: Storage) -> io::Result<()> {
        if encoding_rs::WINDOWS_1252.encode(path).2 {
            return Err(io::Error::other("a tank's names must be in the Windows-1252 alphabet"));
        }
        let (pieces, chunks): (Vec<Cow<[u8]>>, _) = if storage == Storage::RAW {
            (vec![bytes.into()], Vec::new())
        } else {
            let packed = bytes.par_chunks(CHUNK_BYTES).map(|chunk| pack_chunk(chunk, storage));
            packed.collect::<io::Result<Vec<_>>>()?.into_iter().unzip()
        };
        let length: usize = pieces.iter().map(|piece| piece.len()).sum();
        pieces.iter().try_for_each(|piece| self.out.write_all(piece))?;
        self.out.write_all(&[0; 8][..length.next_multiple_of(8) - length])?;
        self.data_crc.update(bytes);
        let packed = Packed {
            size: bytes.len(),
            offset: self.written,
            crc: crc32fast::hash(bytes),
            storage,
            chunks,
        };
        self.written += length.next_multiple_of(8);
        if self.written.max(bytes.len()) > i32::MAX as usize {
            return Err(io::Error::other("a tank cannot hold more than 2 GB"));
        }
        let (mut folder, name) = split(path);
        self.folders.entry(folder.into()).or_default().insert(name.into(), packed);
        while !folder.is_empty() {
            folder = split(folder).0;
            self.folders.entry(folder.into()).or_default();
        }
        Ok(())
    }

    /// The directory set and the file set.
    fn index(&self) -> (Writer, Writer) {
        // Each folder's children by name, with their offset from the directory set.
        let mut children: BTreeMap<&str, BTreeMap<&str, usize>> = BTreeMap::new();
        for (path, files) in &self.folders {
            children.entry(path).or_default().extend(files.keys().map(|name| (name.as_str(), 0)));
            if !path.is_empty() {
                children.entry(split(path).0).or_default().insert(split(path).1, 0);
            }
        }
        let mut offsets = BTreeMap::new();
        let mut folder_set_bytes = 4 + 4 * children.len();
        for (&path, list) in &children {
            offsets.insert(path, folder_set_bytes);
            folder_set_bytes += 16 + name_bytes(split(path).1).len() + 4 * list.len();
        }

        let count = self.folders.values().map(BTreeMap::len).sum();
        let mut file_set = Writer::default();
        let mut records = Writer::default();
        file_set.indices([count]);
        for (path, files) in &self.folders {
            let offset = offsets[path.as_str()];
            if !path.is_empty() {
                children.entry(split(path).0).or_default().insert(split(path).1, offset);
            }
            for (name, file) in files {
                let at = 4 + 4 * count + records.0.len();
                file_set.indices([at]);
                children.entry(path).or_default().insert(name, folder_set_bytes + at);
                file.write_record(&mut records, offset, name);
            }
        }
        file_set.bytes(&records.0);

        let mut folder_set = Writer::default();
        folder_set.indices([offsets.len()]).indices(offsets.values().copied());
        for (&path, list) in &children {
            let parent = if path.is_empty() { 0 } else { offsets[split(path).0] };
            folder_set.indices([parent, list.len(), 0, 0]).bytes(&name_bytes(split(path).1));
            folder_set.indices(list.values().copied());
        }
        (folder_set, file_set)
    }

    pub fn finish(mut self, label: &Label) -> io::Result<W> {
        let (folder_set, file_set) = self.index();
        let index = [&folder_set.0[..], &file_set.0].concat();
        let folders_at = DATA_OFFSET + self.written;
        let mut w = Writer::default();
        w.bytes(b"DSigTank").u32(0x0001_0002);
        w.indices([folders_at, folders_at + folder_set.0.len(), index.len(), DATA_OFFSET]);
        w.bytes(&[0; 24]).u32(label.priority).u32(0).bytes(b"USER").bytes(&[0; 16]);
        w.u32(crc32fast::hash(&index)).u32(self.data_crc.finalize()).bytes(&[0; 416]);
        w.0.extend(label.title.encode_utf16().take(99).flat_map(u16::to_le_bytes));
        self.out.write_all(&index)?;
        self.out.seek(SeekFrom::Start(0))?;
        self.out.write_all(&w.0)?;
        self.out.flush()?;
        Ok(self.out)
    }
}

impl Packed {
    fn write_record(&self, w: &mut Writer, folder: usize, name: &str) {
        w.indices([folder, self.size, self.offset]).u32(self.crc).indices([0, 0]);
        w.u16(self.storage.0).u16(0).bytes(&name_bytes(name));
        if self.storage == Storage::RAW {
            return;
        }
        w.indices([self.chunks.iter().map(|[_, packed, extra]| packed + extra).sum(), CHUNK_BYTES]);
        let mut offset = 0;
        for &[size, packed, extra] in &self.chunks {
            w.indices([size, packed, extra, offset]);
            offset += packed + extra;
        }
    }
}
