//! The sounds and clips to hold against each other, for the menu or for an object.

use crate::content::template::ChoreClip;
use crate::formats::Kind;
use crate::formats::prs::Clip;
use crate::object::{AnimationChoice, ChoreChoice, Object, fitting};
use crate::project::{FrameBuilder, Scrub};
use crate::sources::{FileId, Progress};
use crate::units::Secs;
use std::collections::{BTreeMap, BTreeSet};

pub struct SoundChoice {
    pub file: FileId,
    /// Which events of the object's voice play it; empty if none does.
    pub events: String,
    /// It belongs to what is shown.
    pub is_own: bool,
}

/// How to put a clip on the clock.
#[derive(Clone)]
pub enum Playing {
    Scrub(Scrub),
    AnimationChoice(AnimationChoice),
}

pub struct ClipChoice {
    pub label: String,
    pub length: Secs,
    pub playing: Playing,
}

/// The object's voice, or with none the menu's sounds; then every other sound in the sources.
pub fn sounds(builder: &FrameBuilder, object: Option<&Object>) -> Vec<SoundChoice> {
    let content = &builder.content;
    let mut list: Vec<SoundChoice> = Vec::new();
    for (event, value) in object
        .and_then(|object| object.template.as_ref())
        .iter()
        .flat_map(|template| template.voice())
    {
        let Some(file) = content.locate(Kind::Sound, &content.templates.wave(&value.text).name)
        else {
            continue;
        };
        match list.iter_mut().find(|known| known.file == file) {
            Some(known) if known.events.ends_with(event) => {}
            Some(known) => known.events += &format!(", {event}"),
            None => list.push(SoundChoice { file, events: event.into(), is_own: true }),
        }
    }
    if object.is_none() {
        let of_menu = content.named(Kind::Sound, &builder.machine.file.prefixes.sound);
        list.extend(of_menu.into_iter().map(|file| SoundChoice {
            file,
            events: String::new(),
            is_own: true,
        }));
    }
    let listed: BTreeSet<_> = list.iter().map(|choice| choice.file).collect();
    let others = content.named(Kind::Sound, "").into_iter().filter(|file| !listed.contains(file));
    list.extend(others.map(|file| SoundChoice { file, events: String::new(), is_own: false }));
    list
}

/// The waves of an object's voice that no source has, each once.
pub fn missing_voice(builder: &FrameBuilder, object: &Object) -> BTreeSet<String> {
    let content = &builder.content;
    let voice = object.template.iter().flat_map(|template| template.voice());
    let waves = voice.map(|(_, value)| content.templates.wave(&value.text).name.to_string());
    waves.filter(|wave| content.locate(Kind::Sound, wave).is_none()).collect()
}

fn chores(builder: &FrameBuilder, object: &Object) -> Vec<ClipChoice> {
    let choice = |chore: &ChoreClip| {
        let clip = builder
            .content
            .library
            .load::<Clip>(builder.content.locate(Kind::Clip, &chore.name)?)
            .ok()?;
        Some(ClipChoice {
            label: format!("{} ({})", chore.words(), chore.entry.text),
            length: clip.length,
            playing: Playing::AnimationChoice(AnimationChoice::Chore(ChoreChoice::of(chore))),
        })
    };
    object.playable(&builder.content).iter().filter_map(choice).collect()
}

/// The clips that move, in groups of one length, longest first. An object's are its chores or, if
/// it has none, whatever fits its bones.
pub fn clips(
    builder: &FrameBuilder,
    object: Option<&Object>,
    progress: &Progress,
) -> Vec<Vec<ClipChoice>> {
    let mut all = object.map(|object| chores(builder, object)).unwrap_or_default();
    let meshes: Vec<_> = match object {
        Some(object) => object.skeleton.iter().filter(|_| all.is_empty()).collect(),
        None => builder.machine.parts.iter().flat_map(|part| &part.mesh).collect(),
    };
    let sources = builder.content.sources();
    for mesh in meshes {
        let moving =
            builder.clips_for(mesh, progress).into_iter().filter(|fitting| !fitting.is_still);
        all.extend(moving.map(|fitting::Fitting { file, length, .. }| ClipChoice {
            label: builder.machine.short(sources.stem(file)).into(),
            length,
            playing: Playing::Scrub(Scrub {
                part: builder.key_of(mesh).to_string(),
                clip: sources.address(file),
            }),
        }));
    }
    let mut groups: BTreeMap<u32, Vec<ClipChoice>> = BTreeMap::new();
    for choice in all {
        groups.entry((choice.length.0 * 1000.0).round() as u32).or_default().push(choice);
    }
    groups.into_values().rev().collect()
}
