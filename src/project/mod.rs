//! The user's work and its files, and the builder that turns a view into a Frame.

pub mod cancelling;
pub mod changes;
mod frame_builder;
pub mod ineffective_edits;
pub mod machine_edits;
mod overrides;
mod reference;
mod selection;
mod stored_view;
mod view;
mod view_file;

pub use frame_builder::{FrameBuilder, Plan};
pub use overrides::{Hero, Overrides, Scope};
pub use reference::{Overlay, Reference};
pub use selection::Selection;
pub use view::{MouseState, Scrub, Shown, UiState, View};
pub use view_file::{Switches, ViewFile};
