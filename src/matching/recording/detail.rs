//! Pictures reduced to their fine detail, in a form that is quick to hold against each other.

use crate::matching::fit::Plane;

const RADIUS: usize = 3;
/// Stored steps to one of [`Plane::detail`], whose values have a spread of about 1.
const STEPS: f32 = 32.0;

/// Two pictures are told apart if a frame prefers one by so many times the root of their distance,
/// which is about twice what an unrelated frame would by chance.
const BEYOND_CHANCE: f32 = 3.0;
/// And by this share of what a perfect frame would. Other parts may cover the rest.
const LEAST_SHARE: f32 = 0.15;
/// A frame has about this share of the detail that we paint; noise and blur take the rest.
const KEPT_IN_A_FILM: f32 = 0.7;

/// Frames this near are the same but for noise. It is a tenth of the least that could be told.
const SAME_FRAME: f32 = 30.0;

pub struct Detail {
    values: Vec<i16>,
    energy: f32,
}

fn dot(a: &[i16], b: &[i16]) -> f32 {
    // Chunks keep the sums within 32 bits, in which the processor takes eight products at once.
    let of_chunk = |(a, b): (&[i16], &[i16])| {
        let products = a.iter().zip(b).map(|(&a, &b)| i32::from(a).wrapping_mul(b.into()));
        products.fold(0, i32::wrapping_add) as f32
    };
    a.chunks(1 << 16).zip(b.chunks(1 << 16)).map(of_chunk).sum::<f32>() / (STEPS * STEPS)
}

impl Detail {
    pub fn of(greys: &Plane) -> Self {
        let stored = |value: f32| (value * STEPS).clamp(-127.0, 127.0) as i16;
        let values: Vec<_> = greys.detail(RADIUS).values.into_iter().map(stored).collect();
        Self { energy: dot(&values, &values), values }
    }

    /// One less their correlation: 0 if they are equal, and about 1 if they are unrelated.
    pub fn unlikeness(&self, other: &Self) -> f32 {
        1.0 - dot(&self.values, &other.values) / (self.energy * other.energy).sqrt().max(1e-3)
    }

    /// How well this picture explains a frame. Only differences between pictures mean anything.
    pub fn score_in(&self, frame: &Self) -> f32 {
        dot(&self.values, &frame.values) - KEPT_IN_A_FILM * self.energy / 2.0
    }

    pub fn is_a_repeat_of(&self, other: &Self) -> bool {
        self.distance(other) < SAME_FRAME
    }

    /// The sum of the squares of their differences.
    pub fn distance(&self, other: &Self) -> f32 {
        (self.energy + other.energy - 2.0 * dot(&self.values, &other.values)).max(0.0)
    }
}

/// A lead that no unrelated frame gives one of two pictures, this far apart.
pub fn beyond_chance(distance: f32) -> f32 {
    BEYOND_CHANCE * distance.sqrt()
}

/// Whether a frame that scores one picture so much above another, this far from it, shows the first.
pub fn tells(lead: f32, distance: f32) -> bool {
    lead > beyond_chance(distance) && lead > LEAST_SHARE * distance / 2.0
}

/// Whether a frame that showed either of two pictures, this far apart, could tell them apart.
pub fn could_tell(distance: f32) -> bool {
    tells(KEPT_IN_A_FILM * distance / 4.0, distance)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::Dice;

    fn noise(seed: u64, gain: f32) -> Detail {
        let mut dice = Dice(seed);
        Detail::of(&Plane {
            width: 40,
            values: (0..1600).map(|_| gain * dice.between(0.0, 200.0)).collect(),
        })
    }

    #[test]
    fn a_darker_frame_tells_its_own_picture_and_an_unrelated_one_seldom_does() {
        let [a, b] = [1, 2].map(|seed| noise(seed, 1.0));
        let prefers_a =
            |frame: &Detail| tells(a.score_in(frame) - b.score_in(frame), a.distance(&b));
        assert!(prefers_a(&noise(1, 0.3)) && could_tell(a.distance(&b)));
        assert!((3..103).filter(|&seed| prefers_a(&noise(seed, 1.0))).count() <= 5);
    }
}
