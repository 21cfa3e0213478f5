//! Parses every file of the sources, in parallel, and says how each one fared.

use super::Cause;
use super::{Asset, Failure, FileId, Progress, Sources, Tier};
use crate::formats::asp::Mesh;
use crate::formats::gas::Document;
use crate::formats::picture::Picture;
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::formats::tank::Unpacker;
use crate::formats::texture;
use crate::formats::texture::Texture;
use crate::formats::{Kind, lfs};
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Error,
    Warning,
    Ok,
    /// Not a kind that we parse. In a tank its CRC was still checked.
    Skipped,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Ok, Self::Warning, Self::Error, Self::Skipped];

    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Ok => "ok",
            Self::Skipped => "skipped",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    pub path: String,
    pub source: String,
    pub status: Status,
    pub messages: Vec<String>,
    /// It failed to parse, or its bytes are not those that were packed.
    pub damaged: bool,
    #[serde(skip)]
    pub is_pointer: bool,
    #[serde(skip)]
    pub file: Option<FileId>,
}

fn warnings_of<T: Asset>(bytes: &[u8]) -> Result<Vec<String>> {
    Ok(T::read(bytes)?.warnings())
}

fn warnings_of_picture(bytes: &[u8]) -> Result<Vec<String>> {
    Ok(texture::from_picture(&Picture::read(bytes)?)?.warnings)
}

fn examine(sources: &Sources, id: FileId, row: &mut Checked) -> Result<()> {
    let parse = match sources.kind(id) {
        _ if sources.stands_in_for_a_texture(id) => warnings_of_picture,
        Kind::Mesh => warnings_of::<Mesh>,
        Kind::Clip => warnings_of::<Clip>,
        Kind::Texture => warnings_of::<Texture>,
        Kind::Sound => warnings_of::<Sound>,
        Kind::Gas => warnings_of::<Document>,
        _ => {
            row.status = Status::Skipped;
            if sources.size(id) < lfs::MOST_BYTES {
                sources.read_with_bare_error(id)?;
            }
            if sources.entry(id).is_some() {
                row.messages.extend(
                    sources.copy(id, &mut Unpacker::default(), &mut std::io::sink())?.complaint(),
                );
                row.damaged = !row.messages.is_empty();
            }
            return Ok(());
        }
    };
    let (bytes, checksum) = sources.read_with_bare_error(id)?;
    row.messages.extend(checksum.complaint());
    row.damaged = !row.messages.is_empty();
    row.messages.extend(parse(&bytes)?);
    Ok(())
}

fn check_file(sources: &Sources, id: FileId) -> Checked {
    let (path, source) = (sources.path(id).to_owned(), sources.source(id).name.clone());
    let mut row = Checked {
        path,
        source,
        status: Status::Ok,
        messages: Vec::new(),
        damaged: false,
        is_pointer: false,
        file: Some(id),
    };
    if sources.is_invalid(id) {
        row.messages.push("the tank marks it invalid, and it has no data".into());
    } else if let Err(error) = examine(sources, id, &mut row) {
        row.messages.push(format!("{error:#}"));
        return Checked {
            status: Status::Error,
            damaged: true,
            is_pointer: error.is::<lfs::Pointer>(),
            ..row
        };
    }
    if row.messages.is_empty() { row } else { Checked { status: Status::Warning, ..row } }
}

/// A row per file, after a row for each source that has faults of its own.
pub fn check(sources: &Sources, progress: &Progress) -> Result<Vec<Checked>> {
    let whole = |name: &str, status, messages| {
        let damaged = status == Status::Error;
        Checked {
            path: name.into(),
            source: name.into(),
            status,
            messages,
            damaged,
            is_pointer: false,
            file: None,
        }
    };
    let unopened = |failure: &Failure| Checked {
        is_pointer: failure.cause == Cause::LfsPointer,
        ..whole(&failure.path.display().to_string(), Status::Error, vec![failure.cause.to_string()])
    };
    let mut rows: Vec<_> = sources.failures.iter().map(unopened).collect();
    for source in &sources.list {
        let warnings =
            source.tank().map(|tank| tank.warnings.clone()).filter(|list| !list.is_empty());
        rows.extend(warnings.map(|list| whole(&source.name, Status::Warning, list)));
    }
    let files: Vec<_> =
        sources.files().filter(|&id| sources.source(id).tier != Tier::Beside).collect();
    progress.begin(files.iter().map(|&id| sources.size(id) + 1).sum());
    rows.par_extend(files.par_iter().with_max_len(16).filter(|_| !progress.is_cancelled()).map(
        |&id| {
            let row = check_file(sources, id);
            progress.advance(sources.size(id) + 1);
            row
        },
    ));
    anyhow::ensure!(!progress.is_cancelled(), "the check was cancelled");
    Ok(rows)
}

/// Such as "70 ok, 2 warning, 0 error, 1 skipped".
pub fn summary(rows: &[Checked]) -> String {
    let count = |status: Status| {
        format!("{} {}", rows.iter().filter(|row| row.status == status).count(), status.name())
    };
    let counts = Status::ALL.map(count).join(", ");
    match rows.iter().filter(|row| row.is_pointer).count() {
        0 | 1 => counts,
        pointers => format!("{counts}. {}", lfs::summary(pointers)),
    }
}
