//! Opens the game, the demo or whatever was asked for, alike for the window and the commands.

use crate::content::Content;
use crate::machine::file::MachineFile;
use crate::project::{FrameBuilder, View};
use crate::render::Painter;
use crate::scene::RenderOptions;
use crate::sources::{Cause, Failure, Opening, Progress, Sources, installs};
use crate::{demo, disk, importing};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What to open when nothing was asked for, and a line that says which it is.
pub fn default_sources() -> (Opening, String) {
    let game = |path: PathBuf, how: &str| {
        let line = format!("using the game at {} ({how})", path.display());
        (Opening { paths: vec![path], ..Opening::default() }, line)
    };
    let named = std::env::var_os("SIEGESCOPE_GAME").filter(|path| !path.is_empty());
    let found = named.map(|path| game(path.into(), "SIEGESCOPE_GAME"));
    found
        .or_else(|| {
            installs::find().into_iter().next().map(|path| game(path, "found on this machine"))
        })
        .unwrap_or_else(|| {
            (
                Opening { demo: true, ..Opening::default() },
                "using the demo machine; no game was found, so pass --open for yours".into(),
            )
        })
}

/// The sources, with no templates read yet.
pub fn open_content(opening: &Opening, progress: &Progress) -> Result<Content> {
    let demo = opening.demo.then(demo::installed).transpose()?;
    let (glbs, paths) = opening.paths.iter().cloned().partition(|path| importing::is_a_glb(path));
    let (glbs, mut plain): (Vec<_>, _) = (glbs, Opening { paths, ..opening.clone() });
    let content = Content::new(Sources::open(&plain, demo.clone(), progress));
    if glbs.is_empty() {
        return Ok(content);
    }
    // What a GLB changes stands in for its originals.
    let content = content.with_all_templates();
    let mut failures = Vec::new();
    for path in glbs {
        match importing::read(&content, &path, &Default::default())
            .and_then(|import| import.stand_ins())
        {
            Ok(files) => plain.paths.extend(files),
            Err(error) => {
                let cause = Cause::Other(
                    Vec::from_iter(error.chain().skip(1).map(ToString::to_string)).join(": "),
                );
                failures.push(Failure { path, cause });
            }
        }
    }
    let mut sources = Sources::open(&plain, demo, progress);
    sources.failures.extend(failures);
    Ok(Content::new(sources))
}

pub fn open(
    opening: &Opening,
    file: Arc<MachineFile>,
    progress: &Progress,
) -> Result<FrameBuilder> {
    Ok(FrameBuilder::new(open_content(opening, progress)?.with_all_templates(), file))
}

/// As [`open`], reading only the file of templates that the machine file names.
pub fn open_for_menu(
    opening: &Opening,
    file: Arc<MachineFile>,
    progress: &Progress,
) -> Result<FrameBuilder> {
    let content = open_content(opening, progress)?;
    let menu_templates = content.sources().by_path(&file.config.templates);
    Ok(FrameBuilder::new(content.with_templates(menu_templates.as_slice()), file))
}

/// Stands in for a retail screenshot: the first screen of the demo in `folder`, at another size
/// and at the configured scale, so that a fit has something to find. As a PNG.
fn demo_reference(folder: &Path) -> Result<Vec<u8>> {
    let sources = Sources::open(&Opening::default(), Some(folder.into()), &Progress::default());
    let builder = FrameBuilder::new(
        Content::new(sources).with_all_templates(),
        MachineFile::load(None)?.into(),
    );
    let options = RenderOptions {
        size: [1024, 768],
        scale: builder.machine.config.px_per_unit,
        ..RenderOptions::default()
    };
    let frame = builder.frame(&View { options, ..View::default() })?;
    Ok(Painter::software().picture(&frame)?.png()?)
}

/// Writes `reference.png` into a folder that holds the demo. None if another picture has that name.
pub fn write_demo_reference(folder: &Path) -> Result<Option<PathBuf>> {
    let path = folder.join("reference.png");
    let png = demo_reference(folder)?;
    if !path.exists() {
        disk::save(&path, &png)?;
    }
    Ok(disk::read(&path).is_ok_and(|there| there == png).then_some(path))
}
