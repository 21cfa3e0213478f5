//! Looks a map's things up by name or id, and reads those that all maps share.

use super::{Facts, Key, Mark, Thing, Whereabouts, is_in_a_map};
use crate::content::schema::Schema;
use crate::content::{Content, mentions};
use crate::formats::gas::{self, Block};
use crate::formats::{Kind, text};
use crate::sources::{FileId, Place};
use rayon::prelude::*;
use std::collections::HashMap;

/// Hands over each name in a file, with its line.
type NameReader = fn(&Block, &mut dyn FnMut(&str, usize));

fn shared(content: &Content, folder: &str, read: NameReader) -> HashMap<String, Place> {
    let sources = content.sources();
    let files: Vec<_> =
        sources.winners_under(folder).filter(|&id| sources.kind(id) == Kind::Gas).collect();
    let in_file = |&file: &FileId| {
        let mut found = Vec::new();
        let document = gas::read(&sources.read(file).ok()?).ok()?;
        read(&document.root, &mut |name, line| {
            found.push((name.trim().to_ascii_lowercase(), Place { file, line: Some(line) }))
        });
        Some(found)
    };
    files.par_iter().filter_map(in_file).flatten_iter().collect()
}

pub fn moods(content: &Content) -> HashMap<String, Place> {
    shared(content, "/world/global/moods/", |root, add| {
        root.each_value(&mut String::new(), &mut |path, text, line| {
            if path.ends_with("mood_name") {
                add(text, line);
            }
        });
    })
}

/// The step before a sound's own, in any of the tables.
pub fn sound_events(content: &Content) -> HashMap<String, Place> {
    shared(content, "/world/global/sounds/", |root, add| {
        root.each_value(&mut String::new(), &mut |path, _, line| {
            path.rsplit(':').nth(1).into_iter().for_each(|event| add(event, line));
        });
    })
}

/// Every line that defines the thing, then every one that names it.
pub fn marks_of(content: &Content, key: &Key) -> [Vec<(FileId, Mark)>; 2] {
    let sources = content.sources();
    let is_read = |&id: &FileId| sources.by_path(sources.path(id)) == Some(id);
    let (mut files, sought): (Vec<_>, _) = match key {
        // Ids are too many for the index.
        Key::Id(id) => {
            (sources.files().filter(|&id| is_in_a_map(sources, id)).collect(), format!("{id:x}"))
        }
        Key::Name(name) => (content.index().texts_naming(name).to_vec(), name.to_string()),
    };
    files.retain(|id| sources.kind(*id).is_text() && is_read(id));
    files.sort();
    files.dedup();
    let schema =
        files.iter().any(|&id| is_in_a_map(sources, id)).then(|| Schema::read(content)).flatten();
    let in_file = |&file: &FileId| {
        let at = Whereabouts::of(sources, file);
        let is_a_script = sources.kind(file) == Kind::Script;
        let bytes = (at.is_some() || is_a_script).then(|| sources.read(file).ok())??;
        let text = Some(text::decode(&bytes))
            .filter(|text| text.to_ascii_lowercase().contains(&sought))?;
        let mut facts = match at.filter(|_| !is_a_script) {
            Some(at) => Facts::of(content, schema.as_ref(), &at, &gas::read(&bytes).ok()?.root),
            None => Facts::of_script(&mentions::without_comments(&text)),
        };
        let doors = facts.doors.iter().map(|door| Mark {
            thing: Thing::Node,
            key: Key::Id(door.far[0]),
            line: door.line,
            role: "a door".into(),
        });
        facts.named.extend(doors.filter(|door| door.key == *key));
        Some((
            file,
            [facts.defined, facts.named]
                .map(|marks| Vec::from_iter(marks.into_iter().filter(|mark| mark.key == *key))),
        ))
    };
    let found: Vec<_> = files.par_iter().filter_map(in_file).collect();
    let [mut defined, named] = [0, 1].map(|side| {
        Vec::from_iter(
            found
                .iter()
                .flat_map(|(file, marks)| marks[side].iter().map(|mark| (*file, mark.clone()))),
        )
    });
    let is_in =
        |folder| files.iter().any(|&id| sources.path(id).to_ascii_lowercase().starts_with(folder));
    let tables = [
        (Thing::Mood, is_in("/world/global/moods/").then(|| moods(content))),
        (Thing::SoundEvent, is_in("/world/global/sounds/").then(|| sound_events(content))),
    ];
    for (thing, place) in
        tables.into_iter().filter_map(|(thing, table)| Some((thing, *table?.get(&sought)?)))
    {
        defined.push((
            place.file,
            Mark { thing, key: key.clone(), line: place.line.unwrap_or(1) as u32, role: "".into() },
        ));
    }
    [defined, named]
}
