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

#[test]
fn dds_is_read_in_the_kinds_that_paint_programs_write() {
    let dds = |flags: u32, code: &[u8; 4], bits: u32, masks: [u32; 4], data: &[u8]| {
        let mut words = [0u32; 31];
        words[..4].copy_from_slice(&[124, 0x1007, 4, 4]);
        words[18..22].copy_from_slice(&[32, flags, u32::from_le_bytes(*code), bits]);
        words[22..26].copy_from_slice(&masks);
        let bytes =
            [b"DDS ", words.map(u32::to_le_bytes).as_flattened(), &data.repeat(16)].concat();
        crate::formats::texture::read(&bytes).unwrap().levels[0].texels[0]
    };
    let plain = |flags, masks, data: &[u8]| dds(flags, &[0; 4], data.len() as u32 * 8, masks, data);
    assert_eq!(plain(0x40, [0xf800, 0x7e0, 0x1f, 0], &[0x1f, 0xf8]), [255, 0, 255, 255]);
    assert_eq!(plain(0x41, [0x7c00, 0x3e0, 0x1f, 0x8000], &[0xe0, 0x03]), [0, 255, 0, 0]);
    assert_eq!(plain(0x41, [0xf00, 0xf0, 0xf, 0xf000], &[0x21, 0x43]), [51, 34, 17, 68]);
    assert_eq!(plain(0x40, [0xff_0000, 0xff00, 0xff, 0], &[1, 2, 3]), [3, 2, 1, 255]);
    assert_eq!(plain(0x40, [0xff, 0xff00, 0xff_0000, 0], &[1, 2, 3, 0]), [1, 2, 3, 255]);
    assert_eq!(plain(0x2_0001, [0xff, 0, 0, 0xff00], &[9, 7]), [9, 9, 9, 7]);
    assert_eq!(plain(0x2, [0, 0, 0, 0xff], &[7]), [255, 255, 255, 7]);
    assert_eq!(dds(0x20, &[0; 4], 8, [0; 4], &[1, 2, 3, 4].repeat(17)), [1, 2, 3, 4]);
    let half_red = [0x84, 0x84, 0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0x80, 0, 0, 0, 0];
    assert_eq!(dds(0x4, b"DXT4", 0, [0; 4], &half_red), [255, 0, 0, 0x84]);
}

#[test]
fn mp3_inside_a_wav_is_read() {
    use crate::formats::sound;
    // Silent frames of 1152 samples: mono, 44.1 kHz, 128 kbit/s.
    let frames = [&[0xff, 0xfb, 0x90, 0xc0][..], &[0; 413]].concat().repeat(20);
    let mut wav = sound::write(44_100, 1, &[0.0; 417 * 10]);
    wav[20] = 0x55;
    wav[44..].copy_from_slice(&frames);
    let read = sound::read(&wav).unwrap();
    assert_eq!((&read.format[..], read.frames()), ("WAV, MP3", 20 * 1152));
}

#[test]
#[ignore = "needs SIEGESCOPE_CORPUS"]
fn the_oldest_meshes_are_read_with_no_warning() {
    for name in ["m_c_edm_sp_pos_1.asp", "m_i_csl_rug-01.asp"] {
        let bytes = std::fs::read(corpus("old-meshes").join(name)).unwrap();
        let mesh = crate::formats::asp::read(&bytes).unwrap();
        assert_eq!((mesh.version, mesh.warnings), (Version(1, 1), Vec::new()));
    }
}

#[test]
fn a_number_that_is_none_is_named_by_bone_and_key() {
    use crate::formats::prs;
    let mut clip = flip(Version(3, 0));
    clip.tracks[0].rotations[2].1 = Quat::NAN;
    let warnings = prs::read(&prs::write(&clip)).unwrap().warnings;
    assert_eq!(warnings, ["HINGE: NaN, infinite or absurd numbers in rotation key 2; read as 0"]);
}

#[test]
fn small_items_in_great_number_meet_a_limit_before_memory_does() {
    use crate::formats::{gas, limits};
    for (start, item) in [("", "[a]{}"), ("", "{}"), ("", "a=;"), ("[", "a,b,")] {
        let text = format!("{start}{}]", item.repeat(limits::GAS_ITEMS + 1));
        let refusal = gas::read(text.as_bytes()).map(drop).unwrap_err().to_string();
        assert!(refusal.contains("the limit of 500000"), "{item}: {refusal}");
    }
    assert!(gas::read("[a]{}".repeat(limits::GAS_ITEMS).as_bytes()).is_ok());
    let mut mesh = two_plates(Version(2, 3));
    mesh.triangles.resize(limits::RECORDS, [4, 5, 6]);
    mesh.subsets[1].triangles.end = limits::RECORDS;
    let refusal =
        crate::formats::asp::read(&crate::formats::asp::write(&mesh)).map(drop).unwrap_err();
    assert!(refusal.to_string().contains("the limit is 4000000"), "{refusal}");
}

#[test]
fn git_lfs_pointers_of_any_kind_are_named_in_one_line() {
    use crate::sources::check;
    let pointer = &b"version https://git-lfs.github.com/spec/v1\noid sha256:07\nsize 9\n"[..];
    let names = [
        "m_gui_fe_m_mn_3d_logo.asp",
        "m_gui_fe_m_mn_3d_menubars.asp",
        "s_e_frontend_menu_roll.wav",
        "a.dsres",
        "a.gas",
        "a.sno",
        "shot.png",
    ];
    let files = folder(&names.map(|name| (name, pointer)));
    let builder = open(&[files.path()], true, None);
    let mut problems = builder.machine.read_everything(&Default::default());
    problems.include(&builder.problems());
    let said = sentences(&problems);
    assert!(said.matches("git lfs pull").count() == 1 && said.contains("4 files are"), "{said}");
    let rows = check::check(builder.content.sources(), &Default::default()).unwrap();
    assert!(check::summary(&rows).ends_with("7 files are Git LFS pointers; run `git lfs pull`"));
    let refusal = crate::disk::read_picture(&files.path().join("shot.png")).unwrap_err();
    assert!(format!("{refusal:#}").ends_with("shot.png: a Git LFS pointer; run `git lfs pull`"));
}

#[test]
fn a_wav_whose_sizes_were_never_filled_in_has_all_its_samples() {
    let mut wav = crate::formats::sound::write(8000, 1, &[0.5; 800]);
    [4, 40].into_iter().for_each(|at| wav[at..at + 4].fill(0));
    assert_eq!(crate::formats::sound::read(&wav).unwrap().frames(), 800);
}

#[test]
fn a_psd_with_no_flattened_picture_is_refused() {
    let psd = |has_one: u8| {
        let head =
            b"8BPS\0\x01\0\0\0\0\0\0\0\x01\0\0\0\x01\0\0\0\x01\0\x08\0\x01\0\0\0\0\0\0\0\x12";
        [&head[..], b"8BIM\x04\x21\0\0\0\0\0\x06\0\0\0\x01", &[has_one], &[0; 7], &[9]].concat()
    };
    assert_eq!(crate::formats::texture::read(&psd(1)).unwrap().levels[0].texels, [[9, 9, 9, 255]]);
    assert!(crate::formats::texture::read(&psd(0)).unwrap_err().to_string().contains("flattened"));
}

#[test]
fn a_jump_stays_a_jump_in_gltf_and_a_clamped_texture_stays_clamped() {
    use crate::formats::{Version, asp, prs, texture};
    let mut clip = super::flip(Version(4, 0));
    clip.tracks[0].positions[2].0 = clip.tracks[0].positions[1].0;
    clip.tracks[0].positions[2].1.x = 3.0;
    let files = super::folder(&[
        ("m_plates.asp", &asp::write(&super::two_plates(Version(4, 1)))),
        ("a_jump.prs", &prs::write(&clip)),
        ("b_card.raw", &texture::write(&texture::Texture::plain([9; 4]))),
        ("b_card.gas", b"[t:tsd,n:b_card] { layer1texture1 = b_card; layer1uwrap = false; }"),
    ]);
    let builder = super::open(&[files.path()], false, None);
    let view = crate::project::View {
        shown: crate::project::Shown::mesh("m_plates"),
        ..Default::default()
    };
    let (to, clips) =
        (files.path().join("a.glb"), crate::porting::export::Clips::Files(vec!["a_jump".into()]));
    crate::porting::export::gltf(&builder, &view, &clips, &to).unwrap();
    let glb = gltf::Gltf::open(to).unwrap();
    assert_eq!(
        glb.textures().next().unwrap().sampler().wrap_s(),
        gltf::texture::WrappingMode::ClampToEdge
    );
    let slide = glb.animations().next().unwrap().channels().last().unwrap();
    let times: Vec<_> = slide.reader(|_| glb.blob.as_deref()).read_inputs().unwrap().collect();
    assert!(times[1] < times[2] && times[2] < 1.001, "{times:?}");
}
