//! What one file of a map defines and names.

use super::{Key, Mark, RULES, Thing, Whereabouts, id_in};
use crate::content::Content;
use crate::content::schema::{FieldType, Schema};
use crate::formats::gas::Block;
use std::borrow::Cow;
use std::collections::HashMap;

/// One side of a joint between two nodes: each end is a node and its door.
#[derive(Clone, Copy, Debug)]
pub struct Door {
    pub near: [u32; 2],
    pub far: [u32; 2],
    pub line: u32,
}

#[derive(Clone, Default)]
pub struct Facts {
    pub defined: Vec<Mark>,
    pub named: Vec<Mark>,
    pub doors: Vec<Door>,
}

fn value<'a>(block: &'a Block, key: &str) -> Option<(&'a str, usize)> {
    let found = block.attributes.iter().rfind(|each| each.key.eq_ignore_ascii_case(key))?;
    Some((found.text(), found.line))
}

fn id_at(block: &Block, key: &str) -> Option<u32> {
    id_in(value(block, key)?.0)
}

/// Each call in a trigger's line, with its arguments.
fn calls(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.match_indices('(').filter_map(|(open, _)| {
        let callee = text[..open].trim_end().rsplit([' ', '\t', '\n', ',']).next()?;
        Some((callee, text[open + 1..].split(')').next()?))
    })
}

impl Facts {
    fn define(&mut self, thing: Thing, key: Option<Key>, line: usize, role: &str) {
        let role =
            if role.is_empty() { Cow::Borrowed("") } else { role.to_ascii_lowercase().into() };
        self.defined.extend(key.map(|key| Mark { thing, key, line: line as u32, role }));
    }

    fn name(&mut self, thing: Thing, text: &str, line: usize, role: impl Into<Cow<'static, str>>) {
        let (line, role) = (line as u32, role.into());
        let mut add = |key| self.named.push(Mark { thing, key, line, role: role.clone() });
        // 0 is nothing, and so is all ones.
        let id = |text| id_in(text).filter(|id| ![0, u32::MAX].contains(id)).map(Key::Id);
        match thing {
            // A position ends in its node.
            Thing::Node | Thing::FarNode | Thing::NodeMesh => {
                let last = text.rsplit(',').next().filter(|last| last.contains(['x', 'X']));
                last.and_then(id).into_iter().for_each(add);
            }
            Thing::Object => text.split(',').filter_map(id).for_each(add),
            _ => match Key::name(text.split(',').next().unwrap_or_default()) {
                Key::Name(name) if name.is_empty() => {}
                key => add(key),
            },
        }
    }

    /// `path` is in lower case.
    fn read_value(&mut self, schema: Option<&Schema>, path: &str, text: &str, line: usize) {
        let key = path.rsplit(':').next().unwrap_or(path).trim_end_matches('*');
        if key == "action" {
            for (callee, arguments) in calls(text) {
                if let Some((name, &(thing, index))) =
                    RULES.calls.get_key_value(&callee.to_ascii_lowercase())
                {
                    self.name(
                        thing,
                        arguments.split(',').nth(index).unwrap_or_default(),
                        line,
                        &name[..],
                    );
                }
            }
        } else if let Some((role, &thing)) =
            RULES.fields.get_key_value(path).or(RULES.keys.get_key_value(key))
        {
            self.name(thing, text, line, &role[..]);
        } else {
            match schema.and_then(|schema| schema.type_at(path)) {
                Some(FieldType::Object) => self.name(Thing::Object, text, line, path.to_owned()),
                Some(FieldType::Node) => self.name(Thing::FarNode, text, line, path.to_owned()),
                _ => {}
            }
        }
    }

    fn read_values(&mut self, schema: Option<&Schema>, block: &Block) {
        block.each_value(&mut String::new(), &mut |path, text, line| {
            self.read_value(schema, path, text, line)
        });
    }

    /// What an object of this template names, unless it says otherwise.
    fn inherited(content: &Content, template: &str) -> Vec<Mark> {
        let mut facts = Self::default();
        let paths = ["gui:lore_key", "tip:tip"];
        for (path, text) in paths
            .iter()
            .filter_map(|path| Some((path, content.templates.inherited(template, path)?)))
        {
            facts.read_value(None, path, text, 0);
        }
        if content.templates.has_in_lineage(template, "template_triggers")
            && let Some(resolved) =
                content.templates.resolve(template, content.sources(), &mut Default::default())
        {
            for value in resolved.values_within("common:template_triggers") {
                facts.read_value(None, &value.key, &value.text, 0);
            }
        }
        facts.named.retain(|mark| matches!(mark.key, Key::Name(_)));
        facts.named
    }

    fn read_objects(&mut self, content: &Content, schema: Option<&Schema>, root: &Block) {
        let mut by_template = HashMap::new();
        for (object, template) in
            root.blocks.iter().filter_map(|block| Some((block, block.kind.as_ref()?)))
        {
            self.define(Thing::Object, id_in(&object.name).map(Key::Id), object.line, template);
            let start = self.named.len();
            self.read_values(schema, object);
            for mark in
                by_template.entry(template).or_insert_with(|| Self::inherited(content, template))
            {
                let is_overridden =
                    RULES.fields.contains_key(&*mark.role) && object.get(&mark.role).is_some();
                if !is_overridden && self.named[start..].iter().all(|own| own.key != mark.key) {
                    let role = format!("{}, from the template {template}", mark.role).into();
                    self.named.push(Mark { line: object.line as u32, role, ..mark.clone() });
                }
            }
        }
    }

    fn read_nodes(&mut self, list: &Block) {
        if let Some((text, line)) = value(list, "targetnode") {
            self.name(Thing::Node, text, line, "targetnode");
        }
        for node in list.blocks.iter().filter(|block| block.is_a("snode")) {
            let Some(id) = id_at(node, "guid").or_else(|| id_in(&node.name)) else { continue };
            self.define(Thing::Node, Some(Key::Id(id)), node.line, "");
            if let Some((text, line)) = value(node, "mesh_guid") {
                self.name(Thing::NodeMesh, text, line, "mesh_guid");
            }
            let door = |door: &Block| {
                let far = [id_at(door, "farguid")?, id_at(door, "fardoor")?];
                Some(Door { near: [id, id_at(door, "id")?], far, line: door.line as u32 })
            };
            self.doors.extend(node.blocks.iter().filter_map(door));
        }
    }

    fn read_stitches(&mut self, list: &Block) {
        for (other, (region, line)) in
            list.blocks.iter().filter_map(|block| Some((block, value(block, "dest_region")?)))
        {
            let stitches: Vec<_> = other.blocks.iter().flat_map(|ids| &ids.attributes).collect();
            if !stitches.is_empty() {
                self.name(Thing::Region, region, line, "dest_region");
            }
            for stitch in stitches {
                self.define(
                    Thing::Stitch,
                    id_in(&stitch.key).map(Key::Id),
                    stitch.line,
                    region.trim(),
                );
                let node = stitch.text().split(',').next().unwrap_or_default();
                self.name(Thing::Node, node, stitch.line, "a stitch");
            }
        }
    }

    pub fn of(content: &Content, schema: Option<&Schema>, at: &Whereabouts, root: &Block) -> Self {
        let mut facts = Self::default();
        if at.places_objects() {
            facts.read_objects(content, schema, root);
            return facts;
        }
        let folder = at.inside.split_once('/').map_or("", |(folder, _)| folder);
        for block in &root.blocks {
            let mut define_each = |thing| {
                block.blocks.iter().for_each(|each| {
                    facts.define(thing, Some(Key::name(&each.name)), each.line, "")
                });
            };
            match (folder, &block.name.to_ascii_lowercase()[..]) {
                (_, "lore") => define_each(Thing::Lore),
                (_, "quests") => define_each(Thing::Quest),
                (_, "world_tips") => define_each(Thing::Tip),
                (_, "stitch_helper_data") => facts.read_stitches(block),
                (_, "node_mesh_index") => {
                    for entry in &block.attributes {
                        facts.define(
                            Thing::NodeMesh,
                            id_in(&entry.key).map(Key::Id),
                            entry.line,
                            entry.text().trim(),
                        );
                    }
                }
                ("terrain_nodes", _) => facts.read_nodes(block),
                ("conversations", _) => {
                    facts.define(Thing::Conversation, Some(Key::name(&block.name)), block.line, "");
                    facts.read_values(None, block);
                }
                ("", _) if block.is_a("region") => {
                    let ids = [
                        ("guid", Thing::Region),
                        ("scid_range", Thing::ObjectRange),
                        ("mesh_range", Thing::MeshRange),
                    ];
                    for (thing, (text, line)) in
                        ids.into_iter().filter_map(|(key, thing)| Some((thing, value(block, key)?)))
                    {
                        facts.define(thing, id_in(text).map(Key::Id), line, "");
                    }
                    facts.define(
                        Thing::Region,
                        at.region.as_deref().map(Key::name),
                        block.line,
                        "",
                    );
                }
                ("lights", "lights") | ("decals", _) | (_, "start_positions") => {
                    facts.read_values(None, block)
                }
                _ => {}
            }
        }
        facts
    }

    /// The quests that a script gives to `Victory` by name. `text` has no comments.
    pub fn of_script(text: &str) -> Self {
        let mut facts = Self::default();
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| line.contains('"')) {
            for (callee, arguments) in calls(line) {
                let callee = callee.to_ascii_lowercase();
                let first = arguments.split(',').next().unwrap_or_default().trim();
                let name = first.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                if let Some(name) = name.filter(|name| {
                    callee.contains("victory.") && callee.contains("quest") && !name.contains('"')
                }) {
                    facts.name(Thing::Quest, name, number, "given to Victory");
                }
            }
        }
        facts
    }
}
