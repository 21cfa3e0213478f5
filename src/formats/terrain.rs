//! What a terrain node holds besides its triangles.

use super::Transform;
use glam::Vec3;

/// What a node has that a mesh has not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terrain {
    /// The least and the greatest corner, as the header has them.
    pub bounds: [Vec3; 2],
    pub doors: Vec<Door>,
    pub spots: Vec<Spot>,
    /// By corner, each from 0 to 1.
    pub colours: Vec<Vec3>,
    /// Where one can walk.
    pub floor: Vec<[Vec3; 3]>,
    pub water: Vec<[Vec3; 3]>,
}

/// Where another node joins this one.
#[derive(Clone, Debug, PartialEq)]
pub struct Door {
    pub id: u32,
    /// Nearly always, Y points up and Z outward.
    pub place: Transform,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub name: String,
    pub position: Vec3,
}
