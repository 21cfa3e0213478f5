//! Everything that can be asked of the workbench.

use super::job_result::JobKind;
use super::layout::Layout;
use super::listed::{Naming, Subject};
use super::pane::Pane;
use super::state::EntryId;
use crate::content::equipment::{Equip, Slot};
use crate::formats::picture::Picture;
use crate::formats::prs::Clip;
use crate::formats::texture::Texture;
use crate::interface::Entered;
use crate::interface::{Pages, Widget};
use crate::machine::route::Route;
use crate::modding::gallery::BrowseFilter;
use crate::modding::lint::accepted;
use crate::modding::painting::RawPlan;
use crate::modding::writing::{ClipEdit, Writing};
use crate::object::AnimationChoice;
use crate::porting::conform::Conformance;
use crate::porting::export::Clips;
use crate::project::Overlay;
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
    /// In the user's own editor, at a line.
    EditFile(PathBuf, Option<usize>),
    Mend(crate::modding::lint::Mending),
    /// Lets a picture stand in for its texture, after writing this texture into it.
    PaintOn(PathBuf, Option<Loaded<Texture>>),
    /// Lets a clip with these notes and this length stand in for it.
    EditClip(Loaded<Clip>, ClipEdit),
    WritePlanned(Writing),
    CompareAgainst(Option<Against>),
    BlendOther(Blend),
    ListOnlyChanges(bool),
    /// Shows the template or the file of this name, and lists its uses.
    Follow(String),
    Retrace(Way),
    /// Chooses what the gallery lists, and the mod that is linted.
    Browse(BrowseFilter),
    AskToRead(FileToRead),
    Read(FileToRead, PathBuf),
    /// Asks for a path, then writes.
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
    /// Ghosts this clip over the one on the clock.
    CompareWith(Option<FileId>),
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
    SetAid(Aid, bool),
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
    /// Puts the playhead at a time, and stops it there.
    PauseAt(Secs),
    SetLooping(bool),
    SetSpeed(f32),
    SetVolume(f32),
    SetMusic(bool),
    /// Plays this sound in place of the route's own, or stops doing so.
    Audition(Option<String>),
    HearOriginal(bool),
    /// Plays the sound of the film or of the other version, instead of ours.
    HearReference(bool),

    // The reference and receipts.
    EditReference(EntryId, Reference),
    /// Goes to what it shows.
    ChooseReference(EntryId),
    /// Says what it shows, and goes there.
    PlaceReference(EntryId, Subject, Naming),
    RemoveReference(EntryId),
    ReadClipboard,
    PasteReference(Picture),
    DemoReference,
    /// Solves the screen that is shown from its reference; or, given pictures, whichever screens they show.
    Match(Vec<PathBuf>),
    /// One of a film's moves.
    ShowMove(EntryId, usize),
    /// One of the screenshots of the match that is shown.
    ShowSolved(usize),
    Pin(String, Measure),
    Unpin(usize),

    // The window.
    Window(WindowRequest),
    /// Of the whole interface.
    SetZoom(f32),
    SetLight(bool),

    Dialog(Option<Dialog>),
    CancelJob(JobKind),
    /// Closes the window, whatever that costs.
    QuitAnyway,
    Say(String),
    Many(Vec<Command>),
}

/// Which other version what is open is compared with.
#[derive(Clone)]
pub enum Against {
    Path(PathBuf),
    /// The same, without this mod.
    Without(PathBuf),
    /// The same, without the edits that stand in for files.
    Unedited,
}

/// How one picture is laid over another.
#[derive(Clone, Copy, PartialEq)]
pub struct Blend {
    pub kind: Overlay,
    /// The opacity, or where the wipe is.
    pub amount: f32,
}

/// What only the window can do, since it holds the panes and the painter.
pub enum WindowRequest {
    Reveal(Pane),
    /// As `Reveal`, unless one of these is in front.
    RevealUnless(Pane, &'static [Pane]),
    /// As `Reveal`, where there is the most room.
    RevealLarge(Pane),
    /// Lets a pane fill the window (if none, the one under the pointer), or brings the others back.
    Maximise(Option<Pane>),
    Close(Pane),
    /// Brings a button's pane to the front, and presses it.
    Press(PaneButton),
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

/// A button whose effect only its pane knows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PaneButton {
    Fit,
    WhichScreen,
    AcceptAll,
    SaveUvLines,
    PaintOnTexture,
    /// The export of one of its tables, by its file's name.
    Table(Pane, &'static str),
}

impl PaneButton {
    pub fn pane(self) -> Pane {
        match self {
            Self::Fit | Self::WhichScreen | Self::AcceptAll => Pane::Reference,
            Self::SaveUvLines | Self::PaintOnTexture => Pane::Atlas,
            Self::Table(pane, _) => pane,
        }
    }
}

/// A way of looking that no view stores.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aid {
    Skeleton,
    Weights,
    BonePath,
    Boxes,
    WidgetRects,
    /// The reference is drawn. It is on while the Reference pane is in the layout.
    Overlay,
    /// The atlas has its bottom row first, as a RAW file does.
    VFlip,
}

impl Aid {
    pub const ALL: [Self; 7] = [
        Self::Overlay,
        Self::Skeleton,
        Self::Weights,
        Self::BonePath,
        Self::Boxes,
        Self::WidgetRects,
        Self::VFlip,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Skeleton => "Skeleton",
            Self::Weights => "Weights of the selected bones",
            Self::BonePath => "Bone's path",
            Self::Boxes => "Subset boxes",
            Self::WidgetRects => "Widget rects",
            Self::Overlay => "Overlay",
            Self::VFlip => "V-flip",
        }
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

#[derive(Clone, Copy, PartialEq)]
pub enum FileToRead {
    Anything,
    /// A folder of them, to match.
    Screenshots,
    /// To hold an engine's pictures against.
    Bundle,
    EnginePictures,
    OtherVersion,
}

impl FileToRead {
    pub fn title(self) -> &'static str {
        match self {
            Self::Anything => "Open",
            Self::Screenshots => "Match a folder of screenshots",
            Self::Bundle => "Choose the bundle's folder",
            Self::OtherVersion => "Compare with another tank, folder or install",
            Self::EnginePictures => "Choose your engine's folder",
        }
    }
}

/// Something to write.
#[derive(Clone)]
pub enum FileAction {
    Picture,
    View,
    Machine,
    Animation,
    Gltf(Box<View>, Clips),
    /// As `Gltf`, and from then on the file stands in for what it holds.
    Blender(Box<View>, Clips),
    /// A mod's folder, for the edited files.
    Edits,
    /// A mod's folder, for a template of the first name that specializes the second.
    Variant([String; 2], Equip),
    /// A file name to suggest, and the table.
    Table(&'static str, serde_json::Value),
    Extract(Files),
    Receipts(Receipts),
    Report(Receipts),
    /// A folder for a picture of this texture, which then stands in for it.
    Paint(Loaded<Texture>),
    /// A mod's folder, in which this picture becomes a RAW file.
    Raw(PathBuf),
    Pack(Box<crate::modding::packing::PackOrder>),
    Bundle,
    /// A picture of UV lines, and its texture's name.
    UvLines(Arc<Picture>, String),
    Conformance(Arc<Conformance>),
}

#[derive(Clone)]
pub enum Dialog {
    Read(FileToRead),
    Path(FileAction),
    Replace(FileAction, PathBuf),
    WriteIntoMod(RawPlan),
    /// Another picture is where this texture's was to go.
    OldPainting(Loaded<Texture>, PathBuf),
    Pack(PathBuf),
    Mend(crate::modding::lint::Mending),
    Writing(Writing),
    EditClip(Loaded<Clip>),
    /// With its parent and its outfit.
    VariantName(String, Equip),
    /// What quitting now would cost, as sentences.
    Quit(Vec<String>),
    LayoutName,
    Palette,
    Keys,
}

impl FileAction {
    pub fn wants_a_folder(&self) -> bool {
        matches!(
            self,
            Self::Extract(_)
                | Self::Paint(_)
                | Self::Raw(_)
                | Self::Bundle
                | Self::Edits
                | Self::Variant(..)
        )
    }

    /// The dialog's title, and a name to suggest.
    pub fn words(&self) -> (&'static str, &'static str) {
        match self {
            Self::Picture => ("Save the picture", "picture.png"),
            Self::View => ("Save the view", "view.toml"),
            Self::Machine => ("Save edits to a machine file", "my-machine.toml"),
            Self::Animation => ("Export an animated PNG", "transition.png"),
            Self::Gltf(..) => ("Export glTF", "mesh.glb"),
            Self::Blender(..) => ("Write a GLB to edit in Blender", "mesh.glb"),
            Self::Edits => ("Write the edits into a mod's folder", "my-mod"),
            Self::Variant(..) => ("Write the variant into a mod's folder", "my-mod"),
            Self::Table(name, _) => ("Export as JSON", name),
            Self::Extract(_) => ("Extract into a folder", "extracted"),
            Self::Receipts(_) => ("Save receipts", "receipts.toml"),
            Self::Report(_) => ("Write a report", "report.md"),
            Self::Paint(_) => ("Put a PNG to paint on into a folder", "painting"),
            Self::Raw(_) => ("Write the RAW into a mod's folder", "my-mod"),
            Self::Pack(_) => ("Pack the mod into a tank", "my-mod.dsres"),
            Self::Bundle => ("Export the bundle into a folder", "bundle"),
            Self::UvLines(..) => ("Save the UV lines", "uv-lines.png"),
            Self::Conformance(_) => ("Write a report", "conformance.md"),
        }
    }
}
