//! The files that keep each window's work in progress. They are views, one to a window.

use super::settings::read_or_set_aside;
use crate::disk;
use crate::machine::art;
use crate::project::{Overrides, Switches, ViewFile};
use crate::sources::stem;
use anyhow::Result;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

/// All that version 1 kept of a window.
const LAST_VIEW: &str = "last-view.toml";

/// Whose edits they are. They never follow to another game or another machine file.
#[derive(Clone, Debug, Default)]
pub struct Owner {
    /// None until a menu has been open.
    pub game: Option<String>,
    /// None for the built-in one.
    pub machine: Option<PathBuf>,
}

impl Owner {
    pub fn of(file: &ViewFile) -> Self {
        // Before version 6, only the demo can be told from the sources.
        let is_the_demo = file.sources.demo && file.sources.paths.is_empty();
        let game = file.game.clone().or(is_the_demo.then(|| art::DEMO.into()));
        Self { game, machine: file.machine.clone() }
    }

    pub fn has_another_game_than(&self, other: &Self) -> bool {
        self.game.as_ref().zip(other.game.as_ref()).is_some_and(|(ours, theirs)| ours != theirs)
    }

    pub fn is(&self, other: &Self) -> bool {
        let both = self.machine.as_deref().zip(other.machine.as_deref());
        !self.has_another_game_than(other)
            && (self.machine == other.machine
                || both.is_some_and(|(a, b)| disk::is_same_file(a, b)))
    }
}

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
    let options = file.view.menu_options();
    let switches = Switches { lit: options.lit, depth: options.depth };
    file.view.overrides != Overrides::default()
        || options.scale.is_some()
        || switches != file.baseline.unwrap_or_default()
}

/// Keeps work that is about to be replaced by other work. The same work is kept only once.
pub fn stash(home: &Path, file: ViewFile) -> Result<()> {
    let content = disk::to_toml(&file.view.overrides)? + &disk::to_toml(file.view.menu_options())?;
    file.save(
        &folder(home).join(format!("earlier-{:08x}.toml", crc32fast::hash(content.as_bytes()))),
    )
}

/// Where an owner's unsaved edits wait while another is open.
fn shelf_of(home: &Path, owner: &Owner) -> PathBuf {
    let path = owner
        .machine
        .as_deref()
        .map(|path| path.canonicalize().unwrap_or_else(|_| disk::absolute(path)));
    let name = path
        .as_deref()
        .map_or("built-in".into(), |path| disk::plain_name(stem(&disk::file_name(path))));
    let mut key = path.unwrap_or_default().into_os_string();
    key.push(owner.game.as_deref().unwrap_or_default());
    let hash = crc32fast::hash(key.as_encoded_bytes());
    folder(home).join(format!("for-{name:.40}-{hash:08x}.toml"))
}

/// For a shelved file that the user has opened by hand, which must not come back a second time.
pub fn note_opened(home: &Path, path: &Path, file: &ViewFile) -> Result<()> {
    let owner = Owner { game: file.game.clone(), machine: file.machine.clone() };
    if disk::is_same_file(path, &shelf_of(home, &owner)) {
        unshelve(home, &owner)?;
    }
    Ok(())
}

/// Keeps unsaved edits until their game and machine file are opened again.
pub fn shelve(home: &Path, owner: &Owner, file: ViewFile) -> Result<()> {
    // Another window's may be waiting there.
    unshelve(home, owner)?;
    ViewFile { game: owner.game.clone(), ..file }.save(&shelf_of(home, owner))
}

/// What waited for this owner. A copy stays among the earlier work.
pub fn unshelve(home: &Path, owner: &Owner) -> Result<Option<ViewFile>> {
    let of_no_game = || shelf_of(home, &Owner { game: None, ..owner.clone() });
    let path = Some(shelf_of(home, owner)).filter(|path| path.exists()).unwrap_or_else(of_no_game);
    let file = read_or_set_aside(&path, |path| ViewFile::load(path).map(Some))?;
    if let Some(file) = &file {
        stash(home, file.clone())?;
        fs::remove_file(&path)?;
    }
    Ok(file)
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
        let _lock = disk::lock(home);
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
