//! Working on a mod: finding, browsing, linting, painting and packing its files.

pub mod changes;
pub mod definition;
pub mod gallery;
pub mod lint;
mod outfit;
pub mod packing;
pub mod painting;
pub mod search;
mod unsearched;
pub mod uses;
pub mod wardrobe;
