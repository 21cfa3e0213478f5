//! The machine in time: tails, input, swaps, lights, and machine files.

use super::moment_of;
use super::*;
use crate::interface::widget_at;
use crate::machine::file;
use crate::machine::file::SoundPick;
use crate::machine::route::{Picks, Route};
use crate::project::{Overrides, Scope, Shown, machine_edits};
use crate::rig::facing_area;
use crate::scene::PartKey;
use crate::scene::draw::{Blend, Face};
use crate::scene::edits::Witness;
use crate::sources::Problems;
use crate::units::UiPx;

fn playing(frame: &Frame, part: &str) -> (String, f32) {
    let posed = frame.posed(&PartKey::piece(part)).unwrap();
    (
        DEMO.machine.short(&posed.clip.as_ref().unwrap().name).into(),
        (posed.fraction.get() * 1000.0).round() / 1000.0,
    )
}

fn texture_of(builder: &FrameBuilder, view: &View, key: &str) -> String {
    builder
        .machine
        .short(builder.frame(view).unwrap().draw(&key.parse().unwrap()).unwrap().binding.name())
        .into()
}

/// Clicks each point in turn, as soon as input unlocks, and gives the screens reached.
fn click_through(builder: &FrameBuilder, points: &[[f32; 2]]) -> String {
    let mut view = view("mm", Some(0.0));
    let mut screens = Vec::new();
    for &point in points {
        let now = moment_of(builder, &view);
        let picks = Picks::default();
        let schedule = builder.machine.schedule(view.route(), &picks).unwrap();
        let widget = widget_at(&now.widgets, UiPx(point.into())).unwrap();
        let route = builder.machine.click(view.route(), &schedule, now.time, widget).unwrap();
        let unlock =
            builder.machine.schedule(&route, &picks).unwrap().legs.last().map(|leg| leg.unlock);
        view = view.elsewhere(route, unlock);
        screens.push(moment_of(builder, &view).row.to_string());
    }
    screens.join(" ")
}

fn navigates_and_swaps(builder: &FrameBuilder) {
    let back = [400.0, 580.0];
    let previous = [280.0, 585.0];
    let next = [510.0, 585.0];
    let points = [
        [400.0, 229.0],
        back,
        [400.0, 155.0],
        [400.0, 340.0],
        previous,
        [400.0, 265.0],
        next,
        back,
        next,
        [400.0, 216.0],
    ];
    assert_eq!(click_through(builder, &points), "mp mm sp lg sp sng cd sng cd launch");
    let mut view = view("mm", None);
    assert_eq!(texture_of(builder, &view, "menubars:7"), "text-menubars2");
    view.ui_state_mut().unwrap().mouse.hover = Some("button_options".into());
    assert_eq!(
        ["menubars:3", "menubars:10", "menubars:4"].map(|key| texture_of(builder, &view, key)),
        ["menubars-up", "text-menubars1-up", "menubars"]
    );
    view.ui_state_mut().unwrap().mouse.press = Some("button_exit".into());
    assert_eq!(texture_of(builder, &view, "backbutton:3"), "exitback-down");
    assert_eq!(texture_of(builder, &super::view("cd", None), "menubars:11"), "text-menubars3");
    let credits = moment_of(builder, &view)
        .widgets
        .into_iter()
        .find(|widget| widget.name == "button_credits");
    assert_eq!(credits.unwrap().rect.edges(), [784.0, 584.0, 800.0, 600.0]);
}

fn is_lit_as_configured(builder: &FrameBuilder) {
    let shade = |route, time, part| {
        let mut view = view(route, time);
        view.options.lit = true;
        let frame = builder.frame(&view).unwrap();
        let area = |face: &Face| facing_area(face.map(|vertex| vertex.position));
        let faces = frame.draw(&PartKey::piece(part).draw(0)).unwrap().faces();
        (faces.max_by(|a, b| area(a).total_cmp(&area(b))).unwrap()[0].shade.x * 100.0).round()
    };
    assert_eq!(
        [
            shade("mm", None, "backdrop"),
            shade("mm", None, "leftside"),
            shade("mm", None, "mainmenu")
        ],
        [60.0, 67.0, 100.0]
    );
    assert_eq!(
        [0.0, 0.5, 2.0].map(|time| shade("sp sng", Some(time), "leftside")),
        [67.0, 79.0, 92.0]
    );
    assert_eq!(shade("intro mm", Some(0.0), "leftside"), 0.0);
}

#[test]
fn the_demo_navigates_swaps_and_is_lit() {
    navigates_and_swaps(&DEMO);
    is_lit_as_configured(&DEMO);
    let fresh = open(&[], true, None);
    assert_eq!(complaints(&fresh), "");
    assert_eq!(
        fresh
            .machine
            .parts
            .iter()
            .map(|part| part.mesh.as_ref().unwrap().subsets.len())
            .collect::<Vec<_>>(),
        [9, 6, 6, 6, 17, 11, 15, 3, 8]
    );
    assert_eq!(
        fresh
            .machine
            .scale_presets
            .iter()
            .map(|preset| format!("{:.1}", preset.px_per_unit))
            .collect::<Vec<_>>(),
        ["237.7", "237.7", "242.4"]
    );
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn the_real_configuration_over_the_demo_navigates_swaps_and_is_lit() {
    let builder = open(&[&corpus("menu-config")], true, None);
    assert_eq!(
        builder
            .content
            .sources()
            .source(
                builder.content.template("ui_mainmenu", &mut Problems::default()).unwrap().lineage
                    [0]
                .place
                .file
            )
            .name,
        "menu-config"
    );
    navigates_and_swaps(&builder);
    is_lit_as_configured(&builder);
    assert_eq!(builder.machine.config.swaps.len(), 33);
    assert_eq!(paint(&builder.frame(&view("sng", None)).unwrap()), paint(&frame("sng", None)));
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_mod_of_stub_clips_still_runs_and_is_named() {
    let builder = open(&[&corpus("tanks/dsmmorpg.dsres")], true, None);
    for row in builder.machine.file.rows() {
        let view = View::default().elsewhere(Route::of_row(row), None);
        assert!(
            moment_of(&builder, &view).screen == row.code()
                && builder.frame(&view).unwrap().shown().count() >= 21
        );
    }
    let said = complaints(&builder);
    assert!(said.contains("mainmenu_mm2sp moves none of the bones of mainmenu"));
    assert!(said.contains("It comes from dsmmorpg.dsres, covering Objects.dsres (demo)"));
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn a_real_rig_finds_its_texture_and_clips_and_is_solid() {
    let builder = open(&[&corpus("rigs/fire-king/m_c_ebb_fk_pos_1.asp")], false, None);
    let frame = builder.frame(&View { shown: Shown::mesh("pos_1"), ..View::default() }).unwrap();
    assert!(frame.draws[0].material.blend == Blend::Solid && frame.draws[0].binding.file.is_some());
    assert_eq!(builder.clips_for(&frame.posed[0].1.mesh, &Default::default()).len(), 4);
}

#[test]
fn no_edge_jumps_when_input_unlocks() {
    let others = ["labels=subsets", "hero=moving", "exit=flyin"]
        .map(|pick| pick.split_once('=').unwrap())
        .map(|(a, b)| (a.into(), b.into()));
    for variants in [Default::default(), others.into()] {
        for row in &DEMO.machine.file.transitions {
            let mut view = View {
                overrides: Overrides { variants: Clone::clone(&variants), ..Overrides::default() },
                ..View::of_row(row)
            };
            // At this size no edge lies on a pixel centre, where a hair of motion would flip a row.
            view.options.size = [412, 309];
            let unlock = DEMO.machine.schedule(view.route(), &view.overrides.picks()).unwrap().legs
                [1]
            .unlock;
            let [before, after] =
                [unlock - Secs(1e-4), unlock].map(|time| View { time: Some(time), ..view.clone() });
            let [moving, settled] = [&before, &after].map(|view| moment_of(&DEMO, view));
            let [before, after] = [before, after].map(|view| DEMO.frame(&view).unwrap());
            assert_eq!(
                (
                    moving.row.to_string().as_str(),
                    moving.input_locked,
                    settled.row.to_string().as_str()
                ),
                (row.id().to_string().as_str(), true, row.code())
            );
            let jumped = differing(&paint(&before), &paint(&after), 16);
            assert!(
                jumped.len() <= 8,
                "{} with {variants:?}: {} pixels, from {:?}",
                row.id(),
                jumped.len(),
                jumped[0]
            );
        }
    }
}

#[test]
fn every_arrival_keeps_its_own_tails() {
    let mut tails = 0;
    for row in &DEMO.machine.file.transitions {
        let schedule = DEMO.machine.schedule(&Route::of_row(row), &Picks::default()).unwrap();
        let later = schedule.legs[1].unlock + Secs(0.5);
        let frame = DEMO.frame(&View { time: Some(later), ..View::of_row(row) }).unwrap();
        for (part, run) in
            DEMO.machine.parts.iter().enumerate().flat_map(|(index, part)| {
                schedule.runs(index).into_iter().map(move |run| (part, run))
            })
        {
            if run.stop > later && !crate::rig::motion::is_still(&run.clip) {
                let posed = frame.posed(&part.key()).unwrap();
                assert_eq!(
                    (posed.clip.as_ref(), posed.fraction),
                    (Some(&run.clip), later.fraction_of(run.clip.length)),
                    "{}",
                    row.id()
                );
                tails += 1;
            }
        }
    }
    assert!(tails >= 20, "{tails}");
    assert_eq!(playing(&frame("mm sp", Some(2.5)), "backbutton"), ("backbutton_e2b".into(), 0.75));
    assert_eq!(playing(&frame("lg sp", Some(2.5)), "backbutton"), ("backbutton_pn2b".into(), 0.75));
}

#[test]
fn a_tail_runs_on_through_a_click_that_leaves_its_mesh_alone() {
    let hurried = frame("sng sp mm@2", Some(2.5));
    assert_eq!(playing(&hurried, "rightside"), ("rightside_close".into(), 0.75));
    assert_eq!(playing(&hurried, "backbutton"), ("backbutton_b2e".into(), 0.15));
    assert_eq!(playing(&hurried, "menubars"), ("menubars_sp2mm".into(), 0.375));
    assert!(moment("mm sp", Some(1.66)).input_locked && !moment("mm sp", Some(1.67)).input_locked);
    assert_eq!(paint(&frame("mm sp", Some(3.4))), paint(&frame("mm sp", Some(500.0))));
}

#[test]
fn escape_lands_on_the_fly_in_and_never_past_it() {
    let escape = |route: &Route, time, overrides: &Overrides| {
        DEMO.machine.escape(
            route,
            &DEMO.machine.schedule(route, &overrides.picks()).unwrap(),
            Secs(time),
        )
    };
    let boot = DEMO.machine.boot(false).unwrap();
    let mut overrides = Overrides::default();
    let rows = [1.0, 2.5, 3.5, 4.0, 7.2]
        .map(|time| moment_of(&DEMO, &View::default().elsewhere(boot.clone(), Some(Secs(time)))));
    assert_eq!(
        rows.each_ref().map(|frame| frame.row.to_string()),
        ["boot>logo", "logo", "logo>intro", "intro>mm", "mm"]
    );
    assert_eq!(rows.each_ref().map(|frame| frame.input_locked), [true, true, true, true, false]);
    for time in [0.5, 2.5, 3.5] {
        assert_eq!(
            escape(&boot, time, &overrides),
            Some(("intro mm".parse().unwrap(), Secs::ZERO))
        );
    }
    assert_eq!(escape(&boot, 4.0, &overrides), None);
    assert_eq!(escape(&Route::settled("lg"), 0.0, &overrides).unwrap().0.steps[0].to, "sp");
    overrides.variants.insert("escape".into(), "nothing".into());
    assert_eq!(escape(&Route::settled("lg"), 0.0, &overrides), None);
}

#[test]
fn without_logic_the_authored_names_serve() {
    let objects = crate::demo::installed().unwrap().join("Resources/Objects.dsres");
    let builder = open(&[&objects], false, None);
    for screen in ["mm", "cd", "sng"] {
        assert_eq!(
            paint(&builder.frame(&view(screen, None)).unwrap()),
            paint(&frame(screen, None)),
            "{screen}"
        );
    }
}

#[test]
fn a_damaged_part_is_reported_and_the_rest_is_drawn() {
    let folder = folder(&[
        ("m_gui_fe_m_mn_3d_menubars.asp", b"BMSH"),
        ("b_gui_fe_m_mn_3d_exitback.raw", b"junk"),
    ]);
    let builder = open(&[folder.path()], true, None);
    let frame = builder.frame(&view("mm", None)).unwrap();
    assert!(
        frame.posed(&"menubars".parse().unwrap()).is_none()
            && frame.posed(&"mainmenu".parse().unwrap()).is_some()
    );
    assert_eq!(paint(&frame).at(352, 590), [255, 0, 255, 255]);
    let said = complaints(&builder);
    assert!(
        said.contains("menubars.asp: BMSH at 0x4: cut short")
            && said.contains("exitback.raw: not a texture"),
        "{said}"
    );
}

#[test]
fn edits_saved_to_a_machine_file_paint_the_same_and_keep_its_comments() {
    let mut edited = view("sp", None);
    edited.overrides.edit(&Scope::Row("sp".into()), |edits| {
        edits.hide.insert("backbutton:1".parse().unwrap());
        edits.order.push("leftside:1 after leftside:4".parse().unwrap());
        edits.poses.insert(PartKey::piece("rightside"), "open@0.5".parse().unwrap());
    });
    assert_eq!(playing(&DEMO.frame(&edited).unwrap(), "rightside"), ("rightside_open".into(), 0.5));
    edited.overrides.names.insert("sp".into(), "Solo".into());
    edited.overrides.variants.insert("labels".into(), "subsets".into());
    edited
        .overrides
        .sounds
        .insert("mm>sp".into(), SoundPick::new("s_e_frontend_menu_roll".into(), Secs(0.25)));
    let text = machine_edits::with_work(&DEMO.machine.file, &edited, &DEMO.machine).unwrap();
    assert!(text.contains("# Do not reorder the pillars"));
    let saved = open(&[], true, Some(&text));
    assert_eq!(
        paint(&saved.frame(&view("sp", None)).unwrap()),
        paint(&DEMO.frame(&edited).unwrap())
    );
    assert_eq!(paint(&saved.frame(&view("mm", None)).unwrap()), paint(&frame("mm", None)));
    assert_eq!(
        (
            saved.machine.file.screen("sp").unwrap().name.as_str(),
            saved.machine.file.variants[0].choices[0].as_str()
        ),
        ("Solo", "subsets")
    );
    let moved =
        saved.frame(&view("sp", None)).unwrap().draw(&"leftside:1".parse().unwrap()).unwrap().basis;
    let bases = [
        moved,
        moment_of(&saved, &view("sp", None)).basis,
        moment_of(&saved, &view("mm", None)).basis,
    ];
    assert_eq!(bases.map(|basis| basis == crate::scene::Basis::User), [true, true, false]);
    let cue = &moment_of(&saved, &view("mm sp", Some(0.0))).sounds[0];
    assert_eq!((cue.name.as_str(), cue.at), ("s_e_frontend_menu_roll", Secs(0.25)));
}

#[test]
fn an_edit_that_names_no_draw_is_reported_with_its_line() {
    let edits = r#"edits = { hide = ["leftside:99", "leftside:1"], order = ["leftsid:1 after LeftSide:4"] }"#;
    let text = file::BUILT_IN.replacen("code = \"sp\"\n", &format!("code = \"sp\"\n{edits}\n"), 1);
    let line = 1 + text.lines().position(|line| line == edits).unwrap();
    let problems = open(&[], true, Some(&text)).problems();
    let said: Vec<_> = problems.iter().map(ToString::to_string).collect();
    assert_eq!(said.len(), 3, "{said:?}");
    for cause in ["has no subset 99", "did you mean leftside", "write it as leftside:4"] {
        let names = |said: &String| said.contains(cause) && said.contains(&format!("line {line}:"));
        assert!(said.iter().any(names), "{cause}: {said:?}");
    }
}

#[test]
fn a_broken_machine_file_names_its_line() {
    for (good, bad, cause) in [
        ("part = \"loadmap\", hold", "part = \"lodemap\", hold", "did you mean loadmap?"),
        ("subsets = \"2,1,0\"", "subsets = \"2,x\"", "not a subset number"),
        ("to = \"dsm\"", "to = \"dms\"", "no screen \"dms\""),
        ("wait = 1.0", "wiat = 1.0", "unknown field"),
        ("when = \"hero=still\"", "when = \"hero=stil\"", "no choice"),
    ] {
        let line = crate::disk::line_at(file::BUILT_IN, file::BUILT_IN.find(good).unwrap());
        let error =
            MachineFile::parse(&file::BUILT_IN.replacen(good, bad, 1)).unwrap_err().to_string();
        assert!(error.starts_with(&format!("line {line}:")) && error.contains(cause), "{error}");
    }
}

#[test]
fn what_a_screenshot_showed_keeps_that_basis_until_it_is_undone() {
    use crate::scene::edits::Edits;
    use crate::scene::{Basis, DrawKey};
    let (shadow, pillar): (DrawKey, DrawKey) =
        ("mainmenu:5".parse().unwrap(), "leftside:2".parse().unwrap());
    let seen =
        Edits { show: [shadow.clone()].into(), ..Edits::default() }.seen_in(Witness::Screenshot);
    let mut view = view("sp", None);
    let scope = crate::project::Scope::Row("sp".into());
    view.overrides.edit(&scope, |edits| edits.merge(&seen));
    assert_eq!(DEMO.frame(&view).unwrap().draw(&shadow).unwrap().basis, Basis::Screenshot);
    assert_eq!(moment_of(&DEMO, &view).basis, Basis::Screenshot);
    view.overrides.edit(&scope, |edits| edits.set_visible(pillar.clone(), false));
    assert_eq!(moment_of(&DEMO, &view).basis, Basis::User);
    view.overrides.edit(&scope, |edits| edits.set_visible(pillar, true));
    view.overrides.edit(&scope, |edits| edits.set_visible(shadow, false));
    assert_eq!(view.overrides, Default::default());
}

#[test]
fn a_later_hide_beats_a_show_that_changed_nothing() {
    use crate::scene::edits::Edits;
    let mut view = view("mm", None);
    let pillar = "leftside:2".parse().unwrap();
    assert!(DEMO.frame(&view).unwrap().draw(&pillar).unwrap().shows());
    view.overrides.edits.show.insert(pillar.clone());
    view.overrides.edits.merge(&Edits { hide: [pillar.clone()].into(), ..Edits::default() });
    assert!(!DEMO.frame(&view).unwrap().draw(&pillar).unwrap().shows());
}
