//! A painting's colours as the game takes them: sRGB, with straight alpha.

use super::picture::{self, Picture, cause};
use super::{Result, fail};
use image::ImageFormat;
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions, curve_from_gamma};
use std::io::Cursor;

/// What a PNG with no profile says of its gamma, unless that is sRGB's.
fn profile_of_gamma(bytes: &[u8]) -> Option<ColorProfile> {
    let gamma =
        1.0 / png::Decoder::new(Cursor::new(bytes)).read_info().ok()?.info().gamma()?.into_value();
    let mut profile = ColorProfile::new_srgb();
    profile.cicp = None;
    for curve in [&mut profile.red_trc, &mut profile.green_trc, &mut profile.blue_trc] {
        *curve = Some(curve_from_gamma(gamma));
    }
    (gamma.is_finite() && (gamma - 2.2).abs() > 0.05).then_some(profile)
}

fn is_premultiplied_tiff(bytes: &[u8]) -> bool {
    const ASSOCIATED_ALPHA: u16 = 1;
    let extra = tiff::decoder::Decoder::new(Cursor::new(bytes))
        .and_then(|mut decoder| decoder.get_tag_u16_vec(tiff::tags::Tag::ExtraSamples));
    extra.is_ok_and(|samples| samples.contains(&ASSOCIATED_ALPHA))
}

/// Paint programs put alpha in the fourth byte of a BMP whose header calls it padding.
fn bmp_varies_in_its_padding(bytes: &[u8]) -> Option<bool> {
    let start = u32::from_le_bytes(*bytes.get(10..)?.first_chunk()?) as usize;
    let pixels = bytes.get(start..).filter(|_| bytes.get(28) == Some(&32))?.as_chunks::<4>().0;
    Some(pixels.iter().any(|pixel| pixel[3] != pixels[0][3] || (1..255).contains(&pixel[3])))
}

pub fn read_as_srgb(bytes: &[u8]) -> Result<Picture> {
    let (image, format, profile) = picture::decode(bytes)?;
    let has_odd_alpha = match format {
        ImageFormat::Tiff => is_premultiplied_tiff(bytes),
        ImageFormat::Bmp => !image.has_alpha() && bmp_varies_in_its_padding(bytes) == Some(true),
        _ => false,
    };
    if has_odd_alpha {
        return fail("its alpha is stored in a way that would be misread; save it as PNG");
    }
    let unusable =
        |error| cause(format!("its colour profile cannot be used ({error}); save it as sRGB"));
    let profile =
        profile.map(|bytes| ColorProfile::new_from_slice(&bytes)).transpose().map_err(unusable)?;
    let Some(profile) = profile.or_else(|| profile_of_gamma(bytes)) else {
        return Ok(image.into());
    };
    let (width, height) = (image.width(), image.height());
    let (layout, levels) = match profile.color_space {
        DataColorSpace::Gray => (Layout::GrayAlpha, image.into_luma_alpha16().into_raw()),
        _ => (Layout::Rgba, image.into_rgba16().into_raw()),
    };
    let mut srgb = image::ImageBuffer::<image::Rgba<u16>, _>::new(width, height);
    profile
        .create_transform_16bit(
            layout,
            &ColorProfile::new_srgb(),
            Layout::Rgba,
            TransformOptions::default(),
        )
        .and_then(|transform| transform.transform(&levels, &mut srgb))
        .map_err(unusable)?;
    Ok(image::DynamicImage::from(srgb).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn png_of(levels: &[u8], describe: impl FnOnce(&mut png::Info)) -> Vec<u8> {
        let mut info = png::Info::with_size(levels.len() as u32 / 3, 1);
        info.color_type = png::ColorType::Rgb;
        describe(&mut info);
        let mut bytes = Vec::new();
        let mut writer = png::Encoder::with_info(&mut bytes, info).unwrap().write_header().unwrap();
        writer.write_image_data(levels).and_then(|()| writer.finish()).unwrap();
        bytes
    }

    #[test]
    fn a_gamma_or_a_profile_is_converted_and_srgb_is_left_as_it_is() {
        let with = |profile: ColorProfile, levels: &[u8]| {
            let png =
                png_of(levels, |info| info.icc_profile = Some(profile.encode().unwrap().into()));
            read_as_srgb(&png).unwrap().pixels
        };
        let linear = png_of(&[55; 3], |info| info.source_gamma = Some(png::ScaledFloat::new(1.0)));
        assert_eq!(read_as_srgb(&linear).unwrap().pixels, [[128, 128, 128, 255]]);
        let [red, green, ..] = with(ColorProfile::new_adobe_rgb(), &[180, 100, 100])[0];
        assert!(red.abs_diff(203) <= 1 && green.abs_diff(100) <= 1, "{red} {green}");
        let ramp = Vec::from_iter((0..=255).flat_map(|level| [level, 255 - level, level / 2]));
        let unchanged = Picture::read(&png_of(&ramp, |_| {})).unwrap().pixels;
        assert_eq!(with(ColorProfile::new_srgb(), &ramp), unchanged);
    }

    #[test]
    fn alpha_that_would_be_misread_is_refused() {
        let mut tiff = Cursor::new(Vec::new());
        let mut encoder = tiff::encoder::TiffEncoder::new(&mut tiff).unwrap();
        let mut image = encoder.new_image::<tiff::encoder::colortype::RGBA8>(1, 1).unwrap();
        image.encoder().write_tag(tiff::tags::Tag::ExtraSamples, 1_u16).unwrap();
        image.write_data(&[64, 0, 0, 64]).unwrap();
        let bmp = |alpha: u8| {
            let numbers =
                [58, 0, 54, 40, 1, 1, 1 | 32 << 16, 0, 4, 0, 0, 0, 0].map(u32::to_le_bytes);
            [b"BM", numbers.as_flattened(), &[1, 2, 3, alpha]].concat()
        };
        for bytes in [tiff.into_inner(), bmp(64)] {
            assert!(read_as_srgb(&bytes).unwrap_err().to_string().ends_with("save it as PNG"));
        }
        assert_eq!(read_as_srgb(&bmp(0)).unwrap().pixels, [[3, 2, 1, 255]]);
    }
}
