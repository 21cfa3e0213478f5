//! Single cases, each of a kind that one rule of the search is there for.

use super::{Recipe, Subject, rates, real, run};

fn assert_wholly_solved(subject: &Subject, seed: u64, recipe: fn(u64) -> Recipe) {
    let notes = run(subject, seed..seed + 1, recipe).remove(0).notes;
    assert!(!notes.iter().any(|note| note.starts_with("BAD")), "{notes:#?}");
}

#[test]
fn a_missing_shadow_is_not_taken_for_a_darker_texture() {
    assert_wholly_solved(&Subject::demo(), 1000, Recipe::plain);
}

#[test]
fn a_part_with_another_texture_and_another_place_is_solved() {
    assert_wholly_solved(&Subject::demo(), 8032, Recipe::foreign);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_real_mesh_in_motion_leaves_no_pair_of_moves_that_undo_each_other() {
    assert_wholly_solved(&real::subject(), 8009, Recipe::foreign);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn the_texture_of_a_rounded_real_mesh_is_found_by_its_pattern() {
    assert_wholly_solved(&real::subject(), 8027, Recipe::foreign);
}

#[test]
fn a_thin_line_that_is_rasterised_a_pixel_apart_is_no_fault() {
    assert_wholly_solved(&Subject::demo(), 10036, Recipe::foreign);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_texture_that_is_only_alike_gives_way_to_the_right_one() {
    assert_wholly_solved(&real::subject(), 10034, Recipe::foreign);
}

#[test]
fn a_flying_panel_is_timed_exactly_enough_to_go_unblamed() {
    assert_wholly_solved(&Subject::demo(), 10004, Recipe::foreign);
}

#[test]
fn a_named_screen_that_another_part_covers_is_fitted_and_solved() {
    assert_wholly_solved(&Subject::demo(), 10045, Recipe::foreign);
}

#[test]
fn a_cursor_that_lettering_cuts_in_two_is_no_fault() {
    assert_wholly_solved(&Subject::demo(), 11372, Recipe::foreign);
}

#[test]
fn one_draw_that_is_moved_is_not_taken_for_all_that_it_passes() {
    assert_wholly_solved(&Subject::demo(), 11035, Recipe::foreign);
}

#[test]
fn a_panel_that_swings_past_its_place_of_rest_is_timed() {
    assert_wholly_solved(&Subject::demo(), 11028, Recipe::foreign);
}

#[test]
fn a_moment_with_its_panels_gone_is_not_taken_for_a_bare_screen() {
    assert_wholly_solved(&Subject::demo(), 11100, Recipe::foreign);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_fit_that_off_centre_mips_pull_aside_is_made_again() {
    assert_wholly_solved(&real::subject(), 11008, Recipe::foreign);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_small_subset_of_a_real_mesh_is_shown() {
    assert_wholly_solved(&real::subject(), 11134, Recipe::foreign);
}

#[test]
fn a_face_that_flies_edge_on_is_no_fault() {
    assert_wholly_solved(&Subject::demo(), 11796, Recipe::foreign);
}

#[test]
fn a_sliver_that_flies_is_not_hidden() {
    assert_wholly_solved(&Subject::demo(), 11428, Recipe::foreign);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_small_real_mesh_is_retextured_though_its_light_hides_the_fault() {
    assert_wholly_solved(&real::subject(), 11141, Recipe::foreign);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_rounded_real_mesh_that_the_screen_lacks_is_found_by_its_outline() {
    assert_wholly_solved(&real::subject(), 11167, Recipe::foreign);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_backdrop_with_off_centre_mips_is_placed() {
    assert_wholly_solved(&real::subject(), 11160, Recipe::foreign);
}

#[test]
fn a_fit_does_not_follow_a_large_part_that_is_on_its_way() {
    let rates = rates(&run(&Subject::demo(), 11409..11410, Recipe::foreign));
    assert!(rates.fitted_within_bounds.is_at_least(1.0), "{rates:?}");
}

#[test]
fn a_move_that_stops_short_is_not_patched_by_another() {
    assert_wholly_solved(&Subject::demo(), 11429, Recipe::foreign);
}

#[test]
fn a_swapped_plate_is_not_put_down_to_a_mouse_that_would_light_its_label_too() {
    assert_wholly_solved(&Subject::demo(), 11408, Recipe::foreign);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_rounded_real_mesh_is_shifted_though_its_light_stays_a_little_out() {
    assert_wholly_solved(&real::subject(), 11352, Recipe::foreign);
}

#[test]
fn a_reorder_that_stands_for_a_mask_does_not_speak_against_the_depth_test() {
    let rates = rates(&run(&Subject::demo(), 11579..11580, Recipe::foreign));
    assert!(rates.switches_not_told_wrongly.is_at_least(1.0), "{rates:?}");
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_limb_that_moves_is_not_taken_for_a_part_out_of_place() {
    assert_wholly_solved(&real::subject(), 12001, Recipe::foreign);
}

#[test]
fn a_plate_that_is_lit_while_the_cursor_is_elsewhere_is_no_hover() {
    assert_wholly_solved(&Subject::demo(), 12021, Recipe::foreign);
}

#[test]
fn a_piece_of_a_moving_door_is_not_taken_for_the_cursor_of_a_hover() {
    assert_wholly_solved(&Subject::demo(), 5001, Recipe::foreign);
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_limb_that_has_moved_on_is_not_buried() {
    assert_wholly_solved(&real::subject(), 6001, Recipe::foreign);
}
