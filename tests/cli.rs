//! The command line, run as a user runs it.

mod common;

use common::{command, json, run};
use glam::{Affine3A, Mat4, Quat, Vec3};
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
fn commands_give_their_documented_keys() {
    let home = tempfile::tempdir().unwrap();
    let dir = home.path();
    for (line, pointer, wanted) in [
        ("asp subsets rightside", "/version", "\"2.2\""),
        ("asp subsets heromenu", "/subsets/1/texture", "\"b_gui_fe_m_mn_3d_heromenu-map2\""),
        ("asp uv-by-bone mainmenu", "/subsets/1/bones/2/name", "\"PanelBASE3\""),
        ("asp trace-pose menubars sp2mm 0.5", "/clip", "\"a_gui_fe_m_mn_3d_menubars_sp2mm\""),
        ("prs info menubars_flyin", "/length", "1.5"),
        ("prs compare mainmenu_flyin sp2mm --at 1", "/bones", "[]"),
        ("gas dump frontend_music", "/attributes", "1"),
        ("sound info tiny_button", "/seconds", "0.1"),
        ("raw export text-01L-map3 -o t.png", "/height", "512"),
        ("frame mm", "/draws/0/clip", "null"),
        ("frame cd", "/draws/32/mesh", "null"),
        ("frame sp --from mm --t 1", "/input_locked", "true"),
        ("frame sp --from mm --t 1", "/sounds", r#"[{"name":"s_e_frontend_menu_open","at":0.0}]"#),
        ("frame mm --from boot --no-intro --t 0", "/row", "\"intro>mm\""),
        ("frame --route mm,sp,lg@2 --t 2.5", "/row", "\"sp>lg\""),
        ("frame mm --hide backdrop:0 --order backdrop:2,1", "/draws/0/subset", "2"),
        (
            "frame mm --press exit --shadows off",
            "/draws/38/texture",
            "\"b_gui_fe_m_mn_3d_exitback-down\"",
        ),
        ("why cd --part mainmenu:1:PanelBASE3", "/verdict", "\"faces_away\""),
        ("why mm --pixel 322,499", "/layers/0/verdict", "\"covered\""),
        ("advise sp --order leftside:2,3,4,0,1", "/buried/0/draw", "\"leftside:4\""),
        ("ruler mm --part backbutton:3", "/gas_rect", "\"rect = 360,569,440,597;\""),
        ("states", "/families/0/states/0/code", "\"cd\""),
        ("sounds", "/transitions/0/candidates/0/rank", "1"),
        ("clips", "/clips/0/still", "true"),
        ("audit", "/findings/0/name", "\"menubars:7\""),
        ("verify", "/receipts/0/status", "\"not_applicable\""),
    ] {
        assert_eq!(
            demo(dir, line).pointer(pointer).map(Value::to_string).as_deref(),
            Some(wanted),
            "{line}"
        );
        assert!(!run(dir, 0, &words(&format!("{line} --demo"))).stdout.is_empty());
    }
    assert_eq!(
        json(dir, 1, &words("prs compare sp2sng sp2lg --demo"))["bones"][0]["name"],
        "InnerPanel"
    );
    assert!(
        String::from_utf8(run(dir, 0, &["completions", "bash"]).stdout)
            .unwrap()
            .contains("trace-pose")
    );
}

#[test]
fn mistakes_name_their_cause() {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("bad.asp"), b"BMSH\x02\x03\0\0").unwrap();
    fs::write(home.path().join("packed.gas"), Vec::from_iter((0..=255).cycle().take(4000)))
        .unwrap();
    for (line, cause) in [
        ("asp subsets mainmneu --demo", "did you mean m_gui_fe_m_mn_3d_mainmenu"),
        ("prs info sp2mm --demo", "could be any of"),
        ("asp subsets bad.asp", "bad.asp: BMSH at 0x8: cut short"),
        ("frame xx --demo", "no state xx; it has mm, sp"),
        ("frame cd --from mm --demo", "reached from sng, lm"),
        ("frame mm --hide leftside:9 --demo", "leftside has no subset 9"),
        ("frame mm --hover button_exti --demo", "did you mean button_exit"),
        ("frame mm --scale 0 --demo", "the scale must be"),
        ("frame mm --open nowhere", "nowhere: "),
        ("frame mm --open .", "add --demo"),
        ("tank list bad.asp", "not a tank"),
        ("shto", "did you mean shot"),
        ("shot mm --demo -o a.JPG", "end the name in .png"),
        ("export gltf logo --demo -o a.gltf", "end the name in .glb"),
        ("gas dump packed.gas", "packed.gas: it is binary data"),
        ("asp subsets no/such.asp --demo", "no/such.asp, on disk or in the sources"),
    ] {
        let said = stderr(home.path(), 2, line);
        assert!(said.contains(cause), "{line}: {said}");
    }
    assert!(stderr(home.path(), 1, "check bad.asp").is_empty());
    for (line, warning) in [
        ("frame mm --demo --without Foo", "no source Foo to leave out"),
        ("export gltf heromenu mainmenu_sp2sng --demo -o a.glb", "% of the bones of"),
    ] {
        let said = stderr(home.path(), 0, line);
        assert!(said.contains(warning), "{line}: {said}");
    }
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
    let (steam, library) = (dir.join(".local/share/Steam"), dir.join("big disk"));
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
    run(dir, 0, &words("tank pack in -o t.dsres"));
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
    let (wanted, originals) = (
        json(dir, 0, &words("frame --view v.toml")),
        ["m.toml", "v.toml"].map(|name| fs::read_to_string(dir.join(name)).unwrap()),
    );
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
fn an_animation_starts_and_ends_like_the_shots() {
    use image::AnimationDecoder;
    let home = tempfile::tempdir().unwrap();
    demo(home.path(), "export anim sp --from mm --size 200x150 --fps 6 -o a.png");
    let file = std::io::BufReader::new(fs::File::open(home.path().join("a.png")).unwrap());
    let frames = image::codecs::png::PngDecoder::new(file)
        .unwrap()
        .apng()
        .unwrap()
        .into_frames()
        .collect_frames()
        .unwrap();
    assert_eq!(frames.len(), 21);
    for (index, time) in [(0, "0"), (6, "1"), (20, "9")] {
        demo(home.path(), &format!("shot sp --from mm --t {time} --size 200x150 -o s.png"));
        assert!(
            *frames[index].buffer() == image::open(home.path().join("s.png")).unwrap().into_rgba8(),
            "{index}"
        );
    }
}

/// Skins the exported file as a glTF viewer would, at the end of its clip.
#[test]
fn gltf_poses_as_we_do() {
    let home = tempfile::tempdir().unwrap();
    demo(home.path(), "export gltf backbutton b2pn -o b.glb");
    let bytes = fs::read(home.path().join("b.glb")).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let (gltf, buffer): (Value, _) =
        (serde_json::from_slice(&bytes[20..20 + length]).unwrap(), &bytes[28 + length..]);
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let data = |accessor: &Value| {
        let view = &gltf["bufferViews"][index(&gltf["accessors"][index(accessor)]["bufferView"])];
        &buffer[index(&view["byteOffset"])..][..index(&view["byteLength"])]
    };
    let floats = |accessor: &Value| -> Vec<f32> {
        data(accessor).as_chunks().0.iter().map(|word| f32::from_le_bytes(*word)).collect()
    };
    let last = |sampler: usize, width: usize| {
        floats(&gltf["animations"][0]["samplers"][sampler]["output"])
            .rchunks(width)
            .next()
            .unwrap()
            .to_vec()
    };
    let bones = gltf["skins"][0]["joints"].as_array().unwrap().len();
    let local = |bone: usize| {
        Affine3A::from_rotation_translation(
            Quat::from_slice(&last(2 * bone, 4)),
            Vec3::from_slice(&last(2 * bone + 1, 3)),
        )
    };
    let mut world: Vec<_> = (0..bones).map(local).collect();
    for (parent, child) in (0..bones).flat_map(|bone| {
        gltf["nodes"][bone]["children"]
            .as_array()
            .into_iter()
            .flatten()
            .map(move |child| (bone, child))
    }) {
        world[index(child)] = world[parent] * local(index(child));
    }
    let (ours, binds) = (
        demo(home.path(), "asp trace-pose backbutton b2pn"),
        floats(&gltf["skins"][0]["inverseBindMatrices"]),
    );
    let vector = |value: &Value| serde_json::from_value::<Vec3>(value.clone()).unwrap();
    assert_eq!(bones, 13);
    for (subset, primitive) in
        gltf["meshes"][0]["primitives"].as_array().unwrap().iter().enumerate()
    {
        let (positions, joints) = (
            floats(&primitive["attributes"]["POSITION"]),
            data(&primitive["attributes"]["JOINTS_0"]),
        );
        let skinned = data(&primitive["indices"])
            .as_chunks()
            .0
            .iter()
            .map(|word| u32::from_le_bytes(*word) as usize)
            .map(|corner| {
                let bone = usize::from(joints[corner * 8]);
                (world[bone] * Mat4::from_cols_slice(&binds[bone * 16..]))
                    .transform_point3(Vec3::from_slice(&positions[corner * 3..]))
            });
        assert!(
            skinned
                .reduce(Vec3::max)
                .unwrap()
                .abs_diff_eq(vector(&ours["subsets"][subset]["bbox"]["max"]), 1e-4),
            "{subset}"
        );
    }
}

#[test]
fn objects_are_listed_resolved_drawn_and_exported() {
    let home = tempfile::tempdir().unwrap();
    let dir = home.path();
    for (line, pointer, wanted) in [
        ("template list silver", "/templates/0/model", "m_c_demo_cw_pos_1"),
        ("template show clockwork_captain", "/lineage/2", "base_clockwork"),
        ("template show clockwork_captain", "/sounds/2/sound", "s_e_demo_clockwork_chime"),
        ("locate B_C_Demo_CW-hose", "/path", "/art/bitmaps/characters/demo/b_c_demo_cw-hose.raw"),
        (
            "frame --template clockwork_sentry --chore walk --stance 1",
            "/draws/0/clip",
            "a_c_demo_cw_fs1_wl",
        ),
        ("frame --model cw_pos_1", "/object/textures_from", "clockwork_sentry"),
        (
            "frame --model cw_pos_1 --template clockwork_captain",
            "/draws/0/texture",
            "b_c_demo_cw-silver",
        ),
        ("frame --model cw_pos_1 --own-textures", "/draws/0/texture", "armour"),
        ("why --template clockwork_sentry --part clockwork_sentry:0:Head", "/verdict", "shown"),
        ("frame sp --pose rightside=open@0.5", "/draws/10/clip", "a_gui_fe_m_mn_3d_rightside_open"),
    ] {
        assert_eq!(
            demo(dir, line).pointer(pointer).and_then(Value::as_str),
            Some(wanted),
            "{line}"
        );
        assert!(!run(dir, 0, &words(&format!("{line} --demo"))).stdout.is_empty());
    }
    demo(dir, "shot --template clockwork_sentry -o plain.png");
    assert_eq!(
        demo(dir, "compare --template clockwork_sentry plain.png")["blame"],
        serde_json::json!([])
    );
    demo(dir, "shot --template clockwork_sentry --weights LeftKnee -o heat.png");
    assert!(fs::read(dir.join("plain.png")).unwrap() != fs::read(dir.join("heat.png")).unwrap());
    assert!(
        stderr(dir, 2, "shot --template clockwork_sentri --demo -o a.png")
            .contains("did you mean clockwork_sentry")
    );

    assert_eq!(demo(dir, "export gltf --template clockwork_captain -o c.glb")["clips"], 7);
    let exported = String::from_utf8_lossy(&fs::read(dir.join("c.glb")).unwrap()).into_owned();
    for held in [r#""name":"walk_fs1_00""#, r#""name":"b_c_demo_cw-silver""#, r#""scale":[1.29"#] {
        assert!(exported.contains(held), "{held}");
    }
}

#[test]
fn numbers_that_mean_nothing_are_refused() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("v.toml"), "version=1\n[view]\ntime=nan").unwrap();
    for (line, cause) in [
        ("frame --demo --view v.toml", "v.toml: line 3: a number must be finite"),
        ("prs compare a b NaN", "finite"),
        ("frame mm --demo --t 1e7", "the limit of 1000000"),
    ] {
        assert!(stderr(dir.path(), 2, line).contains(cause), "{line}");
    }
}

#[test]
fn what_was_not_measured_does_not_pass() {
    let dir = tempfile::tempdir().unwrap();
    let receipt = |measure| {
        format!(
            "[[receipt]]\nname='a'\nbasis='bytes'\nexpect=0\nmeasure={{mesh='mainmenu',{measure}}}\n"
        )
    };
    let receipts = ["kind='triangles',subset=999", "kind='weight_share',subset=0,bone='gone'"];
    fs::write(dir.path().join("r.toml"), format!("version=1\n{}", receipts.map(receipt).concat()))
        .unwrap();
    let said =
        String::from_utf8(run(dir.path(), 1, &words("verify r.toml --demo")).stdout).unwrap();
    assert!(said.contains("0 pass, 2 fail") && said.contains("has no subset 999"), "{said}");
    demo(dir.path(), "shot mm -o a.png");
    let said = stderr(dir.path(), 2, "compare mm a.png --demo --ignore 0,0,800,600");
    assert!(said.contains("nothing was compared"), "{said}");
}

#[test]
fn a_view_opens_with_a_warning_for_each_key_that_does_nothing() {
    let dir = tempfile::tempdir().unwrap();
    let view = "version=1\n[view.overrides]\nvariants={labels='subset',label='subsets'}\n\
        edits.hide=['nosuch:2','leftside:77','leftside:2']\nrows.zz.shadows='off'";
    fs::write(dir.path().join("v.toml"), view).unwrap();
    let said = stderr(dir.path(), 0, "frame --demo --view v.toml");
    assert_eq!(said.matches("warning: v.toml: ").count(), 5, "{said}");
    for key in ["variants.labels ", "variants.label ", "nosuch:2", "leftside:77", "zz"] {
        assert!(said.contains(key), "{key}: {said}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs names that differ only in case")]
fn packing_names_each_file_that_it_leaves_out_on_linux() {
    let dir = tempfile::tempdir().unwrap();
    for name in ["art/A.gas", "art/a.gas", "maps/inner.dsres", ".git/config"] {
        let path = dir.path().join("mod").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, name).unwrap();
    }
    let said = stderr(dir.path(), 0, "tank pack mod -o m.dsres");
    let names = ["a.gas: its name differs", "inner.dsres: the game", ".git: it is hidden"];
    assert!(names.iter().all(|name| said.contains(name)), "{said}");
    assert_eq!(json(dir.path(), 0, &words("tank pack mod -o m.dsres --force"))["written"], 1);
}

#[test]
fn no_output_replaces_an_input() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    fs::create_dir(dir.join("mod")).unwrap();
    fs::write(dir.join("mod/a.gas"), "[a] { }").unwrap();
    for line in
        ["shot mm -o a.png --save-view v.toml", "machine -o m.toml", "tank pack mod -o my.dsres"]
    {
        demo(dir, line);
    }
    fs::hard_link(dir.join("a.png"), dir.join("link.png")).unwrap();
    for (input, line) in [
        ("a.png", "compare mm a.png -o a.png"),
        ("a.png", "compare mm a.png -o mod/../link.png"),
        ("a.png", "compare mm a.png --save-view ./a.png"),
        ("m.toml", "frame mm --machine m.toml --save-view m.toml"),
        ("v.toml", "shot --view v.toml -o v.toml"),
        ("my.dsres", "--open my.dsres shot mm -o my.dsres"),
        ("mod/a.gas", "tank pack mod -o mod/a.gas --force"),
    ] {
        let before = fs::read(dir.join(input)).unwrap();
        assert!(
            stderr(dir, 2, &format!("{line} --demo")).contains("which this command reads"),
            "{line}"
        );
        assert!(fs::read(dir.join(input)).unwrap() == before, "{line}");
    }
    demo(dir, "shot sp -o a.png");
}

#[test]
fn a_killed_extraction_leaves_no_short_file_under_its_name() {
    let dir = tempfile::tempdir().unwrap();
    let (dir, size) = (dir.path(), 96 << 20);
    fs::create_dir(dir.join("mod")).unwrap();
    fs::File::create(dir.join("mod/big.bin")).unwrap().set_len(size).unwrap();
    run(dir, 0, &words("tank pack mod -o t.dsres"));
    let written = || dir.join("out").read_dir().map_or(0, Iterator::count);
    let mut child = command(dir, &words("tank extract t.dsres -o out")).spawn().unwrap();
    while written() == 0 && child.try_wait().unwrap().is_none() {}
    child.kill().and_then(|()| child.wait()).unwrap();
    let length = || dir.join("out/big.bin").metadata().ok().map(|file| file.len());
    assert!(length().is_none_or(|length| length == size));
    command(dir, &words("tank extract t.dsres -o out")).output().unwrap();
    assert_eq!((length(), written()), (Some(size), 1));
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
