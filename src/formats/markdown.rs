//! Text from files, made safe in a Markdown report.

use super::text::printable;

/// Names come from files, and must never turn into links, pictures, HTML or table cells.
pub fn as_text(text: &str) -> String {
    let mut out = String::new();
    let chars: Vec<_> = printable(text).chars().collect();
    for (index, &c) in chars.iter().enumerate() {
        let is_inside_word = index > 0
            && chars[index - 1].is_alphanumeric()
            && chars.get(index + 1).is_some_and(|next| next.is_alphanumeric());
        let follows_www = chars[..index].ends_with(&['w'; 3]);
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            // These mean nothing to Markdown here, and leaving them keeps names searchable.
            '_' | '.' if is_inside_word && !follows_www => out.push(c),
            '-' | ',' => out.push(c),
            _ if c.is_ascii_punctuation() => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_hostile_name_stays_text() {
        assert_eq!(super::as_text("![x](u)|<b>_a_b.asp"), r"\!\[x\]\(u\)\|&lt;b&gt;\_a_b.asp");
    }
}
