//! The bundle is enough: an engine with none of our code draws the menu from it, and conforms.

mod common;
#[path = "../examples/engine/main.rs"]
#[allow(dead_code, reason = "its `main` is for the command line")]
mod engine;

use std::path::Path;

use common::{json, run};
use engine::card::Card;
use serde_json::Value;

const TWO_SCREENS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pinned/two-screens.toml");

fn stderr(dir: &Path, args: &[&str]) -> String {
    String::from_utf8(run(dir, 2, args).stderr).unwrap()
}

fn faults(answer: &Value) -> Vec<&Value> {
    answer["stills"].as_array().unwrap().iter().filter(|still| still["status"] != "pass").collect()
}

#[test]
fn an_engine_that_knows_only_the_bundle_conforms_and_a_fault_of_it_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let moved = "--place=menubars=4,3,1.02";
    let made = json(
        dir,
        0,
        &["export", "bundle", "--demo", "--machine", TWO_SCREENS, moved, "-o", "bundle"],
    );
    assert!(made["stills"].as_u64() > made["transitions"].as_u64());
    let index: Value =
        serde_json::from_slice(&std::fs::read(dir.join("bundle/bundle.json")).unwrap()).unwrap();
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    for subset in list(&index["parts"]).iter().flat_map(|part| list(&part["subsets"])) {
        assert!(index["textures"][subset["texture"].as_str().unwrap()].is_object(), "{subset}");
    }
    let about = list(&index["links"])
        .into_iter()
        .find(|link| link["on"][0] == "about_button_press")
        .unwrap();
    assert!(!list(&index["dialogs"][about["open"][0].as_str().unwrap()]["interface"]).is_empty());
    engine::run(&dir.join("bundle"), &dir.join("theirs"), &Card::default()).unwrap();
    run(dir, 0, &["conform", "bundle", "theirs"]);

    let path = |name: &str| dir.join("theirs/stills").join(name);
    let whole = image::open(path("mp.png")).unwrap().into_rgba8();
    let mut upside_down = image::imageops::flip_vertical(&whole);
    upside_down[(0, 0)][3] = 0;
    upside_down.save(path("mp.png")).unwrap();
    let said = String::from_utf8(run(dir, 1, &["conform", "bundle", "theirs"]).stdout).unwrap();
    assert!(
        said.contains("In 1 still(s) the whole picture is upside down.")
            && said.contains("Alpha is ignored")
            && !said.contains("To blame"),
        "{said}"
    );
    whole.save(path("mp.png")).unwrap();

    let mut patched = image::open(path("mp.png")).unwrap().into_rgb8();
    for (x, y) in (390..395).flat_map(|x| (575..579).map(move |y| (x, y))) {
        patched[(x, y)] = [0, 255, 0].into();
    }
    patched.save(path("mp.png")).unwrap();
    image::RgbImage::new(640, 480).save(path("mm.png")).unwrap();
    let listed = dir.join("theirs/stills").read_dir().unwrap().flatten();
    let mut names = listed.map(|still| still.file_name().into_string().unwrap());
    let moving = &names.find(|name| name.contains("-to-")).unwrap();
    std::fs::remove_file(path(moving)).unwrap();
    let answer = json(dir, 1, &["conform", "bundle", "theirs", "-o", "report.md"]);
    let of = |name: &str| {
        *faults(&answer).iter().find(|still| still["file"] == format!("stills/{name}")).unwrap()
    };
    assert_eq!((faults(&answer).len(), &of(moving)["status"]), (3, &"missing".into()));
    assert!(of("mm.png")["reason"].as_str().unwrap().contains("640×480"));
    assert!(of("mp.png")["blame"][0]["draw"].as_str().unwrap().starts_with("backbutton:"));
    assert!(std::fs::read_to_string(dir.join("report.md")).unwrap().contains("report-pictures/"));
    assert_eq!(faults(&json(dir, 1, &["conform", "bundle", "theirs", "--patch", "30"])).len(), 2);

    std::fs::write(dir.join("bundle/stills/mp.png"), "cut").unwrap();
    assert!(stderr(dir, &["conform", "bundle", "theirs", "-o", "new.md"]).contains("mp.png"));
    std::fs::write(dir.join("bundle/bundle.json"), "{\"version\": 1, \"stil").unwrap();
    assert!(stderr(dir, &["conform", "bundle", "theirs", "-o", "new.md"]).contains("bundle.json"));
    assert!(!dir.join("new.md").exists());
    let again =
        ["export", "bundle", "--demo", "--machine", TWO_SCREENS, "--size", "80x60", "-o", "bundle"];
    assert!(stderr(dir, &again).contains("is in the way"));
}

#[test]
#[ignore = "takes a minute"]
fn in_the_long_trial_the_engine_conforms_on_the_whole_menu() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    run(dir, 0, &["export", "bundle", "--demo", "-o", "bundle"]);
    engine::run(&dir.join("bundle"), &dir.join("theirs"), &Card::default()).unwrap();
    run(dir, 0, &["conform", "bundle", "theirs"]);
}

#[test]
fn only_a_bundle_that_may_hold_game_art_warns_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    run(dir, 0, &["demo", "install"]);
    for (sources, warns) in [("--demo", false), ("--open=install", true)] {
        run(
            dir,
            0,
            &[
                "export",
                "bundle",
                sources,
                "--machine",
                TWO_SCREENS,
                "--size",
                "80x60",
                "-o",
                "bundle",
            ],
        );
        let notice = std::fs::read_to_string(dir.join("bundle/README.txt")).unwrap();
        assert_eq!(notice.contains("do not pass"), warns, "{notice}");
    }
}

#[test]
fn a_released_bundle_is_still_read() {
    let bundle = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/bundle-1");
    let folder = tempfile::tempdir().unwrap();
    let answer = json(folder.path(), 0, &["conform", bundle, bundle]);
    assert_eq!(answer["stills"][0]["status"], "pass");
}
