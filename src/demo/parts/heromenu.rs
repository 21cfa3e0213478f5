//! The hero creator's column of six spinners.

use super::backbutton::small_word;
use super::{Painter, SHADOW, painter, shadow};
use crate::demo::paint::material::{BRASS, GILT, LEATHER, OAK, RUBY, SILVER};
use crate::demo::paint::shape::{diamond, polygon, rect, rod};
use crate::demo::paint::{Atlas, Canvas, Sprite};
use crate::demo::rigging::{LONG, Move, PANEL, Part, ROOT, STILL, ease, fall};
use crate::demo::solid::{Outline, Solid};
use crate::formats::Version;
use glam::vec2;

const ATLAS: [u32; 2] = [1024, 512];
const BACKING: Sprite = Sprite::new(ATLAS, [0, 0, 400, 512], [146.0, 160.0, 408.0, 510.0]);
const HALF: Sprite = Sprite::new(ATLAS, [416, 0, 240, 84], [-114.0, -20.0, 0.0, 20.0]);
/// The map window borrows this.
pub const POLE: Sprite = Sprite::new(ATLAS, [960, 0, 56, 512], [-16.0, -20.0, 16.0, 570.0]);

/// Label, height on screen, and the subsets of the left and right halves.
const SPINNERS: [(&str, f32, [usize; 2]); 6] = [
    ("GENDER", 214.0, [5, 10]),
    ("HEAD", 265.0, [13, 11]),
    ("SKIN", 316.0, [3, 8]),
    ("HAIR", 365.0, [4, 9]),
    ("SHIRT", 413.0, [1, 6]),
    ("PANTS", 463.0, [2, 7]),
];

fn backing(c: &mut Canvas) {
    let body = rect(158.0, 178.0, 396.0, 496.0, 12.0);
    c.raised(&body, OAK.toned(-0.15), 4.0, 7.0).sunk(&body.clone().grown(-7.0), LEATHER, 9.0);
    c.solid(&body.outline(3.5), BRASS, 1.7);
    c.raised(&diamond(277.0, 178.0, 28.0, 13.0), BRASS, 3.5, 2.0).solid(
        &diamond(277.0, 178.0, 12.0, 6.0),
        RUBY,
        5.0,
    );
}

fn half(c: &mut Canvas) {
    let bar = rect(-107.0, -16.0, 40.0, 16.0, 6.0);
    c.raised(&bar, OAK.toned(0.2), 4.0, 2.5).solid(&bar.outline(1.6), BRASS, 0.8);
    c.sunk(&rect(-58.0, -11.5, 40.0, 11.5, 4.0), OAK.toned(-0.3), 3.0);
    c.raised(
        &polygon(&[vec2(-98.0, 0.0), vec2(-70.0, -10.0), vec2(-70.0, 10.0)]),
        GILT.toned(-0.35),
        3.0,
        1.6,
    );
}

fn pole(c: &mut Canvas) {
    c.raised(&rod(vec2(0.0, -40.0), vec2(0.0, 548.0), 6.0), SILVER, 6.0, 3.0)
        .rivet(0.0, 553.0, 11.0, SILVER);
}

pub fn atlases() -> Vec<Painter> {
    vec![painter("heromenu", || Atlas::of(BACKING, backing).with(HALF, half).with(POLE, pole))]
}

pub fn part() -> Part {
    let slots = [["heromenu"; 12].as_slice(), &["shadows", "heromenu", "text-small"]].concat();
    let mut part = Part::new("heromenu", Version(2, 3), &slots);
    let body = Outline::rounded(156.5, 176.5, 397.5, 497.5, 13.0);
    let jewel = Solid::plate(&Outline::diamond(277.0, 178.0, 29.0, 14.0), 6.0, 4.0).raised(4.0);
    part.add(
        0,
        ROOT,
        BACKING,
        Solid::skirt(&body, 11.0).raised(-14.0).with(Solid::slab(&body, 14.0, 4.0)).with(jewel),
    );
    let half = Outline::rect(-108.5, -17.5, 0.0, 17.5);
    let half = Solid::skirt(&half, 2.5).raised(0.3).with(Solid::plate(&half, 7.0, 0.0).raised(7.0));
    let arrow = Outline::of(&[vec2(-99.0, 0.0), vec2(-69.0, -11.0), vec2(-69.0, 11.0)]);
    let half = half.with(Solid::relief(&arrow, 3.0, 3.0).raised(7.0));
    for (word, y, [left, right]) in SPINNERS {
        let at = vec2(277.0, y);
        part.add(left, ROOT, HALF, half.clone().at(at));
        part.add(right, ROOT, HALF, half.clone().facing(-1.0).at(at));
        part.add(14, ROOT, small_word(word), Solid::card(small_word(word)).raised(7.3).at(at));
    }
    // Painted in place, so it lies only where no spinner does.
    part.add(12, ROOT, SHADOW, shadow(vec2(277.0, 490.0), vec2(250.0, 14.0), 0.5));
    let lowered = |share: f32, moves: &mut [Move]| moves[ROOT].shift.y = -560.0 * (1.0 - share);
    part.bind(0.25, |moves| lowered(0.0, moves));
    part.clip("default", STILL, |_, moves| lowered(0.0, moves));
    part.clip("begin", LONG, |_, moves| lowered(1.0, moves));
    part.clip("flyin", PANEL, |t, moves| lowered(ease(t, 0.0, 1.0), moves));
    part.clip("down", PANEL, |t, moves| lowered(fall(t, 0.2, 1.0), moves));
    part.clip("up", PANEL, |t, moves| lowered(1.0 - ease(t, 0.0, 0.7), moves));
    part
}
