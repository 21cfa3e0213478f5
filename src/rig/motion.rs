//! How bones move within a clip, and how two clips differ.

use super::{Bounds, Pose, pair_tracks, sample};
use crate::formats::Transform;
use crate::formats::asp::Mesh;
use crate::formats::prs::{Clip, Track};
use crate::units::Fraction;
use glam::{EulerRot, Quat, Vec3, Vec4};
use serde::Serialize;

/// A clip fits a mesh when it shares at least this much of its skeleton.
pub const FITS: f32 = 0.5;
/// Clips that differ by less, in units or in radians, are the same.
pub const SAME: f32 = 0.001;
pub(super) const STILL_UNITS: f32 = 1e-4;
pub(super) const STILL_DEGREES: f32 = 0.02;

/// Exact for small angles, where the arc cosine of a dot product is not.
pub fn degrees_between(a: Quat, b: Quat) -> f32 {
    let turn = a.conjugate() * b;
    (2.0 * turn.xyz().length().atan2(turn.w.abs())).to_degrees()
}

fn slides(track: &Track) -> bool {
    track.positions.iter().any(|key| key.1.distance(track.positions[0].1) > STILL_UNITS)
}

fn turns(track: &Track) -> bool {
    track.rotations.iter().any(|key| degrees_between(key.1, track.rotations[0].1) > STILL_DEGREES)
}

pub fn moves(track: &Track) -> bool {
    slides(track) || turns(track)
}

/// The channel in which a track's motion shows.
pub fn telling_channel(track: &Track) -> Channel {
    if turns(track) && !slides(track) { Channel::Euler } else { Channel::Position }
}

pub fn is_still(clip: &Clip) -> bool {
    !clip.tracks.iter().any(moves)
}

pub fn tracks_of<'a>(mesh: &Mesh, clip: &'a Clip) -> Vec<Option<&'a Track>> {
    pair_tracks(mesh.bones.iter().map(|bone| bone.name.as_str()), clip)
}

/// Shared bones over the larger of the two skeletons: 1 is a perfect fit.
pub fn fit(mesh: &Mesh, clip: &Clip) -> f32 {
    tracks_of(mesh, clip).iter().flatten().count() as f32
        / mesh.bones.len().max(clip.tracks.len()) as f32
}

/// The least, at the clip's start and middle, by which it turns the line from the root to the head.
fn trunk_degrees(mesh: &Mesh, clip: &Clip) -> Option<f32> {
    let head =
        mesh.bones.iter().position(|bone| bone.name.to_ascii_lowercase().ends_with("head"))?;
    let trunk = |clip, at| {
        let world = Pose::new(mesh, clip, at).world;
        (world[head].position - world[0].position).try_normalize()
    };
    let rest = trunk(None, Fraction::START)?;
    let turned = Fraction::sweep(2).take(2).filter_map(|at| trunk(Some(clip), at));
    turned.map(|trunk| trunk.angle_between(rest).to_degrees()).reduce(f32::min)
}

/// Why a clip cannot have been made for a mesh, or for one built like it. Mods do lend one biped's
/// clips to another, and a four-legged beast's bones have a biped's names.
pub fn misfit(mesh: &Mesh, clip: &Clip) -> Option<String> {
    // Among real meshes, a beast's clips share at most 0.65 of a biped, and turn it by 70° or more.
    const KIN: f32 = 0.7;
    const LAID_OVER: f32 = 60.0;
    let moved = tracks_of(mesh, clip).iter().flatten().count();
    let why = format!(
        "it has {} bones, and moves {moved} of the mesh's {}",
        clip.tracks.len(),
        mesh.bones.len()
    );
    match fit(mesh, clip) {
        ..FITS => Some(why),
        ..KIN => {
            let degrees = trunk_degrees(mesh, clip).filter(|degrees| *degrees > LAID_OVER)?;
            Some(format!("{why}, and it holds the body {degrees:.0}° from how the mesh stands"))
        }
        _ => None,
    }
}

/// The box that a mesh stays in all through a clip. None if it has no corners.
pub fn travel(mesh: &Mesh, clip: Option<&Clip>) -> Option<Bounds> {
    // A huge mesh is tried at fewer times.
    let steps = if clip.is_some() { (200_000 / mesh.corners.len().max(1)).clamp(2, 48) } else { 1 };
    Bounds::around(Fraction::sweep(steps).flat_map(|at| Pose::new(mesh, clip, at).positions(mesh)))
}

/// Every time at which one of these tracks has a key, in order.
pub fn key_times<'a>(tracks: impl IntoIterator<Item = &'a Track>) -> Vec<Fraction> {
    let times = |t: &'a Track| {
        t.rotations.iter().map(|key| key.0).chain(t.positions.iter().map(|key| key.0))
    };
    let mut times: Vec<_> = tracks.into_iter().flat_map(times).collect();
    times.sort_by(|a, b| a.get().total_cmp(&b.get()));
    times.dedup();
    times
}

#[derive(Clone, Debug, Serialize)]
pub struct BoneDifference {
    pub name: String,
    pub position: f32,
    pub rotation_degrees: f32,
    /// The stretch of the clips in which they differ, and where they differ most.
    pub from: Fraction,
    pub to: Fraction,
    pub most_at: Fraction,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ClipDifference {
    pub bones: Vec<BoneDifference>,
    pub same: usize,
    pub only_in_a: Vec<String>,
    pub only_in_b: Vec<String>,
}

/// Compares local transforms at one fraction or, with none, at every key of either clip.
/// `limit` is in units for positions and in radians for rotations.
pub fn compare(a: &Clip, b: &Clip, at: Option<Fraction>, limit: f32) -> ClipDifference {
    fn partners<'a>(
        of: &'a Clip,
        among: &'a Clip,
    ) -> impl Iterator<Item = (&'a Track, Option<&'a Track>)> {
        of.tracks.iter().zip(pair_tracks(of.tracks.iter().map(|track| track.bone.as_str()), among))
    }
    let lonely = |of, among| {
        partners(of, among).filter(|p| p.1.is_none()).map(|p| p.0.bone.clone()).collect()
    };
    let mut result =
        ClipDifference { only_in_a: lonely(a, b), only_in_b: lonely(b, a), ..Default::default() };
    for (ours, theirs) in partners(a, b).filter_map(|(ours, theirs)| Some((ours, theirs?))) {
        let times = at.map_or_else(|| key_times([ours, theirs]), |at| vec![at]);
        let gap = |&at: &Fraction| {
            let [x, y] = [ours, theirs].map(|track| sample(track, at, Transform::default()));
            [x.position.distance(y.position), degrees_between(x.rotation, y.rotation)]
        };
        let gaps: Vec<_> = times.iter().map(gap).collect();
        let size = |&index: &usize| gaps[index][0].max(gaps[index][1].to_radians());
        let differing: Vec<_> = (0..times.len()).filter(|index| size(index) > limit).collect();
        let Some(&most) = differing.iter().min_by(|a, b| size(b).total_cmp(&size(a))) else {
            result.same += 1;
            continue;
        };
        let greatest = |half: usize| gaps.iter().map(|gap| gap[half]).fold(0.0, f32::max);
        // They part just after the last key that they agree on.
        result.bones.push(BoneDifference {
            name: ours.bone.clone(),
            position: greatest(0),
            rotation_degrees: greatest(1),
            from: times[differing[0].saturating_sub(1)],
            to: times[(differing[differing.len() - 1] + 1).min(times.len() - 1)],
            most_at: times[most],
        });
    }
    result
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Channel {
    #[default]
    Position,
    Euler,
    Quaternion,
}

#[derive(Clone, Copy, Debug)]
pub struct CurvePoint {
    pub at: Fraction,
    /// X, Y, Z and, for a quaternion, W. Euler angles are degrees.
    pub values: [f32; 4],
    pub is_key: bool,
}

/// XYZ angles nearest to the previous ones, so that a spinning gear draws a line and not a saw.
fn continuous_euler(rotation: Quat, previous: Option<Vec3>) -> Vec3 {
    let angles = Vec3::from(rotation.to_euler(EulerRot::XYZ)).map(f32::to_degrees);
    let Some(previous) = previous else { return angles };
    let twin = Vec3::new(angles.x + 180.0, 180.0 - angles.y, angles.z + 180.0);
    let [a, b] = [angles, twin].map(|v| v - ((v - previous) / 360.0).round() * 360.0);
    if a.distance(previous) <= b.distance(previous) { a } else { b }
}

/// One channel of one bone over a clip.
#[derive(Clone, Copy)]
pub struct Curve<'a> {
    /// With none, `bone` is a track.
    pub mesh: Option<&'a Mesh>,
    pub clip: &'a Clip,
    pub bone: usize,
    pub channel: Channel,
    /// Otherwise it is relative to the bone's parent.
    pub world: bool,
}

impl Curve<'_> {
    pub fn track(&self) -> Option<&Track> {
        self.mesh
            .map_or(self.clip.tracks.get(self.bone), |mesh| tracks_of(mesh, self.clip)[self.bone])
    }

    /// Of the ways to write a rotation, the one nearest to `near`.
    pub fn value(&self, at: Fraction, near: Option<[f32; 4]>) -> [f32; 4] {
        let rest = self.mesh.map_or_else(Transform::default, |mesh| mesh.bones[self.bone].rest);
        let Transform { position, rotation } = match self.mesh {
            Some(mesh) if self.world => Pose::new(mesh, Some(self.clip), at).world[self.bone],
            _ => self.track().map_or(rest, |track| sample(track, at, rest)),
        };
        let near = near.map(Vec4::from);
        match self.channel {
            Channel::Position => position.extend(0.0),
            Channel::Quaternion => {
                Vec4::from(rotation) * Vec4::from(rotation).dot(near.unwrap_or(Vec4::W)).signum()
            }
            Channel::Euler => continuous_euler(rotation, near.map(Vec4::truncate)).extend(0.0),
        }
        .to_array()
    }

    /// Sampled evenly, and at each of its keys.
    pub fn points(&self) -> Vec<CurvePoint> {
        let mut times: Vec<_> = match (self.track(), self.channel) {
            (None, _) => Vec::new(),
            (Some(track), Channel::Position) => {
                track.positions.iter().map(|key| (key.0, true)).collect()
            }
            (Some(track), _) => track.rotations.iter().map(|key| (key.0, true)).collect(),
        };
        times.extend(Fraction::sweep(120).map(|at| (at, false)));
        times.sort_by(|a, b| a.0.get().total_cmp(&b.0.get()));
        let mut last = None;
        let point =
            |(at, is_key)| CurvePoint { at, values: *last.insert(self.value(at, last)), is_key };
        times.into_iter().map(point).collect()
    }
}
