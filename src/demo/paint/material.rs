//! Brass, wood and stone: a ramp of three colours, and a grain that moves along it.

use glam::{Vec2, Vec3, vec2};

#[derive(Clone, Copy)]
pub struct Material {
    /// Shadow, body and highlight, as 0xRRGGBB.
    colours: [u32; 3],
    /// How strongly a slope catches the light.
    shine: f32,
    grain: fn(Vec2) -> f32,
    /// Varies the grain and the tone from one piece to the next.
    seed: f32,
    tone: f32,
}

const fn material(colours: [u32; 3], shine: f32, grain: fn(Vec2) -> f32) -> Material {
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

    /// `light` is 0 on a flat face.
    pub fn colour(&self, point: Vec2, light: f32) -> Vec3 {
        let rgb = |index: usize| {
            let [_, red, green, blue] = self.colours[index].to_be_bytes();
            Vec3::new(red.into(), green.into(), blue.into()) / 255.0
        };
        let slope = if light > 0.0 { light * 1.25 } else { light * 0.6 } * self.shine;
        let value = (slope + self.tone + (self.grain)(point + self.seed)).clamp(-1.0, 1.0);
        rgb(1).lerp(rgb(if value < 0.0 { 0 } else { 2 }), value.abs())
    }
}

/// From −1 to 1.
pub fn hash(x: i32, y: i32) -> f32 {
    let mut n = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77);
    n = (n ^ n >> 15).wrapping_mul(0x2c1b_3c6d);
    n = (n ^ n >> 12).wrapping_mul(0x297a_2d39);
    (n >> 8) as f32 / (1 << 23) as f32 - 1.0
}

fn noise(point: Vec2) -> f32 {
    // Shifted to be positive, where truncating is flooring and much quicker.
    let point = point + 4096.0;
    let cell = point.as_ivec2();
    let t = point - cell.as_vec2();
    let t = t * t * (3.0 - 2.0 * t);
    let row = |y| hash(cell.x, y) * (1.0 - t.x) + hash(cell.x + 1, y) * t.x;
    row(cell.y) * (1.0 - t.y) + row(cell.y + 1) * t.y
}

pub fn clouds(point: Vec2) -> f32 {
    0.6 * noise(point) + 0.3 * noise(point.perp() * 2.3) + 0.15 * noise(point * 5.1)
}

fn brushed(p: Vec2) -> f32 {
    0.2 * noise(p * vec2(0.03, 0.05)) + 0.07 * noise(p * vec2(0.15, 1.1))
}

fn timber(p: Vec2) -> f32 {
    let bent = vec2(p.x, p.y + 5.0 * noise(p * vec2(0.012, 0.05)));
    0.26 * noise(bent * vec2(0.008, 0.3)) + 0.17 * noise(bent * vec2(0.04, 1.2))
}

fn rock(p: Vec2) -> f32 {
    0.24 * clouds(p * 0.06) + 0.08 * noise(p * 0.9)
}

fn veined(p: Vec2) -> f32 {
    let swirl = clouds(p * vec2(0.02, 0.03));
    0.1 + 0.2 * swirl - 0.45 * (1.0 - swirl.abs() * 12.0).max(0.0)
}
