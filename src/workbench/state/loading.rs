//! What is open, what is being opened, and everything that holds file ids. Those go when the sources do.

use super::work::take_edits;
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::formats::texture::Texture;
use crate::project::{FrameBuilder, View, ViewFile};
use crate::sources::watch;
use crate::sources::{FileId, Loaded, Opening, Problems};
use crate::workbench::job_result::Text;
use crate::workbench::watching::Watching;
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;

/// Files that were opened from the archives, shown until something else is.
#[derive(Default)]
pub struct Preview {
    pub texture: Option<Loaded<Texture>>,
    /// A clip that no mesh fits.
    pub lone_clip: Option<Loaded<Clip>>,
    /// The clip that the one on the clock is compared with.
    pub other_clip: Option<Loaded<Clip>>,
    pub text: Option<Arc<Text>>,
    pub last_file: Option<FileId>,
}

#[derive(Clone, Default)]
pub struct Request {
    pub opening: Opening,
    /// The built-in machine file, if none.
    pub machine: Option<PathBuf>,
    /// The user chose that machine file, so it is used even if the sources are another game's.
    pub names_its_machine: bool,
}

pub struct Open {
    pub builder: Arc<FrameBuilder>,
    pub(super) request: Request,
    /// What the title bar calls it.
    pub title: Option<String>,
    /// Why the machine file does not load; the last good one is in use.
    pub machine_error: Option<String>,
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
    /// The last window's.
    Resumed(Box<ViewFile>),
    Reference(PathBuf),
    Boot {
        skip_intro: bool,
    },
}

/// What was shown until a reload left the sources without it.
pub struct Absent {
    pub view: View,
    pub cause: String,
}

impl Absent {
    pub fn view_with_edits_of(&self, now: &View) -> View {
        let mut view = self.view.clone();
        take_edits(&mut view, now);
        view
    }
}

#[derive(Default)]
struct Pending {
    request: Request,
    waiting: Vec<Waiting>,
}

enum Stage {
    Starting(Pending),
    Open(Open),
    Reloading(Open, Pending),
}

impl Default for Stage {
    fn default() -> Self {
        Self::Starting(Pending::default())
    }
}

#[derive(Default)]
pub struct Loading {
    stage: Stage,
    absent: Option<Absent>,
    watching: Watching,
}

impl Loading {
    /// None only until the first load ends.
    pub fn open(&self) -> Option<&Open> {
        match &self.stage {
            Stage::Starting(_) => None,
            Stage::Open(open) | Stage::Reloading(open, _) => Some(open),
        }
    }

    pub(super) fn open_mut(&mut self) -> Option<&mut Open> {
        match &mut self.stage {
            Stage::Starting(_) => None,
            Stage::Open(open) | Stage::Reloading(open, _) => Some(open),
        }
    }

    /// What is on its way, or else what is open.
    pub fn asked(&self) -> &Request {
        match &self.stage {
            Stage::Starting(pending) | Stage::Reloading(_, pending) => &pending.request,
            Stage::Open(open) => &open.request,
        }
    }

    pub fn is_under_way(&self) -> bool {
        !matches!(self.stage, Stage::Open(_))
    }

    fn change_pending(&mut self, change: impl FnOnce(&mut Pending)) {
        let (open, mut pending) = match std::mem::take(&mut self.stage) {
            Stage::Starting(pending) => (None, pending),
            Stage::Reloading(open, pending) => (Some(open), pending),
            Stage::Open(open) => {
                let request = Request { names_its_machine: false, ..open.request.clone() };
                (Some(open), Pending { request, waiting: Vec::new() })
            }
        };
        change(&mut pending);
        self.stage = match open {
            Some(open) => Stage::Reloading(open, pending),
            None => Stage::Starting(pending),
        };
    }

    /// Call as a load starts. Gives what it is to open.
    pub(super) fn begin(&mut self) -> Request {
        self.change_pending(|_| {});
        self.asked().clone()
    }

    pub(super) fn ask_for_sources(&mut self, opening: Opening) {
        self.change_pending(|pending| pending.request.opening = opening);
    }

    pub(super) fn ask_for_machine(&mut self, machine: Option<PathBuf>) {
        self.change_pending(|Pending { request, .. }| {
            (request.machine, request.names_its_machine) = (machine, true)
        });
    }

    /// Unless one was asked for.
    pub(super) fn suggest_machine(&mut self, machine: Option<PathBuf>) {
        if !self.asked().names_its_machine {
            self.change_pending(|pending| pending.request.machine = machine);
        }
    }

    pub(super) fn wait(&mut self, waiting: Waiting) {
        self.change_pending(|pending| pending.waiting.push(waiting));
    }

    pub(super) fn wait_first(&mut self, waiting: Waiting) {
        self.change_pending(|pending| pending.waiting.insert(0, waiting));
    }

    pub(super) fn waiting(&self) -> &[Waiting] {
        match &self.stage {
            Stage::Starting(pending) | Stage::Reloading(_, pending) => &pending.waiting,
            Stage::Open(_) => &[],
        }
    }

    pub(super) fn take_resumed(&mut self) -> Option<Box<ViewFile>> {
        let Stage::Starting(Pending { waiting, .. }) = &mut self.stage else { return None };
        match waiting.extract_if(.., |waiting| matches!(waiting, Waiting::Resumed(_))).next() {
            Some(Waiting::Resumed(file)) => Some(file),
            _ => None,
        }
    }

    pub(super) fn awaits_a_named_view(&self) -> bool {
        self.waiting().iter().any(|waiting| matches!(waiting, Waiting::View(_)))
    }

    pub(super) fn awaits_a_view(&self) -> bool {
        self.waiting()
            .iter()
            .any(|waiting| matches!(waiting, Waiting::View(_) | Waiting::Resumed(_)))
    }

    /// Gives what waited for it.
    pub(super) fn arrive(&mut self, open: Open) -> Vec<Waiting> {
        match std::mem::replace(&mut self.stage, Stage::Open(open)) {
            Stage::Starting(pending) | Stage::Reloading(_, pending) => pending.waiting,
            Stage::Open(_) => Vec::new(),
        }
    }

    /// Goes back to what is open, and drops whatever waited.
    pub(super) fn abandon(&mut self) {
        self.stage = match std::mem::take(&mut self.stage) {
            Stage::Reloading(open, _) => Stage::Open(open),
            other => other,
        };
    }

    pub fn absent(&self) -> Option<&Absent> {
        self.absent.as_ref()
    }

    pub(super) fn set_absent(&mut self, absent: Option<Absent>) -> Option<Absent> {
        std::mem::replace(&mut self.absent, absent)
    }

    /// Since this was last asked.
    pub(super) fn have_files_changed(&self) -> bool {
        self.watching.has_seen_a_change()
    }

    pub(super) fn watch_files(&mut self, ctx: &egui::Context) -> Result<()> {
        let Some(Open { builder, request, .. }) = self.open() else { return Ok(()) };
        let sources = builder.content.sources();
        let plan = watch::Plan::new(&request.opening, sources, request.machine.as_deref());
        self.watching.follow(plan, ctx)
    }
}
