//! What a match says of time, place and switches, and what it keeps to a guess.

use super::*;
use crate::matching::{self, Matched, Question, Screen};
use crate::project::Reference;

fn matched(picture: &Picture, code: &str, screen: Screen) -> Matched {
    let files = crate::tests::folder(&[("shot.png", &as_jpeg(picture, 85).png().unwrap())]);
    let references = vec![Reference::of(files.path().join("shot.png"))];
    let question = Question { view: view(code, None), screen, references, frame_height: None };
    matching::solve(&DEMO, question, &Default::default()).unwrap()
}

fn matched_with_a_part_moved(code: &str, part: &str, place: &str) -> Matched {
    let picture = paint(&edited(code, |view| {
        view.overrides.edits.places.insert(part.parse().unwrap(), place.parse().unwrap());
    }));
    matched(&picture, code, Screen::AsViewed)
}

fn sentences_of(matched: &Matched) -> Vec<&str> {
    matched.proposals().into_iter().map(|proposal| proposal.sentence.as_str()).collect()
}

#[test]
fn a_part_that_stands_lower_is_one_change_and_one_in_motion_is_none() {
    let picture = paint(&edited("sng", |view| {
        view.overrides.edits.places.insert("mainmenu".parse().unwrap(), "0,3".parse().unwrap());
        view.overrides
            .edits
            .poses
            .insert("rightside".parse().unwrap(), "open@0.5".parse().unwrap());
    }));
    let found = matched(&picture, "sng", Screen::AsViewed);
    assert_eq!(sentences_of(&found), ["mainmenu is 3 px lower"]);
    assert!(
        found.is_all_explained()
            && found.screenshots[0]
                .allowances
                .contains(&"rightside is half way through open".into())
    );
}

#[test]
fn a_large_part_out_of_place_does_not_take_the_fit_with_it() {
    let found = matched_with_a_part_moved("boot", "leftside", "3,-2");
    assert_eq!(sentences_of(&found), ["leftside is 2 px higher and 3 px to the right"]);
    assert!(found.screenshots[0].fit.offset.length() < 0.25, "{:?}", found.screenshots[0].fit);
}

#[test]
fn a_part_that_is_seen_only_through_a_deep_shadow_is_still_placed() {
    let found = matched_with_a_part_moved("mm", "backdrop", "3,-2");
    assert_eq!(sentences_of(&found), ["backdrop is 2 px higher and 3 px to the right"]);
}

#[test]
fn of_two_screens_that_look_alike_neither_is_changed_until_it_is_named() {
    let picture = paint(&edited("intro", |view| {
        view.overrides.edits.hide.insert("leftside:2".parse().unwrap());
    }));
    let unnamed = matched(&picture, "mm", Screen::Unknown);
    let doubts = unnamed.screenshots[0].doubts();
    assert!(
        unnamed.proposals().is_empty() && doubts[0].starts_with("It may as well be"),
        "{doubts:?}"
    );
    assert_eq!(matched(&picture, "intro", Screen::AsViewed).proposals().len(), 1);
}

#[test]
fn a_screen_that_is_plainly_misnamed_is_not_rebuilt_into_the_other() {
    let found = matched(&paint(&frame("lg", None)), "logo", Screen::AsViewed);
    let doubts = found.screenshots[0].doubts();
    assert!(found.proposals().is_empty(), "{:?}", sentences_of(&found));
    assert!(doubts[0].starts_with("It looks more like lg than logo"), "{doubts:?}");
}

#[test]
fn a_moment_of_a_transition_is_named_and_changes_no_screen() {
    let picture = paint(&frame("mm sp", Some(0.7)));
    let found = matched(&picture, "mm", Screen::Unknown);
    let solved = &found.screenshots[0];
    assert!(
        solved.row == "mm>sp"
            && (solved.t.unwrap().0 - 0.7).abs() < 0.02
            && solved.changes.is_empty()
    );
}

#[test]
#[ignore = "takes a minute"]
fn in_the_long_trial_a_moment_of_a_transition_does_not_change_the_screen_that_it_is_said_to_be() {
    let picture = paint(&frame("mm sp", Some(0.7)));
    assert_eq!(sentences_of(&matched(&picture, "sp", Screen::AsViewed)), [""; 0]);
}

#[test]
fn one_draw_out_of_order_does_not_buy_the_depth_test() {
    // The machine file buries the gears, which a depth test would also bring up.
    let files = crate::tests::folder(&[("shot.png", &paint(&frame("sp", None)).png().unwrap())]);
    let wrong = changed("sp", |view| {
        view.overrides.edits.order.push("leftside:2,3,4,0,1".parse().unwrap())
    });
    let references = vec![Reference::of(files.path().join("shot.png"))];
    let question =
        Question { view: wrong, screen: Screen::AsViewed, references, frame_height: None };
    let found = matching::solve(&DEMO, question, &Default::default()).unwrap();
    assert_ne!(found.verdict.supports.depth.on, Some(true));
    assert_eq!(sentences_of(&found), ["Paint leftside in its mesh's own order"]);
}

#[test]
fn a_panel_in_full_flight_is_a_moment_of_its_transition() {
    let found = matched(&paint(&frame("mm,launch", Some(0.35))), "mm", Screen::Unknown);
    let solved = &found.screenshots[0];
    assert_eq!(solved.row, "mm>launch");
    assert!((solved.t.unwrap().0 - 0.35).abs() < 0.005 && solved.is_explained());
}
