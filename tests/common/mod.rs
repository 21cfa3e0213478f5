//! Runs the real program, with no display and nothing of the user's.

use serde_json::Value;
use std::path::Path;
use std::process::{Command, Output};

pub fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_siegescope"));
    command
        .args(args)
        .current_dir(folder)
        .env("HOME", folder)
        .env("SIEGESCOPE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("home"));
    command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("SIEGESCOPE_GAME")
        .env_remove("WINEPREFIX");
    command
}

/// Asserts the exit code.
pub fn run(folder: &Path, code: i32, args: &[&str]) -> Output {
    let output = command(folder, args).output().unwrap();
    assert_eq!(
        output.status.code(),
        Some(code),
        "{args:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    output
}

pub fn json(folder: &Path, code: i32, args: &[&str]) -> Value {
    serde_json::from_slice(&run(folder, code, &[args, &["--json"]].concat()).stdout).unwrap()
}
