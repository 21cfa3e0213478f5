//! A modder's job and an engine author's, in the window.

use crate::workbench::preset::Preset;
use crate::workbench::tests::WindowRequest;
use egui::{Key, Modifiers};

use super::Desk;
use crate::formats::picture::Picture;
use crate::formats::texture;
use crate::project::Shown;
use crate::sources::Opening;
use crate::tests::{folder, paint};
use crate::workbench::command::Command;
use crate::workbench::layout::Layout;
use crate::workbench::pane::Pane;

const POTS: &str = "[t:template,n:pot] {\n specializes = clockwork_sentry;\n [aspect] { [textures] { 0 = b_glaze_a; } } }\n\
    [t:template,n:urn] {\n specializes = pot;\n [aspect] { [textures] { 0 = b_glaze_bb; } } }";

/// The usual window, with a small mod just opened.
fn desk_with_a_mod() -> (Desk, tempfile::TempDir) {
    let red = Picture::from_fn(8, 8, |_, _| [200, 0, 0, 255]);
    let raw = texture::write(&texture::from_picture(&red).unwrap());
    let files = folder(&[
        ("world/contentdb/templates/pots.gas", POTS.as_bytes()),
        ("art/b_glaze_a.raw", &raw),
        ("art/b_glaze_b.raw", &raw),
        ("art/b_torn.raw", b"ipaR"),
    ]);
    let mut desk = Desk::at(tempfile::tempdir().unwrap(), None, 1.0);
    desk.send(Command::Open(files.path().into()));
    (desk, files)
}

impl Desk {
    fn followed(&self) -> &str {
        self.state().trail.current().unwrap()
    }

    fn is_in_front(&self, pane: Pane) -> bool {
        let tree = &self.bench().tree;
        tree.active_tiles().contains(&tree.tiles.find_pane(&pane).unwrap())
    }
}

#[test]
fn a_mod_lands_in_the_gallery_where_keys_step_and_links_lead_back() {
    let (mut desk, _own) = desk_with_a_mod();
    assert!(desk.shows("It holds 2 templates, 3 textures, 1 other file."));
    assert!(!desk.shows("template clockwork_captain"));
    desk.click("texture b_glaze_a");
    assert!(desk.is_in_front(Pane::Atlas) && desk.is_in_front(Pane::Objects));
    desk.press(Modifiers::NONE, Key::ArrowRight);
    assert_eq!(desk.followed(), "b_glaze_b");
    desk.click("Back");
    desk.click("pot");
    assert_eq!(desk.state().project.view.shown, Shown::template("pot"));
    desk.press(Modifiers::ALT, Key::ArrowLeft);
    assert_eq!(desk.followed(), "b_glaze_a");
    desk.click("Forward");
    assert!(desk.followed() == "pot" && desk.is_in_front(Pane::Viewport));
}

#[test]
fn a_preset_comes_back_with_its_tabs_until_it_is_chosen_twice() {
    let (mut desk, _own) = desk_with_a_mod();
    desk.send(WindowRequest::Reveal(Pane::Search));
    desk.click("Bones layout");
    desk.click("Mod layout");
    assert!(desk.is_in_front(Pane::Search));
    desk.click("Mod layout");
    assert!(desk.is_in_front(Pane::Objects));
}

#[test]
fn lint_and_search_lead_to_lines_in_which_names_are_links() {
    let (mut desk, _own) = desk_with_a_mod();
    desk.click("did you mean b_glaze_b?");
    assert!(desk.is_in_front(Pane::Text) && desk.bench().panes.text.marked == Some(6));
    desk.type_into("Find in this file", "specializes");
    assert_eq!(desk.bench().panes.text.marked, Some(2));
    desk.click("Next");
    assert_eq!(desk.bench().panes.text.marked, Some(5));
    desk.click("Follow b_glaze_a");
    assert_eq!(desk.followed(), "b_glaze_a");

    desk.send(WindowRequest::Reveal(Pane::Search));
    desk.type_into("Text to search for", "B_GLAZE");
    desk.click("b_glaze_a; } } } · pots.gas:3");
    assert_eq!(desk.bench().panes.text.marked, Some(3));
    desk.press(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(desk.bench().panes.text.marked, Some(6));
}

#[test]
fn findings_with_one_cause_unfold_and_each_leads_to_its_own_line() {
    let pots = POTS.replace("b_glaze_a", "b_glaze_bb");
    let raw = texture::write(&texture::Texture::plain([9; 4]));
    let files = folder(&[
        ("world/contentdb/templates/pots.gas", pots.as_bytes()),
        ("art/b_glaze_b.raw", &raw),
        ("art/b_torn.raw", b"ipaR"),
    ]);
    let mut desk = Desk::at(tempfile::tempdir().unwrap(), None, 1.0);
    desk.send(Command::Open(files.path().into()));
    assert!(!desk.shows("pots.gas:6"));
    desk.click("1 more place");
    assert_eq!(desk.bench().panes.text.marked, Some(3));
    desk.click("b_glaze_b? · pots.gas:6");
    assert!(desk.bench().panes.text.marked == Some(6) && desk.shows("damaged · "));
    desk.click("1 more place");
    assert!(!desk.shows("b_glaze_b? · pots.gas:6"));
}

#[test]
fn found_files_show_their_folder_and_are_stepped_through() {
    let (mut desk, _own) = desk_with_a_mod();
    desk.send(WindowRequest::Reveal(Pane::Archives));
    desk.type_into("Filter files", "art/b_glaze");
    desk.click("b_glaze_a.raw · /art");
    desk.press(Modifiers::NONE, Key::ArrowDown);
    assert_eq!(desk.followed(), "b_glaze_b");
    desk.click("Kind of file");
    desk.click("sound");
    assert!(desk.shows("No file matches."));
}

#[test]
fn a_texture_is_painted_on_and_written_back() {
    let mut desk = Desk::with(Pane::Atlas);
    let folder = tempfile::tempdir().unwrap();
    let name = "b_gui_fe_m_mn_3d_background-01";
    desk.send(Command::Follow(name.into()));
    desk.click("Paint on it…");
    desk.give_path(folder.path());
    let before = paint(desk.frame());
    let green = Picture::from_fn(16, 16, |_, _| [0, 255, 0, 255]).png().unwrap();
    std::fs::write(folder.path().join(format!("{name}.png")), green).unwrap();
    desk.until(|desk| paint(desk.frame()).pixels != before.pixels);
    desk.settle();
    desk.click("Write RAW…");
    desk.give_path(&folder.path().join("mod"));
    let files = walkdir::WalkDir::new(folder.path().join("mod/art/bitmaps")).into_iter().flatten();
    let raw = texture::read(&std::fs::read(files.last().unwrap().path()).unwrap()).unwrap();
    assert_eq!((raw.levels.len(), raw.levels[0].texels[0]), (5, [0, 255, 0, 255]));

    let named = folder.path().join("named.raw");
    desk.click("Write RAW…");
    desk.give_path(&named);
    assert_eq!(texture::read(&std::fs::read(named).unwrap()).unwrap().levels, raw.levels);

    let mistaken = folder.path().join("mistaken.png");
    desk.click("Write RAW…");
    desk.give_path(&mistaken);
    assert!(desk.state().notice.as_ref().unwrap().is_error && !mistaken.exists());
}

#[test]
fn a_raw_goes_into_the_open_mod_after_one_question_and_the_mod_is_packed() {
    let (mut desk, own) = desk_with_a_mod();
    let painting = tempfile::tempdir().unwrap();
    let picture = painting.path().join("b_glaze_a.png");
    let colour_in_the_mod = |path: &std::path::Path| {
        texture::read(&std::fs::read(path).unwrap()).unwrap().levels[0].texels[0]
    };
    let files = || {
        walkdir::WalkDir::new(own.path()).into_iter().flatten().map(walkdir::DirEntry::into_path)
    };
    for (colour, asks) in [([0, 255, 0, 255], true), ([0, 0, 255, 255], false)] {
        std::fs::write(&picture, Picture::from_fn(8, 8, |_, _| colour).png().unwrap()).unwrap();
        desk.send(Command::Open(picture.clone()));
        desk.send(Command::Follow("b_glaze_a".into()));
        desk.click("Write RAW into");
        assert_eq!(desk.shows("Write into your mod?"), asks);
        if asks {
            desk.click("Write it");
        }
        assert!(
            files()
                .filter(|path| path.ends_with("b_glaze_a.raw"))
                .any(|path| colour_in_the_mod(&path) == colour)
        );
    }
    assert!(files().all(|path| !path.to_string_lossy().contains(".bak")));

    // A painting that was never written, an exclusion and a title.
    std::fs::write(&picture, Picture::from_fn(8, 8, |_, _| [7; 4]).png().unwrap()).unwrap();
    std::fs::write(own.path().join("notes.txt"), "private").unwrap();
    desk.send(Command::Reload);
    let tank = painting.path().join("mine.dsres");
    for is_first in [true, false] {
        desk.click("Pack with its faults…");
        assert_eq!(
            desk.shows("First write what you painted or edited into the mod: b_glaze_a.png"),
            is_first
        );
        if is_first {
            desk.type_into("Title field", "Pots");
            desk.type_into("Leave out field", "b_glaze_b.raw");
        }
        desk.click("Left out: ");
        assert!(
            desk.shows("notes.txt · the game reads no") && desk.shows("b_glaze_b.raw · it is ex")
        );
        desk.click("Choose the tank…");
        desk.give_path(&tank);
        desk.send(Command::Reload);
        let packed = crate::tests::open(&[&tank], false, None);
        let sources = packed.content.sources();
        let raw = sources.read(sources.with_stem("b_glaze_a").next().unwrap()).unwrap();
        assert_eq!(texture::read(&raw).unwrap().levels[0].texels[0], [7; 4]);
        assert_eq!(sources.list[0].tank().unwrap().header.title, "Pots");
        assert!(sources.with_stem("notes").chain(sources.with_stem("b_glaze_b")).next().is_none());
    }
}

#[test]
fn an_old_picture_of_a_textures_name_is_asked_about() {
    let (mut desk, _own) = desk_with_a_mod();
    let old = Picture::from_fn(8, 8, |_, _| [7; 4]).png().unwrap();
    let painting = folder(&[("b_glaze_a.png", &old)]);
    desk.send(Command::Follow("b_glaze_a".into()));
    desk.click("Paint on it…");
    desk.give_path(painting.path());
    desk.click("Start afresh");
    let read = |name| std::fs::read(painting.path().join(name)).unwrap();
    assert!(read("b_glaze_a.png.bak") == old && read("b_glaze_a.png") != old);
    assert!(desk.shows("Write RAW…"));
}

#[test]
fn a_finding_is_accepted_and_a_covering_text_shows_its_changes() {
    let game = folder(&[("world/contentdb/templates/pots.gas", POTS.as_bytes())]);
    let changed = POTS.replace("specializes = pot", "specializes = pto");
    let own = folder(&[("world/contentdb/templates/pots.gas", changed.as_bytes())]);
    let mut desk = Desk::at(tempfile::tempdir().unwrap(), None, 1.0);
    desk.send(Command::Open(game.path().into()));
    desk.send(Command::Open(own.path().into()));
    desk.click("Accept pots.gas:5");
    assert!(desk.shows("nothing found") && own.path().join("siegescope-lint.toml").exists());
    desk.click("Kind of problem");
    desk.click("covers (1)");
    desk.click("it takes the place of");
    assert!(desk.shows("-  specializes = pot;"));
    desk.click("+  specializes = pto;");
    assert_eq!(desk.bench().panes.text.marked, Some(5));
}

#[test]
fn a_bundle_is_exported_and_an_engines_pictures_are_held_against_it() {
    let mut desk = Desk::with(Pane::Port);
    let folder = tempfile::tempdir().unwrap();
    let path = |inside: &str| folder.path().join(inside);
    desk.send(Command::Open(crate::tests::TWO_SCREENS.into()));
    desk.click("Export the bundle…");
    desk.give_path(&path("bundle"));
    std::fs::create_dir_all(path("theirs/stills")).unwrap();
    std::fs::copy(path("bundle/stills/mm.png"), path("theirs/stills/mm.png")).unwrap();
    std::fs::copy(path("bundle/stills/mm.png"), path("theirs/stills/mp.png")).unwrap();
    let field = "Your engine's folder, with its own stills/";
    desk.type_into(field, path("theirs/stills").to_str().unwrap());
    desk.click("Compare with the stills");
    assert!(desk.shows("Give the folder above stills/"));
    desk.click("Choose your engine's folder");
    desk.give_path(&path("theirs"));
    desk.click("Compare with the stills");
    assert!(desk.shows("1 pass, 1 fail") && desk.shows("Red is wrong"));
    desk.button(desk.node("The still").rect().center() - egui::vec2(0.0, 40.0), false);
    desk.harness.event(egui::Event::MouseWheel {
        unit: egui::MouseWheelUnit::Line,
        delta: egui::vec2(0.0, 20.0),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Unknown,
        modifiers: Modifiers::NONE,
    });
    desk.settle();
    assert!(desk.bench().panes.port.pan_zoom.zoom > Some(1.0));
    desk.click("Write the report…");
    desk.give_path(&path("report.md"));
    assert!(std::fs::read_to_string(path("report.md")).unwrap().contains("mp.png"));
}

#[test]
fn a_key_maximises_the_pane_under_the_pointer() {
    let mut desk = Desk::with(Pane::Objects);
    desk.node("Search by name or screen name").hover();
    desk.settle();
    desk.press(Modifiers::NONE, Key::M);
    assert!(desk.node("Search by name or screen name").rect().width() > 1200.0);
    desk.click("Bring the other panes back");
    assert!(desk.node("Search by name or screen name").rect().width() < 640.0);
}

#[test]
fn search_takes_the_keys_when_it_comes_up() {
    let mut desk = Desk::with(Pane::Objects);
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::F);
    desk.harness.event(egui::Event::Text("Silver Captain".into()));
    desk.settle();
    assert!(desk.shows("1 line(s)"));
}

#[test]
fn a_mod_that_is_among_the_first_sources_is_the_one_to_lint() {
    let files = folder(&[("world/contentdb/templates/pots.gas", POTS.as_bytes())]);
    let opening = Opening { demo: true, paths: vec![files.path().into()], ..Opening::default() };
    let desk = Desk::starting(
        tempfile::tempdir().unwrap().into(),
        opening,
        Some(Layout::of_preset(Preset::Mod)),
        1.0,
    );
    assert!(desk.shows("1 file and 2 templates"));
}

#[test]
fn match_with_no_menu_does_not_blame_the_screenshot() {
    let files = folder(&[("world/contentdb/templates/pots.gas", POTS.as_bytes())]);
    let opening = Opening { paths: vec![files.path().into()], ..Opening::default() };
    let mut desk = Desk::starting(tempfile::tempdir().unwrap().into(), opening, None, 1.0);
    desk.send(Command::PasteReference(paint(&crate::tests::frame("mm", None))));
    assert!(
        desk.shows("There is no menu to compare it with") && !desk.shows("Match the screenshot")
    );
    desk.send(Command::Match(Vec::new()));
    assert!(desk.shows("no mesh of the menu") && desk.state().matched().is_none());
}

#[test]
fn a_mod_is_closed_from_the_file_menu_along_with_its_object() {
    let (mut desk, files) = desk_with_a_mod();
    desk.send(Command::Show(Shown::template("pot")));
    desk.click("File");
    desk.click("Close all but the game or the demo");
    assert!(
        !desk
            .state()
            .loading
            .asked()
            .opening
            .paths
            .iter()
            .any(|path| path.starts_with(files.path()))
    );
    assert!(desk.moment().screen == "mm" && !desk.shows("no template named"));
}

#[test]
fn templates_that_look_the_same_share_a_picture_until_one_is_searched_for() {
    let mut desk = Desk::with(Pane::Objects);
    let twin = b"[t:template,n:zz_twin] { specializes = clockwork_champion; }";
    let files = folder(&[("world/contentdb/templates/twin.gas", twin)]);
    desk.send(Command::Open(files.path().into()));
    desk.send(Command::Browse(Default::default()));
    desk.click("Pictures");
    desk.type_into("Search by name or screen name", "'Champion");
    assert!(desk.shows("template clockwork_champion") != desk.shows("template zz_twin"));
    desk.type_into("Search by name or screen name", " zz_twin");
    desk.click("template zz_twin");
    assert_eq!(desk.followed(), "zz_twin");
}

#[test]
fn a_near_name_is_mended_after_its_line_is_shown() {
    let (mut desk, own) = desk_with_a_mod();
    desk.click("Mend pots.gas:6");
    assert!(desk.shows("b_glaze_bb; ") && desk.shows("+ "));
    desk.click("Mend it");
    let text = std::fs::read_to_string(own.path().join("world/contentdb/templates/pots.gas"));
    assert_eq!(text.unwrap(), POTS.replace("b_glaze_bb", "b_glaze_b"));
}

#[test]
fn a_triggers_target_is_a_link_in_its_text() {
    let map = crate::tests::maps::map("nowhere", "", "");
    let mut desk = Desk::with(Pane::Text);
    desk.send(Command::Open(map.path().into()));
    let sources = desk.state().builder().unwrap().content.sources();
    let file = sources.by_path("/world/maps/isle/regions/bay/objects/actor.gas").unwrap();
    desk.send(Command::ShowFile(file));
    desk.node("Follow 0x00200001").scroll_to_me();
    desk.harness.run_steps(10);
    desk.click("Follow 0x00200001");
    assert!(desk.shows("greeting_cove") && desk.bench().panes.text.marked == Some(1));
}
