//! What the workbench remembers between runs.

use super::layout::Layout;
use crate::disk;
use crate::project::Reference;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const VERSION: u32 = 4;
pub const ZOOMS: [f32; 2] = [0.5, 3.0];
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    pub recent: Vec<PathBuf>,
    pub layout: Option<Layout>,
    /// By screen.
    pub references: BTreeMap<String, Reference>,
    /// By template or mesh.
    pub object_references: BTreeMap<String, Reference>,
    pub volume: f32,
    pub music: bool,
    /// Of the whole interface.
    pub zoom: f32,
    /// The light theme.
    pub light: bool,
    /// The layouts whose pointer from the first start has not been dismissed.
    pub tips: Vec<String>,
}

/// What a screenshot is of.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Screen(String),
    Object(String),
}

impl Subject {
    pub fn name(&self) -> &str {
        match self {
            Self::Screen(name) | Self::Object(name) => name,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            recent: Vec::new(),
            layout: None,
            references: BTreeMap::new(),
            object_references: BTreeMap::new(),
            volume: 0.8,
            music: true,
            zoom: 1.0,
            light: false,
            tips: Vec::new(),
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

type References = BTreeMap<String, Reference>;

fn carry_each(before: &References, now: &References, stored: &mut References) {
    stored.retain(|name, theirs| now.contains_key(name) || before.get(name) != Some(theirs));
    let changed = now.iter().filter(|&(name, ours)| before.get(name) != Some(ours));
    stored.extend(changed.map(|(name, ours)| (name.clone(), ours.clone())));
}

impl Settings {
    pub fn path(home: &Path) -> PathBuf {
        home.join("settings.json")
    }

    pub fn load(path: &Path) -> Result<Self> {
        let settings: Self =
            serde_json::from_str(&disk::read_text(path)?).context("the settings are damaged")?;
        ensure!(settings.version <= VERSION, "the settings are from a newer Siegescope");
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
        carry(&before.tips, &self.tips, &mut stored.tips);
        carry(&before.music, &self.music, &mut stored.music);
        carry_each(&before.references, &self.references, &mut stored.references);
        carry_each(
            &before.object_references,
            &self.object_references,
            &mut stored.object_references,
        );
        if before.recent != self.recent {
            for path in self.recent.iter().rev() {
                stored.remember(path);
            }
        }
        disk::save(&path, serde_json::to_string_pretty(&stored)?.as_bytes()).and(damage)
    }

    pub fn reference(&self, subject: &Subject) -> Option<&Reference> {
        match subject {
            Subject::Screen(code) => self.references.get(code),
            Subject::Object(name) => self.object_references.get(name),
        }
    }

    pub fn set_reference(&mut self, subject: Subject, reference: Option<Reference>) {
        let (list, name) = match subject {
            Subject::Screen(code) => (&mut self.references, code),
            Subject::Object(name) => (&mut self.object_references, name),
        };
        match reference {
            Some(reference) => list.insert(name, reference),
            None => list.remove(&name),
        };
    }

    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|known| known != path);
        // JSON cannot hold a path that is not Unicode.
        self.recent.splice(..0, path.to_str().map(PathBuf::from));
        self.recent.truncate(MOST_RECENT);
    }
}
