//! Builds the demo's meshes and clips from sprites placed in interface pixels.
//!
//! Everything is laid out as it stands on screen, facing the viewer. The bind pose and every clip
//! are moves away from that layout.

use super::paint::Sprite;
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

pub struct Part {
    pub name: &'static str,
    /// The template's texture for each slot.
    pub slots: Vec<String>,
    /// The template's clips. Others may exist without a slot.
    pub roster: Vec<String>,
    /// In the layout pose until [`Self::files`] binds it.
    pub mesh: Mesh,
    places: Vec<Vec3>,
    quads: Vec<Vec<[Corner; 4]>>,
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
    /// `slots` names each subset's texture. Repeats are authored as `-mapN` aliases.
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
        let (roster, places, bind, clips) = Default::default();
        let (quads, slots) =
            (vec![Vec::new(); slots.len()], slots.iter().map(|&slot| slot.into()).collect());
        let mut part = Self { name, slots, roster, mesh, places, quads, bind, clips };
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

    /// A sprite with its origin at `at`. The corners, for adjusting, run bottom left, bottom
    /// right, top right, top left.
    pub fn quad(
        &mut self,
        subset: usize,
        bone: usize,
        sprite: Sprite,
        at: Vec2,
    ) -> &mut [Corner; 4] {
        self.sized(subset, bone, sprite, at, Vec2::ONE)
    }

    /// As [`Self::quad`], scaled; a negative X mirrors it.
    pub fn sized(
        &mut self,
        subset: usize,
        bone: usize,
        sprite: Sprite,
        at: Vec2,
        scale: Vec2,
    ) -> &mut [Corner; 4] {
        // Later subsets lie nearer, and shadows behind, so that the orbit camera has depth to show.
        let depth = if self.slots[subset] == "shadows" { -0.02 } else { subset as f32 * 0.002 };
        let corners = [(0.0, 1.0), (1.0, 1.0), (1.0, 0.0), (0.0, 0.0)].map(|(x, y)| {
            let (point, uv) = sprite.at(vec2(if scale.x < 0.0 { 1.0 - x } else { x }, y));
            let position = units(at + point * scale) + Vec3::Z * depth;
            Corner { position, normal: Vec3::Z, uv, weights: Weight::whole(bone), rigid: false }
        });
        self.quads[subset].push_mut(corners)
    }

    /// A sprite on one face of a drum whose axle runs through `at`. It faces the viewer when its
    /// bone has flipped by `degrees`.
    pub fn face(
        &mut self,
        subset: usize,
        bone: usize,
        sprite: Sprite,
        at: Vec2,
        radius: f32,
        degrees: f32,
    ) -> &mut [Corner; 4] {
        let turn = Quat::from_rotation_x(-degrees.to_radians());
        let corners = self.quad(subset, bone, sprite, at);
        for corner in corners.iter_mut() {
            corner.position =
                units(at) + turn * (corner.position - units(at)).with_z(radius / SCALE.0);
            corner.normal = turn * corner.normal;
        }
        corners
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
        let corners = self.quads.iter_mut().flatten().flatten().map(|corner| &mut corner.position);
        corners.chain(&mut self.places).for_each(|point| point.z += depth);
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
        mesh.bones
            .iter_mut()
            .zip(self.locals(&self.bind))
            .for_each(|(bone, rest)| bone.rest = rest);
        let world = Pose::new(&mesh, None, Fraction::START).world;
        mesh.bones
            .iter_mut()
            .zip(&world)
            .for_each(|(bone, world)| bone.inverse_bind = world.inverse());
        for (slot, quads) in self.quads.iter().enumerate() {
            mesh.subsets.push(Subset {
                slot,
                triangles: mesh.triangles.len()..mesh.triangles.len() + 2 * quads.len(),
            });
            for quad in quads {
                let first = mesh.corners.len() as u32;
                mesh.triangles
                    .extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
                mesh.corners.extend(quad.map(|corner| {
                    let bone = corner.main_bone();
                    let bind =
                        world[bone].after(Transform::new(root_turn(), self.places[bone]).inverse());
                    Corner {
                        position: bind.affine().transform_point3(corner.position),
                        normal: bind.rotation * corner.normal,
                        ..corner
                    }
                }));
            }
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
