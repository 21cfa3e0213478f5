//! The selected mesh's skeleton: what each bone owns, how it is keyed, and where it stands.

use super::Env;
use crate::inspect::tables;
use crate::project::Selection;
use crate::rig::{Posed, motion, ownership};
use crate::scene::PartKey;
use crate::scene::key::Subsets;
use crate::survey::receipts::{Axis, Measure, PoseOf};
use crate::units::rounded;
use crate::workbench::command::Aid;
use crate::workbench::widgets::Width::{Fill, Left, Right};
use crate::workbench::widgets::{self, Changed, Columns, DIM, picked};
use egui::Ui;

const COLUMNS: Columns<6> = Columns([
    ("Bone", Fill),
    ("Subsets", Left(54.0)),
    ("Rot. keys", Right(60.0)),
    ("Pos. keys", Right(60.0)),
    ("Units x, y", Right(90.0)),
    ("Pixels", Right(66.0)),
]);

/// A model is seen through the orbit camera, where the menu's pixels mean nothing.
const MODEL_COLUMNS: Columns<6> = Columns([
    COLUMNS.0[0],
    COLUMNS.0[1],
    COLUMNS.0[2],
    COLUMNS.0[3],
    COLUMNS.0[4],
    ("z", Right(48.0)),
]);

#[derive(Default)]
pub struct BonesPane {
    filter: String,
    checks_weights: bool,
    bad_weights: super::bad_weights::BadWeights,
    seen: Changed<Vec<String>>,
}

pub fn pose_of(posed: &Posed) -> (String, PoseOf) {
    let clip = posed.clip.as_ref().map(|clip| clip.name.to_string());
    let title = clip.as_ref().map_or_else(
        || format!("{} at rest", posed.mesh.name),
        |clip| format!("{clip}@{}", posed.fraction),
    );
    (title, PoseOf { mesh: posed.mesh.name.to_string(), clip, fraction: posed.fraction })
}

fn offers(posed: &Posed, bone: &str, scale: f32) -> Vec<(String, Measure)> {
    let (title, pose) = pose_of(posed);
    let places = [
        (Axis::X, None),
        (Axis::Y, None),
        (Axis::Z, None),
        (Axis::X, Some(scale)),
        (Axis::Y, Some(scale)),
    ];
    let mut offers: Vec<_> = places
        .map(|(axis, px_per_unit)| {
            let name = format!(
                "{title}: {bone} {axis:?}{}",
                if px_per_unit.is_some() { ", px" } else { "" }
            );
            (
                name,
                Measure::BonePosition {
                    pose: pose.clone(),
                    bone: bone.into(),
                    axis,
                    local: false,
                    px_per_unit,
                },
            )
        })
        .into();
    if let Some(clip) = pose.clip {
        offers.push((
            format!("{clip}: rotation keys of {bone}"),
            Measure::RotationKeys { clip: clip.clone(), bone: bone.into() },
        ));
        offers.push((
            format!("{clip}: position keys of {bone}"),
            Measure::PositionKeys { clip, bone: bone.into() },
        ));
    }
    offers
}

/// A click picks the bone alone; with Ctrl it is added or taken away.
pub fn clicked(ui: &Ui, old: &Selection, part: &PartKey, bone: &str) -> Selection {
    let adds = ui.input(|input| input.modifiers.command) && old.is_in(part);
    let mut bones: Vec<_> =
        old.bones.iter().filter(|other| adds && *other != bone).cloned().collect();
    bones.extend((!adds || !old.has_bone(part, bone)).then(|| bone.to_owned()));
    Selection { bones, ..Selection::of_part(part) }
}

impl BonesPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let Some((part, posed)) = env.selected_mesh() else {
            return widgets::hint(
                ui,
                "Click a part of the picture, or a mesh in the Subsets pane, to list its bones.",
            );
        };
        let file = posed.mesh.clone();
        let scale = env.frame.scale;
        let selection = &env.state.focus.selection;
        ui.horizontal(|ui| {
            let name = egui::RichText::new(widgets::legible(ui, &part.to_string())).strong();
            ui.allocate_ui(egui::vec2(170.0, widgets::ROW), |ui| {
                ui.add(egui::Label::new(name).truncate())
            });
            env.aid_ui(ui, Aid::Skeleton);
            env.offer_table("pose.json", || tables::pose(&posed, scale));
            if env.object().is_some() {
                ui.toggle_value(&mut self.checks_weights, "Bad weights").on_hover_text(
                    "List the vertices with no weight, odd weights, or a far-stretched edge",
                );
            }
            widgets::filter_field(ui, &mut self.filter, "Filter bones");
        });
        if self.checks_weights && env.object().is_some() {
            return self.bad_weights.show(ui, env, &part, &file);
        }
        let owners = env.owners(&file);
        let filter = self.filter.trim().to_lowercase();
        let tracks = posed.clip.as_ref().map(|clip| motion::tracks_of(&file, clip));
        let mut lines = ownership::hierarchy(&file);
        lines.retain(|&(bone, _)| file.bones[bone].name.to_lowercase().contains(&filter));
        if lines.is_empty() {
            return widgets::hint(ui, "No bone matches.");
        }
        let first_picked = || {
            lines.iter().position(|&(bone, _)| selection.has_bone(&part, &file.bones[bone].name))
        };
        let reveal = self.seen.to(&selection.bones).then(first_picked).flatten();
        let is_model = env.object().is_some();
        let columns = if is_model { MODEL_COLUMNS } else { COLUMNS };
        columns.header(ui);
        widgets::rows(ui, "bones", lines.len(), reveal, |ui, index| {
            let (bone, depth) = lines[index];
            let name = &file.bones[bone].name;
            let at = posed.pose.world[bone].position;
            let [x, y, z] = at.to_array().map(|value| format!("{:.3}", rounded(value, 3)));
            let owns = Subsets(
                (0..owners.len())
                    .filter(|&subset| owners[subset].iter().any(|owner| owner.bone == bone))
                    .collect(),
            );
            let track = tracks.as_ref().and_then(|tracks| tracks[bone]);
            let [rotations, positions] = track
                .map(|track| {
                    [track.rotations.len(), track.positions.len()].map(|count| count.to_string())
                })
                .unwrap_or_default();
            let pixel = scale.ui_from_world(at).0;
            let cells = [
                name,
                &owns.to_string(),
                &rotations,
                &positions,
                &format!("{x}, {y}"),
                &if is_model { z.clone() } else { format!("{:.0}, {:.0}", pixel.x, pixel.y) },
            ];
            let owns_picked = selection
                .subset
                .filter(|subset| owners.len() > 1 && owns.0.contains(subset))
                .filter(|_| !selection.has_bone(&part, name))
                .map(|_| widgets::PICKED);
            let style = picked(selection.has_bone(&part, name))
                .indent(depth)
                .colour(owns_picked.or(owns.0.is_empty().then_some(DIM)));
            let response = columns.row(ui, style, cells.map(String::as_str));
            let response = response
                .on_hover_ui(|ui| _ = ui.label(format!("Z {z}.  Right-click to pin a number.")));
            if response.clicked() {
                env.select(clicked(ui, selection, &part, name));
            }
            env.pins(&response, || offers(&posed, name, scale.0));
        });
    }
}
