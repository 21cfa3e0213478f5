//! What the workbench remembers between runs.

use super::layout::Layout;
use super::listed::{Listed, Subject};
use crate::disk;
use crate::project::Reference;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const VERSION: u32 = 5;
pub const ZOOMS: [f32; 2] = [0.5, 3.0];
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub recent: Vec<PathBuf>,
    pub layout: Option<Layout>,
    /// The last that was used comes last.
    #[serde(rename = "listed")]
    pub references: Vec<Listed>,
    /// By game: the machine file that was open when that game was left.
    pub machines: BTreeMap<String, PathBuf>,
    pub volume: f32,
    pub music: bool,
    /// Of the whole interface.
    pub zoom: f32,
    /// The light theme.
    pub light: bool,
}

/// Before version 5 each screen and each object had one reference.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Slots {
    references: BTreeMap<String, Reference>,
    object_references: BTreeMap<String, Reference>,
}

impl Slots {
    fn listed(self) -> Vec<Listed> {
        // Such a film was kept without its route, so it has to be followed again.
        let of_screens =
            self.references.into_iter().map(|(code, reference)| match reference.film_at {
                Some(_) => (Subject::Nothing, reference),
                None => (Subject::Screen(code), reference),
            });
        let of_objects = self
            .object_references
            .into_iter()
            .map(|(name, reference)| (Subject::Object(name), reference));
        let mut list: Vec<Listed> = Vec::new();
        for (over, reference) in of_screens.chain(of_objects) {
            let listed = Listed { reference, over, ..Listed::default() };
            if !list.iter().any(|other| other.is(&listed)) {
                list.push(listed);
            }
        }
        list
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            recent: Vec::new(),
            layout: None,
            references: Vec::new(),
            machines: BTreeMap::new(),
            volume: 0.8,
            music: true,
            zoom: 1.0,
            light: false,
        }
    }
}

/// Reads one of our own files. One that cannot be read is set aside rather than overwritten, and
/// the error says where it went.
pub fn read_or_set_aside<T: Default>(
    path: &Path,
    read: impl FnOnce(&Path) -> Result<T>,
) -> Result<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    read(path).map_err(|error| {
        let mut names = (1..).map(|number| path.with_added_extension(format!("damaged-{number}")));
        match names
            .find(|name| !name.exists())
            .map(|name| std::fs::rename(path, &name).map(|()| name))
        {
            Some(Ok(name)) => error.context(format!("set aside as {}", name.display())),
            _ => error,
        }
    })
}

fn carry<T: Clone + PartialEq>(before: &T, now: &T, stored: &mut T) {
    if before != now {
        stored.clone_from(now);
    }
}

fn carry_references(before: &[Listed], now: &[Listed], stored: &mut Vec<Listed>) {
    if before == now {
        return;
    }
    // Another window's are those that it has added or changed, and this one has not.
    let is_ours =
        |theirs: &Listed| now.iter().any(|ours| ours.is(theirs) && !before.contains(ours));
    stored.retain(|theirs| !before.contains(theirs) && !is_ours(theirs));
    let theirs = stored.clone();
    stored.extend(now.iter().filter(|ours| !theirs.iter().any(|other| other.is(ours))).cloned());
}

impl Settings {
    pub fn path(home: &Path) -> PathBuf {
        home.join("settings.json")
    }

    pub fn load(path: &Path) -> Result<Self> {
        const DAMAGED: &str = "the settings are damaged";
        let text = disk::read_text(path)?;
        let mut settings: Self = serde_json::from_str(&text).context(DAMAGED)?;
        ensure!(settings.version <= VERSION, "the settings are from a newer Siegescope");
        settings.references.extend(serde_json::from_str::<Slots>(&text).context(DAMAGED)?.listed());
        Ok(Self {
            version: VERSION,
            volume: settings.volume.clamp(0.0, 1.0),
            zoom: settings.zoom.clamp(ZOOMS[0], ZOOMS[1]),
            ..settings
        })
    }

    /// Writes what differs from `before` into the file as it is now, which another window may
    /// have changed.
    pub fn save_changes(&self, before: &Self, home: &Path) -> Result<()> {
        let path = Self::path(home);
        let _lock = disk::lock(home);
        let (mut stored, damage) = match read_or_set_aside(&path, Self::load) {
            Ok(stored) => (stored, Ok(())),
            Err(error) => (before.clone(), Err(error)),
        };
        carry(&before.layout, &self.layout, &mut stored.layout);
        carry(&before.volume, &self.volume, &mut stored.volume);
        carry(&before.light, &self.light, &mut stored.light);
        carry(&before.zoom, &self.zoom, &mut stored.zoom);
        carry(&before.machines, &self.machines, &mut stored.machines);
        carry(&before.music, &self.music, &mut stored.music);
        carry_references(&before.references, &self.references, &mut stored.references);
        if before.recent != self.recent {
            for path in self.recent.iter().rev() {
                stored.remember(path);
            }
        }
        disk::save(&path, serde_json::to_string_pretty(&stored)?.as_bytes()).and(damage)
    }

    pub fn note_machine_of(&mut self, game: String, machine: Option<PathBuf>) {
        // JSON cannot hold a path that is not Unicode.
        match machine.filter(|path| path.to_str().is_some()) {
            Some(path) => self.machines.insert(game, path),
            None => self.machines.remove(&game),
        };
    }

    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        // JSON cannot hold a path that is not Unicode.
        self.recent.splice(..0, path.to_str().map(PathBuf::from));
        self.recent.truncate(MOST_RECENT);
    }
}
