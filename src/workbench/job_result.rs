//! The kinds of job, and what each hands back to the state.

use super::listed::Subject;
use crate::formats::asp::Mesh;
use crate::formats::picture::Picture;
use crate::formats::prs::Clip;
use crate::formats::texture::Texture;
use crate::machine::art::OpenGame;
use crate::matching::Matched;
use crate::modding::changes::Changes;
use crate::project::FrameBuilder;
use crate::sources::{FileId, Library, Loaded, Opening, Problems};
use crate::survey::receipts::Receipt;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JobKind {
    Open,
    IndexTemplates,
    ReadFile,
    ReadScreenshot,
    ReadClipboard,
    KeepScreenshot,
    MakeDemoReference,
    Match,
    Compare,
    Plan,
    Pin,
    Export,
    ExportBundle,
    WriteReport,
    Extract,
    Pack,
}

impl JobKind {
    /// Whether it writes files that the user asked for.
    pub fn writes(self) -> bool {
        match self {
            Self::Export | Self::ExportBundle | Self::WriteReport | Self::Extract | Self::Pack => {
                true
            }
            Self::Open
            | Self::IndexTemplates
            | Self::ReadFile
            | Self::ReadScreenshot
            | Self::ReadClipboard
            | Self::KeepScreenshot
            | Self::MakeDemoReference
            | Self::Match
            | Self::Compare
            | Self::Plan
            | Self::Pin => false,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Open => "Opening",
            Self::IndexTemplates => "Reading templates",
            Self::ReadFile => "Reading",
            Self::ReadScreenshot => "Reading the reference",
            Self::ReadClipboard => "Reading the clipboard",
            Self::KeepScreenshot => "Keeping the screenshot",
            Self::MakeDemoReference => "Making the demo's reference",
            Self::Match => "Matching",
            Self::Compare => "Comparing",
            Self::Plan => "Listing what to write",
            Self::Pin => "Pinning",
            Self::Export => "Exporting",
            Self::ExportBundle => "Exporting the bundle",
            Self::WriteReport => "Writing the report",
            Self::Extract => "Extracting",
            Self::Pack => "Packing",
        }
    }
}

/// One that holds file ids has their library too, and is dropped if other sources are open by now.
pub enum JobResult {
    Loaded(Box<Load>),
    /// The same sources, now with every template read.
    Indexed(Arc<FrameBuilder>),
    FileRead {
        library: Arc<Library>,
        problems: Problems,
        opened: anyhow::Result<Opened>,
    },
    /// A screenshot that the user has just chosen for a subject.
    ReferenceRead(Subject, PathBuf, Arc<Picture>),
    FilmOpened(Subject, PathBuf),
    /// One that the settings name.
    PictureRead(PathBuf, Result<Arc<Picture>, String>),
    Pasted(Picture),
    FileToOpen(PathBuf),
    Pinned(Box<Receipt>),
    /// With the files that it was asked about.
    Matched(Arc<Matched>, Vec<PathBuf>),
    Compared(Arc<crate::modding::other_version::OtherVersion>),
    /// A GLB that has been written, and is to be watched.
    ForBlender(PathBuf),
    Planned(crate::modding::writing::Writing),
    /// With the sentence that says so.
    Saved(String),
    Exported {
        library: Arc<Library>,
        problems: Problems,
        sentence: String,
        bundle: Option<PathBuf>,
    },
}

pub struct Text {
    pub file: FileId,
    /// The line to go to, from 1.
    pub line: Option<usize>,
    pub lines: Vec<String>,
    /// By line: whether it starts inside a block comment.
    pub in_comment: Vec<bool>,
    pub warnings: Vec<crate::formats::gas::Warning>,
    /// By line and by the word that stands there: a clip whose whole name the game puts together.
    pub clips: HashMap<(usize, String), String>,
    /// Against the file that it covers, if any.
    pub changes: Option<Changes>,
    /// Whether those were asked for.
    pub starts_on_changes: bool,
}

/// A file that has been read, ready to show.
pub enum Opened {
    Mesh(FileId),
    /// With the mesh that it fits, if any does.
    Clip(Loaded<Clip>, Option<Loaded<Mesh>>),
    /// To compare with the one on the clock.
    OtherClip(Loaded<Clip>),
    Texture(Loaded<Texture>),
    Sound(FileId),
    Text(Text),
    Picture(Picture),
}

pub struct Load {
    pub opening: Opening,
    pub machine: Option<PathBuf>,
    pub game: Option<OpenGame>,
    pub builder: Arc<FrameBuilder>,
    /// False if only the menu's own templates have been read.
    pub is_indexed: bool,
    pub problems: Problems,
    /// Why the machine file was not taken; the last good one was used instead.
    pub file_error: Option<String>,
}
