//! Solving one screenshot.

use super::compare;
use super::fit::{Fit, Lead};
use super::judge::{
    self, Change, Effort, Gauge, Judgement, Kind, Rivalry, SearchOptions, Supports,
};
use super::question::{Question, Screen};
use super::screen::{self, Doubt};
use super::screenshot::{NOTHING_COMPARED, Screenshot};
use super::{Proposal, Solved};
use crate::machine::route::Route;
use crate::machine::{Machine, RowId};
use crate::project::{FrameBuilder, Scope, View};
use crate::scene::{RenderOptions, raster};
use crate::sources::Progress;
use anyhow::{Context, Result, ensure};

/// With more interface pixels unexplained than this, 2% of the frame, a screen that was looked for
/// may well be the wrong one.
const MOST_UNEXPLAINED: usize = 9600;
/// Changes that mend so many interface pixels may have misled the fit, so it is made again.
const MISLEADING: usize = 20_000;
/// With its changes made, a picture of this machine correlates at least so well with ours. A fit
/// that has slipped by one repeat of a pattern does not.
const LEAST_LIKENESS: f32 = 0.6;
/// So many other screens are solved. Each takes as long as the first.
const MOST_RIVALS: usize = 3;
/// One is given up only past so many edits, since a part in motion looks like several at first.
const PATIENCE: usize = 5;
const THOROUGH: SearchOptions = SearchOptions::of(Effort::Thorough);

/// A screenshot that has been fitted, named and judged.
pub(super) struct Case {
    shot: Screenshot,
    view: View,
    pub fit: Fit,
    judged: Judgement,
    /// The screen was not named, but looked for.
    is_screen_guessed: bool,
    /// What else explains it about as well.
    rival: Option<Doubt>,
}

/// What moves in a frame of a film.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stillness {
    AtRest,
    /// A tail runs, or a move that the machine lacks may have left a part elsewhere.
    Unsure,
    /// It is a moment of a transition.
    Moving,
}

fn row_of(builder: &FrameBuilder, view: &View) -> Result<RowId> {
    let moment = builder.moment(&builder.plan(view)?, view);
    Ok(moment.context("only the menu can be matched")?.row)
}

fn faults(judged: &Judgement) -> usize {
    judged.findings.len() + judged.guesses.len() + judged.differing.len() + judged.regions.len()
}

/// Another screen is ruled out if it has so many more faults. The more a screen needs, the likelier
/// that they have hidden what tells it from another.
fn lead(faults: usize, explained: usize) -> usize {
    let least = if explained == faults { 1 } else { 2 };
    least.max(faults / 2)
}

fn lead_needed(judged: &Judgement) -> usize {
    lead(faults(judged), judged.findings.len())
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
    rivalry.parts_wrong < faults(judged)
        || rivalry.own_parts_wrong < own + lead(own, judged.findings.len() - shared)
}

/// Whether a whole part comes or goes, and something else is wrong too.
fn has_other_parts(judged: &Judgement) -> bool {
    let is_of_a_whole_part = |change: &Change| match change {
        Change::Mask { subsets, .. } => subsets.len() > 1,
        _ => matches!(change, Change::Add { .. }),
    };
    faults(judged) > 1 && judged.changes().any(is_of_a_whole_part)
}

impl Case {
    /// `index` is its place among the question's screenshots.
    pub fn open(
        builder: &FrameBuilder,
        question: &Question,
        index: usize,
        mut shot: Screenshot,
        progress: &Progress,
    ) -> Result<Self> {
        let steps = 2 * question.references.len();
        progress.enter(2 * index, steps);
        let is_screen_guessed = question.screen != Screen::AsViewed;
        let (found, mut fit) = screen::locate(builder, question, &mut shot, progress)?;
        let view = if is_screen_guessed { found.clone() } else { question.view.clone() };
        if view != found {
            // Nothing is known of this view's likeness until it is mended, and fitted again.
            fit.likeness = 0.0;
        }
        progress.enter(2 * index + 1, steps);
        let judged = judge::judge(builder, &view, &shot, THOROUGH, progress)?;
        ensure!(judged.before.pixels > 0, NOTHING_COMPARED);
        let mut case = Self { shot, view, fit, judged, is_screen_guessed, rival: None };
        let is_as_expected = question.screen == Screen::Probably && case.view == question.view;
        case.refit(builder, question.frame_height, progress)?;
        ensure!(case.fit.likeness > 0.0, screen::NO_FIT);
        case.try_moves_nearby(builder, progress)?;
        if is_screen_guessed {
            case.retime(builder, progress)?;
            if !is_as_expected && case.try_rivals(builder, progress)? {
                case.refit(builder, question.frame_height, progress)?;
                case.try_moves_nearby(builder, progress)?;
            }
            case.try_every_move(builder, progress)?;
        } else if case.view != found && faults(&case.judged) > 0 {
            case.try_instead(builder, &found, progress)?;
        }
        Ok(case)
    }

    /// A frame of a film that has been fitted and followed, so that its moment is known.
    pub fn of_frame(
        builder: &FrameBuilder,
        view: View,
        shot: Screenshot,
        fit: Fit,
        stillness: Stillness,
        progress: &Progress,
    ) -> Result<Self> {
        // In a move, poses and places are the timing's business.
        let effort = if stillness == Stillness::Moving { Effort::Quick } else { Effort::Thorough };
        let judged = judge::judge(builder, &view, &shot, SearchOptions::of(effort), progress)?;
        let rival = (stillness == Stillness::Unsure && !judged.findings.is_empty())
            .then_some(Doubt::InMotion);
        Ok(Self { shot, view, fit, judged, is_screen_guessed: false, rival })
    }

    /// The changes that it has earned.
    pub fn sentences(&self, machine: &Machine) -> Vec<String> {
        self.judged.findings.iter().map(|finding| finding.change.sentence(machine)).collect()
    }

    /// Whether those changes leave nothing in doubt.
    pub fn is_explained(&self) -> bool {
        self.doubt().is_none() && faults(&self.judged) == self.judged.findings.len()
    }

    /// Whether they leave no more than the edges of what moves might.
    pub fn is_roughly_explained(&self) -> bool {
        self.doubt().is_none() && self.judged.left_by_guesses <= MOST_UNEXPLAINED / 2
    }

    /// The nearest screen need not be the one that needs the fewest changes. Says whether it took another.
    fn try_rivals(&mut self, builder: &FrameBuilder, progress: &Progress) -> Result<bool> {
        if self.judged.findings.is_empty() {
            return Ok(false);
        }
        let first = self.view.clone();
        let to_beat = faults(&self.judged) + lead_needed(&self.judged);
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
        let to_beat = faults(&self.judged) + lead_needed(&self.judged);
        let is_as_good = |(view, judged): &&(View, Judgement)| {
            view.time.is_none()
                && judged.left_by_guesses <= MOST_UNEXPLAINED
                && faults(judged) < to_beat
        };
        let rival = others.iter().find(is_as_good).filter(|_| !self.judged.findings.is_empty());
        self.rival = rival.map(|(view, _)| row_of(builder, view).map(Doubt::Rival)).transpose()?;
        Ok(self.view != first)
    }

    /// A moment in motion is never a reason to change a settled screen.
    fn try_moves_nearby(&mut self, builder: &FrameBuilder, progress: &Progress) -> Result<()> {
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
    fn try_every_move(&mut self, builder: &FrameBuilder, progress: &Progress) -> Result<()> {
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
    fn try_instead(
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
    fn retime(&mut self, builder: &FrameBuilder, progress: &Progress) -> Result<()> {
        if self.view.time.is_some()
            && faults(&self.judged) > 0
            && let Some(time) = Gauge::new(builder, &self.view, &self.shot)?.exact_time()
        {
            self.go_to(builder, View { time: Some(time), ..self.view.clone() }, progress)?;
        }
        Ok(())
    }

    /// Fits the mended view, if the faults may have misled the first fit, and judges again if they did.
    fn refit(
        &mut self,
        builder: &FrameBuilder,
        frame_height: Option<f32>,
        progress: &Progress,
    ) -> Result<()> {
        let mended_pixels: usize =
            self.judged.findings.iter().map(|finding| finding.wrong_before).sum();
        let has_a_place = self.judged.changes().any(|change| change.kind() == Kind::Place);
        let is_in_question = has_a_place || self.judged.is_adrift;
        if mended_pixels < MISLEADING && !is_in_question && self.fit.likeness >= LEAST_LIKENESS {
            return Ok(());
        }
        let mut mended = self.judged.guessed_view.clone();
        mended.options = RenderOptions { depth: mended.options.depth, ..self.view.options.clone() };
        let mut shot = self.shot.clone();
        let lead = Lead::Sampled(&self.fit, self.judged.sampling);
        let fit = shot.fit_with(builder, &builder.frame(&mended)?, frame_height, lead)?;
        match fit {
            Some(fit) if fit.is_the_same_as(&self.fit) => self.fit.likeness = fit.likeness,
            Some(fit) => {
                self.judged = judge::judge(builder, &self.view, &shot, THOROUGH, progress)?;
                self.shot = shot;
                self.fit = fit;
            }
            None => {}
        }
        Ok(())
    }

    pub fn supports(&self) -> Supports {
        let supports = self.judged.supports.unwrap_or_default();
        if self.doubt().is_some_and(|doubt| matches!(doubt, Doubt::MuchDiffers | Doubt::PoorFit)) {
            Supports {
                lit: supports.lit.doubted(),
                depth: supports.depth.doubted(),
                interface: supports.interface.doubted(),
            }
        } else {
            supports
        }
    }

    fn doubt(&self) -> Option<Doubt> {
        if self.fit.likeness < LEAST_LIKENESS {
            Some(Doubt::PoorFit)
        } else if self.is_screen_guessed && self.judged.left_by_guesses > MOST_UNEXPLAINED {
            Some(Doubt::MuchDiffers)
        } else if self.is_screen_guessed
            && self.view.time.is_some()
            && !self.judged.findings.is_empty()
        {
            Some(Doubt::InMotion)
        } else if self.is_screen_guessed && self.rival.is_none() && has_other_parts(&self.judged) {
            Some(Doubt::OtherParts)
        } else {
            self.rival.clone()
        }
    }

    /// Judges it again if it took the depth test otherwise than the screenshots together do.
    pub fn agree_on_depth(
        &mut self,
        builder: &FrameBuilder,
        depth: bool,
        progress: &Progress,
    ) -> Result<()> {
        if self.judged.view.options.depth != depth && self.supports().depth.on.is_some() {
            let mut view = self.view.clone();
            view.options.depth = depth;
            self.judged = judge::judge(
                builder,
                &view,
                &self.shot,
                SearchOptions { keeps_depth: true, ..THOROUGH },
                progress,
            )?;
        }
        Ok(())
    }

    /// `others` are the changes that only other screenshots ask for.
    pub fn is_spoilt_by(
        &self,
        others: &[&Proposal],
        builder: &FrameBuilder,
        progress: &Progress,
    ) -> Result<bool> {
        let mut view = self.judged.view.clone();
        for proposal in others {
            proposal.accept(&mut view.overrides);
        }
        let paint = |view| {
            builder.frame(view).map(|frame| raster::paint(&frame, &frame.projection()).pixels)
        };
        if others.is_empty() || paint(&view)? == paint(&self.judged.view)? {
            return Ok(false);
        }
        let again = judge::judge(
            builder,
            &view,
            &self.shot,
            SearchOptions { keeps_depth: true, ..SearchOptions::of(Effort::Quick) },
            progress,
        )?;
        let places = |judged: &Judgement| judged.differing.len() + judged.regions.len();
        Ok(!again.findings.is_empty() || places(&again) > places(&self.judged))
    }

    pub fn solved(&self, builder: &FrameBuilder) -> Result<Solved> {
        let row = row_of(builder, &self.view)?;
        let scope = Scope::Row(row.clone());
        let proposal = |finding| Proposal::new(builder, &scope, &self.judged, finding, &self.shot);
        let doubt = self.doubt();
        let is_in_doubt = doubt.is_some();
        let (doubted, earned): (Vec<_>, Vec<_>) =
            self.judged.findings.iter().partition(|_| is_in_doubt);
        let guesses =
            doubted.into_iter().map(|finding| &finding.change).chain(&self.judged.guesses);
        Ok(Solved {
            is_screen_in_doubt: is_in_doubt,
            doubt,
            guesses: guesses.map(|change| change.sentence(&builder.machine)).collect(),
            file: self.shot.reference.title(),
            size: self.shot.picture.size(),
            row,
            t: self.view.time,
            supports: self.supports(),
            changes: earned.into_iter().map(proposal).collect::<Result<_>>()?,
            regions: [&self.judged.differing[..], &self.judged.regions].concat(),
            allowances: compare::allowances(builder, &self.judged),
            conflicts: Vec::new(),
            score_before: self.judged.before.score,
            score_after: self.judged.score_after,
            fit: self.fit.clone(),
            view: self.view.clone(),
            reference: self.shot.reference.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_screen_needs_a_longer_lead_the_more_is_wrong_with_it() {
        let each = [(1, 1), (2, 1), (3, 3), (4, 4), (6, 5)];
        assert_eq!(each.map(|(faults, explained)| lead(faults, explained)), [1, 2, 1, 2, 3]);
    }
}
