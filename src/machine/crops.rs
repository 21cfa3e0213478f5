//! Label crops: quads cut from an atlas and pasted at interface rects, riding a part's planks.

use super::compose::Composer;
use super::file::{Basis, Crops, Quad};
use super::frame::{Draw, Posed, TextureChain};
use super::syntax::DrawKey;
use crate::formats::asp::{Bone, Corner, Mesh, Subset, Weight};
use crate::rig::Pose;
use crate::units::{Fraction, TopDownUv, UiPx};
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// Where a height on the settled subset has got to now, and the depth of its face.
fn ride(quad: &Quad, now: &Posed, settled: Option<&Posed>, point: Vec3) -> Vec3 {
    let home = quad.follow.zip(settled).and_then(|(subset, settled)| settled.facing_bounds(subset));
    // With nothing to follow, the crop stays at its rect.
    let Some(home) = home.filter(|home| home.size().y > 1e-3) else { return point };
    match quad.follow.and_then(|subset| now.facing_bounds(subset)) {
        Some(face) => {
            let y = face.min.y + (point.y - home.min.y) / home.size().y * face.size().y;
            Vec3::new(point.x, y, face.max.z)
        }
        None => Vec3::new(point.x, home.centre().y, 0.0),
    }
}

impl Composer<'_> {
    pub fn add_crops(&mut self, crops: &Crops, basis: Basis) {
        let machine = self.machine;
        let Some(part) = machine.part(crops.part.get_ref()) else { return };
        let Some((now, file)) = self.pose(part).zip(part.mesh.as_ref()) else { return };
        let settled = crops.settled.as_ref().map(|pose| {
            Posed::new(
                "",
                file,
                pose.clip.as_ref().and_then(|clip| machine.clip(part, clip, &mut self.problems)),
                pose.at,
            )
        });
        let mut mesh = Mesh {
            bones: vec![Bone { name: crops.name.clone(), ..Bone::default() }],
            ..Mesh::default()
        };
        let mut shade = Vec::new();
        for quad in &crops.quads {
            let (first, u) = (mesh.corners.len() as u32, quad.u.unwrap_or([0.0, 1.0]));
            for (across, down) in [(0, 1), (1, 1), (1, 0), (0, 0)] {
                let point = UiPx(
                    quad.rect.min.0 + quad.rect.size() * Vec2::new(across as f32, down as f32),
                );
                let position = ride(quad, &now, settled.as_ref(), self.scale.world_from_ui(point));
                let uv = TopDownUv(Vec2::new(u[across], quad.v[down])).bottom_up();
                mesh.corners.push(Corner {
                    position,
                    normal: Vec3::Z,
                    uv,
                    weights: Weight::whole(0),
                    rigid: false,
                });
            }
            let [_, red, green, blue] = quad.tint.unwrap_or(u32::MAX).to_be_bytes();
            // Lit like the part it rides: its brightest corner stands for a face toward the viewer.
            let light = now.shade.iter().copied().reduce(Vec3::max).unwrap_or(Vec3::ONE);
            shade.extend([Vec3::new(red.into(), green.into(), blue.into()) / 255.0 * light; 4]);
            mesh.subsets.push(Subset {
                slot: 0,
                triangles: mesh.triangles.len()..mesh.triangles.len() + 2,
            });
            mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
        let pose = Pose::new(&mesh, None, Fraction::START);
        let positions = pose.positions(&mesh);
        let (name, mesh) = (crops.name.clone(), Arc::new(mesh));
        let posed = Posed {
            name,
            file: None,
            mesh,
            clip: None,
            fraction: Fraction::START,
            pose,
            positions,
            shade,
            solid: false,
        };
        let posed = Arc::new(posed);
        for (index, quad) in crops.quads.iter().enumerate() {
            let fallback = Some(machine.texture_name(&crops.texture));
            let swap = quad.swap.and_then(|slot| self.swaps.get(part, slot));
            let texture = TextureChain { fallback, swap, ..TextureChain::new("") };
            let key = DrawKey::new(&crops.name, index);
            self.draws.push(Draw {
                key,
                posed: posed.clone(),
                texture,
                basis,
                is_shadow: false,
                hidden: None,
                opaque: false,
                moved: false,
            });
        }
        self.posed.push(posed);
    }
}
