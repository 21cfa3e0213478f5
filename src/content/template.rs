//! One template with all that it inherits, and what that says about its mesh, clips and voice.

use crate::formats::gas::Block;
use crate::sources::{FileId, Place};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// No real colon path has half as many steps.
const LONGEST_PATH: usize = 16;
/// The game has nine. Every stance multiplies a chore's clips.
const MOST_STANCES: usize = 32;
/// A factor outside these counts as 1.
pub(super) const SCALES: RangeInclusive<f32> = 1e-3..=1e3;

/// One `key = text` of a template.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// In lower case, without the blocks that hold it.
    pub key: String,
    pub text: String,
    /// The template of the lineage that gave it.
    pub from: Arc<str>,
    pub place: Place,
    /// Its place in its template, where a block's own blocks count before its values.
    rank: usize,
    /// The rank of the first value in its block. Blocks of one name are joined, and this tells them apart.
    block: usize,
}

impl Value {
    pub fn is_in_the_block_of(&self, other: &Self) -> bool {
        (&self.from, self.block) == (&other.from, other.block)
    }
}

/// A block whose colon paths are expanded, and whose blocks of one name are joined.
#[derive(Clone, Debug, Default, PartialEq)]
struct Node {
    /// In file order, repeats included.
    values: Vec<Value>,
    /// By lower-case name.
    blocks: BTreeMap<String, Node>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ancestor {
    pub name: Arc<str>,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    /// Itself, then its parent, and so on. Never empty.
    pub lineage: Vec<Ancestor>,
    /// The `specializes` of the last ancestor, if it has one that could not be followed.
    pub unfollowed: Option<Value>,
    root: Node,
}

/// One clip of one chore, in one stance.
#[derive(Clone, Debug, PartialEq)]
pub struct ChoreClip {
    /// Such as `chore_walk`.
    pub chore: String,
    pub stance: Option<u32>,
    /// The clip's bare name.
    pub name: String,
    pub loops: bool,
    /// Its line of `anim_files`.
    pub entry: Value,
}

impl ChoreClip {
    /// Such as "attack, staff".
    pub fn words(&self) -> String {
        let chore = chore_word(&self.chore);
        self.stance.map_or(chore.into(), |stance| format!("{chore}, {}", stance_words(stance)))
    }
}

/// `walk` for `chore_walk`.
pub fn chore_word(chore: &str) -> &str {
    chore.strip_prefix("chore_").unwrap_or(chore)
}

/// What a creature holds in a stance, as the game's naming key lists them.
pub fn stance_words(stance: u32) -> String {
    const HELD: [&str; 9] = [
        "unarmed",
        "one-handed weapon",
        "weapon and shield",
        "two-handed axe",
        "two-handed sword",
        "staff",
        "bow",
        "gun",
        "shield alone",
    ];
    HELD.get(stance as usize).map_or_else(|| format!("stance {stance}"), |&words| words.into())
}

impl Node {
    fn descend<'a>(&mut self, steps: impl Iterator<Item = &'a str>) -> &mut Self {
        steps.fold(self, |node, step| {
            node.blocks.entry(step.trim().to_ascii_lowercase()).or_default()
        })
    }

    fn absorb(&mut self, block: &Block, from: &Arc<str>, file: FileId, rank: &mut usize) {
        for child in &block.blocks {
            self.descend(child.name.splitn(LONGEST_PATH, ':')).absorb(child, from, file, rank);
        }
        let first = *rank;
        for attribute in &block.attributes {
            let (path, key) = attribute.key.rsplit_once(':').unwrap_or(("", &attribute.key));
            let steps = path.splitn(LONGEST_PATH, ':').filter(|step| !step.is_empty());
            self.descend(steps).values.push(Value {
                key: key.to_ascii_lowercase(),
                text: attribute.text().trim().to_owned(),
                from: from.clone(),
                place: Place { file, line: Some(attribute.line) },
                rank: *rank,
                block: first,
            });
            *rank += 1;
        }
    }

    fn put_in_file_order(&mut self) {
        self.values.sort_by_key(|value| value.place.line);
        self.blocks.values_mut().for_each(Self::put_in_file_order);
    }

    /// Takes the values whose keys it lacks.
    fn inherit_values(&mut self, values: Vec<Value>) {
        let overridden: BTreeSet<_> = self.values.iter().map(|value| value.key.clone()).collect();
        self.values.extend(values.into_iter().filter(|value| !overridden.contains(&value.key)));
    }

    /// Merging goes two levels deep: each member of a component comes whole from one template.
    fn inherit(&mut self, parent: Self) {
        self.inherit_values(parent.values);
        for (name, theirs) in parent.blocks {
            let component = self.blocks.entry(name).or_default();
            component.inherit_values(theirs.values);
            for (name, member) in theirs.blocks {
                component.blocks.entry(name).or_insert(member);
            }
        }
    }

    fn block(&self, path: &str) -> Option<&Self> {
        path.split(':').try_fold(self, |node, step| node.blocks.get(step))
    }

    /// Of a repeated key, the last.
    fn value(&self, path: &str) -> Option<&Value> {
        let (node, key) = match path.rsplit_once(':') {
            Some((blocks, key)) => (self.block(blocks)?, key),
            None => (self, path),
        };
        node.values.iter().rfind(|value| value.key == key)
    }

    fn list<'a>(&'a self, path: &str, into: &mut Vec<(String, &'a Value)>) {
        into.extend(self.values.iter().map(|value| (format!("{path}{}", value.key), value)));
        for (name, block) in &self.blocks {
            block.list(&format!("{path}{name}:"), into);
        }
    }
}

/// Whether the script that plays a chore starts it again. For a script that we do not know, it does.
fn loops(script: &str) -> bool {
    let script = script.split('?').next().unwrap_or_default().trim().to_ascii_lowercase();
    let plays_once = matches!(script.as_str(), "select_attack" | "select_fidget")
        || script.contains("transition");
    script.contains("loop") || script.contains("walk") || !plays_once
}

fn stance_numbers(listed: &str) -> BTreeSet<u32> {
    listed.split(',').filter_map(|number| number.trim().parse().ok()).collect()
}

/// Each stance of a chore, with what its clips' names start with.
fn stances(chore: &Node, prefix: &str) -> Vec<(Option<u32>, String)> {
    let listed = chore.value("chore_stances").map_or("", |value| &value.text);
    let numbers = stance_numbers(listed);
    if !numbers.is_empty() {
        let numbers = numbers.into_iter().take(MOST_STANCES);
        numbers.map(|stance| (Some(stance), format!("{prefix}{stance}_"))).collect()
    } else if prefix.is_empty() || listed.eq_ignore_ascii_case("ignore") {
        vec![(None, String::new())]
    } else {
        vec![(None, format!("{prefix}_"))]
    }
}

/// Whether a value names a mesh, and is not one of the ways of saying that there is none.
pub(super) fn names_a_mesh(text: &str) -> bool {
    !text.is_empty() && !text.eq_ignore_ascii_case("<none>")
}

impl Template {
    /// `lineage` is nearest first, and not empty.
    pub(super) fn merge<'a>(lineage: impl Iterator<Item = (&'a Block, FileId)>) -> Self {
        let mut template = Self { lineage: Vec::new(), unfollowed: None, root: Node::default() };
        for (block, file) in lineage {
            let name: Arc<str> = block.name.to_ascii_lowercase().into();
            let mut node = Node::default();
            node.absorb(block, &name, file, &mut 0);
            node.put_in_file_order();
            template.unfollowed =
                node.value("specializes").filter(|parent| !parent.text.is_empty()).cloned();
            template.root.inherit(node);
            template.lineage.push(Ancestor { name, place: Place { file, line: Some(block.line) } });
        }
        template
    }

    /// What one block says, with nothing inherited.
    pub fn alone(block: &Block, file: FileId) -> Self {
        Self::merge([(block, file)].into_iter())
    }

    /// In lower case.
    pub fn name(&self) -> &Arc<str> {
        &self.lineage[0].name
    }

    /// At a lower-case path such as `aspect:material`.
    pub fn value(&self, path: &str) -> Option<&Value> {
        self.root.value(path)
    }

    /// Every value, with its path.
    pub fn values(&self) -> Vec<(String, &Value)> {
        let mut all = Vec::new();
        self.root.list("", &mut all);
        all
    }

    /// Those of a block and of all within it: in file order, but a block's own blocks before its values.
    pub fn values_within(&self, path: &str) -> Vec<&Value> {
        let mut all = Vec::new();
        self.root.block(path).inspect(|block| block.list("", &mut all));
        all.sort_by_key(|(_, value)| value.rank);
        all.into_iter().map(|(_, value)| value).collect()
    }

    pub fn model(&self) -> Option<&Value> {
        self.value("aspect:model").filter(|value| names_a_mesh(&value.text))
    }

    /// The mesh that the editor shows for it.
    pub fn gizmo(&self) -> Option<&Value> {
        self.value("gizmo:model").filter(|value| names_a_mesh(&value.text))
    }

    /// By entry of the mesh's texture names, which is not a subset number.
    pub fn textures(&self) -> BTreeMap<usize, &Value> {
        let values = self.root.block("aspect:textures").into_iter().flat_map(|node| &node.values);
        let mut slots: BTreeMap<_, _> =
            values.filter_map(|value| Some((value.key.parse().ok()?, value))).collect();
        slots.retain(|_, value| !value.text.is_empty());
        slots
    }

    pub fn texture(&self, slot: usize) -> Option<&Value> {
        self.textures().remove(&slot)
    }

    /// A factor that is no positive number counts as 1.
    pub fn scale(&self) -> f32 {
        let factors =
            self.scale_factors().filter_map(|value| value.text.trim_end_matches('f').parse().ok());
        factors.filter(|factor: &f32| SCALES.contains(factor)).product()
    }

    /// The two factors of its size, as far as it has them.
    pub fn scale_factors(&self) -> impl Iterator<Item = &Value> {
        let paths = ["aspect:scale_base", "aspect:scale_multiplier"];
        paths.into_iter().filter_map(|path| self.value(path))
    }

    /// By chore, stance and then file order. Not every one is a file.
    pub fn clips(&self) -> Vec<ChoreClip> {
        let Some(dictionary) = self.root.block("body:chore_dictionary") else { return Vec::new() };
        let prefix = dictionary.value("chore_prefix").map_or("", |value| &value.text);
        let mut clips = Vec::new();
        for (name, chore) in &dictionary.blocks {
            let Some(files) = chore.block("anim_files") else { continue };
            let loops = loops(chore.value("skrit").map_or("", |value| &value.text));
            for (stance, start) in stances(chore, prefix) {
                let entries = files.values.iter().filter(|entry| !entry.text.is_empty());
                clips.extend(entries.map(|entry| ChoreClip {
                    chore: name.clone(),
                    stance,
                    name: format!("{start}{}", entry.text),
                    loops,
                    entry: entry.clone(),
                }));
            }
        }
        clips
    }

    /// Where a chore lists more stances than are read, each with a sentence.
    pub fn too_many_stances(&self) -> Vec<(Place, String)> {
        let lists = self.values().into_iter().filter(|(_, value)| value.key == "chore_stances");
        let too_long = |(_, list): (_, &Value)| {
            let count = stance_numbers(&list.text).len();
            let sentence = format!(
                "it lists {count} stances; the game has 9, and the limit is {MOST_STANCES}"
            );
            (count > MOST_STANCES).then_some((list.place, sentence))
        };
        lists.filter_map(too_long).collect()
    }

    /// Each event of its voice with each name that it may play, a wave or a descriptor.
    pub fn voice(&self) -> Vec<(&str, &Value)> {
        let events = self.root.block("aspect:voice").into_iter().flat_map(|node| &node.blocks);
        let named = events
            .flat_map(|(event, node)| node.values.iter().map(move |value| (event.as_str(), value)));
        named.filter(|(_, value)| value.key == "*" && !value.text.is_empty()).collect()
    }
}
