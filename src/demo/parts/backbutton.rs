//! The block at the foot that becomes EXIT, BACK, or PREVIOUS and NEXT.
//!
//! Its clips outlast the panel's. Whatever a screen masks has turned away by half-way, when input
//! unlocks; only the handles and cogs move in the tail.

use super::{Painter, SHADOW, painter, shadow, wheel};
use crate::demo::paint::material::{BRASS, COPPER, ENAMEL, IRON, LEATHER, OAK, RUBY};
use crate::demo::paint::shape::{circle, diamond, rect, slab};
use crate::demo::paint::{Atlas, Canvas, Sprite};
use crate::demo::rigging::{LONG, Move, Part, ROOT, STILL, blend, ease, fall, mix, note};
use crate::demo::solid::{Outline, Solid};
use crate::formats::Version;
use glam::{Vec2, vec2};

const SMALL_WORDS: [&str; 12] = [
    "EXIT", "BACK", "SHIRT", "PANTS", "SKIN", "HAIR", "GENDER", "HEAD", "NAME", "HERO", "PREVIOUS",
    "NEXT",
];
const ATLAS: [u32; 2] = [512, 256];
const BACKING: Sprite = Sprite::new(ATLAS, [0, 0, 220, 112], [345.0, 552.0, 455.0, 608.0]);
const PLATE: Sprite = Sprite::centred(ATLAS, [228, 0, 164, 60], 82.0, 30.0);
const COG: Sprite = Sprite::centred(ATLAS, [404, 0, 104, 104], 46.0, 46.0);
const BAR: Sprite = Sprite::centred(ATLAS, [0, 120, 228, 52], 114.0, 26.0);
const BALL: Sprite = Sprite::centred(ATLAS, [240, 108, 68, 68], 32.0, 32.0);
const NAME_PLATE: Sprite = Sprite::centred(ATLAS, [0, 184, 512, 68], 316.0, 40.0);
const AXLE_Y: f32 = 585.0;

pub fn small_word(text: &str) -> Sprite {
    let index = SMALL_WORDS.iter().position(|word| *word == text).unwrap_or(0) as u32;
    Sprite::centred([512, 512], [index % 2 * 256, index / 2 * 84, 256, 80], 104.0, 32.0)
}

fn small_words() -> Atlas {
    let write = |c: &mut Canvas, text: &str| _ = c.letter(text, Vec2::ZERO, 14.0, 98.0);
    let atlas = Atlas::of(small_word(SMALL_WORDS[0]), |c| write(c, SMALL_WORDS[0]));
    SMALL_WORDS[1..]
        .iter()
        .fold(atlas, |atlas, text| atlas.with(small_word(text), |c| write(c, text)))
}

fn block() -> Atlas {
    let framed = |c: &mut Canvas, width: f32, height: f32, face| {
        c.solid(&slab(width, height, 4.0), BRASS, 2.5).sunk(
            &slab(width - 6.0, height - 6.0, 2.5),
            face,
            2.5,
        );
    };
    Atlas::of(BACKING, |c| {
        let body = rect(346.0, 558.0, 454.0, 630.0, 12.0);
        c.solid(&body, BRASS, 4.0).sunk(&body.grown(-5.0), IRON.toned(-0.1), 4.0);
        c.raised(&diamond(400.0, 583.0, 26.0, 14.0), BRASS, 3.0, 2.0).solid(
            &diamond(400.0, 583.0, 14.0, 7.5),
            RUBY,
            6.0,
        );
        c.rivet(355.0, 583.0, 2.2, BRASS).rivet(445.0, 583.0, 2.2, BRASS);
    })
    .with(PLATE, |c| framed(c, 80.0, 29.0, LEATHER.toned(0.35)))
    .with(COG, |c| wheel(c, Vec2::ZERO, 20.0, 10, 0, COPPER))
    .with(BAR, |c| framed(c, 124.0, 25.0, OAK.toned(-0.15)))
    .with(BALL, |c| _ = c.solid(&circle(0.0, 0.0, 14.0), BRASS.toned(0.1), 14.0))
    .with(NAME_PLATE, |c| {
        framed(c, 312.0, 36.0, OAK.toned(-0.15));
        c.sunk(&rect(-86.0, -11.0, 148.0, 11.0, 3.0), ENAMEL, 4.0);
    })
}

pub fn atlases() -> Vec<Painter> {
    vec![painter("exitback", block), painter("text-small", small_words)]
}

#[derive(Clone, Copy)]
struct State {
    /// Degrees, for EXIT, BACK and the name plate: 0 faces the viewer.
    plates: [f32; 3],
    /// The side plates: 0 shows their lettering, 180 their blank side, and 90 is edge-on.
    arms: f32,
    /// How far they reach out, from 0 to 1.
    reach: f32,
    /// Whether they are let down below the frame, since a ball shows from every side.
    is_stowed: bool,
    cogs: f32,
}

fn state(code: &str) -> State {
    match code {
        "b" => State {
            plates: [-180.0, 0.0, -180.0],
            arms: 180.0,
            reach: 0.0,
            is_stowed: false,
            cogs: 400.0,
        },
        "pn" => State {
            plates: [-180.0, -180.0, 0.0],
            arms: 0.0,
            reach: 1.0,
            is_stowed: false,
            cogs: 1000.0,
        },
        "ac" => State { plates: [-180.0; 3], arms: 0.0, reach: 1.0, is_stowed: false, cogs: 700.0 },
        _ => State {
            plates: [0.0, -180.0, -180.0],
            arms: 90.0,
            reach: 0.0,
            is_stowed: true,
            cogs: 0.0,
        },
    }
}

pub fn part() -> Part {
    let slots = [["exitback"; 6].as_slice(), &["text-small"; 4], &["shadows"]].concat();
    let mut part = Part::new("backbutton", Version(2, 3), &slots);
    let cogs = [("LeftGear", 379.0), ("RightGear", 421.0)].map(|(name, x)| {
        let cog = part.bone(name, ROOT, vec2(x, 564.0));
        part.add(0, cog, COG, Solid::gear(20.0, 10, 6.0).raised(-12.0).at(vec2(x, 564.0)));
        cog
    });
    let body = Solid::slab(&Outline::rounded(346.0, 558.0, 454.0, 608.0, 3.0), 20.0, 4.0);
    part.add(0, ROOT, BACKING, body.raised(-4.0));
    let middle = vec2(400.0, 583.0);
    let hinged = [
        ("Exit", PLATE, middle, [3, 8], "EXIT", middle),
        ("Back", PLATE, middle, [4, 8], "BACK", middle),
        ("Name", NAME_PLATE, vec2(383.0, 530.0), [5, 9], "NAME", vec2(263.0, 530.0)),
    ];
    let plates = hinged.map(|(name, sprite, at, [subset, label], word, word_at)| {
        let base = part.bone(&format!("{name}Base"), ROOT, at - vec2(0.0, 15.0));
        part.bone(&format!("{name}Tip"), base, at + vec2(0.0, 15.0));
        let [_, _, right, bottom] = sprite.area;
        let face = Outline::centred(2.0 * right - 3.0, 2.0 * bottom - 2.5, 3.0);
        part.add(subset, base, sprite, Solid::plate(&face, 3.0, 2.0).at(at));
        part.add(
            label,
            base,
            small_word(word),
            Solid::card(small_word(word)).raised(0.3).at(word_at),
        );
        base
    });
    let arms = [("Prev", -1.0, 2, 6, "PREVIOUS"), ("Next", 1.0, 1, 7, "NEXT")].map(
        |(name, side, subset, label, word)| {
            let along = |out: f32| vec2(400.0 + side * out, AXLE_Y);
            let base = part.bone(&format!("{name}Base"), ROOT, along(55.0));
            let tip = part.bone(&format!("{name}Tip"), base, along(180.0));
            for degrees in [0.0, 180.0] {
                let half =
                    Solid::plate(&Outline::rect(-57.0, -13.0, 57.0, 13.0), 3.0, 2.0).raised(3.0);
                // The bar telescopes: its outer end rides the tip.
                let bar = part.add(subset, base, BAR, half.showing_at(degrees).at(along(112.0)));
                for corner in bar {
                    corner.weights =
                        blend(base, tip, ((Part::point_of(corner).x - 400.0).abs() - 55.0) / 114.0);
                }
            }
            part.add(subset, tip, BALL, Solid::ball(Vec2::ZERO, 14.5).at(along(178.0)));
            part.add(
                label,
                base,
                small_word(word),
                Solid::card(small_word(word)).raised(3.3).at(along(111.0)),
            );
            (base, tip, side)
        },
    );
    part.add(10, ROOT, SHADOW, shadow(vec2(404.0, 586.0), vec2(170.0, 80.0), -26.0));

    let between = |from: State, to: State, t: f32, moves: &mut [Move]| {
        for (index, &plate) in plates.iter().enumerate() {
            let share =
                if to.plates[index] == 0.0 { ease(t, 0.12, 0.46) } else { ease(t, 0.0, 0.3) };
            moves[plate].flip = mix(from.plates[index], to.plates[index], share);
        }
        let (turn, slide) = if to.reach > from.reach {
            (ease(t, 0.26, 0.48), ease(t, 0.0, 0.3))
        } else {
            (ease(t, 0.0, if from.reach == to.reach { 0.7 } else { 0.3 }), ease(t, 0.35, 0.9))
        };
        for (base, tip, side) in arms {
            moves[base].flip = mix(from.arms, to.arms, turn);
            moves[base].shift.y =
                34.0 * mix(from.is_stowed.into(), to.is_stowed.into(), ease(t, 0.0, 0.3));
            moves[tip].shift.x = side * -113.0 * (1.0 - mix(from.reach, to.reach, slide));
        }
        let spin = mix(from.cogs, to.cogs, ease(t, 0.0, 1.0));
        moves[cogs[0]].spin = spin;
        moves[cogs[1]].spin = 18.0 - spin;
    };
    let exit = |moves: &mut [Move]| between(state("e"), state("e"), 0.0, moves);
    part.bind(0.2, exit);
    part.clip("begin", STILL, |_, moves| exit(moves));
    // The game's template lists it twice.
    part.roster.push(part.roster[0].clone());
    for (from, to) in
        "b2e b2pn pn2b e2b pn2ac ac2pn b2ac ac2b".split(' ').filter_map(|name| name.split_once('2'))
    {
        let clip = part.clip(&format!("{from}2{to}"), LONG, |t, moves| {
            between(state(from), state(to), t, moves)
        });
        if (from, to) == ("b", "pn") {
            clip.notes = vec![note(0.27, b"SFX1"), note(0.3, b"SFX2")];
        }
    }
    part.clip("flyin", LONG, |t, moves| {
        exit(moves);
        moves[ROOT].shift.y = 70.0 * (1.0 - fall(t, 0.55, 0.95));
    });
    part.roster.pop();
    part
}
