//! Lint and uses, on a small game and mods of it.

use super::{folder, open, tank};
use crate::formats::asp::{self, Bone, Corner, Mesh, Subset, Weight};
use crate::formats::picture::Picture;
use crate::formats::tank::Storage;
use crate::formats::texture::{self, Level, Texture};
use crate::formats::{Version, sound};
use crate::modding::lint::{self, Finding, Lint, Severity};
use crate::modding::uses;
use std::path::Path;
use tempfile::TempDir;

const STOCK: &str = "world/contentdb/templates/stock.gas";
const OWN: &str = "world/contentdb/templates/own.gas";
const PLACED: &str = "world/maps/isle/regions/bay/objects/actor.gas";
const STOCK_TEXT: &str = "[t:template,n:farmhand] { [body] { armor_version = fh; }\n\
    [aspect] { model = m_c_fh_pos_1; [textures] { 0 = b_c_fh_skin; } }\n\
    [mind] { jat_die = world\\ai\\job_perish.skrit; } }\n\
    [t:template,n:barrel] { [physics] { break_sound = s_e_break_barrel; } }\n\
    [t:template,n:potion_health] { [gui] { equip_slot = es_head; } }\n\
    [t:template,n:grocer] { [inventory] { [other] { il_main = potion_health; il_main = never_made; } } }";
const COMPONENTS: &str = "[t:component,n:aspect] { [model] {} [scale_base] { type = float; } [is_visible] { type = bool; } internal* = textures; }\n\
    [t:component,n:placement] { internal_component = true; } [t:component,n:common] { internal_component = true; }\n\
    [t:component,n:conversation] { internal_component = true; } [t:component,n:lever] { [next] { type = scid; } }\n\
    [t:component,n:body] { internal_component = true; } [t:component,n:mind] { [jat_die] {} }\n\
    [t:component,n:physics] { [break_sound] {} } [t:component,n:gui] { [equip_slot] { type = eEquipSlot; } [lore_key] {} }\n\
    [t:component,n:inventory] { internal_component = true; } [t:component,n:defend] { internal_component = true; }";

fn raw() -> Vec<u8> {
    texture::write(&texture::from_picture(&Picture::from_fn(4, 4, |_, _| [9; 4])).unwrap())
}

fn mesh(share: f32) -> Vec<u8> {
    let corner = |x: u8| Corner {
        position: glam::Vec3::splat(x.into()),
        weights: [
            Weight { bone: 0, share },
            Weight::default(),
            Weight::default(),
            Weight::default(),
        ],
        ..Corner::default()
    };
    asp::write(&Mesh {
        version: Version(4, 1),
        textures: vec!["b_c_fh_skin".into()],
        bones: vec![Bone::default(); 2],
        corners: (0..3).map(corner).collect(),
        triangles: vec![[0, 1, 2]],
        subsets: vec![Subset { sub_mesh: 0, slot: 0, triangles: 0..1 }],
        ..Mesh::default()
    })
}

/// Its templates, scripts and schema, and its art if that is asked for.
pub(super) fn game(with_art: bool) -> TempDir {
    let (raw, mesh, wave) = (raw(), mesh(1.0), sound::write(8000, 1, &[0.0; 80]));
    let files: [(&str, &[u8]); 8] = [
        (STOCK, STOCK_TEXT.as_bytes()),
        ("world/contentdb/components/components.gas", COMPONENTS.as_bytes()),
        ("world/contentdb/components/spawner.skrit", b"property string child_template_name$;"),
        ("world/ai/job_perish.skrit", b"property bool loud$;"),
        ("art/namingkey.nnk", b"TREE = B, Bitmaps, \"\""),
        ("art/bitmaps/b_c_fh_skin.raw", &raw),
        ("art/m_c_fh_pos_1.asp", &mesh),
        ("sound/s_e_break_barrel.wav", &wave),
    ];
    folder(&files[..if with_art { 8 } else { 5 }])
}

pub(super) fn lint_over(game: &Path, the_mod: &Path) -> Lint {
    super::lint_of(&open(&[game, the_mod], false, None), the_mod)
}

pub(super) fn told(findings: &[Finding], is_wanted: impl Fn(Severity) -> bool) -> Vec<String> {
    let words = |finding: &Finding| {
        let near = finding.near.as_ref().map_or(String::new(), |near| format!(" ({near})"));
        format!("{} {}{near}", finding.kind.word(), finding.name)
    };
    findings.iter().filter(|finding| is_wanted(finding.severity)).map(words).collect()
}

/// The faults and doubts of a mod.
fn found(with_art: bool, files: &[(&str, &[u8])]) -> Vec<String> {
    let found = lint_over(game(with_art).path(), folder(files).path());
    told(&found.findings, |severity| severity != Severity::Note)
}

#[test]
fn each_misspelt_name_is_found_with_the_near_one_whether_or_not_the_art_is_open() {
    for (body, expected) in [
        (
            "[inventory] { [equipment] { es_head = potion_helth; } }",
            "missing potion_helth (potion_health)",
        ),
        ("[spawner] { child_template_name = farmhnad; }", "missing farmhnad (farmhand)"),
        ("mind:jat_die = world\\ai\\job_persh.skrit?loud=true;", "missing job_persh (job_perish)"),
        ("mind:jat_die = world\\jobs\\job_perish.skrit;", "missing job_perish"),
        ("physics:break_sound = s_e_break_barel;", "missing s_e_break_barel (s_e_break_barrel)"),
        ("[aspcet] { scale_base = 2; }", "unknown aspcet (aspect)"),
        ("[aspect] { scale_bse = 2; }", "unknown scale_bse (scale_base)"),
        (
            "[spawner] { child_tempalte_name = barrel; }",
            "unknown child_tempalte_name (child_template_name)",
        ),
        ("inventory:other:il_mian = barrel;", "unknown il_mian (il_main)"),
        ("specialises = barrel;", "unknown specialises (specializes)"),
        ("specializes = no_such_thing;", "missing no_such_thing"),
        ("aspect:scale_base = 1,5;", "value 1,5 (1.5)"),
        ("aspect:scale_base = lots;", "value lots"),
        ("aspect:is_visible = ture;", "value ture (true)"),
        ("gui:equip_slot = es_haed;", "value es_haed (es_head)"),
        ("mind:jat_die = world\\ai\\job_perish.skrit?luod=true;", "unknown luod (loud)"),
        ("mind:jat_die = wrold\\ai\\job_perish.skrit;", "missing job_perish"),
        ("[aspect] { scale_base = 1; scale_base = 2; }", "duplicate scale_base"),
    ] {
        let text = format!("[t:template,n:own] {{ {body} }}");
        for with_art in [false, true] {
            assert_eq!(found(with_art, &[(OWN, text.as_bytes())]), [expected], "{body}");
        }
    }
    assert_eq!(
        found(false, &[(PLACED, b"[t:farmhnad,n:0x1] {}")]),
        ["missing farmhnad (farmhand)"]
    );
}

#[test]
fn art_that_could_be_the_games_is_missing_only_when_the_games_is_open() {
    let files = [(OWN, &b"[t:template,n:own] { aspect:textures:0 = b_i_lamp; }"[..])];
    assert_eq!(found(true, &files), ["missing b_i_lamp"]);
    let closed = lint_over(game(false).path(), folder(&files).path());
    assert_eq!(told(&closed.findings, |_| true), ["unchecked b_i_lamp"]);
    assert!(closed.notes[0].contains("textures") && !closed.has_faults());
}

#[test]
fn a_covering_file_answers_only_for_what_it_changes() {
    let stray = "[t:template,n:old] { [spellslot] {} } }";
    let game = game(true);
    std::fs::write(game.path().join(STOCK), format!("{STOCK_TEXT}\n{stray}")).unwrap();
    let with = |text: String| {
        let found = lint_over(game.path(), folder(&[(STOCK, text.as_bytes())]).path());
        told(&found.findings, |_| true)
    };
    assert_eq!(with(format!("// mine\n{STOCK_TEXT}\n{stray}")), ["covers stock"]);
    let renamed = STOCK_TEXT.replace("n:potion_health", "n:tonic");
    assert_eq!(with(format!("{renamed}\n{stray}"))[0], "missing potion_health");
    assert_eq!(with(format!("{STOCK_TEXT}\n{stray}\n}}")), ["syntax stock", "covers stock"]);
}

#[test]
fn the_expansion_is_asked_for_once_and_a_slip_is_still_found() {
    let text = b"[t:template,n:a] { specializes = dsx_newt; [of_the_expansion] {} }\n\
        [t:template,n:b] { specializes = base_giant; aspect:model = m_c_giant; }\n\
        [t:template,n:c] { specializes = farmhnad; } [t:template,n:d] { specializes = dsx_newt; }\n\
        [t:template,n:e] { specializes = dsx_nwet; }";
    assert_eq!(
        found(true, &[(OWN, text)]),
        ["missing farmhnad (farmhand)", "missing dsx_nwet (dsx_newt)", "needs expansion"]
    );
}

#[test]
fn loops_twins_and_limits_are_faults() {
    let stances = Vec::from_iter((0..40).map(|stance| stance.to_string())).join(",");
    let text = format!(
        "[t:template,n:egg] {{ specializes = hen; }}\n[t:template,n:hen] {{ specializes = egg; }}\n\
        [t:template,n:twin] {{}}\n[t:template,n:twin] {{}}\n\
        [t:template,n:dancer] {{ body:chore_dictionary:chore_walk:chore_stances = {stances}; }}"
    );
    let found = lint_over(game(true).path(), folder(&[(OWN, text.as_bytes())]).path());
    assert!(found.summary().ends_with("1 loop, 1 duplicate, 1 limit"), "{}", found.summary());
    assert!(found.findings.iter().all(|finding| finding.severity == Severity::Fault));
}

#[test]
fn art_that_the_game_would_refuse_or_tear_is_a_fault() {
    let level =
        |width, height| Level { width, height, texels: vec![[9; 4]; (width * height) as usize] };
    let [odd, flat] =
        [level(100, 60), level(8, 8)].map(|top| texture::write(&Texture::new("RAW", vec![top])));
    let mut flagged = raw();
    flagged[8] = 1;
    let files = folder(&[
        ("art/bitmaps/b_c_odd.raw", &odd),
        ("art/bitmaps/b_c_flat.raw", &flat),
        ("art/bitmaps/b_c_flagged.raw", &flagged),
        ("art/bitmaps/b_gui_flat.raw", &flat),
        ("art/m_torn.asp", &mesh(0.0)),
    ]);
    let found = lint_over(game(true).path(), files.path());
    assert_eq!(
        told(&found.findings, |severity| severity == Severity::Fault),
        ["refused b_c_flagged", "refused b_c_flat", "refused b_c_odd", "weights m_torn"]
    );
}

#[test]
fn what_the_game_reaches_without_a_template_naming_it_is_not_unused() {
    let (raw, mesh) = (raw(), mesh(1.0));
    let helmet = b"[t:template,n:pot] { specializes = potion_health; [defend] { armor_type = type9; armor_style = 77; } }";
    let map = tank(
        0x4000,
        &[
            (
                "/world/maps/isle/quests/quests.gas",
                b"[quests] { [first] { quest_image = b_scroll; } }",
                Storage::ZLIB,
            ),
            (
                "/world/maps/isle/decals.gas",
                b"[d] { texture = art\\stains\\b_stain.%img%; }",
                Storage::ZLIB,
            ),
            (&format!("/{PLACED}"), b"[t:pot,n:0x1] {}\n[t:pot,n:0x2] {}", Storage::ZLIB),
        ],
    );
    let files = folder(&[
        (&format!("Bits/{OWN}"), helmet),
        ("Bits/isle.dsmap", &map),
        ("Bits/art/m_c_fh_hlmt_type9.asp", &mesh),
        ("Bits/art/bitmaps/b_a_hlmt_77.raw", &raw),
        ("Bits/art/bitmaps/b_scroll.raw", &raw),
        ("Bits/art/stains/b_stain.raw", &raw),
        ("Bits/art/bitmaps/b_i_flag_03.raw", &raw),
        ("Bits/world/flags.skrit", b"MakeString(\"b_i_flag_%02d\");"),
        ("Bits/art/bitmaps/b_spare.raw", &raw),
    ]);
    let game = game(true);
    assert_eq!(told(&lint_over(game.path(), files.path()).findings, |_| true), ["unused b_spare"]);

    let builder = open(&[game.path(), files.path()], false, None);
    let users = |name| {
        let found = uses::uses(&builder, name).unwrap().uses;
        Vec::from_iter(found.iter().map(|usage| format!("{}: {}", usage.by, usage.role)))
    };
    assert_eq!(users("pot"), ["isle: placed in bay"; 2]);
    assert_eq!(users("m_c_fh_hlmt_type9"), ["pot: armour, by its type and style"]);
    assert_eq!(users("job_perish"), ["farmhand: mind:jat_die"]);
    assert_eq!(users("b_scroll"), ["isle: quest_image"]);
}

#[test]
fn a_pack_of_replacements_is_not_called_unused_while_the_games_art_is_closed() {
    let raw = raw();
    let files = ["a", "b", "c"].map(|name| format!("art/bitmaps/b_i_{name}.raw"));
    assert_eq!(found(false, &files.each_ref().map(|path| (&path[..], &raw[..]))), [""; 0]);
}

#[test]
fn the_released_file_of_accepted_findings_still_accepts_them() {
    let accepted = include_bytes!("../../tests/released/lint-1.toml");
    let pots = (
        "world/contentdb/templates/pots.gas",
        &b"[t:template,n:jug] { specializes = vessel; } }"[..],
    );
    assert_eq!(found(true, &[pots]), ["missing vessel", "syntax pots"]);
    assert_eq!(found(true, &[pots, (lint::accepted::FILE_NAME, accepted)]), [""; 0]);
}

fn faults(files: &[(&str, &[u8])]) -> Vec<String> {
    told(&lint_over(game(true).path(), folder(files).path()).findings, |it| it == Severity::Fault)
}

#[test]
fn whatever_loses_a_template_or_a_value_is_one_fault() {
    for text in [
        "[t:template,n:a] { [aspect] { scale_base = 1; }\n[t:template,n:b] {}",
        "[t:template,n:a] { [aspect] { scale_base = 1;\n[gui] { } }",
        "[t:template,n:a] {} /* old\n[t:template,n:b] {}",
        "<<<<<<< HEAD\n[t:template,n:a] {}",
        "[t:template,n:a] { doc = barrel [aspect] { scale_base = 1; } }",
    ] {
        assert_eq!(faults(&[(OWN, text.as_bytes())]), ["syntax own"], "{text}");
    }
    assert_eq!(faults(&[(OWN, b"[t:template,n:a] {} }")]), [""; 0]);
    let effect =
        b"[effect_script*] { name = a; script =\n[[\nsfx create fire\nsfx start #POP;\n]]; }";
    let found =
        lint_over(game(true).path(), folder(&[("world/global/effects/a.gas", effect)]).path());
    assert!(found.has_faults() && found.findings[0].line == Some(3));
    assert_eq!(faults(&[(&format!("my mod/{OWN}"), b"[t:template,n:a] {}")]), ["misplaced my mod"]);
}

#[test]
fn only_the_slip_that_was_accepted_is_left_out() {
    let accepted =
        (lint::accepted::FILE_NAME, &include_bytes!("../../tests/released/lint-2.toml")[..]);
    let text = "[t:template,n:jug] {\ndoc = one\nextra_doc = two; }";
    let with =
        |text: &str| faults(&[("world/contentdb/templates/pots.gas", text.as_bytes()), accepted]);
    assert_eq!(with(text), [""; 0]);
    assert_eq!(with(&format!("\n\n{text} /* [t:template,n:cup] {{}}")), ["syntax pots"]);
    assert_eq!(faults(&[(OWN, b""), (accepted.0, b"")]), [""; 0]);
}

#[test]
fn a_mods_own_texture_is_missed_even_when_it_needs_another_mod() {
    let heirs = (0..9)
        .map(|number| format!("[t:template,n:t{number}] {{ specializes = theirs_{number}; }}\n"));
    let text = String::from_iter(heirs)
        + "[t:template,n:a] { aspect:textures:0 = b_lamp; aspect:textures:1 = b_theirs; }";
    let files = folder(&[
        (OWN, text.as_bytes()),
        ("art/bitmaps/b_lamp.gas", b"[b_lamp] { hasalpha = true; }"),
    ]);
    let found = lint_over(game(true).path(), files.path());
    assert_eq!(
        told(&found.findings, |it| it != Severity::Note),
        ["missing b_lamp", "needs another mod"]
    );
    assert_eq!(found.findings[1].details.len(), 9);
}

#[test]
fn art_is_judged_by_its_side_file_its_bones_and_its_mesh() {
    let (raw, mesh) = (raw(), mesh(1.0));
    let text = b"[t:template,n:a] { aspect:model = m_own; aspect:textures:0 = b_new; body:bone_translator:kill_bone = spine; }";
    let side = b"[t:tsd,n:b_new] { layer1texture1 = b_c_fh_skin; }";
    let files = [
        (OWN, &text[..]),
        ("art/m_own.asp", &mesh),
        ("art/bitmaps/b_new.raw", &raw),
        ("art/bitmaps/b_new.gas", side),
    ];
    assert_eq!(found(true, &files), ["missing spine", "value b_c_fh_skin"]);
    let files = [files[0], ("art/m_own.asp", b"torn"), files[2], ("art/bitmaps/b_its.raw", &raw)];
    assert_eq!(found(true, &files), ["damaged m_own"]);
}

#[test]
fn a_child_that_gives_one_chore_is_told_what_it_loses() {
    let chores = String::from_iter(
        ["walk", "die", "attack"].map(|it| format!("[chore_{it}] {{ [anim_files] {{ 0 = x; }} }}")),
    );
    let text = format!(
        "[t:template,n:a] {{ [body] {{ [chore_dictionary] {{ {chores} }} }} }}\n\
        [t:template,n:b] {{ specializes = a; body:chore_dictionary:chore_walk:anim_files:0 = x; }}"
    );
    let found = lint_over(game(false).path(), folder(&[(OWN, text.as_bytes())]).path());
    assert!(found.findings.iter().any(|it| it.message.contains("loses chore_attack, chore_die")));
}

#[test]
fn a_key_that_the_games_own_template_repeats_is_no_news_in_a_copy() {
    let twice = |name: &str, last: u32| {
        format!("[t:template,n:{name}] {{ [aspect] {{ scale_base = 1;\nscale_base = {last}; }} }}")
    };
    let game = game(true);
    std::fs::write(game.path().join(STOCK), format!("{STOCK_TEXT}\n{}", twice("troll", 2)))
        .unwrap();
    let with = |last| {
        let found = lint_over(game.path(), folder(&[(OWN, twice("copy", last).as_bytes())]).path());
        told(&found.findings, |severity| severity != Severity::Note).join(", ")
    };
    assert_eq!([with(2), with(3)], ["", "duplicate scale_base"]);
}

#[test]
fn templates_that_only_a_map_could_need_are_doubted_unless_they_were_taken_out_on_purpose() {
    let doubts = |text: &str| found(true, &[(STOCK, text.as_bytes())]);
    assert_eq!(doubts(&STOCK_TEXT.replace("n:barrel", "n:keg")), [""; 0]);
    assert!(doubts("[t:template,n:keg] {}").contains(&"missing barrel".into()));
}
