//! The search's one objective: what a step mends, less a price for having assumed it.

use crate::matching::judge::change::{Change, Kind};

/// So many times the fewest cells that are evidence of anything, and a share of what the step mends.
/// The share lets a likelier step win although a dearer one fits the noise a little better.
#[derive(Clone, Copy, Default)]
pub struct Price {
    times_least: f32,
    share: f32,
}

impl Price {
    const CIRCUMSTANCE: Self = Self { times_least: 1.0, share: 0.0 };
    /// Also a motion's, so that one at the end of a clip cannot undercut the pose.
    const EDIT: Self = Self { times_least: 2.0, share: 0.06 };
    /// A shift has room to fit almost any small motion.
    const PLACE: Self = Self { times_least: 2.0, share: 0.12 };
    /// A switch for the whole menu, or figures that no author would write.
    pub const DEAREST: Self = Self { times_least: 3.5, share: 0.17 };

    pub fn of(change: &Change) -> Self {
        match change {
            Change::Depth(_) => Self::DEAREST,
            Change::Place { place, .. }
                if [place.right, place.down, place.scale].iter().any(|it| it.fract() != 0.0) =>
            {
                Self::DEAREST
            }
            Change::Place { .. } => Self::PLACE,
            Change::Motion { .. } => Self::EDIT,
            _ if change.kind() == Kind::Circumstance => Self::CIRCUMSTANCE,
            _ => Self::EDIT,
        }
    }

    /// Of two steps that mend one area together.
    pub fn and(self, other: Self) -> Self {
        Self {
            times_least: self.times_least + other.times_least,
            share: self.share.max(other.share),
        }
    }

    /// Of a gain in cells, once this is paid.
    pub fn worth(self, gain: f32, least: f32) -> f32 {
        gain * (1.0 - self.share) - self.times_least * least
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::place::PartPlace;

    #[test]
    fn of_steps_that_mend_about_as_much_the_likeliest_is_worth_most() {
        let lower = |down| {
            let place = PartPlace { down, ..PartPlace::default() };
            Price::of(&Change::Place { part: "a".parse().unwrap(), place })
        };
        let hover = Price::of(&Change::Mouse(Default::default()));
        let depth = Price::of(&Change::Depth(true));
        assert!(hover.worth(950.0, 8.0) > lower(3.0).worth(1000.0, 8.0));
        assert!(hover.worth(850.0, 8.0) < lower(3.0).worth(1000.0, 8.0));
        assert!(
            lower(3.0).worth(950.0, 8.0)
                > lower(2.5).worth(1000.0, 8.0).max(depth.worth(1000.0, 8.0))
        );
        assert!(lower(3.0).worth(1000.0, 8.0) > lower(3.0).and(lower(1.0)).worth(1010.0, 8.0));
    }
}
