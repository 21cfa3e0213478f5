//! Which panes there are.

use serde::{Deserialize, Serialize};

/// The names are stored in layouts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pane {
    Viewport,
    Archives,
    Objects,
    Inspector,
    Subsets,
    Bones,
    Curves,
    Atlas,
    Text,
    Draws,
    Changes,
    Why,
    Swaps,
    Interfaces,
    Reference,
    Match,
    Ruler,
    Sounds,
    Matcher,
    Timeline,
    Graph,
    Clips,
    Machine,
    Decoder,
    Audit,
    Receipts,
    Check,
    Problems,
}

impl Pane {
    /// In the order of the Panes menu.
    pub const ALL: &[Self] = &[
        Self::Viewport,
        Self::Archives,
        Self::Objects,
        Self::Inspector,
        Self::Subsets,
        Self::Bones,
        Self::Curves,
        Self::Atlas,
        Self::Text,
        Self::Draws,
        Self::Changes,
        Self::Why,
        Self::Swaps,
        Self::Interfaces,
        Self::Reference,
        Self::Match,
        Self::Ruler,
        Self::Sounds,
        Self::Matcher,
        Self::Timeline,
        Self::Graph,
        Self::Clips,
        Self::Machine,
        Self::Decoder,
        Self::Audit,
        Self::Receipts,
        Self::Check,
        Self::Problems,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Viewport => "Viewport",
            Self::Archives => "Archives",
            Self::Objects => "Objects",
            Self::Inspector => "Inspector",
            Self::Subsets => "Subsets",
            Self::Bones => "Bones",
            Self::Curves => "Curves",
            Self::Atlas => "Atlas",
            Self::Text => "Text",
            Self::Draws => "Draw order",
            Self::Changes => "Changes",
            Self::Why => "Why",
            Self::Interfaces => "2D layer",
            Self::Swaps => "Swaps",
            Self::Match => "Match",
            Self::Reference => "Reference",
            Self::Ruler => "Ruler",
            Self::Sounds => "Sounds",
            Self::Matcher => "Sound matcher",
            Self::Timeline => "Timeline",
            Self::Graph => "State graph",
            Self::Clips => "Clips",
            Self::Machine => "Machine",
            Self::Decoder => "State decoder",
            Self::Audit => "Audit",
            Self::Receipts => "Receipts",
            Self::Check => "Check",
            Self::Problems => "Problems",
        }
    }
}
