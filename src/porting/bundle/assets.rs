//! The meshes, textures and sounds of a bundle: gathered as rows ask for them, then written.

use crate::project::{FrameBuilder, Shown, View};
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::disk::plain_name;
use crate::disk::staging::Staging;
use crate::formats::prs::Clip;
use crate::formats::sound::{self, Sound};
use crate::formats::texture::Texture;
use crate::machine::Part;
use crate::rig::gltf;
use crate::scene::{Draw, DrawKey};
use crate::sources::{Loaded, Problems};

pub struct Assets<'a> {
    builder: &'a FrameBuilder,
    /// Each by its name in the bundle.
    textures: BTreeMap<String, Arc<Texture>>,
    sounds: BTreeMap<String, Option<Loaded<Sound>>>,
    /// The first texture that each subset was seen with, for viewers of the glTF.
    worn: BTreeMap<DrawKey, Loaded<Texture>>,
    /// Clips that a row plays, by part. They need not be among the part's own.
    played: Vec<(String, Loaded<Clip>)>,
    pub problems: Problems,
}

impl<'a> Assets<'a> {
    pub fn new(builder: &'a FrameBuilder) -> Self {
        Self {
            builder,
            textures: BTreeMap::new(),
            sounds: BTreeMap::new(),
            worn: BTreeMap::new(),
            played: Vec::new(),
            problems: Problems::default(),
        }
    }

    /// Its name in the bundle. A missing one is there too, as the plain colour that stands in for it.
    pub fn texture(&mut self, draw: &Draw) -> String {
        let name = Some(plain_name(draw.binding.name())).filter(|name| !name.is_empty());
        let name =
            name.unwrap_or_else(|| if draw.posed().is_some() { "unnamed" } else { "white" }.into());
        self.textures.entry(name.clone()).or_insert_with(|| draw.material.texture.clone());
        if let Some(file) = &draw.binding.file {
            self.worn.entry(draw.key.clone()).or_insert_with(|| file.clone());
        }
        name
    }

    /// Call after the rows, for the subsets that none of them draws.
    pub fn add_undrawn_textures(&mut self) {
        let builder = self.builder;
        for part in &builder.machine.parts {
            let Ok(frame) = builder.frame(&View::default().showing(Shown::mesh(&part.mesh_name)))
            else {
                continue;
            };
            for draw in &frame.draws {
                if draw.binding.file.is_some() && !self.worn.contains_key(&draw.key) {
                    self.texture(draw);
                }
            }
        }
    }

    /// Its name in the bundle.
    pub fn sound(&mut self, name: &str) -> String {
        let sound = self.builder.content.need(name, None, &mut self.problems);
        self.sounds.insert(plain_name(name), sound);
        plain_name(name)
    }

    /// Its name in the part's glTF.
    pub fn clip(&mut self, part: &Part, clip: &Loaded<Clip>) -> String {
        if !self.played.iter().any(|(owner, known)| *owner == part.spec.name && known.id == clip.id)
        {
            self.played.push((part.spec.name.clone(), clip.clone()));
        }
        clip.name.to_ascii_lowercase()
    }

    fn write_part(&self, part: &Part, staging: &Staging) -> Result<Option<Value>> {
        let machine = &self.builder.machine;
        let spec = &part.spec;
        let Some(mesh) = part.mesh_at_rest() else { return Ok(None) };
        let played = self
            .played
            .iter()
            .filter(|(owner, _)| *owner == spec.name)
            .map(|(_, clip)| clip.clone());
        let clips: BTreeMap<_, _> = machine
            .clips(part)
            .into_iter()
            .chain(played)
            .map(|clip| (clip.name.to_ascii_lowercase(), clip))
            .collect();
        let clips = Vec::from_iter(clips);
        let worn: Vec<_> = (0..mesh.subsets.len())
            .map(|subset| gltf::Skin {
                repeats: [true; 2],
                subset,
                texture: self.worn.get(&part.key().draw(subset)).cloned(),
                is_opaque: false,
            })
            .collect();
        let file = format!("parts/{}.glb", plain_name(&spec.name));
        let piece = gltf::Piece { name: &spec.name, mesh: &mesh, skins: worn };
        staging.add(&file, &gltf::export(&mesh, std::slice::from_ref(&piece), &clips, 1.0)?)?;
        // glTF has no empty primitives.
        let has_triangles = |subset: &usize| !mesh.subset_triangles(*subset).is_empty();
        let subset = |index: usize| {
            let primitive = has_triangles(&index).then(|| (0..index).filter(has_triangles).count());
            let texture = piece.skins[index].texture.as_ref().map(|file| plain_name(&file.name));
            json!({ "primitive": primitive, "texture": texture, "slot": mesh.subsets[index].slot, "role": spec.roles.get(index), "shadow": spec.shadows.contains(&index) })
        };
        let clip = |(name, clip): &(String, Loaded<Clip>)| {
            let notes: Vec<_> = clip
                .notes
                .iter()
                .map(|note| json!({ "token": note.name(), "fraction": note.at }))
                .collect();
            json!({ "name": name, "seconds": clip.length, "notes": notes })
        };
        Ok(Some(json!({
            "name": spec.name,
            "file": file,
            "subsets": (0..mesh.subsets.len()).map(subset).collect::<Vec<_>>(),
            "clips": clips.iter().map(clip).collect::<Vec<_>>(),
            "lights": machine.config.lights.get(&spec.template.to_ascii_lowercase()),
        })))
    }

    pub fn write_parts(&self, staging: &Staging) -> Result<Vec<Value>> {
        self.builder
            .machine
            .parts
            .par_iter()
            .filter_map(|part| self.write_part(part, staging).transpose())
            .collect()
    }

    pub fn write_textures(&self, staging: &Staging) -> Result<BTreeMap<String, Value>> {
        let write = |(name, texture): (&String, &Arc<Texture>)| {
            let mut files = Vec::new();
            for (index, level) in texture.levels.iter().enumerate() {
                let file = if index == 0 {
                    format!("textures/{name}.png")
                } else {
                    format!("textures/mips/{name}.{index}.png")
                };
                staging.add(files.push_mut(file), &level.upright().png()?)?;
            }
            let top = &texture.levels[0];
            let mips = &files[1..];
            Ok((
                name.clone(),
                json!({ "file": files[0], "width": top.width, "height": top.height, "mips": mips }),
            ))
        };
        self.textures.par_iter().map(write).collect()
    }

    /// As 16-bit WAV, whatever they were. One that is missing is listed with no file.
    pub fn write_sounds(&self, staging: &Staging) -> Result<BTreeMap<String, Value>> {
        let write = |(name, loaded): (&String, &Option<Loaded<Sound>>)| {
            let file = format!("sounds/{name}.wav");
            if let Some(loaded) = loaded {
                staging.add(&file, &sound::write(loaded.rate, loaded.channels, &loaded.samples))?;
            }
            Ok((
                name.clone(),
                json!({ "file": loaded.as_ref().map(|_| file), "seconds": loaded.as_ref().map(|sound| sound.length()) }),
            ))
        };
        self.sounds.par_iter().map(write).collect()
    }
}
