//! Parses every file of the sources, in parallel, and says how each one fared.

use super::Cause;
use super::{Asset, Failure, FileId, Progress, Sources, Tier};
use crate::formats::asp::Mesh;
use crate::formats::gas::Document;
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::formats::tank::Unpacker;
use crate::formats::texture::Texture;
use crate::formats::{Kind, lfs, sound, texture};
use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use std::any::Any;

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

/// All that is wrong with one file.
#[derive(Default)]
pub struct Faults {
    /// Its bytes are not those that were packed.
    pub checksum: Option<String>,
    /// Why it cannot be read.
    pub error: Option<Cause>,
    pub mended: Mended,
    /// What it was parsed into, if it was.
    pub asset: Option<Box<dyn Any>>,
}

/// How much of a sound is decoded. Every other file is parsed whole.
#[derive(Clone, Copy)]
pub enum Sounds {
    Whole,
    Start,
}

/// What a parser had to mend, each with its line if the file is text.
type Mended = Vec<(Option<usize>, String)>;
type Parsed = Result<(Mended, Box<dyn Any>)>;
type Parser = fn(Kind, &[u8]) -> Parsed;

fn with_warnings(asset: impl Asset) -> Parsed {
    Ok((asset.warnings().into_iter().map(|what| (None, what)).collect(), Box::new(asset)))
}

fn parse<T: Asset>(kind: Kind, bytes: &[u8]) -> Parsed {
    with_warnings(T::read_as(kind, bytes)?)
}

fn parse_gas(_: Kind, bytes: &[u8]) -> Parsed {
    let document = Document::read(bytes)?;
    let mended = document.warnings.iter().map(|warning| (Some(warning.line), warning.what.clone()));
    Ok((mended.collect(), Box::new(document)))
}

fn parser(sources: &Sources, id: FileId, sounds: Sounds) -> Option<Parser> {
    Some(match (sources.kind(id), sounds) {
        (Kind::Texture, _) if sources.stands_in_for_a_texture(id) => {
            |_, bytes| with_warnings(texture::import(bytes)?)
        }
        (Kind::Texture, _) => parse::<Texture>,
        (Kind::Mesh | Kind::Node, _) => parse::<Mesh>,
        (Kind::Clip, _) => parse::<Clip>,
        (Kind::Sound, Sounds::Whole) => parse::<Sound>,
        (Kind::Sound, Sounds::Start) => |_, bytes| with_warnings(sound::read_start(bytes)?),
        (Kind::Gas, _) => parse_gas,
        (Kind::Script | Kind::Text | Kind::Picture | Kind::Tank | Kind::Other, _) => return None,
    })
}

fn examine(sources: &Sources, id: FileId, sounds: Sounds, faults: &mut Faults) -> Result<()> {
    if let Some(parse) = parser(sources, id, sounds) {
        let (bytes, checksum) = sources.read_with_bare_error(id)?;
        faults.checksum = checksum.complaint();
        let (mended, asset) = parse(sources.kind(id), &bytes)?;
        (faults.mended, faults.asset) = (mended, Some(asset));
    } else if sources.size(id) < lfs::MOST_BYTES {
        faults.checksum = sources.read_with_bare_error(id)?.1.complaint();
    } else if sources.entry(id).is_some() {
        let checksum = sources.copy(id, &mut Unpacker::default(), &mut std::io::sink())?;
        faults.checksum = checksum.complaint();
    }
    Ok(())
}

/// Reads a file whole, and parses it if it is of a kind that we parse.
pub fn validate(sources: &Sources, id: FileId, sounds: Sounds) -> Faults {
    let mut faults = Faults::default();
    faults.error = examine(sources, id, sounds, &mut faults).err().map(Cause::of);
    faults
}

fn check_file(sources: &Sources, id: FileId) -> Checked {
    let Faults { checksum, error, mended, .. } = if sources.is_invalid(id) {
        let what = "the tank marks it invalid, and it has no data".into();
        Faults { mended: vec![(None, what)], ..Faults::default() }
    } else {
        validate(sources, id, Sounds::Whole)
    };
    let mended = mended.into_iter().map(|(line, what)| match line {
        Some(line) => format!("line {line}: {what}"),
        None => what,
    });
    let cause = error.as_ref().map(Cause::to_string);
    let messages: Vec<_> = checksum.iter().cloned().chain(mended).chain(cause).collect();
    let status = match parser(sources, id, Sounds::Whole) {
        _ if error.is_some() => Status::Error,
        _ if !messages.is_empty() => Status::Warning,
        Some(_) => Status::Ok,
        None => Status::Skipped,
    };
    Checked {
        path: sources.path(id).into(),
        source: sources.source(id).name.clone(),
        status,
        messages,
        damaged: checksum.is_some() || error.is_some(),
        is_pointer: error == Some(Cause::LfsPointer),
        file: Some(id),
    }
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
