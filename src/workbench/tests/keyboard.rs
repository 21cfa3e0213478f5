//! The palette, and the four jobs with no mouse.

use super::*;
use crate::scene::edits::Shadows;

impl Desk {
    fn keys(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.press(Modifiers::NONE, key));
    }
}

#[test]
fn the_palette_finds_actions_draws_and_roles() {
    let mut desk = Desk::in_preset(Preset::Bones);
    desk.find("leftside:3");
    assert_eq!(desk.selected(), "leftside:3");
    desk.find("socket gears");
    assert!(desk.selected().ends_with("side:4"));
    desk.find("shadows off");
    assert_eq!(desk.state().project.view.overrides.rows[&"mm".into()].shadows, Shadows::Off);

    desk.find("match");
    assert!(desk.shows("open or paste a screenshot"));
    desk.find("export pose.json");
    let path = desk.home.path().join("pose.json");
    desk.give_path(&path);
    assert!(std::fs::read_to_string(path).unwrap().contains("TOPGear"));
    desk.find("v-flip");
    assert!(desk.state().focus.aids.has(Aid::VFlip) && desk.shows("Close the Atlas pane"));
}

#[test]
fn the_four_jobs_need_no_mouse() {
    let mut desk = Desk::in_preset(Preset::Bones);
    desk.keys(&[
        Key::F6,
        Key::ArrowDown,
        Key::Enter,
        Key::ArrowDown,
        Key::Enter,
        Key::ArrowDown,
        Key::Enter,
    ]);
    let picked = desk.selected();
    assert!(picked.contains(":0 "), "{picked}");
    assert!(crate::workbench::focus_ring::is_by_keys(&desk.harness.ctx));

    desk.press(Modifiers::COMMAND, Key::Num4);
    desk.keys(&[Key::F6, Key::ArrowDown, Key::ArrowUp, Key::Enter]);
    let shown = desk.frame().shown().count();
    desk.keys(&[Key::X]);
    assert_ne!(desk.frame().shown().count(), shown);
    desk.keys(&[Key::X]);

    desk.press(Modifiers::COMMAND, Key::Num5);
    desk.press(Modifiers::COMMAND, Key::O);
    desk.give_path(&desk.screenshot_of("mm"));
    desk.keys(&[Key::O]);
    desk.press(Modifiers::COMMAND, Key::M);
    assert!(
        desk.shows("It matches.")
            && desk.state().reference().unwrap().blend == crate::project::Overlay::Wipe
    );

    desk.press(Modifiers::COMMAND, Key::Num6);
    desk.keys(&[Key::F6, Key::ArrowDown, Key::Enter]);
    assert!(desk.state().playback.audition().is_some() && desk.state().playback.is_playing());
}

#[test]
fn the_draw_list_filters_folds_hides_a_mesh_and_has_a_menu() {
    let mut desk = Desk::with(Pane::Draws);
    let of_pillar = |desk: &Desk| {
        Vec::from_iter(
            desk.frame()
                .shown()
                .filter(|draw| draw.key.part.to_string() == "leftside")
                .map(|draw| draw.key.subset),
        )
    };
    let before = of_pillar(&desk);
    desk.click("Fold all");
    assert!(!desk.shows("Draw leftside:3"));
    desk.click("Show all of leftside");
    assert!(of_pillar(&desk).is_empty());
    desk.click("Show all of leftside");
    assert!(
        of_pillar(&desk) == before && desk.state().project.view.overrides == Default::default()
    );
    desk.type_into("Filter draws", "left socket");
    assert!(desk.shows("Draw leftside:4") && !desk.shows("Draw leftside:3"));
    desk.node("Draw leftside:4").click_secondary();
    desk.settle();
    assert!(desk.shows("Export frame.json…"));
    desk.click("Paint the draw first in its mesh");
    assert_eq!(of_pillar(&desk)[0], 4);
}

#[test]
fn a_click_on_an_empty_socket_leads_with_the_gear_that_is_buried_there() {
    let mut desk = Desk::in_preset(Preset::DrawOrder);
    let gear = desk.frame().draw(&"leftside:4".parse().unwrap()).unwrap().clone();
    let [a, b, c] = gear.facing(None).next().unwrap().map(|vertex| vertex.position);
    let at = desk.frame().scale.ui_from_world((a + b + c) / 3.0).0;
    desk.find("leftside:4");
    desk.find("paint the draw first in its mesh");
    desk.click_picture(at.x, at.y);
    let row = desk.node("\ncovered by leftside").rect();
    assert!(row.top() - desk.node("Not seen here").rect().bottom() < 10.0);
    desk.click("\ncovered by leftside");
    assert!(desk.selected().starts_with("leftside:4"), "{}", desk.all_words());
}

#[test]
fn a_click_on_a_blank_plaque_names_the_title_that_is_masked_and_the_one_that_has_turned_away() {
    let mut desk = Desk::in_preset(Preset::DrawOrder);
    desk.go("sng");
    let clip = "a_gui_fe_m_mn_3d_mainmenu_sng2cd".into();
    desk.send(Command::Scrub(Some(crate::project::Scrub { part: "mainmenu".into(), clip }), None));
    desk.click_picture(350.0, 50.0);
    assert!(
        desk.shows("DIFFICULTY\nhidden: this screen masks it")
            && desk.shows("CHOOSE HERO\nfaces away")
    );
}
