//! The user's work in this window: the view with its undo, the settings and the receipts.

use crate::formats::picture::Picture;
use crate::machine::route::Route;
use crate::probe::receipts::Receipts;
use crate::project::{Overrides, Shown, View};
use crate::scene::Look;
use crate::workbench::settings::{Settings, read_or_set_aside};
use anyhow::Result;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The view is kept here on quitting, so that no experiment is lost.
pub const LAST_VIEW: &str = "last-view.toml";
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
    /// How the menu was looked at before an object took its place.
    menu_look: Look,
    pub receipts: Receipts,
    /// A receipts file that was opened, and its name.
    pub opened_receipts: Option<(String, Receipts)>,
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
        (Self { home, settings, receipts, ..Self::default() }, trouble)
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
        if self.view.visit().is_none() {
            self.view.look = self.menu_look.clone();
        }
        self.view = self.view.elsewhere(route, None);
    }

    /// Shows an object, lit and on its ground.
    pub fn show(&mut self, shown: Shown) {
        if self.view.visit().is_some() {
            let look = Look { lit: true, ground: true, ..self.view.look.for_model() };
            self.menu_look = std::mem::replace(&mut self.view.look, look);
        }
        self.view = self.view.showing(shown);
    }

    pub fn keep_receipts(&self) -> Result<()> {
        self.receipts.save(&self.home.join(RECEIPTS))
    }
}
