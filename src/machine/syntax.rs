//! The small notations shared by machine files, view files and the command line.

use crate::units::Fraction;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// Stores a type as the text that people type.
macro_rules! stored_as_text {
    ($($type:ty),*) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
stored_as_text!(Subsets, DrawKey, Reorder, ClipAt, Condition);

fn index(text: &str) -> Result<usize, String> {
    let parsed = text.trim().parse().ok().filter(|&n| n < crate::formats::limits::SUBSETS);
    parsed.ok_or_else(|| format!("\"{text}\" is not a subset number"))
}

/// Subset numbers in painting order, such as `1,2,0,4-8`.
#[derive(Clone, Debug, PartialEq)]
pub struct Subsets(pub Vec<usize>);

impl FromStr for Subsets {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let mut list = Vec::new();
        for item in text.split(',').filter(|item| !item.trim().is_empty()) {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            let range = index(first)?..=index(last)?;
            if range.is_empty() || list.iter().any(|listed| range.contains(listed)) {
                return Err(format!("\"{item}\" runs backward or repeats a subset"));
            }
            list.extend(range);
        }
        Ok(Self(list))
    }
}

impl fmt::Display for Subsets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |run: &[usize]| match run {
            [first, _, .., last] => format!("{first}-{last}"),
            _ => run.iter().map(usize::to_string).collect::<Vec<_>>().join(","),
        };
        f.write_str(&self.0.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(","))
    }
}

/// Names one draw: `leftside:4`. The part may also be a set of label crops, or a model.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DrawKey {
    pub part: String,
    pub subset: usize,
}

impl DrawKey {
    pub fn new(part: &str, subset: usize) -> Self {
        Self { part: part.into(), subset }
    }
}

impl FromStr for DrawKey {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let (part, subset) =
            text.rsplit_once(':').ok_or_else(|| format!("\"{text}\" is not MESH:SUBSET"))?;
        Ok(Self::new(part.trim(), index(subset)?))
    }
}

impl fmt::Display for DrawKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.part, self.subset)
    }
}

/// A change of painting order. One that names a draw which a screen lacks leaves that screen alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Reorder {
    /// `leftside:2,1,0`: these subsets trade places, to paint in this order.
    Within(String, Subsets),
    /// `leftside:0 before mainmenu:0`
    Before(DrawKey, DrawKey),
    /// `leftside:0 after leftside:4`
    After(DrawKey, DrawKey),
}

impl FromStr for Reorder {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((draw, other)) = text.split_once(" before ") {
            Ok(Self::Before(draw.parse()?, other.parse()?))
        } else if let Some((draw, other)) = text.split_once(" after ") {
            Ok(Self::After(draw.parse()?, other.parse()?))
        } else {
            let (part, subsets) = text
                .rsplit_once(':')
                .ok_or_else(|| format!("\"{text}\" is not like MESH:2,1,0"))?;
            Ok(Self::Within(part.trim().into(), subsets.parse()?))
        }
    }
}

impl fmt::Display for Reorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Within(part, subsets) => write!(f, "{part}:{subsets}"),
            Self::Before(draw, other) => write!(f, "{draw} before {other}"),
            Self::After(draw, other) => write!(f, "{draw} after {other}"),
        }
    }
}

/// A pose: `sp2mm@0.5`, `sp2mm` for its end, or `bind`.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipAt {
    pub clip: Option<String>,
    pub at: Fraction,
}

pub fn parse_fraction(text: &str) -> Result<Fraction, String> {
    let value = text.trim().parse().ok().filter(|value| (0.0..=1.0).contains(value));
    value
        .map(Fraction::new)
        .ok_or_else(|| format!("\"{text}\" is not a fraction of the clip, from 0 to 1"))
}

impl FromStr for ClipAt {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let (clip, at) = text.split_once('@').unwrap_or((text, "1"));
        Ok(Self {
            clip: Some(clip.trim().to_owned()).filter(|clip| clip != "bind"),
            at: parse_fraction(at)?,
        })
    }
}

impl fmt::Display for ClipAt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.clip {
            Some(clip) => write!(f, "{clip}@{}", self.at.get()),
            None => f.write_str("bind"),
        }
    }
}

/// The choice made for each variant.
pub type Choices = BTreeMap<String, String>;

/// Tests such as `labels=crops from!=sp|mp`, all of which must hold. `from` is the screen that
/// the route came from; every other name is a variant.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition(pub Vec<Test>);

#[derive(Clone, Debug, PartialEq)]
pub struct Test {
    pub name: String,
    pub values: Vec<String>,
    negated: bool,
}

impl Test {
    pub const ARRIVAL: &str = "from";
}

impl Condition {
    pub fn holds(&self, choices: &Choices, from: Option<&str>) -> bool {
        self.0.iter().all(|test| {
            let actual = if test.name == Test::ARRIVAL {
                from
            } else {
                choices.get(&test.name).map(String::as_str)
            };
            test.values.iter().any(|value| Some(value.as_str()) == actual) != test.negated
        })
    }
}

impl FromStr for Condition {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let test = |word: &str| {
            let (name, values) = word
                .split_once('=')
                .ok_or_else(|| format!("\"{word}\" is not like name=choice"))?;
            let values = values.split('|').map(Into::into).collect();
            Ok(Test {
                name: name.trim_end_matches('!').into(),
                values,
                negated: name.ends_with('!'),
            })
        };
        text.split_whitespace().map(test).collect::<Result<_, String>>().map(Self)
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |t: &Test| {
            format!("{}{}={}", t.name, if t.negated { "!" } else { "" }, t.values.join("|"))
        };
        f.write_str(&self.0.iter().map(word).collect::<Vec<_>>().join(" "))
    }
}
