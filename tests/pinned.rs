//! Pins what every command answers and what every screen looks like.
//!
//! The input is `pinned/menu.dsres`, a copy of our demo that never changes, with small textures
//! and thin sounds. After a change that is meant to alter an answer, `SIEGESCOPE_REPIN=1` writes
//! the answers again.

mod common;

use common::{assert_holds, command, run};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

const SCREENS: [&str; 12] =
    ["mm", "sp", "mp", "sng", "cd", "lm", "lg", "dsm", "launch", "boot", "logo", "intro"];

/// By the name of the picture, what else is drawn besides the settled screens.
const PICTURES: [(&str, &str); 7] = [
    ("turning", "sng --from sp --t 0.8"),
    ("lit", "sng --from sp --t 0.5 --lit"),
    ("depth", "sp --depth --no-cull"),
    ("edited", "sp --hide leftside:2 --order leftside:4,1 --shadows authored --hover sp_back"),
    ("hero", "sng --hero logo"),
    ("model", "--model menubars"),
    ("scrubbed", "mm --clip mainmenu_sp2sng --t 0.9"),
];

const COMMANDS: [(&str, &str); 34] = [
    ("tank-list", "tank list menu.dsres"),
    ("tank-extract", "tank extract menu.dsres -o out *.gas"),
    ("tank-pack", "tank pack out -o packed.dsres"),
    ("check", "check packed.dsres"),
    ("asp-subsets", "asp subsets mainmenu"),
    ("asp-uv-by-bone", "asp uv-by-bone mainmenu"),
    ("asp-trace-pose", "asp trace-pose menubars sp2mm 0.5"),
    ("prs-info", "prs info logo-enter"),
    ("prs-compare", "prs compare sp2sng sp2lg"),
    ("raw-export", "raw export exitback -o texture.png"),
    ("gas-dump", "gas dump frontend_music"),
    ("sound-info", "sound info menu_roll"),
    ("shot", "shot sp -o sp.png"),
    ("frame-settled", "frame cd --press diff_back"),
    ("frame-moving", "frame --route mm,sp,lg@2 --t 2.5"),
    ("frame-hero", "frame sng --hero logo"),
    ("frame-model", "frame --model rightside --clip open --t 1 --hide rightside:1"),
    ("why-pixel", "why cd --pixel 400,216"),
    ("why-part", "why cd --part mainmenu:1:PanelBASE3"),
    ("advise", "advise sp --order leftside:2,3,4,0,1"),
    ("compare", "compare sp sp.png --hide backbutton:1"),
    ("compare-fit", "compare sp sp.png --fit --identify"),
    ("ruler-widgets", "ruler mm"),
    ("ruler-part", "ruler mm --part backbutton:3"),
    ("ruler-crop", "ruler cd --rect 350,205,450,225"),
    ("states", "states"),
    ("sounds", "sounds"),
    ("clips", "clips"),
    ("audit", "audit"),
    ("verify", "verify receipts-1.toml"),
    ("export-gltf", "export gltf rightside open -o mesh.glb"),
    ("export-anim", "export anim sp --from mm --size 80x60 --fps 4 -o anim.png"),
    ("machine", "machine -o machine.toml"),
    ("demo", "demo game"),
];

fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

fn workplace() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (from, name) in [("pinned", "menu.dsres"), ("released", "receipts-1.toml")] {
        fs::copy(tests_folder().join(from).join(name), folder.path().join(name)).unwrap();
    }
    folder
}

/// What was pinned under this name; or `now`, which is pinned in its place.
fn pinned(name: &str, now: &[u8]) -> Vec<u8> {
    let path = tests_folder().join("pinned").join(name);
    if std::env::var_os("SIEGESCOPE_REPIN").is_some() {
        fs::write(&path, now).unwrap();
    }
    fs::read(path).unwrap()
}

#[test]
fn every_command_answers_as_it_did() {
    let folder = workplace();
    for (name, line) in COMMANDS {
        let mut args: Vec<_> = line.split(' ').collect();
        args.extend(["--open", "menu.dsres", "--json"]);
        let output = command(folder.path(), &args).output().unwrap();
        // Windows writes its paths with backslashes.
        let printed = String::from_utf8(output.stdout).unwrap().replace("\\\\", "/");
        let answer: Value = serde_json::from_str(&printed)
            .unwrap_or_else(|_| panic!("{line}: {}", String::from_utf8_lossy(&output.stderr)));
        let now = serde_json::json!({ "exit": output.status.code(), "answer": answer });
        let before = pinned(&format!("{name}.json"), format!("{now}\n").as_bytes());
        assert_holds(&now, &serde_json::from_slice(&before).unwrap(), line);
    }
}

#[test]
fn every_screen_looks_as_it_did() {
    let folder = workplace();
    for (name, view) in SCREENS.map(|code| (code, code)).into_iter().chain(PICTURES) {
        let line = format!("shot {view} --size 206x154 --open menu.dsres -o now.png");
        run(folder.path(), 0, &line.split(' ').collect::<Vec<_>>());
        let now = fs::read(folder.path().join("now.png")).unwrap();
        let before = pinned(&format!("{name}.png"), &now);
        let [now, before] = [now, before].map(|png| image::load_from_memory(&png).unwrap());
        assert_eq!(now.as_bytes().len(), before.as_bytes().len(), "{view}");
        // Rasterisers differ by a level or two, and on a stray edge pixel.
        let levels = now.as_bytes().iter().zip(before.as_bytes());
        let strays = levels.filter(|(now, before)| now.abs_diff(**before) > 4).count();
        assert!(strays <= 60, "{view}: {strays} levels differ");
    }
}
