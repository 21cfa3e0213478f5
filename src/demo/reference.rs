//! A stand-in for a retail screenshot: the demo's first screen at another size and at the
//! configured scale, so that the overlay has something to show and the fit something to find.

use crate::content::Content;
use crate::disk;
use crate::machine::file::MachineFile;
use crate::machine::{Machine, View};
use crate::probe::raster;
use crate::sources::{Opening, Sources};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Writes `reference.png` into a folder that holds the demo.
pub fn write_reference(folder: &Path) -> Result<PathBuf> {
    let sources = Sources::open(&Opening::default(), Some(folder.into()), &Default::default());
    let machine = Machine::new(
        Content::new(sources).with_all_templates().into(),
        Arc::new(MachineFile::load(None)?),
    );
    let mut view = View::default();
    (view.look.size, view.look.scale) = ([1024, 768], machine.config.px_per_unit);
    let frame = machine.frame(&view)?;
    let path = folder.join("reference.png");
    disk::save(&path, &raster::paint(&frame, &frame.lens()).png()?)?;
    Ok(path)
}
