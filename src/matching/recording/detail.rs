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

/// A frame shows another part where it is like that part's picture within so many pixels.
const NEIGHBOURHOOD: usize = 4;
/// And where that picture is this far from the bare walls', by pixel.
const UNLIKE_THE_WALLS: f32 = 0.2;

pub struct Detail {
    width: usize,
    values: Vec<i16>,
    energy: f32,
}

/// One frame of a film, less what is known to be another part.
pub struct Evidence {
    values: Vec<i16>,
    /// By pixel: all bits where it counts, and none where it does not. None if every pixel counts.
    mask: Option<Vec<i16>>,
}

/// `factors` takes one pixel of each. No picture here has enough pixels to overflow the sum.
fn sum_of_products<const N: usize>(
    pictures: [&[i16]; N],
    factors: impl Fn([i16; N]) -> [i16; 2],
) -> f32 {
    /// In runs of a known length, the processor takes eight products at once.
    const RUN: usize = 32;
    let product = |pixels| factors(pixels).map(i32::from).into_iter().fold(1, i32::wrapping_mul);
    let split = pictures.map(<[i16]>::as_chunks::<RUN>);
    let of_run = |index: usize| {
        let runs = split.map(|(runs, _)| &runs[index]);
        (0..RUN).map(|at| product(runs.map(|run| run[at]))).fold(0, i32::wrapping_add)
    };
    let rest = (0..split[0].1.len()).map(|at| product(split.map(|(_, rest)| rest[at])));
    (0..split[0].0.len()).map(of_run).chain(rest).fold(0, i32::wrapping_add) as f32
        / (STEPS * STEPS)
}

fn dot(a: &[i16], b: &[i16]) -> f32 {
    sum_of_products([a, b], |pixels| pixels)
}

impl Detail {
    pub fn of(greys: &Plane) -> Self {
        let stored = |value: f32| (value * STEPS).clamp(-127.0, 127.0) as i16;
        let values: Vec<_> = greys.detail(RADIUS).values.into_iter().map(stored).collect();
        Self { width: greys.width, energy: dot(&values, &values), values }
    }

    /// One less their correlation: 0 if they are equal, and about 1 if they are unrelated.
    pub fn unlikeness(&self, other: &Self) -> f32 {
        1.0 - dot(&self.values, &other.values) / (self.energy * other.energy).sqrt().max(1e-3)
    }

    /// By pixel, the mean of a term of both pictures around it.
    fn locally(&self, other: &Self, term: impl Fn(f32, f32) -> f32) -> Vec<f32> {
        let of_pixel = |(&a, &b): (&i16, &i16)| term(f32::from(a) / STEPS, f32::from(b) / STEPS);
        let values = self.values.iter().zip(&other.values).map(of_pixel).collect();
        Plane { width: self.width, values }.blurred(NEIGHBOURHOOD).values
    }

    pub fn is_a_repeat_of(&self, other: &Self) -> bool {
        self.distance(other) < SAME_FRAME
    }

    /// The sum of the squares of their differences.
    pub fn distance(&self, other: &Self) -> f32 {
        (self.energy + other.energy - 2.0 * dot(&self.values, &other.values)).max(0.0)
    }
}

impl Evidence {
    pub fn whole(frame: Detail) -> Self {
        Self { values: frame.values, mask: None }
    }

    /// Without the pixels that show `others`, which is a picture of the other parts over `walls`.
    /// The frame itself says which of two parts is on top, so a wrong pose of theirs takes nothing.
    pub fn beside(frame: Detail, others: &Detail, walls: &Detail) -> Self {
        let apart = others.locally(walls, |a, b| (a - b) * (a - b));
        let likeness = others.locally(&frame, |a, b| a * (b - KEPT_IN_A_FILM * a / 2.0));
        let counts = |(apart, likeness): (f32, f32)| apart < UNLIKE_THE_WALLS || likeness < 0.0;
        let mask: Vec<_> =
            apart.into_iter().zip(likeness).map(|it| -i16::from(counts(it))).collect();
        let values = frame.values.iter().zip(&mask).map(|(value, mask)| value & mask).collect();
        Self { values, mask: Some(mask) }
    }

    /// How well a picture explains it. Only differences between pictures mean anything.
    pub fn score(&self, picture: &Detail) -> f32 {
        let energy = self.mask.as_ref().map_or(picture.energy, |mask| {
            sum_of_products([&picture.values, mask], |[value, mask]| [value & mask, value])
        });
        dot(&picture.values, &self.values) - KEPT_IN_A_FILM * energy / 2.0
    }

    /// Between two pictures, in the pixels that count.
    pub fn distance(&self, a: &Detail, b: &Detail) -> f32 {
        match &self.mask {
            Some(mask) => sum_of_products([&a.values, &b.values, mask], |[a, b, mask]| {
                [a.wrapping_sub(b) & mask, a.wrapping_sub(b)]
            }),
            None => a.distance(b),
        }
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
        let prefers_a = |frame: Detail| {
            let frame = Evidence::whole(frame);
            tells(frame.score(&a) - frame.score(&b), a.distance(&b))
        };
        assert!(prefers_a(noise(1, 0.3)) && could_tell(a.distance(&b)));
        assert!((3..103).filter(|&seed| prefers_a(noise(seed, 1.0))).count() <= 5);
    }

    #[test]
    fn another_part_hides_only_where_the_frame_shows_it() {
        let [a, b, walls] = [1, 2, 3].map(|seed| noise(seed, 1.0));
        let share_left = |others| {
            let frame = Evidence::beside(noise(4, 0.5), &noise(others, 1.0), &walls);
            frame.distance(&a, &b) / a.distance(&b)
        };
        assert!(share_left(4) < 0.02 && share_left(5) > 0.85);
    }
}
