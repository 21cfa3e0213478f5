//! What films show, as lines of plain text.

use super::hearing::Heard;
use super::step::{Played, SAME_TIME};
use super::{Advice, Followed, Lag, Step};
use crate::machine::Machine;
use crate::machine::play::Play;

impl Played {
    pub fn words(&self) -> String {
        let play = Play { clip: self.clip.clone(), delay: self.delay, speed: self.speed };
        let caveat = if self.frames == 0 { " (not seen; as the machine has it)" } else { "" };
        format!("{} plays {play}{caveat}", self.part)
    }
}

impl Heard {
    pub fn words(&self, machine: &Machine) -> String {
        let names: Vec<_> =
            [&self.name].into_iter().chain(&self.ties).map(|name| machine.short(name)).collect();
        let caveat = match () {
            () if !self.ties.is_empty() => " (they cannot be told apart)",
            () if !self.is_sure => " (not plainly)",
            () => "",
        };
        format!("{} at {:.2} s{caveat}", names.join(" or "), crate::units::rounded(self.at.0, 2))
    }
}

impl Step {
    pub fn title(&self) -> String {
        let new = if self.is_new { ", which the machine lacks" } else { "" };
        format!("{:.2} s: {} to {}{new}", self.at.0, self.from, self.to)
    }
}

impl Followed {
    /// What holds for all its steps, as sentences.
    pub fn remarks(&self) -> Vec<String> {
        let sound = match self.sound_lag {
            _ if self.steps.is_empty() => Some("No move is seen in it".into()),
            _ if !self.has_sound => Some("It has no sound, so no sound is checked".into()),
            Lag::Known(lag) if lag.0.abs() > SAME_TIME.0 => Some(format!(
                "Its sounds come {:.0} ms {}, as a recorder's lag would have it. That changes nothing",
                1000.0 * lag.0.abs(),
                if lag.0 > 0.0 { "late" } else { "early" }
            )),
            Lag::Known(_) | Lag::Unknown => None,
        };
        self.warnings.iter().cloned().chain(sound).collect()
    }

    /// A step's parts, then its sounds.
    pub fn details_of(&self, step: &Step, machine: &Machine) -> Vec<String> {
        let sounds = step.sounds.iter().map(|heard| format!("heard: {}", heard.words(machine)));
        let silence = (self.has_sound && step.sounds.is_empty())
            .then(|| "no sound of the menu is heard".into());
        step.parts.iter().map(Played::words).chain(sounds).chain(silence).collect()
    }

    pub fn lines(&self, machine: &Machine) -> Vec<String> {
        let [width, height] = self.size;
        let mut lines = vec![format!(
            "{} ({width}×{height}, {:.1} s) shows {}",
            self.file,
            self.seconds.0,
            crate::units::counted(self.steps.len(), "move")
        )];
        lines.extend(self.remarks().iter().map(|remark| format!("  ({remark}.)")));
        for step in &self.steps {
            lines.push(format!("  {}", step.title()));
            lines.extend(self.details_of(step, machine).iter().map(|line| format!("      {line}")));
        }
        lines
    }
}

impl Advice {
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.changes.is_empty() && self.guesses.is_empty() {
            lines.push("No clip, timing or sound needs a change.".into());
        }
        for change in &self.changes {
            lines.push(format!("* {}: {}.", change.sentence, change.evidence));
            if !change.ties.is_empty() {
                lines.push(format!("  It ties with: {}.", change.ties.join("; ")));
            }
        }
        lines.extend(self.guesses.iter().map(|guess| format!("? {guess}.")));
        if !self.confirmed.is_empty() {
            let rows: Vec<_> = self.confirmed.iter().map(ToString::to_string).collect();
            lines.push(format!("Confirmed, with any changes made: {}.", rows.join(", ")));
        }
        lines.extend(self.unconfirmed.iter().map(|line| format!("{line}.")));
        lines.push(format!("With those marked, {}.", self.coverage.sentence()));
        lines.extend(
            self.coverage.to_film.iter().map(|walk| format!("Still to film: {}", walk.join(" > "))),
        );
        lines
    }
}
