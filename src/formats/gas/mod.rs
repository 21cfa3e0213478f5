//! GAS text: a tree of named blocks that hold `key = value;` attributes.

mod packed;
mod parse;

pub use packed::Packed;

use super::{Result, fail, limits, text};
use compact_str::CompactString;
use serde::Serialize;

/// The game loads malformed files, so parsing gives warnings and fails only past a limit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    /// Nameless; holds the top-level blocks.
    pub root: Block,
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    pub line: usize,
    pub what: String,
    pub harm: Harm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Harm {
    /// Nothing that was meant is lost.
    None,
    /// What follows may lie in another block than was meant.
    Brace,
    /// A value or a block is lost.
    Loss,
    /// A loss, which a `;` at the end of this line mends.
    Semicolon,
}

impl std::fmt::Display for Warning {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "line {}: {}", self.line, self.what)
    }
}

/// Blocks and attributes are each in file order, repeats included.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Block {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub flags: Vec<String>,
    pub line: usize,
    pub attributes: Vec<Attribute>,
    pub blocks: Vec<Block>,
}

/// A large map has millions, nearly all short enough to need no room on the heap.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Attribute {
    /// May be a path, such as `aspect:textures:0`.
    pub key: CompactString,
    #[serde(rename = "type")]
    pub kind: Option<char>,
    /// As written, quotes included.
    pub value: CompactString,
    pub line: usize,
}

pub fn read(bytes: &[u8]) -> Result<Document> {
    if bytes.len() > limits::GAS_BYTES {
        return fail(format!("{} bytes of GAS; the limit is {}", bytes.len(), limits::GAS_BYTES));
    }
    let text = text::decode(bytes);
    // One byte in nine of packed data is a control code. NULs are left out: damage writes those.
    let odd = text.bytes().filter(|byte| (1..32).contains(byte) && !byte.is_ascii_whitespace());
    if odd.count() > 16 + text.len() / 25 {
        return fail("it is binary data, not GAS text");
    }
    if text.bytes().filter(|&byte| byte == 0).count() * 5 > text.len() * 2 {
        return fail("nearly half of it or more is NULs; if it is UTF-16, save it as UTF-8");
    }
    parse::parse(&text)
}

fn unquoted(value: &str) -> &str {
    let inside = |open, close| value.strip_prefix(open)?.strip_suffix(close);
    inside("\"", "\"").or_else(|| inside("[[", "]]")).unwrap_or(value)
}

impl Attribute {
    /// The value without its enclosing quotes or brackets.
    pub fn text(&self) -> &str {
        unquoted(&self.value)
    }
}

impl Block {
    pub fn is_a(&self, kind: &str) -> bool {
        self.kind.as_ref().is_some_and(|actual| actual.eq_ignore_ascii_case(kind))
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.blocks.iter().find(|block| block.name.eq_ignore_ascii_case(name))
    }

    pub fn entries(&self, path: &[&str]) -> Vec<(&str, &str)> {
        self.attributes_at(path)
            .into_iter()
            .map(|(key, attribute)| (key, attribute.text()))
            .collect()
    }

    fn attributes_at(&self, path: &[&str]) -> Vec<(&str, &Attribute)> {
        let mut found = Vec::new();
        for attribute in &self.attributes {
            let mut parts = attribute.key.split(':');
            let inside =
                path.iter().all(|step| parts.next().is_some_and(|p| p.eq_ignore_ascii_case(step)));
            if let (true, Some(key), None) = (inside, parts.next(), parts.next()) {
                found.push((key, attribute));
            }
        }
        if let [first, rest @ ..] = path {
            let named = self.blocks.iter().filter(|block| block.name.eq_ignore_ascii_case(first));
            found.extend(named.flat_map(|block| block.attributes_at(rest)));
        }
        found
    }

    /// The last value at a path such as `aspect:model`.
    pub fn get(&self, path: &str) -> Option<&str> {
        let steps: Vec<_> = path.split(':').collect();
        let (key, blocks) = steps.split_last()?;
        let named = self
            .attributes_at(blocks)
            .into_iter()
            .filter(|(name, _)| name.eq_ignore_ascii_case(key));
        named
            .map(|(_, attribute)| attribute)
            .max_by_key(|attribute| attribute.line)
            .map(Attribute::text)
    }

    pub fn flag(&self, path: &str) -> bool {
        self.get(path).is_some_and(|text| text.eq_ignore_ascii_case("true") || text == "1")
    }

    pub fn number(&self, path: &str) -> Option<f32> {
        self.numbers(path).map(|[value]| value)
    }

    /// Exactly `N` comma-separated numbers, decimal or hexadecimal.
    pub fn numbers<const N: usize>(&self, path: &str) -> Option<[f32; N]> {
        let number = |text: &str| match hexadecimal(text.trim()) {
            Some(value) => Some(value as f32),
            None => text
                .trim()
                .trim_end_matches('f')
                .parse()
                .ok()
                .filter(|v: &f32| v.abs() <= limits::COORDINATE),
        };
        self.get(path)?.split(',').map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// The red, green and blue of a [`colour`].
    pub fn colour(&self, path: &str) -> Option<glam::Vec3> {
        Some(colour(self.get(path)?)?.truncate())
    }

    /// Each value at any depth, with its lower-case path after `path`, and its line.
    pub fn each_value(&self, path: &mut String, visit: &mut impl FnMut(&str, &str, usize)) {
        let start = path.len();
        for attribute in &self.attributes {
            path.push_str(&attribute.key);
            path[start..].make_ascii_lowercase();
            visit(path, attribute.text().trim(), attribute.line);
            path.truncate(start);
        }
        for child in &self.blocks {
            path.extend([&child.name, ":"]);
            path[start..].make_ascii_lowercase();
            child.each_value(path, visit);
            path.truncate(start);
        }
    }

    /// Every block below this one, parents first.
    pub fn descendants(&self) -> Vec<&Self> {
        self.blocks
            .iter()
            .flat_map(|block| std::iter::once(block).chain(block.descendants()))
            .collect()
    }

    /// Blocks and attributes at any depth.
    pub fn counts(&self) -> (usize, usize) {
        let direct = (self.blocks.len(), self.attributes.len());
        self.blocks.iter().map(Self::counts).fold(direct, |sum, (b, a)| (sum.0 + b, sum.1 + a))
    }
}

/// `0xAARRGGBB`, or the same bits as a signed number, as red, green, blue and alpha from 0 to 1.
pub fn colour(text: &str) -> Option<glam::Vec4> {
    let bits = hexadecimal(text).or_else(|| Some(text.parse::<i64>().ok()? as u32))?;
    let [alpha, red, green, blue] = bits.to_be_bytes().map(f32::from);
    Some(glam::Vec4::new(red, green, blue, alpha) / 255.0)
}

fn hexadecimal(text: &str) -> Option<u32> {
    u32::from_str_radix(text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))?, 16).ok()
}
