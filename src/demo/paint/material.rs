//! Brass, wood and stone: a ramp of three colours, and a grain that moves along it.

use super::ROUNDER;
use glam::{Mat4, Vec2, Vec4, vec2, vec4};

#[derive(Clone, Copy)]
pub struct Material {
    /// Shadow, body and highlight.
    colours: [Vec4; 3],
    /// How strongly a slope catches the light.
    shine: f32,
    grain: fn(Vec2) -> f32,
    /// Varies the grain and the tone from one piece to the next.
    seed: f32,
    tone: f32,
}

const fn opaque(rgb: u32) -> Vec4 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    vec4(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0)
}

const fn material(rgb: [u32; 3], shine: f32, grain: fn(Vec2) -> f32) -> Material {
    let colours = [opaque(rgb[0]), opaque(rgb[1]), opaque(rgb[2])];
    Material { colours, shine, grain, seed: 0.0, tone: 0.0 }
}

pub const BRASS: Material = material([0x24_1404, 0xb0_8232, 0xff_f2be], 1.9, brushed);
pub const COPPER: Material = material([0x1c_0a04, 0x96_5430, 0xff_cfa0], 1.8, brushed);
pub const GILT: Material = material([0x7a_4c10, 0xf6_d888, 0xff_fff0], 1.0, |_| 0.0);
pub const IRON: Material = material([0x05_0608, 0x3a_3e46, 0xb0_b8c4], 1.5, brushed);
pub const SILVER: Material = material([0x14_181e, 0x9a_a4b0, 0xff_ffff], 1.8, brushed);
pub const OAK: Material = material([0x14_0903, 0x58_3218, 0xb0_7a44], 1.2, timber);
pub const UPRIGHT_OAK: Material =
    material([0x10_0803, 0x4e_3019, 0xa0_7242], 1.2, |p| timber(vec2(p.y, p.x)));
pub const STONE: Material = material([0x10_0f0e, 0x62_5c52, 0xc4_baa4], 1.15, rock);
pub const SLATE: Material = material([0x04_0608, 0x30_3a44, 0x86_98a6], 1.1, rock);
pub const MARBLE: Material = material([0x2e_3432, 0xb4_b6aa, 0xff_fff6], 1.1, veined);
pub const ENAMEL: Material =
    material([0x02_0610, 0x12_2c48, 0x5a_94c4], 1.2, |p| 0.25 * clouds(p * 0.05));
pub const LEATHER: Material = material([0x08_0202, 0x34_1210, 0x84_3c2c], 1.0, rock);
pub const RUBY: Material = material([0x1c_0002, 0xa0_141c, 0xff_c8b4], 2.2, |_| 0.0);
pub const PARCHMENT: Material =
    material([0x4a_3014, 0xcc_b07a, 0xfa_eec8], 0.8, |p| 0.3 * clouds(p * 0.03));

impl Material {
    pub fn piece(self, seed: i32) -> Self {
        Self { seed: seed as f32 * 37.7, tone: self.tone + 0.14 * hash(seed, 7), ..self }
    }

    pub fn toned(self, by: f32) -> Self {
        Self { tone: self.tone + by, ..self }
    }

    /// For what shows only through cracks.
    pub fn without_grain(self) -> Self {
        Self { grain: |_| 0.0, ..self }
    }

    /// `light` is 0 on a flat face.
    pub fn colour(&self, point: Vec2, light: f32) -> Vec4 {
        let slope = if light > 0.0 { light * 1.25 } else { light * 0.6 } * self.shine;
        let value = (slope + self.tone + (self.grain)(point + self.seed)).clamp(-1.0, 1.0);
        let [shadow, body, highlight] = self.colours;
        body + (body - shadow) * value.min(0.0) + (highlight - body) * value.max(0.0)
    }
}

/// From −1 to 1.
pub const fn hash(x: i32, y: i32) -> f32 {
    let mut n = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77);
    n = (n ^ n >> 15).wrapping_mul(0x2c1b_3c6d);
    n = (n ^ n >> 12).wrapping_mul(0x297a_2d39);
    (n >> 8) as f32 / (1 << 23) as f32 - 1.0
}

const CELLS: usize = 64;

/// The random heights at the four corners of each cell of a lattice that repeats.
static LATTICE: [Vec4; CELLS * CELLS] = {
    const fn height(x: usize, y: usize) -> f32 {
        hash((x % CELLS) as i32, (y % CELLS) as i32)
    }
    let mut cells = [Vec4::ZERO; CELLS * CELLS];
    let mut index = 0;
    while index < cells.len() {
        let (x, y) = (index % CELLS, index / CELLS);
        cells[index] = vec4(height(x, y), height(x + 1, y), height(x, y + 1), height(x + 1, y + 1));
        index += 1;
    }
    cells
};

/// Smooth noise at four points at once, which takes about as long as one.
fn noise(x: Vec4, y: Vec4) -> Vec4 {
    let split = |value: Vec4| {
        let whole = value + ROUNDER;
        let t = value - (whole - ROUNDER) + 0.5;
        (whole.to_array().map(|n| n.to_bits() as usize % CELLS), t * t * (3.0 - 2.0 * t))
    };
    let (columns, across) = split(x);
    let (rows, down) = split(y);
    let cell = |lane: usize| LATTICE[rows[lane] * CELLS + columns[lane]];
    let corners = Mat4::from_cols(cell(0), cell(1), cell(2), cell(3)).transpose();
    let mix = |from: Vec4, to: Vec4, t: Vec4| from + (to - from) * t;
    let top = mix(corners.x_axis, corners.y_axis, across);
    mix(top, mix(corners.z_axis, corners.w_axis, across), down)
}

/// Four octaves, with the second turned to hide the lattice.
fn octaves(p: Vec2, scales: Vec4, weights: Vec4) -> f32 {
    noise(vec4(p.x, -p.y, p.x, p.x) * scales, vec4(p.y, p.x, p.y, p.y) * scales).dot(weights)
}

pub fn clouds(p: Vec2) -> f32 {
    octaves(p, vec4(1.0, 2.3, 5.1, 0.0), vec4(0.6, 0.3, 0.15, 0.0))
}

fn brushed(p: Vec2) -> f32 {
    let streaks = noise(p.x * vec4(0.03, 0.15, 0.0, 0.0), p.y * vec4(0.05, 1.1, 0.0, 0.0));
    0.2 * streaks.x + 0.07 * streaks.y
}

fn timber(p: Vec2) -> f32 {
    let bent = p.y + 5.0 * noise(Vec4::splat(p.x * 0.012), Vec4::splat(p.y * 0.05)).x;
    let rings = noise(p.x * vec4(0.008, 0.04, 0.0, 0.0), bent * vec4(0.3, 1.2, 0.0, 0.0));
    0.26 * rings.x + 0.17 * rings.y
}

fn rock(p: Vec2) -> f32 {
    octaves(p, vec4(0.06, 0.138, 0.306, 0.9), vec4(0.144, 0.072, 0.036, 0.08))
}

fn veined(p: Vec2) -> f32 {
    let swirl = clouds(p * vec2(0.02, 0.03));
    0.1 + 0.2 * swirl - 0.45 * (1.0 - swirl.abs() * 12.0).max(0.0)
}
