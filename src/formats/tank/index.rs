//! Reads a tank's header and index. A damaged entry costs a warning, not the tank.

use super::{Entry, HEADER_BYTES, Header, INVALID_FLAG, ReadAt, Storage, Tank, is_tank};
use crate::formats::bytes::Reader;
use crate::formats::{FormatError, Result, fail, limits, text};
use std::collections::HashMap;

/// Where files whose folder is lost are listed.
const ORPHANS: &str = "/_orphaned";

#[derive(Clone, Default)]
struct Folder {
    path: String,
    odd_name: bool,
}

impl Folder {
    fn join(&self, name: &str) -> Self {
        Self {
            path: [&self.path, "/", name].concat(),
            odd_name: self.odd_name || name.contains(['/', '\\']),
        }
    }
}

impl Tank {
    pub fn open(file: &(impl ReadAt + ?Sized), length: u64) -> Result<Self> {
        let fetch = |from: u64, to: u64| {
            let mut bytes = vec![0; (to - from) as usize];
            file.read_at(from, &mut bytes)
                .map(|()| bytes)
                .map_err(|error| FormatError(error.to_string()))
        };
        let head = fetch(0, length.min(HEADER_BYTES as u64))?;
        if !is_tank(&head) {
            return fail("not a tank: it starts with neither DSigTank nor DSg2Tank");
        }
        let r = &mut Reader::new(&head, "tank header");
        let header = read_header(r)?;
        r.seek(12)?;
        let [folders_at, files_at, index_size, data_offset] =
            [r.u32()?, r.u32()?, r.u32()?, r.u32()?].map(u64::from);
        r.seek(80)?;
        let index_crc = r.u32()?;

        let start = folders_at.min(files_at);
        let last = folders_at.max(files_at);
        if last >= length {
            return fail(format!(
                "cut short: its index is at {last:#x}, but it has only {length} bytes"
            ));
        }
        // The stated size is not trusted: the index runs up to the data or to the end.
        let end = if data_offset > last { data_offset.min(length) } else { length };
        if end - start > limits::TANK_INDEX_BYTES {
            return fail(format!(
                "an index of {} bytes; the limit is {}",
                end - start,
                limits::TANK_INDEX_BYTES
            ));
        }
        let mut index = fetch(start, end)?;
        let folder_set = &index[(folders_at - start) as usize..];
        let mut warnings = Vec::new();
        if index_crc != 0
            && folder_set.get(..index_size as usize).map(crc32fast::hash) != Some(index_crc)
        {
            warnings.push("the index does not match its checksum".to_owned());
        }
        let folders = read_folders(folder_set, &mut warnings)?;
        let file_set = index.split_off((files_at - start) as usize);
        let mut entries = read_files(&file_set, &folders, &mut warnings)?;
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(Self { header, entries, warnings, length, data_offset, file_set })
    }
}

fn warn(warnings: &mut Vec<String>, message: String) {
    if warnings.len() < limits::WARNINGS {
        warnings.push(message);
    }
}

fn read_header(r: &mut Reader) -> Result<Header> {
    let product = text::windows_1252(r.take(4)?);
    r.seek(8)?;
    let [patch, minor, major, _] = r.array()?;
    r.seek(52)?;
    let priority = r.u32()?;
    r.seek(60)?;
    let creator = text::windows_1252(r.take(4)?);
    r.seek(88)?;
    let t = r.records(8, 2, "time fields", Reader::u16)?;
    let mut wide = |bytes| -> Result<String> {
        Ok(text::utf_16le(r.take(bytes)?).split('\0').next().unwrap_or_default().to_owned())
    };
    let copyright = wide(200)?;
    let _build_note = wide(200)?;
    let title = wide(200)?;
    let author = wide(80)?;
    let built = format!("{:04}-{:02}-{:02} {:02}:{:02}:{:02}", t[0], t[1], t[3], t[4], t[5], t[6]);
    Ok(Header {
        product,
        version: format!("{major}.{minor}.{patch}"),
        priority,
        creator,
        built,
        title,
        author,
        copyright,
    })
}

fn read_name(r: &mut Reader) -> Result<String> {
    let length = usize::from(r.u16()?);
    r.at_most(length, limits::TANK_PATH_BYTES, "bytes in a name")?;
    Ok(text::windows_1252(&r.take(((length + 6) & !3) - 2)?[..length]))
}

/// Folders by their offset. One whose parents never reach the root is left out.
fn read_folders(set: &[u8], warnings: &mut Vec<String>) -> Result<HashMap<usize, Folder>> {
    let r = &mut Reader::new(set, "directory set");
    let mut children: HashMap<usize, Vec<(usize, String)>> = HashMap::new();
    let offsets = r.list(24, "directories", Reader::index)?;
    r.at_most(offsets.len(), limits::TANK_FOLDERS, "directories")?;
    for offset in offsets {
        let entry = r.seek(offset).and_then(|()| Ok((r.index()?, r.take(12)?, read_name(r)?)));
        match entry {
            Ok((parent, _, name)) => children.entry(parent).or_default().push((offset, name)),
            Err(error) => warn(warnings, error.to_string()),
        }
    }
    let mut folders = HashMap::from([(0, Folder::default())]);
    let mut reached = vec![(0, Folder::default())];
    while let Some((parent, above)) = reached.pop() {
        for (offset, name) in children.remove(&parent).unwrap_or_default() {
            let folder =
                if parent == 0 && name.is_empty() { Folder::default() } else { above.join(&name) };
            if folder.path.len() <= limits::TANK_PATH_BYTES {
                folders.insert(offset, folder.clone());
                reached.push((offset, folder));
            }
        }
    }
    Ok(folders)
}

fn read_files(
    set: &[u8],
    folders: &HashMap<usize, Folder>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Entry>> {
    let r = &mut Reader::new(set, "file set");
    let orphans = Folder { path: ORPHANS.into(), odd_name: false };
    let offsets = r.list(36, "files", Reader::index)?;
    let mut entries = Vec::with_capacity(r.at_most(offsets.len(), limits::TANK_FILES, "files")?);
    let mut path_bytes = 0;
    for offset in offsets {
        match r.seek(offset).and_then(|()| read_file(r)) {
            Err(error) => warn(warnings, error.to_string()),
            Ok((parent, mut entry)) => {
                let folder = folders.get(&parent).unwrap_or_else(|| {
                    warn(
                        warnings,
                        format!("{} has lost its folder; listed under {ORPHANS}", entry.path),
                    );
                    &orphans
                });
                Folder { path: entry.path, odd_name: entry.odd_name } = folder.join(&entry.path);
                if entry.invalid {
                    warn(warnings, format!("{} is marked invalid and has no data", entry.path));
                }
                path_bytes += entry.path.len();
                r.at_most(path_bytes, limits::TANK_INDEX_BYTES as usize, "bytes of paths")?;
                entries.push(entry);
            }
        }
    }
    Ok(entries)
}

/// The offset of the entry's folder, and the entry with its bare name for a path.
fn read_file(r: &mut Reader) -> Result<(usize, Entry)> {
    let parent = r.index()?;
    let size = r.u32()?;
    let offset = r.u32()?;
    let crc = r.u32()?;
    let file_time = u64::from_le_bytes(r.array()?);
    let storage = Storage(r.u16()?);
    let invalid = r.u16()? & INVALID_FLAG != 0;
    let path = read_name(r)?;
    let is_packed = storage != Storage::RAW && size > 0 && !invalid;
    let (stored_size, chunk_size) = if is_packed { (r.u32()?, r.u32()?) } else { (size, 0) };
    let chunk_table = r.offset();
    Ok((
        parent,
        Entry {
            path,
            size,
            crc,
            storage,
            stored_size,
            invalid,
            odd_name: false,
            file_time,
            offset,
            chunk_size,
            chunk_table,
        },
    ))
}
