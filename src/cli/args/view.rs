//! The options that say what is shown, which several commands share.

use super::MachineArg;
use super::values::{angles, finite, size};
use crate::content::equipment::{Equip, Slot};
use crate::machine::route::{Route, parse_secs};
use crate::scene::DrawKey;
use crate::scene::notation::Reorder;
use crate::units::Secs;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(next_help_heading = "View")]
pub struct ViewArgs {
    /// A state code, such as mm or sp; settled when alone
    #[arg(help_heading = "Arguments", required_unless_present_any = ["view", "route", "model", "template", "ui"])]
    pub state: Option<String>,
    /// The state that the transition starts from
    #[arg(long, value_name = "STATE")]
    pub from: Option<String>,
    /// Seconds since the transition or route began
    #[arg(long, value_name = "SECONDS", value_parser = parse_secs)]
    pub t: Option<Secs>,
    /// Several states, each with an optional start in seconds: mm,sp,lg@2,sp
    #[arg(long, conflicts_with_all = ["state", "from"])]
    pub route: Option<Route>,
    /// With --from boot: start at the fly-in
    #[arg(long)]
    pub no_intro: bool,
    /// Show this mesh or terrain node alone instead of the machine
    #[arg(long, value_name = "MESH")]
    pub model: Option<String>,
    /// Show this object as the game would; with --model, only lend the mesh its textures
    #[arg(long, value_name = "NAME")]
    pub template: Option<String>,
    /// With --model: keep the mesh's own textures, whatever templates use it
    #[arg(long, requires = "model", conflicts_with = "template")]
    pub own_textures: bool,
    /// With --model and a terrain node: the texture set, such as grs01
    #[arg(long, value_name = "SET", requires = "model", conflicts_with_all = ["template", "own_textures"])]
    pub texture_set: Option<String>,
    #[command(flatten)]
    pub equip: EquipArg,
    /// What the object does, such as walk or die [default: its first chore]
    #[arg(long, value_name = "NAME")]
    pub chore: Option<String>,
    /// How it stands: 0 unarmed, 1 one-handed weapon, 5 staff, 6 bow, and so on [default: by its weapon]
    #[arg(long, value_name = "N")]
    pub stance: Option<u32>,
    /// Put one clip on the clock instead of the route
    #[arg(long)]
    pub clip: Option<String>,
    /// Draw the screen's 2D layer over the machine
    #[arg(long)]
    pub interface: bool,
    /// Show an interface file: over STATE, or alone on black (repeatable)
    #[arg(long, value_name = "NAME", conflicts_with_all = ["model", "template"])]
    pub ui: Vec<String>,
    /// Show or hide a group of widgets (repeatable)
    #[arg(long, value_name = "NAME=on|off")]
    pub group: Vec<String>,
    /// The picture's size [default: 800x600]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Pixels per unit at 800x600 [default: 237.7]
    #[arg(long, value_name = "N")]
    pub scale: Option<f32>,
    /// Look through the orbit camera from these angles, in degrees [default for an object: -30,12]
    #[arg(long, value_name = "YAW,PITCH", value_parser = angles, allow_hyphen_values = true)]
    pub orbit: Option<[f32; 2]>,
    /// Give the orbit camera perspective, with this field of view
    #[arg(long, value_name = "DEGREES", value_parser = finite)]
    pub fov: Option<f32>,
    /// Hide a subset (repeatable)
    #[arg(long, value_name = "MESH:SUBSET")]
    pub hide: Vec<DrawKey>,
    /// Show a subset that the screen masks (repeatable)
    #[arg(long, value_name = "MESH:SUBSET")]
    pub show: Vec<DrawKey>,
    /// Paint these subsets in this order (repeatable)
    #[arg(long, value_name = "MESH:2,1,0")]
    pub order: Vec<Reorder>,
    /// Hold a mesh at a fraction of a clip, or in its bind pose (repeatable)
    #[arg(long, value_name = "MESH=CLIP@FRACTION")]
    pub pose: Vec<String>,
    /// Move a part of the menu by pixels at 800x600, and scale it about the middle (repeatable)
    #[arg(long, value_name = "MESH=RIGHT,DOWN[,SCALE]")]
    pub place: Vec<String>,
    /// Where the shadow subsets are painted
    #[arg(long, value_name = "MODE")]
    pub shadows: Option<ShadowMode>,
    /// Put the mouse over a widget
    #[arg(long, value_name = "WIDGET")]
    pub hover: Option<String>,
    /// Hold a widget down
    #[arg(long, value_name = "WIDGET")]
    pub press: Option<String>,
    /// Apply the game's lights
    #[arg(long)]
    pub lit: bool,
    /// Draw a grid under an object
    #[arg(long)]
    pub ground: bool,
    /// Draw an arrow out of each door of a terrain node
    #[arg(long)]
    pub doors: bool,
    /// Tint a terrain node's floor green and its water blue
    #[arg(long)]
    pub floor: bool,
    /// Draw back faces too
    #[arg(long)]
    pub no_cull: bool,
    /// Turn the depth test on
    #[arg(long)]
    pub depth: bool,
    /// Choose a variant of the machine file, such as labels=subsets (repeatable)
    #[arg(long, value_name = "NAME=CHOICE")]
    pub variant: Vec<String>,
    /// Show this mesh or template in the hero window
    #[arg(long, value_name = "NAME")]
    pub hero: Option<String>,
    #[command(flatten)]
    pub machine: MachineArg,
    /// Start from a saved view; other options change it
    #[arg(long, value_name = "FILE")]
    pub view: Option<PathBuf>,
    /// Save the view that these options make
    #[arg(long, value_name = "FILE")]
    pub save_view: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct EquipArg {
    /// Put another item in a slot, such as es_weapon_hand or es_head; SLOT= empties it (repeatable)
    #[arg(long, value_name = "SLOT=TEMPLATE", value_parser = slot_and_item)]
    equip: Vec<(Slot, String)>,
}

fn slot_and_item(text: &str) -> Result<(Slot, String), String> {
    let (slot, item) = text.split_once('=').ok_or("it should be like es_head=he_op_pl_roman")?;
    Ok((slot.parse()?, item.trim().into()))
}

impl EquipArg {
    pub fn slots(&self) -> Equip {
        self.equip.iter().cloned().collect()
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ShadowMode {
    /// As the machine file has them on this screen
    AsScreen,
    /// Each mesh's shadow before the rest of it
    Under,
    /// In place, where the mesh has them
    Authored,
    /// Not at all
    Off,
}
