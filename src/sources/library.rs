//! Parsed assets, read on first use and kept.

use super::Problem;
use super::Progress;
use super::problems::Problems;
use super::{FileId, Sources};
use crate::formats::asp::Mesh;
use crate::formats::gas::Document;
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::formats::tank::Checksum;
use crate::formats::texture::{self, Texture};
use crate::formats::{self, Kind};
use anyhow::Result;
use parking_lot::Mutex;
use rayon::prelude::*;
use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

/// Past this, assets that nobody holds are dropped.
const CACHE_BYTES: usize = 768 << 20;

pub trait Asset: Sized + Send + Sync + 'static {
    const KIND: Kind;
    fn read(bytes: &[u8]) -> formats::Result<Self>;

    /// For an asset that files of several kinds hold.
    fn read_as(_: Kind, bytes: &[u8]) -> formats::Result<Self> {
        Self::read(bytes)
    }

    fn warnings(&self) -> Vec<String>;
    /// Roughly what it takes in memory.
    fn weight(&self, file_size: usize) -> usize {
        file_size
    }
}

macro_rules! asset {
    ($type:ty, $kind:ident, $module:ident $(, $more:item)?) => {
        impl Asset for $type {
            const KIND: Kind = Kind::$kind;
            fn read(bytes: &[u8]) -> formats::Result<Self> {
                formats::$module::read(bytes)
            }
            fn warnings(&self) -> Vec<String> {
                self.warnings.iter().map(ToString::to_string).collect()
            }
            $($more)?
        }
    };
}
asset!(
    Mesh,
    Mesh,
    asp,
    fn read_as(kind: Kind, bytes: &[u8]) -> formats::Result<Self> {
        if kind == Kind::Node { formats::sno::read(bytes) } else { Self::read(bytes) }
    }
);
asset!(Clip, Clip, prs);
asset!(
    Texture,
    Texture,
    texture,
    fn weight(&self, _: usize) -> usize {
        self.levels.iter().map(|level| level.texels.len() * 4).sum()
    }
);
asset!(Document, Gas, gas);
asset!(
    Sound,
    Sound,
    sound,
    fn weight(&self, _: usize) -> usize {
        self.samples.len() * 4
    }
);

/// An asset and where it came from. Cheap to clone.
#[derive(Debug)]
pub struct Loaded<T> {
    pub id: FileId,
    /// Without folder or extension.
    pub name: Arc<str>,
    pub data: Arc<T>,
    checksum: Checksum,
}

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        Self {
            id: self.id,
            name: self.name.clone(),
            data: self.data.clone(),
            checksum: self.checksum,
        }
    }
}

impl<T> Loaded<T> {
    /// Something made from it, which keeps its name and its file.
    pub fn with_data(&self, data: T) -> Self {
        Self { data: Arc::new(data), ..self.clone() }
    }
}

impl<T> PartialEq for Loaded<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.data, &other.data)
    }
}

impl<T> std::ops::Deref for Loaded<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.data
    }
}

#[derive(Clone)]
struct Parsed {
    asset: Arc<dyn Any + Send + Sync>,
    checksum: Checksum,
    weight: usize,
}

impl Parsed {
    fn asset<T: Asset>(self) -> Arc<T> {
        self.asset.downcast().expect("the cache is keyed by the asset's kind")
    }
}

#[derive(Default)]
struct Cache {
    assets: HashMap<(FileId, Kind), Result<Parsed, Problem>>,
    bytes: usize,
}

/// Some files, which keep open the sources that their ids belong to.
#[derive(Clone)]
pub struct Files {
    pub library: Arc<Library>,
    pub ids: Vec<FileId>,
}

pub struct Library {
    pub sources: Sources,
    cache: Mutex<Cache>,
}

impl Library {
    pub fn new(sources: Sources) -> Self {
        Self { sources, cache: Mutex::default() }
    }

    fn parse<T: Asset>(&self, id: FileId) -> Result<Parsed> {
        let (bytes, checksum) = self.sources.read_with_bare_error(id)?;
        // A picture is shown just as it would be once it is imported.
        let bytes = if self.sources.stands_in_for_a_texture(id) {
            texture::write(&texture::import(&bytes)?)
        } else {
            bytes
        };
        let asset = T::read_as(self.sources.kind(id), &bytes)?;
        Ok(Parsed { weight: asset.weight(bytes.len()), asset: Arc::new(asset), checksum })
    }

    /// As [`Self::load`], for a glance: it is not kept.
    pub fn peek<T: Asset>(&self, id: FileId) -> Result<Arc<T>, Problem> {
        Ok(self.parse::<T>(id).map_err(|error| self.sources.unreadable(id, error))?.asset())
    }

    pub fn load<T: Asset>(&self, id: FileId) -> Result<Loaded<T>, Problem> {
        let cached = self.cache.lock().assets.get(&(id, T::KIND)).cloned();
        let parsed = cached.unwrap_or_else(|| {
            // Parsed outside the lock, so that a long sound does not hold up the window.
            let entry = self.parse::<T>(id).map_err(|error| self.sources.unreadable(id, error));
            let mut cache = self.cache.lock();
            if let Some(another_threads) = cache.assets.get(&(id, T::KIND)) {
                return another_threads.clone();
            }
            if cache.bytes > CACHE_BYTES {
                cache.assets.retain(|_, entry| {
                    entry.as_ref().is_ok_and(|parsed| Arc::strong_count(&parsed.asset) > 1)
                });
                cache.bytes = cache.assets.values().flatten().map(|parsed| parsed.weight).sum();
            }
            cache.bytes += entry.as_ref().map_or(0, |parsed| parsed.weight);
            cache.assets.entry((id, T::KIND)).or_insert(entry).clone()
        })?;
        Ok(Loaded {
            id,
            name: self.sources.stem(id).into(),
            checksum: parsed.checksum,
            data: parsed.asset(),
        })
    }

    /// Notes a bad checksum, and whatever the parser had to mend.
    pub fn note_faults<T: Asset>(&self, asset: &Loaded<T>, problems: &mut Problems) {
        for fault in asset.checksum.complaint().into_iter().chain(asset.warnings()) {
            problems.warn_at(&self.sources, asset.id, &fault);
        }
    }

    /// Loads a file, noting its faults, and its failure instead of returning it.
    pub fn load_noting<T: Asset>(&self, id: FileId, problems: &mut Problems) -> Option<Loaded<T>> {
        match self.load(id) {
            Ok(asset) => {
                self.note_faults(&asset, problems);
                Some(asset)
            }
            Err(problem) => {
                problems.add(problem);
                None
            }
        }
    }

    /// Fills the cache, in parallel, and says what was wrong.
    pub fn load_all<T: Asset>(&self, files: &[FileId], progress: &Progress) -> Problems {
        let load = |&id: &FileId| {
            let mut problems = Problems::default();
            self.load_noting::<T>(id, &mut problems);
            progress.advance(1);
            problems
        };
        files.par_iter().map(load).collect::<Vec<_>>().into_iter().collect()
    }
}
