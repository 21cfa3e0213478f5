//! What a text file changes against the one that it covers.

use crate::content::Content;
use crate::formats::text;
use crate::sources::FileId;
use anyhow::Result;
use serde::Serialize;
use similar::{Algorithm, DiffTag};
use std::time::{Duration, Instant};

/// So many unchanged lines stand on each side of a change.
const CONTEXT: usize = 3;
/// After this the comparison settles for more changes than there need be.
const PATIENCE: Duration = Duration::from_secs(3);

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
fn hunks(old: &str, new: &str) -> Vec<Vec<Line>> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines()));
    let bare = |lines: &[&str]| {
        Vec::from_iter(lines.iter().map(|line| String::from_iter(line.split_whitespace())))
    };
    let deadline = Some(Instant::now() + PATIENCE);
    let steps = similar::capture_diff_slices_deadline(
        Algorithm::Patience,
        &bare(&old),
        &bare(&new),
        deadline,
    );
    let hunk = |steps: Vec<similar::DiffOp>| {
        let mut lines = Vec::new();
        for (tag, before, after) in steps.iter().map(similar::DiffOp::as_tag_tuple) {
            let mut add = |fate, index: usize, text: &str| {
                lines.push(Line { fate, line: index + 1, text: text.replace('\t', "    ") })
            };
            if tag != DiffTag::Equal {
                old[before].iter().for_each(|text| add(Fate::Removed, after.start, text));
            }
            let fate = if tag == DiffTag::Equal { Fate::Kept } else { Fate::Added };
            after.for_each(|index| add(fate, index, new[index]));
        }
        lines
    };
    similar::group_diff_ops(steps, CONTEXT).into_iter().map(hunk).collect()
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
