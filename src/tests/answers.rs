//! The cases of `docs/questions.md`, each by the tool's own answer.

use super::as_jpeg;
use super::*;
use crate::audio::analysis::Outline;
use crate::audio::spectrum::{self, Spectrum};
use crate::formats::asp::{Corner, Mesh};
use crate::formats::sound::Sound;
use crate::formats::{asp, prs};
use crate::probe::receipts::{self, Axis, Measure, PoseOf, Receipt, Receipts, Status};
use crate::probe::screenshot::Screenshot;
use crate::probe::verdict::{self, Verdict};
use crate::probe::{advice, audit, compare, decoder, fit, identify, pixel, ruler, sound_ranking};
use crate::project::Reference;
use crate::rig::ownership;
use crate::scene::edits::Shadows;
use crate::sources::Problems;

fn changed(route: &str, change: impl FnOnce(&mut View)) -> View {
    let mut view = view(route, None);
    change(&mut view);
    view
}

fn edited(route: &str, change: impl FnOnce(&mut View)) -> Frame {
    DEMO.frame(&changed(route, change)).unwrap()
}

fn blamed(ours: &View, theirs: &Picture, match_tone: bool) -> Vec<String> {
    let shot = Screenshot {
        picture: theirs.clone().into(),
        reference: Reference { match_tone, ..Reference::default() },
    };
    let mut names: Vec<_> = compare::compare(&DEMO, ours, &shot, &Default::default())
        .unwrap()
        .blame
        .iter()
        .map(|blame| blame.draw.to_string())
        .collect();
    names.sort();
    names
}

#[test]
fn choose_hero_faces_away_on_cd_and_shows_on_sng() {
    let key = "mainmenu:1".parse().unwrap();
    let bone = verdict::find_bone(
        &DEMO.machine,
        "mainmenu",
        &DEMO.find_mesh("mainmenu").unwrap(),
        "choose hero",
    )
    .ok();
    let away = verdict::judge(&frame("sng cd", None), &key, bone).unwrap();
    assert!(
        away.sentence.starts_with("faces away: its tip is 0.21 above its base"),
        "{}",
        away.sentence
    );
    assert_eq!(verdict::judge(&frame("sp sng", None), &key, bone).unwrap().verdict, Verdict::Shown);
    let ends: Vec<_> = verdict::showings(&DEMO.machine, &key, bone, frame("mm", None).scale)
        .into_iter()
        .filter(|s| s.fraction == Fraction::END)
        .collect();
    assert_eq!(
        ends.iter().map(|s| DEMO.machine.short(&s.clip)).collect::<Vec<_>>(),
        ["mainmenu_sp2sng", "mainmenu_lm2sng", "mainmenu_cd2sng"]
    );
}

#[test]
fn every_verdict_is_reached() {
    let verdict = |frame: &Frame, key: &str| {
        verdict::judge(frame, &key.parse().unwrap(), None).unwrap().verdict
    };
    let (mm, sp) = (frame("mm", None), frame("sp", None));
    assert_eq!(
        [verdict(&mm, "mainmenu:3"), verdict(&mm, "backbutton:1"), verdict(&mm, "logo:0")],
        [Verdict::FacesAway, Verdict::OffScreen, Verdict::Hidden]
    );
    assert_eq!(
        [verdict(&sp, "menubars:1"), verdict(&sp, "menubars:15")],
        [Verdict::OffScreen, Verdict::Hidden]
    );
    let tried = |name: &str| {
        edited("mm", |view| {
            _ = view.overrides.edits.textures.insert("menubars:1".parse().unwrap(), name.into())
        })
    };
    assert_eq!(verdict(&tried("b_absent"), "menubars:1"), Verdict::NoTexture);
    let mut clear = mm.clone();
    clear.draws.iter_mut().for_each(|draw| {
        draw.material.texture = crate::formats::texture::Texture::plain([9, 9, 9, 0]).into()
    });
    assert_eq!(verdict(&clear, "menubars:1"), Verdict::Transparent);
    let history = pixel::history(&mm, [400, 302]).unwrap();
    assert_eq!(
        (history.colour, history.layers[0].verdict),
        (paint(&mm).at(400, 302), Verdict::Covered)
    );
    assert!(history.layers.iter().any(|layer| layer.verdict == Verdict::FacesAway));
}

#[test]
fn painting_the_doors_last_buries_the_socket_gears() {
    let reordered = changed("sp", |view| {
        view.overrides.edits.order.push("leftside:2,3,4,0,1".parse().unwrap())
    });
    let (before, after) = (frame("sp", None), DEMO.frame(&reordered).unwrap());
    let shot = Screenshot { picture: paint(&before).into(), reference: Reference::default() };
    let advice = advice::advise(&before, &after, Some(&shot));
    assert!(
        advice.buried[0].sentence().starts_with("buries all")
            && advice.buried[0].draw.to_string() == "leftside:4"
    );
    assert!(advice.verdict_on_reference().unwrap().starts_with("farther"));
    assert_eq!(
        verdict::judge(&after, &advice.buried[0].draw, None).unwrap().sentence,
        "covered by leftside 1"
    );
    assert!(blamed(&reordered, &shot.picture, false).contains(&"leftside:4".into()));
}

#[test]
fn masked_handles_and_shadows_in_place_are_blamed_exactly() {
    let (right, masks) = (frame("sp", None), ["backbutton:1", "backbutton:2"]);
    let masked = changed("sp", |view| {
        view.overrides.edits.hide.extend(masks.map(|key| key.parse().unwrap()))
    });
    let veiled = changed("sp", |view| view.overrides.edits.shadows = Shadows::Authored);
    let mut darker = paint(&right);
    darker.pixels.iter_mut().flatten().for_each(|level| *level = (f32::from(*level) * 0.8) as u8);
    for (picture, match_tone) in [(paint(&right), false), (as_jpeg(&darker, 85), true)] {
        assert_eq!(blamed(&view("sp", None), &picture, match_tone), [""; 0]);
        assert_eq!(blamed(&masked, &picture, match_tone), masks);
        assert_eq!(
            blamed(&veiled, &picture, match_tone),
            ["backbutton:10", "leftside:5", "mainmenu:5", "menubars:16", "rightside:5"]
        );
    }
}

#[test]
fn a_softened_screenshot_blames_nobody() {
    let large = paint(&edited("mm", |view| view.look.size = [1600, 1200]));
    assert_eq!(blamed(&view("mm", None), &raster::shrink(&large, 4), true), [""; 0]);
}

#[test]
fn screenshots_as_people_have_them_are_fitted() {
    let game = |size, scale| {
        paint(&edited("mm", |view| {
            (view.look.size, view.look.scale, view.look.lit) = (size, Some(scale), true)
        }))
    };
    // The game's size and scale, then the screenshot's size, where the game's corner lies in it, and a gamma.
    for (size, scale, outer, corner, gamma) in [
        ([1920, 1080], 242.42, [1920, 1080], [0, 0], 1.0),
        ([1024, 768], 237.7, [1040, 812], [8, 36], 0.7),
        ([800, 600], 242.42, [700, 520], [-60, 0], 1.4),
        ([640, 480], 230.0, [1100, 800], [301, 77], 1.0),
        ([1280, 960], 237.7, [1100, 850], [-100, -70], 0.9),
    ] {
        let inner = game(size, scale);
        let shot = as_jpeg(
            &Picture::from_fn(outer[0], outer[1], |x, y| {
                let (inner_x, inner_y) =
                    (x.wrapping_add_signed(-corner[0]), y.wrapping_add_signed(-corner[1]));
                let is_text =
                    (300..420).contains(&y) && y % 24 < 12 && (200..500).contains(&x) && x % 7 < 3;
                match inner_x < size[0] && inner_y < size[1] {
                    _ if is_text => [255; 4],
                    true => inner
                        .at(inner_x, inner_y)
                        .map(|level| ((f32::from(level) / 255.0).powf(gamma) * 255.0) as u8),
                    false => [190, 195, (200 + x / 40) as u8, 255],
                }
            }),
            75,
        );
        let found =
            fit::fit(&frame("mm", None), &shot, &[], &DEMO.machine.scale_presets(), None).unwrap();
        let offset = glam::Vec2::from(
            [0, 1].map(|axis| corner[axis] as f32 + (size[axis] as f32 - outer[axis] as f32) / 2.0),
        );
        assert!(
            (found.px_per_unit / scale - 1.0).abs() < 0.002 && found.offset.distance(offset) < 1.0,
            "{size:?}: {found:?}"
        );
        assert_eq!(
            found.supports.iter().any(|preset| preset.name == "configured"),
            scale == 242.42
        );
        assert_eq!(found.frame_basis == fit::FrameBasis::Assumed, size[0] == 1280);
    }
}

#[test]
fn art_that_differs_along_an_edge_is_not_taken_for_a_border() {
    for (route, time) in [("sng", None), ("launch", None), ("logo", None), ("sp sng", Some(0.8))] {
        let shot = paint(&frame(route, time));
        let found =
            fit::fit(&frame("mm", None), &shot, &[], &DEMO.machine.scale_presets(), None).unwrap();
        assert!((found.px_per_unit / 237.7 - 1.0).abs() < 0.002, "{route}: {found:?}");
    }
}

#[test]
fn a_picture_of_something_else_gets_no_fit() {
    let (dice, real) = (&mut Dice(1), paint(&frame("mm", None)));
    for other in [
        Picture::from_fn(800, 600, |_, _| [dice.below(256) as u8; 4]),
        Picture::from_fn(800, 600, |_, _| [0, 0, 0, 255]),
        Picture::from_fn(1024, 768, |x, y| [((x / 40 + y / 30) % 2 * 200) as u8; 4]),
        Picture::from_fn(600, 800, |x, y| real.at(y, x)),
        Picture::from_fn(800, 600, |x, y| real.at(x, 599 - y)),
        Picture::from_fn(3, 2, |x, _| [x as u8 * 90; 4]),
    ] {
        let found = fit::fit(&frame("mm", None), &other, &[], &[], None);
        assert!(found.is_none(), "{found:?}");
    }
}

#[test]
fn the_screen_and_time_of_a_picture_are_found() {
    let shows = |picture: Picture| {
        let shot =
            Screenshot { picture: as_jpeg(&picture, 80).into(), reference: Reference::default() };
        identify::identify(&DEMO, &view("mm", None), &shot, &Default::default())
    };
    let larger = edited("cd", |view| view.look.scale = Some(242.42));
    assert_eq!(shows(paint(&larger))[0].title(), "cd, settled");
    assert!(shows(Picture::from_fn(800, 600, |x, y| [((x + y) / 6) as u8; 4])).is_empty());
    let moving = shows(paint(&frame("sp lg", Some(0.9)))).remove(0);
    assert!(
        moving.title().starts_with("sp to lg") && (moving.t.unwrap().0 - 0.9).abs() < 0.03,
        "{moving:?}"
    );
}

#[test]
fn the_ruler_snaps_and_reads_every_space() {
    let (stage, _folder) = plates_machine(&asp::write(&two_plates(Version(2, 3))), &[]);
    let plates = stage.frame(&view("a", None)).unwrap();
    let (key, rect) = ruler::snap(&plates, [492.0, 219.0, 545.0, 262.0].into(), 5.0).unwrap();
    let reading = ruler::read(
        &plates,
        [rect.min, rect.centre()],
        Some(&(key, None)),
        Some(crate::scene::camera::Letterbox::centred([1600, 1200])),
    );
    assert_eq!(reading.gas_rect, "rect = 495,217,519,241;");
    let uv = reading.uv.unwrap();
    assert!(
        uv.min.0.abs_diff_eq(vec2(0.0, 0.5), 1e-4) && uv.max.0.abs_diff_eq(vec2(0.5, 1.0), 1e-4),
        "{uv:?}"
    );
    assert!(
        reading.units.min.abs_diff_eq(Vec3::new(0.4, 0.25, 0.0), 1e-4)
            && (reading.screenshot.unwrap()[0].0.x - 990.16).abs() < 0.01
    );
    let uv_in = |rect: [f32; 4]| {
        let rect = crate::units::UiRect::from(rect);
        ruler::read(&plates, [rect.min, rect.max], None, None).uv.map(|uv| (uv.min.0, uv.max.0))
    };
    let (min, max) = uv_in([470.0, 190.0, 570.0, 290.0]).unwrap();
    assert!(min.length() < 1e-4 && max.distance(vec2(1.0, 1.0)) < 1e-4, "not past the plate");
    let (min, max) = uv_in([518.85, 240.575, 518.85, 240.575]).unwrap();
    assert!(min.distance(vec2(0.5, 0.5)) < 1e-3 && min.distance(max) < 1e-3, "a point");
    assert_eq!(uv_in([0.0, 0.0, 10.0, 10.0]), None);
    let gaps = ruler::widget_gaps(&DEMO.machine, &frame("mm", None), Some(&moment("mm", None)));
    assert!(
        gaps[4].widget == "button_about" && gaps[4].centre.abs_diff_eq(vec2(-1.5, 4.0), 0.01),
        "{:?}",
        gaps[4]
    );
}

#[test]
fn the_decoder_needs_no_screens_and_flags_a_seam() {
    let families =
        decoder::decode(&open(&[], true, Some(PLATES_MACHINE)), &mut Problems::default());
    let cd = families[0].states.iter().find(|state| state.code == "cd").unwrap();
    assert_eq!(
        (families[0].states.len(), cd.plate_names().as_str(), cd.crop.as_ref().unwrap().width / 10),
        (8, "PanelBASE7", 29)
    );
    assert!(families.len() == 3 && families.iter().all(|family| family.seams.is_empty()));
    let (mesh, clip) = (asp::write(&two_plates(Version(2, 3))), prs::write(&flip(Version(3, 0))));
    let folder =
        folder(&[("m_x.asp", &mesh), ("a_x_up2down.prs", &clip), ("a_x_down2on.prs", &clip)]);
    let seams = decoder::decode(&open(&[folder.path()], false, None), &mut Problems::default())
        .remove(0)
        .seams;
    assert!(
        seams.len() == 1
            && seams[0].ends == "a_x_up2down"
            && seams[0].bone == "hinge"
            && (seams[0].gap - 0.2).abs() < 1e-4
    );
}

#[test]
fn the_matcher_prefers_the_right_sound_and_admits_ties() {
    let twin = DEMO
        .content
        .sources()
        .read(
            DEMO.machine
                .sounds()
                .iter()
                .find(|sound| sound.name.ends_with("logo_flyin"))
                .unwrap()
                .id,
        )
        .unwrap();
    let folder = folder(&[("s_e_frontend_twin.wav", &twin)]);
    let rankings =
        sound_ranking::rank(&open(&[folder.path()], true, None).machine, &Default::default());
    let best: Vec<_> = rankings[0]
        .candidates
        .iter()
        .filter(|c| c.rank == 1)
        .map(|c| (DEMO.machine.short(&c.name), c.tied))
        .collect();
    assert_eq!(
        (rankings[0].id().as_str(), &best[..]),
        ("boot>logo", &[("logo_flyin", true), ("twin", true)][..])
    );
}

#[test]
fn the_audit_finds_what_the_demo_plants() {
    let found: Vec<_> = audit::audit(&DEMO)
        .iter()
        .map(|item| format!("{:?} {}", item.topic, DEMO.machine.short(&item.name)))
        .collect();
    for wanted in [
        "JunkUvs menubars:7",
        "NeverVisible mainmenu:1:PanelBASE5",
        "OneWayEdge mm>launch",
        "UnusedClip loadmap_down2",
        "UnusedSound tiny_button",
    ] {
        assert!(found.contains(&wanted.to_owned()), "{wanted} in {found:?}");
    }
    assert!(
        !found.iter().any(|item| item.starts_with("Missing")
            || item.contains("mm2sp")
            || item.contains("PanelBASE3")),
        "{found:?}"
    );
    let bare =
        open(&[&crate::demo::installed().unwrap().join("Resources/Objects.dsres")], false, None);
    assert!(
        audit::audit(&bare).iter().any(|item| item.topic == audit::Topic::MissingAsset
            && item.name == "s_e_frontend_menu_open")
    );
}

#[test]
fn a_receipt_passes_fails_or_does_not_apply() {
    let pose = PoseOf {
        mesh: "mainmenu".into(),
        clip: Some("mainmenu_sng2cd".into()),
        fraction: Fraction::END,
    };
    let measure = Measure::BonePosition {
        pose,
        bone: "PanelTIP3".into(),
        axis: Axis::Y,
        local: false,
        px_per_unit: None,
    };
    let pinned = Receipt::pin(&DEMO, "tip <b>|".into(), measure).unwrap();
    let seen = Measure::VisiblePixels {
        view: view("sp", None).into(),
        draw: "backbutton:1".parse().unwrap(),
        bone: None,
    };
    let mut receipts = Receipts::default();
    receipts.list = vec![
        pinned.clone(),
        Receipt { expect: 9.0, ..pinned },
        Receipt::pin(&DEMO, "handle".into(), seen).unwrap(),
    ];
    let folder =
        folder(&[("a_gui_fe_m_mn_3d_mainmenu_sng2cd.prs", &prs::write(&flip(Version(3, 0))))]);
    receipts.save(&folder.path().join("r.toml")).unwrap();
    let receipts = Receipts::load(Some(&folder.path().join("r.toml"))).unwrap();
    let statuses =
        |stage| receipts.verify(stage).iter().map(|outcome| outcome.status).collect::<Vec<_>>();
    assert_eq!(statuses(&DEMO), [Status::Pass, Status::Fail, Status::Pass]);
    assert_eq!(
        statuses(&open(&[folder.path()], true, None)),
        [Status::NotApplicable, Status::NotApplicable, Status::Pass]
    );
    receipts::report::write(
        &DEMO,
        &receipts,
        &receipts.verify(&DEMO),
        &folder.path().join("report.md"),
    )
    .unwrap();
    let report = std::fs::read_to_string(folder.path().join("report.md")).unwrap();
    assert!(
        report.contains(r"| tip &lt;b&gt;\| | pass |")
            && folder.path().join("report-pictures/2.png").is_file(),
        "{report}"
    );
}

#[test]
fn retail_receipts_apply_only_to_the_makers_tanks() {
    let retail = Receipts::load(None).unwrap();
    assert!(
        retail.list.len() > 150
            && retail.verify(&DEMO).iter().all(|outcome| outcome.status == Status::NotApplicable)
    );
    let mut forged = tank(
        0,
        &[(
            "/m_gui_fe_m_mn_3d_rightside.asp",
            &asp::write(&two_plates(Version(2, 2))),
            Storage::RAW,
        )],
    );
    forged[60..64].copy_from_slice(b"!GPG");
    let outcomes =
        retail.verify(&open(&[folder(&[("Objects.dsres", &forged)]).path()], false, None));
    let status = |name| outcomes.iter().find(|outcome| outcome.name == name).unwrap().status;
    assert_eq!(
        ["rightside: version", "rightside: subsets", "logo: bones"].map(status),
        [Status::Pass, Status::Fail, Status::NotApplicable]
    );
}

#[test]
fn picking_plates_and_tables_agree_on_who_owns_a_blend() {
    let mut mesh = two_plates(Version(2, 3));
    // The hinge has a quarter of one triangle of the root's plate.
    mesh.corners[1].weights[..2]
        .copy_from_slice(&[Weight { bone: 1, share: 0.75 }, Weight { bone: 0, share: 0.25 }]);
    let (stage, _folder) = plates_machine(&asp::write(&mesh), &[]);
    let (frame, key) = (stage.frame(&view("a", None)).unwrap(), "plates:0".parse().unwrap());
    assert_eq!(pixel::history(&frame, [540, 260]).unwrap().picked().unwrap().owner(), "root 75%");
    let owned: Vec<_> = ownership::owners(&mesh, 0).iter().map(|owner| owner.triangles).collect();
    assert_eq!((&owned[..], ownership::plate(&mesh, 0, Some(1)).count()), (&[2, 0][..], 0));
    assert_eq!(ownership::uv_by_bone(&mesh, 0).len(), 1);
    let sentence = verdict::judge(&frame, &key, Some(1)).unwrap().sentence;
    assert!(sentence.ends_with("hinge has 19% of its weight, but owns no triangle"), "{sentence}");
}

fn assert_strikes_at(found: &[Secs], wanted: &[f32]) {
    let is_near = |(found, wanted): (&Secs, &f32)| (found.0 - wanted).abs() < 0.05;
    assert!(found.len() == wanted.len() && found.iter().zip(wanted).all(is_near), "{found:?}");
}

#[test]
fn strikes_are_found_under_a_rumble_that_hides_them_and_clicks_are_not_ranked() {
    let sound =
        DEMO.content.get::<Sound>("s_e_frontend_menu_roll", &mut Problems::default()).unwrap();
    let outline = Outline::of(&sound);
    assert!(outline.between(Secs(1.55), Secs(1.7)) < 1.5 * outline.between(Secs(1.9), Secs(2.3)));
    let ranking = sound_ranking::rank(&DEMO.machine, &Default::default()).remove(3);
    assert_eq!(Some(&ranking.candidates[0].name), ranking.current.as_ref());
    let roll = ranking.candidates.iter().find(|c| c.name == *sound.name).unwrap();
    assert_strikes_at(&roll.onsets, &[1.3, 1.58]);
    assert!(ranking.candidates.iter().all(|c| !c.name.contains("button")));

    let dice = &mut Dice(3);
    let samples = (0..44_100).map(|_| dice.below(2001) as f32 / 1000.0 - 1.0).collect();
    let hiss = Sound { samples, channels: 1, ..(*sound.data).clone() };
    assert!(Spectrum::of(&hiss).onsets().iter().all(|&at| at <= spectrum::START));
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn strikes_are_found_in_real_machinery() {
    let content = open(&[&corpus("beta-menu")], false, None).content;
    let [roll, mut open] = ["s_e_frontend_menu_roll", "s_e_frontend_menu_open"]
        .map(|name| Spectrum::of(&content.get::<Sound>(name, &mut Problems::default()).unwrap()));
    assert_strikes_at(&roll.onsets(), &[0.11, 0.24, 0.40, 0.57, 0.74, 0.92, 1.08, 1.32]);
    open.strikes.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    assert_strikes_at(&open.onsets()[..2], &[1.05, 2.23]);
}

/// The hinged plate gets a rim that is seen from behind, like a bevel's.
fn with_rim(mut mesh: Mesh) -> Mesh {
    let middle = Vec3::new(-0.5, 0.25, 0.0);
    let outer: Vec<_> = mesh.corners[4..]
        .iter()
        .map(|&corner| Corner { position: middle + (corner.position - middle) * 1.05, ..corner })
        .collect();
    mesh.corners.extend(outer);
    for (side, next) in (0..4).map(|side| (side, (side + 1) % 4)) {
        mesh.triangles.extend([[4 + side, 4 + next, 8 + next], [4 + side, 8 + next, 8 + side]]);
    }
    mesh.subsets[1].triangles.end = mesh.triangles.len();
    mesh
}

#[test]
fn a_plate_that_shows_only_its_rim_faces_away() {
    let mesh = asp::write(&with_rim(two_plates(Version(2, 3))));
    let (stage, _folder) = plates_machine(&mesh, &prs::write(&flip(Version(3, 0))));
    let (key, turned) = ("plates:1".parse().unwrap(), stage.frame(&view("b", None)).unwrap());
    let found = verdict::judge(&turned, &key, Some(1)).unwrap();
    assert!(found.verdict == Verdict::FacesAway && found.visible_pixels > 100, "{found:?}");
    let showings = verdict::showings(&stage.machine, &key, Some(1), turned.scale);
    assert!(showings.len() == 1 && showings[0].to.get() < 0.5, "{showings:?}");
    let edge_on = stage.frame(&view("a b", Some(1.0))).unwrap();
    assert_eq!(verdict::judge(&edge_on, &key, None).unwrap().verdict, Verdict::Collapsed);
}

#[test]
fn one_stray_uv_does_not_hide_a_subset() {
    let mut mesh = two_plates(Version(2, 3));
    for corner in [1, 4, 5] {
        mesh.corners[corner].uv.0.x = 481.7;
    }
    let (stage, _folder) = plates_machine(&asp::write(&mesh), &[]);
    let hidden: Vec<_> =
        stage.frame(&view("a", None)).unwrap().draws.iter().map(|draw| draw.hidden).collect();
    assert_eq!(hidden, [None, Some(crate::scene::Hidden::JunkUvs)]);
}
