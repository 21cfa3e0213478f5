//! The commands and their flags. The doc comments here are the `--help` text.

mod mods;
mod subcommands;
mod values;
mod view;

pub use mods::{DiffArgs, ImportArgs, ImportCommand, NewTemplateArgs, PrsEditArgs};
pub use subcommands::{
    AspCommand, ExportCommand, GasCommand, GltfArgs, LintArgs, PackArgs, PrsCommand, RawCommand,
    SnoCommand, SoundCommand, TankCommand, TemplateCommand,
};
pub use view::{EquipArg, ShadowMode, ViewArgs};

use crate::porting::conform::Tolerance;
use crate::scene::edits::Shadows;
use crate::sources::game::Edition;
use crate::units::UiRect;
use clap::{Parser, Subcommand};
use std::path::PathBuf;
use values::{finite, numbers, rect, size};

/// Inspects Dungeon Siege's archives, rigs and 3D main menu. With no command, opens the workbench.
#[derive(Parser)]
#[command(
    name = "siegescope",
    version,
    after_help = "Exit codes: 0 done; 1 a check found a difference or a damaged file; 2 it could not run."
)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowArgs,
    #[command(flatten)]
    pub sources: SourceArgs,
    /// Print JSON instead of tables
    #[arg(long, global = true, help_heading = "Output")]
    pub json: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sources")]
pub struct SourceArgs {
    /// Add a tank, a loose folder or a game folder (repeatable)
    #[arg(long, global = true, value_name = "PATH")]
    pub open: Vec<PathBuf>,
    /// Add the demo machine beneath the other sources
    #[arg(long, global = true)]
    pub demo: bool,
    /// Leave out the source of this name, such as Bits (repeatable)
    #[arg(long, global = true, value_name = "NAME")]
    pub without: Vec<String>,
    /// Which game of an install that has the expansion [default: expansion]
    #[arg(long, global = true, value_name = "WHICH")]
    pub game: Option<GameArg>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum GameArg {
    /// Dungeon Siege
    Base,
    /// Legends of Aranna
    Expansion,
}

impl From<GameArg> for Edition {
    fn from(game: GameArg) -> Self {
        match game {
            GameArg::Base => Self::Base,
            GameArg::Expansion => Self::Expansion,
        }
    }
}

#[derive(clap::Args, Default, PartialEq)]
pub struct WindowArgs {
    /// Tanks, folders, files, screenshots, views or machine files to open in the workbench
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Open a saved view
    #[arg(long, value_name = "FILE")]
    pub view: Option<PathBuf>,
    /// Use your own machine file
    #[arg(long, value_name = "FILE")]
    pub machine: Option<PathBuf>,
    /// Start in this layout: a preset, one that you saved, or a file
    #[arg(long, value_name = "NAME")]
    pub layout: Option<String>,
    /// Play the menu from its boot
    #[arg(long)]
    pub boot: bool,
    /// Play the menu from its fly-in
    #[arg(long)]
    pub no_intro: bool,
    /// The window's size
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub window: Option<[u32; 2]>,
    /// For the benchmark: loop the view's route for this many frames, and print the frame rate
    #[arg(long, hide = true)]
    pub profile_frames: Option<u32>,
    /// For the benchmark: keep the pointer moving over the picture meanwhile
    #[arg(long, hide = true)]
    pub profile_hovering: bool,
    /// For the benchmark: then visit every pane, and print the seconds of the slowest frame
    #[arg(long, hide = true)]
    pub profile_panes: bool,
    #[arg(long, hide = true)]
    pub profile_compare: bool,
    /// For the benchmark: start each kind of job on the inputs in this folder, and print its seconds
    #[arg(long, hide = true, requires = "profile_frames")]
    pub profile_jobs: Option<PathBuf>,
    /// For the benchmark: print the time of day and the playhead at each frame that plays
    #[arg(long, hide = true)]
    pub trace_clock: bool,
}

#[derive(clap::Args)]
pub struct MachineArg {
    /// Use your own machine file
    #[arg(long, value_name = "FILE")]
    pub machine: Option<PathBuf>,
}

impl From<ShadowMode> for Shadows {
    fn from(mode: ShadowMode) -> Self {
        match mode {
            ShadowMode::AsScreen => Self::AsScreen,
            ShadowMode::Under => Self::Under,
            ShadowMode::Authored => Self::Authored,
            ShadowMode::Off => Self::Off,
        }
    }
}

#[derive(clap::Args)]
pub struct CompareArgs {
    #[command(flatten)]
    pub view: ViewArgs,
    /// A PNG, JPEG, BMP, WebP, GIF, TIFF or TGA screenshot; the view's own if left out
    #[arg(help_heading = "Arguments")]
    pub image: Option<PathBuf>,
    /// Find scale, stretch and offset first, and allow for lighting, blur, a cursor and the game's own text
    #[arg(long, help_heading = "Options")]
    pub fit: bool,
    /// The game's height in screenshot pixels, for a picture cropped on every side
    #[arg(long, value_name = "PIXELS", requires = "fit", help_heading = "Options", value_parser = clap::value_parser!(u32).range(1..))]
    pub frame_height: Option<u32>,
    /// Also say which screen and time the screenshot shows
    #[arg(long, help_heading = "Options")]
    pub identify: bool,
    /// Leave a rect of the 800x600 frame out (repeatable)
    #[arg(long, value_name = "L,T,R,B", value_parser = rect, help_heading = "Options")]
    pub ignore: Vec<UiRect>,
    /// Exit with 1 if the score is above this, too
    #[arg(long, value_name = "SCORE", value_parser = finite, help_heading = "Options")]
    pub max_score: Option<f32>,
    /// Write the difference map, with faults outlined
    #[arg(short, long, value_name = "PNG", help_heading = "Options")]
    pub output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct MatchArgs {
    #[command(flatten)]
    pub view: ViewArgs,
    /// Screenshots, folders of them, or screen recordings. With no STATE before them, each one's screen is looked for
    #[arg(value_name = "FILE", help_heading = "Arguments")]
    pub images: Vec<PathBuf>,
    /// Add every change, and the scale, lighting and depth test, to this machine file
    #[arg(short, long, value_name = "MACHINE", help_heading = "Options")]
    pub output: Option<PathBuf>,
    /// Write each change's before, after and screenshot crops into this folder
    #[arg(long, value_name = "DIR", help_heading = "Options")]
    pub crops: Option<PathBuf>,
    /// The game's height in screenshot pixels, for pictures cropped on every side
    #[arg(long, value_name = "PIXELS", help_heading = "Options", value_parser = clap::value_parser!(u32).range(1..))]
    pub frame_height: Option<u32>,
    /// Leave a rect of the 800x600 frame out (repeatable)
    #[arg(long, value_name = "L,T,R,B", value_parser = rect, help_heading = "Options")]
    pub ignore: Vec<UiRect>,
}

#[derive(clap::Args)]
pub struct ConformArgs {
    /// The folder that `export bundle` wrote
    pub bundle: PathBuf,
    /// The engine's pictures, under the same relative names as the stills
    #[arg(value_name = "DIR")]
    pub pictures: PathBuf,
    /// Write a Markdown report with difference pictures
    #[arg(short, long, visible_alias = "report", value_name = "MD")]
    pub output: Option<PathBuf>,
    /// Levels of 255 by which a pixel may differ
    #[arg(long, value_name = "N", default_value_t = Tolerance::USUAL.levels)]
    pub levels: u8,
    /// Pixels by which an edge may lie apart
    #[arg(long, value_name = "PIXELS", default_value_t = Tolerance::USUAL.reach, value_parser = clap::value_parser!(u8).range(..=4))]
    pub reach: u8,
    /// So many wrong pixels that touch each other fail a still
    #[arg(long, value_name = "PIXELS", default_value_t = Tolerance::USUAL.patch)]
    pub patch: usize,
    /// The share of pixels that may be wrong, if scattered
    #[arg(long, value_name = "PERCENT", default_value_t = Tolerance::USUAL.stray, value_parser = finite)]
    pub stray: f32,
    /// The share of pixels that may be forgiven as edges
    #[arg(long, value_name = "PERCENT", default_value_t = Tolerance::USUAL.edges, value_parser = finite)]
    pub edges: f32,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write the demo machine as a game folder, with a reference picture
    Demo {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// List, unpack or build a tank
    #[command(subcommand)]
    Tank(TankCommand),
    /// Look into a mesh
    #[command(subcommand)]
    Asp(AspCommand),
    /// Look into a terrain node
    #[command(subcommand)]
    Sno(SnoCommand),
    /// Look into a clip
    #[command(subcommand)]
    Prs(PrsCommand),
    /// Convert a texture
    #[command(subcommand)]
    Raw(RawCommand),
    /// Look into a GAS file
    #[command(subcommand)]
    Gas(GasCommand),
    /// Look into a sound
    #[command(subcommand)]
    Sound(SoundCommand),
    /// List or resolve the templates that define objects
    #[command(subcommand)]
    Template(TemplateCommand),
    /// Say which file the game would take for a name, and which it covers
    Locate { name: String },
    /// List what refers to a mesh, node, clip, texture, sound, script or template, and what it refers to
    Uses {
        name: String,
        #[command(flatten)]
        machine: MachineArg,
    },
    /// Say what is missing, misspelt, misplaced or unused in a mod, laid over the other sources
    Lint {
        /// The mod's folder or tank
        path: PathBuf,
        #[command(flatten)]
        options: LintArgs,
    },
    /// Say what differs between two tanks, folders, installs or files, by meaning
    Diff(DiffArgs),
    /// Bring edited art back into a mod
    #[command(subcommand)]
    Import(ImportCommand),
    /// Find text in every GAS file and script, in any case
    Search { text: String },
    /// Render the workbench's picture, with no window
    Shot {
        #[arg(short, long, value_name = "PNG")]
        output: PathBuf,
        /// Paint this bone's weights as a heat map, blue for little and red for all (repeatable)
        #[arg(long, value_name = "BONE")]
        weights: Vec<String>,
        #[command(flatten)]
        view: ViewArgs,
    },
    /// List the draws, in painting order
    Frame {
        #[command(flatten)]
        view: ViewArgs,
    },
    /// Say what is under a pixel, or why a part does or does not show
    #[command(group = clap::ArgGroup::new("subject").required(true))]
    Why {
        /// A pixel of the picture
        #[arg(long, value_name = "X,Y", group = "subject", value_parser = numbers::<u32, 2>)]
        pixel: Option<[u32; 2]>,
        /// A subset, or one bone's plate of it
        #[arg(long, value_name = "MESH:SUBSET[:BONE]", group = "subject")]
        part: Option<String>,
        #[command(flatten)]
        view: ViewArgs,
    },
    /// Say what --hide, --show, --order and --shadows bury or uncover
    Advise {
        #[command(flatten)]
        view: ViewArgs,
    },
    /// Measure the difference from a screenshot, and name the subsets to blame
    Compare(CompareArgs),
    /// Find the fewest changes that make the machine look like some screenshots or a recording
    Match(MatchArgs),
    /// Read a rect or a posed box in every space; with neither, each widget against its art
    Ruler {
        /// A rect of the 800x600 frame
        #[arg(long, value_name = "L,T,R,B", value_parser = rect)]
        rect: Option<UiRect>,
        /// The part whose box to read, or on which to read the rect's UVs
        #[arg(long, value_name = "MESH:SUBSET[:BONE]")]
        part: Option<String>,
        #[command(flatten)]
        view: ViewArgs,
    },
    /// Decode the state graph from clip names alone
    States {
        /// Write a crop of each state's plates into this folder
        #[arg(short, long, value_name = "DIR")]
        output: Option<PathBuf>,
        #[command(flatten)]
        machine: MachineArg,
    },
    /// Rank the sounds for each transition
    Sounds {
        #[command(flatten)]
        machine: MachineArg,
    },
    /// List the machine's clips by length
    Clips {
        #[command(flatten)]
        machine: MachineArg,
    },
    /// List what is unused, missing or never visible in the menu; `lint` checks a mod
    Audit {
        #[command(flatten)]
        machine: MachineArg,
    },
    /// Recheck receipts: yours, or the published retail figures
    Verify {
        file: Option<PathBuf>,
        /// Write a Markdown report with pictures
        #[arg(short, long, visible_alias = "report", value_name = "MD")]
        output: Option<PathBuf>,
        #[command(flatten)]
        machine: MachineArg,
    },
    /// Parse every file in a tank or folder
    Check { path: PathBuf },
    /// Write files for other tools
    #[command(subcommand)]
    Export(ExportCommand),
    /// Hold an engine's pictures against the stills of a bundle
    Conform(ConformArgs),
    /// Print the built-in machine file, to start your own from
    Machine {
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Print a completion script for your shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// For the benchmark: time building a frame against drawing it
    #[command(hide = true)]
    Profile {
        #[command(flatten)]
        view: ViewArgs,
    },
}
