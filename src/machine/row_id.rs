//! The name of a screen or a transition.

use crate::disk::stored_as_text;
use std::fmt;

/// Written `sp`, or `mm>sp`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RowId {
    Screen(String),
    Transition { from: String, to: String },
}

stored_as_text!(RowId);

impl RowId {
    /// The screen that it is, or leads to.
    pub fn screen(&self) -> &str {
        match self {
            Self::Screen(code) | Self::Transition { to: code, .. } => code,
        }
    }

    /// As it may stand in a file's name.
    pub fn file_stem(&self) -> String {
        match self {
            Self::Screen(code) => code.clone(),
            Self::Transition { from, to } => format!("{from}-to-{to}"),
        }
    }
}

impl From<&str> for RowId {
    fn from(text: &str) -> Self {
        match text.split_once('>') {
            Some((from, to)) => Self::Transition { from: from.into(), to: to.into() },
            None => Self::Screen(text.into()),
        }
    }
}

impl std::str::FromStr for RowId {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(text.into())
    }
}

impl fmt::Display for RowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Screen(code) => f.write_str(code),
            Self::Transition { from, to } => write!(f, "{from}>{to}"),
        }
    }
}

#[cfg(test)]
impl PartialEq<&str> for RowId {
    fn eq(&self, text: &&str) -> bool {
        let other = Self::from(*text);
        *self == other
    }
}
