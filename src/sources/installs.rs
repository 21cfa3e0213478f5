//! Finds the game where Steam, GOG, the disc and Wine put it.

use super::scan::child;
use std::path::{Path, PathBuf};

const STEAM_APP: u32 = 39190;
const STEAM_FOLDER: &str = "steamapps/common/Dungeon Siege 1";
const STEAM_ROOTS: [&str; 4] = [
    ".local/share/Steam",
    ".steam/steam",
    ".var/app/com.valvesoftware.Steam/.local/share/Steam",
    "snap/steam/common/.local/share/Steam",
];
const WINDOWS_FOLDERS: [&str; 6] = [
    "Program Files (x86)/Microsoft Games/Dungeon Siege",
    "Program Files/Microsoft Games/Dungeon Siege",
    "GOG Games/Dungeon Siege",
    "Program Files (x86)/GOG Galaxy/Games/Dungeon Siege",
    "Program Files (x86)/Steam/steamapps/common/Dungeon Siege 1",
    "Program Files/Steam/steamapps/common/Dungeon Siege 1",
];

fn descend(root: &Path, path: &str) -> Option<PathBuf> {
    path.split('/').try_fold(root.to_owned(), |folder, name| child(&folder, name))
}

fn in_steam(steam: &steamlocate::SteamDir) -> Vec<PathBuf> {
    let installed = steam
        .find_app(STEAM_APP)
        .ok()
        .flatten()
        .map(|(app, library)| library.resolve_app_dir(&app));
    // A copied library may have no manifest, so look in the usual folder of each one too.
    let libraries =
        steam.library_paths().unwrap_or_default().into_iter().chain([steam.path().to_owned()]);
    installed
        .into_iter()
        .chain(libraries.filter_map(|library| descend(&library, STEAM_FOLDER)))
        .collect()
}

#[cfg(windows)]
fn in_registry() -> Vec<PathBuf> {
    let keys = [
        (r"Microsoft\Microsoft Games\DungeonSiege\1.0", "EXE Path"),
        (r"Microsoft\Microsoft Games\Dungeon Siege\1.0", "EXE Path"),
        (r"Microsoft\Microsoft Games\Dungeon Siege Legends of Aranna\1.0", "EXE Path"),
        (r"GOG.com\Games\1185868626", "path"),
    ];
    let read = |view: &str, (key, value): (&str, &str)| {
        windows_registry::LOCAL_MACHINE.open(format!(r"{view}\{key}")).ok()?.get_string(value).ok()
    };
    let views = [r"SOFTWARE\WOW6432Node", "SOFTWARE"].into_iter();
    views
        .flat_map(|view| keys.into_iter().filter_map(move |key| read(view, key)))
        .map(PathBuf::from)
        .collect()
}

#[cfg(not(windows))]
fn in_registry() -> Vec<PathBuf> {
    Vec::new()
}

/// Every folder on this machine that holds the game's `Resources/Objects.dsres`.
pub fn find() -> Vec<PathBuf> {
    let home = dirs::home_dir().unwrap_or_default();
    let mut steams = steamlocate::locate_all().unwrap_or_default();
    steams.extend(
        STEAM_ROOTS
            .iter()
            .filter_map(|root| steamlocate::SteamDir::from_dir(&home.join(root)).ok()),
    );

    let mut prefixes: Vec<PathBuf> =
        std::env::var_os("WINEPREFIX").map(Into::into).into_iter().collect();
    prefixes.push(home.join(".wine"));
    prefixes.extend(
        home.join("Games").read_dir().into_iter().flatten().flatten().map(|entry| entry.path()),
    );
    let drives = prefixes
        .iter()
        .map(|prefix| prefix.join("drive_c"))
        .chain(cfg!(windows).then(|| r"C:\".into()));

    let mut candidates: Vec<_> = steams.iter().flat_map(in_steam).chain(in_registry()).collect();
    candidates.extend(
        drives.flat_map(|drive| WINDOWS_FOLDERS.iter().filter_map(move |f| descend(&drive, f))),
    );
    let mut found: Vec<PathBuf> = Vec::new();
    for game in
        candidates.into_iter().filter(|game| descend(game, "Resources/Objects.dsres").is_some())
    {
        if !found.iter().any(|other| other.canonicalize().ok() == game.canonicalize().ok()) {
            found.push(game);
        }
    }
    found
}
