//! Questions about the content: what a template comes to, and which file a name means.

use super::outfit::{OutfitNames, texture_names};
use crate::content::Content;
use crate::content::equipment::{Equip, Held, Item, Outfit, Slot};
use crate::content::template::{ChoreClip, Template, Value};
use crate::content::templates::Listed;
use crate::formats::Kind;
use crate::sources::{FileId, Place, Problems, stem};
use anyhow::Result;
use serde::Serialize;
use std::collections::BTreeMap;

/// A place in a text file, spelt out.
#[derive(Clone, Debug, Serialize)]
pub struct Citation {
    pub file: String,
    pub line: Option<usize>,
    #[serde(skip)]
    pub place: Place,
}

#[derive(Clone, Debug, Serialize)]
pub struct Listing {
    pub name: String,
    pub screen_name: Option<String>,
    pub model: Option<String>,
    /// Its mesh is in the sources.
    pub has_mesh: bool,
    #[serde(flatten)]
    pub at: Citation,
}

/// One value of a template.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    /// Such as "mesh" or "walk, unarmed".
    pub what: String,
    pub value: String,
    /// The template of the lineage that gave it.
    pub from: String,
    #[serde(flatten)]
    pub at: Citation,
    /// It names a file that is in no source.
    pub missing: bool,
    /// The file that it names.
    #[serde(skip)]
    pub target: Option<FileId>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ClipEntry {
    pub chore: String,
    pub stance: Option<u32>,
    pub key: String,
    pub clip: String,
    pub loops: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct SoundEntry {
    pub event: String,
    pub sound: String,
}

/// A template, resolved. Names are in lower case.
#[derive(Clone, Debug, Serialize)]
pub struct Definition {
    pub name: String,
    pub screen_name: Option<String>,
    pub lineage: Vec<String>,
    /// Where each of the lineage is defined.
    pub defined: Vec<Citation>,
    /// The parent before which the lineage ends, because it is missing or makes a loop.
    pub unfollowed: Option<Entry>,
    pub model: Option<String>,
    pub scale: f32,
    pub textures: BTreeMap<usize, String>,
    pub clips: Vec<ClipEntry>,
    pub sounds: Vec<SoundEntry>,
    #[serde(flatten)]
    pub outfit: OutfitNames,
    /// What decides how it looks, moves and sounds.
    pub values: Vec<Entry>,
    /// Every value that it has, by path.
    #[serde(skip)]
    pub all_values: Vec<Entry>,
    #[serde(skip)]
    pub problems: Problems,
}

/// A file that bears a name.
#[derive(Clone, Debug, Serialize)]
pub struct Namesake {
    pub path: String,
    pub source: String,
    /// The game would not look where it lies.
    pub misplaced: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Location {
    pub name: String,
    /// Where the naming key says that it lies.
    pub folder: Option<String>,
    /// The file that is taken.
    pub path: Option<String>,
    /// Every file of that name, the one that is taken first.
    pub files: Vec<Namesake>,
}

pub fn cite(content: &Content, place: Place) -> Citation {
    Citation { file: content.sources().path(place.file).into(), line: place.line, place }
}

/// The templates whose name or screen name holds every word.
pub fn list(content: &Content, words: &str) -> Vec<Listing> {
    let listing = |listed: &Listed| Listing {
        name: listed.name.clone(),
        screen_name: listed.screen_name.clone(),
        model: listed.model.clone(),
        has_mesh: listed
            .model
            .as_ref()
            .is_some_and(|model| content.locate(Kind::Mesh, model).is_some()),
        at: cite(content, listed.place),
    };
    content.templates.search(words).into_iter().map(listing).collect()
}

fn entry(content: &Content, what: String, value: &Value) -> Entry {
    Entry {
        what,
        value: value.text.clone(),
        from: value.from.to_string(),
        at: cite(content, value.place),
        missing: false,
        target: None,
    }
}

/// Each item, with the meshes and textures that it comes to.
fn outfit_entries(content: &Content, wearer: &Template, outfit: &Outfit) -> Vec<Entry> {
    let file = |what, kind, name: &str, from: &str, place| {
        let target = content.file(kind, name);
        let value = name.to_ascii_lowercase();
        Entry {
            what,
            value,
            from: from.into(),
            at: cite(content, place),
            missing: target.is_none(),
            target,
        }
    };
    let of_item = |slot: Slot, item: &Item| Entry {
        what: slot.words(),
        value: match &item.random {
            Some(random) => format!("{}, a stand-in for {random}", item.name()),
            None => item.name().into(),
        },
        from: item.asked.as_ref().map_or("you", |asked| &asked.from).into(),
        at: cite(
            content,
            item.asked.as_ref().map_or(item.template.lineage[0].place, |asked| asked.place),
        ),
        missing: false,
        target: None,
    };
    let mut entries = Vec::new();
    for Held { slot, item, .. } in &outfit.held {
        entries.push(of_item(*slot, item));
        let model = item.model().map(|model| ("mesh", Kind::Mesh, model));
        let textures = item.textures().into_values().map(|value| ("texture", Kind::Texture, value));
        entries.extend(model.into_iter().chain(textures).map(|(what, kind, value)| {
            file(format!("  its {what}"), kind, &value.text, &value.from, value.place)
        }));
    }
    for worn in outfit.chest.iter().chain(&outfit.worn) {
        let Some((slot, item)) = &worn.item else {
            entries.push(file(worn.words(), Kind::Mesh, &worn.mesh, wearer.name(), worn.place));
            continue;
        };
        entries.push(of_item(*slot, item));
        entries.push(file("  its mesh".into(), Kind::Mesh, &worn.mesh, item.name(), worn.place));
        entries.extend(worn.texture.iter().map(|texture| {
            file("  its texture".into(), Kind::Texture, texture, item.name(), worn.place)
        }));
    }
    entries
}

fn art_entries(content: &Content, template: &Template, outfit: &Outfit) -> Vec<Entry> {
    let naming = |what, value: &Value, kind, name: &str| {
        let target = content.file(kind, name);
        Entry {
            value: name.to_ascii_lowercase(),
            missing: target.is_none(),
            target,
            ..entry(content, what, value)
        }
    };
    let mut entries = Vec::new();
    entries.extend(
        template.model().map(|model| naming("mesh".into(), model, Kind::Mesh, &model.text)),
    );
    for (slot, texture) in template.textures() {
        entries.push(naming(format!("texture {slot}"), texture, Kind::Texture, &texture.text));
    }
    for factor in template.scale_factors() {
        entries.push(entry(content, factor.key.replace('_', " "), factor));
    }
    entries.extend(outfit_entries(content, template, outfit));
    for (event, sound) in template.voice() {
        let wave = content.templates.wave(&sound.text);
        let doubt = if wave.is_guess { " (a guess)" } else { "" };
        entries.push(naming(format!("voice: {event}{doubt}"), sound, Kind::Sound, &wave.name));
    }
    for clip in template.clips() {
        entries.push(naming(clip.words(), &clip.entry, Kind::Clip, &clip.name));
    }
    entries
}

pub fn define(content: &Content, name: &str, equip: &Equip) -> Result<Definition> {
    let mut problems = Problems::default();
    let template = content.template(name, &mut problems)?;
    let outfit = Outfit::of(content, &template, equip, &mut problems)?;
    let lower = |value: &Value| value.text.to_ascii_lowercase();
    let clip = |clip: ChoreClip| ClipEntry {
        chore: clip.chore,
        stance: clip.stance,
        key: clip.entry.key,
        clip: clip.name.to_ascii_lowercase(),
        loops: clip.loops,
    };
    let mut clips: Vec<_> = template.clips().into_iter().map(clip).collect();
    clips.sort();
    let sound = |(event, value): (&str, &Value)| SoundEntry {
        event: event.into(),
        sound: content.templates.wave(&value.text).name,
    };
    let mut sounds: Vec<_> = template.voice().into_iter().map(sound).collect();
    sounds.sort();
    sounds.dedup();
    Ok(Definition {
        name: template.name().to_string(),
        screen_name: template.value("common:screen_name").map(|value| value.text.clone()),
        lineage: template.lineage.iter().map(|ancestor| ancestor.name.to_string()).collect(),
        defined: template.lineage.iter().map(|ancestor| cite(content, ancestor.place)).collect(),
        unfollowed: template.unfollowed.as_ref().map(|parent| Entry {
            missing: !content.templates.has(&parent.text),
            ..entry(content, "parent".into(), parent)
        }),
        model: template.model().map(lower),
        scale: template.scale(),
        textures: texture_names(template.textures()),
        clips,
        sounds,
        outfit: OutfitNames::of(&template, &outfit),
        values: art_entries(content, &template, &outfit),
        all_values: template
            .values()
            .into_iter()
            .map(|(path, value)| entry(content, path, value))
            .collect(),
        problems,
    })
}

/// `typed` is a bare name, or one with an extension to say which kind is meant.
pub fn locate(content: &Content, typed: &str) -> Location {
    let sources = content.sources();
    let named_kind = Kind::of(typed);
    let name = if named_kind == Kind::Other { typed } else { stem(typed) };
    let of_any_kind = || {
        let mut kinds = Kind::all().filter(|&kind| kind.is_content() || kind == Kind::Other);
        kinds.find_map(|kind| content.file(kind, name))
    };
    let taken =
        if named_kind == Kind::Other { of_any_kind() } else { content.file(named_kind, name) };
    let copy = |id| Namesake {
        path: sources.path(id).to_ascii_lowercase(),
        source: sources.source(id).name.clone(),
        misplaced: content.misplaced(id).is_some(),
    };
    let files: Vec<_> =
        taken.into_iter().flat_map(|id| content.same_name_files(id)).map(copy).collect();
    Location {
        name: name.into(),
        folder: content.key.folder(name),
        path: files.first().map(|file| file.path.clone()),
        files,
    }
}
