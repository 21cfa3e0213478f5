//! The way back from Blender: which of a GLB's meshes, clips and textures differ from their originals.
//!
//! Blender drops extras, so every thing is known by its name alone.

mod clips;
mod glb;
mod meshes;
mod skeletons;

pub use clips::retime;

use crate::content::Content;
use crate::content::template::{Template, chore_word};
use crate::disk;
use crate::formats::asp::file::Extras;
use crate::formats::asp::{self, Bone, Mesh};
use crate::formats::picture::Picture;
use crate::formats::texture::{self, Texture};
use crate::formats::{Kind, prs};
use crate::rig::{Pose, rerig};
use crate::sources::FileId;
use crate::units::Fraction;
use anyhow::{Context, Result, bail, ensure};
use glam::{Mat4, Vec3};
use glb::{Action, Piece, Scene, Surface};
use meshes::{Original, Skeleton};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;

const MAKER: &str = "Siegescope";
/// What holds the bones is called this, and then the template's name.
pub const ARMATURE: &str = "skeleton";

pub struct Output {
    pub kind: Kind,
    pub name: String,
    /// None if it is as its original.
    pub bytes: Option<Vec<u8>>,
    pub original: Option<FileId>,
}

#[derive(Default)]
pub struct Import {
    pub outputs: Vec<Output>,
    pub remarks: Vec<String>,
    /// What would break clips that are not in the GLB.
    pub breaks: Vec<String>,
}

/// The names that the user gives, by those that the GLB has. Both are in lower case.
pub type Names = BTreeMap<String, String>;

pub fn is_a_glb(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb"))
}

/// A template's clips that are in the sources, each as it is called in a GLB, such as `walk_fs0_00`.
pub fn action_names(
    content: &Content,
    template: &Template,
) -> Vec<(String, crate::content::template::ChoreClip)> {
    let mut repeats = BTreeMap::<String, usize>::new();
    let named = |chore: crate::content::template::ChoreClip| {
        let stance = chore.stance.map_or(String::new(), |stance| format!("_fs{stance}"));
        let name = format!("{}{stance}_{}", chore_word(&chore.chore), chore.entry.key);
        // A chore may use one key twice.
        let count = repeats.entry(name.clone()).or_default();
        *count += 1;
        (if *count == 1 { name } else { format!("{name}.{count}") }, chore)
    };
    template
        .clips()
        .into_iter()
        .filter(|chore| content.file(Kind::Clip, &chore.name).is_some())
        .map(named)
        .collect()
}

struct Importer<'a> {
    content: &'a Content,
    names: &'a Names,
    scene: &'a Scene<'a>,
    import: Import,
}

impl Importer<'_> {
    fn renamed(&self, name: &str) -> String {
        let name = name.to_ascii_lowercase();
        self.names.get(&name).cloned().unwrap_or(name)
    }

    /// The game finds a file only by its name, so a new one must have one that the naming key knows.
    fn check_name(&self, kind: Kind, name: &str, example: &str) -> Result<()> {
        let is_plain = disk::plain_name(name) == name && name.is_ascii() && !name.contains(' ');
        let (noun, start) = (kind.noun(), &example[..2]);
        ensure!(
            is_plain && name.starts_with(start),
            "the game could not find a {noun} called {name}; call it something like {example}, in Blender or with --name {name}={example}"
        );
        Ok(())
    }

    /// The texture's name, if the mesh does not have it yet.
    fn texture(
        &mut self,
        surface: &Surface,
        mesh: &str,
        is_a_subset: bool,
    ) -> Result<Option<String>> {
        let (name, picture) = match &surface.image {
            Some((name, bytes)) => (self.renamed(name), Some(*bytes)),
            None if is_a_subset => return Ok(None),
            None => (self.renamed(&surface.material), None),
        };
        let is_known = |name: &str| self.content.file(Kind::Texture, name).is_some();
        let of_mesh = || {
            format!(
                "b_{}-{}",
                &mesh[2..],
                disk::plain_name(&name).replace(|it: char| !it.is_ascii_alphanumeric(), "")
            )
        };
        let name = if name.starts_with("b_") || (picture.is_some() && is_known(&name)) {
            name
        } else {
            of_mesh().trim_end_matches('-').into()
        };
        let original = self.content.file(Kind::Texture, &name);
        let answer = (!is_a_subset || original.is_none()).then(|| name.clone());
        if self.import.outputs.iter().any(|it| it.kind == Kind::Texture && it.name == name) {
            return Ok(answer);
        }
        let colour = surface
            .colour
            .map(|level| (level.clamp(0.0, 1.0).powf(1.0 / 2.2) * 255.0).round() as u8);
        let mut picture = picture
            .map_or_else(|| Ok(Picture::from_fn(4, 4, |_, _| colour)), Picture::read)
            .with_context(|| format!("the picture {name}"))?;
        let old = original
            .and_then(|id| self.content.library.peek::<Texture>(id).ok())
            .map(|it| it.levels[0].upright());
        // An opaque material is exported without its texture's alpha.
        if let Some(old) = old.as_ref().filter(|old| {
            old.size() == picture.size() && picture.pixels.iter().all(|it| it[3] == 255)
        }) {
            picture.pixels.iter_mut().zip(&old.pixels).for_each(|(new, old)| new[3] = old[3]);
        }
        let bytes = if old.as_ref() == Some(&picture) {
            None
        } else {
            original.map_or_else(
                || self.check_name(Kind::Texture, &name, "b_i_glb_thing"),
                |_| Ok(()),
            )?;
            Some(texture::write(
                &texture::from_picture(&picture).with_context(|| format!("the picture {name}"))?,
            ))
        };
        self.import.outputs.push(Output { kind: Kind::Texture, name, bytes, original });
        Ok(answer)
    }

    fn textures(&mut self, piece: &Piece, name: &str, mesh: &Mesh) -> Result<Vec<Option<String>>> {
        let is_a_subset = |surface: &Surface| {
            surface
                .material
                .rsplit_once(':')
                .and_then(|it| it.1.parse::<usize>().ok())
                .is_some_and(|it| it < mesh.subsets.len())
        };
        let name = if name.is_char_boundary(2) { name } else { "m_thing" };
        piece
            .surfaces
            .iter()
            .map(|surface| self.texture(surface, name, is_a_subset(surface)))
            .collect()
    }

    /// A mesh on its own skeleton. Gives that, and the bones that it had.
    fn own_mesh(&mut self, piece: &Piece, has_company: bool) -> Result<(Skeleton, Vec<Bone>)> {
        let name = self.renamed(&piece.name);
        let original = self.content.locate(Kind::Mesh, &name);
        let (extras, mesh) = match original {
            Some(id) => asp::read_both(&self.content.sources().read(id)?)
                .map(|(file, mesh)| (file.extras(), mesh))?,
            None => {
                ensure!(
                    self.content.locate(Kind::Node, &name).is_none(),
                    "terrain nodes cannot be imported"
                );
                self.check_name(Kind::Mesh, &name, "m_i_glb_thing")
                    .map(|()| (Extras::default(), Mesh::default()))?
            }
        };
        let root = Bone { name: name.clone(), ..Bone::default() };
        let bones = if piece.is_skinned {
            self.scene.bones.clone()
        } else {
            [vec![root], piece.empties.clone()].concat()
        };
        let has_a_grip = bones
            .iter()
            .any(|bone| ["grip", "ap_grip"].contains(&&bone.name.to_ascii_lowercase()[..]));
        ensure!(
            original.is_some() || has_a_grip || !name.starts_with("m_w_"),
            "a weapon needs a grip; add an Empty called grip as a child of the mesh, where the hand goes"
        );
        let skeleton = Skeleton::of(&mesh.bones, &bones)?;
        let textures = self.textures(piece, &name, &mesh)?;
        let groups = meshes::groups(piece, &textures, mesh.subsets.len(), &skeleton);
        let is_exported = |sub_mesh| {
            groups
                .iter()
                .any(|group| group.subset.is_some_and(|it| mesh.subsets[it].sub_mesh == sub_mesh))
        };
        let kept: Vec<_> = (0..mesh.subsets.len())
            .filter(|&it| has_company && !is_exported(mesh.subsets[it].sub_mesh))
            .collect();
        let mut file = meshes::import(
            &Original::new(&mesh, &skeleton),
            &extras,
            &skeleton,
            groups,
            &kept,
            &mut self.import.remarks,
        )?;
        if let Some(file) = file.as_mut().filter(|_| mesh.upright() != glam::Quat::IDENTITY) {
            // The game stands only an ASP 1.1 on its feet, so a later one must stand by itself.
            let root = &mut file.bones[0].rest;
            *root = crate::formats::Transform::new(mesh.upright(), Vec3::ZERO).after(*root);
        }
        self.import.outputs.push(Output {
            kind: Kind::Mesh,
            name,
            bytes: file.map(|file| file.write()),
            original,
        });
        Ok((skeleton, mesh.bones))
    }

    /// What is worn or held was exported on its wearer's bones, so an edit cannot be taken back to its own.
    fn equipment(&mut self, piece: &Piece, id: FileId) -> Result<()> {
        let (name, item) = (self.renamed(&piece.name), self.content.library.peek::<Mesh>(id)?);
        let skeleton = Skeleton::of(&[], &self.scene.bones)?;
        let wearer = Mesh { bones: skeleton.bones.clone(), ..Mesh::default() };
        let skeleton = Skeleton::of(&wearer.bones, &self.scene.bones)?;
        let textures = self.textures(piece, &name, &item)?;
        let groups = meshes::groups(piece, &textures, item.subsets.len(), &skeleton);
        let corners = || groups.iter().flat_map(|group| group.triangles.as_flattened());
        let hand = corners().next().map_or(0, asp::Corner::main_bone);
        let size = |points: Vec<Vec3>| {
            crate::rig::Bounds::around(points)
                .map_or(Vec3::ONE, |it| it.size().max(Vec3::splat(1e-6)))
        };
        let into_hand = Pose::new(&wearer, None, Fraction::START).world[hand].inverse().affine();
        let unscaled = rerig::held(&item, &wearer, hand, Vec3::ONE)
            .corners
            .iter()
            .map(|it| it.position)
            .collect();
        let scale = size(corners().map(|it| into_hand.transform_point3(it.position)).collect())
            / size(unscaled);
        let all: Vec<_> = (0..item.subsets.len()).collect();
        let exported = [rerig::worn(&item, &wearer).0, rerig::held(&item, &wearer, hand, scale)];
        if !exported.iter().any(|mesh| Original::new(mesh, &skeleton).is_as_it_was(&groups, &all)) {
            bail!(
                "it is worn or held here, and has been edited; undo that, and export it by itself to edit it"
            );
        }
        self.import.outputs.push(Output {
            kind: Kind::Mesh,
            name,
            bytes: None,
            original: Some(id),
        });
        Ok(())
    }

    /// The one that the armature names, or else all that use the mesh.
    fn templates(&self, mesh: &str) -> Vec<Template> {
        let templates = &self.content.templates;
        let named = self
            .scene
            .armature
            .as_ref()
            .and_then(|(name, _)| name.strip_prefix(ARMATURE)?.strip_prefix(' '))
            .filter(|name| templates.has(name));
        let names = named.map_or_else(
            || templates.users_of(mesh).iter().map(|it| &it.name[..]).collect(),
            |name| vec![name],
        );
        names
            .into_iter()
            .filter_map(|name| {
                templates.resolve(name, self.content.sources(), &mut Default::default())
            })
            .collect()
    }

    fn check_armature(&self, templates: &[Template]) -> Result<()> {
        let Some((_, place)) = self.scene.armature else { return Ok(()) };
        let upright = Mat4::from_rotation_x(-std::f32::consts::FRAC_PI_2);
        let mut exported = templates
            .iter()
            .map(Template::scale)
            .chain([1.0])
            .map(|it| Mat4::from_scale(Vec3::splat(it)))
            .flat_map(|it| [it, upright * it]);
        ensure!(
            exported.any(|it| it.abs_diff_eq(place, 1e-3)),
            "its armature has been moved, turned or scaled as an object; undo that, and edit the mesh or the bones, or the template's scale_base"
        );
        Ok(())
    }

    fn actions(
        &mut self,
        skeleton: &Skeleton,
        old_bones: &[Bone],
        templates: &[Template],
    ) -> Result<()> {
        let content = self.content;
        let mut chores = BTreeMap::<_, Vec<_>>::new();
        for (action, chore) in templates.iter().flat_map(|template| action_names(content, template))
        {
            chores.entry(action).or_default().push(chore.name.to_ascii_lowercase());
        }
        let prefix = templates.iter().find_map(|it| it.value("body:chore_dictionary:chore_prefix"));
        let example = format!(
            "{}0_wave",
            prefix
                .map(|it| &it.text[..])
                .filter(|it| it.starts_with("a_"))
                .unwrap_or("a_c_thing_fs")
        );
        let bones: Vec<_> =
            skeleton.of_new.iter().map(|&bone| skeleton.bones[bone].clone()).collect();
        let import = |action: &Action| {
            let name = self.renamed(&action.name);
            let mut meant = chores.get(&name).cloned().unwrap_or_else(|| vec![name.clone()]);
            meant.dedup();
            let mut outputs = Vec::new();
            for name in meant {
                let original = content.locate(Kind::Clip, &name);
                original
                    .map_or_else(|| self.check_name(Kind::Clip, &name, &example), |_| Ok(()))?;
                let file = original
                    .map(|id| anyhow::Ok(prs::read_both(&content.sources().read(id)?)?.0))
                    .transpose()?;
                let mut remarks = Vec::new();
                let bytes = clips::import(action, &bones, old_bones, file, &mut remarks)?
                    .map(|file| file.write());
                outputs.push((Output { kind: Kind::Clip, name, bytes, original }, remarks));
            }
            outputs.sort_by_key(|(output, _)| output.bytes.is_some());
            let is_clear = outputs[0].0.bytes.is_none()
                || outputs.iter().all(|(other, _)| other.name == outputs[0].0.name);
            ensure!(
                is_clear,
                "it could be several clips; say which, as with --name {name}={}",
                outputs[0].0.name
            );
            Ok(outputs.swap_remove(0))
        };
        let all =
            self.scene.actions.par_iter().map(|action| {
                import(action).with_context(|| format!("the action {}", action.name))
            });
        for (output, remarks) in all.collect::<Result<Vec<_>>>()? {
            self.import.remarks.extend(remarks);
            // Two chores may play one clip.
            match self
                .import
                .outputs
                .iter_mut()
                .find(|other| other.kind == Kind::Clip && other.name == output.name)
            {
                None => self.import.outputs.push(output),
                Some(other) if other.bytes.is_none() => *other = output,
                Some(other) => ensure!(
                    output.bytes.is_none() || output.bytes == other.bytes,
                    "two actions are the clip {}, and were edited differently; edit only one",
                    output.name
                ),
            }
        }
        Ok(())
    }

    fn run(mut self, body: Option<usize>) -> Result<Import> {
        ensure!(!self.scene.pieces.is_empty(), "it holds no mesh");

        let skinned = self.scene.pieces.iter().filter(|piece| piece.is_skinned).count();
        for (index, piece) in self.scene.pieces.iter().enumerate() {
            let name = self.renamed(&piece.name);
            let is_repeated = self
                .import
                .outputs
                .iter()
                .any(|it| it.kind == Kind::Mesh && it.name == name && it.bytes.is_some());
            ensure!(!is_repeated, "two meshes are called {name}; join them (Ctrl+J)");
            let about = || format!("the mesh {}", piece.name);
            if let Some(id) = self
                .content
                .locate(Kind::Mesh, &name)
                .filter(|_| piece.is_skinned && Some(index) != body)
            {
                self.equipment(piece, id).with_context(about)?;
                continue;
            }
            let (skeleton, old_bones) = self.own_mesh(piece, skinned > 1).with_context(about)?;
            if Some(index) == body {
                let templates = self.templates(&name);
                self.check_armature(&templates)?;
                self.actions(&skeleton, &old_bones, &templates)?;
                let is_animated = !self.scene.actions.is_empty()
                    || templates.iter().any(|it| !it.clips().is_empty());
                self.import.breaks = skeleton.breaks.into_iter().filter(|_| is_animated).collect();
            }
        }
        Ok(self.import)
    }
}

/// Nothing is written.
pub fn read(content: &Content, path: &Path, names: &Names) -> Result<Import> {
    let bytes = disk::read(path)?;
    let read = || {
        let document = glb::open(&bytes)?;
        let mut scene = glb::scene_of(&document)?;
        let original = |piece: &Piece| {
            let name = piece.name.to_ascii_lowercase();
            content
                .library
                .peek::<Mesh>(content.locate(Kind::Mesh, names.get(&name).unwrap_or(&name))?)
                .ok()
        };
        let body = skeletons::body(&scene, |piece| Some((*original(piece)?).clone()));
        if let Some(mesh) = body.and_then(|body| original(&scene.pieces[body])) {
            skeletons::take_axes(&mut scene, &mesh.bones);
        }
        Importer { content, names, scene: &scene, import: Import::default() }.run(body)
    };
    read().with_context(|| path.display().to_string())
}

/// Where the files lie that stand in for their originals while a GLB is open.
pub fn edits_folder() -> std::path::PathBuf {
    disk::absolute(&disk::cache_folder().join("edits"))
}

pub fn is_an_edit(path: &Path) -> bool {
    path.starts_with(edits_folder())
}

/// Writes an edited file into the cache, and gives the path.
pub fn stand_in(kind: Kind, name: &str, bytes: &[u8]) -> Result<std::path::PathBuf> {
    let folder = edits_folder().join(format!("{:08x}-{}", crc32fast::hash(bytes), bytes.len()));
    let path = folder.join(format!("{}.{}", disk::plain_name(name), kind.extensions()[0]));
    if path.exists() { Ok(path) } else { disk::save(&path, bytes).map(|()| path) }
}

/// The edited files that stand in for their originals.
pub fn edits(content: &Content) -> Vec<FileId> {
    let (sources, folder) = (content.sources(), edits_folder());
    let ranks = sources.list.iter().filter(|source| source.path.starts_with(&folder));
    let files = ranks.filter_map(|source| sources.opened_alone(&source.path));
    files.filter(|&id| content.file(sources.kind(id), sources.stem(id)) == Some(id)).collect()
}

impl Import {
    pub fn stand_ins(&self) -> Result<Vec<std::path::PathBuf>> {
        let write = |it: &Output| Some(stand_in(it.kind, &it.name, it.bytes.as_ref()?));
        self.outputs.iter().filter_map(write).collect()
    }
}
