//! Label crops: quads cut from an atlas and pasted at interface rects, riding a part's planks.

use super::Machine;
use super::compose::Composer;
use super::file::{Crops, Quad};
use crate::content::NamedBy;
use crate::rig::{Bounds, Posed};
use crate::scene::draw::Vertex;
use crate::scene::fragment::widen;
use crate::scene::{Basis, Draw, Geometry, Material, PartKey, edits};
use crate::sources::Problems;
use crate::units::{TopDownUv, UiPx};
use glam::{Vec2, Vec3};

/// Where a height on the settled subset has got to now, and the depth of its face. `placed` is
/// `point`, moved as an edit moves the part.
fn ride(quad: &Quad, now: &Posed, home: Option<Bounds>, point: Vec3, placed: Vec3) -> Vec3 {
    // With nothing to follow, the crop stays at its rect.
    let Some(home) = home else { return placed };
    match quad.follow.and_then(|subset| now.facing_bounds(subset)) {
        Some(face) => {
            let y = face.min.y + (point.y - home.min.y) / home.size().y * face.size().y;
            Vec3::new(placed.x, y, face.max.z)
        }
        None => Vec3::new(placed.x, home.centre().y, 0.0),
    }
}

impl Machine {
    /// By quad: the box of the face that it follows, in the pose in which it lies at its rect.
    pub fn crop_homes(&self, crops: &Crops, problems: &mut Problems) -> Vec<Option<Bounds>> {
        let settled =
            self.part(crops.part.get_ref()).zip(crops.settled.as_ref()).and_then(|(part, pose)| {
                let clip = pose.clip.as_ref().and_then(|clip| self.clip(part, clip, problems));
                Some(Posed::new(part.mesh.as_ref()?, clip, pose.at))
            });
        let home = |quad: &Quad| {
            settled.as_ref()?.facing_bounds(quad.follow?).filter(|home| home.size().y > 1e-3)
        };
        crops.quads.iter().map(home).collect()
    }
}

impl Composer<'_> {
    pub fn add_crops(&mut self, crops: &Crops, basis: Basis) {
        let machine = self.machine;
        let Some(part) = machine.part(crops.part.get_ref()) else { return };
        let Some(now) = self.pose(part) else { return };
        let place = edits::place_of(self.layers, &part.key()).unwrap_or_default();
        let homes = machine.crop_homes(crops, &mut self.problems);
        // Lit like the part it rides: its brightest corner stands for a face toward the viewer.
        let brightest = self.shade(part).and_then(|shade| shade.iter().copied().reduce(Vec3::max));
        for (index, quad) in crops.quads.iter().enumerate() {
            let u = quad.u.unwrap_or([0.0, 1.0]);
            let corners = [(0, 1), (1, 1), (1, 0), (0, 0)].map(|(across, down)| {
                let point = UiPx(
                    quad.rect.min.0 + quad.rect.size() * Vec2::new(across as f32, down as f32),
                );
                let point = self.scale.world_from_ui(point);
                Vertex {
                    position: ride(quad, &now, homes[index], point, place.apply(point, self.scale)),
                    uv: TopDownUv(Vec2::new(u[across], quad.v[down])).bottom_up(),
                    shade: brightest.unwrap_or(Vec3::ONE),
                }
            });
            let [_, red, green, blue] = quad.tint.unwrap_or(u32::MAX).to_be_bytes();
            let material =
                Material { tint: widen([red, green, blue, 255]) / 255.0, ..self.material() };
            let key = PartKey::piece(&crops.name).draw(index);
            let mut draw = Draw::new(key, Geometry::of_quads([corners]), material, basis);
            draw.binding.rename(NamedBy::MachineFile, &machine.texture_name(&crops.texture), None);
            if let Some(slot) = quad.swap {
                self.swaps.apply(part, slot, &mut draw.binding);
            }
            self.draws.push(draw);
        }
    }
}
