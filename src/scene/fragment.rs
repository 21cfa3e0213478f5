//! What becomes of one fragment. The rules stand here and in `render`'s shader, and nowhere else;
//! a test holds the two together.

use super::draw::{Blend, Material, Wrap};
use crate::content::texture_layers::{Argument, Combiner, Operation, TextureLayer};
use crate::formats::picture::Rgba;
use crate::formats::texture::{Level, Texture};
use glam::{Vec2, Vec3, Vec4};

/// Below this alpha a fragment is discarded.
pub const ALPHA_TEST: f32 = 0.02;
/// Depths this near are a tie, which the later draw wins.
const TIE: f32 = 1e-6;

/// The first test that a fragment fails, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Culled,
    Clipped,
    Clear,
    Behind,
    Lands,
}

// These two are spelt out, since a debug build calls a function for each channel of `map`.
#[inline]
pub fn widen([red, green, blue, alpha]: Rgba) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), alpha.into())
}

#[inline]
pub fn narrow(colour: Vec4) -> Rgba {
    let colour = colour + 0.5;
    [colour.x as u8, colour.y as u8, colour.z as u8, colour.w as u8]
}

/// Straight alpha over an opaque picture. `colour` runs from 0 to 255.
#[inline]
pub fn blend(under: Rgba, colour: Vec4) -> Rgba {
    narrow(widen(under).lerp(colour, colour.w / 255.0).with_w(255.0))
}

/// [`blend`] from the top down, for asking how much of a pixel each fragment gives.
#[derive(Clone, Copy)]
pub struct Transmittance(f32);

impl Transmittance {
    pub const CLEAR: Self = Self(1.0);

    /// Lays a fragment under those so far, and gives its share of the pixel.
    #[inline]
    pub fn take(&mut self, alpha: f32) -> f32 {
        let share = self.0 * alpha;
        self.0 -= share;
        share
    }

    /// The share of whatever lies under them all.
    pub fn left(self) -> f32 {
        self.0
    }

    /// Nothing further down could change a level.
    #[inline]
    pub fn is_opaque(self) -> bool {
        self.0 < 0.004
    }
}

fn bilinear(level: &Level, uv: Vec2, wraps: [Wrap; 2]) -> Vec4 {
    let axis = |coordinate: f32, size: u32, wrap: Wrap| {
        let position = coordinate * size as f32 - 0.5;
        let position = match wrap {
            Wrap::Repeat => position.clamp(-1e9, 1e9),
            Wrap::Clamp => position.clamp(0.0, size as f32 - 1.0),
        };
        let whole = position as i32 - i32::from(position < 0.0);
        let first =
            if (whole as u32) < size { whole as u32 } else { whole.rem_euclid(size as i32) as u32 };
        let second = if first + 1 == size { 0 } else { first + 1 };
        (first as usize, second as usize, position - whole as f32)
    };
    let (x0, x1, across) = axis(uv.x, level.width, wraps[0]);
    let (y0, y1, up) = axis(uv.y, level.height, wraps[1]);
    let row = |y: usize| {
        let texels = &level.texels[y * level.width as usize..];
        widen(texels[x0]).lerp(widen(texels[x1]), across)
    };
    row(y0).lerp(row(y1), up)
}

/// The filtered texel, 0 to 255. `mip` is from 0 to the texture's last level.
#[inline]
pub fn texel(texture: &Texture, wraps: [Wrap; 2], uv: Vec2, mip: f32) -> Vec4 {
    let levels = &texture.levels;
    let level = mip as usize;
    let sharper = bilinear(&levels[level], uv, wraps);
    let toward_next = mip - level as f32;
    if toward_next > 0.004 {
        sharper.lerp(bilinear(&levels[level + 1], uv, wraps), toward_next)
    } else {
        sharper
    }
}

#[inline]
pub fn colour(material: &Material, texel: Vec4, shade: Vec3) -> Vec4 {
    let texel = if material.blend == Blend::Solid { texel.with_w(255.0) } else { texel };
    texel * shade.extend(1.0) * material.tint
}

/// All from 0 to 1.
fn combine(combiner: Combiner, texel: Vec4, diffuse: Vec4, current: Vec4) -> Vec4 {
    let [a, b] = combiner.arguments.map(|argument| match argument {
        Argument::Texture => texel,
        Argument::Diffuse => diffuse,
        Argument::Current => current,
    });
    match combiner.operation {
        Operation::First => a,
        Operation::Second => b,
        Operation::Disable => current,
        Operation::Modulate => a * b,
        Operation::Modulate2x => 2.0 * a * b,
        Operation::BlendByCurrentAlpha => b.lerp(a, current.w),
        Operation::BlendByTextureAlpha => b.lerp(a, texel.w),
    }
}

/// As [`colour`], from a texel of each of the material's layers.
pub fn layered_colour(
    material: &Material,
    texels: impl Iterator<Item = Vec4>,
    shade: Vec3,
) -> Vec4 {
    let diffuse = shade.extend(1.0);
    let over = |current: Vec4, (layer, texel): (&TextureLayer, Vec4)| {
        let by = |combiner| combine(combiner, texel / 255.0, diffuse, current);
        by(layer.colour).with_w(by(layer.alpha).w).min(Vec4::ONE)
    };
    colour(material, material.layers.iter().zip(texels).fold(diffuse, over) * 255.0, Vec3::ONE)
}

#[inline]
pub fn is_behind(depth: f32, nearest: f32) -> bool {
    depth < nearest - TIE
}

/// The alpha test and the depth test. `nearest` is the pixel's depth so far, larger being nearer.
#[inline]
pub fn test(material: &Material, colour: Vec4, depth: f32, nearest: f32) -> Fate {
    if colour.w / 255.0 < ALPHA_TEST {
        Fate::Clear
    } else if material.depth && is_behind(depth, nearest) {
        Fate::Behind
    } else {
        Fate::Lands
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stacking_from_the_top_gives_what_blending_from_the_bottom_does() {
        let background = [10, 20, 30, 255];
        let layers = [[200, 0, 0, 102], [0, 100, 250, 51]].map(widen);
        let mut through = Transmittance::CLEAR;
        let shares: Vec4 =
            layers.iter().rev().map(|&layer| layer * through.take(layer.w / 255.0)).sum();
        let stacked = shares + widen(background) * through.left();
        assert_eq!(narrow(stacked)[..3], layers.into_iter().fold(background, blend)[..3]);
    }
}
