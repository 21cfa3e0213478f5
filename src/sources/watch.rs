//! Tells when watched files or folders have changed and then gone quiet.

use crate::disk;
use anyhow::Result;
use notify::{RecursiveMode, Watcher};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

/// A tank is written in many pieces; wait for the last.
const QUIET: Duration = Duration::from_millis(250);

/// Watches until dropped.
pub struct Watch {
    _watcher: notify::RecommendedWatcher,
}

pub fn watch(paths: &[PathBuf], changed: impl Fn() + Send + 'static) -> Result<Watch> {
    let paths: Vec<_> = paths
        .iter()
        .map(|path| path.canonicalize().unwrap_or_else(|_| disk::absolute(path)))
        .collect();
    let (sender, events) = mpsc::channel();
    let ours = paths.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Our own reads show up as accesses, and hidden files are not sources.
        let matters = |path: &PathBuf| {
            let hidden = |inside: &std::path::Path| {
                inside.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
            };
            ours.iter().any(|root| path.strip_prefix(root).is_ok_and(|inside| !hidden(inside)))
        };
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(matters)) {
            _ = sender.send(());
        }
    })?;
    for path in paths.iter().filter(|path| disk::folder_of(path).exists()) {
        if path.is_dir() {
            watcher.watch(path, RecursiveMode::Recursive)?;
        } else {
            // Editors save by renaming over the file, which only its folder sees.
            watcher.watch(disk::folder_of(path), RecursiveMode::NonRecursive)?;
        }
    }
    std::thread::spawn(move || {
        while events.recv().is_ok() {
            while events.recv_timeout(QUIET).is_ok() {}
            changed();
        }
    });
    Ok(Watch { _watcher: watcher })
}
