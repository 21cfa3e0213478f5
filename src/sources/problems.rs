//! What went wrong without stopping the rest. Work that can half fail is handed a [`Problems`].

use super::{FileId, Sources};
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

/// A file and, if it is text, perhaps one line of it, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: FileId,
    pub line: Option<usize>,
}

impl From<FileId> for Place {
    fn from(file: FileId) -> Self {
        Self { file, line: None }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    /// What is at fault or, for a file that is missing, what asks for it.
    pub place: Option<Place>,
}

/// Errors first. Adding the same problem twice is harmless.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Problems(BTreeSet<Problem>);

impl Problems {
    pub fn add(&mut self, severity: Severity, place: Option<Place>, message: String) {
        self.0.insert(Problem { severity, message, place });
    }

    /// A warning about no file in particular.
    pub fn warn(&mut self, message: String) {
        self.add(Severity::Warning, None, message);
    }

    /// A warning that starts with the file and line.
    pub fn warn_at(&mut self, sources: &Sources, place: impl Into<Place>, what: &str) {
        let place = place.into();
        let line = place.line.map_or(String::new(), |line| format!("line {line}: "));
        let message = format!("{}: {line}{what}", sources.describe(place.file));
        self.add(Severity::Warning, Some(place), message);
    }

    pub fn include(&mut self, others: &Self) {
        self.0.extend(others.iter().cloned());
    }

    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.0.iter()
    }

    pub fn contains(&self, problem: &Problem) -> bool {
        self.0.contains(problem)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl FromIterator<Self> for Problems {
    fn from_iter<I: IntoIterator<Item = Self>>(lists: I) -> Self {
        Self(lists.into_iter().flat_map(|list| list.0).collect())
    }
}
