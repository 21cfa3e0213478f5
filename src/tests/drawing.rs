//! Pixels from the real renderer. Off Linux, OpenGL needs the main thread, which tests do not have.

use super::*;
use crate::formats::{asp, prs};
use crate::machine::view::Shadows;
use crate::render::Headless;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

fn render(machine: &Machine, view: &View) -> Picture {
    Headless::new()
        .expect("Mesa's EGL, which scripts/test installs")
        .renderer
        .picture(&machine.frame(view).unwrap())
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
    wide.look.size = [1920, 1080];
    assert_eq!(plates(Version(2, 3), &wide).at(960 + (118.85f32 * 1.8) as u32, 410), RED);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs EGL")]
fn a_turned_plate_vanishes_until_culling_is_off() {
    let mut turned = view("a b", None);
    assert_eq!(plates(Version(2, 3), &view("a b", Some(0.0))).at(281, 228), RED);
    assert_eq!(plates(Version(2, 3), &turned).at(281, 228), BLACK);
    turned.look.cull = false;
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
    let edited = |change: fn(&mut crate::machine::view::Edits)| {
        let mut view = view("sp", None);
        change(&mut view.overrides.edits);
        differing(&plain, &render(&DEMO, &view), 0)
    };
    let buried = edited(|edits| edits.order.push("leftside:4,1".parse().unwrap()));
    assert!(buried.contains(&[322, 499]) && buried.iter().all(|[x, _]| *x < 400));
    let (wall, arch) = ([110, 400], [165, 420]);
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
    (views[3].look.lit, views[4].look.size) = (true, [1280, 720]);
    views.push(View {
        look: views[0].look.for_model(),
        model: Some("menubars".into()),
        ..view("mm", None)
    });
    for view in views {
        let (ours, theirs) = (paint(&DEMO.frame(&view).unwrap()), render(&DEMO, &view));
        let strays = differing(&ours, &theirs, 4);
        assert!(
            strays.len() <= 60,
            "{:?}: {} pixels, from {:?}",
            view.route,
            strays.len(),
            &strays[..20]
        );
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
