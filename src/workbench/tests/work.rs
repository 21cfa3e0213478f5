//! The user's work, through saving, quitting, crashing and a second window.

use super::*;
use crate::machine::file::BUILT_IN;
use crate::project::Shown;
use crate::scene::RenderOptions;
use crate::survey::receipts::Measure;
use crate::tests::folder;
use crate::workbench::job_result::JobKind;

const PILLAR: &str = "leftside:2";
const OTHER_PILLAR: &str = "rightside:2";

impl Desk {
    /// Without the Draw order pane, whose advice paints a dozen pictures for each edit.
    pub(super) fn hide(&mut self, screen: &str, draw: &str) {
        self.go(screen);
        let mut overrides = self.state().project.view.overrides.clone();
        overrides.edit(&crate::project::Scope::Row(screen.into()), |edits| {
            edits.set_visible(draw.parse().unwrap(), false)
        });
        self.send(Command::Edit(overrides.into()));
    }

    fn hide_by_click(&mut self, screen: &str, draw: &str) {
        self.go(screen);
        self.send(WindowRequest::Reveal(Pane::Draws));
        self.send(Command::Select(crate::project::Selection::of(&draw.parse().unwrap(), None)));
        self.click(&format!("Show {draw}"));
    }

    fn hides(&mut self, route: &str, draw: &str) -> bool {
        self.send(Command::Go(route.parse().unwrap(), Some(crate::units::Secs(0.1))));
        !self.frame().draw(&draw.parse().unwrap()).unwrap().shows()
    }

    fn save_as(&mut self, name: &str) {
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.give_path(&self.home.path().join(name));
    }

    /// Whether the window lets itself be closed.
    fn closes(&mut self) -> bool {
        let root = egui::ViewportId::ROOT;
        self.harness
            .input_mut()
            .viewports
            .entry(root)
            .or_default()
            .events
            .push(egui::ViewportEvent::Close);
        self.harness.step();
        let closes = !self.harness.output().viewport_output[&root]
            .commands
            .contains(&egui::ViewportCommand::CancelClose);
        self.harness.run_steps(3);
        closes
    }

    fn is_unsaved(&self) -> bool {
        self.state().title().contains("unsaved")
    }
}

#[test]
fn saving_keeps_each_edit_where_it_was_made_even_with_an_object_open() {
    let mut desk = Desk::with(Pane::Draws);
    desk.hide_by_click("sp", PILLAR);
    desk.hide("lg", OTHER_PILLAR);
    desk.send(Command::Many(vec![
        Command::Show(Shown::template("clockwork_sentry")),
        Command::SetPlaying(false),
    ]));
    desk.click("Show m_c_demo_cw_pos_1:0");
    assert!(desk.is_unsaved());
    desk.save_as("m.toml");
    assert!(!desk.is_unsaved() && desk.state().project.view.overrides == Default::default());
    assert!(!desk.frame().draw(&"m_c_demo_cw_pos_1:0".parse().unwrap()).unwrap().shows());
    let asked = [("sp", PILLAR), ("sp", OTHER_PILLAR), ("lg", PILLAR), ("lg", OTHER_PILLAR)];
    assert_eq!(asked.map(|(screen, draw)| desk.hides(screen, draw)), [true, false, false, true]);
}

#[test]
fn a_second_save_after_a_restart_adds_to_the_first_and_does_not_nag() {
    let mut desk = Desk::with(Pane::Problems);
    desk.hide("sp", PILLAR);
    desk.save_as("m.toml");
    let mut desk = desk.restart();
    desk.hide("lg", OTHER_PILLAR);
    desk.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    desk.press(Modifiers::NONE, Key::Enter);
    assert!(
        desk.state().dialog.is_none()
            && desk.state().title() == "Demo machine - m.toml - Siegescope"
    );
    assert!(desk.hides("sp", PILLAR) && desk.hides("lg", OTHER_PILLAR));
}

#[test]
fn unsaved_work_outlives_quitting_twice_and_a_kill_with_its_sources() {
    let mut desk = Desk::with(Pane::Problems);
    let art = folder(&[("note.txt", b"")]);
    desk.send(Command::Open(art.path().into()));
    desk.hide("sp", PILLAR);
    let opening = desk.state().loading.asked().opening.clone();
    desk.send(Command::Many(vec![
        Command::Run("mm sp".parse().unwrap()),
        Command::SetRenderOptions(RenderOptions { lit: true, ..RenderOptions::default() }),
    ]));
    let mut desk = Desk::starting(desk.kill(), Opening::default(), None, 1.0);
    assert!(desk.state().loading.asked().opening == opening && desk.frame().options.lit);
    desk.go("lg");
    let mut desk = desk.restart().restart();
    assert!(desk.shows("from last time are back"));
    assert!(desk.is_unsaved() && desk.hides("sp", PILLAR) && !desk.hides("lg", PILLAR));
}

#[test]
fn scale_lights_and_depth_outlive_a_restart_and_are_saved() {
    let mut desk = Desk::with(Pane::Problems);
    let matched =
        RenderOptions { scale: Some(242.42), lit: true, depth: true, ..RenderOptions::default() };
    desk.send(Command::Many(vec![
        Command::SetRenderOptions(matched.clone()),
        Command::Show(Shown::template("clockwork_sentry")),
    ]));
    let mut desk = desk.restart();
    desk.click("Back to the menu");
    assert!(desk.frame().options == matched && desk.is_unsaved());
    desk.save_as("m.toml");
    let mut fresh = Desk::with(Pane::Problems);
    fresh.send(Command::Open(desk.home.path().join("m.toml")));
    for desk in [desk, fresh] {
        let frame = desk.frame();
        assert!(
            frame.scale.0 == 242.42
                && frame.options.lit
                && frame.options.depth
                && !desk.is_unsaved()
        );
    }
}

#[test]
fn two_windows_merge_what_they_share_and_keep_their_work_apart() {
    let mut one = Desk::with(Pane::Problems);
    one.save_as("m.toml");
    let mut two = Desk::at(one.home.clone(), None, 1.0);
    two.send(Command::Open(one.home.path().join("m.toml")));
    for (desk, screen) in [(&mut one, "sp"), (&mut two, "lg")] {
        desk.send(Command::Pin(screen.into(), Measure::Bones { mesh: "logo".into() }));
        desk.go(screen);
        desk.send(Command::Open(desk.screenshot_of(screen)));
        desk.hide(screen, PILLAR);
    }
    // Neither has had a frame in which to notice the other's saving.
    for desk in [&mut one, &mut two] {
        desk.harness.state_mut().as_mut().unwrap().state.apply(Command::Save);
    }
    // Work is kept at the edit or a moment later, so only this order says whose is the newer.
    one.hide("mm", PILLAR);
    one.kill();
    two.hide("mm", OTHER_PILLAR);
    let mut next = Desk::at(two.kill(), None, 1.0);
    let project = &next.state().project;
    assert_eq!(project.receipts.list.len(), 2);
    assert_eq!(
        Vec::from_iter(next.state().references.list().iter().map(|entry| entry.listed.over.name())),
        ["lg", "sp"]
    );
    assert!(next.hides("sp", PILLAR) && next.hides("lg", PILLAR));
    assert!(next.hides("mm", OTHER_PILLAR) && !next.hides("mm", PILLAR));
    for label in ["File", "Other work in progress", "window-1.toml"] {
        next.click(label);
    }
    assert!(next.hides("mm", PILLAR) && !next.hides("mm", OTHER_PILLAR));
    next.send(Command::Open(next.state().work.of_others().remove(0)));
    assert!(next.hides("mm", OTHER_PILLAR), "what the view replaced was put by");
}

#[test]
fn replacing_another_file_asks_first_and_keeps_a_copy() {
    let mut desk =
        Desk::at(folder(&[("m.toml", b"precious"), ("m.toml.bak", b"older")]), None, 1.0);
    let read = |desk: &Desk, name| std::fs::read_to_string(desk.home.path().join(name)).unwrap();
    desk.save_as("m.toml");
    assert!(desk.shows("Replace this file?") && read(&desk, "m.toml") == "precious");
    desk.click("Replace it");
    assert!(read(&desk, "m.toml").contains("[[screen]]"));
    assert_eq!([read(&desk, "m.toml.bak"), read(&desk, "m.toml.2.bak")], ["older", "precious"]);
}

#[test]
fn an_edit_warns_of_its_jump_until_it_is_carried_to_the_transitions() {
    let mut desk = Desk::with(Pane::Draws);
    desk.hide_by_click("sp", PILLAR);
    assert!(desk.shows("Edits made here are for sp only") && desk.shows("The picture jumps at"));
    desk.click("Copy to its transitions");
    assert!(!desk.shows("The picture jumps at"));
    assert!(desk.hides("mm sp", PILLAR) && !desk.hides("mm", PILLAR));
    desk.go("sp");
    desk.click("Copy to all screens");
    desk.save_as("m.toml");
    assert!(desk.hides("mm", PILLAR) && desk.hides("sp", PILLAR));
}

#[test]
fn each_change_is_listed_and_reverts_alone_whether_saved_or_not() {
    let mut desk = Desk::with(Pane::Problems);
    desk.hide("sp", PILLAR);
    desk.save_as("m.toml");
    desk.hide("sp", OTHER_PILLAR);
    desk.hide("lg", OTHER_PILLAR);
    desk.click("Screen");
    let edited = |code| format!("({code}) {}", crate::workbench::icons::EDITED);
    assert!(desk.shows(&edited("sp")) && !desk.shows(&edited("mm")));
    desk.click(&edited("sp"));
    desk.send(WindowRequest::Reveal(Pane::Changes));
    desk.click("Revert sp: hide rightside:2");
    desk.click("Revert sp: hide leftside:2");
    assert!(
        !desk.hides("sp", PILLAR)
            && !desk.hides("sp", OTHER_PILLAR)
            && desk.hides("lg", OTHER_PILLAR)
    );
    desk.press(Modifiers::COMMAND, Key::Z);
    assert!(desk.hides("sp", PILLAR));
}

#[test]
fn the_view_that_version_1_quit_on_comes_back_with_its_edits_everywhere() {
    let view =
        b"version = 1\n[sources]\ndemo = true\n[view.overrides.edits]\nhide = ['leftside:2']";
    let mut desk = Desk::at(folder(&[("last-view.toml", view)]), None, 1.0);
    assert!(desk.hides("mm", PILLAR) && desk.hides("lg", PILLAR));
}

#[test]
fn a_view_opened_during_a_reload_does_not_take_unsaved_work_with_it() {
    let mut desk = Desk::with(Pane::Problems);
    let other = desk.home.path().join("other.toml");
    std::fs::write(&other, "version = 2").unwrap();
    desk.hide("sp", PILLAR);
    desk.send(Command::Many(vec![Command::Reload, Command::Open(other)]));
    assert!(!desk.hides("sp", PILLAR));
    desk.send(Command::Open(desk.state().work.of_others().remove(0)));
    assert!(desk.hides("sp", PILLAR));
}

#[test]
fn work_is_still_kept_after_the_opening_of_a_view_is_cancelled() {
    let mut desk = Desk::with(Pane::Problems);
    let view = desk.home.path().join("other.toml");
    std::fs::write(&view, "version = 1\nview.route = { start = \"sp\" }").unwrap();
    desk.send(Command::Many(vec![Command::Open(view), Command::CancelJob(JobKind::Open)]));
    desk.go("mp");
    assert_eq!(desk.restart().moment().screen, "mp");
}

#[test]
fn saving_keeps_the_line_ends_and_the_mode_of_the_machine_file() {
    let home =
        folder(&[("m.toml", BUILT_IN.replace("\r\n", "\n").replace('\n', "\r\n").as_bytes())]);
    let path = home.path().join("m.toml");
    #[cfg(unix)]
    std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o600)).unwrap();
    let permissions = path.metadata().unwrap().permissions();
    let mut desk = Desk::with_home(home, Pane::Problems);
    desk.send(Command::Open(path.clone()));
    desk.hide("sp", PILLAR);
    desk.press(Modifiers::COMMAND, Key::S);
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.contains(&format!("hide = [\"{PILLAR}\"]")));
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    assert_eq!(path.metadata().unwrap().permissions(), permissions);
}

#[test]
fn a_start_that_names_no_sources_returns_to_the_screen_even_with_nothing_unsaved() {
    let mut desk =
        Desk::starting(tempfile::tempdir().unwrap().into(), Opening::default(), None, 1.0);
    desk.go("sp");
    assert_eq!(Desk::starting(desk.kill(), Opening::default(), None, 1.0).moment().screen, "sp");
}

#[test]
fn unsaved_edits_stay_with_their_machine_file_across_a_start_and_a_switch() {
    let home = folder(&[("a.toml", BUILT_IN.as_bytes()), ("b.toml", BUILT_IN.as_bytes())]);
    let [a, b] = ["a.toml", "b.toml"].map(|name| home.path().join(name));
    let mut desk = Desk::with_home(home, Pane::Problems);
    desk.send(Command::Open(a.clone()));
    desk.hide("sp", PILLAR);
    desk.send(Command::SetRenderOptions(RenderOptions { lit: true, ..RenderOptions::default() }));

    let start = Start { paths: vec![b.clone()], ..Start::default() };
    let mut desk = Desk::built(Harness::builder(), desk.kill(), start, None);
    assert!(desk.shows("stay with a.toml") && !desk.is_unsaved());
    desk.press(Modifiers::COMMAND, Key::S);
    assert_eq!(std::fs::read_to_string(&b).unwrap(), BUILT_IN);

    desk.hide("sp", OTHER_PILLAR);
    for (path, wanted) in [(&a, [true, false, true]), (&b, [false, true, false])] {
        desk.send(Command::Open(path.clone()));
        assert_eq!(
            [desk.hides("sp", PILLAR), desk.hides("sp", OTHER_PILLAR), desk.frame().options.lit],
            wanted
        );
    }
}

#[test]
fn closing_asks_first_when_a_save_failed_or_the_work_cannot_be_kept() {
    let mut desk =
        Desk::with_home(folder(&[("full", b"a file, so nothing fits below it")]), Pane::Problems);
    desk.hide("sp", PILLAR);
    assert!(desk.closes(), "edits that are kept for the next start cost nothing");
    desk.save_as("full/m.toml");
    assert!(
        !desk.closes()
            && desk.shows("Your last save failed")
            && desk.shows("back at the next start")
    );
    desk.click("Save somewhere else");
    desk.give_path(&desk.home.path().join("m.toml"));
    assert!(desk.closes());

    let work = desk.home.path().join("work/window-1.toml");
    std::fs::remove_file(&work).and_then(|()| std::fs::create_dir(&work)).unwrap();
    desk.hide("sp", OTHER_PILLAR);
    assert!(!desk.closes() && desk.shows("Your unsaved edits would be lost"));
    desk.click("Keep working");
    assert!(!desk.closes());
    desk.click("Quit anyway");
    assert!(desk.closes());
}

#[test]
fn closing_asks_during_an_export_and_leaves_nothing_of_it() {
    let mut desk = Desk::with(Pane::Problems);
    let out = tempfile::tempdir().unwrap();
    let state = &mut desk.harness.state_mut().as_mut().unwrap().state;
    state.apply(Command::Write(
        crate::workbench::command::FileAction::Bundle,
        out.path().join("bundle"),
    ));
    let entries = || out.path().read_dir().unwrap().count();
    desk.until(|_| entries() > 0);
    assert!(!desk.closes() && desk.shows("Exporting the bundle has not finished"));
    desk.harness.state_mut().take().unwrap().close();
    assert_eq!(entries(), 0);
}

/// In a home with two machine files, of which the first is open and has an unsaved edit.
fn editing_a_of_two() -> (Desk, [std::path::PathBuf; 2]) {
    let home = folder(&[("a.toml", BUILT_IN.as_bytes()), ("b.toml", BUILT_IN.as_bytes())]);
    let paths = ["a.toml", "b.toml"].map(|name| home.path().join(name));
    let mut desk = Desk::with_home(home, Pane::Problems);
    desk.send(Command::Open(paths[0].clone()));
    let mut edits = crate::project::Overrides::default();
    edits.edits.hide.insert(PILLAR.parse().unwrap());
    desk.send(Command::Edit(edits.into()));
    (desk, paths)
}

#[test]
fn a_save_while_another_machine_file_loads_goes_to_the_old_one() {
    let (mut desk, [a, b]) = editing_a_of_two();
    desk.send(Command::Many(vec![Command::Open(b.clone()), Command::Save]));
    assert_eq!(
        [a, b].map(|path| std::fs::read_to_string(path).unwrap() == BUILT_IN),
        [false, true]
    );
}

#[test]
fn neither_undo_nor_a_shelf_that_was_opened_by_hand_brings_old_edits_back() {
    let (mut desk, [a, b]) = editing_a_of_two();
    let view = desk.home.path().join("view.toml");
    std::fs::write(&view, "version = 4\nmachine = 'b.toml'").unwrap();
    desk.send(Command::Open(view));
    desk.send(Command::Undo);
    assert!(!desk.hides("sp", PILLAR));

    let is_shelf = |path: &std::path::PathBuf| crate::disk::file_name(path).starts_with("for-a-");
    desk.send(Command::Open(desk.state().work.of_others().into_iter().find(is_shelf).unwrap()));
    assert!(desk.hides("sp", PILLAR));
    for command in [Command::Edit(Default::default()), Command::Open(b), Command::Open(a)] {
        desk.send(command);
    }
    assert!(!desk.hides("sp", PILLAR));
}

#[test]
fn lights_that_were_saved_in_the_machine_file_meanwhile_are_not_undone_by_a_start() {
    let (desk, [a, _]) = editing_a_of_two();
    let home = desk.kill();
    std::fs::write(a, BUILT_IN.replace("[projection]", "[projection]\nlit = true")).unwrap();
    let mut desk = Desk::at(home, None, 1.0);
    assert!(desk.frame().options.lit && desk.hides("sp", PILLAR));
}

#[test]
fn a_part_is_moved_by_numbers_with_its_labels_and_stays_so_once_saved() {
    let mut desk = Desk::with(Pane::Problems);
    desk.go("cd");
    let top_of = |desk: &Desk, is_crop: bool| {
        let of_rows = |draw: &&crate::scene::Draw| {
            if is_crop {
                draw.posed().is_none() && draw.key.part.piece_name().is_some()
            } else {
                draw.key.part.piece_name() == Some("menubars")
            }
        };
        let bounds = crate::scene::draw::bounds_of(
            desk.frame().shown().filter(of_rows).flat_map(|draw| draw.faces()),
        );
        desk.frame().scale.rect(bounds.unwrap()).min.0.y
    };
    let before = [false, true].map(|is_crop| top_of(&desk, is_crop));
    desk.send(Command::Select(crate::project::Selection::of(&"menubars:2".parse().unwrap(), None)));
    desk.send(WindowRequest::Reveal(Pane::Draws));
    desk.click("Place…");
    desk.type_into("Pixels down", "3");
    desk.press(Modifiers::NONE, Key::Enter);
    assert!(desk.shows("menubars is 3 px lower"));
    desk.send(Command::Write(
        crate::workbench::command::FileAction::Machine,
        desk.home.path().join("m.toml"),
    ));
    assert!(!desk.is_unsaved());
    for (is_crop, before) in [false, true].into_iter().zip(before) {
        assert!((top_of(&desk, is_crop) - before - 3.0).abs() < 0.01);
    }
}
