//! The user's experiments: what undo undoes.

use crate::disk::is_default;
use crate::machine::RowId;
use crate::machine::condition::Choices;
use crate::machine::creator::Creation;
use crate::machine::file::{MachineFile, SoundPick};
use crate::machine::play::Plays;
use crate::machine::route::Picks;
use crate::scene::DrawKey;
use crate::scene::edits::Edits;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Where an edit applies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Everywhere,
    Row(RowId),
    /// A template, or a mesh alone, by its lower-case name.
    Object(String),
    /// An interface file that is shown alone, by its lower-case name.
    Interface(String),
}

impl Scope {
    /// The edits of this very scope that a machine file holds.
    pub fn saved_in<'a>(&self, file: &'a MachineFile) -> Option<&'a Edits> {
        match self {
            Self::Everywhere => Some(&file.edits),
            Self::Row(id) => file.row(id).map(|row| &row.edits),
            Self::Object(name) => file.objects.get(name),
            Self::Interface(name) => file.interface_edits.get(name),
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Everywhere => f.write_str("everywhere"),
            Self::Row(id) => id.fmt(f),
            Self::Object(name) | Self::Interface(name) => f.write_str(name),
        }
    }
}

/// What stands in the hero window.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Hero {
    Mesh(String),
    Template { template: String },
    Created { created: Creation },
}

impl Hero {
    pub fn name(&self) -> &str {
        match self {
            Self::Mesh(name) | Self::Template { template: name } => name,
            Self::Created { .. } => "the creator's choice",
        }
    }
}

/// What a recording showed of one row. For a transition that the machine file lacks, saving adds it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recorded {
    #[serde(skip_serializing_if = "is_default")]
    pub plays: Plays,
    /// All that the row draws and plays was seen.
    #[serde(rename = "confirmed", skip_serializing_if = "is_default")]
    pub is_confirmed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    /// Those that apply everywhere.
    #[serde(skip_serializing_if = "is_default")]
    pub edits: Edits,

    #[serde(skip_serializing_if = "is_default")]
    pub rows: BTreeMap<RowId, Edits>,
    /// By template or mesh.
    #[serde(skip_serializing_if = "is_default")]
    pub objects: BTreeMap<String, Edits>,
    /// By interface file.
    #[serde(skip_serializing_if = "is_default")]
    pub interfaces: BTreeMap<String, Edits>,
    #[serde(skip_serializing_if = "is_default")]
    pub solo: BTreeSet<DrawKey>,
    /// Paints only this many of the draws that show.
    pub paint_up_to: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    pub variants: Choices,

    #[serde(skip_serializing_if = "is_default")]
    pub sounds: BTreeMap<RowId, SoundPick>,
    /// By a clip's lower-case name: what plays when that clip alone is on the clock.
    #[serde(skip_serializing_if = "is_default")]
    pub clip_sounds: BTreeMap<String, SoundPick>,
    #[serde(skip_serializing_if = "is_default")]
    pub recorded: BTreeMap<RowId, Recorded>,
    /// Of screens.
    #[serde(skip_serializing_if = "is_default")]
    pub names: BTreeMap<RowId, String>,
    pub hero: Option<Hero>,
}

fn tidy_each<K: Ord>(list: &mut BTreeMap<K, Edits>) {
    list.values_mut().for_each(Edits::tidy);
    list.retain(|_, edits| !is_default(edits));
}

impl Overrides {
    pub fn picks(&self) -> Picks {
        let plays = self.recorded.iter().map(|(id, recorded)| (id.clone(), recorded.plays.clone()));
        Picks {
            variants: self.variants.clone(),
            sounds: self.sounds.clone(),
            plays: plays.collect(),
        }
    }

    /// Whether a screenshot or a recording showed any of them.
    pub fn has_evidence(&self) -> bool {
        !self.recorded.is_empty()
            || self.sounds.values().any(|pick| pick.basis.is_some())
            || self.scoped().any(|(_, edits)| edits.witnesses().iter().any(Option::is_some))
    }

    /// Those of this very scope.
    pub fn edits_of(&self, scope: &Scope) -> Option<&Edits> {
        match scope {
            Scope::Everywhere => Some(&self.edits),
            Scope::Row(row) => self.rows.get(row),
            Scope::Object(name) => self.objects.get(name),
            Scope::Interface(name) => self.interfaces.get(name),
        }
    }

    /// Every row of the file, and every object and interface that it or these have edits for.
    pub fn scopes_with(&self, file: &MachineFile) -> Vec<Scope> {
        let rows = file.rows().map(|row| Scope::Row(row.id()));
        let objects = file.objects.keys().chain(self.objects.keys()).cloned().map(Scope::Object);
        let interfaces = file
            .interface_edits
            .keys()
            .chain(self.interfaces.keys())
            .cloned()
            .map(Scope::Interface);
        rows.chain(BTreeSet::from_iter(objects.chain(interfaces))).collect()
    }

    /// What is left once the rest is saved: what only looks, and edits of rows that the file lacks.
    pub fn unsavable(&self, file: &MachineFile) -> Self {
        let mut rows = self.rows.clone();
        rows.retain(|id, _| file.row(id).is_none());
        Self {
            rows,
            solo: self.solo.clone(),
            paint_up_to: self.paint_up_to,
            hero: self.hero.clone(),
            ..Self::default()
        }
    }

    /// Gives other scopes the edits of `from`, saved ones too.
    pub fn spread(&mut self, file: &MachineFile, from: &Scope, to: &[Scope]) {
        let mut to_spread = from.saved_in(file).cloned().unwrap_or_default();
        if let Some(later) = self.edits_of(from) {
            to_spread.merge(later);
        }
        for scope in to {
            let mut new = to_spread.clone();
            if let Some(saved) = scope.saved_in(file) {
                new.remove(saved);
            }
            self.edit(scope, |edits| {
                edits.remove(&new);
                edits.yield_to(&Edits { order: Vec::new(), ..new.clone() });
                edits.merge(&new);
            });
        }
        if to.contains(&Scope::Everywhere) {
            self.edit(from, |edits| *edits = Edits::default());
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
            Scope::Interface(name) => self.interfaces.entry(name.clone()).or_default(),
        });
        self.edits.tidy();
        tidy_each(&mut self.rows);
        tidy_each(&mut self.objects);
        tidy_each(&mut self.interfaces);
    }

    /// Each scope that has edits of its own here, with them.
    pub fn scoped(&self) -> impl Iterator<Item = (Scope, &Edits)> {
        let rows = self.rows.iter().map(|(id, edits)| (Scope::Row(id.clone()), edits));
        let objects = self.objects.iter().map(|(name, edits)| (Scope::Object(name.clone()), edits));
        let interfaces =
            self.interfaces.iter().map(|(name, edits)| (Scope::Interface(name.clone()), edits));
        [(Scope::Everywhere, &self.edits)].into_iter().chain(rows).chain(objects).chain(interfaces)
    }

    /// Takes out whatever `unwanted` holds.
    pub fn remove(&mut self, unwanted: &Self) {
        for (scope, edits) in unwanted.scoped() {
            self.edit(&scope, |current| current.remove(edits));
        }
        self.solo.retain(|key| !unwanted.solo.contains(key));
        self.variants.retain(|name, _| !unwanted.variants.contains_key(name));
        self.sounds.retain(|row, _| !unwanted.sounds.contains_key(row));
        self.clip_sounds.retain(|clip, _| !unwanted.clip_sounds.contains_key(clip));
        for (row, unwanted) in &unwanted.recorded {
            let Some(recorded) = self.recorded.get_mut(row) else { continue };
            recorded.plays.retain(|part, _| !unwanted.plays.contains_key(part));
            recorded.is_confirmed &= !unwanted.is_confirmed;
        }
        self.recorded.retain(|_, recorded| !is_default(recorded));
        self.names.retain(|row, _| !unwanted.names.contains_key(row));
        self.paint_up_to.take_if(|_| unwanted.paint_up_to.is_some());
        self.hero.take_if(|_| unwanted.hero.is_some());
    }

    /// Adds the edits and clip sounds of `more`.
    pub fn restore(&mut self, more: &Self) {
        for (scope, edits) in more.scoped() {
            self.edit(&scope, |current| current.merge(edits));
        }
        self.clip_sounds.extend(more.clip_sounds.clone());
    }

    /// Leaves a row or an object as its files alone would paint it.
    pub fn reset(&mut self, scope: &Scope) {
        for scope in [scope, &Scope::Everywhere] {
            self.edit(scope, |edits| *edits = Edits::default());
        }
        self.solo = BTreeSet::new();
        self.paint_up_to = None;
    }

    /// Without anything that changes which draws are painted, or how.
    pub fn unedited(&self) -> Self {
        Self {
            edits: Edits::default(),
            rows: BTreeMap::new(),
            objects: BTreeMap::new(),
            interfaces: BTreeMap::new(),
            solo: BTreeSet::new(),
            paint_up_to: None,
            ..self.clone()
        }
    }
}
