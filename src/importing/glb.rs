//! A GLB as plain data: its skeleton, its triangles at rest, its pictures and its actions.

use crate::formats::asp::{Bone, Corner, Weight};
use crate::formats::{Transform, limits};
use crate::units::Uv;
use anyhow::{Context, Result, bail, ensure};
use glam::{Mat3, Mat4, Quat, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Interpolation, Property};
use gltf::{Accessor, Node, Semantic};
use std::collections::HashMap;

/// Blender's arithmetic leaves a scale this far from 1.
const SCALE_SLACK: f32 = 2e-3;

/// The triangles of one material.
pub struct Surface<'a> {
    pub material: String,
    /// Its name, and its file's bytes.
    pub image: Option<(String, &'a [u8])>,
    pub colour: [f32; 4],
    pub triangles: Vec<[Corner; 3]>,
}

pub struct Piece<'a> {
    pub name: String,
    /// Its weights are of the scene's bones. Otherwise it has bones of its own, from its empties.
    pub is_skinned: bool,
    pub empties: Vec<Bone>,
    pub surfaces: Vec<Surface<'a>>,
}

pub struct Curve<T> {
    pub keys: Vec<(f32, T)>,
    pub steps: bool,
}

pub struct Action {
    pub name: String,
    /// Of its first and last key, in seconds.
    pub span: [f32; 2],
    /// By bone.
    pub rotations: HashMap<usize, Curve<Quat>>,
    pub positions: HashMap<usize, Curve<Vec3>>,
}

pub struct Scene<'a> {
    /// The name of what holds the bones, and where that lies.
    pub armature: Option<(String, Mat4)>,
    /// Parents first.
    pub bones: Vec<Bone>,
    pub pieces: Vec<Piece<'a>>,
    pub actions: Vec<Action>,
}

struct Reader<'a> {
    blob: &'a [u8],
    nodes: Vec<Node<'a>>,
    parents: Vec<Option<usize>>,
    /// By node.
    bones: HashMap<usize, usize>,
    records: usize,
}

/// Without the `.001` that Blender gives a second thing of one name.
fn plain(name: Option<&str>) -> String {
    let name = name.unwrap_or_default();
    let is_a_count = |end: &str| end.len() == 3 && end.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(|(_, end)| is_a_count(end)).map_or(name, |(start, _)| start).into()
}

fn local(node: &Node) -> Mat4 {
    Mat4::from_cols_array_2d(&node.transform().matrix())
}

fn rigid(matrix: Mat4, bone: &str) -> Result<Transform> {
    let (scale, rotation, position) = matrix.to_scale_rotation_translation();
    ensure!(
        matrix.is_finite() && scale.abs_diff_eq(Vec3::ONE, SCALE_SLACK),
        "the bone {bone} is scaled, and the game's bones cannot be; in Pose Mode, clear its scale (Alt+S) and its scale keys"
    );
    Ok(Transform::new(rotation.normalize(), position))
}

impl<'a> Reader<'a> {
    /// The library trusts an accessor, so each is checked before it is read.
    fn check(
        &mut self,
        accessor: &Accessor,
        dimensions: Dimensions,
        types: &[DataType],
    ) -> Result<()> {
        self.records = self.records.saturating_add(accessor.count());
        ensure!(
            self.records <= 4 * limits::RECORDS,
            "it has more numbers than the limit of {}",
            4 * limits::RECORDS
        );
        let is_whole = accessor.view().is_some_and(|view| {
            let stride = view.stride().unwrap_or(accessor.size());
            let needed = accessor.count().checked_sub(1).and_then(|last| {
                last.checked_mul(stride)?
                    .checked_add(accessor.size())?
                    .checked_add(accessor.offset())
            });
            stride >= accessor.size()
                && needed.is_some_and(|needed| needed <= view.length())
                && self.bytes(&view).is_ok()
        });
        let is_usual = accessor.dimensions() == dimensions
            && types.contains(&accessor.data_type())
            && accessor.sparse().is_none();
        ensure!(
            is_whole && is_usual,
            "its accessor {} is damaged, or of a kind that is not read",
            accessor.index()
        );
        Ok(())
    }

    fn bytes(&self, view: &gltf::buffer::View) -> Result<&'a [u8]> {
        self.blob
            .get(view.offset()..)
            .and_then(|rest| rest.get(..view.length()))
            .context("cut short: a buffer view lies past its end")
    }

    fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    fn world(&self, node: usize) -> Mat4 {
        self.lineage(node).fold(Mat4::IDENTITY, |below, above| local(&self.nodes[above]) * below)
    }

    fn read_skeleton(&mut self, skin: &gltf::Skin, scene: &mut Scene) -> Result<()> {
        let joints: Vec<_> = skin.joints().map(|joint| joint.index()).collect();
        ensure!(
            joints.len() <= limits::BONES,
            "it has more bones than the limit of {}",
            limits::BONES
        );
        for &joint in &joints {
            let chain: Vec<_> = self
                .lineage(joint)
                .take_while(|node| joints.contains(node) && !self.bones.contains_key(node))
                .collect();
            for node in chain.into_iter().rev() {
                let name = self.nodes[node].name().unwrap_or("bone");
                ensure!(
                    name != "neutral_bone",
                    "some vertices have no weight; in Edit Mode, find them with Select > All by Trait > Ungrouped Vertices"
                );
                let parent = self.parents[node].and_then(|parent| self.bones.get(&parent).copied());
                if let Some(holder) = self.parents[node].filter(|_| parent.is_none()) {
                    scene.armature = Some((plain(self.nodes[holder].name()), self.world(holder)));
                }
                self.bones.insert(node, scene.bones.len());
                scene.bones.push(Bone {
                    name: name.into(),
                    parent,
                    rest: rigid(local(&self.nodes[node]), name)?,
                    ..Bone::default()
                });
            }
        }
        Ok(())
    }

    /// By joint of the skin: its bone, and what takes a vertex to where it rests.
    fn joints(&mut self, skin: &gltf::Skin, unplaced: Mat4) -> Result<Vec<(usize, Mat4)>> {
        skin.inverse_bind_matrices()
            .map(|it| self.check(&it, Dimensions::Mat4, &[DataType::F32]))
            .transpose()?;
        let mut inverses =
            skin.reader(|_| Some(self.blob)).read_inverse_bind_matrices().into_iter().flatten();
        let joint = |joint: Node| {
            let inverse =
                inverses.next().map_or(Mat4::IDENTITY, |it| Mat4::from_cols_array_2d(&it));
            let bone = self
                .bones
                .get(&joint.index())
                .context("it has more than one armature; export one at a time")?;
            Ok((*bone, unplaced * self.world(joint.index()) * inverse))
        };
        skin.joints().map(joint).collect()
    }

    fn surface(
        &mut self,
        primitive: gltf::Primitive<'a>,
        joints: &[(usize, Mat4)],
    ) -> Result<Surface<'a>> {
        use DataType::{F32, U8, U16, U32};
        ensure!(
            primitive.morph_targets().len() == 0,
            "it has shape keys, which the game lacks; apply or delete them"
        );
        ensure!(
            primitive.mode() == gltf::mesh::Mode::Triangles,
            "it has loose edges or points; delete them"
        );
        ensure!(
            primitive.get(&Semantic::Joints(1)).is_none(),
            "a vertex has more than four weights; use Weights > Limit Total, with 4"
        );
        for (semantic, accessor) in primitive.attributes() {
            match semantic {
                Semantic::Positions | Semantic::Normals => {
                    self.check(&accessor, Dimensions::Vec3, &[F32])?
                }
                Semantic::TexCoords(0) => {
                    self.check(&accessor, Dimensions::Vec2, &[F32, U8, U16])?
                }
                Semantic::Joints(0) => self.check(&accessor, Dimensions::Vec4, &[U8, U16])?,
                Semantic::Weights(0) => self.check(&accessor, Dimensions::Vec4, &[F32, U8, U16])?,
                _ => {}
            }
        }
        primitive
            .indices()
            .map(|it| self.check(&it, Dimensions::Scalar, &[U8, U16, U32]))
            .transpose()?;
        let read = primitive.reader(|_| Some(self.blob));
        let mut normals = read.read_normals().into_iter().flatten();
        let mut uvs = read.read_tex_coords(0).into_iter().flat_map(|it| it.into_f32());
        let mut numbers = read.read_joints(0).into_iter().flat_map(|it| it.into_u16());
        let mut shares = read.read_weights(0).into_iter().flat_map(|it| it.into_f32());
        let mut corners = Vec::new();
        for position in read.read_positions().context("it has no positions")? {
            let (numbers, shares) =
                (numbers.next().unwrap_or_default(), shares.next().unwrap_or([1.0, 0.0, 0.0, 0.0]));
            let sum: f32 = shares.iter().sum();
            ensure!(
                sum > 1e-6 && shares.iter().all(|share| *share >= 0.0),
                "a vertex has no weight"
            );
            let (mut weights, mut matrix) = ([Weight::default(); 4], Mat4::ZERO);
            for slot in (0..4).filter(|&slot| shares[slot] > 0.0) {
                let (bone, joint) = joints
                    .get(usize::from(numbers[slot]))
                    .context("a vertex names a joint that its skin lacks")?;
                weights[slot] = Weight { bone: *bone as u16, share: shares[slot] / sum };
                matrix += *joint * weights[slot].share;
            }
            weights.sort_by(|a, b| b.share.total_cmp(&a.share));
            let normal = Mat3::from_mat4(matrix).inverse().transpose()
                * Vec3::from(normals.next().unwrap_or_default());
            let uv = Uv(Uv(Vec2::from(uvs.next().unwrap_or_default())).top_down().0);
            let position = matrix.transform_point3(position.into());
            ensure!(
                position.abs().max_element() <= limits::COORDINATE
                    && position.is_finite()
                    && uv.0.is_finite(),
                "a vertex has numbers that are not finite"
            );
            corners.push(Corner {
                position,
                normal: normal.normalize_or_zero(),
                uv,
                weights,
                rigid: false,
            });
        }
        let indices: Vec<_> = read
            .read_indices()
            .map_or_else(|| (0..corners.len() as u32).collect(), |it| it.into_u32().collect());
        let is_mirrored = joints.first().is_some_and(|(_, matrix)| matrix.determinant() < 0.0);
        let triangle = |&[a, b, c]: &[u32; 3]| {
            let corner = |index: u32| corners.get(index as usize).copied();
            let mut triangle = if is_mirrored {
                [corner(a)?, corner(c)?, corner(b)?]
            } else {
                [corner(a)?, corner(b)?, corner(c)?]
            };
            let [a, b, c] = triangle.map(|corner| corner.position);
            triangle
                .iter_mut()
                .filter(|it| it.normal == Vec3::ZERO)
                .for_each(|it| it.normal = (b - a).cross(c - a).normalize_or(Vec3::Y));
            Some(triangle)
        };
        let triangles = indices
            .as_chunks()
            .0
            .iter()
            .map(triangle)
            .collect::<Option<_>>()
            .context("a triangle names a vertex that is not there")?;
        let paint = primitive.material().pbr_metallic_roughness();
        let image = |info: gltf::texture::Info<'a>| {
            let image = info.texture().source();
            let gltf::image::Source::View { view, .. } = image.source() else {
                bail!("a picture lies outside it; export as glTF Binary (.glb)")
            };
            let name = plain(image.name());
            let is_a_file = crate::formats::Kind::of(&name) == crate::formats::Kind::Picture;
            Ok((
                if is_a_file { crate::sources::stem(&name).into() } else { name },
                self.bytes(&view)?,
            ))
        };
        let image = paint.base_color_texture().map(image).transpose()?;
        Ok(Surface {
            material: plain(primitive.material().name()),
            image,
            colour: paint.base_color_factor(),
            triangles,
        })
    }

    fn piece(
        &mut self,
        node: &Node<'a>,
        mesh: gltf::Mesh<'a>,
        unplaced: Mat4,
    ) -> Result<Piece<'a>> {
        let on_a_bone =
            self.lineage(node.index()).find_map(|above| self.bones.get(&above).copied());
        let joints = match (node.skin(), on_a_bone) {
            (Some(skin), _) => self.joints(&skin, unplaced)?,
            (None, Some(bone)) => vec![(bone, unplaced * self.world(node.index()))],
            (None, None) => vec![(0, self.world(node.index()))],
        };
        let surfaces = mesh
            .primitives()
            .map(|primitive| self.surface(primitive, &joints))
            .collect::<Result<_>>()?;
        let empty = |child: Node| {
            let (_, rotation, position) = self.world(child.index()).to_scale_rotation_translation();
            Bone {
                name: plain(child.name()),
                parent: Some(0),
                rest: Transform::new(rotation.normalize(), position),
                ..Bone::default()
            }
        };
        let empties = node.children().filter(|child| child.mesh().is_none()).map(empty).collect();
        let name = plain(node.name().or(mesh.name())).to_ascii_lowercase();
        Ok(Piece {
            name,
            is_skinned: node.skin().is_some() || on_a_bone.is_some(),
            empties,
            surfaces,
        })
    }

    fn action(&mut self, animation: gltf::Animation, scene: &Scene) -> Result<Action> {
        let name = animation.name().unwrap_or("action").to_ascii_lowercase();
        let mut action = Action {
            name,
            span: [f32::MAX, 0.0],
            rotations: HashMap::new(),
            positions: HashMap::new(),
        };
        for channel in animation.channels() {
            let (target, sampler) = (channel.target(), channel.sampler());
            let Some(&bone) = self
                .bones
                .get(&target.node().index())
                .filter(|_| target.property() != Property::MorphTargetWeights)
            else {
                continue;
            };
            ensure!(
                sampler.interpolation() != Interpolation::CubicSpline,
                "it has spline keys; export with Sampling Animations on"
            );
            self.check(&sampler.input(), Dimensions::Scalar, &[DataType::F32])?;
            let width = if target.property() == Property::Rotation {
                Dimensions::Vec4
            } else {
                Dimensions::Vec3
            };
            self.check(&sampler.output(), width, &[DataType::F32])?;
            let read = channel.reader(|_| Some(self.blob));
            let times: Vec<_> = read.read_inputs().into_iter().flatten().collect();
            let is_in_order =
                times.is_sorted() && times.iter().all(|time| time.abs() <= limits::CLIP_SECS);
            ensure!(
                is_in_order && times.len() == sampler.output().count(),
                "its keys' times are out of order, or past the limit of an hour"
            );
            action.span =
                [action.span[0].min(times[0]), action.span[1].max(times[times.len() - 1])];
            let (times, steps) =
                (times.into_iter(), sampler.interpolation() == Interpolation::Step);
            let (bone_name, is_sound) = (
                &scene.bones[bone].name,
                match read.read_outputs() {
                    Some(ReadOutputs::Rotations(values)) => {
                        let keys: Vec<_> = times
                            .zip(values.into_f32().map(|it| Quat::from_array(it).normalize()))
                            .collect();
                        let is_sound = keys.iter().all(|(_, key)| key.is_finite());
                        action.rotations.insert(bone, Curve { keys, steps });
                        is_sound
                    }
                    Some(ReadOutputs::Translations(values)) => {
                        let keys: Vec<_> = times.zip(values.map(Vec3::from)).collect();
                        let is_sound =
                            keys.iter().all(|(_, key)| key.length() <= limits::COORDINATE);
                        action.positions.insert(bone, Curve { keys, steps });
                        is_sound
                    }
                    Some(ReadOutputs::Scales(mut values)) => {
                        values.try_for_each(|scale| {
                            rigid(Mat4::from_scale(scale.into()), &scene.bones[bone].name).map(drop)
                        })?;
                        true
                    }
                    _ => true,
                },
            );
            ensure!(is_sound, "a key of {bone_name} is not finite");
        }
        Ok(action)
    }
}

pub fn open(bytes: &[u8]) -> Result<gltf::Gltf> {
    // The library is not ours, and is known to panic on some headers.
    let is_whole = bytes.get(8..12).is_some_and(|length| {
        (20..=bytes.len())
            .contains(&(u32::from_le_bytes([length[0], length[1], length[2], length[3]]) as usize))
    });
    ensure!(bytes.starts_with(b"glTF"), "it is no GLB; export as glTF Binary (.glb)");
    ensure!(is_whole, "cut short: it is not as long as its header says");
    let parsed = std::panic::catch_unwind(|| gltf::Gltf::from_slice(bytes))
        .ok()
        .context("it is a damaged GLB")?;
    let document = parsed.context("it is a damaged GLB")?;
    // The library does not check these, and then trusts them.
    let json = document.as_json();
    let mut targets =
        json.animations.iter().flat_map(|it| &it.channels).map(|channel| &channel.target);
    ensure!(
        targets.all(|it| it.node.value() < json.nodes.len()
            && it.path != gltf::json::validation::Checked::Invalid),
        "it is a damaged GLB: an action moves something that it does not have"
    );
    let is_inside = |buffer: gltf::Buffer| matches!(buffer.source(), gltf::buffer::Source::Bin);
    let has_a_view =
        |image: &gltf::json::Image| image.buffer_view.is_some() && image.mime_type.is_some();
    ensure!(
        document.buffers().all(is_inside) && document.as_json().images.iter().all(has_a_view),
        "it refers to other files; export as glTF Binary (.glb)"
    );
    Ok(document)
}

pub fn scene_of(document: &gltf::Gltf) -> Result<Scene<'_>> {
    const DEEPEST: usize = 512;
    let nodes: Vec<_> = document.nodes().collect();
    let mut parents = vec![None; nodes.len()];
    nodes.iter().for_each(|node| {
        node.children().for_each(|child| parents[child.index()] = Some(node.index()))
    });
    let blob = document.blob.as_deref().unwrap_or_default();
    let mut reader = Reader { blob, nodes, parents, bones: HashMap::new(), records: 0 };
    ensure!(
        (0..reader.nodes.len()).all(|node| reader.lineage(node).nth(DEEPEST).is_none()),
        "its nodes form a loop"
    );
    let mut scene =
        Scene { armature: None, bones: Vec::new(), pieces: Vec::new(), actions: Vec::new() };
    document.skins().next().map(|skin| reader.read_skeleton(&skin, &mut scene)).transpose()?;
    let unplaced = scene.armature.as_ref().map_or(Mat4::IDENTITY, |(_, place)| place.inverse());
    for (node, mesh) in document.nodes().filter_map(|node| Some((node.clone(), node.mesh()?))) {
        let piece = reader
            .piece(&node, mesh, unplaced)
            .with_context(|| format!("the mesh {}", node.name().unwrap_or_default()))?;
        scene.pieces.push(piece);
    }
    for animation in document.animations() {
        let name = animation.name().unwrap_or_default().to_owned();
        let action =
            reader.action(animation, &scene).with_context(|| format!("the action {name}"))?;
        if !action.rotations.is_empty() || !action.positions.is_empty() {
            scene.actions.push(action);
        }
    }
    Ok(scene)
}
