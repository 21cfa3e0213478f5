//! Opening screenshots and films, and laying them over what they show.

use super::State;
use super::references::{Entry, EntryId};
use crate::disk::film::{self, Film};
use crate::disk::{self, typed_path};
use crate::formats::picture::{self, Picture};
use crate::machine::route::Route;
use crate::matching::screenshot::Screenshot;
use crate::project::Reference;
use crate::units::Secs;
use crate::workbench::command::{Aid, WindowRequest};
use crate::workbench::job_result::{JobKind, JobResult};
use crate::workbench::listed::{Naming, Subject};
use crate::workbench::pane::Pane;
use anyhow::{Context, Result};
use std::path::PathBuf;
use std::sync::Arc;

impl State {
    /// The one that lies over the picture.
    pub fn reference_entry(&self) -> Option<&Entry> {
        self.references.over(&self.derived.as_ref()?.scene())
    }

    pub fn reference(&self) -> Option<&Reference> {
        self.reference_entry().map(|entry| &entry.listed.reference)
    }

    /// The reference, once its picture has been read.
    pub fn screenshot(&self) -> Option<Screenshot> {
        let reference = self.reference()?;
        if reference.film_at.is_some() {
            return self.film.screenshot(reference);
        }
        let picture = self.references.picture(&reference.path)?.clone()?.ok()?;
        Some(Screenshot::new(picture, reference.clone()))
    }

    pub fn reference_error(&self) -> Option<&str> {
        let read = self.references.picture(&self.reference()?.path)?.as_ref()?;
        read.as_ref().err().map(String::as_str)
    }

    /// What a file that is opened now is taken to show.
    pub(super) fn assumed_subject(&self) -> Option<Subject> {
        let derived = self.derived.as_ref()?;
        let Some(moment) = &derived.moment else {
            return Some(Subject::Object(derived.scope.to_string()));
        };
        // Whoever has stopped in the middle of a route means that moment.
        let route = self.project.view.route();
        let is_midway = derived.timeline.plan.route().is_some()
            && !route.steps.is_empty()
            && self.time() < self.length();
        Some(if is_midway {
            Subject::Moment { route: route.clone(), time: Some(self.time()) }
        } else {
            Subject::Screen(moment.screen.clone())
        })
    }

    /// Reads it first, so that a bad picture is never listed.
    pub(super) fn use_reference(&mut self, path: PathBuf) {
        self.face_the_reference();
        let Some(subject) = self.assumed_subject() else { return };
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
        self.reread_changed_references();
        let id = self.references.open(Reference::of(path.clone()), subject.clone());
        self.references.change(id, |listed| {
            if listed.naming == Naming::Assumed {
                listed.over = subject;
            }
        });
        self.references.set_picture(path.clone(), Some(Ok(picture)));
        self.choose_reference(id);
        if let Some(entry) = self.references.get(id) {
            self.say(format!("{} lies over {}.", disk::file_name(&path), entry.listed.over.name()));
        }
        self.for_window.push(WindowRequest::Reveal(Pane::Reference));
    }

    /// Over the menu, it is followed at once. Over an object, it is lined up by hand.
    pub(super) fn take_film(&mut self, subject: Subject, path: PathBuf) -> Result<()> {
        self.reread_changed_references();
        self.for_window.push(WindowRequest::Reveal(Pane::Reference));
        let reference = Reference { film_at: Some(Secs::ZERO), ..Reference::of(path.clone()) };
        if !subject.is_an_object() {
            self.references.open(reference, Subject::Nothing);
            return self.solve(vec![path]);
        }
        self.say(format!("{} lies over {}.", disk::file_name(&path), subject.name()));
        let id = self.references.open(reference, subject);
        self.choose_reference(id);
        Ok(())
    }

    /// Lays it over what it shows, and goes there.
    pub(super) fn choose_reference(&mut self, id: EntryId) {
        self.references.change(id, |_| {});
        self.focus.aids.set(Aid::Overlay, true);
        self.face_the_reference();
        let is_there = self.reference_entry().is_some_and(|entry| entry.id == id);
        match self.references.get(id).map(|entry| entry.listed.over.clone()) {
            Some(Subject::Screen(code)) if !is_there || self.time() < self.length() => {
                self.go(Route::settled(&code), None)
            }
            Some(Subject::Moment { route, time }) => self.go(route, time),
            Some(Subject::Object(name)) if !is_there => self.follow(&name),
            _ => {}
        }
    }

    pub(super) fn place_reference(&mut self, id: EntryId, over: Subject, naming: Naming) {
        self.references.change(id, |listed| (listed.over, listed.naming) = (over, naming));
        self.choose_reference(id);
    }

    /// Puts one of a film's moves on the clock, with the film over it.
    pub(super) fn show_move(&mut self, id: EntryId, index: usize) {
        let Some(seen) = self.references.get(id).and_then(|entry| entry.listed.moves.get(index))
        else {
            return;
        };
        let Some(row) = self.builder().and_then(|builder| builder.machine.file.row(&seen.row))
        else {
            return self.say(format!(
                "The machine lacks {}. Accept it and save, to see it play.",
                seen.row
            ));
        };
        let mut route = Route::of_row(row);
        // It starts at once, even from a screen that would wait.
        route.steps.iter_mut().for_each(|step| step.at = Some(Secs::ZERO));
        let film_at = Some(seen.film_at);
        self.references.change(id, |listed| listed.reference.film_at = film_at);
        self.place_reference(id, Subject::Moment { route, time: Some(Secs::ZERO) }, Naming::Found);
    }

    /// For one that a view names.
    pub(super) fn lay_over_this(&mut self, reference: Reference) {
        let Some(mut over) = self.assumed_subject() else { return };
        if reference.film_at.is_some() && !over.is_an_object() {
            over = Subject::Moment {
                route: self.project.view.route().clone(),
                time: self.project.view.time,
            };
        }
        let id = self.references.open(reference.clone(), over.clone());
        self.references.change(id, |listed| (listed.reference, listed.over) = (reference, over));
        self.focus.aids.set(Aid::Overlay, true);
    }

    pub(super) fn reread_changed_references(&mut self) {
        let changed = self.references.notice_changes();
        if let Some(path) = changed.first() {
            self.film = Default::default();
            self.say(format!("{} has changed, and is read again.", disk::file_name(path)));
        }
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

    pub(super) fn fetch_reference(&mut self) {
        if self.references.watch(&self.jobs.spawner.ctx) {
            self.reread_changed_references();
        }
        let reference = self.reference().cloned();
        let (time, length) = (self.time(), self.length());
        self.film.follow(&self.jobs.query_context(), reference.as_ref(), time, length);
        let Some(path) = reference
            .filter(|reference| reference.film_at.is_none())
            .map(|reference| reference.path.clone())
            .filter(|path| self.references.picture(path).is_none())
        else {
            return;
        };
        self.references.set_picture(path.clone(), None);
        self.jobs.start(JobKind::ReadScreenshot, move |_| {
            let picture =
                disk::read_picture(&path).map(Arc::new).map_err(|error| format!("{error:#}"));
            Ok(JobResult::PictureRead(path, picture))
        });
    }
}
