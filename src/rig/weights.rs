//! Finds the vertices whose skin weights are wrong, or look it in some clip.

use super::{Bounds, Pose};
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::sources::Loaded;
use crate::units::Fraction;
use glam::Vec3;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// An edge is stretched far if it grows to so many times its length, and by this share of the mesh's size.
const FAR: f32 = 4.0;
const FAR_OF_THE_MESH: f32 = 0.15;
const MOMENTS: usize = 16;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Weightless,
    Stretches,
    WrongSum,
    Negative,
}

/// The moment at which an edge of a vertex is longest.
#[derive(Clone, Debug, Serialize)]
pub struct Stretch {
    pub clip: String,
    #[serde(skip)]
    pub file: Loaded<Clip>,
    pub fraction: Fraction,
    /// Of its length at rest.
    pub times: f32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fault {
    pub kind: Kind,
    /// The first of the corners that lie there.
    pub corner: usize,
    /// At rest.
    pub position: Vec3,
    /// Its heaviest.
    pub bone: String,
    pub stretch: Option<Stretch>,
    pub sentence: String,
}

/// By corner, of those whose edges are stretched far.
fn stretches(mesh: &Mesh, rest: &[Vec3], clips: &[Loaded<Clip>]) -> BTreeMap<usize, Stretch> {
    let size = Bounds::around(rest.iter().copied()).map_or(0.0, |bounds| bounds.size().length());
    let sides = mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let edges: BTreeSet<_> = sides.map(|[a, b]| [a.min(b) as usize, a.max(b) as usize]).collect();
    let of_clip = |clip: &Loaded<Clip>| {
        let mut found = Vec::new();
        for fraction in Fraction::sweep(MOMENTS) {
            let posed = Pose::new(mesh, Some(clip), fraction).positions(mesh);
            for &[a, b] in &edges {
                let (before, after) = (rest[a].distance(rest[b]), posed[a].distance(posed[b]));
                if after > FAR * before && after - before > FAR_OF_THE_MESH * size {
                    found.extend([a, b].map(|corner| (corner, fraction, after / before.max(1e-4))));
                }
            }
        }
        found
    };
    let mut worst = BTreeMap::<usize, Stretch>::new();
    for (clip, found) in clips.iter().zip(clips.par_iter().map(of_clip).collect::<Vec<_>>()) {
        for (corner, fraction, times) in found {
            if worst.get(&corner).is_none_or(|known| known.times < times) {
                let name = clip.name.to_string();
                worst.insert(corner, Stretch { clip: name, file: clip.clone(), fraction, times });
            }
        }
    }
    worst
}

/// One for each vertex, the gravest first.
pub fn faults(mesh: &Mesh, clips: &[Loaded<Clip>]) -> Vec<Fault> {
    let rest = Pose::new(mesh, None, Fraction::START).positions(mesh);
    let stretches = stretches(mesh, &rest, clips);
    let drawn: BTreeSet<_> =
        mesh.triangles.iter().flatten().map(|&corner| corner as usize).collect();
    let fault = |corner: usize| {
        let stretch = stretches.get(&corner).cloned();
        let bone = mesh.bones[mesh.corners[corner].main_bone()].name.clone();
        let negative = mesh.corners[corner].influences().find(|(_, share)| *share < 0.0);
        let (kind, what) = match (mesh.odd_sums.get(&corner), negative) {
            (Some(sum), _) if *sum < 1e-6 => {
                (Kind::Weightless, format!("it has no weight, so we give it to {bone}"))
            }
            _ if stretch.is_some() => (Kind::Stretches, format!("it follows {bone}")),
            (Some(sum), _) => (Kind::WrongSum, format!("its weights sum to {sum:.3}")),
            (None, Some((bone, share))) => {
                (Kind::Negative, format!("{} weighs {share:.3} on it", mesh.bones[bone].name))
            }
            (None, None) => return None,
        };
        let when =
            stretch.as_ref().map_or(String::new(), |Stretch { clip, fraction, times, .. }| {
                format!("; an edge grows to {times:.0} times its length at {fraction} of {clip}")
            });
        Some(Fault { kind, corner, position: rest[corner], bone, stretch, sentence: what + &when })
    };
    let mut faults: Vec<_> = drawn.into_iter().filter_map(fault).collect();
    let times = |fault: &Fault| fault.stretch.as_ref().map_or(0.0, |stretch| stretch.times);
    faults.sort_by(|a, b| a.kind.cmp(&b.kind).then(times(b).total_cmp(&times(a))));
    let mut places = BTreeSet::new();
    faults.retain(|fault| places.insert(fault.position.to_array().map(f32::to_bits)));
    faults
}
