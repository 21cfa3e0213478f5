//! Edits, and how they change a list of draws.

use super::draw::{Basis, Draw, Hidden};
use super::key::{DrawKey, PartKey};
use super::notation::{ClipAt, Reorder};
use super::place::PartPlace;
use crate::content::NamedBy;
use crate::disk::is_default;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Changes to masks, order, poses and textures. The window, views and machine files share this.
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
    /// Holds a mesh in a pose, whatever it would otherwise play.
    #[serde(skip_serializing_if = "is_default")]
    pub poses: BTreeMap<PartKey, ClipAt>,
    /// Moves and scales a part of the menu.
    #[serde(skip_serializing_if = "is_default")]
    pub places: BTreeMap<PartKey, PartPlace>,
    /// Those of the changes above that a screenshot showed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<Box<Edits>>,
    /// And those that a recording showed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recording: Option<Box<Edits>>,
}

/// What showed an edit to be right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Witness {
    Screenshot,
    Recording,
}

impl Witness {
    const ALL: [Self; 2] = [Self::Screenshot, Self::Recording];

    pub fn basis(self) -> Basis {
        match self {
            Self::Screenshot => Basis::Screenshot,
            Self::Recording => Basis::Recording,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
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

    /// Every draw that is named.
    pub fn keys(&self) -> Vec<DrawKey> {
        let moved = self.order.iter().flat_map(|reorder| match reorder {
            Reorder::Within(part, subsets) => {
                subsets.0.iter().map(|&subset| part.draw(subset)).collect()
            }
            Reorder::Before(key, other) | Reorder::After(key, other) => {
                vec![key.clone(), other.clone()]
            }
        });
        self.hide
            .iter()
            .chain(&self.show)
            .chain(self.textures.keys())
            .cloned()
            .chain(moved)
            .chain(self.poses.keys().chain(self.places.keys()).map(|part| part.draw(0)))
            .collect()
    }

    fn seen_by(&mut self, witness: Witness) -> &mut Option<Box<Self>> {
        match witness {
            Witness::Screenshot => &mut self.screenshot,
            Witness::Recording => &mut self.recording,
        }
    }

    fn witnessed(&self) -> impl Iterator<Item = (Witness, &Self)> {
        let each = Witness::ALL.into_iter().zip([&self.screenshot, &self.recording]);
        each.filter_map(|(witness, seen)| Some((witness, seen.as_deref()?)))
    }

    /// Says that all of them were seen so.
    pub fn seen_in(self, witness: Witness) -> Self {
        let mut edits = Self { screenshot: None, recording: None, ..self };
        *edits.seen_by(witness) = Some(edits.clone().into());
        edits
    }

    /// What showed each change, or none for one that is only the user's.
    pub fn witnesses(&self) -> Vec<Option<Witness>> {
        let of_one = |one: &Self| one.witnessed().next().map(|(witness, _)| witness);
        self.singly().iter().map(|(_, one)| of_one(one)).collect()
    }

    /// Forgets the witness of any change that is no longer among these.
    pub fn tidy(&mut self) {
        for witness in Witness::ALL {
            let Some(seen) = self.seen_by(witness).take() else { continue };
            let changes = self.bare_changes();
            let mut kept = Self::default();
            for change in seen.bare_changes().iter().filter(|change| changes.contains(change)) {
                kept.merge(&change.1);
            }
            *self.seen_by(witness) = (!is_default(&kept)).then(|| kept.into());
        }
    }

    /// Each change by itself, in words too. Merging them all gives these edits again.
    pub fn singly(&self) -> Vec<(String, Self)> {
        let seen: Vec<_> =
            self.witnessed().map(|(witness, seen)| (witness, seen.bare_changes())).collect();
        let marked =
            |change: (String, Self)| match seen.iter().find(|(_, seen)| seen.contains(&change)) {
                Some(&(witness, _)) => (
                    format!("{} (from a {})", change.0, witness.basis().label()),
                    change.1.seen_in(witness),
                ),
                None => change,
            };
        self.bare_changes().into_iter().map(marked).collect()
    }

    fn bare_changes(&self) -> Vec<(String, Self)> {
        let mut list = Vec::new();
        let mut add = |words: String, change: &dyn Fn(&mut Self)| {
            change(&mut list.push_mut((words, Self::default())).1)
        };
        for (keys, verb, visible) in [(&self.hide, "hide", false), (&self.show, "show", true)] {
            for key in keys {
                add(format!("{verb} {key}"), &|one| one.set_visible(key.clone(), visible));
            }
        }
        if self.authored_order {
            add("paint in authored order".into(), &|one| one.authored_order = true);
        }
        if self.shadows != Shadows::AsScreen {
            add(format!("shadows {:?}", self.shadows).to_lowercase(), &|one| {
                one.shadows = self.shadows
            });
        }
        for reorder in &self.order {
            add(format!("paint {reorder}"), &|one| one.order.push(reorder.clone()));
        }
        for (key, name) in &self.textures {
            add(format!("texture {key} with {name}"), &|one| {
                _ = one.textures.insert(key.clone(), name.clone())
            });
        }
        for (part, pose) in &self.poses {
            add(format!("hold {part} at {pose}"), &|one| {
                _ = one.poses.insert(part.clone(), pose.clone())
            });
        }
        for (part, place) in &self.places {
            add(format!("place {part} {place}"), &|one| {
                _ = one.places.insert(part.clone(), *place)
            });
        }
        list
    }

    /// Takes out each of these changes.
    pub fn remove(&mut self, unwanted: &Self) {
        let unwanted = unwanted.singly();
        for change in std::mem::take(self).singly() {
            if !unwanted.contains(&change) {
                self.merge(&change.1);
            }
        }
    }

    /// Drops whatever of these would override `others`, which apply before them.
    pub fn yield_to(&mut self, others: &Self) {
        self.hide.retain(|key| !others.show.contains(key));
        self.show.retain(|key| !others.hide.contains(key));
        self.textures.retain(|key, _| !others.textures.contains_key(key));
        self.poses.retain(|part, _| !others.poses.contains_key(part));
        self.places.retain(|part, _| !others.places.contains_key(part));
        if others.shadows != Shadows::AsScreen {
            self.shadows = Shadows::AsScreen;
        }
        // Moves cannot be told apart by what they override, so the others' are made again.
        if others.authored_order {
            self.order.clear();
        } else if self.authored_order || !self.order.is_empty() {
            self.order.extend(others.order.iter().cloned());
        }
        self.tidy();
    }

    /// Adds later edits to these.
    pub fn merge(&mut self, later: &Self) {
        // The later word stands, since the earlier one may have changed nothing.
        self.show.retain(|key| !later.hide.contains(key));
        self.hide.extend(later.hide.iter().cloned());
        self.hide.retain(|key| !later.show.contains(key));
        self.show.extend(later.show.iter().cloned());
        if later.authored_order {
            self.authored_order = true;
            self.order = Vec::new();
        }
        if later.shadows != Shadows::AsScreen {
            self.shadows = later.shadows;
        }
        self.order.extend(later.order.iter().cloned());
        self.textures.extend(later.textures.clone());
        self.poses.extend(later.poses.clone());
        self.places.extend(later.places.clone());
        for (witness, seen) in later.witnessed() {
            self.seen_by(witness).get_or_insert_default().merge(seen);
        }
        self.tidy();
    }
}

/// Edits to apply, in order. All are a user's, saved or not: the built-in machine file has none.
pub type Layers<'a> = [&'a Edits];

/// Before version 4, files kept an interface's edits among those of objects. This moves them, and
/// returns their names.
pub fn move_widget_edits(
    objects: &mut BTreeMap<String, Edits>,
    interfaces: &mut BTreeMap<String, Edits>,
) -> BTreeSet<String> {
    let mut moved = BTreeSet::new();
    for (name, edits) in objects.iter_mut() {
        for (_, change) in edits.singly() {
            if change.keys().iter().any(|key| key.part.is_widget()) {
                edits.remove(&change);
                interfaces.entry(name.clone()).or_default().merge(&change);
                moved.insert(name.clone());
            }
        }
    }
    objects.retain(|name, edits| !(moved.contains(name) && is_default(edits)));
    moved
}

/// The last pose that the edits give a mesh.
pub fn held_pose<'a>(layers: &Layers<'a>, part: &PartKey) -> Option<&'a ClipAt> {
    layers.iter().rev().find_map(|edits| edits.poses.get(part))
}

/// The last place that the edits give a part.
pub fn place_of(layers: &Layers, part: &PartKey) -> Option<PartPlace> {
    layers.iter().rev().find_map(|edits| edits.places.get(part)).copied()
}

/// Puts a draw where its mesh has it: after the last lower subset of its part, else before the first.
pub fn insert_in_place(draws: &mut Vec<Draw>, draw: Draw) {
    let is_of_part = |other: &Draw| other.key.part == draw.key.part;
    let after =
        draws.iter().rposition(|other| is_of_part(other) && other.key.subset < draw.key.subset);
    let at = after
        .map(|index| index + 1)
        .or_else(|| draws.iter().position(is_of_part))
        .unwrap_or(draws.len());
    draws.insert(at, draw);
}

/// The draws that `rank` gives a number trade places, to paint in that order.
fn sort_within(draws: &mut [Draw], rank: impl Fn(&DrawKey) -> Option<usize>) {
    let places: Vec<_> =
        (0..draws.len()).filter(|&index| rank(&draws[index].key).is_some()).collect();
    let mut sorted: Vec<_> = places.iter().map(|&index| draws[index].clone()).collect();
    sorted.sort_by_key(|draw| rank(&draw.key));
    for (index, mut draw) in places.into_iter().zip(sorted) {
        draw.moved |= draw.key != draws[index].key;
        draws[index] = draw;
    }
}

fn shift(draws: &mut Vec<Draw>, key: &DrawKey, beside: &DrawKey, past: usize) {
    let find = |key: &DrawKey| draws.iter().position(|draw| draw.key == *key);
    if let (Some(from), Some(to)) = (find(key), find(beside)) {
        let mut draw = draws.remove(from);
        draw.moved = true;
        draws.insert((to + past - usize::from(from < to)).min(draws.len()), draw);
    }
}

fn place_shadows(draws: &mut Vec<Draw>, mode: Shadows) {
    let keys: Vec<_> =
        draws.iter().filter(|draw| draw.is_shadow).map(|draw| draw.key.clone()).collect();
    for key in keys {
        let Some(index) = draws.iter().position(|draw| draw.key == key) else { continue };
        let mut shadow = Draw { basis: Basis::User, ..draws.remove(index) };
        shadow.hidden = match (mode, shadow.hidden) {
            (Shadows::Off, None) => Some(Hidden::ShadowsOff),
            (Shadows::Under | Shadows::Authored, Some(Hidden::Masked)) => None,
            (_, unchanged) => unchanged,
        };
        let first = draws.iter().position(|draw| draw.key.part == key.part).unwrap_or(index);
        match mode {
            Shadows::Authored => insert_in_place(draws, shadow),
            Shadows::Under => draws.insert(first.min(index), shadow),
            _ => draws.insert(index, shadow),
        }
    }
}

/// All but the poses and places, which a frame's maker must take up before it has any draws.
pub fn apply(draws: &mut Vec<Draw>, layers: &Layers) {
    for edits in layers {
        apply_one(draws, edits);
    }
    let is_edited =
        |part: &PartKey| held_pose(layers, part).is_some() || place_of(layers, part).is_some();
    for draw in draws.iter_mut().filter(|draw| draw.moved || is_edited(&draw.key.part)) {
        draw.basis = Basis::User;
    }
    for (witness, seen) in layers.iter().flat_map(|edits| edits.witnessed()) {
        let keys = seen.keys();
        let is_named = |key: &DrawKey| {
            keys.contains(key)
                || seen.poses.contains_key(&key.part)
                || seen.places.contains_key(&key.part)
        };
        for draw in draws.iter_mut().filter(|draw| draw.basis == Basis::User && is_named(&draw.key))
        {
            draw.basis = witness.basis();
        }
    }
}

fn apply_one(draws: &mut Vec<Draw>, edits: &Edits) {
    if edits.authored_order {
        let mut parts: Vec<_> = draws.iter().map(|draw| draw.key.part.clone()).collect();
        parts.sort();
        parts.dedup();
        for part in parts {
            // Gathered first, so that a part's stray pass does not drag its art under another part.
            let is_own = |draw: &Draw| draw.key.part == part;
            let last = draws.iter().rposition(is_own).unwrap_or(0);
            let mut of_part: Vec<_> = draws.extract_if(.., |draw| is_own(draw)).collect();
            if !of_part.is_sorted_by_key(|draw| draw.key.subset) {
                for draw in &mut of_part {
                    draw.basis = Basis::User;
                }
            }
            of_part.sort_by_key(|draw| draw.key.subset);
            let at = last + 1 - of_part.len();
            draws.splice(at..at, of_part);
        }
    }
    if edits.shadows != Shadows::AsScreen {
        place_shadows(draws, edits.shadows);
    }
    for reorder in &edits.order {
        match reorder {
            Reorder::Within(part, order) => {
                sort_within(draws, |key| {
                    order.0.iter().position(|&s| s == key.subset && key.part == *part)
                });
            }
            Reorder::Before(key, other) => shift(draws, key, other, 0),
            Reorder::After(key, other) => shift(draws, key, other, 1),
        }
    }
    for draw in draws {
        if edits.hide.contains(&draw.key) {
            draw.hidden = Some(Hidden::ByUser);
            draw.basis = Basis::User;
        } else if edits.show.contains(&draw.key) && draw.hidden.take().is_some() {
            draw.basis = Basis::User;
        }
        if let Some(texture) = edits.textures.get(&draw.key) {
            draw.binding.rename(NamedBy::User, texture, None);
            draw.basis = Basis::User;
        }
    }
}

/// Hides all but the soloed draws, and all past the first `paint_up_to` that show.
pub fn isolate(draws: &mut [Draw], solo: &BTreeSet<DrawKey>, paint_up_to: Option<usize>) {
    if draws.iter().any(|draw| solo.contains(&draw.key)) {
        for draw in draws.iter_mut() {
            draw.hidden =
                if solo.contains(&draw.key) { None } else { draw.hidden.or(Some(Hidden::NotSolo)) };
        }
    }
    for draw in draws.iter_mut().filter(|draw| draw.shows()).skip(paint_up_to.unwrap_or(usize::MAX))
    {
        draw.hidden = Some(Hidden::NotYetPainted);
    }
}
