//! What is open, and everything that holds its file ids. Those all go when the sources do.

use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::formats::texture::Texture;
use crate::project::{FrameBuilder, ViewFile};
use crate::sources::watch::{self, Watch};
use crate::sources::{FileId, Loaded, Opening, Problems};
use crate::workbench::job_result::Text;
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
    pub builder: Arc<FrameBuilder>,
    /// What the builder was made of. [`Sources`] holds what was last asked for.
    pub(super) opening: Opening,
    pub(super) machine_path: Option<PathBuf>,
    /// False while only the menu's own templates have been read.
    pub is_indexed: bool,
    pub music: Option<Loaded<Sound>>,
    pub problems: Problems,
    pub preview: Preview,
}

/// What has to wait for the sources to open.
pub enum Waiting {
    ShowFile(PathBuf),
    /// A folder or a tank, which may turn out to be the game itself.
    Mod(PathBuf),
    View(Box<ViewFile>),
    Reference(PathBuf),
    Boot {
        skip_intro: bool,
    },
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
    /// What this window last saved as the machine file.
    pub(super) saved_text: Option<String>,
    pub(super) waiting: Vec<Waiting>,
    /// Once they have opened, unless something else waits for that.
    pub(super) picks_a_part: bool,
    watch: Option<Watch>,

    files_changed: Arc<AtomicBool>,
}

impl Sources {
    /// The machine file that the edits are made on, which is still the old one while another loads.
    pub(super) fn edited_machine(&self) -> Option<PathBuf> {
        self.open.as_ref().map_or(&self.machine_path, |open| &open.machine_path).clone()
    }

    pub(super) fn awaits_a_view(&self) -> bool {
        self.waiting.iter().any(|waiting| matches!(waiting, Waiting::View(_)))
    }

    /// Since this was last asked.
    pub fn have_changed(&self) -> bool {
        self.files_changed.swap(false, Relaxed)
    }

    pub fn watch_files(&mut self, builder: &FrameBuilder, ctx: &egui::Context) -> Result<()> {
        let plan = watch::Plan::new(
            &self.opening,
            builder.content.sources(),
            self.machine_path.as_deref(),
        );
        if self.watch.as_ref().is_some_and(|watch| watch.serves(&plan)) {
            return Ok(());
        }
        let changed = self.files_changed.clone();
        let ctx = ctx.clone();
        let wake = move || {
            changed.store(true, Relaxed);
            ctx.request_repaint();
        };
        self.watch = None;
        if plan != watch::Plan::default() {
            self.watch = Some(Watch::start(plan, wake)?);
        }
        Ok(())
    }
}
