//! What the opened game's own GAS files say: widgets, swaps, lights and settings.

use super::file::{MachineFile, Row};
use super::lights::{self, LightSet};
use crate::formats::gas::{Block, Document};
use crate::interface::Interface;
use crate::interface::Widget;
use crate::sources::{Library, Loaded, Problems, stem};
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Config {
    pub swaps: Vec<Swap>,
    /// By interface name.
    interfaces: BTreeMap<String, Arc<Interface>>,
    /// By lower-case template name.
    pub lights: BTreeMap<String, LightSet>,
    pub music: Option<String>,
    pub px_per_unit: Option<f32>,
    /// Paths that the machine file names and no source has.
    pub missing: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mouse {
    Out,
    Over,
    Down,
}

impl Mouse {
    pub const ALL: [Self; 3] = [Self::Out, Self::Over, Self::Down];

    /// The name of its block in the swap table.
    pub fn block(self) -> &'static str {
        match self {
            Self::Out => "mouseout",
            Self::Over => "mouseover",
            Self::Down => "mousedown",
        }
    }
}

/// One widget's entry in the swap table. It lists what swaps, not all that draws.
#[derive(Clone, Debug)]
pub struct Swap {
    pub widget: String,
    /// By [`Mouse`]: slots and their textures, prefix added.
    states: [Vec<(usize, String)>; 3],
}

impl Swap {
    pub fn slots(&self, mouse: Mouse) -> &[(usize, String)] {
        &self.states[mouse as usize]
    }
}

/// `slot = name;` lines. Of repeats, the first counts.
fn numbered(entries: Vec<(&str, &str)>, prefix: &str) -> Vec<(usize, String)> {
    let slot = |&(key, name): &(&str, &str)| Some((key.parse().ok()?, format!("{prefix}{name}")));
    std::collections::BTreeMap::from_iter(entries.iter().filter_map(slot)).into_iter().collect()
}

impl Config {
    pub(super) fn read(library: &Library, file: &MachineFile, problems: &mut Problems) -> Self {
        let mut missing = Vec::new();
        let mut open = |path: &str| {
            let id = library.sources.by_path(path);
            if id.is_none() && !path.is_empty() {
                missing.push(path.to_owned());
            }
            library.load_noting::<Document>(id?, problems)
        };
        let paths = &file.config;
        let first_value = |document: Option<Loaded<Document>>, key| {
            document?.root.blocks.iter().find_map(|block| block.get(key).map(str::to_owned))
        };
        let swap = |block: &Block| Swap {
            widget: block.name.clone(),
            states: Mouse::ALL
                .map(|mouse| numbered(block.entries(&[mouse.block()]), &file.prefixes.texture)),
        };
        let mut interfaces = BTreeMap::new();
        for name in file.screens.iter().filter_map(|screen| screen.interface.as_ref()) {
            if let Some(document) = open(&format!("{}/{name}/{name}.gas", paths.interfaces)) {
                interfaces
                    .insert(name.clone(), Interface::read(&document, &library.sources).into());
            }
        }
        open(&paths.templates);
        let metres_per_pixel = first_value(open(&paths.settings), "ortho_meter_per_pixel");
        let swaps = open(&paths.swaps);
        let lights = open(&paths.lights);
        let music = first_value(open(&paths.music), "sample").map(|name| stem(&name).to_owned());
        Self {
            swaps: swaps.iter().flat_map(|document| &document.root.blocks).map(swap).collect(),
            interfaces,
            lights: lights
                .map(|document| lights::read(&document, &library.sources, problems))
                .unwrap_or_default(),
            music,
            px_per_unit: metres_per_pixel
                .and_then(|text| text.trim_end_matches('f').parse().ok())
                .map(|metres: f32| 1.0 / metres),
            missing,
        }
    }

    pub fn interface(&self, screen: &Row) -> Option<&Arc<Interface>> {
        self.interfaces.get(screen.interface.as_ref()?)
    }

    pub fn widgets<'a>(&'a self, screen: &'a Row) -> impl Iterator<Item = &'a Widget> + Clone {
        let all = self.interface(screen).into_iter().flat_map(|file| &file.widgets);
        all.filter(|widget| screen.widgets.as_ref().is_none_or(|kept| kept.contains(&widget.name)))
    }

    pub fn widget<'a>(&'a self, screen: &'a Row, name: &str) -> Option<&'a Widget> {
        self.widgets(screen).find(|widget| widget.name.eq_ignore_ascii_case(name))
    }

    pub fn swap(&self, widget: &str) -> Option<&Swap> {
        self.swaps.iter().find(|swap| swap.widget.eq_ignore_ascii_case(widget))
    }
}
