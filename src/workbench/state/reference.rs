//! The screenshot or film that each screen and each object remembers.

use super::State;
use super::derived::Derived;
use crate::disk::film::{self, Film};
use crate::disk::{self, typed_path};
use crate::formats::picture::{self, Picture};
use crate::machine::route::Route;
use crate::matching::screenshot::Screenshot;
use crate::matching::{self, Matched, Question, Screen, Solved};
use crate::project::{FrameBuilder, Reference};
use crate::units::Secs;
use crate::workbench::command::{Command, Tool, WindowRequest};
use crate::workbench::job_result::{JobKind, JobResult};
use crate::workbench::pane::Pane;
use crate::workbench::settings::Subject;
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::sync::Arc;

impl State {
    pub fn reference(&self) -> Option<&Reference> {
        self.project.settings.reference(&self.derived.as_ref()?.subject())
    }

    /// The reference, once its picture has been read.
    pub fn screenshot(&self) -> Option<Screenshot> {
        let reference = self.reference()?;
        if reference.film_at.is_some() {
            return self.film.screenshot(reference);
        }
        Some(Screenshot {
            picture: self.project.pictures.get(&reference.path)?.clone()?.ok()?,
            reference: reference.clone(),
        })
    }

    pub fn reference_error(&self) -> Option<&str> {
        self.project
            .pictures
            .get(&self.reference()?.path)?
            .as_ref()?
            .as_ref()
            .err()
            .map(String::as_str)
    }

    /// Reads it first, so that a bad picture does not displace a reference that was placed with care.
    pub(super) fn use_reference(&mut self, path: PathBuf) {
        self.refresh();
        let Some(subject) = self.derived.as_ref().map(Derived::subject) else { return };
        // The Play tool shows the menu with nothing over it.
        if self.focus.tool == Tool::Play {
            self.apply(Command::SetTool(Tool::Inspect));
        }
        self.jobs.start(JobKind::ReadScreenshot, move |_| {
            if film::is_film(&path) {
                Film::open(&path).with_context(|| path.display().to_string())?;
                return Ok(JobResult::FilmOpened(subject, path));
            }
            let picture = Arc::new(disk::read_picture(&path)?);
            Ok(JobResult::ReferenceRead(subject, path, picture))
        });
    }

    pub(super) fn take_reference(
        &mut self,
        subject: Subject,
        path: PathBuf,
        picture: Arc<Picture>,
    ) {
        self.say(format!("{} is the reference for {}", disk::file_name(&path), subject.name()));
        self.project.settings.set_reference(subject, Some(Reference::of(path.clone())));
        self.take_picture(path, Ok(picture));
        self.for_window.push(WindowRequest::Reveal(Pane::Reference));
    }

    /// Over the menu, it is followed at once. Over an object, it is lined up by hand.
    pub(super) fn take_film(&mut self, subject: Subject, path: PathBuf) -> Result<()> {
        self.for_window.push(WindowRequest::Reveal(Pane::Reference));
        if matches!(subject, Subject::Screen(_)) {
            return self.solve(vec![path]);
        }
        self.say(format!("{} is the reference for {}", disk::file_name(&path), subject.name()));
        let reference = Reference { film_at: Some(Secs::ZERO), ..Reference::of(path) };
        self.project.settings.set_reference(subject, Some(reference));
        Ok(())
    }

    /// Puts a step of the last match on the clock, with its film over it. Both are given by their places.
    pub(super) fn show_step(&mut self, film: usize, step: usize) {
        let Some((matched, builder)) = self.matched.clone().zip(self.builder().cloned()) else {
            return;
        };
        let Some(followed) = matched.recordings.get(film) else { return };
        let Some(step) = followed.steps.get(step) else { return };
        let Some(row) = builder.machine.file.row(&step.id()) else {
            return self.say(format!(
                "The machine lacks {}. Accept it and save, to see it play.",
                step.id()
            ));
        };
        // It starts at once, even from a screen that would wait.
        let mut route = Route::of_row(row);
        route.steps[0].at = Some(Secs::ZERO);
        let mut reference = followed.reference_for(step);
        if let Some(shown) = self.reference().filter(|shown| shown.path == reference.path) {
            (reference.blend, reference.amount) = (shown.blend, shown.amount);
        }
        self.project.settings.set_reference(Subject::Screen(step.to.clone()), Some(reference));
        self.playback.audition = None;
        self.go(route, Some(Secs::ZERO));
    }

    /// egui's own paste waits on the window's thread, and says nothing when it finds nothing.
    pub(super) fn read_clipboard(&mut self) {
        self.jobs.replace(JobKind::ReadClipboard, |_| {
            let mut clipboard = arboard::Clipboard::new().context("cannot reach the clipboard")?;
            if let Ok(image) = clipboard.get_image() {
                let (width, height) = (image.width as u32, image.height as u32);
                picture::check_size(width, height).context("the clipboard's picture")?;
                let pixels = image.bytes.as_chunks().0.to_vec();
                return Ok(JobResult::Pasted(Picture { width, height, pixels }));
            }
            let copied_file = clipboard.get().file_list().ok().and_then(|mut files| files.pop());
            let path = copied_file.or_else(|| Some(typed_path(&clipboard.get_text().ok()?)));
            path.filter(|path| path.is_file()).map(JobResult::FileToOpen).context(
                "the clipboard holds no PNG, bitmap or file; copy a screenshot or its file first",
            )
        });
    }

    /// A pasted picture is kept as a file, so that settings and views can name it.
    pub(super) fn paste_reference(&mut self, picture: Picture) {
        let folder = self.project.home.join("pasted");
        self.jobs.start(JobKind::KeepScreenshot, move |_| {
            let bytes = picture.png()?;
            let path = folder.join(format!("pasted-{:08x}.png", crc32fast::hash(&bytes)));
            disk::save(&path, &bytes).map(|()| JobResult::FileToOpen(path))
        });
    }

    pub(super) fn solve(&mut self, pictures: Vec<PathBuf>) -> Result<()> {
        let builder = self.builder().context("nothing is open")?.clone();
        let view = &self.project.view;
        let names_the_screen = pictures.is_empty();
        let (view, references) = if names_the_screen {
            (
                view.clone(),
                vec![
                    self.reference()
                        .context("open or paste a screenshot of this screen first")?
                        .clone(),
                ],
            )
        } else {
            let on_the_menu = view.elsewhere(view.route().clone(), None);
            (on_the_menu, pictures.into_iter().map(Reference::of).collect())
        };
        let screen = match names_the_screen {
            // Whoever has stopped in the middle of a route means that moment.
            true if view.route().steps.is_empty() || self.time() >= self.length() => {
                Screen::Probably
            }
            true => Screen::AsViewed,
            false => Screen::Unknown,
        };
        let question = Question { view, screen, references, frame_height: None };
        // If this one is stopped, the last must not pass for its answer.
        self.matched = None;
        self.notice = None;
        self.jobs.replace(JobKind::Match, move |progress| {
            Ok(JobResult::Matched(matching::solve(&builder, question, progress)?.into()))
        });
        self.for_window.push(WindowRequest::Reveal(Pane::Reference));
        Ok(())
    }

    /// Each screenshot becomes its screen's reference, unless that has another.
    pub(super) fn take_match(&mut self, matched: Arc<Matched>) {
        let has_steps = matched.recordings.first().is_some_and(|film| !film.steps.is_empty());
        for solved in matched.screenshots.iter().filter(|solved| solved.reference.film_at.is_none())
        {
            let subject = Subject::Screen(solved.row.screen().into());
            let settings = &mut self.project.settings;
            if settings
                .reference(&subject)
                .is_none_or(|current| current.path == solved.reference.path)
            {
                settings.set_reference(subject, Some(solved.reference.clone()));
            }
        }
        if let ([solved], []) = (&matched.screenshots[..], &matched.recordings[..]) {
            self.follow_the_screenshot(solved);
        }
        self.matched = Some(matched);
        if has_steps {
            self.show_step(0, 0);
        }
    }

    /// Call before `new` takes the place of the open builder. A match speaks of the files that it was
    /// made on; only saving one's own edits leaves it true.
    pub(super) fn drop_outdated_match(&mut self, new: &FrameBuilder) {
        let Some(old) = self.builder().cloned() else { return };
        let text = &new.machine.file.text;
        let is_our_save = self.sources.saved_text.take_if(|saved| saved == text).is_some();
        let is_same_machine = is_our_save || *text == old.machine.file.text;
        if is_same_machine && old.content.sources().is_same_as(new.content.sources()) {
            return;
        }
        let is_running = self.jobs.running().any(|(job, _)| job == JobKind::Match);
        self.jobs.cancel(JobKind::Match);
        if self.matched.take().is_some() || is_running {
            self.say("The sources or the machine file changed, so the match no longer holds. Match again.".into());
        }
    }

    /// If it was laid over another screen than the one that it shows.
    fn follow_the_screenshot(&mut self, solved: &Solved) {
        let is_over_this =
            self.reference().is_some_and(|current| current.path == solved.reference.path);
        let subject = self.derived.as_ref().map(|derived| derived.subject());
        if let Some(Subject::Screen(code)) =
            subject.filter(|shown| is_over_this && shown.name() != solved.row.screen())
        {
            self.say(format!("{} shows {}, not {code}.", solved.file, solved.row));
            self.project.settings.set_reference(Subject::Screen(code), None);
            self.go(solved.view.route().clone(), solved.view.time);
        }
    }

    pub(super) fn take_picture(&mut self, path: PathBuf, picture: Result<Arc<Picture>, String>) {
        self.project.pictures.insert(path, Some(picture));
        let settings = &self.project.settings;
        let in_use = || settings.references.values().chain(settings.object_references.values());
        self.project.pictures.retain(|path, _| in_use().any(|reference| reference.path == *path));
    }

    pub(super) fn fetch_reference(&mut self) {
        let reference = self.reference().cloned();
        let (time, length) = (self.time(), self.length());
        self.film.follow(&self.jobs.query_context(), reference.as_ref(), time, length);
        let Some(path) = reference
            .filter(|reference| reference.film_at.is_none())
            .map(|reference| reference.path.clone())
            .filter(|path| !self.project.pictures.contains_key(path))
        else {
            return;
        };
        self.project.pictures.insert(path.clone(), None);
        self.jobs.start(JobKind::ReadScreenshot, move |_| {
            let picture =
                disk::read_picture(&path).map(Arc::new).map_err(|error| format!("{error:#}"));
            Ok(JobResult::PictureRead(path, picture))
        });
    }
}
