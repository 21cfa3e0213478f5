//! A small painter of bevelled shapes. It works in interface pixels, Y down.

pub mod font;
pub mod material;
pub mod shape;

use crate::formats::texture::{Level, Texture};
use crate::units::{TopDownUv, Uv};
use glam::{UVec2, Vec2, Vec3, Vec4, vec2};
use material::Material;
use shape::Shape;

/// Toward the light: up, left and at the viewer.
const LIGHT: Vec3 = Vec3::new(-0.42, -0.66, 0.62);

/// Adding this leaves no room for a fraction, so the sum's low bits are the nearest whole number.
/// Unlike a cast, that works on four numbers at once.
const ROUNDER: f32 = (3 << 22) as f32;

/// A piece of an atlas, and the area that it stands for.
#[derive(Clone, Copy)]
pub struct Sprite {
    atlas: [u32; 2],
    /// Left, top, width, height.
    texels: [u32; 4],
    /// Left, top, right, bottom.
    pub area: [f32; 4],
}

impl Sprite {
    pub const fn new(atlas: [u32; 2], texels: [u32; 4], area: [f32; 4]) -> Self {
        Self { atlas, texels, area }
    }

    /// With its area centred on the origin.
    pub const fn centred(atlas: [u32; 2], texels: [u32; 4], width: f32, height: f32) -> Self {
        Self::new(atlas, texels, [-width / 2.0, -height / 2.0, width / 2.0, height / 2.0])
    }

    /// The UV of a point of its area, or of the nearest one.
    pub fn uv(&self, point: Vec2) -> Uv {
        let [left, top, right, bottom] = self.area;
        let place = (point - vec2(left, top)) / vec2(right - left, bottom - top);
        self.at(place.clamp(Vec2::ZERO, Vec2::ONE)).1
    }

    /// The point and UV at a place within the sprite, from (0, 0) top left to (1, 1).
    pub fn at(&self, place: Vec2) -> (Vec2, Uv) {
        let [left, top, right, bottom] = self.area;
        let [x, y, width, height] = self.texels.map(|n| n as f32);
        // Half a texel in, so that filtering never reaches a neighbour.
        let texel = vec2(x, y) + 0.5 + place * (vec2(width, height) - 1.0);
        let uv = TopDownUv(texel / UVec2::from(self.atlas).as_vec2()).bottom_up();
        (vec2(left, top) + place * vec2(right - left, bottom - top), uv)
    }
}

/// Premultiplied, top row first.
pub struct Atlas {
    size: [u32; 2],
    texels: Vec<Vec4>,
}

pub struct Canvas<'a> {
    atlas: &'a mut Atlas,
    sprite: Sprite,
}

impl Atlas {
    /// The atlas that `sprite` lies in, with that sprite painted.
    pub fn of(sprite: Sprite, paint: impl FnOnce(&mut Canvas)) -> Self {
        let size = sprite.atlas;
        Self { size, texels: vec![Vec4::ZERO; (size[0] * size[1]) as usize] }.with(sprite, paint)
    }

    pub fn with(mut self, sprite: Sprite, paint: impl FnOnce(&mut Canvas)) -> Self {
        paint(&mut Canvas { atlas: &mut self, sprite });
        self
    }

    fn halved(&self) -> Self {
        let [width, height] = self.size.map(|side| side as usize / 2);
        let average = |index: usize| {
            let first = index / width * 4 * width + index % width * 2;
            [0, 1, 2 * width, 2 * width + 1]
                .map(|step| self.texels[first + step])
                .iter()
                .sum::<Vec4>()
                / 4.0
        };
        Self {
            size: self.size.map(|side| side / 2),
            texels: (0..width * height).map(average).collect(),
        }
    }

    fn level(&self, gain: Vec3) -> Level {
        let gain = gain.extend(1.0) * 255.0;
        let straight = |texel: &Vec4| {
            if texel.w == 0.0 {
                return [0; 4];
            }
            let colour = (*texel / texel.w.max(1e-4)).with_w(texel.w) * gain;
            let rounded = colour.clamp(Vec4::ZERO, Vec4::splat(255.0)) + ROUNDER;
            rounded.to_array().map(|channel| channel.to_bits() as u8)
        };
        let [width, height] = self.size;
        let mut texels = Vec::with_capacity(self.texels.len());
        for row in self.texels.chunks(width as usize).rev() {
            texels.extend(row.iter().map(straight));
        }
        Level { width, height, texels }
    }

    /// With its colours scaled by `gain`.
    pub fn texture(&self, gain: Vec3, mips: bool) -> Texture {
        let mut levels = vec![self.level(gain)];
        if mips && self.size[0].min(self.size[1]) > 1 {
            levels.extend(self.halved().texture(gain, true).levels);
        }
        Texture::new("RAW", levels)
    }
}

fn ramp(value: f32) -> f32 {
    let t = value.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn over(texel: &mut Vec4, colour: Vec3, alpha: f32) {
    *texel = texel.lerp(colour.extend(1.0), alpha);
}

impl Canvas<'_> {
    /// Visits the texels near a shape with their point and the size of a texel.
    fn each(
        &mut self,
        shape: &Shape,
        margin: f32,
        mut menu_view: impl FnMut(&mut Vec4, Vec2, f32),
    ) {
        let [x0, y0, width, height] = self.sprite.texels;
        let origin = self.sprite.at(Vec2::ZERO).0;
        let last = UVec2::new(width, height) - 1;
        let step = (self.sprite.at(Vec2::ONE).0 - origin) / last.as_vec2();
        let from = ((shape.min - margin - origin) / step).floor().as_uvec2();
        let to = ((shape.max + margin - origin) / step).ceil().as_uvec2().min(last);
        for y in from.y..=to.y {
            for x in from.x..=to.x {
                let texel =
                    &mut self.atlas.texels[((y0 + y) * self.atlas.size[0] + x0 + x) as usize];
                menu_view(texel, origin + step * vec2(x as f32, y as f32), step.max_element());
            }
        }
    }

    /// A raised shape with a rounded edge `bevel` wide; a negative bevel sinks it.
    pub fn solid(&mut self, shape: &Shape, material: Material, bevel: f32) -> &mut Self {
        self.each(shape, 1.0, |texel, point, size| {
            let distance = shape.distance(point);
            if distance >= 0.5 * size {
                return;
            }
            if distance <= -bevel.abs() && distance <= -0.5 * size {
                return *texel = material.colour(point, 0.0);
            }
            let cover = (0.5 - distance / size).min(1.0);
            let tilt = (1.0 + distance / bevel.abs().max(1e-3)).min(0.97);
            let mut light = 0.0;
            if tilt > 0.0 && bevel != 0.0 {
                let slope = |step: Vec2| shape.distance(point + step * 0.3) - distance;
                let outward =
                    vec2(slope(Vec2::X), slope(Vec2::Y)).normalize_or_zero() * bevel.signum();
                light = (outward * tilt).extend((1.0 - tilt * tilt).sqrt()).dot(LIGHT) - LIGHT.z;
            }
            *texel = texel.lerp(material.colour(point, light), cover);
        });
        self
    }

    /// A soft-edged wash of one colour.
    pub fn glow(&mut self, shape: &Shape, colour: Vec3, blur: f32, alpha: f32) -> &mut Self {
        self.wash(shape, Vec2::ZERO, colour, blur, alpha)
    }

    fn wash(
        &mut self,
        shape: &Shape,
        shift: Vec2,
        colour: Vec3,
        blur: f32,
        alpha: f32,
    ) -> &mut Self {
        self.each(shape, blur + shift.length(), |texel, point, _| {
            let distance = shape.distance(point - shift);
            if distance < blur {
                over(texel, colour, alpha * ramp(0.5 - distance / (2.0 * blur)));
            }
        });
        self
    }

    /// A shape standing `height` above what is there, with its shadow.
    pub fn raised(
        &mut self,
        shape: &Shape,
        material: Material,
        bevel: f32,
        height: f32,
    ) -> &mut Self {
        self.wash(shape, vec2(0.35, 0.7) * height, Vec3::ZERO, height, 0.75)
            .solid(shape, material, bevel)
    }

    /// A well, darkened under its upper left rim.
    pub fn sunk(&mut self, shape: &Shape, material: Material, depth: f32) -> &mut Self {
        self.solid(shape, material, -1.5).rim_shadow(shape, depth)
    }

    fn rim_shadow(&mut self, shape: &Shape, depth: f32) -> &mut Self {
        self.each(shape, 1.0, |texel, point, size| {
            let inside = (0.5 - shape.distance(point) / size).clamp(0.0, 1.0);
            if inside > 0.0 {
                let near_rim = ramp(1.0 + shape.distance(point - vec2(0.25, 0.5) * depth) / depth);
                over(texel, Vec3::ZERO, 0.75 * inside * near_rim);
            }
        });
        self
    }

    /// A hole right through, keeping the shadow of its rim.
    pub fn pierce(&mut self, shape: &Shape, depth: f32) -> &mut Self {
        self.each(shape, 1.0, |texel, point, size| {
            *texel *= (0.5 + shape.distance(point) / size).clamp(0.0, 1.0)
        });
        self.rim_shadow(shape, depth)
    }

    /// Scales the brightness of everything painted so far.
    pub fn relight(&mut self, gain: impl Fn(Vec2) -> f32) -> &mut Self {
        let [left, top, right, bottom] = self.sprite.area;
        self.each(&shape::rect(left, top, right, bottom, 0.0), 1.0, |texel, point, _| {
            *texel *= Vec3::splat(gain(point)).extend(1.0);
        });
        self
    }

    pub fn rivet(&mut self, x: f32, y: f32, radius: f32, material: Material) -> &mut Self {
        self.raised(&shape::circle(x, y, radius), material, radius, radius * 0.5)
    }

    /// Gilt capitals centred on a point, narrowed if they would be wider than `width`.
    pub fn letter(&mut self, text: &str, centre: Vec2, height: f32, width: f32) -> &mut Self {
        let glyphs = font::lay_out(text, centre, height, width);
        for glyph in &glyphs {
            self.wash(
                &glyph.clone().grown(height * 0.05),
                vec2(0.4, 0.8),
                Vec3::new(0.05, 0.02, 0.0),
                1.1,
                0.95,
            );
        }
        for glyph in &glyphs {
            self.solid(glyph, material::GILT, height * 0.06);
        }
        self
    }
}
