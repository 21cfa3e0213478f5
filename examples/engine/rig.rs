//! Plain glTF animation and skinning.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};
use glam::{Mat4, Quat, Vec3};
use gltf::animation::util::ReadOutputs;

use super::paint::Corner;

enum Keys {
    Positions(Vec<Vec3>),
    Rotations(Vec<Quat>),
}

struct Channel {
    node: usize,
    times: Vec<f32>,
    keys: Keys,
}

struct Node {
    rotation: Quat,
    position: Vec3,
    children: Vec<usize>,
}

struct Primitive {
    /// Each with its joints and their weights.
    corners: Vec<(Corner, [u16; 4], [f32; 4])>,
    indices: Vec<u32>,
}

pub struct Rig {
    nodes: Vec<Node>,
    roots: Vec<usize>,
    /// Each one's node and inverse bind matrix.
    joints: Vec<(usize, Mat4)>,
    primitives: Vec<Primitive>,
    animations: HashMap<String, Vec<Channel>>,
}

/// The keys on either side of `time`, and how far it is from the first to the second.
fn keys_around(times: &[f32], time: f32) -> (usize, usize, f32) {
    let next = times.partition_point(|&key| key <= time);
    let (a, b) = (next.saturating_sub(1), next.min(times.len() - 1));
    (a, b, if a == b { 0.0 } else { (time - times[a]) / (times[b] - times[a]) })
}

fn read_channel(channel: gltf::animation::Channel, blob: &[u8]) -> Option<Channel> {
    let reader = channel.reader(|_| Some(blob));
    let keys = match reader.read_outputs()? {
        ReadOutputs::Translations(keys) => Keys::Positions(keys.map(Vec3::from).collect()),
        ReadOutputs::Rotations(keys) => {
            Keys::Rotations(keys.into_f32().map(Quat::from_array).collect())
        }
        _ => return None,
    };
    Some(Channel {
        node: channel.target().node().index(),
        times: reader.read_inputs()?.collect(),
        keys,
    })
}

fn read_primitive(primitive: gltf::Primitive, blob: &[u8]) -> Option<Primitive> {
    let reader = primitive.reader(|_| Some(blob));
    let places = reader.read_positions()?.zip(reader.read_normals()?);
    let looks = places.zip(reader.read_tex_coords(0)?.into_f32());
    let influences = reader.read_joints(0)?.into_u16().zip(reader.read_weights(0)?.into_f32());
    let corners = looks.zip(influences).map(|(((position, normal), uv), (joints, weights))| {
        (
            Corner { position: position.into(), normal: normal.into(), uv: uv.into() },
            joints,
            weights,
        )
    });
    Some(Primitive {
        corners: corners.collect(),
        indices: reader.read_indices()?.into_u32().collect(),
    })
}

impl Rig {
    pub fn load(path: &Path) -> Result<Self> {
        let file = gltf::Gltf::from_slice(&std::fs::read(path)?)?;
        let blob = file.blob.as_deref().unwrap_or_default();
        let node = |node: gltf::Node| {
            let (position, rotation, _) = node.transform().decomposed();
            let children = node.children().map(|child| child.index()).collect();
            Node { rotation: Quat::from_array(rotation), position: position.into(), children }
        };
        let joints = file.skins().take(1).flat_map(|skin| {
            let binds =
                skin.reader(|_| Some(blob)).read_inverse_bind_matrices().into_iter().flatten();
            Vec::from_iter(
                skin.joints()
                    .map(|joint| joint.index())
                    .zip(binds.map(|bind| Mat4::from_cols_array_2d(&bind))),
            )
        });
        let primitives = file.meshes().take(1).flat_map(|mesh| mesh.primitives());
        let primitives =
            primitives.map(|primitive| read_primitive(primitive, blob)).collect::<Option<_>>();
        let animations = file.animations().map(|animation| {
            let channels = animation.channels().filter_map(|channel| read_channel(channel, blob));
            (animation.name().unwrap_or_default().into(), channels.collect())
        });
        Ok(Self {
            nodes: file.nodes().map(node).collect(),
            roots: file.scenes().flat_map(|scene| scene.nodes()).map(|root| root.index()).collect(),
            joints: joints.collect(),
            primitives: primitives.context("a primitive is not skinned")?,
            animations: animations.collect(),
        })
    }

    /// By node. `clip` is an animation's name and a time in seconds.
    fn world(&self, clip: Option<(&str, f32)>) -> Vec<Mat4> {
        let mut local: Vec<_> =
            self.nodes.iter().map(|node| (node.rotation, node.position)).collect();
        let (name, time) = clip.unwrap_or_default();
        for channel in self.animations.get(name).into_iter().flatten() {
            let (a, b, share) = keys_around(&channel.times, time);
            let (rotation, position) = &mut local[channel.node];
            match &channel.keys {
                Keys::Positions(keys) => *position = keys[a].lerp(keys[b], share),
                Keys::Rotations(keys) => *rotation = keys[a].slerp(keys[b], share).normalize(),
            }
        }
        let mut world = vec![Mat4::IDENTITY; local.len()];
        let mut waiting = Vec::from_iter(self.roots.iter().map(|&root| (root, Mat4::IDENTITY)));
        while let Some((node, parent)) = waiting.pop() {
            let (rotation, position) = local[node];
            world[node] = parent * Mat4::from_rotation_translation(rotation, position);
            waiting.extend(self.nodes[node].children.iter().map(|&child| (child, world[node])));
        }
        world
    }

    pub fn triangles(&self, primitive: usize, clip: Option<(&str, f32)>) -> Vec<[Corner; 3]> {
        let Some(Primitive { corners, indices }) = self.primitives.get(primitive) else {
            return Vec::new();
        };
        let world = self.world(clip);
        let joints = Vec::from_iter(self.joints.iter().map(|&(node, bind)| world[node] * bind));
        let skinned = Vec::from_iter(corners.iter().map(|(corner, bones, weights)| {
            let skin: Mat4 =
                (0..4).map(|slot| joints[usize::from(bones[slot])] * weights[slot]).sum();
            Corner {
                position: skin.transform_point3(corner.position),
                normal: skin.transform_vector3(corner.normal).normalize_or_zero(),
                uv: corner.uv,
            }
        }));
        Vec::from_iter(indices.iter().map(|&index| skinned[index as usize])).as_chunks().0.to_vec()
    }
}
