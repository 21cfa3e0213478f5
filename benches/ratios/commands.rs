//! Each command that has no group of its own, and each of the window's jobs: on a small input, a large
//! one, and ten times that.

use crate::formats::picture::Picture;
use crate::formats::sound;
use crate::timing::{MENU, median, medians, megabytes, output, remove, report, seconds};
use crate::{inputs, mods};

/// `#` stands for the input's size.
const ON_FILES: &[&str] = &[
    "tank list entries-#.dsres",
    "check entries-#.dsres",
    "asp subsets triangles-#.asp",
    "asp uv-by-bone triangles-#.asp",
    "asp weights triangles-#.asp keys-0.prs",
    "asp trace-pose triangles-#.asp keys-#.prs 0.5",
    "export gltf triangles-#.asp keys-#.prs -o a.glb",
    "prs info keys-#.prs",
    "prs compare keys-#.prs keys-#.prs",
    "prs edit keys-#.prs --note FIRE=0.4 -o edited.prs",
    "raw import texels-#.png -o texels-#.raw",
    "raw export texels-#.raw -o a.png",
    "gas dump new-#/world/contentdb/templates/things.gas",
    "diff old-# new-#",
    "sound info samples-#.wav",
];

/// These have the demo, and that size's files and templates, open.
const ON_SOURCES: &[&str] = &[
    "template list thing",
    "template show thing_3",
    "template trace-pose clockwork_champion",
    "template new variant --from thing_3 -o variants",
    "export gltf --template thing_3 -o a.glb",
    "locate m_c_demo_cw_pos_1",
    "uses clockwork_sentry",
    "search thing_3",
    "frame sp",
    "why cd --part mainmenu:1:PanelBASE3",
    "why cd --pixel 400,100",
    "advise sp --order leftside:2,3,4,0,1",
    "ruler mm",
    "states",
    "sounds",
    "clips",
    "audit",
    "verify",
];

/// Each size's name, and how many hundredths of the large input it is.
const SIZES: [(&str, usize); 3] = [("0", 1), ("1", 100), ("10", 1000)];

fn write_inputs(name: &str, hundredths: usize) {
    let write = |file: &str, bytes| std::fs::write(file.replace('#', name), bytes).unwrap();
    inputs::write_entries(&format!("entries-{name}.dsres"), 200 * hundredths);
    mods::write_templates(&format!("templates-{name}.dsres"), 70 * hundredths);
    mods::write_versions([&format!("old-{name}"), &format!("new-{name}")], 40 * hundredths);
    write("triangles-#.asp", inputs::mesh(500 * hundredths));
    write("keys-#.prs", inputs::clip(20 * hundredths));
    // A texture's sides are powers of two, so the largest is eight times the last.
    let (width, height) = (1024, 1 << (11 * hundredths).ilog2());
    let pixels = inputs::content(1, 4 * (width * height) as usize).as_chunks().0.to_vec();
    write("texels-#.png", Picture { width, height, pixels }.png().unwrap());
    let levels = inputs::content(2, 13_000 * hundredths);
    let samples = Vec::from_iter(levels.iter().map(|&level| f32::from(level) / 255.0));
    write("samples-#.wav", sound::write(22_050, 1, &samples));
}

pub fn commands() {
    SIZES.into_iter().for_each(|(name, hundredths)| write_inputs(name, hundredths));
    let sources = " --demo --open entries-#.dsres --open templates-#.dsres";
    let lines = ON_FILES.iter().map(|line| (*line, ""));
    let lines = lines.chain(ON_SOURCES.iter().map(|line| (*line, sources)));
    output(MENU);
    for (line, sources) in lines {
        let [small, large, huge] =
            SIZES.map(|(name, _)| format!("siegescope {line}{sources}").replace('#', name));
        let afresh = |measure: fn(&str) -> f64, line: &str| {
            remove("variants");
            measure(line)
        };
        let times = |a: &str, b: &str| medians(3, || afresh(seconds, a), || afresh(seconds, b));
        report(
            &format!("`{line}` on a small input, against `shot mm`"),
            times(&small, MENU),
            "s",
            5.0,
        );
        report("ten times a large input: time", times(&huge, &large), "s", 12.0);
        let memory = [huge, large].map(|line| afresh(megabytes, &line));
        report("ten times a large input: memory", memory, "MB", 12.0);
    }
}

/// Each action's name and seconds, in one run of the window.
fn tour_of_jobs(name: &str, hundredths: usize) -> Vec<(String, f64)> {
    ["jobs", "home/config"].into_iter().for_each(remove);
    std::fs::create_dir_all("jobs/out").unwrap();
    mods::write_versions(["jobs/old", "jobs/new"], 40 * hundredths);
    let shown = "[t:template,n:shown] { specializes = clockwork_sentry; }";
    std::fs::write("jobs/new/world/contentdb/templates/shown.gas", shown).unwrap();
    output("siegescope shot sp --demo --hide backbutton:1 -o jobs/shot.png");
    let printed = output(&format!(
        "xvfb-run -a --server-args=-screen\t0\t1280x720x24 siegescope --demo --open entries-{name}.dsres \
        --open templates-{name}.dsres --profile-frames 0 --profile-jobs jobs"
    ));
    let row = |line: &str| {
        let (action, seconds) = line.split_once(": ")?;
        Some((action.into(), seconds.parse().ok()?))
    };
    printed.lines().map(|line| row(line).expect(line)).collect()
}

pub fn jobs() {
    let [small, large, huge] = SIZES.map(|(name, hundredths)| {
        write_inputs(name, hundredths);
        tour_of_jobs(name, hundredths)
    });
    let shot = median((0..5).map(|_| seconds(MENU)));
    for (index, (action, small)) in small.into_iter().enumerate() {
        let work = format!("in the window, {action} on a small input, against `shot mm`");
        report(&work, [small, shot], "s", 20.0);
        report("ten times a large input: time", [huge[index].1, large[index].1], "s", 12.0);
    }
}
