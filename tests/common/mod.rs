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

/// For another reader's answers, which are rounded. Ours may hold more keys, but no more items.
pub fn assert_holds(ours: &Value, wanted: &Value, place: &str) {
    assert_alike(ours, wanted, place, false);
}

/// For our own answers: every key counts, and a small number has as little room as it is small.
pub fn assert_is(ours: &Value, wanted: &Value, place: &str) {
    assert_alike(ours, wanted, place, true);
}

fn assert_alike(ours: &Value, wanted: &Value, place: &str, is_exact: bool) {
    match wanted {
        Value::Object(fields) => {
            let mut keys = ours.as_object().into_iter().flat_map(|ours| ours.keys());
            let new = keys.find(|key| is_exact && !fields.contains_key(*key));
            assert_eq!(new, None, "{place} has a key that is not pinned");
            for (key, value) in fields {
                assert!(!is_exact || ours.get(key).is_some(), "{place} has lost {key}");
                assert_alike(&ours[key], value, &format!("{place}.{key}"), is_exact);
            }
        }
        Value::Array(items) => {
            assert_eq!(ours.as_array().map(Vec::len), Some(items.len()), "{place}");
            for (index, item) in items.iter().enumerate() {
                assert_alike(&ours[index], item, &format!("{place}[{index}]"), is_exact);
            }
        }
        Value::Number(number) => {
            let number = number.as_f64().unwrap();
            let room = if is_exact { (number.abs() / 20.0).clamp(2e-6, 0.001) } else { 0.001 };
            let gap = (ours.as_f64().unwrap_or(f64::NAN) - number).abs();
            assert!(gap <= room, "{place}: {ours} is not {number}");
        }
        _ => assert_eq!(ours, wanted, "{place}"),
    }
}
