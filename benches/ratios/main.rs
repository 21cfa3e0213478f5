//! Measures each pair in `docs/performance.md` in one run, by starting the real program.
//!
//! Needs Linux with zip, unzip, GNU time, ffmpeg, PulseAudio and xvfb-run, and about 7 GB under `target/`.
//! `cargo bench -- WORD` runs only the groups whose name holds WORD.

mod commands;
#[allow(dead_code, unused_imports)]
#[path = "../../src/formats/mod.rs"]
mod formats;
mod inputs;
mod mods;
mod sound;
mod timing;
#[allow(dead_code)]
#[path = "../../src/units.rs"]
mod units;

use timing::{MENU, command, median, medians, megabytes, output, remove, report, seconds, timed};

fn archives() {
    inputs::write_installs();
    let extract_all = |line: fn(&str) -> String| {
        let each = inputs::TANKS.map(|(name, ..)| {
            remove("out");
            seconds("sync");
            seconds(&line(name))
        });
        each.iter().sum()
    };
    let ours = || {
        extract_all(|name| format!("siegescope tank extract full/Resources/{name}.dsres -o out"))
    };
    report(
        "`tank extract` of everything, against `unzip`",
        medians(3, ours, || extract_all(|name| format!("unzip -q {name}.zip -d out"))),
        "s",
        0.3,
    );
    remove("out");
    report(
        "its peak memory, against the limit",
        [megabytes("siegescope tank extract full/Resources/Terrain.dsres -o out"), 64.0],
        "MB",
        1.0,
    );
    remove("out");
    report(
        "`tank list`, against `unzip -l`",
        timed("siegescope tank list full/Resources/Terrain.dsres", "unzip -l Terrain.zip"),
        "s",
        1.0,
    );
}

fn packing() {
    for (work, count, bytes) in [("30,000 small files", 30_000, 3000), ("1 GB", 2000, 500_000)] {
        inputs::write_loose_mod("big", count, bytes);
        let pack = "siegescope tank pack big -o big.dsres --force";
        let afresh = |line| {
            ["big.dsres", "big.zip"].iter().for_each(|name| _ = std::fs::remove_file(name));
            seconds("sync");
            seconds(line)
        };
        let rounds = if count > 2000 { 5 } else { 1 };
        let times = medians(rounds, || afresh(pack), || afresh("zip -q -r big.zip big"));
        report(&format!("`tank pack` of {work}, against `zip -r`"), times, "s", 0.3);
        report("its peak memory, against the limit", [megabytes(pack), 100.0], "MB", 1.0);
        remove("big");
    }
}

fn pictures() {
    inputs::write_installs();
    let menu_only = "siegescope shot mm --open menu -o a.png";
    let demo = "siegescope shot mm --demo -o a.png";
    report(
        "`shot mm` on the full install, against menu-only",
        timed("siegescope shot mm --open full -o a.png", menu_only),
        "s",
        1.5,
    );
    let first_run = || {
        remove("home");
        seconds(demo)
    };
    report(
        "the very first `shot mm --demo`, which generates the demo, against menu-only",
        medians(5, first_run, || seconds(menu_only)),
        "s",
        3.0,
    );
}

fn screenshots() {
    let shot = "siegescope shot sp --demo --size 1920x1080 --scale 242.42 --lit --hide backbutton:1 -o large.png";
    output(shot);
    output(
        &shot.replace(
            "-o large.png",
            "--place=menubars=0,3 --order leftside:2,3,4,0,1 -o worse.png",
        ),
    );
    for (work, line, target) in [
        ("`compare --fit`", "compare sp large.png --fit", 5.0),
        ("`compare --fit --identify`", "compare sp large.png --fit --identify", 8.0),
        ("the same, naming another screen,", "compare sng large.png --fit --identify", 8.0),
        ("`compare --identify`", "compare sp large.png --identify", 5.0),
        ("`match` of a named screen", "match sp large.png", 8.0),
        ("`match`", "match large.png", 25.0),
        ("`compare --fit` with three faults", "compare sp worse.png --fit", 5.0),
        ("`match` with three faults", "match worse.png", 25.0),
    ] {
        let line = format!("siegescope {line} --demo");
        let times = medians(5, || seconds(&line), || seconds(shot));
        report(&format!("{work} at 1920×1080, against `shot`"), times, "s", target);
    }
}

fn recordings() {
    output(
        "siegescope export anim --route mm,sp,lg,sp,mm --demo --lit --size 960x720 --fps 30 -o walk.png",
    );
    let ffmpeg = |line: &str| output(&format!("ffmpeg -v error -y {line}"));
    ffmpeg(
        "-f apng -i walk.png -f lavfi -i anoisesrc=a=0.05 -shortest -vf pad=1280:720:160:0 -pix_fmt yuv420p walk.mp4",
    );
    ffmpeg("-stream_loop 9 -i walk.mp4 -c copy long.mp4");
    let length: f64 = output("ffprobe -v error -show_entries format=duration -of csv=p=0 walk.mp4")
        .trim()
        .parse()
        .unwrap();
    let [short, long] = ["walk", "long"].map(|name| format!("siegescope match {name}.mp4 --demo"));
    let shot = "siegescope shot sp --demo --size 1280x720 -o a.png";
    let times = medians(3, || seconds(&short) / length, || seconds(shot));
    report("`match` of each second of a 720p recording, against `shot`", times, "s", 3.0);
    report("a recording ten times as long: time", [seconds(&long), times[0] * length], "s", 12.0);
    report(
        "a recording ten times as long: memory",
        [megabytes(&long), megabytes(&short)],
        "MB",
        2.0,
    );
}

fn modding() {
    mods::write_templates("templates.dsres", 7000);
    mods::write_mod("mod");
    for (command, target) in
        [("lint mod", 8.0), ("uses b_c_mod_7_plain", 2.0), ("search b_c_mod_7", 2.0)]
    {
        let name = command.split(' ').next().unwrap();
        let line = format!("siegescope {command} --demo --open templates.dsres --open mod");
        report(
            &format!("`{name}` on a mod of 70 MB, against `shot mm`"),
            timed(&line, MENU),
            "s",
            target,
        );
    }
    mods::write_templates("many.dsres", 70_000);
    for (work, line) in [
        ("`lint` among 70,000 templates", "lint mod --open many.dsres"),
        (
            "`shot --model` among 70,000 templates",
            "shot --model m_c_demo_cw_pos_1 --open many.dsres -o a.png",
        ),
    ] {
        let memory = megabytes(&format!("siegescope {line} --demo"));
        report(&format!("{work}: memory, against the limit"), [memory, 600.0], "MB", 1.0);
    }
}

fn exports() {
    for (work, line, target) in [
        ("`export bundle`", "export bundle -o bundle", 20.0),
        ("`export anim` of one transition", "export anim sp --from mm -o anim.png", 10.0),
    ] {
        let line = format!("siegescope {line} --demo");
        report(
            &format!("{work}, against `shot mm`"),
            medians(3, || seconds(&line), || seconds(MENU)),
            "s",
            target,
        );
    }
}

fn maps() {
    mods::write_templates("templates.dsres", 7000);
    for (name, megabytes) in [("map", 68), ("map-10", 680)] {
        mods::write_map(name, megabytes);
    }
    let [small, large] = ["map", "map-10"]
        .map(|name| format!("siegescope lint {name} --demo --open templates.dsres"));
    let times = medians(3, || seconds(&small), || seconds(MENU));
    report("`lint` of a map of 68 MB, against `shot mm`", times, "s", 10.0);
    report("ten times that map: time", [seconds(&large), times[0]], "s", 12.0);
    report("ten times that map: memory, against the limit", [megabytes(&large), 600.0], "MB", 1.0);
    remove("map-10");

    let [few, many] = [4000, 40_000].map(|lines| {
        let [old, new] = ["old", "new"].map(|side| format!("{side}-{lines}"));
        mods::write_versions([&old, &new], lines);
        format!("siegescope lint {new} --open {old} --diff")
    });
    let times = medians(3, || seconds(&many), || seconds(&few));
    report("`lint --diff` of ten times the changed lines", times, "s", 12.0);
}

fn versions() {
    mods::write_mod("mod");
    output("siegescope tank pack mod -o mod.dsres --force");
    let times = medians(5, || seconds("siegescope diff mod.dsres mod"), || seconds(MENU));
    report("`diff` of a loose mod of 70 MB and its tank, against `shot mm`", times, "s", 8.0);

    let [few, many] = [100, 1000].map(|clips| {
        let (folder, names) = (
            format!("creature-{clips}"),
            mods::write_creature(&format!("creature-{clips}"), clips),
        );
        output(&format!("siegescope export gltf {names} --open {folder} -o {folder}.glb"));
        format!("siegescope import gltf {folder}.glb --open {folder} -o imported")
    });
    report(
        "`import gltf` of 100 clips, against `shot mm`",
        medians(5, || seconds(&few), || seconds(MENU)),
        "s",
        3.0,
    );
    report("ten times the clips", medians(3, || seconds(&many), || seconds(&few)), "s", 12.0);
}

fn installs() {
    inputs::write_installs();
    remove("patched");
    output("cp -al full patched");
    mods::write_creature("patch", 19);
    output("siegescope tank pack patch -o patch.dsres --force");
    std::fs::rename("patch.dsres", "patched/Resources/Patch.dsres").unwrap();
    let times = medians(5, || seconds("siegescope diff full patched"), || seconds(MENU));
    report("`diff` of two installs that differ in 20 files, against `shot mm`", times, "s", 5.0);
}

fn wiping() {
    mods::write_creature("patch", 19);
    std::fs::write("object.toml", "version = 2\nview.template = \"clockwork_sentry\"\nview.look = { orbit = {}, depth = true, lit = true }").unwrap();
    let rate = |flag: &str| {
        frame_rate(&format!("--demo --open patch --view object.toml --layout objects{flag}"))
    };
    report(
        "playing with the other version wiped over it, against without",
        medians(3, || rate(" --profile-compare"), || rate("")),
        "fps",
        -0.45,
    );
}

fn objects() {
    mods::write_templates("templates.dsres", 7000);
    output(MENU);
    let equipped = "siegescope shot --template thing_6999 --demo --open templates.dsres --equip es_weapon_hand=#sword/3-6 \
        --equip es_shield_hand=sh_clockwork_lid --equip es_head=he_clockwork_bell -o a.png";
    let work = "`shot --template`, fully equipped, among 7,000 templates, against `shot mm`";
    report(work, timed(equipped, MENU), "s", 2.0);

    let playing = |equip: &str| {
        let view = format!(
            "version = 5\n[view]\ntemplate = 'clockwork_sentry'\nequip = {{ {equip} }}\nlook = {{ orbit = {{ fov = 30 }}, depth = true, lit = true }}"
        );
        std::fs::write("figure.toml", view).unwrap();
        frame_rate("--demo --open templates.dsres --view figure.toml --layout objects")
    };
    let kit = "es_weapon_hand = 'sd_clockwork_hand', es_shield_hand = 'sh_clockwork_lid', es_head = 'he_clockwork_bell'";
    report(
        "a fully equipped figure playing, against the bare one",
        medians(3, || playing(kit), || playing("")),
        "fps",
        -0.85,
    );

    inputs::write_installs();
    std::fs::write("object.toml", "version = 2\nview.template = \"clockwork_sentry\"\nview.look = { orbit = {}, depth = true, lit = true }").unwrap();
    let rate =
        |sources: &str| frame_rate(&format!("--demo {sources}--view object.toml --layout sounds"));
    report(
        "an object playing in `sounds` on the full install, against the demo alone",
        medians(3, || rate("--open full --open templates.dsres "), || rate("")),
        "fps",
        -0.9,
    );
}

fn frame_rate(arguments: &str) -> f64 {
    // Or the window would take up the last one's work.
    remove("home/config");
    let line = format!(
        "xvfb-run -a --server-args=-screen\t0\t1280x720x24 siegescope {arguments} --profile-frames 150"
    );
    output(&line).lines().last().unwrap().parse().unwrap()
}

fn window() {
    std::fs::write(
        "alone.json",
        r#"{ "version": 1, "name": "alone", "root": { "tabs": ["viewport"] } }"#,
    )
    .unwrap();
    let view = "version = 1\nsources = { demo = true }\nview.route = { start = \"sp\", steps = [{ to = \"sng\" }] }\n\
        selection = { part = \"mainmenu\", subset = 1, bones = [\"PanelBASE3\"] }";
    std::fs::write("view.toml", view).unwrap();
    let rate = |layout: &str| frame_rate(&format!("--view view.toml --layout {layout}"));
    let presets = [
        "bones",
        "clips",
        "atlas",
        "draw-order",
        "overlay",
        "sounds",
        "run",
        "survey",
        "objects",
        "mod",
    ];
    let round = |_| {
        (presets.map(|preset| rate(&format!("{preset} --profile-hovering"))), rate("alone.json"))
    };
    let rounds: Vec<_> = (0..3).map(round).collect();
    let alone = median(rounds.iter().map(|(_, alone)| *alone));
    let rates = presets
        .iter()
        .enumerate()
        .map(|(index, preset)| (median(rounds.iter().map(|(rates, _)| rates[index])), preset));
    let (slowest, preset) = rates.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let work = format!(
        "the window's slowest layout (`{preset}`) while hovering, against the viewport alone"
    );
    report(&work, [slowest, alone], "fps", -0.85);
}

/// One display serves all runs, so that its own start is not timed.
fn workbench() {
    if std::env::var_os("UNDER_XVFB").is_none() {
        let mut again = command("xvfb-run -a --server-args=-screen\t0\t1280x720x24");
        again.arg(std::env::current_exe().unwrap()).args(["--bench", "workbench"]);
        assert!(again.env("UNDER_XVFB", "1").status().unwrap().success());
        return;
    }
    inputs::write_installs();
    mods::write_templates("templates.dsres", 7000);
    let sources = "--open full --open templates.dsres";
    let start = || {
        remove("home/config");
        seconds(&format!("siegescope {sources} --profile-frames 0"))
    };
    let shot = || seconds(&format!("siegescope shot mm {sources} -o a.png"));
    report(
        "the window from its start to its first picture, against `shot`",
        medians(7, start, shot),
        "s",
        3.0,
    );
    let view = "version = 6\nview.route = { start = \"sp\", steps = [{ to = \"sng\" }] }";
    std::fs::write("tour.toml", view).unwrap();
    let tour = |_| {
        remove("home/config");
        let printed = output(&format!(
            "siegescope {sources} --view tour.toml --profile-frames 100 --profile-panes"
        ));
        let numbers: Vec<f64> = printed.lines().flat_map(str::parse).collect();
        [1000.0 * numbers[1], 1000.0 / numbers[0]]
    };
    let tours = [0; 3].map(tour);
    let times = [0, 1].map(|side| median(tours.iter().map(|pair| pair[side])));
    report(
        "its slowest frame in a tour of every pane, against a frame that plays",
        times,
        "ms",
        3.0,
    );
}

fn main() {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return;
    }
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("bench");
    std::fs::create_dir_all(&folder).and_then(|()| std::env::set_current_dir(&folder)).unwrap();
    let wanted =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    if std::env::var_os("UNDER_XVFB").is_none() {
        println!("| Work | Measured | Against | Ratio | Target |\n|---|---|---|---|---|");
    }
    let groups: [(&str, fn()); 17] = [
        ("exports", exports),
        ("maps", maps),
        ("versions", versions),
        ("installs", installs),
        ("wiping", wiping),
        ("packing", packing),
        ("archives", archives),
        ("pictures", pictures),
        ("screenshots", screenshots),
        ("recordings", recordings),
        ("objects", objects),
        ("modding", modding),
        ("window", window),
        ("workbench", workbench),
        ("commands", commands::commands),
        ("jobs", commands::jobs),
        ("sound", sound::sound),
    ];
    groups.into_iter().filter(|(name, _)| name.contains(&wanted)).for_each(|(_, group)| group());
}
