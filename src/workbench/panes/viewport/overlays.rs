//! What is drawn over the picture: the selection, boxes, the skeleton, widget rects and the ruler.

use super::{Env, Map, ViewportPane};
use crate::inspect::texels;
use crate::rig::Bounds;
use crate::scene::draw::{bounds_of, positions};
use crate::sources::FileId;
use crate::units::PicturePx;
use crate::workbench::command::{Aid, Tool};
use crate::workbench::icons;
use crate::workbench::widgets::{self, ACCENT, GOOD, PICKED, WARN};
use egui::{Color32, Painter, Pos2, Rect, Stroke, Ui, vec2};
use glam::Vec3;
use std::collections::BTreeMap;

type Project<'a> = &'a dyn Fn(Vec3) -> Pos2;

fn selection(painter: &Painter, env: &Env, project: Project) {
    let projection = env.frame.projection();
    let mut tint = egui::Mesh::default();
    // Edges by their ends on screen. One that two triangles share is inside the shape.
    let mut edges: BTreeMap<_, (usize, [Pos2; 2], bool)> = BTreeMap::new();
    for draw in &env.frame.draws {
        let all = env.state.focus.selection.faces(draw).map(|face| positions(&face));
        let (front, back): (Vec<_>, Vec<_>) =
            all.partition(|&corners| projection.sees_front_of(corners));
        // What does not show is outlined in dashes, and not tinted.
        let shows = draw.shows() && !front.is_empty();
        for corners in if front.is_empty() { back } else { front }
            .into_iter()
            .map(|corners| corners.map(project))
        {
            if shows {
                let first = tint.vertices.len() as u32;
                for &corner in &corners {
                    tint.colored_vertex(corner, PICKED.gamma_multiply(0.16));
                }
                tint.add_triangle(first, first + 1, first + 2);
            }
            for ends in (0..3).map(|side| [corners[side], corners[(side + 1) % 3]]) {
                let mut key = ends.map(|end| [(end.x * 8.0) as i32, (end.y * 8.0) as i32]);
                key.sort_unstable();
                edges.entry(key).or_insert((0, ends, shows)).0 += 1;
            }
        }
    }
    painter.add(tint);
    for (_, ends, shows) in edges.into_values().filter(|edge| edge.0 % 2 == 1) {
        if shows {
            painter.line_segment(ends, Stroke::new(1.5, PICKED));
        } else {
            // An edge far longer than the pane gets longer dashes, not thousands of them.
            let reach = painter.clip_rect().size().length();
            let dash = (ends[0].distance(ends[1]) / reach).max(1.0) * 4.0;
            painter.extend(egui::Shape::dashed_line(&ends, Stroke::new(1.5, PICKED), dash, dash));
        }
    }
}

fn boxes(ui: &Ui, painter: &Painter, env: &Env, project: Project) {
    let part = &env.state.focus.selection.part;
    for draw in
        env.frame.shown().filter(|draw| part.as_ref().is_none_or(|part| draw.key.part == *part))
    {
        let Some(Bounds { min, max }) = bounds_of(draw.faces()) else { continue };
        let corner = |index: usize| {
            project(Vec3::select(
                glam::BVec3::new(index & 1 > 0, index & 2 > 0, index & 4 > 0),
                max,
                min,
            ))
        };
        let colour = widgets::hue(draw.key.subset);
        for (from, axis) in (0..8)
            .flat_map(|from| [1, 2, 4].map(|axis| (from, axis)))
            .filter(|(from, axis)| from & axis == 0)
        {
            painter.line_segment([corner(from), corner(from | axis)], (1.0, colour));
        }
        if part.is_some() && painter.clip_rect().contains(corner(2)) {
            widgets::tag(ui, painter, corner(2), &draw.key.subset.to_string(), colour);
        }
    }
}

/// The selected bones and, if `whole`, the rest of the selected mesh's skeleton or of every mesh's.
fn skeleton(ui: &Ui, painter: &Painter, env: &Env, project: Project, whole: bool) {
    let selection = &env.state.focus.selection;
    for (part, posed) in
        env.frame.posed.iter().filter(|(part, _)| selection.part.is_none() || selection.is_in(part))
    {
        for (bone, world) in posed.mesh.bones.iter().zip(&posed.pose.world) {
            let at = project(world.position);
            let is_picked = selection.has_bone(part, &bone.name);
            if let Some(parent) = bone.parent.filter(|_| whole) {
                painter.line_segment(
                    [project(posed.pose.world[parent].position), at],
                    (1.2, Color32::from_white_alpha(170)),
                );
            }
            if whole || is_picked {
                painter.circle(
                    at,
                    if is_picked { 4.5 } else { 2.5 },
                    if is_picked { PICKED } else { Color32::WHITE },
                    (1.0, Color32::BLACK),
                );
            }
            if is_picked && painter.clip_rect().contains(at) {
                widgets::tag(ui, painter, at + vec2(8.0, -16.0), &bone.name, PICKED);
            }
        }
    }
}

/// Where the selected bones go in their clip, with dots at even steps of time.
fn bone_paths(painter: &Painter, env: &Env, project: Project) {
    const STEPS: usize = 60;
    let Some((_, posed)) = env.selected_mesh() else { return };
    let ghost =
        env.derived.inputs.ghost.iter().map(|clip| (clip, Color32::from_rgb(255, 115, 230)));
    for (clip, colour) in ghost.chain(posed.clip.iter().map(|clip| (clip, PICKED))) {
        for bone in env.state.focus.selection.bones_in(&posed.mesh) {
            let points: Vec<_> =
                posed.path_of(bone, clip, STEPS).into_iter().map(project).collect();
            painter.line(points.clone(), (3.5, Color32::from_black_alpha(160)));
            painter.line(points.clone(), (1.5, colour));
            points
                .into_iter()
                .step_by(3)
                .for_each(|point| _ = painter.circle_filled(point, 2.0, colour));
        }
    }
}

/// Rings each place that shows the texel which was clicked in the atlas.
fn samplers(painter: &Painter, env: &Env, project: Project) {
    let selection = &env.state.focus.selection;
    let texture = selection.key().and_then(|key| env.frame.draw(&key)?.binding.file.as_ref());
    let Some((texture, uv)) = texture.zip(selection.uv.filter(|_| selection.pixel.is_none()))
    else {
        return;
    };
    let projection = env.frame.projection();
    for draw in env.frame.shown().filter(|draw| draw.textures().contains(&texture)) {
        for sampler in texels::samplers(draw, uv) {
            let corners = positions(&draw.face(sampler.face));
            if !draw.material.cull || projection.sees_front_of(corners) {
                painter.add(egui::Shape::convex_polygon(
                    corners.map(project).into(),
                    PICKED.gamma_multiply(0.3),
                    Stroke::NONE,
                ));
                painter.circle_stroke(project(sampler.position), 6.0, (4.0, Color32::BLACK));
                painter.circle_stroke(project(sampler.position), 6.0, (2.0, Color32::WHITE));
            }
        }
    }
}

fn widget_rects(ui: &Ui, painter: &Painter, env: &Env, map: Map) {
    for widget in env.widgets() {
        let rect = map.screen_rect(widget.rect);
        let colour = if widget.index.is_some() { GOOD } else { Color32::from_gray(215) };
        widgets::outline(painter, rect, colour.gamma_multiply(0.7));
        widgets::tag(ui, painter, rect.min + vec2(3.0, 1.0), &widget.name, colour);
    }
}

/// Says on the picture itself when a clip that should move it cannot, and whose clip that is.
fn broken_clips(ui: &Ui, painter: &Painter, env: &Env) {
    let at_fault = |&id: &FileId| {
        env.frame.problems.iter().any(|problem| problem.place.is_some_and(|place| place.file == id))
    };
    let mut clips = env.frame.posed.iter().filter_map(|(_, posed)| Some(posed.clip.as_ref()?.id));
    if let Some(id) = clips.find(at_fault) {
        let text = format!(
            "{} Clips from {} are at fault here. See Problems.",
            icons::WARNING,
            env.content.sources().source(id).name
        );
        widgets::tag(
            ui,
            painter,
            painter.clip_rect().left_bottom() + vec2(6.0, -32.0),
            &text,
            WARN,
        );
    }
}

impl ViewportPane {
    pub(super) fn overlays_ui(&self, ui: &Ui, painter: &Painter, env: &Env, map: Map) {
        let projection = env.frame.projection();
        let state = env.state;
        let project = &|point| {
            map.screen(projection.project(point)).clamp(Pos2::new(-1e5, -1e5), Pos2::new(1e5, 1e5))
        };
        // A heat map says more than an outline would, and the tint would falsify its colours.
        if state.focus.tool != Tool::Play
            && env.derived.inputs.heat.is_none()
            && env.derived.inputs.ghost.is_none()
        {
            selection(painter, env, project);
        }
        samplers(painter, env, project);
        if env.has_aid(Aid::BonePath) {
            bone_paths(painter, env, project);
        }
        if let Some(ghost) = env.derived.inputs.ghost.as_ref().filter(|_| env.plan.clip().is_some())
        {
            let words = format!("pink ghost: {}", env.machine.short(&ghost.name));
            widgets::tag(ui, painter, painter.clip_rect().left_bottom(), &words, Color32::WHITE);
        }
        if env.has_aid(Aid::Boxes) {
            boxes(ui, painter, env, project);
        }
        if state.focus.aids.has(Aid::Skeleton) || state.focus.tool != Tool::Play {
            skeleton(ui, painter, env, project, state.focus.aids.has(Aid::Skeleton));
        }
        // An object turns and moves under the pixel, which then marks nothing.
        let marks_a_pixel = state.focus.tool == Tool::Inspect && env.frame.options.orbit.is_none();
        if let Some([x, y]) = state.focus.selection.pixel.filter(|_| marks_a_pixel) {
            let corner = map.screen(PicturePx(glam::Vec2::new(x as f32, y as f32)));
            widgets::outline(
                painter,
                Rect::from_min_size(corner, vec2(map.zoom(), map.zoom())).expand(1.5),
                Color32::WHITE,
            );
        }
        let posed = state.focus.selection.part.as_ref().and_then(|part| env.frame.posed(part));
        if let Some(point) =
            posed.and_then(|posed| posed.positions.get(state.focus.selection.corner?))
        {
            painter.circle(project(*point), 6.0, Color32::TRANSPARENT, (2.0, Color32::WHITE));
        }
        broken_clips(ui, painter, env);
        if env.frame.options.orbit.is_some() {
            return;
        }
        if env.has_aid(Aid::WidgetRects) {
            widget_rects(ui, painter, env, map);
        }
        if let Some(ends @ [from, to]) =
            state.focus.ruler.filter(|_| state.focus.tool != Tool::Play)
        {
            let points = ends.map(|end| map.screen_from_ui(end));
            widgets::outline(painter, Rect::from_two_pos(points[0], points[1]), ACCENT);
            painter.line_segment(points, (1.0, ACCENT));
            let size = (to.0 - from.0).abs();
            widgets::tag(
                ui,
                painter,
                points[1] + vec2(6.0, 4.0),
                &format!("{:.1} × {:.1} px", size.x, size.y),
                ACCENT,
            );
        }
    }
}
