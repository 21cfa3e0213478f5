//! The inner panel, its chains, and the title drum whose ten plates hinge on one spindle.

use super::{Painter, SHADOW, painter, shadow, wheel};
use crate::demo::paint::material::{BRASS, ENAMEL, IRON, LEATHER, OAK, RUBY, SILVER};
use crate::demo::paint::shape::{circle, diamond, rect, rod};
use crate::demo::paint::{Atlas, Canvas, Sprite};
use crate::demo::rigging::{Move, PANEL, Part, QUICK, ROOT, STILL, blend, ease, fall, mix};
use crate::demo::solid::{Outline, Solid};
use crate::formats::Version;
use glam::{Vec2, vec2};
use std::f32::consts::TAU;

const TITLES: [&str; 10] = [
    "MAIN MENU",
    "SINGLE PLAYER",
    "CHOOSE HERO",
    "LOAD GAME",
    "OPTIONS",
    "MULTIPLAYER",
    "DIFFICULTY",
    "LOAD MAP",
    "STAGING AREA",
    "INTERNET",
];
const SPINDLE: Vec2 = vec2(400.0, 24.0);
const PARKED: f32 = -620.0;

const ATLAS: [u32; 2] = [1024, 1024];
const BOARD: Sprite = Sprite::new(ATLAS, [0, 0, 576, 760], [232.0, 50.0, 568.0, 494.0]);
const PLAQUE: Sprite = Sprite::new(ATLAS, [0, 776, 848, 240], [188.0, -12.0, 612.0, 108.0]);
const GEAR: Sprite = Sprite::centred(ATLAS, [608, 0, 192, 192], 96.0, 96.0);
const CHAIN: Sprite = Sprite::new(ATLAS, [864, 0, 48, 760], [-12.0, 60.0, 12.0, 440.0]);

/// Rows rise in V with the plate's number.
fn half_plate(plate: usize, right: bool) -> Sprite {
    let left = if right { 0.0 } else { -146.0 };
    Sprite::new(
        [256, 512],
        [0, 410 - 102 * (plate as u32 % 5), 256, 98],
        [left, 0.0, left + 146.0, 50.0],
    )
}

fn board(c: &mut Canvas) {
    let outer = rect(246.0, 30.0, 554.0, 476.0, 14.0);
    c.raised(&outer, OAK.toned(-0.2), 4.0, 9.0).sunk(&outer.clone().grown(-11.0), LEATHER, 12.0);
    c.solid(&outer.clone().grown(-11.0).outline(3.0), BRASS, 1.5).solid(
        &outer.outline(3.0),
        BRASS.toned(-0.1),
        1.5,
    );
    for row in 0..14 {
        let y = 448.0 - row as f32 * 28.0;
        for x in (0..9).map(|i| 288.0 + i as f32 * 28.0) {
            c.solid(&diamond(x, y, 13.0, 13.0), LEATHER.toned(0.08), 4.0).rivet(
                x,
                y - 14.0,
                1.4,
                BRASS.toned(-0.3),
            );
        }
    }
}

fn plaque(c: &mut Canvas) {
    let body =
        rect(228.0, -30.0, 572.0, 92.0, 18.0).plus(rod(vec2(222.0, 49.0), vec2(578.0, 49.0), 21.0));
    c.raised(&body, OAK.toned(-0.1), 5.0, 7.0).solid(&body.outline(5.0), BRASS, 2.5);
    let well = rect(251.0, 21.0, 549.0, 77.0, 5.0);
    c.raised(&well.clone().grown(5.0), BRASS, 3.0, 3.0).sunk(&well, IRON.toned(-0.6), 9.0);
    for x in [225.0, 575.0] {
        c.raised(&circle(x, 49.0, 12.0), BRASS, 3.0, 2.0).solid(&circle(x, 49.0, 8.0), RUBY, 8.0);
    }
    c.raised(&diamond(400.0, 92.0, 24.0, 11.0), BRASS, 3.5, 2.0).solid(
        &diamond(400.0, 92.0, 10.0, 5.0),
        RUBY,
        4.0,
    );
    for i in 0..9 {
        _ = c.rivet(264.0 + i as f32 * 34.0, 7.0, 2.6, BRASS);
    }
}

fn chain(c: &mut Canvas) {
    for y in (0..14).map(|link| 66.0 + link as f32 * 26.0) {
        c.raised(
            &rod(vec2(0.0, y - 4.5), vec2(0.0, y + 4.5), 4.6).outline(3.2),
            SILVER.toned(-0.35),
            1.6,
            1.6,
        );
    }
    for y in (0..14).map(|link| 79.0 + link as f32 * 26.0) {
        c.raised(&rod(vec2(0.0, y - 7.0), vec2(0.0, y + 7.0), 1.9), SILVER.toned(-0.2), 1.9, 1.2);
    }
    c.rivet(0.0, 427.0, 7.5, BRASS);
}

fn chain_solid() -> Solid {
    let link = |y: f32| {
        let line = [(0.0, -9.1), (4.6, -5.5), (4.6, 5.5), (0.0, 9.1), (-4.6, 5.5), (-4.6, -5.5)];
        Solid::link(&Outline::of(&line.map(|(across, down)| vec2(across, y + down))), 2.2)
    };
    let pin =
        |y: f32| Solid::lathe(vec2(0.0, y), Vec2::Y, &[(-8.5, 2.2), (8.5, 2.2)], 4).raised(2.0);
    let heights = (0..14).map(|index| 66.0 + index as f32 * 26.0);
    let links = heights.clone().map(link).chain(heights.map(|y| pin(y + 13.0)));
    links.chain([Solid::ball(vec2(0.0, 427.0), 8.0)]).collect()
}

fn plaque_solid() -> Solid {
    let body = Outline::rounded(225.5, -12.0, 574.5, 94.5, 12.0);
    let ears = Solid::slab(&Outline::rounded(198.5, 25.5, 601.5, 72.5, 23.0), 22.0, 4.0);
    let jewel = Solid::plate(&Outline::diamond(400.0, 92.0, 25.0, 12.0), 8.0, 4.0).raised(4.0);
    let rubies = [225.0, 575.0].map(|x| Solid::ball(vec2(x, 49.0), 8.5));
    [
        Solid::skirt(&body, 11.0).raised(-26.0),
        ears.raised(-1.0),
        Solid::slab(&body, 26.0, 4.0),
        jewel,
    ]
    .into_iter()
    .chain(rubies)
    .collect()
}

fn titles(first: usize, right: bool) -> Atlas {
    let title = |c: &mut Canvas, plate: usize| {
        let face = rect(-145.0, 1.0, 145.0, 49.0, 3.0);
        c.solid(&face, ENAMEL, 3.0).solid(&face.grown(-4.0).outline(1.0), BRASS.toned(-0.2), 0.0);
        c.letter(TITLES[plate], vec2(0.0, 25.0), 26.0, 266.0);
    };
    let atlas = Atlas::of(half_plate(first, right), |c| title(c, first));
    (first + 1..first + 5)
        .fold(atlas, |atlas, plate| atlas.with(half_plate(plate, right), |c| title(c, plate)))
}

pub fn atlases() -> Vec<Painter> {
    let gear = |c: &mut Canvas| wheel(c, Vec2::ZERO, 43.0, 14, 5, BRASS.toned(-0.15));
    let halves = [
        ("text-01L", 0, false),
        ("text-01R", 0, true),
        ("text-02L", 5, false),
        ("text-02R", 5, true),
    ];
    let mut painters = vec![painter("mainmenu", move || {
        Atlas::of(BOARD, board).with(PLAQUE, plaque).with(GEAR, gear).with(CHAIN, chain)
    })];
    painters.extend(halves.map(|(name, first, right)| painter(name, move || titles(first, right))));
    painters
}

/// The plate that a state shows, and how far its board is drawn up.
fn state(code: &str) -> (usize, f32) {
    match code {
        "sp" => (1, 80.0),
        "sng" => (2, 412.0),
        "lg" => (3, 80.0),
        "mp" => (5, 56.0),
        "cd" => (6, 56.0),
        "lm" => (7, 412.0),
        "dsm" => (8, 180.0),
        _ => (0, 0.0),
    }
}

pub fn part() -> Part {
    let mut part = Part::new(
        "mainmenu",
        Version(2, 3),
        &["mainmenu", "text-01L", "text-01R", "text-02L", "text-02R", "shadows"],
    );
    let bar = part.bone("TitleBar", ROOT, vec2(400.0, 49.0));
    let board = part.bone("InnerPanel", ROOT, vec2(400.0, 280.0));
    let chains = part.bone("Chains", board, vec2(400.0, 240.0));
    let weights = part.bone("ChainWeights", chains, vec2(400.0, 427.0));
    let outer = Outline::rounded(244.5, 50.0, 555.5, 477.5, 15.0);
    part.add(
        0,
        board,
        BOARD,
        Solid::skirt(&outer, 13.0).raised(-14.0).with(Solid::slab(&outer, 14.0, 5.0)).raised(-30.0),
    );
    let gears = [("TitleBarLeftGear", 226.0), ("TitleBarRightGear", 574.0)].map(|(name, x)| {
        for corner in part.add(
            0,
            chains,
            CHAIN,
            chain_solid().raised(-24.0).at(vec2(mix(x, 400.0, 0.05), 0.0)),
        ) {
            // The lower a link hangs, the more it follows the weight as that swings.
            corner.weights = blend(chains, weights, ease(Part::point_of(corner).y, 60.0, 430.0));
        }
        let gear = part.bone(name, bar, vec2(x, 49.0));
        part.add(0, gear, GEAR, Solid::gear(43.0, 14, 8.0).raised(-12.0).at(vec2(x, 49.0)));
        gear
    });
    part.add(0, bar, PLAQUE, plaque_solid().raised(-4.0));
    let plates: Vec<_> = (0..10)
        .map(|plate| {
            let base = part.bone(&format!("PanelBASE{}", plate + 1), ROOT, SPINDLE);
            part.bone(&format!("PanelTIP{}", plate + 1), base, SPINDLE + vec2(0.0, 50.0));
            for right in [false, true] {
                let sprite = half_plate(plate, right);
                let [from, top, to, bottom] = sprite.area;
                let half = Solid::plate(&Outline::rect(from, top, to, bottom), 2.0, 0.0);
                part.add(1 + plate / 5 * 2 + usize::from(right), base, sprite, half.at(SPINDLE));
            }
            base
        })
        .collect();
    part.add(5, board, SHADOW, shadow(vec2(408.0, 262.0), vec2(400.0, 540.0), -48.0));

    let between = |from: &str, to: &str, t: f32, moves: &mut [Move]| {
        let (old, old_rise) = state(from);
        let (new, new_rise) = state(to);
        for &plate in &plates {
            moves[plate].flip = -180.0;
        }
        moves[plates[new]].flip = -180.0 - 180.0 * ease(t, 0.25, 0.9);
        moves[plates[old]].flip = -180.0 * ease(t, 0.0, 0.6);
        moves[board].shift.y = -mix(old_rise, new_rise, ease(t, 0.0, 0.9));
        moves[weights].shift.x = 7.0 * (t * 2.0 * TAU).sin() * ease(t, 1.0, 0.6);
        let spin = mix(old as f32, new as f32, ease(t, 0.0, 1.0)) * 100.0;
        moves[gears[0]].spin = spin;
        moves[gears[1]].spin = -spin;
    };
    let lowered = |share: f32, moves: &mut [Move]| {
        between("mm", "mm", 0.0, moves);
        moves[ROOT].shift.y = PARKED * (1.0 - share);
    };
    part.bind(0.03, |moves| lowered(0.0, moves));
    part.clip("default", STILL, |_, moves| lowered(0.0, moves));
    part.clip("begin", STILL, |_, moves| lowered(0.0, moves));
    part.clip("flyin", PANEL, |t, moves| lowered(fall(t, 0.0, 1.0), moves));
    part.clip("down", QUICK, |t, moves| lowered(fall(t, 0.0, 1.0), moves));
    part.clip("up", QUICK, |t, moves| lowered(1.0 - ease(t, 0.0, 1.0), moves));
    let moves = "mm2sp sng2sp sp2mm sp2sng dsm2mp lg2sp lm2sng mm2mp mp2dsm mp2mm sng2lm sp2lg lm2cd cd2lm sng2cd cd2sng";
    for (from, to) in moves.split(' ').filter_map(|name| name.split_once('2')) {
        part.clip(&format!("{from}2{to}"), PANEL, |t, moves| between(from, to, t, moves));
    }
    part
}
