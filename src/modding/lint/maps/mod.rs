//! A map's ids and names: each defined once, and each that is named defined.

use super::near::{Likeness, Names, Vocabulary};
use super::scope::Scope;
use super::{Finding, FindingKind, Severity};
use crate::content::maps::{self, Door, Facts, Key, Mark, Thing, Whereabouts};
use crate::formats::Kind;
use crate::formats::gas::{self, Document, Harm};
use crate::modding::Standing;
use crate::sources::{FileId, Place};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// An object's id starts with its region's `scid_range`.
const RANGE_SHIFT: u32 = 20;

/// One file of a map, once read.
pub struct Page {
    file: FileId,
    at: Whereabouts,
    facts: Facts,
    /// It cannot be read, or has lost something.
    is_damaged: bool,
    /// Doors are many, and join only the nodes of their own file, so they are judged at once.
    findings: Vec<Finding>,
}

/// What all maps share. A table is None if the game's own is not open.
struct Shared<'a> {
    scope: &'a Scope<'a>,
    moods: Option<HashMap<String, Place>>,
    sound_events: Option<HashMap<String, Place>>,
    needs_more: bool,
}

fn place(file: FileId, line: u32) -> Place {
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
        let is_damaged = document.is_none_or(|it| it.warnings.iter().any(|w| w.harm != Harm::None));
        let findings = doors(scope, file, &facts);
        facts.doors = Vec::new();
        facts.named.shrink_to_fit();
        Some(Self { file, at, facts, is_damaged, findings })
    }

    fn read(scope: &Scope, file: FileId) -> Option<Self> {
        let document = scope.sources.read(file).ok().and_then(|bytes| gas::read(&bytes).ok());
        Self::of(scope, file, document.as_ref())
    }

    fn region(&self) -> Option<&str> {
        self.at.region.as_deref()
    }
}

struct Map<'a> {
    shared: &'a Shared<'a>,
    pages: Vec<&'a Page>,
    defined: HashMap<(Thing, &'a Key), Vec<(&'a Page, &'a Mark)>>,
    /// What is said of these regions would only follow from their damage.
    broken: BTreeSet<&'a str>,
    /// Those that lack a file that every region has, with a file that they do have.
    halves: Vec<(&'a Page, &'static str)>,
}

impl<'a> Map<'a> {
    fn new(shared: &'a Shared, pages: Vec<&'a Page>) -> Self {
        let mut defined = HashMap::<_, Vec<_>>::new();
        let mut regions = BTreeMap::<_, Vec<_>>::new();
        for &page in &pages {
            for mark in &page.facts.defined {
                defined.entry((mark.thing, &mark.key)).or_default().push((page, mark));
            }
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
        Self { shared, pages, defined, broken, halves }
    }

    fn is_whole(&self, page: &Page) -> bool {
        !page.is_damaged && page.region().is_none_or(|region| !self.broken.contains(region))
    }

    fn definitions(&self, thing: Thing, key: &'a Key) -> &[(&'a Page, &'a Mark)] {
        self.defined.get(&(thing, key)).map_or(&[], Vec::as_slice)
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
    fn could_be_elsewhere(&self, page: &Page, mark: &Mark) -> bool {
        let has_its_top =
            self.pages.iter().any(|page| page.region().is_none() && page.at.inside == "main.gas");
        match (mark.thing, &mark.key) {
            (Thing::Object, Key::Id(id)) => {
                let range = Key::Id(id >> RANGE_SHIFT);
                let owners = self
                    .defined
                    .iter()
                    .find(|((thing, key), _)| *thing == Thing::ObjectRange && **key == range);
                let is_sound = owners
                    .is_some_and(|(_, owners)| owners.iter().all(|(page, _)| self.is_whole(page)));
                !is_sound && (!self.broken.is_empty() || !has_its_top)
            }
            (Thing::Node, _) if page.region().is_some() => false,
            (Thing::Node | Thing::FarNode, _) => !self.broken.is_empty() || !has_its_top,
            (Thing::Region, Key::Name(name)) => self.broken.contains(&name[..]) || !has_its_top,
            (Thing::Quest | Thing::Lore | Thing::Tip, _) => {
                !has_its_top
                    || self.pages.iter().any(|page| page.region().is_none() && page.is_damaged)
            }
            (Thing::Mood | Thing::SoundEvent, _) => self.shared.needs_more,
            _ => false,
        }
    }

    fn near(
        &self,
        page: &Page,
        mark: &Mark,
        table: Option<&HashMap<String, Place>>,
    ) -> Option<(String, Likeness)> {
        let Key::Name(name) = &mark.key else { return None };
        let of_map = self.defined.iter().filter_map(|((thing, key), places)| match key {
            Key::Name(name) if *thing == mark.thing => (*thing != Thing::Conversation
                || places.iter().any(|(other, _)| other.region() == page.region()))
            .then_some(&name[..]),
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

    fn undefined(&self, page: &'a Page, mark: &'a Mark, has_a_mesh_index: bool) -> Option<Finding> {
        let thing = if mark.thing == Thing::FarNode { Thing::Node } else { mark.thing };
        let found = self.definitions(thing, &mark.key);
        let here = || found.iter().any(|(other, _)| other.region() == page.region());
        let mut table = None;
        let (is_defined, home) = match mark.thing {
            Thing::Node if page.region().is_some() => (here(), "its region"),
            Thing::Conversation => (here(), "its region"),
            Thing::NodeMesh => (here() || !has_a_mesh_index, "its region's node_mesh_index"),
            Thing::Object => {
                let shares_a_world =
                    |other: &Page| other.at.world.zip(page.at.world).is_none_or(|(a, b)| a == b);
                (
                    found.iter().any(|(other, _)| shares_a_world(other)),
                    if found.is_empty() { "the map" } else { "its world" },
                )
            }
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
            _ => (!found.is_empty(), "the map"),
        };
        if is_defined || self.could_be_elsewhere(page, mark) {
            return None;
        }
        let elsewhere = found.first().and_then(|(other, _)| other.region());
        let only = elsewhere
            .filter(|_| thing != Thing::NodeMesh)
            .map_or(String::new(), |region| format!("; {region} has it"));
        let message =
            format!("the {} {} ({}) is not in {home}{only}", thing.noun(), mark.key, mark.role);
        let near = found.is_empty().then(|| self.near(page, mark, table)).flatten();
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

    fn lone_stitch(&self, page: &'a Page, mark: &'a Mark) -> Option<Finding> {
        let is_partner = |(other, its): &(&Page, &Mark)| {
            other.region() == Some(&mark.role) && page.region() == Some(&its.role)
        };
        let is_judged = self
            .pages
            .iter()
            .any(|other| other.region() == Some(&mark.role) && self.is_whole(other));
        if !is_judged || self.definitions(Thing::Stitch, &mark.key).iter().any(is_partner) {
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

    fn repeated(&self, page: &'a Page, mark: &'a Mark) -> Option<Finding> {
        let earlier = self
            .definitions(mark.thing, &mark.key)
            .iter()
            .take_while(|(_, it)| !std::ptr::eq(*it, mark));
        let mut earlier = earlier.filter(|(other, _)| self.is_whole(other));
        let (other, first) = match mark.thing {
            Thing::Node | Thing::Region | Thing::ObjectRange | Thing::MeshRange => earlier.next(),
            Thing::Object => earlier
                .find(|(other, _)| other.at.world.zip(page.at.world).is_none_or(|(a, b)| a == b)),
            Thing::Quest | Thing::Lore | Thing::Tip | Thing::Conversation => {
                earlier.find(|(other, _)| other.region() == page.region())
            }
            Thing::NodeMesh => earlier.find(|(_, first)| first.role != mark.role),
            _ => None,
        }?;
        let (noun, key) = (mark.thing.noun(), &mark.key);
        let there = format!("{}:{}", self.shared.scope.sources.path(other.file), first.line);
        let finding = |message| self.finding(FindingKind::Duplicate, page, mark, message);
        let (region, other) =
            (page.region().unwrap_or_default(), other.region().unwrap_or_default());
        Some(match mark.thing {
            Thing::MeshRange => finding(format!("{region} and {other} share the {noun} {key}; that has crashed one map, and others run with it"))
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

    fn findings(&self) -> Vec<Finding> {
        let indexed: HashSet<_> = self
            .pages
            .iter()
            .filter(|page| page.at.inside.ends_with("node_mesh_index.gas"))
            .map(|page| page.region())
            .collect();
        let of_page = |&page: &&'a Page| {
            let has_a_mesh_index = indexed.contains(&page.region());
            let named = page
                .facts
                .named
                .iter()
                .filter_map(move |mark| self.undefined(page, mark, has_a_mesh_index));
            let defined = page.facts.defined.iter().filter_map(move |mark| match mark.thing {
                Thing::Stitch => self.lone_stitch(page, mark),
                _ => self.repeated(page, mark),
            });
            named.chain(defined).chain(page.findings.iter().cloned())
        };
        let mut findings: Vec<_> = self
            .pages
            .par_iter()
            .filter(|page| self.is_whole(page))
            .flat_map_iter(of_page)
            .collect();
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

/// The quests that the mod's own scripts ask about, and that none of its maps has.
fn quests_of_scripts(scope: &Scope, maps: &[Map], scripts: &[(FileId, Facts)]) -> Vec<Finding> {
    let is_in_use = |script| {
        let texts = scope.index.texts_naming(&scope.sources.stem(script).to_ascii_lowercase());
        texts.iter().any(|&file| scope.holds(file) && maps::is_in_a_map(scope.sources, file))
    };
    let marks = scripts.iter().filter(|(file, _)| is_in_use(*file));
    let marks = marks.flat_map(|(file, facts)| facts.named.iter().map(move |mark| (*file, mark)));
    let finding = |(file, mark): (FileId, &Mark)| {
        let lacks_it = |map: &Map| {
            !map.defined.contains_key(&(Thing::Quest, &mark.key))
                && !map.could_be_elsewhere(map.pages[0], mark)
        };
        let map = maps.first().filter(|_| maps.iter().all(lacks_it))?;
        let message = format!("the quest {} ({}) is not in the map", mark.key, mark.role);
        let finding = scope.finding(
            FindingKind::Missing,
            &mark.key.to_string(),
            place(file, mark.line),
            message,
        );
        // A script that several maps share may ask about the quests of each.
        Some(finding.suggesting(map.near(map.pages[0], mark, None)).into_a_doubt())
    };
    marks.filter_map(finding).collect()
}

/// `own` are the mod's pages that the game would read.
pub fn judge(
    scope: &Scope,
    own: Vec<Page>,
    scripts: &[(FileId, Facts)],
    needs_more: bool,
) -> Vec<Finding> {
    let names: BTreeSet<_> = own.iter().map(|page| &page.at.map[..]).collect();
    if names.is_empty() {
        return Vec::new();
    }
    let (content, sources) = (scope.content, scope.sources);
    let if_open = |table: HashMap<_, Place>| {
        let has_the_games =
            |place: &Place| scope.is_beneath(place.file) || scope.covered_by(place.file).is_some();
        table.values().any(has_the_games).then_some(table)
    };
    let (moods, sound_events) =
        rayon::join(|| if_open(maps::moods(content)), || if_open(maps::sound_events(content)));
    let shared = Shared { scope, moods, sound_events, needs_more };
    let is_of_them = |&id: &FileId| {
        !scope.holds(id)
            && sources.kind(id) == Kind::Gas
            && Whereabouts::of(sources, id).is_some_and(|at| names.contains(&at.map[..]))
    };
    let others: Vec<_> = sources.files().filter(is_of_them).collect();
    let others: Vec<_> = others.par_iter().filter_map(|&id| Page::read(scope, id)).collect();
    let is_taken = |page: &&Page| sources.by_path(sources.path(page.file)) == Some(page.file);
    let mut maps = Vec::new();
    let mut findings = Vec::new();
    for name in names {
        let is_its = |page: &&Page| page.at.map == name;
        let mut pages: Vec<_> =
            own.iter().chain(others.iter().filter(is_taken)).filter(is_its).collect();
        pages.sort_by_cached_key(|page| sources.path(page.file).to_ascii_lowercase());
        let map = Map::new(&shared, pages);
        let mut found = map.findings();
        // A patch answers only for what its map did not have without it.
        let top_own = own.iter().map(|page| page.file).min();
        let mut paths = HashSet::new();
        let beneath = others.iter().filter(is_its).filter(|page| Some(page.file) > top_own);
        let beneath: Vec<_> = beneath
            .filter(|page| paths.insert(sources.path(page.file).to_ascii_lowercase()))
            .collect();
        if !beneath.is_empty() {
            let is_the_games =
                beneath.iter().all(|page| scope.standing(page.file) == Standing::Game);
            let before: HashSet<_> = Map::new(&shared, beneath)
                .findings()
                .into_iter()
                .map(|old| (old.kind, old.name))
                .collect();
            let is_old = |finding: &Finding| before.contains(&(finding.kind, finding.name.clone()));
            found.retain(|finding| !is_the_games || !is_old(finding));
            for finding in found.iter_mut().filter(|finding| is_old(finding)) {
                finding.severity = Severity::Note;
                finding.message += "; the map has this without your files too";
            }
        }
        findings.extend(found);
        maps.push(map);
    }
    findings.extend(quests_of_scripts(scope, &maps, scripts));
    findings
}

/// The keys of a map's own blocks that the game's text never has, though it has a near one.
pub fn odd_keys(scope: &Scope, file: FileId, document: &Document) -> Vec<Finding> {
    let is_edited_by_hand = |at: Whereabouts| {
        !at.places_objects()
            && !["index/", "terrain_nodes/", "editor/"]
                .iter()
                .any(|made| at.inside.starts_with(made))
    };
    let mut first_lines = BTreeMap::new();
    if Whereabouts::of(scope.sources, file).is_some_and(is_edited_by_hand) {
        document.root.each_value(&mut String::new(), &mut |path, _, line| {
            let key = path.rsplit(':').next().unwrap_or(path).trim_end_matches('*');
            if !first_lines.contains_key(key) {
                first_lines.insert(key.to_owned(), line);
            }
        });
    }
    let finding = |(key, line): (String, usize)| {
        if scope.game_names(&key)
            || maps::known_keys().any(|known| known == key)
            || key.contains(char::is_numeric)
        {
            return None;
        }
        let distance = |known: &&str| strsim::osa_distance(&key, known);
        let near = maps::known_keys()
            .min_by_key(distance)
            .filter(|near| distance(near) <= near.len() / 5)?;
        let message = format!("the game's text never has the key {key}");
        let finding =
            scope.finding(FindingKind::Unknown, &key, Place { file, line: Some(line) }, message);
        Some(finding.suggesting(Some((near.into(), Likeness::Sure))).into_a_doubt())
    };
    first_lines.into_iter().filter_map(finding).collect()
}
