//! The command line, run as a user runs it.

#[path = "../common/mod.rs"]
mod common;
mod exports;
mod guards;

use common::{command, json, run};
use serde_json::Value;
use std::fs;
use std::path::Path;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn demo(folder: &Path, line: &str) -> Value {
    json(folder, 0, &words(&format!("{line} --demo")))
}

fn stderr(folder: &Path, code: i32, line: &str) -> String {
    String::from_utf8(run(folder, code, &words(line)).stderr).unwrap()
}

#[test]
fn the_demo_is_deterministic_and_opens_like_an_install() {
    let dir = &tempfile::tempdir().unwrap().keep();
    for name in ["один dir", "two"] {
        run(dir, 0, &["demo", name]);
    }
    fs::create_dir(dir.join("mine")).unwrap();
    fs::write(dir.join("mine/reference.png"), "mine").unwrap();
    assert!(stderr(dir, 0, "demo mine").contains("was kept"));
    assert_eq!(fs::read(dir.join("mine/reference.png")).unwrap(), b"mine");
    assert_eq!(stderr(dir, 0, "demo two"), "");
    for file in [
        "Resources/Objects.dsres",
        "Resources/Logic.dsres",
        "Resources/Sound.dsres",
        "reference.png",
    ] {
        assert!(
            fs::read(dir.join("один dir").join(file)).unwrap()
                == fs::read(dir.join("two").join(file)).unwrap(),
            "{file}"
        );
    }
    run(dir, 0, &["shot", "sng", "--open", "один dir", "-o", "картинка 図.png"]);
    demo(dir, "shot sng -o b.png");
    assert!(fs::read(dir.join("картинка 図.png")).unwrap() == fs::read(dir.join("b.png")).unwrap());
    assert!(
        json(dir, 0, &["check", "two/Resources"])["files"]
            .as_array()
            .unwrap()
            .iter()
            .all(|file| file["status"] == "ok")
    );
    let fitted = demo(dir, "compare mm two/reference.png --fit -o map.png");
    assert!(
        (fitted["px_per_unit"].as_f64().unwrap() - 242.42).abs() < 0.1
            && dir.join("map.png").is_file()
    );

    fs::write(dir.join("two/Resources/Logic.dsres"), b"the real game").unwrap();
    assert!(stderr(dir, 2, "demo two").contains("is not the demo"));
    fs::remove_dir_all(dir).unwrap();
}

#[test]
fn retail_receipts_do_not_apply_to_the_demo() {
    let home = tempfile::tempdir().unwrap();
    assert_eq!(demo(home.path(), "verify")["receipts"][0]["status"], "not_applicable");
}

#[test]
fn completions_name_the_commands() {
    let home = tempfile::tempdir().unwrap();
    let script = run(home.path(), 0, &["completions", "bash"]).stdout;
    assert!(String::from_utf8(script).unwrap().contains("trace-pose"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "depends on Linux's folders and displays")]
fn a_game_is_found_in_wine_or_a_second_steam_library_on_linux() {
    let home = tempfile::tempdir().unwrap();
    let dir = home.path();
    assert!(stderr(dir, 0, "frame mm").starts_with("using the demo"));
    assert!(stderr(dir, 2, "--demo").contains("no display"));
    let wine = ".wine/drive_c/gog games/Dungeon Siege";
    run(dir, 0, &["demo", wine]);
    assert!(stderr(dir, 0, "frame mm").contains(wine));
    let steam = dir.join(".local/share/Steam");
    let library = dir.join("big disk");
    fs::create_dir_all(steam.join("steamapps")).unwrap();
    fs::create_dir_all(library.join("steamapps/common")).unwrap();
    fs::rename(dir.join(wine), library.join("steamapps/common/Dungeon Siege 1")).unwrap();
    let list = format!(
        "\"libraryfolders\"\n{{\n\"0\" {{ \"path\" \"{}\" }}\n\"1\" {{ \"path\" \"{}\" }}\n}}\n",
        steam.display(),
        library.display()
    );
    fs::write(steam.join("steamapps/libraryfolders.vdf"), list).unwrap();
    assert!(stderr(dir, 0, "frame mm").contains("big disk/steamapps/common/Dungeon Siege 1"));
}

#[test]
fn tanks_pack_list_and_extract_with_names_escaped() {
    let home = tempfile::tempdir().unwrap();
    let dir = home.path();
    fs::create_dir_all(dir.join("in/Art")).unwrap();
    fs::write(dir.join("in/Art/A.GAS"), "[a] { k = \"\u{1b}[2J\"; }").unwrap();
    fs::write(dir.join("in/bxb.txt"), "b").unwrap();
    run(dir, 0, &words("tank pack in -o t.dsres --all"));
    run(dir, 0, &words("tank extract t.dsres -o out *.GAS"));
    assert!(dir.join("out/art/a.gas").is_file() && !dir.join("out/bxb.txt").exists());
    assert!(stderr(dir, 1, "tank extract t.dsres -o out").contains("--force"));
    let mut bytes = fs::read(dir.join("t.dsres")).unwrap();
    let at = bytes.windows(3).position(|name| name == b"bxb").unwrap();
    bytes[at + 1] = 0x1b;
    fs::write(dir.join("t.dsres"), bytes).unwrap();
    for line in ["tank list t.dsres", "check t.dsres", "gas dump a --open t.dsres"] {
        let printed = String::from_utf8(run(dir, 0, &words(line)).stdout).unwrap();
        assert!(!printed.contains('\u{1b}') && printed.contains("\\u{1b}"), "{printed}");
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(
        command(dir, &words("tank list t.dsres")).stdout(writer).output().unwrap().status.success()
    );
}

#[test]
fn views_and_machine_files_read_however_they_were_saved() {
    let home = tempfile::tempdir().unwrap();
    let dir = home.path();
    run(dir, 0, &words("machine -o m.toml"));
    demo(
        dir,
        "shot lg --from sp --t 0.9 --lit --size 400x300 --hide leftside:3 --machine m.toml --save-view v.toml -o a.png",
    );
    let wanted = json(dir, 0, &words("frame --view v.toml"));
    let originals = ["m.toml", "v.toml"].map(|name| fs::read_to_string(dir.join(name)).unwrap());
    let savers: [fn(String) -> Vec<u8>; 3] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| [b"# caf\xe9\n", text.as_bytes()].concat(),
    ];
    for save in savers {
        ["m.toml", "v.toml"]
            .iter()
            .zip(&originals)
            .for_each(|(name, text)| fs::write(dir.join(name), save(text.clone())).unwrap());
        assert_eq!(json(dir, 0, &words("frame --view v.toml")), wanted);
    }
    run(dir, 0, &words("shot --view v.toml -o b.png"));
    assert!(fs::read(dir.join("a.png")).unwrap() == fs::read(dir.join("b.png")).unwrap());
    assert_eq!(json(dir, 0, &words("compare --view v.toml a.png"))["score"], 0.0);
}

#[test]
fn real_looking_screenshots_are_judged_rightly_and_solved() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let ask =
        |code, line: &str| json(dir, code, &line.split(' ').chain(["--demo"]).collect::<Vec<_>>());
    let blamed = |answer: Value| {
        Vec::from_iter(
            answer["blame"].as_array().unwrap().iter().map(|blame| blame["draw"].to_string()),
        )
    };
    ask(0, "shot sp --lit --depth --scale 242.42 --hide leftside:4 -o own.png");
    let own = image::open(dir.join("own.png")).unwrap();
    own.resize_exact(1280, 720, image::imageops::Triangle)
        .into_rgb8()
        .save(dir.join("wide.jpg"))
        .unwrap();
    let right = ask(0, "compare sp wide.jpg --fit --hide leftside:4");
    assert!(right["supports"]["lit"]["on"] == true && right["supports"]["depth"]["on"] == true);
    assert!((right["fit"]["stretch"].as_f64().unwrap() * 0.75 - 1.0).abs() < 0.002);
    assert_eq!(blamed(ask(1, "compare sp wide.jpg --fit")), ["\"leftside:4\""]);
    ask(1, "compare sp wide.jpg --fit --hide leftside:4 --max-score 0");

    let solved = ask(0, "match wide.jpg -o solved.toml --crops crops");
    assert_eq!(solved["changes"][0]["sentence"], "Hide leftside:4 (socket gears)");
    assert!(
        solved["changes"][1].is_null()
            && solved["screenshots"][0]["row"] == "sp"
            && dir.join("crops/change-1.png").is_file()
    );
    assert!(ask(0, "compare sp own.png --machine solved.toml")["score"].as_f64().unwrap() < 0.0005);

    let first = fs::read_to_string(dir.join("solved.toml")).unwrap() + "# my note\n";
    fs::write(dir.join("solved.toml"), &first).unwrap();
    ask(0, "shot mm --hide leftside:3 -o second.png");
    ask(0, "match mm second.png -o solved.toml");
    let second = fs::read_to_string(dir.join("solved.toml")).unwrap();
    assert!(["# my note", "\"leftside:4\"", "leftside:3"].iter().all(|kept| second.contains(kept)));
    assert_eq!(fs::read_to_string(dir.join("solved.toml.bak")).unwrap(), first);
    ask(0, "shot mm --machine solved.toml --hide rightside:2 -o third.png");
    ask(0, "match mm third.png --machine solved.toml -o ./solved.toml");
    assert!(
        ask(0, "compare mm third.png --machine solved.toml")["score"].as_f64().unwrap() < 0.0005
    );
    assert_eq!(fs::read_to_string(dir.join("solved.toml.2.bak")).unwrap(), second);

    ask(0, "shot sp --hide leftside:4 -o gearless.png");
    ask(0, "shot sp -o geared.png");
    let both = ask(1, "match sp geared.png gearless.png");
    assert!(
        both["screenshots"][0]["conflicts"][0].is_string()
            && both["screenshots"][1]["conflicts"][0].is_null()
    );
    run(dir, 2, &["match", "sp", "geared.png", "-o", "own.png", "--demo"]);
    image::RgbImage::new(1, 1).save(dir.join("dot.png")).unwrap();
    run(dir, 2, &["compare", "sp", "dot.png", "--demo"]);

    // Without a fit nothing is forgiven, and what no subset explains is never passed.
    ask(0, "shot sp -o plain.png");
    let plain = image::open(dir.join("plain.png")).unwrap().into_rgb8();
    image::RgbImage::from_fn(800, 600, |x, y| plain[(x.saturating_sub(2), y)])
        .save(dir.join("shifted.png"))
        .unwrap();
    ask(1, "compare sp shifted.png");
    let is_patched = |x, y| (130..170).contains(&x) && (300..340).contains(&y);
    image::RgbImage::from_fn(800, 600, |x, y| {
        if is_patched(x, y) { [120; 3].into() } else { plain[(x, y)] }
    })
    .save(dir.join("patched.png"))
    .unwrap();
    for line in ["compare sp patched.png", "compare sp patched.png --fit", "match sp patched.png"] {
        let rect = &ask(1, line)["regions"][0]["rect"];
        assert!(
            (rect[0].as_f64().unwrap() - 130.0).abs() < 5.0
                && (rect[3].as_f64().unwrap() - 340.0).abs() < 5.0,
            "{line}: {rect}"
        );
    }
}
