//! Parsed assets, read on first use and kept, and everything that went wrong on the way.

use super::{FileId, Sources, without_map_suffix};
use crate::formats::{
    self, Kind, asp::Mesh, gas::Document, prs::Clip, sound::Sound, texture::Texture,
};
use anyhow::{Result, anyhow};
use serde::Serialize;
use std::any::Any;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Past this, assets that nobody holds are dropped.
const CACHE_BYTES: usize = 768 << 20;

pub trait Asset: Sized + Send + Sync + 'static {
    const KIND: Kind;
    fn read(bytes: &[u8]) -> formats::Result<Self>;
    fn warnings(&self) -> &[String];
    /// Roughly what it takes in memory.
    fn weight(&self, file_size: usize) -> usize {
        file_size
    }
}

macro_rules! asset {
    ($type:ty, $kind:ident, $module:ident $(, $weight:item)?) => {
        impl Asset for $type {
            const KIND: Kind = Kind::$kind;
            fn read(bytes: &[u8]) -> formats::Result<Self> {
                formats::$module::read(bytes)
            }
            fn warnings(&self) -> &[String] {
                &self.warnings
            }
            $($weight)?
        }
    };
}
asset!(Mesh, Mesh, asp);
asset!(Clip, Clip, prs);
asset!(Texture, Texture, texture);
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
}

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        Self { id: self.id, name: self.name.clone(), data: self.data.clone() }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    /// The file at fault or, for one that is missing, the file that asks for it.
    pub file: Option<FileId>,
}

type Shared = Arc<dyn Any + Send + Sync>;

#[derive(Default)]
struct Cache {
    assets: HashMap<(FileId, Kind), (Result<Shared, String>, usize)>,
    bytes: usize,
}

pub struct Library {
    pub sources: Sources,
    cache: Mutex<Cache>,
    problems: Mutex<BTreeSet<Problem>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Library {
    pub fn new(sources: Sources) -> Self {
        let library = Self { sources, cache: Mutex::default(), problems: Mutex::default() };
        for failure in &library.sources.failures {
            library.report(Severity::Error, None, failure.clone());
        }
        for source in &library.sources.list {
            for warning in source.tank().iter().flat_map(|tank| &tank.warnings) {
                library.report(Severity::Warning, None, format!("{}: {warning}", source.name));
            }
        }
        library
    }

    /// Saying the same thing twice is harmless.
    pub fn report(&self, severity: Severity, file: Option<FileId>, message: String) {
        lock(&self.problems).insert(Problem { severity, message, file });
    }

    pub fn warn_about(&self, file: FileId, what: &str) {
        self.report(
            Severity::Warning,
            Some(file),
            format!("{}: {what}", self.sources.describe(file)),
        );
    }

    pub fn problems(&self) -> Vec<Problem> {
        lock(&self.problems).iter().cloned().collect()
    }

    pub fn problem_count(&self) -> usize {
        lock(&self.problems).len()
    }

    fn parse<T: Asset>(&self, id: FileId) -> Result<(Shared, usize)> {
        let (bytes, checksum) = self.sources.read_unnamed(id)?;
        checksum.complaint().iter().for_each(|complaint| self.warn_about(id, complaint));
        let asset = T::read(&bytes)?;
        asset.warnings().iter().for_each(|warning| self.warn_about(id, warning));
        let weight = asset.weight(bytes.len());
        Ok((Arc::new(asset), weight))
    }

    pub fn load<T: Asset>(&self, id: FileId) -> Result<Loaded<T>> {
        let cached = lock(&self.cache).assets.get(&(id, T::KIND)).map(|(asset, _)| asset.clone());
        let asset = cached.unwrap_or_else(|| {
            // Parsed outside the lock, so that a long sound does not hold up the window.
            let entry = match self.parse::<T>(id) {
                Ok((asset, weight)) => (Ok(asset), weight),
                Err(error) => (Err(format!("{}: {error:#}", self.sources.describe(id))), 0),
            };
            let mut cache = lock(&self.cache);
            if cache.bytes > CACHE_BYTES {
                cache
                    .assets
                    .retain(|_, (asset, _)| asset.as_ref().is_ok_and(|a| Arc::strong_count(a) > 1));
                cache.bytes = cache.assets.values().map(|(_, weight)| weight).sum();
            }
            cache.bytes += entry.1;
            cache.assets.entry((id, T::KIND)).or_insert(entry).0.clone()
        });
        let data = asset
            .map_err(|message| anyhow!(message))?
            .downcast()
            .map_err(|_| anyhow!("wrong kind of asset"))?;
        Ok(Loaded { id, name: self.sources.stem(id).into(), data })
    }

    /// Loads a file, reporting a failure instead of returning it.
    pub fn load_or_report<T: Asset>(&self, id: FileId) -> Option<Loaded<T>> {
        self.load(id)
            .map_err(|error| self.report(Severity::Error, Some(id), error.to_string()))
            .ok()
    }

    /// An asset by bare name, for when its absence is no fault.
    pub fn get<T: Asset>(&self, name: &str) -> Option<Loaded<T>> {
        let id = if T::KIND == Kind::Texture {
            self.texture_file(name)
        } else {
            self.sources.by_name(T::KIND, name)
        };
        self.load_or_report(id?)
    }

    /// An asset by bare name, with a report if it is missing.
    pub fn need<T: Asset>(&self, name: &str, wanted_by: Option<FileId>) -> Option<Loaded<T>> {
        let found = self.get(name);
        if found.is_none() && self.sources.by_name(T::KIND, name).is_none() {
            let by = wanted_by
                .map_or(String::new(), |id| format!(", which {} needs,", self.sources.stem(id)));
            self.report(
                Severity::Warning,
                wanted_by,
                format!("the {} {name}{by} is in no source", T::KIND.noun()),
            );
        }
        found
    }

    /// Tries the name, the atlas that a `-mapN` name stands for, then a GAS file that redirects it.
    pub fn texture_file(&self, name: &str) -> Option<FileId> {
        let direct = |name: &str| self.sources.by_name(Kind::Texture, name);
        direct(name).or_else(|| direct(without_map_suffix(name))).or_else(|| {
            let document = self.get::<Document>(name)?;
            direct(document.root.child(name)?.get("layer1texture1")?)
        })
    }

    /// Names the source of a file, and any source that it covers.
    pub fn provenance(&self, id: FileId) -> String {
        let rivals = self.sources.rivals(id);
        let covered: Vec<_> = rivals.iter().skip_while(|&&other| other != id).skip(1).collect();
        let covered: Vec<_> =
            covered.iter().map(|&&other| self.sources.source(other).name.as_str()).collect();
        let name = &self.sources.source(id).name;
        if covered.is_empty() {
            name.clone()
        } else {
            format!("{name}, covering {}", covered.join(", "))
        }
    }
}
