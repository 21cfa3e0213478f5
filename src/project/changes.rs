//! Everything that the user has changed, one line each.

use super::overrides::{Hero, Overrides, Scope};
use super::view::View;
use crate::machine::file::{MachineFile, SoundPick};
use crate::scene::RenderOptions;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Unsaved,
    /// In the machine file.
    Saved,
    /// A way of looking, which no machine file holds.
    OfTheView,
}

#[derive(Clone, Debug, PartialEq)]
pub enum What {
    /// Holds this one change and nothing else.
    Override(Box<Overrides>),
    Scale,
    Lighting,
    DepthTest,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub place: String,
    pub words: String,
    pub standing: Standing,
    pub what: What,
}

struct List(Vec<Change>, Standing);

impl List {
    fn add(&mut self, place: impl ToString, words: String, fill: impl FnOnce(&mut Overrides)) {
        let mut alone = Overrides::default();
        fill(&mut alone);
        self.0.push(Change {
            place: place.to_string(),
            words,
            standing: self.1,
            what: What::Override(alone.into()),
        });
    }

    fn add_edits(&mut self, scope: &Scope, edits: Option<&crate::scene::edits::Edits>) {
        for (words, one) in edits.map(|edits| edits.singly()).unwrap_or_default() {
            self.add(scope, words, |alone| alone.edit(scope, |edits| *edits = one));
        }
    }

    fn add_clip_sounds<'a>(
        &mut self,
        picks: impl IntoIterator<Item = (&'a String, &'a SoundPick)>,
    ) {
        for (clip, pick) in picks {
            self.add(clip, sound_words(pick), |alone| {
                _ = alone.clip_sounds.insert(clip.clone(), pick.clone())
            });
        }
    }

    fn add_choices(&mut self, overrides: &Overrides) {
        for (row, pick) in &overrides.sounds {
            self.add(row, sound_words(pick), |alone| {
                _ = alone.sounds.insert(row.clone(), pick.clone())
            });
        }
        for (row, recorded) in &overrides.recorded {
            for (part, play) in &recorded.plays {
                self.add(row, format!("{part} plays {play} (from a recording)"), |alone| {
                    alone
                        .recorded
                        .entry(row.clone())
                        .or_default()
                        .plays
                        .insert(part.clone(), play.clone());
                });
            }
            if recorded.is_confirmed {
                self.add(row, "a recording confirms it".into(), |alone| {
                    alone.recorded.entry(row.clone()).or_default().is_confirmed = true;
                });
            }
        }
        for (row, name) in &overrides.names {
            self.add(row, format!("call it {name}"), |alone| {
                _ = alone.names.insert(row.clone(), name.clone())
            });
        }
        for (name, choice) in &overrides.variants {
            self.add("the menu", format!("{name} = {choice}"), |alone| {
                _ = alone.variants.insert(name.clone(), choice.clone())
            });
        }
    }

    fn add_options(&mut self, options: &RenderOptions, file: &MachineFile) {
        let saved = &file.projection;
        let switch = |on| if on { "on" } else { "off" };
        let scale = options.scale.unwrap_or(saved.scale);
        for (differs, words, what) in [
            (
                (scale - saved.scale).abs() > 0.001,
                format!("scale {scale:.2} px per unit"),
                What::Scale,
            ),
            (options.lit != saved.lit, format!("lights {}", switch(options.lit)), What::Lighting),
            (
                options.depth != saved.depth,
                format!("depth test {}", switch(options.depth)),
                What::DepthTest,
            ),
        ] {
            if differs {
                self.0.push(Change { place: "the menu".into(), words, standing: self.1, what });
            }
        }
    }

    fn add_ways_of_looking(&mut self, overrides: &Overrides) {
        for key in &overrides.solo {
            self.add("the view", format!("solo {key}"), |alone| _ = alone.solo.insert(key.clone()));
        }
        if let Some(count) = overrides.paint_up_to {
            self.add("the view", format!("paint only {count} draws"), |alone| {
                alone.paint_up_to = Some(count)
            });
        }
        if let Some(name) = overrides.hero.as_ref().map(Hero::name) {
            self.add("the view", format!("{name} as the hero"), |alone| {
                alone.hero.clone_from(&overrides.hero)
            });
        }
    }
}

fn sound_words(pick: &SoundPick) -> String {
    format!("play {} at {}", pick.name, pick.shift)
}

/// What saving would write.
pub fn unsaved(file: &MachineFile, view: &View) -> Vec<Change> {
    let overrides = &view.overrides;
    let mut list = List(Vec::new(), Standing::Unsaved);
    for (scope, edits) in overrides.scoped() {
        list.add_edits(&scope, Some(edits));
    }
    list.add_clip_sounds(&overrides.clip_sounds);
    list.add_choices(overrides);
    list.add_options(view.menu_options(), file);
    list.0
}

/// The unsaved first.
pub fn all(file: &MachineFile, view: &View) -> Vec<Change> {
    let mut list = List(unsaved(file, view), Standing::OfTheView);
    list.add_ways_of_looking(&view.overrides);
    list.1 = Standing::Saved;
    for scope in [Scope::Everywhere].into_iter().chain(Overrides::default().scopes_with(file)) {
        list.add_edits(&scope, scope.saved_in(file));
    }
    list.add_clip_sounds(&file.clip_sounds);
    list.0
}

/// Takes a change that is not saved out of the view.
pub fn revert(what: &What, file: &MachineFile, view: &mut View) {
    match what {
        What::Override(one) => view.overrides.remove(one),
        What::Scale => view.menu_options_mut().scale = None,
        What::Lighting => view.menu_options_mut().lit = file.projection.lit,
        What::DepthTest => view.menu_options_mut().depth = file.projection.depth,
    }
}
