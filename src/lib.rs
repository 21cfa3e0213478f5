//! Siegescope inspects Dungeon Siege's archives, rigs and 3D main menu.
//!
//! The stable interface is the command line and its JSON. `docs/architecture.md` maps the modules.

mod audio;
mod cli;
mod content;
mod demo;
mod disk;
mod formats;
mod importing;
mod inspect;
mod interface;
mod machine;
mod matching;
mod modding;
mod object;
mod opening;
mod porting;
mod project;
mod render;
mod rig;
mod scene;
mod survey;

mod sources;
#[cfg(test)]
mod tests;
mod units;
mod workbench;

/// Runs the program on the process's arguments. Call it from the main thread.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
