//! What an evaluation leaves wrong. It keeps this once `unexplained` has worked it out.

use crate::scene::DrawKey;
use crate::units::UiRect;
use serde::Serialize;

/// A difference that no subset explains.
#[derive(Clone, Debug, Serialize)]
pub struct Region {
    pub rect: UiRect,
    pub pixels: usize,
    /// The draw that we show over most of it.
    pub over: Option<DrawKey>,
}

#[derive(Clone, Default)]
pub struct Unexplained {
    /// Draws that show in both pictures and look different, each with where.
    pub differing: Vec<Region>,
    pub regions: Vec<Region>,
    pub cursor: Option<UiRect>,
    /// Those that differ where the running game draws its own content.
    pub unjudged_pixels: usize,
    /// By cell: whether it is any of the above.
    pub is_wrong: Vec<bool>,
    /// By cell: whether it is in a region or a draw that differs; and whether it is the cursor or unjudged.
    pub is_reported: Vec<bool>,
    pub is_forgiven: Vec<bool>,
}
