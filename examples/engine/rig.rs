//! Plain glTF animation and skinning.

use std::path::Path;

use anyhow::Result;
use glam::{Mat4, Quat, Vec3};
use gltf::animation::util::ReadOutputs;

use super::paint::Corner;

pub struct Rig(gltf::Gltf);

/// The keys on either side of `time`, and how far it is from the first to the second.
fn keys_around(times: &[f32], time: f32) -> (usize, usize, f32) {
    let next = times.partition_point(|&key| key <= time);
    let (a, b) = (next.saturating_sub(1), next.min(times.len() - 1));
    (a, b, if a == b { 0.0 } else { (time - times[a]) / (times[b] - times[a]) })
}

impl Rig {
    pub fn load(path: &Path) -> Result<Self> {
        Ok(Self(gltf::Gltf::from_slice(&std::fs::read(path)?)?))
    }

    /// By node. `clip` is an animation's name and a time in seconds.
    fn world(&self, clip: Option<(&str, f32)>) -> Vec<Mat4> {
        let at_rest = |node: gltf::Node| {
            let (position, rotation, _) = node.transform().decomposed();
            (Quat::from_array(rotation), Vec3::from(position))
        };
        let mut local: Vec<_> = self.0.nodes().map(at_rest).collect();
        let (name, time) = clip.unwrap_or_default();
        let animation = self.0.animations().find(|own| own.name() == Some(name));
        for channel in animation.iter().flat_map(gltf::Animation::channels) {
            let reader = channel.reader(|_| self.0.blob.as_deref());
            let times = Vec::from_iter(reader.read_inputs().into_iter().flatten());
            let (a, b, share) = keys_around(&times, time);
            let (rotation, position) = &mut local[channel.target().node().index()];
            match reader.read_outputs() {
                Some(ReadOutputs::Translations(keys)) => {
                    let keys = Vec::from_iter(keys.map(Vec3::from));
                    *position = keys[a].lerp(keys[b], share);
                }
                Some(ReadOutputs::Rotations(keys)) => {
                    let keys = Vec::from_iter(keys.into_f32().map(Quat::from_array));
                    *rotation = keys[a].slerp(keys[b], share).normalize();
                }
                _ => {}
            }
        }
        let mut world = vec![Mat4::IDENTITY; local.len()];
        let roots = self.0.scenes().flat_map(|scene| scene.nodes());
        let mut waiting = Vec::from_iter(roots.map(|root| (root, Mat4::IDENTITY)));
        while let Some((node, parent)) = waiting.pop() {
            let (rotation, position) = local[node.index()];
            world[node.index()] = parent * Mat4::from_rotation_translation(rotation, position);
            waiting.extend(node.children().map(|child| (child, world[node.index()])));
        }
        world
    }

    fn skinned(&self, primitive: usize, world: &[Mat4]) -> Option<Vec<[Corner; 3]>> {
        let skin = self.0.skins().next()?;
        let blob = |_| self.0.blob.as_deref();
        let binds = skin.reader(blob).read_inverse_bind_matrices()?;
        let joints = skin.joints().zip(binds);
        let joints = Vec::from_iter(
            joints.map(|(joint, bind)| world[joint.index()] * Mat4::from_cols_array_2d(&bind)),
        );
        let primitive = self.0.meshes().next()?.primitives().nth(primitive)?;
        let reader = primitive.reader(blob);
        let influences = reader.read_joints(0)?.into_u16().zip(reader.read_weights(0)?.into_f32());
        let skins = influences.map(|(bones, shares)| {
            (0..4).map(|slot| joints[usize::from(bones[slot])] * shares[slot]).sum::<Mat4>()
        });
        let places = reader.read_positions()?.zip(reader.read_normals()?);
        let looks = places.zip(reader.read_tex_coords(0)?.into_f32());
        let corners =
            Vec::from_iter(looks.zip(skins).map(|(((point, normal), uv), skin)| Corner {
                position: skin.transform_point3(point.into()),
                normal: skin.transform_vector3(normal.into()).normalize_or_zero(),
                uv: uv.into(),
            }));
        let indices = reader.read_indices()?.into_u32();
        let listed = Vec::from_iter(indices.map(|index| corners[index as usize]));
        Some(listed.as_chunks().0.to_vec())
    }

    pub fn triangles(&self, primitive: usize, clip: Option<(&str, f32)>) -> Vec<[Corner; 3]> {
        self.skinned(primitive, &self.world(clip)).unwrap_or_default()
    }
}
