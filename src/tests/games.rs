//! Finding the user's game, and the folders that it reads.

use super::*;
use crate::sources::game::{Edition, Game};
use crate::sources::{Sources, installs};

fn with_tanks(paths: &[&str]) -> tempfile::TempDir {
    let bytes = tank(0, &[("/ui/a.gas", b"", Storage::RAW)]);
    folder(&Vec::from_iter(paths.iter().map(|path| (*path, &bytes[..]))))
}

fn sources(game: &Path, edition: Option<Edition>) -> Sources {
    let opening = Opening { paths: vec![game.into()], game: edition, ..Opening::default() };
    Sources::open(&opening, None, &Default::default())
}

fn names(sources: &Sources) -> String {
    let mut names: Vec<_> = sources.list.iter().map(|source| &source.name[..]).collect();
    names.sort();
    names.join(" ")
}

#[test]
fn games_are_found_where_launchers_put_them() {
    let places = [
        "Games/Heroic/Dungeon Siege",
        "Games/gog/dungeon-siege/drive_c/GOG Games/Dungeon Siege",
        "GOG Games/Dungeon Siege Collection",
        ".local/share/bottles/bottles/Old/drive_c/Program Files (x86)/Microsoft Games/Dungeon Siege",
    ];
    let tanks = places.map(|place| format!("{place}/resources/objects.dsres"));
    let home = with_tanks(&tanks.each_ref().map(String::as_str));
    let found = installs::find_below(home.path());
    assert!(places.iter().all(|place| found.contains(&home.path().join(place))), "{found:?}");
}

#[test]
fn each_game_of_an_install_reads_its_own_folders_and_documents() {
    let drive = with_tanks(&[
        "drive_c/DS/Resources/Objects.dsres",
        "drive_c/DS/Maps/upper.dsmap",
        "drive_c/DS/maps/lower.dsmap",
        "drive_c/DS/top.dsres",
        "drive_c/DS/art/loose.raw",
        "drive_c/DS/DSLOA/Expansion.dsres",
        "drive_c/users/me/Documents/Dungeon Siege/Mods/old.dsres",
        "drive_c/users/me/Documents/Dungeon Siege/Bits/ui/a.gas",
        "drive_c/users/me/Documents/Dungeon Siege LOA/Mods/new.dsres",
    ]);
    let game = drive.path().join("drive_c/DS");
    let expansion = sources(&game, None);
    let base = sources(&game, Some(Edition::Base));
    assert_eq!(names(&base), "Bits DS Objects.dsres lower.dsmap old.dsres top.dsres upper.dsmap");
    assert_eq!(
        names(&expansion),
        "DS Expansion.dsres Objects.dsres lower.dsmap new.dsres top.dsres upper.dsmap"
    );
    assert_eq!(
        (base.edition(), expansion.edition()),
        (Some(Edition::Base), Some(Edition::Expansion))
    );
    assert_eq!(base.source(base.by_path("/ui/a.gas").unwrap()).name, "Bits");
    assert!(base.by_path("/art/loose.raw").is_some() && base.problems().len() == 0);

    crate::disk::save(&game.join("Bits/ui/b.gas"), b"").unwrap();
    let stray = sources(&game, None);
    assert!(
        stray.by_path("/ui/b.gas").is_some()
            && sentences(&stray.problems()).contains("not known to read")
    );
}

#[test]
fn documents_are_found_for_proton_and_heroic() {
    for (install, documents) in [
        (
            "lib/steamapps/common/DS",
            "lib/steamapps/compatdata/39190/pfx/drive_c/users/steamuser/Documents",
        ),
        ("Games/Heroic/DS", "Games/Heroic/Prefixes/default/DS/pfx/drive_c/users/me/My Documents"),
    ] {
        let shot = format!("{documents}/Dungeon Siege/Screen Shots/one.bmp");
        let home = with_tanks(&[&format!("{install}/Resources/Objects.dsres"), &shot]);
        let game = Game::at(&home.path().join(install), None, Some(home.path())).unwrap();
        assert_eq!(game.screen_shots(), [home.path().join(shot)]);
    }
}
