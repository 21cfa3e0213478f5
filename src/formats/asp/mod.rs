//! ASP meshes: texture names, a skeleton, triangles and skin weights.

pub mod file;
mod join;
mod read;
mod write;

pub use read::{read, read_both};
pub use write::write;

use super::terrain::Terrain;
use super::{Transform, Version};
use crate::units::Uv;
use glam::{Quat, Vec3};
use std::collections::BTreeMap;
use std::ops::Range;

/// A mesh with its sub-meshes joined. Every index in it has been checked.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub version: Version,
    /// Whether its render flags ask for cut-out or vertex alpha.
    pub asks_for_alpha: bool,
    pub textures: Vec<String>,
    /// Never empty, and free of loops.
    pub bones: Vec<Bone>,
    pub corners: Vec<Corner>,
    pub triangles: Vec<[u32; 3]>,
    /// In file order, which is the authored drawing order.
    pub subsets: Vec<Subset>,
    /// By corner: what its weights sum to in the file, where that is not 1.
    pub odd_sums: BTreeMap<usize, f32>,
    /// Only a terrain node has it.
    pub terrain: Option<Terrain>,
    pub info: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub inverse_bind: Transform,
    /// Relative to the parent.
    pub rest: Transform,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Corner {
    pub position: Vec3,
    pub normal: Vec3,
    /// V counts from the bottom, whichever way the file had it.
    pub uv: Uv,
    /// Heaviest first and summing to 1. Unused slots weigh 0; real files have negative weights.
    pub weights: [Weight; 4],
    /// Stored in its bone's space rather than the model's.
    pub rigid: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weight {
    pub bone: u16,
    pub share: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Subset {
    /// Which of the file's sub-meshes it came from. Armour replaces whole ones.
    pub sub_mesh: usize,
    /// Index into the texture names, and the key that templates and the swap table use.
    pub slot: usize,
    pub triangles: Range<usize>,
}

impl Version {
    /// Whether a mesh of this version stores V from the top of the picture. Checked on real files.
    pub fn counts_v_from_the_top(self) -> bool {
        self >= Self(5, 0)
    }

    /// From the file's way of counting to ours, or back.
    fn swap_v_if_top_down(self, uv: Uv) -> Uv {
        if self.counts_v_from_the_top() { Uv(uv.top_down().0) } else { uv }
    }
}

impl Weight {
    pub fn whole(bone: usize) -> [Self; 4] {
        let none = Self::default();
        [Self { bone: bone as u16, share: 1.0 }, none, none, none]
    }
}

impl Corner {
    pub fn main_bone(&self) -> usize {
        self.weights[0].bone.into()
    }

    pub fn influences(&self) -> impl Iterator<Item = (usize, f32)> + '_ {
        self.weights.iter().filter(|w| w.share != 0.0).map(|w| (w.bone.into(), w.share))
    }
}

impl Mesh {
    /// Such as "ASP 4.1".
    pub fn format(&self) -> String {
        format!("{} {}", if self.terrain.is_some() { "SNO" } else { "ASP" }, self.version)
    }

    /// What stands it on its feet. In ASP 1.1, Z is up.
    pub fn upright(&self) -> Quat {
        let is_z_up = self.terrain.is_none() && self.version == Version(1, 1);
        if is_z_up { Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2) } else { Quat::IDENTITY }
    }

    pub fn subset_triangles(&self, subset: usize) -> &[[u32; 3]] {
        self.subsets.get(subset).map_or(&[], |s| &self.triangles[s.triangles.clone()])
    }

    /// The texture name in the file; empty where the mesh has none.
    pub fn authored_texture(&self, subset: usize) -> &str {
        self.subsets.get(subset).and_then(|s| self.textures.get(s.slot)).map_or("", String::as_str)
    }

    pub fn bone_named(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name.eq_ignore_ascii_case(name))
    }
}
