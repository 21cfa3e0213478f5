//! What is to be painted, and a painter. Nothing here knows the menu, or finds or reads a file.

pub mod aids;
pub mod camera;
pub mod changed;
pub mod draw;
pub mod edits;
pub mod fragment;
mod frame;
pub mod key;
pub mod lens;
pub mod notation;
pub mod place;
pub mod raster;
pub mod sampling;
mod triangle;

pub use camera::RenderOptions;
pub use draw::{Basis, Draw, Geometry, Hidden, Material};
pub use frame::Frame;
pub use key::{DrawKey, PartKey};
