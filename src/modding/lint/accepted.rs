//! The findings that a mod accepts for good, in a small file of its own.

use super::scope::Scope;
use super::{Finding, FindingKind};
use crate::disk;
use crate::formats::text;
use crate::sources::game::top_of_mod;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = crate::modding::release::ACCEPTED_FILE;
const VERSION: u32 = 2;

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
    /// Only the slip that reads so. Version 1 had none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    about: Option<String>,
    /// For people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    why: Option<String>,
}

impl Entry {
    pub fn of(finding: &Finding) -> Self {
        // Such a finding bears its file's name, which other folders may have too.
        let file = (finding.kind == FindingKind::Syntax).then(|| finding.file.clone());
        Self {
            kind: finding.kind,
            name: finding.name.clone(),
            file,
            about: finding.gist.clone(),
            why: None,
        }
    }
}

fn path_in(folder: &Path) -> PathBuf {
    top_of_mod(folder).join(FILE_NAME)
}

impl Accepted {
    pub fn parse(text: &str) -> Result<Self> {
        let says_nothing =
            text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#'));
        if says_nothing { Ok(Self::default()) } else { disk::parse_versioned(text, VERSION) }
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

    pub fn leave_out(&self, findings: &mut Vec<Finding>) {
        for Entry { kind, name, file, about, .. } in &self.accept {
            let is_meant = |finding: &Finding| {
                *kind == finding.kind
                    && name.eq_ignore_ascii_case(&finding.name)
                    && file.as_ref().is_none_or(|file| file.eq_ignore_ascii_case(&finding.file))
                    && (about.is_none() || *about == finding.gist)
            };
            // An entry that names only a file cannot say which of several losses was meant.
            let is_a_loss = |finding: &Finding| {
                finding.gist.is_some() && finding.severity == super::Severity::Fault
            };
            let losses = findings.iter().filter(|finding| is_meant(finding) && is_a_loss(finding));
            let is_unclear = about.is_none() && losses.count() > 1;
            findings.retain(|finding| !is_meant(finding) || (is_unclear && is_a_loss(finding)));
        }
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
    let _turn = disk::lock(&disk::config_folder());
    let mut text = if path.exists() { disk::read_text(&path)? } else { String::new() };
    let mut document: toml_edit::DocumentMut =
        text.parse().with_context(|| path.display().to_string())?;
    match document.get_mut("version").and_then(|version| version.as_value_mut()) {
        Some(version) if version.as_integer() == Some(1) => {
            let decor = version.decor().clone();
            *version = i64::from(VERSION).into();
            *version.decor_mut() = decor;
            text = document.to_string();
        }
        Some(_) => {}
        None => text.insert_str(
            0,
            &format!(
                "# Findings of `siegescope lint` that this mod accepts.\nversion = {VERSION}\n"
            ),
        ),
    }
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
