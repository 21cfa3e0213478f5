//! The boot title: a wordmark, a log, and a sword that falls into it.

use super::{Painter, painter};
use crate::demo::paint::material::{BRASS, ENAMEL, IRON, LEATHER, OAK, RUBY, SILVER};
use crate::demo::paint::shape::{circle, diamond, polygon, rect, slab};
use crate::demo::paint::{Atlas, Canvas, Sprite};
use crate::demo::rigging::{Part, ROOT, ease, fall, note};
use crate::demo::solid::{Outline, Solid};
use crate::formats::Version;
use glam::{Vec2, Vec3, vec2};

const TILES: [&str; 6] = [
    "logo-upper-left",
    "logo-upper-middle",
    "logo-upper-right",
    "logo-lower-left",
    "logo-lower-middle",
    "logo-lower-right",
];
const SWORD: Sprite = Sprite::new([256, 512], [0, 0, 256, 512], [345.0, 186.0, 455.0, 406.0]);
const SPARK: Sprite = Sprite::centred([128, 128], [0, 0, 128, 128], 150.0, 150.0);

fn tile(index: usize) -> Sprite {
    let left = 130.0 + 180.0 * (index % 3) as f32;
    let top = if index < 3 { 50.0 } else { 330.0 };
    Sprite::new([256, 256], [0, 0, 256, 256], [left, top, left + 180.0, top + 180.0])
}

fn wordmark(c: &mut Canvas) {
    let board = rect(146.0, 74.0, 654.0, 178.0, 20.0);
    c.raised(&board, BRASS, 5.0, 8.0).sunk(&board.grown(-8.0), ENAMEL, 9.0);
    c.letter("SIEGESCOPE", vec2(400.0, 126.0), 54.0, 460.0);
}

fn log(c: &mut Canvas) {
    c.raised(&rect(200.0, 398.0, 600.0, 482.0, 22.0), OAK.toned(0.15), 34.0, 8.0);
    for x in [236.0, 564.0] {
        c.raised(&rect(x - 8.0, 395.0, x + 8.0, 485.0, 4.0), IRON.toned(0.2), 5.0, 2.0)
            .rivet(x, 440.0, 4.0, BRASS);
    }
    c.letter("DEMO MACHINE", vec2(400.0, 442.0), 26.0, 290.0);
}

fn sword(c: &mut Canvas) {
    let blade =
        polygon(&[vec2(388.0, 252.0), vec2(412.0, 252.0), vec2(408.0, 460.0), vec2(392.0, 460.0)]);
    c.raised(&blade, SILVER.toned(0.15), 12.0, 3.0).raised(
        &rect(394.0, 206.0, 406.0, 250.0, 3.0),
        LEATHER.toned(0.5),
        6.0,
        2.0,
    );
    c.raised(
        &rect(358.0, 246.0, 442.0, 257.0, 5.0).plus(diamond(400.0, 253.0, 17.0, 15.0)),
        BRASS,
        4.5,
        2.5,
    );
    c.solid(&circle(400.0, 252.0, 5.0), RUBY, 5.0).rivet(400.0, 201.0, 10.0, BRASS);
}

fn spark(c: &mut Canvas) {
    let warm = Vec3::new(1.0, 0.85, 0.5);
    c.glow(&slab(30.0, 30.0, 15.0), warm, 45.0, 0.9).glow(
        &diamond(0.0, 0.0, 70.0, 4.0).plus(diamond(0.0, 0.0, 4.0, 60.0)),
        Vec3::ONE,
        2.0,
        1.0,
    );
}

pub fn atlases() -> Vec<Painter> {
    let tiles = (0..6).map(|index| {
        painter(TILES[index], move || {
            Atlas::of(tile(index), if index < 3 { wordmark } else { log })
        })
    });
    tiles
        .chain([
            painter("logo-sword", || Atlas::of(SWORD, sword)),
            painter("logo-eg", || Atlas::of(SPARK, spark)),
        ])
        .collect()
}

pub fn part() -> Part {
    let mut part =
        Part::new("logo", Version(2, 5), &[TILES.as_slice(), &["logo-sword", "logo-eg"]].concat());
    let log = part.bone("log_bone", ROOT, vec2(400.0, 440.0));
    let sword = part.bone("sword_bone_base", ROOT, vec2(400.0, 250.0));
    let spark = part.bone("Spark_bone", log, vec2(400.0, 404.0));
    for index in 0..6 {
        let (left, right) = (tile(index).area[0], tile(index).area[2]);
        let (bone, body) = if index < 3 {
            let board = Outline::rect(left.max(146.0), 74.0, right.min(654.0), 178.0);
            (ROOT, Solid::slab(&board, 14.0, 0.0).raised(14.0))
        } else {
            (log, Solid::pole(vec2(left.max(216.0), 440.0), vec2(right.min(584.0), 440.0), 42.0))
        };
        part.add(index, bone, tile(index), Solid::card(tile(index)).with(body));
    }
    let blade = Solid::lathe(vec2(400.0, 0.0), Vec2::Y, &[(252.0, 12.5), (406.0, 9.5)], 4)
        .scaled(Vec3::new(1.0, 1.0, 0.3));
    let guard =
        Solid::slab(&Outline::rounded(358.0, 246.0, 442.0, 257.0, 5.0), 14.0, 3.0).raised(7.0);
    let grip = Solid::pole(vec2(400.0, 206.0), vec2(400.0, 246.0), 6.5)
        .with(Solid::ball(vec2(400.0, 201.0), 10.5));
    part.add(6, sword, SWORD, Solid::card(SWORD).with(blade).with(grip).with(guard).raised(1.0));
    part.add(7, spark, SPARK, Solid::card(SPARK).raised(44.0).at(vec2(400.0, 404.0)));
    part.bind(0.4, |_| ());
    // How far in the wordmark and log are, how far in the sword is, and how open the spark is.
    let place = |moves: &mut [crate::demo::rigging::Move], title: f32, blade: f32, flash: f32| {
        moves[ROOT].shift.y = -240.0 * (1.0 - title);
        moves[log].shift.y = 520.0 * (1.0 - title);
        moves[sword].shift.y = -440.0 * (1.0 - blade);
        moves[spark].flip = 90.0 * (1.0 - flash);
    };
    let enter = part.clip("enter", 26.0 / 12.0, |t, moves| {
        place(
            moves,
            fall(t, 0.0, 0.5),
            ease(t, 0.5, 0.9).min(0.5) * 2.0,
            ease(t, 0.68, 0.73) - ease(t, 0.8, 1.0),
        );
    });
    enter.notes.push(note(0.7, b"SFX1"));
    part.clip("exit", 7.0 / 12.0, |t, moves| {
        place(moves, 1.0 - ease(t, 0.2, 1.0), 1.0 - ease(t, 0.0, 0.6), 0.0)
    });
    part
}
