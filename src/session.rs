//! The jobs that the window and the command line do alike: choosing sources, opening them, exporting.

use crate::content::Content;
use crate::formats::asp::Mesh;
use crate::formats::picture::{self, Picture};
use crate::formats::prs::Clip;
use crate::machine::file::MachineFile;
use crate::machine::{Frame, Machine, View, model};
use crate::rig::{gltf, motion};
use crate::sources::{Loaded, Opening, Problems, Progress, Sources, installs};
use crate::units::Secs;
use crate::{demo, disk};
use anyhow::{Context, Result, ensure};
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
    Ok(Content::new(Sources::open(opening, demo, progress)))
}

pub fn open(opening: &Opening, file: Arc<MachineFile>, progress: &Progress) -> Result<Machine> {
    Ok(Machine::new(open_content(opening, progress)?.with_all_templates().into(), file))
}

pub fn read_picture(path: &Path) -> Result<Picture> {
    Picture::read(&disk::read(path)?).with_context(|| path.display().to_string())
}

/// The mesh is textured as it is when shown alone in `view`.
pub fn export_gltf(
    machine: &Machine,
    view: &View,
    mesh: &Loaded<Mesh>,
    clips: &[Loaded<Clip>],
    to: &Path,
    problems: &mut Problems,
) -> Result<()> {
    let model = Some(machine.content.sources().address(mesh.id));
    let frame =
        machine.frame(&View { model, overrides: view.overrides.clone(), ..View::default() })?;
    let texture = |subset| {
        frame
            .draws
            .iter()
            .find(|draw| draw.key.subset == subset)
            .and_then(|draw| Some((draw.texture.file.clone()?, draw.opaque)))
    };
    let textures: Vec<_> = (0..mesh.subsets.len()).map(texture).collect();
    for clip in clips.iter().filter(|clip| !model::fits(mesh, clip)) {
        let share = motion::fit(mesh, clip) * 100.0;
        problems.warn_at(
            machine.content.sources(),
            clip.id,
            &format!("it fits {share:.0}% of the bones of {}", mesh.name),
        );
    }
    problems.include(&frame.problems);
    disk::save_as(to, "glb", &gltf::export(mesh, &textures, clips)?)
}

/// Writes the view's whole route, or its scrubbed clip, as an animated PNG. Returns the frame count.
pub fn export_animation(
    machine: &Machine,
    view: &View,
    frames_per_second: u16,
    to: &Path,
    progress: &Progress,
    mut paint: impl FnMut(&Frame) -> Result<Picture>,
) -> Result<u32> {
    let schedule = machine.schedule(&view.route, &view.overrides)?;
    let length = machine.scrubbed_clip(view)?.map_or_else(|| schedule.rest(), |clip| clip.length);
    ensure!(length > Secs::ZERO, "nothing moves here; choose a transition or a clip");
    ensure!(length.0 <= 120.0, "the route lasts {length}; the limit for an animation is 120 s");
    let count = (length.0 * f32::from(frames_per_second) - 0.01).ceil() as u32 + 1;
    progress.begin(count.into());
    let bytes = picture::animated_png(view.look.size, count, frames_per_second, |index| {
        ensure!(!progress.is_cancelled(), "the export was cancelled");
        progress.advance(1);
        let time = Some(Secs(index as f32 / f32::from(frames_per_second)));
        paint(&machine.frame_on(&schedule, &View { time, ..view.clone() })?)
    })?;
    disk::save_as(to, "png", &bytes).map(|()| count)
}
