//! The things of a map that have names or ids: where each is defined, and what names it.

mod facts;
mod finding;

pub use facts::{Door, Facts};
pub use finding::{marks_of, moods, sound_events};

use crate::sources::{FileId, Sources};
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

const MAPS_FOLDER: &str = "/world/maps/";
const WORLDS: [&str; 4] = ["regular", "normal", "veteran", "elite"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Thing {
    Region,
    ObjectRange,
    MeshRange,
    /// Where it is named: one of the same region.
    Node,
    /// Only ever named: a node of any region.
    FarNode,
    NodeMesh,
    Object,
    Stitch,
    Mood,
    Quest,
    Conversation,
    Lore,
    Tip,
    SoundEvent,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    Id(u32),
    /// In lower case.
    Name(Box<str>),
}

/// One line that defines or names a thing.
#[derive(Clone, Debug)]
pub struct Mark {
    pub thing: Thing,
    pub key: Key,
    pub line: u32,
    /// The field or call that names it. Of a definition: its template, its mesh or its other region.
    pub role: Cow<'static, str>,
}

/// Where a file lies. Names are in lower case.
#[derive(Clone, Debug, PartialEq)]
pub struct Whereabouts {
    pub map: String,
    pub region: Option<String>,
    /// Such as `veteran`, for objects that only that one has.
    pub world: Option<&'static str>,
    /// The rest of its path, such as `terrain_nodes/nodes.gas`.
    pub inside: String,
}

#[derive(Deserialize)]
struct Rules {
    fields: HashMap<String, Thing>,
    keys: HashMap<String, Thing>,
    calls: HashMap<String, (Thing, usize)>,
    known: HashMap<String, String>,
}

static RULES: LazyLock<Rules> =
    LazyLock::new(|| toml::from_str(include_str!("rules.toml")).expect("a test reads them"));

pub fn known_keys() -> impl Iterator<Item = &'static str> {
    RULES.known.values().flat_map(|keys| keys.split_whitespace())
}

impl Thing {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Region => "region",
            Self::ObjectRange => "scid_range",
            Self::MeshRange => "mesh_range",
            Self::Node | Self::FarNode => "node",
            Self::NodeMesh => "node mesh",
            Self::Object => "object",
            Self::Stitch => "stitch",
            Self::Mood => "mood",
            Self::Quest => "quest",
            Self::Conversation => "conversation",
            Self::Lore => "lore",
            Self::Tip => "tip",
            Self::SoundEvent => "sound event",
        }
    }
}

/// Ids are written in either case, and with or without their leading zeros.
pub fn id_in(text: &str) -> Option<u32> {
    let text = text.trim();
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

impl Key {
    pub fn name(text: &str) -> Self {
        Self::Name(text.trim().trim_matches('"').trim().to_ascii_lowercase().into())
    }

    /// As a person typed it.
    pub fn typed(text: &str) -> Self {
        let is_an_id = text.starts_with("0x") || text.starts_with("0X");
        id_in(text).filter(|_| is_an_id).map_or_else(|| Self::name(text), Self::Id)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "{id:#010x}"),
            Self::Name(name) => f.write_str(name),
        }
    }
}

pub fn is_in_a_map(sources: &Sources, file: FileId) -> bool {
    let head = sources.path(file).get(..MAPS_FOLDER.len());
    head.is_some_and(|head| head.eq_ignore_ascii_case(MAPS_FOLDER))
}

impl Whereabouts {
    pub fn of(sources: &Sources, file: FileId) -> Option<Self> {
        let path = is_in_a_map(sources, file).then(|| sources.path(file).to_ascii_lowercase())?;
        let (map, rest) = path[MAPS_FOLDER.len()..].split_once('/')?;
        let in_region = rest.strip_prefix("regions/").and_then(|rest| rest.split_once('/'));
        let inside = in_region.map_or(rest, |(_, inside)| inside);
        let folder = inside.strip_prefix("objects/").and_then(|rest| rest.split_once('/'));
        Some(Self {
            map: map.into(),
            region: in_region.map(|(region, _)| region.into()),
            world: WORLDS.into_iter().find(|world| folder.is_some_and(|(it, _)| it == *world)),
            inside: inside.into(),
        })
    }

    pub fn places_objects(&self) -> bool {
        self.inside.starts_with("objects/")
    }
}
