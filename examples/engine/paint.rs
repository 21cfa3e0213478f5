//! What a graphics card would do: textured, blended triangles.

use std::path::Path;

use anyhow::Result;
use glam::{IVec2, Mat2, Mat3, UVec2, Vec2, Vec3, Vec4};
use image::{Rgba, RgbaImage};

use super::bundle::{Draw, Projection, Render, TextureFiles};
use super::card::{Card, Mips};

#[derive(Clone, Copy)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// Its mip levels, largest first.
pub struct Texture(Vec<RgbaImage>);

#[derive(Clone, Copy)]
struct Sample {
    colour: Rgba<u8>,
    depth: f32,
}

#[derive(Clone)]
pub struct Canvas<'a> {
    /// Those of one pixel lie together.
    samples: Vec<Sample>,
    card: &'a Card,
    render: &'a Render,
    projection: &'a Projection,
}

pub fn faces_the_viewer([a, b, c]: &[Corner; 3]) -> bool {
    (b.position - a.position).cross(c.position - a.position).z > 1e-6
}

fn colour(pixel: &Rgba<u8>) -> Vec4 {
    Vec4::from(pixel.0.map(f32::from))
}

fn pixel(colour: Vec4) -> Rgba<u8> {
    Rgba((colour + 0.5).to_array().map(|channel| channel as u8))
}

fn size_of(picture: &RgbaImage) -> Vec2 {
    Vec2::new(picture.width() as f32, picture.height() as f32)
}

impl Texture {
    pub fn load(folder: &Path, files: &TextureFiles) -> Result<Self> {
        let level = |file| Ok(image::open(folder.join(file))?.into_rgba8());
        [&files.file].into_iter().chain(&files.mips).map(level).collect::<Result<_>>().map(Self)
    }

    fn bilinear(&self, level: usize, uv: Vec2) -> Vec4 {
        let level = &self.0[level.min(self.0.len() - 1)];
        let place = uv * size_of(level) - 0.5;
        let texel = |x, y| {
            let at =
                (place.floor().as_ivec2() + IVec2::new(x, y)).rem_euclid(size_of(level).as_ivec2());
            colour(level.get_pixel(at.x as u32, at.y as u32))
        };
        let share = place - place.floor();
        let row = |y| texel(0, y).lerp(texel(1, y), share.x);
        row(0).lerp(row(1), share.y)
    }

    fn filtered(&self, mips: Mips, mip: f32, uv: Vec2) -> Vec4 {
        let level = mip as usize;
        match mips {
            Mips::Blended => {
                self.bilinear(level, uv).lerp(self.bilinear(level + 1, uv), mip.fract())
            }
            Mips::Nearest => self.bilinear(mip.round() as usize, uv),
            Mips::None => self.bilinear(0, uv),
        }
    }
}

impl<'a> Canvas<'a> {
    pub fn new(render: &'a Render, projection: &'a Projection, card: &'a Card) -> Self {
        let [width, height] = render.size;
        let blank = Sample { colour: Rgba(render.background), depth: f32::MIN };
        let samples = vec![blank; (width * height) as usize * card.samples().len()];
        Self { samples, render, projection, card }
    }

    pub fn paint(&mut self, corners: [Corner; 3], texture: &Texture, draw: &Draw) {
        let card = self.card;
        let size = UVec2::from(self.render.size).as_vec2();
        let [a, b, c] =
            corners.map(|corner| self.projection.project(corner.position, size) + card.shift);
        // Y points down here, so counter-clockwise is negative.
        let area = (b - a).perp_dot(c - a);
        if area == 0.0 || (area > 0.0 && self.render.cull == "back") {
            return;
        }
        let to_shares = Mat2::from_cols(b - a, c - a).inverse();
        let shares_at = |offset: Vec2| {
            let shares = to_shares * offset;
            Vec3::new(1.0 - shares.x - shares.y, shares.x, shares.y)
        };
        let [uv_a, uv_b, uv_c] = corners.map(|corner| corner.uv);
        let to_uv = Mat2::from_cols(uv_b - uv_a, uv_c - uv_a) * to_shares;
        let texels = |step: Vec2| (step * size_of(&texture.0[0])).length();
        let mip = texels(to_uv.x_axis).max(texels(to_uv.y_axis)).max(1.0).log2();
        let depths = Vec3::from(corners.map(|corner| corner.position.z));
        let lights = draw.part.as_ref().and_then(|part| card.lights.get(part));
        let shades = lights.map(|lights| {
            let [a, b, c] = corners.map(|corner| lights.shade(corner.position, corner.normal));
            Mat3::from_cols(a, b, c)
        });
        let colour_at = |offset: Vec2| {
            let texel = texture.filtered(card.mips, mip, uv_a + to_uv * offset);
            let texel = if draw.solid { texel.with_w(255.0) } else { texel };
            let shade = shades.map_or(Vec3::ONE, |shades| shades * shares_at(offset));
            texel * draw.tint * shade.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0)
        };
        let (min, max) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).ceil().min(size).as_uvec2());
        for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
            // A hair off the centre, so that a shared edge belongs to just one of its triangles.
            let offset = Vec2::new(x as f32 + 0.5013, y as f32 + 0.4993) - a;
            let first = (y * self.render.size[0] + x) as usize * card.samples().len();
            let mut colour = None;
            for (index, &sample) in card.samples().iter().enumerate() {
                let shares = shares_at(offset + sample);
                if shares.min_element() >= 0.0 {
                    let colour = *colour.get_or_insert_with(|| colour_at(offset));
                    self.blend(first + index, shares.dot(depths), colour);
                }
            }
        }
    }

    fn blend(&mut self, index: usize, depth: f32, over: Vec4) {
        let sample = &mut self.samples[index];
        let is_behind = self.render.depth_test && depth < sample.depth - 1e-6;
        if over.w / 255.0 >= self.render.alpha_test && !is_behind {
            sample.depth = depth;
            sample.colour = pixel(colour(&sample.colour).lerp(over, over.w / 255.0).with_w(255.0));
        }
    }

    pub fn picture(&self) -> RgbaImage {
        let [width, height] = self.render.size;
        let count = self.card.samples().len();
        RgbaImage::from_fn(width, height, |x, y| {
            let samples = &self.samples[(y * width + x) as usize * count..][..count];
            pixel(samples.iter().map(|sample| colour(&sample.colour)).sum::<Vec4>() / count as f32)
        })
    }
}
