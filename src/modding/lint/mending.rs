//! Makes a finding's one sure mend. Every other byte of the file stays.

use super::{Finding, Lead, Mend};
use crate::disk;
use crate::modding::{Mod, painting};
use crate::sources::installs;
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::path::PathBuf;

/// One line, before and after.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mending {
    pub path: PathBuf,
    pub line: usize,
    pub before: String,
    pub after: String,
    #[serde(skip)]
    top: PathBuf,
    #[serde(skip)]
    mend: Mend,
}

/// The file with the mend made. A mend is ASCII, so only the width of a letter matters.
fn mended(bytes: &[u8], line: usize, mend: &Mend) -> Option<Vec<u8>> {
    let (width, low) = match bytes {
        [0xff, 0xfe, ..] => (2, 0),
        [0xfe, 0xff, ..] => (2, 1),
        _ => (1, 0),
    };
    let ascii = |unit: &[u8]| {
        Some(unit[low]).filter(|byte| byte.is_ascii() && (width == 1 || unit[1 - low] == 0))
    };
    let text: String = bytes
        .chunks_exact(width)
        .map(|unit| ascii(unit).map_or('?', |byte| char::from(byte.to_ascii_lowercase())))
        .collect();
    let ends = text.match_indices(['\r', '\n']).map(|(at, _)| at + 1);
    let mut starts = [0].into_iter().chain(ends.filter(|&at| !text[at - 1..].starts_with("\r\n")));
    let start = starts.nth(line.checked_sub(1)?)?;
    let whole = text[start..].split(['\r', '\n']).next()?;
    let is_quoted = |at: usize| whole[..at].matches('"').count() % 2 == 1;
    let comment = ["//", "/*"]
        .iter()
        .flat_map(|mark| whole.match_indices(mark))
        .map(|(at, _)| at)
        .filter(|&at| !is_quoted(at))
        .min();
    let code = whole[..comment.unwrap_or(whole.len())].trim_end();
    let (at, length, with) = match mend {
        Mend::Semicolon => (code.len(), 0, Some(";").filter(|_| !code.ends_with([';', '{', '}']))?),
        Mend::Replace { word, with } => {
            let is_in_a_word = crate::formats::syntax::is_in_a_word;
            let is_whole = |&at: &usize| {
                !code[..at].ends_with(is_in_a_word)
                    && !code[at + word.len()..].starts_with(is_in_a_word)
            };
            let places: Vec<_> =
                code.match_indices(word).map(|(at, _)| at).filter(is_whole).collect();
            let [at] = places[..] else { return None };
            (at, word.len(), Some(&with[..]).filter(|with| with.is_ascii())?)
        }
    };
    let unit = |byte: u8| [[byte, 0], [0, byte]][low].into_iter().take(width);
    let (head, tail) = (&bytes[..(start + at) * width], &bytes[(start + at + length) * width..]);
    Some(
        head.iter()
            .copied()
            .chain(with.bytes().flat_map(unit))
            .chain(tail.iter().copied())
            .collect(),
    )
}

fn line_of(bytes: &[u8], line: usize) -> String {
    crate::formats::text::decode(bytes).lines().nth(line - 1).unwrap_or_default().trim().into()
}

impl Mending {
    /// None unless the finding has one, in a loose file of the mod's.
    pub fn of(the_mod: &Mod, finding: &Finding) -> Option<Self> {
        let (Lead::Place(place), mend) = (&finding.lead, finding.mend.clone()?) else {
            return None;
        };
        let path = the_mod.sources().disk_path(place.file).filter(|_| the_mod.holds(place.file))?;
        let (bytes, line) = (disk::read(path).ok()?, place.line?);
        let after = line_of(&mended(&bytes, line, &mend)?, line);
        Some(Self {
            path: path.into(),
            line,
            before: line_of(&bytes, line),
            after,
            top: the_mod.top.clone(),
            mend,
        })
    }

    /// Gives the backup's path.
    pub fn carry_out(&self) -> Result<PathBuf> {
        let path = &self.path;
        installs::refuse_to_write(path)?;
        let bytes = disk::read(path)?;
        let changed =
            || format!("{}: line {} has changed since it was linted", path.display(), self.line);
        ensure!(line_of(&bytes, self.line) == self.before, changed());
        let new = mended(&bytes, self.line, &self.mend).with_context(changed)?;
        let backup = painting::back_up_outside(&self.top, path, &bytes)?;
        disk::inputs::forget(path);
        disk::save(path, &new).map(|()| backup)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_other_byte_stays_in_any_encoding() {
        let replace = Mend::Replace { word: "pto".into(), with: "pot".into() };
        let old = b"// \xe9\r\na = PTO; b = pto_2; // pto\rc = \"http://x\" // y\r\n";
        let new = mended(&mended(old, 2, &replace).unwrap(), 3, &Mend::Semicolon).unwrap();
        assert_eq!(new, b"// \xe9\r\na = pot; b = pto_2; // pto\rc = \"http://x\"; // y\r\n");
        let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_be_bytes));
        assert_eq!(
            mended(&wide("\u{feff}Ċ\na = pto"), 2, &replace),
            Some(wide("\u{feff}Ċ\na = pot"))
        );
        assert_eq!(mended(b"pto = pto;", 1, &replace), None);
    }
}
