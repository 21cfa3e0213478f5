//! The rules of one map: each thing defined once, and each that is named defined.

use super::super::near::{Likeness, Names, Vocabulary};
use super::super::scope::Scope;
use super::super::{Finding, FindingKind};
use super::definitions::{Definitions, Spot};
use super::page::{Page, place};
use crate::content::maps::{Key, Mark, Thing};
use crate::sources::Place;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// An object's id starts with its region's `scid_range`.
const RANGE_SHIFT: u32 = 20;

/// What all maps share. A table is None if the game's own is not open.
pub struct Shared<'a> {
    pub scope: &'a Scope<'a>,
    pub moods: Option<HashMap<String, Place>>,
    pub sound_events: Option<HashMap<String, Place>>,
    pub needs_more: bool,
}

pub struct Map<'a> {
    shared: &'a Shared<'a>,
    pub defined: Definitions<'a>,
    has_its_top: bool,
    /// What is said of these regions would only follow from their damage.
    broken: BTreeSet<&'a str>,
    /// Regions that were copied in part: one of their pages, and what they lack.
    halves: Vec<(&'a Page, &'static str)>,
}

impl<'a> Map<'a> {
    pub fn new(shared: &'a Shared, pages: Vec<&'a Page>) -> Self {
        let mut regions = BTreeMap::<_, Vec<_>>::new();
        for &page in &pages {
            page.region().into_iter().for_each(|name| regions.entry(name).or_default().push(page));
        }
        let (mut broken, mut halves) = (BTreeSet::new(), Vec::new());
        for (name, pages) in regions {
            let has = |start| pages.iter().any(|page| page.at.inside.starts_with(start));
            let has_a_list = |page: &&Page| {
                page.at.inside.contains("content_index")
                    && shared.scope.sources.size(page.file) > 100
            };
            let parts = ["main.gas", "terrain_nodes/nodes.gas", "objects/"];
            let parts = &parts[..if pages.iter().any(has_a_list) { 3 } else { 2 }];
            // A few loose files of objects are a patch for a region that is not open.
            let lacks = parts.iter().find(|part| !has(**part));
            let is_damaged = pages.iter().any(|page| page.is_damaged);
            let is_a_patch = !has(parts[0]) && !has(parts[1]) && !has("index/");
            halves
                .extend(lacks.filter(|_| !is_damaged && !is_a_patch).map(|part| (pages[0], *part)));
            broken.extend((is_damaged || lacks.is_some()).then_some(name));
        }
        let has_its_top =
            pages.iter().any(|page| page.region().is_none() && page.at.inside == "main.gas");
        Self { shared, defined: Definitions::of(pages), has_its_top, broken, halves }
    }

    fn is_whole(&self, page: &Page) -> bool {
        !page.is_damaged && page.region().is_none_or(|region| !self.broken.contains(region))
    }

    fn finding(&self, kind: FindingKind, page: &Page, mark: &Mark, message: String) -> Finding {
        let finding = self.shared.scope.finding(
            kind,
            &mark.key.to_string(),
            place(page.file, mark.line),
            message,
        );
        finding.caused_by(format!("{} {:?} {}", page.at.map, mark.thing, mark.key))
    }

    /// Whether a name that is not found could lie in what is damaged or not open.
    pub fn could_be_elsewhere(&self, page: &Page, mark: &Mark) -> bool {
        let has_its_top = self.has_its_top;
        match (mark.thing, &mark.key) {
            (Thing::Object, Key::Id(id)) => {
                let owners =
                    self.defined.pages_with(Thing::ObjectRange, &Key::Id(id >> RANGE_SHIFT));
                let is_sound = owners.map(|page| self.is_whole(page)).min() == Some(true);
                !is_sound && (!self.broken.is_empty() || !has_its_top)
            }
            (Thing::Node, _) if page.region().is_some() => false,
            (Thing::Node | Thing::FarNode, _) => !self.broken.is_empty() || !has_its_top,
            (Thing::Region, Key::Name(name)) => self.broken.contains(&name[..]) || !has_its_top,
            (Thing::Quest | Thing::Lore | Thing::Tip, _) => {
                !has_its_top
                    || self
                        .defined
                        .pages
                        .iter()
                        .any(|page| page.region().is_none() && page.is_damaged)
            }
            (Thing::Mood | Thing::SoundEvent, _) => self.shared.needs_more,
            _ => false,
        }
    }

    pub fn near(
        &self,
        page: &Page,
        mark: &Mark,
        table: Option<&HashMap<String, Place>>,
    ) -> Option<(String, Likeness)> {
        let Key::Name(name) = &mark.key else { return None };
        let is_in_reach = |key: &Key| {
            mark.thing != Thing::Conversation
                || self.defined.pages_with(mark.thing, key).any(|it| it.region() == page.region())
        };
        let of_map = self.defined.names_of(mark.thing).filter_map(|key| match key {
            Key::Name(name) if is_in_reach(key) => Some(&name[..]),
            _ => None,
        });
        let names: Vec<_> =
            of_map.chain(table.into_iter().flatten().map(|(name, _)| &name[..])).collect();
        let mut vocabulary = Vocabulary::default();
        names.iter().for_each(|name| vocabulary.add(name));
        Names::new(names)
            .meant_by(name, &vocabulary, |_| false)
            .map(|(near, likeness)| (near.into(), likeness))
    }

    fn undefined(&self, page: &Page, mark: &Mark, has_a_mesh_index: bool) -> Option<Finding> {
        let thing = if mark.thing == Thing::FarNode { Thing::Node } else { mark.thing };
        let found = self.defined.pages_with(thing, &mark.key);
        let first = found.clone().next();
        let here = || found.clone().any(|other| other.region() == page.region());
        let mut table = None;
        let (is_defined, home) = match mark.thing {
            Thing::Node if page.region().is_some() => (here(), "its region"),
            Thing::Conversation => (here(), "its region"),
            Thing::NodeMesh => (here() || !has_a_mesh_index, "its region's node_mesh_index"),
            Thing::Object => (
                found.clone().any(|other| other.shares_a_world_with(page)),
                if first.is_none() { "the map" } else { "its world" },
            ),
            Thing::Mood | Thing::SoundEvent => {
                table = if thing == Thing::Mood {
                    &self.shared.moods
                } else {
                    &self.shared.sound_events
                }
                .as_ref();
                (
                    table?.contains_key(&mark.key.to_string()),
                    if thing == Thing::Mood { "any source's moods" } else { "sounddb.gas" },
                )
            }
            _ => (first.is_some(), "the map"),
        };
        if is_defined || self.could_be_elsewhere(page, mark) {
            return None;
        }
        let elsewhere = first.and_then(Page::region);
        let only = elsewhere
            .filter(|_| thing != Thing::NodeMesh)
            .map_or(String::new(), |region| format!("; {region} has it"));
        let message =
            format!("the {} {} ({}) is not in {home}{only}", thing.noun(), mark.key, mark.role);
        let near = first.is_none().then(|| self.near(page, mark, table)).flatten();
        // The game's own campaign has dead links of these kinds, and runs.
        let is_tolerated = matches!(
            mark.thing,
            Thing::Object | Thing::FarNode | Thing::SoundEvent | Thing::Conversation | Thing::Tip
        ) || ["node", "decal_origin"].contains(&&*mark.role);
        let is_a_slip = near.as_ref().is_some_and(|(_, likeness)| *likeness == Likeness::Sure);
        Some(
            self.finding(FindingKind::Missing, page, mark, message)
                .suggesting(near)
                .a_fault_if(is_a_slip || !is_tolerated),
        )
    }

    fn lone_stitch(&self, page: &Page, mark: &Mark) -> Option<Finding> {
        let is_partner = |spot| {
            let (other, its) = self.defined.at(spot);
            other.region() == Some(&mark.role) && page.region() == Some(&its.role)
        };
        let is_judged = || {
            let mut pages = self.defined.pages.iter();
            pages.any(|other| other.region() == Some(&mark.role) && self.is_whole(other))
        };
        if self.defined.spots(Thing::Stitch, &mark.key).any(is_partner) || !is_judged() {
            return None;
        }
        let (region, other) = (page.region()?, &mark.role);
        let message =
            format!("{region} lists the stitch {} to {other}, and {other} does not", mark.key);
        Some(
            self.finding(FindingKind::Joint, page, mark, message)
                .caused_by(format!("{} {region} {other}", page.at.map)),
        )
    }

    fn repeated(&self, spot: Spot, page: &Page, mark: &Mark) -> Option<Finding> {
        let scope = self.shared.scope;
        let earlier = self.defined.spots(mark.thing, &mark.key).take_while(|other| *other != spot);
        let mut earlier =
            earlier.map(|spot| self.defined.at(spot)).filter(|(other, _)| self.is_whole(other));
        let (other, first) = match mark.thing {
            Thing::Node | Thing::Region | Thing::ObjectRange | Thing::MeshRange => earlier.next(),
            Thing::Object => earlier.find(|(other, _)| other.shares_a_world_with(page)),
            // Of two that say the same, it does not matter which the game takes.
            Thing::Quest | Thing::Lore | Thing::Tip | Thing::Conversation => {
                let first = earlier.find(|(other, _)| other.region() == page.region());
                first.filter(|(other, first)| {
                    other.values_of(scope, first) != page.values_of(scope, mark)
                })
            }
            Thing::NodeMesh => earlier.find(|(_, first)| first.role != mark.role),
            _ => None,
        }?;
        let (noun, key) = (mark.thing.noun(), &mark.key);
        let there = format!("{}:{}", scope.sources.path(other.file), first.line);
        let finding = |message| self.finding(FindingKind::Duplicate, page, mark, message);
        let (region, other) =
            (page.region().unwrap_or_default(), other.region().unwrap_or_default());
        Some(match mark.thing {
            Thing::MeshRange => finding(format!("{region} and {other} share the {noun} {key}, so the editor can give one id to two terrain meshes, which has crashed another map. Give each region a range of its own"))
                .caused_by(format!("{} mesh ranges", page.at.map))
                .into_a_doubt(),
            Thing::NodeMesh => finding(format!("the id {key} means {} in {region}, and {} in {other}", mark.role, first.role))
                .caused_by(format!("{} mesh ids", page.at.map))
                .into_a_doubt(),
            Thing::ObjectRange => finding(format!("{region} and {other} share the {noun} {key}, so their objects' ids can collide")),
            Thing::Node | Thing::Object if region != other => finding(format!("the {noun} {key} is defined twice; the other is at {there}"))
                .caused_by(format!("{} {region} {other} {noun}", page.at.map)),
            _ => finding(format!("the {noun} {key} is defined twice; the other is at {there}")).a_fault_if(matches!(key, Key::Id(_))),
        })
    }

    pub fn findings(&self) -> Vec<Finding> {
        let pages = &self.defined.pages;
        let indexed: HashSet<_> = pages
            .iter()
            .filter(|page| page.at.inside.ends_with("node_mesh_index.gas"))
            .map(|page| page.region())
            .collect();
        let of_page = |(number, &page): (usize, &&'a Page)| {
            let has_a_mesh_index = indexed.contains(&page.region());
            let named = page
                .named
                .iter()
                .filter_map(move |mark| self.undefined(page, &mark, has_a_mesh_index));
            let defined =
                page.defined.iter().zip(0..).filter_map(move |(mark, index)| match mark.thing {
                    Thing::Stitch => self.lone_stitch(page, &mark),
                    _ => self.repeated([number as u32, index], page, &mark),
                });
            named.chain(defined).chain(page.findings.iter().cloned())
        };
        let whole = pages.par_iter().enumerate().filter(|(_, page)| self.is_whole(page));
        let mut findings: Vec<_> = whole.flat_map_iter(of_page).collect();
        for (page, part) in &self.halves {
            let region = page.region().unwrap_or_default();
            let message = format!(
                "the region {region} has no {part}; was it copied in part? The rest of it is not checked"
            );
            findings.push(self.shared.scope.finding(
                FindingKind::Damaged,
                region,
                page.file,
                message,
            ));
        }
        findings
    }
}
