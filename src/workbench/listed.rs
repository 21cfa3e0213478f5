//! One open screenshot or film, as the settings keep it.

use crate::machine::RowId;
use crate::machine::route::Route;
use crate::project::Reference;
use crate::units::Secs;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::time::SystemTime;

/// What a reference lies over.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// A film that has not been followed yet.
    #[default]
    Nothing,
    /// However it was reached.
    Screen(String),
    /// This very route, from this time if it is a still.
    Moment { route: Route, time: Option<Secs> },
    /// A template, a mesh or an interface file.
    Object(String),
}

/// How we know what it shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Naming {
    /// It is merely what was shown when the file was opened.
    #[default]
    Assumed,
    Found,
    Insisted,
}

/// One move that a film shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub row: RowId,
    pub title: String,
    /// The second of the film at which its transition starts.
    pub film_at: Secs,
    /// What was measured of its parts and sounds, as sentences.
    pub details: Vec<String>,
}

/// A file's length and time.
pub type Stamp = Option<(u64, SystemTime)>;

pub fn stamp_of(path: &Path) -> Stamp {
    let file = path.metadata().ok()?;
    // JSON cannot hold an earlier time.
    Some((file.len(), file.modified().ok()?.max(SystemTime::UNIX_EPOCH)))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Listed {
    pub reference: Reference,
    /// It is listed only while this game is open. With none, the next game takes it.
    pub game: Option<String>,
    pub over: Subject,
    pub naming: Naming,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
    /// Of the file that all this is known about.
    pub stamp: Stamp,
}

impl Subject {
    pub fn name(&self) -> String {
        match self {
            Self::Nothing => "nothing".into(),
            Self::Screen(name) | Self::Object(name) => name.clone(),
            Self::Moment { route, time } => {
                let steps = route.steps.iter().map(|step| format!(">{}", step.to));
                let time = time.map(|time| format!(" at {:.2} s", time.0));
                [route.start.clone()].into_iter().chain(steps).chain(time).collect()
            }
        }
    }

    pub fn is_an_object(&self) -> bool {
        matches!(self, Self::Object(_))
    }
}

impl Listed {
    pub fn is_a_film(&self) -> bool {
        self.reference.film_at.is_some()
    }

    /// Whether two windows mean the same entry.
    pub fn is(&self, other: &Self) -> bool {
        (&self.reference.path, &self.game, &self.over)
            == (&other.reference.path, &other.game, &other.over)
    }
}
