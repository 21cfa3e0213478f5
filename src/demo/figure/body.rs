//! The figure's skeleton and mesh. It stands at the origin and faces +Z; a unit is a metre.

use super::skin::{BARREL, FITTING, HEAD, HOSE, KEY};
use crate::demo::paint::Sprite;
use crate::formats::asp::{Bone, Corner, Mesh, Subset, Weight};
use crate::formats::{Transform, Version};
use glam::{Quat, Vec2, Vec3, vec2, vec3};
use std::f32::consts::{PI, TAU};

pub const HIPS: usize = 0;
pub const CHEST: usize = 1;
pub const SKULL: usize = 2;
pub const WINDER: usize = 3;
/// The first of three bones, for its left side and its right: shoulder, elbow and hand.
pub const ARMS: [usize; 2] = [4, 7];
/// Likewise: hip, knee and foot.
pub const LEGS: [usize; 2] = [10, 13];

const AROUND: usize = 16;
const HOSE_RINGS: usize = 12;

/// Each bone's name, parent and place.
fn joints() -> Vec<(String, Option<usize>, Vec3)> {
    let mut joints = vec![
        ("Hips".into(), None, vec3(0.0, 0.55, 0.0)),
        ("Chest".into(), Some(HIPS), vec3(0.0, 0.72, 0.0)),
        ("Head".into(), Some(CHEST), vec3(0.0, 1.1, 0.0)),
        ("Key".into(), Some(CHEST), vec3(0.0, 0.87, -0.19)),
    ];
    let arm = [
        ("Shoulder", vec3(0.25, 0.97, 0.0)),
        ("Elbow", vec3(0.31, 0.76, 0.0)),
        ("Hand", vec3(0.37, 0.55, 0.0)),
    ];
    let leg = [
        ("Hip", vec3(0.1, 0.52, 0.0)),
        ("Knee", vec3(0.11, 0.3, 0.0)),
        ("Foot", vec3(0.12, 0.08, 0.0)),
    ];
    for (root, limb) in [(CHEST, arm), (HIPS, leg)] {
        for (side, mirror) in [("Left", Vec3::ONE), ("Right", vec3(-1.0, 1.0, 1.0))] {
            for (index, (name, at)) in limb.into_iter().enumerate() {
                let parent = if index == 0 { root } else { joints.len() - 1 };
                joints.push((format!("{side}{name}"), Some(parent), at * mirror));
            }
        }
    }
    joints
}

/// Radius and height of each ring of a ball, from its foot up.
pub fn ball(radius: f32, height: f32) -> Vec<Vec2> {
    (0..=8)
        .map(|ring| ring as f32 / 8.0 * PI)
        .map(|angle| vec2(angle.sin() * radius, -angle.cos() * height / 2.0))
        .collect()
}

/// Turns a profile about the Y axis of `place`. `weights` is asked for each ring, from 0 to 1.
pub fn turn(
    mesh: &mut Mesh,
    place: Transform,
    profile: &[Vec2],
    sprite: Sprite,
    weights: impl Fn(f32) -> [Weight; 4],
) {
    let (first, last) = (mesh.corners.len(), profile.len() - 1);
    for (ring, point) in profile.iter().enumerate() {
        let rise = ring as f32 / last as f32;
        let outward =
            -(profile[last.min(ring + 1)] - profile[ring.saturating_sub(1)]).perp().normalize();
        for across in (0..=AROUND).map(|step| step as f32 / AROUND as f32) {
            let spin = Quat::from_rotation_y((across - 0.5) * TAU);
            let around = |flat: Vec2| place.rotation * spin * vec3(0.0, flat.y, flat.x);
            mesh.corners.push(Corner {
                position: place.position + around(*point),
                normal: around(outward),
                uv: sprite.at(vec2(across, 1.0 - rise)).1,
                weights: weights(rise),
                rigid: false,
            });
        }
    }
    for (ring, step) in (0..last).flat_map(|ring| (0..AROUND).map(move |step| (ring, step))) {
        let low = (first + ring * (AROUND + 1) + step) as u32;
        let high = low + AROUND as u32 + 1;
        mesh.triangles.extend([[low, low + 1, high + 1], [low, high + 1, high]]);
    }
}

/// A hose from `from` to `to`, whose weight passes smoothly from one bone to the other on the way.
fn hose(mesh: &mut Mesh, [from, to]: [Vec3; 2], radius: f32, [near, far]: [usize; 2]) {
    let place = Transform::new(Quat::from_rotation_arc(Vec3::Y, (to - from).normalize()), from);
    let profile: Vec<_> = (0..=HOSE_RINGS)
        .map(|ring| vec2(radius, from.distance(to) * ring as f32 / HOSE_RINGS as f32))
        .collect();
    turn(mesh, place, &profile, HOSE, |along| {
        let passed = crate::demo::rigging::ease(along, 0.15, 0.85);
        let mut weights = [Weight::default(); 4];
        weights[0] = Weight { bone: near as u16, share: 1.0 - passed };
        weights[1] = Weight { bone: far as u16, share: passed };
        weights.sort_by(|a, b| b.share.total_cmp(&a.share));
        weights
    });
}

fn add_armour(mesh: &mut Mesh, at: &[Vec3]) {
    let mut piece = |bone: usize, turned: Quat, shift: Vec3, profile: &[Vec2], sprite| {
        turn(mesh, Transform::new(turned, at[bone] + shift), profile, sprite, |_| {
            Weight::whole(bone)
        });
    };
    let upright = Quat::IDENTITY;
    let forward = Quat::from_rotation_x(PI / 2.0);
    let barrel = [
        (0.0, -0.02),
        (0.15, -0.01),
        (0.19, 0.05),
        (0.205, 0.11),
        (0.21, 0.16),
        (0.205, 0.21),
        (0.19, 0.27),
        (0.14, 0.33),
        (0.0, 0.34),
    ];
    piece(CHEST, upright, Vec3::ZERO, &barrel.map(Vec2::from), BARREL);
    piece(HIPS, upright, Vec3::ZERO, &ball(0.17, 0.17), FITTING);
    piece(SKULL, upright, Vec3::Y * 0.11, &ball(0.15, 0.26), HEAD);
    piece(SKULL, upright, Vec3::Y * 0.27, &ball(0.025, 0.09), KEY);
    piece(WINDER, forward, Vec3::Z * -0.06, &ball(0.022, 0.22), KEY);
    for side in [-1.0, 1.0] {
        piece(
            WINDER,
            Quat::from_rotation_z(PI / 2.0),
            vec3(side * 0.07, 0.0, -0.16),
            &ball(0.04, 0.15),
            KEY,
        );
    }
    for arm in ARMS {
        piece(arm, upright, Vec3::ZERO, &ball(0.075, 0.15), FITTING);
        piece(arm + 2, upright, Vec3::Y * -0.03, &ball(0.062, 0.14), FITTING);
    }
    for leg in LEGS {
        piece(leg + 2, forward, vec3(0.0, -0.015, 0.04), &ball(0.065, 0.25), FITTING);
    }
}

fn add_hoses(mesh: &mut Mesh, at: &[Vec3]) {
    hose(mesh, [at[HIPS], at[CHEST] + Vec3::Y * 0.02], 0.11, [HIPS, CHEST]);
    hose(mesh, [at[SKULL] - Vec3::Y * 0.08, at[SKULL] + Vec3::Y * 0.04], 0.05, [CHEST, SKULL]);
    for limb in ARMS.into_iter().chain(LEGS) {
        hose(mesh, [at[limb], at[limb + 2]], 0.043, [limb, limb + 1]);
    }
}

/// Its own texture names are stand-ins that only a template replaces, as in the game's characters.
pub fn mesh() -> Mesh {
    let joints = joints();
    let at: Vec<_> = joints.iter().map(|joint| joint.2).collect();
    let shifted = |by| Transform::new(Quat::IDENTITY, by);
    let bone = |(name, parent, place): (String, Option<usize>, Vec3)| Bone {
        name,
        parent,
        rest: shifted(place - parent.map_or(Vec3::ZERO, |parent| at[parent])),
        inverse_bind: shifted(-place),
    };
    let mut mesh = Mesh {
        version: Version(4, 1),
        textures: vec!["armour".into(), "hoses".into()],
        bones: joints.into_iter().map(bone).collect(),
        info: vec!["USER=siegescope".into()],
        ..Mesh::default()
    };
    for (slot, add) in [add_armour, add_hoses].into_iter().enumerate() {
        let first = mesh.triangles.len();
        add(&mut mesh, &at);
        mesh.subsets.push(Subset { sub_mesh: 0, slot, triangles: first..mesh.triangles.len() });
    }
    mesh
}
