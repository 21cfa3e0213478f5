//! The forgiving GAS parser. Every delimiter is ASCII, so it scans bytes.

use super::{Attribute, Block, Document, Harm, Warning};
use crate::formats::{Result, fail, limits};
use compact_str::CompactString;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    /// An offset and its line, so that counting lines stays linear.
    counted: (usize, usize),
    /// Closers known to be absent from the rest of the text, so that searching stays linear.
    absent: Vec<&'static str>,
    /// Blocks, flags and attributes so far.
    items: usize,
    warnings: Vec<Warning>,
}

pub fn parse(text: &str) -> Result<Document> {
    let mut p =
        Parser { text, at: 0, counted: (0, 1), absent: Vec::new(), items: 0, warnings: Vec::new() };
    let mut current = Block::default();
    let mut outer: Vec<Block> = Vec::new();
    // A header whose `{` has not come yet.
    let mut header: Option<Block> = None;
    loop {
        if p.items > limits::GAS_ITEMS {
            return fail(format!(
                "line {}: more blocks and attributes than the limit of {}",
                p.line(),
                limits::GAS_ITEMS
            ));
        }
        p.skip_trivia();
        let next = p.peek();
        if matches!(next, None | Some(b'[' | b'}'))
            && let Some(empty) = header.take()
        {
            p.warn(Harm::None, &format!("[{}] has no body", empty.name));
            current.blocks.push(empty);
        }
        match next {
            Some(b';') => p.at += 1,
            Some(b'<' | b'=' | b'>' | b'|')
                if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|mark| p.sees(mark)) =>
            {
                let harm = if p.sees("=") { Harm::None } else { Harm::Loss };
                p.warn(harm, "a merge has left its marker here");
                p.until(|_, byte| byte == b'\n');
            }
            Some(b'[') => header = Some(p.header()),
            Some(b'{') => {
                let opened = header.take().unwrap_or_else(|| {
                    p.warn(Harm::Brace, "a { has no header");
                    p.items += 1;
                    Block { line: p.line(), ..Block::default() }
                });
                if outer.len() == limits::GAS_DEPTH {
                    return fail(format!(
                        "line {}: blocks nest deeper than the limit of {}",
                        p.line(),
                        outer.len()
                    ));
                }
                outer.push(std::mem::replace(&mut current, opened));
                p.at += 1;
            }
            None | Some(b'}') => {
                match (outer.pop(), next) {
                    (None, None) => return Ok(Document { root: current, warnings: p.warnings }),
                    (None, _) => p.warn(Harm::Brace, "a } closes nothing"),
                    (Some(parent), _) => {
                        let closed = std::mem::replace(&mut current, parent);
                        if next.is_none() {
                            p.warn_of(
                                closed.line,
                                Harm::Brace,
                                &format!(
                                    "[{}] from line {} is never closed",
                                    closed.name, closed.line
                                ),
                            );
                        }
                        current.blocks.push(closed);
                    }
                }
                p.at += usize::from(next.is_some());
            }
            Some(_) => match (p.attribute(), &header) {
                (Some(_), Some(_)) => {
                    p.warn(Harm::Loss, "an attribute between a header and its { is dropped")
                }
                (attribute, _) => current.attributes.extend(attribute),
            },
        }
    }
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn sees(&self, prefix: &str) -> bool {
        self.text.as_bytes()[self.at..].starts_with(prefix.as_bytes())
    }

    fn line(&mut self) -> usize {
        let (from, line) = self.counted;
        let passed = self.text.as_bytes()[from..self.at.max(from)].iter().filter(|&&b| b == b'\n');
        self.counted = (self.at.max(from), line + passed.count());
        self.counted.1
    }

    fn warn(&mut self, harm: Harm, what: &str) {
        let line = self.line();
        self.warn_of(line, harm, what);
    }

    fn warn_of(&mut self, line: usize, harm: Harm, what: &str) {
        if self.warnings.len() < limits::WARNINGS {
            self.warnings.push(Warning { line, what: what.into(), harm });
        }
    }

    fn until(&mut self, stop: impl Fn(&Self, u8) -> bool) -> &'a str {
        let start = self.at;
        while self.peek().is_some_and(|byte| !stop(self, byte)) {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    /// If `open` comes next and `close` later, the offset just past `close`.
    fn enclosed(&mut self, open: &str, close: &'static str) -> Option<usize> {
        if !self.sees(open) || self.absent.contains(&close) {
            return None;
        }
        let inside = self.at + open.len();
        let found = self.text[inside..].find(close);
        if found.is_none() {
            self.absent.push(close);
        }
        found.map(|length| inside + length + close.len())
    }

    fn skip_trivia(&mut self) {
        loop {
            self.until(|_, byte| byte > b' ');
            if self.sees("//") {
                self.until(|_, byte| byte == b'\n');
            } else if self.sees("/*") {
                let end = self.enclosed("/*", "*/");
                if end.is_none() {
                    let hides = self.text[self.at..].contains(['=', '[']);
                    self.warn(
                        if hides { Harm::Loss } else { Harm::None },
                        "a /* is never closed, and hides the rest of the file",
                    );
                }
                self.at = end.unwrap_or(self.text.len());
            } else if self.sees("\u{a0}") {
                // Text pasted from a web page is indented with no-break spaces.
                self.at += 2;
            } else {
                return;
            }
        }
    }

    fn header(&mut self) -> Block {
        let mut block = Block { line: self.line(), ..Block::default() };
        self.at += 1;
        let inside = self.until(|_, byte| matches!(byte, b']' | b'\n' | b'{' | b'}'));
        if self.sees("]") {
            self.at += 1;
        } else {
            self.warn(Harm::Loss, "a header has no ]");
        }
        let mut name = None;
        let parts = inside.split([',', ';']).map(str::trim).filter(|part| !part.is_empty());
        for part in parts.take(limits::GAS_ITEMS + 1) {
            match part.split_once(':').map(|(tag, text)| (tag.trim(), text.trim().to_owned())) {
                Some(("t" | "T", text)) => block.kind = Some(text),
                Some(("n" | "N", text)) => name = Some(text),
                _ => block.flags.push(part.to_owned()),
            }
        }
        block.name = name.or_else(|| block.flags.pop()).unwrap_or_default();
        self.items += 1 + block.flags.len();
        block
    }

    fn attribute(&mut self) -> Option<Attribute> {
        let line = self.line();
        let ends_key = |p: &Self, byte| {
            matches!(byte, b'=' | b';' | b'[' | b'{' | b'}' | b'\n') || p.sees("//") || p.sees("/*")
        };
        let key = self.until(ends_key).trim();
        let key_end = self.at;
        self.skip_trivia();
        if !self.sees("=") {
            self.at = key_end;
            // Such as `scale_base 2;`, or a header that has lost its `[`.
            let was_meant = key.ends_with(']') || (self.sees(";") && key.contains([' ', '\t']));
            self.warn(
                if was_meant { Harm::Loss } else { Harm::None },
                &format!("stray text \"{}\" is dropped", key.chars().take(40).collect::<String>()),
            );
            return None;
        }
        self.at += 1;
        self.items += 1;
        let (kind, key) = match key.as_bytes() {
            [letter, b' ' | b'\t', ..] if letter.is_ascii_alphabetic() => {
                (Some(char::from(*letter)), &key[2..])
            }
            _ => (None, key),
        };
        let key = match key.contains(':') {
            true => key.split(':').map(str::trim).collect::<Vec<_>>().join(":").into(),
            false => key.trim().into(),
        };
        Some(Attribute { key, kind, value: self.value(), line })
    }

    fn value(&mut self) -> CompactString {
        self.skip_trivia();
        let start = self.at;
        let first_line = self.line();
        let Some(end) = self.enclosed("\"", "\"").or_else(|| self.enclosed("[[", "]]")) else {
            if self.sees("\"") || self.sees("[[") {
                self.warn(Harm::Loss, "a quote or [[ is never closed");
            }
            return self.bare_value();
        };
        self.at = end;
        self.skip_trivia();
        let ends_a_block = matches!(self.peek(), None | Some(b'}'));
        if self.sees(";") {
            self.at += 1;
        } else if ends_a_block || self.text[end..self.at].contains('\n') {
            self.at = end;
            let harm = if ends_a_block { Harm::None } else { Harm::Semicolon };
            let line = first_line + self.text[start..end].matches('\n').count();
            self.warn_of(line, harm, "a ; is missing after a quoted value");
        } else {
            let last_line = self.line();
            if last_line > first_line && self.text[start..].starts_with('"') {
                let what =
                    format!("a quote is not closed, and takes in all up to line {last_line}");
                self.warn_of(first_line, Harm::Loss, &what);
            } else {
                self.warn(Harm::None, "more text follows a quoted value");
            }
            self.until(|_, byte| matches!(byte, b';' | b'\n'));
            return self.text[start..self.at].trim().into();
        }
        self.text[start..end].into()
    }

    fn bare_value(&mut self) -> CompactString {
        let start = self.at;
        let simple = self.until(|_, byte| matches!(byte, b';' | b'"' | b'[' | b'/' | b'\n' | b'}'));
        if self.peek() == Some(b';') {
            self.at += 1;
            return simple.trim().into();
        }
        self.at = start;
        let mut value = String::new();
        let line = self.line();
        // What stands outside quotes and comments.
        let mut plain = String::new();
        loop {
            let stretch = self.until(|_, byte| matches!(byte, b';' | b'"' | b'[' | b'/'));
            value.push_str(stretch);
            plain.push_str(stretch);
            let start = self.at;
            match self.peek() {
                None => {
                    self.warn(Harm::Loss, "the file ends inside a value");
                    break;
                }
                Some(b';') => {
                    self.at += 1;
                    break;
                }
                Some(b'"') => {
                    self.at += 1;
                    self.until(|_, byte| matches!(byte, b'"' | b'\n'));
                    self.at = if self.sees("\"") { self.at + 1 } else { start + 1 };
                }
                // After a colon it is a web address, not a comment.
                Some(_) if self.sees("//") && value.ends_with(':') => self.at += 2,
                Some(_) if self.sees("//") => {
                    self.until(|_, byte| byte == b'\n');
                    continue;
                }
                Some(_) => {
                    if let Some(end) = self.enclosed("/*", "*/") {
                        self.at = end;
                        continue;
                    }
                    self.at = self.enclosed("[[", "]]").unwrap_or(start + 1);
                }
            }
            value.push_str(&self.text[start..self.at]);
        }
        if plain.contains(['{', '}']) || (plain.contains('\n') && holds_an_attribute(&plain)) {
            let is_one_line = plain.lines().next().is_some_and(|first| !first.contains(['{', '}']))
                && plain
                    .lines()
                    .nth(1)
                    .is_some_and(|next| !next.trim_start().starts_with(['?', '&']));
            self.warn_of(
                line,
                if is_one_line { Harm::Semicolon } else { Harm::Loss },
                "a ; seems to be missing, so this value takes in the next one",
            );
        }
        value.trim().into()
    }
}

/// Whether a later line of a value reads as `key = …`. A script's arguments may do so too, but are
/// joined on by `?` or `&`.
fn holds_an_attribute(value: &str) -> bool {
    const JOINS: [char; 2] = ['?', '&'];
    let lines: Vec<_> = value.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.windows(2).any(|pair| {
        pair[1].contains('=') && !pair[1].starts_with(JOINS) && !pair[0].ends_with(JOINS)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn script_arguments_may_run_over_lines() {
        let text = "[mind] { job = walk.skrit\n ?speed = 2\n &far = true &\n\n loud = false; }";
        assert_eq!(parse(text).unwrap().warnings, []);
    }

    #[test]
    fn a_well_formed_file_has_no_warnings() {
        let text = r#"// note
            [dev,t:template;n:crate] { doc = "big; heavy\"; f scale = 1.5; x = 2; empty = ;
              aspect: textures :0 = b_oak; [aspect] { [textures] { 1 = b_iron; } }
              run = go("a;b") /* why */ & http://x // gone
              ; odd = [["<>;]]; }"#;
        let document = parse(text).unwrap();
        assert_eq!(document.warnings, []);
        let block = document.root.child("CRATE").unwrap();
        assert_eq!(
            (block.kind.as_deref(), &block.flags[..]),
            (Some("template"), &["dev".to_owned()][..])
        );
        assert_eq!(block.get("doc"), Some(r"big; heavy\"));
        assert_eq!(
            (block.number("scale"), block.number("x"), block.get("empty")),
            (Some(1.5), Some(2.0), Some(""))
        );
        assert_eq!(block.entries(&["aspect", "textures"]), [("0", "b_oak"), ("1", "b_iron")]);
        assert_eq!(block.get("run"), Some(r#"go("a;b")  & http://x"#));
        assert_eq!(block.get("odd"), Some("\"<>;"));
    }

    #[test]
    fn each_fault_warns_and_keeps_the_rest() {
        for (text, counts, warning) in [
            ("[a]d { k = 1; }", (1, 1), "stray text"),
            ("[a] k = 1; { j = 2; }", (1, 1), "between a header"),
            ("[a] { k = \"x\"\n j = 2; }", (1, 2), "; is missing"),
            ("[a] { k = \"x\"s y\"; j = 2; }", (1, 2), "more text"),
            ("[a] { } } [b] { }", (2, 0), "closes nothing"),
            ("[a] { [b] { }", (2, 0), "never closed"),
            ("[a\n{ k = 1; }", (1, 1), "no ]"),
            ("[a] [b] { }", (2, 0), "no body"),
            ("{ k = 1; }", (1, 1), "no header"),
            ("[a] { } /* [b] { }", (1, 0), "/* is never closed"),
            ("[a] { k = 1\n j = 2; }", (1, 1), "line 1: a ; seems to be missing"),
            ("[a] { k = \"x; }", (1, 1), "never closed"),
            ("[a] {\n k = \"x;\n j = 1;\n i = \"y\"; }", (1, 1), "line 2: a quote is not closed"),
            ("\n\nk = 1", (0, 1), "line 3: the file ends"),
        ] {
            let document = parse(text).unwrap();
            assert_eq!(document.root.counts(), counts, "{text}");
            assert!(
                document.warnings[0].to_string().contains(warning),
                "{text}: {:?}",
                document.warnings
            );
        }
    }

    #[test]
    fn the_last_value_in_the_file_wins_however_it_is_spelt() {
        let document = parse("[a] { k = first; }\n a:k = second; white = -1;").unwrap();
        assert_eq!(document.root.get("a:k"), Some("second"));
        assert_eq!(document.root.colour("white"), Some(glam::Vec3::ONE));
    }

    #[test]
    fn nesting_has_a_limit() {
        assert!(parse(&"[a]{".repeat(100_000)).unwrap_err().to_string().contains("limit of 128"));
    }
}
