//! Writes a Dungeon Siege 1 tank. The same files and times always give the same bytes.

use super::{HEADER_BYTES, Storage};
use crate::formats::bytes::Writer;
use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};
use sha2::{Digest, Sha256};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Seek, SeekFrom, Write};
use std::time::SystemTime;

const CHUNK_BYTES: usize = 16 << 10;
/// Each [`Piece`] of a file but the last has this many.
pub const PIECE_BYTES: usize = 16 * CHUNK_BYTES;
/// Windows's FILETIME counts steps of 100 ns since 1601.
pub(super) const UNIX_EPOCH: u64 = 116_444_736_000_000_000;
/// The game unpacks in place, and needs at least so much of each full chunk's end left plain.
const EXTRA_BYTES: usize = 16;
/// An inflater may have read so far beyond what it has used.
const READ_AHEAD: usize = 8;
/// The build that every real tank names, both as its maker and as the oldest that may use it.
const BUILD: [u16; 6] = [0, 5, 2002, 3, 8, 1];
const DATA_OFFSET: usize = HEADER_BYTES + 20;

#[derive(Default)]
pub struct Label<'a> {
    pub title: &'a str,
    pub author: &'a str,
    pub copyright: &'a str,
    pub priority: u32,
    /// Of two tanks with one priority, the later wins. With none it has no time and no GUID.
    pub built: Option<SystemTime>,
}

impl Label<'_> {
    /// In the header's order, each with its room in UTF-16 units.
    fn texts(&self) -> [(&'static str, &str, usize); 4] {
        [
            ("copyright", self.copyright, 100),
            ("build note", "", 100),
            ("title", self.title, 100),
            ("author", self.author, 40),
        ]
    }

    pub fn check(&self) -> io::Result<()> {
        match self.texts().iter().find(|(_, text, room)| text.encode_utf16().count() >= *room) {
            Some((what, _, room)) => {
                Err(io::Error::other(format!("a tank's {what} has room for {} letters", room - 1)))
            }
            None => Ok(()),
        }
    }
}

/// A stretch of a file, ready to be written. Any thread can make one.
pub struct Piece {
    stored: Vec<u8>,
    size: usize,
    crc: crc32fast::Hasher,
    chunks: Vec<[usize; 3]>,
}

struct Packed {
    size: usize,
    offset: usize,
    crc: crc32fast::Hasher,
    modified: Option<SystemTime>,
    storage: Storage,
    /// Size, packed length and extra bytes.
    chunks: Vec<[usize; 3]>,
}

pub struct TankWriter<W> {
    out: W,
    written: usize,
    data_crc: crc32fast::Hasher,
    /// The file that pieces are being added to, and its path.
    open: Option<(String, Packed)>,
    /// By folder, then by name. Every ancestor of a folder is present.
    folders: BTreeMap<String, BTreeMap<String, Packed>>,
}

thread_local! {
    /// Each takes far longer to make than a small file takes to pack.
    static ZLIB: RefCell<(Compress, Decompress)> =
        RefCell::new((Compress::new(Compression::new(2), true), Decompress::new(true)));
}

/// Whether a stream of `size` bytes that lies at the end of a chunk's buffer can be inflated to its
/// start, without writing over what is still to be read.
fn inflates_in_place(inflater: &mut Decompress, stream: &[u8], size: usize) -> bool {
    let start = CHUNK_BYTES.saturating_sub(stream.len() + READ_AHEAD);
    if size <= start {
        return true;
    }
    inflater.reset(true);
    let mut buffer = [0; CHUNK_BYTES];
    loop {
        let (read, written) = (inflater.total_in() as usize, inflater.total_out() as usize);
        let free = &mut buffer[written..start + read];
        match inflater.decompress(&stream[read..], free, FlushDecompress::None) {
            Ok(Status::StreamEnd) => return true,
            Ok(_) if inflater.total_in() + inflater.total_out() > (read + written) as u64 => {}
            _ => return false,
        }
    }
}

/// Appends the chunk as it is stored.
fn pack_chunk(chunk: &[u8], storage: Storage, out: &mut Vec<u8>) -> io::Result<[usize; 3]> {
    let mut extra = if chunk.len() == CHUNK_BYTES { EXTRA_BYTES } else { 0 };
    let start = out.len();
    while extra < chunk.len() {
        let (body, tail) = chunk.split_at(chunk.len() - extra);
        if storage == Storage::LZO {
            out.extend(lzokay::compress::compress(body).map_err(io::Error::other)?);
        } else {
            out.reserve(body.len() + 1024);
            ZLIB.with_borrow_mut(|(deflater, _)| {
                deflater.reset();
                deflater.compress_vec(body, out, FlushCompress::Finish)
            })?;
        }
        let stream = &out[start..];
        let packed = stream.len();
        if packed + extra >= chunk.len() {
            break;
        }
        if storage == Storage::LZO
            || ZLIB.with_borrow_mut(|(_, inflater)| inflates_in_place(inflater, stream, body.len()))
        {
            out.extend(tail);
            return Ok([chunk.len(), packed, extra]);
        }
        out.truncate(start);
        extra = EXTRA_BYTES.max(2 * extra);
    }
    out.truncate(start);
    out.extend(chunk);
    Ok([chunk.len(), chunk.len(), 0])
}

impl Piece {
    pub fn new(bytes: &[u8], storage: Storage) -> io::Result<Self> {
        let mut crc = crc32fast::Hasher::new();
        crc.update(bytes);
        let mut piece = Self { stored: Vec::new(), size: bytes.len(), crc, chunks: Vec::new() };
        if storage == Storage::RAW {
            piece.stored = bytes.into();
        } else {
            for chunk in bytes.chunks(CHUNK_BYTES) {
                piece.chunks.push(pack_chunk(chunk, storage, &mut piece.stored)?);
            }
        }
        Ok(piece)
    }
}

fn file_time(time: Option<SystemTime>) -> [u8; 8] {
    let since = time.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    since
        .map_or(0, |since| UNIX_EPOCH.saturating_add((since.as_nanos() / 100) as u64))
        .to_le_bytes()
}

/// Windows's SYSTEMTIME, in UTC.
fn calendar_time(time: SystemTime) -> [u16; 8] {
    let time = time::OffsetDateTime::from(time);
    [
        time.year() as u16,
        time.month() as u16,
        time.weekday().number_days_from_sunday().into(),
        time.day().into(),
        time.hour().into(),
        time.minute().into(),
        time.second().into(),
        time.millisecond(),
    ]
}

/// The index holds every file's checksum and the time of the build, so no other tank has the same.
fn guid(index: &[u8]) -> [u8; 16] {
    let hash = Sha256::digest(index);
    std::array::from_fn(|place| hash[place])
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
        Ok(Self { out, written: 0, data_crc: crc32fast::Hasher::new(), open: None, folders })
    }

    /// `path` starts with `/`.
    pub fn add(&mut self, path: &str, bytes: &[u8], storage: Storage) -> io::Result<()> {
        self.begin(path, storage, None)?;
        self.append(Piece::new(bytes, storage)?)
    }

    /// Starts a file, whose pieces then follow.
    pub fn begin(
        &mut self,
        path: &str,
        storage: Storage,
        modified: Option<SystemTime>,
    ) -> io::Result<()> {
        if encoding_rs::WINDOWS_1252.encode(path).2 {
            return Err(io::Error::other("a tank's names must be in the Windows-1252 alphabet"));
        }
        self.end_file()?;
        let (offset, crc, chunks) = (self.written, Default::default(), Vec::new());
        self.open = Some((path.into(), Packed { size: 0, offset, crc, modified, storage, chunks }));
        Ok(())
    }

    pub fn append(&mut self, piece: Piece) -> io::Result<()> {
        let (_, file) = self.open.as_mut().ok_or(io::Error::other("no file has been begun"))?;
        self.out.write_all(&piece.stored)?;
        self.written += piece.stored.len();
        self.data_crc.combine(&piece.crc);
        if file.size == 0 {
            file.crc = piece.crc;
        } else {
            file.crc.combine(&piece.crc);
        }
        file.size += piece.size;
        file.chunks.extend(piece.chunks);
        if self.written.max(file.size) > i32::MAX as usize {
            return Err(io::Error::other("a tank cannot hold more than 2 GB"));
        }
        Ok(())
    }

    fn end_file(&mut self) -> io::Result<()> {
        let Some((path, packed)) = self.open.take() else { return Ok(()) };
        self.out.write_all(&[0; 8][..self.written.next_multiple_of(8) - self.written])?;
        self.written = self.written.next_multiple_of(8);
        let (mut folder, name) = split(&path);
        if let Some(files) = self.folders.get_mut(folder) {
            files.insert(name.into(), packed);
            return Ok(());
        }
        self.folders.insert(folder.into(), [(name.into(), packed)].into());
        while !folder.is_empty() {
            folder = split(folder).0;
            self.folders.entry(folder.into()).or_default();
        }
        Ok(())
    }

    /// The directory set and the file set.
    fn index(&self, built: Option<SystemTime>) -> (Writer, Writer) {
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
            folder_set.indices([parent, list.len()]).bytes(&file_time(built));
            folder_set.bytes(&name_bytes(split(path).1));
            folder_set.indices(list.values().copied());
        }
        (folder_set, file_set)
    }

    pub fn finish(mut self, label: &Label) -> io::Result<W> {
        label.check()?;
        self.end_file()?;
        let (folder_set, file_set) = self.index(label.built);
        let index = [&folder_set.0[..], &file_set.0].concat();
        let folders_at = DATA_OFFSET + self.written;
        let mut w = Writer::default();
        w.bytes(b"DSigTank").u32(0x0001_0002);
        w.indices([folders_at, folders_at + folder_set.0.len(), index.len(), DATA_OFFSET]);
        w.0.extend([BUILD, BUILD].as_flattened().iter().flat_map(|part| part.to_le_bytes()));
        w.u32(label.priority).u32(0).bytes(b"USER");
        w.bytes(&label.built.map_or([0; 16], |_| guid(&index)));
        w.u32(crc32fast::hash(&index)).u32(self.data_crc.finalize());
        w.0.extend(label.built.map_or([0; 8], calendar_time).map(u16::to_le_bytes).as_flattened());
        for (_, text, room) in label.texts() {
            let padded = text.encode_utf16().chain(std::iter::repeat(0));
            w.0.extend(padded.take(room).flat_map(u16::to_le_bytes));
        }
        self.out.write_all(&index)?;
        self.out.seek(SeekFrom::Start(0))?;
        self.out.write_all(&w.0)?;
        self.out.flush()?;
        Ok(self.out)
    }
}

impl Packed {
    fn write_record(&self, w: &mut Writer, folder: usize, name: &str) {
        w.indices([folder, self.size, self.offset])
            .u32(self.crc.clone().finalize())
            .bytes(&file_time(self.modified));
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

#[cfg(test)]
mod tests {
    use super::*;

    /// How far the output ever runs ahead of the input, with the stream fed a byte at a time.
    fn lead(stream: &[u8]) -> usize {
        let mut inflater = flate2::Decompress::new(true);
        let mut out = Vec::with_capacity(2 * CHUNK_BYTES);
        let mut lead_after = |(read, byte): (usize, &u8)| {
            inflater.decompress_vec(&[*byte], &mut out, flate2::FlushDecompress::None).unwrap();
            out.len().saturating_sub(read + 1)
        };
        stream.iter().enumerate().map(&mut lead_after).max().unwrap()
    }

    #[test]
    fn a_chunk_that_ends_in_noise_keeps_more_of_its_end_plain() {
        let noise = (0..250_u32).flat_map(|seed| Sha256::digest(seed.to_le_bytes()));
        let steps = (0..CHUNK_BYTES - 8000).map(|place| Sha256::digest(place.to_le_bytes())[0] % 4);
        let chunk: Vec<u8> = steps.chain(noise).collect();
        let mut bytes = Vec::new();
        let [_, packed, extra] = pack_chunk(&chunk, Storage::ZLIB, &mut bytes).unwrap();
        assert!(extra > EXTRA_BYTES && lead(&bytes[..packed]) <= CHUNK_BYTES - packed, "{extra}");
        assert_eq!(
            pack_chunk(&[7; CHUNK_BYTES], Storage::ZLIB, &mut bytes).unwrap()[2],
            EXTRA_BYTES
        );
    }

    #[test]
    fn a_dated_tank_has_its_time_and_a_guid_of_its_own() {
        let tank = |seconds| {
            let built = Some(SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(seconds));
            let writer = TankWriter::new(io::Cursor::new(Vec::new())).unwrap();
            writer
                .finish(&Label { title: "", priority: 0, built, ..Label::default() })
                .unwrap()
                .into_inner()
        };
        let [first, second] = [1_000_000_000, 1_000_000_001].map(tank);
        let header = super::super::Tank::open(&first[..], first.len() as u64).unwrap().header;
        assert!(header.built.starts_with("2001-09-09"), "{}", header.built);
        assert_ne!(first[64..80], second[64..80]);
    }
}
