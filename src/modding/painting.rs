//! A texture's way out to a paint program, and back to where the game looks for it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::content::Content;
use crate::disk;
use crate::formats::Kind;
use crate::formats::texture::{self, Texture};
use crate::sources::{Loaded, Sources, folder_of};

#[derive(Serialize)]
pub struct Imported {
    pub file: PathBuf,
    pub width: u32,
    pub height: u32,
    pub surfaces: usize,
    /// The copy of another texture that was there.
    pub backup: Option<PathBuf>,
}

/// Writes the texture into a folder, under the name by which it stands in for it. One that is there
/// already may hold somebody's painting, and is kept.
pub fn picture_to_paint(texture: &Loaded<Texture>, folder: &Path) -> Result<PathBuf> {
    let path = folder.join(disk::plain_name(&texture.name) + ".png");
    if !path.exists() {
        disk::save(&path, &texture.levels[0].upright().png()?)?;
    }
    Ok(path)
}

/// Whether a RAW is to go below `to`, rather than be it. A mod's folder may well be called `my-mod-v1.2`.
pub fn is_a_folder(to: &Path) -> bool {
    to.is_dir() || (!to.exists() && Kind::of(&disk::file_name(to)) == Kind::Other)
}

/// Below a mod's folder: where the naming key says, or else where the sources have that texture.
pub fn game_path(content: &Content, name: &str, root: &Path) -> Result<PathBuf> {
    let sources = content.sources();
    let namesake = content
        .candidates(Kind::Texture, name)
        .into_iter()
        .find(|&id| !sources.stands_in_for_a_texture(id));
    let folder = content
        .key
        .folder(name)
        .or_else(|| Some(folder_of(sources.path(namesake?)).to_ascii_lowercase()));
    let folder = folder.with_context(|| format!("the naming key gives no folder for {name}, and no texture has that name; open the game, or name the RAW file itself"))?;
    let steps = folder.split('/').filter(|step| !step.is_empty()).map(disk::plain_name);
    Ok(root.join(steps.collect::<PathBuf>()).join(disk::plain_name(name) + ".raw"))
}

pub fn refuse_a_source(sources: &Sources, path: &Path) -> Result<()> {
    let name = disk::file_name(path);
    let mut namesakes =
        sources.with_stem(crate::sources::stem(&name)).filter_map(|id| sources.disk_path(id));
    ensure!(
        !namesakes.any(|namesake| disk::is_same_file(namesake, path)),
        "write into a new folder, then open that or copy the file across: a mod or game that is open is never changed, and one has {}",
        path.display()
    );
    Ok(())
}

pub fn import(picture: &Path, to: &Path) -> Result<Imported> {
    let texture = texture::from_picture(&disk::read_picture(picture)?)
        .with_context(|| picture.display().to_string())?;
    let bytes = texture::write(&texture);
    let holds_another = Kind::of(&disk::file_name(to)) == Kind::Texture
        && std::fs::read(to).is_ok_and(|old| old != bytes);
    let backup = holds_another.then(|| disk::outputs::back_up(to)).transpose()?;
    disk::outputs::write_as(to, "raw", &bytes)?;
    Ok(Imported {
        file: to.into(),
        width: texture.levels[0].width,
        height: texture.levels[0].height,
        surfaces: texture.levels.len(),
        backup,
    })
}
