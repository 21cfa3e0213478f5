//! Every kind of number that a receipt can hold, and how each is taken.

use super::Grounds;
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::gas::Document;
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::inspect::{ruler, verdict};
use crate::matching::compare;
use crate::matching::screenshot::{NOTHING_COMPARED, Screenshot};
use crate::object::{AnimationChoice, TextureSource};
use crate::project::{FrameBuilder, Reference, Shown, View};
use crate::rig::{Bounds, Posed, motion, ownership};
use crate::scene::camera::Scale;
use crate::scene::{DrawKey, Frame, RenderOptions};
use crate::sources::{Asset, FileId, Loaded, stem};
use crate::units::Fraction;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Debug, thiserror::Error)]
#[error("{0} is in no source")]
pub struct Absent(String);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    fn of(self, point: glam::Vec3) -> f32 {
        match self {
            Self::X => point.x,
            Self::Y => point.y,
            Self::Z => point.z,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Edge {
    Min,
    Centre,
    Max,
}

/// Assets are named as the machine file names them: in full, or without its prefix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PoseOf {
    pub mesh: String,
    pub clip: Option<String>,
    #[serde(default)]
    pub fraction: Fraction,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Measure {
    FileSize {
        file: String,
    },
    MeshVersion {
        mesh: String,
    },
    Subsets {
        mesh: String,
    },
    Bones {
        mesh: String,
    },
    Triangles {
        mesh: String,
        subset: usize,
    },
    WeightShare {
        mesh: String,
        subset: usize,
        bone: String,
    },
    ClipCount {
        prefix: String,
    },
    ClipLength {
        clip: String,
    },
    MovingBones {
        clip: String,
    },
    RotationKeys {
        clip: String,
        bone: String,
    },
    PositionKeys {
        clip: String,
        bone: String,
    },
    SoundLength {
        sound: String,
    },
    SoundRate {
        sound: String,
    },
    TopLevelBlocks {
        file: String,
    },
    /// One of the comma-separated numbers at a path such as `main_menu:button_exit:rect`.
    GasNumber {
        file: String,
        path: String,
        item: usize,
    },
    /// In interface pixels if `px_per_unit` is given, else in units.
    BonePosition {
        pose: PoseOf,
        bone: String,
        axis: Axis,
        #[serde(default)]
        local: bool,
        px_per_unit: Option<f32>,
    },
    /// Of a subset's posed box, or the whole mesh's.
    BoxEdge {
        pose: PoseOf,
        subset: Option<usize>,
        axis: Axis,
        edge: Edge,
        px_per_unit: Option<f32>,
    },
    VisiblePixels {
        view: Box<View>,
        draw: DrawKey,
        bone: Option<String>,
    },
    WidgetGap {
        view: Box<View>,
        widget: String,
        axis: Axis,
    },
    FittedScale {
        view: Box<View>,
        reference: Reference,
    },
    Score {
        view: Box<View>,
        reference: Reference,
    },
}

/// Finds assets, and remembers which it found.
struct Finder<'a> {
    builder: &'a FrameBuilder,
    files: &'a mut Vec<FileId>,
}

impl Finder<'_> {
    fn file(&mut self, kind: Kind, name: &str) -> Result<FileId> {
        let sources = self.builder.content.sources();
        let p = &self.builder.machine.file.prefixes;
        let by_name = [&p.mesh, &p.clip, &p.sound, &String::new()]
            .iter()
            .find_map(|prefix| self.builder.content.locate(kind, &format!("{prefix}{name}")));
        let id = sources.by_path(name).or(by_name).ok_or_else(|| Absent(name.into()))?;
        self.files.push(id);
        Ok(id)
    }

    fn load<T: Asset>(&mut self, name: &str) -> Result<Loaded<T>> {
        Ok(self.builder.content.library.load(self.file(T::KIND, name)?)?)
    }

    fn mesh_with(&mut self, name: &str, subset: usize) -> Result<Loaded<Mesh>> {
        let mesh = self.load::<Mesh>(name)?;
        ensure!(subset < mesh.subsets.len(), "{} has no subset {subset}", mesh.name);
        Ok(mesh)
    }

    fn pose(&mut self, pose: &PoseOf) -> Result<Posed> {
        let mesh = self.load(&pose.mesh);
        let clip = pose.clip.as_ref().map(|clip| self.load(clip)).transpose();
        let mut posed = Posed::new(&mesh?, clip?, pose.fraction);
        if let Some(part) = self.builder.machine.part(&pose.mesh) {
            part.keep_as_stored(&mut posed);
        }
        Ok(posed)
    }

    fn frame(&mut self, view: &View) -> Result<Frame> {
        view.options.check()?;
        let frame = self.builder.frame(view)?;
        for draw in frame.shown() {
            let clip = draw.posed().and_then(|posed| Some(posed.clip.as_ref()?.id));
            let files = [
                draw.posed().map(|posed| posed.mesh.id),
                clip,
                draw.binding.file.as_ref().map(|file| file.id),
            ];
            self.files.extend(files.into_iter().flatten());
        }
        self.files.sort();
        self.files.dedup();
        Ok(frame)
    }

    fn track<T>(
        &mut self,
        clip: &str,
        bone: &str,
        read: impl Fn(&crate::formats::prs::Track) -> T,
    ) -> Result<T> {
        let clip = self.load::<Clip>(clip)?;
        let track = clip.tracks.iter().find(|track| track.bone.eq_ignore_ascii_case(bone));
        track.map(read).with_context(|| format!("{} has no bone {bone}", clip.name))
    }
}

fn coordinate(point: glam::Vec3, axis: Axis, px_per_unit: Option<f32>) -> f32 {
    let in_pixels = |scale| Scale(scale).ui_from_world(point).0.extend(point.z * scale);
    axis.of(px_per_unit.map_or(point, in_pixels))
}

fn screenshot(reference: &Reference) -> Result<Screenshot> {
    ensure!(reference.path.is_file(), Absent(reference.path.display().to_string()));
    Screenshot::load(reference)
}

impl Measure {
    pub(super) fn screenshot_path(&self) -> Option<&Path> {
        match self {
            Self::FittedScale { reference, .. } | Self::Score { reference, .. } => {
                Some(&reference.path)
            }
            _ => None,
        }
    }

    pub(super) fn basis_and_tolerance(&self) -> (Grounds, f64) {
        match self {
            Self::BonePosition { px_per_unit: Some(_), .. }
            | Self::BoxEdge { px_per_unit: Some(_), .. }
            | Self::WidgetGap { .. } => (Grounds::Arithmetic, 0.1),
            Self::BonePosition { .. } | Self::BoxEdge { .. } | Self::WeightShare { .. } => {
                (Grounds::Arithmetic, 0.001)
            }
            Self::VisiblePixels { .. } => (Grounds::Observation, 2.0),
            Self::FittedScale { .. } => (Grounds::Observation, 0.1),
            Self::Score { .. } => (Grounds::Observation, 0.0001),
            _ => (Grounds::Bytes, 0.0001),
        }
    }

    /// `files` gets the assets that it rests on, even when it fails.
    pub(super) fn take(&self, builder: &FrameBuilder, files: &mut Vec<FileId>) -> Result<f64> {
        let sources = builder.content.sources();
        let find = &mut Finder { builder, files };
        let count = |count: usize| Ok(count as f64);
        let real = |value: f32| Ok(value.to_string().parse()?);
        match self {
            Self::FileSize { file } => {
                let id = find
                    .file(Kind::Other, file)
                    .or_else(|_| find.file(Kind::of(file), stem(file)))?;
                Ok(sources.size(id) as f64)
            }
            Self::MeshVersion { mesh } => {
                Ok(find.load::<Mesh>(mesh)?.version.to_string().parse()?)
            }
            Self::Subsets { mesh } => count(find.load::<Mesh>(mesh)?.subsets.len()),
            Self::Bones { mesh } => count(find.load::<Mesh>(mesh)?.bones.len()),
            Self::Triangles { mesh, subset } => {
                count(find.mesh_with(mesh, *subset)?.subset_triangles(*subset).len())
            }
            Self::WeightShare { mesh, subset, bone } => {
                let mesh = find.mesh_with(mesh, *subset)?;
                ensure!(mesh.bone_named(bone).is_some(), "{} has no bone {bone}", mesh.name);
                let owners = ownership::owners(&mesh, *subset);
                real(
                    owners
                        .iter()
                        .find(|owner| owner.name.eq_ignore_ascii_case(bone))
                        .map_or(0.0, |owner| owner.share),
                )
            }
            Self::ClipCount { prefix } => {
                find.files.extend(builder.content.named(Kind::Clip, prefix));
                if find.files.is_empty() {
                    Err(Absent(format!("{prefix}*")).into())
                } else {
                    count(find.files.len())
                }
            }
            Self::ClipLength { clip } => real(find.load::<Clip>(clip)?.length.0),
            Self::MovingBones { clip } => count(
                find.load::<Clip>(clip)?.tracks.iter().filter(|track| motion::moves(track)).count(),
            ),
            Self::RotationKeys { clip, bone } => {
                count(find.track(clip, bone, |track| track.rotations.len())?)
            }
            Self::PositionKeys { clip, bone } => {
                count(find.track(clip, bone, |track| track.positions.len())?)
            }
            Self::SoundLength { sound } => real(find.load::<Sound>(sound)?.length().0),
            Self::SoundRate { sound } => Ok(find.load::<Sound>(sound)?.rate.into()),
            Self::TopLevelBlocks { file } => count(find.load::<Document>(file)?.root.blocks.len()),
            Self::GasNumber { file, path, item } => {
                let document = find.load::<Document>(file)?;
                let text = document
                    .root
                    .get(path)
                    .and_then(|text| text.split(',').nth(*item)?.trim().parse().ok());
                text.with_context(|| format!("{file} has no number at {path}"))
            }
            Self::BonePosition { pose, bone, axis, local, px_per_unit } => {
                let posed = find.pose(pose)?;
                let bone = verdict::find_bone(&builder.machine, &pose.mesh, &posed.mesh, bone)?;
                real(coordinate(
                    if *local { &posed.pose.local } else { &posed.pose.world }[bone].position,
                    *axis,
                    *px_per_unit,
                ))
            }
            Self::BoxEdge { pose, subset, axis, edge, px_per_unit } => {
                let posed = find.pose(pose)?;
                let bounds = subset.map_or_else(
                    || Bounds::around(posed.positions.iter().copied()),
                    |subset| posed.bounds(subset),
                );
                let bounds = bounds.context("the subset is empty or absent")?;
                let [a, b] =
                    [bounds.min, bounds.max].map(|point| coordinate(point, *axis, *px_per_unit));
                real(match edge {
                    Edge::Min => a.min(b),
                    Edge::Centre => (a + b) / 2.0,
                    Edge::Max => a.max(b),
                })
            }
            Self::VisiblePixels { view, draw, bone } => {
                let frame = find.frame(view)?;
                builder.checked_key(&builder.plan(view)?, draw)?;
                let bone = bone
                    .as_ref()
                    .map(|name| verdict::bone_of(builder, &frame, &draw.part, name))
                    .transpose()?;
                count(verdict::judge(&frame, draw, bone)?.visible_pixels)
            }
            Self::WidgetGap { view, widget, axis } => {
                let moment = builder.moment(&builder.plan(view)?, view);
                let gap = ruler::widget_gaps(&builder.machine, &find.frame(view)?, moment.as_ref())
                    .into_iter()
                    .find(|gap| gap.widget == *widget);
                let gap = gap.with_context(|| format!("{widget} swaps nothing that shows"))?;
                real(axis.of(gap.centre.extend(0.0)))
            }
            Self::FittedScale { view, reference } => {
                let frame = find.frame(view)?;
                real(
                    screenshot(reference)?
                        .fit(builder, &frame, None)?
                        .context("no fit")?
                        .px_per_unit,
                )
            }
            Self::Score { view, reference } => {
                find.frame(view)?;
                let found =
                    compare::compare(builder, view, &screenshot(reference)?, &Default::default())?;
                ensure!(found.compared_pixels > 0, NOTHING_COMPARED);
                real(found.score)
            }
        }
    }

    /// The view that shows what was measured, if it is something that can be seen.
    pub(super) fn view(&self, builder: &FrameBuilder) -> Option<View> {
        match self {
            Self::VisiblePixels { view, .. }
            | Self::WidgetGap { view, .. }
            | Self::FittedScale { view, .. }
            | Self::Score { view, .. } => Some(*view.clone()),
            Self::BonePosition { pose, .. } | Self::BoxEdge { pose, .. } => {
                let posed = Finder { builder, files: &mut Vec::new() }.pose(pose).ok()?;
                let animation = posed.clip.as_ref().map_or(AnimationChoice::Rest, |clip| {
                    AnimationChoice::Clip(clip.name.to_string())
                });
                let is_part = builder.machine.part(&posed.mesh.name).is_some();
                Some(View {
                    shown: Shown::Mesh {
                        mesh: posed.mesh.name.to_string(),
                        texture_source: TextureSource::default(),
                        animation,
                    },
                    time: posed.clip.map(|clip| pose.fraction.of(clip.length)),
                    options: if is_part {
                        RenderOptions::default()
                    } else {
                        RenderOptions::default().for_model()
                    },
                    ..View::default()
                })
            }
            _ => None,
        }
    }
}
