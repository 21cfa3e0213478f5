//! What crosses panes: picking, sound, saving, reloading and settings.

use super::*;
use crate::formats::sound::Sound;
use crate::inspect::pixel;
use crate::machine::file::BUILT_IN;
use crate::sources::Problems;
use crate::tests::{DEMO, folder};
use crate::units::Secs;
use crate::workbench::actions;
use crate::workbench::job_result::{JobKind, JobResult, Opened};
use crate::workbench::settings::Settings;

fn sound(name: &str) -> Vec<f32> {
    DEMO.content
        .get::<Sound>(&DEMO.machine.sound_name(name), &mut Problems::default())
        .unwrap()
        .samples
        .clone()
}

#[test]
fn picking_agrees_with_the_picture_at_any_zoom_and_display_scale() {
    for scale in [1.0, 1.5, 2.0] {
        let mut desk =
            Desk::at(tempfile::tempdir().unwrap(), Some(Layout::of_preset(Preset::Overlay)), scale);
        for zoom in [1.0, 9.0] {
            desk.harness.event(Event::PointerMoved(desk.point(400.0, 24.0)));
            desk.harness.event(Event::Zoom(zoom));
            desk.settle();
            // The title's two halves meet between these two pixels.
            for (x, plate) in [(399, "mainmenu:1 PanelBASE1"), (400, "mainmenu:2 PanelBASE1")] {
                desk.click_picture(x as f32 + 0.5, 30.5);
                assert_eq!(
                    (desk.state().focus.selection.pixel, desk.selected().as_str()),
                    (Some([x, 30]), plate),
                    "{scale} {zoom}"
                );
                assert_eq!(
                    pixel::history(desk.frame(), [x, 30]).unwrap().colour,
                    crate::tests::paint(desk.frame()).at(x, 30)
                );
            }
        }
    }
}

#[test]
fn a_click_hovers_presses_and_sounds_exactly_once() {
    let mut desk = Desk::with(Pane::Timeline);
    desk.send(Command::Many(vec![Command::SetMusic(false), Command::SetVolume(1.0)]));
    desk.click("Play tool");
    let at = desk.point(400.0, 155.0);
    let plank = "menubars:1".parse().unwrap();
    desk.button(at, true);
    assert!(desk.frame().draw(&plank).unwrap().binding.name().ends_with("menubars-down"));
    desk.button(at, false);
    assert_eq!(desk.moment().row, "mm>sp");
    let heard = desk.listen(70);
    let open = sound("menu_open");
    let click = sound("big_button");
    let expected =
        |index: usize| open.get(index).unwrap_or(&0.0) + click.get(index).unwrap_or(&0.0);
    assert!(
        heard.iter().enumerate().all(|(index, sample)| (sample - expected(index)).abs() < 1e-4)
    );
    assert_eq!(
        (desk.moment().row.to_string().as_str(), desk.state().playback.is_playing()),
        ("sp", false)
    );
    desk.press(Modifiers::NONE, Key::Escape);
    assert_eq!(desk.moment().row, "sp>mm");
}

#[test]
fn seeking_and_speed_keep_the_sound_in_step() {
    let mut desk = Desk::with(Pane::Problems);
    desk.go("mm sp");
    let state = &mut desk.harness.state_mut().as_mut().unwrap().state;
    state.apply(Command::Many(vec![
        Command::SetVolume(1.0),
        Command::Seek(Secs(1.5)),
        Command::SetSpeed(0.5),
        Command::SetPlaying(true),
    ]));
    desk.harness.step();
    let heard = desk.listen(4);
    let open = sound("menu_open");
    assert!((desk.state().time().0 - 1.7).abs() < 1e-3);
    // At half speed, every other frame of output is the next frame of the sound.
    let from = (1.5 * RATE as f32) as usize;
    let error =
        (0..4000).map(|frame| (heard[frame * 4] - open[(from + frame) * 2]).abs()).sum::<f32>()
            / 4000.0;
    assert!(error < 0.01 && heard.iter().any(|sample| sample.abs() > 0.2), "{error}");
}

#[test]
fn a_settled_window_asks_for_no_repaint() {
    let mut desk = Desk::at(tempfile::tempdir().unwrap(), None, 1.0);
    for preset in Preset::ALL.map(Layout::of_preset) {
        desk.send(WindowRequest::UseLayout(preset.clone()));
        desk.send(Command::SetPlaying(false));
        desk.harness.remove_cursor();
        desk.harness.run_steps(12);
        assert_eq!((desk.harness.run(), &desk.bench().layout_name), (1, &preset.name));
    }
}

#[test]
fn opening_a_source_or_quitting_while_a_sound_plays_stops_it() {
    let mut desk = Desk::with(Pane::Sounds);
    let files = folder(&[("note.txt", b"")]);
    desk.click("menu_enter · 5.71 s");
    desk.send(Command::Open(files.path().into()));
    assert!(
        desk.state().playback.audition().is_none()
            && desk.listen(2)[2000..].iter().all(|&sample| sample == 0.0)
    );
    desk.click("menu_enter · 5.71 s");
    let Desk { mut harness, speaker, home } = desk;
    harness.state_mut().take().unwrap().close();
    assert!(
        speaker.skip(2000).take(4000).all(|sample| sample == 0.0)
            && home.path().join("work/window-1.toml").is_file()
    );
}

#[test]
fn a_view_saved_by_keys_reopens_from_the_recent_list() {
    let mut desk = Desk::with(Pane::Problems);
    desk.press(Modifiers::COMMAND, Key::K);
    desk.type_into("Command", "run sp to lg");
    desk.press(Modifiers::NONE, Key::Enter);
    for key in [Key::Home, Key::ArrowRight, Key::Home, Key::ArrowRight, Key::ArrowRight] {
        desk.press(Modifiers::NONE, key);
    }
    desk.click_picture(322.0, 499.0);
    let view = desk.state().project.view.clone();
    let path = desk.home.path().join("мой вид.toml");
    assert!(desk.moment().row == "sp>lg" && (desk.state().time().0 - 2.0 / 12.0).abs() < 1e-4);
    desk.press(Modifiers::COMMAND, Key::E);
    desk.give_path(&path);
    desk.press(Modifiers::COMMAND, Key::P);
    desk.give_path(&path.with_extension("png"));
    assert_eq!(
        crate::disk::read_picture(&path.with_extension("png")).unwrap(),
        crate::tests::paint(desk.frame())
    );

    let mut again = desk.restart();
    again.go("mm");
    again.press(Modifiers::COMMAND, Key::O);
    again.click("мой вид.toml");
    assert_eq!(
        (&again.state().project.view, again.selected().as_str()),
        (&view, "leftside:4 DoorGear")
    );
}

#[test]
fn changed_files_reload_and_a_broken_edit_keeps_the_last_good_machine() {
    let mut desk = Desk::with(Pane::Draws);
    let art = folder(&[("keep.txt", b"")]);
    let path = desk.home.path().join("mine.toml");
    desk.go("sp");
    desk.click("Show leftside:2");
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    desk.give_path(&path);
    let pillar_shows =
        |desk: &Desk| desk.frame().draw(&"leftside:2".parse().unwrap()).unwrap().shows();
    assert!(!pillar_shows(&desk) && desk.state().project.view.overrides == Default::default());
    std::fs::write(&path, BUILT_IN.replace("start = \"mm\"", "start = mm")).unwrap();
    let line = BUILT_IN.lines().position(|line| line.starts_with("start = ")).unwrap() + 1;
    desk.until(|desk| desk.shows(&format!("line {line}:")));
    assert!(!pillar_shows(&desk));
    std::fs::write(&path, BUILT_IN).unwrap();
    desk.until(pillar_shows);
    assert!(
        desk.state().loading.open().unwrap().machine_error.is_none() && desk.moment().row == "sp"
    );

    desk.send(Command::Open(art.path().into()));
    std::fs::write(art.path().join("m_gui_fe_m_mn_3d_menubars.asp"), b"broken").unwrap();
    desk.until(|desk| desk.frame().posed(&"menubars".parse().unwrap()).is_none());
    assert_eq!(desk.moment().row, "sp");
}

#[test]
fn a_pane_is_maximised_and_closed_by_its_buttons() {
    let mut desk = Desk::with(Pane::Objects);
    desk.click("Maximise the Objects pane");
    assert_eq!(desk.bench().maximised, Some(Pane::Objects));
    desk.click("Bring the other panes back");
    desk.click("Close the Objects pane");
    assert!(desk.bench().tree.tiles.find_pane(&Pane::Objects).is_none());
    desk.click("Panes");
    desk.click("Search");
    assert!(desk.shows("Close the Search pane"));
}

#[test]
fn layouts_are_saved_and_the_last_is_restored() {
    let mut desk = Desk::with(Pane::Port);
    desk.click("Layout");
    desk.click("Save this layout…");
    desk.type_into("Layout name", "Mine");
    desk.click("Save");
    let again = desk.restart();
    assert!(
        again.bench().layout_name == "Mine"
            && again.bench().tree.tiles.find_pane(&Pane::Port).is_some()
    );
    assert_eq!(
        Layout::find("Mine", again.home.path()).unwrap(),
        Layout::of("Mine", &again.bench().tree)
    );
    let released =
        Layout::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/layout-1.json"))
            .unwrap();
    assert!(released.tree().tiles.find_pane(&Pane::Timeline).is_some());
}

#[test]
fn damaged_settings_are_set_aside() {
    let desk = Desk::at(folder(&[("settings.json", b"{ \"recent\": [")]), None, 1.0);
    assert!(desk.shows("set aside as"));
    assert_eq!(
        std::fs::read(desk.home.path().join("settings.json.damaged-1")).unwrap(),
        b"{ \"recent\": ["
    );
}

#[test]
fn no_two_actions_share_a_key_and_all_are_listed() {
    let mut desk = Desk::with(Pane::Problems);

    desk.press(Modifiers::NONE, Key::F1);
    let all = actions::all(desk.state(), &[]);
    for (index, action) in all.iter().enumerate().filter(|(_, action)| action.keys.is_some()) {
        assert!(
            all[..index].iter().all(|other| other.keys != action.keys) && desk.shows(&action.label),
            "{}",
            action.label
        );
    }
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_mesh_is_shown_and_a_dropped_game_replaces_the_demo() {
    let mesh = crate::formats::asp::write(&crate::tests::two_plates(crate::formats::Version(2, 3)));
    let mut desk = Desk::with(Pane::Archives);
    let files = folder(&[("Две плиты.ASP", &mesh)]);
    let drop_on = |desk: &mut Desk, path| {
        desk.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
        desk.settle();
    };
    drop_on(&mut desk, files.path().join("Две плиты.ASP"));
    assert!(
        desk.plan().object().is_some()
            && desk.frame().posed[0].1.mesh.subsets.len() == 2
            && desk.state().loading.asked().opening.demo
    );
    crate::demo::write(&files.path().join("Game")).unwrap();
    drop_on(&mut desk, files.path().join("Game"));
    desk.go("mm");
    assert!(
        !desk.state().loading.asked().opening.demo
            && desk.frame().posed(&"mainmenu".parse().unwrap()).is_some()
    );
}

#[test]
fn released_settings_still_open() {
    for (name, objects) in [
        ("settings-1.json", 0),
        ("settings-2.json", 1),
        ("settings-3.json", 1),
        ("settings-4.json", 1),
        ("settings-5.json", 1),
    ] {
        let settings = Settings::load(&crate::tests::released::released(name)).unwrap();
        assert_eq!(
            (
                settings
                    .references
                    .iter()
                    .find(|listed| listed.over.name() == "sp")
                    .unwrap()
                    .reference
                    .placement
                    .zoom,
                settings.volume,
                settings.references.iter().filter(|listed| listed.over.is_an_object()).count()
            ),
            (0.98, 0.5, objects)
        );
        assert!(settings.recent.len() == 1 && settings.layout.unwrap().name == "Mine");
    }
}

#[test]
fn absurd_shares_in_a_layout_do_not_spoil_the_settings() {
    let json = r#"{"version":1,"name":"odd","root":{"row":[{"share":1e39,"tabs":["viewport"]},
        {"share":1e-40,"tabs":["timeline"]},{"share":null,"tabs":["curves"]}]}}"#;
    let desk =
        Desk::at(tempfile::tempdir().unwrap(), Some(serde_json::from_str(json).unwrap()), 1.0);
    assert_eq!(desk.restart().bench().layout_name, "odd");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a system font with Chinese letters")]
fn a_name_in_another_script_is_shown_in_a_system_font() {
    let mut desk = Desk::with(Pane::Problems);
    desk.send(Command::Say("мод测试.dsres".into()));
    desk.until(|desk| desk.shows("мод测试.dsres"));
}

#[test]
fn an_install_offers_its_two_games_and_their_screen_shots() {
    let tank = crate::tests::tank(0, &[]);
    let picture = crate::formats::picture::Picture::from_fn(8, 6, |_, _| [255; 4]).png().unwrap();
    let drive = folder(&[
        ("drive_c/DS/Resources/Objects.dsres", &tank),
        ("drive_c/DS/DSLOA/Expansion.dsres", &tank),
        ("drive_c/users/me/Documents/Dungeon Siege/Screen Shots/Screen 1.png", &picture),
    ]);
    let mut desk = Desk::with(Pane::Reference);
    let has_expansion = |desk: &Desk| desk.has_source("Expansion.dsres");
    desk.send(Command::Open(drive.path().join("drive_c/DS")));
    assert!(has_expansion(&desk));
    desk.click("Dungeon Siege");
    assert!(!has_expansion(&desk));
    desk.click("From Screen Shots");
    desk.click("Screen 1.png");
    assert!(desk.state().reference().unwrap().path.ends_with("Screen 1.png"));
}

#[test]
fn a_tank_that_appears_or_is_built_again_is_noticed() {
    let tank = crate::tests::tank(0, &[]);
    let mut desk = Desk::with(Pane::Problems);
    let game = folder(&[("Resources/a.dsres", &tank)]);
    desk.send(Command::Open(game.path().into()));
    for name in ["Resources/b.dsres", "Mods/c.dsres", "Resources/b.dsres"] {
        let path = game.path().join(name);
        let source = crate::sources::file_name(name);
        crate::disk::save(&path, &tank).unwrap();
        desk.until(|desk| desk.has_source(source));
        std::fs::remove_file(&path).unwrap();
        desk.until(|desk| !desk.has_source(source));
    }
}

#[test]
fn the_first_window_is_too_large_for_1080_lines_at_150_percent() {
    let fits = |scale: f32| {
        crate::workbench::fits(egui::vec2(1280.0, 720.0), egui::vec2(1920.0, 1080.0) / scale)
    };
    assert_eq!([1.0, 1.25, 1.5].map(fits), [true, true, false]);
}

#[test]
fn the_palette_finds_files_objects_and_bones() {
    let mut desk = Desk::with(Pane::Problems);
    let mut choose = |words: &str, row: &str| {
        desk.press(Modifiers::COMMAND, Key::K);
        desk.type_into("Command", words);
        desk.click(row);
        (desk.state().trail.current().map(String::from).unwrap_or_default(), desk.selected())
    };
    assert_eq!(
        choose("texture menubars-up", "3d_menubars-up.raw").0,
        "b_gui_fe_m_mn_3d_menubars-up"
    );
    assert_eq!(choose("captain", "object clockwork_captain").0, "clockwork_captain");
    assert_eq!(choose("PanelBASE3", "bone PanelBASE3 of mainmenu").1, "mainmenu PanelBASE3");
}

#[test]
fn the_theme_and_the_size_of_the_interface_outlive_a_restart() {
    let mut desk = Desk::at(tempfile::tempdir().unwrap(), None, 1.0);
    desk.click("Layout");
    desk.click("Light theme");
    desk.send(Command::SetZoom(1.2));
    let desk = desk.restart();

    assert_eq!(
        (desk.harness.ctx.zoom_factor(), desk.harness.ctx.theme()),
        (1.2, egui::Theme::Light)
    );
}

#[test]
fn a_job_that_ends_after_its_sources_have_gone_is_dropped() {
    let mut desk = Desk::with(Pane::Atlas);
    let content = desk.state().builder().unwrap().content.clone();
    let id = content.file(crate::formats::Kind::Texture, "b_gui_fe_m_mn_3d_menubars").unwrap();
    let (release, gate) = std::sync::mpsc::channel();
    let state = &mut desk.harness.state_mut().as_mut().unwrap().state;
    let old = content.library.clone();
    state.jobs.start(JobKind::ReadFile, move |_| {
        gate.recv()?;
        let opened = Ok(Opened::Texture(content.library.load(id)?));
        Ok(JobResult::FileRead {
            library: content.library.clone(),
            problems: Default::default(),
            opened,
        })
    });
    state.apply(Command::Reload);
    desk.until(|desk| {
        !std::sync::Arc::ptr_eq(&desk.state().builder().unwrap().content.library, &old)
    });
    release.send(()).unwrap();
    desk.settle();
    assert!(
        desk.state().trail.current().is_none() && desk.shows("to see its texture and its texels")
    );
}

#[test]
fn the_picture_says_why_the_menu_is_magenta() {
    let mut desk = Desk::with(Pane::Viewport);
    assert!(!desk.paints("Magenta"));
    let draw = desk.frame().draws.iter().find(|draw| draw.shows()).unwrap();
    let texture = draw.binding.file.as_ref().unwrap().id;
    let path = desk.state().builder().unwrap().content.sources().path(texture)[1..].to_owned();
    let clone = crate::tests::folder(&[(&path, b"version https://git-lfs.github.com/spec/v1\n")]);
    desk.send(Command::Open(clone.path().into()));
    desk.go("mm");
    assert!(desk.paints("Magenta: 1 texture cannot be found or read"));
}
