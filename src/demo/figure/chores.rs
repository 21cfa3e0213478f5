//! The figure's clips.

use super::body::{ARMS, CHEST, HIPS, LEGS, SKULL, WINDER};
use crate::demo::rigging::{add_key, ease, fall, note};
use crate::formats::Version;
use crate::formats::asp::Mesh;
use crate::formats::prs::{Clip, Track};
use crate::units::{Fraction, Secs};
use glam::{EulerRot, Quat, Vec3};
use std::f32::consts::{PI, TAU};

const KEYS_PER_SECOND: f32 = 24.0;

/// A departure from standing still.
struct Stance {
    /// By bone, degrees about X, Y and Z. A limb swings forward with a negative X.
    turns: Vec<Vec3>,
    hips_shift: Vec3,
}

/// 0 outside `from` to `to`, and 1 midway.
fn swell(t: f32, from: f32, to: f32) -> f32 {
    (((t - from) / (to - from)).clamp(0.0, 1.0) * PI).sin()
}

impl Stance {
    fn crouch(&mut self, depth: f32) {
        for leg in LEGS {
            for (joint, degrees) in [-40.0, 80.0, -40.0].into_iter().enumerate() {
                self.turns[leg + joint].x += degrees * depth;
            }
        }
        self.hips_shift.y -= 0.44 * (1.0 - (40.0 * depth).to_radians().cos());
    }

    /// Its second stance: the right fist up.
    fn on_guard(&mut self) {
        self.turns[ARMS[1]].x = -35.0;
        self.turns[ARMS[1] + 1].x = -85.0;
    }

    fn fidget(&mut self, t: f32) {
        self.turns[WINDER].z = 360.0 * t;
        self.turns[SKULL].y =
            35.0 * (ease(t, 0.1, 0.2) - 2.0 * ease(t, 0.45, 0.6) + ease(t, 0.85, 0.95));
        self.crouch(0.25 + 0.1 * (2.0 * TAU * t).sin());
        for arm in ARMS {
            self.turns[arm + 1].x = -25.0 + 8.0 * (2.0 * TAU * t).cos();
        }
    }

    fn walk(&mut self, t: f32) {
        self.turns[WINDER].z = 360.0 * t;
        self.turns[CHEST].y = 10.0 * (TAU * t).sin();
        self.hips_shift.y = 0.02 * ((2.0 * TAU * t).cos() - 1.0);
        for (side, phase) in [0.0, PI].into_iter().enumerate() {
            let (swing, lift) = (TAU * t + phase).sin_cos();
            self.turns[LEGS[side]].x = -28.0 * swing - 15.0 * lift.max(0.0);
            self.turns[LEGS[side] + 1].x = 55.0 * lift.max(0.0);
            self.turns[ARMS[side]].x = 28.0 * swing;
            self.turns[ARMS[side] + 1].x = -35.0;
        }
    }

    fn attack(&mut self, t: f32) {
        let raised = ease(t, 0.0, 0.35);
        let struck = ease(t, 0.4, 0.55);
        let held = 1.0 - ease(t, 0.7, 1.0);
        self.turns[WINDER].z = 360.0 * t;
        self.turns[ARMS[1]].x = (-150.0 * raised + 75.0 * struck) * held;
        self.turns[ARMS[1] + 1].x = -80.0 * (raised - struck);
        self.turns[CHEST] = Vec3::new(18.0 * struck, 55.0 * struck - 25.0 * raised, 0.0) * held;
        self.crouch(0.6 * struck * held);
    }

    fn die(&mut self, t: f32) {
        let fallen = fall(t, 0.35, 0.85);
        self.turns[WINDER].z = -500.0 * ease(t, 0.0, 0.6);
        self.turns[SKULL].z = 30.0 * swell(t, 0.0, 0.4);
        self.crouch(0.8 * swell(t, 0.1, 0.7));
        self.turns[HIPS].x = 82.0 * fallen;
        self.hips_shift += Vec3::new(0.0, -0.4, 0.35) * fallen;
        self.turns[ARMS[0]].z = 70.0 * fallen;
        self.turns[ARMS[1]].z = -110.0 * fallen;
    }

    fn jump(&mut self, t: f32) {
        let aloft = swell(t, 0.25, 0.8);
        self.turns[WINDER].z = 720.0 * t;
        self.crouch(swell(t, 0.0, 0.3) + swell(t, 0.75, 1.0));
        self.hips_shift.y += 1.4 * aloft;
        self.turns[ARMS[0]].z = 120.0 * aloft;
        self.turns[ARMS[1]].z = -120.0 * aloft;
    }
}

fn clip(
    mesh: &Mesh,
    seconds: f32,
    notes: &[(f32, &[u8; 4])],
    pose: impl Fn(&mut Stance, f32),
) -> Clip {
    let mut tracks: Vec<_> = mesh
        .bones
        .iter()
        .map(|bone| Track { bone: bone.name.clone(), ..Track::default() })
        .collect();
    for at in Fraction::sweep((seconds * KEYS_PER_SECOND) as usize) {
        let mut stance = Stance { turns: vec![Vec3::ZERO; tracks.len()], hips_shift: Vec3::ZERO };
        pose(&mut stance, at.get());
        for (bone, track) in tracks.iter_mut().enumerate() {
            let [x, y, z] = stance.turns[bone].to_array().map(f32::to_radians);
            let shift = if bone == HIPS { stance.hips_shift } else { Vec3::ZERO };
            add_key(&mut track.rotations, at, Quat::from_euler(EulerRot::XYZ, x, y, z));
            add_key(&mut track.positions, at, mesh.bones[bone].rest.position + shift);
        }
    }
    let notes = notes.iter().map(|&(at, token)| note(at, token)).collect();
    Clip { version: Version(3, 0), length: Secs(seconds), tracks, notes, ..Clip::default() }
}

/// By the end of each one's name: its stance, and its entry in the template.
pub fn all(mesh: &Mesh) -> [(&'static str, Clip); 7] {
    let steps = [(0.25, b"LFDN"), (0.75, b"RFDN")];
    let guarded = |pose: fn(&mut Stance, f32)| {
        move |stance: &mut Stance, t| {
            pose(stance, t);
            stance.on_guard();
        }
    };
    [
        ("0_dff", clip(mesh, 3.0, &[], Stance::fidget)),
        ("1_dff", clip(mesh, 3.0, &[], guarded(Stance::fidget))),
        ("0_wl", clip(mesh, 1.0, &steps, Stance::walk)),
        ("1_wl", clip(mesh, 1.0, &steps, guarded(Stance::walk))),
        (
            "0_at",
            clip(mesh, 1.25, &[(0.4, b"BSWG"), (0.55, b"FIRE"), (0.7, b"ESWG")], Stance::attack),
        ),
        ("0_di", clip(mesh, 2.0, &[(0.725, b"DEAD")], Stance::die)),
        ("0_jp", clip(mesh, 1.5, &[], Stance::jump)),
    ]
}
