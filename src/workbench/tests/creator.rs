//! The menu's own hero creator, name box and lists, under the Play tool.

use super::*;
use crate::scene::PartKey;
use crate::workbench::command::Tool;

fn playing_on(screen: &str) -> Desk {
    let mut desk = Desk::with(Pane::Problems);
    desk.go(screen);
    desk.send(Command::SetTool(Tool::Play));
    desk
}

fn hero_textures(desk: &Desk) -> Vec<String> {
    let draws = desk.frame().draws.iter().filter(|draw| matches!(draw.key.part, PartKey::Inset(_)));
    draws
        .map(|draw| {
            draw.textures().iter().map(|texture| &*texture.name).collect::<Vec<_>>().join("+")
        })
        .collect()
}

#[test]
fn the_spinners_change_the_hero_round_and_round_and_a_drag_turns_him() {
    let mut desk = playing_on("sng");
    desk.click_picture(358.0, 316.0);
    assert!(hero_textures(&desk)[0].starts_with("b_c_demo_cw-silver+"));
    desk.click_picture(194.0, 365.0);
    assert_eq!(hero_textures(&desk)[0], "b_c_demo_cw-silver+b_c_demo_paint-blue");
    desk.click_picture(358.0, 265.0);
    assert_eq!(hero_textures(&desk).len(), 3);
    desk.click_picture(358.0, 214.0);
    assert_eq!(desk.plan().menu().unwrap().hero.as_ref().unwrap().name, "clockwork_captain");
    desk.send(Command::SetPlaying(false));
    let key_depth = |desk: &Desk| {
        let hero = &desk.frame().posed.last().unwrap().1;
        hero.pose.world[hero.mesh.bone_named("Key").unwrap()].position.z
            - hero.pose.world[0].position.z
    };
    assert!(key_depth(&desk) < 0.0);
    desk.drag(desk.point(430.0, 300.0), desk.point(630.0, 300.0));
    assert!(key_depth(&desk) > 0.0);
}

#[test]
fn the_name_box_takes_letters_that_are_shortcuts_elsewhere_and_a_list_takes_clicks() {
    let mut desk = playing_on("sng");
    desk.press(Modifiers::NONE, Key::B);
    desk.harness.event(egui::Event::Text("Bobs".into()));
    desk.settle();
    desk.press(Modifiers::NONE, Key::Backspace);
    let entered = |desk: &Desk| desk.state().project.view.ui_state().unwrap().pages.entered.clone();
    assert_eq!(
        (&entered(&desk).texts["name_edit_box"][..], &desk.moment().screen[..]),
        ("Bob", "sng")
    );
    desk.go("lm");
    desk.click_picture(300.0, 268.0);
    assert_eq!(entered(&desk).rows["map_listbox"], 0);
}
