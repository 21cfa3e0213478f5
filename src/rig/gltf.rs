//! Writes meshes, their one skeleton, their textures and some clips as binary glTF.

use super::axes::Axes;
use super::{Bounds, Pose, motion};
use crate::formats::asp::{Corner, Mesh};
use crate::formats::prs::{Clip, Note};
use crate::formats::texture::Texture;
use crate::sources::Loaded;
use crate::units::Fraction;
use anyhow::Result;
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};
use std::sync::Arc;

const U16: u32 = 5123;
const U32: u32 = 5125;
const F32: u32 = 5126;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const REPEAT: u32 = 10497;
const CLAMP: u32 = 33071;
const JUMP_SECS: f32 = 1e-6;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

fn push(list: &mut Vec<Value>, item: Value) -> usize {
    list.push(item);
    list.len() - 1
}

/// It is added if it is new.
fn index_of(list: &mut Vec<Value>, item: Value) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| push(list, item))
}

impl Buffer {
    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        push(&mut self.views, view)
    }

    fn accessor(
        &mut self,
        bytes: Vec<u8>,
        component: u32,
        width: usize,
        target: Option<u32>,
    ) -> usize {
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let count = bytes.len() / width / if component == U16 { 2 } else { 4 };
        let view = self.view(&bytes, target);
        push(
            &mut self.accessors,
            json!({ "bufferView": view, "componentType": component, "count": count, "type": shape }),
        )
    }

    fn floats<const N: usize>(
        &mut self,
        rows: impl Iterator<Item = [f32; N]>,
        target: Option<u32>,
    ) -> usize {
        self.accessor(rows.flatten().flat_map(f32::to_le_bytes).collect(), F32, N, target)
    }

    fn bound(&mut self, accessor: usize, min: &[f32], max: &[f32]) {
        self.accessors[accessor]["min"] = min.into();
        self.accessors[accessor]["max"] = max.into();
    }

    /// glTF wants times that rise strictly, so a jump takes the least time that there is.
    fn sampler<const N: usize>(&mut self, keys: impl Iterator<Item = (f32, [f32; N])>) -> Value {
        let mut keys: Vec<_> = keys.collect();
        keys.dedup_by(|later, earlier| later.0 <= earlier.0 && later.1 == earlier.1);
        for index in 1..keys.len() {
            keys[index].0 = keys[index].0.max((keys[index - 1].0 + JUMP_SECS).next_up());
        }
        let input = self.floats(keys.iter().map(|key| [key.0]), None);
        self.bound(input, &[keys[0].0], &[keys[keys.len() - 1].0]);
        json!({ "input": input, "output": self.floats(keys.iter().map(|key| key.1), None) })
    }
}

/// glTF has no negative weights and no repeated joints, so those are dropped and merged.
fn joints_and_weights(corner: &Corner) -> ([u16; 4], [f32; 4]) {
    let mut joints = [0; 4];
    let mut weights = [0.0; 4];
    for w in corner.weights.iter().filter(|w| w.share > 0.0) {
        let slot = (0..4).find(|&i| weights[i] == 0.0 || joints[i] == w.bone).unwrap_or(0);
        joints[slot] = w.bone;
        weights[slot] += w.share;
    }
    let sum: f32 = weights.iter().sum();
    (joints, weights.map(|weight| weight / sum))
}

fn attributes(buffer: &mut Buffer, mesh: &Mesh, rest: &Pose) -> Value {
    // In the rest pose, rigid corners are in model space like all the others.
    let positions = rest.positions(mesh);
    let position = buffer.floats(positions.iter().map(Vec3::to_array), Some(VERTICES));
    if let Some(bounds) = Bounds::around(positions) {
        buffer.bound(position, &bounds.min.to_array(), &bounds.max.to_array());
    }
    let normals =
        rest.normals(mesh).into_iter().map(|normal| normal.normalize_or(Vec3::Z).to_array());
    let (joints, weights): (Vec<_>, Vec<_>) = mesh.corners.iter().map(joints_and_weights).unzip();
    let mut attributes = json!({
        "POSITION": position,
        "NORMAL": buffer.floats(normals, Some(VERTICES)),
        "TEXCOORD_0": buffer.floats(mesh.corners.iter().map(|c| c.uv.top_down().0.to_array()), Some(VERTICES)),
        "JOINTS_0": buffer.accessor(joints.into_iter().flatten().flat_map(u16::to_le_bytes).collect(), U16, 4, Some(VERTICES)),
        "WEIGHTS_0": buffer.floats(weights.into_iter(), Some(VERTICES)),
    });
    if let Some(terrain) = &mesh.terrain {
        // glTF multiplies in linear light, and the game by the stored values.
        let colours = terrain.colours.iter().map(|colour| colour.powf(2.2).to_array());
        attributes["COLOR_0"] = buffer.floats(colours, Some(VERTICES)).into();
    }
    attributes
}

/// Every bone is keyed, so that playing one clip after another leaves nothing behind.
/// Frames a second.
pub const BLENDERS_RATE: f32 = 24.0;

/// Blender goes straight from key to key, and in a wide turn that is degrees off the arc.
fn in_small_turns(keys: &[(Fraction, glam::Quat)]) -> Vec<(Fraction, glam::Quat)> {
    const WIDEST_DEGREES: f32 = 24.0;
    const JUMP: f32 = 1e-3;
    let steps = |&[(from, a), (to, b)]: &[(Fraction, glam::Quat); 2]| {
        let span = to.get() - from.get();
        let count =
            if span < JUMP { 1.0 } else { (motion::degrees_between(a, b) / WIDEST_DEGREES).ceil() };
        let between = (1..count as u32).map(move |step| step as f32 / count);
        [(from, a)].into_iter().chain(between.map(move |share| {
            (Fraction::new(from.get() + share * span), a.slerp(b, share).normalize())
        }))
    };
    keys.array_windows().flat_map(steps).chain(keys.last().copied()).collect()
}

fn animation(
    buffer: &mut Buffer,
    mesh: &Mesh,
    axes: &Axes,
    name: &str,
    clip: &Loaded<Clip>,
) -> Value {
    fn held_to_the_end<T: Copy>(keys: Option<&Vec<(Fraction, T)>>, rest: T) -> Vec<(Fraction, T)> {
        let mut keys = keys
            .filter(|keys| !keys.is_empty())
            .cloned()
            .unwrap_or_else(|| vec![(Fraction::START, rest)]);
        keys.push((Fraction::END, keys[keys.len() - 1].1));
        keys
    }
    let mut samplers = Vec::new();
    let mut channels = Vec::new();
    for (node, (bone, track)) in mesh.bones.iter().zip(motion::tracks_of(mesh, clip)).enumerate() {
        let mut rotations = held_to_the_end(track.map(|t| &t.rotations), bone.rest.rotation);
        for index in 1..rotations.len() {
            if rotations[index].1.dot(rotations[index - 1].1) < 0.0 {
                rotations[index].1 = -rotations[index].1;
            }
        }
        let mut rotations = in_small_turns(&rotations);
        rotations.iter_mut().for_each(|key| key.1 = axes.rotation(node, key.1));
        let positions = held_to_the_end(track.map(|t| &t.positions), bone.rest.position);
        let rotation =
            buffer.sampler(rotations.iter().map(|(at, q)| (at.of(clip.length).0, q.to_array())));
        let translation = buffer.sampler(
            positions
                .iter()
                .map(|(at, p)| (at.of(clip.length).0, axes.position(node, *p).to_array())),
        );
        for (path, sampler) in [("rotation", rotation), ("translation", translation)] {
            channels.push(json!({ "sampler": push(&mut samplers, sampler), "target": { "node": node, "path": path } }));
        }
    }
    let note = |note: &Note| json!({ "name": note.name(), "fraction": note.at, "seconds": note.at.of(clip.length) });
    let extras = json!({ "source": clip.name, "travel": clip.travel, "notes": Vec::from_iter(clip.notes.iter().map(note)) });
    json!({ "name": name, "samplers": samplers, "channels": channels, "extras": extras })
}

/// The bones are nodes 0 onward; the next node holds the roots together.
fn skeleton(mesh: &Mesh, axes: &Axes) -> Vec<Value> {
    let node = |(index, bone): (usize, &crate::formats::asp::Bone)| {
        let (rotation, position) =
            (axes.rotation(index, bone.rest.rotation), axes.position(index, bone.rest.position));
        json!({ "name": bone.name, "rotation": rotation, "translation": position })
    };
    let mut nodes: Vec<_> =
        mesh.bones.iter().enumerate().map(node).chain([json!({ "name": "skeleton" })]).collect();
    for (index, bone) in mesh.bones.iter().enumerate() {
        match &mut nodes[bone.parent.unwrap_or(mesh.bones.len())]["children"] {
            Value::Array(children) => children.push(index.into()),
            none => *none = json!([index]),
        }
    }
    nodes
}

fn material(name: &str, texture: Option<(usize, &Texture)>, opaque: bool) -> Value {
    let mut material = json!({ "name": name, "pbrMetallicRoughness": { "metallicFactor": 0.0 } });
    if let Some((index, texture)) = texture {
        material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": index });
        let alphas = || texture.levels[0].texels.iter().map(|texel| texel[3]);
        let soft = alphas().filter(|alpha| (16..240).contains(alpha)).count();
        if !opaque && alphas().any(|alpha| alpha < 240) {
            material["alphaMode"] =
                if soft * 10 > alphas().len() { "BLEND" } else { "MASK" }.into();
        }
    }
    material
}

/// One mesh of those that share a skeleton.
pub struct Piece<'a> {
    pub name: &'a str,
    pub mesh: &'a Mesh,
    /// The subsets to write.
    pub skins: Vec<Skin>,
}

pub struct Skin {
    pub subset: usize,
    pub texture: Option<Loaded<Texture>>,
    /// The texture's alpha is to be ignored.
    pub is_opaque: bool,
    /// In U and in V.
    pub repeats: [bool; 2],
}

/// By corner, the first that is just like it.
fn welded(mesh: &Mesh) -> Vec<u32> {
    let mut firsts = std::collections::HashMap::new();
    let first = |(corner, index): (&crate::formats::asp::Corner, u32)| {
        let numbers = [corner.position, corner.normal, corner.uv.0.extend(0.0)]
            .map(|it| it.to_array().map(f32::to_bits));
        *firsts
            .entry((numbers, corner.rigid, corner.weights.map(|it| (it.bone, it.share.to_bits()))))
            .or_insert(index)
    };
    mesh.corners.iter().zip(0..).map(first).collect()
}

/// What the pieces are painted with.
#[derive(Default)]
struct Paints {
    materials: Vec<Value>,
    images: Vec<Value>,
    textures: Vec<Value>,
    samplers: Vec<Value>,
    /// By image: its texture's name, and whether it is opaque.
    known: Vec<(Arc<str>, bool)>,
}

impl Paints {
    fn image(
        &mut self,
        buffer: &mut Buffer,
        texture: &Loaded<Texture>,
        is_opaque: bool,
    ) -> Result<usize> {
        let key = (texture.name.clone(), is_opaque);
        if let Some(index) = self.known.iter().position(|known| *known == key) {
            return Ok(index);
        }
        let mut picture = texture.levels[0].upright();
        // Blender multiplies by a picture's alpha, whatever the material says.
        for pixel in picture.pixels.iter_mut().filter(|_| is_opaque) {
            pixel[3] = 255;
        }
        let view = buffer.view(&picture.png()?, None);
        self.known.push(key);
        Ok(push(
            &mut self.images,
            json!({ "name": texture.name, "mimeType": "image/png", "bufferView": view }),
        ))
    }

    /// None if it has no triangles, which glTF forbids.
    fn mesh(&mut self, buffer: &mut Buffer, piece: &Piece, rest: &Pose) -> Result<Option<Value>> {
        let Piece { name, mesh, skins } = piece;
        let skins: Vec<_> =
            skins.iter().filter(|skin| !mesh.subset_triangles(skin.subset).is_empty()).collect();
        if skins.is_empty() {
            return Ok(None);
        }
        let attributes = attributes(buffer, mesh, rest);
        let welded = welded(mesh);
        let mut primitives = Vec::new();
        for Skin { subset, texture, is_opaque, repeats } in skins {
            let image = match texture {
                Some(texture) => {
                    let source = self.image(buffer, texture, *is_opaque)?;
                    let [s, t] = repeats.map(|repeats| if repeats { REPEAT } else { CLAMP });
                    let sampler = index_of(&mut self.samplers, json!({ "wrapS": s, "wrapT": t }));
                    let sampled = json!({ "source": source, "sampler": sampler });
                    Some((index_of(&mut self.textures, sampled), &**texture))
                }
                None => None,
            };
            let material =
                push(&mut self.materials, material(&format!("{name}:{subset}"), image, *is_opaque));
            let indices = mesh
                .subset_triangles(*subset)
                .iter()
                .flatten()
                .flat_map(|&i| welded[i as usize].to_le_bytes());
            let indices = buffer.accessor(indices.collect(), U32, 1, Some(INDICES));
            primitives.push(
                json!({ "attributes": attributes, "indices": indices, "material": material }),
            );
        }
        Ok(Some(json!({ "name": name, "primitives": primitives })))
    }
}

/// Every piece has the bones of `mesh`. Each clip comes with the name that it is to have.
pub fn export(
    mesh: &Mesh,
    pieces: &[Piece],
    clips: &[(String, Loaded<Clip>)],
    scale: f32,
) -> Result<Vec<u8>> {
    export_as(None, mesh, pieces, clips, scale)
}

/// With a name for what holds the bones, it is for an animator: they lie along their limbs, and it lists the notes.
pub fn export_as(
    armature: Option<&str>,
    mesh: &Mesh,
    pieces: &[Piece],
    clips: &[(String, Loaded<Clip>)],
    scale: f32,
) -> Result<Vec<u8>> {
    let mut buffer = Buffer::default();
    let axes =
        armature.map_or_else(|| Axes::unchanged(&mesh.bones), |_| Axes::along_limbs(&mesh.bones));
    let mut nodes = skeleton(mesh, &axes);
    let root = mesh.bones.len();
    if let Some(name) = armature {
        nodes[root]["name"] = name.into();
        // Blender shows a node's extras as custom properties, and drops an animation's.
        for (name, clip) in clips.iter().filter(|(_, clip)| !clip.notes.is_empty()) {
            let words = |note: &Note| {
                format!("{} at frame {:.1}", note.name(), note.at.of(clip.length).0 * BLENDERS_RATE)
            };
            nodes[root]["extras"][name] =
                Vec::from_iter(clip.notes.iter().map(words)).join(", ").into();
        }
    }
    if scale != 1.0 {
        nodes[root]["scale"] = json!([scale, scale, scale]);
    }
    if mesh.upright() != Quat::IDENTITY {
        nodes[root]["rotation"] = json!(mesh.upright());
    }
    let mut scene = vec![root];
    let rest = Pose::new(mesh, None, Fraction::START);
    let mut paints = Paints::default();
    let [mut meshes, mut skins] = [const { Vec::new() }; 2];
    for piece in pieces {
        if let Some(mesh) = paints.mesh(&mut buffer, piece, &rest)? {
            let node = json!({ "name": piece.name, "mesh": push(&mut meshes, mesh), "skin": 0 });
            scene.push(push(&mut nodes, node));
        }
    }
    if !meshes.is_empty() {
        let inverse_binds = rest.world.iter().enumerate().map(|(bone, &world)| {
            Mat4::from(axes.world(bone, world).inverse().affine()).to_cols_array()
        });
        let joints: Vec<_> = (0..root).collect();
        skins.push(json!({ "joints": joints, "skeleton": root, "inverseBindMatrices": buffer.floats(inverse_binds, None) }));
    }
    for door in mesh.terrain.iter().flat_map(|terrain| &terrain.doors) {
        let name = format!("door {}", door.id);
        scene.push(push(&mut nodes, json!({ "name": name, "rotation": door.place.rotation, "translation": door.place.position })));
    }
    let Paints { materials, images, textures, samplers, .. } = paints;
    let animations =
        clips.iter().map(|(name, clip)| animation(&mut buffer, mesh, &axes, name, clip)).collect();

    let buffers = (!buffer.bytes.is_empty())
        .then(|| json!({ "byteLength": buffer.bytes.len() }))
        .into_iter()
        .collect();

    let generator = concat!("Siegescope ", env!("CARGO_PKG_VERSION"));
    let mut document = json!({ "asset": { "version": "2.0", "generator": generator }, "scene": 0, "scenes": [{ "nodes": scene }] });
    let names = [
        "nodes",
        "meshes",
        "skins",
        "materials",
        "textures",
        "samplers",
        "images",
        "animations",
        "accessors",
        "bufferViews",
        "buffers",
    ];
    let lists = [
        nodes,
        meshes,
        skins,
        materials,
        textures,
        samplers,
        images,
        animations,
        buffer.accessors,
        buffer.views,
        buffers,
    ];
    // An empty list is an error in glTF.
    for (name, list) in names.into_iter().zip(lists).filter(|(_, list)| !list.is_empty()) {
        document[name] = list.into();
    }
    let mut text = serde_json::to_vec(&document)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let mut chunks = Vec::new();
    for (tag, body) in
        [(b"JSON", text), (b"BIN\0", buffer.bytes)].iter().filter(|chunk| !chunk.1.is_empty())
    {
        chunks
            .extend([u32::try_from(body.len())?.to_le_bytes(), **tag].concat().iter().chain(body));
    }
    Ok([
        &b"glTF"[..],
        &2u32.to_le_bytes(),
        &u32::try_from(chunks.len() + 12)?.to_le_bytes(),
        &chunks,
    ]
    .concat())
}
