//! Changes of order and poses, as people type them and as files store them.

use super::key::{DrawKey, PartKey, Subsets};
use crate::disk::stored_as_text;
use crate::units::Fraction;
use std::fmt;
use std::str::FromStr;

stored_as_text!(Reorder, ClipAt);

/// A change of painting order. One that names a draw which a screen lacks leaves that screen alone.
#[derive(Clone, Debug, PartialEq)]
pub enum Reorder {
    /// `leftside:2,1,0`: these subsets trade places, to paint in this order.
    Within(PartKey, Subsets),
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
            Ok(Self::Within(part.parse()?, subsets.parse()?))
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
