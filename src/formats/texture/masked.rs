//! Uncompressed DDS pixels, whose channels the header gives as bit masks or a palette.

use super::{Level, Texture};
use crate::formats::bytes::Reader;
use crate::formats::picture::{Picture, Rgba, check_size};
use crate::formats::{Result, fail};

const HAS_ALPHA: u32 = 0x1;
const ONLY_ALPHA: u32 = 0x2;
const HAS_PALETTE: u32 = 0x20;
const IS_GREY: u32 = 0x2_0000;

/// None if the pixels have no such channel.
fn channel(pixel: u32, mask: u32) -> Option<u8> {
    let most = u64::from(mask.checked_shr(mask.trailing_zeros())?);
    let value = u64::from((pixel & mask) >> mask.trailing_zeros());
    Some(((value * 255 + most / 2) / most) as u8)
}

fn colour(pixel: u32, flags: u32, masks: [u32; 4]) -> Rgba {
    let [red, green, blue, alpha] = masks.map(|mask| channel(pixel, mask));
    let alpha = alpha.filter(|_| flags & (HAS_ALPHA | ONLY_ALPHA) != 0).unwrap_or(255);
    let [red, green, blue] = match flags {
        _ if flags & ONLY_ALPHA != 0 => [255; 3],
        _ if flags & IS_GREY != 0 => [red.unwrap_or(0); 3],
        _ => [red, green, blue].map(Option::unwrap_or_default),
    };
    [red, green, blue, alpha]
}

pub fn read(bytes: &[u8]) -> Result<Texture> {
    let r = &mut Reader::new(bytes, "DDS header");
    r.seek(12)?;
    let height = r.u32()?;
    let width = r.u32()?;
    let _pitch = r.u32()?;
    let _depth = r.u32()?;
    let mipmaps = r.u32()?;
    check_size(width, height)?;
    r.seek(80)?;
    let flags = r.u32()?;
    let _code = r.u32()?;
    let bits = r.index()?;
    let masks = [r.u32()?, r.u32()?, r.u32()?, r.u32()?];
    if ![8, 16, 24, 32].contains(&bits) {
        return fail(format!("DDS header: {bits} bits a pixel"));
    }
    r.seek(128)?;
    r.enter("DDS pixels");
    let palette: &[Rgba] = if flags & HAS_PALETTE == 0 { &[] } else { r.take(1024)?.as_chunks().0 };
    let decode = |stored: &[u8]| {
        let pixel = stored.iter().rfold(0, |pixel, &byte| pixel << 8 | u32::from(byte));
        palette.get(pixel as usize).copied().unwrap_or_else(|| colour(pixel, flags, masks))
    };
    let mut texture = Texture::new("DDS", Vec::new());
    let mipmaps = mipmaps.clamp(1, width.min(height).ilog2() + 1);
    for level in 0..mipmaps {
        let (width, height) = (width >> level, height >> level);
        match r.take((width * height) as usize * (bits / 8)) {
            Ok(stored) => {
                let pixels = stored.chunks(bits / 8).map(decode).collect();
                texture.levels.push(Level::from_upright(&Picture { width, height, pixels }));
            }
            Err(error) if level == 0 => return Err(error),
            Err(_) => {
                texture.warnings.push(format!("cut short after {level} of {mipmaps} surfaces"));
                break;
            }
        }
    }
    Ok(texture)
}
