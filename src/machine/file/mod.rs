//! The machine file: what `layouts/machine.toml` may say.

mod check;
mod creator;
mod evidence;

pub use creator::{CreatorSettings, Spinner, Spun};

use super::RowId;
use super::condition::{Choices, Condition};
use super::play::Play;
use crate::disk;
use crate::interface;
use crate::scene::edits::{Edits, move_widget_edits};
use crate::scene::key::Subsets;
use crate::scene::notation::ClipAt;
use crate::scene::{Basis, RenderOptions};
use crate::units::{Secs, UiRect};
use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use toml::Spanned;

pub const BUILT_IN: &str = include_str!("../../../layouts/machine.toml");
pub const VERSION: u32 = 6;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MachineFile {
    #[serde(rename = "version")]
    _version: u32,
    pub start: Spanned<String>,
    /// The art that its screenshots and recordings showed. With none, they count for any.
    pub measured_on: Option<String>,
    #[serde(default)]
    pub base: Vec<Spanned<Pass>>,
    #[serde(default)]
    pub prefixes: Prefixes,
    #[serde(default)]
    pub config: ConfigPaths,
    #[serde(default)]
    pub projection: ProjectionSettings,
    #[serde(default)]
    pub input: Input,
    interface: Option<interface::Settings>,
    creator: Option<CreatorSettings>,
    #[serde(default, rename = "variant")]
    pub variants: Vec<Variant>,
    #[serde(rename = "part")]
    pub parts: Vec<PartSpec>,
    #[serde(default)]
    pub crops: Vec<Crops>,
    #[serde(rename = "screen")]
    pub screens: Vec<Row>,
    #[serde(default, rename = "transition")]
    pub transitions: Vec<Row>,
    /// Edits that apply everywhere, before those of a row or an object.
    #[serde(default)]
    pub edits: Edits,
    /// Edits by the lower-case name of a template or mesh.
    #[serde(default)]
    pub objects: BTreeMap<String, Edits>,
    /// Edits by the lower-case name of an interface file that is shown alone.
    #[serde(default)]
    pub interface_edits: BTreeMap<String, Edits>,
    /// The names of those that the text still has under `objects`.
    #[serde(skip)]
    pub migrated: BTreeSet<String>,
    /// By a clip's lower-case name: what plays when that clip alone is on the clock.
    #[serde(default)]
    pub clip_sounds: BTreeMap<String, SoundPick>,
    /// What it was parsed from, kept so that edits preserve comments.
    #[serde(skip)]
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SoundPick {
    pub name: String,
    #[serde(default)]
    pub shift: Secs,
    /// None if it is somebody's choice.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub basis: Option<Basis>,
}

impl SoundPick {
    pub fn new(name: String, shift: Secs) -> Self {
        Self { name, shift, basis: None }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Prefixes {
    pub mesh: String,
    pub clip: String,
    pub texture: String,
    pub sound: String,
}

impl Prefixes {
    /// A name without the prefix that all of the machine's assets share.
    pub fn strip<'a>(&self, name: &'a str) -> &'a str {
        let strip = |prefix: &&String| {
            let (head, tail) = name.split_at_checked(prefix.len())?;
            (!prefix.is_empty() && head.eq_ignore_ascii_case(prefix)).then_some(tail)
        };
        [&self.mesh, &self.clip, &self.texture, &self.sound].iter().find_map(strip).unwrap_or(name)
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConfigPaths {
    pub templates: String,
    pub swaps: String,
    pub lights: String,
    pub music: String,
    pub settings: String,
    pub interfaces: String,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectionSettings {
    pub scale: f32,
    pub configured: Option<f32>,
    pub fit_part: String,
    pub overscan: f32,
    /// How the menu is looked at to begin with.
    pub lit: bool,
    pub depth: bool,
}

impl ProjectionSettings {
    /// `options` with this file's scale, lighting and depth test.
    pub fn applied_to(&self, options: &RenderOptions) -> RenderOptions {
        RenderOptions { scale: None, lit: self.lit, depth: self.depth, ..options.clone() }
    }
}

impl Default for ProjectionSettings {
    fn default() -> Self {
        Self {
            scale: 237.7,
            configured: None,
            fit_part: String::new(),
            overscan: 1.0,
            lit: false,
            depth: false,
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    pub boot: Option<Spanned<String>>,
    pub skip_to: Option<Spanned<String>>,
    pub escape_when: Condition,
    pub click_sound: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Variant {
    pub name: String,
    /// The first is the default.
    pub choices: Vec<String>,
    #[serde(default)]
    pub about: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PartSpec {
    pub name: String,
    pub template: String,
    pub clip_prefix: Option<String>,
    /// Its clips keep input locked.
    pub panel: bool,
    /// Drawn at its stored positions when it has no clip.
    pub as_stored: bool,
    pub shadows: Vec<usize>,
    /// The `index` of the widgets that swap its textures.
    pub widget_index: Option<u32>,
    pub click_sound: Option<String>,
    /// By subset.
    pub roles: Vec<String>,
    /// What is written on the plate that a bone carries.
    pub plates: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Crops {
    pub name: String,
    pub part: Spanned<String>,
    pub texture: String,
    pub settled: Option<ClipAt>,
    pub quads: Vec<Quad>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quad {
    pub rect: UiRect,
    pub u: Option<[f32; 2]>,
    /// Top-down.
    pub v: [f32; 2],
    pub swap: Option<usize>,
    pub follow: Option<usize>,
    /// 0xRRGGBB.
    pub tint: Option<u32>,
}

/// A screen, which has a `code`, or a transition, which has `from` and `to`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Row {
    code: Option<Spanned<String>>,
    from: Option<Spanned<String>>,
    to: Option<Spanned<String>>,
    next: Option<Spanned<String>>,
    pub name: String,
    pub basis: Basis,
    pub note: String,
    pub wait: Secs,
    pub interface: Option<String>,
    /// Keeps only these widgets of the interface.
    pub widgets: Option<Vec<String>>,
    /// The widget whose rect shows the hero.
    pub preview: Option<String>,
    pub on: Vec<String>,
    pub on_when: Condition,
    pub back: bool,
    pub sound: Option<String>,
    pub sound_shift: Secs,
    pub sound_basis: Option<Basis>,
    pub lock: Vec<Spanned<String>>,
    /// Light notifications: fired by a transition, taken as long past by a screen shown alone.
    pub lights: Vec<String>,
    /// Poses for parts that the base passes draw.
    pub poses: Vec<Spanned<Pass>>,
    pub passes: Vec<Spanned<Pass>>,
    pub edits: Edits,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pass {
    pub part: String,
    pub crops: Option<String>,
    pub play: Option<String>,
    /// Of `play`: after the transition's start, and times the clip's own.
    pub delay: Option<Secs>,
    pub speed: Option<f32>,
    pub hold: Option<ClipAt>,
    pub tail: Option<ClipAt>,
    /// All of them, in authored order, if absent.
    pub subsets: Option<Subsets>,
    /// Stands in for the swap table when that is missing.
    pub texture: Option<String>,
    pub when: Condition,
    pub basis: Option<Basis>,
}

impl Pass {
    /// None unless it plays a clip.
    pub fn playing(&self) -> Option<Play> {
        Some(Play {
            clip: self.play.clone()?,
            delay: self.delay.unwrap_or_default(),
            speed: self.speed.unwrap_or(1.0),
        })
    }

    pub fn has_a_pose(&self) -> bool {
        self.play.is_some() || self.hold.is_some() || self.tail.is_some()
    }

    pub fn clip(&self) -> Option<&str> {
        self.play.as_deref().or_else(|| self.hold.as_ref().or(self.tail.as_ref())?.clip.as_deref())
    }
}

fn text(field: Option<&Spanned<String>>) -> Option<&str> {
    field.map(|spanned| spanned.get_ref().as_str())
}

impl Row {
    /// The screen that this row is, or leads to.
    pub fn code(&self) -> &str {
        text(self.code.as_ref().or(self.to.as_ref())).unwrap_or_default()
    }

    pub fn from(&self) -> Option<&str> {
        text(self.from.as_ref())
    }

    pub fn next(&self) -> Option<&str> {
        text(self.next.as_ref())
    }

    /// Where it starts in the file's text.
    pub fn offset(&self) -> usize {
        let names = [&self.code, &self.from, &self.to].into_iter().flatten();
        names.map(|name| name.span().start).min().unwrap_or(0)
    }

    pub fn id(&self) -> RowId {
        match self.from() {
            Some(from) => RowId::Transition { from: from.into(), to: self.code().into() },
            None => RowId::Screen(self.code().into()),
        }
    }

    pub fn title(&self) -> String {
        match self.from() {
            Some(from) => format!("{from} to {}", self.code()),
            None if self.name.is_empty() => self.code().into(),
            None => format!("{} ({})", self.name, self.code()),
        }
    }

    pub fn all_passes(&self) -> impl Iterator<Item = &Pass> {
        self.poses.iter().chain(&self.passes).map(Spanned::get_ref)
    }
}

impl MachineFile {
    /// The built-in machine, or a user's.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        match path {
            None => Self::parse(BUILT_IN),
            Some(path) => {
                Self::parse(&disk::read_text(path)?).with_context(|| path.display().to_string())
            }
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut file = Self { text: text.into(), ..disk::parse_versioned(text, VERSION)? };
        file.migrated = move_widget_edits(&mut file.objects, &mut file.interface_edits);
        file.check().map_err(|(offset, cause)| disk::error_at(text, offset, &cause))?;
        Ok(file)
    }

    /// The built-in file's, if this one says nothing of the 2D layer, as none before version 3 does.
    pub fn interface_settings(&self) -> interface::Settings {
        self.interface.clone().or_else(|| Self::load(None).ok()?.interface).unwrap_or_default()
    }

    /// Likewise.
    pub fn creator_settings(&self) -> CreatorSettings {
        self.creator.clone().or_else(|| Self::load(None).ok()?.creator).unwrap_or_default()
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.screens.iter().chain(&self.transitions)
    }

    pub fn screen_index(&self, code: &str) -> Result<usize> {
        self.screens.iter().position(|screen| screen.code().eq_ignore_ascii_case(code)).ok_or_else(
            || {
                let codes: Vec<_> = self.screens.iter().map(Row::code).collect();
                anyhow!("the machine has no state {code}; it has {}", codes.join(", "))
            },
        )
    }

    pub fn screen(&self, code: &str) -> Result<&Row> {
        Ok(&self.screens[self.screen_index(code)?])
    }

    pub fn row(&self, id: &RowId) -> Option<&Row> {
        self.rows().find(|row| row.id() == *id)
    }

    pub fn leaving<'a>(&'a self, code: &'a str) -> impl Iterator<Item = &'a Row> {
        self.transitions.iter().filter(move |row| row.from() == Some(code))
    }

    /// The transitions into a screen and out of it.
    pub fn touching<'a>(&'a self, code: &'a str) -> impl Iterator<Item = &'a Row> {
        self.transitions.iter().filter(move |row| row.from() == Some(code) || row.code() == code)
    }

    /// Every variant's choice: the one in `picked` if it exists, else the first.
    pub fn choices(&self, picked: &Choices) -> Choices {
        let choice = |v: &Variant| {
            let choice = picked
                .get(&v.name)
                .filter(|choice| v.choices.contains(choice))
                .or(v.choices.first())?;
            Some((v.name.clone(), choice.clone()))
        };
        self.variants.iter().filter_map(choice).collect()
    }

    /// The passes that apply in a row, the base passes last. `from` is where the route came from.
    pub fn passes_of<'a>(
        &'a self,
        row: &'a Row,
        choices: &'a Choices,
        from: Option<&'a str>,
    ) -> impl Iterator<Item = &'a Pass> {
        let passes = row.all_passes().chain(self.base.iter().map(Spanned::get_ref));
        passes.filter(move |pass| pass.when.holds(choices, from))
    }

    /// The subsets of a part that either screen draws, those of `to` first. None stands for all of them.
    pub fn subsets_between(
        &self,
        part: &str,
        screens: [&Row; 2],
        choices: &Choices,
    ) -> Option<Subsets> {
        let [from, to] = screens;
        let passes =
            [to, from].into_iter().flat_map(|screen| self.passes_of(screen, choices, None));
        let mut subsets = Vec::new();
        for pass in passes.filter(|pass| pass.part == part) {
            let listed = &pass.subsets.as_ref()?.0;
            subsets
                .extend(Vec::from_iter(listed.iter().filter(|subset| !subsets.contains(*subset))));
        }
        Some(Subsets(subsets))
    }
}
