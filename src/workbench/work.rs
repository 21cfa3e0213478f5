//! The files that keep each window's work in progress. They are views, one to a window.

use super::settings::read_or_set_aside;
use crate::disk;
use crate::project::{Overrides, ViewFile};
use anyhow::Result;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// The view that the last window quit on, for scripts to read. Version 1 kept nothing else.
pub const LAST_VIEW: &str = "last-view.toml";

/// One window's file. No other window takes it until this one has gone, however it went.
pub struct Slot {
    pub path: PathBuf,
    _lock: Option<File>,
}

fn folder(home: &Path) -> PathBuf {
    home.join("work")
}

/// Every kept file, newest first.
pub fn files(home: &Path) -> Vec<PathBuf> {
    let entries = folder(home).read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
        .collect();
    paths.sort_by_cached_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|file| file.modified()).ok())
    });
    paths
}

/// Whether losing it would lose more than where the user was looking.
pub fn is_worth_keeping(file: &ViewFile) -> bool {
    let look = file.view.menu_look();
    file.view.overrides != Overrides::default() || look.scale.is_some() || look.lit || look.depth
}

/// Keeps work that is about to be replaced by other work. The same work is kept only once.
pub fn put_by(home: &Path, file: ViewFile) -> Result<()> {
    let content = disk::to_toml(&file.view.overrides)? + &disk::to_toml(file.view.menu_look())?;
    file.save(
        &folder(home).join(format!("earlier-{:08x}.toml", crc32fast::hash(content.as_bytes()))),
    )
}

impl Slot {
    /// None if a window has it. Where locks do not work, it is taken to be free.
    fn take(path: PathBuf) -> Option<Self> {
        let lock = File::create(path.with_extension("lock")).ok();
        let is_held = lock
            .as_ref()
            .is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)));
        (!is_held).then_some(Self { path, _lock: lock })
    }

    /// The slot of the window that was used last and is gone, or else an empty one.
    pub fn claim(home: &Path) -> Self {
        let _turn = disk::wait_for_turn(home);
        _ = fs::create_dir_all(folder(home));
        let of_windows =
            files(home).into_iter().filter(|path| disk::file_name(path).starts_with("window-"));
        let mut free = of_windows.filter_map(Self::take);
        let newest = free.next();
        for older in free
            .filter(|slot| ViewFile::load(&slot.path).is_ok_and(|file| !is_worth_keeping(&file)))
        {
            _ = fs::remove_file(&older.path);
        }
        let mut unused = (1..)
            .map(|number| folder(home).join(format!("window-{number}.toml")))
            .filter(|path| !path.exists());
        newest.or_else(|| unused.find_map(Self::take)).expect("the numbers never run out")
    }

    /// What was kept here, if anything was.
    pub fn read(&self, home: &Path) -> Result<Option<ViewFile>> {
        let path = if files(home).is_empty() { &home.join(LAST_VIEW) } else { &self.path };
        read_or_set_aside(path, |path| ViewFile::load(path).map(Some))
    }
}
