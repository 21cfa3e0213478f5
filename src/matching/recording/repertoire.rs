//! Which other clips a part might be playing in one move.

use super::detail::{self, Detail};
use super::easel::Easel;
use super::line::Line;
use super::table::{Grain, Look, Scored, Table};
use super::votes::{self, LEAST_VOTES, Votes};
use crate::formats::prs::Clip;
use crate::sources::Loaded;
use crate::units::{Fraction, Secs};
use rayon::prelude::*;
use std::ops::Range;

/// So many other clips than the machine's are timed, of those that gain this share of what the best does.
const MOST_RIVALS: usize = 3;
const NEARLY: f32 = 0.85;
/// At some speed many clips pass the right places, so what one gains there is worth only this share.
const AT_ANOTHER_SPEED: f32 = 0.75;
/// Masks are tried on one frame in so many.
const MASK_STRIDE: usize = 6;
/// The shares of a clip at which others are held against it. The middle rules out the most.
const SPOT_CHECKS: [f32; 7] = [0.5, 0.25, 0.75, 0.1, 0.9, 0.38, 0.62];

pub struct Repertoire<'a> {
    pub easel: &'a Easel<'a>,
    pub looks: &'a [Look],
    /// When a clip may start.
    pub starts: &'a Range<Secs>,
    /// Those that move the part.
    pub clips: &'a [Loaded<Clip>],
    /// How the screen that is left has it.
    pub at_rest: &'a Detail,
}

impl<'a> Repertoire<'a> {
    /// The likeliest, but for `own`. `unmoved` is the part with no clip, by frame.
    pub fn rivals(&self, own: Option<&Loaded<Clip>>, unmoved: &[Scored]) -> Vec<&'a Loaded<Clip>> {
        let standing: f32 =
            unmoved.iter().zip(self.looks).map(|(it, look)| it.score - look.before.score).sum();
        let gain_of = |clip| {
            let table = Table::new(self.easel, clip, self.looks, Grain::ROUGH);
            let line = table.line(self.starts);
            let votes = Votes::between(self.looks, &table.along(line), unmoved);
            let worth = if line.has_another_speed() { AT_ANOTHER_SPEED } else { 1.0 };
            (votes.frames[0] >= LEAST_VOTES).then(|| (clip, worth * (table.total(line) - standing)))
        };
        let mut gains: Vec<_> = self.clips.par_iter().with_max_len(1).filter_map(gain_of).collect();
        gains.sort_by(|a, b| b.1.total_cmp(&a.1));
        let enough = NEARLY * gains.first().map_or(0.0, |best| best.1);
        let good = gains.into_iter().filter(|(clip, gain)| *gain >= enough && Some(*clip) != own);
        good.map(|(clip, _)| clip).take(MOST_RIVALS).collect()
    }

    /// A clip as a line has it in one frame, without some of the easel's draws.
    fn in_look(&self, clip: &Loaded<Clip>, line: Line, look: &Look, masked: &[usize]) -> Scored {
        let pose = (Some(clip.clone()), line.in_clip(look.at).fraction_of(clip.length));
        let draws = self.easel.draws_in(self.easel.posed(&pose).into()).into_iter().enumerate();
        let draws = draws.filter(|(index, _)| !masked.contains(index)).map(|(_, draw)| draw);
        let picture = self.easel.picture_of(&Vec::from_iter(draws));
        Scored { score: look.frame.score(&picture), picture: picture.into() }
    }

    /// Whether another clip, played at the same time, wins the first frame that tells it from `own`.
    /// Two clips may differ only in a label. Most lose the very first, so this is far quicker than ranking them.
    pub fn has_a_better(&self, own: &Loaded<Clip>, line: Line) -> bool {
        let frames = SPOT_CHECKS.iter().filter_map(|share| {
            let at = line.start + Secs(share * own.length.0 / line.speed);
            let look = self.looks.get(self.looks.partition_point(|look| look.at < at))?;
            Some((look, self.in_look(own, line, look, &[])))
        });
        let frames: Vec<_> = frames.collect();
        let is_better = |clip: &Loaded<Clip>| {
            let lead = frames.iter().find_map(|(look, own)| {
                votes::lead_in(look, &self.in_look(clip, line, look, &[]), own)
            });
            lead.is_some_and(|lead| lead > 0.0)
        };
        self.clips.par_iter().filter(|clip| *clip != own).any(is_better)
    }

    /// If a clip starts with a jump: those that lead to the same pose without.
    fn smoother_ways(&self, clip: &Loaded<Clip>) -> Vec<&'a Loaded<Clip>> {
        let at = |clip: &Loaded<Clip>, at| self.easel.picture(Some(&(Some(clip.clone()), at)));
        let is_like = |a: &Detail, b: &Detail| !detail::could_tell(a.distance(b));
        let is_smooth = |clip| is_like(&at(clip, Fraction::START), self.at_rest);
        if is_smooth(clip) {
            return Vec::new();
        }
        let end = at(clip, Fraction::END);
        let ends_alike = |other| is_like(&at(other, Fraction::END), &end);
        self.clips.iter().filter(|other| is_smooth(other) && ends_alike(other)).collect()
    }

    /// By frame: a clip along a line, less each draw that the film is better off without.
    fn at_its_best_masked(&self, clip: &Loaded<Clip>, line: Line) -> Vec<Scored> {
        let is_during = |look: &&Look| (Secs::ZERO..clip.length).contains(&line.in_clip(look.at));
        let some: Vec<_> = self.looks.iter().filter(is_during).step_by(MASK_STRIDE).collect();
        let total = |masked: &[usize]| {
            some.iter().map(|look| self.in_look(clip, line, look, masked).score).sum::<f32>()
        };
        let (whole, draws) = (total(&[]), 0..self.easel.draw_count());
        let masked: Vec<_> = draws.into_par_iter().filter(|&it| total(&[it]) > whole).collect();
        let of_look = |look: &Look| {
            let rest = if look.at < line.start { &look.before } else { &look.after };
            let own = self.in_look(clip, line, look, &masked);
            let may_rest = look.is_settled || !is_during(&look);
            if may_rest && rest.score > own.score { rest.clone() } else { own }
        };
        self.looks.par_iter().map(of_look).collect()
    }

    /// The smoother clips that the game may be playing, if it masks whatever tells them from one that
    /// was seen. `shown` is that one by frame.
    pub fn masked_doubles(
        &self,
        clip: &Loaded<Clip>,
        line: Line,
        shown: &[Scored],
    ) -> Vec<Loaded<Clip>> {
        let is_as_good = |other: &&Loaded<Clip>| {
            let votes = Votes::between(self.looks, shown, &self.at_its_best_masked(other, line));
            !votes.carry() || !votes.are_one_sided()
        };
        self.smoother_ways(clip).into_iter().filter(is_as_good).cloned().collect()
    }
}
