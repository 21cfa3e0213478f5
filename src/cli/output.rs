//! Tables for people and JSON for scripts. Everything printed has its control characters escaped.

use super::Outcome;
use crate::formats::text::printable;
use crate::inspect::tables::to_json;
use crate::sources::Progress;
use anyhow::Result;
use serde::Serialize;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc;
use std::time::Duration;
use unicode_width::UnicodeWidthStr;

/// A line on stderr, which may be closed too.
pub fn say(line: &str) {
    _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Runs long work, showing its progress if a person is watching.
pub fn with_progress<T>(what: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    let (finished, running) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while running.recv_timeout(Duration::from_millis(200))
                == Err(mpsc::RecvTimeoutError::Timeout)
            {
                _ = write!(io::stderr(), "\r{what}: {:3.0}%", progress.share() * 100.0);
            }
            _ = write!(io::stderr(), "\r{:1$}\r", "", what.len() + 6);
        });
        let _finished = finished;
        work(progress)
    })
}

/// Gathered, then written at once.
pub struct Output {
    pub json: bool,
    text: Vec<u8>,
}

fn is_closed_pipe(error: &io::Error) -> bool {
    const WINDOWS_PIPE_NOT_CONNECTED: i32 = 233;
    error.kind() == io::ErrorKind::BrokenPipe
        || (cfg!(windows) && error.raw_os_error() == Some(WINDOWS_PIPE_NOT_CONNECTED))
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, text: Vec::new() }
    }

    pub fn raw(&mut self, bytes: &[u8]) -> Result<Outcome> {
        self.text.extend(bytes);
        Ok(Outcome::Done)
    }

    /// Prints `value` as JSON, or has `for_people` print it.
    pub fn json_or_text(
        &mut self,
        value: &impl Serialize,
        for_people: impl FnOnce(&mut Self),
    ) -> Result<Outcome> {
        if self.json {
            return self.raw(to_json(value)?.as_bytes());
        }
        for_people(self);
        Ok(Outcome::Done)
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.text.extend(printable(line.as_ref()).trim_end().bytes().chain(*b"\n"));
    }

    /// A heading that starts with `>` has its column aligned right.
    pub fn table<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let clean = |cell: String| {
            if cell.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
                cell
            } else {
                printable(&cell)
            }
        };
        let first = headings.map(|heading| heading.trim_start_matches('>').to_owned());
        let rows: Vec<_> = [first].into_iter().chain(rows).map(|row| row.map(clean)).collect();
        let widths: [usize; N] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].width()).max().unwrap_or(0)
        });
        for row in &rows {
            for (column, cell) in row.iter().enumerate() {
                let gap = widths[column] - cell.width();
                let (before, after) =
                    if headings[column].starts_with('>') { (gap, 2) } else { (0, gap + 2) };
                self.text.resize(self.text.len() + before, b' ');
                self.text.extend(cell.as_bytes());
                self.text.resize(self.text.len() + after, b' ');
            }
            while self.text.pop_if(|byte| *byte == b' ').is_some() {}
            self.text.push(b'\n');
        }
    }

    /// A closed pipe is no error.
    pub fn finish(&mut self) -> Result<()> {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(&self.text).and_then(|()| stdout.flush()) {
            Err(error) if !is_closed_pipe(&error) => {
                Err(anyhow::anyhow!("cannot write the output: {error}"))
            }
            _ => Ok(()),
        }
    }
}
