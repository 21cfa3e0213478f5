//! Questions about one Frame. Every answer is plain data, shared by the panes and the commands.

pub mod absent;
pub mod advice;
pub mod jumps;
pub mod pixel;
pub mod ruler;
pub mod tables;
pub mod texels;
pub mod verdict;
