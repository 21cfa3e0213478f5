//! A fault of the whole picture: a flip, swapped channels, a shift, a scale or a gamma.

use crate::formats::picture::Picture;
use crate::matching::arithmetic::LeastSquares;
use crate::units::rounded;
use glam::{Vec2, Vec3, Vec4};

/// An explanation must leave at most this share of the difference. Resampling blurs a still, so
/// even the true shift leaves about half.
const MOST_LEFT: f32 = 0.75;
/// And it must do so in this many quarters of the picture, which one wrong draw hardly reaches.
const LEAST_QUARTERS: usize = 3;
/// A quarter that differs by fewer levels than this on average has nothing to explain.
const LEAST_DIFFERENCE: f32 = 0.5;
/// The search for a shift starts on pictures that are halved this often, to reach some 15 pixels.
const HALVINGS: usize = 3;
const STEPS: usize = 4;
/// Smaller differences are left unsaid: in pixels, and as shares.
const LEAST_SHIFT: f32 = 0.15;
const LEAST_SCALE: f32 = 0.001;
const LEAST_GAMMA: f32 = 0.03;

/// Brightness, from 0 to 255.
#[derive(Clone)]
struct Greys {
    size: [usize; 2],
    levels: Vec<f32>,
}

/// What the engine has done to the picture: a shift in pixels, and a growth about its middle.
#[derive(Clone, Copy, Default)]
struct Warp {
    shift: Vec2,
    growth: f32,
}

impl Greys {
    fn from_fn(size: [usize; 2], level: impl Fn(usize, usize) -> f32) -> Self {
        Self {
            size,
            levels: (0..size[0] * size[1])
                .map(|index| level(index % size[0], index / size[0]))
                .collect(),
        }
    }

    fn of(picture: &Picture, weights: Vec3) -> Self {
        let grey = |&[red, green, blue, _]: &[u8; 4]| {
            weights.dot(Vec3::new(red.into(), green.into(), blue.into()))
        };
        Self {
            size: picture.size().map(|side| side as usize),
            levels: picture.pixels.iter().map(grey).collect(),
        }
    }

    fn at(&self, x: usize, y: usize) -> f32 {
        self.levels[y.min(self.size[1] - 1) * self.size[0] + x.min(self.size[0] - 1)]
    }

    /// From the middle of the picture.
    fn place_of(&self, x: usize, y: usize) -> Vec2 {
        Vec2::new(x as f32, y as f32)
            - Vec2::new(self.size[0] as f32 - 1.0, self.size[1] as f32 - 1.0) / 2.0
    }

    fn halved(&self) -> Self {
        let pair = |x, y| self.at(2 * x, y) + self.at(2 * x + 1, y);
        Self::from_fn(self.size.map(|side| side.div_ceil(2)), |x, y| {
            (pair(x, 2 * y) + pair(x, 2 * y + 1)) / 4.0
        })
    }

    fn warped(&self, warp: Warp) -> Self {
        Self::from_fn(self.size, |x, y| {
            let from = ((self.place_of(x, y) - warp.shift) / (1.0 + warp.growth)
                - self.place_of(0, 0))
            .max(Vec2::ZERO);
            let from = from.min(-2.0 * self.place_of(0, 0));
            let (x, y) = (from.x as usize, from.y as usize);
            let row = |y| self.at(x, y) + (self.at(x + 1, y) - self.at(x, y)) * from.x.fract();
            row(y) + (row(y + 1) - row(y)) * from.y.fract()
        })
    }

    /// The mean difference in each quarter.
    fn differences(&self, other: &Self) -> [f32; 4] {
        let [width, height] = self.size;
        let mut sums = [0.0; 4];
        for (index, (a, b)) in self.levels.iter().zip(&other.levels).enumerate() {
            sums[2 * (2 * (index / width) / height) + 2 * (index % width) / width] += (a - b).abs();
        }
        sums.map(|sum| 4.0 * sum / self.levels.len() as f32)
    }
}

/// By Gauss-Newton steps on the gradients, coarse to fine.
fn find_warp(ours: &Greys, theirs: &Greys, halvings: usize) -> Warp {
    let mut warp = Warp::default();
    if halvings > 0 {
        warp = find_warp(&ours.halved(), &theirs.halved(), halvings - 1);
        warp.shift *= 2.0;
    }
    for _ in 0..STEPS {
        let moved = ours.warped(warp);
        let mut squares = LeastSquares::damped(Vec4::W);
        for y in (1..ours.size[1]).step_by(2) {
            for x in 1..ours.size[0] {
                let slope = Vec2::new(
                    moved.at(x + 1, y) - moved.at(x - 1, y),
                    moved.at(x, y + 1) - moved.at(x, y - 1),
                ) / 2.0;
                let effect = -slope.extend(slope.dot(moved.place_of(x, y)));
                squares.add(effect.extend(0.0), theirs.at(x, y) - moved.at(x, y), 1.0);
            }
        }
        if let Some(step) = squares.solve() {
            warp = Warp {
                shift: warp.shift + Vec2::new(step.x, step.y),
                growth: (warp.growth + step.z).clamp(-0.5, 1.0),
            };
        }
    }
    warp
}

fn warp_words(warp: Warp) -> String {
    let phrase = |(amount, least, more, less): (f32, f32, &str, &str)| {
        (amount.abs() >= least).then(|| {
            format!("{}{}", rounded(amount.abs(), 1), if amount > 0.0 { more } else { less })
        })
    };
    let amounts = [
        (warp.shift.x, LEAST_SHIFT, " px to the right", " px to the left"),
        (warp.shift.y, LEAST_SHIFT, " px lower", " px higher"),
        (warp.growth * 100.0, LEAST_SCALE * 100.0, "% larger", "% smaller"),
    ];
    let phrases: Vec<_> = amounts.into_iter().filter_map(phrase).collect();
    let is_shifted = warp.shift.abs().max_element() >= LEAST_SHIFT;
    if is_shifted { format!("shifted: {}", phrases.join(" and ")) } else { phrases.concat() }
}

/// The median exponent that takes our middling levels to theirs.
fn find_gamma(ours: &Greys, theirs: &Greys) -> Option<f32> {
    let is_middling = |level: &f32| (8.0..200.0).contains(level);
    let pairs = ours
        .levels
        .iter()
        .zip(&theirs.levels)
        .step_by(7)
        .filter(|(a, b)| is_middling(a) && is_middling(b));
    let mut gammas: Vec<_> = pairs.map(|(a, b)| (b / 255.0).ln() / (a / 255.0).ln()).collect();
    gammas.sort_by(f32::total_cmp);
    gammas.get(gammas.len() / 2).copied().filter(|gamma| (gamma - 1.0).abs() >= LEAST_GAMMA)
}

/// Takes `explained` for `ours` if that accounts for the difference all over the picture.
fn take_if_better(ours: &mut Greys, explained: Greys, theirs: &Greys) -> bool {
    let quarters = ours.differences(theirs).into_iter().zip(explained.differences(theirs));
    let mended = quarters
        .filter(|&(before, after)| before >= LEAST_DIFFERENCE && after <= MOST_LEFT * before);
    let is_better = mended.count() >= LEAST_QUARTERS;
    if is_better {
        *ours = explained;
    }
    is_better
}

/// Such as "the whole picture is upside down". They are of one size.
pub fn diagnose(still: &Picture, picture: &Picture) -> Option<String> {
    let weights = Vec3::new(0.4, 0.5, 0.1);
    let theirs = &Greys::of(picture, weights);
    let mut ours = Greys::of(still, weights);
    let [width, height] = ours.size;
    let mut faults = Vec::new();

    let flipped = Greys::from_fn(ours.size, |x, y| ours.at(x, height - 1 - y));
    if take_if_better(&mut ours, flipped, theirs) {
        faults.push("upside down".into());
    }
    let mirrored = Greys::from_fn(ours.size, |x, y| ours.at(width - 1 - x, y));
    if take_if_better(&mut ours, mirrored, theirs) {
        faults.push("mirrored".into());
    }

    // Each of these can imitate another a little, so only the best is named.
    let mut tries = Vec::new();
    if faults.is_empty() {
        tries.push((
            "drawn with red and blue swapped".into(),
            Greys::of(still, Vec3::new(weights.z, weights.y, weights.x)),
        ));
    }
    if let Some(gamma) = find_gamma(&ours, theirs) {
        let curved = Greys::from_fn(ours.size, |x, y| 255.0 * (ours.at(x, y) / 255.0).powf(gamma));
        tries.push((
            format!("{} by a gamma of {gamma:.1}", if gamma > 1.0 { "darker" } else { "brighter" }),
            curved,
        ));
    }
    let warp = find_warp(&ours, theirs, HALVINGS);
    tries.push((warp_words(warp), ours.warped(warp)));
    let left = |explained: &Greys| explained.differences(theirs).iter().sum::<f32>();
    let best = tries
        .into_iter()
        .filter(|(words, _)| !words.is_empty())
        .min_by(|a, b| left(&a.1).total_cmp(&left(&b.1)));
    if let Some((words, explained)) = best
        && take_if_better(&mut ours, explained, theirs)
    {
        faults.push(words);
    }

    (!faults.is_empty()).then(|| format!("the whole picture is {}", faults.join(", and ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Blobs with no symmetry, seen through `look`, which says where each pixel's centre looks.
    fn scene(look: impl Fn(Vec2) -> Vec2, colour: impl Fn([f32; 3]) -> [f32; 3]) -> Picture {
        Picture::from_fn(240, 180, |x, y| {
            let at = look(Vec2::new(x as f32 - 119.5, y as f32 - 89.5));
            let wave = |pace: f32| {
                (at.x * pace + 1.0 + (at.y * 0.05).sin()).sin() * (at.y * pace * 0.7 + 0.6).sin()
            };
            let level = 0.45 + 0.2 * wave(0.06) + 0.2 * wave(0.37);
            let [red, green, blue] =
                colour([level, level * 0.7, level * 0.3]).map(|level| (level * 255.0) as u8);
            [red, green, blue, 255]
        })
    }

    #[test]
    fn each_fault_of_the_whole_picture_is_named_with_its_size() {
        let still = scene(|at| at, |colour| colour);
        let moved = |look: fn(Vec2) -> Vec2| scene(look, |colour| colour);
        for (picture, words) in [
            (moved(|at| at + 0.5), "shifted: 0.5 px to the left and 0.5 px higher"),
            (moved(|at| at - Vec2::new(0.0, 6.0)), "shifted: 6 px lower"),
            (moved(|at| at / 1.02), "2% larger"),
            (moved(|at| at * Vec2::new(1.0, -1.0)), "upside down"),
            (moved(|at| at * Vec2::new(-1.0, 1.0)), "mirrored"),
            (
                scene(|at| at, |[red, green, blue]| [blue, green, red]),
                "drawn with red and blue swapped",
            ),
            (
                scene(|at| at, |colour| colour.map(|level| level.powf(1.3))),
                "darker by a gamma of 1.3",
            ),
        ] {
            assert_eq!(diagnose(&still, &picture), Some(format!("the whole picture is {words}")));
        }
    }

    #[test]
    fn a_fault_of_half_the_picture_is_not_one_of_the_whole() {
        let still = scene(|at| at, |colour| colour);
        let half_moved = scene(|at| if at.x < 0.0 { at + 2.0 } else { at }, |colour| colour);
        assert_eq!(diagnose(&still, &half_moved), None);
    }
}
