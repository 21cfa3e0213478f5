//! Text in every GAS file and script.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::definition::{Citation, cite};
use crate::content::{Content, mentions};
use crate::sources::Progress;

const MOST_HITS: usize = 100_000;

#[derive(Serialize)]
pub struct Hit {
    #[serde(flatten)]
    pub at: Citation,
    pub text: String,
}

#[derive(Serialize)]
pub struct Hits {
    /// By path and line.
    pub hits: Vec<Hit>,
    pub files_searched: usize,
    /// There are more than are listed.
    pub cut_short: bool,
}

/// In any case. A file that another source covers is left out, as the game leaves it out.
pub fn search(content: &Content, text: &str, progress: &Progress) -> Result<Hits> {
    ensure!(!text.trim().is_empty(), "give some text to search for");
    let files = mentions::texts(content.sources());
    let lines = mentions::search(content.sources(), &files, text, MOST_HITS + 1, progress);
    let cut_short = lines.len() > MOST_HITS;
    let hits = lines
        .into_iter()
        .take(MOST_HITS)
        .map(|line| Hit { at: cite(content, line.place), text: line.text })
        .collect();
    Ok(Hits { hits, files_searched: files.len(), cut_short })
}
