//! Writes a mesh's file in its own version's layout.

use super::Mesh;
use super::file::{Extras, MeshFile, SubMesh};
use crate::formats::Version;
use crate::formats::bytes::Writer;

/// For our own art, which is known to fit.
pub fn write(mesh: &Mesh) -> Vec<u8> {
    let extras = Extras { flags: mesh.asks_for_alpha.into(), ..Extras::default() };
    MeshFile::of(mesh, &extras).expect("the format holds it").write()
}

fn numbers(w: &mut Writer, numbers: impl IntoIterator<Item = u32>) {
    numbers.into_iter().for_each(|number| _ = w.u32(number));
}

impl SubMesh {
    fn write(&self, w: &mut Writer, version: Version) {
        numbers(w.chunk(b"BSUB", version), self.header);
        w.chunk(b"BSMM", version).indices([self.materials.len()]);
        numbers(w, self.materials.iter().flat_map(|material| [material.slot, material.triangles]));
        w.chunk(b"BVTX", version).indices([self.positions.len()]);
        w.floats(self.positions.iter().flat_map(|position| position.to_array()));
        if version < Version(4, 0) || self.corners.iter().any(|corner| corner.vertex.is_some()) {
            w.chunk(b"BCRN", version).indices([self.corners.len()]);
            for c in &self.corners {
                w.u32(c.vertex.unwrap_or(0))
                    .floats(c.normal.to_array())
                    .bytes(&c.colour)
                    .u32(0)
                    .floats(c.uv.to_array());
            }
        }
        if self.has_corner_weights {
            w.chunk(b"WCRN", version).indices([self.corners.len()]);
            for c in &self.corners {
                w.floats(c.position.to_array()).floats(c.shares).bytes(&c.bones);
                w.floats(c.normal.to_array()).bytes(&c.colour).floats(c.uv.to_array());
            }
        }
        w.chunk(b"BVMP", version);
        for corners in &self.corners_of_vertices {
            numbers(w.indices([corners.len()]), corners.iter().copied());
        }
        w.chunk(b"BTRI", version).indices([self.triangles.len()]);
        let row = usize::from(version >= Version(2, 2)) + usize::from(version >= Version(2, 3));
        numbers(
            w,
            self.materials
                .iter()
                .flat_map(|it| [it.first_corner, it.corners].into_iter().take(row)),
        );
        numbers(w, self.triangles.as_flattened().iter().copied());
        w.chunk(b"BVWL", version);
        for list in &self.weights {
            w.u32(list.as_ref().map_or(u32::MAX, |list| list.len() as u32));
            list.iter().flatten().for_each(|&(vertex, share)| _ = w.u32(vertex).floats([share]));
        }
        if version >= Version(2, 0) {
            w.chunk(b"STCH", version).indices([self.seams.len()]);
            for seam in &self.seams {
                numbers(
                    w.bytes(&seam.tag).indices([seam.vertices.len()]),
                    seam.vertices.iter().copied(),
                );
            }
        }
    }
}

impl MeshFile {
    pub fn write(&self) -> Vec<u8> {
        let version = self.version;
        let mut w = Writer::default();
        w.chunk(b"BMSH", version).indices([
            self.name_table.len(),
            self.bones.len(),
            self.textures.len(),
        ]);
        w.u32(self.source_vertices).indices([self.sub_meshes.len()]).u32(self.flags);
        w.bytes(&self.name_table).chunk(b"BONH", version);
        for (index, bone) in self.bones.iter().enumerate() {
            w.indices([index]).u32(bone.parent).u32(bone.name_offset);
        }
        self.sub_meshes.iter().for_each(|sub| sub.write(&mut w, version));
        w.chunk(b"RPOS", version).indices([self.bones.len()]);
        for bone in &self.bones {
            w.transform(bone.inverse_bind).transform(bone.rest);
        }
        w.bytes(&self.trailer);
        w.0
    }
}
