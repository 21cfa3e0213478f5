//! Solving screens from screenshots, with one verdict on what they all have in common.

mod proposal;
mod report;
mod verdict;

pub use proposal::Proposal;
pub use verdict::Verdict;

use super::comparing;
use crate::disk;
use crate::probe::compare::{self, NOTHING_COMPARED};
use crate::probe::fit::Fit;
use crate::probe::identify;
use crate::probe::identify::Guess;
use crate::probe::judge::{self, Judgement, Reach, Region, Supports};
use crate::probe::screenshot::Screenshot;
use crate::project::{Reference, Stage, View};
use crate::sources::Progress;
use crate::units::Secs;
use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use std::path::PathBuf;

/// A moment of a transition is believed only if it is this much nearer than any settled screen,
/// since a screen that is wrong in some way can look like one.
const MOVING: f32 = 0.4;

/// A screen that is far wrong in the machine file is still itself, so another must be this much nearer.
const PLAINLY: f32 = 0.6;

/// One screenshot, solved.
#[derive(Serialize)]
pub struct Solved {
    /// Without its folder.
    pub file: String,
    pub size: [u32; 2],
    /// The screen or transition that it shows.
    pub row: String,
    pub t: Option<Secs>,
    pub fit: Fit,
    pub supports: Supports,
    pub changes: Vec<Proposal>,
    /// What no change explains.
    pub regions: Vec<Region>,
    /// What was forgiven, as sentences.
    pub allowances: Vec<String>,
    pub score_before: f32,
    pub score_after: f32,
    /// As it was asked, on that row.
    #[serde(skip)]
    pub view: View,
    /// Fitted.
    #[serde(skip)]
    pub reference: Reference,
}

#[derive(Serialize)]
pub struct LeftOut {
    pub file: String,
    pub why: String,
}

#[derive(Serialize)]
pub struct Matched {
    pub screenshots: Vec<Solved>,
    pub left_out: Vec<LeftOut>,
    pub verdict: Verdict,
}

/// Which screen the screenshots show.
#[derive(Clone, Copy, PartialEq)]
pub enum Screen {
    AsViewed,
    /// The view's, unless another is plainly nearer.
    Probably,
    Unknown,
}

pub struct Question {
    /// Its look and edits are what the changes are made to.
    pub view: View,
    pub screen: Screen,
    pub references: Vec<Reference>,
    /// The game's, in screenshot pixels, if it is known.
    pub frame_height: Option<f32>,
}

/// A screenshot that has been fitted, named and judged.
struct Case {
    shot: Screenshot,
    view: View,
    fit: Fit,
    judged: Judgement,
}

fn screen_of(
    stage: &Stage,
    view: &View,
    known: Screen,
    shot: &Screenshot,
    progress: &Progress,
) -> Result<View> {
    if known == Screen::AsViewed {
        return Ok(view.clone());
    }
    let guesses = identify::identify(stage, view, shot, progress);
    if known == Screen::Probably {
        let own = guesses.iter().find(|guess| guess.route() == *view.route());
        let is_near = |own: &Guess| guesses[0].distance > PLAINLY * own.distance;
        if own.or(guesses.last()).is_none_or(is_near) {
            return Ok(view.clone());
        }
    }
    let best = guesses.first().context("it shows no screen of this machine")?;
    let settled =
        guesses.iter().find(|guess| guess.t.is_none() && best.distance > MOVING * guess.distance);
    let guess = settled.unwrap_or(best);
    Ok(view.elsewhere(guess.route(), guess.t))
}

impl Case {
    fn open(
        stage: &Stage,
        question: &Question,
        reference: &Reference,
        progress: &Progress,
    ) -> Result<Self> {
        let (mut shot, mut view) = (Screenshot::load(reference)?, question.view.clone());
        let frame = stage.frame(&view)?;
        let Some(fit) = comparing::fit(stage, &frame, &shot, question.frame_height) else {
            bail!("no fit: the picture does not show this machine")
        };
        shot.reference = fit.applied_to(&shot);
        view = screen_of(stage, &view, question.screen, &shot, progress)?;
        let judged = judge::judge(
            stage,
            &view,
            &shot,
            Reach { is_thorough: true, keeps_depth: false },
            progress,
        )?;
        ensure!(judged.before.pixels > 0, NOTHING_COMPARED);
        Ok(Self { shot, view, fit, judged })
    }

    fn supports(&self) -> Supports {
        self.judged.supports.unwrap_or_default()
    }

    /// Judges it again if it took the depth test otherwise than the screenshots together do.
    fn agree_on_depth(&mut self, stage: &Stage, depth: bool, progress: &Progress) -> Result<()> {
        if self.judged.view.look.depth != depth && self.supports().depth.on.is_some() {
            let mut view = self.view.clone();
            view.look.depth = depth;
            self.judged = judge::judge(
                stage,
                &view,
                &self.shot,
                Reach { is_thorough: true, keeps_depth: true },
                progress,
            )?;
        }
        Ok(())
    }

    fn solved(self, stage: &Stage) -> Result<Solved> {
        let scope = stage.scope(&stage.plan(&self.view)?, &self.view);
        let proposal = |finding| Proposal::new(stage, &scope, &self.judged, finding, &self.shot);
        Ok(Solved {
            file: disk::file_name(&self.shot.reference.path),
            size: self.shot.picture.size(),
            row: scope.name().into(),
            t: self.view.time,
            supports: self.supports(),
            changes: self.judged.findings.iter().map(proposal).collect::<Result<_>>()?,
            regions: [&self.judged.differing[..], &self.judged.regions].concat(),
            allowances: compare::allowances(stage, &self.judged),
            score_before: self.judged.before.score,
            score_after: self.judged.score_after,
            fit: self.fit,
            view: self.view,
            reference: self.shot.reference,
        })
    }
}

/// The pictures in a folder, by name; or the path itself, if it is no folder.
pub fn pictures_at(path: PathBuf) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path]);
    }
    let entries = path.read_dir().with_context(|| path.display().to_string())?;
    let is_picture = |file: &PathBuf| {
        crate::formats::Kind::of(&disk::file_name(file)) == crate::formats::Kind::Picture
    };
    let mut files: Vec<_> =
        entries.flatten().map(|entry| entry.path()).filter(is_picture).collect();
    ensure!(!files.is_empty(), "{} holds no pictures", path.display());
    files.sort();
    Ok(files)
}

/// A screenshot that cannot be used is left out, with the reason.
pub fn solve(stage: &Stage, mut question: Question, progress: &Progress) -> Result<Matched> {
    let view = &mut question.view;
    ensure!(
        view.visit().is_some(),
        "only the menu can be matched; compare an object or an interface instead"
    );
    (view.look.orbit, view.overrides.solo, view.overrides.paint_up_to) = Default::default();
    view.lift_mouse();
    let (mut cases, mut left_out) = (Vec::new(), Vec::new());
    for (index, reference) in question.references.iter().enumerate() {
        progress.enter(index, question.references.len());
        match Case::open(stage, &question, reference, progress) {
            Ok(case) => cases.push(case),
            Err(error) => left_out.push(LeftOut {
                file: disk::file_name(&reference.path),
                why: format!("{error:#}"),
            }),
        }
        ensure!(!progress.is_cancelled(), "cancelled");
    }
    let verdict = Verdict::of(
        &cases.iter().map(|case| (&case.fit, case.supports())).collect::<Vec<_>>(),
        &stage.machine,
    );
    if let Some(depth) = verdict.supports.depth.on {
        cases.iter_mut().try_for_each(|case| case.agree_on_depth(stage, depth, progress))?;
    }
    let screenshots = cases.into_iter().map(|case| case.solved(stage)).collect::<Result<_>>()?;
    Ok(Matched { screenshots, left_out, verdict })
}

impl Solved {
    /// The screen that it shows, or is on the way to.
    pub fn screen(&self) -> &str {
        self.row.rsplit('>').next().unwrap_or(&self.row)
    }
}

impl Matched {
    /// In the order in which they apply, and each only once.
    pub fn proposals(&self) -> Vec<&Proposal> {
        let mut all: Vec<&Proposal> = Vec::new();
        for proposal in self.screenshots.iter().flat_map(|solved| &solved.changes) {
            if !all.iter().any(|earlier| earlier.is_the_same_as(proposal)) {
                all.push(proposal);
            }
        }
        all
    }

    pub fn is_all_explained(&self) -> bool {
        self.left_out.is_empty() && self.screenshots.iter().all(|solved| solved.regions.is_empty())
    }

    /// The view with every change accepted, and the verdict's scale, lighting and depth test.
    pub fn accepted_in(&self, view: &View) -> View {
        let mut view = View { look: self.verdict.adopted_in(&view.look), ..view.clone() };
        for proposal in self.proposals() {
            proposal.accept(&mut view.overrides);
        }
        view
    }
}
