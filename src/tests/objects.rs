//! Templates and lone meshes: their textures, their chores, and what is said when something is amiss.

use super::*;
use crate::formats::texture::{self, Texture};
use crate::formats::{asp, prs};
use crate::modding::definition::{self, Listing};
use crate::object::{AnimationChoice, ChoreChoice, TextureSource};
use crate::project::{Hero, Scope};
use crate::scene::camera::Orbit;
use crate::scene::draw::Blend;
use crate::scene::{Basis, Hidden, PartKey, RenderOptions, aids};

fn showing(shown: Shown) -> View {
    View { shown, options: RenderOptions::default().for_model(), ..View::default() }
}

fn doing(template: &str, chore: &str, stance: Option<u32>) -> View {
    let animation =
        AnimationChoice::Chore(ChoreChoice { name: Some(chore.into()), stance, clip: None });
    showing(Shown::Object { template: template.into(), equip: Default::default(), animation })
}

fn textures(frame: &Frame) -> Vec<&str> {
    frame.draws.iter().map(|draw| draw.binding.name()).collect()
}

/// The two plates as `m_thing`, with these templates and other files.
fn thing(templates: &str, others: &[(&str, &[u8])]) -> (FrameBuilder, tempfile::TempDir) {
    let mesh = asp::write(&Mesh { asks_for_alpha: false, ..two_plates(Version(2, 3)) });
    let basic: [(&str, &[u8]); 2] =
        [("m_thing.asp", &mesh), ("world/contentdb/templates/t.gas", templates.as_bytes())];
    let files = folder(&[&basic, others].concat());
    (open(&[files.path()], false, None), files)
}

fn plain(colour: [u8; 4]) -> Vec<u8> {
    texture::write(&Texture::plain(colour))
}

#[test]
fn a_template_gives_its_mesh_textures_scale_and_first_chore() {
    let frames = ["clockwork_sentry", "Clockwork_Captain"]
        .map(|name| DEMO.frame(&showing(Shown::template(name))).unwrap());
    assert_eq!(textures(&frames[1]), ["b_c_demo_cw-silver", "b_c_demo_cw-hose"]);
    assert!((frames[1].subject.size().y / frames[0].subject.size().y - 1.3).abs() < 1e-4);
    assert_eq!(&*frames[0].posed[0].1.clip.as_ref().unwrap().name, "a_c_demo_cw_fs0_dff");
    assert_eq!(sentences(&frames[0].problems), "");
}

#[test]
fn a_chore_picks_its_stance_loops_or_not_and_brings_its_voice() {
    let at = |view: View, time| {
        let view = View { time: Some(Secs(time)), ..view };
        let posed = DEMO.frame(&view).unwrap().posed.remove(0).1;
        let sounds = DEMO.cues(&DEMO.plan(&view).unwrap(), &view).into_iter().map(|cue| cue.name);
        format!(
            "{} {} {:?}",
            posed.clip.as_ref().unwrap().name,
            posed.fraction,
            Vec::from_iter(sounds)
        )
    };
    assert_eq!(at(doing("clockwork_sentry", "walk", Some(1)), 2.25), "a_c_demo_cw_fs1_wl 0.250 []");
    assert_eq!(
        at(doing("clockwork_sentry", "chore_die", None), 9.0),
        r#"a_c_demo_cw_fs0_di 1.000 ["s_e_demo_clockwork_unwind"]"#
    );
    let refusal = |chore, stance| {
        DEMO.frame(&doing("clockwork_sentry", chore, stance)).err().unwrap().to_string()
    };
    assert!(refusal("swim", None).ends_with("it has attack, die, fidget, misc, walk"));
    assert!(refusal("walk", Some(6)).ends_with("its stances there are 0, 1"));
}

#[test]
fn a_door_takes_its_sound_from_its_material() {
    let door = "[t:template,n:door] { [aspect] { model = m_thing; material = oak; }
    body:chore_dictionary:chore_open:anim_files:00 = a_flip; }";
    let clip = prs::write(&flip(Version(3, 0)));
    let wave = crate::formats::sound::write(8000, 1, &[0.0; 80]);
    let table = b"[sounddb] { oak: generic :door_open :* = s_creak; }";
    let (builder, _files) = thing(
        door,
        &[
            ("a_flip.prs", &clip),
            ("s_creak.wav", &wave),
            ("world/global/sounds/sounddb.gas", table),
        ],
    );
    let view = doing("door", "open", None);
    assert_eq!(builder.cues(&builder.plan(&view).unwrap(), &view)[0].name, "s_creak");
}

#[test]
fn the_camera_holds_all_of_a_jump() {
    for at in Fraction::sweep(12) {
        let view = View { time: Some(at.of(Secs(1.5))), ..doing("clockwork_sentry", "misc", None) };
        let frame = DEMO.frame(&view).unwrap();
        let mut points =
            frame.posed[0].1.positions.iter().map(|&point| frame.projection().project(point).0);
        assert!(points.all(|point| (0.0..600.0).contains(&point.y)), "{at}");
    }
}

#[test]
fn a_lone_mesh_wears_a_template_or_else_its_own_or_else_clay() {
    let templates = "[t:template,n:a_bare] { aspect:model = m_thing; aspect:textures:0 = b_gone; }
    [t:template,n:b_painted] { aspect:model = M_Thing; aspect:textures:1 = b_red; }";
    let red = plain([255, 0, 0, 255]);
    let card = plain([0, 0, 255, 255]);
    let object = |builder: &FrameBuilder, texture_source| {
        let view = showing(Shown::Mesh {
            mesh: "m_thing".into(),
            texture_source,
            animation: AnimationChoice::Idle,
        });
        let plan = builder.plan(&view).unwrap();
        let frame = builder.frame(&view).unwrap();
        (plan.object().unwrap().texture_sentence(), plan.object().unwrap().remarks(&frame), frame)
    };
    let (builder, _files) = thing(templates, &[("b_red.raw", &red), ("b_card.raw", &card)]);
    let (said, remarks, frame) = object(&builder, TextureSource::Likeliest);
    assert_eq!(
        (&said[..], remarks.len(), textures(&frame)),
        ("Textures of the template b_painted; also used by a_bare.", 0, vec!["b_card", "b_red"])
    );
    assert_eq!(textures(&object(&builder, TextureSource::Own).2), ["b_card"; 2]);

    // A texture whose name is near the mesh's is not its texture.
    let (builder, _files) = thing("", &[("b_thing.raw", &red)]);
    let (_, remarks, frame) = object(&builder, TextureSource::Likeliest);
    assert!(remarks[0].starts_with("Clay: the mesh's own texture b_card is in no source"));
    assert!(frame.draws[0].binding.file.is_none() && frame.draws[0].face(0)[0].shade.x < 1.0);
}

#[test]
fn a_side_file_says_whether_alpha_counts_before_any_guess() {
    let faint = plain([200, 0, 0, 60]);
    for (side_file, blend, basis) in [
        ("", Blend::Solid, Basis::Guess),
        ("[t:tsd,n:b_card] { b hasalpha = false; }", Blend::Solid, Basis::Measured),
        ("[t:tsd,n:b_card] { b hasalpha = true; }", Blend::Alpha, Basis::Measured),
    ] {
        let (builder, _files) =
            thing("", &[("b_card.raw", &faint), ("B_Card.gas", side_file.as_bytes())]);
        let draw = builder.frame(&showing(Shown::mesh("m_thing"))).unwrap().draws.remove(0);
        assert_eq!((draw.material.blend, draw.basis), (blend, basis), "{side_file}");
    }
}

#[test]
fn what_is_missing_is_named_with_its_line_and_the_rest_is_shown() {
    let templates = "[t:template,n:patchy] {
    specializes = gone;
    aspect:model = m_thing;
    aspect:voice:die:* = s_gone;
    body:chore_dictionary:chore_default:anim_files:00 = a_gone; }
    [t:template,n:hollow] { aspect:model = m_gone; }";
    let (builder, _files) = thing(templates, &[]);
    let [patchy, hollow] =
        ["patchy", "hollow"].map(|name| builder.frame(&showing(Shown::template(name))).unwrap());
    let said = sentences(&patchy.problems) + &sentences(&hollow.problems);
    for warning in [
        "t.gas: line 2: patchy specializes gone",
        "t.gas: line 4: the sound s_gone",
        "t.gas: line 5: the clip a_gone",
        "t.gas: line 6: the mesh m_gone",
    ] {
        assert_eq!(said.matches(warning).count(), 1, "{warning} in {said}");
    }
    assert_eq!((patchy.shown().count(), hollow.shown().count()), (2, 0));
    assert!(builder.problems() == Problems::default(), "making a frame changes nothing");
}

#[test]
fn edits_stay_with_their_row_or_their_object() {
    let mut view = showing(Shown::template("clockwork_sentry"));
    for (scope, key) in [
        (Scope::Object("clockwork_sentry".into()), "m_c_demo_cw_pos_1:1"),
        (Scope::Row("sp".into()), "backdrop:0"),
        (Scope::Everywhere, "backdrop:1"),
    ] {
        view.overrides.edit(&scope, |edits| edits.set_visible(key.parse().unwrap(), false));
    }
    let hidden = |shown| {
        DEMO.frame(&view.showing(shown))
            .unwrap()
            .draws
            .iter()
            .filter(|draw| draw.hidden == Some(Hidden::ByUser))
            .count()
    };
    assert_eq!(["clockwork_sentry", "clockwork_captain"].map(Shown::template).map(hidden), [1, 0]);
    assert_eq!(["sp", "lg"].map(|code| Shown::route(code.parse().unwrap())).map(hidden), [2, 1]);
}

#[test]
fn a_template_in_the_hero_window_idles_inside_it() {
    let mut view = view("sng", None);
    view.overrides.hero = Some(Hero::Template { template: "clockwork_sentry".into() });
    let [start, later, round] = [0.0, 0.9, 3.9]
        .map(|time| paint(&DEMO.frame(&View { time: Some(Secs(time)), ..view.clone() }).unwrap()));
    let moved = differing(&start, &later, 8);
    assert!(
        moved.len() > 500 && moved.iter().all(|[x, _]| (408..649).contains(x)),
        "{}",
        moved.len()
    );
    assert!(differing(&later, &round, 8).len() < 20, "it loops");
}

#[test]
fn the_heat_map_runs_from_cold_to_hot_along_a_blend() {
    let frame = DEMO
        .frame(&View {
            options: RenderOptions {
                orbit: Some(Orbit { yaw: 0.0, pitch: 0.0, ..Orbit::default() }),
                depth: true,
                ..RenderOptions::default()
            },
            ..showing(Shown::Object {
                equip: Default::default(),
                template: "clockwork_sentry".into(),
                animation: AnimationChoice::Rest,
            })
        })
        .unwrap();
    let knee = frame.posed[0].1.mesh.bone_named("LeftKnee").unwrap();
    let heated = paint(&aids::with_heat_map(&frame, &PartKey::piece("m_c_demo_cw_pos_1"), &[knee]));
    let pixel = |x, height| frame.projection().project(Vec3::new(x, height, 0.0)).0.as_uvec2();
    let [shin, knee, thigh, other] = [(0.118, 0.145), (0.11, 0.3), (0.105, 0.39), (-0.11, 0.3)]
        .map(|(x, height)| pixel(x, height));
    let strongest = |at: glam::UVec2| (0..3).max_by_key(|&channel| heated.at(at.x, at.y)[channel]);
    assert_eq!([shin, knee, thigh].map(strongest), [Some(0), Some(1), Some(2)]);
    assert_eq!(heated.at(other.x, other.y), paint(&frame).at(other.x, other.y));
    let history = crate::inspect::pixel::history(&frame, knee.into()).unwrap();
    let words = history.picked().unwrap().vertex.as_ref().unwrap().words();
    assert!(words.contains("LeftKnee 50%") && words.contains("LeftHip 50%"), "{words}");
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn every_real_object_finds_the_textures_that_its_mod_has() {
    let mut textured = 0;
    for name in ["utrae", "ghanawa"] {
        let builder =
            open(&[&corpus("tanks/logic-text.dsres"), &corpus("mods").join(name)], false, None);
        let is_own = |listed: &Listing| listed.has_mesh && listed.at.place.file.rank() == 0;
        for listed in definition::list(&builder.content, "").into_iter().filter(is_own) {
            let frame = builder.frame(&showing(Shown::template(&listed.name))).unwrap();
            assert!(
                !frame.draws.is_empty() && !sentences(&frame.problems).contains("would not find"),
                "{}",
                listed.name
            );
            textured += usize::from(frame.draws[0].binding.file.is_some());
        }
    }
    assert!(textured >= 16, "{textured}");
}

#[test]
fn each_kind_of_subject_starts_with_its_own_look_and_the_menu_gets_its_back() {
    let menu = View {
        options: RenderOptions { scale: Some(240.0), ..RenderOptions::default() },
        ..View::default()
    };
    let mut object = menu.showing(Shown::template("clockwork_sentry"));
    assert!(object.options.depth && object.options.orbit.is_some());
    object.options.wireframe = true;
    assert_eq!(object.showing(Shown::mesh("logo")).options, object.options);
    assert_eq!(object.showing(Shown::interface("options_game")).options, menu.options);
    assert_eq!(object.showing(Shown::default()), menu);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_rug_of_the_oldest_version_lies_flat() {
    let builder = open(&[&corpus("old-meshes")], false, None);
    let frame = builder.frame(&showing(Shown::mesh("m_i_csl_rug-01"))).unwrap();
    let size = frame.posed[0].1.bounds(0).unwrap().size();
    assert!(size.y < 0.1 * size.z && size.abs_diff_eq(frame.subject.size(), 1e-3), "{size}");
}
