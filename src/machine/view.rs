//! Everything that decides a picture, besides the sources and the machine file.

use super::camera::Orbit;
use super::file::Row;
use super::syntax::{Choices, DrawKey, Reorder};
use crate::units::Secs;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    pub route: Route,
    /// Since the route began, or into the scrubbed clip. With none, everything has come to rest.
    pub time: Option<Secs>,
    /// Shows one mesh alone, instead of the machine. A path in the sources, or a bare name.
    pub model: Option<String>,
    /// Puts one clip on the clock, over the settled screen or on the model.
    pub scrub: Option<Scrub>,
    pub hover: Option<String>,
    pub press: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub look: Look,
    #[serde(skip_serializing_if = "is_default")]
    pub overrides: Overrides,
}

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scrub {
    pub part: String,
    /// A bare name or a path in the sources.
    pub clip: String,
}

/// How the frame is looked at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    pub size: [u32; 2],
    /// Pixels per unit at 800×600. The machine file's, if none.
    pub scale: Option<f32>,
    /// The retail camera, if none.
    pub orbit: Option<Orbit>,
    pub cull: bool,
    pub depth: bool,
    pub wireframe: bool,
    pub lit: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            size: [800, 600],
            scale: None,
            orbit: None,
            cull: true,
            depth: false,
            wireframe: false,
            lit: false,
        }
    }
}

impl Look {
    /// Ordinary models need the orbit camera and the depth test.
    pub fn for_model(&self) -> Self {
        Self { orbit: Some(Orbit::default()), depth: true, ..self.clone() }
    }

    pub fn for_machine(&self) -> Self {
        Self { orbit: None, depth: false, ..self.clone() }
    }
}

/// The user's experiments: what undo undoes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    #[serde(skip_serializing_if = "is_default")]
    pub edits: Edits,
    #[serde(skip_serializing_if = "is_default")]
    pub solo: BTreeSet<DrawKey>,
    /// Paints only this many of the draws that show.
    pub paint_up_to: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub variants: Choices,
    /// By transition, such as `mm>sp`.
    #[serde(skip_serializing_if = "is_default")]
    pub sounds: BTreeMap<String, SoundPick>,
    /// By state code.
    #[serde(skip_serializing_if = "is_default")]
    pub names: BTreeMap<String, String>,
    /// The mesh in the hero window.
    pub hero: Option<String>,
}

/// Changes to masks, order and textures. A machine file's rows hold these too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Edits {
    #[serde(skip_serializing_if = "is_default")]
    pub hide: BTreeSet<DrawKey>,
    #[serde(skip_serializing_if = "is_default")]
    pub show: BTreeSet<DrawKey>,
    /// Puts each mesh's subsets in file order before `order` applies.
    #[serde(skip_serializing_if = "is_default")]
    pub authored_order: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub shadows: Shadows,
    #[serde(skip_serializing_if = "is_default")]
    pub order: Vec<Reorder>,
    #[serde(skip_serializing_if = "is_default")]
    pub textures: BTreeMap<DrawKey, String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Shadows {
    /// As the machine file has them on this screen
    #[default]
    AsScreen,
    /// Each mesh's shadow before the rest of it
    Under,
    /// In place, where the mesh has them
    Authored,
    /// Not at all
    Off,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoundPick {
    pub name: String,
    #[serde(default)]
    pub shift: Secs,
}

impl Edits {
    pub fn set_visible(&mut self, key: DrawKey, visible: bool) {
        let (add, remove) = if visible {
            (&mut self.show, &mut self.hide)
        } else {
            (&mut self.hide, &mut self.show)
        };
        // Undoing one's own edit leaves no trace.
        if !remove.remove(&key) {
            add.insert(key);
        }
    }
}

impl Route {
    pub fn settled(code: &str) -> Self {
        Self { start: code.into(), steps: Vec::new() }
    }

    pub fn then(mut self, to: &str) -> Self {
        self.steps.push(Step { to: to.into(), ..Step::default() });
        self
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
    value.map(Secs).ok_or_else(|| format!("\"{text}\" is not a number of seconds, 0 or more"))
}

impl View {
    /// A screen settled, or a transition at its start.
    pub fn of_row(row: &Row) -> Self {
        Self { route: Route::of_row(row), time: row.from().map(|_| Secs::ZERO), ..Self::default() }
    }

    /// The same instant as the machine file alone would paint it.
    pub fn unedited(&self) -> Self {
        let overrides = Overrides {
            edits: Edits::default(),
            solo: BTreeSet::new(),
            paint_up_to: None,
            ..self.overrides.clone()
        };
        Self { overrides, ..self.clone() }
    }

    /// This view's look and overrides on another route.
    pub fn elsewhere(&self, route: Route, time: Option<Secs>) -> Self {
        Self {
            route,
            time,
            look: self.look.clone(),
            overrides: self.overrides.clone(),
            ..Self::default()
        }
    }
}
