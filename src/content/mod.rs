//! The sources as the game sees them: files by bare name, through the naming key, and templates.

mod binding;
pub mod effects;
pub mod equipment;
mod lookup;
pub mod maps;
pub mod mentions;
mod naming;
mod once;
pub mod references;
pub mod schema;
pub mod template;
pub mod templates;
pub mod texture_layers;
pub mod texture_set;
mod voice;

pub use binding::{NamedBy, TextureBinding};

use crate::formats::Kind;
use crate::sources::{FileId, Library, Place, Problems, Sources};
use naming::NamingKey;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};
use template::{Template, Value};
use templates::Templates;

pub struct Content {
    pub library: Arc<Library>,
    pub key: Arc<NamingKey>,
    /// Empty until [`Self::with_templates`].
    pub templates: Templates,
    stock: OnceLock<Vec<equipment::Stocked>>,
    effects: OnceLock<HashMap<String, Place>>,
    index: OnceLock<Arc<references::Index>>,
    /// What was wrong with the sources, the key and the index.
    pub problems: Problems,
}

impl Content {
    pub fn new(sources: Sources) -> Self {
        let mut problems = sources.problems();
        let key = NamingKey::read(&sources, &mut problems).into();
        let library = Library::new(sources).into();
        let content = Self {
            library,
            key,
            templates: Templates::default(),
            stock: OnceLock::new(),
            effects: OnceLock::new(),
            index: OnceLock::new(),
            problems: Problems::default(),
        };
        content.note_idle_pictures(&mut problems);
        Self { problems, ..content }
    }

    /// The same files, with the templates that these of them define.
    pub fn with_templates(&self, files: &[FileId]) -> Self {
        let mut problems = self.problems.clone();
        let templates = Templates::read(self.sources(), files, &mut problems);
        Self {
            library: self.library.clone(),
            key: self.key.clone(),
            templates,
            stock: OnceLock::new(),
            effects: OnceLock::new(),
            index: OnceLock::new(),
            problems,
        }
    }

    pub fn with_all_templates(&self) -> Self {
        self.with_templates(&Templates::files(self.sources()))
    }

    /// As if these files were not there. An id means the same in both.
    pub fn without(&self, files: Vec<FileId>) -> Self {
        let content = Self::new(self.sources().without(files));
        if self.templates.is_read() { content.with_all_templates() } else { content }
    }

    pub fn sources(&self) -> &Sources {
        &self.library.sources
    }

    /// With what it inherits. A broken lineage, faults in its file and missing files are noted.
    pub fn template(&self, name: &str, problems: &mut Problems) -> anyhow::Result<Template> {
        let found = self.templates.resolve(name, self.sources(), problems);
        let template = found.ok_or_else(|| self.templates.no_such(name))?;
        self.templates.note_warnings(template.lineage[0].place.file, self.sources(), problems);
        self.note_missing_files(&template, problems);
        Ok(template)
    }

    fn note_missing_files(&self, template: &Template, problems: &mut Problems) {
        let mut want = |kind, name: &str, value: &Value| {
            if self.file(kind, name).is_none() {
                self.note_missing(kind, name, Some(value.place), problems);
            }
        };
        if let Some(model) = template.model() {
            want(Kind::Mesh, &model.text, model);
        }
        for texture in template.textures().into_values() {
            want(Kind::Texture, &texture.text, texture);
        }
        for (_, sound) in template.voice() {
            want(Kind::Sound, &self.templates.wave(&sound.text).name, sound);
        }
        // A clip that only some stances lack is normal, so one file settles its whole entry.
        let mut clips = template.clips();
        clips.sort_by_key(|clip| self.locate(Kind::Clip, &clip.name).is_none());
        let mut settled = BTreeSet::new();
        for clip in &clips {
            if settled.insert((&clip.chore, &clip.entry.text)) {
                want(Kind::Clip, &clip.name, &clip.entry);
            }
        }
    }
}
