//! Questions about the whole menu: its states, clips and sounds, what is unused, and receipts.

pub mod audit;
pub mod audition;
pub mod catalogue;
pub mod decoder;
pub mod receipts;
pub mod sound_ranking;
