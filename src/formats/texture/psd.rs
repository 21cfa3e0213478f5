//! The flattened picture of a Photoshop file. Written here because the `psd` crate panics on
//! indexed and truncated files.

use super::{Level, Texture};
use crate::formats::Result;
use crate::formats::bytes::Reader;
use crate::formats::picture::{Picture, check_size};

const GREY: u16 = 1;
const RGB: u16 = 3;

pub fn read(bytes: &[u8]) -> Result<Texture> {
    let r = &mut Reader::new(bytes, "PSD header");
    let short = |r: &mut Reader| r.array().map(u16::from_be_bytes);
    let long = |r: &mut Reader| r.array().map(u32::from_be_bytes);
    r.take(12)?;
    let channels = usize::from(short(r)?);
    let height = long(r)?;
    let width = long(r)?;
    let bits = short(r)?;
    let mode = short(r)?;
    let colours = if mode == GREY { 1 } else { 3 };
    if bits != 8 || !matches!(mode, GREY | RGB) || channels < colours {
        return Err(r.error(format!(
            "unsupported: {channels} channels of {bits} bits in colour mode {mode}; save it as 8-bit RGB"
        )));
    }
    let area = check_size(width, height)?;
    let mut section = || long(r).and_then(|length| r.take(length as usize));
    let [_palette, resources, _layers] = [section()?, section()?, section()?];
    if has_a_flattened_picture(resources) == Some(false) {
        return Err(r.error(
            "it was saved without its flattened picture; save it with Maximize Compatibility on",
        ));
    }
    r.enter("PSD pixels");
    let used = channels.min(colours + 1);
    let planes = match short(r)? {
        0 => r.take(area * used)?.to_vec(),
        1 => {
            let lengths = r.records(channels * height as usize, 2, "rows", short)?;
            let mut planes = Vec::new();
            for &length in &lengths[..used * height as usize] {
                let end = planes.len() + width as usize;
                if unpack_bits(r.take(length.into())?, &mut planes, end).is_none() {
                    return Err(r.error("a packed row is shorter than the picture is wide"));
                }
            }
            planes
        }
        other => return Err(r.error(format!("unsupported compression {other}"))),
    };
    let picture = Picture::from_fn(width, height, |x, y| {
        let plane = |index: usize| planes[index * area + (y * width + x) as usize];
        [
            plane(0),
            plane(1 % colours),
            plane(2 % colours),
            if used > colours { plane(colours) } else { 255 },
        ]
    });
    Ok(Texture::new("PSD", vec![Level::from_upright(&picture)]))
}

/// As resource 1057 says, if it is there.
fn has_a_flattened_picture(mut resources: &[u8]) -> Option<bool> {
    loop {
        let [.., high, low, name] = *resources.first_chunk::<7>()?;
        let rest = resources.get((7 + usize::from(name)).next_multiple_of(2)..)?;
        let (length, body) = rest.split_first_chunk()?;
        if u16::from_be_bytes([high, low]) == 1057 {
            return Some(*body.get(4)? != 0);
        }
        resources = body.get((u32::from_be_bytes(*length) as usize).next_multiple_of(2)..)?;
    }
}

/// Appends one PackBits row until `out` is `end` long.
fn unpack_bits(mut row: &[u8], out: &mut Vec<u8>, end: usize) -> Option<()> {
    while out.len() < end {
        match usize::from(*row.split_off_first()?) {
            128 => {}
            n @ ..128 => out.extend(row.split_off(..=n)?),
            n => out.extend(std::iter::repeat_n(*row.split_off_first()?, 257 - n)),
        }
    }
    out.truncate(end);
    Some(())
}
