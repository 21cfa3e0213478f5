//! What each stretch of a line of GAS or Skrit is, for colouring it. It is no parser: it never fails.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    Comment,
    /// In a block's square brackets.
    Heading,
    /// Before an equals sign.
    Key,
    Quoted,
    Number,
    Word,
    Other,
}

pub fn is_in_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '-'
}

/// They cover the line. Each word is a span of its own, wherever it stands outside a comment.
/// `in_comment` says whether a block comment is open, before the line and after it.
pub fn spans(line: &str, in_comment: &mut bool) -> Vec<(Range<usize>, Token)> {
    let mut spans = Vec::new();
    let mut at = 0;
    let mut inside = None;
    while let Some(first) = line[at..].chars().next() {
        let rest = &line[at..];
        let is_quoted = inside == Some(Token::Quoted);
        let (length, token) = if *in_comment || (!is_quoted && rest.starts_with("/*")) {
            let opener = if *in_comment { 0 } else { 2 };
            let end = rest[opener..].find("*/").map(|end| opener + end + 2);
            *in_comment = end.is_none();
            (end.unwrap_or(rest.len()), Token::Comment)
        } else if !is_quoted && rest.starts_with("//") {
            (rest.len(), Token::Comment)
        } else if is_in_a_word(first) {
            let length = rest.find(|letter| !is_in_a_word(letter)).unwrap_or(rest.len());
            let of_word = match rest[..length].trim_start_matches('-').chars().next() {
                _ if rest[length..].trim_start().starts_with('=') => Token::Key,
                Some(letter) if letter.is_ascii_digit() => Token::Number,
                _ => Token::Word,
            };
            (length, inside.unwrap_or(of_word))
        } else {
            let before = inside;
            inside = match (first, inside) {
                ('"', Some(Token::Quoted)) | (']', Some(Token::Heading)) => None,
                ('"', _) => Some(Token::Quoted),
                ('[', None) => Some(Token::Heading),
                _ => inside,
            };
            (first.len_utf8(), before.or(inside).unwrap_or(Token::Other))
        };
        spans.push((at..at + length, token));
        at += length;
    }
    spans
}

/// By line: whether it starts inside a block comment.
pub fn in_comment(lines: &[String]) -> Vec<bool> {
    let starts = |is_open: &mut bool, line: &String| {
        let was_open = *is_open;
        if was_open || line.contains("/*") {
            spans(line, is_open);
        }
        Some(was_open)
    };
    lines.iter().scan(false, starts).collect()
}

#[cfg(test)]
mod tests {
    use super::Token::*;

    #[test]
    fn comments_run_over_lines_but_not_out_of_quotes() {
        let line = "[n:é] k = 5 w \"//q\" /* c";
        let spans =
            super::spans(line, &mut false).into_iter().map(|(at, token)| (&line[at], token));
        let words: Vec<_> =
            spans.filter(|span| span.0.chars().any(char::is_alphanumeric)).collect();
        assert_eq!(
            words,
            [
                ("n", Heading),
                ("é", Heading),
                ("k", Key),
                ("5", Number),
                ("w", Word),
                ("q", Quoted),
                ("/* c", Comment)
            ]
        );
        let lines = [line, "d */ e", "f"].map(String::from);
        assert_eq!(super::in_comment(&lines), [false, true, false]);
    }
}
