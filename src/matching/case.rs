//! Solving one screenshot.

use super::compare;
use super::fit::Fit;
use super::judge::{self, Judgement, SearchOptions, Supports};
use super::screen::{Screen, screen_of};
use super::screenshot::{NOTHING_COMPARED, Screenshot};
use super::{Proposal, Question, Solved};
use crate::disk;
use crate::project::{FrameBuilder, Scope, View};
use crate::scene::raster;
use crate::sources::Progress;
use anyhow::{Context, Result, ensure};

/// With more interface pixels unexplained than this, 2% of the frame, a screen that was looked for
/// may well be the wrong one.
const MOST_UNEXPLAINED: usize = 9600;

/// A screenshot that has been fitted, named and judged.
pub(super) struct Case {
    shot: Screenshot,
    view: View,
    pub fit: Fit,
    judged: Judgement,
    /// The screen was not named, but looked for.
    is_screen_guessed: bool,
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
        let mut view = question.view.clone();
        let frame = builder.frame(&view)?;
        let fit = shot
            .fit(builder, &frame, question.frame_height)?
            .context("no fit: the picture does not show this machine")?;
        view = screen_of(builder, &view, question.screen, &shot, progress)?;
        progress.enter(2 * index + 1, steps);
        let judged = judge::judge(
            builder,
            &view,
            &shot,
            SearchOptions { is_thorough: true, keeps_depth: false },
            progress,
        )?;
        ensure!(judged.before.pixels > 0, NOTHING_COMPARED);
        Ok(Self { shot, view, fit, judged, is_screen_guessed: question.screen != Screen::AsViewed })
    }

    pub fn supports(&self) -> Supports {
        let supports = self.judged.supports.unwrap_or_default();
        if self.is_screen_in_doubt() {
            Supports { lit: supports.lit.doubted(), depth: supports.depth.doubted(), ..supports }
        } else {
            supports
        }
    }

    fn is_screen_in_doubt(&self) -> bool {
        let unexplained = self.judged.differing.iter().chain(&self.judged.regions);
        self.is_screen_guessed
            && unexplained.map(|region| region.pixels).sum::<usize>() > MOST_UNEXPLAINED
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
                SearchOptions { is_thorough: true, keeps_depth: true },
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
            SearchOptions { is_thorough: false, keeps_depth: true },
            progress,
        )?;
        let faults = |judged: &Judgement| judged.differing.len() + judged.regions.len();
        Ok(!again.findings.is_empty() || faults(&again) > faults(&self.judged))
    }

    pub fn solved(&self, builder: &FrameBuilder) -> Result<Solved> {
        let moment = builder.moment(&builder.plan(&self.view)?, &self.view);
        let row = moment.context("only the menu can be matched")?.row;
        let scope = Scope::Row(row.clone());
        let proposal = |finding| Proposal::new(builder, &scope, &self.judged, finding, &self.shot);
        let is_in_doubt = self.is_screen_in_doubt();
        let (doubted, earned): (Vec<_>, Vec<_>) =
            self.judged.findings.iter().partition(|_| is_in_doubt);
        let guesses =
            doubted.into_iter().map(|finding| &finding.change).chain(&self.judged.guesses);
        Ok(Solved {
            is_screen_in_doubt: is_in_doubt,
            guesses: guesses.map(|change| change.sentence(&builder.machine)).collect(),
            file: disk::file_name(&self.shot.reference.path),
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
