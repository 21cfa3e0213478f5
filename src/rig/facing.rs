//! Whether a piece of a mesh faces the viewer.
//!
//! A solid has triangles that face every way, and even a plate that is turned away shows its rim.
//! So a piece is judged whole, by its area, and never by one triangle.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;

use super::{facing_area, ownership};
use crate::formats::asp::Mesh;

/// A piece faces away if it shows less front than this for each unit of back. A closed solid has 1.
const LEAST_FRONT_TO_BACK: f32 = 1.0 / 3.0;
/// A piece is edge-on if it shows less than this share of its surface. A cube shows a sixth.
const LEAST_SHOWN: f32 = 0.06;
/// Corners within a step of this grid, in units, are taken to be joined.
const WELD: f32 = 1e-4;

/// The one that shows most comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    EdgeOn,
    Away,
    Facing,
}

/// Triangles of one subset that one bone owns, and that hang together.
pub struct Piece {
    pub bone: usize,
    pub triangles: Vec<[u32; 3]>,
    /// Of the largest piece of its plate, so that a rim which was modelled apart stays a rim.
    surface: f32,
}

/// Triangles that share a place, whether or not they share its corner.
fn joined(mesh: &Mesh, triangles: &[[u32; 3]]) -> Vec<Vec<[u32; 3]>> {
    fn leader(leaders: &mut [usize], mut index: usize) -> usize {
        while leaders[index] != index {
            leaders[index] = leaders[leaders[index]];
            index = leaders[index];
        }
        index
    }
    let mut leaders: Vec<_> = (0..triangles.len()).collect();
    let mut first_at = HashMap::new();
    for (index, triangle) in triangles.iter().enumerate() {
        for &corner in triangle {
            let place = (mesh.corners[corner as usize].position / WELD).round().as_ivec3();
            let other = *first_at.entry(place).or_insert(index);
            let first = leader(&mut leaders, index);
            leaders[first] = leader(&mut leaders, other);
        }
    }
    let mut groups: BTreeMap<usize, Vec<_>> = BTreeMap::new();
    for (index, triangle) in triangles.iter().enumerate() {
        groups.entry(leader(&mut leaders, index)).or_default().push(*triangle);
    }
    groups.into_values().collect()
}

fn surface(mesh: &Mesh, triangles: &[[u32; 3]]) -> f32 {
    triangles.iter().map(|triangle| ownership::area(mesh, triangle)).sum()
}

/// Those of a subset or, given a bone, of that bone's plate of it.
pub fn pieces(mesh: &Mesh, subset: usize, bone: Option<usize>) -> Vec<Piece> {
    let mut plates: BTreeMap<usize, Vec<[u32; 3]>> = BTreeMap::new();
    for triangle in ownership::plate(mesh, subset, bone) {
        plates.entry(ownership::owner(mesh, triangle).0).or_default().push(*triangle);
    }
    let mut pieces = Vec::new();
    for (bone, plate) in plates {
        let groups = joined(mesh, &plate);
        let surface = groups.iter().map(|group| surface(mesh, group)).fold(0.0, f32::max);
        pieces.extend(groups.into_iter().map(|triangles| Piece { bone, triangles, surface }));
    }
    pieces
}

impl Piece {
    /// `positions` is by corner, with the viewer at +Z, and at the mesh's own size.
    pub fn aspect(&self, positions: &[Vec3]) -> Aspect {
        let mut front = 0.0;
        let mut back = 0.0;
        for corners in self.corners(positions) {
            let area = facing_area(corners);
            front += area.max(0.0);
            back += (-area).max(0.0);
        }
        let least = self.surface * LEAST_SHOWN;
        if front > least && front >= back * LEAST_FRONT_TO_BACK {
            Aspect::Facing
        } else if back > least {
            Aspect::Away
        } else {
            Aspect::EdgeOn
        }
    }

    fn corners(&self, positions: &[Vec3]) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| positions[corner as usize]))
    }

    /// The triangles that show their front; none unless the piece as a whole faces the viewer.
    pub fn front(&self, positions: &[Vec3]) -> impl Iterator<Item = [Vec3; 3]> {
        let is_facing = self.aspect(positions) == Aspect::Facing;
        self.corners(positions).filter(move |&corners| is_facing && facing_area(corners) > 0.0)
    }
}
