//! One mesh in one pose.

use super::{Bounds, Pose, facing_area};
use crate::formats::Transform;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::sources::Loaded;
use crate::units::Fraction;
use glam::{Affine3A, Quat, Vec3};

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
    /// All the placing and turning that it has had.
    pub scene_from_mesh: Affine3A,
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
            scene_from_mesh: Affine3A::IDENTITY,
        }
    }

    /// Scales its corners and bones about the origin, then shifts them.
    pub fn place(&mut self, scale: f32, shift: Vec3) {
        self.scale *= scale;
        let placing =
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale), Quat::IDENTITY, shift);
        self.scene_from_mesh = placing * self.scene_from_mesh;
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
        self.scene_from_mesh = Affine3A::from_quat(by) * self.scene_from_mesh;
        for bone in &mut self.pose.world {
            *bone = Transform::new(by, Vec3::ZERO).after(*bone);
        }
        for point in &mut self.positions {
            *point = by * *point;
        }
    }

    /// Where a bone goes in a clip, at even steps, with the mesh placed as it is now.
    pub fn path_of(&self, bone: usize, clip: &Clip, steps: usize) -> Vec<Vec3> {
        let place = |at| Pose::new(&self.mesh, Some(clip), at).world[bone].position;
        Fraction::sweep(steps).map(|at| self.scene_from_mesh.transform_point3(place(at))).collect()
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
