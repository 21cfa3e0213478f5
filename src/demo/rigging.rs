//! Builds the demo's meshes and clips from solids placed in interface pixels.
//!
//! Everything is laid out as it stands on screen, facing the viewer. The bind pose and every clip
//! are moves away from that layout.

use super::paint::Sprite;
use super::solid::Solid;
use super::{File, NAME, art_path};
use crate::formats::asp::{self, Bone, Corner, Mesh, Subset, Weight};
use crate::formats::prs::{self, Clip, Note, Track};
use crate::formats::{Transform, Version};
use crate::rig::Pose;
use crate::scene::camera::Scale;
use crate::units::{Fraction, Secs, UiPx};
use glam::{Quat, Vec2, Vec3, vec2};

const SCALE: Scale = Scale(237.7);
const KEYS_PER_SECOND: f32 = 24.0;
pub const ROOT: usize = 0;

/// Lengths in seconds, as the retail clips have them.
pub const STILL: f32 = 1.0 / 12.0;
pub const QUICK: f32 = 8.0 / 12.0;
pub const PANEL: f32 = 20.0 / 12.0;
pub const LONG: f32 = 40.0 / 12.0;

/// 0 before `from`, 1 after `to`, and smooth between.
pub fn ease(t: f32, from: f32, to: f32) -> f32 {
    let t = ((t - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Like [`ease`], but falling, with a bounce at the end.
pub fn fall(t: f32, from: f32, to: f32) -> f32 {
    let t = ((t - from) / (to - from)).clamp(0.0, 1.0);
    if t < 0.75 { (t / 0.75).powi(2) } else { 1.0 - 1.6 * (t - 0.75) * (1.0 - t) }
}

pub fn mix(from: f32, to: f32, t: f32) -> f32 {
    from + (to - from) * t
}

/// A corner's weights, with `share` of them on the bone `to`.
pub fn blend(from: usize, to: usize, share: f32) -> [Weight; 4] {
    let share = if share > 0.99 {
        1.0
    } else if share > 0.01 {
        share
    } else {
        0.0
    };
    let mut weights = Weight::whole(from);
    weights[0].share -= share;
    weights[1] = Weight { bone: to as u16, share };
    weights.sort_by(|a, b| b.share.total_cmp(&a.share));
    weights
}

/// One bone's move from the layout.
#[derive(Clone, Copy, Default)]
pub struct Move {
    /// Pixels, Y down.
    pub shift: Vec2,
    /// Degrees about the screen's X axis.
    pub flip: f32,
    /// Degrees in the screen's plane.
    pub spin: f32,
}

/// One subset as it is laid out.
#[derive(Clone, Default)]
struct Triangles {
    slot: usize,
    corners: Vec<Corner>,
    triangles: Vec<[u32; 3]>,
}

pub struct Part {
    pub name: &'static str,
    /// The template's texture for each slot.
    pub slots: Vec<String>,
    /// The template's clips. Others may exist without a slot.
    pub roster: Vec<String>,
    /// In the layout pose until [`Self::files`] binds it.
    pub mesh: Mesh,
    places: Vec<Vec3>,
    subsets: Vec<Triangles>,
    bind: Vec<Move>,
    clips: Vec<(String, Clip)>,
}

/// The retail rigs carry their change of axes in the root.
fn root_turn() -> Quat {
    Quat::from_rotation_x(-90f32.to_radians())
}

fn units(point: Vec2) -> Vec3 {
    SCALE.world_from_ui(UiPx(point))
}

impl Part {
    /// `slots` names each slot's texture, and subset n uses slot n. Repeats are authored as `-mapN` aliases.
    pub fn new(name: &'static str, version: Version, slots: &[&str]) -> Self {
        let authored = |(index, slot): (usize, &&str)| match slots[..index]
            .iter()
            .filter(|s| *s == slot)
            .count()
        {
            0 => format!("b_{NAME}_{slot}"),
            earlier => format!("b_{NAME}_{slot}-map{}", earlier + 1),
        };
        let textures = slots.iter().enumerate().map(authored).collect();
        let mesh =
            Mesh { version, textures, info: vec!["USER=siegescope".into()], ..Mesh::default() };
        let mut part = Self {
            name,
            slots: slots.iter().map(|&slot| slot.into()).collect(),
            roster: Vec::new(),
            mesh,
            places: Vec::new(),
            subsets: (0..slots.len())
                .map(|slot| Triangles { slot, ..Triangles::default() })
                .collect(),
            bind: Vec::new(),
            clips: Vec::new(),
        };
        part.bone("Bone01", ROOT, vec2(400.0, 300.0));
        part.mesh.bones[ROOT].parent = None;
        part
    }

    pub fn bone(&mut self, name: &str, parent: usize, at: Vec2) -> usize {
        self.mesh.bones.push(Bone { name: name.into(), parent: Some(parent), ..Bone::default() });
        self.places.push(units(at));
        self.bind.push(Move::default());
        self.places.len() - 1
    }

    pub fn use_slot(&mut self, subset: usize, slot: usize) {
        self.subsets[subset].slot = slot;
    }

    /// Adds a solid that is painted with a sprite, and gives its corners for adjusting.
    pub fn add(
        &mut self,
        subset: usize,
        bone: usize,
        sprite: Sprite,
        solid: Solid,
    ) -> &mut [Corner] {
        let built = &mut self.subsets[subset];
        let first = built.corners.len();
        built.corners.extend(solid.points.iter().map(|point| Corner {
            position: units(point.place.truncate()).with_z(point.place.z / SCALE.0),
            normal: point.normal.with_y(-point.normal.y),
            uv: sprite.uv(point.paint),
            weights: Weight::whole(bone),
            rigid: false,
        }));
        for triangle in solid.triangles {
            let [a, b, c] = triangle.map(|corner| corner + first as u32);
            let [p, q, r] = [a, b, c].map(|corner| built.corners[corner as usize]);
            let front = (q.position - p.position).cross(r.position - p.position);
            // The poles of a ball leave triangles with no area.
            if front.length() > 1e-9 {
                let is_wound = front.dot(p.normal + q.normal + r.normal) > 0.0;
                built.triangles.push(if is_wound { [a, b, c] } else { [a, c, b] });
            }
        }
        &mut built.corners[first..]
    }

    /// Where on the screen a corner of the layout is.
    pub fn point_of(corner: &Corner) -> Vec2 {
        SCALE.ui_from_world(corner.position).0
    }

    fn locals(&self, moves: &[Move]) -> Vec<Transform> {
        let local = |(index, change): (usize, &Move)| {
            let shift = Vec3::new(change.shift.x, -change.shift.y, 0.0) / SCALE.0;
            let turn = Quat::from_rotation_x(change.flip.to_radians())
                * Quat::from_rotation_z(change.spin.to_radians());
            match self.mesh.bones[index].parent {
                None => Transform::new(turn * root_turn(), self.places[index] + shift),
                Some(parent) => {
                    let back = root_turn().conjugate();
                    Transform::new(
                        back * turn * root_turn(),
                        back * (self.places[index] - self.places[parent] + shift),
                    )
                }
            }
        };
        moves.iter().enumerate().map(local).collect()
    }

    /// Moves the finished layout toward the viewer by `depth` units, and sets the bind pose.
    pub fn bind(&mut self, depth: f32, pose: impl FnOnce(&mut [Move])) {
        let corners = self
            .subsets
            .iter_mut()
            .flat_map(|built| &mut built.corners)
            .map(|corner| &mut corner.position);
        for point in corners.chain(&mut self.places) {
            point.z += depth;
        }
        pose(&mut self.bind);
    }

    /// Adds a clip and gives it the next slot. `pose` is asked for each fraction of it.
    pub fn clip(&mut self, name: &str, length: f32, pose: impl Fn(f32, &mut [Move])) -> &mut Clip {
        let separator = if self.name == "logo" { '-' } else { '_' };
        let name = format!("{}{separator}{name}", self.name);
        let track = |bone: &Bone| Track { bone: bone.name.clone(), ..Track::default() };
        let mut tracks: Vec<_> = self.mesh.bones.iter().map(track).collect();
        for at in Fraction::sweep((length * KEYS_PER_SECOND).round() as usize) {
            let mut moves = vec![Move::default(); tracks.len()];
            pose(at.get(), &mut moves);
            for (track, local) in tracks.iter_mut().zip(self.locals(&moves)) {
                add_key(&mut track.rotations, at, local.rotation);
                add_key(&mut track.positions, at, local.position);
            }
        }
        self.roster.push(name.clone());
        &mut self
            .clips
            .push_mut((
                name,
                Clip { version: Version(3, 0), length: Secs(length), tracks, ..Clip::default() },
            ))
            .1
    }

    fn bound_mesh(&self) -> Mesh {
        let mut mesh = self.mesh.clone();
        for (bone, rest) in mesh.bones.iter_mut().zip(self.locals(&self.bind)) {
            bone.rest = rest;
        }
        let world = Pose::new(&mesh, None, Fraction::START).world;
        for (bone, world) in mesh.bones.iter_mut().zip(&world) {
            bone.inverse_bind = world.inverse();
        }
        let moves = world.iter().zip(&self.places);
        let moves: Vec<_> = moves
            .map(|(world, &place)| {
                world.after(Transform::new(root_turn(), place).inverse()).affine()
            })
            .collect();
        // The bones of a blend move as one in the bind pose, so the first stands for them all.
        let bound = |corner: &Corner| Corner {
            position: moves[corner.main_bone()].transform_point3(corner.position),
            normal: moves[corner.main_bone()].transform_vector3(corner.normal),
            ..*corner
        };
        for built in &self.subsets {
            let first = mesh.corners.len() as u32;
            let start = mesh.triangles.len();
            mesh.triangles.extend(
                built.triangles.iter().map(|triangle| triangle.map(|corner| corner + first)),
            );
            mesh.corners.extend(built.corners.iter().map(bound));
            mesh.subsets.push(Subset {
                sub_mesh: 0,
                slot: built.slot,
                triangles: start..mesh.triangles.len(),
            });
        }
        mesh
    }

    pub fn files(&self) -> Vec<File> {
        let clips = self
            .clips
            .iter()
            .map(|(name, clip)| (art_path("animations", 'a', name, "prs"), prs::write(clip)));
        clips
            .chain([(art_path("meshes", 'm', self.name, "asp"), asp::write(&self.bound_mesh()))])
            .collect()
    }
}

/// Keeps only the ends of a run of equal keys, and one key for a track that never changes.
pub fn add_key<T: PartialEq>(keys: &mut Vec<(Fraction, T)>, at: Fraction, value: T) {
    if matches!(&keys[..], [.., a, b] if a.1 == value && b.1 == value) {
        keys.pop();
    }
    if at < Fraction::END || keys.last().is_none_or(|last| last.1 != value) {
        keys.push((at, value));
    }
}

pub fn note(at: f32, token: &[u8; 4]) -> Note {
    Note { at: Fraction::new(at), token: *token }
}
