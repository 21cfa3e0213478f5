//! The window for saved games and maps: a chart of an invented coast, framed in marble.

use super::heromenu::POLE;
use super::shadow;
use super::{Painter, SHADOW, painter};
use crate::demo::paint::material::{BRASS, COPPER, MARBLE, OAK, PARCHMENT, RUBY, clouds};
use crate::demo::paint::shape::{Shape, circle, diamond, rect};
use crate::demo::paint::{Atlas, Canvas, Sprite};
use crate::demo::rigging::{Move, PANEL, Part, ROOT, ease, fall};
use crate::demo::solid::{Outline, Solid};
use crate::formats::Version;
use glam::{Vec2, Vec3, vec2};

const WINDOW: Sprite = Sprite::new([512, 512], [0, 0, 512, 512], [190.0, 128.0, 610.0, 548.0]);

const STUDS: [(f32, f32); 4] = [(218.0, 159.0), (582.0, 159.0), (218.0, 516.0), (582.0, 516.0)];

fn window(c: &mut Canvas) {
    let frame = rect(202.0, 142.0, 598.0, 532.0, 14.0);
    let chart = rect(226.0, 168.0, 574.0, 508.0, 6.0);
    c.raised(&frame, MARBLE, 7.0, 7.0).solid(&chart, PARCHMENT.toned(-0.22), 0.0);
    let coast =
        |p: Vec2| (p - vec2(385.0, 325.0)).length() * 0.55 - 62.0 + 58.0 * clouds(p * 0.016 + 3.0);
    let land = Shape::new(chart.min, chart.max, coast);
    c.glow(&chart.clone().minus(land.clone()), Vec3::new(0.2, 0.42, 0.45), 1.0, 0.35);
    for (out, alpha) in [(5.0, 0.3), (11.0, 0.16)] {
        c.glow(
            &land.clone().grown(out).outline(0.7).within(chart.clone()),
            Vec3::new(0.1, 0.2, 0.25),
            0.6,
            alpha,
        );
    }
    c.solid(&land.clone().within(chart.clone()), PARCHMENT.toned(0.15), 3.0);
    c.glow(&land.outline(1.2).within(chart.clone()), Vec3::new(0.25, 0.14, 0.05), 0.6, 0.9);
    let grid = (0..13 * 13).map(|i| {
        vec2(
            256.0 + (i % 13) as f32 * 21.0 + (i / 13 % 2) as f32 * 10.0,
            220.0 + (i / 13) as f32 * 17.0,
        )
    });
    for peak in grid.filter(|&p| coast(p) < -26.0 && clouds(p * 0.04) > -0.1) {
        let hill = diamond(peak.x, peak.y, 10.0, 13.0).within(rect(
            peak.x - 12.0,
            peak.y - 14.0,
            peak.x + 12.0,
            peak.y,
            0.0,
        ));
        c.solid(&hill, PARCHMENT.toned(-0.4), 5.0);
    }
    c.solid(&circle(528.0, 462.0, 21.0).outline(1.5), OAK, 0.0);
    c.solid(&diamond(528.0, 462.0, 6.0, 33.0).plus(diamond(528.0, 462.0, 33.0, 6.0)), COPPER, 5.0);
    c.raised(&chart.outline(5.0), BRASS, 2.5, 3.0);
    for (x, y) in STUDS {
        c.raised(&diamond(x, y, 15.0, 15.0), BRASS, 3.0, 2.0).solid(&circle(x, y, 5.0), RUBY, 5.0);
    }
}

pub fn atlases() -> Vec<Painter> {
    vec![painter("loadmap", || Atlas::of(WINDOW, window))]
}

pub fn part() -> Part {
    let mut part = Part::new("loadmap", Version(2, 3), &["loadmap", "heromenu", "shadows"]);
    let frame = Outline::rounded(202.0, 142.0, 598.0, 532.0, 14.0);
    let studs = STUDS.map(|(x, y)| Solid::relief(&Outline::diamond(x, y, 15.0, 15.0), 4.0, 4.0));
    let window = [Solid::skirt(&frame, 11.0).raised(-12.0), Solid::slab(&frame, 12.0, 7.0)];
    part.add(0, ROOT, WINDOW, window.into_iter().chain(studs).collect());
    for (name, x) in [("LoadGamePieces01", 240.0), ("LoadGamePieces02", 560.0)] {
        let pole = part.bone(name, ROOT, vec2(x, 300.0));
        let solid = Solid::pole(vec2(0.0, -20.0), vec2(0.0, 548.0), 6.5)
            .with(Solid::ball(vec2(0.0, 553.0), 11.5));
        part.add(
            1,
            pole,
            POLE,
            solid.scaled(Vec3::new(1.0, 0.8, 1.0)).raised(-20.0).at(vec2(x, 104.0)),
        );
    }
    part.add(2, ROOT, SHADOW, shadow(vec2(408.0, 350.0), vec2(500.0, 480.0), -32.0));
    part.bind(0.4, |_| ());
    let lowered = |share: f32, moves: &mut [Move]| moves[ROOT].shift.y = -715.0 * (1.0 - share);
    part.clip("down", PANEL, |t, moves| lowered(fall(t, 0.0, 1.0), moves));
    part.clip("up", PANEL, |t, moves| lowered(1.0 - ease(t, 0.0, 1.0), moves));
    part.clip("down2", PANEL, |t, moves| lowered(ease(t, 0.0, 1.0), moves));
    part.clip("up2", PANEL, |t, moves| lowered(fall(1.0 - t, 0.0, 1.0), moves));
    part
}
