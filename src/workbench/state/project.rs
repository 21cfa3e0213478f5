//! What this window shows and remembers: the view, the settings and the receipts.

use crate::disk;

use crate::machine::route::Route;
use crate::project::{Shown, View};
use crate::scene::RenderOptions;
use crate::survey::receipts::{Receipt, Receipts};
use crate::workbench::settings::{Settings, read_or_set_aside};
use anyhow::Result;

use std::path::{Path, PathBuf};

/// Pinned receipts are saved here at once.
const RECEIPTS: &str = "receipts.toml";

#[derive(Default)]
pub struct Project {
    /// The folder of Siegescope's own files.
    pub home: PathBuf,
    pub settings: Settings,
    pub view: View,

    pub receipts: Receipts,
    /// A receipts file that was opened, and its name.
    pub opened_receipts: Option<(String, Receipts)>,
    /// The view that was last opened or saved, and what its file held then.
    open_view: Option<(PathBuf, String)>,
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
    fn first_view() -> View {
        View {
            options: RenderOptions { interface: true, ..RenderOptions::default() },
            ..View::default()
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
