//! The figure's textures. Each sprite wraps once around a turned shape, with its front in the middle.

use crate::demo::paint::material::{
    BRASS, COPPER, ENAMEL, IRON, LEATHER, Material, PARCHMENT, RUBY, SILVER,
};
use crate::demo::paint::shape::{circle, gear, rect, rod, slab};
use crate::demo::paint::{Atlas, Canvas, Sprite};
use crate::formats::texture::Texture;
use glam::{Vec2, Vec3, vec2};

const ATLAS: [u32; 2] = [256, 256];
pub const BARREL: Sprite = Sprite::centred(ATLAS, [0, 0, 256, 112], 256.0, 112.0);
pub const HEAD: Sprite = Sprite::centred(ATLAS, [0, 112, 256, 96], 256.0, 96.0);
pub const FITTING: Sprite = Sprite::centred(ATLAS, [0, 208, 128, 48], 128.0, 48.0);
pub const KEY: Sprite = Sprite::centred(ATLAS, [128, 208, 128, 48], 128.0, 48.0);
pub const HOSE: Sprite = Sprite::centred([32, 128], [0, 0, 32, 128], 32.0, 128.0);

fn plate(c: &mut Canvas, metal: Material) {
    c.solid(&slab(300.0, 160.0, 0.0), metal, 0.0);
}

fn riveted_band(c: &mut Canvas, y: f32, metal: Material) {
    c.raised(&rect(-140.0, y - 5.0, 140.0, y + 5.0, 0.0), IRON.toned(0.25), 2.0, 1.5);
    for rivet in -6..6 {
        c.rivet((rivet as f32 + 0.5) * 256.0 / 12.0, y, 2.6, metal);
    }
}

fn barrel(c: &mut Canvas, metal: Material) {
    plate(c, metal);
    for y in [-36.0, 38.0] {
        riveted_band(c, y, metal);
    }
    let dial = circle(0.0, 0.0, 23.0);
    c.raised(&circle(0.0, 0.0, 27.0), COPPER, 3.0, 2.0).sunk(&dial, PARCHMENT, 2.0);
    for hour in 0..12 {
        let way = Vec2::from_angle(hour as f32 * std::f32::consts::TAU / 12.0);
        c.solid(&rod(way * 17.0, way * 20.0, 0.9), IRON.toned(-0.4), 0.0);
    }
    for hand in [vec2(-9.0, -7.0), vec2(13.0, -11.0)] {
        c.solid(&rod(Vec2::ZERO, hand, 1.3), IRON.toned(-0.4), 0.5);
    }
    c.rivet(0.0, 0.0, 3.0, RUBY);
    for x in [-92.0, 92.0] {
        c.raised(&gear(vec2(x, 0.0), 16.0, 9, 0), COPPER, 1.5, 1.5).rivet(x, 0.0, 4.0, IRON);
    }
}

fn head(c: &mut Canvas, metal: Material) {
    plate(c, metal);
    riveted_band(c, -24.0, metal);
    for x in [-19.0, 19.0] {
        c.raised(&circle(x, -2.0, 13.0), IRON.toned(0.2), 2.5, 1.5).solid(
            &circle(x, -2.0, 9.5),
            ENAMEL.toned(0.5),
            9.0,
        );
        c.glow(&circle(x, -2.0, 3.0), Vec3::new(0.7, 1.0, 1.0), 4.0, 1.0);
    }
    for slot in -2..=2 {
        let x = slot as f32 * 8.0;
        c.sunk(&rect(x - 2.0, 16.0, x + 2.0, 27.0, 1.5), IRON.toned(-0.6), 1.0);
    }
}

fn hose(c: &mut Canvas) {
    plate(c, LEATHER);
    for rib in -8..=8 {
        let y = rib as f32 * 8.0;
        c.solid(&rect(-24.0, y - 3.2, 24.0, y + 3.2, 0.0), IRON.toned(0.45), 3.0);
    }
}

pub fn all() -> [(&'static str, Texture); 4] {
    let armour = |metal: Material| {
        Atlas::of(BARREL, |c| barrel(c, metal))
            .with(HEAD, |c| head(c, metal))
            .with(FITTING, |c| {
                plate(c, metal);
                riveted_band(c, 0.0, metal);
            })
            .with(KEY, |c| plate(c, COPPER.toned(0.2)))
    };
    [
        ("b_c_demo_cw-brass", armour(BRASS.toned(0.15))),
        ("b_c_demo_cw-silver", armour(SILVER)),
        ("b_a_hlmt_demo", armour(COPPER)),
        ("b_c_demo_cw-hose", Atlas::of(HOSE, hose)),
    ]
    .map(|(name, atlas)| (name, atlas.texture(Vec3::ONE, true)))
}
