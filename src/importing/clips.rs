//! An action as a clip. A curve that is as it was keeps its keys; another is thinned.

use super::glb::{Action, Curve};
use crate::formats::asp::Bone;
use crate::formats::prs::Clip;
use crate::formats::prs::file::{ClipFile, Keys, NEWEST_OF_THE_GAME, StoredTrack};
use crate::rig::motion::degrees_between;
use crate::rig::pair_tracks;
use crate::units::Secs;
use anyhow::Result;
use glam::{Quat, Vec3};

/// Blender samples an action at this rate, and ends it on a whole frame.
const FRAME: f32 = 1.0 / crate::rig::gltf::BLENDERS_RATE;

trait Key: Copy {
    /// A curve that strays by no more than this from the original has not been edited.
    const SAME: f32;
    /// A key is dropped if the curve strays by no more than this without it.
    const THINNED: f32;
    fn gap(self, other: Self) -> f32;
    fn mix(self, other: Self, share: f32) -> Self;
    /// As Blender goes between two keys.
    fn mix_straight(self, other: Self, share: f32) -> Self {
        self.mix(other, share)
    }
}

impl Key for Quat {
    const SAME: f32 = 0.1;
    const THINNED: f32 = 0.01;

    fn gap(self, other: Self) -> f32 {
        degrees_between(self, other)
    }

    fn mix(self, other: Self, share: f32) -> Self {
        self.slerp(other, share).normalize()
    }

    fn mix_straight(self, other: Self, share: f32) -> Self {
        self.lerp(other, share)
    }
}

impl Key for Vec3 {
    const SAME: f32 = 2e-4;
    const THINNED: f32 = 1e-4;

    fn gap(self, other: Self) -> f32 {
        self.distance(other)
    }

    fn mix(self, other: Self, share: f32) -> Self {
        self.lerp(other, share)
    }
}

fn value_at<T: Key>(keys: &[(f32, T)], time: f32, mix: impl Fn(T, T, f32) -> T) -> T {
    let next = keys.partition_point(|key| key.0 <= time);
    match (keys.get(next.wrapping_sub(1)), keys.get(next)) {
        (Some(a), Some(b)) => mix(a.1, b.1, (time - a.0) / (b.0 - a.0)),
        _ => keys[next.saturating_sub(1)].1,
    }
}

/// Keeps the key that strays most, again and again, until none strays.
fn thinned<T: Key>(keys: &[(f32, T)]) -> Vec<(f32, T)> {
    if keys.iter().all(|key| key.1.gap(keys[0].1) <= T::THINNED) {
        return vec![(0.0, keys[0].1)];
    }
    let mut kept = vec![0, keys.len() - 1];
    let mut spans = vec![(0, keys.len() - 1)];
    while let Some((first, last)) = spans.pop() {
        let ends = [keys[first], keys[last]];
        let strays = (first + 1..last)
            .map(|index| (value_at(&ends, keys[index].0, T::mix).gap(keys[index].1), index));
        if let Some((_, worst)) =
            strays.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(gap, _)| *gap > T::THINNED)
        {
            kept.push(worst);
            spans.extend([(first, worst), (worst, last)]);
        }
    }
    kept.sort_unstable();
    kept.into_iter().map(|index| keys[index]).collect()
}

/// The action's stretch of time, and the lengths of the original and of the new clip.
#[derive(Clone, Copy)]
struct Timing {
    span: [f32; 2],
    old_length: f32,
    length: f32,
}

impl Timing {
    /// A curve's new keys by fraction, unless it is as `old` has it. `rests` are the old and the new.
    fn edited<T: Key>(
        self,
        curve: Option<&Curve<T>>,
        old: Vec<(f32, T)>,
        rests: [T; 2],
    ) -> Option<Vec<(f32, T)>> {
        let still = Curve { keys: vec![(0.0, rests[1])], steps: false };
        let Curve { keys, steps } = curve.unwrap_or(&still);
        let mut old: Vec<_> =
            old.into_iter().map(|(at, key)| (at * self.old_length, key)).collect();
        old.extend(old.is_empty().then_some((0.0, rests[0])));
        let new =
            |time| value_at(keys, time, |a, b, share| if *steps { a } else { a.mix(b, share) });
        let frames = (0..=((self.span[1] - self.span[0]) / FRAME + 0.01) as usize)
            .map(|frame| self.span[0] + frame as f32 * FRAME);
        let is_as_it_was = |time: f32| {
            let now = new(time);
            [T::mix, T::mix_straight]
                .iter()
                .any(|mix| value_at(&old, time - self.span[0], mix).gap(now) <= T::SAME)
        };
        let is_a_jump = |time: &f32| {
            old.array_windows()
                .any(|[a, b]| b.0 - a.0 < 1e-4 && (a.0 + self.span[0] - time).abs() < 1e-3)
        };
        let mut times = keys.iter().map(|key| key.0).chain(frames);
        let is_still = || old.iter().all(|key| key.1.gap(old[0].1) <= T::THINNED);
        if (self.length == self.old_length || is_still())
            && times.all(|time| is_as_it_was(time) || is_a_jump(&time))
        {
            return None;
        }
        let held = keys
            .array_windows()
            .filter(|_| *steps)
            .map(|[before, key]| ((key.0 - 1e-3).max(before.0.midpoint(key.0)), before.1));
        let mut all: Vec<_> = keys
            .iter()
            .copied()
            .chain(held)
            .map(|(time, key)| (((time - self.span[0]) / self.length).clamp(0.0, 1.0), key))
            .collect();
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        all.dedup_by(|later, earlier| later.0 <= earlier.0);
        Some(thinned(&all))
    }
}

/// None if it is as the original has it. `old_bones` are those that the original was exported on.
pub fn import(
    action: &Action,
    bones: &[Bone],
    old_bones: &[Bone],
    original: Option<ClipFile>,
    remarks: &mut Vec<String>,
) -> Result<Option<ClipFile>> {
    let is_new = original.is_none();
    let empty = || {
        ClipFile::of(&Clip {
            version: NEWEST_OF_THE_GAME,
            info: vec![super::MAKER.into()],
            ..Clip::default()
        })
    };
    let mut file = original.map_or_else(empty, ClipFile::modernised)?;
    let old = file.clip();
    // Blender's own actions start at frame 1.
    let span = action.span;
    let lasts = span[1] - span[0];
    let keeps_its_length = !is_new
        && (lasts - old.length.0).abs() < FRAME + 1e-3
        && ((lasts / FRAME).round() - old.length.0 / FRAME).abs() < 0.99;
    let length = if keeps_its_length { old.length.0 } else { lasts.max(2.0 * FRAME) };
    let timing = Timing { span, old_length: old.length.0, length };
    let tracks = pair_tracks(bones.iter().map(|bone| bone.name.as_str()), &old);
    let mut is_changed = !keeps_its_length;
    for (index, (bone, track)) in bones.iter().zip(tracks).enumerate() {
        let old_rest = old_bones
            .iter()
            .find(|old| old.name.eq_ignore_ascii_case(&bone.name))
            .map_or(bone.rest, |old| old.rest);
        let rests = [if track.is_some() { old_rest } else { bone.rest }, bone.rest];
        let old_rotations = track
            .iter()
            .flat_map(|track| &track.rotations)
            .map(|(at, key)| (at.get(), *key))
            .collect();
        let old_positions = track
            .iter()
            .flat_map(|track| &track.positions)
            .map(|(at, key)| (at.get(), *key))
            .collect();
        let rotations = timing.edited(
            action.rotations.get(&index),
            old_rotations,
            rests.map(|rest| rest.rotation),
        );
        let positions = timing.edited(
            action.positions.get(&index),
            old_positions,
            rests.map(|rest| rest.position),
        );
        if rotations.is_none() && positions.is_none() && !is_new {
            continue;
        }
        is_changed = true;
        let place =
            track.and_then(|track| old.tracks.iter().position(|other| std::ptr::eq(other, track)));
        let stored = match place {
            Some(place) => &mut file.tracks[place],
            None => file
                .tracks
                .push_mut(StoredTrack { bone: bone.name.clone(), ..StoredTrack::default() }),
        };
        let at_rest = Keys {
            rotations: vec![(0.0, bone.rest.rotation)],
            positions: vec![(0.0, bone.rest.position)],
        };
        let keys = stored.keys.get_or_insert(at_rest);
        rotations.into_iter().for_each(|new| keys.rotations = new);
        positions.into_iter().for_each(|new| keys.positions = new);
    }
    if !is_changed {
        return Ok(None);
    }
    remarks.extend(
        retime(&mut file, Secs(length))?
            .or(file
                .trails
                .is_some()
                .then_some("its weapon trail is copied, and still follows the old swing"))
            .map(|what| format!("{}: {what}", action.name)),
    );
    if file.tracks.len() != old.tracks.len() {
        file.rename()?;
    }
    Ok(Some(file))
}

/// Says what is lost by it, if anything is.
pub fn retime(file: &mut ClipFile, length: Secs) -> Result<Option<&'static str>> {
    let lost = file.trails.take_if(|_| file.length != length.0);
    file.set_length(length)?;
    Ok(lost.map(
        |_| "its weapon trail is timed in seconds and cannot be worked out again, so it is dropped",
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_only_the_corners_of_a_curve() {
        let keys =
            Vec::from_iter((0..=20).map(|step| (step as f32 / 20.0, Vec3::X * step.min(8) as f32)));
        assert_eq!(Vec::from_iter(thinned(&keys).iter().map(|key| key.0)), [0.0, 0.4, 1.0]);
        assert_eq!(thinned(&keys[8..]).len(), 1);
    }
}
