//! Single cases, each of a kind that has misled the search. `hard.toml` has their scenes.

use std::collections::BTreeMap;

use super::{Scene, Subject, real, try_scene};

/// `mishap` starts each note that it must not get.
fn assert_without(mishap: &str, subject: &Subject, name: &str) {
    let scenes: BTreeMap<String, Scene> = toml::from_str(include_str!("hard.toml")).unwrap();
    let notes = try_scene(subject, name, || scenes[name].clone()).notes;
    assert!(!notes.iter().any(|note| note.starts_with(mishap)), "{notes:#?}");
}

fn assert_wholly_solved(subject: &Subject, name: &str) {
    assert_without("BAD", subject, name);
}

const ON_ITS_WAY: &str = "a_large_part_that_is_on_its_way";

#[test]
fn a_fit_does_not_follow_a_large_part_that_is_on_its_way() {
    assert_without("BAD: fit", &Subject::demo(), ON_ITS_WAY);
}

#[test]
#[ignore = "fails: the part is timed, but 1,600 px of it stay unexplained. Nothing is proposed"]
fn known_miss_a_large_part_that_is_on_its_way_is_not_blamed() {
    assert_wholly_solved(&Subject::demo(), ON_ITS_WAY);
}

#[test]
fn a_reorder_that_stands_for_a_mask_is_not_proposed_and_tells_no_switch() {
    assert_without("BAD: wrong", &Subject::demo(), "a_reorder_that_stands_for_a_mask");
}

#[test]
fn a_shadow_over_everything_is_not_taken_for_lighting() {
    assert_without("BAD: wrong", &Subject::demo(), "a_shadow_over_everything");
}

#[test]
fn a_hover_on_the_only_plank_in_sight_is_not_taken_for_lighting() {
    assert_without("BAD: wrong", &Subject::demo(), "a_hover_on_the_only_plank_in_sight");
}

#[test]
fn a_label_that_is_lit_under_the_cursor_is_not_retextured() {
    assert_without("BAD: wrong", &Subject::demo(), "a_lit_label_on_a_plate_that_is_not");
}

#[test]
fn a_reorder_that_only_a_guess_makes_clean_is_not_proposed() {
    assert_without("BAD: wrong", &Subject::demo(), "a_reorder_that_only_a_guess_makes_clean");
}

#[test]
#[ignore = "takes minutes"]
fn in_the_long_trial_a_dark_picture_with_another_panel_is_not_called_unlit() {
    assert_without("BAD: wrong", &Subject::demo(), "a_dark_picture_with_another_panel");
}

#[test]
fn a_screen_that_one_edit_turns_into_another_gets_no_proposal_unnamed() {
    assert_without("BAD: wrong", &Subject::demo(), "a_screen_that_one_edit_turns_into_another");
}

#[test]
#[ignore = "takes minutes"]
fn in_the_long_trial_nothing_is_proposed_on_a_fit_that_leaves_most_parts_out_of_place() {
    assert_without("BAD: wrong", &Subject::demo(), "a_fit_that_follows_an_enlarged_part");
}

macro_rules! of_the_demo {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            assert_wholly_solved(&Subject::demo(), stringify!($name));
        }
    )*};
}

macro_rules! of_real_meshes {
    ($($name:ident)*) => {$(
        #[test]
        #[ignore = "needs SIEGESCOPE_CORPUS"]
        fn $name() {
            assert_wholly_solved(&real::subject(), stringify!($name));
        }
    )*};
}

of_the_demo! {
    a_missing_shadow_is_not_taken_for_a_darker_texture
    a_shadow_over_its_whole_part_is_not_taken_for_dim_light_and_a_brighter_texture
    a_part_with_another_texture_and_another_place_is_solved
    a_thin_line_that_is_rasterised_a_pixel_apart_is_no_fault
    a_flying_panel_is_timed_exactly_enough_to_go_unblamed
    a_named_screen_that_another_part_covers_is_fitted_and_solved
    a_cursor_that_lettering_cuts_in_two_is_no_fault
    one_draw_that_is_moved_is_not_taken_for_all_that_it_passes
    a_panel_that_swings_past_its_place_of_rest_is_timed
    a_moment_with_its_panels_gone_is_not_taken_for_a_bare_screen
    a_face_that_flies_edge_on_is_no_fault
    a_sliver_that_flies_is_not_hidden
    a_dark_plate_that_looks_different_is_not_hidden
    an_open_door_is_not_taken_for_the_depth_test
    a_move_that_stops_short_is_not_patched_by_another
    a_swapped_plate_is_not_put_down_to_a_mouse_that_would_light_its_label_too
    a_plate_that_is_lit_while_the_cursor_is_elsewhere_is_no_hover
    a_piece_of_a_moving_door_is_not_taken_for_the_cursor_of_a_hover
}

of_real_meshes! {
    a_real_mesh_in_motion_leaves_no_pair_of_moves_that_undo_each_other
    the_texture_of_a_rounded_real_mesh_is_found_by_its_pattern
    a_texture_that_is_only_alike_gives_way_to_the_right_one
    a_fit_that_off_centre_mips_pull_aside_is_made_again
    a_small_subset_of_a_real_mesh_is_shown
    a_small_real_mesh_is_retextured_though_its_light_hides_the_fault
    a_rounded_real_mesh_that_the_screen_lacks_is_found_by_its_outline
    a_backdrop_with_off_centre_mips_is_placed
    a_rounded_real_mesh_is_shifted_though_its_light_stays_a_little_out
    a_limb_that_moves_is_not_taken_for_a_part_out_of_place
    a_limb_that_has_moved_on_is_not_buried
}
