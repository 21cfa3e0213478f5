//! One mesh in one pose.

use super::{Bounds, Pose, facing_area};
use crate::formats::Transform;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::sources::Loaded;
use crate::units::Fraction;
use glam::{Quat, Vec3};

pub struct Posed {
    pub mesh: Loaded<Mesh>,
    /// The rest pose, if none.
    pub clip: Option<Loaded<Clip>>,
    pub fraction: Fraction,
    pub pose: Pose,
    /// By corner.
    pub positions: Vec<Vec3>,
    /// Times the mesh's own size.
    pub scale: f32,
}

impl Posed {
    pub fn new(mesh: &Loaded<Mesh>, clip: Option<Loaded<Clip>>, fraction: Fraction) -> Self {
        let pose = Pose::new(mesh, clip.as_deref(), fraction);
        Self {
            mesh: mesh.clone(),
            positions: pose.positions(mesh),
            clip,
            fraction,
            pose,
            scale: 1.0,
        }
    }

    /// Scales its corners and bones about the origin, then shifts them.
    pub fn place(&mut self, scale: f32, shift: Vec3) {
        self.scale *= scale;
        let bones = self.pose.world.iter_mut().map(|bone| &mut bone.position);
        for point in self.positions.iter_mut().chain(bones) {
            *point = *point * scale + shift;
        }
    }

    /// Turns its corners and bones about the origin.
    pub fn turn(&mut self, by: Quat) {
        if by == Quat::IDENTITY {
            return;
        }
        for bone in &mut self.pose.world {
            *bone = Transform::new(by, Vec3::ZERO).after(*bone);
        }
        for point in &mut self.positions {
            *point = by * *point;
        }
    }

    pub fn corners(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.positions[corner as usize])
    }

    pub fn bounds(&self, subset: usize) -> Option<Bounds> {
        Bounds::of_triangles(self.mesh.subset_triangles(subset), &self.positions)
    }

    /// The box of those of a subset's triangles that face a head-on camera.
    pub fn facing_bounds(&self, subset: usize) -> Option<Bounds> {
        let triangles = self.mesh.subset_triangles(subset).iter();
        Bounds::of_triangles(
            triangles.filter(|t| facing_area(self.corners(t)) > 1e-7),
            &self.positions,
        )
    }

    /// Whether the last `HIDE` or `SHOW` that its clip has passed is a `HIDE`.
    pub fn is_hidden_by_note(&self) -> bool {
        let passed =
            self.clip.iter().flat_map(|clip| &clip.notes).filter(|note| note.at <= self.fraction);
        passed.map(|note| &note.token).rfind(|token| matches!(*token, b"HIDE" | b"SHOW"))
            == Some(b"HIDE")
    }
}
