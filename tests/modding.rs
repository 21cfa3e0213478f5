//! A modder's commands: uses, search, lint, and a texture's round trip.

mod common;

use std::collections::BTreeSet;
use std::path::Path;

use common::{json, run};
use serde_json::Value;

fn write(dir: &Path, path: &str, text: &str) {
    std::fs::create_dir_all(dir.join(path).parent().unwrap()).unwrap();
    std::fs::write(dir.join(path), text).unwrap();
}

/// Each finding's kind and name, and the name that was meant.
fn findings(answer: &Value) -> BTreeSet<String> {
    let words = |finding: &Value| {
        Vec::from_iter(["kind", "name", "near"].iter().filter_map(|key| finding[key].as_str()))
            .join(" ")
    };
    answer["findings"].as_array().unwrap().iter().map(words).collect()
}

#[test]
fn a_mods_names_are_traced_searched_and_linted() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let ask =
        |code, line: &str| json(dir, code, &Vec::from_iter(line.split(' ').chain(["--demo"])));
    write(
        dir,
        "game/world/contentdb/templates/stock.gas",
        "[t:template,n:thing] { [aspect] { model = m_stock; } }",
    );
    let gas = "[t:template,n:pot] {\n specializes = thing;\n [aspect] { [textures] {\n 0 = b_pot_glaze; } } }\n\
        [t:template,n:red_pot] { specializes = pot; [script] { skin = b_by_script; } }\n\
        [t:template,n:jug] {\n specializes = vessel; }\n\
        [t:template,n:cup] { specializes = thing; [aspect] { [textures] { 0 = b_cup_glase; } } }";
    write(dir, "mod/world/contentdb/templates/pots.gas", gas);
    image::RgbImage::new(8, 8).save(dir.join("paint.png")).unwrap();
    for name in ["b_pot_glaze", "b_cup_glaze", "b_leftover"] {
        ask(0, &format!("raw import paint.png -o mod/art/{name}.raw"));
    }

    let uses = ask(0, "uses b_pot_glaze --open game --open mod");
    let users = uses["uses"].as_array().unwrap().iter();
    let users = users.map(|own| format!("{} {} {}", own["by"], own["line"], own["inherited_from"]));
    assert_eq!(Vec::from_iter(users), ["\"pot\" 4 null", "\"red_pot\" 4 \"pot\""]);
    assert!(ask(0, "uses b_gui_fe_m_mn_3d_menubars-up")["uses"].to_string().contains("swap table"));
    assert_eq!(ask(0, "uses b_by_script --open mod")["uses"][0]["by"], "red_pot");
    assert!(ask(0, "lint mod/world --open game")["notes"].to_string().contains("top folder"));
    assert_eq!(ask(0, "search VESSEL --open mod")["hits"][0]["line"], 7);
    assert_eq!(
        Vec::from_iter(findings(&ask(1, "lint mod --open game"))),
        ["missing b_cup_glase b_cup_glaze", "missing vessel", "unused b_leftover"]
    );
}

#[test]
fn a_painted_picture_shows_as_its_raw_does() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let name = "b_gui_fe_m_mn_3d_menubars";
    let go = |code, line: &str| run(dir, code, &Vec::from_iter(line.split(' ').chain(["--demo"])));
    let stripes = image::RgbaImage::from_fn(64, 64, |_, y| [4 * y as u8, 200, 0, 255].into());
    stripes.save(dir.join(format!("{name}.png"))).unwrap();
    std::fs::create_dir(dir.join("mod")).unwrap();
    go(0, &format!("raw import {name}.png -o mod"));
    go(0, "shot mm -o before.png");
    go(0, &format!("shot mm --open {name}.png -o painted.png"));
    go(0, "shot mm --open mod -o imported.png");
    let [before, painted, imported] = ["before.png", "painted.png", "imported.png"]
        .map(|file| std::fs::read(dir.join(file)).unwrap());
    assert!(painted == imported && painted != before);

    image::RgbImage::new(4, 4).save(dir.join(format!("{name}.png"))).unwrap();
    let again = json(dir, 0, &["raw", "import", &format!("{name}.png"), "-o", "mod", "--demo"]);
    assert!(dir.join(again["backup"].as_str().unwrap()).is_file());

    image::RgbImage::new(60, 64).save(dir.join("odd.png")).unwrap();
    let said = String::from_utf8(go(2, "raw import odd.png -o odd.raw").stderr).unwrap();
    assert!(said.contains("odd.png") && said.contains("of two"), "{said}");
    assert!(!dir.join("odd.raw").exists());
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn faults_planted_in_a_real_mod_are_found_and_nothing_else_changes() {
    let files =
        std::path::absolute(std::env::var_os("SIEGESCOPE_CORPUS").unwrap()).unwrap().join("files");
    let folder = tempfile::tempdir().unwrap();
    let original = files.join("mods/ghanawa");
    let dir = folder.path();
    let mut copies = Vec::new();
    for entry in walkdir::WalkDir::new(&original)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file())
    {
        let copy = dir.join("mod").join(entry.path().strip_prefix(&original).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::write(copies.push_mut(copy), std::fs::read(entry.path()).unwrap()).unwrap();
    }
    let named = |file: &str| {
        copies.iter().find(|path| path.file_name().unwrap().eq_ignore_ascii_case(file)).unwrap()
    };
    let game = files.join("tanks/logic-text.dsres");
    let lint = |code| json(dir, code, &["lint", "mod", "--open", game.to_str().unwrap()]);
    let before = findings(&lint(0));

    let gas = &dir.join("mod/world/contentdb/templates/regular/actors/evil/a/c24_slice_2_r3.gas");
    let text = String::from_utf8_lossy(&std::fs::read(gas).unwrap()).into_owned();
    let planted = "\n[t:template,n:orphan] { specializes = no_such_parent; }\n\
        [t:template,n:jug_too] { [aspect] { model = m_i_glb_jug-01; [textures] { 3 = b_i_glb_jugs-01; } } }";
    std::fs::write(gas, text.replacen("b_c_eam_022-snow", "b_c_eam_022-snoww", 1) + planted)
        .unwrap();
    for file in ["a_c_edm_062_fs0_rl.prs", "s_e_ds2_gen_kurgn_sgt.wav"] {
        std::fs::remove_file(named(file)).unwrap();
    }
    std::fs::rename(named("b_c_edm_62.raw"), dir.join("mod/art/b_c_edm_62.raw")).unwrap();
    std::fs::copy(named("a_c_na_pr_fs0_dff.prs"), named("a_c_edm_014_fs0_rl.prs")).unwrap();
    let jugs = named("b_i_glb_jugs-01.raw");
    std::fs::copy(jugs, jugs.with_file_name("b_i_glb_spare.raw")).unwrap();

    let answer = lint(1);
    // Much of this mod is not in the corpus, and that part may have the one and use the other.
    for name in ["no_such_parent", "b_i_glb_spare"] {
        assert!(
            answer["unchecked"].as_array().unwrap().iter().any(|it| it["name"] == name),
            "{name}"
        );
    }
    let after = findings(&answer);
    assert!(after.is_superset(&before));
    assert_eq!(
        Vec::from_iter(after.difference(&before)),
        [
            "misplaced b_c_edm_62",
            "missing a_c_edm_062_fs0_rl",
            "missing b_c_eam_022-snoww b_c_eam_022-snow",
            "missing s_e_ds2_gen_kurgn_sgt",
            "slot b_i_glb_jugs-01",
            "unfit a_c_edm_014_fs0_rl",
        ]
    );
}

#[test]
fn equipment_goes_into_gltf_on_one_skeleton_with_each_clips_notes_and_source() {
    let folder = tempfile::tempdir().unwrap();
    let line = "export gltf --template clockwork_champion --equip es_weapon_hand=sd_clockwork_hand --chore attack --demo -o k.glb";
    run(folder.path(), 0, &Vec::from_iter(line.split(' ')));
    let bytes = std::fs::read(folder.path().join("k.glb")).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let gltf: serde_json::Value = serde_json::from_slice(&bytes[20..20 + length]).unwrap();
    let nodes = gltf["nodes"].as_array().unwrap().iter().filter(|node| node["skin"] == 0);
    let names: Vec<_> = nodes.map(|node| node["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["m_c_demo_cw_pos_1", "m_c_demo_cw_hlmt_bell", "m_w_demo_hand"]);
    let extras = &gltf["animations"][0]["extras"];
    assert!(extras["source"] == "a_c_demo_cw_fs0_at" && extras["notes"][0]["seconds"].is_number());
    let refused = run(
        folder.path(),
        2,
        &[
            "template",
            "show",
            "clockwork_champion",
            "--demo",
            "--equip",
            "es_head=he_clockwork_bel",
        ],
    );
    assert!(String::from_utf8_lossy(&refused.stderr).contains("he_clockwork_bell"));
}

#[test]
fn lint_speaks_as_a_compiler_does_from_inside_a_mod_and_its_findings_can_be_accepted() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let stock = "[t:template,n:thing] {\n scale = 1; }\n[t:template,n:other] {}";
    write(dir, "game/world/contentdb/templates/stock.gas", stock);
    write(dir, "mods/mine/world/contentdb/templates/stock.gas", &stock.replace('1', "2"));
    write(
        dir,
        "mods/mine/world/contentdb/templates/a.gas",
        "[t:template,n:jug] {\n specializes = thnig; }",
    );
    let lint = |code, more: &[&str]| {
        let line = [&["lint", ".", "--open", "../../game"], more].concat();
        String::from_utf8(run(&dir.join("mods/mine"), code, &line).stdout)
            .unwrap()
            .replace('\\', "/")
    };
    let said = lint(1, &[]);
    assert!(
        said.starts_with("world/contentdb/templates/a.gas:2: error: the template thnig"),
        "{said}"
    );
    assert!(said.contains("1 covers") && !said.contains("[covers]"));
    assert!(lint(0, &["--kind", "covers", "--diff"]).contains("- scale = 1; }\n+ scale = 2; }"));
    assert!(lint(0, &["--accept", "thnig"]).contains("1 accepted"));
    assert!(lint(0, &[]).contains("nothing found"));
}

#[test]
fn a_raw_goes_into_an_open_mod_with_its_backup_outside_and_never_into_an_install() {
    let folder = tempfile::tempdir().unwrap();
    let dir = folder.path();
    let name = "b_gui_fe_m_mn_3d_menubars";
    let import = |code, side, to: &str| {
        image::RgbImage::new(side, side).save(dir.join(format!("{name}.png"))).unwrap();
        let line = format!("raw import {name}.png -o {to} --demo --open mod --json");
        run(dir, code, &Vec::from_iter(line.split(' ')))
    };
    std::fs::create_dir_all(dir.join("mod/Bits/Art")).unwrap();
    import(0, 4, "mod");
    let again: Value = serde_json::from_slice(&import(0, 8, "mod").stdout).unwrap();
    let written = walkdir::WalkDir::new(dir.join("mod")).into_iter().flatten();
    let written = Vec::from_iter(written.filter(|entry| entry.path().is_file()));
    assert!(written.len() == 1 && written[0].path().starts_with(dir.join("mod/Bits/Art")));
    assert_eq!(std::fs::read(dir.join(again["backup"].as_str().unwrap())).unwrap()[12], 4);

    write(dir, "install/Resources/Objects.dsres", "");
    assert!(String::from_utf8_lossy(&import(2, 4, "install").stderr).contains("never changed"));
}

#[test]
fn a_picture_that_is_not_srgb_is_converted() {
    let folder = tempfile::tempdir().unwrap();
    for (gamma, level) in [(1.0, 188), (0.45455, 128)] {
        let mut encoder =
            png::Encoder::new(std::fs::File::create(folder.path().join("a.png")).unwrap(), 1, 1);
        encoder.set_source_gamma(png::ScaledFloat::new(gamma));
        encoder.write_header().unwrap().write_image_data(&[128]).unwrap();
        run(folder.path(), 0, &["raw", "import", "a.png", "-o", "a.raw"]);
        assert_eq!(std::fs::read(folder.path().join("a.raw")).unwrap()[16], level);
    }
}

fn lint_over_the_game(path: &str, code: i32) -> Value {
    let corpus = std::path::absolute(std::env::var_os("SIEGESCOPE_CORPUS").unwrap()).unwrap();
    let [text, scripts] = ["text", "scripts"].map(|part| format!("files/tanks/logic-{part}.dsres"));
    json(&corpus, code, &["lint", path, "--open", &text, "--open", &scripts])
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn whole_mods_are_blamed_only_for_what_they_break() {
    let needs = "needs expansion";
    for (name, expected) in [
        ("backpacks-in-vanilla", &[needs][..]),
        ("elementals", &["duplicate membership", needs]),
        (
            "eos-misc",
            &[
                "missing base_fury",
                "missing fury",
                "missing fury_lesser_01",
                "missing fury_lesser_02",
                "missing s_e_hit_kikclaw__baby s_e_hit_kikclaw_baby_sed",
                needs,
            ],
        ),
        ("evil-pupod", &[]),
        ("fix-bonepickers-death-chest", &[]),
        // Its other repeated key is copied from the expansion, which is not open.
        ("gr-trolls", &["duplicate scale_base", needs]),
        ("no-obj-cam-fade", &[needs]),
        // The three others that it takes out on purpose are named by nothing that is open.
        (
            "no-resurrect",
            &["missing scroll_resurrect", "missing spell_resurrect", "missing spell_revive"],
        ),
        ("upza-goblins", &[]),
    ] {
        let code = expected.iter().any(|finding| finding.starts_with("missing")).into();
        let mut found = findings(&lint_over_the_game(&format!("whole-mods/{name}"), code));
        found.retain(|finding| !finding.starts_with("covers"));
        assert_eq!(Vec::from_iter(found), expected, "{name}");
    }
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn the_games_own_templates_have_only_their_own_few_faults() {
    let found = findings(&lint_over_the_game("files/tanks/logic-text.dsres", 1));
    let count = |kind| found.iter().filter(|finding| finding.starts_with(kind)).count();
    assert_eq!([count("missing"), count("unknown"), count("needs")], [10, 6, 0], "{found:?}");
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_beasts_clip_does_not_fit_a_biped_but_another_bipeds_does() {
    let files =
        std::path::absolute(std::env::var_os("SIEGESCOPE_CORPUS").unwrap()).unwrap().join("files");
    let folder = tempfile::tempdir().unwrap();
    let gas = "[t:template,n:elf] { aspect:model = m_c_gah_eg_h1_pos_a0; [body] { [chore_dictionary] {\n\
        [chore_walk] { [anim_files] { 0 = a_c_edm_014_fs0_rl; 1 = a_c_ebb_fk_fs3_dff; } } } } }";
    write(folder.path(), "mod/world/contentdb/templates/elf.gas", gas);
    let [utrae, ghanawa] = ["utrae", "ghanawa"].map(|name| files.join("mods").join(name));
    let line =
        ["lint", "mod", "--open", utrae.to_str().unwrap(), "--open", ghanawa.to_str().unwrap()];
    assert_eq!(
        Vec::from_iter(findings(&json(folder.path(), 1, &line))),
        ["unfit a_c_edm_014_fs0_rl"]
    );
}
