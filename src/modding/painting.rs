//! A texture's way out to a paint program, and back to where the game looks for it.

use crate::content::Content;
use crate::disk;
use crate::formats::texture::{self, Texture};
use crate::formats::{Kind, picture};
use crate::sources::game::top_of_mod;
use crate::sources::{Loaded, Tier, as_spelt_on_disk, folder_of, installs, stem};
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct Imported {
    pub file: PathBuf,
    pub width: u32,
    pub height: u32,
    pub surfaces: usize,
    /// The copy of another texture that was there.
    pub backup: Option<PathBuf>,
    /// Why its colours may not be those that the paint program showed.
    pub warning: Option<String>,
}

/// Where a picture is to be written as a RAW.
#[derive(Clone)]
pub struct RawPlan {
    picture: PathBuf,
    pub file: PathBuf,
    /// Where the tree of the mod that it lies in starts, if it is known to lie in one.
    pub top: Option<PathBuf>,
    /// That mod is among the sources.
    pub is_open: bool,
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
fn game_path(content: &Content, name: &str, root: &Path) -> Result<PathBuf> {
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
    Ok(steps.chain([disk::plain_name(name) + ".raw"]).fold(root.into(), as_spelt_on_disk))
}

/// Outside every mod, so that no copy is packed or linted.
pub fn backups_folder() -> PathBuf {
    disk::config_folder().join("backups")
}

/// Never over an earlier copy.
fn back_up_outside(top: &Path, file: &Path, old: &[u8]) -> Result<PathBuf> {
    let whole = disk::absolute(file);
    let inside = whole.strip_prefix(top).context("the file lies outside its mod")?;
    let is_bits = disk::file_name(top).eq_ignore_ascii_case("Bits");
    let name = disk::file_name(if is_bits { disk::folder_of(top) } else { top });
    let first = backups_folder().join(disk::plain_name(&name)).join(inside);
    let copy = disk::unused_name(&first, |number| first.with_extension(format!("{number}.raw")));
    disk::save(&copy, old).map(|()| copy)
}

impl RawPlan {
    /// For a file that is in no known mod.
    pub fn alone(picture: &Path, file: &Path) -> Self {
        Self { picture: picture.into(), file: file.into(), top: None, is_open: false }
    }

    /// `to` is a mod's folder, or the file itself.
    pub fn new(content: &Content, picture: &Path, to: &Path) -> Result<Self> {
        let named_top = is_a_folder(to).then(|| top_of_mod(to));
        let file = match &named_top {
            Some(top) => game_path(content, stem(&disk::file_name(picture)), top)?,
            None => to.into(),
        };
        installs::refuse_to_write(&file)?;
        let whole = disk::absolute(&file);
        let mut loose = content.sources().list.iter().filter(|source| source.tier == Tier::Loose);
        let open_top =
            loose.find(|source| whole.starts_with(&source.path)).map(|source| source.path.clone());
        let is_open = open_top.is_some();
        Ok(Self {
            picture: picture.into(),
            file,
            top: open_top.or(named_top.as_deref().map(disk::absolute)),
            is_open,
        })
    }

    pub fn carry_out(&self) -> Result<Imported> {
        let file = &self.file;
        let kind = Kind::of(&disk::file_name(file));
        installs::refuse_to_write(file)?;
        ensure!(kind != Kind::Tank, "cannot write {}: a tank is never changed", file.display());
        let texture = texture::from_picture(&disk::read_picture(&self.picture)?)
            .with_context(|| self.picture.display().to_string())?;
        let bytes = texture::write(&texture);
        let is_raw =
            file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("raw"));
        let another =
            (kind == Kind::Texture && file.is_file()).then(|| std::fs::read(file)).transpose();
        let another =
            another.with_context(|| file.display().to_string())?.filter(|old| *old != bytes);
        let backup = if let Some(top) = &self.top {
            ensure!(is_raw, "cannot write {}: in a mod, the name must end in .raw", file.display());
            let backup = another.map(|old| back_up_outside(top, file, &old)).transpose()?;
            disk::save(file, &bytes).map(|()| backup)?
        } else {
            let backup = another.map(|_| disk::outputs::back_up(file)).transpose()?;
            disk::outputs::write_as(file, "raw", &bytes).map(|()| backup)?
        };
        Ok(Imported {
            file: file.clone(),
            width: texture.levels[0].width,
            height: texture.levels[0].height,
            surfaces: texture.levels.len(),
            backup,
            warning: picture::colour_warning(&disk::read(&self.picture)?),
        })
    }
}
