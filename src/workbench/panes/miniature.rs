//! A row-high picture of one draw, painted by egui from its own triangles and texture.

use crate::scene::camera::Orbit;
use egui::epaint::Vertex;
use egui::{Color32, Mesh, Sense, Ui, pos2, vec2};

use super::Env;
use crate::rig::facing_area;
use crate::scene::Draw;
use crate::scene::draw::{Face, bounds_of};
use crate::workbench::widgets::ROW;

const WIDTH: f32 = 44.0;
/// A large mesh is thinned to about this many, since they are sent again at every frame.
const MOST_FACES: usize = 600;
const TEXELS: u32 = 128;
/// Tells this picture of a texture from the Atlas pane's, which count up from 0.
const VARIANT: usize = 1 << 16;

pub fn paint(ui: &mut Ui, env: &mut Env, draw: &Draw) {
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, ROW - 2.0), Sense::hover());
    ui.painter().rect_filled(rect, 2.0, Color32::from_gray(58));
    let area = |face: &Face| facing_area(face.map(|vertex| vertex.position));
    // Terrain mostly lies flat, and would be seen edge on.
    let is_terrain = env.object().is_some_and(|object| object.terrain().is_some());
    let turn = if is_terrain {
        Orbit { pitch: 40.0, ..Orbit::default() }.view_from_world()
    } else {
        glam::Quat::IDENTITY
    };
    let turned = |mut face: Face| {
        for vertex in &mut face {
            vertex.position = turn * vertex.position;
        }
        face
    };
    let mut faces: Vec<_> = draw.faces().map(turned).filter(|face| area(face) > 0.0).collect();
    if faces.len() > MOST_FACES {
        let mut areas: Vec<_> = faces.iter().map(area).collect();
        let least = *areas.select_nth_unstable_by(MOST_FACES, |a, b| b.total_cmp(a)).1;
        faces.retain(|face| area(face) >= least);
    }
    let Some(bounds) = bounds_of(faces.iter().copied()) else { return };
    let texture =
        env.shared.textures.get(ui.ctx(), &draw.material.texture, VARIANT, false, |texture| {
            let small =
                texture.levels.iter().rfind(|level| level.width.max(level.height) >= TEXELS);
            small.unwrap_or(&texture.levels[0]).upright()
        });
    let zoom = (rect.width() / bounds.size().x).min(rect.height() / bounds.size().y);
    let [red, green, blue, _] = crate::scene::fragment::narrow(draw.material.tint * 255.0);
    let tint =
        if draw.key.part.is_aid() { Color32::from_rgb(red, green, blue) } else { Color32::WHITE };
    let mut mesh = Mesh::with_texture(texture);
    for vertex in faces.as_flattened() {
        let offset = (vertex.position - bounds.centre()) * zoom;
        let uv = vertex.uv.top_down().0;
        mesh.indices.push(mesh.vertices.len() as u32);
        mesh.vertices.push(Vertex {
            pos: rect.center() + vec2(offset.x, -offset.y),
            uv: pos2(uv.x, uv.y),
            color: tint,
        });
    }
    ui.painter().add(mesh);
}
