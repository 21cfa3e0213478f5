//! Pixels from the real renderer. Off Linux, OpenGL needs the main thread, which tests do not have.

use super::*;
use crate::formats::texture::{Level, Texture};
use crate::formats::{asp, prs};
use crate::project::Shown;
use crate::render::Painter;
use crate::rig::Bounds;
use crate::scene::camera::Orbit;
use crate::scene::draw::Face;
use crate::scene::draw::{Blend, Vertex, WHITE, Wrap};
use crate::scene::edits::{Edits, Shadows};
use crate::scene::{Basis, Draw, Geometry, Material, PartKey, RenderOptions, aids, changed};
use glam::Vec4;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn render(builder: &FrameBuilder, view: &View) -> Picture {
    with_opengl(&builder.frame(view).unwrap())
}

fn with_opengl(frame: &Frame) -> Picture {
    Painter::headless()
        .renderer()
        .expect("Mesa's EGL, which scripts/test installs")
        .picture(frame, &frame.projection())
        .unwrap()
}

fn plates(version: Version, view: &View) -> Picture {
    render(
        &plates_machine(&asp::write(&two_plates(version)), &prs::write(&flip(Version(3, 0)))).0,
        view,
    )
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn a_known_point_lands_where_the_constant_says_and_v_is_flipped_once() {
    let picture = plates(Version(2, 3), &view("a", None));
    let black = Picture::from_fn(800, 600, |_, _| BLACK);
    let lit: Vec<_> =
        differing(&picture, &black, 0).into_iter().filter(|[x, _]| *x > 400).collect();
    let first_centre_past = |edge: f32| (edge - 0.5).ceil() as u32;
    assert_eq!(lit[0], [400.0 + 237.7 * 0.4, 300.0 - 237.7 * 0.35].map(first_centre_past));
    assert_eq!(
        lit[lit.len() - 1],
        [400.0 + 237.7 * 0.6, 300.0 - 237.7 * 0.15].map(|edge| first_centre_past(edge) - 1)
    );
    assert_eq!((picture.at(519, 228), picture.at(519, 253)), (RED, BLUE));

    let mut wide = view("a", None);
    wide.options.size = [1920, 1080];
    assert_eq!(plates(Version(2, 3), &wide).at(960 + (118.85f32 * 1.8) as u32, 410), RED);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn a_turned_plate_vanishes_until_culling_is_off() {
    let mut turned = view("a b", None);
    assert_eq!(plates(Version(2, 3), &view("a b", Some(0.0))).at(281, 228), RED);
    assert_eq!(plates(Version(2, 3), &turned).at(281, 228), BLACK);
    turned.options.cull = false;
    assert_eq!(plates(Version(2, 3), &turned).at(281, 228), BLUE);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn versions_2_2_and_2_3_draw_alike() {
    let [old, new] = [2, 3].map(|minor| plates(Version(2, minor), &view("a", None)));
    assert_eq!((old.at(281, 228), &old), (RED, &new));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn order_and_shadows_change_the_right_pixels() {
    let plain = render(&DEMO, &view("sp", None));
    let edited = |change: fn(&mut Edits)| {
        let mut view = view("sp", None);
        change(&mut view.overrides.edits);
        differing(&plain, &render(&DEMO, &view), 0)
    };
    let buried = edited(|edits| edits.order.push("leftside:4,1".parse().unwrap()));
    assert!(buried.contains(&[322, 499]) && buried.iter().all(|[x, _]| *x < 400));
    let wall = [110, 400];
    let arch = [165, 420];
    let veiled = edited(|edits| edits.shadows = Shadows::Authored);
    assert!(veiled.contains(&wall) && !veiled.contains(&[20, 300]));
    let unshaded = edited(|edits| edits.shadows = Shadows::Off);
    assert!(unshaded.contains(&arch) && !unshaded.contains(&wall));
    assert!(!edited(|edits| edits.shadows = Shadows::Under).contains(&[400, 266]));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn the_probes_see_what_the_renderer_paints() {
    let mut views = vec![
        view("mm", None),
        view("cd", None),
        view("mp", None),
        view("sp sng", Some(0.9)),
        view("intro mm", Some(1.3)),
    ];
    views[3].options.lit = true;
    views[4].options.size = [1280, 720];
    views.push(View {
        options: RenderOptions::default().for_model(),
        shown: Shown::mesh("menubars"),
        ..View::default()
    });
    for view in views {
        assert_painters_agree(&DEMO.frame(&view).unwrap(), &format!("{:?}", view.shown));
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn in_perspective_both_painters_and_the_probes_agree_even_through_the_near_plane() {
    let seen = |fov, zoom| {
        let mut view = View::default().showing(Shown::template("clockwork_champion"));
        view.options.orbit = Some(Orbit { fov, zoom, ..Orbit::default() });
        view.options.size = [400, 300];
        (view.options.lit, view.options.ground, view.options.cull) = (true, true, zoom == 1.0);
        DEMO.frame(&view).unwrap()
    };
    let [flat, deep, inside] = [seen(None, 1.0), seen(Some(60.0), 1.0), seen(Some(100.0), 5.0)];
    assert!(differing(&paint(&flat), &paint(&deep), 4).len() > 3000);
    let projection = inside.projection();
    let cut =
        |face: &Face| face.iter().filter(|vertex| projection.is_too_near(vertex.position)).count();
    assert!(inside.shown().flat_map(Draw::faces).filter(|face| cut(face) % 3 > 0).count() > 20);
    for frame in [deep, inside] {
        let picture = paint(&frame);
        // Graphics cards take a mip level from blocks of four pixels, and we from the pixel itself.
        let strays = differing(&picture, &with_opengl(&frame), 24);
        assert!(strays.len() <= 60, "{} pixels, from {:?}", strays.len(), &strays[..20]);
        for [x, y] in (0..300).step_by(23).flat_map(|y| (0..400).step_by(31).map(move |x| [x, y])) {
            assert_eq!(
                crate::inspect::pixel::history(&frame, [x, y]).unwrap().colour,
                picture.at(x, y)
            );
        }
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn painting_only_what_changed_gives_the_whole_picture() {
    let menu = view("mm sp", None);
    let mut wired = view("sp sng", None);
    (wired.options.lit, wired.options.wireframe) = (true, true);
    let mut creature = View::default().showing(Shown::template("clockwork_champion"));
    creature.options.orbit = Some(Orbit { fov: Some(60.0), ..Orbit::default() });
    for mut painter in [Painter::software(), Painter::headless()] {
        for mut view in [&menu, &wired, &creature].map(View::clone) {
            view.options.size = [400, 300];
            let at = |time| DEMO.frame(&View { time: Some(Secs(time)), ..view.clone() }).unwrap();
            let first = painter.picture(&at(0.0)).unwrap();
            let (mut last, mut has_moved) = ((at(0.0), first.clone()), false);
            for time in [0.3, 0.35, 0.9, 9.0] {
                let picture = painter.picture_after(&at(time), last).unwrap();
                let strays = differing(&picture, &painter.picture(&at(time)).unwrap(), 0);
                assert!(strays.is_empty(), "{:?} at {time}: {} pixels", view.shown, strays.len());
                has_moved |= picture != first;
                last = (at(time), picture);
            }
            assert!(has_moved, "{:?}", view.shown);
        }
    }
}

#[test]
fn only_the_area_of_what_moves_has_changed() {
    let at = |time| DEMO.frame(&view("mm sp", Some(time))).unwrap();
    assert_eq!(changed::area(&at(0.3), &at(0.3)), None);
    let [left, _, right, _] = changed::area(&at(0.3), &at(0.35)).unwrap();
    assert!((100..700).contains(&(right - left)), "{left} to {right}");
}

pub fn assert_painters_agree(frame: &Frame, what: &str) {
    let strays = differing(&paint(frame), &with_opengl(frame), 4);
    assert!(strays.len() <= 60, "{what}: {} pixels, from {:?}", strays.len(), &strays[..20]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn both_painters_follow_every_switch_of_a_material() {
    let corner = |x: f32, y: f32, z: f32| Vertex {
        position: Vec3::new(x, y, z),
        uv: Uv(vec2(x, y) * 1.3),
        shade: Vec3::new(1.0, 0.9, 0.6 + x * 0.3),
    };
    // A square at one depth on its left and another on its right.
    let square = |left: f32, right: f32| {
        [
            corner(-1.0, -1.0, left),
            corner(1.0, -1.0, right),
            corner(1.0, 1.0, right),
            corner(-1.0, 1.0, left),
        ]
    };
    let texels = vec![[255, 40, 0, 255], [0, 255, 90, 120], [0, 60, 255, 0], [250, 250, 250, 200]];
    let texture = Arc::new(Texture::new("RAW", vec![Level { width: 2, height: 2, texels }]));
    let draw = |quad, material| {
        Draw::new(
            PartKey::piece("test").draw(0),
            Geometry::of_quads([quad]),
            material,
            Basis::Guess,
        )
    };
    let under = draw(
        square(0.0, 0.0),
        Material { depth: true, tint: Vec4::new(0.3, 0.3, 0.5, 1.0), ..Material::of(&WHITE) },
    );
    let with = |over| Frame { draws: vec![under.clone(), over], ..frame("mm", None) };
    let plain = Material::of(&texture);
    let mut backward = square(-0.5, 0.7);
    backward.reverse();
    let unswitched = paint(&with(draw(backward, plain.clone())));
    let scissor = Some(Bounds { min: Vec3::new(-0.3, -0.2, 0.0), max: Vec3::new(0.6, 0.5, 0.0) });
    for (switch, material) in [
        ("tint", Material { tint: Vec4::new(0.5, 1.0, 0.8, 0.6), ..plain.clone() }),
        ("wrap", Material { wrap: Wrap::Clamp, ..plain.clone() }),
        ("blend", Material { blend: Blend::Solid, ..plain.clone() }),
        ("cull", Material { cull: true, ..plain.clone() }),
        ("depth", Material { depth: true, ..plain.clone() }),
        ("scissor", Material { scissor, ..plain.clone() }),
    ] {
        let frame = with(draw(backward, material));
        assert!(differing(&paint(&frame), &unswitched, 4).len() > 1000, "{switch} does nothing");
        assert_painters_agree(&frame, switch);
    }

    let mut tie = with(draw(square(0.0, 0.0), Material { depth: true, ..plain }));
    assert!(differing(&paint(&tie), &unswitched, 4).is_empty(), "the later draw wins a tie");
    assert_painters_agree(&tie, "a depth tie");
    tie.options.wireframe = true;
    assert!(differing(&paint(&tie), &unswitched, 4).len() > 1000);
    assert_painters_agree(&tie, "the wireframe");
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn both_painters_agree_on_real_meshes() {
    for (rig, mesh) in [
        ("snake", "m_c_gs_sn_pos_a1"),
        ("fire-king", "m_c_ebb_fk_pos_1"),
        ("gargoyle", "m_c_edm_ga_pos_a7"),
    ] {
        let builder = open(&[&corpus("rigs").join(rig)], false, None);
        let options =
            RenderOptions { lit: true, ground: true, ..RenderOptions::default().for_model() };
        let frame =
            builder.frame(&View { shown: Shown::mesh(mesh), options, ..View::default() }).unwrap();
        assert_painters_agree(&frame, rig);
        assert_painters_agree(&aids::with_heat_map(&frame, &frame.posed[0].0, &[2, 3]), rig);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn from_version_5_a_stored_v_counts_from_the_top() {
    // Versions 4.1 and 5.0 have one layout, so relabelling the file changes only what V means.
    let mut bytes = asp::write(&two_plates(Version(4, 1)));
    let colours = |bytes: &[u8]| {
        let picture = render(&plates_machine(bytes, &[]).0, &view("a", None));
        [picture.at(519, 228), picture.at(519, 253)]
    };
    assert_eq!(colours(&bytes), [RED, BLUE]);
    bytes[4..6].copy_from_slice(&[5, 0]);
    assert_eq!(colours(&bytes), [BLUE, RED]);
    assert_eq!(colours(&asp::write(&two_plates(Version(5, 1)))), [RED, BLUE]);
}

#[test]
fn the_demo_is_as_solid_as_a_real_menu() {
    let meshes: Vec<_> = DEMO.machine.parts.iter().flat_map(|part| &part.mesh).collect();
    let triangles: usize = meshes.iter().map(|mesh| mesh.triangles.len()).sum();
    assert!((6000..11_000).contains(&triangles), "{triangles}");
    let corners = || meshes.iter().flat_map(|mesh| &mesh.corners);
    assert!(corners().all(|corner| (corner.normal.length() - 1.0).abs() < 1e-3));
    assert!(corners().any(|corner| corner.weights[1].share > 0.3));
    assert!(
        meshes.iter().any(|mesh| mesh
            .subsets
            .iter()
            .enumerate()
            .any(|(index, subset)| subset.slot != index))
    );
    for screen in ["mm", "sp", "sng", "lg"] {
        let mut tested = view(screen, None);
        tested.options.depth = true;
        let changed =
            differing(&paint(&frame(screen, None)), &paint(&DEMO.frame(&tested).unwrap()), 24);
        assert!((500..15_000).contains(&changed.len()), "{screen}: {}", changed.len());
    }
}
