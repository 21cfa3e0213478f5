//! Reads every ASP version. Chunks have no length, so each is parsed to find the next.

use super::{Bone, Corner, Mesh, Subset, Weight};
use crate::formats::bytes::Reader;
use crate::formats::{Result, Version, fail, limits};
use crate::units::Uv;
use glam::Vec3;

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
const CHUNKS: [&str; 13] = [
    "BONH", "BSUB", "BSMM", "BVTX", "BCRN", "WCRN", "BVMP", "BTRI", "BVWL", "STCH", "RPOS", "BBOX",
    "BEND",
];
const RIGID_MARKER: u32 = u32::MAX;
/// Sound weights of real files sum to 1 within this.
const SUM_SLACK: f32 = 0.01;

/// One sub-mesh as its chunks give it, before they are checked against each other.
#[derive(Default)]
struct SubMesh {
    index: usize,
    /// Texture slot and triangle count.
    materials: Vec<(usize, usize)>,
    positions: Vec<Vec3>,
    corners: Vec<Corner>,
    vertex_of_corner: Vec<usize>,
    has_corner_weights: bool,
    first_corners: Vec<usize>,
    triangles: Vec<[usize; 3]>,
    vertex_weights: Vec<[Weight; 4]>,
    rigid_bone: Option<usize>,
}

pub fn read(bytes: &[u8]) -> Result<Mesh> {
    let r = &mut Reader::new(bytes, "BMSH");
    if !bytes.starts_with(b"BMSH") {
        return fail("not an ASP mesh: it does not start with BMSH");
    }
    r.take(4)?;
    let mut mesh = read_header(r)?;
    let mut sub: Option<SubMesh> = None;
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
        r.take(4)?;
        if tag == "BEND" {
            mesh.info = r.info();
            break;
        }
        // Nobody knows what a BBOX entry looks like, and everything needed comes before it.
        if tag == "BBOX" && !r.rest().get(4..).is_some_and(|body| body.starts_with(&[0; 4])) {
            break;
        }
        r.version()?;
        match tag {
            "BONH" => read_skeleton(r, &mut mesh)?,
            "BSUB" => {
                r.take(20)?;
                let index = sub.as_ref().map_or(0, |last| last.index + 1);
                if let Some(done) = sub.replace(SubMesh { index, ..SubMesh::default() }) {
                    done.join(r, &mut mesh)?;
                }
            }
            "RPOS" => {
                read_rest_pose(r, &mut mesh)?;
                has_rest_pose = true;
            }
            "BBOX" => _ = r.u32()?,
            _ => {
                sub.as_mut().ok_or_else(|| r.error("comes before any BSUB"))?.read(tag, r, &mesh)?
            }
        }
    }
    if !has_rest_pose {
        return Err(r.error("cut short: there is no RPOS chunk"));
    }
    if let Some(done) = sub {
        done.join(r, &mut mesh)?;
    }
    for corner in &mut mesh.corners {
        corner.uv = mesh.version.swap_v_if_top_down(corner.uv);
    }
    mesh.warnings.extend(r.take_repairs());
    mesh.warnings.truncate(limits::WARNINGS);
    Ok(mesh)
}

fn read_header(r: &mut Reader) -> Result<Mesh> {
    let mut mesh = Mesh { version: r.version()?, ..Mesh::default() };
    if !KNOWN.contains(&(mesh.version.0, mesh.version.1)) {
        mesh.warnings
            .push(format!("unknown version {}; read like the nearest lower one", mesh.version));
    }
    let table_bytes = r.index()?;
    let bones = r.index()?;
    let textures = r.index()?;
    r.take(8)?;
    mesh.asks_for_alpha = r.u32()? & 0x11 != 0;
    r.at_most(bones, limits::BONES, "bones")?;
    r.at_most(textures, limits::SUBSETS, "textures")?;
    if bones == 0 {
        return Err(r.error("the mesh has no bones"));
    }
    let mut table = Reader::new(r.take(table_bytes)?, "BMSH name table");
    mesh.textures = table.names(textures)?;
    mesh.bones =
        table.names(bones)?.into_iter().map(|name| Bone { name, ..Bone::default() }).collect();
    Ok(mesh)
}

fn read_skeleton(r: &mut Reader, mesh: &mut Mesh) -> Result<()> {
    let count = mesh.bones.len();
    for _ in 0..count {
        let index = r.index()?;
        let parent = r.u32()?;
        let _name_offset = r.u32()?;
        let is_root = parent == u32::MAX || parent as usize == index;
        if index >= count || (!is_root && parent as usize >= count) {
            return Err(r.error(format!("bone {index} with parent {parent}, of {count} bones")));
        }
        mesh.bones[index].parent = (!is_root).then_some(parent as usize);
    }
    for start in 0..count {
        if std::iter::successors(Some(start), |&b| mesh.bones[b].parent).nth(count).is_some() {
            return Err(
                r.error(format!("the parents of bone {} form a loop", mesh.bones[start].name))
            );
        }
    }
    Ok(())
}

fn read_rest_pose(r: &mut Reader, mesh: &mut Mesh) -> Result<()> {
    let count = r.count(56, "bones")?;
    if count != mesh.bones.len() {
        return Err(r.error(format!("{count} bones, but the header has {}", mesh.bones.len())));
    }
    for bone in &mut mesh.bones {
        bone.inverse_bind = r.transform()?;
        bone.rest = r.transform()?;
    }
    Ok(())
}

impl SubMesh {
    fn read(&mut self, tag: &str, r: &mut Reader, mesh: &Mesh) -> Result<()> {
        match tag {
            "BSMM" => self.materials = r.list(8, "materials", |r| Ok((r.index()?, r.index()?)))?,
            "BVTX" => self.positions = r.list(12, "vertices", Reader::vec3)?,
            "BCRN" => {
                let corners = r.list(32, "corners", |r| {
                    let vertex = r.index()?;
                    let normal = r.vec3()?;
                    r.take(8)?;
                    Ok((vertex, Corner { normal, uv: Uv(r.vec2()?), ..Corner::default() }))
                })?;
                (self.vertex_of_corner, self.corners) = corners.into_iter().unzip();
            }
            "WCRN" => {
                self.corners = r.list(56, "corners", read_weighted_corner)?;
                // From 4.0 on the bone bytes of blended corners are wrong, and BVWL has the truth.
                self.has_corner_weights = mesh.version < Version(4, 0);
            }
            "BVMP" => self.read_vertex_map(r)?,
            "BTRI" => self.read_triangles(r, mesh.version)?,
            "BVWL" => self.read_vertex_weights(r, mesh.bones.len())?,
            _ => {
                for _ in 0..r.count(8, "seams")? {
                    r.take(4)?;
                    let vertices = r.count(4, "seam vertices")?;
                    r.take(vertices * 4)?;
                }
            }
        }
        Ok(())
    }

    fn read_vertex_map(&mut self, r: &mut Reader) -> Result<()> {
        self.vertex_of_corner.resize(self.corners.len(), usize::MAX);
        for vertex in 0..self.positions.len() {
            for _ in 0..r.count(4, "corners of a vertex")? {
                let corner = r.index()?;
                let Some(slot) = self.vertex_of_corner.get_mut(corner) else {
                    return Err(r.error(format!("corner {corner} of {}", self.corners.len())));
                };
                *slot = vertex;
            }
        }
        Ok(())
    }

    fn read_triangles(&mut self, r: &mut Reader, version: Version) -> Result<()> {
        let count = r.index()?;
        let rows = self.materials.len();
        self.first_corners = if version < Version(2, 2) {
            vec![0; rows]
        } else if version == Version(2, 2) {
            // One word per material, and it is the first corner, not a count.
            r.records(rows, 4, "materials", Reader::index)?
        } else {
            r.records(rows, 8, "materials", |r| Ok((r.index()?, r.u32()?).0))?
        };
        self.triangles =
            r.records(count, 12, "triangles", |r| Ok([r.index()?, r.index()?, r.index()?]))?;
        // Other readers take the 2.2 word for a count. A file that agrees with them does not
        // start at 0, and its starts can be derived.
        if version == Version(2, 2) && self.first_corners.first().is_some_and(|&first| first != 0) {
            let mut next = 0usize;
            let mut triangles = self.triangles.iter();
            for (first, &(_, count)) in self.first_corners.iter_mut().zip(&self.materials) {
                *first = next;
                let largest = triangles.by_ref().take(count).flatten().max();
                next = next.saturating_add(largest.map_or(0, |index| index.saturating_add(1)));
            }
        }
        Ok(())
    }

    fn read_vertex_weights(&mut self, r: &mut Reader, bones: usize) -> Result<()> {
        self.vertex_weights.resize(self.positions.len(), Default::default());
        for bone in 0..bones {
            let count = r.u32()?;
            if count == RIGID_MARKER {
                self.rigid_bone.get_or_insert(bone);
                continue;
            }
            for _ in 0..r.fits(count as usize, 8, "weights")? {
                let vertex = r.index()?;
                let share = r.f32()?;
                let Some(slots) = self.vertex_weights.get_mut(vertex) else {
                    return Err(r.error(format!("vertex {vertex} of {}", self.positions.len())));
                };
                let lightest =
                    slots.iter_mut().min_by(|a, b| a.share.abs().total_cmp(&b.share.abs()));
                if let Some(slot) = lightest.filter(|slot| slot.share.abs() < share.abs()) {
                    *slot = Weight { bone: bone as u16, share };
                }
            }
        }
        Ok(())
    }

    fn join(self, r: &Reader, mesh: &mut Mesh) -> Result<()> {
        r.at_most(mesh.subsets.len() + self.materials.len(), limits::SUBSETS, "subsets")?;
        let base = mesh.corners.len();
        for (index, corner) in self.corners.iter().enumerate() {
            let vertex = self.vertex_of_corner.get(index).copied().unwrap_or(usize::MAX);
            let Some(&position) = self.positions.get(vertex) else {
                return fail(format!("BVMP: corner {index} belongs to no vertex"));
            };
            let weights = match self.rigid_bone {
                Some(bone) => Weight::whole(bone),
                None if self.has_corner_weights => corner.weights,
                None => self.vertex_weights.get(vertex).copied().unwrap_or_default(),
            };
            let sum: f32 = weights.iter().map(|weight| weight.share).sum();
            if (sum - 1.0).abs() > SUM_SLACK {
                mesh.odd_sums.insert(base + index, sum);
            }
            let weights = normalise(weights);
            if let Some(stray) = weights.iter().find(|w| usize::from(w.bone) >= mesh.bones.len()) {
                return fail(format!(
                    "WCRN: corner {index} names bone {} of {}",
                    stray.bone,
                    mesh.bones.len()
                ));
            }
            mesh.corners.push(Corner {
                position,
                weights,
                rigid: self.rigid_bone.is_some(),
                ..*corner
            });
        }
        let mut left = &self.triangles[..];
        for (material, &(slot, count)) in self.materials.iter().enumerate() {
            let subset = mesh.subsets.len();
            let Some((of_subset, rest)) = left.split_at_checked(count) else {
                return fail(format!(
                    "BSMM: subset {subset} claims {count} triangles, {} remain",
                    left.len()
                ));
            };
            left = rest;
            let first = self.first_corners.get(material).copied().unwrap_or(0);
            let start = mesh.triangles.len();
            for triangle in of_subset {
                let corners = triangle.map(|index| first.saturating_add(index));
                if let Some(stray) = corners.iter().find(|&&c| c >= self.corners.len()) {
                    return fail(format!(
                        "BTRI: subset {subset} uses corner {stray} of {}",
                        self.corners.len()
                    ));
                }
                mesh.triangles.push(corners.map(|corner| (base + corner) as u32));
            }
            mesh.subsets.push(Subset {
                sub_mesh: self.index,
                slot,
                triangles: start..mesh.triangles.len(),
            });
        }
        if !left.is_empty() {
            mesh.warnings.push(format!("{} triangles belong to no subset", left.len()));
        }
        Ok(())
    }
}

fn read_weighted_corner(r: &mut Reader) -> Result<Corner> {
    // This copy of the position is wrong in many real files.
    r.take(12)?;
    let shares = [r.f32()?, r.f32()?, r.f32()?, r.f32()?];
    let bones: [u8; 4] = r.array()?;
    let normal = r.vec3()?;
    r.take(4)?;
    let weights = std::array::from_fn(|i| match bones[i].checked_sub(1) {
        Some(bone) if shares[i] != 0.0 => Weight { bone: bone.into(), share: shares[i] },
        _ => Weight::default(),
    });
    Ok(Corner { normal, uv: Uv(r.vec2()?), weights, ..Corner::default() })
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
