//! The screenshot that each screen remembers.

use super::State;
use crate::formats::picture::{self, Picture};
use crate::machine::view_file::Reference;
use crate::probe::compare::Screenshot;
use crate::workbench::command::Command;
use crate::workbench::dialogs::typed_path;
use crate::workbench::panes::Pane;
use crate::{disk, session};
use anyhow::Context;
use std::path::PathBuf;
use std::sync::Arc;

impl State {
    /// Empty for a model.
    pub fn screen(&self) -> String {
        self.scene.as_ref().map(|scene| scene.frame.screen.clone()).unwrap_or_default()
    }

    pub fn reference(&self) -> Option<&Reference> {
        self.settings.references.get(&self.scene.as_ref()?.frame.screen)
    }

    /// The reference, once its picture has been read.
    pub fn screenshot(&self) -> Option<Screenshot> {
        let reference = self.reference()?;
        Some(Screenshot {
            picture: self.pictures.get(&reference.path)?.clone()?.ok()?,
            reference: reference.clone(),
        })
    }

    pub fn reference_error(&self) -> Option<&str> {
        self.pictures.get(&self.reference()?.path)?.as_ref()?.as_ref().err().map(String::as_str)
    }

    pub(super) fn set_reference(&mut self, screen: String, reference: Option<Reference>) {
        match reference {
            Some(reference) => self.settings.references.insert(screen, reference),
            None => self.settings.references.remove(&screen),
        };
    }

    /// Reads it first, so that a bad picture does not displace a reference that was placed with care.
    pub(super) fn use_reference(&mut self, path: PathBuf) {
        self.refresh();
        if self.view.model.is_some() {
            self.apply(Command::CloseModel);
        }
        let screen = self.screen();
        self.jobs.start("Reading the screenshot", move |_| {
            let picture = Arc::new(session::read_picture(&path)?);
            let reference = Some(Reference { path: path.clone(), ..Reference::default() });
            let steps = [
                Command::Say(format!("{} is the reference for {screen}", disk::file_name(&path))),
                Command::SetReference { screen, reference },
                Command::PictureRead(path, Ok(picture)),
                Command::Reveal(Pane::Reference),
            ];
            Ok(Command::Many(steps.into()))
        });
    }

    /// egui's own paste waits on the window's thread, and says nothing when it finds nothing.
    pub(super) fn read_clipboard(&mut self) {
        self.jobs.replace("Reading the clipboard", |_| {
            let mut clipboard = arboard::Clipboard::new().context("cannot reach the clipboard")?;
            if let Ok(image) = clipboard.get_image() {
                let (width, height) = (image.width as u32, image.height as u32);
                picture::check_size(width, height).context("the clipboard's picture")?;
                let pixels = image.bytes.as_chunks().0.to_vec();
                return Ok(Command::PasteReference(Picture { width, height, pixels }));
            }
            let copied_file = clipboard.get().file_list().ok().and_then(|mut files| files.pop());
            let path = copied_file.or_else(|| Some(typed_path(&clipboard.get_text().ok()?)));
            path.filter(|path| path.is_file()).map(Command::Open).context(
                "the clipboard holds no PNG, bitmap or file; copy a screenshot or its file first",
            )
        });
    }

    /// A pasted picture is kept as a file, so that settings and views can name it.
    pub(super) fn paste_reference(&mut self, picture: Picture) {
        let folder = self.home.join("pasted");
        self.jobs.start("Keeping the screenshot", move |_| {
            let bytes = picture.png()?;
            let path = folder.join(format!("pasted-{:08x}.png", crc32fast::hash(&bytes)));
            disk::save(&path, &bytes).map(|()| Command::Open(path))
        });
    }

    pub(super) fn take_picture(&mut self, path: PathBuf, picture: Result<Arc<Picture>, String>) {
        self.pictures.insert(path, Some(picture));
        self.pictures.retain(|path, _| {
            self.settings.references.values().any(|reference| reference.path == *path)
        });
        self.is_calm_due = true;
    }

    pub(super) fn fetch_reference(&mut self) {
        let Some(path) = self
            .reference()
            .map(|reference| reference.path.clone())
            .filter(|path| !self.pictures.contains_key(path))
        else {
            return;
        };
        self.pictures.insert(path.clone(), None);
        self.jobs.start("Reading the screenshot", move |_| {
            let picture =
                session::read_picture(&path).map(Arc::new).map_err(|error| format!("{error:#}"));
            Ok(Command::PictureRead(path, picture))
        });
    }
}
