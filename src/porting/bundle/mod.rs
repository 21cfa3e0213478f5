//! The whole menu in common formats, for another engine. `docs/bundle.md` describes the result.

mod assets;
mod rows;
pub mod stills;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

use crate::disk::staging::Staging;
use crate::inspect::tables;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, Overrides, View};
use crate::scene::RenderOptions;
use crate::sources::{Problems, Progress, Tier};
use crate::units::UI_SIZE;
use assets::Assets;
use rows::Rows;

pub const VERSION: u32 = 1;
pub const INDEX: &str = "bundle.json";
const NOTICE: &str = "This folder holds art and sounds from your copy of the game. They belong to the game's makers: use them on your own computer, and do not pass this folder on.";
const DEMO_NOTICE: &str = "This folder holds Siegescope's demo machine, and nothing of the game's.";

#[derive(Serialize)]
pub struct Bundled {
    pub folder: PathBuf,
    pub screens: usize,
    pub transitions: usize,
    pub stills: usize,
    pub notice: &'static str,
    #[serde(skip)]
    pub is_all_ours: bool,
    #[serde(skip)]
    pub problems: Problems,
}

/// The user's edits and the menu's options, without what is only a way of looking.
fn as_shipped(view: &View) -> View {
    let menu = view.menu_options();
    let options = RenderOptions {
        size: menu.size,
        scale: menu.scale,
        cull: menu.cull,
        depth: menu.depth,
        lit: menu.lit,
        ..RenderOptions::default()
    };
    let overrides = Overrides {
        solo: Default::default(),
        paint_up_to: None,
        hero: None,
        ..view.overrides.clone()
    };
    View { options, overrides, ..View::default() }
}

/// Other programs have files called `bundle.json` too.
fn is_ours(index: &Path) -> bool {
    let index = std::fs::read(index)
        .ok()
        .and_then(|bytes| serde_json::from_slice::<serde_json::Value>(&bytes).ok());
    index.is_some_and(|index| {
        index["made_by"].as_str().is_some_and(|maker| maker.starts_with("Siegescope"))
    })
}

/// It writes over the files of an earlier bundle in the folder, and over no others.
pub fn export(
    builder: &FrameBuilder,
    view: &View,
    folder: &Path,
    progress: &Progress,
) -> Result<Bundled> {
    export_with(builder, view, folder, |view, staging| {
        stills::write(builder, view, staging, progress)
    })
}

/// The stills take most of the time, and an engine needs none to draw.
#[cfg(test)]
pub fn export_without_stills(
    builder: &FrameBuilder,
    view: &View,
    folder: &Path,
) -> Result<Bundled> {
    export_with(builder, view, folder, |_, _| Ok(Vec::new()))
}

fn export_with(
    builder: &FrameBuilder,
    view: &View,
    folder: &Path,
    write_stills: impl FnOnce(&View, &Staging) -> Result<Vec<stills::Still>>,
) -> Result<Bundled> {
    let machine = &builder.machine;
    let view = as_shipped(view);
    let staging = Staging::new(folder)?;
    ensure!(machine.has_menu(), "the sources hold no mesh of the menu; open the game's folder");
    let file = &machine.file;
    let mut assets = Assets::new(builder);
    let mut rows = Rows { builder, view: &view, assets: &mut assets };
    let screens = file.screens.iter().map(|row| rows.screen(row)).collect::<Result<Vec<_>>>()?;
    let transitions =
        file.transitions.iter().map(|row| rows.transition(row)).collect::<Result<Vec<_>>>()?;
    let dialogs = rows.dialogs()?;
    assets.add_undrawn_textures();
    let music = machine.music(&mut assets.problems).map(|music| assets.sound(&music.name));
    let parts = assets.write_parts(&staging)?;
    let stills = write_stills(&view, &staging)?;
    let frame = builder.frame(&view.elsewhere(Route::default(), None))?;
    let choices = file.choices(&view.overrides.variants);
    let is_all_ours = builder.content.sources().list.iter().all(|source| source.tier == Tier::Demo);
    let notice = if is_all_ours { DEMO_NOTICE } else { NOTICE };
    let index = json!({
        "version": VERSION,
        "notice": notice,
        "made_by": concat!("Siegescope ", env!("CARGO_PKG_VERSION")),
        "is_demo": machine.shows_demo(),
        "projection": { "frame": UI_SIZE, "px_per_unit": frame.scale.0, "origin": UI_SIZE / 2.0 },
        "render": tables::render_state(&frame),
        "variants": choices,
        "start": file.start.get_ref(),
        "boot": machine.boot(false).map(|route| route.start),
        "skip_to": machine.boot(true).map(|route| route.start),
        "escape_goes_back": file.input.escape_when.holds(&choices, None),
        "music": music,
        "parts": parts,
        "textures": assets.write_textures(&staging)?,
        "sounds": assets.write_sounds(&staging)?,
        "screens": screens,
        "transitions": transitions,
        "dialogs": dialogs,
        "links": builder.ui_assets.settings.links,
        "stills": stills,
    });
    staging.add("README.txt", format!("{notice}\n").as_bytes())?;
    staging.add("bundle.md", include_bytes!("../../../docs/bundle.md"))?;
    staging.add(INDEX, tables::to_json(&index)?.as_bytes())?;
    staging.finish(INDEX, is_ours(&folder.join(INDEX)))?;
    Ok(Bundled {
        folder: folder.into(),
        screens: screens.len(),
        transitions: transitions.len(),
        stills: stills.len(),
        notice,
        is_all_ours,
        problems: assets.problems,
    })
}
