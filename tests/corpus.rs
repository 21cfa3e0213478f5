//! Real files against what a separate reader found in them. SIEGESCOPE_CORPUS names a folder that
//! holds `files/` and `expected/`; it is game data, so it is not in this repository.

mod common;

use common::{assert_holds, json, run};
use serde_json::Value;
use std::path::{Path, PathBuf};

fn corpus() -> PathBuf {
    std::path::absolute(
        std::env::var_os("SIEGESCOPE_CORPUS").expect("SIEGESCOPE_CORPUS names the corpus"),
    )
    .unwrap()
}

fn expected(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(corpus().join("expected").join(name)).unwrap()).unwrap()
}

fn each(name: &str, check: impl Fn(&Path, &str, &Value)) {
    let all = expected(name);
    assert!(!all.as_object().unwrap().is_empty());
    all.as_object()
        .unwrap()
        .iter()
        .for_each(|(file, wanted)| check(&corpus().join("files"), file, wanted));
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn meshes_nodes_clips_and_gas() {
    for (name, command) in [
        ("asp.json", ["asp", "subsets"]),
        ("nodes.json", ["sno", "info"]),
        ("prs.json", ["prs", "info"]),
        ("gas.json", ["gas", "dump"]),
    ] {
        each(name, |files, file, wanted| {
            assert_holds(&json(files, 0, &[command[0], command[1], file]), wanted, file)
        });
    }
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn poses() {
    for wanted in expected("pose.json").as_array().unwrap() {
        let fraction = wanted["fraction"].to_string();
        let mut args = vec!["asp", "trace-pose", wanted["mesh"].as_str().unwrap()];
        args.extend(wanted["clip"].as_str().into_iter().flat_map(|clip| [clip, &fraction]));
        let ours = json(&corpus().join("files"), 0, &args);
        ["bones", "subsets"]
            .iter()
            .for_each(|key| assert_holds(&ours[key], &wanted[key], &format!("{args:?} {key}")));
    }
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn textures() {
    let out = tempfile::tempdir().unwrap();
    each("raw.json", |files, file, wanted| {
        let png = out.path().join("out.png");
        run(files, 0, &["raw", "export", file, "-o", png.to_str().unwrap()]);
        let image = image::open(png).unwrap().into_rgba8();
        let ours = serde_json::json!({ "width": image.width(), "height": image.height(), "rgba_crc32": format!("{:08x}", crc32fast::hash(&image)) });
        assert_holds(&ours, wanted, file);
    });
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn tanks() {
    each("tank.json", |files, file, wanted| {
        let out = tempfile::tempdir().unwrap();
        assert_holds(&json(files, 0, &["tank", "list", file]), wanted, file);
        run(files, 0, &["tank", "extract", file, "-o", out.path().to_str().unwrap()]);
        for entry in wanted["files"].as_array().unwrap() {
            let bytes =
                std::fs::read(out.path().join(&entry["path"].as_str().unwrap()[1..])).unwrap();
            assert_eq!(entry["crc32"], format!("{:08x}", crc32fast::hash(&bytes)), "{entry}");
        }
    });
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn every_file_parses() {
    let checked = json(&corpus(), 0, &["check", "files"]);
    assert!(
        checked["files"].as_array().unwrap().iter().filter(|file| file["status"] == "ok").count()
            > 300
    );
}

/// `command` on each name that is expected of a source, opened over the game's text files.
fn over_the_stock_files(name: &str, command: &[&str]) {
    each(name, |files, source, all| {
        for wanted in all.as_array().unwrap() {
            let name = wanted["name"].as_str().unwrap();
            let sources = [name, "--open", "tanks/logic-text.dsres", "--open", source];
            let ours = json(files, 0, &[command, &sources].concat());
            assert_holds(&ours, wanted, name);
            assert_eq!(ours["textures"], wanted["textures"], "{name}");
        }
    });
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn templates() {
    over_the_stock_files("templates.json", &["template", "show"]);
    let listed =
        json(&corpus(), 0, &["template", "list", "--open", "files/tanks/logic-text.dsres"]);
    assert_eq!(listed["templates"].as_array().unwrap().len(), 7343);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn naming() {
    over_the_stock_files("naming.json", &["locate"]);
    let stray = ["locate", "a_c_eam_ggt_fs5_mg-02", "--open", "files/mods/utrae"];
    let found = json(&corpus(), 0, &stray);
    assert!(found["path"].as_str().unwrap().starts_with(found["folder"].as_str().unwrap()));
    assert_eq!(found["files"][1]["misplaced"], true);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn equipment() {
    let all = expected("equipment.json");
    let sources = all["sources"].as_array().unwrap().iter();
    let sources: Vec<_> = sources.flat_map(|path| ["--open", path.as_str().unwrap()]).collect();
    for wanted in all["templates"].as_array().unwrap() {
        let name = wanted["name"].as_str().unwrap();
        let equip = wanted["equip"].as_object().into_iter().flatten();
        let equip: Vec<_> = equip
            .map(|(slot, item)| format!("--equip={slot}={}", item.as_str().unwrap()))
            .collect();
        let options: Vec<_> =
            equip.iter().map(String::as_str).chain(sources.iter().copied()).collect();
        let ask = |words: &[&str]| json(&corpus().join("files"), 0, &[words, &options].concat());
        let ours = ask(&["template", "show", name]);
        for key in ["stance", "body", "worn", "held"] {
            assert_holds(&ours[key], &wanted[key], &format!("{name} {equip:?} {key}"));
        }
        for pose in wanted["poses"].as_array().into_iter().flatten() {
            let fraction = pose["fraction"].to_string();
            let mut words = vec!["template", "trace-pose", name];
            words.extend(pose["clip"].as_str().into_iter().flat_map(|clip| [clip, &fraction]));
            assert_holds(&ask(&words)["boxes"], &pose["boxes"], &format!("{words:?}"));
        }
    }
}
