//! Solving screens from screenshots and films, with one verdict on what they all have in common.

pub mod arithmetic;
mod case;
pub mod compare;
pub mod fit;
pub mod identify;
pub mod judge;
mod proposal;
mod question;
pub mod recording;
mod report;
mod screen;
pub mod screenshot;
mod taking_back;
mod verdict;

pub use proposal::Proposal;
pub use question::{Question, Screen};
pub use verdict::Verdict;

use crate::disk::{
    self,
    film::{self, Film},
};
use crate::machine::RowId;
use crate::project::{FrameBuilder, Reference, View};
use fit::Fit;
use judge::{Region, SpriteStore, Supports};
use recording::{Advice, Followed};
use screenshot::Screenshot;

use crate::sources::Progress;
use crate::units::Secs;
use anyhow::{Context, Result, ensure};
use case::Case;
use serde::Serialize;
use std::path::PathBuf;

/// One screenshot, solved.
#[derive(Serialize)]
pub struct Solved {
    /// Without its folder.
    pub file: String,
    pub size: [u32; 2],
    /// The screen or transition that it shows.
    pub row: RowId,
    pub t: Option<Secs>,
    pub fit: Fit,
    pub supports: Supports,
    pub changes: Vec<Proposal>,
    /// Changes that help and have not passed the check, as sentences. They are never written.
    pub guesses: Vec<String>,
    /// The same, for the user to try one by one.
    #[serde(skip)]
    pub guessed: Vec<Proposal>,
    /// It may show another screen or moment, and so nothing is proposed.
    pub is_screen_in_doubt: bool,
    #[serde(skip)]
    doubt: Option<screen::Doubt>,
    /// Where something that we do not know may lie over the menu. Nothing is proposed there.
    pub covered: Option<crate::units::UiRect>,
    /// What no change explains.
    pub regions: Vec<Region>,
    /// What was forgiven, as sentences.
    pub allowances: Vec<String>,
    /// How it disagrees with the other screenshots, as sentences.
    pub conflicts: Vec<String>,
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
    /// It names no folder.
    pub why: String,
    pub is_unreadable: bool,
}

#[derive(Serialize)]
pub struct Matched {
    pub screenshots: Vec<Solved>,
    pub recordings: Vec<Followed>,
    /// What those call for in the transitions. Their frames that were solved are among the screenshots.
    pub advice: Advice,
    pub left_out: Vec<LeftOut>,
    pub verdict: Verdict,
    /// The changes are to the machine file with unsaved edits on top.
    pub has_own_edits: bool,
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

/// A screenshot or a film that cannot be used is left out, with the reason.
pub fn solve(
    builder: &FrameBuilder,
    mut question: Question,
    progress: &Progress,
) -> Result<Matched> {
    let view = &mut question.view;
    ensure!(
        view.shown.is_menu(),
        "only the menu can be matched; compare an object or an interface instead"
    );
    ensure!(
        builder.machine.has_menu(),
        "the sources hold no mesh of the menu; open the game's folder"
    );
    view.options.orbit = None;
    view.overrides.solo.clear();
    view.overrides.paint_up_to = None;
    view.lift_mouse();
    let sprites = SpriteStore::default();
    let mut cases = Vec::new();
    let mut recordings = Vec::new();
    let mut left_out = Vec::new();
    for (index, reference) in question.references.iter().enumerate() {
        let outcome = if film::is_film(&reference.path) {
            Film::open(&reference.path).map(|film| {
                let film = film.stopped_by(&progress.stopper);
                let (followed, stills) =
                    recording::follow(builder, &question, reference, &film, &sprites, progress)?;
                recordings.push(followed);
                Ok(stills)
            })
        } else {
            Screenshot::load(reference)
                .map(|shot| shot.sharing(&sprites))
                .map(|shot| Ok(vec![Case::open(builder, &question, index, shot, progress)?]))
        };
        let is_unreadable = outcome.is_err();
        match outcome.flatten() {
            Ok(solved) => cases.extend(solved),
            Err(error) => {
                let file = disk::file_name(&reference.path);
                let why = error.root_cause().to_string();
                left_out.push(LeftOut { file, why, is_unreadable });
            }
        }
        ensure!(!progress.is_cancelled(), "cancelled");
    }
    // What is left is short, and a bar that began again would seem to run backwards.
    progress.enter(1, 1);
    let verdict = Verdict::of(
        &cases.iter().map(|case| (&case.fit, case.supports())).collect::<Vec<_>>(),
        &builder.machine,
    );
    if let Some(depth) = verdict.supports.depth.on {
        cases.iter_mut().try_for_each(|case| case.agree_on_depth(builder, depth, progress))?;
    }
    let screenshots = cases.iter().map(|case| case.solved(builder)).collect::<Result<_>>()?;
    let has_own_edits = !disk::is_default(&question.view.overrides);
    let advice = Advice::of(&builder.machine, &question.view.overrides, &recordings);
    let mut matched = Matched { screenshots, recordings, advice, left_out, verdict, has_own_edits };
    for (index, case) in cases.iter().enumerate() {
        matched.screenshots[index].conflicts =
            matched.conflicts_of(index, case, builder, progress)?;
    }
    Ok(matched)
}

impl Solved {
    pub fn is_explained(&self) -> bool {
        self.regions.is_empty() && self.conflicts.is_empty() && self.guesses.is_empty()
    }

    /// What it cannot be sure of, as sentences.
    pub fn doubts(&self) -> Vec<String> {
        let screen = self.doubt.as_ref().map(|doubt| doubt.sentence(&self.row));
        let why =
            if self.is_screen_in_doubt { "" } else { ", since something else may explain it" };
        let guesses = self.guesses.iter().map(|guess| format!("Only a guess{why}: {guess}"));
        let cover = self.covered.map(|rect| format!("Something that we do not know may lie over the menu at {rect}, so nothing is proposed there"));
        screen
            .into_iter()
            .chain(cover)
            .chain(guesses)
            .chain(self.conflicts.iter().cloned())
            .collect()
    }
}

impl Matched {
    fn conflicts_of(
        &self,
        index: usize,
        case: &Case,
        builder: &FrameBuilder,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let solved = &self.screenshots[index];
        let mut conflicts = Vec::new();
        let mut others = self.proposals();
        others.retain(|other| !solved.changes.iter().any(|change| change.is_the_same_as(other)));
        if case.is_spoilt_by(&others, builder, progress)? {
            conflicts
                .push("The changes that other screenshots ask for would spoil this one".into());
        }
        if let (Some(depth), None) = (solved.supports.depth.on, self.verdict.supports.depth.on)
            && self.screenshots.iter().any(|other| other.supports.depth.on == Some(!depth))
        {
            let word = if depth { "on" } else { "off" };
            conflicts.push(format!("It needs the depth test {word}, unlike another screenshot"));
        }
        Ok(conflicts)
    }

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

    /// Whether any screenshot or film shows the menu.
    pub fn has_a_fit(&self) -> bool {
        !self.screenshots.is_empty() || !self.recordings.is_empty()
    }

    pub fn is_all_explained(&self) -> bool {
        self.left_out.is_empty()
            && self.advice.guesses.is_empty()
            && self.screenshots.iter().all(Solved::is_explained)
    }

    /// The view with every change accepted, every confirmed row marked, and the verdict's scale, lighting and depth test.
    pub fn accepted_in(&self, view: &View) -> View {
        let mut view = View { options: self.verdict.adopted_in(&view.options), ..view.clone() };
        for proposal in self.proposals() {
            proposal.accept(&mut view.overrides);
        }
        self.advice.accept(&mut view.overrides);
        view
    }
}
