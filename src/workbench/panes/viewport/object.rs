//! What the viewport adds for an object: whose textures it wears, and its weights. And why it, or the menu, looks so.

use super::{Env, Map};
use crate::inspect::pixel::History;
use crate::object::{AnimationChoice, TextureSource};
use crate::project::Shown;
use crate::scene::aids;
use crate::scene::camera::SIDES;
use crate::scene::draw::Draw;
use crate::units::{counted, rounded};
use crate::workbench::command::{Aid, Command};
use crate::workbench::widgets::{self, DIM, WARN};
use egui::{Color32, Painter, Pos2, Rect, Ui, vec2};

const LINE: f32 = 15.0;
const MOST_REMARKS: usize = 4;

/// An orbited object has no size of its own, so its picture takes the pane's.
pub fn fill_the_pane(ui: &Ui, env: &mut Env, area: Rect) {
    let options = &env.state.project.view.options;
    let size = <[f32; 2]>::from(area.size() * ui.pixels_per_point())
        .map(|side| (side as u32).clamp(*SIDES.start(), *SIDES.end()));
    if env.object().is_some() && options.orbit.is_some() && options.size != size {
        env.send(Command::SetPictureSize(size));
    }
}

/// For a mesh alone: whose textures it wears, and the others that it could.
pub fn texture_source_ui(ui: &mut Ui, env: &mut Env) {
    let (Shown::Mesh { mesh, animation, .. }, Some(object)) =
        (&env.state.project.view.shown, env.object())
    else {
        return;
    };
    if object.used_by.is_empty() && object.template.is_none() {
        return widgets::hint(ui, &object.texture_sentence());
    }
    let worn = object.template.as_ref().map(|template| template.name());
    ui.horizontal(|ui| {
        ui.label("Textures of");
        let mut chosen = None;
        let words = worn.map_or("the mesh itself".into(), |name| format!("the template {name}"));
        widgets::choice(ui, "Whose textures", ui.available_width().min(320.0), words, |ui| {
            if ui.selectable_label(worn.is_none(), "the mesh itself").clicked() {
                chosen = Some(TextureSource::Own);
            }
            for name in &object.used_by {
                if ui.selectable_label(worn == Some(name), widgets::legible(ui, name)).clicked() {
                    chosen = Some(TextureSource::Template(name.to_string()));
                }
            }
        });
        if let Some(texture_source) = chosen {
            // Another template has other chores.
            let animation = if matches!(animation, AnimationChoice::Chore(_)) {
                AnimationChoice::Idle
            } else {
                animation.clone()
            };
            env.send(Command::Show(Shown::Mesh { mesh: mesh.clone(), texture_source, animation }));
        }
    });
}

fn legend_ui(ui: &Ui, painter: &Painter, corner: Pos2) {
    let step = vec2(12.0, 10.0);
    for (index, &[red, green, blue, _]) in aids::HEAT.iter().enumerate().skip(1) {
        let cell =
            Rect::from_min_size(corner + vec2(step.x * (index - 1) as f32, -LINE + 2.0), step);
        painter.rect_filled(cell, 0.0, Color32::from_rgb(red, green, blue));
    }
    widgets::tag(ui, painter, corner, "weight: 0 to 100%", Color32::WHITE);
}

/// Why some of the menu is magenta, if it is.
fn about_magenta(env: &Env) -> Option<String> {
    let is_bare = |draw: &&Draw| {
        draw.shows() && draw.binding.file.is_none() && env.machine.part_of(&draw.key.part).is_some()
    };
    let names = env.frame.draws.iter().filter(is_bare).map(|draw| draw.binding.wanted());
    let names = std::collections::BTreeSet::from_iter(names);
    let textures = counted(names.len(), "texture");
    (!names.is_empty())
        .then(|| format!("Magenta: {textures} cannot be found or read. Problems says why."))
}

/// The reasons for clay, magenta and guesses at the top; the grid's size and the heat map's key at the foot.
pub fn captions_ui(ui: &Ui, painter: &Painter, env: &Env) {
    let area = painter.clip_rect().shrink(6.0);
    let foot = area.right_bottom() - vec2(0.0, LINE - 2.0);
    if env.derived.inputs.heat.is_some() {
        legend_ui(ui, painter, foot - vec2(96.0, LINE));
    }
    let remarks = match env.object() {
        Some(object) => object.remarks(env.frame),
        None => Vec::from_iter(about_magenta(env)),
    };
    let mut top = area.top();
    for remark in remarks.iter().take(MOST_REMARKS) {
        let font = egui::TextStyle::Body.resolve(ui.style());
        let galley = painter.layout(widgets::legible(ui, remark), font, WARN, area.width());
        let rect = Rect::from_min_size(egui::pos2(area.left(), top), galley.size());
        painter.rect_filled(rect.expand(2.0), 2.0, Color32::from_black_alpha(220));
        painter.galley(rect.min, galley, WARN);
        top = rect.bottom() + 5.0;
    }
    if let Some(object) =
        env.object().filter(|it| env.frame.options.ground && it.skeleton.is_some())
    {
        let scale = if object.scale == 1.0 {
            String::new()
        } else {
            format!("scale {}, ", rounded(object.scale, 3))
        };
        widgets::tag(
            ui,
            painter,
            foot,
            &format!("{scale}squares of {} m", rounded(aids::ground_step(object.travel), 4)),
            DIM,
        );
    }
}

/// Marks the vertex nearest the pointer, and lists its weights beside it.
pub fn vertex_ui(
    ui: &Ui,
    painter: &Painter,
    env: &Env,
    map: Map,
    pointer: Pos2,
    history: &History,
) {
    let vertex = history.picked().and_then(|layer| layer.vertex.as_ref());
    let Some(vertex) = vertex.filter(|_| env.state.focus.aids.has(Aid::Weights)) else { return };
    painter.circle(
        map.screen(env.frame.projection().project(vertex.position)),
        3.0,
        Color32::WHITE,
        (1.0, Color32::BLACK),
    );
    let weights = vertex
        .weights
        .iter()
        .map(|weight| format!("{:.0}%  {}", weight.weight * 100.0, weight.bone));
    for (line, words) in ["nearest vertex".into()].into_iter().chain(weights).enumerate() {
        widgets::tag(
            ui,
            painter,
            pointer + vec2(18.0, 8.0 + LINE * line as f32),
            &words,
            Color32::WHITE,
        );
    }
}
