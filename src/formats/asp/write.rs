//! Writes a mesh as one sub-mesh in its own version's layout.

use super::{Corner, Mesh};
use crate::formats::Version;
use crate::formats::bytes::Writer;

const WHITE: [u8; 4] = [255; 4];

/// Each corner gets a vertex of its own. Subsets must use their corners in order, as real ones do.
pub fn write(mesh: &Mesh) -> Vec<u8> {
    let version = mesh.version;
    let corners = mesh.corners.len();
    let bones = mesh.bones.len();
    let counts_from_zero = version >= Version(4, 1);
    let mut table = Writer::default();
    for texture in &mesh.textures {
        table.name(texture);
    }
    let name_offsets: Vec<_> = mesh.bones.iter().map(|bone| table.name(&bone.name)).collect();

    let mut w = Writer::default();
    w.chunk(b"BMSH", version).indices([
        table.0.len(),
        bones,
        mesh.textures.len(),
        corners,
        1,
        mesh.asks_for_alpha.into(),
    ]);
    w.bytes(&table.0).chunk(b"BONH", version);
    for (index, bone) in mesh.bones.iter().enumerate() {
        let root = if counts_from_zero { u32::MAX as usize } else { index };
        w.indices([index, bone.parent.unwrap_or(root), name_offsets[index]]);
    }
    w.chunk(b"BSUB", version).u32(if counts_from_zero { 0 } else { u32::MAX });
    w.indices([mesh.subsets.len(), corners, corners, mesh.triangles.len()]);
    w.chunk(b"BSMM", version).indices([mesh.subsets.len()]);
    w.indices(mesh.subsets.iter().flat_map(|s| [s.slot, s.triangles.len()]));
    w.chunk(b"BVTX", version).indices([corners]);
    w.floats(mesh.corners.iter().flat_map(|c| c.position.to_array()));
    if !counts_from_zero {
        w.chunk(b"BCRN", version).indices([corners]);
        for (vertex, c) in mesh.corners.iter().enumerate() {
            w.indices([vertex])
                .floats(c.normal.to_array())
                .bytes(&WHITE)
                .u32(0)
                .floats(version.swap_v_if_top_down(c.uv).0.to_array());
        }
    }
    if version >= Version(1, 3) {
        w.chunk(b"WCRN", version).indices([corners]);
        for &corner in &mesh.corners {
            let stored = Corner { uv: version.swap_v_if_top_down(corner.uv), ..corner };
            write_weighted_corner(&mut w, &stored, counts_from_zero);
        }
    }
    w.chunk(b"BVMP", version).indices((0..corners).flat_map(|corner| [1, corner]));
    write_triangles(&mut w, mesh);
    write_vertex_weights(&mut w, mesh);
    if version >= Version(2, 0) {
        w.chunk(b"STCH", version).u32(0);
    }
    w.chunk(b"RPOS", version).indices([bones]);
    for bone in &mesh.bones {
        w.transform(bone.inverse_bind).transform(bone.rest);
    }
    if version >= Version(2, 1) {
        w.chunk(b"BBOX", version).u32(0);
    }
    w.bytes(b"BEND").info(&mesh.info);
    w.0
}

fn write_weighted_corner(w: &mut Writer, c: &Corner, counts_from_zero: bool) {
    let bones = c
        .weights
        .map(|x| if x.share == 0.0 { 0 } else { (x.bone + u16::from(!counts_from_zero)) as u8 });
    w.floats(c.position.to_array()).floats(c.weights.map(|x| x.share)).bytes(&bones);
    w.floats(c.normal.to_array()).bytes(&WHITE).floats(c.uv.0.to_array());
}

fn write_triangles(w: &mut Writer, mesh: &Mesh) {
    w.chunk(b"BTRI", mesh.version).indices([mesh.triangles.len()]);
    let mut indices = Writer::default();
    for subset in 0..mesh.subsets.len() {
        let used = || mesh.subset_triangles(subset).iter().flatten().copied();
        let first = if mesh.version < Version(2, 2) { 0 } else { used().min().unwrap_or(0) };
        if mesh.version >= Version(2, 2) {
            w.u32(first);
        }
        if mesh.version >= Version(2, 3) {
            w.u32(used().max().map_or(0, |last| last + 1 - first));
        }
        indices.indices(used().map(|corner| (corner - first) as usize));
    }
    w.bytes(&indices.0);
}

fn write_vertex_weights(w: &mut Writer, mesh: &Mesh) {
    let mut lists = vec![Vec::new(); mesh.bones.len()];
    for (vertex, corner) in mesh.corners.iter().enumerate() {
        for (bone, share) in corner.influences() {
            lists[bone].push((vertex, share));
        }
    }
    w.chunk(b"BVWL", mesh.version);
    for list in lists {
        if list.first().is_some_and(|&(vertex, _)| mesh.corners[vertex].rigid) {
            w.u32(u32::MAX);
            continue;
        }
        w.indices([list.len()]);
        for (vertex, share) in list {
            w.indices([vertex]).floats([share]);
        }
    }
}
