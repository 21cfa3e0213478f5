//! Where names and words stand in the text of the sources: GAS, scripts and naming keys.

use crate::formats::syntax::{self, Token};

use rayon::prelude::*;

use crate::formats::text;
use crate::sources::{FileId, Place, Progress, Sources};

const LONGEST_LINE: usize = 300;

/// One line of a text.
pub struct Line {
    pub place: Place,
    /// Trimmed, and cut short if it is long.
    pub text: String,
}

/// The texts that the game would read, by path.
pub fn texts(sources: &Sources) -> Vec<FileId> {
    let is_text = |&id: &FileId| sources.kind(id).is_text();
    let mut files: Vec<_> = sources.winners_under("").filter(is_text).collect();
    files.sort_by_cached_key(|&id| sources.path(id).to_ascii_lowercase());
    files
}

/// The runs of letters that names are made of.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !syntax::is_in_a_word(letter)).filter(|word| !word.is_empty())
}

pub fn without_comments(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    let mut in_comment = false;
    for line in text.lines() {
        if in_comment || line.contains('/') {
            let spans = syntax::spans(line, &mut in_comment).into_iter();
            kept.extend(
                spans.filter(|(_, token)| *token != Token::Comment).map(|(at, _)| &line[at]),
            );
        } else {
            kept.push_str(line);
        }
        kept.push('\n');
    }
    kept
}

/// None if it cannot be read, which `check` reports.
fn read(sources: &Sources, file: FileId) -> Option<String> {
    Some(text::decode(&sources.read(file).ok()?))
}

fn lines(text: &str, searched: &str, file: FileId, wanted: impl Fn(&str) -> bool) -> Vec<Line> {
    let numbered =
        text.lines().zip(searched.lines()).zip(1..).filter(|((_, searched), _)| wanted(searched));
    let line = |((line, _), number): ((&str, &str), usize)| Line {
        place: Place { file, line: Some(number) },
        text: line.trim().replace('\t', " ").chars().take(LONGEST_LINE).collect(),
    };
    numbered.map(line).collect()
}

/// The lines that hold some text, in any case, comments included. At most `most` from each file.
pub fn search(
    sources: &Sources,
    files: &[FileId],
    sought: &str,
    most: usize,
    progress: &Progress,
) -> Vec<Line> {
    let sought = sought.to_lowercase();
    progress.begin(files.len() as u64);
    let in_file = |&file: &FileId| {
        progress.advance(1);
        let text = if progress.is_cancelled() { None } else { read(sources, file) }?;
        let lower = Some(text.to_lowercase()).filter(|lower| lower.contains(&sought))?;
        Some(lines(&text, &lower, file, |line| line.contains(&sought)).into_iter().take(most))
    };
    files.par_iter().filter_map(in_file).flatten_iter().collect()
}

/// The lines in which a lower-case name stands as a word, outside comments.
pub fn of_name(sources: &Sources, files: &[FileId], name: &str) -> Vec<Line> {
    let in_file = |&file: &FileId| {
        let text = read(sources, file)?;
        let lower = Some(text.to_ascii_lowercase()).filter(|lower| lower.contains(name))?;
        Some(lines(&text, &without_comments(&lower), file, |line| {
            words(line).any(|word| word == name)
        }))
    };
    files.par_iter().filter_map(in_file).flatten_iter().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comment_does_not_begin_inside_quotes() {
        let text = "say(\"art/*.raw\"); // a\nload(b); /* c\nd */ e";
        assert_eq!(super::without_comments(text), "say(\"art/*.raw\"); \nload(b); \n e\n");
    }

    #[test]
    fn comments_go_and_lines_stay() {
        assert_eq!(super::without_comments("a/b // c\nd /* e\nf */ g /*/ h"), "a/b \nd \n g \n");
    }
}
