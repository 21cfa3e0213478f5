//! Working on a mod: finding, browsing, linting, painting and packing its files.

pub mod changes;
pub mod definition;
pub mod diff;
pub mod gallery;
pub mod lint;
pub mod other_version;
mod outfit;
pub mod packing;
pub mod painting;
mod release;
pub mod search;
mod the_mod;
mod unsearched;
pub mod uses;
pub mod wardrobe;
pub mod writing;

pub use release::{MOD_PRIORITY, Release};
pub use the_mod::{Mod, Standing, name_of};
