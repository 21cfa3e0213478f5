//! Reads every ASP version. Chunks have no length, so each is parsed to find the next.

use super::file::{Material, MeshFile, Seam, StoredBone, StoredCorner, SubMesh};
use super::{Mesh, join};
use crate::formats::bytes::Reader;
use crate::formats::{Result, Transform, Version, fail, limits};

const CHUNKS: [&str; 13] = [
    "BONH", "BSUB", "BSMM", "BVTX", "BCRN", "WCRN", "BVMP", "BTRI", "BVWL", "STCH", "RPOS", "BBOX",
    "BEND",
];

pub fn read(bytes: &[u8]) -> Result<Mesh> {
    read_both(bytes).map(|(_, mesh)| mesh)
}

/// The file as it is stored, and the mesh that it holds.
pub fn read_both(bytes: &[u8]) -> Result<(MeshFile, Mesh)> {
    let r = &mut Reader::new(bytes, "BMSH");
    if !bytes.starts_with(b"BMSH") {
        return fail("not an ASP mesh: it does not start with BMSH");
    }
    r.take(4)?;
    let mut file = read_header(r)?;
    let mut has_rest_pose = false;
    while !r.rest().is_empty() {
        let tag = r.rest().get(..4).unwrap_or(r.rest());
        let Some(tag) = CHUNKS.into_iter().find(|known| known.as_bytes() == tag) else {
            if has_rest_pose {
                break;
            }
            return Err(r.error(format!("unknown chunk \"{}\" follows", tag.escape_ascii())));
        };
        r.enter(tag);
        // Nobody knows what a BBOX entry looks like, and everything needed comes before it.
        if tag == "BEND" || tag == "BBOX" {
            break;
        }
        r.take(4)?;
        r.version()?;
        match tag {
            "BONH" => read_skeleton(r, &mut file.bones)?,
            "BSUB" => {
                r.at_most(file.sub_meshes.len(), limits::SUBSETS, "sub-meshes")?;
                let header = [r.u32()?, r.u32()?, r.u32()?, r.u32()?, r.u32()?];
                file.sub_meshes.push(SubMesh { header, ..SubMesh::default() });
            }
            "RPOS" => {
                read_rest_pose(r, &mut file.bones)?;
                has_rest_pose = true;
            }
            _ => {
                let sub =
                    file.sub_meshes.last_mut().ok_or_else(|| r.error("comes before any BSUB"))?;
                sub.read(tag, r, file.version, file.bones.len())?;
            }
        }
    }
    if !has_rest_pose {
        return Err(r.error("cut short: there is no RPOS chunk"));
    }
    file.trailer = r.rest().into();
    let mut mesh = join::mesh_of(&file)?;
    if let Some(end) = file.trailer.windows(4).take(13).position(|tag| tag == b"BEND") {
        r.take(end + 4)?;
        mesh.info = r.info();
    }
    mesh.warnings.extend(r.take_repairs());
    mesh.warnings.truncate(limits::WARNINGS);
    Ok((file, mesh))
}

fn read_header(r: &mut Reader) -> Result<MeshFile> {
    let version = r.version()?;
    let [table_bytes, bones, textures] = [r.index()?, r.index()?, r.index()?];
    let [source_vertices, _sub_meshes, flags] = [r.u32()?, r.u32()?, r.u32()?];
    r.at_most(bones, limits::BONES, "bones")?;
    r.at_most(textures, limits::SUBSETS, "textures")?;
    if bones == 0 {
        return Err(r.error("the mesh has no bones"));
    }
    let name_table = r.take(table_bytes)?;
    let mut table = Reader::new(name_table, "BMSH name table");
    let textures = table.names(textures)?;
    let bone = |name| StoredBone { name, parent: u32::MAX, ..StoredBone::default() };
    let bones = table.names(bones)?.into_iter().map(bone).collect();
    Ok(MeshFile {
        version,
        flags,
        source_vertices,
        textures,
        bones,
        name_table: name_table.into(),
        ..MeshFile::default()
    })
}

fn read_skeleton(r: &mut Reader, bones: &mut [StoredBone]) -> Result<()> {
    let count = bones.len();
    for _ in 0..count {
        let (index, parent, name_offset) = (r.index()?, r.u32()?, r.u32()?);
        if index >= count || (parent != u32::MAX && parent as usize >= count) {
            return Err(r.error(format!("bone {index} with parent {parent}, of {count} bones")));
        }
        (bones[index].parent, bones[index].name_offset) = (parent, name_offset);
    }
    let parent =
        |&bone: &usize| Some(bones[bone].parent as usize).filter(|&it| it < count && it != bone);
    match (0..count).find(|&start| std::iter::successors(Some(start), parent).nth(count).is_some())
    {
        Some(bone) => Err(r.error(format!("the parents of bone {} form a loop", bones[bone].name))),
        None => Ok(()),
    }
}

fn read_rest_pose(r: &mut Reader, bones: &mut [StoredBone]) -> Result<()> {
    let count = r.count(56, "bones")?;
    if count != bones.len() {
        return Err(r.error(format!("{count} bones, but the header has {}", bones.len())));
    }
    for bone in bones {
        bone.inverse_bind = Transform::new(r.stored_quat()?, r.vec3()?);
        bone.rest = Transform::new(r.stored_quat()?, r.vec3()?);
    }
    Ok(())
}

impl SubMesh {
    fn read(&mut self, tag: &str, r: &mut Reader, version: Version, bones: usize) -> Result<()> {
        match tag {
            "BSMM" => {
                let material = |r: &mut Reader| {
                    Ok(Material { slot: r.u32()?, triangles: r.u32()?, ..Material::default() })
                };
                self.materials = r.list(8, "materials", material)?;
            }
            "BVTX" => self.positions = r.list(12, "vertices", Reader::vec3)?,
            "BCRN" => {
                self.corners = r.list(32, "corners", |r| {
                    let (vertex, normal, colour, _zero) =
                        (Some(r.u32()?), r.vec3()?, r.array()?, r.u32()?);
                    Ok(StoredCorner {
                        vertex,
                        normal,
                        colour,
                        uv: r.vec2()?,
                        ..StoredCorner::default()
                    })
                })?;
            }
            "WCRN" => {
                let mut plain = std::mem::take(&mut self.corners).into_iter();
                self.corners = r.list(56, "corners", |r| {
                    // Nothing uses this copy, so junk in it is no fault.
                    let position = [r.u32()?, r.u32()?, r.u32()?].map(f32::from_bits).into();
                    let shares = [r.f32()?, r.f32()?, r.f32()?, r.f32()?];
                    let vertex = plain.next().and_then(|corner| corner.vertex);
                    Ok(StoredCorner {
                        vertex,
                        position,
                        shares,
                        bones: r.array()?,
                        normal: r.vec3()?,
                        colour: r.array()?,
                        uv: r.vec2()?,
                    })
                })?;
                self.has_corner_weights = true;
            }
            "BVMP" => {
                let count = self.corners.len();
                let corner = |r: &mut Reader| match r.u32()? {
                    corner if corner as usize >= count => {
                        Err(r.error(format!("corner {corner} of {count}")))
                    }
                    corner => Ok(corner),
                };
                let of_vertex =
                    |_| (0..r.count(4, "corners of a vertex")?).map(|_| corner(r)).collect();
                self.corners_of_vertices =
                    self.positions.iter().map(of_vertex).collect::<Result<_>>()?;
            }
            "BTRI" => {
                let count = r.index()?;
                for material in self.materials.iter_mut().filter(|_| version >= Version(2, 2)) {
                    // In 2.2 the one word is the first corner, not a count.
                    material.first_corner = r.u32()?;
                    material.corners = if version >= Version(2, 3) { r.u32()? } else { 0 };
                }
                self.triangles =
                    r.records(count, 12, "triangles", |r| Ok([r.u32()?, r.u32()?, r.u32()?]))?;
            }
            "BVWL" => {
                let vertices = self.positions.len();
                let weight = |r: &mut Reader| match (r.u32()?, r.f32()?) {
                    (vertex, _) if vertex as usize >= vertices => {
                        Err(r.error(format!("vertex {vertex} of {vertices}")))
                    }
                    weight => Ok(weight),
                };
                let of_bone = |_| match r.u32()? {
                    u32::MAX => Ok(None),
                    count => (0..r.fits(count as usize, 8, "weights")?)
                        .map(|_| weight(r))
                        .collect::<Result<_>>()
                        .map(Some),
                };
                self.weights = (0..bones).map(of_bone).collect::<Result<_>>()?;
            }
            _ => {
                self.seams = r.list(8, "seams", |r| {
                    Ok(Seam { tag: r.array()?, vertices: r.list(4, "seam vertices", Reader::u32)? })
                })?
            }
        }
        Ok(())
    }
}
