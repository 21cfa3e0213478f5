//! Other screens and moments that a screenshot might show, once it has been judged as one.

use anyhow::Result;

use super::{Case, MOST_UNEXPLAINED, THOROUGH, faults, row_of};
use crate::machine::route::Route;
use crate::matching::judge::{self, Change, Gauge, Judgement, Kind, Rivalry};
use crate::matching::screen::{self, Doubt};
use crate::project::{FrameBuilder, View};
use crate::sources::Progress;

/// So many other screens are solved. Each takes as long as the first.
const MOST_RIVALS: usize = 3;
/// One is given up only past so many edits, since a part in motion looks like several at first.
const PATIENCE: usize = 5;

/// Another screen is ruled out if it has so many more faults. One is too few, since a single edit can
/// turn a screen into another. The more a screen needs, the likelier that they have hidden what tells
/// it from another.
fn lead(faults: usize) -> usize {
    (faults / 2).max(2)
}

/// Faults in parts that two screens draw alike are the other's too, and so call for no longer lead.
fn may_rival(judged: &Judgement, rivalry: &Rivalry) -> bool {
    let is_shared = |change: &Change| match change {
        Change::Move { key, beside, .. } => {
            [key, beside].iter().all(|draw| rivalry.alike.contains(&draw.part))
        }
        _ => change.part().is_some_and(|part| rivalry.alike.contains(part)),
    };
    let shared = judged.findings.iter().filter(|finding| is_shared(&finding.change)).count();
    let own = faults(judged) - shared;
    rivalry.parts_wrong < faults(judged) || rivalry.own_parts_wrong < own + lead(own)
}

impl Case {
    /// The nearest screen need not be the one that needs the fewest changes. Says whether it took another.
    pub(super) fn try_rivals(
        &mut self,
        builder: &FrameBuilder,
        progress: &Progress,
    ) -> Result<bool> {
        if self.judged.findings.is_empty() {
            return Ok(false);
        }
        let first = self.view.clone();
        let to_beat = faults(&self.judged) + lead(faults(&self.judged));
        let Self { view, shot, judged, .. } = &*self;
        let is_worth_solving =
            |rivalry: &Rivalry| rivalry.parts_wrong < to_beat && may_rival(judged, rivalry);
        let rivals = screen::rivals(builder, view, &judged.guessed_view, shot, is_worth_solving)?;
        let mut others = Vec::new();
        for mut view in rivals.into_iter().take(MOST_RIVALS) {
            let Some(mut judged) =
                judge::judge_within(builder, &view, &self.shot, to_beat.max(PATIENCE), progress)?
            else {
                continue;
            };
            let is_settled_instead =
                self.view.time.is_some() && faults(&judged) == faults(&self.judged);
            if judged.left_by_guesses <= self.judged.left_by_guesses.max(MOST_UNEXPLAINED)
                && (faults(&judged) < faults(&self.judged) || is_settled_instead)
            {
                std::mem::swap(&mut self.judged, &mut judged);
                std::mem::swap(&mut self.view, &mut view);
            }
            others.push((view, judged));
        }
        let to_beat = faults(&self.judged) + lead(faults(&self.judged));
        // One more fault is lead enough over a screen that does not need our changes too, if they explain all.
        let own = &self.judged;
        let is_ruled_out = |other: &Judgement| {
            let needs = |change| other.changes().any(|its| its == change);
            faults(own) == own.findings.len()
                && faults(other) >= faults(own) + (faults(own) / 2).max(1)
                && !own.changes().all(needs)
        };
        let is_as_good = |(view, judged): &&(View, Judgement)| {
            view.time.is_none()
                && judged.left_by_guesses <= MOST_UNEXPLAINED
                && faults(judged) < to_beat
                && !is_ruled_out(judged)
        };
        let rival = others.iter().find(is_as_good).filter(|_| !self.judged.findings.is_empty());
        self.rival = rival.map(|(view, _)| row_of(builder, view).map(Doubt::Rival)).transpose()?;
        Ok(self.view != first)
    }

    /// A moment in motion is never a reason to change a settled screen.
    pub(super) fn try_moves_nearby(
        &mut self,
        builder: &FrameBuilder,
        progress: &Progress,
    ) -> Result<()> {
        let has_moved = |change: &Change| matches!(change.kind(), Kind::Pose | Kind::Place);
        let Self { view, shot, judged, .. } = &*self;
        let is_lost = self.is_screen_guessed && judged.left_by_guesses > MOST_UNEXPLAINED;
        if view.time.is_some() || is_lost || !judged.changes().any(has_moved) {
            return Ok(());
        }
        let Some(moment) = screen::move_nearby(builder, view, &judged.guessed_view, shot)? else {
            return Ok(());
        };
        if self.is_screen_guessed {
            self.go_to(builder, moment, progress)?;
        } else {
            let route = moment.route();
            let row =
                builder.machine.file.transitions.iter().find(|row| Route::of_row(row) == *route);
            self.rival = row.map(|row| Doubt::OnTheWay(row.id()));
        }
        Ok(())
    }

    /// If much is unexplained, or anything in a moment, the right moment may have slipped by.
    pub(super) fn try_every_move(
        &mut self,
        builder: &FrameBuilder,
        progress: &Progress,
    ) -> Result<()> {
        let Self { view, shot, judged, .. } = &*self;
        let is_lost = judged.left_by_guesses > MOST_UNEXPLAINED
            || (view.time.is_some() && faults(judged) > 0);
        if is_lost
            && let Some(moment) =
                screen::move_missed(builder, view, &judged.guessed_view, shot, progress)?
        {
            self.go_to(builder, moment, progress)?;
            self.retime(builder, progress)?;
        }
        Ok(())
    }

    fn go_to(&mut self, builder: &FrameBuilder, moment: View, progress: &Progress) -> Result<()> {
        self.judged = judge::judge(builder, &moment, &self.shot, THOROUGH, progress)?;
        self.view = moment;
        self.rival = None;
        Ok(())
    }

    /// The user may have named the wrong screen, if `found` gave the better fit.
    pub(super) fn try_instead(
        &mut self,
        builder: &FrameBuilder,
        found: &View,
        progress: &Progress,
    ) -> Result<()> {
        let judged = judge::judge(builder, found, &self.shot, THOROUGH, progress)?;
        if faults(&judged) <= faults(&self.judged) {
            self.rival = Some(Doubt::Misnamed(row_of(builder, found)?));
        }
        Ok(())
    }

    /// The time was found under a rough fit, and half a millisecond leaves a flying panel wrong.
    pub(super) fn retime(&mut self, builder: &FrameBuilder, progress: &Progress) -> Result<()> {
        if self.view.time.is_some()
            && faults(&self.judged) > 0
            && let Some(time) = Gauge::new(builder, &self.view, &self.shot)?.exact_time()
        {
            self.go_to(builder, View { time: Some(time), ..self.view.clone() }, progress)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_screen_needs_a_longer_lead_the_more_is_wrong_with_it() {
        assert_eq!([1, 2, 5, 6].map(lead), [2, 2, 2, 3]);
    }
}
