//! Finds whose skeleton a GLB has, and gives its bones that one's axes again.

use super::glb::{Piece, Scene};
use super::meshes::{at_rest, twins};
use crate::formats::Transform;
use crate::formats::asp::{Bone, Mesh};
use crate::rig::axes::{Axes, is_a_grip};
use glam::Quat;

const SAME_PLACE: f32 = 1e-3;

/// The piece whose own skeleton the GLB has.
pub fn body(scene: &Scene, original: impl Fn(&Piece) -> Option<Mesh>) -> Option<usize> {
    let new = at_rest(&scene.bones);
    let likeness = |piece: &Piece| {
        let mesh = original(piece)?;
        let twins = twins(&mesh.bones, &scene.bones);
        let is_in_place = |(old, twin): &(Transform, &Option<usize>)| {
            twin.is_some_and(|it| old.position.distance(new[it].position) < SAME_PLACE)
        };
        let in_place = at_rest(&mesh.bones).into_iter().zip(&twins).filter(is_in_place).count();
        Some((twins.iter().flatten().count(), in_place, mesh.corners.len()))
    };
    let skinned = scene.pieces.iter().enumerate().filter(|(_, piece)| piece.is_skinned);
    skinned.rev().max_by_key(|(_, piece)| likeness(piece)).map(|(index, _)| index)
}

/// Our export and Blender's import both turn bones, which changes no pose. The clips that are not in
/// the GLB need the old axes. A grip is turned on purpose, to turn what it holds.
pub fn take_axes(scene: &mut Scene, old_bones: &[Bone]) {
    let [old, new] = [old_bones, &scene.bones].map(at_rest);
    let turn = |(bone, twin): (usize, Option<usize>)| {
        let twin = twin.filter(|_| !is_a_grip(&scene.bones[bone]));
        twin.map_or(Quat::IDENTITY, |twin| {
            (new[bone].rotation.inverse() * old[twin].rotation).normalize()
        })
    };
    let turns = Vec::from_iter(twins(&scene.bones, old_bones).into_iter().enumerate().map(turn));
    let axes = Axes::new(&scene.bones, &turns);
    for (index, bone) in scene.bones.iter_mut().enumerate() {
        bone.rest = Transform::new(
            axes.rotation(index, bone.rest.rotation),
            axes.position(index, bone.rest.position),
        );
    }
    for action in &mut scene.actions {
        for (&bone, curve) in &mut action.rotations {
            curve.keys.iter_mut().for_each(|key| key.1 = axes.rotation(bone, key.1));
        }
        for (&bone, curve) in &mut action.positions {
            curve.keys.iter_mut().for_each(|key| key.1 = axes.position(bone, key.1));
        }
    }
}
