//! What a text file changes against the one that it covers.

use crate::content::Content;
use crate::formats::text;
use crate::sources::FileId;
use anyhow::Result;
use imara_diff::{Algorithm, Diff, InternedInput};
use serde::Serialize;

/// So many unchanged lines stand on each side of a change.
const CONTEXT: usize = 3;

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
    let mut input = InternedInput::default();
    input.update_before(old.iter().map(bare));
    input.update_after(new.iter().map(bare));
    let steps: Vec<_> = Diff::compute(Algorithm::Histogram, &input).hunks().collect();
    let hunk = |steps: &[imara_diff::Hunk]| {
        let mut lines = Vec::new();
        let mut add = |fate, index: usize, text: &str| {
            lines.push(Line { fate, line: index + 1, text: text.replace('\t', "    ") })
        };
        let mut told = (steps[0].after.start as usize).saturating_sub(CONTEXT);
        for step in steps {
            let [start, end] = [step.after.start, step.after.end].map(|index| index as usize);
            (told..start).for_each(|index| add(Fate::Kept, index, new[index]));
            step.before.clone().for_each(|index| add(Fate::Removed, start, old[index as usize]));
            (start..end).for_each(|index| add(Fate::Added, index, new[index]));
            told = end;
        }
        (told..new.len().min(told + CONTEXT)).for_each(|index| add(Fate::Kept, index, new[index]));
        lines
    };
    steps.chunk_by(|a, b| (b.after.start - a.after.end) as usize <= 2 * CONTEXT).map(hunk).collect()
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
