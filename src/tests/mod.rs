//! Tests that cross modules, and what they share.

mod answers;
mod bad_bytes;
mod content;
mod drawing;
mod equipment;
pub mod filming;
mod games;
mod interfaces;
mod linting;
pub mod maps;
pub mod nodes;
mod objects;
mod ordinary;
pub mod released;
mod retiming;
mod running;
mod sources;
mod targets;
mod texture_layers;
mod trial;
mod versions;
mod way_back;

use crate::formats::asp::{Bone, Corner, Mesh, Subset, Weight};
use crate::formats::picture::Picture;
use crate::formats::prs::{Clip, Note, Track};
use crate::formats::tank::{Label, Storage, TankWriter};
use crate::formats::{Transform, Version};
use crate::machine::file::MachineFile;
use crate::machine::moment::Moment;
use crate::project::{FrameBuilder, Shown, View};
use crate::scene::{Frame, raster};
use crate::sources::{Opening, Problems};
use crate::units::{Fraction, Secs, Uv};
use glam::{Quat, Vec3, vec2};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

/// A machine file whose bundle is quick to export.
pub const TWO_SCREENS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pinned/two-screens.toml");

pub static DEMO: LazyLock<FrameBuilder> = LazyLock::new(|| open(&[], true, None));

pub fn open(paths: &[&Path], demo: bool, machine_file: Option<&str>) -> FrameBuilder {
    static INSTALLED: LazyLock<PathBuf> = LazyLock::new(|| crate::demo::installed().unwrap());
    LazyLock::force(&INSTALLED);
    let file = machine_file.map_or_else(|| MachineFile::load(None), MachineFile::parse).unwrap();
    let opening =
        Opening { demo, paths: paths.iter().map(Into::into).collect(), ..Opening::default() };
    crate::opening::open(&opening, Arc::new(file), &Default::default()).unwrap()
}

pub fn lint_of(builder: &FrameBuilder, path: &Path) -> crate::modding::lint::Lint {
    let the_mod = crate::modding::Mod::at(&builder.content, path).unwrap();
    crate::modding::lint::lint(&the_mod, &builder.machine.file.prefixes, &Default::default())
        .unwrap()
}

pub fn corpus(inside: &str) -> PathBuf {
    Path::new(&std::env::var_os("SIEGESCOPE_CORPUS").expect("SIEGESCOPE_CORPUS names the corpus"))
        .join("files")
        .join(inside)
}

pub fn view(route: &str, time: Option<f32>) -> View {
    View { shown: Shown::route(route.parse().unwrap()), time: time.map(Secs), ..View::default() }
}

pub fn frame(route: &str, time: Option<f32>) -> Frame {
    DEMO.frame(&view(route, time)).unwrap()
}

pub fn moment_of(builder: &FrameBuilder, view: &View) -> Moment {
    builder.moment(&builder.plan(view).unwrap(), view).unwrap()
}

pub fn moment(route: &str, time: Option<f32>) -> Moment {
    moment_of(&DEMO, &view(route, time))
}

pub fn paint(frame: &Frame) -> Picture {
    raster::paint(frame, &frame.projection())
}

/// The pixels at which two pictures differ by more than `slack`.
pub fn differing(a: &Picture, b: &Picture, slack: u8) -> Vec<[u32; 2]> {
    let places = (0..a.height).flat_map(|y| (0..a.width).map(move |x| [x, y]));
    places
        .filter(|&[x, y]| a.at(x, y).iter().zip(b.at(x, y)).any(|(a, b)| a.abs_diff(b) > slack))
        .collect()
}

/// Two squares of side 0.2, at (0.5, 0.25) on the root and at (−0.5, 0.25) on a hinge.
pub fn two_plates(version: Version) -> Mesh {
    let hinge = Transform::new(Quat::IDENTITY, Vec3::new(-0.5, 0.25, 0.0));
    let bones = vec![
        Bone { name: "root".into(), ..Bone::default() },
        Bone { name: "hinge".into(), parent: Some(0), rest: hinge, inverse_bind: hinge.inverse() },
    ];
    let corner = |bone: usize, x: f32, uv: glam::Vec2| {
        let position = (vec2(x, 0.25) + (uv - 0.5) * 0.2).extend(0.0);
        Corner { position, normal: Vec3::Z, uv: Uv(uv), weights: Weight::whole(bone), rigid: false }
    };
    let square = |(bone, x)| {
        [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)]
            .map(|uv| corner(bone, x, uv))
    };
    Mesh {
        version,
        asks_for_alpha: true,
        textures: vec!["b_card".into(), "b_card-map2".into()],
        bones,
        corners: [(0, 0.5), (1, -0.5)].map(square).concat(),
        triangles: vec![[0, 1, 2], [0, 2, 3], [4, 5, 6], [4, 6, 7]],
        subsets: vec![
            Subset { sub_mesh: 0, slot: 0, triangles: 0..2 },
            Subset { sub_mesh: 0, slot: 1, triangles: 2..4 },
        ],
        odd_sums: Default::default(),
        terrain: None,
        info: vec!["test".into()],
        warnings: Vec::new(),
    }
}

/// Turns the hinge over in two seconds.
pub fn flip(version: Version) -> Clip {
    let turns = [
        Quat::IDENTITY,
        Quat::from_xyzw(0.5f32.sqrt(), 0.0, 0.0, 0.5f32.sqrt()),
        Quat::from_xyzw(1.0, 0.0, 0.0, 0.0),
    ];
    let rotations: Vec<_> = Fraction::sweep(2).zip(turns).collect();
    let positions = Fraction::sweep(2).map(|at| (at, Vec3::new(-0.5, 0.25, 0.0))).collect();
    let notes = vec![Note { at: Fraction::new(0.5), token: *b"SFX1" }];
    Clip {
        version,
        length: Secs(2.0),
        notes,
        tracks: vec![Track { bone: "HINGE".into(), rotations, positions }],
        ..Clip::default()
    }
}

pub fn tank(priority: u32, files: &[(&str, &[u8], Storage)]) -> Vec<u8> {
    let mut tank = TankWriter::new(std::io::Cursor::new(Vec::new())).unwrap();
    for (path, bytes, storage) in files.iter() {
        tank.add(path, bytes, *storage).unwrap();
    }
    tank.finish(&Label { title: "test", priority, ..Label::default() }).unwrap().into_inner()
}

pub fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files.iter() {
        crate::disk::save(&folder.path().join(name), bytes).unwrap();
    }
    folder
}

pub const PLATES_MACHINE: &str = r#"version = 1
start = "a"
prefixes = { mesh = "m_", clip = "a_" }
[[part]]
name = "plates"
panel = true
[[screen]]
code = "a"
passes = [{ part = "plates" }]
[[screen]]
code = "b"
passes = [{ part = "plates", tail = "a2b" }]
[[transition]]
from = "a"
to = "b"
passes = [{ part = "plates", play = "a2b" }]
"#;

/// A machine that shares nothing with the demo. Its card is red above and blue below.
pub fn plates_machine(mesh: &[u8], clip: &[u8]) -> (FrameBuilder, tempfile::TempDir) {
    let mut card = b"ipaR8888\0\0\x01\0\x01\0\x08\0".to_vec();
    card.extend([[255, 0, 0, 255]; 4].iter().chain(&[[0, 0, 255, 255]; 4]).flatten());
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in [("M_PLATES.ASP", mesh), ("a_plates_a2b.prs", clip), ("B_Card.RAW", &card)]
    {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    (open(&[folder.path()], false, Some(PLATES_MACHINE)), folder)
}

/// A small seeded generator, so that failures repeat.
pub struct Dice(pub u64);

impl Dice {
    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.below(10_001) as f32 / 10_000.0
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

/// All that is wrong with a machine and its files, as one text.
pub fn complaints(builder: &FrameBuilder) -> String {
    sentences(
        &[builder.problems(), builder.machine.read_everything(&Default::default())]
            .into_iter()
            .collect(),
    )
}

pub fn sentences(problems: &Problems) -> String {
    problems.iter().map(|problem| format!("{problem}\n")).collect()
}

pub fn as_jpeg(picture: &Picture, quality: u8) -> Picture {
    let mut bytes = Vec::new();
    let rgb = picture.pixels.iter().flat_map(|p| [p[0], p[1], p[2]]).collect::<Vec<_>>();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, quality);
    encoder.encode(&rgb, picture.width, picture.height, image::ExtendedColorType::Rgb8).unwrap();
    Picture::read(&bytes).unwrap()
}
