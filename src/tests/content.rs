//! The naming key and templates.

use super::*;
use crate::content::Content;
use crate::content::template::Template;
use crate::formats::Kind;
use crate::formats::texture::Texture;

const KEY: &[u8] =
    b"TREE = M, Meshes\nTREE = M_C, Characters, \"Them, all\", FS0\nTREE = B, Bitmaps";
const TEMPLATES: &str = "world/contentdb/templates";

fn content(paths: &[&Path]) -> Content {
    let opening = Opening { paths: paths.iter().map(Into::into).collect(), ..Opening::default() };
    crate::opening::open_content(&opening, &Default::default()).unwrap().with_all_templates()
}

/// A template of this text, and all that was said of it.
fn resolved(text: &str, name: &str) -> (Template, String) {
    let files = folder(&[(&format!("{TEMPLATES}/Sub/Newts.GAS"), text.as_bytes())]);
    let mut problems = Problems::default();
    let template = content(&[files.path()]).template(name, &mut problems).unwrap();
    (template, sentences(&problems))
}

#[test]
fn the_key_gives_a_folder_for_the_leading_parts_of_a_name() {
    let files = folder(&[
        ("Art/NamingKey.NNK", KEY),
        ("art/a.nnk", b"TREE = M_C, Late\nTREE = M_C_X, X\nTREE = oops"),
    ]);
    let content = content(&[files.path()]);
    for (name, wanted) in [
        ("M_C_fs0_walk", Some("/art/meshes/characters/fs0")),
        ("m_c_x_unknown_y", Some("/art/meshes/characters/x")),
        ("m_c_x", Some("/art/meshes/characters/x")),
        ("m_c_xy", Some("/art/meshes/characters")),
        ("q_c_x", None),
        ("m", None),
    ] {
        assert_eq!(content.key.folder(name).as_deref(), wanted, "{name}");
    }
    assert!(sentences(&content.problems).contains("a.nnk: line 3: a TREE line needs"));
}

#[test]
fn the_key_decides_between_files_of_one_name_and_strays_are_named() {
    let texture = crate::formats::texture::write(&Texture::plain([9; 4]));
    let game = folder(&[("art/namingkey.nnk", KEY), ("art/bitmaps/b_a.raw", &texture)]);
    let strays = folder(&[("art/b_a.raw", &texture), ("art/b_lost.raw", &texture)]);
    let all = content(&[game.path(), strays.path()]);
    let mut problems = Problems::default();
    let paths = ["b_a", "b_lost"]
        .map(|name| all.sources().path(all.get::<Texture>(name, &mut problems).unwrap().id));
    assert_eq!(paths, ["/art/bitmaps/b_a.raw", "/art/b_lost.raw"]);
    assert_eq!(
        sentences(&problems).matches("would not find it here; it looks in /art/bitmaps").count(),
        2
    );

    let alone = content(&[&strays.path().join("art/b_a.raw"), game.path()]);
    assert_eq!(alone.sources().path(alone.locate(Kind::Texture, "b_a").unwrap()), "/b_a.raw");
}

#[test]
fn each_member_of_a_component_comes_whole_from_the_nearest_template() {
    let text = "[t:template,n:base] { [aspect] { model = m_newt; [textures] { 0 = b_a; 1 = b_fin; }
    voice:die:* = s_die; } [body] { [chore_dictionary] { chore_prefix = a_fs;
    [chore_walk] { chore_stances = 1,0; skrit = select_walk; [anim_files] { 00 = wl; } }
    [chore_die] { skrit = transition?x=loop; anim_files:00 = di; }
    [chore_misc] { chore_stances = ignore; [anim_files] { k = a_own; k = a_again; } } } }
    [t:template,n:Red] { specializes = BASE; aspect:textures:0 = b_red; [aspect] { [voice] { } } }";
    let (red, said) = resolved(text, "red");
    assert!(said.contains("is never closed"), "red lies inside base, and is still its own: {said}");
    let model = red.model().unwrap();
    assert_eq!((&model.text[..], &*model.from, model.place.line), ("m_newt", "base", Some(1)));
    let textures: Vec<_> =
        red.textures().into_iter().map(|(slot, name)| (slot, &name.text[..])).collect();
    assert_eq!((textures, red.voice().len()), (vec![(0, "b_red")], 0));
    let clips: Vec<_> =
        red.clips().into_iter().map(|c| format!("{} {:?} {}", c.name, c.stance, c.loops)).collect();
    assert_eq!(
        clips,
        [
            "a_fs_di None false",
            "a_own None true",
            "a_again None true",
            "a_fs0_wl Some(0) true",
            "a_fs1_wl Some(1) true"
        ]
    );
}

#[test]
fn a_missing_parent_or_a_loop_ends_the_lineage_with_its_line() {
    let text = "[t:template,n:a] { specializes = b; }\n[t:template,n:b] {\n specializes = a; }
    [t:template,n:orphan] { specializes = gone; }";
    for (name, length, warning) in [
        ("a", 2, "Newts.GAS: line 3: b specializes a, which makes a loop"),
        ("orphan", 1, "Newts.GAS: line 4: orphan specializes gone, which is in no source"),
    ] {
        let (template, said) = resolved(text, name);
        assert!(template.lineage.len() == length && said.contains(warning), "{said}");
    }
}

#[test]
fn the_stronger_source_defines_a_name_and_descriptors_lead_to_waves() {
    let define = |model| format!("[t:template,n:newt] {{ aspect:model = {model}; }}");
    let game = folder(&[(&format!("{TEMPLATES}/a.gas"), define("m_old").as_bytes())]);
    let descriptor = b"[t:sed,n:s_small_SED] { sound_effect_file = \"S_Big\"; min_playback_rate = 1.5; max_playback_rate = 2.5; }";
    let over = folder(&[
        (&format!("{TEMPLATES}/z.gas"), define("M_New").as_bytes()),
        ("sound/x.gas", descriptor),
    ]);
    let templates = content(&[game.path(), over.path()]).templates;
    assert_eq!(templates.users_of("m_new")[0].name, "newt");
    let waves = ["s_small_sed", "s_other_SED", "s_plain"].map(|name| templates.wave(name));
    assert_eq!(
        waves.each_ref().map(|w| (&w.name[..], w.rate, w.is_guess)),
        [("s_big", 2.0, false), ("s_other", 1.0, true), ("s_plain", 1.0, false)]
    );
}

#[test]
fn lint_and_check_agree_that_a_wrong_byte_in_a_tank_is_damage() {
    let text = b"a note that is stored as it is";
    let mut bytes = tank(0x4000, &[("/note.txt", text, Storage::RAW)]);
    let at = bytes.windows(text.len()).position(|window| window == text).unwrap();
    bytes[at] ^= 1;
    let folder = folder(&[("mod.dsres", &bytes)]);
    let path = folder.path().join("mod.dsres");
    let builder = open(&[&path], false, None);
    let found = super::lint_of(&builder, &path);
    assert_eq!(found.summary(), "1 file and 0 templates: 1 damaged");
    let rows =
        crate::sources::check::check(builder.content.sources(), &Default::default()).unwrap();
    assert_eq!(rows[0].messages, [found.findings[0].message.clone()]);
}
