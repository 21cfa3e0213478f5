//! The arguments of the commands that compare versions of a mod, or write into one.

use super::values::finite;
use super::view::EquipArg;
use clap::{Args, Subcommand};
use std::path::PathBuf;

#[derive(Args)]
pub struct DiffArgs {
    pub old: PathBuf,
    pub new: PathBuf,
    /// Write a report too, which serves as release notes
    #[arg(short, long, value_name = "MD")]
    pub output: Option<PathBuf>,
    /// List every difference within each file
    #[arg(long)]
    pub all: bool,
}

#[derive(Subcommand)]
pub enum ImportCommand {
    /// Write the meshes, clips and textures that a GLB changes, where the game looks for them
    Gltf(ImportArgs),
}

#[derive(Args)]
pub struct ImportArgs {
    pub file: PathBuf,
    #[arg(short, long, value_name = "MOD")]
    pub output: PathBuf,
    /// Give a mesh, an action or a picture of the GLB its name in the game (repeatable)
    #[arg(long, value_name = "OLD=NEW", value_parser = two_names)]
    pub name: Vec<(String, String)>,
    /// Write a skeleton that breaks the creature's other clips
    #[arg(long)]
    pub force: bool,
}

#[derive(Args)]
pub struct PrsEditArgs {
    pub clip: String,
    #[arg(short, long, value_name = "MOD|FILE")]
    pub output: PathBuf,
    /// Put the note there, in place of any of its name; TOKEN= removes it (repeatable)
    #[arg(long, value_name = "TOKEN=FRACTION", value_parser = note)]
    pub note: Vec<([u8; 4], Option<f32>)>,
    #[arg(long, value_name = "SECONDS", value_parser = finite)]
    pub length: Option<f32>,
}

#[derive(Args)]
pub struct NewTemplateArgs {
    pub name: String,
    #[arg(long, value_name = "PARENT")]
    pub from: String,
    #[arg(short, long, value_name = "MOD")]
    pub output: PathBuf,
    #[command(flatten)]
    pub equip: EquipArg,
}

fn two_names(text: &str) -> Result<(String, String), String> {
    let (old, new) = text.rsplit_once('=').ok_or("it should be like Cube=m_i_glb_crate")?;
    Ok((old.to_ascii_lowercase(), new.to_ascii_lowercase()))
}

fn note(text: &str) -> Result<([u8; 4], Option<f32>), String> {
    let (token, at) = text.split_once('=').ok_or("it should be like FIRE=0.5")?;
    let token =
        crate::formats::prs::Note::token_of(token).ok_or("a token has four letters or digits")?;
    let fraction =
        || at.parse().ok().filter(|at| (0.0..=1.0).contains(at)).ok_or("a fraction is from 0 to 1");
    Ok((token, (!at.is_empty()).then(fraction).transpose()?))
}
