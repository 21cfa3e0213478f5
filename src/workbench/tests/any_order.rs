//! After any jobs in any order, and after a restart, a job gives what it gives from a cold start.

use super::*;
use crate::units::Secs;

/// Each does its job as a user would, and gives its answer. What it does after that is left behind for
/// the next job to trip over.
type Job = fn(&mut Desk, &mut dyn FnMut(&Desk, &str));

const GEAR: [f32; 2] = [34.0, 165.0];

const JOBS: [(Preset, Job); 8] = [
    (Preset::Bones, |desk, answer| {
        desk.click_picture(GEAR[0], GEAR[1]);
        answer(desk, "34, 174");
        desk.find("orbit camera");
    }),
    (Preset::Clips, |desk, answer| {
        desk.click_picture(GEAR[0], GEAR[1]);
        answer(desk, "TOPGear turns");
        desk.click("Clip to compare with");
        desk.click("leftside_cwin  (");
        desk.click("Bone's path");
        desk.click("Curve plot");
    }),
    (Preset::Atlas, |desk, answer| {
        desk.click_picture(GEAR[0], GEAR[1]);
        answer(desk, " texels");
        desk.click("The texture");
    }),
    (Preset::DrawOrder, |desk, answer| {
        desk.click_picture(350.0, 10.0);
        answer(desk, "faces away");
        desk.press(Modifiers::NONE, Key::S);
        desk.press(Modifiers::NONE, Key::OpenBracket);
    }),
    (Preset::Overlay, |desk, answer| {
        desk.send(Command::Open(desk.screenshot_of("mm")));
        answer(desk, "No subset stands out");
        desk.send(Command::SetTool(crate::workbench::command::Tool::Ruler));
    }),
    (Preset::Sounds, |desk, answer| {
        desk.click("menu_roll · ");
        desk.send(Command::PauseAt(Secs(1.0)));
        answer(desk, "onsets: ");
        desk.click("Clips of 2.167 s");
        desk.click("Loop (clock)");
    }),
    (Preset::Run, |desk, answer| {
        answer(desk, "Click a screen");
        desk.click("Boot, no intro");
        desk.send(Command::Seek(desk.state().length()));
        desk.click_picture(400.0, 300.0);
    }),
    (Preset::Objects, |desk, answer| {
        desk.find("object clockwork_sentry");
        desk.send(Command::PauseAt(Secs::ZERO));
        answer(desk, "squares of");
    }),
];

#[derive(Debug, PartialEq)]
struct Outcome {
    picture: u32,
    options: crate::scene::RenderOptions,
    has_an_overlay: bool,
    length: Secs,
    is_looping: bool,
    answer: String,
}

fn run(desk: &mut Desk, job: usize) -> Outcome {
    let (preset, work) = JOBS[job];
    desk.click(&format!("{} layout", preset.name()));
    // The screen or object is the user's choice, and stays until they make another.
    let view = &desk.state().project.view;
    if preset != Preset::Objects && !(view.shown.is_menu() && view.route().steps.is_empty()) {
        desk.go("mm");
    }
    let mut outcome = None;
    work(desk, &mut |desk, key| {
        let painted = &desk.state().derived.as_ref().unwrap().painted;
        let answer = desk
            .painted_words()
            .into_iter()
            .map(|(words, _)| words)
            .find(|words| words.contains(key));
        outcome = Some(Outcome {
            picture: crc32fast::hash(crate::tests::paint(painted).pixels.as_flattened()),
            options: desk.state().project.view.options.clone(),
            has_an_overlay: desk.paints("with the reference over it"),
            length: desk.state().length(),
            is_looping: desk.state().playback.is_looping(),
            answer: answer.unwrap_or_else(|| panic!("{preset:?} does not say {key:?}")),
        });
    });
    assert!(desk.state().project.view.time.is_none_or(|time| time <= desk.state().length()));
    outcome.unwrap()
}

#[test]
fn a_job_gives_what_it_gives_from_a_cold_start() {
    let start = || Desk::at(tempfile::tempdir().unwrap(), None, 1.0);
    let cold: Vec<_> = (0..JOBS.len()).map(|job| run(&mut start(), job)).collect();
    assert!(cold[4].has_an_overlay && cold[5].length > Secs(2.0));
    for seed in 0..2u32 {
        let mut desk = start();
        let mut done = Vec::new();
        for step in 0..20u32 {
            let random = crc32fast::hash(format!("{seed} {step}").as_bytes()) as usize / 7;
            if (random / JOBS.len()).is_multiple_of(5) {
                desk = desk.restart();
                done.push("a restart");
            }
            let job = random % JOBS.len();
            assert_eq!(run(&mut desk, job), cold[job], "{:?} after {done:?}", JOBS[job].0);
            done.push(JOBS[job].0.name());
        }
    }
}

#[test]
fn a_sound_neither_hides_the_overlay_nor_leaves_the_clock_past_its_end() {
    let mut desk = Desk::in_preset(Preset::Sounds);
    desk.click("menu_roll · ");
    desk.send(Command::Seek(desk.state().length()));
    desk.click("Stop auditioning");
    assert!(desk.shows("0.000 / 0.000 s"));
    desk.click("menu_roll · ");
    desk.send(Command::Open(desk.screenshot_of("mm")));
    assert!(desk.paints("with the reference over it") && desk.shows("0.000 / 0.000 s"));
}

#[test]
fn an_object_whose_file_breaks_comes_back_dressed_when_it_is_mended() {
    let template = "[t:template,n:mine] { specializes = clockwork_sentry; }";
    let path = "world/contentdb/templates/regular/mine.gas";
    let files = crate::tests::folder(&[(path, template.as_bytes())]);
    let mut desk = Desk::with(Pane::Inspector);
    desk.send(Command::Open(files.path().into()));
    desk.send(Command::Follow("mine".into()));
    desk.send(Command::Equip(
        crate::content::equipment::Slot::Head,
        Some("he_clockwork_bell".into()),
    ));
    let shown = desk.state().project.view.shown.clone();
    std::fs::write(files.path().join(path), format!("/* {template}")).unwrap();
    desk.until(|desk| desk.shows("It cannot be shown just now"));
    std::fs::write(files.path().join(path), template).unwrap();
    desk.until(|desk| desk.state().object().is_some());
    assert_eq!(desk.state().project.view.shown, shown);
}

#[test]
fn a_draw_that_is_moved_back_leaves_no_edit_whoever_moves_it() {
    let mut desk = Desk::in_preset(Preset::Overlay);
    let has_edits = |desk: &Desk| desk.state().project.view.overrides != Default::default();
    desk.find("leftside:1");
    desk.press(Modifiers::ALT, Key::ArrowDown);
    assert!(has_edits(&desk));
    desk.press(Modifiers::ALT, Key::ArrowUp);
    assert!(!has_edits(&desk));

    desk.find("paint the draw last in its mesh");
    desk.send(Command::Open(desk.screenshot_of("mm")));
    desk.click("Match the screenshot");
    let offers_it = desk.shows("Take back your edit \"paint leftside:1");
    assert!(has_edits(&desk) && offers_it, "{:?}", desk.painted_words());
    desk.click("Accept all");
    assert!(!has_edits(&desk));
}

#[test]
fn nothing_moves_at_the_first_pick() {
    for preset in [Preset::Bones, Preset::Clips, Preset::Atlas, Preset::DrawOrder] {
        let mut desk = Desk::in_preset(preset);
        assert_eq!(desk.selected(), "");
        let before = desk.point(GEAR[0], GEAR[1]);
        desk.click_picture(GEAR[0], GEAR[1]);
        assert_eq!(
            (desk.point(GEAR[0], GEAR[1]), &desk.selected()[..]),
            (before, "leftside:3 TOPGear")
        );
    }
}
