//! The Clips and Atlas layouts, and effects on the timeline.

use super::*;
use crate::rig::motion::Channel;

fn fraction(desk: &Desk, part: &str) -> f32 {
    desk.frame().posed(&part.parse().unwrap()).unwrap().fraction.get()
}

fn on_a_gear(preset: Preset) -> Desk {
    let mut desk = Desk::in_preset(preset);
    desk.click_picture(34.0, 160.0);
    desk
}

#[test]
fn a_click_on_a_gear_says_when_and_how_far_it_turns_and_lists_the_other_clips() {
    let mut desk = on_a_gear(Preset::Clips);
    assert!(
        desk.shows("TOPGear turns ")
            && desk.shows("3 of 5 clips move TOPGear")
            && desk.shows("leftside_default · still")
    );
    assert!(desk.plan().clip().is_none(), "a pick alone leaves the picture as it is");
    assert_eq!(desk.bench().panes.curves.channel, Channel::Euler);

    let plot = desk.node("Curve plot").rect();
    desk.drag(plot.center(), plot.lerp_inside(egui::vec2(0.75, 0.5)));
    assert!((fraction(&desk, "leftside") - 0.77).abs() < 0.05 && desk.shows("Playhead: 2."));
    desk.click("Table of keys");
    desk.click("TOPGear · 0 · 0.000 · 0.000");
    assert_eq!(fraction(&desk, "leftside"), 0.0);
    desk.type_into("Filter these clips", "cwin");
    assert!(!desk.shows("leftside_default · "));
    desk.click("leftside_cwin · ");
    assert!(
        desk.state().playback.is_playing()
            && desk.shows("In leftside_cwin (3.333 s), TOPGear turns")
    );
}

#[test]
fn a_comparison_names_the_one_bone_that_differs_and_ghosts_the_other_pose() {
    let mut desk = on_a_gear(Preset::Clips);
    desk.click("leftside_flyin · ");
    desk.click("Clip to compare with");
    desk.type_into("Filter clips", "owin");
    desk.press(Modifiers::NONE, Key::Enter);
    assert!(desk.shows("1 bone differs between leftside_flyin and leftside_owin"));
    assert!(
        desk.shows("Solid: leftside_flyin. Dashed: leftside_owin")
            && desk.selected() != "leftside:3 TOPGear"
    );
    let derived = desk.state().derived.as_ref().unwrap();
    assert!(
        crate::tests::paint(&derived.painted).pixels != crate::tests::paint(&derived.frame).pixels
    );
    let dots = |desk: &Desk| {
        desk.harness
            .output()
            .shapes
            .iter()
            .filter(|clipped| matches!(clipped.shape, egui::Shape::Circle(_)))
            .count()
    };
    let before = dots(&desk);
    desk.click("Bone's path");
    assert!(dots(&desk) >= before + 40);
    desk.click("Stop comparing");
    assert!(desk.state().derived.as_ref().unwrap().inputs.ghost.is_none());
}

#[test]
fn a_plates_texels_are_given_both_ways_up_and_its_lines_are_saved() {
    let mut desk = on_a_gear(Preset::Atlas);
    assert!(desk.bench().panes.atlas.rect.unwrap().size().max_elem() > 500.0);
    assert!(
        desk.shows("Bone: TOPGear")
            && desk.shows("The ringed texel is sampled by")
            && desk.shows("rightside:")
    );
    let copied = |desk: &mut Desk, row: &str| -> Vec<f32> {
        desk.click(row);
        desk.state()
            .notice
            .as_ref()
            .unwrap()
            .text
            .split([' ', ','])
            .filter_map(|word| word.parse().ok())
            .collect()
    };
    let [down, up] = ["Texels top-down", "Texels bottom-up"].map(|row| copied(&mut desk, row));
    let height = desk.frame().draw(&"leftside:3".parse().unwrap()).unwrap().material.texture.levels
        [0]
    .height;
    assert!(
        down[0] == up[0] && (down[1] + up[3] - height as f32).abs() < 0.11 && down[1] < down[3]
    );

    desk.click("Save UV lines…");
    let path = desk.home.path().join("lines.png");
    desk.give_path(&path);
    let lines = crate::disk::read_picture(&path).unwrap();
    let inked = lines.pixels.iter().filter(|pixel| pixel[3] > 0).count();
    assert!(lines.height == height && (100..lines.pixels.len() / 2).contains(&inked));
}

#[test]
fn an_effect_is_marked_clear_of_its_note_and_leads_to_its_script() {
    let mut desk = Desk::with(Pane::Timeline);
    desk.go("sp sng");
    let labels = ["Note SFX1", "Effect demo_dust", "Note SFX2", "Effect demo_sparks"]
        .map(|name| desk.node(name).rect().shrink(0.5));
    assert!(
        labels
            .iter()
            .enumerate()
            .all(|(index, rect)| labels[..index].iter().all(|other| !other.intersects(*rect)))
    );
    desk.click("Effect demo_sparks");
    let text = desk.state().loading.open().unwrap().preview.text.clone().unwrap();
    assert!(text.lines[text.line.unwrap()..][..3].concat().contains("demo_sparks"));
}
