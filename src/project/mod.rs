//! The user's work and its files, and the stage on which a view becomes a Frame.

pub mod changes;
pub mod idle;
pub mod machine_edits;
mod overrides;
mod reference;
mod selection;
mod stage;
mod stored_view;
mod view;
mod view_file;

pub use overrides::{Hero, Overrides, Scope};
pub use reference::{Overlay, Reference};
pub use selection::Selection;
pub use stage::{Plan, Stage};
pub use view::{Pointing, Scrub, Sheet, Shown, View};
pub use view_file::ViewFile;
