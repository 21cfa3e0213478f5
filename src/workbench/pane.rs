//! Which panes there are.

use serde::{Deserialize, Serialize};

/// The names are stored in layouts. One that a released layout has for an earlier pane opens its heir.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pane {
    Viewport,
    Archives,
    #[serde(alias = "gallery")]
    Objects,
    Inspector,
    Uses,
    Subsets,
    Bones,
    Curves,
    Atlas,
    Text,
    Search,
    Draws,
    Changes,
    Why,
    Swaps,
    Interfaces,
    #[serde(alias = "match")]
    Reference,
    Ruler,
    #[serde(alias = "matcher", alias = "clips")]
    Sounds,
    Timeline,
    #[serde(alias = "machine", alias = "decoder")]
    Graph,
    Receipts,
    Port,
    #[serde(alias = "check", alias = "lint", alias = "audit")]
    Problems,
}

impl Pane {
    /// Every pane, under its heading in the Panes menu.
    pub const GROUPS: [(&str, &[Self]); 6] = [
        (
            "Picture",
            &[
                Self::Viewport,
                Self::Draws,
                Self::Why,
                Self::Swaps,
                Self::Atlas,
                Self::Interfaces,
                Self::Changes,
            ],
        ),
        (
            "Bones and sounds",
            &[Self::Subsets, Self::Bones, Self::Curves, Self::Timeline, Self::Sounds],
        ),
        ("Screenshots and recordings", &[Self::Reference, Self::Ruler]),
        ("The menu", &[Self::Graph, Self::Receipts, Self::Port]),
        ("Files", &[Self::Archives, Self::Text, Self::Search, Self::Problems]),
        ("Objects and mods", &[Self::Objects, Self::Inspector, Self::Uses]),
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::GROUPS.into_iter().flat_map(|(_, panes)| panes).copied()
    }

    pub fn about(self) -> &'static str {
        match self {
            Self::Viewport => "The picture",
            Self::Archives => "Every file in the open tanks and folders",
            Self::Objects => "Templates, meshes and textures, as a list or as pictures",
            Self::Inspector => "Where each of a template's values comes from",
            Self::Uses => "What uses a file, and what it uses",
            Self::Subsets => "Which bones own which subset",
            Self::Bones => "A mesh's skeleton, as it is posed now",
            Self::Curves => "How the selected bones move",
            Self::Atlas => "A texture, and the UVs on it",
            Self::Text => "A GAS file or a script",
            Self::Search => "Search all GAS files and scripts",
            Self::Draws => "What is painted, first to last",
            Self::Changes => "Everything that you have changed",
            Self::Why => "Why a part or a pixel shows, or does not",
            Self::Swaps => "Which texture a subset wears, and why",
            Self::Interfaces => "The lists, text and dialogs over the menu",
            Self::Reference => {
                "Lay a screenshot or a film over the picture, and find the changes that it calls for"
            }
            Self::Ruler => "Measure the picture",
            Self::Sounds => "Hear sounds against clips, and see which fits",
            Self::Timeline => "The clips, sounds and lights on the clock",
            Self::Graph => "The menu's screens and transitions, its codes, and its machine file",
            Self::Receipts => "Numbers that you pinned, checked again",
            Self::Port => "Export the menu for your engine, and test that engine",
            Self::Problems => "What is wrong with a mod, a file or the menu; and Pack",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Viewport => "Viewport",
            Self::Archives => "Archives",
            Self::Objects => "Objects",
            Self::Uses => "Uses",
            Self::Inspector => "Inspector",
            Self::Subsets => "Subsets",
            Self::Bones => "Bones",
            Self::Curves => "Curves",
            Self::Atlas => "Atlas",
            Self::Search => "Search",
            Self::Text => "Text",
            Self::Draws => "Draw order",
            Self::Changes => "Changes",
            Self::Why => "Why",
            Self::Interfaces => "2D layer",
            Self::Swaps => "Swaps",
            Self::Reference => "Reference",
            Self::Ruler => "Ruler",
            Self::Sounds => "Sounds",
            Self::Timeline => "Timeline",
            Self::Graph => "State graph",
            Self::Receipts => "Receipts",
            Self::Port => "Port",
            Self::Problems => "Problems",
        }
    }
}
