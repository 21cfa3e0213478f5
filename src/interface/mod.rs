//! The game's 2D layer: interface files, their widgets, and the draws that paint them.
//!
//! Everything is in the 800×600 frame. `docs/interfaces.md` says which rules are guesses.

mod brush;
mod controls;
mod file;
mod font;
mod layer;
mod settings;
mod style;
mod ui_assets;
mod widget;

pub use file::Interface;
pub use layer::{Layer, Pointer, retexture};
pub use settings::{Entered, Pages, Settings};
pub use ui_assets::UiAssets;
pub use widget::{Widget, smallest_at, widget_at};
