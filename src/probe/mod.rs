//! Questions about a Frame or a machine. Every answer is plain data, shared by panes and the CLI.

pub mod advice;
pub mod audit;
pub mod audition;

pub mod catalogue;
pub mod compare;
pub mod decoder;
pub mod definition;
pub mod fit;
pub mod gallery;
pub mod identify;
pub mod judge;
pub mod jumps;
pub mod lint;
pub mod pixel;
pub mod sound_ranking;

pub mod receipts;
pub mod ruler;
pub mod screenshot;
pub mod search;
pub mod tables;
pub mod uses;
pub mod verdict;
