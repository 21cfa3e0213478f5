//! Text as people really save it, and text that is safe to print.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16LE, WINDOWS_1252};

pub fn windows_1252(bytes: &[u8]) -> String {
    WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned()
}

pub fn to_windows_1252(letter: char) -> Option<u8> {
    let mut buffer = [0; 4];
    let (bytes, _, is_unmappable) = WINDOWS_1252.encode(letter.encode_utf8(&mut buffer));
    bytes.first().copied().filter(|_| !is_unmappable)
}

pub fn utf_16le(bytes: &[u8]) -> String {
    UTF_16LE.decode_without_bom_handling(bytes).0.into_owned()
}

/// A byte order mark overrules it.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The domain only says which to expect: the game's own is Western.
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

/// With no byte order mark, and every line ended with LF.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_of(bytes).decode(bytes);
    // DOS editors end a file with Ctrl+Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches(['\u{1a}', '\0']);
    let mut plain = String::with_capacity(text.len());
    for (index, stretch) in text.split('\r').enumerate() {
        plain.extend((index > 0 && !stretch.starts_with('\n')).then_some('\n'));
        plain.push_str(stretch);
    }
    plain
}

/// Escapes control and direction characters, so that a name cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_reads_alike() {
        let utf16 = |order: fn(u16) -> [u8; 2], text: &str| -> Vec<u8> {
            text.encode_utf16().flat_map(order).collect()
        };
        for saved in [
            b"a = \xa9;\r\nb".to_vec(),
            "\u{feff}a = ©;\nb".into(),
            "a = ©;\rb\u{1a}".into(),
            utf16(u16::to_le_bytes, "\u{feff}a = ©;\r\nb"),
            utf16(u16::to_be_bytes, "\u{feff}a = ©;\r\nb"),
        ] {
            assert_eq!(decode(&saved), "a = ©;\nb", "{saved:?}");
        }
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(printable("a\u{1b}[2J\né"), "a\\u{1b}[2J\\né");
    }
}
