//! Terrain nodes, as a kind like any other.

use super::*;
use crate::content::references::AssetKind;
use crate::formats::texture::Texture;
use crate::formats::{Kind, sno, texture};
use crate::modding::{gallery, uses};
use crate::object::{AnimationChoice, TextureSource};
use crate::porting::export::{self, Clips};

/// Four metres square: a white floor at the left, and a metre lower some orange water. It has a
/// door toward +Z and one toward −X.
pub const BANK: &[u8] = include_bytes!("../../tests/pinned/t_xxx_bank.sno");
const ON_THE_FLOOR: Vec3 = Vec3::new(-1.0, 0.0, 0.0);
const ON_THE_WATER: Vec3 = Vec3::new(1.5, -1.0, 1.0);

/// The node, with a white pool, and a red or a blue bank under each of these names.
pub fn bank_files(banks: &[&str]) -> tempfile::TempDir {
    let plain = |colour| texture::write(&Texture::plain(colour));
    let files = folder(&[("t_xxx_bank.sno", BANK), ("b_t_pool.raw", &plain([255; 4]))]);
    for (set, colour) in banks.iter().zip([[255, 0, 0, 255], [0, 0, 255, 255]]) {
        std::fs::write(files.path().join(format!("b_t_{set}_bank.raw")), plain(colour)).unwrap();
    }
    files
}

fn from_above(texture_source: TextureSource) -> View {
    let mut view = View::default().showing(Shown::Mesh {
        mesh: "t_xxx_bank".into(),
        texture_source,
        animation: AnimationChoice::Idle,
    });
    view.options.orbit.as_mut().unwrap().pitch = 80.0;
    view.options.size = [160, 120];
    view
}

fn colour_at(frame: &Frame, point: Vec3) -> [u8; 3] {
    let pixel = frame.projection().project(point).0.as_uvec2();
    let [red, green, blue, _] = paint(frame).at(pixel.x, pixel.y);
    [red, green, blue]
}

#[test]
fn a_node_takes_the_usual_set_then_its_own_names_then_any_set_unless_one_is_chosen() {
    for (banks, texture_source, wanted) in [
        (&["des01", "grs01"][..], TextureSource::Likeliest, "b_t_grs01_bank"),
        (&["des01", "xxx"], TextureSource::Likeliest, "b_t_xxx_bank"),
        (&["des01"], TextureSource::Likeliest, "b_t_des01_bank"),
        (&["des01", "grs01"], TextureSource::Set("DES01".into()), "b_t_des01_bank"),
        (&["des01", "xxx"], TextureSource::Set("sn02".into()), "b_t_xxx_bank"),
    ] {
        let files = bank_files(banks);
        let frame = open(&[files.path()], false, None).frame(&from_above(texture_source)).unwrap();
        let names: Vec<_> = frame.draws.iter().map(|draw| draw.binding.name()).collect();
        assert_eq!(names, [wanted, "b_t_pool"]);
        assert_eq!(sentences(&frame.problems), "");
    }
}

#[test]
fn vertex_colours_tint_the_texture_and_overlays_lie_on_floor_water_and_doors() {
    let files = bank_files(&["grs01"]);
    let builder = open(&[files.path()], false, None);
    let mut view = from_above(TextureSource::Likeliest);
    let plain = builder.frame(&view).unwrap();
    assert_eq!(
        [ON_THE_FLOOR, ON_THE_WATER].map(|point| colour_at(&plain, point)),
        [[255, 0, 0], [255, 128, 0]]
    );

    view.options.floor = true;
    view.options.doors = true;
    let marked = builder.frame(&view).unwrap();
    assert!(colour_at(&marked, ON_THE_FLOOR)[1] > 90 && colour_at(&marked, ON_THE_WATER)[2] > 120);
    for outside in [Vec3::new(-1.0, 0.0, 2.2), Vec3::new(-2.2, 0.0, 0.0)] {
        assert!(colour_at(&plain, outside)[0] < 60 && colour_at(&marked, outside)[0] > 200);
    }
    let pixel = marked.projection().project(ON_THE_FLOOR).0.as_uvec2().into();
    let history = crate::inspect::pixel::history(&marked, pixel).unwrap();
    assert_eq!(history.picked().unwrap().draw.to_string(), "t_xxx_bank:0");
}

#[test]
fn damage_is_named_and_a_damaged_logical_mesh_still_draws() {
    let with = |at: usize, bytes: &[u8]| {
        let mut node = BANK.to_vec();
        node[at..at + bytes.len()].copy_from_slice(bytes);
        node
    };
    let surface = BANK.windows(9).position(|name| name == b"b_t_Pool\0").unwrap() + 9;
    for (bytes, cause) in [
        (with(0, b"BMSH"), "not a terrain node"),
        (with(4, &[9]), "SNO version 9.0 is unknown"),
        (with(20, &[0, 0, 0, 1]), "16777216 vertices need"),
        (with(surface, &[6]), "a triangle uses vertex 8, and there are 8"),
        (with(surface + 8, &[5]), "5 indices are no whole number"),
    ] {
        let error = sno::read(&bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let cut = sno::read(&BANK[..BANK.len() - 1]).unwrap();
    assert!(cut.triangles.len() == 4 && cut.warnings[0].starts_with("the logical mesh at"));
    assert_eq!(sno::read(&BANK[..surface + 24]).unwrap().warnings, [""; 0]);
}

#[test]
fn uses_lint_the_gallery_and_gltf_know_nodes() {
    let files = bank_files(&["grs01", "des01"]);
    std::fs::write(files.path().join("t_cut.sno"), &BANK[..200]).unwrap();
    let builder = open(&[files.path()], false, None);

    let found = uses::uses(&builder, "b_t_des01_bank").unwrap().uses;
    assert_eq!(
        (found.len(), &*found[0].by, &*found[0].role),
        (1, "t_xxx_bank", "texture 0, in the set des01")
    );
    let node = uses::uses(&builder, "t_xxx_bank.sno").unwrap();
    assert!(node.caveat().is_some());
    let textures = node.refers_to;
    assert_eq!(
        Vec::from_iter(textures.iter().map(|used| &used.name)),
        ["b_t_grs01_bank", "b_t_des01_bank", "b_t_pool"]
    );
    assert_eq!(
        super::lint_of(&builder, files.path()).summary(),
        "5 files and 0 templates: 1 damaged"
    );

    let items = gallery::BrowseFilter::default().items(
        &builder.content,
        Some(AssetKind::File(Kind::Node)),
        "",
        |_| true,
    );
    assert!(items[0].thumbnail(&builder, 32).unwrap_err().to_string().contains("t_cut.sno"));
    assert!(items[1].thumbnail(&builder, 32).unwrap().pixels.contains(&[255, 0, 0, 255]));

    let path = files.path().join("bank.glb");
    export::gltf(&builder, &from_above(TextureSource::Likeliest), &Clips::Files(Vec::new()), &path)
        .unwrap();
    let exported = gltf::Gltf::open(path).unwrap();
    let door = exported.nodes().find(|node| node.name() == Some("door 2")).unwrap();
    assert_eq!(door.transform().decomposed().0, [-2.0, 0.0, 0.0]);
    let surface = exported.meshes().next().unwrap().primitives().next().unwrap();
    assert!(surface.get(&gltf::Semantic::Colors(0)).is_some() && exported.images().len() == 2);
}

#[test]
fn a_node_that_is_seen_from_behind_says_so() {
    let files = bank_files(&["grs01"]);
    let builder = open(&[files.path()], false, None);
    let mut view = from_above(TextureSource::Likeliest);
    let plan = builder.plan(&view).unwrap();
    let remarks = |view: &View| plan.object().unwrap().remarks(&builder.frame_on(&plan, view));
    assert!(remarks(&view).is_empty());
    view.options.orbit.as_mut().unwrap().pitch = -80.0;
    assert!(remarks(&view)[0].starts_with("Most of it faces away"));
}
