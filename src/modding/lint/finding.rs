//! One thing that lint has to say, and how much it matters.

use super::near::Likeness;
use crate::sources::{FileId, Place, Sources};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The game would lack something, or show it wrongly.
    Fault,
    /// Likely a mistake, but the mod may work.
    Doubt,
    /// Counted, and listed only when asked for.
    Note,
}

impl Severity {
    /// As compilers have it, for editors and CI.
    pub fn level(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
    }
}

/// One change to a finding's line that mends it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mend {
    Replace { word: String, with: String },
    Semicolon,
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident: $word:literal, $severity:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum FindingKind { $($(#[$doc])* $kind),* }

        impl FindingKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn word(self) -> &'static str {
                match self { $(Self::$kind => $word),* }
            }

            fn usual_severity(self) -> Severity {
                match self { $(Self::$kind => Severity::$severity),* }
            }
        }
    };
}

kinds! {
    Missing: "missing", Fault;
    Damaged: "damaged", Fault;
    /// A component or a field that nothing declares.
    Unknown: "unknown", Fault;
    /// One that its field cannot take.
    Value: "value", Fault;
    Loop: "loop", Fault;
    Duplicate: "duplicate", Fault;
    Limit: "limit", Fault;
    /// A texture that the game would not load.
    Refused: "refused", Fault;
    Weights: "weights", Fault;
    /// A clip for another skeleton.
    Unfit: "unfit", Fault;
    Misplaced: "misplaced", Fault;
    /// A door or a stitch that its partner does not name back.
    Joint: "joint", Fault;
    /// Another open mod changes the same thing, and one of the two is lost.
    Conflict: "conflict", Fault;
    /// The expansion, or another mod.
    Needs: "needs", Doubt;
    /// GAS that the parser had to mend.
    Syntax: "syntax", Doubt;
    /// A texture slot that the mesh lacks.
    Slot: "slot", Doubt;
    /// A picture in a format that the game does not read.
    Ignored: "ignored", Doubt;
    Unused: "unused", Doubt;
    /// It cannot be judged from what is open.
    Unchecked: "unchecked", Note;
    /// The mod replaces something of the game's.
    Covers: "covers", Note;
}

/// What shows a finding best.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lead {
    Nowhere,
    Place(Place),
    /// A file, against the one that it covers.
    Changes(FileId),
    Corner {
        mesh: FileId,
        corner: usize,
        bone: String,
    },
    Clip {
        template: String,
        clip: FileId,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Finding {
    pub severity: Severity,
    pub kind: FindingKind,
    /// In the game's tree.
    pub file: String,
    /// None in a file that is not text.
    pub line: Option<usize>,
    /// The thing at fault, in lower case.
    pub name: String,
    pub message: String,
    /// The name that may have been meant.
    pub near: Option<String>,
    /// On disk. For a file in a tank, the tank's path and then its own.
    pub path: String,
    /// Findings with the same cause have the same one, and are told as one.
    #[serde(skip)]
    pub cause: String,
    /// What tells it from others of its kind and name in its file, however its line moves.
    #[serde(skip)]
    pub gist: Option<String>,
    #[serde(skip)]
    pub mend: Option<Mend>,
    /// What it stands for, if that is many things.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Finding>,
    #[serde(skip)]
    pub lead: Lead,
}

fn path_of(sources: &Sources, file: FileId) -> PathBuf {
    let in_tank = || sources.source(file).path.join(&sources.path(file)[1..]);
    sources.disk_path(file).map_or_else(in_tank, Into::into)
}

impl Finding {
    pub(super) fn new(
        sources: &Sources,
        kind: FindingKind,
        name: &str,
        place: impl Into<Place>,
        message: String,
    ) -> Self {
        let place = place.into();
        Self {
            file: sources.path(place.file).into(),
            line: place.line,
            path: crate::disk::from_here(&path_of(sources, place.file)).display().to_string(),
            lead: Lead::Place(place),
            ..Self::unplaced(kind, name, message)
        }
    }

    /// About a whole tank or folder.
    pub(super) fn of_source(kind: FindingKind, path: &std::path::Path, message: String) -> Self {
        let file = crate::disk::file_name(path);
        let path = crate::disk::from_here(path).display().to_string();
        Self {
            cause: format!("{path}: {message}"),
            path,
            file: file.clone(),
            ..Self::unplaced(kind, &file, message)
        }
    }

    fn unplaced(kind: FindingKind, name: &str, message: String) -> Self {
        let name = name.to_ascii_lowercase();
        Self {
            severity: kind.usual_severity(),
            kind,
            file: String::new(),
            line: None,
            cause: name.clone(),
            name,
            message,
            near: None,
            path: String::new(),
            lead: Lead::Nowhere,
            gist: None,
            mend: None,
            details: Vec::new(),
        }
    }

    pub(super) fn into_a_doubt(self) -> Self {
        Self { severity: Severity::Doubt, ..self }
    }

    pub(super) fn a_fault_if(self, is_a_fault: bool) -> Self {
        Self { severity: if is_a_fault { Severity::Fault } else { Severity::Doubt }, ..self }
    }

    pub(super) fn caused_by(self, cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), ..self }
    }

    /// So that it is told as one with those that say the same, and not with those of its name.
    pub(super) fn by_message(self) -> Self {
        let cause =
            self.message.to_lowercase().replace(&self.name, "").replace(char::is_numeric, "");
        Self { cause, ..self }
    }

    pub(super) fn suggesting(self, near: Option<(String, Likeness)>) -> Self {
        let Some((near, likeness)) = near else { return self };
        let mend = Mend::Replace { word: self.name.clone(), with: near.clone() };
        Self {
            message: format!("{}; did you mean {near}?", self.message),
            near: Some(near),
            mend: (likeness == Likeness::Sure).then_some(mend),
            ..self
        }
    }
}
