//! What the 2D layer is drawn with: interface files, fonts, common art and help, each read once.

use super::file::Interface;
use super::font::Font;
use super::font::STAND_IN;
use super::settings::Settings;
use super::style::MOST_LETTERS;
use super::widget::Widget;
use crate::content::{Content, NamedBy, TextureBinding};
use crate::formats::Kind;
use crate::formats::gas::Document;
use crate::sources::{FileId, Loaded, Place, Problems, did_you_mean};
use crate::units::UiPx;
use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;

/// A font, with the binding that says which file it is; or why there is none.
type FontOrCause = Result<(Arc<Font>, TextureBinding), String>;

pub struct UiAssets {
    pub content: Arc<Content>,
    pub settings: Settings,
    interfaces: Mutex<HashMap<FileId, Arc<Interface>>>,
    fonts: Mutex<HashMap<String, FontOrCause>>,
}

impl UiAssets {
    pub fn new(content: Arc<Content>, settings: Settings) -> Self {
        Self { content, settings, interfaces: Mutex::default(), fonts: Mutex::default() }
    }

    fn table(&self, path: &str) -> Result<Loaded<Document>> {
        let id = self.content.sources().by_path(path);
        Ok(self.content.library.load(id.with_context(|| format!("{path} is in no source"))?)?)
    }

    /// Every interface file, by path.
    pub fn files(&self) -> Vec<FileId> {
        let sources = self.content.sources();
        let folder = format!("{}/", self.settings.folder);
        let table = sources.by_path(&self.settings.controls);
        let is_one = |&id: &FileId| sources.kind(id) == Kind::Gas && Some(id) != table;
        let mut files: Vec<_> = sources.winners_under(&folder).filter(is_one).collect();
        files.sort_by_cached_key(|&id| sources.path(id).to_ascii_lowercase());
        files
    }

    /// The sample row of a list at a point. None if it is no list, or has no row there.
    pub fn row_at(&self, list: &Widget, point: UiPx) -> Option<usize> {
        let rect = Some(list.below_header(list.rect))
            .filter(|rect| list.is_a_list() && rect.contains(point))?;
        let font = self.font(&list.style.font).map_or_else(|_| STAND_IN.clone(), |(font, _)| font);
        let height = list.style.rest.row_height.unwrap_or(font.height as f32);
        Some(((point.0.y - rect.min.0.y) / height) as usize)
            .filter(|&row| row < self.settings.sample_rows.len())
    }

    pub fn has_widgets(&self, id: FileId) -> bool {
        let sources = self.content.sources();
        sources.kind(id) == Kind::Gas
            && self.files().contains(&id)
            && self.read(id).is_ok_and(|interface| !interface.widgets.is_empty())
    }

    /// By its bare name, which may have folders in front, or by its path in the sources.
    pub fn find(&self, name: &str) -> Option<FileId> {
        let sources = self.content.sources();
        let in_folder = |&id: &FileId| {
            sources
                .path(id)
                .to_ascii_lowercase()
                .starts_with(&self.settings.folder.to_ascii_lowercase())
        };
        let namesakes = || {
            self.content
                .candidates(Kind::Gas, crate::sources::stem(name))
                .into_iter()
                .find(in_folder)
        };
        sources.by_address(name).or_else(namesakes)
    }

    pub fn read(&self, id: FileId) -> Result<Arc<Interface>> {
        let document = self.content.library.load::<Document>(id)?;
        let mut known = self.interfaces.lock();
        let read = || {
            let mut interface = Interface::read(&document, self.content.sources());
            self.content.library.note_faults(&document, &mut interface.problems);
            Arc::new(interface)
        };
        Ok(known.entry(id).or_insert_with(read).clone())
    }

    pub fn open(&self, name: &str) -> Result<Arc<Interface>> {
        let sources = self.content.sources();
        let id = self.find(name).with_context(|| {
            let names = self.files().into_iter().map(|id| sources.stem(id));
            format!("no interface file named {name}{}", did_you_mean(name, names))
        })?;
        let interface = self.read(id)?;
        ensure!(!interface.widgets.is_empty(), "{} has no widgets", sources.describe(id));
        Ok(interface)
    }

    /// The texture that the table of common art gives for a key.
    pub(super) fn control_art(&self, key: &str) -> Option<String> {
        let table = self.table(&self.settings.controls).ok()?;
        let mut attributes = table.root.blocks.iter().flat_map(|block| &block.attributes);
        Some(attributes.find(|attribute| attribute.key.eq_ignore_ascii_case(key))?.text().into())
    }

    /// The file whose text box shows a file's help, and what it says of one widget.
    pub(super) fn help(
        &self,
        interface: &Interface,
        widget: &str,
    ) -> Option<(Arc<Interface>, String)> {
        let table = self.table(&self.settings.help).ok()?;
        let entry = table.root.blocks.iter().find_map(|block| block.child(&interface.name))?;
        Some((
            self.open(entry.get("help_textbox")?).ok()?,
            entry.get(&format!("help:{widget}"))?.chars().take(MOST_LETTERS).collect(),
        ))
    }

    pub(super) fn binding(
        &self,
        name: &str,
        asked_at: Place,
        problems: &mut Problems,
    ) -> TextureBinding {
        let mut binding = TextureBinding::default();
        binding.rename(NamedBy::Interface, name, Some(asked_at));
        binding.load(&self.content, true, problems);
        binding
    }

    fn read_font(&self, name: &str) -> FontOrCause {
        let table = self.table(&self.settings.fonts).map_err(|error| format!("{error:#}"))?;
        let entry = table
            .root
            .descendants()
            .into_iter()
            .find(|block| block.name.eq_ignore_ascii_case(name));
        let entry = entry.ok_or_else(|| format!("{} does not list it", self.settings.fonts))?;
        let place = Place { file: table.id, line: Some(entry.line) };
        let binding =
            self.binding(entry.get("texture").unwrap_or(name), place, &mut Problems::default());
        let sheet = binding.file.as_ref().ok_or_else(|| {
            format!("its sheet {} is in no source, or is damaged", binding.name())
        })?;
        let number = |key, usual: f32| entry.number(key).unwrap_or(usual) as usize;
        let height = number("height", 1.0) as u32;
        let codes = number("startrange", 32.0)..number("endrange", 256.0);
        let font =
            Font::read(sheet.levels[0].upright(), height.clamp(1, sheet.levels[0].height), codes);
        Ok((
            font.ok_or_else(|| format!("its sheet {} has no glyph markers", binding.name()))?
                .into(),
            binding,
        ))
    }

    pub(super) fn font(&self, name: &str) -> FontOrCause {
        let mut known = self.fonts.lock();
        known.entry(name.to_ascii_lowercase()).or_insert_with(|| self.read_font(name)).clone()
    }
}
