//! What went wrong without stopping the rest. Work that can half fail is handed a [`Problems`].

use super::{FileId, Sources};
use crate::formats::{Kind, lfs};
use serde::Serialize;
use std::collections::BTreeSet;
use std::fmt;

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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Cause {
    #[error("{}", lfs::Pointer)]
    LfsPointer,
    #[error("the {} {name} is in no source", kind.noun())]
    Missing { kind: Kind, name: String },
    /// Nothing acts on it but the person who reads it.
    #[error("{0}")]
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub struct Problem {
    pub severity: Severity,
    /// How the file of `place` is named to the user, or a file that is in no source.
    pub file: Option<String>,
    /// What is at fault or, for a file that is missing, what asks for it.
    pub place: Option<Place>,
    pub cause: Cause,
}

impl Cause {
    pub fn of(error: impl Into<anyhow::Error>) -> Self {
        let error = error.into();
        if error.is::<lfs::Pointer>() {
            Self::LfsPointer
        } else {
            Self::Other(format!("{error:#}"))
        }
    }
}

impl Problem {
    pub fn warning(cause: Cause) -> Self {
        Self { severity: Severity::Warning, file: None, place: None, cause }
    }

    pub fn error(cause: Cause) -> Self {
        Self { severity: Severity::Error, ..Self::warning(cause) }
    }

    pub fn at(self, sources: &Sources, place: impl Into<Place>) -> Self {
        let place = place.into();
        Self { file: Some(sources.describe(place.file)), place: Some(place), ..self }
    }

    /// Whether it is among the causes of an error.
    pub fn is_told_by(&self, error: &anyhow::Error) -> bool {
        error.chain().any(|cause| cause.downcast_ref() == Some(self))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
            if let Some(line) = self.place.and_then(|place| place.line) {
                write!(f, "line {line}: ")?;
            }
        }
        self.cause.fmt(f)
    }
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
    pub fn add(&mut self, problem: Problem) {
        if problem.cause != Cause::LfsPointer {
            self.list.insert(problem);
            return;
        }
        self.pointers.insert(problem);
        self.about_pointers =
            self.pointers.first().cloned().map(|first| match (self.pointers.len(), &first.file) {
                (count @ 2.., Some(file)) => {
                    let cause = Cause::Other(format!("{}. One is {file}", lfs::summary(count)));
                    Problem { file: None, cause, ..first }
                }
                _ => first,
            });
    }

    /// A warning about no file in particular.
    pub fn warn(&mut self, message: String) {
        self.add(Problem::warning(Cause::Other(message)));
    }

    /// A warning that starts with the file and line.
    pub fn warn_at(&mut self, sources: &Sources, place: impl Into<Place>, what: &str) {
        self.add(Problem::warning(Cause::Other(what.into())).at(sources, place));
    }

    pub fn include(&mut self, others: &Self) {
        for problem in others.list.iter().chain(&others.pointers) {
            self.add(problem.clone());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.about_pointers.iter().chain(&self.list)
    }

    /// For people: where much art is missing, as when the game's is not open, that is said once.
    pub fn folded(&self) -> Vec<Problem> {
        const MOST_NAMED: usize = 3;
        let name = |problem: &Problem| match &problem.cause {
            Cause::Missing { kind, name } => Some(format!("the {} {name}", kind.noun())),
            _ => None,
        };
        let mut missing: Vec<_> = self.iter().filter(|problem| name(problem).is_some()).collect();
        if missing.len() <= MOST_NAMED {
            return self.iter().cloned().collect();
        }
        missing.sort_by_key(|problem| match problem.cause {
            Cause::Missing { kind, .. } => kind == Kind::Clip || kind == Kind::Sound,
            _ => true,
        });
        let named =
            Vec::from_iter(missing[..MOST_NAMED].iter().filter_map(|problem| name(problem)))
                .join(", ");
        let cause =
            Cause::Other(format!("{} files are in no source, such as {named}", missing.len()));
        let others = self.iter().filter(|problem| name(problem).is_none()).cloned();
        others.chain([Problem { cause, ..missing[0].clone() }]).collect()
    }

    pub fn contains(&self, problem: &Problem) -> bool {
        self.list.contains(problem)
            || (!self.pointers.is_empty() && problem.cause == Cause::LfsPointer)
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.list.len() + usize::from(self.about_pointers.is_some())
    }
}

impl FromIterator<Self> for Problems {
    fn from_iter<I: IntoIterator<Item = Self>>(lists: I) -> Self {
        let mut all = Self::default();
        for list in lists {
            all.include(&list);
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn about(file: &str, cause: Cause) -> Problem {
        Problem { file: Some(file.into()), ..Problem::error(cause) }
    }

    #[test]
    fn pointers_are_told_as_one_and_a_text_that_quotes_the_cure_is_no_pointer() {
        let mut problems = Problems::default();
        problems.add(about("a: b.raw", Cause::of(lfs::Pointer)));
        problems.add(about("c.raw", Cause::of(lfs::Pointer)));
        problems.add(about("d.gas", Cause::Other(lfs::Pointer.to_string())));
        let told: Vec<_> = problems.iter().map(Problem::to_string).collect();
        assert_eq!(told[0], "2 files are Git LFS pointers; run `git lfs pull`. One is a: b.raw");
        assert!(told.len() == 2 && told[1].starts_with("d.gas: "));
    }
}
