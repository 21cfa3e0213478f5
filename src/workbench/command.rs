//! Everything that can be asked of the workbench.

use super::layout::Layout;
use super::panes::Pane;
use super::state::{Opened, Tool};
use crate::formats::picture::Picture;
use crate::machine::Machine;
use crate::machine::config::Widget;
use crate::machine::view::{Look, Overrides, Route, Scrub};
use crate::machine::view_file::{Reference, Selection};
use crate::probe::receipts::{Measure, Receipt, Receipts};
use crate::sources::{FileId, Opening, Problems};
use crate::units::{Secs, UiPx};
use std::path::PathBuf;
use std::sync::Arc;

pub enum Command {
    // Sources and files.
    Open(PathBuf),
    SetSources(Opening),
    UseMachineFile(Option<PathBuf>),
    Reload,
    ShowFile(FileId),
    /// Asks for a path, then does it.
    Ask(Purpose),
    Write(Purpose, PathBuf),

    // What is shown.
    Go(Route, Option<Secs>),
    /// Goes to the start of a route and plays it.
    Run(Route),
    Boot {
        skip_intro: bool,
    },
    /// A clip on the clock at a time, or none.
    Scrub(Option<Scrub>, Option<Secs>),
    CloseModel,
    SetLook(Look),
    Edit(Overrides),
    Undo,
    Redo,
    Select(Selection),
    SetTool(Tool),
    ShowSkeleton(bool),
    SetRuler(Option<[UiPx; 2]>),

    // The menu's own input.
    Mouse {
        hover: Option<String>,
        press: Option<String>,
    },
    Click(Widget),
    Escape,

    // The clock and sound.
    SetPlaying(bool),
    Seek(Secs),
    SetLooping(bool),
    SetSpeed(f32),
    SetVolume(f32),
    SetMusic(bool),
    /// Plays this sound in place of the route's own, or stops doing so.
    Audition(Option<String>),
    HearOriginal(bool),

    // The reference and receipts.
    SetReference {
        screen: String,
        reference: Option<Reference>,
    },
    ReadClipboard,
    PasteReference(Picture),
    DemoReference,
    Pin(String, Measure),
    Unpin(usize),

    // The window.
    Reveal(Pane),
    UseLayout(Layout),
    SaveLayout(String),
    Dialog(Option<Dialog>),
    CancelJob(&'static str),
    Say(String),

    // From jobs.
    Loaded(Box<Load>),
    Show(Opened),
    PictureRead(PathBuf, Result<Arc<Picture>, String>),
    Pinned(Box<Receipt>),
    Many(Vec<Command>),
}

pub struct Load {
    pub opening: Opening,
    pub machine: Machine,
    pub problems: Problems,
    /// Why the machine file was not taken; the last good one was used instead.
    pub file_error: Option<String>,
}

#[derive(Clone)]
pub enum Purpose {
    Open,
    Picture,
    View,
    Machine,
    Animation,
    Gltf(String, Vec<FileId>),
    /// A file name to suggest, and the table.
    Table(&'static str, serde_json::Value),
    Extract(Vec<FileId>),
    Receipts(Receipts),
    Report(Receipts),
}

#[derive(Clone)]
pub enum Dialog {
    Path(Purpose),
    LayoutName,
    Palette,
    Keys,
}

impl Purpose {
    /// The dialog's title, and a name to suggest.
    pub fn words(&self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open", ""),
            Self::Picture => ("Save the picture", "picture.png"),
            Self::View => ("Save the view", "view.toml"),
            Self::Machine => ("Save edits to a machine file", "my-machine.toml"),
            Self::Animation => ("Export an animated PNG", "transition.png"),
            Self::Gltf(..) => ("Export glTF", "mesh.glb"),
            Self::Table(name, _) => ("Export as JSON", name),
            Self::Extract(_) => ("Extract into a folder", "extracted"),
            Self::Receipts(_) => ("Save receipts", "receipts.toml"),
            Self::Report(_) => ("Write a report", "report.md"),
        }
    }
}

impl Dialog {
    /// Whether it names files of the present sources, and so cannot outlive them.
    pub fn holds_files(&self) -> bool {
        matches!(self, Self::Path(Purpose::Extract(_) | Purpose::Gltf(..)))
    }
}
