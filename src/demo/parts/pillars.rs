//! The two gear pillars and the stone doors between them. The right door has the hero window.

use super::shadow;
use super::{Painter, SHADOW, masonry, painter, wheel};
use crate::demo::paint::material::{BRASS, COPPER, IRON, RUBY, SILVER, STONE, UPRIGHT_OAK};
use crate::demo::paint::shape::{Shape, arch, circle, diamond, polygon, rect, rod};
use crate::demo::paint::{Atlas, Canvas, Sprite};
use crate::demo::rigging::{LONG, Move, Part, ROOT, STILL, ease, fall, mix};
use crate::demo::solid::{Outline, Solid};
use crate::formats::Version;
use glam::{Vec2, vec2};

const LEFT: f32 = -1.0;
const RIGHT: f32 = 1.0;
const SOCKET_Y: f32 = 499.0;
const DOOR_THICKNESS: f32 = 18.0;

const COLUMN: Sprite = Sprite::new([256, 1024], [0, 0, 256, 1024], [-24.0, -10.0, 112.0, 610.0]);
const SHUTTER: Sprite = Sprite::new([1024, 512], [576, 0, 384, 512], [400.0, 65.0, 657.0, 462.0]);
const GREAT_GEAR: Sprite = Sprite::centred([512, 512], [256, 0, 256, 256], 176.0, 176.0);
const COPPER_GEAR: Sprite = Sprite::centred([512, 512], [0, 288, 192, 192], 112.0, 112.0);
const STEEL_GEAR: Sprite = Sprite::centred([512, 512], [288, 288, 160, 160], 72.0, 72.0);
const SOCKET_GEAR: Sprite = Sprite::centred([512, 512], [288, 32, 160, 160], 72.0, 72.0);
const PISTON: Sprite = Sprite::centred([512, 512], [16, 320, 192, 48], 88.0, 22.0);
const CYLINDER: Sprite = Sprite::centred([512, 512], [256, 320, 192, 88], 84.0, 38.0);

/// A place on one side, given by its distance from the middle of the screen.
fn on(side: f32, out: f32, y: f32) -> Vec2 {
    vec2(400.0 + side * out, y)
}

fn door_tile(side: f32, lower: bool) -> Sprite {
    let left = if side == LEFT { 80.0 } else { 400.0 };
    let top = if lower { 300.0 } else { -20.0 };
    let atlas = if side == RIGHT && !lower { [1024, 512] } else { [512, 512] };
    Sprite::new(atlas, [0, 0, 512, 512], [left, top, left + 320.0, top + 320.0])
}

fn window(side: f32) -> Shape {
    let middle = on(side, 132.0, 0.0).x;
    arch(middle - 116.0, 76.0, middle + 116.0, 452.0)
}

/// One of the thirteen wedges over the window.
fn voussoir(side: f32, index: i32) -> [Vec2; 4] {
    let ray = |step: i32, reach: f32| {
        on(side, 132.0, 192.0)
            + Vec2::from_angle((180.0 + step as f32 * 180.0 / 13.0).to_radians()) * reach
    };
    [ray(index, 112.0), ray(index, 143.0), ray(index + 1, 143.0), ray(index + 1, 112.0)]
}

/// The stone of a door that lies between two heights: its face, its blocks and bands, and its edges.
fn door_solid(side: f32, lower: bool) -> Solid {
    let tile = door_tile(side, lower);
    let [left, top, right, bottom] = tile.area;
    let x = |out: f32| on(side, out, 0.0).x;
    let raised = |[from, high, to, low]: [f32; 4], height: f32| {
        let high = high.max(top);
        let low = low.min(bottom);
        if low - high < 7.0 {
            return Solid::default();
        }
        Solid::relief(&Outline::rect(x(from), high, x(to), low), height, 3.0)
    };
    let quoins = (0..7).map(|row| {
        let high = 192.0 + row as f32 * 37.5;
        raised([250.0, high, if row % 2 == 0 { 284.0 } else { 272.0 }, high + 37.0], 3.0)
    });
    let bands = [
        [0.0, 14.0, 320.0, 30.0],
        [0.0, 452.0, 320.0, 466.0],
        [0.0, 531.0, 320.0, 538.0],
        [0.0, top, 9.0, bottom],
    ];
    let near = x(132.0) - 116.0;
    let far = x(132.0) + 116.0;
    let (hole, wedges) = if lower {
        (vec![vec2(far, top), vec2(far, 452.0), vec2(near, 452.0), vec2(near, top)], 0..0)
    } else {
        let round = (0..=10).map(|step| {
            on(side, 132.0, 192.0)
                + Vec2::from_angle((180.0 + 18.0 * step as f32).to_radians()) * 116.0
        });
        ([vec2(near, bottom)].into_iter().chain(round).chain([vec2(far, bottom)]).collect(), 0..13)
    };
    let wedges = wedges.map(|index| Solid::relief(&Outline::of(&voussoir(side, index)), 3.0, 3.5));
    let edges = Solid::reveal(&[vec2(left, top), vec2(left, bottom)], DOOR_THICKNESS)
        .with(Solid::reveal(&[vec2(right, bottom), vec2(right, top)], DOOR_THICKNESS));
    [edges, Solid::reveal(&hole, DOOR_THICKNESS), Solid::card(tile)]
        .into_iter()
        .chain(quoins)
        .chain(wedges)
        .chain(bands.map(|band| raised(band, 3.0)))
        .collect()
}

fn shutter_solid() -> Solid {
    let straps = [186.0, 390.0]
        .map(|y| Solid::relief(&Outline::rect(402.0, y - 10.0, 657.0, y + 10.0), 2.5, 2.5));
    let leaf = Solid::slab(&Outline::rect(400.0, 65.0, 657.0, 462.0), 10.0, 1.0);
    [leaf].into_iter().chain(straps).collect::<Solid>().raised(-22.0)
}

/// A recess for the gears, with a round shaft beside it. The shaft is nearer than the gears, which
/// are painted later, so the depth test shows in the picture.
fn column_solid() -> Solid {
    let block = |top, bottom| {
        Solid::plate(&Outline::rect(-24.0, top, 92.0, bottom), 22.0, 4.0).raised(30.0)
    };
    let capital = |y: f32| {
        Solid::plate(&Outline::rounded(-24.0, y - 17.0, 100.0, y + 17.0, 4.0), 30.0, 4.0)
            .raised(38.0)
    };
    let shaft = Solid::pole(vec2(81.0, 78.0), vec2(81.0, 522.0), 11.5).raised(24.0);
    let flank = Solid::reveal(&[vec2(92.0, 610.0), vec2(92.0, -10.0)], 34.0).raised(24.0);
    [
        flank,
        Solid::card(COLUMN).raised(8.0),
        shaft,
        block(-10.0, 78.0),
        block(522.0, 610.0),
        capital(40.0),
        capital(560.0),
    ]
    .into_iter()
    .collect()
}

fn door(c: &mut Canvas, side: f32, area: [f32; 4]) {
    masonry(c, area, vec2(64.0, 37.5), STONE.toned(-0.08));
    for index in 0..13 {
        let block = polygon(&voussoir(side, index));
        c.raised(&block.grown(-0.6), STONE.toned(0.25).piece(index), 3.5, 3.0);
    }
    for row in 0..7 {
        let top = 192.0 + row as f32 * 37.5;
        let reach = if row % 2 == 0 { 284.0 } else { 272.0 };
        let block =
            rect(on(side, 240.0, 0.0).x, top + 0.6, on(side, reach, 0.0).x, top + 37.0, 2.0);
        c.raised(&block, STONE.toned(0.25).piece(row + 20), 3.5, 3.0);
    }
    c.pierce(&window(side), 20.0).solid(&window(side).outline(5.0), BRASS, 2.5);

    let band = |top, bottom| rect(60.0, top, 740.0, bottom, 0.0);
    c.raised(&band(468.0, 532.0), IRON.toned(-0.15), 3.0, 4.0);
    c.raised(&band(452.0, 466.0), STONE.toned(0.3), 4.0, 4.0).raised(
        &band(531.0, 538.0),
        BRASS,
        3.0,
        3.0,
    );
    c.raised(&band(14.0, 30.0), IRON, 3.0, 4.0);
    for out in (0..9).map(|i| 26.0 + i as f32 * 34.0) {
        c.rivet(on(side, out, 0.0).x, 22.0, 3.0, BRASS);
    }
    let slot = rod(on(side, 110.0, SOCKET_Y), on(side, 262.0, SOCKET_Y), 15.0);
    c.sunk(&slot, IRON.toned(-0.6), 7.0);
    let socket = circle(on(side, 78.0, 0.0).x, SOCKET_Y, 37.0);
    c.raised(&socket.clone().grown(6.0), BRASS, 4.0, 4.0).sunk(&socket, IRON.toned(-0.7), 10.0);
    c.raised(&rect(400.0, -30.0, on(side, 9.0, 0.0).x, 630.0, 0.0), IRON, 2.5, 3.0);
    c.relight(|p| {
        let out = (p - vec2(400.0, 280.0)) / vec2(400.0, 380.0);
        (1.12 - 0.5 * out.length_squared()) * (1.0 - 0.55 * ease((p.x - 400.0).abs(), 280.0, 312.0))
    });
}

fn shutter(c: &mut Canvas) {
    c.solid(&rect(400.0, 65.0, 657.0, 462.0, 0.0), UPRIGHT_OAK.toned(-0.9).without_grain(), 0.0);
    for board in 0..8 {
        let left = 400.5 + board as f32 * 32.0;
        c.solid(
            &rect(left, 60.0, left + 31.0, 470.0, 1.0),
            UPRIGHT_OAK.toned(0.12).piece(board),
            2.5,
        );
    }
    for y in [186.0, 390.0] {
        c.raised(&rect(402.0, y - 10.0, 660.0, y + 10.0, 2.0), IRON, 2.5, 3.0);
        for board in 0..8 {
            _ = c.rivet(416.0 + board as f32 * 32.0, y, 3.6, BRASS);
        }
    }
    c.raised(&diamond(604.0, 276.0, 19.0, 25.0), IRON, 2.5, 3.0);
    c.raised(&circle(604.0, 294.0, 18.0).outline(5.5), BRASS, 2.7, 3.0)
        .rivet(604.0, 275.0, 6.0, BRASS);
}

fn column(c: &mut Canvas) {
    c.raised(&rect(-40.0, -30.0, 92.0, 630.0, 0.0), STONE.toned(-0.7).without_grain(), 0.0, 10.0);
    for drum in 0..8 {
        let top = -12.0 + drum as f32 * 78.0;
        c.solid(&rect(-40.0, top, 92.0, top + 77.0, 3.0), STONE.toned(0.1).piece(drum + 40), 4.5);
    }
    c.sunk(&rect(-40.0, 78.0, 70.0, 522.0, 12.0), IRON.toned(-0.55), 14.0);
    c.solid(&rect(-40.0, 78.0, 70.0, 522.0, 12.0).outline(4.0), BRASS, 2.0);
    for y in [40.0, 560.0] {
        c.raised(&rect(-40.0, y - 17.0, 100.0, y + 17.0, 4.0), BRASS.toned(-0.15), 5.0, 4.0);
        c.sunk(&rect(-40.0, y - 8.0, 90.0, y + 8.0, 3.0), IRON.toned(-0.2), 3.0);
        c.raised(&diamond(42.0, y, 17.0, 14.0), BRASS, 2.5, 2.0).solid(
            &diamond(42.0, y, 10.0, 8.0),
            RUBY,
            6.0,
        );
        c.rivet(10.0, y, 3.0, BRASS).rivet(76.0, y, 3.0, BRASS);
    }
    c.relight(|p| 0.68 + 0.32 * ease(p.x, -10.0, 80.0));
}

pub fn add_gears(atlas: Atlas) -> Atlas {
    atlas
        .with(GREAT_GEAR, |c| wheel(c, Vec2::ZERO, 82.0, 24, 6, BRASS.toned(-0.08)))
        .with(COPPER_GEAR, |c| wheel(c, Vec2::ZERO, 51.0, 15, 5, COPPER))
        .with(STEEL_GEAR, |c| wheel(c, Vec2::ZERO, 32.0, 11, 4, SILVER.toned(-0.3)))
}

pub fn add_socket_works(atlas: Atlas) -> Atlas {
    let atlas = atlas.with(SOCKET_GEAR, |c| wheel(c, Vec2::ZERO, 33.0, 14, 5, BRASS.toned(0.25)));
    let atlas = atlas.with(PISTON, |c| {
        c.solid(&rod(vec2(-38.0, 0.0), vec2(32.0, 0.0), 4.5), SILVER, 4.5).raised(
            &rect(26.0, -8.0, 40.0, 8.0, 3.0),
            BRASS,
            4.0,
            1.5,
        );
    });
    atlas.with(CYLINDER, |c| {
        c.raised(&rect(-36.0, -11.0, 36.0, 11.0, 4.0), COPPER, 10.0, 3.0);
        for x in [-32.0, 0.0, 32.0] {
            c.raised(&rect(x - 4.0, -14.0, x + 4.0, 14.0, 2.0), BRASS, 3.0, 2.0);
        }
    })
}

pub fn atlases() -> Vec<Painter> {
    let tile = |side, lower| {
        Atlas::of(door_tile(side, lower), |c| door(c, side, door_tile(side, lower).area))
    };
    vec![
        painter("doors-02", move || tile(RIGHT, false).with(SHUTTER, shutter)),
        painter("doors-01", move || tile(LEFT, false)),
        painter("doors-03", move || tile(LEFT, true)),
        painter("doors-04", move || tile(RIGHT, true)),
        painter("columns", || Atlas::of(COLUMN, column)),
    ]
}

/// The bones that every clip of a pillar moves.
struct Works {
    side: f32,
    door: usize,
    piston: usize,
    /// Each gear, and how many turns it makes for one of the great gear.
    gears: Vec<(usize, f32)>,
}

impl Works {
    /// Whole turns leave everything where it began.
    fn turn(&self, moves: &mut [Move], turns: f32) {
        for &(gear, ratio) in &self.gears {
            moves[gear].spin = 360.0 * turns * ratio * self.side;
        }
        moves[self.piston].shift.x =
            self.side * 11.0 * (1.0 - (turns * 3.0 * std::f32::consts::TAU).cos());
    }

    fn add_common_clips(&self, part: &mut Part) {
        part.clip("default", STILL, |_, _| ());
        part.clip("begin", STILL, |_, _| ());
        part.clip("flyin", LONG, |t, moves| {
            moves[self.door].shift.x =
                self.side * 200.0 * (ease(t, 0.0, 0.4) - fall(t, 0.45, 0.92));
            self.turn(moves, ease(t, 0.0, 1.0));
        });
    }
}

/// `gears` places the great, top, bottom and inner gear: out from the middle, and down.
fn pillar(part: &mut Part, side: f32, gears: [(f32, f32); 4]) -> Works {
    let door = part.bone("DoorBase", ROOT, on(side, 160.0, 300.0));
    if side == RIGHT {
        let shutter = part.bone("WindowDoor", door, vec2(402.0, 280.0));
        part.add(0, shutter, SHUTTER, shutter_solid());
    }
    for (subset, lower) in [(0, false), (1, true)] {
        part.add(subset, door, door_tile(side, lower), door_solid(side, lower));
    }
    for out in [492.0, 400.0] {
        part.add(2, ROOT, COLUMN, column_solid().facing(-side).at(on(side, out, 0.0)));
    }
    let kinds = [
        ("MAINGear", GREAT_GEAR, Solid::gear(82.0, 24, 9.0).raised(18.0), 1.0),
        ("TOPGear", COPPER_GEAR, Solid::gear(51.0, 15, 9.0).raised(19.0), -2.0),
        ("BOTGear", COPPER_GEAR, Solid::gear(51.0, 15, 9.0).raised(19.0), -2.0),
        ("BOTInnerGear", STEEL_GEAR, Solid::gear(32.0, 11, 7.0).raised(27.0), 3.0),
    ];
    let mut works = Works {
        side,
        door,
        piston: part.bone("PistonBase", door, on(side, 160.0, SOCKET_Y)),
        gears: Vec::new(),
    };
    for ((name, sprite, solid, ratio), (out, y)) in kinds.into_iter().zip(gears) {
        let bone = part.bone(name, ROOT, on(side, out, y));
        part.add(3, bone, sprite, solid.at(on(side, out, y)));
        works.gears.push((bone, ratio));
    }
    let in_slot = |solid: Solid, out| solid.raised(8.0).facing(-side).at(on(side, out, SOCKET_Y));
    let piston = Solid::lathe(
        Vec2::ZERO,
        Vec2::X,
        &[(-42.0, 4.8), (25.5, 4.8), (26.0, 8.0), (40.0, 8.0), (40.5, 0.0)],
        8,
    );
    part.add(4, works.piston, PISTON, in_slot(piston, 160.0));
    let hoops =
        [-32.0, 0.0, 32.0].map(|x| Solid::pole(vec2(x - 4.0, 0.0), vec2(x + 4.0, 0.0), 14.0));
    let barrel = Solid::lathe(
        Vec2::ZERO,
        Vec2::X,
        &[(-36.0, 0.0), (-35.5, 11.0), (35.5, 11.0), (36.0, 0.0)],
        8,
    );
    part.add(4, door, CYLINDER, in_slot([barrel].into_iter().chain(hoops).collect(), 226.0));
    let socket = part.bone("DoorGear", door, on(side, 78.0, SOCKET_Y));
    part.add(
        4,
        socket,
        SOCKET_GEAR,
        Solid::gear(33.0, 14, 8.0).raised(10.0).at(on(side, 78.0, SOCKET_Y)),
    );
    works.gears.push((socket, 3.0));
    part.add(5, door, SHADOW, shadow(on(side, 170.0, 290.0), vec2(330.0, 560.0), -40.0));
    part.bind(-0.35, |_| ());
    works.add_common_clips(part);
    works
}

pub fn left() -> Part {
    let slots = ["doors-01", "doors-03", "columns", "background-01", "background-02", "shadows"];
    let mut part = Part::new("leftside", Version(2, 3), &slots);
    let works =
        pillar(&mut part, LEFT, [(384.0, 296.0), (366.0, 174.0), (364.0, 418.0), (386.0, 488.0)]);
    part.clip("owin", LONG, |t, moves| works.turn(moves, ease(t, 0.0, 1.0)));
    part.clip("cwin", LONG, |t, moves| works.turn(moves, -ease(t, 0.0, 1.0)));
    part
}

pub fn right() -> Part {
    let slots = ["doors-02", "doors-04", "columns", "background-01", "background-02", "shadows"];
    let mut part = Part::new("rightside", Version(2, 2), &slots);
    let works =
        pillar(&mut part, RIGHT, [(386.0, 196.0), (364.0, 317.0), (378.0, 456.0), (396.0, 382.0)]);
    let shutter = works.door + 1;
    for (name, from, to) in [("close", 1.0, 0.0), ("open", 0.0, 1.0)] {
        part.clip(name, LONG, |t, moves| {
            moves[shutter].shift.x = 381.0 * mix(from, to, ease(t, 0.03, 0.9));
            works.turn(moves, mix(from, to, ease(t, 0.0, 1.0)));
        });
    }
    part
}
