//! A whole view as a small text file: sources, route, time, overrides, reference and selection.

use super::View;
use super::camera::Placement;
use super::syntax::DrawKey;
use super::view::is_default;
use crate::disk;
use crate::sources::Opening;
use crate::units::UiRect;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewFile {
    pub version: u32,
    /// The built-in machine, if none.
    pub machine: Option<PathBuf>,
    pub sources: Opening,
    pub view: View,
    pub reference: Option<Reference>,
    #[serde(skip_serializing_if = "is_default")]
    pub selection: Selection,
}

/// A screenshot, and how it is laid over the picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reference {
    pub path: PathBuf,
    pub blend: Blend,
    /// The opacity, or where the wipe stands, from 0 to 1.
    pub amount: f32,
    pub placement: Placement,
    /// Left out of every comparison.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<UiRect>,
    /// Evens out brightness before comparing.
    pub match_tone: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blend {
    Hidden,
    #[default]
    Opacity,
    Wipe,
    Blink,
    Difference,
}

/// What every pane lights up.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    pub part: String,
    pub subset: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bones: Vec<String>,
    /// The pixel of the picture that was picked.
    pub pixel: Option<[u32; 2]>,
}

impl Selection {
    pub fn of(key: &DrawKey, bone: Option<&str>) -> Self {
        Self {
            part: key.part.clone(),
            subset: Some(key.subset),
            bones: bone.map(Into::into).into_iter().collect(),
            pixel: None,
        }
    }

    pub fn key(&self) -> Option<DrawKey> {
        Some(DrawKey::new(&self.part, self.subset?))
    }

    pub fn has_bone(&self, part: &str, bone: &str) -> bool {
        self.part == part && self.bones.iter().any(|name| name == bone)
    }

    /// The selected bones, as this mesh numbers them.
    pub fn bones_in(&self, mesh: &crate::formats::asp::Mesh) -> Vec<usize> {
        self.bones.iter().filter_map(|name| mesh.bone_named(name)).collect()
    }

    /// The bone whose plate is meant, where only one can be.
    pub fn first_bone_in(&self, mesh: &crate::formats::asp::Mesh) -> Option<usize> {
        self.bones.iter().find_map(|name| mesh.bone_named(name))
    }

    /// The triangles of a draw that are selected.
    pub fn triangles<'a>(&self, draw: &'a super::frame::Draw) -> Vec<&'a [u32; 3]> {
        let is_named =
            self.subset.map_or(!self.bones.is_empty(), |subset| subset == draw.key.subset);
        if self.part != draw.key.part || !is_named {
            return Vec::new();
        }
        let (mesh, bones) = (&draw.posed.mesh, self.bones_in(&draw.posed.mesh));
        let carried = |triangle: &&[u32; 3]| {
            bones.is_empty()
                || bones.iter().any(|&bone| crate::rig::ownership::owner(mesh, triangle).0 == bone)
        };
        draw.triangles().iter().filter(carried).collect()
    }
}

impl Default for Reference {
    fn default() -> Self {
        let (path, blend, placement) = Default::default();
        Self { path, blend, amount: 0.5, placement, ignore: Vec::new(), match_tone: false }
    }
}

impl Default for ViewFile {
    fn default() -> Self {
        let (sources, view, selection) = Default::default();
        Self { version: VERSION, machine: None, sources, view, reference: None, selection }
    }
}

/// Writes `0.1` where a widened `f32` would give `0.10000000149011612`.
pub fn to_toml(value: &impl Serialize) -> Result<String> {
    struct Narrow;
    impl toml_edit::visit_mut::VisitMut for Narrow {
        fn visit_float_mut(&mut self, node: &mut toml_edit::Formatted<f64>) {
            let short = (*node.value() as f32).to_string().parse().unwrap_or(*node.value());
            let decor = node.decor().clone();
            *node = toml_edit::Formatted::new(short);
            *node.decor_mut() = decor;
        }
    }
    let mut document: toml_edit::DocumentMut = toml::to_string(value)?.parse()?;
    toml_edit::visit_mut::VisitMut::visit_document_mut(&mut Narrow, &mut document);
    Ok(document.to_string())
}

impl ViewFile {
    fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let reference = self.reference.iter_mut().map(|reference| &mut reference.path);
        self.sources.paths.iter_mut().chain(&mut self.machine).chain(reference)
    }

    /// Relative paths in the file count from its folder.
    pub fn load(path: &Path) -> Result<Self> {
        let parsed = disk::parse_versioned::<Self>(&disk::read_text(path)?, VERSION);
        let mut file = parsed
            .and_then(|file| file.view.look.check().map(|()| file))
            .with_context(|| path.display().to_string())?;
        let folder = disk::absolute(disk::folder_of(path));
        file.paths().for_each(|inside| *inside = folder.join(&*inside));
        Ok(file)
    }

    /// Paths under the file's folder are stored relative to it, so that the folder can be shared.
    pub fn save(mut self, path: &Path) -> Result<()> {
        let folder = disk::absolute(disk::folder_of(path));
        for inside in self.paths() {
            let full = disk::absolute(inside);
            *inside = full
                .strip_prefix(&folder)
                .map_or_else(|_| full.clone(), |rest| Path::new(".").join(rest));
        }
        disk::save(path, format!("# A Siegescope view.\n{}", to_toml(&self)?).as_bytes())
    }
}
