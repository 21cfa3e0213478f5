//! Which bones own which subset: as a tree, and as a matrix.

use super::Env;
use crate::formats::asp::Mesh;
use crate::inspect::tables;
use crate::object::ChoreChoice;
use crate::porting::export::Clips;
use crate::project::{Selection, Shown};
use crate::rig::ownership::Owner;
use crate::scene::{Draw, PartKey};
use crate::sources::Loaded;
use crate::survey::receipts::Measure;
use crate::workbench::command::{Command, FileAction};
use crate::workbench::icons;
use crate::workbench::widgets::Width::{Fill, Left, Right};
use crate::workbench::widgets::{self, Changed, Columns, DIM, PICKED, ROW, picked};
use egui::{Color32, Rect, Sense, Ui, vec2};

const COLUMNS: Columns<4> = Columns([
    ("Mesh, subset, bone", Fill),
    ("Tris", Right(42.0)),
    ("Weight", Right(52.0)),
    ("Texture or note", Left(122.0)),
]);
const NAMES_WIDTH: f32 = 128.0;

#[derive(Default)]
pub struct SubsetsPane {
    matrix: bool,
    seen: Changed<Selection>,
}

/// A mesh, then optionally its subset and that subset's owner.
type Line = (usize, Option<usize>, Option<usize>);

fn meshes(env: &Env) -> Vec<(PartKey, Loaded<Mesh>)> {
    let parts = env.machine.parts.iter().filter(|_| env.object().is_none());
    let mut meshes: Vec<_> =
        parts.filter_map(|part| Some((part.key(), part.mesh.clone()?))).collect();
    for (key, posed) in &env.frame.posed {
        if meshes.iter().all(|(known, _)| known != key) {
            meshes.push((key.clone(), posed.mesh.clone()));
        }
    }
    meshes
}

fn export_ui(ui: &mut Ui, env: &mut Env, mesh: &Loaded<Mesh>) {
    let Some(fittings) = env.clips_for(mesh).or_say(ui, "Finding clips") else { return };
    let sources = env.content.sources();
    let mut view = env.state.project.view.clone();
    if env.object().is_none() {
        view = view.showing(Shown::mesh(&sources.address(mesh.id)));
    }
    let fitting_at_least = |share: f32| {
        let kept = fittings.iter().filter(|fitting| fitting.share >= share);
        Clips::Files(kept.map(|fitting| sources.address(fitting.file)).collect())
    };
    let best = fittings.iter().map(|fitting| fitting.share).fold(0.0, f32::max);
    let shown =
        env.selected_mesh().and_then(|(_, posed)| Some(sources.address(posed.clip.as_ref()?.id)));
    let has_chores = !env.derived.timeline.chores.is_empty();
    for (label, clips) in [
        ("With its chores", has_chores.then(|| Clips::Chores(ChoreChoice::default()))),
        ("With no clip", Some(Clips::Files(Vec::new()))),
        ("With the clip that is shown", shown.map(|clip| Clips::Files(vec![clip]))),
        ("With the clips that fit best", Some(fitting_at_least(best))),
        ("With every clip that fits, even in part", Some(fitting_at_least(0.0))),
    ] {
        let clicked = ui.add_enabled(clips.is_some(), egui::Button::new(label)).clicked();
        if clicked && let Some(clips) = clips {
            env.send(Command::Ask(FileAction::Gltf(view.clone().into(), clips)));
        }
    }
}

/// The picked subset does or, with none, those of a picked bone.
fn lists_owners(selection: &Selection, part: &PartKey, subset: usize, owners: &[Owner]) -> bool {
    match selection.subset {
        Some(picked) => picked == subset,
        None => owners.iter().any(|owner| selection.has_bone(part, &owner.name)),
    }
}

fn line_ui(
    ui: &mut Ui,
    env: &mut Env,
    (name, mesh): &(PartKey, Loaded<Mesh>),
    subset: Option<usize>,
    owner: Option<usize>,
) {
    let selection = &env.state.focus.selection;
    let part = env.machine.part_of(name);
    let file = mesh.name.to_string();
    let Some(subset) = subset else {
        let is_open = selection.is_in(name);
        let title = format!("{} {name}", icons::fold(is_open));
        let colour =
            if env.frame.posed(name).is_some() { ui.visuals().strong_text_color() } else { DIM };
        let about = format!("{}, bones: {}", mesh.format(), mesh.bones.len());
        if COLUMNS
            .row(
                ui,
                picked(is_open && selection.subset.is_none()).colour(colour),
                [&title, &mesh.triangles.len().to_string(), "", &about],
            )
            .clicked()
        {
            let closes = is_open && selection.subset.is_none() && selection.bones.is_empty();
            env.select(Selection { part: (!closes).then(|| name.clone()), ..Selection::default() });
        }
        return;
    };
    let key = name.draw(subset);
    let owners = env.owners(mesh);
    if let Some(owner) = owner.map(|index| &owners[subset][index]) {
        let plate =
            part.and_then(|part| part.spec.plates.get(&owner.name)).map_or("", String::as_str);
        let cells = [
            &owner.name,
            &owner.triangles.to_string(),
            &format!("{:.0}%", owner.share * 100.0),
            plate,
        ];
        let response =
            COLUMNS.row(ui, picked(selection.has_bone(name, &owner.name)).indent(3), cells);
        if response.clicked() {
            env.select(Selection::of(&key, Some(&owner.name)));
        }
        let bone = owner.name.clone();
        return env.pins(&response, || {
            vec![(
                format!("{key}: weight share of {bone}"),
                Measure::WeightShare { mesh: file, subset, bone },
            )]
        });
    }
    let draw = env.frame.draw(&key);
    let texture =
        env.machine.short(draw.map_or(mesh.authored_texture(subset), |draw| draw.binding.name()));

    let role = part.and_then(|part| part.spec.roles.get(subset)).map_or("", String::as_str);
    let style = picked(selection.key().as_ref() == Some(&key))
        .indent(1)
        .colour(draw.is_none_or(|draw| !draw.shows()).then_some(DIM));
    let texture = if draw.is_some_and(Draw::lacks_texture) {
        format!("missing: {texture}")
    } else {
        texture.into()
    };
    let fold = icons::fold(lists_owners(selection, name, subset, &owners[subset]));
    let title = match role {
        "" => format!("{fold} subset {subset}"),
        role => format!("{fold} {subset}  {role}"),
    };
    let response = COLUMNS.row(
        ui,
        style,
        [&title, &mesh.subset_triangles(subset).len().to_string(), "", &texture],
    );
    if response.clicked() {
        env.select(Selection::of(&key, None));
    }
    env.pins(&response, || {
        vec![(format!("{key}: triangles"), Measure::Triangles { mesh: file, subset })]
    });
}

fn matrix_ui(ui: &mut Ui, env: &mut Env, name: &PartKey, mesh: &Loaded<Mesh>) {
    let owners = env.owners(mesh);
    let selection = &env.state.focus.selection;
    let bones: Vec<_> = (0..mesh.bones.len())
        .filter(|&bone| owners.iter().flatten().any(|owner| owner.bone == bone))
        .collect();
    let width = ((ui.available_width() - NAMES_WIDTH - 12.0) / owners.len().max(1) as f32)
        .clamp(12.0, 40.0);
    let cell = |row: Rect, subset: usize| {
        Rect::from_min_size(
            row.min + vec2(NAMES_WIDTH + width * subset as f32, 0.0),
            vec2(width - 1.0, ROW - 1.0),
        )
    };
    let number = |ui: &Ui, rect: Rect, text: String, colour| {
        ui.painter().text(
            rect.center(),
            egui::Align2::CENTER_CENTER,
            text,
            widgets::SMALL,
            widgets::ink(ui, colour),
        );
    };
    egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        let size = vec2(NAMES_WIDTH + width * owners.len() as f32, ROW);
        let (head, _) = ui.allocate_exact_size(size, Sense::hover());
        widgets::text_in(
            ui,
            ui.painter(),
            head.with_max_x(head.left() + NAMES_WIDTH),
            "Weight %, by subset",
            DIM,
            false,
        );
        for subset in 0..owners.len() {
            number(
                ui,
                cell(head, subset),
                subset.to_string(),
                if selection.subset == Some(subset) { PICKED } else { DIM },
            );
        }
        widgets::rows(ui, "matrix", bones.len(), None, |ui, index| {
            let row = ui.allocate_exact_size(size, Sense::hover()).0;
            let bone = &mesh.bones[bones[index]].name;
            let is_picked = selection.has_bone(name, bone);
            widgets::text_in(
                ui,
                ui.painter(),
                row.with_max_x(row.left() + NAMES_WIDTH - 4.0),
                bone,
                if is_picked { PICKED } else { ui.visuals().text_color() },
                false,
            );
            for (subset, owners) in owners.iter().enumerate() {
                let rect = cell(row, subset);
                ui.painter().rect_filled(rect, 1.0, ui.visuals().extreme_bg_color);
                let Some(owner) = owners.iter().find(|owner| owner.bone == bones[index]) else {
                    continue;
                };
                let lit = selection.subset.map_or(is_picked, |s| {
                    s == subset && (is_picked || selection.bones.is_empty())
                });
                ui.painter().rect_filled(
                    rect,
                    1.0,
                    if lit { PICKED } else { Color32::from_gray(190) }
                        .gamma_multiply(0.4 + 0.6 * owner.share),
                );
                if width >= 19.0 {
                    number(ui, rect, format!("{:.0}", owner.share * 100.0), Color32::BLACK);
                }
                let about = format!("{bone} has {:.1}% of subset {subset}", owner.share * 100.0);
                if widgets::named(
                    ui.interact(rect, ui.scope_id().with(subset), Sense::CLICK),
                    &about,
                )
                .on_hover_text(widgets::legible(ui, &about))
                .clicked()
                {
                    env.select(Selection::of(&name.draw(subset), Some(bone)));
                }
            }
        });
    });
}

impl SubsetsPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let meshes = meshes(env);
        let selection = &env.state.focus.selection;
        let chosen = meshes
            .iter()
            .position(|(name, _)| selection.is_in(name))
            .or(env.object().is_some().then_some(0));
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.matrix, false, "Tree");
            ui.selectable_value(&mut self.matrix, true, "Matrix");
            let Some((_, mesh)) = chosen.and_then(|index| meshes.get(index)) else { return };
            let name = chosen.map(|index| meshes[index].0.to_string()).unwrap_or_default();
            env.offer_table("subsets.json", || tables::subsets(mesh));
            ui.menu_button("glTF…", |ui| export_ui(ui, env, mesh));
            widgets::line(ui, ui.visuals().strong_text_color(), &name);
        });
        if meshes.is_empty() {
            return widgets::hint(ui, "No mesh is shown. Click one in the Archives pane.");
        }
        if self.matrix {
            return match chosen {
                Some(index) => matrix_ui(ui, env, &meshes[index].0, &meshes[index].1),
                None => {
                    widgets::hint(ui, "Pick a mesh in the tree or the picture to see its matrix.")
                }
            };
        }
        let mut lines: Vec<Line> = Vec::new();
        for (index, (name, mesh)) in meshes.iter().enumerate() {
            lines.push((index, None, None));
            for (subset, owners) in
                env.owners(mesh).iter().enumerate().filter(|_| chosen == Some(index))
            {
                lines.push((index, Some(subset), None));
                let is_open = lists_owners(selection, name, subset, owners);
                lines.extend(
                    (0..owners.len())
                        .filter(|_| is_open)
                        .map(|owner| (index, Some(subset), Some(owner))),
                );
            }
        }
        let reveal = self
            .seen
            .to(selection)
            .then(|| {
                lines.iter().position(|line| Some(line.0) == chosen && line.1 == selection.subset)
            })
            .flatten();
        COLUMNS.header(ui);
        widgets::rows(ui, "tree", lines.len(), reveal, |ui, index| {
            line_ui(ui, env, &meshes[lines[index].0], lines[index].1, lines[index].2)
        });
    }
}
