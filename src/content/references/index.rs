//! Which files name what. It keeps each name once for each file, however often a map repeats it, and
//! the lines are found again from the few files that have a name.

use super::{Armour, AssetKind, Reference};
use crate::content::lookup::without_map_suffix;
use crate::content::once::get_or_make;
use crate::content::template::Template;
use crate::content::{Content, mentions, texture_set};
use crate::formats::asp::Mesh;
use crate::formats::{Kind, text};
use crate::sources::FileId;
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

/// By lower-case name.
#[derive(Default)]
struct FilesByName(HashMap<Box<str>, Vec<FileId>, foldhash::fast::RandomState>);

/// It holds covered files too, since what the game's own files name, the game has.
pub struct Index {
    /// Every word of the GAS files and scripts, and the clips that templates put together.
    texts: FilesByName,
    /// The textures of meshes and nodes. An install has 400 MB of them, so they wait until asked for.
    meshes: OnceLock<FilesByName>,
    nodes: OnceLock<FilesByName>,
    pub armour: Armour,
    /// The texts that could not be read, so that what they name is not known.
    pub unread: Vec<FileId>,
}

impl FilesByName {
    fn add(&mut self, name: &str, file: FileId) {
        match self.0.get_mut(name) {
            Some(files) if files.last() == Some(&file) => return,
            Some(files) => files.push(file),
            None => _ = self.0.insert(name.into(), vec![file]),
        }
        let atlas = without_map_suffix(name);
        if atlas != name {
            self.add(atlas, file);
        }
    }

    fn joined(mut self, mut other: Self) -> Self {
        if self.0.len() < other.0.len() {
            std::mem::swap(&mut self, &mut other);
        }
        for (name, files) in other.0 {
            self.0.entry(name).or_default().extend(files);
        }
        self
    }

    /// `add` puts in the names of one file.
    fn of(files: &[FileId], add: impl Fn(&mut Self, FileId) + Sync) -> Self {
        let with_file = |mut names: Self, &file: &FileId| {
            add(&mut names, file);
            names
        };
        files.par_iter().fold(Self::default, with_file).reduce(Self::default, Self::joined)
    }

    fn only_of(&self, is_kept: impl Fn(FileId) -> bool + Sync) -> Self {
        let kept = self.0.par_iter().filter_map(|(name, files)| {
            let files = Vec::from_iter(files.iter().copied().filter(|&file| is_kept(file)));
            (!files.is_empty()).then(|| (name.clone(), files))
        });
        Self(kept.collect())
    }

    fn get(&self, name: &str) -> &[FileId] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }
}

/// Maps are mostly numbers. A template's name may start with one, as `2w_newt` does.
fn could_be_a_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) || word.contains('_')
}

impl Index {
    /// `known` has the words of each file that `is_known`.
    fn of(content: &Content, known: FilesByName, is_known: impl Fn(FileId) -> bool) -> Self {
        let sources = content.sources();
        let is_searched = |&id: &FileId| {
            matches!(sources.kind(id), Kind::Gas | Kind::Script)
                && !sources.is_invalid(id)
                && !is_known(id)
        };
        let files: Vec<_> = sources.files().filter(is_searched).collect();
        let unread = parking_lot::Mutex::new(Vec::new());
        let mut texts = FilesByName::of(&files, |names, file| {
            let Ok(bytes) = sources.read(file) else { return unread.lock().push(file) };
            let mut text = mentions::without_comments(&text::decode(&bytes));
            text.make_ascii_lowercase();
            for word in mentions::words(&text).filter(|word| could_be_a_name(word)) {
                names.add(word, file);
            }
        })
        .joined(known);
        let with_clips = content
            .templates
            .own_blocks()
            .filter(|(_, block, _)| block.has_name_with("anim_files"));
        let clips: HashSet<_> = with_clips
            .flat_map_iter(|(_, block, file)| {
                let clips = Template::alone(&block.unpack(), file).clips().into_iter();
                clips.map(move |clip| (clip.name.to_ascii_lowercase(), file))
            })
            .collect();
        let armour = Armour::of(&content.templates);
        let worn = armour.textures().map(|texture| (texture.name, texture.place.file));
        for (name, file) in clips.into_iter().chain(worn) {
            texts.add(&name, file);
        }
        let mut unread = unread.into_inner();
        unread.sort();
        Self { texts, meshes: OnceLock::new(), nodes: OnceLock::new(), armour, unread }
    }

    /// In no order, and perhaps twice.
    pub fn texts_naming(&self, name: &str) -> &[FileId] {
        self.texts.get(name)
    }

    /// Every word, with the texts that have it.
    pub fn words(&self) -> impl Iterator<Item = (&str, &[FileId])> {
        self.texts.0.iter().map(|(word, files)| (&**word, &files[..]))
    }
}

impl Content {
    /// The first call reads every text. Make it off the window's thread.
    pub fn index(&self) -> &Arc<Index> {
        get_or_make(&self.index, || Index::of(self, FilesByName::default(), |_| false).into())
    }

    /// Makes the index from that of earlier sources with the same ids. No file of templates may be
    /// `is_as_it_was`, since what a template names hangs on its ancestors.
    pub fn index_after(&self, earlier: &Index, is_as_it_was: impl Fn(FileId) -> bool + Sync) {
        let is_known = |file| is_as_it_was(file) && earlier.unread.binary_search(&file).is_err();
        get_or_make(&self.index, || {
            Index::of(self, earlier.texts.only_of(is_known), is_known).into()
        });
    }

    /// What a mesh or a node names, without keeping it in memory.
    pub fn textures_of_model(&self, file: FileId) -> Vec<String> {
        let textures = self.library.peek::<Mesh>(file).map(|mesh| mesh.textures.clone());
        textures.unwrap_or_default().iter().map(|name| name.trim().to_ascii_lowercase()).collect()
    }

    fn models(&self, kind: Kind) -> &FilesByName {
        let index = self.index();
        get_or_make(if kind == Kind::Node { &index.nodes } else { &index.meshes }, || {
            FilesByName::of(&self.named(kind, ""), |names, file| {
                self.textures_of_model(file).iter().for_each(|name| names.add(name, file));
            })
        })
    }

    /// The first call reads every mesh.
    pub fn is_named_by_a_mesh(&self, texture: &str) -> bool {
        !self.models(Kind::Mesh).get(texture).is_empty()
    }

    /// The meshes and nodes that name a texture, also as one of a set. The first call reads them all.
    pub fn models_naming(&self, texture: &str) -> Vec<Reference> {
        let sources = self.sources();
        let role = |written: &str, slot: usize| match texture_set::set_that_gives(written, texture)
        {
            Some(set) => Some(format!("texture {slot}, in the set {set}")),
            None => (written == texture || without_map_suffix(written) == texture)
                .then(|| format!("texture {slot}")),
        };
        let models = [Kind::Mesh, Kind::Node].into_iter().flat_map(|kind| &self.models(kind).0);
        let naming = models.filter(|(written, _)| role(written, 0).is_some());
        let files: BTreeSet<_> = naming.flat_map(|(_, files)| files).collect();
        let in_model = |&file: &FileId| {
            let slots = self.textures_of_model(file).into_iter().enumerate();
            slots.filter_map(move |(slot, written)| {
                let role = role(&written, slot)?;
                let by = sources.stem(file).to_ascii_lowercase().into();
                Some(Reference {
                    by,
                    ..Reference::new(AssetKind::TEXTURE, texture, role, file.into())
                })
            })
        };
        files.into_iter().flat_map(in_model).collect()
    }
}
