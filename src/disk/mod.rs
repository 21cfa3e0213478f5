//! Where Siegescope keeps its own files, and how it writes any file without risking the old one.

pub mod film;
pub mod inputs;
pub mod outputs;
pub mod staging;

use crate::formats::picture::Picture;
use crate::formats::{lfs, limits, text};
use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

fn own_folder(system: Option<PathBuf>, inside_home: &str) -> PathBuf {
    // Tests keep out of the user's own folders.
    let for_tests =
        cfg!(test).then(|| concat!(env!("CARGO_MANIFEST_DIR"), "/target/tmp/home").into());
    match for_tests.or_else(|| std::env::var_os("SIEGESCOPE_HOME")) {
        Some(home) => Path::new(&home).join(inside_home),
        None => system.unwrap_or_else(std::env::temp_dir).join("siegescope"),
    }
}

pub fn config_folder() -> PathBuf {
    own_folder(dirs::config_dir(), "config")
}

pub fn cache_folder() -> PathBuf {
    own_folder(dirs::cache_dir(), "cache")
}

/// The folder that holds `path`; `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// With no `..` left in it, so that `starts_with` tells what lies inside what.
pub fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    // Only the disk knows where `..` leads from a link.
    let last_step_up = whole.ancestors().find(|above| above.ends_with(".."));
    let resolved = last_step_up.and_then(|above| {
        let rest = whole.strip_prefix(above).ok()?;
        Some(above.canonicalize().ok()?.components().chain(rest.components()).collect())
    });
    resolved.unwrap_or_else(|| whole.components().collect())
}

/// From the current folder, if it lies inside that. Editors and CI expect paths so.
pub fn from_here(path: &Path) -> &Path {
    let inside = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
    let inside = inside.or(path.strip_prefix(".").ok());
    inside.filter(|inside| !inside.as_os_str().is_empty()).unwrap_or(path)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A name from a file, made safe as one step of a path, in lower case.
pub fn plain_name(name: &str) -> String {
    name.to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric() && !"_- ".contains(letter), "-")
}

/// False if either is missing or no ordinary file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// `path`, or else the first name that `numbered` gives, from 2, which nothing has yet.
pub fn unused_name(path: &Path, numbered: impl Fn(u32) -> PathBuf) -> PathBuf {
    let mut names = [path.to_owned()].into_iter().chain((2..).map(numbered));
    names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default()
}

/// Windows that share a folder take turns to read and rewrite a file. The turn lasts until the
/// result is dropped. Where locks do not work there is no waiting.
pub fn lock(folder: &Path) -> Option<File> {
    std::fs::create_dir_all(folder).ok()?;
    File::create(folder.join(".lock")).ok().filter(|file| file.lock().is_ok())
}

/// Opens an ordinary file for reading. A pipe or a device could block for ever.
pub fn open(path: &Path) -> Result<File> {
    ensure!(path.metadata()?.is_file(), "not an ordinary file");
    inputs::add(path);
    Ok(File::open(path)?)
}

fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut file = open(path)?;
    let size = file.metadata()?.len();
    ensure!(size <= limit, "{size} bytes; the limit is {limit}");
    let mut bytes = Vec::new();
    io::Read::read_to_end(&mut file, &mut bytes)?;
    lfs::refuse_pointer(&bytes)?;
    Ok(bytes)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, limits::ASSET_BYTES).with_context(|| path.display().to_string())
}

/// For Siegescope's own formats.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_at_most(path, limits::OWN_FILE_BYTES);
    Ok(text::decode(&bytes.with_context(|| path.display().to_string())?))
}

/// A file that takes its name on `commit`, once it is on the disk. Until then the old one stays
/// whole, and on Linux not even a kill leaves anything behind.
pub fn replacement(path: &Path) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::options().read(true).open(path)
}

pub fn replace_with(path: &Path, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    let mut file = replacement(path)?;
    fill(file.as_file_mut())?;
    // Asked last, since filling may read more.
    inputs::refuse_to_replace(path)?;
    Ok(file.commit()?)
}

/// Saves a file that the user named, making its folder and following a link to it.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    let fill = |file: &mut File| Ok(file.write_all(bytes)?);
    let write = || {
        std::fs::create_dir_all(folder_of(path))?;
        match path.metadata() {
            Ok(old) if old.is_dir() => bail!("it is a folder"),
            Ok(old) if old.permissions().readonly() => bail!("it is read-only"),
            // Such as /dev/stdout, which must be written to and never replaced.
            Ok(old) if !old.is_file() => Ok(std::fs::write(path, bytes)?),
            Ok(_) => replace_with(&path.canonicalize()?, fill),
            Err(_) => replace_with(path, fill),
        }
    };
    write().with_context(|| format!("cannot save {}", path.display()))
}

/// `text` with the line ends of the file that it is to replace.
pub fn with_line_ends_of(path: &Path, text: &str) -> String {
    let is_small =
        path.metadata().is_ok_and(|old| old.is_file() && old.len() <= limits::OWN_FILE_BYTES);
    let has_crlf = is_small && std::fs::read(path).is_ok_and(|old| old.contains(&b'\r'));
    if has_crlf { text.replace('\n', "\r\n") } else { text.into() }
}

pub fn save_text(path: &Path, text: &str) -> Result<()> {
    save(path, with_line_ends_of(path, text).as_bytes())
}

/// The line, from 1, that holds a byte offset.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// An error that quotes the line at `offset`.
pub fn error_at(text: &str, offset: usize, cause: &str) -> anyhow::Error {
    let line = line_at(text, offset);
    let quoted: String =
        text.lines().nth(line - 1).unwrap_or_default().trim().chars().take(100).collect();
    anyhow::anyhow!("line {line}: {} (in: {quoted})", cause.trim())
}

/// The offset of the first number that is NaN, or infinite as an `f32`.
fn first_unfinite(text: &str) -> Option<usize> {
    struct Search(Option<usize>);
    impl toml_edit::visit::Visit<'_> for Search {
        fn visit_float(&mut self, node: &toml_edit::Formatted<f64>) {
            if !(*node.value() as f32).is_finite() {
                self.0 = self.0.or(node.span().map(|span| span.start));
            }
        }
    }
    let document = toml_edit::Document::parse(text).ok()?;
    let mut search = Search(None);
    toml_edit::visit::Visit::visit_table(&mut search, document.as_table());
    search.0
}

/// Its error quotes the line.
pub fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text)
        .map_err(|error| error_at(text, error.span().map_or(0, |span| span.start), error.message()))
}

/// Parses one of our TOML formats, after checking that its `version` is one we know.
pub fn parse_versioned<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Head {
        version: Option<u32>,
    }
    match parse_toml::<Head>(text)?.version {
        None | Some(0) => bail!("it needs a line \"version = {newest}\" at the top"),
        Some(version) if version > newest => {
            bail!(
                "it has version {version}, and this Siegescope reads up to {newest}; update Siegescope"
            )
        }
        Some(_) => match first_unfinite(text) {
            Some(offset) => Err(error_at(text, offset, "a number must be finite")),
            None => parse_toml(text),
        },
    }
}

/// Stores a type as the text that people type.
macro_rules! stored_as_text {
    ($($type:ty),*) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
pub(crate) use stored_as_text;

/// For leaving a field out of a stored file.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Writes `0.1` where a widened `f32` would give `0.10000000149011612`.
pub fn to_toml(value: &impl Serialize) -> Result<String> {
    struct Narrow;
    impl toml_edit::visit_mut::VisitMut for Narrow {
        fn visit_float_mut(&mut self, node: &mut toml_edit::Formatted<f64>) {
            let short = (*node.value() as f32).to_string().parse().unwrap_or(*node.value());
            let decor = node.decor().clone();
            *node = toml_edit::Formatted::new(short);
            *node.decor_mut() = decor;
        }
    }
    let mut document: toml_edit::DocumentMut = toml::to_string(value)?.parse()?;
    toml_edit::visit_mut::VisitMut::visit_document_mut(&mut Narrow, &mut document);
    Ok(document.to_string())
}

pub fn read_picture(path: &Path) -> Result<Picture> {
    Picture::read(&read(path)?).with_context(|| path.display().to_string())
}

/// A path as people paste one: perhaps quoted, a file URL, or starting with `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    match (text.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.strip_prefix("file://").unwrap_or(text).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_that_fills_up_leaves_the_old_file_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("view.toml");
        save(&path, b"old").unwrap();
        let result = replace_with(&path, |file| {
            file.write_all(b"half of the n")?;
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert!(result.is_err());
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_read_only_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("view.toml");
        save(&path, b"old").unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&path, permissions).unwrap();
        let error = format!("{:#}", save(&path, b"new").unwrap_err());
        assert!(error.contains("view.toml: it is read-only"), "{error}");
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
    }

    #[test]
    fn a_path_that_climbs_out_of_a_folder_is_not_inside_it() {
        let folder = tempfile::tempdir().unwrap();
        let inner = folder.path().join("mod");
        std::fs::create_dir(&inner).unwrap();
        let beside = absolute(&inner.join("../game"));
        assert!(beside.ends_with("game") && !beside.starts_with(absolute(&inner)));
    }

    #[test]
    fn a_newer_version_is_named_as_the_cause() {
        let error = parse_versioned::<toml::Table>("version = 7", 1).unwrap_err();
        assert!(error.to_string().contains("version 7"));
    }
}
