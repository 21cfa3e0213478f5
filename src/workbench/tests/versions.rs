//! Comparing with another version, and editing meshes and clips.

use super::*;
use crate::formats::{prs, texture};
use crate::project::Shown;
use crate::tests::{DEMO, folder};
use crate::units::Secs;
use crate::workbench::command::Against;

const ATTACK: &str = "a_c_demo_cw_fs0_at";

fn attacking(pane: Pane) -> Desk {
    let mut desk = Desk::with(pane);
    desk.send(Command::Show(Shown::template("clockwork_sentry")));
    desk.send(Command::Animate(crate::object::AnimationChoice::Clip(ATTACK.into())));
    desk.send(Command::PauseAt(Secs(0.3)));
    desk
}

#[test]
fn without_a_mod_archives_lists_what_differs_and_both_versions_keep_one_clock() {
    let mut desk = attacking(Pane::Archives);
    let skin =
        desk.frame().draws.iter().find_map(|draw| draw.binding.file.clone()).unwrap().name.clone();
    let green = texture::write(&texture::Texture::plain([0, 255, 0, 255]));
    let files = folder(&[(&format!("art/{skin}.raw"), &green)]);
    let opening = desk.state().loading.asked().opening.clone();
    desk.send(Command::SetSources(crate::sources::Opening {
        paths: vec![files.path().into()],
        ..opening
    }));
    desk.click("Sources: ");
    desk.click("Compare without .tmp");
    assert!(desk.shows("They differ in 1 file.") && desk.paints("other version"));

    desk.send(Command::Seek(Secs(0.5)));
    let (_, theirs) = desk.state().comparison.shown.as_ref().unwrap().1.as_ref().unwrap();
    let bones =
        |frame: &Frame| Vec::from_iter(frame.posed[0].1.pose.world.iter().map(|it| it.position));
    assert_eq!(bones(theirs), bones(desk.frame()));
    assert!(crate::tests::paint(theirs).pixels != crate::tests::paint(desk.frame()).pixels);

    desk.click(".raw · changed");
    assert!(desk.shows("It is changed: size"));
    desk.click("Stop comparing versions");
    assert!(desk.state().other().is_none() && !desk.paints("other version"));
}

#[test]
fn a_comparison_keeps_to_its_mod_when_another_is_opened() {
    let [mine, old, other] = ["a", "a", "b"].map(|name| {
        let text = format!("[t:template,n:{name}] {{ specializes = clockwork_sentry; }}");
        folder(&[(&format!("world/contentdb/templates/{name}.gas"), text.as_bytes())])
    });
    let mut desk = Desk::with(Pane::Archives);
    desk.send(Command::Open(mine.path().into()));
    desk.send(Command::CompareAgainst(Some(Against::Path(old.path().into()))));
    desk.send(Command::Open(other.path().into()));
    assert_eq!(desk.state().focus.browse_filter.root.as_deref(), Some(other.path()));
    assert!(desk.state().other().unwrap().diff.files.is_empty());
}

#[test]
fn a_dragged_note_shows_at_once_and_is_written_into_a_mod() {
    let mut desk = attacking(Pane::Timeline);
    let original = DEMO.content.open::<prs::Clip>(ATTACK, None, &mut Default::default()).unwrap();
    let fire = |clip: &prs::Clip| {
        clip.notes.iter().find(|note| note.name() == "FIRE").map(|note| note.at.get())
    };
    let from = desk.node("Note FIRE").rect().center();
    desk.drag(from, from - egui::vec2(60.0, 0.0));
    let moved = fire(desk.plan().clip().unwrap());
    assert!(moved.is_some() && moved < fire(&original), "{moved:?}");

    desk.click("Notes and length…");
    desk.click("Add a note");
    desk.type_into(&format!("Token {}", original.notes.len() + 1), "SFX4");
    desk.click("Try it");
    desk.click("Compare with the original");
    assert_eq!(desk.state().other().unwrap().diff.files.len(), 1);

    let the_mod = tempfile::tempdir().unwrap();
    desk.click("Write into the mod…");
    desk.give_path(the_mod.path());
    desk.click("Write it");
    let written = crate::tests::open(&[the_mod.path()], false, None);
    let written = written.content.open::<prs::Clip>(ATTACK, None, &mut Default::default()).unwrap();
    assert_eq!((fire(&written), written.notes.len()), (moved, original.notes.len() + 1));
    assert!(
        desk.plan().clip().unwrap().notes == written.notes && !desk.shows("Write into the mod…")
    );
}

#[test]
fn each_export_from_blender_shows_and_a_variant_keeps_it() {
    let mut desk = attacking(Pane::Inspector);
    let work = tempfile::tempdir().unwrap();
    let glb = work.path().join("sentry.glb");
    let places = |desk: &Desk| {
        Vec::from_iter(desk.frame().posed[0].1.mesh.corners.iter().map(|it| it.position))
    };
    let before = places(&desk);
    desk.click("Edit in Blender…");
    desk.give_path(&glb);
    assert!(desk.shows("Watching for an export") && places(&desk) == before);

    std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pinned/blender.glb"), &glb).unwrap();
    desk.until(|desk| places(desk) != before);
    desk.send(Command::CompareAgainst(Some(Against::Unedited)));
    assert!(
        desk.state()
            .other()
            .unwrap()
            .diff
            .files
            .iter()
            .any(|it| it.summary.contains("vertices moved"))
    );

    desk.click("Save as a variant…");
    desk.type_into("Template name", "tin_sentry");
    desk.click("Choose the mod…");
    desk.give_path(&work.path().join("tin"));
    desk.click("Write it");
    desk.click("Drop the edits");
    assert!(places(&desk) == before);
    desk.send(Command::Show(Shown::template("tin_sentry")));
    assert!(places(&desk) != before);
}
