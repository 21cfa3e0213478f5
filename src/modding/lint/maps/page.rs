//! One file of a map, once read.

use super::super::scope::Scope;
use super::super::{Finding, FindingKind};
use crate::content::maps::{Door, Facts, Key, Mark, Thing, Whereabouts};
use crate::formats::gas::{self, Document, Harm};
use crate::modding::diff::gas::Tree;
use crate::sources::{FileId, Place};
use std::borrow::Cow;
use std::collections::HashSet;

pub struct Page {
    pub file: FileId,
    pub at: Whereabouts,
    pub defined: Marks,
    pub named: Marks,
    /// It cannot be read, or has lost something.
    pub is_damaged: bool,
    /// Doors are many, and join only the nodes of their own file, so they are judged at once.
    pub findings: Vec<Finding>,
}

/// A large map has millions of ids, so each is kept in a quarter of a [`Mark`]'s room.
#[derive(Default)]
pub struct Marks {
    /// Each with its line, and its place among the roles.
    ids: Vec<(Thing, u32, u32, u16)>,
    roles: Vec<&'static str>,
    others: Vec<Mark>,
}

impl Marks {
    fn of(marks: Vec<Mark>) -> Self {
        let mut kept = Self::default();
        for mark in marks {
            match (&mark.key, &mark.role) {
                (&Key::Id(id), &Cow::Borrowed(role)) => {
                    let known = kept.roles.iter().position(|known| *known == role);
                    let place = known.unwrap_or(kept.roles.len());
                    kept.roles.extend(known.is_none().then_some(role));
                    kept.ids.push((mark.thing, id, mark.line, place as u16));
                }
                _ => kept.others.push(mark),
            }
        }
        kept.ids.shrink_to_fit();
        kept
    }

    pub fn get(&self, index: usize) -> Cow<'_, Mark> {
        match self.ids.get(index) {
            Some(&(thing, id, line, role)) => {
                let role = self.roles[usize::from(role)].into();
                Cow::Owned(Mark { thing, key: Key::Id(id), line, role })
            }
            None => Cow::Borrowed(&self.others[index - self.ids.len()]),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Cow<'_, Mark>> {
        (0..self.ids.len() + self.others.len()).map(|index| self.get(index))
    }
}

pub fn place(file: FileId, line: u32) -> Place {
    Place { file, line: Some(line as usize) }
}

fn doors(scope: &Scope, file: FileId, facts: &Facts) -> Vec<Finding> {
    let nodes: HashSet<_> = facts.defined.iter().map(|node| &node.key).collect();
    let mut joints: Vec<_> = facts.doors.iter().map(|door| (door.near, door.far)).collect();
    joints.sort_unstable();
    let finding = |&Door { near, far, line }: &Door| {
        let [node, other] = [near[0], far[0]].map(Key::Id);
        let about = |kind, name: &Key, what: String| {
            let message = format!("door {} of the node {node} {what}", near[1]);
            scope.finding(kind, &name.to_string(), place(file, line), message)
        };
        let first = joints[joints.partition_point(|joint| joint.0 < near)].1;
        let what = if !nodes.contains(&other) {
            return Some(about(
                FindingKind::Missing,
                &other,
                format!("leads to {other}, which its region lacks"),
            ));
        } else if first != far {
            format!("has two partners, {} and {other}", Key::Id(first[0]))
        } else if joints.binary_search(&(far, near)).is_err() {
            format!("is joined to door {} of {other}, which does not name it back", far[1])
        } else {
            return None;
        };
        Some(about(FindingKind::Joint, &node, what).caused_by(format!("doors of {file:?}")))
    };
    facts.doors.iter().filter_map(finding).collect()
}

impl Page {
    /// `document` is None if the file cannot be read.
    pub fn of(scope: &Scope, file: FileId, document: Option<&Document>) -> Option<Self> {
        let at = Whereabouts::of(scope.sources, file)?;
        let facts =
            document.map(|it| Facts::of(scope.content, scope.schema.as_ref(), &at, &it.root));
        let mut facts = facts.unwrap_or_default();
        // No check here needs an object's template.
        for mark in facts.defined.iter_mut().filter(|mark| mark.thing == Thing::Object) {
            mark.role = "".into();
        }
        let is_damaged = document.is_none_or(|it| it.warnings.iter().any(|w| w.harm != Harm::None));
        let findings = doors(scope, file, &facts);
        let [defined, named] = [facts.defined, facts.named].map(Marks::of);
        Some(Self { file, at, defined, named, is_damaged, findings })
    }

    pub fn read(scope: &Scope, file: FileId) -> Option<Self> {
        Self::of(scope, file, document(scope, file).as_ref())
    }

    /// Whether nothing that is found in it hangs on what another file says.
    pub fn stands_alone(&self) -> bool {
        let folders = ["terrain_nodes/", "index/"];
        folders.iter().any(|folder| self.at.inside.starts_with(folder))
    }

    pub fn region(&self) -> Option<&str> {
        self.at.region.as_deref()
    }

    pub fn shares_a_world_with(&self, other: &Self) -> bool {
        self.at.world.zip(other.at.world).is_none_or(|(own, other)| own == other)
    }

    /// What the block that defines a name means.
    pub fn values_of(&self, scope: &Scope, mark: &Mark) -> Option<Tree> {
        let document = document(scope, self.file)?;
        let mut blocks = document.root.descendants().into_iter();
        blocks
            .find(|it| it.line == mark.line as usize && Key::name(&it.name) == mark.key)
            .map(Tree::of)
    }
}

fn document(scope: &Scope, file: FileId) -> Option<Document> {
    gas::read(&scope.sources.read(file).ok()?).ok()
}
