//! Ordinary files, as people really have them.

use super::*;
use image::ImageFormat;

fn encoded(picture: &Picture, format: ImageFormat) -> Vec<u8> {
    let bytes = picture.pixels.as_flattened().to_vec();
    let image = image::RgbaImage::from_raw(picture.width, picture.height, bytes).unwrap();
    let mut out = std::io::Cursor::new(Vec::new());
    image::DynamicImage::from(image).into_rgb8().write_to(&mut out, format).unwrap();
    out.into_inner()
}

/// 32×16, white at the left and black at the right.
fn halves() -> Picture {
    Picture::from_fn(32, 16, |x, _| if x < 16 { [255; 4] } else { [0, 0, 0, 255] })
}

#[test]
fn screenshots_open_in_every_usual_format() {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, Tga, Tiff, WebP};
    for format in [Png, Jpeg, Bmp, WebP, Gif, Tiff, Tga] {
        let read = Picture::read(&encoded(&halves(), format)).unwrap();
        assert!(differing(&read, &halves(), 8).is_empty(), "{format:?}");
    }
    let refusal = Picture::read(b"\0\0\0\x1cftypavif").unwrap_err().to_string();
    assert!(refusal.contains("WebP, GIF, TIFF or TGA"), "{refusal}");
}

#[test]
fn a_jpeg_is_read_upright_and_refused_if_cut_short() {
    // Orientation 6, a quarter turn clockwise, and then the end marker of a thumbnail.
    let exif = b"\xff\xe1\0\x24Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0\xff\xd9";
    let plain = encoded(&halves(), ImageFormat::Jpeg);
    let turned = [&plain[..2], exif, &plain[2..]].concat();
    let read = Picture::read(&[&turned[..], b"a phone's trailer"].concat()).unwrap();
    assert!(read.size() == [16, 32] && read.at(8, 4)[0] > 240 && read.at(8, 28)[0] < 15);
    let refusal = Picture::read(&turned[..turned.len() - 6]).unwrap_err();
    assert!(refusal.to_string().contains("cut short"));
}
