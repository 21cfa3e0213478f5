//! The wall behind everything: three by three tiles of slate and still machinery.

use super::{Painter, masonry, painter, pillars, wheel};
use crate::demo::paint::material::{BRASS, COPPER, IRON, SLATE};
use crate::demo::paint::shape::{circle, rect, rod};
use crate::demo::paint::{Atlas, Canvas, Sprite};
use crate::demo::rigging::{Part, ROOT};
use crate::demo::solid::Solid;
use crate::formats::Version;
use glam::{Vec3, vec2};

const TILE: f32 = 260.0;
const PIPES: [f32; 2] = [178.0, 622.0];

fn tile(index: usize) -> Sprite {
    let left = 10.0 + TILE * (index % 3) as f32;
    let top = -90.0 + TILE * (index / 3) as f32;
    // The first two share their atlases with the pillars' gears.
    let atlas = if index < 2 { [512, 512] } else { [256, 256] };
    Sprite::new(atlas, [0, 0, 256, 256], [left, top, left + TILE, top + TILE])
}

fn wall(c: &mut Canvas, area: [f32; 4]) {
    masonry(c, area, vec2(58.0, 29.0), SLATE.toned(0.25));
    for x in PIPES {
        c.raised(&rod(vec2(x, -100.0), vec2(x, 700.0), 7.0), COPPER, 7.0, 5.0);
        for y in [170.0, 410.0] {
            c.raised(&rect(x - 10.0, y - 5.0, x + 10.0, y + 5.0, 2.0), BRASS, 3.0, 2.0);
        }
    }
    wheel(c, vec2(250.0, 205.0), 92.0, 26, 6, COPPER.toned(0.1));
    wheel(c, vec2(206.0, 338.0), 56.0, 16, 5, BRASS);
    wheel(c, vec2(305.0, 392.0), 64.0, 18, 4, IRON.toned(0.3));
    wheel(c, vec2(528.0, 250.0), 104.0, 30, 8, IRON.toned(0.15));
    c.glow(&circle(528.0, 480.0, 90.0), Vec3::new(1.0, 0.55, 0.15), 120.0, 0.55);
    c.glow(&circle(230.0, 500.0, 70.0), Vec3::new(1.0, 0.5, 0.12), 100.0, 0.5);
}

pub fn atlases() -> Vec<Painter> {
    let paint = |index: usize| {
        let atlas = Atlas::of(tile(index), |c| wall(c, tile(index).area));
        match index {
            0 => pillars::add_gears(atlas),
            1 => pillars::add_socket_works(atlas),
            _ => atlas,
        }
    };
    (0..9)
        .map(|index| painter(format!("background-0{}", index + 1), move || paint(index)))
        .collect()
}

pub fn part() -> Part {
    let slots: Vec<_> = (1..=9).map(|n| format!("background-0{n}")).collect();
    let mut part =
        Part::new("backdrop", Version(2, 3), &slots.iter().map(String::as_str).collect::<Vec<_>>());
    for subset in 0..9 {
        // Subsets run down the columns and slots along the rows: a real mesh need not number them alike.
        let slot = subset % 3 * 3 + subset / 3;
        let [left, top, right, bottom] = tile(slot).area;
        let pipes = PIPES.into_iter().filter(|x| (left..right).contains(x));
        let pipes = pipes.map(|x| Solid::pole(vec2(x, top), vec2(x, bottom), 7.5).raised(7.0));
        part.use_slot(subset, slot);
        part.add(subset, ROOT, tile(slot), Solid::card(tile(slot)).with(pipes.collect()));
    }
    part.bind(-0.6, |_| ());
    part
}
