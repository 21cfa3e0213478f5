//! Pictures as people see them: RGBA, top row first. Screenshots come in and PNGs go out.

use super::{FormatError, Result, fail, limits};
use image::{DynamicImage, ImageDecoder, ImageFormat};
use std::io::Cursor;

pub type Rgba = [u8; 4];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Rgba>,
}

/// Refuses sides that no picture or texture has, before anything is allocated.
pub fn check_size(width: u32, height: u32) -> Result<usize> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return fail(format!("its size is {width}×{height}"));
    }
    if width.max(height) > limits::IMAGE_SIDE || pixels > limits::IMAGE_PIXELS {
        let side = limits::IMAGE_SIDE;
        let area = limits::IMAGE_PIXELS >> 20;
        return fail(format!(
            "its size is {width}×{height}; the limit is {side} a side and {area} megapixels"
        ));
    }
    Ok(pixels as usize)
}

pub(super) fn flip_rows(pixels: &[Rgba], width: u32) -> Vec<Rgba> {
    pixels.rchunks(width.max(1) as usize).flatten().copied().collect()
}

pub(super) fn cause(error: impl std::fmt::Display) -> FormatError {
    FormatError(error.to_string())
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat> {
    match (image::guess_format(bytes), bytes) {
        // TGA has no signature: this is its colour map flag and its image type.
        (_, [_, 0, 2 | 3 | 10 | 11, ..] | [_, 1, 1 | 9, ..]) => Ok(ImageFormat::Tga),
        (Ok(format), _) if format.reading_enabled() => Ok(format),
        _ => fail("not a PNG, JPEG, BMP, WebP, GIF, TIFF or TGA picture"),
    }
}

/// Whether the end marker is reached. Segments are stepped over, since a thumbnail has one too.
fn jpeg_is_whole(mut rest: &[u8]) -> bool {
    loop {
        let step = match rest {
            [] => return false,
            [0xff, 0xd9, ..] => return true,
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([*high, *low]))
            }
            _ => 1,
        };
        rest = rest.get(step..).unwrap_or_default();
    }
}

impl Picture {
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> Rgba) -> Self {
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        Self { width, height, pixels: places.map(|(x, y)| pixel(x, y)).collect() }
    }

    pub fn from_bottom_up(width: u32, height: u32, pixels: &[Rgba]) -> Self {
        Self { width, height, pixels: flip_rows(pixels, width) }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.width, self.height]
    }

    pub fn at(&self, x: u32, y: u32) -> Rgba {
        self.pixels[(y * self.width + x) as usize]
    }

    /// Copies a rect from a picture of the same size.
    pub fn take_from(&mut self, other: &Self, [left, top, right, bottom]: [u32; 4]) {
        for y in top..bottom {
            let row = (y * self.width + left) as usize..(y * self.width + right) as usize;
            self.pixels[row.clone()].copy_from_slice(&other.pixels[row]);
        }
    }

    /// Draws a rect one pixel wide, as far as it lies in the picture.
    pub fn outline(&mut self, [left, top, right, bottom]: [u32; 4], colour: Rgba) {
        let right = right.min(self.width.saturating_sub(1));
        let bottom = bottom.min(self.height.saturating_sub(1));
        let across = (left..=right).flat_map(|x| [(x, top), (x, bottom)]);
        for (x, y) in across.chain((top..=bottom).flat_map(|y| [(left, y), (right, y)])) {
            if x < self.width && y < self.height {
                self.pixels[(y * self.width + x) as usize] = colour;
            }
        }
    }

    /// Reads a screenshot upright, whatever its file is called.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Ok(decode(bytes)?.0.into())
    }

    pub fn png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut writer = encoder(&mut bytes, self.size()).write_header().map_err(cause)?;
        writer.write_image_data(self.pixels.as_flattened()).map_err(cause)?;
        writer.finish().map_err(cause)?;
        Ok(bytes)
    }
}

impl From<DynamicImage> for Picture {
    fn from(image: DynamicImage) -> Self {
        let image = image.into_rgba8();
        Self { width: image.width(), height: image.height(), pixels: image.as_chunks().0.to_vec() }
    }
}

/// Upright, with its colour profile.
pub(super) fn decode(bytes: &[u8]) -> Result<(DynamicImage, ImageFormat, Option<Vec<u8>>)> {
    let format = format_of(bytes)?;
    // The decoder would fill the rest with grey, which a comparison then blames on the menu.
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return fail("cut short: the JPEG ends before its picture does");
    }
    let reader = image::ImageReader::with_format(Cursor::new(bytes), format);
    let mut decoder = reader.into_decoder().map_err(cause)?;
    let (width, height) = decoder.dimensions();
    // One bit a pixel, deflated as far as deflate goes, is the least that any but WebP needs.
    let least_bytes = check_size(width, height)? as u64 / 8 / limits::EXPANSION;
    if format != ImageFormat::WebP && least_bytes > bytes.len() as u64 {
        return fail(format!("cut short: {} bytes cannot hold {width}×{height}", bytes.len()));
    }
    let orientation = decoder.orientation().map_err(cause)?;
    let profile = decoder.icc_profile().map_err(cause)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(cause)?;
    image.apply_orientation(orientation);
    Ok((image, format, profile))
}

fn encoder(bytes: &mut Vec<u8>, [width, height]: [u32; 2]) -> png::Encoder<'_, &mut Vec<u8>> {
    let mut encoder = png::Encoder::new(bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder
}

/// A looping animated PNG of `count` frames, asked for one at a time.
pub fn animated_png<E: From<FormatError>>(
    size: [u32; 2],
    count: u32,
    frames_per_second: u16,
    mut frame: impl FnMut(u32) -> std::result::Result<Picture, E>,
) -> std::result::Result<Vec<u8>, E> {
    // The frames are made on this thread, which may hold OpenGL, while another compresses them.
    std::thread::scope(|scope| {
        let (sender, frames) = std::sync::mpsc::sync_channel(2);
        let encoding =
            scope.spawn(move || encode_animation(size, count, frames_per_second, frames));
        for index in 0..count {
            if sender.send(frame(index)?).is_err() {
                break;
            }
        }
        drop(sender);
        Ok(encoding.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
    })
}

fn encode_animation(
    size: [u32; 2],
    count: u32,
    frames_per_second: u16,
    frames: impl IntoIterator<Item = Picture>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = encoder(&mut bytes, size);
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_animated(count, 0).map_err(cause)?;
    encoder.set_frame_delay(1, frames_per_second).map_err(cause)?;
    encoder.set_blend_op(png::BlendOp::Over).map_err(cause)?;
    let mut writer = encoder.write_header().map_err(cause)?;
    let mut shown: Vec<Rgba> = Vec::new();
    for Picture { pixels: next, .. } in frames {
        // Most of the machine stands still, and clear pixels cost almost nothing.
        let changed =
            next.iter().enumerate().map(|(i, p)| if shown.get(i) == Some(p) { [0; 4] } else { *p });
        writer.write_image_data(changed.collect::<Vec<_>>().as_flattened()).map_err(cause)?;
        shown = next;
    }
    writer.finish().map_err(cause)?;
    Ok(bytes)
}
