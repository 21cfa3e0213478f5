//! SNO terrain nodes. One reads as a mesh of one bone, whose subsets are its surfaces.

use super::asp::{Bone, Corner, Mesh, Subset, Weight};
use super::bytes::Reader;
use super::terrain::{Door, Spot, Terrain};
use super::{Result, Transform, Version, fail, limits};
use crate::units::Uv;
use glam::{Mat3, Quat, Vec3, Vec4};

const NEWEST_MAJOR: u8 = 7;
/// The first with a checksum, and with a logical mesh that we can read.
const CHECKSUMMED: Version = Version(6, 2);
/// The first whose cells store their centre.
const CENTRED: Version = Version(6, 4);
const BOX_BYTES: usize = 24;
const FLOOR: u32 = 0x4000_0001;
const WATER: u32 = 0x8000_0000;

fn version(r: &mut Reader) -> Result<Version> {
    let major = r.u32()?;
    let minor = r.u32()?;
    match (u8::try_from(major), u8::try_from(minor)) {
        (Ok(major @ 1..=NEWEST_MAJOR), Ok(minor)) => Ok(Version(major, minor)),
        _ => fail(format!("SNO version {major}.{minor} is unknown; the game's are 6.2 to 7.0")),
    }
}

fn axes(r: &mut Reader) -> Result<Quat> {
    let rotation = Quat::from_mat3(&Mat3::from_cols(r.vec3()?, r.vec3()?, r.vec3()?));
    Ok(Quat::from_vec4(Vec4::from(rotation).normalize_or(Vec4::W)))
}

/// Passes over `count` records that nothing here needs.
fn skip(r: &mut Reader, count: usize, each: usize, what: &str) -> Result<()> {
    let count = r.fits(count, each, what)?;
    r.take(count * each).map(drop)
}

fn skip_list(r: &mut Reader, each: usize, what: &str) -> Result<()> {
    let count = r.index()?;
    skip(r, count, each, what)
}

fn skip_triangle_indices(r: &mut Reader) -> Result<()> {
    let count = r.u16()?;
    skip(r, count.into(), 2, "triangle indices")
}

fn door(r: &mut Reader) -> Result<Door> {
    let id = r.u32()?;
    let position = r.vec3()?;
    let rotation = axes(r)?;
    skip_list(r, 4, "vertices of a door")?;
    Ok(Door { id, place: Transform::new(rotation, position) })
}

/// No file that was checked has one, so this layout is gaspy's word.
fn spot(r: &mut Reader) -> Result<Spot> {
    axes(r)?;
    Ok(Spot { position: r.vec3()?, name: r.unpadded_name()? })
}

fn vertex(r: &mut Reader) -> Result<(Corner, Vec3)> {
    let position = r.vec3()?;
    let normal = r.vec3()?;
    // The order is a guess: nearly every real colour is a grey.
    let [blue, green, red, _] = r.array()?.map(f32::from);
    let corner =
        Corner { position, normal, uv: Uv(r.vec2()?), weights: Weight::whole(0), rigid: false };
    Ok((corner, Vec3::new(red, green, blue) / 255.0))
}

fn add_surface(r: &mut Reader, mesh: &mut Mesh) -> Result<()> {
    let texture = r.unpadded_name()?;
    let first_vertex = r.u32()?;
    let _vertex_count = r.u32()?;
    let index_count = r.index()?;
    if index_count % 3 != 0 {
        return Err(r.error(format!("{index_count} indices are no whole number of triangles")));
    }
    let vertices = mesh.corners.len();
    let index = |r: &mut Reader| match first_vertex.saturating_add(r.u16()?.into()) {
        index if (index as usize) < vertices => Ok(index),
        index => Err(r.error(format!("a triangle uses vertex {index}, and there are {vertices}"))),
    };
    let triangles =
        r.records(index_count / 3, 6, "triangles", |r| Ok([index(r)?, index(r)?, index(r)?]))?;
    let start = mesh.triangles.len();
    mesh.triangles.extend(triangles);
    mesh.subsets.push(Subset {
        sub_mesh: 0,
        slot: mesh.textures.len(),
        triangles: start..mesh.triangles.len(),
    });
    mesh.textures.push(texture);
    Ok(())
}

fn skip_cell(r: &mut Reader, version: Version) -> Result<()> {
    let centre = if version >= CENTRED { 12 } else { 0 };
    r.take(2 + BOX_BYTES + centre)?;
    skip_triangle_indices(r)?;
    skip_list(r, 2, "neighbours")
}

/// Counted and not recursed, since a damaged file may nest without end.
fn skip_tree(r: &mut Reader) -> Result<()> {
    let mut entries = 1;
    while entries > 0 {
        r.take(BOX_BYTES + 1)?;
        skip_triangle_indices(r)?;
        let [children] = r.array()?;
        entries = entries - 1 + usize::from(children);
    }
    Ok(())
}

/// Its kind and its triangles.
fn patch(r: &mut Reader, version: Version) -> Result<(u32, Vec<[Vec3; 3]>)> {
    r.take(1 + BOX_BYTES)?;
    let kind = r.u32()?;
    r.list(32, "cells", |r| skip_cell(r, version))?;
    r.list(5, "links", |r| r.take(1).and_then(|_| skip_list(r, 4, "pairs of cells")))?;
    let triangles = r.list(48, "triangles", |r| {
        let corners = [r.vec3()?, r.vec3()?, r.vec3()?];
        let _normal = r.take(12)?;
        Ok(corners)
    })?;
    skip_tree(r)?;
    Ok((kind, triangles))
}

fn add_logical_mesh(r: &mut Reader, version: Version, terrain: &mut Terrain) -> Result<()> {
    r.enter("the logical mesh");
    for (kind, triangles) in r.list(69, "patches", |r| patch(r, version))? {
        match kind {
            FLOOR => terrain.floor.extend(triangles),
            WATER => terrain.water.extend(triangles),
            _ => {}
        }
    }
    Ok(())
}

pub fn read(bytes: &[u8]) -> Result<Mesh> {
    if !bytes.starts_with(b"SNOD") {
        return fail("not a terrain node: it does not start with SNOD");
    }
    let r = &mut Reader::new(bytes, "the header");
    r.take(4)?;
    let version = version(r)?;
    let [doors, spots, vertices, triangles, surfaces] =
        [r.index()?, r.index()?, r.index()?, r.index()?, r.index()?];
    let mut terrain = Terrain { bounds: [r.vec3()?, r.vec3()?], ..Terrain::default() };
    // The checksum is wrong in many real files that are whole, so it is passed over too.
    r.take(if version >= CHECKSUMMED { 32 } else { 28 })?;

    let root = Bone { name: "node".into(), ..Bone::default() };
    let mut mesh = Mesh { version, bones: vec![root], ..Mesh::default() };
    r.enter("the doors");
    terrain.doors = r.records(doors, 56, "doors", door)?;
    r.enter("the spots");
    terrain.spots = r.records(spots, 49, "spots", spot)?;
    r.enter("the vertices");
    (mesh.corners, terrain.colours) =
        r.records(vertices, 36, "vertices", vertex)?.into_iter().unzip();
    r.enter("the surfaces");
    for _ in 0..r.at_most(surfaces, limits::SUBSETS, "surfaces")? {
        add_surface(r, &mut mesh)?;
    }
    if mesh.triangles.len() != triangles {
        let found = mesh.triangles.len();
        mesh.warnings.push(format!(
            "the header counts {triangles} triangles, and the surfaces have {found}"
        ));
    }

    // Some nodes end here, and drawing needs none of the rest.
    if version >= CHECKSUMMED
        && !r.rest().is_empty()
        && let Err(error) = add_logical_mesh(r, version, &mut terrain)
    {
        mesh.warnings.push(format!("{error}; its floor and water are not shown"));
    }
    mesh.warnings.extend(r.take_repairs());
    Ok(Mesh { terrain: Some(terrain), ..mesh })
}
