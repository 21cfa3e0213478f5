//! The demo's 2D art: font sheets, and the pieces of its boxes, buttons and sliders.

use glam::{Vec2, Vec3, vec2};

use super::File;
use super::gas::section;
use super::paint::material::{BRASS, ENAMEL, GILT, IRON, OAK};
use super::paint::shape::{polygon, rect};
use super::paint::{Atlas, Canvas, Sprite, font};
use crate::formats::texture::{self, Texture};

/// The game's names, so that its own interface files find them, and the height of each one's bands.
pub const FONTS: [(&str, u32); 3] = [
    ("b_gui_fnt_12p_copperplate-light", 13),
    ("b_gui_fnt_14p_copperplate-light", 16),
    ("b_gui_fnt_20p_copperplate-light", 22),
];
const CODES: std::ops::Range<u8> = 32..123;
const SHEET: [u32; 2] = [256, 128];
const PIECE: u32 = 16;
/// Each state's name, and how it tints the art.
const STATES: [(&str, Vec3); 3] =
    [("up", Vec3::ONE), ("hov", Vec3::new(1.45, 1.4, 1.3)), ("down", Vec3::new(0.75, 0.62, 0.5))];

/// Lower case is small capitals.
fn font_sheet(band: u32) -> Texture {
    let mut corner = [0, 0];
    let mut markers = Vec::new();
    let whole = Sprite::new(
        SHEET,
        [0, 0, SHEET[0], SHEET[1]],
        [0.5, 0.5, SHEET[0] as f32 - 0.5, SHEET[1] as f32 - 0.5],
    );
    let sheet = Atlas::of(whole, |c| {
        for letter in CODES.map(char::from) {
            let height = (band as f32 * if letter.is_lowercase() { 0.6 } else { 0.76 }).round();
            let capital = letter.to_ascii_uppercase();
            let width = font::width(capital, height).ceil() as u32;
            if corner[0] + width >= SHEET[0] {
                corner = [0, corner[1] + band];
            }
            let baseline = (corner[1] + band - 2) as f32;
            let centre = vec2(corner[0] as f32 + width as f32 / 2.0, baseline - height / 2.0);
            for glyph in font::lay_out(&capital.to_string(), centre, height, f32::MAX) {
                c.solid(&glyph.grown(0.12), GILT.toned(0.6), 0.0);
            }
            markers.push([corner[0] + width, corner[1]]);
            corner[0] += width + 1;
        }
    });
    let mut texture = sheet.texture(Vec3::ONE, false);
    for [x, y] in markers {
        texture.levels[0].texels[((SHEET[1] - 1 - y) * SHEET[0] + x) as usize] = [255, 0, 255, 0];
    }
    texture
}

/// One square of a painting that is several squares large.
fn piece(column: u32, row: u32, paint: fn(&mut Canvas)) -> Atlas {
    let corner = vec2(column as f32, row as f32) * PIECE as f32;
    let (min, max) = (corner + 0.5, corner + PIECE as f32 - 0.5);
    Atlas::of(Sprite::new([PIECE; 2], [0, 0, PIECE, PIECE], [min.x, min.y, max.x, max.y]), paint)
}

fn panel(c: &mut Canvas) {
    let body = rect(1.5, 1.5, 46.5, 46.5, 5.0);
    c.glow(&body, Vec3::new(0.02, 0.04, 0.08), 0.5, 0.88).solid(
        &body.outline(2.6),
        BRASS.without_grain(),
        1.3,
    );
}

fn frame(c: &mut Canvas) {
    c.solid(&rect(3.0, 3.0, 45.0, 45.0, 2.0).outline(5.0), OAK.without_grain().toned(0.2), 2.0);
}

fn button(c: &mut Canvas) {
    let body = rect(1.0, 1.0, 47.0, 15.0, 4.0);
    c.solid(&body, OAK.without_grain(), 3.0).solid(&body.outline(1.4), BRASS.without_grain(), 0.7);
}

fn track(c: &mut Canvas) {
    c.solid(&rect(2.0, 5.0, 46.0, 11.0, 3.0), IRON.without_grain().toned(0.2), -2.0);
}

fn knob(c: &mut Canvas) {
    c.solid(&rect(3.0, 1.0, 13.0, 15.0, 3.0), BRASS, 3.0);
}

fn arrow(c: &mut Canvas, tip: Vec2) {
    let middle = Vec2::splat(8.0);
    c.solid(&rect(0.5, 0.5, 15.5, 15.5, 3.0), ENAMEL, 2.0);
    c.solid(
        &polygon(&[middle + tip, middle - tip + tip.perp() * 1.4, middle - tip - tip.perp() * 1.4]),
        GILT,
        1.0,
    );
}

/// By its key in the table of common art.
fn pieces() -> Vec<(String, Texture)> {
    let mut all = Vec::new();
    let mut add = |key: String, atlas: &Atlas, gain| all.push((key, atlas.texture(gain, false)));
    let grid = [
        ["top_left_corner", "top_side", "top_right_corner"],
        ["left_side", "fill", "right_side"],
        ["bottom_left_corner", "bottom_side", "bottom_right_corner"],
    ];
    for (names, row) in grid.into_iter().zip(0..) {
        for (name, column) in names.into_iter().zip(0..) {
            add(format!("cpbox_{name}"), &piece(column, row, panel), Vec3::ONE);
            if name != "fill" {
                add(
                    format!("cpbox_wide_{name}"),
                    &piece(column, row, panel),
                    Vec3::new(1.0, 0.9, 0.8),
                );
                add(format!("woodbox_{name}"), &piece(column, row, frame), Vec3::ONE);
            }
        }
    }
    for (name, column) in ["left", "center", "right"].into_iter().zip(0..) {
        add(format!("slider_track_{name}"), &piece(column, 0, track), Vec3::ONE);
        for (state, gain) in STATES {
            add(format!("button4_{name}_{state}"), &piece(column, 0, button), gain);
        }
    }
    for (state, gain) in STATES {
        add(format!("button_up_{state}"), &piece(0, 0, |c| arrow(c, vec2(0.0, -3.0))), gain);
        add(format!("button_down_{state}"), &piece(0, 0, |c| arrow(c, vec2(0.0, 3.0))), gain);
    }
    add("slider_track_button".into(), &piece(0, 0, knob), Vec3::ONE);
    for (key, colour) in [
        ("selection", [214, 170, 84, 255]),
        ("slider_background", [16, 18, 24, 255]),
        ("slider_button_up_top", [176, 130, 50, 255]),
        ("slider_button_up_bottom", [150, 108, 40, 255]),
    ] {
        all.push((key.into(), Texture::plain(colour)));
    }
    all
}

/// The textures, and the two tables that name them.
pub fn files() -> (Vec<File>, Vec<File>) {
    let pieces = pieces();
    let mut art = Vec::new();
    for (key, texture) in &pieces {
        art.push((format!("/art/bitmaps/gui/common/b_gui_cmn_{key}.raw"), texture::write(texture)));
    }
    for (name, band) in FONTS {
        art.push((format!("/art/bitmaps/gui/fonts/{name}.raw"), texture::write(&font_sheet(band))));
    }
    let common = section(
        "common_control_art",
        pieces.iter().map(|(key, _)| format!("{key} = b_gui_cmn_{key};")),
    );
    let font = |(name, band): (&str, u32)| {
        section(
            &format!("t:font,n:{name}"),
            [format!(
                "texture = {name};\nheight = {band};\nstartrange = {};\nendrange = {};",
                CODES.start, CODES.end
            )],
        )
    };
    let tables = [
        ("/ui/interfaces/common/common_control_art.gas", common),
        ("/ui/fonts/fonts.gas", FONTS.map(font).concat()),
    ];
    (art, tables.map(|(path, text)| super::gas::file(path.into(), &text)).into())
}
