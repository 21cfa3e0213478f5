//! The names of draws, and how people type them.

use crate::disk::stored_as_text;
use crate::formats::limits;
use std::fmt;
use std::str::FromStr;

/// What made some draws.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PartKey {
    /// A piece of what is shown: a mesh, or a set of label crops.
    Piece(String),
    /// A mesh of an object that stands in a window of the picture. People type it as `hero NAME`.
    Inset(String),
    /// A widget of the 2D layer, as `file/name`. Its subsets are the pieces that it is painted in.
    Widget(String),
    Aid(Aid),
}

/// What helps to see the subject, and is no part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Aid {
    Ground,
    Doors,
    Floor,
    Water,
}

impl Aid {
    const ALL: [Self; 4] = [Self::Ground, Self::Doors, Self::Floor, Self::Water];

    fn name(self) -> &'static str {
        match self {
            Self::Ground => "the ground",
            Self::Doors => "the doors",
            Self::Floor => "the floor",
            Self::Water => "the water",
        }
    }
}

/// Names one draw: `leftside:4`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DrawKey {
    pub part: PartKey,
    pub subset: usize,
}

/// Subset numbers in painting order, such as `1,2,0,4-8`.
#[derive(Clone, Debug, PartialEq)]
pub struct Subsets(pub Vec<usize>);

stored_as_text!(PartKey, DrawKey, Subsets);

const INSET: &str = "hero ";
const WIDGET: &str = "ui ";

impl PartKey {
    pub fn piece(name: &str) -> Self {
        Self::Piece(name.into())
    }

    pub fn draw(&self, subset: usize) -> DrawKey {
        DrawKey { part: self.clone(), subset }
    }

    /// As [`Self::draw`], for a subset that somebody typed, of a part that has `count`.
    pub fn checked_draw(&self, subset: usize, count: usize) -> anyhow::Result<DrawKey> {
        anyhow::ensure!(
            subset < count,
            "{self} has no subset {subset}; it has {count}, counted from 0"
        );
        Ok(self.draw(subset))
    }

    pub fn is_widget(&self) -> bool {
        matches!(self, Self::Widget(_))
    }

    pub fn is_aid(&self) -> bool {
        matches!(self, Self::Aid(_))
    }

    pub fn piece_name(&self) -> Option<&str> {
        if let Self::Piece(name) = self { Some(name) } else { None }
    }
}

impl FromStr for PartKey {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim();
        if let Some(aid) = Aid::ALL.into_iter().find(|aid| aid.name() == name) {
            return Ok(Self::Aid(aid));
        }
        Ok(match (name.strip_prefix(INSET), name.strip_prefix(WIDGET)) {
            (Some(mesh), _) => Self::Inset(mesh.into()),
            (_, Some(widget)) => Self::Widget(widget.into()),
            _ => Self::piece(name),
        })
    }
}

impl fmt::Display for PartKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Piece(name) => f.write_str(name),
            Self::Inset(mesh) => write!(f, "{INSET}{mesh}"),
            Self::Widget(name) => write!(f, "{WIDGET}{name}"),
            Self::Aid(aid) => f.write_str(aid.name()),
        }
    }
}

impl FromStr for DrawKey {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let (part, subset) =
            text.rsplit_once(':').ok_or_else(|| format!("\"{text}\" is not MESH:SUBSET"))?;
        Ok(Self { part: part.parse()?, subset: index(subset)? })
    }
}

impl fmt::Display for DrawKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.part, self.subset)
    }
}

fn index(text: &str) -> Result<usize, String> {
    let parsed = text.trim().parse().ok().filter(|&n| n < limits::SUBSETS);
    parsed.ok_or_else(|| format!("\"{text}\" is not a subset number"))
}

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

impl DrawKey {
    /// Why an edit of this draw does nothing, given how frames spell it or why they have no such draw.
    pub fn why_idle(&self, checked: anyhow::Result<Self>) -> Option<String> {
        match checked {
            Ok(spelt) if spelt == *self => None,
            Ok(spelt) => Some(format!("write it as {spelt}")),
            Err(error) => Some(error.to_string()),
        }
    }
}
