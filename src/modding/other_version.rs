//! Another version of all that is open, and which of our files and templates differ from it.

use super::changes::{self, Changes};
use super::diff::{Diff, FileChange, Version};
use super::gallery::Item;
use crate::content::Content;
use crate::content::references::AssetKind;
use crate::formats::{Kind, text};
use crate::opening;
use crate::project::FrameBuilder;
use crate::sources::{Asset, FileId, Loaded, Opening, Progress};
use anyhow::Result;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub struct OtherVersion {
    /// Such as "without my-mod".
    pub name: String,
    pub builder: Arc<FrameBuilder>,
    /// From it to ours.
    pub diff: Diff,
    /// Indexes the diff's files by our own.
    changed: HashMap<FileId, usize>,
    templates: HashSet<String>,
}

impl OtherVersion {
    pub fn open(
        ours: &FrameBuilder,
        opening: &Opening,
        name: String,
        progress: &Progress,
    ) -> Result<Self> {
        let file = &ours.machine.file;
        let builder = Arc::new(opening::open(opening, file.clone(), progress)?);
        let known = &ours.content.sources().failures;
        let mut failures = builder.content.sources().failures.iter();
        if let Some(failure) = failures.find(|new| known.iter().all(|old| old.path != new.path)) {
            return Err(failure.problem().into());
        }
        let [old, new] = [&builder.content, &ours.content];
        let diff =
            Diff::between([&Version::beside(old, new), &Version::beside(new, old)], file, progress);
        let changed =
            diff.files.iter().enumerate().filter_map(|(index, it)| Some((it.files[1]?, index)));
        let templates = diff.templates.iter().map(|it| it.name.to_ascii_lowercase()).collect();
        Ok(Self { name, builder, changed: changed.collect(), templates, diff })
    }

    pub fn change_of(&self, ours: FileId) -> Option<&FileChange> {
        Some(&self.diff.files[*self.changed.get(&ours)?])
    }

    /// What it has in place of a file of ours, if that differs.
    pub fn counterpart<T: Asset>(&self, ours: FileId) -> Option<Loaded<T>> {
        let mut loaded =
            self.builder.content.library.load::<T>(self.change_of(ours)?.files[0]?).ok()?;
        loaded.name = "the other version".into();
        Some(loaded)
    }

    /// Whether its values differ, or its mesh or a texture that it names.
    pub fn changes_template(&self, ours: &Content, name: &str) -> bool {
        let is_changed = |kind, name: &str| {
            ours.file(kind, name).is_some_and(|id| self.changed.contains_key(&id))
        };
        self.templates.contains(&name.to_ascii_lowercase())
            || [(Kind::Mesh, "aspect:model"), (Kind::Texture, "aspect:textures:0")].into_iter().any(
                |(kind, path)| {
                    ours.templates.inherited(name, path).is_some_and(|it| is_changed(kind, it))
                },
            )
    }

    pub fn changes(&self, ours: &Content, item: &Item) -> bool {
        match item.asset_kind {
            AssetKind::Template => self.changes_template(ours, &item.name),
            _ => self.changed.contains_key(&item.file),
        }
    }

    pub fn text_changes(&self, ours: &Content, file: FileId) -> Option<Changes> {
        let old = self.builder.content.sources().read(self.change_of(file)?.files[0]?).ok()?;
        let [old, new] =
            [old, ours.sources().read(file).ok()?].map(|bytes| text::decode(&bytes).to_string());
        let file = ours.sources().path(file).into();
        Some(Changes { file, against: self.name.clone(), hunks: changes::hunks(&old, &new) })
    }
}
