//! Carrying the menu or an object to other programs, and checking what they make of it.

pub mod bundle;
pub mod conform;
pub mod export;
