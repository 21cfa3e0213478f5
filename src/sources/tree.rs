//! The merged tree as a flat list of rows, so that a pane can draw only those in sight.

use super::{FileId, Sources};
use nucleo_matcher::pattern::{CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Matcher, Utf32Str};
use std::collections::HashSet;
use std::ops::Range;

pub struct Tree {
    /// The winning file at each path, in path order.
    pub files: Vec<FileId>,
    /// Their lower-case paths.
    paths: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Row {
    /// Its own name starts at `skip` in `path`, and `files` indexes [`Tree::files`].
    Folder {
        depth: usize,
        path: String,
        skip: usize,
        files: Range<usize>,
    },
    File {
        depth: usize,
        id: FileId,
    },
}

impl Row {
    pub fn file(&self) -> Option<FileId> {
        if let Self::File { id, .. } = self { Some(*id) } else { None }
    }
}

impl Tree {
    pub fn new(sources: &Sources) -> Self {
        let keyed = |id| (sources.path(id).to_ascii_lowercase(), sources.is_invalid(id), id);
        let mut all: Vec<_> = sources.files().map(keyed).collect();
        all.sort_unstable();
        all.dedup_by(|covered, winner| covered.0 == winner.0);
        let (paths, files) = all.into_iter().map(|(path, _, id)| (path, id)).unzip();
        Self { files, paths }
    }

    /// What shows when the folders in `open` are open.
    pub fn rows(&self, open: &HashSet<String>) -> Vec<Row> {
        let mut rows = Vec::new();
        self.add_rows(0..self.files.len(), 1, 0, open, &mut rows);
        rows
    }

    fn add_rows(
        &self,
        range: Range<usize>,
        skip: usize,
        depth: usize,
        open: &HashSet<String>,
        rows: &mut Vec<Row>,
    ) {
        let mut own_files = Vec::new();
        let mut at = range.start;
        while at < range.end {
            let first = &self.paths[at];
            let Some(length) = first[skip..].find('/') else {
                own_files.push(Row::File { depth, id: self.files[at] });
                at += 1;
                continue;
            };
            let end = at
                + self.paths[at..range.end]
                    .partition_point(|p| p.starts_with(&first[..=skip + length]));
            // A chain of folders with one child each is one row.
            let shared =
                first.bytes().zip(self.paths[end - 1].bytes()).take_while(|(a, b)| a == b).count();
            let cut = first.as_bytes()[..shared]
                .iter()
                .rposition(|&byte| byte == b'/')
                .unwrap_or(skip + length);
            rows.push(Row::Folder { depth, path: first[..cut].to_owned(), skip, files: at..end });
            if open.contains(&first[..cut]) {
                self.add_rows(at..end, cut + 1, depth + 1, open, rows);
            }
            at = end;
        }
        rows.append(&mut own_files);
    }

    pub fn search(&self, query: &str) -> Vec<FileId> {
        fuzzy(query, &self.paths).into_iter().map(|index| self.files[index]).collect()
    }
}

/// The places of the matches, best first. Words narrow the search, and `!word` excludes.
pub fn fuzzy(query: &str, texts: &[String]) -> Vec<usize> {
    let query: String = query.trim().to_lowercase().chars().take(200).collect();
    if query.is_empty() {
        return (0..texts.len()).collect();
    }
    let pattern = Pattern::parse(&query, CaseMatching::Ignore, Normalization::Smart);
    let mut matcher = Matcher::default();
    let mut buffer = Vec::new();
    let scored = |(index, text): (usize, &String)| {
        let score = pattern.score(Utf32Str::new(text, &mut buffer), &mut matcher)?;
        Some((std::cmp::Reverse(score), text.len(), index))
    };
    let mut found: Vec<_> = texts.iter().enumerate().filter_map(scored).collect();
    found.sort_unstable();
    found.into_iter().map(|(.., index)| index).collect()
}
