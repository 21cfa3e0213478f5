//! Sampling a clip and skinning a mesh.
//!
//! Skinning runs on the CPU, so that the renderer and every inspection see the very same vertices and
//! no skeleton is too large for a shader.

use crate::formats::Transform;
use crate::formats::asp::{Corner, Mesh};
use crate::formats::prs::{Clip, Track};
use crate::units::Fraction;
use glam::{Affine3A, Quat, Vec3, Vec3A};
use std::collections::HashMap;

#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// By bone, relative to the parent.
    pub local: Vec<Transform>,
    pub world: Vec<Transform>,
}

/// Each bone's track. Names match without case, and repeated names pair up in order.
pub fn pair_tracks<'a, 'b>(
    bones: impl Iterator<Item = &'b str> + Clone,
    clip: &'a Clip,
) -> Vec<Option<&'a Track>> {
    if bones.clone().eq(clip.tracks.iter().map(|track| track.bone.as_str())) {
        return clip.tracks.iter().map(Some).collect();
    }
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for track in clip.tracks.iter().rev() {
        by_name.entry(track.bone.to_ascii_lowercase()).or_default().push(track);
    }
    bones.map(|name| by_name.get_mut(&name.to_ascii_lowercase())?.pop()).collect()
}

fn between<T: Copy>(
    keys: &[(Fraction, T)],
    at: Fraction,
    mix: impl Fn(T, T, f32) -> T,
) -> Option<T> {
    let next = keys.partition_point(|key| key.0 <= at);
    match (keys.get(next.wrapping_sub(1)), keys.get(next)) {
        (Some(a), Some(b)) => Some(mix(a.1, b.1, (at.get() - a.0.get()) / (b.0.get() - a.0.get()))),
        (a, b) => a.or(b).map(|key| key.1),
    }
}

/// A track's transform, clamped at both ends. A half with no keys keeps `rest`.
pub fn sample(track: &Track, at: Fraction, rest: Transform) -> Transform {
    Transform {
        rotation: between(&track.rotations, at, Quat::slerp).map_or(rest.rotation, Quat::normalize),
        position: between(&track.positions, at, Vec3::lerp).unwrap_or(rest.position),
    }
}

impl Pose {
    pub fn new(mesh: &Mesh, clip: Option<&Clip>, at: Fraction) -> Self {
        let mut local: Vec<_> = mesh.bones.iter().map(|bone| bone.rest).collect();
        let tracks =
            clip.map(|clip| pair_tracks(mesh.bones.iter().map(|bone| bone.name.as_str()), clip));
        for (transform, track) in local.iter_mut().zip(tracks.into_iter().flatten()) {
            if let Some(track) = track {
                *transform = sample(track, at, *transform);
            }
        }
        let mut world: Vec<Transform> = Vec::with_capacity(local.len());
        for (bone, &transform) in mesh.bones.iter().zip(&local) {
            // Parents come first in every real file; one that does not is walked up to.
            let mut transform = transform;
            let mut parent = bone.parent;
            while let Some(above) = parent {
                if let Some(known) = world.get(above) {
                    transform = known.after(transform);
                    break;
                }
                transform = local[above].after(transform);
                parent = mesh.bones[above].parent;
            }
            world.push(transform);
        }
        Self { local, world }
    }

    fn apply(&self, mesh: &Mesh, moved: impl Fn(&Affine3A, &Corner) -> Vec3A) -> Vec<Vec3> {
        let matrices = mesh.bones.iter().zip(&self.world);
        let matrices: Vec<_> = matrices
            .map(|(bone, world)| [world.after(bone.inverse_bind).affine(), world.affine()])
            .collect();
        let skinned = |corner: &Corner| {
            let by = |bone: usize| moved(&matrices[bone][usize::from(corner.rigid)], corner);
            if corner.weights[1].share == 0.0 {
                return by(corner.main_bone()).into();
            }
            corner.influences().map(|(bone, share)| by(bone) * share).sum::<Vec3A>().into()
        };
        mesh.corners.iter().map(skinned).collect()
    }

    /// By corner.
    pub fn positions(&self, mesh: &Mesh) -> Vec<Vec3> {
        self.apply(mesh, |matrix, corner| matrix.transform_point3a(corner.position.into()))
    }

    /// By corner; not normalised.
    pub fn normals(&self, mesh: &Mesh) -> Vec<Vec3> {
        self.apply(mesh, |matrix, corner| matrix.transform_vector3a(corner.normal.into()))
    }
}
