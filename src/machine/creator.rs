//! The hero creator: what its spinners choose from the game's lists, and the hero that comes of it.

use super::Machine;
use super::file::{CreatorSettings, Spinner, Spun};
use crate::disk::is_default;
use crate::formats::gas::{Block, Document};
use crate::interface::Widget;
use crate::object::{Looks, Object};
use crate::sources::{Loaded, Place};
use anyhow::{Context, Result};
use glam::Quat;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// In a list, this stands for all of its `[common]` block.
const INCLUDE_COMMON: &str = "include_common";
/// In the list of heads, this is the body's own.
const OWN_HEAD: &str = "default";

/// What has been chosen. The rest is as the game's defaults have it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Creation {
    pub character: Option<String>,
    /// By list.
    #[serde(skip_serializing_if = "is_default")]
    pub picks: BTreeMap<String, String>,
}

pub struct Creator<'a> {
    machine: &'a Machine,
    settings: CreatorSettings,
    defaults: Loaded<Document>,
}

/// The one that is so many after `now`, round and round.
fn step<'a>(choices: &'a [String], now: &str, by: isize) -> Option<&'a String> {
    let index = choices.iter().position(|choice| choice.eq_ignore_ascii_case(now));
    let next = index.map_or(0, |index| (index as isize + by).rem_euclid(choices.len() as isize));
    choices.get(next as usize)
}

impl Machine {
    fn table(&self, path: &str) -> Result<Loaded<Document>> {
        let file = self.content.sources().by_path(path);
        Ok(self.content.library.load(file.with_context(|| format!("{path} is in no source"))?)?)
    }

    pub fn creator(&self) -> Result<Creator<'_>> {
        let settings = self.file.creator_settings();
        Ok(Creator { machine: self, defaults: self.table(&settings.defaults)?, settings })
    }
}

impl Creator<'_> {
    fn default(&self, key: &str) -> Option<&str> {
        self.defaults.root.blocks.iter().find_map(|block| block.get(key)).map(str::trim)
    }

    fn character(&self, creation: &Creation) -> String {
        let chosen = creation.character.as_deref().or(self.default("selected_character"));
        chosen.unwrap_or_default().into()
    }

    fn list(&self, spinner: &Spinner) -> Option<Loaded<Document>> {
        self.machine.table(&format!("{}/{}.gas", self.settings.lists, spinner.list)).ok()
    }

    /// The machine file's or, in sources that start with another, all that the list has.
    fn characters(&self, spinner: &Spinner) -> Vec<String> {
        let first = self.character(&Creation::default());
        if self.settings.characters.iter().any(|name| name.eq_ignore_ascii_case(&first)) {
            return self.settings.characters.clone();
        }
        let Some(list) = self.list(spinner) else { return Vec::new() };
        let names =
            list.root.blocks.iter().flat_map(|block| &block.blocks).map(|block| &block.name);
        names.filter(|name| self.machine.content.templates.has(name)).cloned().collect()
    }

    fn choices(&self, spinner: &Spinner, character: &str) -> Vec<String> {
        let list = self.list(spinner);
        let entries = |name: &str| {
            let blocks = list.iter().flat_map(|list| &list.root.blocks);
            let lines = blocks
                .filter_map(|block| block.child(name))
                .flat_map(|block: &Block| &block.attributes);
            Vec::from_iter(lines.map(|line| line.text().trim().to_owned()))
        };
        let expanded =
            |entry: String| if entry == INCLUDE_COMMON { entries("common") } else { vec![entry] };
        entries(character).into_iter().flat_map(expanded).collect()
    }

    fn pick(&self, spinner: &Spinner, creation: &Creation) -> Option<String> {
        let character = self.character(creation);
        let usual = self.default(&format!("texture_{character}_{}", spinner.list)).map(Into::into);
        let chosen = creation.picks.get(&spinner.list).cloned().or(usual);
        chosen.or_else(|| self.choices(spinner, &character).into_iter().next())
    }

    /// What a click comes to, and that in words. None unless the widget is a spinner's arrow.
    pub fn after_click(&self, creation: &Creation, widget: &Widget) -> Option<(Creation, String)> {
        let hears =
            |on: &String| widget.notifies.iter().any(|notify| notify.eq_ignore_ascii_case(on));
        let (spinner, by) = self
            .settings
            .spinners
            .iter()
            .find_map(|spinner| Some((spinner, [-1, 1][spinner.on.iter().position(hears)?])))?;
        let character = self.character(creation);
        if spinner.sets == Spun::Character {
            let next =
                step(&self.characters(spinner), &character, by).cloned().unwrap_or(character);
            let words = format!("The hero is {next}.");
            return Some((Creation { character: Some(next), picks: BTreeMap::new() }, words));
        }
        let choices = self.choices(spinner, &character);
        let Some(next) = step(&choices, &self.pick(spinner, creation).unwrap_or_default(), by)
        else {
            return Some((
                creation.clone(),
                format!("{}.gas lists nothing for {character}.", spinner.list),
            ));
        };
        let mut creation = creation.clone();
        creation.picks.insert(spinner.list.clone(), next.clone());
        Some((creation, format!("From {}.gas: {next}.", spinner.list)))
    }

    pub fn hero(&self, creation: &Creation) -> Result<Object> {
        let picked = |what: Spun| {
            let spinner = self.settings.spinners.iter().find(|spinner| spinner.sets == what)?;
            let place = Place::from(self.list(spinner).unwrap_or_else(|| self.defaults.clone()).id);
            Some((self.pick(spinner, creation)?, place))
        };
        let looks = Looks {
            head: picked(Spun::Head).filter(|(head, _)| !head.eq_ignore_ascii_case(OWN_HEAD)),
            textures: [Spun::Skin, Spun::Pants].map(picked),
            overlays: [Spun::Hair, Spun::Shirt].map(picked),
        };
        Object::of_hero(&self.machine.content, &self.character(creation), &looks)
    }

    /// How the game's camera has the hero stand. That its two angles are radians is a guess.
    pub fn tilt(&self) -> [Quat; 2] {
        let camera = self.machine.table(&self.settings.camera).ok();
        let angle = |key| {
            camera
                .as_ref()
                .and_then(|camera| camera.root.blocks.first()?.number(key))
                .unwrap_or(0.0)
        };
        [Quat::from_rotation_x(angle("azimuth")), Quat::from_rotation_y(angle("orbit"))]
    }
}
