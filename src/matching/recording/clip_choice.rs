//! Which clip one part plays in one move, and when.

use super::line::{Line, Timing};
use super::repertoire::Repertoire;
use super::table::{Grain, Look, SPEEDS, Scored, Table};
use super::votes::{LEAST_VOTES, Votes};
use crate::formats::prs::Clip;
use crate::sources::Loaded;
use crate::units::Secs;
use std::ops::Range;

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

impl Seen {
    pub fn playing(&self) -> Option<(Loaded<Clip>, Line)> {
        let Self::Plays(timed) = self else { return None };
        Some((timed.clip.clone(), timed.timing.line))
    }
}

/// One clip, at its best.
struct Account {
    clip: Loaded<Clip>,
    total: f32,
    shown: Vec<Scored>,
    /// The share of the frames that could show it, and do.
    seen: f32,
    timing: Option<Timing>,
}

impl Account {
    fn line(&self) -> Option<Line> {
        self.timing.as_ref().map(|timing| timing.line)
    }

    fn has_another_speed(&self) -> bool {
        self.line().is_some_and(Line::has_another_speed)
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
    let timing = Timing::of(table.sightings(line));
    // A line at the very limit only crosses the poses that the part rests in.
    let timing = timing.filter(|timing| SPEEDS.contains(&timing.line.speed));
    let (frames, chances) = (timing.as_ref().map_or(0, |it| it.frames), table.chances(line).max(1));
    Account {
        clip: table.clip.clone(),
        total: table.total(line),
        shown: table.along(line),
        seen: frames as f32 / chances as f32,
        timing,
    }
}

/// `own` is the clip that the machine plays. If `is_thorough`, all others are tried however well it fits.
pub fn choose(repertoire: &Repertoire, own: Option<&Loaded<Clip>>, is_thorough: bool) -> Seen {
    let Repertoire { easel, looks, starts, clips, .. } = *repertoire;
    let finely = |clip| account(&Table::new(easel, clip, looks, Grain::FINE), starts);
    let unmoved = standing(looks);
    let (own_clip, own) = (own, own.map(finely));
    // Painting every other clip is most of the work, so it is spared where the machine's will plainly do.
    let is_open = match &own {
        Some(own) => {
            is_thorough
                || own.seen < PLAINLY_SEEN
                || own.has_another_speed()
                || own.line().is_none_or(|line| repertoire.has_a_better(&own.clip, line))
        }
        None => changed(&unmoved) >= LEAST_VOTES,
    };
    let others = if is_open { repertoire.rivals(own_clip, &unmoved) } else { Vec::new() };
    let mut others: Vec<_> = others.into_iter().map(finely).collect();
    others.sort_by(|a, b| b.total.total_cmp(&a.total));
    let expected = own.as_ref().map_or(&unmoved, |own| &own.shown);
    // Another clip at another speed has room to pass the very same places, and in finer steps.
    let is_far_fetched = |other: &Account| {
        own.as_ref().is_some_and(|own| own.seen >= PLAINLY_SEEN)
            && other.has_another_speed()
            && !Votes::between(looks, &other.shown, expected).are_one_sided()
    };
    let is_believed = |other: &&Account| {
        other.seen >= PLAINLY_SEEN
            && !is_far_fetched(other)
            && [&unmoved, expected]
                .iter()
                .all(|rival| Votes::between(looks, &other.shown, rival).carry())
    };
    let doubles = |other: &Account| {
        other
            .line()
            .map_or(Vec::new(), |line| repertoire.masked_doubles(&other.clip, line, &other.shown))
    };
    let believed = others.iter().filter(is_believed).map(|other| (other, doubles(other)));
    let (best, doubles) = believed.min_by_key(|(_, doubles)| !doubles.is_empty()).unzip();
    let doubles = doubles.unwrap_or_default();
    match best.or(own.as_ref()) {
        Some(best @ Account { clip, total, shown, seen, timing: Some(timing), .. })
            if *seen >= BARELY_SEEN =>
        {
            let (ties, rivals): (Vec<_>, Vec<_>) = others
                .iter()
                .filter(|other| other.clip != *clip)
                .partition(|other| Votes::between(looks, shown, &other.shown).are_a_tie());
            let votes = Votes::between(looks, shown, expected);
            let is_well_seen = if Some(clip) == own_clip {
                *seen >= PLAINLY_SEEN || timing.frames >= MANY_SIGHTINGS
            } else {
                votes.are_one_sided() && doubles.is_empty()
            };
            let has_a_simpler_tie = best.has_another_speed()
                && ties.iter().any(|tie| tie.timing.is_some() && !tie.has_another_speed());
            Seen::Plays(Timed {
                clip: clip.clone(),
                timing: timing.clone(),
                ties: clips
                    .iter()
                    .filter(|it| doubles.contains(it) || ties.iter().any(|tie| tie.clip == **it))
                    .cloned()
                    .collect(),
                votes: votes.frames,
                is_plain: is_well_seen
                    && !has_a_simpler_tie
                    && rivals.iter().all(|other| other.total < *total),
            })
        }
        Some(own) if Votes::between(looks, &unmoved, &own.shown).carry() => Seen::Stands,
        _ => Seen::Nothing,
    }
}
