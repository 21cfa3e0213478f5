//! Pins what every command answers and what every screen looks like.
//!
//! The inputs are `pinned/menu.dsres` and `figure.dsres`, copies of our demo that never change, with
//! small textures and thin sounds. After a change that is meant to alter an answer,
//! `SIEGESCOPE_REPIN=1` writes the answers again.

mod common;

use common::{assert_is, command, run};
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

const COMMANDS: &[(&str, &str)] = &[
    ("tank-list", "tank list menu.dsres"),
    ("tank-extract", "tank extract menu.dsres -o out *.gas"),
    ("tank-pack", "tank pack out -o packed.dsres"),
    ("check", "check packed.dsres"),
    ("asp-subsets", "asp subsets mainmenu"),
    ("asp-uv-by-bone", "asp uv-by-bone mainmenu"),
    ("asp-trace-pose", "asp trace-pose menubars sp2mm 0.5"),
    ("asp-weights", "asp weights menubars"),
    ("template-trace-pose", "template trace-pose clockwork_champion a_c_demo_cw_fs0_at 0.5 --demo"),
    ("sno-info", "sno info t_xxx_bank.sno"),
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
    ("raw-import", "raw import texture.png -o texture.raw"),
    ("template-list", "template list --open figure.dsres"),
    ("template-show", "template show clockwork_captain --open figure.dsres"),
    ("locate", "locate b_c_demo_cw-hose --open figure.dsres"),
    ("uses", "uses m_c_demo_cw_pos_1 --open figure.dsres"),
    ("search", "search clockwork_captain --open figure.dsres"),
    ("lint", "lint figure.dsres"),
    ("match", "match sp sp.png --hide backbutton:8"),
    ("export-bundle", "export bundle --machine two-screens.toml --size 80x60 -o bundle"),
    ("conform", "conform bundle bundle"),
    ("frame-object", "frame --template clockwork_captain --chore walk --t 0.2 --open figure.dsres"),
    ("export-gltf-object", "export gltf --template clockwork_captain -o c.glb --open figure.dsres"),
    ("asp-subsets-2.2", "asp subsets rightside"),
    ("asp-subsets-aliased", "asp subsets heromenu"),
    ("prs-compare-at", "prs compare mainmenu_flyin sp2mm --at 1"),
    ("raw-export-alias", "raw export text-01L-map3 -o alias.png"),
    ("frame-locked", "frame sp --from mm --t 1"),
    ("frame-boot", "frame mm --from boot --no-intro --t 0"),
    ("frame-reordered", "frame mm --hide backdrop:0 --order backdrop:2,1"),
    ("frame-pressed", "frame mm --press exit --shadows off"),
    ("why-pixel-covered", "why mm --pixel 322,499"),
    ("import-gltf", "import gltf blender.glb -o mod --open figure.dsres"),
    (
        "prs-edit",
        "prs edit a_c_demo_cw_fs0_at --note FIRE=0.25 --length 2 -o slow.prs --open figure.dsres",
    ),
    ("template-new", "template new tin_sentry --from clockwork_sentry -o mod --open figure.dsres"),
    ("diff", "diff figure.dsres mod"),
];

/// Commands that are slow, or refuse to run twice. The others are run again for their tables.
const ONLY_AS_JSON: [&str; 8] =
    ["tank", "machine", "demo", "compare", "match", "export", "import", "template new"];

fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}

fn workplace() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let pinned =
        ["menu.dsres", "figure.dsres", "two-screens.toml", "t_xxx_bank.sno", "blender.glb"]
            .map(|name| ("pinned", name));
    for (from, name) in pinned.into_iter().chain([("released", "receipts-1.toml")]) {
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
        args.extend(["--open", "menu.dsres"]);
        if !ONLY_AS_JSON.iter().any(|start| line.starts_with(start)) {
            assert!(!command(folder.path(), &args).output().unwrap().stdout.is_empty(), "{line}");
        }
        let output = command(folder.path(), &args).arg("--json").output().unwrap();
        // Windows writes its paths with backslashes.
        let printed = String::from_utf8(output.stdout).unwrap().replace("\\\\", "/");
        let answer: Value = serde_json::from_str(&printed)
            .unwrap_or_else(|_| panic!("{line}: {}", String::from_utf8_lossy(&output.stderr)));
        let now = serde_json::json!({ "exit": output.status.code(), "answer": answer });
        let before = pinned(&format!("{name}.json"), format!("{now}\n").as_bytes());
        assert_is(&now, &serde_json::from_slice(&before).unwrap(), line);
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

#[test]
fn every_command_is_pinned() {
    // It prints a shell script, and no JSON.
    const UNPINNED: [&str; 1] = ["completions"];
    let folder = tempfile::tempdir().unwrap();
    let subcommands = |parents: &[&str]| -> Vec<String> {
        let help = run(folder.path(), 0, &[parents, &["--help"]].concat()).stdout;
        let help = String::from_utf8(help).unwrap();
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names = listed.map_while(|line| line.split_whitespace().next());
        names.filter(|name| *name != "help" && !UNPINNED.contains(name)).map(Into::into).collect()
    };
    let is_pinned = |name: &str| {
        COMMANDS.iter().any(|(_, line)| format!("{line} ").starts_with(&format!("{name} ")))
    };
    let commands = subcommands(&[]);
    assert!(commands.len() > 20, "{commands:?}");
    for name in commands {
        assert!(is_pinned(&name), "{name}");
        for inner in subcommands(&[&name]) {
            assert!(is_pinned(&format!("{name} {inner}")), "{name} {inner}");
        }
    }
}
