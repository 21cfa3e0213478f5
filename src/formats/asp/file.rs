//! An ASP file as it is stored, so that reading and writing it again loses nothing.

use super::{Bone, Mesh};
use crate::formats::bytes::Writer;
use crate::formats::{Result, Transform, Version, fail};
use glam::{Vec2, Vec3};
use std::collections::HashMap;

pub const WHITE: [u8; 4] = [255; 4];
/// What the first game's exporter makes.
pub const NEWEST_OF_THE_GAME: Version = Version(4, 1);
/// A corner names its bone in one byte.
const MOST_BONES: usize = 255;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MeshFile {
    pub version: Version,
    pub flags: u32,
    /// Of the model that it was made from. Nothing reads it.
    pub source_vertices: u32,
    pub textures: Vec<String>,
    pub bones: Vec<StoredBone>,
    /// The names as they were read, with whatever lay in their padding.
    pub name_table: Vec<u8>,
    pub sub_meshes: Vec<SubMesh>,
    /// From BBOX or BEND on.
    pub trailer: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoredBone {
    pub name: String,
    pub name_offset: u32,
    /// A root has its own index, or all ones.
    pub parent: u32,
    /// These two are not normalised.
    pub inverse_bind: Transform,
    pub rest: Transform,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SubMesh {
    /// Its number, then its counts of materials, vertices, corners and triangles.
    pub header: [u32; 5],
    pub materials: Vec<Material>,
    pub positions: Vec<Vec3>,
    pub corners: Vec<StoredCorner>,
    pub has_corner_weights: bool,
    pub corners_of_vertices: Vec<Vec<u32>>,
    /// Counted from their material's first corner.
    pub triangles: Vec<[u32; 3]>,
    /// By bone: its vertices and their weights. None if all is rigid on it.
    pub weights: Vec<Option<Vec<(u32, f32)>>>,
    pub seams: Vec<Seam>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Material {
    pub slot: u32,
    pub triangles: u32,
    pub first_corner: u32,
    pub corners: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StoredCorner {
    /// Only BCRN has it.
    pub vertex: Option<u32>,
    /// A copy, and wrong in many real files.
    pub position: Vec3,
    pub shares: [f32; 4],
    pub bones: [u8; 4],
    pub normal: Vec3,
    pub colour: [u8; 4],
    pub uv: Vec2,
}

/// Vertices that join this part of a body to the next, in an order that matters.
#[derive(Clone, Debug, PartialEq)]
pub struct Seam {
    pub tag: [u8; 4],
    pub vertices: Vec<u32>,
}

/// What a file holds beyond its [`Mesh`].
#[derive(Default)]
pub struct Extras {
    pub flags: u32,
    pub sub_meshes: usize,
    /// By corner of the mesh. White, where there is none.
    pub colours: Vec<[u8; 4]>,
    /// Each with its sub-mesh, and with corners of the mesh in place of its vertices.
    pub seams: Vec<(usize, Seam)>,
}

impl SubMesh {
    /// Also gives the vertex of each of the mesh's corners that it took.
    fn of(mesh: &Mesh, number: usize, extras: &Extras) -> (Self, HashMap<u32, u32>) {
        let counts_from_zero = mesh.version >= NEWEST_OF_THE_GAME;
        let mut sub = Self {
            has_corner_weights: mesh.version >= Version(1, 3),
            weights: vec![Some(Vec::new()); mesh.bones.len()],
            ..Self::default()
        };
        let (mut vertices, mut vertex_of) = (HashMap::new(), HashMap::new());
        for subset in mesh.subsets.iter().filter(|subset| subset.sub_mesh == number) {
            let triangles = &mesh.triangles[subset.triangles.clone()];
            let mut used = triangles.as_flattened().to_vec();
            used.sort_unstable();
            used.dedup();
            let start = sub.corners.len() as u32;
            let first_corner = if mesh.version < Version(2, 2) { 0 } else { start };
            sub.materials.push(Material {
                slot: subset.slot as u32,
                triangles: triangles.len() as u32,
                first_corner,
                corners: used.len() as u32,
            });
            let place = |index: u32| {
                start - first_corner + used.partition_point(|&other| other < index) as u32
            };
            sub.triangles.extend(triangles.iter().map(|triangle| triangle.map(place)));
            for &index in &used {
                let corner = &mesh.corners[index as usize];
                let key = (
                    corner.position.to_array().map(f32::to_bits),
                    corner.weights.map(|it| (it.bone, it.share.to_bits())),
                );
                let vertex = *vertices.entry(key).or_insert_with(|| {
                    let vertex = sub.positions.len() as u32;
                    sub.positions.push(corner.position);
                    sub.corners_of_vertices.push(Vec::new());
                    for (bone, share) in corner.influences() {
                        sub.weights[bone].take_if(|_| corner.rigid);
                        sub.weights[bone].iter_mut().for_each(|list| list.push((vertex, share)));
                    }
                    vertex
                });
                vertex_of.insert(index, vertex);
                sub.corners_of_vertices[vertex as usize].push(sub.corners.len() as u32);
                // The exporter names a bone here only where it is the only one.
                let names_bones =
                    !counts_from_zero || (corner.weights[1].share == 0.0 && !corner.rigid);
                sub.corners.push(StoredCorner {
                    vertex: (!counts_from_zero).then_some(vertex),
                    position: corner.position,
                    shares: corner
                        .weights
                        .map(|it| if counts_from_zero && corner.rigid { 0.0 } else { it.share }),
                    bones: corner.weights.map(|it| {
                        if it.share == 0.0 || !names_bones {
                            0
                        } else {
                            (it.bone + u16::from(!counts_from_zero)) as u8
                        }
                    }),
                    normal: corner.normal,
                    colour: extras.colours.get(index as usize).copied().unwrap_or(WHITE),
                    uv: mesh.version.swap_v_if_top_down(corner.uv).0,
                });
            }
        }
        let [materials, vertices, corners, triangles] =
            [sub.materials.len(), sub.positions.len(), sub.corners.len(), sub.triangles.len()]
                .map(|count| count as u32);
        sub.header = [
            (number as u32).wrapping_sub((!counts_from_zero).into()),
            materials,
            vertices,
            corners,
            triangles,
        ];
        (sub, vertex_of)
    }
}

impl MeshFile {
    /// In the mesh's own version. Corners with one position and the same weights share a vertex.
    pub fn of(mesh: &Mesh, extras: &Extras) -> Result<Self> {
        if mesh.bones.len() > MOST_BONES {
            return fail(format!(
                "it has {} bones, and an ASP has room for {MOST_BONES}",
                mesh.bones.len()
            ));
        }
        let mut table = Writer::default();
        mesh.textures.iter().try_for_each(|name| table.checked_name(name).map(drop))?;
        let bone = |(index, bone): (usize, &Bone)| {
            let root = if mesh.version >= NEWEST_OF_THE_GAME { u32::MAX } else { index as u32 };
            Ok(StoredBone {
                name: bone.name.clone(),
                name_offset: table.checked_name(&bone.name)?,
                parent: bone.parent.map_or(root, |parent| parent as u32),
                inverse_bind: bone.inverse_bind,
                rest: bone.rest,
            })
        };
        let bones = mesh.bones.iter().enumerate().map(bone).collect::<Result<_>>()?;
        let count = mesh
            .subsets
            .iter()
            .map(|subset| subset.sub_mesh + 1)
            .fold(extras.sub_meshes.max(1), usize::max);
        let sub_mesh = |number| {
            let (mut sub, vertex_of) = SubMesh::of(mesh, number, extras);
            for (_, Seam { tag, vertices }) in
                extras.seams.iter().filter(|(owner, _)| *owner == number)
            {
                let vertices =
                    vertices.iter().map(|corner| vertex_of.get(corner).copied()).collect();
                let Some(vertices) = vertices else {
                    return fail(format!(
                        "its seam {} has a vertex that no triangle uses",
                        tag.escape_ascii()
                    ));
                };
                sub.seams.push(Seam { tag: *tag, vertices });
            }
            Ok(sub)
        };
        let sub_meshes: Vec<_> = (0..count).map(sub_mesh).collect::<Result<_>>()?;
        let mut trailer = Writer::default();
        if mesh.version >= Version(2, 1) {
            trailer.chunk(b"BBOX", mesh.version).u32(0);
        }
        trailer.bytes(b"BEND").info(&mesh.info);
        Ok(Self {
            version: mesh.version,
            flags: extras.flags,
            source_vertices: sub_meshes.iter().map(|sub| sub.positions.len() as u32).sum(),
            textures: mesh.textures.clone(),
            bones,
            name_table: table.0,
            sub_meshes,
            trailer: trailer.0,
        })
    }

    pub fn extras(&self) -> Extras {
        let mut extras =
            Extras { flags: self.flags, sub_meshes: self.sub_meshes.len(), ..Extras::default() };
        for (number, sub) in self.sub_meshes.iter().enumerate() {
            let base = extras.colours.len() as u32;
            let corner =
                |vertex: &u32| Some(base + sub.corners_of_vertices.get(*vertex as usize)?.first()?);
            let seam = |Seam { tag, vertices }: &Seam| {
                (number, Seam { tag: *tag, vertices: vertices.iter().filter_map(corner).collect() })
            };
            extras.seams.extend(sub.seams.iter().map(seam));
            extras.colours.extend(sub.corners.iter().map(|corner| corner.colour));
        }
        extras
    }
}
