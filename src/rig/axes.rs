//! Turns each bone's own axes, and leaves every pose as it is.

use crate::formats::Transform;
use crate::formats::asp::Bone;
use glam::{Quat, Vec3};

/// A child lies along an axis if the cosine between them is over this.
const ALONG: f32 = 0.9;

/// By bone: the turn of its own axes, and that of its parent's.
pub struct Axes(Vec<[Quat; 2]>);

/// An item is laid on a grip's own axes, so those are never turned.
pub fn is_a_grip(bone: &Bone) -> bool {
    bone.name.to_ascii_lowercase().ends_with("grip")
}

impl Axes {
    pub fn new(bones: &[Bone], turns: &[Quat]) -> Self {
        let both = |(bone, &turn): (&Bone, &Quat)| {
            [turn, bone.parent.map_or(Quat::IDENTITY, |parent| turns[parent])]
        };
        Self(bones.iter().zip(turns).map(both).collect())
    }

    pub fn unchanged(bones: &[Bone]) -> Self {
        Self::new(bones, &vec![Quat::IDENTITY; bones.len()])
    }

    /// Blender draws a bone along its Y, and the game's creatures have their limbs along X.
    pub fn along_limbs(bones: &[Bone]) -> Self {
        let mut limbs = vec![Vec3::ZERO; bones.len()];
        for bone in bones.iter().filter(|bone| !is_a_grip(bone)) {
            bone.parent.into_iter().for_each(|parent| limbs[parent] += bone.rest.position);
        }
        let axis = |bone: usize| {
            let mut axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            axes.find(|axis| axis.dot(limbs[bone].normalize_or_zero()) > ALONG)
        };
        let turn = |bone: usize| {
            let mut lineage =
                std::iter::successors(Some(bone), |&bone| bones[bone].parent).take(bones.len());
            let axis = lineage.find_map(axis).filter(|_| !is_a_grip(&bones[bone]));
            axis.map_or(Quat::IDENTITY, |axis| Quat::from_rotation_arc(Vec3::Y, axis))
        };
        Self::new(bones, &Vec::from_iter((0..bones.len()).map(turn)))
    }

    pub fn rotation(&self, bone: usize, rotation: Quat) -> Quat {
        self.0[bone][1].inverse() * rotation * self.0[bone][0]
    }

    pub fn position(&self, bone: usize, position: Vec3) -> Vec3 {
        self.0[bone][1].inverse() * position
    }

    pub fn world(&self, bone: usize, world: Transform) -> Transform {
        Transform::new(world.rotation * self.0[bone][0], world.position)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limb_along_x_comes_to_lie_along_y_and_its_end_stays_where_it_was() {
        let elbow = Transform::new(Quat::from_rotation_z(1.0), Vec3::X);
        let bones = [Bone::default(), Bone { parent: Some(0), rest: elbow, ..Bone::default() }];
        let axes = Axes::along_limbs(&bones);
        let limb = axes.position(1, elbow.position);
        assert!(limb.abs_diff_eq(Vec3::Y, 1e-6));
        assert!((axes.rotation(0, Quat::IDENTITY) * limb).abs_diff_eq(Vec3::X, 1e-6));
    }
}
