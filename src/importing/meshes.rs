//! A GLB's triangles as a mesh. Whatever is as the original has it takes the original's own numbers.

use super::glb::Piece;
use crate::formats::Transform;
use crate::formats::asp::file::{Extras, MeshFile, NEWEST_OF_THE_GAME, Seam, WHITE};
use crate::formats::asp::{Bone, Corner, Mesh, Subset, Weight};
use crate::rig::Pose;
use crate::rig::motion::degrees_between;
use crate::units::Fraction;
use anyhow::{Result, bail, ensure};
use glam::{IVec3, Vec3};
use std::collections::{BTreeSet, HashMap};

/// Within these, a number has not been edited. Blender keeps a normal only roughly.
const SAME_PLACE: f32 = 1e-4;
const SAME_UV: f32 = 1e-4;
const SAME_WEIGHT: f32 = 2e-3;
const SAME_NORMAL: f32 = 0.97;
const SAME_REST: [f32; 2] = [5e-4, 0.1];
/// Blender cannot keep the normals of every fold, so only this share of them tells of an edit.
const MOST_ODD_NORMALS: f32 = 0.1;
const GRIPS: [&str; 4] = ["grip", "ap_grip", "weapon_grip", "shield_grip"];

/// The original as it was exported: each corner where it rests.
pub struct Original<'a> {
    mesh: &'a Mesh,
    rested: Vec<Corner>,
    by_cell: HashMap<IVec3, Vec<usize>>,
}

/// The triangles of one subset. Their weights are of the GLB's bones.
pub struct Group {
    pub subset: Option<usize>,
    pub texture: Option<String>,
    pub triangles: Vec<[Corner; 3]>,
}

fn cell(position: Vec3) -> IVec3 {
    (position / (4.0 * SAME_PLACE)).floor().as_ivec3()
}

fn has_uv(a: &Corner, b: &Corner) -> bool {
    a.uv.0.abs_diff_eq(b.uv.0, SAME_UV * a.uv.0.abs().max_element().max(1.0))
}

/// glTF has no negative weights, so the original's do not count.
fn has_weights(old: &Corner, new: &Corner) -> bool {
    let share = |corner: &Corner, bone| {
        let positive = || corner.influences().filter(|(_, share)| *share > 0.0);
        positive().filter(|(other, _)| *other == bone).map(|it| it.1).sum::<f32>()
            / positive().map(|it| it.1).sum::<f32>()
    };
    old.influences()
        .chain(new.influences())
        .all(|(bone, _)| (share(old, bone) - share(new, bone)).abs() <= SAME_WEIGHT)
}

/// Each bone in model space.
pub fn at_rest(bones: &[Bone]) -> Vec<Transform> {
    Pose::new(&Mesh { bones: bones.into(), ..Mesh::default() }, None, Fraction::START).world
}

fn is_at_rest(old: &Bone, new: &Bone) -> bool {
    old.rest.position.distance(new.rest.position) <= SAME_REST[0]
        && degrees_between(old.rest.rotation, new.rest.rotation) <= SAME_REST[1]
}

/// By bone of `from`, the one of `to` that has its name. Blender numbers those that repeat one.
pub fn twins(from: &[Bone], to: &[Bone]) -> Vec<Option<usize>> {
    let mut taken = BTreeSet::new();
    let mut twin = |bone: &Bone| {
        let is_named = |other: &Bone| {
            let mut pair = [&bone.name, &other.name];
            pair.sort_by_key(|name| name.len());
            let rest = pair[1]
                .split_at_checked(pair[0].len())
                .filter(|(start, _)| start.eq_ignore_ascii_case(pair[0]));
            rest.is_some_and(|(_, end)| end.is_empty() || (end.len() == 4 && end.starts_with(".0")))
        };
        let free = || (0..to.len()).filter(|index| !taken.contains(index));
        let found = free()
            .find(|&index| to[index].name.eq_ignore_ascii_case(&bone.name))
            .or_else(|| free().find(|&index| is_named(&to[index])))?;
        taken.insert(found).then_some(found)
    };
    from.iter().map(&mut twin).collect()
}

/// The original's bones in their order and with their numbers, then the new ones.
pub struct Skeleton {
    pub bones: Vec<Bone>,
    /// By bone of the GLB, and by bone of the original.
    pub of_new: Vec<usize>,
    of_old: Vec<Option<usize>>,
    /// What would break a clip that is not exported again, as words.
    pub breaks: Vec<String>,
    is_changed: bool,
}

impl Skeleton {
    pub fn of(old: &[Bone], new: &[Bone]) -> Result<Self> {
        let olds = twins(new, old);
        let mut order: Vec<_> = (0..new.len()).collect();
        order.sort_by_key(|&bone| olds[bone].unwrap_or(old.len() + bone));
        let place_in = |order: &[usize], bone| order.iter().position(|&other| other == bone);
        if order.iter().enumerate().any(|(place, &bone)| {
            new[bone].parent.is_some_and(|it| place_in(&order, it) > Some(place))
        }) {
            order.sort_unstable();
        }
        let of_new: Vec<_> = (0..new.len()).filter_map(|bone| place_in(&order, bone)).collect();
        let of_old: Vec<_> = (0..old.len())
            .map(|bone| Some(of_new[olds.iter().position(|&it| it == Some(bone))?]))
            .collect();
        let mut breaks = Vec::new();
        for (bone, _) in old.iter().zip(&of_old).filter(|(_, place)| place.is_none()) {
            ensure!(
                !GRIPS.contains(&&bone.name.to_ascii_lowercase()[..]),
                "its grip, the bone {}, is gone; put it back, and export with Deformation Bones Only off",
                bone.name
            );
            breaks.push(format!("the bone {} is gone", bone.name));
        }
        let mut bones = Vec::new();
        for &index in &order {
            let mut bone = Bone {
                parent: new[index].parent.map(|parent| of_new[parent]),
                ..new[index].clone()
            };
            if let Some(twin) = olds[index].map(|twin| &old[twin]) {
                bone.name.clone_from(&twin.name);
                if twin.parent.map(|parent| of_old[parent]) != bone.parent.map(Some) {
                    breaks.push(format!("the bone {} has another parent", bone.name));
                } else if is_at_rest(twin, &bone) {
                    bone.rest = twin.rest;
                } else {
                    breaks.push(format!("the bone {} rests elsewhere", bone.name));
                }
            }
            bones.push(bone);
        }
        let roots = |bones: &[Bone]| bones.iter().filter(|bone| bone.parent.is_none()).count();
        ensure!(
            roots(&bones) <= roots(old).max(1),
            "it has more than one root bone; give each new bone a parent"
        );
        let world = at_rest(&bones);
        bones.iter_mut().zip(world).for_each(|(bone, world)| bone.inverse_bind = world.inverse());
        Ok(Self {
            is_changed: !breaks.is_empty() || bones.len() != old.len(),
            bones,
            of_new,
            of_old,
            breaks,
        })
    }
}

impl<'a> Original<'a> {
    /// Its weights become those of `skeleton`.
    pub fn new(mesh: &'a Mesh, skeleton: &Skeleton) -> Self {
        let rest = Pose::new(mesh, None, Fraction::START);
        let mut by_cell = HashMap::<_, Vec<_>>::new();
        let mut rested = Vec::new();
        for ((corner, position), normal) in
            mesh.corners.iter().zip(rest.positions(mesh)).zip(rest.normals(mesh))
        {
            let renumbered = |it: Weight| Weight {
                bone: skeleton.of_old[usize::from(it.bone)].map_or(u16::MAX, |bone| bone as u16),
                ..it
            };
            let weights =
                corner.weights.map(|it| if it.share == 0.0 { it } else { renumbered(it) });
            by_cell.entry(cell(position)).or_default().push(rested.len());
            rested.push(Corner {
                position,
                normal: normal.normalize_or_zero(),
                weights,
                ..*corner
            });
        }
        Self { mesh, rested, by_cell }
    }

    fn near(&self, position: Vec3) -> impl Iterator<Item = usize> {
        let [low, high] = [-SAME_PLACE, SAME_PLACE].map(|by| cell(position + by));
        let cells = (low.x..=high.x).flat_map(move |x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        });
        let corners = cells.filter_map(|cell| self.by_cell.get(&cell)).flatten().copied();
        corners.filter(move |&index| self.rested[index].position.abs_diff_eq(position, SAME_PLACE))
    }

    /// The corners that this one could be, if it has not been edited.
    fn alike(&self, corner: &Corner) -> impl Iterator<Item = usize> {
        self.near(corner.position).filter(|&index| {
            has_uv(&self.rested[index], corner) && has_weights(&self.rested[index], corner)
        })
    }

    /// Whether a subset has just these triangles. Blender drops those that repeat, or have no area.
    fn has(&self, subset: usize, triangles: &[[Corner; 3]]) -> bool {
        let name = |corner: &Corner| self.alike(corner).min();
        let named = |corners: &[Corner; 3]| {
            let mut names = [name(&corners[0])?, name(&corners[1])?, name(&corners[2])?];
            let first = (0..3).min_by_key(|&place| names[place])?;
            names.rotate_left(first);
            Some(names)
        };
        let old = self
            .mesh
            .subset_triangles(subset)
            .iter()
            .map(|triangle| named(&triangle.map(|index| self.rested[index as usize])));
        let (old, new): (BTreeSet<_>, BTreeSet<_>) =
            (old.collect(), triangles.iter().map(named).collect());
        let is_dropped = |names: &Option<[usize; 3]>| {
            names.is_some_and(|[a, b, c]| {
                a == b || b == c || a == c || new.contains(&Some([a, c, b]))
            })
        };
        let has_normal = |corner: &&Corner| {
            self.alike(corner).any(|index| {
                self.rested[index].normal == Vec3::ZERO
                    || self.rested[index].normal.dot(corner.normal) >= SAME_NORMAL
            })
        };
        let odd = triangles.as_flattened().iter().filter(|corner| !has_normal(corner)).count();
        new.is_subset(&old)
            && old.difference(&new).all(is_dropped)
            && odd as f32 <= MOST_ODD_NORMALS * 3.0 * triangles.len() as f32
    }

    pub fn is_as_it_was(&self, groups: &[Group], kept: &[usize]) -> bool {
        let is_there = |subset| {
            kept.contains(&subset)
                || self.mesh.subset_triangles(subset).is_empty()
                || groups.iter().any(|group| group.subset == Some(subset))
        };
        (0..self.mesh.subsets.len()).all(is_there)
            && groups.iter().all(|group| {
                group.texture.is_none()
                    && group.subset.is_some_and(|subset| self.has(subset, &group.triangles))
            })
    }
}

/// One for each subset, which a material names as `mesh:subset`. `textures` has each surface's, if it is new.
pub fn groups(
    piece: &Piece,
    textures: &[Option<String>],
    subsets: usize,
    skeleton: &Skeleton,
) -> Vec<Group> {
    let mut groups = Vec::<Group>::new();
    for (surface, texture) in piece.surfaces.iter().zip(textures) {
        let subset = surface
            .material
            .rsplit_once(':')
            .and_then(|(_, number)| number.parse().ok())
            .filter(|&it| it < subsets);
        let renumbered = |it: Weight| {
            if it.share == 0.0 {
                it
            } else {
                Weight { bone: skeleton.of_new[usize::from(it.bone)] as u16, ..it }
            }
        };
        let triangles = surface.triangles.iter().map(|it| {
            it.map(|corner| Corner { weights: corner.weights.map(renumbered), ..corner })
        });
        match groups.iter_mut().find(|group| subset.is_some() && group.subset == subset) {
            Some(group) => group.triangles.extend(triangles),
            None => groups.push(Group {
                subset,
                texture: texture.clone(),
                triangles: triangles.collect(),
            }),
        }
    }
    groups
}

/// A mesh that is being put together, with the corner of the original that each of its own came from.
struct Builder<'a> {
    original: &'a Original<'a>,
    mesh: Mesh,
    origins: Vec<Option<usize>>,
    /// By corner.
    sub_meshes: Vec<usize>,
}

impl Builder<'_> {
    fn add(&mut self, group: &Group, sub_mesh: usize, slot: usize) {
        let original = self.original;
        let own: BTreeSet<_> = group
            .subset
            .iter()
            .flat_map(|&it| original.mesh.subset_triangles(it).as_flattened())
            .map(|&it| it as usize)
            .collect();
        let uv_cell = |corner: &Corner| (corner.uv.0 / SAME_UV).round().as_ivec2();
        let mut by_uv = HashMap::<_, Vec<_>>::new();
        own.iter().for_each(|&index| {
            by_uv.entry(uv_cell(&original.rested[index])).or_default().push(index)
        });
        let (start, mut known) = (self.mesh.triangles.len(), HashMap::new());
        for triangle in &group.triangles {
            let place = |mut corner: Corner| {
                let old = |index: &usize| &original.rested[*index];
                let by_normal = |a: &usize, b: &usize| {
                    old(a).normal.dot(corner.normal).total_cmp(&old(b).normal.dot(corner.normal))
                };
                let by_distance = |a: &usize, b: &usize| {
                    old(a)
                        .position
                        .distance(corner.position)
                        .total_cmp(&old(b).position.distance(corner.position))
                };
                let unmoved = original
                    .near(corner.position)
                    .filter(|index| own.contains(index) && has_uv(old(index), &corner))
                    .max_by(by_normal);
                // A vertex that was moved is still known by where it lies in the texture.
                let origin = unmoved
                    .or_else(|| by_uv.get(&uv_cell(&corner))?.iter().copied().min_by(by_distance));
                if let Some(index) = unmoved.or(original.near(corner.position).min()) {
                    corner.position = old(&index).position;
                }
                if let Some(old) = origin.as_ref().map(old) {
                    corner.uv = old.uv;
                    corner.normal = if old.normal.dot(corner.normal) >= 0.9999 {
                        old.normal
                    } else {
                        corner.normal
                    };
                    let has_its_bones = old.weights.iter().all(|weight| weight.bone != u16::MAX);
                    corner.weights = if has_its_bones && has_weights(old, &corner) {
                        old.weights
                    } else {
                        corner.weights
                    };
                }
                let numbers = [corner.position, corner.normal, corner.uv.0.extend(0.0)]
                    .map(|it| it.to_array().map(f32::to_bits));
                *known
                    .entry((numbers, corner.weights.map(|it| (it.bone, it.share.to_bits()))))
                    .or_insert_with(|| {
                        self.mesh.corners.push(Corner { rigid: false, ..corner });
                        self.origins.push(origin);
                        self.sub_meshes.push(sub_mesh);
                        self.origins.len() as u32 - 1
                    })
            };
            let corners = triangle.map(place);
            self.mesh.triangles.push(corners);
        }
        self.mesh.subsets.push(Subset {
            sub_mesh,
            slot,
            triangles: start..self.mesh.triangles.len(),
        });
    }

    /// Seams that met must still meet, or the neck would gape.
    fn seams(
        &self,
        old: &[(usize, Seam)],
        remarks: &mut Vec<String>,
    ) -> Result<Vec<(usize, Seam)>> {
        let (mut seams, mut moves) = (Vec::new(), Vec::<[Vec3; 2]>::new());
        for (sub_mesh, Seam { tag, vertices }) in
            old.iter().filter(|(it, _)| self.sub_meshes.contains(it))
        {
            let name = tag.escape_ascii();
            let mut corners = Vec::new();
            for was in vertices.iter().map(|&corner| self.original.rested[corner as usize].position)
            {
                let own =
                    || (0..self.origins.len()).filter(|&index| self.sub_meshes[index] == *sub_mesh);
                let lies_there = |position: Vec3| position.abs_diff_eq(was, SAME_PLACE);
                let came_from_there = |&index: &usize| {
                    self.origins[index]
                        .is_some_and(|it| lies_there(self.original.rested[it].position))
                };
                let Some(found) = own()
                    .find(|&index| lies_there(self.mesh.corners[index].position))
                    .or_else(|| own().find(came_from_there))
                else {
                    bail!(
                        "its seam {name} has lost the vertex at {was:.3}; keep that ring of vertices"
                    );
                };
                let now = self.mesh.corners[found].position;
                let gapes = moves.iter().any(|[other_was, other_now]| {
                    lies_there(*other_was) && other_now.distance(now) > 10.0 * SAME_PLACE
                });
                ensure!(
                    !gapes,
                    "its seam {name} is torn at {was:.3}; move the vertices of both its sides together, or neither"
                );
                let remark = format!(
                    "the seam {name} has moved, so other heads and armour will not meet it"
                );
                remarks.extend((!lies_there(now) && !remarks.contains(&remark)).then_some(remark));
                moves.push([was, now]);
                corners.push(found as u32);
            }
            seams.push((*sub_mesh, Seam { tag: *tag, vertices: corners }));
        }
        Ok(seams)
    }

    /// A sub-mesh that was stored on one bone, or is a new prop, is stored so again.
    fn make_rigid(&mut self, sub_mesh: usize) {
        let own = || (0..self.origins.len()).filter(|&index| self.sub_meshes[index] == sub_mesh);
        let bones: BTreeSet<_> = own()
            .flat_map(|index| self.mesh.corners[index].influences())
            .map(|(bone, _)| bone)
            .collect();
        let [bone] = Vec::from_iter(bones)[..] else { return };
        let into_bone = self.mesh.bones[bone].inverse_bind;
        for index in own() {
            let corner = &mut self.mesh.corners[index];
            corner.position = into_bone.affine().transform_point3(corner.position);
            (corner.normal, corner.rigid) = (into_bone.rotation * corner.normal, true);
        }
    }
}

/// None if it is as the original has it. The subsets in `kept` were not exported, and stay.
pub fn import(
    original: &Original,
    extras: &Extras,
    skeleton: &Skeleton,
    mut groups: Vec<Group>,
    kept: &[usize],
    remarks: &mut Vec<String>,
) -> Result<Option<MeshFile>> {
    let old = original.mesh;
    if !skeleton.is_changed && original.is_as_it_was(&groups, kept) {
        return Ok(None);
    }
    for &subset in kept {
        let triangles: Vec<_> = old
            .subset_triangles(subset)
            .iter()
            .map(|it| it.map(|index| original.rested[index as usize]))
            .collect();
        ensure!(
            triangles.as_flattened().iter().flat_map(|it| it.weights).all(|it| it.bone != u16::MAX),
            "a bone is gone that carries a part which armour hides"
        );
        groups.push(Group { subset: Some(subset), texture: None, triangles });
    }
    let sub_mesh_of = |group: &Group| group.subset.map_or(0, |subset| old.subsets[subset].sub_mesh);
    groups.sort_by_key(|group| (sub_mesh_of(group), group.subset.unwrap_or(usize::MAX)));
    let (version, textures, bones) =
        (old.version.max(NEWEST_OF_THE_GAME), old.textures.clone(), skeleton.bones.clone());
    let mesh =
        Mesh { version, textures, bones, info: vec![super::MAKER.into()], ..Mesh::default() };
    let mut builder = Builder { original, mesh, origins: Vec::new(), sub_meshes: Vec::new() };
    for group in &groups {
        let textures = &mut builder.mesh.textures;
        let known = textures.iter().position(|name| {
            group.texture.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(name))
        });
        let slot =
            group.subset.map(|subset| old.subsets[subset].slot).or(known).unwrap_or(textures.len());
        if let Some(texture) = &group.texture {
            ensure!(
                slot < crate::formats::limits::SUBSETS,
                "its texture slot {slot} is past the limit"
            );
            textures.resize(textures.len().max(slot + 1), String::new());
            textures[slot].clone_from(texture);
        }
        builder.add(group, sub_mesh_of(group), slot);
    }
    let seams = builder.seams(&extras.seams, remarks)?;
    let is_rigid = |subset: &&Subset| {
        old.triangles[subset.triangles.clone()].iter().any(|it| old.corners[it[0] as usize].rigid)
    };
    let rigid: BTreeSet<_> = old
        .subsets
        .iter()
        .filter(is_rigid)
        .map(|subset| subset.sub_mesh)
        .chain(old.subsets.is_empty().then_some(0))
        .collect();
    rigid.into_iter().for_each(|sub_mesh| builder.make_rigid(sub_mesh));
    let colours = builder
        .origins
        .iter()
        .map(|origin| origin.and_then(|index| extras.colours.get(index).copied()).unwrap_or(WHITE))
        .collect();
    Ok(Some(MeshFile::of(&builder.mesh, &Extras { colours, seams, ..*extras })?))
}
