//! Pictures, animations and glTF.

use crate::disk;
use crate::formats::asp::Corner;
use crate::formats::picture;
use crate::formats::prs::Clip;
use crate::importing;
use crate::object::{Attachment, ChoreChoice, Object};
use crate::project::{FrameBuilder, View};
use crate::render::Painter;
use crate::rig::{gltf, motion};
use crate::scene::draw::{Blend, Wrap};
use crate::scene::{Frame, RenderOptions};
use crate::sources::{Loaded, Problems, Progress};
use crate::units::Secs;
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::path::{Path, PathBuf};

/// Which clips go into a glTF file.
#[derive(Clone)]
pub enum Clips {
    /// Paths in the sources. Each keeps its own name.
    Files(Vec<String>),
    /// Those of the template's that are left by this choice. Each is named like `walk_fs0_00`.
    Chores(ChoreChoice),
}

/// What a glTF file holds.
#[derive(Serialize)]
pub struct Exported {
    pub file: PathBuf,
    pub bones: usize,
    pub clips: usize,
    /// What glTF has no way to hold, as sentences.
    pub lost: Vec<String>,
    #[serde(skip)]
    pub problems: Problems,
}

pub fn picture(painter: &mut Painter, frame: &Frame, to: &Path) -> Result<()> {
    disk::outputs::write_as(to, "png", &painter.picture(frame)?.png()?)
}

fn chores(
    builder: &FrameBuilder,
    object: &Object,
    choice: &ChoreChoice,
    problems: &mut Problems,
) -> Vec<(String, Loaded<Clip>)> {
    let all = object
        .template
        .iter()
        .flat_map(|template| importing::action_names(&builder.content, template));
    let chosen = all.filter(|(_, chore)| choice.leaves(chore));
    chosen
        .filter_map(|(name, chore)| Some((name, builder.content.get(&chore.name, problems)?)))
        .collect()
}

fn piece<'a>(attachment: &'a Attachment, frame: &Frame) -> gltf::Piece<'a> {
    let skin = |subset| {
        let draw = frame.draw(&attachment.key.draw(subset));
        gltf::Skin {
            subset,
            texture: draw.and_then(|draw| draw.binding.file.clone()),
            is_opaque: draw.is_some_and(|draw| draw.material.blend == Blend::Solid),
            repeats: draw.map_or([true; 2], |draw| {
                let plain = [draw.material.wrap == Wrap::Repeat; 2];
                draw.material.layers.first().map_or(plain, |layer| layer.repeats)
            }),
        }
    };
    let mesh = &attachment.mesh;
    let subsets = (0..mesh.subsets.len()).filter(|&subset| !attachment.is_replaced(subset));
    gltf::Piece { name: &mesh.name, mesh, skins: subsets.map(skin).collect() }
}

fn lost_in_gltf(object: &Object, frame: &Frame) -> Vec<String> {
    let mut lost = Vec::new();
    for Attachment { mesh, key, .. } in &object.attachments {
        let is_negative = |corner: &&Corner| corner.weights.iter().any(|weight| weight.share < 0.0);
        let count = mesh.corners.iter().filter(is_negative).count();
        lost.extend(
            (count > 0)
                .then(|| format!("the negative weights of {count} corners of {}", mesh.name)),
        );
        for draw in (0..mesh.subsets.len()).filter_map(|subset| frame.draw(&key.draw(subset))) {
            let layers = &draw.material.layers;
            let is_plain = layers.len() <= 1 && layers.iter().all(|layer| !layer.moves);
            lost.extend((!is_plain).then(|| format!("the texture layers of {}", draw.key)));
        }
    }
    lost
}

/// The object that the view shows, equipped, textured and scaled as it is there.
pub fn gltf(builder: &FrameBuilder, view: &View, clips: &Clips, to: &Path) -> Result<Exported> {
    let view = View { options: RenderOptions::default(), ..view.clone() };
    let plan = builder.plan(&view)?;
    let object = plan.object().context("only an object or a mesh can be exported")?;
    let body = object.body().with_context(|| format!("{} has no mesh to export", object.name))?;
    let mesh = &body.mesh;
    let frame = builder.frame_on(&plan, &view);
    let pieces: Vec<_> =
        object.attachments.iter().map(|attachment| piece(attachment, &frame)).collect();
    let mut problems = frame.problems.clone();
    let clips = match clips {
        Clips::Files(paths) => {
            let open = |path: &String| {
                builder
                    .content
                    .open::<Clip>(path, None, &mut problems)
                    .map(|clip| (clip.name.to_string(), clip))
            };
            paths.iter().map(open).collect::<Result<_>>()?
        }
        Clips::Chores(choice) => chores(builder, object, choice, &mut problems),
    };
    for (_, clip) in clips.iter().filter(|(_, clip)| motion::fit(mesh, clip) < motion::FITS) {
        let what = format!(
            "it fits {:.0}% of the bones of {}",
            motion::fit(mesh, clip) * 100.0,
            mesh.name
        );
        problems.warn_at(builder.content.sources(), clip.id, &what);
    }
    let template = object.template.as_ref().map_or(String::new(), |it| format!(" {}", it.name()));
    let armature = format!("{}{template}", importing::ARMATURE);
    disk::outputs::write_as(
        to,
        "glb",
        &gltf::export_as(Some(&armature), mesh, &pieces, &clips, object.scale)?,
    )?;
    let lost = lost_in_gltf(object, &frame);
    lost.iter()
        .for_each(|what| problems.warn(format!("lost, since glTF cannot hold them: {what}")));
    Ok(Exported { file: to.into(), bones: mesh.bones.len(), clips: clips.len(), lost, problems })
}

/// Writes the view's whole route, or its one clip, as an animated PNG. Returns the frame count.
pub fn animation(
    builder: &FrameBuilder,
    view: &View,
    frames_per_second: u16,
    to: &Path,
    painter: &mut Painter,
    progress: &Progress,
) -> Result<u32> {
    let plan = builder.plan(view)?;
    let moving = plan.route().map_or_else(|| builder.rest(&plan, view), |schedule| schedule.rest());
    let length = moving.max(builder.idle_length(&plan).unwrap_or_default());
    ensure!(length > Secs::ZERO, "nothing moves here; choose a transition or a clip");
    ensure!(length.0 <= 120.0, "the route lasts {length}; the limit for an animation is 120 s");
    let count = (length.0 * f32::from(frames_per_second) - 0.01).ceil() as u32 + 1;
    progress.begin(count.into());
    let mut last = None;
    let bytes = picture::animated_png(view.options.size, count, frames_per_second, |index| {
        ensure!(!progress.is_cancelled(), "the export was cancelled");
        progress.advance(1);
        let time = Some(Secs(index as f32 / f32::from(frames_per_second)));
        let frame = builder.frame_on(&plan, &View { time, ..view.clone() });
        let picture = match last.take() {
            Some(before) => painter.picture_after(&frame, before)?,
            None => painter.picture(&frame)?,
        };
        last = Some((frame, picture.clone()));
        Ok(picture)
    })?;
    disk::outputs::write_as(to, "png", &bytes).map(|()| count)
}
