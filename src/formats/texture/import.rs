//! Makes a texture that the game can take from a picture.

use glam::{Vec3, Vec4};

use super::{Level, Texture};
use crate::formats::picture::Picture;
use crate::formats::{Result, fail};

/// Colours are weighted by their alpha, or clear texels would darken the edges of a cut-out.
fn halved(level: &Level) -> Level {
    let (width, height) = (level.width / 2, level.height / 2);
    let mean = |index: u32| {
        let first = index / width * 2 * level.width + index % width * 2;
        let four = [0, 1, level.width, level.width + 1]
            .map(|step| Vec4::from(level.texels[(first + step) as usize].map(f32::from)));
        let plain = four.iter().sum::<Vec4>() / 4.0;
        let weighted =
            four.iter().map(|texel| texel.truncate() * texel.w).sum::<Vec3>() / (4.0 * plain.w);
        let colour = if plain.w > 0.0 { weighted.extend(plain.w) } else { plain };
        (colour + 0.5).to_array().map(|channel| channel as u8)
    };
    Level { width, height, texels: (0..width * height).map(mean).collect() }
}

/// With every smaller surface, down to a side of 1.
pub fn from_picture(picture: &Picture) -> Result<Texture> {
    let [width, height] = picture.size();
    // The mips add a third.
    if picture.pixels.len() as u64 * 16 / 3 >= crate::formats::limits::ASSET_BYTES {
        return fail(format!("it is {width}×{height}, and its RAW would pass the limit of 256 MB"));
    }
    if !width.is_power_of_two() || !height.is_power_of_two() {
        let [wide, high] = [width, height].map(|side| 1 << (side as f32).log2().round() as u32);
        return fail(format!(
            "it is {width}×{height}, and each side of a game texture is a power of two, such as {wide}×{high}"
        ));
    }
    let smaller = |level: &Level| (level.width.min(level.height) > 1).then(|| halved(level));
    Ok(Texture::new(
        "RAW",
        std::iter::successors(Some(Level::from_upright(picture)), smaller).collect(),
    ))
}

/// From a picture's file.
pub fn import(bytes: &[u8]) -> Result<Texture> {
    from_picture(&crate::formats::colour::read_as_srgb(bytes)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surfaces_end_at_a_side_of_one_and_clear_texels_give_no_colour() {
        let texture = from_picture(&Picture::from_fn(8, 2, |x, _| {
            if x % 2 == 0 { [200, 0, 0, 255] } else { [0, 255, 0, 0] }
        }))
        .unwrap();
        assert_eq!(
            texture.levels[1..],
            [Level { width: 4, height: 1, texels: vec![[200, 0, 0, 128]; 4] }]
        );
        let cause =
            from_picture(&Picture::from_fn(100, 64, |_, _| [0; 4])).unwrap_err().to_string();
        assert!(cause.contains("100×64") && cause.contains("128×64"), "{cause}");
    }
}
