//! Two versions of a mod, and two mods that collide.

use super::{corpus, flip, folder, lint_of, open, tank, two_plates};
use crate::formats::picture::Picture;
use crate::formats::tank::Storage;
use crate::formats::{Version as Format, asp, prs, sound, texture};
use crate::modding::Mod;
use crate::modding::diff::{Diff, Version};
use crate::modding::lint::FindingKind;
use crate::units::Secs;
use std::path::{Path, PathBuf};

const POTS: &str = "world/contentdb/templates/pots.gas";

fn diff(beneath: &[&Path], versions: [&Path; 2]) -> Diff {
    let builders = versions.map(|path| open(&[beneath, &[path]].concat(), false, None));
    let [old, new] =
        [0, 1].map(|side| Version::of(&Mod::at(&builders[side].content, versions[side]).unwrap()));
    Diff::between([&old, &new], &builders[0].machine.file, &Default::default())
}

fn lines(diff: &Diff) -> Vec<String> {
    diff.files
        .iter()
        .map(|file| format!("{} {}: {}", file.change.word(), file.path, file.summary))
        .collect()
}

fn version(is_new: bool) -> Vec<(&'static str, Vec<u8>)> {
    let step = f32::from(u8::from(is_new));
    let picture =
        Picture::from_fn(8, 8, |x, y| [if is_new && x == 2 && y < 3 { 9 } else { 200 }, 0, 0, 255]);
    let mut mesh = two_plates(Format(4, 1));
    mesh.corners[0].position.z += 0.5 * step;
    let clip = prs::Clip { length: Secs(2.0 + step), ..flip(Format(4, 0)) };
    let pots = format!(
        "[t:template,n:pot] {{ [aspect] {{ life = {}; }} }}\n[t:template,n:urn] {{ specializes = pot; }}\n\
        [t:template,n:jar] {{ specializes = pot; [aspect] {{ life = 7; }} }}",
        10.0 + step
    );
    vec![
        ("art/a_flip.prs", prs::write(&clip)),
        ("art/b_pot.raw", texture::write(&texture::from_picture(&picture).unwrap())),
        ("art/m_pot.asp", asp::write(&mesh)),
        ("sound/s_e_pot.wav", sound::write(8000, 1, &[0.5 * step; 80])),
        (POTS, pots.into()),
        (
            "world/spaced.gas",
            if is_new { "// tidied\n[a]\n{\n\tb = 1;\n}" } else { "[a]{b=1;}" }.into(),
        ),
        (
            if is_new { "world/ai/job.skrit" } else { "world/job.skrit" },
            "startup state Go$ {}".into(),
        ),
    ]
}

fn on_disk(files: &[(&str, Vec<u8>)]) -> tempfile::TempDir {
    folder(&Vec::from_iter(files.iter().map(|(path, bytes)| (*path, &bytes[..]))))
}

#[test]
fn each_planted_change_is_told_once_and_nothing_else_is() {
    let [old, new] = [false, true].map(|is_new| on_disk(&version(is_new)));
    let found = diff(&[], [old.path(), new.path()]);
    let wanted = [
        "a_flip.prs: length: 2",
        "b_pot.raw: 3 of 64 texels differ, within x 2–2, y 0–2",
        "m_pot.asp: 1 vertex moved, by up to 0.5",
        "s_e_pot.wav: the samples differ",
        "ai/job.skrit: moved from /world/job.skrit",
        "life: 10 → 11",
    ];
    let told = lines(&found);
    assert!(
        told.len() == wanted.len()
            && told.iter().zip(wanted).all(|(line, part)| line.contains(part)),
        "{told:#?}"
    );
    let templates = found.template_lines();
    assert_eq!(
        Vec::from_iter(templates.iter().map(|(it, lines)| format!("{} {lines:?}", it.name))),
        [r#"pot ["aspect:life: 10 → 11", "it reaches 1 heir: urn"]"#]
    );
}

#[test]
fn a_folder_equals_its_tank_and_an_unreadable_file_leaves_the_rest_compared() {
    let mut files = version(false);
    let paths = Vec::from_iter(files.iter().map(|(path, _)| format!("/{path}")));
    let packed = Vec::from_iter(
        paths.iter().zip(&files).map(|(path, (_, bytes))| (&path[..], &bytes[..], Storage::ZLIB)),
    );
    let release = folder(&[("pots.dsres", &tank(0x4000, &packed))]);
    let release = release.path().join("pots.dsres");
    assert!(diff(&[], [&release, on_disk(&files).path()]).files.is_empty());
    files[2].1.truncate(30);
    files[3].1 = version(true).swap_remove(3).1;
    let found = diff(&[], [&release, on_disk(&files).path()]);
    assert_eq!(Vec::from_iter(found.files.iter().map(|file| file.is_unreadable)), [true, false]);
}

#[test]
fn two_mods_collide_only_where_a_change_is_lost() {
    let pot = |life: u8, mana: u8| {
        format!("[t:template,n:pot] {{ [aspect] {{ life = {life}; mana = {mana}; }} }}")
    };
    let all = folder(&[
        ("Logic.dsres", &tank(0, &[(&format!("/{POTS}"), pot(1, 1).as_bytes(), Storage::ZLIB)])),
        (&format!("sturdy/Bits/{POTS}"), pot(9, 1).as_bytes()),
        (&format!("magic/Bits/{POTS}"), pot(1, 9).as_bytes()),
        (&format!("both/Bits/{POTS}"), pot(9, 9).as_bytes()),
    ]);
    let conflicts = |winner: &str| {
        let paths = ["Logic.dsres", "sturdy", winner].map(|name| all.path().join(name));
        let lint = lint_of(&open(&paths.each_ref().map(PathBuf::as_path), false, None), &paths[2]);
        Vec::from_iter(
            lint.findings
                .into_iter()
                .filter(|it| it.kind == FindingKind::Conflict)
                .map(|it| it.message),
        )
    };
    let [message] = &conflicts("magic")[..] else { panic!("{:?}", conflicts("magic")) };
    assert!(
        message.contains("magic wins, and this of sturdy is lost")
            && message.ends_with("life: 1 → 9"),
        "{message}"
    );
    assert!(conflicts("both").is_empty());
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn real_rivals_collide_and_a_real_fix_reads_short() {
    let paths = [
        "tanks/logic-text.dsres",
        "../whole-mods/backpacks-in-vanilla",
        "../rival-mod/scrolls-in-shops",
    ]
    .map(|path| corpus(path).canonicalize().unwrap());
    let lint = lint_of(&open(&paths.each_ref().map(PathBuf::as_path), false, None), &paths[2]);
    assert!(lint.findings.iter().any(|it| it.kind == FindingKind::Conflict
        && it.message.contains("this of backpacks-in-vanilla is lost")));

    let [map, fix] = ["../maps/ehland.dsres", "../maps/ehland-fix"]
        .map(|path| corpus(path).canonicalize().unwrap());
    let [old, new] = [open(&[&map], false, None), open(&[&map, &fix], false, None)];
    let versions =
        [Version::beside(&old.content, &new.content), Version::beside(&new.content, &old.content)];
    let told = lines(&Diff::between(versions.each_ref(), &old.machine.file, &Default::default()));
    assert!(told.len() <= 3 && told.concat().contains("quest_dialogue"), "{told:#?}");
}
