//! Which of two accounts of a part the frames speak for.

use super::detail;
use super::table::{Look, Scored};

/// One account beats another if so many frames tell for it, and by so many times as much as the others do against it.
pub const LEAST_VOTES: usize = 4;
const MAJORITY: f32 = 3.0;
/// To be proposed, another clip needs so many frames for each that tells against it, or so many times their lead.
const ONE_SIDED: (usize, f32) = (5, 10.0);

/// How much better one picture explains a frame than another does, if the frame tells them apart.
pub fn lead_in(look: &Look, a: &Scored, b: &Scored) -> Option<f32> {
    let lead = a.score - b.score;
    detail::tells(lead.abs(), look.frame.distance(&a.picture, &b.picture)).then_some(lead)
}

/// What speaks for one account over another, and what against.
#[derive(Default)]
pub struct Votes {
    pub frames: [usize; 2],
    leads: [f32; 2],
}

impl Votes {
    pub fn between(looks: &[Look], a: &[Scored], b: &[Scored]) -> Self {
        let mut votes = Self::default();
        for ((a, b), look) in a.iter().zip(b).zip(looks) {
            if let Some(lead) = lead_in(look, a, b) {
                votes.frames[usize::from(lead < 0.0)] += 1;
                votes.leads[usize::from(lead < 0.0)] += lead.abs();
            }
        }
        votes
    }

    pub fn carry(&self) -> bool {
        self.frames[0] >= LEAST_VOTES && self.leads[0] >= MAJORITY * self.leads[1]
    }

    pub fn are_one_sided(&self) -> bool {
        self.frames[0] >= ONE_SIDED.0 * self.frames[1]
            || self.leads[0] >= ONE_SIDED.1 * self.leads[1]
    }

    pub fn are_a_tie(&self) -> bool {
        self.frames.iter().all(|&count| count < LEAST_VOTES)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_faint_frames_against_do_not_outweigh_many_plain_ones() {
        let is_one_sided = |(frames, leads)| Votes { frames, leads }.are_one_sided();
        let votes = [([20, 4], [9.0, 3.0]), ([20, 6], [30.0, 2.0]), ([20, 6], [9.0, 3.0])];
        assert_eq!(votes.map(is_one_sided), [true, true, false]);
    }
}
