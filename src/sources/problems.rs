//! What went wrong without stopping the rest. Work that can half fail is handed a [`Problems`].

use super::{FileId, Sources};
use crate::formats::lfs;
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
pub struct Problems {
    list: BTreeSet<Problem>,
    /// Git LFS pointers come by the thousand, and have one cure.
    pointers: BTreeSet<Problem>,
    /// What is said of them.
    about_pointers: Option<Problem>,
}

impl Problems {
    pub fn add(&mut self, severity: Severity, place: Option<Place>, message: String) {
        let problem = Problem { severity, message, place };
        if !lfs::is_cause_of(&problem.message) {
            self.list.insert(problem);
            return;
        }
        self.pointers.insert(problem);
        self.about_pointers =
            self.pointers.first().cloned().map(|first| match self.pointers.len() {
                1 => first,
                count => {
                    let file = first.message.rsplit_once(": ").map_or("", |(file, _)| file);
                    Problem { message: format!("{}. One is {file}", lfs::summary(count)), ..first }
                }
            });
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
        for Problem { severity, message, place } in others.list.iter().chain(&others.pointers) {
            self.add(*severity, *place, message.clone());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.about_pointers.iter().chain(&self.list)
    }

    pub fn contains(&self, problem: &Problem) -> bool {
        self.list.contains(problem)
            || (!self.pointers.is_empty() && lfs::is_cause_of(&problem.message))
    }

    pub fn len(&self) -> usize {
        self.list.len() + usize::from(self.about_pointers.is_some())
    }
}

impl FromIterator<Self> for Problems {
    fn from_iter<I: IntoIterator<Item = Self>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.include(&list));
        all
    }
}
