//! What films call for in the machine's transitions, and what they confirm.
//!
//! A change is proposed only if every sight of its transition agrees, and one is sure of it.

use super::Followed;
use super::coverage::Coverage;
use super::hearing::Heard;
use super::soundtrack::{self, Lag};
use super::step::{Played, SAME_SPEED, SAME_TIME, Step};
use crate::machine::file::SoundPick;
use crate::machine::play::{Play, Plays};
use crate::machine::{Machine, RowId};
use crate::project::Overrides;
use crate::scene::Basis;
use crate::units::{Secs, rounded};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Clip,
    Timing,
    Sound,
    Transition,
}

#[derive(Clone, Debug, Serialize)]
pub struct MoveChange {
    pub kind: Kind,
    pub sentence: String,
    pub row: RowId,
    pub evidence: String,
    /// Other changes that the film cannot tell from this one, as sentences.
    pub ties: Vec<String>,
    /// By part.
    pub plays: Plays,
    pub sound: Option<SoundPick>,
}

impl MoveChange {
    pub fn accept(&self, overrides: &mut Overrides) {
        if !self.plays.is_empty() {
            overrides
                .recorded
                .entry(self.row.clone())
                .or_default()
                .plays
                .extend(self.plays.clone());
        }
        overrides.sounds.extend(self.sound.clone().map(|sound| (self.row.clone(), sound)));
    }

    /// Whether the user has chosen another sound for its row by hand.
    pub fn replaces_a_sound(&self, overrides: &Overrides) -> bool {
        self.sound.is_some()
            && overrides.sounds.get(&self.row).is_some_and(|own| own.basis.is_none())
    }

    pub fn is_in(&self, overrides: &Overrides) -> bool {
        let mut accepted = overrides.clone();
        self.accept(&mut accepted);
        accepted == *overrides
    }
}

#[derive(Default, Serialize)]
pub struct Advice {
    #[serde(skip)]
    pub changes: Vec<MoveChange>,
    /// What is not sure enough to be proposed, as sentences.
    pub guesses: Vec<String>,
    /// Rows that are as the films show them, once their changes are accepted.
    pub confirmed: Vec<RowId>,
    /// The other rows that were seen: what was confirmed of each, and what stood in the way.
    pub unconfirmed: Vec<String>,
    /// With those marked.
    pub coverage: Coverage,
}

/// What the machine plays in a transition.
fn own_sound(machine: &Machine, overrides: &Overrides, id: &RowId) -> Option<SoundPick> {
    let of_row = || {
        let row = machine.file.row(id)?;
        Some(SoundPick::new(row.sound.clone()?, row.sound_shift))
    };
    let pick = overrides.sounds.get(id).cloned().or_else(of_row)?;
    Some(SoundPick { name: machine.sound_name(&pick.name), ..pick })
}

fn may_be(heard: &Heard, name: &str) -> bool {
    [&heard.name].into_iter().chain(&heard.ties).any(|own| own.eq_ignore_ascii_case(name))
}

/// The sound of the move itself: the machine's if that is heard, or else the longest that is no click.
fn move_sound<'a>(
    step: &'a Step,
    own: Option<&SoundPick>,
    clicks: &BTreeSet<String>,
) -> Option<&'a Heard> {
    let as_expected = own.and_then(|own| step.sounds.iter().find(|heard| may_be(heard, &own.name)));
    let others =
        step.sounds.iter().filter(|heard| !clicks.contains(&heard.name.to_ascii_lowercase()));
    as_expected.or(others.max_by(|a, b| a.length.0.total_cmp(&b.length.0)))
}

pub fn lag_in(machine: &Machine, overrides: &Overrides, steps: &[Step]) -> Lag {
    let clicks = soundtrack::click_sounds(machine);
    let shift = |step: &Step| {
        let own = own_sound(machine, overrides, &step.id());
        let heard = move_sound(step, own.as_ref(), &clicks).filter(|_| step.is_start_sure)?;
        Some((step.id(), heard.at + step.lead - own.map_or(Secs::ZERO, |own| own.shift)))
    };
    // A transition that is filmed twice is still one sound.
    let by_row: BTreeMap<_, _> = steps.iter().filter_map(shift).collect();
    Lag::of(&Vec::from_iter(by_row.into_values()))
}

/// Two sights of one figure may each be off.
fn are_alike(a: &Play, b: &Play) -> bool {
    a.clip == b.clip
        && (a.delay - b.delay).0.abs() <= 1.5 * SAME_TIME.0
        && (a.speed / b.speed - 1.0).abs() <= 1.5 * SAME_SPEED
}

/// What the machine has, as the end of a sentence about what was seen.
fn instead_of(own: Option<&Play>, seen: &Play) -> String {
    match own {
        None => "where the machine has it stand".into(),
        Some(own) if own.clip != seen.clip || own.delay > Secs::ZERO || own.speed != 1.0 => {
            format!("and not {own}")
        }
        Some(own) if own.speed == seen.speed => "and not at once".into(),
        Some(own) if own.delay == seen.delay => "and not at its own speed".into(),
        Some(_) => "and not at once, at its own speed".into(),
    }
}

/// Every sight of one transition.
struct Sights<'a> {
    machine: &'a Machine,
    id: RowId,
    steps: Vec<(&'a Followed, &'a Step)>,
    changes: Vec<MoveChange>,
    guesses: Vec<String>,
}

impl Sights<'_> {
    fn change(&self, kind: Kind, words: String, evidence: String) -> MoveChange {
        let sentence = format!("In {}, {words}", self.id);
        MoveChange {
            kind,
            sentence,
            row: self.id.clone(),
            evidence,
            ties: Vec::new(),
            plays: Plays::new(),
            sound: None,
        }
    }

    fn guess(&mut self, words: String) {
        self.guesses.push(format!("In {}, {words}", self.id));
    }

    fn judge_part(&mut self, part: &str) {
        let of_step = |&(_, step): &(_, &'_ Step)| -> Option<(Played, Play)> {
            let played =
                step.parts.iter().find(|played| played.part == part && played.frames > 0)?;
            Some((played.clone(), step.play_of(played)))
        };
        let sights: Vec<_> = self.steps.iter().filter_map(of_step).collect();
        let Some((best, play)) =
            sights.iter().max_by_key(|(played, _)| (played.is_sure, played.frames))
        else {
            if self.steps.iter().any(|(_, step)| step.standing.iter().any(|name| name == part)) {
                self.guess(format!("{part} seems not to play the machine's clip, nor any other"));
            } else if self.steps.iter().any(|(_, step)| step.unseen.iter().any(|name| name == part))
            {
                self.guess(format!("too little of {part} is seen to time it"));
            }
            return;
        };
        let is_own = |play: &Play| best.own.as_ref().is_some_and(|own| own == play);
        if is_own(play)
            && sights.iter().all(|(played, other)| !played.is_sure || are_alike(other, play))
        {
            return;
        }
        let words = format!("{part} plays {play}, {}", instead_of(best.own.as_ref(), play));
        let ties = Vec::from_iter(best.ties.iter().map(|clip| format!("{part} plays {clip}")));
        if sights.iter().any(|(played, other)| played.is_sure && !are_alike(other, play)) {
            let each: Vec<_> = sights.iter().map(|(_, play)| play.to_string()).collect();
            self.guess(format!("{part} does not always play alike: {}", each.join("; ")));
        } else if !best.is_sure {
            let ties = ties.iter().map(|tie| format!("; it would look the same if {tie}"));
            let (evidence, ties) = (&best.evidence, String::from_iter(ties));
            self.guess(format!(
                "{words}, but that is not measured closely enough: {evidence}{ties}"
            ));
        } else {
            let keeps_its_clip = best.own.as_ref().is_some_and(|own| own.clip == play.clip);
            let kind = if keeps_its_clip { Kind::Timing } else { Kind::Clip };
            self.changes.push(MoveChange {
                ties,
                plays: [(part.into(), play.clone())].into(),
                ..self.change(kind, words, best.evidence.clone())
            });
        }
    }

    /// The shift that the machine should have, if the films can tell it from a recorder's lag.
    fn sound_shift(&mut self, heard: &[(&Followed, &Step, &Heard)], own: Secs) -> Secs {
        let known = heard.iter().filter_map(|(film, step, heard)| match film.sound_lag {
            Lag::Known(lag) if step.is_start_sure => Some(heard.at + step.lead - lag),
            _ => None,
        });
        let known: Vec<_> = known.collect();
        let (_, step, first) = heard[0];
        let shift = known.first().copied().unwrap_or(first.at + step.lead);
        if (shift - own).0.abs() <= SAME_TIME.0 {
            return own;
        }
        // No game can play a sound before the click.
        if known.is_empty() || shift.0 < -SAME_TIME.0 {
            self.guess(format!(
                "the sound starts at {:.2} s, but that may be the recorder's lag; film more moves",
                shift.0
            ));
        } else if known.iter().any(|other| (*other - shift).0.abs() > 1.5 * SAME_TIME.0) {
            self.guess("the sound does not always start at the same time".into());
        } else {
            return Secs(rounded(shift.0.max(0.0), 2) as f32);
        }
        own
    }

    fn judge_sound(&mut self, own: Option<SoundPick>, clicks: &BTreeSet<String>) {
        let machine = self.machine;
        let audible: Vec<_> =
            self.steps.iter().copied().filter(|(film, _)| film.has_sound).collect();
        let of_step = |&(film, step)| Some((film, step, move_sound(step, own.as_ref(), clicks)?));
        let heard: Vec<_> = audible.iter().filter_map(of_step).collect();
        let Some(&(_, step, best)) =
            heard.iter().max_by(|a, b| a.2.sharpness.total_cmp(&b.2.sharpness))
        else {
            let own = own.filter(|_| !audible.is_empty());
            if let Some(own) = own.as_ref().filter(|own| {
                machine.content.file(crate::formats::Kind::Sound, &own.name).is_none()
            }) {
                self.guess(format!(
                    "{} is in no source, so it could not be listened for",
                    machine.short(&own.name)
                ));
            } else if let Some(own) = own {
                self.guess(format!(
                    "none of the menu's sounds is heard, where the machine plays {}",
                    machine.short(&own.name)
                ));
            }
            return;
        };
        let kept = own.as_ref().map(|own| &own.name).filter(|name| may_be(best, name));
        let name = kept.unwrap_or(&best.name);
        let short = machine.short(name);
        if heard.iter().any(|(.., other)| other.is_sure && !may_be(other, name)) {
            return self.guess("the sound is not always the same one".into());
        }
        if kept.is_none() && !best.ties.is_empty() {
            let others: Vec<_> = best.ties.iter().map(|name| machine.short(name)).collect();
            return self.guess(format!(
                "the sound is {short} or {}, which cannot be told apart",
                others.join(" or ")
            ));
        }
        if kept.is_none() && !best.is_sure {
            return self.guess(format!("something like {short} is heard, but not plainly"));
        }
        let own_shift = own.as_ref().map_or(Secs::ZERO, |own| own.shift);
        let shift = self.sound_shift(&heard, own_shift);
        if kept.is_some() && shift == own_shift {
            return;
        }
        let words = match &own {
            Some(_) if kept.is_some() => {
                format!("{short} starts at {:.2} s, and not at {:.2} s", shift.0, own_shift.0)
            }
            Some(own) => format!(
                "the sound is {short} at {:.2} s, and not {}",
                shift.0,
                machine.short(&own.name)
            ),
            None => format!("{short} plays at {:.2} s, where the machine has no sound", shift.0),
        };
        let evidence = format!(
            "it is heard at {:.3} s of the film, where it correlates {:.0} times as well as just beside",
            (step.at + best.at).0,
            best.sharpness
        );
        let sound = Some(SoundPick { name: name.clone(), shift, basis: Some(Basis::Recording) });
        self.changes.push(MoveChange { sound, ..self.change(Kind::Sound, words, evidence) });
    }

    /// If no sight is surely of this move, each change is a guess.
    fn heed_doubts(&mut self) {
        if let Some(doubt) = self.steps[0].1.doubt.clone() {
            self.guess(format!("nothing is proposed, since {doubt}"));
            self.guesses.extend(self.changes.drain(..).map(|change| change.sentence));
        }
    }

    /// A transition that the machine lacks is taken whole, or not at all.
    fn as_a_new_transition(&mut self) {
        let parts = std::mem::take(&mut self.changes);
        let plays: Plays = parts.iter().flat_map(|change| change.plays.clone()).collect();
        let mut words: Vec<_> =
            plays.iter().map(|(part, play)| format!("{part} plays {play}")).collect();
        if plays.is_empty() {
            return self.guess("the game has a move that the machine lacks".into());
        }
        let sound = parts.iter().find_map(|change| change.sound.clone());
        words.extend(
            sound.iter().map(|sound| format!("the sound is {}", self.machine.short(&sound.name))),
        );
        let at = self.steps[0].1.at;
        self.changes.push(MoveChange {
            kind: Kind::Transition,
            sentence: format!("Add the transition {}, in which {}", self.id, words.join(", ")),
            row: self.id.clone(),
            evidence: format!(
                "the film makes this move at {:.2} s, and the machine lacks it",
                at.0
            ),
            ties: parts.into_iter().flat_map(|change| change.ties).collect(),
            plays,
            sound,
        });
    }
}

impl Advice {
    /// `overrides` are those that the films were followed with.
    pub fn of(machine: &Machine, overrides: &Overrides, films: &[Followed]) -> Self {
        let clicks = soundtrack::click_sounds(machine);
        let all: Vec<_> =
            films.iter().flat_map(|film| film.steps.iter().map(move |step| (film, step))).collect();
        let mut clean: BTreeSet<_> =
            films.iter().flat_map(|film| film.clean.iter().cloned()).collect();
        let mut advice = Self::default();
        let obstacle =
            |id: &RowId| films.iter().find_map(|film| film.obstacles.get(id)).map(String::as_str);
        for id in machine.file.screens.iter().map(|row| row.id()).filter(|id| !clean.contains(id)) {
            advice
                .unconfirmed
                .extend(obstacle(&id).map(|why| format!("{id} is not confirmed: {why}")));
        }
        for (index, (_, step)) in all.iter().enumerate() {
            let id = step.id();
            if all[..index].iter().any(|(_, earlier)| earlier.id() == id) {
                continue;
            }
            let mut steps: Vec<_> =
                all.iter().copied().filter(|(_, step)| step.id() == id).collect();
            if steps.iter().any(|(_, step)| step.doubt.is_none()) {
                steps.retain(|(_, step)| step.doubt.is_none());
            }
            let mut sights =
                Sights { machine, id: id.clone(), steps, changes: Vec::new(), guesses: Vec::new() };
            for part in &machine.parts {
                sights.judge_part(&part.spec.name);
            }
            sights.judge_sound(own_sound(machine, overrides, &id), &clicks);
            for hint in films.iter().filter_map(|film| film.hints.get(&id)).flatten() {
                sights.guess(hint.clone());
            }
            if step.is_new {
                sights.as_a_new_transition();
            }
            sights.heed_doubts();
            if !sights.guesses.is_empty() {
                clean.remove(&id);
            } else if !clean.contains(&id) && !step.is_new {
                let why = obstacle(&id).unwrap_or("too few of its frames were filmed");
                advice.unconfirmed.push(format!(
                    "In {id} every clip and its timing are confirmed, but not what is drawn: {why}"
                ));
            }
            advice.changes.extend(sights.changes);
            advice.guesses.extend(sights.guesses);
        }
        advice.confirmed =
            machine.file.rows().map(|row| row.id()).filter(|id| clean.contains(id)).collect();
        let mut marked = overrides.clone();
        mark(&advice.confirmed, &mut marked);
        advice.coverage = Coverage::of(&machine.file, &marked);
        advice
    }

    /// Accepts every change, and marks every row that is confirmed.
    pub fn accept(&self, overrides: &mut Overrides) {
        self.changes.iter().for_each(|change| change.accept(overrides));
        mark(&self.confirmed, overrides);
    }
}

/// Gives rows the basis `recording`.
pub fn mark(rows: &[RowId], overrides: &mut Overrides) {
    for row in rows {
        overrides.recorded.entry(row.clone()).or_default().is_confirmed = true;
    }
}
