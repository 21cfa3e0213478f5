//! Puts a mesh on another's skeleton, so that one clip and one set of rules pose both.

use super::Pose;
use crate::formats::asp::{Corner, Mesh, Weight};
use crate::units::Fraction;
use glam::Vec3;
use std::collections::BTreeSet;

/// The first of these that an item has is where it is held. Failing both, its first bone is.
const GRIPS: [&str; 2] = ["grip", "ap_grip"];

/// Bones pair up by name. Also gives those that carry weight and that the wearer lacks: what they
/// carry follows their nearest ancestor.
pub fn worn(piece: &Mesh, wearer: &Mesh) -> (Mesh, BTreeSet<String>) {
    let twins: Vec<_> = piece.bones.iter().map(|bone| wearer.bone_named(&bone.name)).collect();
    let mut bones = wearer.bones.clone();
    for (bone, twin) in piece.bones.iter().zip(&twins).rev() {
        if let Some(twin) = twin {
            bones[*twin].inverse_bind = bone.inverse_bind;
        }
    }
    let carrier = |bone: usize| {
        let mut lineage = std::iter::successors(Some(bone), |&bone| piece.bones[bone].parent);
        lineage.find_map(|bone| twins[bone]).unwrap_or(0) as u16
    };
    let carriers: Vec<_> = (0..piece.bones.len()).map(carrier).collect();
    let corner = |corner: &Corner| Corner {
        weights: corner
            .weights
            .map(|weight| Weight { bone: carriers[usize::from(weight.bone)], ..weight }),
        ..*corner
    };
    let weighted = piece.corners.iter().flat_map(Corner::influences).map(|(bone, _)| bone);
    let lacking = weighted.filter(|&bone| twins[bone].is_none());
    let lacking = lacking.map(|bone| piece.bones[bone].name.clone()).collect();
    (Mesh { bones, corners: piece.corners.iter().map(corner).collect(), ..piece.clone() }, lacking)
}

/// The item at rest, with its grip laid on the bone `hand`. `scale` is in the grip's axes.
pub fn held(item: &Mesh, wearer: &Mesh, hand: usize, scale: Vec3) -> Mesh {
    let rest = Pose::new(item, None, Fraction::START);
    let grip = GRIPS.into_iter().find_map(|name| item.bone_named(name)).unwrap_or(0);
    let grip_from_item = rest.world[grip].inverse().affine();
    let corner = |((corner, position), normal): ((&Corner, Vec3), Vec3)| Corner {
        position: grip_from_item.transform_point3(position) * scale,
        normal: (grip_from_item.transform_vector3(normal) / scale).normalize_or_zero(),
        weights: Weight::whole(hand),
        rigid: true,
        ..*corner
    };
    let corners = item.corners.iter().zip(rest.positions(item)).zip(rest.normals(item));
    Mesh { bones: wearer.bones.clone(), corners: corners.map(corner).collect(), ..item.clone() }
}
