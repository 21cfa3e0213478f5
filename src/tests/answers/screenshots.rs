//! Blaming, fitting and identifying a screenshot.

use super::*;
use crate::inspect::advice;
use crate::matching::screenshot::Screenshot;
use crate::matching::{compare, fit, identify};
use crate::project::Reference;
use crate::scene::edits::Shadows;

fn blamed(ours: &View, theirs: &Picture, match_tone: bool) -> Vec<String> {
    let shot = Screenshot::new(theirs.clone(), Reference { match_tone, ..Reference::default() });
    let mut names: Vec<_> = compare::compare(&DEMO, ours, &shot, &Default::default())
        .unwrap()
        .blame
        .iter()
        .map(|blame| blame.draw.to_string())
        .collect();
    names.sort();
    names
}

#[test]
fn painting_the_doors_last_buries_the_socket_gears() {
    let reordered = changed("sp", |view| {
        view.overrides.edits.order.push("leftside:2,3,4,0,1".parse().unwrap())
    });
    let (before, after) = (frame("sp", None), DEMO.frame(&reordered).unwrap());
    let shot = Screenshot::new(paint(&before), Reference::default());
    let scores = [&before, &after].map(|frame| compare::score(frame, &shot));
    let advice = advice::advise(&before, &after, Some(scores));
    assert!(
        advice.buried[0].sentence().starts_with("buries all")
            && advice.buried[0].draw.to_string() == "leftside:4"
    );
    assert!(advice.verdict_on_reference().unwrap().starts_with("farther"));
    assert_eq!(
        verdict::judge(&after, &advice.buried[0].draw, None).unwrap().sentence,
        "covered by leftside 1"
    );
    assert!(blamed(&reordered, &shot.picture, false).contains(&"leftside:4".into()));
}

#[test]
fn masked_handles_and_shadows_in_place_are_blamed_exactly() {
    let right = frame("sp", None);
    let masks = ["backbutton:1", "backbutton:2"];
    let masked = changed("sp", |view| {
        view.overrides.edits.hide.extend(masks.map(|key| key.parse().unwrap()))
    });
    let veiled = changed("sp", |view| view.overrides.edits.shadows = Shadows::Authored);
    let mut darker = paint(&right);
    for level in darker.pixels.iter_mut().flatten() {
        *level = (f32::from(*level) * 0.8) as u8;
    }
    for (picture, match_tone) in [(paint(&right), false), (as_jpeg(&darker, 85), true)] {
        assert_eq!(blamed(&view("sp", None), &picture, match_tone), [""; 0]);
        assert_eq!(blamed(&masked, &picture, match_tone), masks);
        assert_eq!(
            blamed(&veiled, &picture, match_tone),
            ["backbutton:10", "leftside:5", "mainmenu:5", "menubars:16", "rightside:5"]
        );
    }
}

#[test]
fn a_picture_that_is_known_to_show_another_screen_gets_no_advice() {
    let shot = Screenshot::new(paint(&frame("sp", None)), Reference::default());
    let (found, guesses) =
        compare::compare_and_identify(&DEMO, &view("sng", None), &shot, &Default::default())
            .unwrap();
    assert_eq!(guesses[0].title(), "sp, settled");
    assert!(
        found.finds_fault()
            && found.blame.iter().all(|blame| blame.remedy == compare::Remedy::Differs)
    );
}

#[test]
fn a_softened_screenshot_blames_nobody() {
    let large = paint(&edited("mm", |view| view.options.size = [1600, 1200]));
    assert_eq!(blamed(&view("mm", None), &raster::shrink(&large, 4), true), [""; 0]);
}

fn fitted_to_the_main_menu(shot: &Picture) -> fit::Fit {
    let presets = DEMO.machine.scale_presets.clone();
    fit::fit(&frame("mm", None), shot, &[], &presets, None, fit::Lead::None).unwrap()
}

#[test]
fn screenshots_as_people_have_them_are_fitted() {
    let game = |size, scale| {
        paint(&edited("mm", |view| {
            (view.options.size, view.options.scale, view.options.lit) = (size, Some(scale), true)
        }))
    };
    // The game's size and scale, then the screenshot's size, where the game's corner lies in it, and a gamma.
    for (size, scale, outer, corner, gamma) in [
        ([1920, 1080], 242.42, [1920, 1080], [0, 0], 1.0),
        ([1024, 768], 237.7, [1040, 812], [8, 36], 0.7),
        ([800, 600], 242.42, [700, 520], [-60, 0], 1.4),
        ([640, 480], 230.0, [1100, 800], [301, 77], 1.0),
        ([1280, 960], 237.7, [1100, 850], [-100, -70], 0.9),
    ] {
        let inner = game(size, scale);
        let shot = as_jpeg(
            &Picture::from_fn(outer[0], outer[1], |x, y| {
                let inner_x = x.wrapping_add_signed(-corner[0]);
                let inner_y = y.wrapping_add_signed(-corner[1]);
                let is_text =
                    (300..420).contains(&y) && y % 24 < 12 && (200..500).contains(&x) && x % 7 < 3;
                match inner_x < size[0] && inner_y < size[1] {
                    _ if is_text => [255; 4],
                    true => inner
                        .at(inner_x, inner_y)
                        .map(|level| ((f32::from(level) / 255.0).powf(gamma) * 255.0) as u8),
                    false => [190, 195, (200 + x / 40) as u8, 255],
                }
            }),
            75,
        );
        let found = fitted_to_the_main_menu(&shot);
        let offset = glam::Vec2::from(
            [0, 1].map(|axis| corner[axis] as f32 + (size[axis] as f32 - outer[axis] as f32) / 2.0),
        );
        assert!(
            (found.px_per_unit / scale - 1.0).abs() < 0.002 && found.offset.distance(offset) < 1.0,
            "{size:?}: {found:?}"
        );
        assert_eq!(
            found.supports.iter().any(|preset| preset.name == "configured"),
            scale == 242.42
        );
        assert_eq!(found.frame_basis == fit::FrameBasis::Assumed, size[0] == 1280);
    }
}

#[test]
fn art_that_differs_along_an_edge_is_not_taken_for_a_border() {
    for (route, time) in [("sng", None), ("launch", None), ("logo", None), ("sp sng", Some(0.8))] {
        let shot = paint(&frame(route, time));
        let found = fitted_to_the_main_menu(&shot);
        assert!((found.px_per_unit / 237.7 - 1.0).abs() < 0.002, "{route}: {found:?}");
    }
}

#[test]
fn a_picture_of_something_else_gets_no_fit() {
    let dice = &mut Dice(1);
    let real = paint(&frame("mm", None));
    for other in [
        Picture::from_fn(800, 600, |_, _| [dice.below(256) as u8; 4]),
        Picture::from_fn(800, 600, |_, _| [0, 0, 0, 255]),
        Picture::from_fn(1024, 768, |x, y| [((x / 40 + y / 30) % 2 * 200) as u8; 4]),
        Picture::from_fn(600, 800, |x, y| real.at(y, x)),
        Picture::from_fn(800, 600, |x, y| real.at(x, 599 - y)),
        Picture::from_fn(3, 2, |x, _| [x as u8 * 90; 4]),
    ] {
        let found = fit::fit(&frame("mm", None), &other, &[], &[], None, fit::Lead::None);
        assert!(found.is_none(), "{found:?}");
    }
}

#[test]
fn the_screen_and_time_of_a_picture_are_found() {
    let shows = |picture: Picture| {
        let shot = Screenshot::new(as_jpeg(&picture, 80), Reference::default());
        identify::identify(&DEMO, &view("mm", None), &shot, &Default::default())
    };
    let larger = edited("cd", |view| view.options.scale = Some(242.42));
    assert_eq!(shows(paint(&larger))[0].title(), "cd, settled");
    assert!(shows(Picture::from_fn(800, 600, |x, y| [((x + y) / 6) as u8; 4])).is_empty());
    let moving = shows(paint(&frame("sp lg", Some(0.9)))).remove(0);
    assert!(
        moving.title().starts_with("sp to lg") && (moving.t.unwrap().0 - 0.9).abs() < 0.03,
        "{moving:?}"
    );
}
