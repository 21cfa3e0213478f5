//! What is open, and everything that holds its file ids. Those all go when the sources do.

use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::formats::texture::Texture;
use crate::project::{Stage, ViewFile};
use crate::sources::watch::{self, Watch};
use crate::sources::{FileId, Layer, Loaded, Opening, Problems};
use crate::workbench::command::Text;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

/// Files that were opened from the archives, shown until something else is.
#[derive(Default)]
pub struct Preview {
    pub texture: Option<Loaded<Texture>>,
    /// A clip that no mesh fits.
    pub lone_clip: Option<Loaded<Clip>>,
    pub text: Option<Arc<Text>>,
    pub last_file: Option<FileId>,
}

pub struct Open {
    pub stage: Arc<Stage>,
    /// False while only the menu's own templates have been read.
    pub is_indexed: bool,
    pub music: Option<Loaded<Sound>>,
    pub problems: Problems,
    pub preview: Preview,
}

/// What has to wait for the sources to open.
pub enum Waiting {
    ShowFile(PathBuf),
    View(Box<ViewFile>),
    Reference(PathBuf),
    Boot { skip_intro: bool },
}

#[derive(Default)]
pub struct Sources {
    pub opening: Opening,
    /// The built-in machine file, if none.
    pub machine_path: Option<PathBuf>,
    /// Why that file does not load; the last good one is in use.
    pub machine_error: Option<String>,
    /// None only until the first load ends.
    pub open: Option<Open>,
    pub(super) waiting: Vec<Waiting>,
    watch: Option<Watch>,
    watched: Vec<PathBuf>,
    files_changed: Arc<AtomicBool>,
}

impl Sources {
    /// Since this was last asked.
    pub fn have_changed(&self) -> bool {
        self.files_changed.swap(false, Relaxed)
    }

    pub fn watch_files(&mut self, stage: &Stage, ctx: &egui::Context) -> Result<()> {
        let sources =
            stage.content.sources().list.iter().filter(|source| source.layer > Layer::Demo);
        // A tank that is being rebuilt may fail to open, and must still be watched.
        let named =
            self.opening.paths.iter().filter(|path| !path.is_dir()).chain(&self.machine_path);
        let mut paths: Vec<_> = sources.map(|source| &source.path).chain(named).cloned().collect();
        paths.extend(self.watched.drain(..).filter(|old| {
            old.is_file() && self.opening.paths.iter().any(|root| old.starts_with(root))
        }));
        paths.sort();
        paths.dedup();
        let (changed, ctx) = (self.files_changed.clone(), ctx.clone());
        let wake = move || {
            changed.store(true, Relaxed);
            ctx.request_repaint();
        };
        self.watch = if paths.is_empty() { None } else { Some(watch::watch(&paths, wake)?) };
        self.watched = paths;
        Ok(())
    }
}
