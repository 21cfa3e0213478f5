//! Starts the program, measures it, and prints a row of the table.

use std::process::{Command, Stdio};
use std::time::Instant;

const PROGRAM: &str = env!("CARGO_BIN_EXE_siegescope");
/// What most rows are measured against.
pub const MENU: &str = "siegescope shot mm --demo -o a.png";

/// Words separated by spaces; `siegescope` stands for the program just built.
pub fn command(line: &str) -> Command {
    let mut words = line.split(' ').map(|word| if word == "siegescope" { PROGRAM } else { word });
    let mut command = Command::new(words.next().unwrap());
    command.args(words).env("SIEGESCOPE_HOME", "home").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn output(line: &str) -> String {
    let output = command(line).output().unwrap_or_else(|error| panic!("{line}: {error}"));
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

pub fn seconds(line: &str) -> f64 {
    let start = Instant::now();
    let status = command(line).stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    // 1 only says that a comparison found a difference.
    assert!(matches!(status.code(), Some(0 | 1)), "{line}: {status}");
    start.elapsed().as_secs_f64()
}

pub fn megabytes(line: &str) -> f64 {
    seconds(&format!("time -q -f %M -o memory.txt {line}"));
    std::fs::read_to_string("memory.txt").unwrap().trim().parse::<f64>().unwrap() / 1024.0
}

pub fn remove(path: &str) {
    _ = std::fs::remove_dir_all(path);
}

/// The medians of two things measured turn about, so that both meet the same conditions.
pub fn medians(
    rounds: usize,
    mut ours: impl FnMut() -> f64,
    mut theirs: impl FnMut() -> f64,
) -> [f64; 2] {
    let samples: Vec<_> = (0..rounds).map(|_| [ours(), theirs()]).collect();
    [0, 1].map(|side| median(samples.iter().map(|pair| pair[side])))
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn timed(ours: &str, theirs: &str) -> [f64; 2] {
    medians(11, || seconds(ours), || seconds(theirs))
}

/// A negative target is a least ratio.
pub fn report(work: &str, [ours, theirs]: [f64; 2], unit: &str, target: f64) {
    let ratio = ours / theirs;
    let sign = if target < 0.0 { "≥" } else { "≤" };
    let verdict = if ratio * target.signum() <= target { "" } else { ", **missed**" };
    let figure =
        |value: f64| format!("{value:.*}", (2 - value.log10().floor() as i32).max(0) as usize);
    println!(
        "| {work} | {} {unit} | {} {unit} | {} | {sign} {}{verdict} |",
        figure(ours),
        figure(theirs),
        figure(ratio),
        target.abs()
    );
}
