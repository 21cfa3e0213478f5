//! DirectDraw surfaces, which Dungeon Siege 2 uses.

use super::{Level, Texture};
use crate::formats::picture::{Picture, Rgba, check_size};
use crate::formats::{FormatError, Result, fail};
use image_dds::{ImageFormat, Surface, ddsfile::Dds};

/// In the pixel format's flags: a four-letter code names the format.
const HAS_CODE: u8 = 0x4;

fn divide_by_alpha([red, green, blue, alpha]: &mut Rgba) {
    for channel in [red, green, blue] {
        *channel = (u32::from(*channel) * 255 / u32::from(*alpha).max(1)).min(255) as u8;
    }
}

pub fn read(bytes: &[u8]) -> Result<Texture> {
    if bytes.get(80).is_some_and(|flags| flags & HAS_CODE == 0) {
        return super::masked::read(bytes);
    }
    let dds = Dds::read(bytes).map_err(|error| FormatError(format!("DDS header: {error}")))?;
    let (width, height) = (dds.get_width(), dds.get_height());
    // No format needs less than four bits a pixel.
    if check_size(width, height)? / 2 > dds.data.len() {
        return fail(format!("cut short: {} bytes cannot hold {width}×{height}", dds.data.len()));
    }
    let premultiplied = match bytes.get(84..88) {
        Some(b"DXT2") => Some(ImageFormat::BC2RgbaUnorm),
        Some(b"DXT4") => Some(ImageFormat::BC3RgbaUnorm),
        _ => None,
    };
    let Some(image_format) = premultiplied.or(image_dds::dds_image_format(&dds).ok()) else {
        return fail("DDS header: unsupported pixel format");
    };
    // Layers and depth are fixed here, so that the header's claims cost nothing.
    let mipmaps = dds.get_num_mipmap_levels().clamp(1, width.min(height).ilog2() + 1);
    let surface =
        Surface { width, height, depth: 1, layers: 1, mipmaps, image_format, data: &dds.data[..] };
    let mut texture = Texture::new("DDS", Vec::new());
    for level in 0..mipmaps {
        match surface.decode_layers_mipmaps_rgba8(0..1, level..level + 1) {
            Ok(decoded) => {
                let mut pixels = decoded.data.as_chunks().0.to_vec();
                if premultiplied.is_some() {
                    pixels.iter_mut().for_each(divide_by_alpha);
                }
                let picture = Picture { width: decoded.width, height: decoded.height, pixels };
                texture.levels.push(Level::from_upright(&picture));
            }
            Err(error) if level == 0 => return fail(format!("DDS pixels: {error}")),
            Err(_) => {
                texture.warnings.push(format!("cut short after {level} of {mipmaps} surfaces"));
                break;
            }
        }
    }
    Ok(texture)
}
