//! What a machine file says about the 2D layer, and which of its pages are open.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The folder below which interface files lie.
    pub folder: String,
    pub fonts: String,
    pub controls: String,
    pub help: String,
    /// Groups that the program hides when their file opens.
    pub hidden_groups: Vec<String>,
    /// Stand in for the rows that the program puts in a list.
    pub sample_rows: Vec<String>,
    pub links: Vec<Link>,
}

/// What a notification does to the open pages. No game file says, so each is a guess.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Link {
    pub on: Vec<String>,
    /// Takes the place of what is open, bottom first. An empty list closes all.
    pub open: Option<Vec<String>>,
    pub show: Vec<String>,
    pub hide: Vec<String>,
}

/// The interface files that are open besides a screen's own, and the groups that were switched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pages {
    /// Bottom first: bare names, or paths in the sources.
    pub open: Vec<String>,
    /// By lower-case name, whether it shows.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub groups: BTreeMap<String, bool>,
    #[serde(skip_serializing_if = "crate::disk::is_default")]
    pub entered: Entered,
}

/// What a player has done to the widgets that are shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entered {
    /// By the name of an edit box.
    pub texts: BTreeMap<String, String>,
    /// By the name of a list: its chosen row.
    pub rows: BTreeMap<String, usize>,
    /// In degrees.
    pub hero_turn: f32,
}

impl Settings {
    pub fn link(&self, notifies: &[String]) -> Option<&Link> {
        let listens = |on: &String| notifies.iter().any(|notify| notify.eq_ignore_ascii_case(on));
        self.links.iter().find(|link| link.on.iter().any(listens))
    }

    pub fn shows_group(&self, pages: &Pages, group: &str) -> bool {
        let starts_hidden =
            self.hidden_groups.iter().any(|hidden| hidden.eq_ignore_ascii_case(group));
        pages.groups.get(group).copied().unwrap_or(!starts_hidden)
    }
}

impl Pages {
    pub fn of(name: &str) -> Self {
        Self { open: vec![name.into()], ..Self::default() }
    }

    pub fn after(&self, link: &Link) -> Self {
        let mut pages =
            link.open.clone().map_or_else(|| self.clone(), |open| Self { open, ..Self::default() });
        for (groups, shows) in [(&link.hide, false), (&link.show, true)] {
            pages.groups.extend(groups.iter().map(|group| (group.to_ascii_lowercase(), shows)));
        }
        pages
    }
}
