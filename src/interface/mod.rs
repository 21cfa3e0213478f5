//! The game's 2D layer: interface files, their widgets, and the draws that paint them.
//!
//! Everything is in the 800×600 frame. `docs/interfaces.md` says which rules are guesses.

mod brush;
mod controls;
mod file;
mod font;
mod kit;
mod layer;
mod settings;
mod style;
mod widget;

pub use file::Interface;
pub use kit::Kit;
pub use layer::{Layer, Pointer, retexture};
pub use settings::{Pages, Settings};
pub use widget::{Widget, smallest_at, widget_at};
