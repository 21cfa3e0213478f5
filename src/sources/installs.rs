//! Finds the game where Steam, GOG, the disc, Wine and Linux's launchers put it.

use super::places::{matching, matching_any};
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
    "Program Files*/Microsoft Games/Dungeon Siege*",
    "Program Files*/GOG Galaxy/Games/Dungeon Siege*",
    "Program Files*/GOG.com/Dungeon Siege*",
    "Program Files*/Steam/steamapps/common/Dungeon Siege 1",
    "GOG Games/Dungeon Siege*",
    "Games/Dungeon Siege*",
];
/// Below the home folder: where Heroic, Lutris, Minigalaxy and GOG's installers put games.
const GAME_FOLDERS: [&str; 5] =
    ["Games/*", "Games/*/*", "GOG Games/*", "GOG Games/*/game", ".var/app/*/data/Games/*"];
/// Below the home folder: the prefixes of Wine, Lutris, Heroic, Bottles, PlayOnLinux and CrossOver.
const PREFIXES: [&str; 13] = [
    ".wine*",
    ".local/share/wineprefixes/*",
    "Games/*",
    "Games/*/*",
    "Games/Heroic/Prefixes/*",
    "Games/Heroic/Prefixes/*/*",
    "GOG Games/*/prefix",
    ".local/share/bottles/bottles/*",
    ".var/app/com.usebottles.bottles/data/bottles/bottles/*",
    ".local/share/lutris/prefixes/*",
    ".PlayOnLinux/wineprefix/*",
    ".cxoffice/*",
    "Library/Application Support/CrossOver/Bottles/*",
];

pub fn is_install(folder: &Path) -> bool {
    !matching(folder, "Resources/Objects.dsres").is_empty()
}

/// An install is never changed, whoever asks.
pub fn refuse_to_write(path: &Path) -> anyhow::Result<()> {
    // The part that exists may be a link into one.
    let whole = crate::disk::absolute(path);
    let real = whole.ancestors().find_map(|above| above.canonicalize().ok()).unwrap_or_default();
    match whole.ancestors().chain(real.ancestors()).find(|above| is_install(above)) {
        Some(install) => anyhow::bail!(
            "cannot write {}: it lies in the game's install, {}, which is never changed",
            path.display(),
            install.display()
        ),
        None => Ok(()),
    }
}

/// The C: drives of the prefixes below `home`.
fn wine_drives(home: &Path) -> Vec<PathBuf> {
    let named = std::env::var_os("WINEPREFIX").map(PathBuf::from);
    let prefixes = named.into_iter().chain(matching_any(home, &PREFIXES));
    prefixes.flat_map(|prefix| matching_any(&prefix, &["drive_c", "pfx/drive_c"])).collect()
}

/// Where the game at `install` may have its Documents, likeliest first.
pub(super) fn documents_for(install: &Path, home: &Path) -> Vec<PathBuf> {
    let above = |name: &str| install.ancestors().find(|folder| folder.ends_with(name));
    let drives = match (above("drive_c"), above("steamapps")) {
        (Some(drive), _) => vec![drive.into()],
        (None, Some(library)) => matching(library, &format!("compatdata/{STEAM_APP}/pfx/drive_c")),
        // Launchers keep a game apart from the prefix that it runs in.
        (None, None) if install.starts_with(home) => wine_drives(home),
        (None, None) => Vec::new(),
    };
    let inside =
        |drive: &PathBuf| matching_any(drive, &["users/*/Documents", "users/*/My Documents"]);
    let native = dirs::document_dir().into_iter().chain([home.join("Documents")]);
    drives.iter().flat_map(inside).chain(native).collect()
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
        .chain(libraries.flat_map(|library| matching(&library, STEAM_FOLDER)))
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
    find_below(&dirs::home_dir().unwrap_or_default())
}

pub fn find_below(home: &Path) -> Vec<PathBuf> {
    let mut steams = steamlocate::locate_all().unwrap_or_default();
    steams.extend(
        STEAM_ROOTS
            .iter()
            .filter_map(|root| steamlocate::SteamDir::from_dir(&home.join(root)).ok()),
    );

    let drives = wine_drives(home).into_iter().chain(cfg!(windows).then(|| r"C:\".into()));

    let mut candidates: Vec<_> = steams.iter().flat_map(in_steam).chain(in_registry()).collect();
    candidates.extend(drives.flat_map(|drive| matching_any(&drive, &WINDOWS_FOLDERS)));
    candidates.extend(matching_any(home, &GAME_FOLDERS));
    let mut found: Vec<PathBuf> = Vec::new();
    for game in candidates.into_iter().filter(|game| is_install(game)) {
        if !found.iter().any(|other| other.canonicalize().ok() == game.canonicalize().ok()) {
            found.push(game);
        }
    }
    found
}
