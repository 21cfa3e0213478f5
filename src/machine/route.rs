//! The way through the menu, and the choices that change how it runs.

use super::RowId;
use super::condition::Choices;
use super::file::{Row, SoundPick};
use super::play::Plays;
use crate::units::Secs;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A settled screen, and the transitions taken from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Route {
    /// The machine's own start, if empty.
    pub start: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    pub to: String,
    /// With none, it starts when the step before has come to rest.
    pub at: Option<Secs>,
    /// The widget that was clicked, whose sounds then play.
    pub click: Option<String>,
}

impl Route {
    pub fn settled(code: &str) -> Self {
        Self { start: code.into(), steps: Vec::new() }
    }

    pub fn then(mut self, to: &str) -> Self {
        self.steps.push(Step { to: to.into(), ..Step::default() });
        self
    }

    /// The screen that it leads to.
    pub fn end(&self) -> &str {
        self.steps.last().map_or(&self.start, |step| &step.to)
    }

    pub fn of_row(row: &Row) -> Self {
        row.from()
            .map_or_else(|| Self::settled(row.code()), |from| Self::settled(from).then(row.code()))
    }
}

/// `mm,sp,lg@2.5`: codes with anything else between them, each with an optional start time.
impl std::str::FromStr for Route {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let words = text.split(|c: char| !(c.is_alphanumeric() || "@._-".contains(c)));
        let mut words = words.map(|word| word.trim_matches('-')).filter(|word| !word.is_empty());
        let mut route = Self::settled(words.next().ok_or("a route needs at least one state")?);
        for word in words {
            let (to, at) = word.split_once('@').map_or((word, None), |(to, at)| (to, Some(at)));
            let at = at.map(parse_secs).transpose()?;
            route.steps.push(Step { to: to.into(), at, click: None });
        }
        Ok(route)
    }
}

pub fn parse_secs(text: &str) -> Result<Secs, String> {
    let value = text.parse().ok().filter(|value| (0.0..=1e6).contains(value));
    value.map(Secs).ok_or_else(|| {
        format!("\"{text}\" is not a number of seconds from 0 to the limit of 1000000")
    })
}

/// What a user may choose in place of the machine file's defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picks {
    pub variants: Choices,
    pub sounds: BTreeMap<RowId, SoundPick>,
    pub plays: BTreeMap<RowId, Plays>,
}
