//! The menu as a machine: a machine file and the game's GAS say what to draw, and a route and a
//! time say when. The answer is a [`Frame`]. Nothing here knows any screen by name.

mod arrange;
pub mod camera;
mod compose;
pub mod config;
mod crops;
pub mod edit;
pub mod file;
pub mod frame;
pub mod input;
mod keys;
pub mod lights;
pub mod model;
pub mod schedule;
pub mod syntax;
mod textures;
pub mod view;
pub mod view_file;

pub use frame::Frame;
pub use view::View;

use crate::formats::Kind;
use crate::formats::{asp::Mesh, prs::Clip, sound::Sound, texture::Texture};
use crate::rig::{Bounds, motion, ownership};
use crate::sources::{FileId, Library, Loaded, Progress, Severity, did_you_mean};
use anyhow::{Result, anyhow};
use config::Config;
use file::{MachineFile, PartSpec};
use rayon::prelude::*;
use std::sync::Arc;

pub struct Machine {
    pub library: Arc<Library>,
    pub file: Arc<MachineFile>,
    pub config: Config,
    /// In the order of the machine file.
    pub parts: Vec<Part>,
}

/// One mesh of the machine, with what the game's template says about it.
pub struct Part {
    pub spec: PartSpec,
    pub mesh_name: String,
    pub mesh: Option<Loaded<Mesh>>,
    /// The template's clips, in slot order.
    pub roster: Vec<String>,
    /// The template's texture for each slot.
    slots: Vec<(usize, String)>,
    /// By subset.
    junk: Vec<bool>,
    /// What the full names of its clips start with.
    clip_prefix: String,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct ScalePreset {
    pub name: &'static str,
    pub px_per_unit: f32,
}

impl Part {
    fn new(spec: &PartSpec, file: &MachineFile, config: &Config, library: &Library) -> Self {
        let template = config.template(&spec.template).unwrap_or_default();
        let mesh_name =
            template.model.unwrap_or_else(|| format!("{}{}", file.prefixes.mesh, spec.name));
        let mesh = library.get::<Mesh>(&mesh_name);
        let junk = mesh
            .iter()
            .flat_map(|m| (0..m.subsets.len()).map(|s| ownership::has_junk_uvs(m, s)))
            .collect();
        let own_prefix = spec.clip_prefix.clone().unwrap_or_else(|| format!("{}_", spec.name));
        let clip_prefix = format!("{}{own_prefix}", file.prefixes.clip);
        Self {
            spec: spec.clone(),
            mesh_name,
            mesh,
            roster: template.clips,
            slots: template.textures,
            junk,
            clip_prefix,
        }
    }

    /// Undoes the rest pose of a part that the machine file wants at its stored positions.
    pub fn keep_as_stored(&self, posed: &mut frame::Posed) {
        if self.spec.as_stored && posed.clip.is_none() {
            posed.positions = posed.mesh.corners.iter().map(|corner| corner.position).collect();
        }
    }

    /// The full name of a clip that a machine file names briefly. The template's roster has the
    /// first word, so a mod that points a slot at its own file is followed.
    pub fn clip_name(&self, short: &str) -> String {
        let usual = format!("{}{short}", self.clip_prefix);
        let ends_alike = |name: &&String| {
            let head = name.len().checked_sub(short.len()).and_then(|at| name.split_at_checked(at));
            head.is_some_and(|(head, tail)| tail.eq_ignore_ascii_case(short) && head.ends_with('_'))
        };
        if self.roster.iter().any(|name| name.eq_ignore_ascii_case(&usual)) {
            return usual;
        }
        self.roster.iter().find(ends_alike).cloned().unwrap_or(usual)
    }
}

impl Machine {
    /// Reads the configuration and the meshes. Clips, textures and sounds are read on first use.
    pub fn new(library: Arc<Library>, file: Arc<MachineFile>) -> Self {
        let config = Config::read(&library, &file);
        let parts =
            file.parts.iter().map(|spec| Part::new(spec, &file, &config, &library)).collect();
        let machine = Self { library, file, config, parts };
        machine.report_idle_edits();
        machine
    }

    /// Whether the sources hold any mesh of the menu that can be read.
    pub fn has_menu(&self) -> bool {
        self.parts.iter().any(|part| part.mesh.is_some())
    }

    /// Whether any part's mesh is the demo's.
    pub fn shows_demo(&self) -> bool {
        let meshes = self.parts.iter().filter_map(|part| part.mesh.as_ref());
        meshes
            .into_iter()
            .any(|mesh| self.library.sources.source(mesh.id).layer == crate::sources::Layer::Demo)
    }

    /// By its name in the machine file or its mesh's full name.
    pub fn part(&self, name: &str) -> Option<&Part> {
        self.parts.iter().find(|p| {
            p.spec.name.eq_ignore_ascii_case(name) || p.mesh_name.eq_ignore_ascii_case(name)
        })
    }

    pub fn need_part(&self, name: &str) -> Result<&Part> {
        let names = self.parts.iter().map(|part| part.spec.name.as_str());
        self.part(name)
            .ok_or_else(|| anyhow!("the machine has no part {name}{}", did_you_mean(name, names)))
    }

    /// A part's mesh, with a report if it is missing.
    fn mesh_of<'a>(&self, part: &'a Part) -> Option<&'a Loaded<Mesh>> {
        // Sources with none of the menu are not missing it.
        if part.mesh.is_none() && self.has_menu() {
            self.library.need::<Mesh>(&part.mesh_name, self.config.templates_file);
        }
        part.mesh.as_ref()
    }

    /// A part's clip, with a report if it is missing or does nothing for the part.
    pub fn clip(&self, part: &Part, short: &str) -> Option<Loaded<Clip>> {
        let mesh = part.mesh.as_ref()?;
        let clip = self.library.need::<Clip>(&part.clip_name(short), Some(mesh.id))?;
        if motion::fit(mesh, &clip) == 0.0 {
            let message = format!(
                "{} moves none of the bones of {}, which stays in its bind pose. It comes from {}",
                clip.name,
                part.spec.name,
                self.library.provenance(clip.id)
            );
            self.library.report(Severity::Warning, Some(clip.id), message);
        }
        Some(clip)
    }

    /// The template's clips, then any others that bear the part's prefix.
    pub fn clip_files(&self, part: &Part) -> Vec<FileId> {
        let sources = &self.library.sources;
        let listed = part.roster.iter().filter_map(|name| sources.by_name(Kind::Clip, name));
        let mut files = Vec::new();
        for id in listed.chain(sources.named(Kind::Clip, &part.clip_prefix)) {
            if !files.contains(&id) {
                files.push(id);
            }
        }
        files
    }

    pub fn clips(&self, part: &Part) -> Vec<Loaded<Clip>> {
        self.clip_files(part).into_iter().filter_map(|id| self.library.load_or_report(id)).collect()
    }

    /// Adds the prefix, unless the name is already that of a sound in the sources.
    pub fn sound_name(&self, name: &str) -> String {
        let full = format!("{}{name}", self.file.prefixes.sound);
        let exists = |name| self.library.sources.by_name(Kind::Sound, name).is_some();
        if !exists(&full) && (exists(name) || name.starts_with(&self.file.prefixes.sound)) {
            name.into()
        } else {
            full
        }
    }

    /// Every sound that bears the machine's prefix.
    pub fn sounds(&self) -> Vec<Loaded<Sound>> {
        let files = self.library.sources.named(Kind::Sound, &self.file.prefixes.sound);
        files.into_iter().filter_map(|id| self.library.load_or_report(id)).collect()
    }

    pub fn music(&self) -> Option<Loaded<Sound>> {
        self.library.get(self.config.music.as_ref()?)
    }

    /// A name without the prefix that all of the machine's assets share.
    pub fn short<'a>(&self, name: &'a str) -> &'a str {
        let p = &self.file.prefixes;
        let strip = |prefix: &&String| {
            let (head, tail) = name.split_at_checked(prefix.len())?;
            (!prefix.is_empty() && head.eq_ignore_ascii_case(prefix)).then_some(tail)
        };
        [&p.mesh, &p.clip, &p.texture, &p.sound].iter().find_map(strip).unwrap_or(name)
    }

    pub fn scale_presets(&self) -> Vec<ScalePreset> {
        let projection = &self.file.projection;
        let fitted = self.part(&projection.fit_part).and_then(|part| {
            let size =
                Bounds::around(part.mesh.as_ref()?.corners.iter().map(|c| c.position))?.size();
            Some((crate::units::UI_SIZE / size.truncate()).min_element() * projection.overscan)
        });
        let configured = self.config.px_per_unit.or(projection.configured);
        [
            ("default", Some(projection.scale)),
            ("backdrop-derived", fitted),
            ("configured", configured),
        ]
        .into_iter()
        .filter_map(|(name, scale)| {
            Some(ScalePreset { name, px_per_unit: scale.filter(|s| camera::SCALES.contains(s))? })
        })
        .collect()
    }

    /// Reads everything the machine can show or play, so that nothing stalls or surprises later.
    pub fn preload(&self, progress: &Progress) {
        if !self.has_menu() {
            return;
        }
        self.config.report_missing(&self.library);
        let textures = self.library.sources.named(Kind::Texture, &self.file.prefixes.texture);
        progress.begin((textures.len() + self.parts.len()) as u64);
        textures.par_iter().for_each(|&id| {
            self.library.load_or_report::<Texture>(id);
            progress.advance(1);
        });
        self.parts.par_iter().for_each(|part| {
            self.clips(part);
            progress.advance(1);
        });
        rayon::join(|| self.sounds(), || self.music());
        for row in self.file.rows() {
            let view = View::of_row(row);
            if let Ok(frame) = self.frame(&view) {
                frame.sounds.iter().for_each(|cue| _ = self.library.need::<Sound>(&cue.name, None));
            }
        }
    }
}
