//! RAW: a 16-byte header, then BGRA surfaces with the bottom row first.

use super::{Level, Texture};
use crate::formats::Result;
use crate::formats::bytes::{Reader, Writer};
use crate::formats::picture::{Rgba, check_size};

fn swap_red_and_blue(&[a, green, b, alpha]: &Rgba) -> Rgba {
    [b, green, a, alpha]
}

pub fn read(bytes: &[u8]) -> Result<Texture> {
    let r = &mut Reader::new(bytes, "RAW header");
    r.take(4)?;
    let format: [u8; 4] = r.array()?;
    if &format != b"8888" {
        return Err(r.error(format!("unknown pixel format \"{}\"", format.escape_ascii())));
    }
    let flags = r.u16()?;
    let declared = usize::from(r.u16()?);
    let (mut width, mut height) = (u32::from(r.u16()?), u32::from(r.u16()?));
    r.enter("RAW pixels");
    r.fits(check_size(width, height)?, 4, "pixels")?;
    let mut texture = Texture::new("RAW", Vec::new());
    if flags != 0 {
        texture.warnings.push(format!("unknown flags {flags:#06x}"));
    }
    // Real files declare more surfaces than halving allows; those have no pixels.
    while texture.levels.len() < declared.max(1) && width > 0 && height > 0 {
        let Ok(surface) = r.take(width as usize * height as usize * 4) else {
            texture
                .warnings
                .push(format!("cut short after {} of {declared} surfaces", texture.levels.len()));
            break;
        };
        let texels = surface.as_chunks().0.iter().map(swap_red_and_blue).collect();
        texture.levels.push(Level { width, height, texels });
        (width, height) = (width / 2, height / 2);
    }
    Ok(texture)
}

pub fn write(texture: &Texture) -> Vec<u8> {
    let mut w = Writer::default();
    let top = &texture.levels[0];
    w.bytes(b"ipaR8888").u16(0).u16(texture.levels.len() as u16);
    w.u16(top.width as u16).u16(top.height as u16);
    for level in &texture.levels {
        w.0.extend(level.texels.iter().flat_map(swap_red_and_blue));
    }
    w.0
}
