//! Solving one screenshot.

mod alternatives;

use super::compare;
use super::fit::{Fit, Lead};
use super::judge::{self, Change, Effort, Judgement, Kind, SearchOptions, Supports};
use super::question::{Question, Screen};
use super::screen::{self, Doubt};
use super::screenshot::{NOTHING_COMPARED, Screenshot};
use super::{Proposal, Solved};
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

fn row_of(builder: &FrameBuilder, view: &View) -> Result<RowId> {
    let moment = builder.moment(&builder.plan(view)?, view);
    Ok(moment.context("only the menu can be matched")?.row)
}

fn faults(judged: &Judgement) -> usize {
    judged.findings.len() + judged.guesses.len() + judged.differing.len() + judged.regions.len()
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
        shot: Screenshot,
        progress: &Progress,
    ) -> Result<Self> {
        let mut case = Self::as_it_is(builder, question, index, shot, progress)?;
        // What lies over the menu can pass for another screen's parts, so the rest is asked.
        if let Some(cover) = case.judged.cover.filter(|_| case.is_screen_guessed) {
            let mut rest = case.shot.clone();
            rest.reference.ignore.push(cover);
            if let Ok((view, _)) = screen::locate(builder, question, &mut rest, progress)
                && view != case.view
                && faults(&judge::judge(builder, &view, &rest, THOROUGH, progress)?) == 0
            {
                case.judged = judge::judge(builder, &view, &case.shot, THOROUGH, progress)?;
                case.view = view;
            }
        }
        Ok(case)
    }

    /// Why it does not confirm its row, as the end of a sentence.
    pub fn obstacle(&self) -> String {
        let Judgement { differing, regions, guesses, .. } = &self.judged;
        let largest = differing.iter().chain(regions).max_by_key(|region| region.pixels);
        match (self.judged.cover, largest) {
            (Some(cover), _) => format!("something that we do not draw lies over it, at {cover}"),
            (None, Some(region)) => {
                format!("{} px at {} are not explained", region.pixels, region.rect)
            }
            (None, None) if guesses.is_empty() => "it is not seen at rest".into(),
            (None, None) => "a change is only a guess".into(),
        }
    }

    fn as_it_is(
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

    /// A frame of a film that has been fitted and followed, so that its moment is known. It gets a quick
    /// search, since in a move poses and places are the timing's business.
    pub fn of_frame(
        builder: &FrameBuilder,
        view: View,
        shot: Screenshot,
        fit: Fit,
        progress: &Progress,
    ) -> Result<Self> {
        let judged =
            judge::judge(builder, &view, &shot, SearchOptions::of(Effort::Quick), progress)?;
        Ok(Self { shot, view, fit, judged, is_screen_guessed: false, rival: None })
    }

    /// Searches a frame of a screen thoroughly, if anything is wrong in it. Unless it `is_at_rest`, a
    /// tail may run, or a move that the machine lacks may have left a part elsewhere.
    pub fn settle(
        &mut self,
        builder: &FrameBuilder,
        is_at_rest: bool,
        progress: &Progress,
    ) -> Result<()> {
        if faults(&self.judged) > 0 {
            self.judged = judge::judge(builder, &self.view, &self.shot, THOROUGH, progress)?;
        }
        self.rival = (!is_at_rest && !self.judged.findings.is_empty()).then_some(Doubt::InMotion);
        Ok(())
    }

    /// In interface pixels.
    pub fn unexplained(&self) -> usize {
        self.judged.left_by_guesses
    }

    pub fn film_at(&self) -> Option<crate::units::Secs> {
        self.shot.reference.film_at
    }

    /// The changes that it has earned.
    pub fn sentences(&self, machine: &Machine) -> Vec<String> {
        self.judged.findings.iter().map(|finding| finding.change.sentence(machine)).collect()
    }

    /// Whether those changes leave nothing in doubt.
    pub fn is_explained(&self) -> bool {
        self.doubt().is_none() && faults(&self.judged) == self.judged.findings.len()
    }

    /// Whether it is plainly of its screen, and not of one like it.
    pub fn is_recognised(&self) -> bool {
        self.doubt().is_none() && self.judged.guesses.is_empty() && !has_other_parts(&self.judged)
    }

    /// Whether they leave no more than the edges of what moves might.
    pub fn is_roughly_explained(&self) -> bool {
        self.doubt().is_none() && self.judged.left_by_guesses <= MOST_UNEXPLAINED / 2
    }

    /// Whether something lies over it, and the rest is roughly explained.
    pub fn is_only_covered(&self) -> bool {
        let Judgement { cover, differing, regions, .. } = &self.judged;
        cover.filter(|_| self.doubt().is_none()).is_some_and(|cover| {
            let beside = differing.iter().chain(regions).filter(|it| !judge::touch(cover, it.rect));
            beside.map(|region| region.pixels).sum::<usize>() <= MOST_UNEXPLAINED / 2
        })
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
        // Parts that all seem out of place, with none to vouch for the fit, are what a wrong fit shows.
        let adrift = self.judged.guesses.iter().filter(|guess| guess.change.kind() == Kind::Place);
        if self.fit.likeness < LEAST_LIKENESS || adrift.count() > 1 {
            Some(Doubt::PoorFit)
        } else if self.is_screen_guessed
            && (self.judged.left_by_guesses > MOST_UNEXPLAINED || self.judged.guesses.len() > 1)
        {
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
        let (earned, doubted): (Vec<_>, Vec<_>) =
            self.judged.findings.iter().partition(|_| !is_in_doubt);
        let guessed = doubted.into_iter().chain(&self.judged.guesses);
        let guessed: Vec<_> =
            guessed.map(|guess| Proposal::guess(builder, &scope, guess)).collect();
        let mut changes = earned.into_iter().map(proposal).collect::<Result<_>>()?;
        let asked = (&self.view, &self.judged.view.options);
        super::taking_back::prefer(&mut changes, builder, asked, &scope, &self.shot);
        Ok(Solved {
            is_screen_in_doubt: is_in_doubt,
            covered: self.judged.cover,
            doubt,
            guesses: guessed.iter().map(|guess| guess.sentence.clone()).collect(),
            guessed,
            file: self.shot.reference.title(),
            size: self.shot.picture.size(),
            row,
            t: self.view.time,
            supports: self.supports(),
            changes,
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
