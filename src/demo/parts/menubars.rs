//! Five wooden rows. Each is a three-sided drum, and culling picks the face that shows.

use super::shadow;
use super::{Painter, SHADOW, painter, wheel};
use crate::demo::paint::material::{BRASS, COPPER, IRON, OAK};
use crate::demo::paint::shape::{diamond, rect, slab};
use crate::demo::paint::{Atlas, Canvas, Sprite};
use crate::demo::rigging::{Move, PANEL, Part, QUICK, ROOT, STILL, ease, fall, mix};
use crate::demo::solid::{Outline, Solid};
use crate::formats::Version;
use glam::{Vec2, vec2};

const WORDS: [&str; 7] =
    ["SINGLE PLAYER", "MULTIPLAYER", "OPTIONS", "CONTINUE", "ABOUT", "START NEW GAME", "LOAD GAME"];
const PLANK: Sprite = Sprite::centred([512, 256], [0, 0, 512, 120], 248.0, 58.0);
const CAP: Sprite = Sprite::centred([512, 256], [0, 124, 60, 132], 32.0, 70.0);
const COG: Sprite = Sprite::centred([512, 256], [80, 128, 100, 100], 48.0, 48.0);
/// From a drum's axle to each face.
const RADIUS: f32 = 58.0 / 3.464;

/// How far the middle of a face stands out.
const BOSS: f32 = 3.0;

/// Each row's height on screen, and how far all are flipped.
type Rows = ([f32; 5], f32);
const MAIN: Rows = ([156.0, 229.0, 302.0, 375.0, 449.0], 0.0);
const SINGLE: Rows = ([-200.0, -127.0, -54.0, 266.0, 341.0], 120.0);
const THREE: Rows = ([-127.0, -54.0, 217.0, 292.0, 366.0], -120.0);

fn raised((rows, flip): Rows) -> Rows {
    (rows.map(|y| y - 620.0), flip)
}

fn word(index: usize) -> Sprite {
    Sprite::centred([512, 512], [0, 72 * index as u32, 512, 70], 228.0, 34.0)
}

/// The rows that the machine file's label crops cut out.
fn stacked_word(index: usize) -> Sprite {
    let (top, height) = [(0, 77), (69, 85), (141, 95)][index];
    Sprite::centred([512, 256], [0, top, 512, height], 180.0, 36.0)
}

fn plank(c: &mut Canvas) {
    c.solid(&slab(260.0, 58.0, 0.0), OAK.toned(0.22), 7.0);
    let panel = slab(226.0, 37.0, 5.0);
    c.sunk(&panel, OAK.toned(-0.22).piece(3), 4.0).solid(
        &panel.outline(1.4),
        BRASS.toned(-0.1),
        0.7,
    );
}

fn cap(c: &mut Canvas) {
    c.raised(
        &rect(-7.0, -30.0, 7.0, 30.0, 3.0).plus(diamond(-3.0, 0.0, 11.0, 15.0)),
        BRASS,
        3.5,
        2.5,
    );
    c.rivet(0.0, -21.0, 2.4, BRASS).rivet(0.0, 21.0, 2.4, BRASS).rivet(
        -2.0,
        0.0,
        4.2,
        IRON.toned(0.3),
    );
}

/// `lift` raises the middle word, whose crop SiegeFX pastes low on the difficulty screen.
fn stack(words: [&str; 3], lift: f32) -> Atlas {
    let write = |c: &mut Canvas, row: usize| {
        _ = c.letter(words[row], vec2(0.0, if row == 1 { -lift } else { 0.0 }), 19.0, 172.0)
    };
    Atlas::of(stacked_word(0), |c| write(c, 0))
        .with(stacked_word(1), |c| write(c, 1))
        .with(stacked_word(2), |c| write(c, 2))
}

pub fn atlases() -> Vec<Painter> {
    let words = || {
        let write =
            |c: &mut Canvas, index: usize| _ = c.letter(WORDS[index], Vec2::ZERO, 19.0, 210.0);
        (1..7).fold(Atlas::of(word(0), |c| write(c, 0)), |atlas, index| {
            atlas.with(word(index), |c| write(c, index))
        })
    };
    vec![
        painter("menubars", || {
            Atlas::of(PLANK, plank)
                .with(CAP, cap)
                .with(COG, |c| wheel(c, Vec2::ZERO, 21.0, 10, 0, COPPER))
        }),
        painter("text-menubars1", words),
        painter("text-menubars2", || stack(["ZONEMATCH", "INTERNET", "NETWORK"], 0.0)),
        painter("text-menubars3", || stack(["EASY", "NORMAL", "HARD"], 3.5)),
    ]
}

/// Returns the bones that slide it, flip it and turn its cogs.
fn add_row(part: &mut Part, row: usize) -> [usize; 4] {
    let at = vec2(400.0, MAIN.0[row]);
    let base = part.bone(&format!("MenuBase{}", 5 - row), ROOT, at);
    let log = part.bone(&format!("MenuLogBASE{}", 5 - row), base, at);
    for degrees in [0.0, 120.0, -120.0] {
        // A steeper bevel would show from the next face of the drum.
        let face = Solid::relief(&Outline::rect(-124.0, -29.0, 124.0, 29.0), BOSS, 7.0);
        part.add(1 + row, log, PLANK, face.raised(RADIUS).showing_at(degrees).at(at));
    }
    let [left, right] = [("Left", -1.0), ("Right", 1.0)].map(|(name, side)| {
        let boss = Solid::plate(&Outline::diamond(-3.0, 0.0, 12.0, 16.0), 12.0, 3.0).raised(1.0);
        let cap = Solid::slab(&Outline::rounded(-7.0, -30.0, 7.0, 30.0, 3.0), 60.0, 3.0).with(boss);
        part.add(
            1 + row,
            base,
            CAP,
            cap.raised(34.0).facing(-side).at(at + vec2(side * 124.0, 0.0)),
        );
        let cog =
            part.bone(&format!("Menu{name}Cog{}", 5 - row), base, at + vec2(side * 132.0, 0.0));
        part.add(0, cog, COG, Solid::gear(21.0, 10, 8.0).at(at + vec2(side * 132.0, 0.0)));
        cog
    });
    let even = 6 + 2 * row;
    let odd = 7 + 2 * row;
    let card = |sprite, degrees| {
        Solid::card(sprite).raised(RADIUS + BOSS + 0.3).showing_at(degrees).at(at)
    };
    let mut label =
        |subset, sprite, degrees| _ = part.add(subset, log, sprite, card(sprite, degrees));
    label(even, word(row), MAIN.1);
    if row >= 3 {
        // As on the retail rig, the odd label lies over the single-player one.
        label(even, word(row + 2), SINGLE.1);
        label(odd, stacked_word(row - 2), SINGLE.1);
    }
    let stacked = stacked_word(row.saturating_sub(2));
    let corners = part.add(odd, log, stacked, card(stacked, THREE.1));
    if row == 0 {
        // The retail mesh has junk like this, and every reader must cope with it.
        for corner in corners.iter_mut() {
            corner.uv.0 = vec2(481.7f32.copysign(corner.position.x), 0.0);
        }
    }
    part.add(16, base, SHADOW, shadow(at + vec2(5.0, 9.0), vec2(320.0, 76.0), -36.0));
    [base, log, left, right]
}

pub fn part() -> Part {
    let mut slots = [["menubars"; 6].as_slice(), &["text-menubars1"; 10], &["shadows"]].concat();
    let mut part = Part::new("menubars", Version(2, 3), &slots);
    // Only the template knows that odd labels use the second atlas.
    for odd in (7..16).step_by(2) {
        slots[odd] = "text-menubars2";
    }
    part.slots = slots.into_iter().map(Into::into).collect();
    let rows: Vec<_> = (0..5).map(|row| add_row(&mut part, row)).collect();

    let between = |from: Rows, to: Rows, t: f32, moves: &mut [Move]| {
        for (row, &[base, log, left, right]) in rows.iter().enumerate() {
            let is_falling = to.0[row] > from.0[row];
            // The row in front moves off first.
            let delay = 0.06 * if is_falling { 4 - row } else { row } as f32;
            let share = if is_falling { fall } else { ease }(t, delay, delay + 0.75);
            let y = mix(from.0[row], to.0[row], share) - MAIN.0[row];
            moves[base].shift.y = y;
            moves[log].flip = mix(from.1, to.1, ease(t, 0.3 + delay / 2.0, 0.8 + delay / 2.0));
            moves[left].spin = y * 1.5;
            moves[right].spin = -y * 1.5;
        }
    };
    part.bind(0.08, |moves| moves[ROOT].shift.y = -900.0);
    for (name, length, from, to) in [
        ("default", STILL, raised(MAIN), raised(MAIN)),
        ("begin", STILL, raised(MAIN), raised(MAIN)),
        ("flyin", 1.5, raised(MAIN), MAIN),
        ("alldown", QUICK, raised(MAIN), MAIN),
        ("allup", QUICK, MAIN, raised(MAIN)),
        ("mm2sp", PANEL, MAIN, SINGLE),
        ("sp2mm", 16.0 / 12.0, SINGLE, MAIN),
        ("sp-down", PANEL, raised(SINGLE), SINGLE),
        ("sp-up", PANEL, SINGLE, raised(SINGLE)),
        ("mm2mp", PANEL, MAIN, THREE),
        ("mp2mm", PANEL, THREE, MAIN),
        ("lm2cd", PANEL, raised(THREE), THREE),
        ("cd2lm", PANEL, THREE, raised(THREE)),
        ("mp-up", PANEL, THREE, raised(THREE)),
        ("mp-down", PANEL, raised(THREE), THREE),
    ] {
        part.clip(name, length, |t, moves| between(from, to, t, moves));
    }
    // As in the game, the last two have no slot.
    part.roster.truncate(13);
    part
}
