//! Which clip one part plays in one move, and when.

use super::detail::{self, Detail};
use super::easel::Easel;
use super::line::Timing;
use super::table::{Grain, Look, SPEEDS, Scored, Table};
use crate::formats::prs::Clip;
use crate::sources::Loaded;
use crate::units::{Fraction, Secs};
use rayon::prelude::*;
use std::ops::Range;

/// So many other clips than the machine's are timed, of those that gain this share of what the best does.
const MOST_RIVALS: usize = 3;
const NEARLY: f32 = 0.85;
/// One account beats another if so many frames tell for it, and by so many times as much as the others do against it.
const LEAST_VOTES: usize = 4;
const MAJORITY: f32 = 3.0;
/// To be proposed, another clip needs so many frames for each that tells against it.
const ONE_SIDED: usize = 5;
/// A speed that is this far from a clip's own is no error of measuring.
const OTHER_SPEED: f32 = 0.1;
/// So many sightings on one line time the machine's own clip, however many more there could be.
const MANY_SIGHTINGS: usize = 12;
/// A part's picture at rest has not changed in a frame that scores it within this share of its best.
const UNCHANGED: f32 = 0.015;
/// Shares of the frames that could show a clip, and do. Others may cover the part, so the machine's
/// own clip is believed on fewer than another is.
const PLAINLY_SEEN: f32 = 0.4;
const BARELY_SEEN: f32 = 0.2;

pub struct Timed {
    pub clip: Loaded<Clip>,
    pub timing: Timing,
    /// Other clips that the film cannot tell from it.
    pub ties: Vec<Loaded<Clip>>,
    /// If it is not the machine's: the frames that tell for it over that, and those against.
    pub votes: [usize; 2],
    /// It is seen well enough to change the machine by, and no other clip does better.
    pub is_plain: bool,
}

pub enum Seen {
    Plays(Timed),
    /// It does not play the machine's clip, nor any other.
    Stands,
    /// It stands as the machine has it, or too little of it is seen.
    Nothing,
}

/// One clip, at its best.
struct Account {
    clip: Loaded<Clip>,
    total: f32,
    shown: Vec<Scored>,
    /// The share of the frames that could show it, and do.
    seen: f32,
    /// The number of those that do not.
    missed: usize,
    timing: Option<Timing>,
}

impl Account {
    fn has_another_speed(&self) -> bool {
        self.timing.as_ref().is_some_and(|it| (it.line.speed - 1.0).abs() > OTHER_SPEED)
    }
}

/// What speaks for one account over another, and what against.
#[derive(Default)]
struct Votes {
    frames: [usize; 2],
    leads: [f32; 2],
}

impl Votes {
    fn between(a: &[Scored], b: &[Scored]) -> Self {
        let mut votes = Self::default();
        for (a, b) in a.iter().zip(b) {
            let lead = a.score - b.score;
            if detail::tells(lead.abs(), a.picture.distance(&b.picture)) {
                votes.frames[usize::from(lead < 0.0)] += 1;
                votes.leads[usize::from(lead < 0.0)] += lead.abs();
            }
        }
        votes
    }

    fn carry(&self) -> bool {
        self.frames[0] >= LEAST_VOTES && self.leads[0] >= MAJORITY * self.leads[1]
    }

    fn are_one_sided(&self) -> bool {
        self.frames[0] >= ONE_SIDED * self.frames[1]
    }

    fn are_a_tie(&self) -> bool {
        self.frames.iter().all(|&count| count < LEAST_VOTES)
    }
}

/// With no clip: the part as it was, and from the best frame on as the next screen has it.
fn standing(looks: &[Look]) -> Vec<Scored> {
    let mut best = (looks.len(), 0.0);
    let mut total = 0.0;
    for (index, look) in looks.iter().enumerate().rev() {
        total += look.after.score - look.before.score;
        if total > best.1 {
            best = (index, total);
        }
    }
    let shown = |(index, look): (usize, &Look)| {
        if index < best.0 { &look.before } else { &look.after }.clone()
    };
    looks.iter().enumerate().map(shown).collect()
}

/// The frames that do not show a standing part as well as the best does.
fn changed(unmoved: &[Scored]) -> usize {
    let best = unmoved.iter().map(|shown| shown.score).fold(0.0, f32::max);
    unmoved.iter().filter(|shown| shown.score < (1.0 - UNCHANGED) * best).count()
}

fn account(table: &Table, starts: &Range<Secs>) -> Account {
    let line = table.line(starts);
    let timing = Timing::of(table.sightings(line)).map(|timing| timing.meeting(line));
    // A line at the very limit only crosses the poses that the part rests in.
    let timing = timing.filter(|timing| SPEEDS.contains(&timing.line.speed));
    let (frames, chances) = (timing.as_ref().map_or(0, |it| it.frames), table.chances(line).max(1));
    Account {
        clip: table.clip.clone(),
        total: table.total(line),
        shown: table.along(line),
        seen: frames as f32 / chances as f32,
        missed: chances.saturating_sub(frames),
        timing,
    }
}

/// The likeliest of `clips`, but for `own`.
fn rivals<'a>(
    easel: &Easel,
    looks: &[Look],
    starts: &Range<Secs>,
    clips: &'a [Loaded<Clip>],
    own: Option<&Loaded<Clip>>,
) -> Vec<&'a Loaded<Clip>> {
    let gain_of = |clip| {
        let gain = Table::new(easel, clip, looks, Grain::ROUGH).best_gain(starts);
        (gain > 0.0).then_some((clip, gain))
    };
    let mut gains: Vec<_> = clips.par_iter().with_max_len(1).filter_map(gain_of).collect();
    gains.sort_by(|a, b| b.1.total_cmp(&a.1));
    let enough = NEARLY * gains.first().map_or(0.0, |best| best.1);
    let good = gains.into_iter().filter(|(clip, gain)| *gain >= enough && Some(*clip) != own);
    good.map(|(clip, _)| clip).take(MOST_RIVALS).collect()
}

/// The part's clips that move it, and how the screen that is left has it.
pub struct Repertoire<'a> {
    pub clips: &'a [Loaded<Clip>],
    pub at_rest: &'a Detail,
}

impl Repertoire<'_> {
    /// Whether a clip starts with a jump, though another leads to the same pose without. That is what
    /// the other looks like if the game masks whatever tells them apart.
    fn has_a_smoother_way(&self, easel: &Easel, clip: &Loaded<Clip>) -> bool {
        let at = |clip: &Loaded<Clip>, at| {
            easel.picture(Some(easel.posed(&(Some(clip.clone()), at)).into()))
        };
        let is_like = |a: &Detail, b: &Detail| !detail::could_tell(a.distance(b));
        let is_smooth = |clip| is_like(&at(clip, Fraction::START), self.at_rest);
        let end = at(clip, Fraction::END);
        let ends_alike = |other| is_like(&at(other, Fraction::END), &end);
        !is_smooth(clip) && self.clips.iter().any(|other| is_smooth(other) && ends_alike(other))
    }
}

/// `own` is the clip that the machine plays.
pub fn choose(
    easel: &Easel,
    looks: &[Look],
    starts: &Range<Secs>,
    repertoire: &Repertoire,
    own: Option<&Loaded<Clip>>,
) -> Seen {
    let clips = repertoire.clips;
    let finely = |clip| account(&Table::new(easel, clip, looks, Grain::FINE), starts);
    let unmoved = standing(looks);
    let (own_clip, own) = (own, own.map(finely));
    // Painting every other clip is most of the work, and none can win where too few frames are left for it.
    // But a clip at another speed may be standing in for a shorter or a longer one.
    let has_room = match &own {
        Some(own) => {
            own.missed >= LEAST_VOTES || own.seen < PLAINLY_SEEN || own.has_another_speed()
        }
        None => changed(&unmoved) >= LEAST_VOTES,
    };
    let others = if has_room { rivals(easel, looks, starts, clips, own_clip) } else { Vec::new() };
    let mut others: Vec<_> = others.into_iter().map(finely).collect();
    others.sort_by(|a, b| b.total.total_cmp(&a.total));
    let expected = own.as_ref().map_or(&unmoved, |own| &own.shown);
    // Another clip at another speed has room to pass the very same places, and in finer steps.
    let is_far_fetched = |other: &Account| {
        own.as_ref().is_some_and(|own| own.seen >= PLAINLY_SEEN)
            && other.has_another_speed()
            && !Votes::between(&other.shown, expected).are_one_sided()
    };
    let is_believed = |other: &&Account| {
        other.seen >= PLAINLY_SEEN
            && !is_far_fetched(other)
            && [&unmoved, expected].iter().all(|rival| Votes::between(&other.shown, rival).carry())
    };
    let jumps = |other: &Account| repertoire.has_a_smoother_way(easel, &other.clip);
    match others.iter().filter(is_believed).min_by_key(|other| jumps(other)).or(own.as_ref()) {
        Some(best @ Account { clip, total, shown, seen, timing: Some(timing), .. })
            if *seen >= BARELY_SEEN =>
        {
            let (ties, rivals): (Vec<_>, Vec<_>) = others
                .iter()
                .filter(|other| other.clip != *clip)
                .partition(|other| Votes::between(shown, &other.shown).are_a_tie());
            let votes = Votes::between(shown, expected);
            let is_well_seen = if Some(clip) == own_clip {
                *seen >= PLAINLY_SEEN || timing.frames >= MANY_SIGHTINGS
            } else {
                votes.are_one_sided() && !jumps(best)
            };
            let has_a_simpler_tie = best.has_another_speed()
                && ties.iter().any(|tie| tie.timing.is_some() && !tie.has_another_speed());
            Seen::Plays(Timed {
                clip: clip.clone(),
                timing: timing.clone(),
                ties: ties.into_iter().map(|other| other.clip.clone()).collect(),
                votes: votes.frames,
                is_plain: is_well_seen
                    && !has_a_simpler_tie
                    && rivals.iter().all(|other| other.total < *total),
            })
        }
        Some(own) if Votes::between(&unmoved, &own.shown).carry() => Seen::Stands,
        _ => Seen::Nothing,
    }
}
