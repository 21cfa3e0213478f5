//! Everything that can be asked of the workbench.

use super::job_result::JobKind;
use super::layout::Layout;
use super::pane::Pane;
use super::settings::Subject;
use crate::content::equipment::Slot;
use crate::formats::picture::Picture;
use crate::formats::texture::Texture;
use crate::interface::Entered;
use crate::interface::{Pages, Widget};
use crate::machine::route::Route;
use crate::modding::gallery::BrowseFilter;
use crate::modding::lint::accepted;
use crate::modding::painting::RawPlan;
use crate::object::AnimationChoice;
use crate::porting::conform::Conformance;
use crate::porting::export::Clips;
use crate::project::changes::Change;
use crate::project::{MouseState, Overrides, Reference, Scrub, Selection, Shown, View};
use crate::scene::RenderOptions;
use crate::sources::{FileId, Files, Loaded, Opening, Place};
use crate::survey::receipts::{Measure, Receipts};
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
    /// As `ShowFile`, at a line if it has one.
    ShowPlace(Place),
    /// Shows what a text changes against the one that it covers.
    ShowChanges(FileId),
    ListProblems(ProblemSource),
    /// Accepts findings for good, in this mod's own file.
    Accept(PathBuf, Vec<accepted::Entry>),
    /// Writes a picture as a RAW, and from now on does so in this mod without asking.
    WriteIntoMod(RawPlan),
    /// Shows the template or the file of this name, and lists its uses.
    Follow(String),
    Retrace(Way),
    /// Chooses what the gallery lists, and the mod that is linted.
    Browse(BrowseFilter),
    /// Asks for a path, then does it.
    Ask(FileAction),
    /// Asks first, if it would replace a file that is not the open one.
    Write(FileAction, PathBuf),
    /// Keeps a copy of the file that is there, then writes.
    Replace(FileAction, PathBuf),
    /// Writes the user's work to the machine file.
    Save,
    Revert(Change),

    // What is shown.
    Go(Route, Option<Secs>),
    /// Goes to the start of a route and plays it.
    Run(Route),
    Boot {
        skip_intro: bool,
    },
    /// An object or a mesh, which starts on its animation.
    Show(Shown),
    /// Has the object that is shown do something else.
    Animate(AnimationChoice),
    /// Puts an item in a slot of that object. An empty name empties it; with none, it is as its template has it.
    Equip(Slot, Option<String>),
    /// Puts a part's clip on the clock at a time, or none. While an object is shown, it is the object's.
    Scrub(Option<Scrub>, Option<Secs>),
    BackToMenu,
    SetRenderOptions(RenderOptions),
    SetPictureSize([u32; 2]),
    Edit(Box<Overrides>),
    /// What a player has typed, chosen and turned on this screen.
    Enter(Entered),
    Undo,
    Redo,
    Select(Selection),
    SetTool(Tool),
    ShowSkeleton(bool),
    ShowWeights(bool),
    SetRuler(Option<[UiPx; 2]>),

    // The menu's own input.
    Mouse(MouseState),
    /// Opens and closes interface files over what is shown, and switches their groups.
    SetPages(Pages),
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
    /// Plays the sound of the film that is the reference, instead of ours.
    HearFilm(bool),

    // The reference and receipts.
    SetReference(Subject, Option<Reference>),
    ReadClipboard,
    PasteReference(Picture),
    DemoReference,
    /// Solves the screen that is shown from its reference; or, given pictures, whichever screens they show.
    Match(Vec<PathBuf>),
    /// A step of a film of the last match, both by their places.
    ShowStep {
        film: usize,
        step: usize,
    },
    Pin(String, Measure),
    Unpin(usize),

    // The window.
    Window(WindowRequest),
    /// Of the whole interface.
    SetZoom(f32),
    SetLight(bool),
    DismissTip(&'static str),
    Dialog(Option<Dialog>),
    CancelJob(JobKind),
    /// Closes the window, whatever that costs.
    QuitAnyway,
    Say(String),
    Many(Vec<Command>),
}

/// What only the window can do, since it holds the panes and the painter.
pub enum WindowRequest {
    Reveal(Pane),
    /// As `Reveal`, where there is the most room.
    RevealLarge(Pane),
    /// Lets a pane fill the window (if none, the one under the pointer), or brings the others back.
    Maximise(Option<Pane>),
    Close(Pane),
    /// A mod has been opened.
    ShowOpenedMod,
    UseLayout(Layout),
    SaveLayout(String),
    SavePicture(PathBuf),
}

impl From<WindowRequest> for Command {
    fn from(request: WindowRequest) -> Self {
        Self::Window(request)
    }
}

/// Which check the Problems pane lists.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ProblemSource {
    #[default]
    InView,
    Mod,
    Files,
    Menu,
}

/// Along the names that were followed.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Back,
    Forward,
}

/// What the mouse does in the viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Inspect,
    Play,
    Ruler,
}

#[derive(Clone)]
pub enum FileAction {
    Open,
    /// A folder of them, to match.
    Screenshots,
    Picture,
    View,
    Machine,
    Animation,
    Gltf(Box<View>, Clips),
    /// A file name to suggest, and the table.
    Table(&'static str, serde_json::Value),
    Extract(Files),
    Receipts(Receipts),
    Report(Receipts),
    /// A folder for a picture of this texture, which then stands in for it.
    Paint(Loaded<Texture>),
    /// A mod's folder, in which this picture becomes a RAW file.
    Raw(PathBuf),
    /// A tank for this folder.
    Pack(PathBuf),
    Bundle,
    /// To hold an engine's pictures against.
    ChooseBundle,
    ChooseEnginePictures,
    Conformance(Arc<Conformance>),
}

#[derive(Clone)]
pub enum Dialog {
    Path(FileAction),
    Replace(FileAction, PathBuf),
    WriteIntoMod(RawPlan),
    /// What quitting now would cost, as sentences.
    Quit(Vec<String>),
    LayoutName,
    Palette,
    Keys,
}

impl FileAction {
    /// Whether its path is one to read, and so must exist.
    pub fn reads(&self) -> bool {
        matches!(
            self,
            Self::Open | Self::Screenshots | Self::ChooseBundle | Self::ChooseEnginePictures
        )
    }

    pub fn wants_a_folder(&self) -> bool {
        matches!(
            self,
            Self::Extract(_)
                | Self::Screenshots
                | Self::Paint(_)
                | Self::Raw(_)
                | Self::Bundle
                | Self::ChooseBundle
                | Self::ChooseEnginePictures
        )
    }

    /// The dialog's title, and a name to suggest.
    pub fn words(&self) -> (&'static str, &'static str) {
        match self {
            Self::Open => ("Open", ""),
            Self::Screenshots => ("Match a folder of screenshots", ""),
            Self::Picture => ("Save the picture", "picture.png"),
            Self::View => ("Save the view", "view.toml"),
            Self::Machine => ("Save edits to a machine file", "my-machine.toml"),
            Self::Animation => ("Export an animated PNG", "transition.png"),
            Self::Gltf(..) => ("Export glTF", "mesh.glb"),
            Self::Table(name, _) => ("Export as JSON", name),
            Self::Extract(_) => ("Extract into a folder", "extracted"),
            Self::Receipts(_) => ("Save receipts", "receipts.toml"),
            Self::Report(_) => ("Write a report", "report.md"),
            Self::Paint(_) => ("Put a PNG to paint on into a folder", "painting"),
            Self::Raw(_) => ("Write the RAW into a mod's folder", "my-mod"),
            Self::Pack(_) => ("Pack the mod into a tank", "my-mod.dsres"),
            Self::Bundle => ("Export the bundle into a folder", "bundle"),
            Self::ChooseBundle => ("Choose the bundle's folder", ""),
            Self::ChooseEnginePictures => ("Choose your engine's folder", ""),
            Self::Conformance(_) => ("Write a report", "conformance.md"),
        }
    }
}
