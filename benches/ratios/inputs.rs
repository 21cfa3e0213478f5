//! The benchmark's inputs: an install of retail size, and assets at two sizes.

use crate::formats::Version;
use crate::formats::asp::{self, Bone, Corner, Mesh, Subset, Weight};
use crate::formats::prs::{self, Clip, Track};
use crate::formats::tank::{Label, Storage, TankWriter};
use crate::timing::{output, remove};
use crate::units::{Fraction, Secs};
use glam::{Quat, Vec3};
use rayon::prelude::*;
use std::path::Path;

/// Each tank's name, its files, and their mean size in kB. Packed, they come to the retail sizes.
pub const TANKS: [(&str, usize, usize); 5] = [
    ("Logic", 1400, 5),
    ("Objects", 7000, 74),
    ("Sound", 900, 350),
    ("Terrain", 13_000, 54),
    ("Voices", 700, 112),
];

/// Like texels or samples: small random steps, and stretches that repeat. It packs to about 58%.
pub fn content(seed: u64, length: usize) -> Vec<u8> {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let mut bytes = vec![128u8; 1024];
    while bytes.len() < length {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        if state % 8 < 2 {
            let from = bytes.len() - 32 - (state >> 20) as usize % 240 * 4;
            bytes.extend_from_within(from..from + 4 + (state >> 40) as usize % 7 * 4);
        } else {
            for step in state.to_le_bytes() {
                let before = bytes[bytes.len() - 4];
                bytes.push((before / 2 + 56).wrapping_add(step >> 2));
            }
        }
    }
    bytes.truncate(length);
    bytes
}

/// `menu` holds only the menu; `full` has the same files among the filler, and each tank has a zip twin.
pub fn write_installs() {
    if Path::new("ready").exists() {
        return;
    }
    ["loose", "menu", "full"].into_iter().for_each(remove);
    ["menu/Resources", "full/Resources"]
        .iter()
        .for_each(|folder| std::fs::create_dir_all(folder).unwrap());
    output("siegescope demo demo");
    for name in ["Objects", "Logic", "Sound"] {
        output(&format!("siegescope tank extract demo/Resources/{name}.dsres -o loose/{name}"));
        output(&format!("siegescope tank pack loose/{name} -o {name}.dsres --priority 0 --force"));
        std::fs::rename(format!("{name}.dsres"), format!("menu/Resources/{name}.dsres")).unwrap();
    }
    TANKS.into_par_iter().for_each(|(name, count, kilobytes)| {
        for index in 0..count {
            let folder =
                format!("loose/{name}/filler/{name}/group_{}/set_{}", index / 600, index / 40);
            // Mostly small files and a few large ones, as in the game.
            let length = kilobytes * [100, 200, 300, 400, 600, 900, 1500, 4000][index % 8];
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(
                format!("{folder}/b_{name}_item_{index:05}.raw"),
                content(index as u64, length),
            )
            .unwrap();
        }
        output(&format!(
            "siegescope tank pack loose/{name} -o {name}.dsres --priority 0 --all --force"
        ));
        std::fs::rename(format!("{name}.dsres"), format!("full/Resources/{name}.dsres")).unwrap();
        output(&format!("env -C loose/{name} zip -q -r -D -3 -FS ../../{name}.zip ."));
    });
    remove("loose");
    std::fs::write("ready", "").unwrap();
}

/// Of `count` files, mostly small and a few large, whose mean size is `bytes`.
pub fn write_loose_mod(name: &str, count: usize, bytes: usize) {
    let write = |index: usize| {
        let folder = format!("{name}/art/bitmaps/set_{}", index / 50);
        std::fs::create_dir_all(&folder).unwrap();
        let length = bytes * [100, 200, 300, 400, 600, 900, 1500, 4000][index % 8] / 1000;
        std::fs::write(format!("{folder}/b_item_{index}.raw"), content(index as u64, length))
            .unwrap();
    };
    (0..count).into_par_iter().for_each(write);
}

/// A tank of tiny files.
pub fn write_entries(name: &str, count: usize) {
    let file = std::io::BufWriter::new(std::fs::File::create(name).unwrap());
    let mut tank = TankWriter::new(file).unwrap();
    for index in 0..count {
        tank.add(&format!("/set_{}/item_{index}.gas", index / 50), b"[a] { k = 1; }", Storage::RAW)
            .unwrap();
    }
    tank.finish(&Label { title: "", priority: 0, ..Label::default() }).unwrap();
}

const BONES: usize = 32;

pub fn mesh(triangles: usize) -> Vec<u8> {
    let corner = |index: usize| Corner {
        position: Vec3::splat(index as f32),
        weights: Weight::whole(index % BONES),
        ..Corner::default()
    };
    asp::write(&Mesh {
        version: Version(4, 1),
        textures: vec!["b_c_skin".into()],
        bones: (0..BONES).map(|bone| Bone { name: bone.to_string(), ..Bone::default() }).collect(),
        corners: (0..triangles + 2).map(corner).collect(),
        triangles: (0..triangles as u32).map(|i| [i, i + 1, i + 2]).collect(),
        subsets: vec![Subset { sub_mesh: 0, slot: 0, triangles: 0..triangles }],
        ..Mesh::default()
    })
}

pub fn clip(keys: usize) -> Vec<u8> {
    let track = |bone: usize| Track {
        bone: bone.to_string(),
        rotations: Fraction::sweep(keys).map(|at| (at, Quat::from_rotation_z(at.get()))).collect(),
        positions: Fraction::sweep(keys).map(|at| (at, Vec3::splat(at.get()))).collect(),
    };
    prs::write(&Clip {
        version: Version(4, 0),
        length: Secs(10.0),
        tracks: (0..BONES).map(track).collect(),
        ..Clip::default()
    })
}
