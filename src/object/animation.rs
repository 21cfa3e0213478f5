//! What an object is doing, and which clip that comes to.

use crate::content::Content;
use crate::content::template::{ChoreClip, Template, chore_word};
use crate::formats::Kind;
use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnimationChoice {
    /// A template's first chore. A mesh alone has none, and rests.
    #[default]
    Idle,
    Rest,
    Chore(ChoreChoice),
    /// Any clip: a bare name, or a path in the sources.
    Clip(String),
}

/// Narrows a template's clips. The first that is left and exists is played.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChoreChoice {
    /// With or without `chore_`. The template's first chore, if none.
    pub name: Option<String>,
    pub stance: Option<u32>,
    pub clip: Option<String>,
}

impl ChoreChoice {
    pub fn of(clip: &ChoreClip) -> Self {
        Self { name: Some(clip.chore.clone()), stance: clip.stance, clip: Some(clip.name.clone()) }
    }

    fn refusal(&self, template: &Template, clips: &[ChoreClip]) -> Result<()> {
        let name = template.name();
        let listed = |words: BTreeSet<String>| {
            if words.is_empty() { "none".into() } else { Vec::from_iter(words).join(", ") }
        };
        let of_chore: Vec<_> = clips
            .iter()
            .filter(|clip| self.name.as_ref().is_none_or(|chore| is_of(clip, chore)))
            .collect();
        if let Some(chore) = self.name.as_ref().filter(|_| of_chore.is_empty()) {
            let chores = listed(clips.iter().map(|clip| chore_word(&clip.chore).into()).collect());
            bail!("{name} has no chore {chore} with clips; it has {chores}");
        }
        if let Some(stance) = self.stance.filter(|_| !of_chore.iter().any(|clip| self.allows(clip)))
        {
            let stances =
                listed(of_chore.iter().filter_map(|clip| Some(clip.stance?.to_string())).collect());
            bail!("{name} has no such clip in stance {stance}; its stances there are {stances}");
        }
        Ok(())
    }

    pub fn leaves(&self, clip: &ChoreClip) -> bool {
        self.name.as_ref().is_none_or(|chore| is_of(clip, chore)) && self.allows(clip)
    }

    /// A clip with no stance serves in all of them.
    fn allows(&self, clip: &ChoreClip) -> bool {
        self.stance.zip(clip.stance).is_none_or(|(wanted, actual)| wanted == actual)
            && self.clip.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(&clip.name))
    }

    /// None if the template has no clip to start with. It may name a file that is missing.
    /// `held` is the stance of what it holds, which is preferred.
    pub(super) fn pick(
        &self,
        content: &Content,
        template: &Template,
        held: u32,
    ) -> Result<Option<ChoreClip>> {
        let clips = template.clips();
        self.refusal(template, &clips)?;
        let initial = template.value("body:initial_chore").map(|value| value.text.as_str());
        let chores = match &self.name {
            Some(chore) => vec![chore.as_str()],
            None => initial.into_iter().chain(["chore_default"]).collect(),
        };
        let is_missing = |clip: &ChoreClip| content.locate(Kind::Clip, &clip.name).is_none();
        let best_of = |chore: &&str| {
            let left = clips.iter().filter(|clip| is_of(clip, chore) && self.allows(clip));
            left.min_by_key(|clip| (is_missing(clip), clip.stance.is_some_and(|own| own != held)))
        };
        let picked = chores.iter().filter_map(best_of).min_by_key(|clip| is_missing(clip));
        // A stance that only another chore has is shown in that chore.
        Ok(picked
            .or_else(|| clips.iter().find(|clip| self.stance.is_some() && self.leaves(clip)))
            .cloned())
    }
}

fn is_of(clip: &ChoreClip, chore: &str) -> bool {
    chore_word(&clip.chore) == chore_word(&chore.to_ascii_lowercase())
}
