//! What a text file changes against the one that it covers.

use crate::content::Content;
use crate::formats::text;
use crate::sources::FileId;
use anyhow::Result;
use serde::Serialize;
use similar::algorithms::{Capture, Replace, diff_slices_deadline};
use similar::{Algorithm, DiffOp, DiffTag};
use std::time::{Duration, Instant};

/// So many unchanged lines stand on each side of a change.
const CONTEXT: usize = 3;
/// After this long, what is left of two unlike texts counts as one change.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Kept,
    Removed,
    Added,
}

#[derive(Debug, Serialize)]
pub struct Line {
    pub fate: Fate,
    /// In the covering file. For a removed line, that of the one that now follows.
    pub line: usize,
    pub text: String,
}

#[derive(Debug, Serialize)]
pub struct Changes {
    pub file: String,
    /// The name of the covered file's source.
    pub against: String,
    pub hunks: Vec<Vec<Line>>,
}

impl Fate {
    pub fn sign(self) -> char {
        match self {
            Self::Kept => ' ',
            Self::Removed => '-',
            Self::Added => '+',
        }
    }
}

/// Editors change indentation by themselves, so white space counts for nothing.
pub fn hunks(old: &str, new: &str) -> Vec<Vec<Line>> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines()));
    let bare = |line: &&str| String::from_iter(line.split_whitespace());
    let [before, after] = [&old, &new].map(|lines| Vec::from_iter(lines.iter().map(bare)));
    // It goes from one unique line to the next, so its time grows only with the text's length.
    let (mut found, deadline) = (Replace::new(Capture::new()), Some(Instant::now() + PATIENCE));
    let Ok(()) = diff_slices_deadline(Algorithm::Patience, &mut found, &before, &after, deadline);
    let mut steps = found.into_inner().into_ops();
    steps.retain(|step| step.tag() != DiffTag::Equal);
    let hunk = |steps: &[DiffOp]| {
        let mut lines = Vec::new();
        let mut add = |fate, index: usize, text: &str| {
            lines.push(Line { fate, line: index + 1, text: text.replace('\t', "    ") })
        };
        let mut told = steps[0].new_range().start.saturating_sub(CONTEXT);
        for step in steps {
            let std::ops::Range { start, end } = step.new_range();
            (told..start).for_each(|index| add(Fate::Kept, index, new[index]));
            step.old_range().for_each(|index| add(Fate::Removed, start, old[index]));
            (start..end).for_each(|index| add(Fate::Added, index, new[index]));
            told = end;
        }
        (told..new.len().min(told + CONTEXT)).for_each(|index| add(Fate::Kept, index, new[index]));
        lines
    };
    steps
        .chunk_by(|a, b| b.new_range().start <= a.new_range().end + 2 * CONTEXT)
        .map(hunk)
        .collect()
}

/// The next weaker file of its path or name.
pub fn covered_by(content: &Content, file: FileId) -> Option<FileId> {
    content.same_name_files(file).into_iter().skip_while(|&other| other != file).nth(1)
}

pub fn between(content: &Content, covered: FileId, file: FileId) -> Result<Changes> {
    let sources = content.sources();
    let (old, new) = (sources.read(covered)?, sources.read(file)?);
    Ok(Changes {
        file: sources.path(file).into(),
        against: sources.source(covered).name.clone(),
        hunks: hunks(&text::decode(&old), &text::decode(&new)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_game_would_read_differently_is_a_change() {
        let hunks = hunks("a = 1;\nb = 2;\nc = 3;", "\ta=1;\nb = 5;\nc = 3;");
        let told = hunks[0].iter().map(|line| format!("{}{}", line.fate.sign(), line.line));
        assert_eq!(Vec::from_iter(told), [" 1", "-2", "+2", " 3"]);
    }
}
