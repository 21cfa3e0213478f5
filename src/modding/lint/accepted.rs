//! The findings that a mod accepts for good, in a small file of its own.

use super::scope::Scope;
use super::{Finding, FindingKind};
use crate::disk;
use crate::formats::text;
use crate::sources::game::top_of_mod;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = "siegescope-lint.toml";
const VERSION: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    accept: Vec<Entry>,
}

/// It names no line, so that it outlives edits.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    kind: FindingKind,
    name: String,
    /// Only in this file of the game's tree.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    /// For people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    why: Option<String>,
}

impl Entry {
    pub fn of(finding: &Finding) -> Self {
        // Such a finding bears its file's name, which other folders may have too.
        let file = (finding.kind == FindingKind::Syntax).then(|| finding.file.clone());
        Self { kind: finding.kind, name: finding.name.clone(), file, why: None }
    }
}

fn path_in(folder: &Path) -> PathBuf {
    top_of_mod(folder).join(FILE_NAME)
}

impl Accepted {
    pub fn parse(text: &str) -> Result<Self> {
        disk::parse_versioned(text, VERSION)
    }

    /// A folder's is read afresh, since it may be newer than the list of the folder's files.
    pub(super) fn of(the_mod: &Scope) -> Result<Self> {
        let (sources, on_disk) = (the_mod.sources, path_in(&the_mod.root));
        let is_packed = |&&id: &&_| {
            sources.entry(id).is_some() && sources.path(id)[1..].eq_ignore_ascii_case(FILE_NAME)
        };
        if on_disk.is_file() {
            return Self::parse(&disk::read_text(&on_disk)?)
                .with_context(|| on_disk.display().to_string());
        }
        let Some(&id) = the_mod.files.iter().find(is_packed) else { return Ok(Self::default()) };
        Self::parse(&text::decode(&sources.read(id)?)).with_context(|| sources.describe(id))
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        self.accept.iter().any(|Entry { kind, name, file, .. }| {
            *kind == finding.kind
                && name.eq_ignore_ascii_case(&finding.name)
                && file.as_ref().is_none_or(|file| file.eq_ignore_ascii_case(&finding.file))
        })
    }
}

/// Adds to the end of a loose mod's file, so that its comments stay. Gives the file's path.
pub fn add(folder: &Path, entries: &[Entry]) -> Result<PathBuf> {
    ensure!(
        folder.is_dir(),
        "{} is no folder; accept findings in the folder that it is packed from",
        folder.display()
    );
    let path = path_in(folder);
    crate::sources::installs::refuse_to_write(&path)?;
    let head = || {
        Ok(format!("# Findings of `siegescope lint` that this mod accepts.\nversion = {VERSION}\n"))
    };
    let mut text = if path.exists() { disk::read_text(&path) } else { head() }?;
    let mut known = Accepted::parse(&text).with_context(|| path.display().to_string())?.accept;
    for entry in entries {
        if !known.contains(entry) {
            text += &format!("\n[[accept]]\n{}", disk::to_toml(entry)?);
            known.push(entry.clone());
        }
    }
    Accepted::parse(&text).with_context(|| format!("cannot add to {}", path.display()))?;
    disk::inputs::forget(&path);
    disk::save_text(&path, &text)?;
    Ok(path)
}
