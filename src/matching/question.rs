//! What a match is asked.

use crate::project::{Reference, View};

/// Which screen the screenshots show.
#[derive(Clone, Copy, PartialEq)]
pub enum Screen {
    AsViewed,
    /// The one at the end of the view's route, unless another is plainly nearer.
    Probably,
    Unknown,
}

pub struct Question {
    /// Its options and edits are what the changes are made to.
    pub view: View,
    pub screen: Screen,
    /// Screenshots and films.
    pub references: Vec<Reference>,
    /// The game's, in screenshot pixels, if it is known.
    pub frame_height: Option<f32>,
}
