//! Which sound goes with which chore. No file says, so this goes by what the names mean.

use super::Content;
use super::template::Template;
use super::templates::Wave;
use crate::formats::Kind;
use crate::formats::gas::Document;

const SOUND_TABLE: &str = "/world/global/sounds/sounddb.gas";

fn events_of(chore: &str) -> &'static [&'static str] {
    match chore {
        "chore_die" => &["die"],
        "chore_attack" => &["attack"],
        "chore_magic" => &["cast"],
        "chore_open" => &["door_open", "chest_open"],
        "chore_close" => &["door_close"],
        _ => &[],
    }
}

impl Content {
    /// What the game's table has for an event: by the object's material, or else for everything.
    fn stock_sounds(&self, template: &Template, event: &str) -> Option<Vec<String>> {
        let table = self.library.load::<Document>(self.sources().by_path(SOUND_TABLE)?).ok()?;
        let material = template.value("aspect:material").map(|value| value.text.as_str());
        let material =
            material.filter(|name| !name.is_empty() && !name.eq_ignore_ascii_case("generic"));
        let paths = material
            .map(|name| vec!["sounddb", name, "generic", event])
            .into_iter()
            .chain([vec!["global_voice", event]]);
        let names = |path: Vec<&str>| -> Vec<String> {
            let entries = table.root.entries(&path).into_iter();
            entries
                .filter(|(key, name)| *key == "*" && !name.is_empty())
                .map(|entry| entry.1.into())
                .collect()
        };
        paths.map(names).find(|names| !names.is_empty())
    }

    /// The sound that starts with a chore. Where the game would pick at random, the first that exists.
    pub fn sound_of_chore(&self, template: &Template, chore: &str) -> Option<Wave> {
        let voice = template.voice();
        events_of(chore).iter().find_map(|&event| {
            let of_event: Vec<_> = voice
                .iter()
                .filter(|line| line.0 == event)
                .map(|line| line.1.text.clone())
                .collect();
            let names =
                if of_event.is_empty() { self.stock_sounds(template, event)? } else { of_event };
            let mut waves = names.iter().map(|name| self.templates.wave(name));
            waves.find(|wave| self.locate(Kind::Sound, &wave.name).is_some())
        })
    }
}
