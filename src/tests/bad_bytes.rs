//! Round trips, every truncation and seeded mutations, for each parser and on through drawing.

use super::targets::feed;
use super::*;
use crate::formats::tank::{Checksum, Tank, Unpacker};
use crate::formats::texture::{Level, Texture};
use crate::formats::{asp, prs, sound, texture};
use crate::rig::gltf::{self, Piece, Skin};

const MESH_VERSIONS: [(u8, u8); 12] = [
    (1, 2),
    (1, 3),
    (2, 0),
    (2, 1),
    (2, 2),
    (2, 3),
    (2, 4),
    (2, 5),
    (4, 0),
    (4, 1),
    (5, 0),
    (5, 1),
];
const CLIP_VERSIONS: [(u8, u8); 6] = [(2, 2), (2, 3), (3, 0), (4, 0), (4, 1), (5, 0)];

fn mutated(seed: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for _ in 0..=dice.below(3) {
        let nasty = [
            0,
            1,
            2,
            0x7fff_ffff,
            u32::MAX,
            f32::NAN.to_bits(),
            f32::INFINITY.to_bits(),
            1e8f32.to_bits(),
            0x10000,
        ];
        let at = dice.below(bytes.len() - 4);
        match dice.below(3) {
            0 => bytes[at] = dice.below(256) as u8,
            1 => bytes[at] ^= 1 << dice.below(8),
            _ => {
                bytes[at & !3..][..4].copy_from_slice(&nasty[dice.below(nasty.len())].to_le_bytes())
            }
        }
    }
    bytes
}

fn psd(packed: bool) -> Vec<u8> {
    let header =
        [b"8BPS\0\x01\0\0\0\0\0\0\0\x03\0\0\0\x02\0\0\0\x02\0\x08\0\x03".as_slice(), &[0; 13]]
            .concat();
    let body: &[u8] = if packed {
        &[1, 0, 2, 0, 2, 0, 2, 0, 3, 0, 2, 0, 2, 255, 9, 255, 0, 255, 0, 1, 1, 2, 255, 0, 255, 7]
    } else {
        &[0, 9, 9, 0, 0, 0, 0, 1, 2, 0, 0, 7, 7]
    };
    [&header, body].concat()
}

/// One 4×4 DXT1 block of pure red.
fn dds() -> Vec<u8> {
    let mut words = [0u32; 34];
    words[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, 4, 4]);
    words[19] = 32;
    words[20] = 4;
    words[21] = u32::from_le_bytes(*b"DXT1");
    words[27] = 0x1000;
    words[32] = 0xf800;
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn raw() -> Texture {
    let level = |width, height| Level {
        width,
        height,
        texels: (0..width * height).map(|i| [i as u8, 2, 3, 4]).collect(),
    };
    Texture::new("RAW", vec![level(4, 2), level(2, 1)])
}

fn three_storages() -> (Vec<u8>, Vec<u8>) {
    let long: Vec<u8> = (0..40_000u32).map(|i| (i / 700) as u8).collect();
    (
        tank(
            0x4000,
            &[
                ("/a/raw.bin", b"plain", Storage::RAW),
                ("/a/b/zlib.bin", &long, Storage::ZLIB),
                ("/lzo.bin", &long, Storage::LZO),
            ],
        ),
        long,
    )
}

#[test]
fn meshes_and_clips_round_trip_in_every_version() {
    for (major, minor) in MESH_VERSIONS {
        let mesh = two_plates(Version(major, minor));
        assert_eq!(asp::read(&asp::write(&mesh)).unwrap(), mesh);
    }
    for (major, minor) in CLIP_VERSIONS {
        let clip = flip(Version(major, minor));
        let read = prs::read(&prs::write(&clip)).unwrap();
        assert_eq!(
            (read.length, &read.notes, &read.tracks[0].positions),
            (clip.length, &clip.notes, &clip.tracks[0].positions)
        );
        assert!(crate::rig::motion::compare(&read, &clip, None, 1e-5).bones.is_empty());
    }
}

#[test]
fn a_2_2_table_of_counts_is_read_like_one_of_starts() {
    let mesh = two_plates(Version(2, 2));
    let mut bytes = asp::write(&mesh);
    let table = bytes.windows(4).position(|tag| tag == b"BTRI").unwrap() + 12;
    assert_eq!(bytes[table..table + 8], [0, 0, 0, 0, 4, 0, 0, 0]);
    bytes[table] = 4;
    assert_eq!(asp::read(&bytes).unwrap().triangles, mesh.triangles);
}

#[test]
fn textures_and_sounds_read_back() {
    assert_eq!(texture::read(&texture::write(&raw())).unwrap(), raw());
    for packed in [false, true] {
        let upright = texture::read(&psd(packed)).unwrap().levels[0].upright();
        assert_eq!(
            upright.pixels,
            [[9, 0, 0, 255], [9, 0, 0, 255], [0, 1, 7, 255], [0, 2, 7, 255]]
        );
    }
    assert_eq!(texture::read(&dds()).unwrap().levels[0].texels, [[255, 0, 0, 255]; 16]);
    let sound = sound::read(&sound::write(8000, 2, &[0.5; 4000])).unwrap();
    assert_eq!((sound.length(), sound.channels), (Secs(0.25), 2));
    assert!(sound.samples.iter().all(|sample| (sample - 0.5).abs() < 1e-3));
}

#[test]
fn adpcm_decodes_and_too_many_channels_are_refused() {
    let wav = |channels: u8| {
        let format = [0x11, 0, channels, 0, 0x40, 0x1f, 0, 0, 0, 0, 0, 0, 36, 0, 4, 0, 2, 0, 65, 0];
        sound::read(
            &[b"RIFF\x70\0\0\0WAVEfmt \x14\0\0\0".as_slice(), &format, b"data\x48\0\0\0", &[0; 72]]
                .concat(),
        )
    };
    let mono = wav(1).unwrap();
    assert_eq!((mono.format.as_str(), mono.frames()), ("WAV, IMA ADPCM", 130));
    assert_eq!(wav(3).unwrap_err().to_string(), "WAV header: 3 channels at 8000 Hz");
}

#[test]
fn no_wav_header_reaches_the_decoder_unchecked() {
    let [good, bad] = [8000, 0].map(|rate| sound::write(rate, 1, &[0.5; 10]));
    let after_junk = |wav: &[u8]| sound::read(&[b"junk", wav].concat());
    assert_eq!(after_junk(&bad).unwrap_err().to_string(), "WAV header: 1 channels at 0 Hz");
    assert_eq!(after_junk(&good), sound::read(&good));
    let two_headers = [&good[..36], &bad[12..]].concat();
    assert_eq!(sound::read(&two_headers).unwrap(), sound::read(&good).unwrap());
}

#[test]
fn mp3_frames_decode() {
    let silent_frame = [[0xff, 0xfb, 0x90, 0xc0].as_slice(), &[0; 413]].concat();
    let sound = sound::read(&silent_frame.repeat(20)).unwrap();
    assert_eq!((sound.format.as_str(), sound.rate, sound.channels), ("MP3", 44_100, 1));
    assert!((sound.length().0 - 20.0 * 1152.0 / 44_100.0).abs() < 0.06, "{}", sound.length());
}

#[test]
fn tanks_round_trip_in_every_storage_and_for_both_games() {
    let (mut bytes, long) = three_storages();
    for product in [b"DSig", b"DSg2"] {
        bytes[..4].copy_from_slice(product);
        let tank = Tank::open(&bytes[..], bytes.len() as u64).unwrap();
        assert_eq!(tank.warnings, [""; 0]);
        assert_eq!(
            tank.entries.iter().map(|e| e.path.as_str()).collect::<Vec<_>>(),
            ["/a/b/zlib.bin", "/a/raw.bin", "/lzo.bin"]
        );
        for (entry, expected) in tank.entries.iter().zip([&long[..], b"plain", &long]) {
            let mut unpacked = Vec::new();
            assert_eq!(
                Unpacker::default().unpack(&bytes[..], &tank, entry, &mut unpacked),
                Ok(Checksum::Good)
            );
            assert_eq!(unpacked, expected);
        }
        assert!(tank.entries[2].stored_size < 4000);
    }
}

#[test]
fn every_parser_survives_truncation_and_mutation() {
    let mut seeds = vec![
        ("tank", three_storages().0),
        ("texture", texture::write(&raw())),
        ("texture", psd(true)),
        ("texture", dds()),
        ("sound", sound::write(8000, 1, &[0.25; 64])),
        (
            "gas",
            b"[t:a,n:b] { f x = 1; /* c */ y = \"q\"; [c*] { z = [[ ; ]]; w = a//b\n; } }".to_vec(),
        ),
        ("sno", super::nodes::BANK.into()),
        ("toml", PLATES_MACHINE.into()),
        ("picture", raw().levels[0].upright().png().unwrap()),
    ];
    seeds.extend(
        [(1, 2), (2, 2), (2, 3), (4, 1)]
            .map(|(a, b)| ("asp", asp::write(&two_plates(Version(a, b))))),
    );
    seeds.extend([(2, 2), (3, 0), (5, 0)].map(|(a, b)| ("prs", prs::write(&flip(Version(a, b))))));
    let dice = &mut Dice(2002);
    for (target, seed) in seeds {
        assert!(feed(target, &seed), "{target}");
        let refused = (0..seed.len()).filter(|&length| !feed(target, &seed[..length])).count();
        assert!(refused > 0 || target == "gas", "{target} took every truncation");
        assert!(
            (0..1500).filter(|_| feed(target, &mutated(&seed, dice))).count() > 0,
            "{target} took no mutation"
        );
    }
}

fn interface_files() -> Vec<u8> {
    let page = "[page] { centered = list;
        [t:button,n:go] { rect = 10,10,90,40; common_control = true; common_template = button_4;
            [messages] { onrollover = loadtexture(b_sheet) & setalpha(0.5); }
            [t:text,n:caption] { rect = 10,10,90,40; text = \"! !\"; font_type = small; } }
        [t:listbox,n:list] { rect = 100,100,300,200; font_type = small; texture = b_sheet; wrap_mode = tiled; } }";
    let fonts = "[fonts] { [t:font,n:small] { texture = b_sheet; height = 2; } }";
    let controls = "[art] { button4_left_up = b_sheet; button4_center_up = b_sheet; button4_right_up = b_sheet; }";
    let ui_state =
        Picture::from_fn(8, 4, |x, _| if x % 3 == 2 { [255, 0, 255, 255] } else { [200; 4] });
    let ui_state = texture::write(&Texture::new("RAW", vec![Level::from_upright(&ui_state)]));
    [page.as_bytes(), fonts.as_bytes(), controls.as_bytes(), &ui_state].join(&0)
}

fn template_files() -> Vec<u8> {
    let templates = "[t:template,n:base] { [aspect] { model = m_plates; scale_base = 2; [textures] { 0 = b_card; } }
            [body] { [chore_dictionary] { chore_prefix = a_fs;
                [chore_walk] { chore_stances = 0,1; [anim_files] { 00 = wl; } } } } }
        [t:template,n:child] { specializes = base; aspect:scale_multiplier = 0.5;
            [aspect] { [voice] { [die] { * = s_e_die_SED; } } } }";
    let key = "TREE = m, \"\", \"Meshes\"";
    [templates.as_bytes(), key.as_bytes(), &asp::write(&two_plates(Version(2, 3)))].join(&0)
}

#[test]
fn mutated_interfaces_and_templates_can_be_drawn() {
    let dice = &mut Dice(11);
    for (target, seed) in [("interface", interface_files()), ("templates", template_files())] {
        assert!(feed(target, &seed), "{target}");
        let drawn = (0..300).filter(|_| feed(target, &mutated(&seed, dice))).count();
        assert!(drawn > 30, "{target}: {drawn}");
    }
}

#[test]
fn mutated_rigs_can_be_posed_drawn_probed_and_exported() {
    let mesh = asp::write(&two_plates(Version(2, 3)));
    let clip = prs::write(&flip(Version(3, 0)));
    let dice = &mut Dice(7);
    let mut drawn = 0;
    for _ in 0..400 {
        let (builder, _folder) = plates_machine(&mutated(&mesh, dice), &mutated(&clip, dice));
        let mut view = view("a b", Some(0.4));
        view.options.size = [80, 60];
        let frame = builder.frame(&view).unwrap();
        assert_eq!(
            crate::inspect::pixel::history(&frame, [52, 24]).unwrap().colour,
            paint(&frame).at(52, 24)
        );
        for draw in &frame.draws {
            crate::inspect::verdict::judge(&frame, &draw.key, None).unwrap();
            let mesh = &draw.posed().unwrap().mesh;
            gltf::export(
                mesh,
                &[Piece {
                    name: "mesh",
                    mesh,
                    skins: vec![Skin {
                        repeats: [true; 2],
                        subset: 0,
                        texture: None,
                        is_opaque: false,
                    }],
                }],
                &Vec::from_iter(
                    draw.posed().unwrap().clip.clone().map(|clip| ("clip".into(), clip)),
                ),
                1.0,
            )
            .unwrap();
            drawn += 1;
        }
    }
    assert!(drawn > 100, "{drawn}");
}

#[test]
fn impossible_rigs_are_refused_by_name_and_odd_ones_repaired() {
    use asp::file::{MeshFile, StoredBone};
    let changed = |change: fn(&mut MeshFile)| {
        let mut file = asp::read_both(&asp::write(&two_plates(Version(4, 1)))).unwrap().0;
        change(&mut file);
        file.write()
    };
    let refusal = |change| asp::read(&changed(change)).unwrap_err().to_string();
    assert!(refusal(|file| file.bones[0].parent = 1).contains("loop"));
    assert!(refusal(|file| file.bones[1].parent = 9).contains("parent 9"));
    assert!(refusal(|file| file.sub_meshes[0].triangles[3][2] = 95).contains("corner 99 of 8"));
    assert!(
        refusal(|file| file.bones.resize(5000, StoredBone::default())).contains("limit is 4096")
    );

    let mut clip = flip(Version(3, 0));
    clip.length = Secs::ZERO;
    clip.tracks[0].positions[0].1.x = f32::NAN;
    let mesh = changed(|file| {
        file.bones.resize(1000, StoredBone { parent: 0, ..file.bones[0].clone() });
        file.name_table.extend(b"any\0".repeat(998));
        file.sub_meshes[0].weights.resize(1000, Some(Vec::new()));
        file.sub_meshes[0].weights.swap(0, 999);
    });
    let (builder, _folder) = plates_machine(&mesh, &prs::write(&clip));
    assert_eq!(paint(&builder.frame(&view("a b", None)).unwrap()).at(519, 230), [255, 0, 0, 255]);
    let said = complaints(&builder);
    assert!(said.contains("NaN") && said.contains("its length is 0"), "{said}");
}

#[test]
fn a_small_file_that_claims_gigabytes_is_refused() {
    let mut mesh = asp::write(&two_plates(Version(2, 3)));
    let count = mesh.windows(4).position(|tag| tag == b"BVTX").unwrap() + 8;
    mesh[count..count + 4].fill(0xff);
    assert!(asp::read(&mesh).unwrap_err().to_string().contains("4294967295 vertices need"));
    assert!(
        texture::read(b"ipaR8888\0\0\x01\0\0\x20\0\x20")
            .unwrap_err()
            .to_string()
            .contains("pixels need")
    );

    let mut bytes = tank(0, &[("/bomb.bin", &[0; 1000], Storage::ZLIB)]);
    let name = bytes.windows(8).position(|name| name == b"bomb.bin").unwrap();
    bytes[name - 26..name - 22].fill(0xff);
    bytes[name + 14..name + 18].fill(0);
    let tank = Tank::open(&bytes[..], bytes.len() as u64).unwrap();
    let error = Unpacker::default()
        .unpack(&bytes[..], &tank, &tank.entries[0], &mut Vec::new())
        .unwrap_err();
    assert!(error.to_string().contains("claims to unpack to 4294967295"), "{error}");
}
