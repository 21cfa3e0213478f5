//! A texture's way out to a paint program, and back to where the game looks for it.

use super::{Mod, name_of};
use crate::content::Content;
use crate::disk;
use crate::formats::Kind;
use crate::formats::texture::{self, Texture};
use crate::sources::{Loaded, Tier, as_spelt_on_disk, folder_of, installs, stem};
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Serialize)]
pub struct Imported {
    pub file: PathBuf,
    pub width: u32,
    pub height: u32,
    pub surfaces: usize,
    /// The copy of another texture that was there.
    pub backup: Option<PathBuf>,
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

/// Where a picture must lie in a folder, to stand in for a texture.
pub fn picture_path(texture: &Loaded<Texture>, folder: &Path) -> PathBuf {
    folder.join(disk::plain_name(&texture.name) + ".png")
}

/// Whether something other than the texture's own picture is there. It may be somebody's painting.
pub fn is_another_picture(texture: &Texture, path: &Path) -> bool {
    path.exists() && !read_texture(path).is_ok_and(|there| there.levels[0] == texture.levels[0])
}

/// A copy is kept of another picture that is there.
pub fn write_picture(texture: &Texture, path: &Path) -> Result<()> {
    installs::refuse_to_write(path)?;
    if is_another_picture(texture, path) {
        disk::outputs::back_up(path)?;
    }
    disk::save(path, &texture.levels[0].upright().png()?)
}

fn read_texture(picture: &Path) -> Result<Texture> {
    texture::import(&disk::read(picture)?).with_context(|| picture.display().to_string())
}

/// The open pictures that stand in for a texture, and that the mod does not hold as it is shown.
pub fn unwritten(the_mod: &Mod) -> Vec<PathBuf> {
    let (content, sources) = (&the_mod.content, the_mod.sources());
    let is_unwritten = |&picture: &_| {
        let mut beneath = content.same_name_files(picture).into_iter();
        let beneath = beneath.find(|&id| !sources.stands_in_for_a_texture(id));
        let top_level = |id| Some(content.library.peek::<Texture>(id).ok()?.levels[0].clone());
        beneath.is_none_or(|beneath| top_level(beneath) != top_level(picture))
    };
    let pictures = sources.lone_files().filter(|&id| sources.stands_in_for_a_texture(id));
    pictures.filter(is_unwritten).filter_map(|id| Some(sources.disk_path(id)?.into())).collect()
}

/// Whether a RAW is to go below `to`, rather than be it. A mod's folder may well be called `my-mod-v1.2`.
pub fn is_a_folder(to: &Path) -> bool {
    to.is_dir() || (!to.exists() && Kind::of(&disk::file_name(to)) == Kind::Other)
}

/// Where the game looks for a file of this name, below the mod's top: where the naming key says, or
/// else where the sources have one.
pub fn place_in(the_mod: &Mod, kind: Kind, name: &str) -> Result<PathBuf> {
    the_mod.refuse_two_tops()?;
    let (content, sources) = (&the_mod.content, the_mod.sources());
    let mut namesakes = content.candidates(kind, name).into_iter();
    let namesake = namesakes.find(|&id| sources.source(id).tier != Tier::Lone);
    let folder = content
        .key
        .folder(name)
        .or_else(|| Some(folder_of(sources.path(namesake?)).to_ascii_lowercase()));
    let noun = kind.noun();
    let folder = folder.with_context(|| format!("the naming key gives no folder for {name}, and no {noun} has that name; open the game too, or choose a name that its key knows"))?;
    let file = format!("{}.{}", disk::plain_name(name), kind.extensions()[0]);
    // Of twins that differ only in case, this is the one that is read.
    let own = sources.by_path(&format!("{folder}/{file}")).filter(|&id| the_mod.holds(id));
    if let Some(path) = own.and_then(|id| sources.disk_path(id)) {
        return Ok(path.into());
    }
    let steps = folder.split('/').filter(|step| !step.is_empty()).map(disk::plain_name);
    Ok(steps.chain([file]).fold(disk::from_here(&the_mod.top).into(), as_spelt_on_disk))
}

/// Outside every mod, so that no copy is packed or linted.
pub fn backups_folder() -> PathBuf {
    disk::config_folder().join("backups")
}

/// Never over an earlier copy.
pub fn back_up_outside(top: &Path, file: &Path, old: &[u8]) -> Result<PathBuf> {
    let whole = disk::absolute(file);
    let inside = whole.strip_prefix(top).context("the file lies outside its mod")?;
    let first = backups_folder().join(disk::plain_name(&name_of(top))).join(inside);
    let extension = first.extension().unwrap_or_default().display();
    let copy =
        disk::unused_name(&first, |number| first.with_extension(format!("{number}.{extension}")));
    disk::save(&copy, old).map(|()| copy)
}

impl RawPlan {
    /// For a file that is in no known mod.
    pub fn alone(picture: &Path, file: &Path) -> Self {
        Self { picture: picture.into(), file: file.into(), top: None, is_open: false }
    }

    /// `to` is a mod's folder, or the file itself.
    pub fn new(content: &Arc<Content>, picture: &Path, to: &Path) -> Result<Self> {
        let the_mod = is_a_folder(to).then(|| Mod::over(content, to)).transpose()?;
        let file = match &the_mod {
            Some(the_mod) => place_in(the_mod, Kind::Texture, stem(&disk::file_name(picture)))?,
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
            top: open_top.or(the_mod.map(|the_mod| the_mod.top)),
            is_open,
        })
    }

    pub fn carry_out(&self) -> Result<Imported> {
        let file = &self.file;
        let kind = Kind::of(&disk::file_name(file));
        installs::refuse_to_write(file)?;
        ensure!(kind != Kind::Tank, "cannot write {}: a tank is never changed", file.display());
        let texture = read_texture(&self.picture)?;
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
        })
    }
}
