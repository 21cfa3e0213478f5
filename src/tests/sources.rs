//! Merging, odd tanks and extraction.

use super::*;
use crate::content::Content;
use crate::formats::Kind;
use crate::sources::Sources;
use crate::sources::check::{Status, check};
use crate::sources::extract::extract;
use crate::sources::tree::{Row, Tree};

fn sources(path: &Path) -> Sources {
    Sources::open(
        &Opening { paths: vec![path.into()], ..Opening::default() },
        None,
        &Default::default(),
    )
}

/// The offset of a file's entry, found by its name.
fn entry(tank: &[u8], name: &str) -> usize {
    tank.windows(name.len()).rposition(|bytes| bytes == name.as_bytes()).unwrap() - 30
}

#[test]
fn a_game_folder_merges_by_priority_without_regard_to_case() {
    let one =
        |priority, text: &str| tank(priority, &[("/UI/Thing.GAS", text.as_bytes(), Storage::ZLIB)]);
    let files = [
        ("RESOURCES/a.DSRES", one(0x4000, "mod")),
        ("RESOURCES/deep/b.dsres", one(0x4abc, "unlisted")),
        ("maps/z.dsmap", one(0, "base")),
        ("RESOURCES/x.dssave", one(0xffff, "save")),
    ];
    let game = folder(&files.each_ref().map(|(name, bytes)| (*name, &bytes[..])));
    let winner =
        |sources: &Sources| sources.read(sources.by_path("ui\\thing.gas").unwrap()).unwrap();
    assert_eq!(winner(&sources(game.path())), b"unlisted");
    crate::disk::save(&game.path().join("bits/ui/thing.gas"), b"loose").unwrap();
    let content = Content::new(sources(game.path()));
    let all = content.sources();
    let same_name_files = content.same_name_files(content.find(Kind::Gas, "THING", None).unwrap());
    assert_eq!(
        same_name_files.iter().map(|&id| all.source(id).name.as_str()).collect::<Vec<_>>(),
        ["bits", "b.dsres", "a.DSRES", "z.dsmap"]
    );
    assert_eq!(
        content.find(Kind::Gas, &all.address(same_name_files[3]), None).unwrap(),
        same_name_files[3]
    );
    let opening = Opening {
        paths: vec![game.path().into()],
        without: vec!["Bits".into()],
        ..Opening::default()
    };
    assert_eq!(winner(&Sources::open(&opening, None, &Default::default())), b"unlisted");
}

#[test]
fn bad_entries_cost_warnings_and_leave_the_rest_usable() {
    let names = ["/d/good.gas", "/d/invalid.gas", "/d/orphan.gas", "/d/badcrc.gas"];
    let mut files: Vec<_> =
        names.iter().map(|name| (*name, b"[a] { }".as_slice(), Storage::RAW)).collect();
    files.push(("/d/empty.gas", b"", Storage::ZLIB));
    let mut bytes = tank(0x4000, &files);
    for (name, field, value) in
        [("invalid.gas", 27, 0x80), ("orphan.gas", 2, 0x77), ("badcrc.gas", 12, 1)]
    {
        let at = entry(&bytes, name) + field;
        bytes[at] ^= value;
    }
    let folder = folder(&[
        ("odd.dsres", &bytes),
        ("base.dsres", &tank(0, &[("/d/invalid.gas", b"[base] { }", Storage::RAW)])),
    ]);
    let sources = sources(folder.path());
    let read = |path| sources.read(sources.by_path(path).unwrap()).unwrap();
    assert_eq!(
        ["/d/good.gas", "/_orphaned/orphan.gas", "/d/badcrc.gas"].map(read),
        [b"[a] { }"; 3]
    );
    assert_eq!((read("/d/empty.gas"), read("/d/invalid.gas")), (vec![], b"[base] { }".to_vec()));
    let rows = check(&sources, &Default::default()).unwrap();
    let warned: Vec<_> = rows
        .iter()
        .filter(|row| row.status != Status::Ok)
        .map(|row| (row.path.as_str(), row.status, row.damaged))
        .collect();
    assert_eq!(
        warned,
        [
            ("odd.dsres", Status::Warning, false),
            ("/d/badcrc.gas", Status::Warning, true),
            ("/d/invalid.gas", Status::Warning, false)
        ]
    );
}

#[test]
fn a_tank_cut_short_or_rewritten_while_open_gives_an_error() {
    let old = tank(0, &[("/a.txt", &[b'o'; 5000], Storage::RAW)]);
    for new in [old[..900].to_vec(), tank(0, &[("/a.txt", &[b'n'; 6000], Storage::RAW)])] {
        let folder = folder(&[("t.dsres", &old)]);
        let sources = sources(folder.path());
        std::fs::write(folder.path().join("t.dsres"), new).unwrap();
        let error = format!("{:#}", sources.read(sources.by_path("/a.txt").unwrap()).unwrap_err());
        assert_eq!(
            error,
            "t.dsres: /a.txt: the tank has changed since it was opened; open it again"
        );
    }
}

#[test]
fn extraction_stays_inside_its_folder_and_overwrites_only_when_told() {
    let names = [
        "/ok/a.txt",
        "/../up.txt",
        "/ok/.. /x.txt",
        "/c:/drive.txt",
        "/ok/..\\..\\back.txt",
        "/ok/nul.txt",
        "/ok/..X..Xslash.txt",
        "/link/b.txt",
    ];
    let mut bytes = tank(0, &names.map(|name| (name, b"new".as_slice(), Storage::RAW)));
    let at = entry(&bytes, "..X..Xslash") + 30;
    bytes[at + 2] = b'/';
    bytes[at + 5] = b'/';
    let top = folder(&[("t.dsres", &bytes), ("in/out/ok/a.txt", b"mine"), ("elsewhere/keep", b"")]);
    let root = top.path().join("in/out");
    #[cfg(unix)]
    std::os::unix::fs::symlink(top.path().join("elsewhere"), root.join("link")).unwrap();
    #[cfg(not(unix))]
    std::fs::write(root.join("link"), b"").unwrap();
    let count = || walkdir::WalkDir::new(top.path()).into_iter().count();
    let sources = Sources::of_tank(&top.path().join("t.dsres")).unwrap();
    let before = count();
    for (overwrite, content) in [(false, "mine"), (true, "new")] {
        let report = extract(
            &sources,
            &sources.files().collect::<Vec<_>>(),
            &root,
            overwrite,
            &Default::default(),
        )
        .unwrap();
        assert_eq!(
            (report.damaged.len(), report.kept.len(), count()),
            (7, usize::from(!overwrite), before),
            "{report:?}"
        );
        assert_eq!(std::fs::read_to_string(root.join("ok/a.txt")).unwrap(), content);
    }
}

#[test]
fn the_tree_folds_chains_and_filters_fifty_thousand_files() {
    let names: Vec<_> =
        (0..50_000).map(|n| format!("/art/deep/set{}/b_item_{n}.raw", n % 50)).collect();
    let folder = folder(&[(
        "big.dsres",
        &tank(
            0,
            &names
                .iter()
                .map(|name| (name.as_str(), b"".as_slice(), Storage::RAW))
                .collect::<Vec<_>>(),
        ),
    )]);
    let sources = sources(folder.path());
    let tree = Tree::new(&sources);
    assert_eq!(
        tree.rows(&Default::default()),
        [Row::Folder { depth: 0, path: "/art/deep".into(), skip: 1, files: 0..50_000 }]
    );
    assert_eq!(
        tree.rows(&["/art/deep".into(), "/art/deep/set7".into()].into()).len(),
        1 + 50 + 1000
    );
    assert_eq!(tree.search("itm_49123")[0], sources.with_stem("b_item_49123").next().unwrap());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs /proc")]
fn no_handle_is_held_on_an_idle_tank() {
    let folder = folder(&[("t.dsres", &tank(0, &[("/a.txt", b"a", Storage::RAW)]))]);
    let sources = sources(folder.path());
    assert_eq!(sources.read(sources.by_path("/a.txt").unwrap()).unwrap(), b"a");
    let mut held = Path::new("/proc/self/fd")
        .read_dir()
        .unwrap()
        .flatten()
        .flat_map(|fd| fd.path().read_link());
    assert!(!held.any(|path| path.starts_with(folder.path())));
}
