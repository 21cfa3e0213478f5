//! One test for each pane.

use super::*;
use crate::rig::motion::Channel;
use crate::scene::PartKey;
use crate::scene::edits::Shadows;
use crate::tests::folder;
use crate::units::Secs;
use crate::workbench::command::Tool;
use crate::workbench::icons;

#[test]
fn viewport_switches_change_the_look() {
    let mut desk = Desk::with(Pane::Problems);
    desk.click("Camera: 237.7");
    desk.click("242.42, configured");
    assert!((desk.frame().scale.0 - 242.42).abs() < 0.01);
    desk.click("Orbit");
    desk.press(Modifiers::NONE, Key::Escape);
    desk.drag(desk.point(400.0, 300.0), desk.point(500.0, 300.0));
    assert!(desk.frame().options.orbit.unwrap().yaw > -20.0);
    desk.click("Show");
    desk.click("Cull back faces");
    desk.click("Skeleton");
    assert!(!desk.frame().options.cull && desk.state().focus.aids.has(Aid::Skeleton));
    desk.press(Modifiers::NONE, Key::Escape);
    desk.click("No culling ×");
    assert!(desk.frame().options.cull && !desk.shows("No culling"));
}

#[test]
fn boxes_and_widget_rects_are_painted_over_the_picture() {
    let mut desk = Desk::with(Pane::Problems);
    let count = |desk: &Desk, wanted: fn(&egui::Shape) -> bool| {
        desk.harness.output().shapes.iter().filter(|clipped| wanted(&clipped.shape)).count()
    };
    let is_a_line = |shape: &egui::Shape| matches!(shape, egui::Shape::LineSegment { .. });
    let is_exit = |shape: &egui::Shape| matches!(shape, egui::Shape::Text(text) if text.galley.text() == "button_exit");
    desk.click("Show");
    let lines = count(&desk, is_a_line);
    let labels = count(&desk, is_exit);
    desk.click("Subset boxes");
    assert!(count(&desk, is_a_line) >= lines + 12 * desk.frame().shown().count());
    desk.click("Widget rects");
    assert_eq!((labels, count(&desk, is_exit)), (0, 1));
}

#[test]
fn archives_filter_open_and_extract() {
    let mut desk = Desk::with(Pane::Archives);
    desk.click(&format!("{} sound", icons::fold(false)));
    assert!(desk.shows(&format!("{} effects", icons::fold(false))));
    desk.type_into("Filter files", "rghtside.asp");
    desk.click("m_gui_fe_m_mn_3d_rightside.asp");
    assert!(
        desk.plan().object().is_some()
            && desk.frame().options.depth
            && desk.shows("Wins: · Objects.dsres (demo)")
    );
    desk.click("Extract…");
    let out = desk.home.path().join("выход 出");
    desk.send(Command::Write(
        match desk.state().dialog.clone() {
            Some(super::super::command::Dialog::Path(file_action)) => file_action,
            _ => panic!(),
        },
        out.clone(),
    ));
    assert!(
        out.join("art/meshes/gui/front_end/menus/main/m_gui_fe_m_mn_3d_rightside.asp").is_file()
    );
}

#[test]
fn subsets_tree_and_matrix_select() {
    let mut desk = Desk::with(Pane::Subsets);
    desk.click(&format!("{} mainmenu", icons::fold(false)));
    desk.click("titles 1-5, left");
    desk.click("CHOOSE HERO");
    assert_eq!(desk.selected(), "mainmenu:1 PanelBASE3");
    desk.click("Matrix");
    desk.click("PanelBASE7 has 20.0% of subset 4");
    assert_eq!(desk.selected(), "mainmenu:4 PanelBASE7");
}

#[test]
fn bones_filter_select_and_pin() {
    let mut desk = Desk::with(Pane::Bones);
    desk.click_picture(20.0, 296.0);
    desk.type_into("Filter bones", "top");
    assert!(!desk.shows("DoorBase"));
    desk.click("TOPGear · 3 · 1 · 1 · -1.540, 0.530 · 34, 174");
    assert_eq!(desk.selected(), "leftside TOPGear");
    desk.node("TOPGear · 3").click_secondary();
    desk.settle();
    desk.click("TOPGear X, px");
    assert_eq!(desk.state().project.receipts.list[0].expect.round(), 34.0);
    assert!(desk.home.path().join("receipts.toml").is_file());
}

#[test]
fn curves_playhead_scrubs_the_clip() {
    let mut desk = Desk::with(Pane::Curves);
    desk.click_picture(350.0, 50.0);
    desk.click("Curve of PanelBASE1");
    assert_eq!(desk.bench().panes.curves.channel, Channel::Euler, "a plate only turns");
    // Its row is scrolled out of sight.
    desk.node("Curve of InnerPanel").click_accesskit();
    desk.settle();
    assert_eq!(desk.bench().panes.curves.channel, Channel::Position, "{}", desk.all_words());
    desk.click("Channel");
    desk.click("Rotation, Euler");
    assert_eq!(
        (desk.selected().as_str(), desk.bench().panes.curves.channel),
        ("mainmenu InnerPanel", Channel::Euler)
    );
    desk.click("Curve plot");
    assert!(
        (desk.frame().posed(&"mainmenu".parse().unwrap()).unwrap().fraction.get() - 0.5).abs()
            < 0.05
    );
}

#[test]
fn atlas_regions_select_either_way_up() {
    let mut desk = Desk::with(Pane::Atlas);
    desk.click_picture(350.0, 50.0);
    let near_top = desk.bench().panes.atlas.rect.unwrap().lerp_inside(egui::vec2(0.4, 0.1));
    desk.drag(near_top, near_top);
    assert_eq!(desk.selected(), "mainmenu:1 PanelBASE5");
    desk.click("V-flip");
    desk.drag(near_top, near_top);
    assert!(desk.selected() == "mainmenu:1 PanelBASE1" && desk.state().focus.aids.has(Aid::VFlip));
}

#[test]
fn problems_lead_to_the_text_and_its_line() {
    let mut desk = Desk::with(Pane::Problems);
    let files = folder(&[("ui/config/art_mapping/art_mapping.gas", b"[a]\n{\n}\n}")]);
    desk.send(Command::Open(files.path().into()));
    desk.click("What is shown");
    desk.click("art_mapping.gas: line 4: a } closes nothing");
    desk.click("line 4: a } closes nothing");
    assert_eq!(
        (
            desk.state().loading.open().unwrap().preview.text.as_ref().unwrap().lines.len(),
            desk.bench().panes.text.marked
        ),
        (4, Some(4))
    );
}

#[test]
fn draws_reorder_advise_and_undo() {
    let mut desk = Desk::with(Pane::Draws);
    desk.harness.set_size(egui::vec2(1280.0, 1080.0));
    desk.settle();
    let order = |desk: &Desk| {
        desk.frame()
            .shown()
            .filter(|draw| draw.key.part == PartKey::piece("leftside"))
            .map(|draw| draw.key.subset)
            .collect::<Vec<_>>()
    };
    desk.drag(
        desk.node("Draw leftside:1").rect().center(),
        desk.node("Draw leftside:4").rect().center() + egui::vec2(0.0, 5.0),
    );
    assert_eq!(order(&desk), [5, 0, 2, 3, 4, 1]);
    assert!(desk.shows("buries all") && desk.shows("px of leftside:4"));
    desk.press(Modifiers::COMMAND, Key::Z);
    desk.click("Show leftside:2");
    desk.click("In place");
    assert_eq!(
        (order(&desk), desk.state().project.view.overrides.rows[&"mm".into()].shadows),
        (vec![0, 1, 3, 4, 5], Shadows::Authored)
    );
    desk.click("Solo leftside:3");
    assert_eq!(desk.frame().shown().count(), 1);
    desk.click("Reset");
    assert_eq!(desk.frame().departures().iter().filter(|&&departs| departs).count(), 2);
    desk.click("Authored order");
    assert!(order(&desk) == [0, 1, 2, 3, 4, 5] && !desk.frame().departures().contains(&true));
}

#[test]
fn why_explains_a_culled_layer_and_shows_it() {
    let mut desk = Desk::with(Pane::Why);
    desk.click_picture(350.0, 10.0);
    desk.node("mainmenu:1  PanelBASE3 · faces away").scroll_to_me();
    desk.harness.run_steps(10);
    desk.click("mainmenu:1  PanelBASE3 · faces away");
    assert!(desk.shows("faces away: its tip is 0.21 above its base"));
    desk.node("Faces the viewer in mainmenu_sp2sng").scroll_to_me();
    desk.harness.run_steps(10);
    desk.click("Faces the viewer in mainmenu_sp2sng");
    assert!(desk.shows("shown: ") && desk.moment().screen == "sng");
    assert!(desk.state().work.before_the_last_edit().is_none(), "looking is no edit");
}

#[test]
fn swaps_apply_live_and_any_atlas_can_be_tried() {
    let mut desk = Desk::with(Pane::Swaps);
    let texture = |desk: &Desk| {
        desk.frame().draw(&"backbutton:3".parse().unwrap()).unwrap().binding.name().to_owned()
    };
    desk.click(&format!("{} button_exit", icons::fold(false)));
    desk.click("mouseover");
    assert!(texture(&desk).ends_with("exitback-up"));
    desk.click("backbutton:3 · exitback-up");
    assert!(
        desk.shows("Swap · exitback-up (mouseover)") && desk.shows("Source · Objects.dsres (demo)")
    );
    desk.type_into("Try any atlas: type its name", "loadmap");
    desk.click("Try loadmap");
    assert!(texture(&desk).ends_with("loadmap"));
}

#[test]
fn ruler_snaps_and_copies() {
    let mut desk = Desk::with(Pane::Ruler);
    desk.click("Take the ruler");
    desk.drag(desk.point(356.0, 565.0), desk.point(444.0, 597.0));
    desk.click("Copy as rect");
    assert!(desk.shows("Copied rect = 360,569,440,597;") && desk.selected() == "backbutton:3");
}

#[test]
fn sounds_play_against_a_clip_and_pause() {
    let mut desk = Desk::with(Pane::Sounds);
    desk.click("menu_close · 4.89 s");
    desk.click("Clips of 2.167 s");
    let time = desk.state().time();
    let fraction = desk.frame().posed(&"logo".parse().unwrap()).unwrap().fraction;
    assert!(
        desk.state().playback.is_playing()
            && fraction == time.fraction_of(Secs(26.0 / 12.0))
            && (desk.state().length().0 - 4.89).abs() < 0.01
    );
    assert!(desk.listen(2).iter().any(|sample| sample.abs() > 0.05));
    desk.click("Pause (clock)");
    assert!(desk.listen(2)[2000..].iter().all(|&sample| sample == 0.0));
}

#[test]
fn matcher_auditions_and_keeps() {
    let mut desk = Desk::with(Pane::Sounds);
    desk.click("Best fit");
    desk.click("menu_roll");
    assert!(desk.state().playback.is_playing() && desk.moment().screen == "sp");
    desk.click("Keep this sound for");
    assert_eq!(desk.moment().sounds[0].name, "s_e_frontend_menu_roll");
}

#[test]
fn timeline_chains_scrubs_and_swaps_a_sound() {
    let mut desk = Desk::with(Pane::Timeline);
    desk.type_into("Route", "mm sp lg sp");
    desk.press(Modifiers::NONE, Key::Enter);
    let middle = desk.node("Timeline axis").rect().center();
    desk.drag(middle, middle);
    assert_eq!(desk.moment().screen, "lg");
    desk.click("Sound of this transition");
    desk.click("Use logo_flyout");
    let grip = desk.node("Sound of leg 2").rect().center();
    desk.drag(grip, grip + egui::vec2(30.0, 0.0));
    let cue = |desk: &Desk| desk.plan().route().unwrap().cues[1].clone();
    assert!(
        cue(&desk).name.ends_with("logo_flyout") && cue(&desk).at > Secs(3.5),
        "{:?}",
        cue(&desk)
    );
    desk.click("A: the file's");
    assert!(cue(&desk).name.ends_with("menu_roll"));
}

#[test]
fn graph_goes_and_runs() {
    let mut desk = Desk::with(Pane::Graph);
    desk.click("Screen lg");
    assert_eq!(desk.moment().row, "lg");
    desk.click("Run sng to cd");
    assert!(desk.moment().row == "sng>cd" && desk.state().playback.is_playing());
}

#[test]
fn clips_list_the_unused_and_play() {
    let mut desk = Desk::with(Pane::Sounds);
    desk.click("All clips");
    desk.click("Unused only");
    assert!(!desk.shows("mainmenu_mm2sp"));
    desk.click("leftside_begin · still · unused");
    assert!(
        desk.frame()
            .posed(&"leftside".parse().unwrap())
            .unwrap()
            .clip
            .as_ref()
            .unwrap()
            .name
            .ends_with("begin")
    );
}

#[test]
fn machine_switches_variants_and_fills_the_hero_window() {
    let mut desk = Desk::with(Pane::Graph);
    desk.click("Machine file");
    desk.go("cd");
    desk.click("subsets");
    assert!(
        desk.frame().draw(&"difficulty:0".parse().unwrap()).is_none()
            && desk.frame().draw(&"menubars:11".parse().unwrap()).unwrap().shows()
    );
    desk.type_into("Type a template or a mesh", "logo");
    desk.click("m_gui_fe_m_mn_3d_logo · mesh");
    let hero = desk.frame().posed(&"hero logo".parse().unwrap()).unwrap();
    assert!(
        hero.positions
            .iter()
            .all(|point| (408.0..649.0).contains(&desk.frame().scale.ui_from_world(*point).0.x))
    );
    desk.click("Screens");
    desk.click("Boot, no intro");
    assert!(desk.moment().row == "intro>mm" && desk.state().focus.tool == Tool::Play);
}

#[test]
fn decoder_poses_a_state() {
    let mut desk = Desk::with(Pane::Graph);
    desk.click("Decode");
    desk.click("Plates of cd");
    assert!(desk.moment().row == "cd" && desk.shows("PanelBASE7"));
}

#[test]
fn audit_leads_to_the_verdict() {
    let mut desk = Desk::with(Pane::Problems);
    desk.click("The menu");
    desk.click("menubars:7");
    assert!(desk.shows("hidden: this screen masks it") && desk.selected() == "menubars:7");
}

#[test]
fn receipts_never_pass_on_the_demo() {
    let mut desk = Desk::with(Pane::Receipts);
    desk.click("Published retail figures");
    assert!(desk.shows("0 pass, 0 fail, "));
}

#[test]
fn check_lists_a_bad_file() {
    let mut desk = Desk::with(Pane::Problems);
    let files = folder(&[("m_bad.asp", b"nonsense")]);
    desk.send(Command::Open(files.path().into()));
    desk.click("Damaged files");
    desk.click("Check everything");
    assert!(desk.shows("1 error") && desk.shows("error · not an ASP mesh"));
}

#[test]
fn buttons_open_dialogs_whose_widgets_lead_to_their_line() {
    let mut desk = Desk::with(Pane::Interfaces);
    let has = |desk: &Desk, widget: &str| {
        desk.frame().draw(&format!("ui {widget}:0").parse().unwrap()).is_some()
    };
    desk.click("Play tool");
    desk.click_picture(400.0, 300.0);
    assert!(has(&desk, "options_video/panel") && desk.shows("That link is our guess"));
    desk.click_picture(480.0, 222.0);
    assert!(
        has(&desk, "options_game/slider_game_speed") && !has(&desk, "options_game/slider_gear_oil")
    );
    desk.click("options_game_2");
    assert!(has(&desk, "options_game/slider_gear_oil"));
    desk.press(Modifiers::NONE, Key::Escape);
    assert!(!has(&desk, "options_game/panel") && desk.moment().screen == "mm");
    desk.click("Show one alone…");
    desk.click("about_dialog");
    assert!(desk.frame().posed.is_empty() && has(&desk, "about_dialog/title"));
    desk.click("Inspect tool");
    desk.click_picture(360.0, 371.0);
    desk.click("about_dialog.gas, line");
    let text = desk.state().loading.open().unwrap().preview.text.clone().unwrap();
    assert!(text.lines[text.line.unwrap() - 1].contains("button_close"));
}

#[test]
fn a_widget_that_paints_nothing_is_picked_by_its_rect_and_a_list_says_why_it_is_dead() {
    let mut desk = Desk::with(Pane::Interfaces);
    desk.go("lg");
    desk.click_picture(287.0, 584.0);
    desk.click(".gas, line");
    let text = desk.state().loading.open().unwrap().preview.text.clone().unwrap();
    assert!(text.lines[text.line.unwrap() - 1].contains("button_previous"));

    desk.send(Command::Many(vec![
        WindowRequest::Reveal(Pane::Viewport).into(),
        Command::SetTool(Tool::Play),
    ]));
    desk.click_picture(400.0, 420.0);
    assert!(desk.shows("The running game fills and works load_game_listbox"));
}

#[test]
fn the_2d_layer_is_switched_in_its_own_pane() {
    let mut desk = Desk::with(Pane::Interfaces);
    desk.go("lg");
    let with_it = desk.frame().draws.len();
    desk.click("Draw it");
    assert!(desk.frame().draws.len() < with_it);
}

#[test]
fn marks_and_advice_stay_with_their_screen() {
    let mut desk = Desk::with(Pane::Draws);
    desk.click_picture(400.0, 300.0);
    desk.send(Command::SetRuler(Some(
        [10.0, 90.0].map(|at| crate::units::UiPx(glam::Vec2::splat(at))),
    )));
    desk.send(Command::Say("About the main menu".into()));
    desk.click("Off");
    let focus = &desk.state().focus;
    assert!(
        focus.ruler.is_some() && focus.selection.pixel.is_some() && desk.shows("Your last change")
    );
    desk.go("sp");
    let focus = &desk.state().focus;
    assert!(focus.ruler.is_none() && focus.selection.pixel.is_none());
    assert!(!desk.shows("About the main menu") && !desk.shows("Your last change"));
}
