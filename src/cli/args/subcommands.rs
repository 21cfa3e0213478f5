//! The commands of two words. The doc comments here are the `--help` text.

use super::values::finite;
use super::view::{EquipArg, ViewArgs};
use crate::modding::lint::FindingKind;
use crate::scene::notation::parse_fraction;
use crate::units::Fraction;
use clap::Subcommand;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum TankCommand {
    /// Print the header and entries
    List { tank: PathBuf },
    /// Unpack, checking CRCs
    Extract {
        tank: PathBuf,
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// Only paths or names that match, such as '*.asp' or '/ui/**'
        #[arg(value_name = "GLOB")]
        globs: Vec<String>,
        /// Replace files that are already there
        #[arg(long, visible_alias = "overwrite")]
        force: bool,
    },
    /// Build a tank of what the game reads in a mod's folder
    Pack(PackArgs),
}

#[derive(clap::Args)]
pub struct PackArgs {
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    #[arg(short, long, value_name = "TANK")]
    pub output: PathBuf,
    /// The higher wins; mods use 16384
    #[arg(long, default_value_t = crate::modding::MOD_PRIORITY)]
    pub priority: u32,
    /// Replace the tank if it exists
    #[arg(long)]
    pub force: bool,
    /// This and the next four are remembered, in the mod's siegescope-pack.toml
    #[arg(long)]
    pub title: Option<String>,
    #[arg(long)]
    pub author: Option<String>,
    #[arg(long)]
    pub copyright: Option<String>,
    /// Leave out the files or folders of this name or path; repeatable
    #[arg(long, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Put the maps into a .dsmap, and the rest into a .dsres
    #[arg(long)]
    pub split: bool,
    /// Go back to one tank
    #[arg(long, conflicts_with = "split")]
    pub no_split: bool,
    /// Name each file that is left out
    #[arg(long)]
    pub list: bool,
    /// Pack the files that the game does not read too
    #[arg(long)]
    pub all: bool,
}

#[derive(Subcommand)]
pub enum AspCommand {
    /// Which bones own which subset
    Subsets { mesh: String },
    /// Which atlas region each bone carries
    UvByBone { mesh: String },
    /// Vertices with no weight, odd weights, or an edge that a clip stretches far
    Weights {
        mesh: String,
        /// [default: the clips in the sources that fit it best]
        #[arg(value_name = "CLIP")]
        clips: Vec<String>,
    },
    /// Posed bones and boxes, in units and pixels
    TracePose {
        mesh: String,
        /// The rest pose if left out
        clip: Option<String>,
        /// 0 to 1 of the clip, not seconds
        #[arg(default_value = "1", value_parser = parse_fraction)]
        fraction: Fraction,
        /// Pixels per unit at 800x600 [default: 237.7]
        #[arg(long, value_name = "N")]
        scale: Option<f32>,
    },
}

#[derive(Subcommand)]
pub enum SnoCommand {
    /// Surfaces, doors and spots
    Info { node: String },
}

#[derive(Subcommand)]
pub enum PrsCommand {
    /// Write a clip with other notes or another length
    Edit(super::mods::PrsEditArgs),
    /// Length, keys, notes, and which bones move
    Info { clip: String },
    /// Bones that differ, in position or rotation
    Compare {
        a: String,
        b: String,
        /// Smaller differences are ignored, in units and in radians
        #[arg(default_value_t = crate::rig::motion::SAME, value_parser = finite)]
        limit: f32,
        /// Compare only at this fraction, such as 1 for the end poses
        #[arg(long, value_name = "FRACTION", value_parser = parse_fraction)]
        at: Option<Fraction>,
    },
}

#[derive(Subcommand)]
pub enum RawCommand {
    /// Write a RAW, PSD or DDS texture as an upright RGBA PNG
    Export {
        texture: String,
        #[arg(short, long, value_name = "PNG")]
        output: PathBuf,
        /// Keep the file's row order, which for RAW is upside down
        #[arg(long)]
        stored: bool,
    },
    /// Write a picture as a RAW texture, with mips
    Import {
        picture: PathBuf,
        /// The RAW file; or a folder, in which it goes where the game looks for the picture's name
        #[arg(short, long, value_name = "RAW")]
        output: PathBuf,
    },
}

#[derive(Subcommand)]
pub enum GasCommand {
    /// Print the tree and its warnings
    Dump { file: String },
}

#[derive(Subcommand)]
pub enum SoundCommand {
    /// Length and format
    Info { sound: String },
}

#[derive(Subcommand)]
pub enum TemplateCommand {
    /// Write a variant of a template into a mod
    New(super::mods::NewTemplateArgs),
    /// Templates, with where each is defined
    List {
        /// Only those whose name or screen name holds these words
        #[arg(value_name = "WORD")]
        words: Vec<String>,
    },
    /// One template with all that it inherits: who gave each value, and which files are missing
    Show {
        name: String,
        /// List every value, not only mesh, textures, scale, equipment, voice and clips
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        equip: EquipArg,
    },
    /// Where the items that it holds lie, before its own scale
    TracePose {
        name: String,
        /// The rest pose if left out
        clip: Option<String>,
        /// 0 to 1 of the clip, not seconds
        #[arg(default_value = "1", value_parser = parse_fraction)]
        fraction: Fraction,
        #[command(flatten)]
        equip: EquipArg,
    },
}

#[derive(clap::Args)]
pub struct GltfArgs {
    #[arg(required_unless_present = "template")]
    pub mesh: Option<String>,
    #[arg(value_name = "CLIP")]
    pub clips: Vec<String>,
    /// An object, with its textures, its scale, and its clips named by chore
    #[arg(long, value_name = "NAME")]
    pub template: Option<String>,
    #[command(flatten)]
    pub equip: EquipArg,
    /// Only the clips of this chore
    #[arg(long, value_name = "NAME", requires = "template")]
    pub chore: Option<String>,
    /// Only the clips of this stance
    #[arg(long, value_name = "N", requires = "template")]
    pub stance: Option<u32>,
    /// For a terrain node: the texture set, such as grs01
    #[arg(long, value_name = "SET", conflicts_with = "template")]
    pub texture_set: Option<String>,
    #[arg(short, long, value_name = "GLB")]
    pub output: PathBuf,
}

#[derive(Subcommand)]
pub enum ExportCommand {
    /// A mesh with its skeleton, textures and clips, as binary glTF
    Gltf(GltfArgs),
    /// A transition or route, as an animated PNG
    Anim {
        #[arg(short, long, value_name = "PNG")]
        output: PathBuf,
        /// Frames per second
        #[arg(long, default_value_t = 24, value_parser = clap::value_parser!(u16).range(1..=100))]
        fps: u16,
        #[command(flatten)]
        view: Box<ViewArgs>,
    },
    /// The whole menu, with your edits, for another engine: glTF, PNG, WAV, JSON and stills
    #[command(mut_arg("state", |state| state.hide(true).required_unless_present("output")))]
    Bundle {
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        #[command(flatten)]
        view: Box<ViewArgs>,
    },
}

#[derive(clap::Args)]
pub struct LintArgs {
    /// List only findings of this kind (repeatable). Otherwise `covers` and `unchecked` are only counted
    #[arg(long, value_delimiter = ',', value_parser = finding_kind())]
    pub kind: Vec<FindingKind>,
    /// Accept for good the findings about this name, in the mod's siegescope-lint.toml (repeatable)
    #[arg(long, value_name = "NAME")]
    pub accept: Vec<String>,
    /// Show what each text file changes against the game's file that it covers
    #[arg(long)]
    pub diff: bool,
    /// List every place of each cause
    #[arg(long)]
    pub unfold: bool,
    /// Make each sure mend, such as a near name or a lost `;`, and keep a copy of each file
    #[arg(long)]
    pub mend: bool,
}

fn finding_kind() -> impl TypedValueParser<Value = FindingKind> {
    let kinds = || FindingKind::ALL.iter().copied();
    PossibleValuesParser::new(kinds().map(FindingKind::word))
        .try_map(move |word| kinds().find(|kind| kind.word() == word).ok_or("no such kind"))
}
