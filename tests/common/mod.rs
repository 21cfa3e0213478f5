//! Runs the real program, with no display and nothing of the user's.

#![allow(dead_code, reason = "each test program uses its own share of this")]

use serde_json::Value;
use std::path::Path;
use std::process::{Command, Output};

pub fn command(folder: &Path, args: &[&str]) -> Command {
    // Another build may stand in, such as the Windows one under Wine.
    let other = std::env::var_os("SIEGESCOPE_PROGRAM");
    let mut command = Command::new(other.unwrap_or(env!("CARGO_BIN_EXE_siegescope").into()));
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

/// Ours may hold more keys, but no more items.
pub fn assert_holds(ours: &Value, wanted: &Value, place: &str) {
    match wanted {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(key, value)| assert_holds(&ours[key], value, &format!("{place}.{key}"))),
        Value::Array(items) => {
            assert_eq!(ours.as_array().map(Vec::len), Some(items.len()), "{place}");
            items.iter().enumerate().for_each(|(index, item)| {
                assert_holds(&ours[index], item, &format!("{place}[{index}]"))
            });
        }
        Value::Number(number) => assert!(
            (ours.as_f64().unwrap_or(f64::NAN) - number.as_f64().unwrap()).abs() <= 0.001,
            "{place}: {ours} is not {number}"
        ),
        _ => assert_eq!(ours, wanted, "{place}"),
    }
}
