//! What is wrong in one mod, laid over the other sources.
//!
//! A modder stops reading a report that cries wolf, so whatever cannot be known from the open
//! sources is left unsaid, and a note says what that is.

mod files;
mod fits;
mod missing;
mod near;
mod scope;

use crate::project::FrameBuilder;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use crate::content::Content;
use crate::sources::Place;
use scope::Mod;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Missing,
    Damaged,
    /// GAS that the parser had to mend.
    Syntax,
    Misplaced,
    /// A clip for another skeleton.
    Unfit,
    /// A texture slot that the mesh lacks.
    Slot,
    /// A picture in a format that the game does not read.
    Ignored,
    Unused,
    /// No fault: the mod replaces something of the game's.
    Covers,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Finding {
    pub kind: Fault,
    pub file: String,
    /// None in a file that is not text.
    pub line: Option<usize>,
    /// In lower case.
    pub name: String,
    pub message: String,
    /// The name that may have been meant.
    pub near: Option<String>,
    /// Findings with the same cause have the same one, and are told as one.
    #[serde(skip)]
    pub cause: String,
    #[serde(skip)]
    pub place: Place,
}

#[derive(Serialize)]
pub struct Lint {
    /// By kind, file and line.
    pub findings: Vec<Finding>,
    /// What could not be checked, and why.
    pub notes: Vec<String>,
    pub files: usize,
    pub templates: usize,
}

impl Fault {
    pub fn word(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::Damaged => "damaged",
            Self::Syntax => "syntax",
            Self::Misplaced => "misplaced",
            Self::Unfit => "unfit",
            Self::Slot => "slot",
            Self::Ignored => "ignored",
            Self::Unused => "unused",
            Self::Covers => "covers",
        }
    }

    /// Whether the game would lack something because of it.
    pub fn is_grave(self) -> bool {
        matches!(self, Self::Missing | Self::Damaged)
    }
}

impl Finding {
    fn new(content: &Content, kind: Fault, name: &str, place: Place, message: String) -> Self {
        let name = name.to_ascii_lowercase();
        Self {
            kind,
            file: content.sources().path(place.file).into(),
            line: place.line,
            cause: name.clone(),
            name,
            message,
            near: None,
            place,
        }
    }
}

impl Lint {
    /// Each cause's findings, in the order of their first.
    pub fn by_cause(&self) -> Vec<Vec<&Finding>> {
        let mut groups = Vec::<Vec<_>>::new();
        let mut places = std::collections::HashMap::new();
        for finding in &self.findings {
            let place = *places.entry((finding.kind, &finding.cause)).or_insert(groups.len());
            groups.resize(groups.len().max(place + 1), Vec::new());
            groups[place].push(finding);
        }
        groups
    }

    pub fn summary(&self) -> String {
        let groups = self.by_cause();
        let counts: Vec<_> = groups
            .chunk_by(|a, b| a[0].kind == b[0].kind)
            .map(|same| format!("{} {}", same.len(), same[0][0].kind.word()))
            .collect();
        let found = if counts.is_empty() { "nothing found".into() } else { counts.join(", ") };
        format!("{} files and {} templates: {found}", self.files, self.templates)
    }
}

/// What is said of one cause's findings.
pub fn sentence(group: &[&Finding]) -> String {
    let first = group[0];
    let others = &group[1..];
    let mut names: Vec<_> =
        others.iter().map(|other| other.name.as_str()).filter(|name| *name != first.name).collect();
    names.sort_unstable();
    names.dedup();
    match (names.len(), others.len()) {
        (0, 0) => first.message.clone(),
        (0, places) => format!("{} (and at {places} more place(s))", first.message),
        _ => {
            let ends: Vec<_> =
                names.iter().map(|name| name.strip_prefix(&first.cause).unwrap_or(name)).collect();
            format!("{}; likewise {}", first.message, ends.join(", "))
        }
    }
}

/// `path` is a folder, a tank or a file that is among the sources.
pub fn lint(builder: &FrameBuilder, path: &Path) -> Result<Lint> {
    let the_mod = Mod::at(builder, path)?;
    let unused = files::unused(&the_mod);
    let (mut findings, mut notes) = missing::find(&the_mod, &unused);
    if the_mod.templates.is_empty() {
        notes.push("It has no templates where the game looks for them. If it should, is this the mod's top folder?".into());
    }
    // A file that a misspelt name was meant for is not a second fault.
    let meant: std::collections::HashSet<_> =
        findings.iter().filter_map(|finding| finding.near.clone()).collect();
    findings.extend(unused.into_iter().filter(|finding| !meant.contains(&finding.name)));
    findings.extend(files::others(&the_mod));
    findings.extend(fits::find(&the_mod));
    findings.sort();
    findings.dedup_by(|a, b| (a.kind, a.place, &a.name) == (b.kind, b.place, &b.name));
    Ok(Lint { findings, notes, files: the_mod.files.len(), templates: the_mod.templates.len() })
}
