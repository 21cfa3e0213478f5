//! Writes meshes, clips and templates into a mod: all of them, or none.

use super::Mod;
use super::painting::{back_up_outside, place_in};
use crate::content::Content;
use crate::content::equipment::{self, Equip};
use crate::content::template::Value;
use crate::content::templates::TEMPLATES_FOLDER;
use crate::disk;
use crate::formats::asp::Mesh;
use crate::formats::prs::Note;
use crate::formats::texture::{self, Texture};
use crate::formats::{Kind, prs};
use crate::importing::{self, Import, Output};
use crate::sources::{FileId, Tier, as_spelt_on_disk, installs};
use crate::units::Secs;
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Added,
    Changed,
    Unchanged,
}

#[derive(Clone, Serialize)]
pub struct Planned {
    pub file: PathBuf,
    pub kind: &'static str,
    pub change: Fate,
    #[serde(skip)]
    bytes: Vec<u8>,
}

/// What is to be written.
#[derive(Clone, Serialize)]
pub struct Writing {
    #[serde(skip)]
    pub top: Option<PathBuf>,
    pub files: Vec<Planned>,
    pub remarks: Vec<String>,
    /// What would break clips that are not written.
    pub breaks: Vec<String>,
}

/// The notes and the length that a clip is to have.
#[derive(Clone, PartialEq)]
pub struct ClipEdit {
    pub notes: Vec<Note>,
    pub length: Secs,
}

impl ClipEdit {
    pub fn of(clip: &prs::Clip) -> Self {
        Self { notes: clip.notes.clone(), length: clip.length }
    }

    /// The new file, and what it has lost.
    pub fn applied_to(&self, bytes: &[u8]) -> Result<(Vec<u8>, Option<String>)> {
        let mut file = prs::read_both(bytes)?.0.modernised()?;
        let lost = if self.length.0 == file.length {
            None
        } else {
            importing::retime(&mut file, self.length)?
        };
        // Those that stay keep their order and their very numbers.
        let mut new = self.notes.clone();
        let notes = file.notes.get_or_insert_default();
        let is_it = |(at, token): (f32, [u8; 4]), note: &Note| {
            note.token == token && note.at.get() == at.clamp(0.0, 1.0)
        };
        notes.retain(|&old| {
            new.iter().position(|note| is_it(old, note)).map(|place| new.remove(place)).is_some()
        });
        notes.extend(new.iter().map(|note| (note.at.get(), note.token)));
        Ok((file.write(), lost.map(|what| what.to_string())))
    }
}

impl Writing {
    fn into(the_mod: &Mod) -> Self {
        Self {
            top: Some(the_mod.top.clone()),
            files: Vec::new(),
            remarks: Vec::new(),
            breaks: Vec::new(),
        }
    }

    fn add(&mut self, the_mod: &Mod, Output { kind, name, bytes, original }: Output) -> Result<()> {
        let change = match (&bytes, original) {
            (None, _) => Fate::Unchanged,
            (_, Some(_)) => Fate::Changed,
            (_, None) => Fate::Added,
        };
        let file = place_in(the_mod, kind, &name)
            .or_else(|error| if bytes.is_none() { Ok(name.into()) } else { Err(error) })?;
        self.files.push(Planned {
            file,
            kind: kind.noun(),
            change,
            bytes: bytes.unwrap_or_default(),
        });
        Ok(())
    }

    pub fn of_import(the_mod: &Mod, Import { outputs, remarks, breaks }: Import) -> Result<Self> {
        let mut writing = Self { remarks, breaks, ..Self::into(the_mod) };
        outputs.into_iter().try_for_each(|output| writing.add(the_mod, output)).map(|()| writing)
    }

    /// The edited files that stand in for their originals in `content`, some of them from these GLBs.
    pub fn of_edits(content: &Content, glbs: &[PathBuf], folder: &Path) -> Result<Self> {
        let sources = content.sources();
        let mut opening = sources.opening.clone();
        opening.paths.retain(|path| !importing::is_an_edit(path));
        let plain = crate::opening::open_content(&opening, &Default::default())?;
        let the_mod = Mod::over(&plain.with_all_templates().into(), folder)?;
        let mut all = Import::default();
        for glb in glbs {
            let import = importing::read(&the_mod.content, glb, &Default::default())?;
            all.remarks.extend(import.remarks);
            all.breaks.extend(import.breaks);
        }
        for id in importing::edits(content) {
            let (kind, name, bytes) = (sources.kind(id), sources.stem(id), sources.read(id)?);
            let original = the_mod.content.file(kind, name);
            let old = original.and_then(|id| the_mod.sources().read(id).ok());
            let bytes = Some(bytes).filter(|bytes| Some(bytes) != old.as_ref());
            all.outputs.push(Output { kind, name: name.into(), bytes, original });
        }
        Self::of_import(&the_mod, all)
    }

    /// `to` is the mod, or else the file itself.
    pub fn of_clip(
        bytes: &[u8],
        name: &str,
        edit: &ClipEdit,
        to: Result<&Mod, PathBuf>,
    ) -> Result<Self> {
        let (bytes, lost) = edit.applied_to(bytes)?;
        let (top, path) = match to {
            Ok(the_mod) => (Some(the_mod.top.clone()), place_in(the_mod, Kind::Clip, name)?),
            Err(path) => (None, path),
        };
        ensure!(
            Kind::of(&disk::file_name(&path)) == Kind::Clip,
            "cannot write {}: a clip's name ends in .prs",
            path.display()
        );
        let files =
            vec![Planned { file: path, kind: Kind::Clip.noun(), change: Fate::Changed, bytes }];
        Ok(Self {
            top,
            files,
            remarks: Vec::from_iter(lost.map(|what| format!("{name}: {what}"))),
            breaks: Vec::new(),
        })
    }

    /// A template that specializes `parent`, in this outfit, with its own copy of art that is being edited.
    pub fn of_variant(the_mod: &Mod, name: &str, parent: &str, equip: &Equip) -> Result<Self> {
        let (content, sources, name) =
            (&the_mod.content, the_mod.sources(), &name.to_ascii_lowercase());
        let is_plain = |name: &str| {
            !name.is_empty()
                && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it))
        };
        ensure!(is_plain(name), "a template's name has only letters, digits, _ and -");
        ensure!(!content.templates.has(name), "there is a template called {name} already");
        the_mod.refuse_two_tops()?;
        let parent = content.template(parent, &mut Default::default())?;
        let mut writing = Self::into(the_mod);
        let mut copy = |kind: Kind, old: &str| {
            let is_edited = |id: &FileId| {
                sources.source(*id).tier == Tier::Lone && content.same_name_files(*id).len() > 1
            };
            let Some(id) = content.locate(kind, old).filter(is_edited) else { return Ok(None) };
            let bytes = if kind == Kind::Texture {
                texture::write(&*content.library.peek::<Texture>(id)?)
            } else {
                sources.read(id)?
            };
            // After a hyphen the naming key gives it the same folder, unless the whole name is a branch.
            let name = format!("{}-{name}", old.to_ascii_lowercase());
            let folder = disk::folder_of(&place_in(the_mod, kind, old)?).to_owned();
            let file = place_in(the_mod, kind, &name)
                .unwrap_or(folder.join(format!("{name}.{}", kind.extensions()[0])));
            if writing.files.iter().all(|other| other.file != file) {
                writing.files.push(Planned { file, kind: kind.noun(), change: Fate::Added, bytes });
            }
            anyhow::Ok(Some(name))
        };
        let model = parent.model().map_or("", |model| &model.text);
        let mut aspect =
            Vec::from_iter(copy(Kind::Mesh, model)?.map(|mesh| format!("model = {mesh};")));
        let mesh =
            content.locate(Kind::Mesh, model).and_then(|id| content.library.peek::<Mesh>(id).ok());
        // A block comes whole from one template, so all that the parent's has is said again.
        let mut textures: BTreeMap<_, _> =
            parent.textures().into_iter().map(|(slot, it)| (slot, it.text.clone())).collect();
        let mut is_repainted = false;
        for (slot, own) in mesh.iter().flat_map(|mesh| mesh.textures.iter().enumerate()) {
            if let Some(new) = copy(Kind::Texture, textures.get(&slot).unwrap_or(own))? {
                textures.insert(slot, new);
                is_repainted = true;
            }
        }
        let block = |name: &str, lines: Vec<String>| {
            let inside =
                lines.iter().flat_map(|line| line.lines()).map(|line| format!("\t{line}\n"));
            format!("[{name}]\n{{\n{}}}", String::from_iter(inside))
        };
        aspect.extend(is_repainted.then(|| {
            block(
                "textures",
                textures.iter().map(|(slot, name)| format!("{slot} = {name};")).collect(),
            )
        }));
        let is_kept = |value: &&Value| equip.keys().all(|slot| slot.key() != value.key);
        let mut worn = Vec::from_iter(
            parent
                .values_within("inventory:equipment")
                .into_iter()
                .filter(is_kept)
                .map(|it| format!("{} = {};", it.key, it.text)),
        );
        let mut inventory = Vec::new();
        for (&slot, item) in equip {
            if item.is_empty()
                && equipment::offers(&parent, slot)
                    .iter()
                    .any(|it| parent.values_within("inventory:pcontent").contains(it))
            {
                inventory = vec![block("pcontent", Vec::new())];
                writing.remarks.push(format!(
                    "its parent's [pcontent] would fill {}, so the variant has none",
                    slot.key()
                ));
            } else if !item.is_empty() {
                ensure!(!item.contains([';', '"', '{', '}', '\n']), "{item} is no item");
                item.starts_with('#').then_some(()).map_or_else(
                    || content.template(item, &mut Default::default()).map(drop),
                    Ok,
                )?;
                worn.push(format!("{} = {item};", slot.key()));
            }
        }
        inventory.extend((!equip.is_empty()).then(|| block("equipment", worn)));
        let mut lines =
            vec![format!("doc = \"{name}\";"), format!("specializes = {};", parent.name())];
        let components = [("aspect", aspect), ("inventory", inventory)]
            .into_iter()
            .filter(|(_, lines)| !lines.is_empty());
        lines.extend(components.map(|(name, lines)| block(name, lines)));
        let steps = TEMPLATES_FOLDER.split('/').filter(|step| !step.is_empty()).map(String::from);
        let file = steps
            .chain(["regular".into(), format!("{name}.gas")])
            .fold(disk::from_here(&the_mod.top).into(), as_spelt_on_disk);
        ensure!(!file.exists(), "{} is there already", file.display());
        let bytes =
            (block(&format!("t:template,n:{name}"), lines) + "\n").replace('\n', "\r\n").into();
        writing.files.push(Planned { file, kind: "template", change: Fate::Added, bytes });
        Ok(writing)
    }

    pub fn to_write(&self) -> impl Iterator<Item = &Planned> {
        self.files.iter().filter(|file| file.change != Fate::Unchanged)
    }

    /// No file takes its name until all are on the disk, and what they replace has been copied.
    pub fn carry_out(&self) -> Result<()> {
        self.to_write().try_for_each(|planned| installs::refuse_to_write(&planned.file))?;
        let mut ready = Vec::new();
        for Planned { file, bytes, .. } in self.to_write() {
            let prepare = || {
                if let Some(old) = file
                    .exists()
                    .then(|| std::fs::read(file))
                    .transpose()?
                    .filter(|old| old != bytes)
                {
                    ensure!(!file.metadata()?.permissions().readonly(), "it is read-only");
                    self.top.as_ref().map_or_else(
                        || disk::outputs::back_up(file),
                        |top| back_up_outside(top, file, &old),
                    )?;
                }
                std::fs::create_dir_all(disk::folder_of(file))?;
                let mut new = disk::replacement(&file.canonicalize().unwrap_or(file.clone()))?;
                new.write_all(bytes)?;
                anyhow::Ok(new)
            };
            ready.push((
                prepare().with_context(|| format!("cannot write {}", file.display()))?,
                file,
            ));
        }
        ready.into_iter().try_for_each(|(new, file)| {
            new.commit().with_context(|| format!("cannot write {}", file.display()))
        })
    }
}
