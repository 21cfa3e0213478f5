//! The user's experiments: what undo undoes.

use crate::disk::is_default;
use crate::machine::condition::Choices;
use crate::machine::file::SoundPick;
use crate::machine::route::Picks;
use crate::scene::DrawKey;
use crate::scene::edits::Edits;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Where an edit applies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Everywhere,
    /// A screen or transition, such as `sp` or `mm>sp`.
    Row(String),
    /// A template, or a mesh alone, by its lower-case name.
    Object(String),
}

/// What stands in the hero window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Hero {
    Mesh(String),
    Template { template: String },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    /// Those that apply everywhere.
    #[serde(skip_serializing_if = "is_default")]
    pub edits: Edits,
    /// By screen or transition.
    #[serde(skip_serializing_if = "is_default")]
    pub rows: BTreeMap<String, Edits>,
    /// By template or mesh.
    #[serde(skip_serializing_if = "is_default")]
    pub objects: BTreeMap<String, Edits>,
    #[serde(skip_serializing_if = "is_default")]
    pub solo: BTreeSet<DrawKey>,
    /// Paints only this many of the draws that show.
    pub paint_up_to: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub variants: Choices,
    /// By transition, such as `mm>sp`.
    #[serde(skip_serializing_if = "is_default")]
    pub sounds: BTreeMap<String, SoundPick>,
    /// By a clip's lower-case name: what plays when that clip alone is on the clock.
    #[serde(skip_serializing_if = "is_default")]
    pub clip_sounds: BTreeMap<String, SoundPick>,
    /// By state code.
    #[serde(skip_serializing_if = "is_default")]
    pub names: BTreeMap<String, String>,
    pub hero: Option<Hero>,
}

impl Overrides {
    pub fn picks(&self) -> Picks {
        Picks { variants: self.variants.clone(), sounds: self.sounds.clone() }
    }

    /// Those of this very scope.
    pub fn edits_of(&self, scope: &Scope) -> Option<&Edits> {
        match scope {
            Scope::Everywhere => Some(&self.edits),
            Scope::Row(row) => self.rows.get(row),
            Scope::Object(name) => self.objects.get(name),
        }
    }

    /// All that apply to a row or an object, in order.
    pub fn edits_for(&self, scope: &Scope) -> Vec<&Edits> {
        [&self.edits].into_iter().chain(self.edits_of(scope)).collect()
    }

    pub fn edit(&mut self, scope: &Scope, change: impl FnOnce(&mut Edits)) {
        change(match scope {
            Scope::Everywhere => &mut self.edits,
            Scope::Row(row) => self.rows.entry(row.clone()).or_default(),
            Scope::Object(name) => self.objects.entry(name.clone()).or_default(),
        });
        for list in [&mut self.rows, &mut self.objects] {
            list.retain(|_, edits| !is_default(edits));
        }
    }

    /// Leaves a row or an object as its files alone would paint it.
    pub fn reset(&mut self, scope: &Scope) {
        for scope in [scope, &Scope::Everywhere] {
            self.edit(scope, |edits| *edits = Edits::default());
        }
        (self.solo, self.paint_up_to) = (BTreeSet::new(), None);
    }

    /// Without anything that changes which draws are painted, or how.
    pub fn unedited(&self) -> Self {
        Self {
            edits: Edits::default(),
            rows: BTreeMap::new(),
            objects: BTreeMap::new(),
            solo: BTreeSet::new(),
            paint_up_to: None,
            ..self.clone()
        }
    }
}
