//! Checks a file's chunks against each other, and joins its sub-meshes into one mesh for drawing.

use super::file::{MeshFile, StoredBone, StoredCorner, SubMesh};
use super::{Bone, Corner, Mesh, Subset, Weight};
use crate::formats::{Result, Transform, Version, fail, limits, normalised};
use crate::units::Uv;

const KNOWN: [(u8, u8); 13] = [
    (1, 1),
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
/// Sound weights of real files sum to 1 within this.
const SUM_SLACK: f32 = 0.01;

pub fn mesh_of(file: &MeshFile) -> Result<Mesh> {
    let bone = |(index, bone): (usize, &StoredBone)| {
        let [inverse_bind, rest] = [bone.inverse_bind, bone.rest]
            .map(|it| Transform::new(normalised(it.rotation), it.position));
        let parent =
            Some(bone.parent as usize).filter(|&parent| bone.parent != u32::MAX && parent != index);
        Bone { name: bone.name.clone(), parent, inverse_bind, rest }
    };
    let mut mesh = Mesh {
        version: file.version,
        asks_for_alpha: file.flags & 0x11 != 0,
        textures: file.textures.clone(),
        bones: file.bones.iter().enumerate().map(bone).collect(),
        ..Mesh::default()
    };
    if !KNOWN.contains(&(mesh.version.0, mesh.version.1)) {
        mesh.warnings
            .push(format!("unknown version {}; read like the nearest lower one", mesh.version));
    }
    for (number, sub) in file.sub_meshes.iter().enumerate() {
        if mesh.subsets.len() + sub.materials.len() > limits::SUBSETS {
            return fail(format!("BSMM: more subsets than the limit of {}", limits::SUBSETS));
        }
        let base = mesh.corners.len();
        add_corners(sub, &mut mesh)?;
        add_subsets(sub, number, base, &mut mesh)?;
    }
    Ok(mesh)
}

/// By vertex, the four heaviest.
fn vertex_weights(sub: &SubMesh) -> Vec<[Weight; 4]> {
    let mut all = vec![[Weight::default(); 4]; sub.positions.len()];
    for (bone, list) in sub.weights.iter().enumerate() {
        for &(vertex, share) in list.iter().flatten() {
            let slots = all.get_mut(vertex as usize).into_iter().flatten();
            let lightest = slots.min_by(|a, b| a.share.abs().total_cmp(&b.share.abs()));
            if let Some(slot) = lightest.filter(|slot| slot.share.abs() < share.abs()) {
                *slot = Weight { bone: bone as u16, share };
            }
        }
    }
    all
}

fn corner_weights(corner: &StoredCorner) -> [Weight; 4] {
    std::array::from_fn(|slot| match (corner.bones[slot].checked_sub(1), corner.shares[slot]) {
        (Some(bone), share) if share != 0.0 => Weight { bone: bone.into(), share },
        _ => Weight::default(),
    })
}

/// Sorts weights and makes them sum to 1. A vertex with no weight goes to bone 0.
fn normalise(mut weights: [Weight; 4]) -> [Weight; 4] {
    let sum: f32 = weights.iter().map(|w| w.share).sum();
    if sum < 1e-6 {
        return Weight::whole(0);
    }
    weights.sort_by(|a, b| b.share.abs().total_cmp(&a.share.abs()));
    weights.map(|w| Weight { share: w.share / sum, ..w })
}

fn add_corners(sub: &SubMesh, mesh: &mut Mesh) -> Result<()> {
    let mut vertices: Vec<_> =
        sub.corners.iter().map(|corner| corner.vertex.map(|it| it as usize)).collect();
    for (vertex, corners) in sub.corners_of_vertices.iter().enumerate() {
        for &corner in corners {
            vertices.get_mut(corner as usize).into_iter().for_each(|slot| *slot = Some(vertex));
        }
    }
    let rigid_bone = sub.weights.iter().position(Option::is_none);
    let of_vertices = vertex_weights(sub);
    for (index, (corner, vertex)) in sub.corners.iter().zip(vertices).enumerate() {
        let Some(vertex) = vertex.filter(|&vertex| vertex < sub.positions.len()) else {
            return fail(format!("BVMP: corner {index} belongs to no vertex"));
        };
        let weights = match rigid_bone {
            Some(bone) => Weight::whole(bone),
            // From 4.0 on the bone bytes of blended corners are wrong, and BVWL has the truth.
            None if sub.has_corner_weights && mesh.version < Version(4, 0) => {
                corner_weights(corner)
            }
            None => of_vertices[vertex],
        };
        let sum: f32 = weights.iter().map(|weight| weight.share).sum();
        if (sum - 1.0).abs() > SUM_SLACK {
            mesh.odd_sums.insert(mesh.corners.len(), sum);
        }
        let weights = normalise(weights);
        if let Some(stray) = weights.iter().find(|w| usize::from(w.bone) >= mesh.bones.len()) {
            return fail(format!(
                "WCRN: corner {index} names bone {} of {}",
                stray.bone,
                mesh.bones.len()
            ));
        }
        let uv = mesh.version.swap_v_if_top_down(Uv(corner.uv));
        mesh.corners.push(Corner {
            position: sub.positions[vertex],
            normal: corner.normal,
            uv,
            weights,
            rigid: rigid_bone.is_some(),
        });
    }
    Ok(())
}

fn add_subsets(sub: &SubMesh, number: usize, base: usize, mesh: &mut Mesh) -> Result<()> {
    // Other readers take the word of 2.2 for a count. A file that agrees with them does not start
    // at 0, and its starts can be derived.
    let has_counts = mesh.version == Version(2, 2)
        && sub.materials.first().is_some_and(|it| it.first_corner != 0);
    let (mut left, mut next) = (&sub.triangles[..], 0_usize);
    for material in &sub.materials {
        let (subset, count) = (mesh.subsets.len(), material.triangles);
        let Some(own) = left.split_off(..count as usize) else {
            return fail(format!(
                "BSMM: subset {subset} claims {count} triangles, {} remain",
                left.len()
            ));
        };
        let first = if has_counts { next } else { material.first_corner as usize };
        next = next.saturating_add(
            own.iter().flatten().max().map_or(0, |&last| (last as usize).saturating_add(1)),
        );
        let start = mesh.triangles.len();
        for triangle in own {
            let corners = triangle.map(|index| first.saturating_add(index as usize));
            if let Some(stray) = corners.iter().find(|&&corner| corner >= sub.corners.len()) {
                return fail(format!(
                    "BTRI: subset {subset} uses corner {stray} of {}",
                    sub.corners.len()
                ));
            }
            mesh.triangles.push(corners.map(|corner| (base + corner) as u32));
        }
        mesh.subsets.push(Subset {
            sub_mesh: number,
            slot: material.slot as usize,
            triangles: start..mesh.triangles.len(),
        });
    }
    if !left.is_empty() {
        mesh.warnings.push(format!("{} triangles belong to no subset", left.len()));
    }
    Ok(())
}
