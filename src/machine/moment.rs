//! Where the menu is at one instant: all that can be said of it without posing a mesh.

use super::Machine;
use super::RowId;
use super::file::Row;
use super::schedule::{Cue, Schedule};
use crate::interface::Widget;
use crate::scene::Basis;
use crate::units::Secs;

#[derive(Clone, Debug)]
pub struct Moment {
    pub row: RowId,
    /// The screen that shows, or is being entered.
    pub screen: String,
    pub basis: Basis,
    /// Since the route began.
    pub time: Secs,
    pub input_locked: bool,
    /// The sounds that have started by now or belong to the present transition.
    pub sounds: Vec<Cue>,
    /// Empty while input is locked.
    pub widgets: Vec<Widget>,
}

impl Machine {
    /// The transition under way, if there is one, and the screen that shows or is being entered.
    pub(super) fn rows_at(&self, schedule: &Schedule, time: Secs) -> (Option<&Row>, &Row) {
        let leg = &schedule.legs[schedule.leg_index(time)];
        let transition = leg.transition.filter(|_| time < leg.unlock);
        (transition.map(|index| &self.file.transitions[index]), &self.file.screens[leg.screen])
    }

    pub fn moment(&self, schedule: &Schedule, time: Secs) -> Moment {
        let time = time.max(Secs::ZERO);
        let (transition, screen) = self.rows_at(schedule, time);
        let row = transition.unwrap_or(screen);
        let input_locked = transition.is_some() || screen.next().is_some();
        let is_due = |cue: &&Cue| cue.at <= time || cue.leg == Some(schedule.leg_index(time));
        Moment {
            row: row.id(),
            screen: screen.code().into(),
            basis: row.basis,
            time,
            input_locked,
            sounds: schedule.cues.iter().filter(is_due).cloned().collect(),
            widgets: self.config.widgets(screen).filter(|_| !input_locked).cloned().collect(),
        }
    }
}
