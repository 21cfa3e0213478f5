//! The moments of a clip at which a part is painted.
//!
//! A picture is like a frame only within a pixel or two, and a panel that falls covers several in a
//! hundredth of a second. Between even moments it would be like nothing, or like its own next plank.
//! So the moments crowd where the part hurries.

use super::detail::Detail;
use crate::units::Secs;
use std::ops::Range;
use std::sync::Arc;

/// No frame's time is known more closely, and a clip that jumps has no poses in between.
const LEAST_GAP: Secs = Secs(0.005);

/// From one moment to the next there is at most so long, and a corner goes at most so many pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Spacing {
    gap: Secs,
    pixels: f32,
    /// The most even steps that a clip is cut into, however long it is.
    steps: usize,
}

impl Spacing {
    pub const WIDE: Self = Self { gap: Secs(0.14), pixels: 4.0, steps: 40 };
    pub const CLOSE: Self = Self { gap: Secs(0.04), pixels: 1.3, steps: 160 };

    /// Even moments, both ends included.
    pub fn even(self, length: Secs) -> Vec<Secs> {
        let steps = ((length.0 / self.gap.0).ceil() as usize).clamp(1, self.steps);
        (0..=steps).map(|step| Secs(length.0 * step as f32 / steps as f32)).collect()
    }

    /// The moments after `from`, up to `to`, where the part goes so many pixels between the two.
    pub fn between(self, [from, to]: [Secs; 2], pixels: f32) -> impl Iterator<Item = Secs> {
        let most = (self.gap.0.min((to - from).0) / LEAST_GAP.0).max(1.0);
        let steps = (pixels / self.pixels).clamp(1.0, most).round();
        (1..=steps as usize).map(move |step| from + Secs((to - from).0 * step as f32 / steps))
    }
}

/// A part's pictures, from the start of a clip to its end.
pub struct Sweep {
    pub times: Vec<Secs>,
    /// While the part stands, its moments share one.
    pub pictures: Vec<Arc<Detail>>,
}

impl Sweep {
    pub fn nearest(&self, time: Secs) -> usize {
        let next = self.times.partition_point(|&own| own < time).min(self.times.len() - 1);
        let last = next.saturating_sub(1);
        if time - self.times[last] < self.times[next] - time { last } else { next }
    }

    /// The moments that are nearest to any time within `reach` of this one.
    pub fn near(&self, time: Secs, reach: Secs) -> Range<usize> {
        self.nearest(time - reach)..self.nearest(time + reach) + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moments_crowd_where_a_part_hurries_but_not_where_it_jumps() {
        let count = |pixels| Spacing::CLOSE.between([Secs(1.0), Secs(1.04)], pixels).count();
        assert_eq!([0.0, 5.2, 500.0].map(count), [1, 4, 8]);
        assert_eq!([1.0, 600.0].map(|length| Spacing::CLOSE.even(Secs(length)).len()), [26, 161]);
    }

    #[test]
    fn some_moment_is_near_any_time() {
        let sweep =
            Sweep { times: [0.0, 0.5, 0.51, 0.52, 1.0].map(Secs).into(), pictures: Vec::new() };
        let near = |time| sweep.near(Secs(time), Secs(0.012));
        assert_eq!([-3.0, 0.3, 0.51, 9.0].map(near), [0..1, 1..2, 1..4, 4..5]);
    }
}
