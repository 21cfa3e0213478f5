//! Which bones own which subset, and which part of the atlas each one carries.
//!
//! A triangle is owned by the bone with the most weight on it. Picking, plates and tables all go
//! by [`owner`].

use crate::formats::asp::Mesh;
use crate::units::Uv;
use serde::Serialize;
use std::collections::BTreeMap;

/// Wider than this, coordinates are junk that would smear the whole atlas over a triangle.
const JUNK_UV_SPAN: f32 = 4.0;
/// Just over half, so that one of a quad's two triangles is not enough.
const JUNK_SHARE: f32 = 0.55;

#[derive(Clone, Debug, Serialize)]
pub struct Owner {
    #[serde(skip)]
    pub bone: usize,
    pub name: String,
    /// Its part of the subset's total weight.
    pub share: f32,
    pub corners: usize,
    /// Those that it owns.
    pub triangles: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct UvBox {
    pub min: Uv,
    pub max: Uv,
}

#[derive(Clone, Debug, Serialize)]
pub struct Carried {
    pub name: String,
    pub corners: usize,
    pub uv: UvBox,
}

impl UvBox {
    pub fn around(points: impl IntoIterator<Item = Uv>) -> Option<Self> {
        let each = points.into_iter().map(|uv| Self { min: uv, max: uv });
        each.reduce(|a, b| Self { min: Uv(a.min.0.min(b.min.0)), max: Uv(a.max.0.max(b.max.0)) })
    }
}

fn corners_of<'a>(triangles: impl IntoIterator<Item = &'a [u32; 3]>) -> Vec<usize> {
    let mut corners: Vec<_> = triangles.into_iter().flatten().map(|&c| c as usize).collect();
    corners.sort_unstable();
    corners.dedup();
    corners
}

/// The bone with the most weight on a triangle, the lowest of equals, and its share of the weight.
pub fn owner(mesh: &Mesh, triangle: &[u32; 3]) -> (usize, f32) {
    let weights = || triangle.iter().flat_map(|&corner| mesh.corners[corner as usize].influences());
    let share = |bone| weights().filter(|w| w.0 == bone).map(|w| w.1).sum::<f32>() / 3.0;
    let shares = weights().map(|(bone, _)| (bone, share(bone)));
    shares.max_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).unwrap_or_default()
}

/// A subset's triangles or, given a bone, the plate of it that the bone owns.
pub fn plate(
    mesh: &Mesh,
    subset: usize,
    bone: Option<usize>,
) -> impl Iterator<Item = &[u32; 3]> + Clone {
    mesh.subset_triangles(subset)
        .iter()
        .filter(move |t| bone.is_none_or(|bone| owner(mesh, t).0 == bone))
}

/// Every bone with a weight above 0 in the subset, in file order.
pub fn owners(mesh: &Mesh, subset: usize) -> Vec<Owner> {
    let mut owners = BTreeMap::new();
    for corner in corners_of(mesh.subset_triangles(subset)) {
        for (bone, share) in mesh.corners[corner].influences().filter(|w| w.1 > 0.0) {
            let fresh = || Owner {
                bone,
                name: mesh.bones[bone].name.clone(),
                share: 0.0,
                corners: 0,
                triangles: 0,
            };
            let owner = owners.entry(bone).or_insert_with(fresh);
            owner.share += share;
            owner.corners += 1;
        }
    }
    for triangle in mesh.subset_triangles(subset) {
        owners.entry(owner(mesh, triangle).0).and_modify(|owner| owner.triangles += 1);
    }
    let total: f32 = owners.values().map(|owner| owner.share).sum();
    owners.into_values().map(|owner| Owner { share: owner.share / total, ..owner }).collect()
}

/// The atlas region of each bone's plate.
pub fn uv_by_bone(mesh: &Mesh, subset: usize) -> Vec<Carried> {
    let mut plates: BTreeMap<usize, Vec<&[u32; 3]>> = BTreeMap::new();
    for triangle in mesh.subset_triangles(subset) {
        plates.entry(owner(mesh, triangle).0).or_default().push(triangle);
    }
    let carried = |(bone, plate): (usize, Vec<&[u32; 3]>)| {
        Some(Carried {
            name: mesh.bones[bone].name.clone(),
            uv: uv_box(mesh, plate.iter().copied())?,
            corners: corners_of(plate).len(),
        })
    };
    plates.into_iter().filter_map(carried).collect()
}

pub fn uv_box<'a>(mesh: &Mesh, triangles: impl IntoIterator<Item = &'a [u32; 3]>) -> Option<UvBox> {
    UvBox::around(triangles.into_iter().flatten().map(|&corner| mesh.corners[corner as usize].uv))
}

/// In the mesh's bind pose.
pub fn area(mesh: &Mesh, triangle: &[u32; 3]) -> f32 {
    let [a, b, c] = triangle.map(|corner| mesh.corners[corner as usize].position);
    (b - a).cross(c - a).length() / 2.0
}

/// Whether most of a subset's area would smear. A stray corner does not condemn the rest.
pub fn has_junk_uvs(mesh: &Mesh, subset: usize) -> bool {
    let smears = |triangle: &&[u32; 3]| {
        uv_box(mesh, [*triangle]).is_some_and(|b| (b.max.0 - b.min.0).max_element() > JUNK_UV_SPAN)
    };
    let triangles = mesh.subset_triangles(subset).iter();
    let junk: f32 = triangles.clone().filter(smears).map(|triangle| area(mesh, triangle)).sum();
    let whole: f32 = triangles.map(|triangle| area(mesh, triangle)).sum();
    junk > whole * JUNK_SHARE
}

/// Bones with parents before children, each with its depth.
pub fn hierarchy(mesh: &Mesh) -> Vec<(usize, usize)> {
    let mut children = vec![Vec::new(); mesh.bones.len()];
    let mut waiting = Vec::new();
    for (index, bone) in mesh.bones.iter().enumerate().rev() {
        match bone.parent {
            Some(parent) => children[parent].push(index),
            None => waiting.push((index, 0)),
        }
    }
    let mut order = Vec::new();
    while let Some((bone, depth)) = waiting.pop() {
        order.push((bone, depth));
        waiting.extend(children[bone].iter().map(|&child| (child, depth + 1)));
    }
    order
}

/// The far end of a hinged plate: the bone named like this one with "tip" for "base", or its
/// only child.
pub fn tip_of(mesh: &Mesh, base: usize) -> Option<usize> {
    let name = mesh.bones[base].name.to_ascii_lowercase();
    let named =
        name.contains("base").then(|| mesh.bone_named(&name.replace("base", "tip"))).flatten();
    let mut children = (0..mesh.bones.len()).filter(|&bone| mesh.bones[bone].parent == Some(base));
    named.or(children.next().filter(|_| children.next().is_none()))
}
