//! Packing a mod for release, and working on it again once it is installed.

mod common;

use common::{command, json, run};
use std::fs;
use std::path::Path;

fn write(dir: &Path, path: &str, text: &str) {
    fs::create_dir_all(dir.join(path).parent().unwrap()).unwrap();
    fs::write(dir.join(path), text).unwrap();
}

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn refusal(dir: &Path, line: &str) -> String {
    String::from_utf8(run(dir, 2, &words(line)).stderr).unwrap()
}

fn listed(dir: &Path, tank: &str) -> Vec<String> {
    let answer = json(dir, 0, &["tank", "list", tank]);
    let paths = answer["files"].as_array().unwrap().iter().map(|file| file["path"].as_str());
    paths.map(|path| path.unwrap().into()).collect()
}

#[test]
fn only_what_the_game_reads_goes_in_and_the_choices_are_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let junk = "art/b_a.raw.bak art/b_a.raw~ art/b_a.xcf art/b_a.psd build.bat art/Thumbs.db \
        world/dir.lqd20 private/passwords.txt old/world/a.gas world/drafts/b.gas";
    for path in words("art/b_a.raw art/b_only.psd world/a.gas world/maps/isle/main.gas")
        .into_iter()
        .chain(words(junk))
    {
        write(dir, &format!("mod/Bits/{path}"), "x");
    }
    let line = "tank pack mod -o out/my.dsres --title Isle --author Me --copyright Mine --exclude drafts --split";
    assert_eq!(json(dir, 0, &words(line))["left_out"].as_array().unwrap().len(), 10);
    assert!(refusal(dir, "tank pack mod -o out/my.dsres").contains("--force"));
    run(dir, 0, &words("tank pack mod -o again.dsres"));
    assert_eq!(listed(dir, "again.dsres"), ["/art/b_a.raw", "/art/b_only.psd", "/world/a.gas"]);
    assert_eq!(listed(dir, "again.dsmap"), ["/world/maps/isle/main.gas"]);
    let header = &json(dir, 0, &words("tank list again.dsmap"))["header"];
    assert_eq!(["title", "author", "copyright"].map(|key| &header[key]), ["Isle", "Me", "Mine"]);
    let long = format!("tank pack mod -o long.dsres --author {}", "a".repeat(40));
    assert!(refusal(dir, &long).contains("room for 39 letters"));
}

#[test]
fn a_mod_that_would_be_packed_in_part_is_refused_and_the_old_tank_stays() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    write(dir, "good/world/a.gas", "[a] {}");
    run(dir, 0, &words("tank pack good -o my.dsres"));
    write(dir, "two/Bits/world/a.gas", "");
    write(dir, "two/art/b_a.raw", "");
    fs::create_dir_all(dir.join("empty/Bits")).unwrap();
    write(dir, "lfs/art/b_a.raw", "version https://git-lfs.github.com/spec/v1\n");
    let mut cases =
        vec![("two", "art beside Bits"), ("empty", "nothing that"), ("lfs", "git lfs pull")];
    #[cfg(unix)]
    {
        write(dir, "link/world/a.gas", "");
        std::os::unix::fs::symlink("nowhere", dir.join("link/world/b.gas")).unwrap();
        cases.push(("link", "b.gas"));
    }
    for (name, cause) in cases {
        assert!(
            refusal(dir, &format!("tank pack {name} -o my.dsres --force")).contains(cause),
            "{name}"
        );
        assert_eq!(listed(dir, "my.dsres"), ["/world/a.gas"]);
    }
    write(dir, "game/Resources/Objects.dsres", "the game's");
    assert!(
        refusal(dir, "tank pack good -o game/Resources/Objects.dsres --force")
            .contains("never changed")
    );
}

#[test]
fn a_saved_game_goes_round_whole_and_with_its_times() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let names = ["info.gas", "party.gas", "portrait-0.bmp", "thumb.bmp", "world.xdat"];
    names.iter().for_each(|name| write(dir, &format!("save/{name}"), name));
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    fs::File::options()
        .write(true)
        .open(dir.join("save/thumb.bmp"))
        .unwrap()
        .set_modified(time)
        .unwrap();
    run(dir, 0, &words("tank pack save -o a.dssave"));
    run(dir, 0, &words("tank extract a.dssave -o out"));
    assert_eq!(dir.join("out/thumb.bmp").metadata().unwrap().modified().unwrap(), time);
    run(dir, 0, &words("tank pack out -o b.dsres"));
    assert_eq!(listed(dir, "b.dsres"), names.map(|name| format!("/{name}")));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs files with no name")]
fn a_killed_pack_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    write(dir, "mod/art/b_big.raw", "");
    fs::File::create(dir.join("mod/art/b_big.raw")).unwrap().set_len(1 << 30).unwrap();
    let mut child = command(dir, &words("tank pack mod -o out/my.dsres")).spawn().unwrap();
    // The whole path, since the child also inherits files, such as a log, from folders of any name.
    let out = dir.canonicalize().unwrap().join("out");
    let has_written = |id: u32| {
        let open = fs::read_dir(format!("/proc/{id}/fd")).into_iter().flatten().flatten();
        open.flat_map(|file| fs::read_link(file.path())).any(|to| to.parent() == Some(&out))
    };
    while !has_written(child.id()) {
        assert!(child.try_wait().unwrap().is_none());
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(out.read_dir().unwrap().count(), 0);
}

#[test]
fn an_earlier_build_hides_no_fault_wherever_it_lies_and_whatever_it_is_called() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let templates = "world/contentdb/templates";
    write(dir, &format!("stock/{templates}/stock.gas"), "[t:template,n:thing] {}");
    run(dir, 0, &words("tank pack stock -o game/Resources/Logic.dsres --priority 0"));
    for name in ["jug", "cup"] {
        write(
            dir,
            &format!("mod/{templates}/{name}.gas"),
            &format!("[t:template,n:{name}] {{ specializes = pot; }}"),
        );
    }
    write(dir, &format!("mod/{templates}/pot.gas"), "[t:template,n:pot] { specializes = thnig; }");
    run(dir, 0, &words("tank pack mod -o built.dsres --title Old"));
    fs::remove_file(dir.join("mod/siegescope-pack.toml")).unwrap();
    for (loses_a_file, missing) in [(false, "thnig"), (true, "pot")] {
        if loses_a_file {
            fs::remove_file(dir.join(format!("mod/{templates}/pot.gas"))).unwrap();
        }
        for place in ["game/Resources/renamed.dsres", "mod/release.dsres"] {
            fs::copy(dir.join("built.dsres"), dir.join(place)).unwrap();
            let found = json(dir, 1, &words("lint mod --open game"));
            assert_eq!(found["findings"][0]["name"], missing, "{place}");
            assert!(found["notes"].to_string().contains("earlier build"));
            fs::remove_file(dir.join(place)).unwrap();
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs names that differ only in case")]
fn a_raw_goes_where_the_mods_own_key_says_and_replaces_the_twin_that_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    write(dir, "mod/art/mine.nnk", "TREE = B, Bitmaps, \"\"\nTREE = B_X, Mine, \"\"");
    write(dir, "mod/Art/other.gas", "");
    write(dir, "mod/art/bitmaps/mine/b_x_pot.raw", "old");
    image::RgbImage::new(4, 4).save(dir.join("b_x_pot.png")).unwrap();
    let written = json(dir, 0, &words("raw import b_x_pot.png -o mod --demo"));
    assert_eq!(
        written["file"].as_str().map(|file| dir.join(file)),
        Some(dir.join("mod/art/bitmaps/mine/b_x_pot.raw"))
    );
    assert_eq!(fs::read(dir.join(written["backup"].as_str().unwrap())).unwrap(), b"old");
}
