//! When one bone moves in one clip, and how far, as numbers and in words.

use super::Pose;
use super::motion::{STILL_DEGREES, STILL_UNITS, degrees_between, moves, tracks_of};
use crate::formats::asp::Mesh;
use crate::formats::prs::{Clip, Track};
use crate::units::{Fraction, Secs};
use glam::{Quat, Vec3};

/// A shorter pause, as a share of the clip, does not split a movement in two.
const LEAST_PAUSE: f32 = 0.04;
/// A movement goes one way if it ends this near to all the way that it went.
const ONE_WAY: f32 = 0.98;
/// It is along an axis if this much of it is.
const ALONG: f32 = 0.95;
const MOST_SPANS_TOLD: usize = 3;

/// Turning, in degrees, or sliding, in units. Either is relative to the bone's parent.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Travel {
    /// There and back both count.
    pub total: f32,
    /// From the start to the farthest point, in the mesh's axes. A turn is its axis times its angle.
    pub farthest: Vec3,
    pub spans: Vec<[Fraction; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Movement {
    pub turn: Travel,
    pub slide: Travel,
    /// The nearest bone above it that moves.
    pub carrier: Option<String>,
}

impl Travel {
    fn of<T: Copy>(keys: &[(Fraction, T)], least: f32, step: impl Fn(T, T) -> Vec3) -> Self {
        let mut travel = Self::default();
        let mut so_far = Vec3::ZERO;
        for &[(from, before), (to, after)] in keys.array_windows() {
            let step = step(before, after);
            so_far += step;
            travel.total += step.length();
            if so_far.length() > travel.farthest.length() {
                travel.farthest = so_far;
            }
            match travel.spans.last_mut() {
                _ if step.length() <= least => {}
                Some(span) if from.get() - span[1].get() < LEAST_PAUSE => span[1] = to,
                _ => travel.spans.push([from, to]),
            }
        }
        if travel.spans.is_empty() { Self::default() } else { travel }
    }

    pub fn is_still(&self) -> bool {
        self.spans.is_empty()
    }

    fn is_one_way(&self) -> bool {
        self.farthest.length() >= ONE_WAY * self.total
    }

    /// Its letter and its sign.
    fn axis(&self) -> Option<(char, bool)> {
        let way = self.farthest.normalize_or_zero().to_array();
        let (letter, share) = "XYZ".chars().zip(way).find(|(_, share)| share.abs() >= ALONG)?;
        Some((letter, share > 0.0))
    }

    fn when(&self, length: Secs) -> String {
        let span = |[from, to]: [Fraction; 2]| {
            format!("from {:.2} to {:.2} s", from.of(length).0, to.of(length).0)
        };
        match &self.spans[..] {
            [first, .., last] if self.spans.len() > MOST_SPANS_TOLD => {
                format!("on and off {}", span([first[0], last[1]]))
            }
            spans => Vec::from_iter(spans.iter().copied().map(span)).join(" and "),
        }
    }
}

fn degrees(angle: f32) -> String {
    format!("{}°", crate::units::rounded(angle, 1))
}

impl Movement {
    /// `parent` is how the bone's parent is turned at the clip's start.
    pub fn of_track(track: &Track, parent: Quat) -> Self {
        let turn = |before: Quat, after: Quat| {
            let turn = after * before.conjugate();
            parent
                * (turn.xyz() * turn.w.signum()).normalize_or_zero()
                * degrees_between(before, after)
        };
        Self {
            turn: Travel::of(&track.rotations, STILL_DEGREES, turn),
            slide: Travel::of(&track.positions, STILL_UNITS, |before, after| {
                parent * (after - before)
            }),
            carrier: None,
        }
    }

    pub fn of(mesh: &Mesh, clip: &Clip, bone: usize) -> Self {
        let tracks = tracks_of(mesh, clip);
        let parent = mesh.bones[bone].parent;
        let turned = parent
            .map(|parent| Pose::new(mesh, Some(clip), Fraction::START).world[parent].rotation);
        let mut above = std::iter::successors(parent, |&bone| mesh.bones[bone].parent);
        let carrier = above.find(|&bone| tracks[bone].is_some_and(moves));
        let own = tracks[bone].map(|track| Self::of_track(track, turned.unwrap_or_default()));
        Self {
            carrier: carrier.map(|bone| mesh.bones[bone].name.clone()),
            ..own.unwrap_or_default()
        }
    }

    /// Of its own accord.
    pub fn moves(&self) -> bool {
        !(self.turn.is_still() && self.slide.is_still())
    }

    /// For a column: "720°", "0.52 units", "carried" or "still".
    pub fn briefly(&self) -> String {
        let (turn, slide) = (self.turn.farthest.length(), self.slide.farthest.length());
        match (self.turn.is_still(), self.slide.is_still()) {
            (false, true) => degrees(turn),
            (true, false) => format!("{slide:.2} units"),
            (false, false) => format!("{turn:.0}°, {slide:.2}"),
            (true, true) => if self.carrier.is_some() { "carried" } else { "still" }.into(),
        }
    }

    fn turn_words(&self) -> String {
        let Self { turn, .. } = self;
        let far = degrees(turn.farthest.length());
        match (turn.is_one_way(), turn.axis()) {
            (true, Some(('Z', is_positive))) => format!(
                "turns {far} {}clockwise, seen from the front,",
                if is_positive { "anti" } else { "" }
            ),
            (true, Some((axis, is_positive))) => {
                format!("turns {far} about {}{axis}", if is_positive { '+' } else { '-' })
            }
            (true, None) => format!("turns {far}"),
            (false, axis) => {
                let about = axis.map(|(axis, _)| format!(" about {axis}")).unwrap_or_default();
                format!("swings up to {far}{about} ({} to and fro)", degrees(turn.total))
            }
        }
    }

    fn slide_words(&self) -> String {
        let Self { slide, .. } = self;
        let along = slide.axis().map(|(axis, is_positive)| {
            format!(" along {}{axis}", if is_positive { '+' } else { '-' })
        });
        let (far, along) = (slide.farthest.length(), along.unwrap_or_default());
        if slide.is_one_way() {
            format!("slides {far:.3} units{along}")
        } else {
            format!("slides up to {far:.3} units{along} ({:.3} to and fro)", slide.total)
        }
    }

    /// What follows the bone's name, such as "turns 90° about +X from 0.50 to 1.00 s".
    pub fn words(&self, length: Secs) -> String {
        let parts = [(&self.turn, self.turn_words()), (&self.slide, self.slide_words())];
        let own = parts.into_iter().filter(|(travel, _)| !travel.is_still());
        let own =
            Vec::from_iter(own.map(|(travel, words)| format!("{words} {}", travel.when(length))))
                .join(", and ");
        match (self.moves(), &self.carrier) {
            (true, None) => own,
            (true, Some(carrier)) => format!("{own}, while {carrier} carries it"),
            (false, Some(carrier)) => {
                format!("has no motion of its own, and is carried by {carrier}")
            }
            (false, None) => "stands still".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turning(degrees: &[(f32, f32)]) -> Track {
        let key = |&(at, angle): &(f32, f32)| {
            (Fraction::new(at), Quat::from_rotation_z(angle.to_radians()))
        };
        Track { rotations: degrees.iter().map(key).collect(), ..Track::default() }
    }

    fn words(track: &Track, parent: Quat) -> String {
        Movement::of_track(track, parent).words(Secs(2.0))
    }

    #[test]
    fn a_gear_that_goes_round_more_than_once_is_counted_in_full_and_in_the_meshs_axes() {
        let gear = turning(&[
            (0.0, 0.0),
            (0.25, 0.0),
            (0.4, -150.0),
            (0.6, -300.0),
            (0.75, -450.0),
            (1.0, -450.0),
        ]);
        assert_eq!(
            words(&gear, Quat::IDENTITY),
            "turns 450° clockwise, seen from the front, from 0.50 to 1.50 s"
        );
        assert_eq!(
            words(&gear, Quat::from_rotation_y(90f32.to_radians())),
            "turns 450° about -X from 0.50 to 1.50 s"
        );
    }

    #[test]
    fn a_swing_that_ends_where_it_began_is_not_still() {
        let mut lever = turning(&[(0.0, 0.0), (0.25, 30.0), (0.75, 30.0), (1.0, 0.0)]);
        lever.positions = vec![(Fraction::START, Vec3::ZERO), (Fraction::END, Vec3::Y)];
        assert_eq!(
            words(&lever, Quat::IDENTITY),
            "swings up to 30° about Z (60° to and fro) from 0.00 to 0.50 s and from 1.50 to 2.00 s, and slides 1.000 units along +Y from 0.00 to 2.00 s"
        );
        assert_eq!(words(&turning(&[(0.0, 5.0), (1.0, 5.0)]), Quat::IDENTITY), "stands still");
    }
}
