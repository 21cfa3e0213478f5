//! Holds what a match found in a film against the script that was filmed.

use super::recorder::Recorder;
use super::script::{self, Script};
use crate::machine::play::Play;
use crate::machine::{Machine, RowId};
use crate::matching::Matched;
use crate::matching::recording::{MoveChange, Step};
use crate::rig::motion;
use crate::tests::trial::marking::Rate;
use crate::units::Secs;

const TIME: f32 = 0.05;
const SPEED: f32 = 0.05;

#[derive(Debug, Default)]
pub struct Rates {
    pub routes: Rate,
    pub starts: Rate,
    /// Of the parts that move.
    pub clips: Rate,
    pub delays: Rate,
    pub speeds: Rate,
    /// Found at their time, with no other beside them but the click.
    pub sounds: Rate,
    pub changes_right: Rate,
    pub secrets_proposed: Rate,
    /// Proposed, or given as a guess.
    pub secrets_found: Rate,
    /// A row that is confirmed has no secret left.
    pub confirmations_right: Rate,
    /// Of the transitions of a game that has no secrets.
    pub confirmed: Rate,
    /// A start or a speed lies within what is quoted for it.
    pub error_bars: Rate,
}

pub struct Marker<'a> {
    /// The game's.
    pub machine: &'a Machine,
    pub script: &'a Script,
    pub recorder: &'a Recorder,
    pub is_right: bool,
    pub rates: &'a mut Rates,
}

fn mark(rate: &mut Rate, went_well: bool, what: impl FnOnce() -> String) {
    rate.add(went_well);
    if !went_well {
        println!("    BAD: {}", what());
    }
}

fn is_near(a: Secs, b: Secs) -> bool {
    (a - b).0.abs() <= TIME
}

fn is_right(play: &Play, truth: &Play) -> bool {
    is_near(play.delay, truth.delay) && (play.speed / truth.speed - 1.0).abs() <= SPEED
}

impl Marker<'_> {
    /// `at` is when the move truly starts in the film.
    fn mark_parts(&mut self, id: &RowId, step: &Step, at: Secs) {
        for (part, truth) in &self.script.secrets.recorded[id].plays {
            let found = step.parts.iter().find(|played| played.part == *part);
            let what = |figure| {
                move || {
                    format!(
                        "{id} {part}: {figure} of {truth}; found {:?}",
                        found.map(|found| (found.words(), &found.evidence))
                    )
                }
            };
            let is_its_clip = found
                .is_some_and(|found| found.clip == truth.clip || found.ties.contains(&truth.clip));
            mark(&mut self.rates.clips, is_its_clip, what("clip"));
            mark(
                &mut self.rates.delays,
                found.is_some_and(|found| is_near(found.delay, truth.delay)),
                what("delay"),
            );
            let is_its_speed =
                found.is_some_and(|found| (found.speed / truth.speed - 1.0).abs() <= SPEED);
            mark(&mut self.rates.speeds, is_its_speed, what("speed"));
            if let Some(read) = found.and_then(|found| found.measured).filter(|_| is_its_clip) {
                let holds_the_start = (read.start - at - truth.delay).0.abs() <= read.start_bar.0;
                mark(&mut self.rates.error_bars, holds_the_start, what("the start's bar"));
                let holds_the_speed = (read.speed / truth.speed - 1.0).abs() <= read.speed_bar;
                mark(&mut self.rates.error_bars, holds_the_speed, what("the speed's bar"));
            }
        }
    }

    fn mark_sound(&mut self, id: &RowId, step: &Step) {
        let mut heard: Vec<_> = step.sounds.iter().collect();
        heard.retain(|heard| !(self.recorder.has_clicks && heard.name.ends_with("big_button")));
        let is_right = match (self.script.secrets.sounds.get(id), &heard[..]) {
            (Some(truth), [heard]) => {
                heard.name == truth.name && is_near(heard.at, truth.shift + self.recorder.lag)
            }
            (truth, heard) => truth.is_none() && heard.is_empty(),
        };
        mark(&mut self.rates.sounds, is_right, || format!("{id}: heard {heard:?}"));
    }

    fn is_a_true_change(&self, change: &MoveChange) -> bool {
        let secrets = &self.script.secrets;
        let Some(recorded) = secrets.recorded.get(&change.row) else { return false };
        let plays_so = |(part, play): (&String, &Play)| {
            let ties_with =
                |truth: &Play| change.ties.contains(&format!("{part} plays {}", truth.clip));
            recorded.plays.get(part).is_some_and(|truth| {
                (truth.clip == play.clip || ties_with(truth)) && is_right(play, truth)
            })
        };
        let sounds_so = change.sound.as_ref().is_none_or(|pick| {
            let truth = secrets.sounds.get(&change.row);
            // Where the shift cannot be told from a lag, the machine's is kept.
            truth.is_some_and(|truth| {
                truth.name == pick.name
                    && (is_near(truth.shift, pick.shift) || pick.shift == Secs::ZERO)
            })
        });
        change.plays.iter().all(plays_so) && sounds_so
    }

    fn mark_secrets(&mut self, matched: &Matched) {
        let changes = &matched.advice.changes;
        for (id, recorded) in &self.script.secrets.recorded {
            let row = self.machine.file.row(id).unwrap();
            let own = script::own_plays(self.machine, row);
            let of_row = || changes.iter().filter(|change| change.row == *id);
            let is_lacking = self.script.lacking.as_ref() == Some(id);
            let mut is_mended = true;
            let is_guessed = |words: &str| {
                let is_it =
                    |guess: &String| guess.contains(&format!(" {id},")) && guess.contains(words);
                matched.advice.guesses.iter().any(is_it)
            };
            for (part, play) in
                recorded.plays.iter().filter(|(part, play)| is_lacking || own[*part] != **play)
            {
                assert!(!motion::is_still(&script::clip_of(self.machine, part, play)));
                let is_proposed = of_row().any(|change| change.plays.contains_key(part));
                let is_guessed = is_guessed(&format!("{part} plays {}", play.clip));
                self.rates.secrets_found.add(is_proposed || is_guessed);
                is_mended &= is_proposed;
                mark(&mut self.rates.secrets_proposed, is_proposed, || {
                    format!("{id}: {part} {play} is not proposed")
                });
            }
            let own_name = row.sound.as_ref().map(|name| self.machine.sound_name(name));
            let sound = self.script.secrets.sounds.get(id).filter(|_| self.recorder.has_sound);
            if let Some(pick) = sound.filter(|pick| {
                Some(&pick.name) != own_name.as_ref() || pick.shift != row.sound_shift
            }) {
                let is_proposed = of_row().any(|change| change.sound.is_some());
                let is_guessed =
                    is_guessed(self.machine.short(&pick.name)) || is_guessed("the sound starts at");
                self.rates.secrets_found.add(is_proposed || is_guessed);
                is_mended &= is_proposed;
                mark(&mut self.rates.secrets_proposed, is_proposed, || {
                    format!("{id}: {pick:?} is not proposed")
                });
            }
            let is_confirmed = matched.advice.confirmed.contains(id);
            if is_confirmed {
                let what = || format!("WRONG confirmation of {id}");
                mark(&mut self.rates.confirmations_right, is_mended, what);
            }
            if self.is_right {
                mark(&mut self.rates.confirmed, is_confirmed, || format!("{id} is not confirmed"));
            }
        }
    }

    pub fn mark(&mut self, matched: &Matched) {
        let steps: Vec<_> = matched.recordings.iter().flat_map(|film| &film.steps).collect();
        let moves = self.script.moves();
        let is_the_route =
            steps.iter().map(|step| step.id()).eq(moves.iter().map(|(id, _)| id.clone()));
        mark(&mut self.rates.routes, is_the_route, || {
            format!("route {:?}", Vec::from_iter(steps.iter().map(|step| step.title())))
        });
        for ((id, at), step) in moves.iter().zip(&steps).filter(|_| is_the_route) {
            let truth = self.recorder.before + *at;
            mark(&mut self.rates.starts, is_near(step.at, truth), || {
                format!("{id} starts at {truth}, not {}", step.at)
            });
            self.mark_parts(id, step, truth);
            if self.recorder.has_sound {
                self.mark_sound(id, step);
            }
        }
        for change in &matched.advice.changes {
            let is_true = self.is_a_true_change(change);
            mark(&mut self.rates.changes_right, is_true, || {
                format!("WRONG {}: {}", change.sentence, change.evidence)
            });
        }
        // The game draws every screen as the machine does.
        for proposal in matched.proposals() {
            mark(&mut self.rates.changes_right, false, || {
                format!("WRONG {}: {}: {}", proposal.row, proposal.sentence, proposal.evidence)
            });
        }
        let is_filmed = |id: &RowId| match id {
            RowId::Transition { .. } => self.script.secrets.recorded.contains_key(id),
            _ => {
                self.script.route.start == id.screen()
                    || moves.iter().any(|(other, _)| other.screen() == id.screen())
            }
        };
        for id in matched.advice.confirmed.iter().filter(|id| !is_filmed(id)) {
            let what = || format!("WRONG confirmation of {id}, which was not filmed");
            mark(&mut self.rates.confirmations_right, false, what);
        }
        self.mark_secrets(matched);
    }
}
