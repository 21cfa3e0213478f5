//! Matching screenshots and films, and giving each what was found in it.

use super::State;
use crate::matching::recording::Followed;
use crate::matching::{self, Matched, Question, Screen, Solved};
use crate::project::{FrameBuilder, Reference};
use crate::units::Secs;
use crate::workbench::command::WindowRequest;
use crate::workbench::job_result::{JobKind, JobResult};
use crate::workbench::listed::{Move, Naming, Subject};
use crate::workbench::pane::Pane;
use anyhow::{Context, Result, anyhow};
use std::path::PathBuf;
use std::sync::Arc;

impl State {
    /// What was found in the reference that is shown or, with none, by the last match.
    pub fn matched(&self) -> Option<&Arc<Matched>> {
        self.references.matched(&self.derived.as_ref()?.scene())
    }

    /// With no `files`, the reference that is shown.
    pub(super) fn solve(&mut self, files: Vec<PathBuf>) -> Result<()> {
        self.face_the_reference();
        let builder = self.builder().context("nothing is open")?.clone();
        let view = &self.project.view;
        let question = if files.is_empty() {
            let entry = self
                .reference_entry()
                .context("open or paste a screenshot of this screen first")?;
            if entry.listed.is_a_film() && view.shown.is_menu() {
                return self.solve(vec![entry.listed.reference.path.clone()]);
            }
            let is_midway = matches!(self.assumed_subject(), Some(Subject::Moment { .. }));
            let is_named = is_midway || entry.listed.naming == Naming::Insisted;
            let screen = if is_named { Screen::AsViewed } else { Screen::Probably };
            let references = vec![entry.listed.reference.clone()];
            Question { view: view.clone(), screen, references, frame_height: None }
        } else {
            let view = view.elsewhere(view.route().clone(), None);
            let references = files.into_iter().map(Reference::of).collect();
            Question { view, screen: Screen::Unknown, references, frame_height: None }
        };
        let asked: Vec<_> = question.references.iter().map(|each| each.path.clone()).collect();
        // If this one is stopped, the last must not pass for its answer.
        self.references.set_matched(&asked, None);
        self.notice = None;
        self.jobs.replace(JobKind::Match, move |progress| {
            Ok(JobResult::Matched(matching::solve(&builder, question, progress)?.into(), asked))
        });
        self.for_window.push(WindowRequest::Reveal(Pane::Reference));
        Ok(())
    }

    fn subject_of(solved: &Solved) -> Subject {
        if solved.t.is_some() || solved.reference.film_at.is_some() {
            Subject::Moment { route: solved.view.route().clone(), time: solved.t }
        } else {
            Subject::Screen(solved.row.screen().into())
        }
    }

    /// Lays a screenshot, or a frame of a film, over what it was found to show.
    fn lay(&mut self, solved: &Solved) -> super::EntryId {
        let over = Self::subject_of(solved);
        let fitted = solved.reference.later_by(Secs::ZERO - solved.t.unwrap_or_default());
        let id = self.references.open(fitted.clone(), over.clone());
        self.references.change(id, |listed| {
            let Reference { blend, amount, .. } = listed.reference;
            listed.reference = Reference { blend, amount, ..fitted };
            listed.over = over;
            if listed.naming == Naming::Assumed && !solved.is_screen_in_doubt {
                listed.naming = Naming::Found;
            }
        });
        id
    }

    /// By its place among the screenshots of the match that is shown.
    pub(super) fn show_solved(&mut self, index: usize) {
        let Some(matched) = self.matched().cloned() else { return };
        if let Some(solved) = matched.screenshots.get(index) {
            let id = self.lay(solved);
            self.choose_reference(id);
        }
    }

    fn take_followed(&mut self, followed: &Followed, builder: &FrameBuilder) -> super::EntryId {
        let fitted = Reference { film_at: Some(Secs::ZERO), ..followed.reference.clone() };
        let moves = followed.steps.iter().map(|step| Move {
            row: step.id(),
            title: step.title(),
            film_at: followed.reference_for(step).film_at.unwrap_or_default(),
            details: followed.details_of(step, &builder.machine),
        });
        let id = self.references.open(fitted.clone(), Subject::Nothing);
        self.references.change(id, |listed| {
            let Reference { blend, amount, .. } = listed.reference;
            listed.reference = Reference { blend, amount, ..fitted };
            (listed.over, listed.naming, listed.moves) =
                (Subject::Nothing, Naming::Found, moves.collect());
        });
        id
    }

    pub(super) fn take_match(&mut self, matched: Arc<Matched>, asked: &[PathBuf]) {
        let Some(builder) = self.builder().cloned() else { return };
        let shown = self.reference_entry().map(|entry| (entry.id, entry.listed.over.clone()));
        let stills = matched.screenshots.iter().filter(|solved| solved.reference.film_at.is_none());
        let stills: Vec<_> = stills.map(|solved| (self.lay(solved), solved)).collect();
        let films: Vec<_> =
            matched.recordings.iter().map(|film| self.take_followed(film, &builder)).collect();
        self.references.set_matched(asked, Some(matched.clone()));
        let was_shown =
            stills.iter().find(|(id, _)| shown.as_ref().is_some_and(|shown| shown.0 == *id));
        if let Some(&film) = films.first() {
            self.show_move(film, 0);
        } else if let Some((&(id, solved), (_, assumed))) = was_shown.zip(shown) {
            if assumed != Self::subject_of(solved) {
                self.say(format!("{} shows {}, not {}.", solved.file, solved.row, assumed.name()));
                self.choose_reference(id);
            }
        } else if self.matched().is_none_or(|shown| !Arc::ptr_eq(shown, &matched)) {
            // Another reference lies here, and would hide these results.
            match (stills.first(), matched.left_out.first()) {
                (Some(&(id, _)), _) => self.choose_reference(id),
                (None, Some(left_out)) => {
                    self.fail(&anyhow!("{}: {}", left_out.file, left_out.why))
                }
                (None, None) => {}
            }
        }
    }

    /// Call before `new` takes the place of the open builder. A match speaks of the files that it was
    /// made on; only saving one's own edits leaves it true.
    pub(super) fn drop_outdated_match(&mut self, new: &FrameBuilder) {
        let Some(old) = self.builder().cloned() else { return };
        let text = &new.machine.file.text;
        let is_our_save = self.saved_text.take_if(|saved| saved == text).is_some();
        let is_same_machine = is_our_save || *text == old.machine.file.text;
        if is_same_machine && old.content.sources().is_same_as(new.content.sources()) {
            return;
        }
        let is_running = self.jobs.is_running(JobKind::Match);
        let was_in_sight = self.matched().is_some();
        self.jobs.cancel(JobKind::Match);
        if (self.references.drop_matches() && was_in_sight) || is_running {
            self.say("The sources or the machine file changed, so the match no longer holds. Match again.".into());
        }
    }
}
