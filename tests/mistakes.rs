//! One small case for each way that the command line once misled or crashed.

mod common;

use common::{json, run};
use std::fs;
use std::path::Path;

fn stderr(folder: &Path, code: i32, line: &str) -> String {
    let words: Vec<_> = line.split(' ').collect();
    String::from_utf8(run(folder, code, &words).stderr).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_may_have_a_name_that_is_not_unicode() {
    use std::os::unix::ffi::OsStrExt;
    let dir = tempfile::tempdir().unwrap();
    let name = std::ffi::OsStr::from_bytes(b"\xfc.png");
    let status = common::command(dir.path(), &["shot", "mm", "--demo", "-o"])
        .arg(name)
        .output()
        .unwrap()
        .status;
    assert!(status.success() && dir.path().join(name).is_file());
}

#[test]
fn options_that_are_ignored_are_warned_of() {
    let dir = tempfile::tempdir().unwrap();
    assert!(stderr(dir.path(), 0, "--demo --machine mine.toml frame mm").contains("after it"));
    assert!(!stderr(dir.path(), 0, "--demo frame mm").contains("after it"));
}

#[test]
fn a_fit_that_measured_nothing_says_so() {
    let dir = tempfile::tempdir().unwrap();
    stderr(dir.path(), 0, "shot mm --demo -o mm.png");
    let said = stderr(dir.path(), 2, "compare mm mm.png --fit --demo --ignore 0,0,800,600");
    assert!(said.contains("nothing was compared"), "{said}");
    let matched = json(dir.path(), 1, &["match", "mm.png", "--demo", "--ignore", "0,0,800,600"]);
    assert!(matched["left_out"][0]["why"].as_str().unwrap().contains("nothing was compared"));
    let said = stderr(dir.path(), 2, "compare mm mm.png --fit --demo --frame-height 1");
    assert!(said.contains("--frame-height"), "{said}");
}

#[test]
fn a_picture_that_could_be_a_texture_is_not_called_damaged() {
    let dir = tempfile::tempdir().unwrap();
    stderr(dir.path(), 0, "shot mm --demo --size 64x64 -o square.png");
    assert_eq!(json(dir.path(), 0, &["check", "square.png"])["files"][0]["damaged"], false);
}

#[test]
fn edits_of_every_screen_that_do_nothing_are_warned_of() {
    let dir = tempfile::tempdir().unwrap();
    let stock = include_str!("../layouts/machine.toml");
    fs::write(dir.path().join("mine.toml"), format!("edits.hide = [\"leftsid:0\"]\n{stock}"))
        .unwrap();
    let said = stderr(dir.path(), 0, "frame mm --demo --machine mine.toml");
    assert!(said.contains("line 1: the edit of leftsid:0 on every screen does nothing"), "{said}");
}
