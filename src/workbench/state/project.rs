//! The user's work in this window: the view with its undo, the settings and the receipts.

use crate::disk;
use crate::formats::picture::Picture;
use crate::machine::route::Route;
use crate::project::{Overrides, Shown, View};
use crate::scene::RenderOptions;
use crate::survey::receipts::{Receipt, Receipts};
use crate::workbench::settings::{Settings, read_or_set_aside};
use anyhow::Result;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Pinned receipts are saved here at once.
const RECEIPTS: &str = "receipts.toml";

#[derive(Default)]
pub struct Project {
    /// The folder of Siegescope's own files.
    pub home: PathBuf,
    pub settings: Settings,
    pub view: View,
    pub undo: Vec<Overrides>,
    pub redo: Vec<Overrides>,
    /// A drag is one edit, however many frames it lasts.
    pub(super) is_mid_edit: bool,

    pub receipts: Receipts,
    /// A receipts file that was opened, and its name.
    pub opened_receipts: Option<(String, Receipts)>,
    /// The view that was last opened or saved, and what its file held then.
    open_view: Option<(PathBuf, String)>,
    /// Screenshots by path; none while one is being read.
    pub(super) pictures: HashMap<PathBuf, Option<Result<Arc<Picture>, String>>>,
}

impl Project {
    /// With what kept a file of its own from being read, if anything did.
    pub fn open(home: PathBuf) -> (Self, Option<anyhow::Error>) {
        let mut trouble = None;
        let settings = read_or_set_aside(&Settings::path(&home), Settings::load)
            .map_err(|error| trouble = Some(error))
            .unwrap_or_default();
        let receipts = read_or_set_aside(&home.join(RECEIPTS), |path| Receipts::load(Some(path)))
            .map_err(|error| trouble = Some(error))
            .unwrap_or_default();
        (Self { home, settings, receipts, view: Self::first_view(), ..Self::default() }, trouble)
    }

    /// Unlike the command line, the window shows the 2D layer unless it is told not to.
    pub fn first_view() -> View {
        View {
            options: RenderOptions { interface: true, ..RenderOptions::default() },
            ..View::default()
        }
    }

    pub fn edit(&mut self, overrides: Overrides) {
        if overrides != self.view.overrides {
            let old = std::mem::replace(&mut self.view.overrides, overrides);
            if !std::mem::replace(&mut self.is_mid_edit, true) {
                self.undo.push(old);
            }
            self.redo.clear();
        }
    }

    pub fn push_undo(&mut self, old: Overrides) {
        self.undo.push(old);
        self.redo.clear();
    }

    pub fn undo(&mut self) {
        if let Some(old) = self.undo.pop() {
            self.redo.push(std::mem::replace(&mut self.view.overrides, old));
        }
    }

    pub fn redo(&mut self) {
        if let Some(new) = self.redo.pop() {
            self.undo.push(std::mem::replace(&mut self.view.overrides, new));
        }
    }

    /// Shows the menu at rest on a route, as it was last looked at.
    pub fn go(&mut self, route: Route) {
        self.view = self.view.elsewhere(route, None);
    }

    /// Unlike the command line, the window starts an object lit and on its ground.
    pub fn show(&mut self, shown: Shown) {
        let is_first_object = shown.is_object() && !self.view.shown.is_object();
        self.view = self.view.showing(shown);
        if is_first_object {
            self.view.options =
                RenderOptions { lit: true, ground: true, doors: true, ..self.view.options.clone() };
        }
    }

    pub fn note_open_view(&mut self, path: &Path) {
        self.open_view = disk::read_text(path).ok().map(|text| (path.into(), text));
    }

    /// False too if another program has written it since.
    pub fn is_open_view(&self, path: &Path) -> bool {
        self.open_view.as_ref().is_some_and(|(open, text)| {
            disk::is_same_file(open, path) && disk::read_text(path).is_ok_and(|now| now == *text)
        })
    }

    /// Starts from what is on disk now, so that another window's receipts stay.
    pub fn change_receipts(&mut self, change: impl FnOnce(&mut Vec<Receipt>)) -> Result<()> {
        let path = self.home.join(RECEIPTS);
        let _lock = disk::lock(&self.home);
        let mut damage = Ok(());
        if path.exists() {
            damage = read_or_set_aside(&path, |path| Receipts::load(Some(path)))
                .map(|stored| self.receipts = stored);
        }
        change(&mut self.receipts.list);
        self.receipts.save(&path).and(damage)
    }
}
