//! The menu as a machine: a machine file and the game's GAS say what to draw, and a route and a
//! time say when. The answer is a [`Frame`]. Nothing here knows any screen by name.

pub mod art;
mod compose;
pub mod condition;
pub mod config;
pub mod creator;
mod crops;
pub mod file;
mod hero;
mod input;
mod keys;
pub mod lights;
pub mod moment;
pub mod play;
pub mod route;
mod row_id;
pub mod schedule;
mod swaps;

pub use compose::Setting;
pub use row_id::RowId;

use crate::content::Content;
use crate::content::effects::{self, Effect};
use crate::content::template::{ChoreClip, Template};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::formats::texture::Texture;
use crate::rig::{Bounds, Posed, motion, ownership};
use crate::scene::camera::SCALES;
use crate::scene::{PartKey, RenderOptions};
use crate::sources::{Cause, FileId, Loaded, Problem, Problems, Progress, Tier, did_you_mean};
use crate::units::{Fraction, Secs};
use anyhow::{Result, anyhow};
use config::Config;
use file::{MachineFile, PartSpec, Pass};
use route::{Picks, Route};
use std::sync::Arc;

pub struct Machine {
    pub content: Arc<Content>,
    pub file: Arc<MachineFile>,
    pub config: Config,

    /// In the order of the machine file.
    pub parts: Vec<Part>,
    pub scale_presets: Vec<ScalePreset>,
    /// What was wrong with the configuration, the templates and the meshes.
    pub problems: Problems,
}

/// One mesh of the machine, with what the game's template says about it.
pub struct Part {
    pub spec: PartSpec,
    pub mesh_name: String,
    pub mesh: Option<Loaded<Mesh>>,
    /// The template's clips, in slot order.
    pub roster: Vec<String>,
    slots: Vec<ChoreClip>,
    template: Option<Template>,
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
    fn new(
        spec: &PartSpec,
        file: &MachineFile,
        content: &Content,
        problems: &mut Problems,
    ) -> Self {
        // A part needs only its own template, so the game's base class for them may be absent.
        let template =
            content.templates.resolve(&spec.template, content.sources(), &mut Problems::default());
        let model = template.as_ref().and_then(Template::model).map(|model| model.text.clone());
        let mesh_name = model.unwrap_or_else(|| format!("{}{}", file.prefixes.mesh, spec.name));
        let mesh = content.get::<Mesh>(&mesh_name, problems);
        let mut roster: Vec<_> = template.iter().flat_map(Template::clips).collect();
        roster.sort_by_key(|clip| clip.entry.key.parse().unwrap_or(usize::MAX));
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
            roster: roster.iter().map(|clip| clip.name.clone()).collect(),
            slots: roster,
            template,
            junk,
            clip_prefix,
        }
    }

    /// The effects that its template starts during a clip, earliest first.
    pub fn effects_in(&self, clip: &Loaded<Clip>) -> Vec<(Fraction, Effect)> {
        let Some(template) = &self.template else { return Vec::new() };
        let plays_it = |slot: &ChoreClip| slot.name.eq_ignore_ascii_case(&clip.name);
        let slot = self
            .slots
            .iter()
            .filter(|slot| plays_it(slot))
            .find_map(|slot| slot.entry.key.parse::<u16>().ok());
        // The menu's own script numbers each slot's messages from ten times its place.
        slot.map(|slot| effects::during(template, clip, 10 * (u32::from(slot) + 1)))
            .unwrap_or_default()
    }

    pub fn key(&self) -> PartKey {
        PartKey::piece(&self.spec.name)
    }

    /// Undoes the rest pose of a part that the machine file wants at its stored positions.
    pub fn keep_as_stored(&self, posed: &mut Posed) {
        if self.spec.as_stored && posed.clip.is_none() {
            posed.positions = posed.mesh.corners.iter().map(|corner| corner.position).collect();
        }
    }

    /// Its mesh, with a rest pose that shows it as the menu does when it has no clip.
    pub fn mesh_at_rest(&self) -> Option<Mesh> {
        let mut mesh = (*self.mesh.as_ref()?.data).clone();
        if self.spec.as_stored {
            let worlds: Vec<_> =
                mesh.bones.iter().map(|bone| bone.inverse_bind.inverse()).collect();
            for (bone, &world) in mesh.bones.iter_mut().zip(&worlds) {
                bone.rest =
                    bone.parent.map_or(world, |parent| worlds[parent].inverse().after(world));
            }
            for corner in &mut mesh.corners {
                corner.rigid = false;
            }
        }
        Some(mesh)
    }

    /// What a machine file would call a clip; none if it has no way to name it.
    pub fn short_clip_name(&self, full: &str) -> Option<String> {
        let tails = full.match_indices(['_', '-']).map(|(at, _)| &full[at + 1..]);
        tails.rev().find(|short| self.clip_name(short).eq_ignore_ascii_case(full)).map(Into::into)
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
    pub fn new(content: Arc<Content>, file: Arc<MachineFile>) -> Self {
        let mut problems = Problems::default();
        let config = Config::read(&content.library, &file, &mut problems);
        let parts =
            file.parts.iter().map(|spec| Part::new(spec, &file, &content, &mut problems)).collect();

        let mut machine = Self {
            content,
            file,
            config,
            parts,
            scale_presets: Vec::new(),
            problems: Problems::default(),
        };
        machine.scale_presets = machine.find_scale_presets();
        match machine.file.withdrawn_for(|| machine.art()) {
            Ok(None) => {}
            Ok(Some(file)) => {
                problems.warn("the machine file was measured on other art, so here its measurements are only edits".to_owned());
                machine.file = file.into();
            }
            Err(error) => problems.warn(format!("the machine file: {error:#}")),
        }
        machine.note_idle_edits(&mut problems);
        Self { problems, ..machine }
    }

    /// Whether the sources hold any mesh of the menu that can be read.
    pub fn has_menu(&self) -> bool {
        self.parts.iter().any(|part| part.mesh.is_some())
    }

    /// Whether any part's mesh is the demo's.
    pub fn shows_demo(&self) -> bool {
        let mut meshes = self.parts.iter().filter_map(|part| part.mesh.as_ref());
        meshes.any(|mesh| self.content.sources().source(mesh.id).tier == Tier::Demo)
    }

    /// By its name in the machine file or its mesh's full name.
    pub fn part(&self, name: &str) -> Option<&Part> {
        self.parts.iter().find(|p| {
            p.spec.name.eq_ignore_ascii_case(name) || p.mesh_name.eq_ignore_ascii_case(name)
        })
    }

    /// The part that a key names, if it names one.
    pub fn part_of(&self, key: &PartKey) -> Option<&Part> {
        self.part(key.piece_name()?)
    }

    /// The part that plays a clip.
    pub fn part_for(&self, clip: FileId) -> Option<&Part> {
        self.parts.iter().find(|part| self.clip_files(part).contains(&clip))
    }

    pub fn need_part(&self, name: &str) -> Result<&Part> {
        let names = self.parts.iter().map(|part| part.spec.name.as_str());
        self.part(name)
            .ok_or_else(|| anyhow!("the machine has no part {name}{}", did_you_mean(name, names)))
    }

    /// A part's mesh, with a warning if it is missing.
    fn mesh_of<'a>(&self, part: &'a Part, problems: &mut Problems) -> Option<&'a Loaded<Mesh>> {
        // Sources with none of the menu are not missing it.
        if part.mesh.is_none() && self.has_menu() {
            let asked_at =
                part.template.as_ref().and_then(Template::model).map(|model| model.place);
            self.content.need::<Mesh>(&part.mesh_name, asked_at, problems);
        }
        part.mesh.as_ref()
    }

    /// A part's clip, with a warning if it is missing or does nothing for the part.
    pub fn clip(&self, part: &Part, short: &str, problems: &mut Problems) -> Option<Loaded<Clip>> {
        let mesh = part.mesh.as_ref()?;
        let clip = self.content.need::<Clip>(&part.clip_name(short), None, problems)?;
        if motion::fit(mesh, &clip) == 0.0 {
            let message = format!(
                "{} moves none of the bones of {}, which stays in its bind pose. It comes from {}",
                clip.name,
                part.spec.name,
                self.content.provenance(clip.id)
            );
            let place = Some(clip.id.into());
            problems.add(Problem { place, ..Problem::warning(Cause::Other(message)) });
        }
        Some(clip)
    }

    /// The template's clips, then any others that bear the part's prefix.
    pub fn clip_files(&self, part: &Part) -> Vec<FileId> {
        let listed = part.roster.iter().filter_map(|name| self.content.locate(Kind::Clip, name));
        let mut files = Vec::new();
        for id in listed.chain(self.content.named(Kind::Clip, &part.clip_prefix)) {
            if !files.contains(&id) {
                files.push(id);
            }
        }
        files
    }

    /// Those that can be read; [`Self::read_everything`] names the others.
    pub fn clips(&self, part: &Part) -> Vec<Loaded<Clip>> {
        self.clip_files(part).into_iter().flat_map(|id| self.content.library.load(id)).collect()
    }

    /// Each row that names a clip of the part, with the clip's full name. None stands for every row.
    pub fn clip_uses(&self, part: &Part) -> Vec<(Option<RowId>, String)> {
        let clip_of = |pass: &Pass| {
            pass.clip().filter(|_| pass.part == part.spec.name).map(|clip| part.clip_name(clip))
        };
        let base = self
            .file
            .base
            .iter()
            .filter_map(|pass| clip_of(pass.get_ref()))
            .map(|clip| (None, clip));
        let rows = self.file.rows().flat_map(|row| {
            row.all_passes().filter_map(clip_of).map(|clip| (Some(row.id()), clip))
        });
        let mut uses: Vec<_> = base.chain(rows).collect();
        uses.dedup();
        uses
    }

    /// Adds the prefix, unless the name is already that of a sound in the sources.
    pub fn sound_name(&self, name: &str) -> String {
        let full = format!("{}{name}", self.file.prefixes.sound);
        let exists = |name| self.content.locate(Kind::Sound, name).is_some();
        if !exists(&full) && (exists(name) || name.starts_with(&self.file.prefixes.sound)) {
            name.into()
        } else {
            full
        }
    }

    /// Every sound that bears the machine's prefix and can be read.
    pub fn sounds(&self) -> Vec<Loaded<Sound>> {
        let files = self.content.named(Kind::Sound, &self.file.prefixes.sound);
        files.into_iter().flat_map(|id| self.content.library.load(id)).collect()
    }

    pub fn music(&self, problems: &mut Problems) -> Option<Loaded<Sound>> {
        self.content.get(self.config.music.as_ref()?, problems)
    }

    pub fn short<'a>(&self, name: &'a str) -> &'a str {
        self.file.prefixes.strip(name)
    }

    /// One sentence. None if there is no such preset.
    pub fn origin_of_the_configured_scale(&self) -> Option<String> {
        let scale = self.config.px_per_unit.or(self.file.projection.configured)?;
        let metres = crate::units::rounded(1.0 / scale, 6);
        Some(format!(
            "The configured scale, {scale:.2}, is 1 / {metres}: the ortho_meter_per_pixel in the game's own {}.",
            crate::sources::file_name(&self.file.config.settings)
        ))
    }

    fn find_scale_presets(&self) -> Vec<ScalePreset> {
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
            Some(ScalePreset { name, px_per_unit: scale.filter(|s| SCALES.contains(s))? })
        })
        .collect()
    }

    /// Reads everything the machine can show or play, so that nothing stalls or surprises later.
    pub fn read_everything(&self, progress: &Progress) -> Problems {
        if !self.has_menu() {
            return Problems::default();
        }
        let content = &self.content;
        let prefixes = &self.file.prefixes;
        let clips: Vec<_> = self.parts.iter().flat_map(|part| self.clip_files(part)).collect();
        let textures = content.named(Kind::Texture, &prefixes.texture);
        let sounds = content.named(Kind::Sound, &prefixes.sound);
        progress.begin((clips.len() + textures.len() + sounds.len()) as u64);
        let mut problems = Problems::from_iter([
            content.library.load_all::<Texture>(&textures, progress),
            content.library.load_all::<Sound>(&sounds, progress),
            content.library.load_all::<Clip>(&clips, progress),
        ]);
        for path in &self.config.missing {
            problems.warn(format!("{path} is in no source; is Logic.dsres open?"));
        }
        self.music(&mut problems);
        for row in self.file.rows() {
            let Ok(schedule) = self.schedule(&Route::of_row(row), &Picks::default()) else {
                continue;
            };
            let moment = self.moment(&schedule, Secs::ZERO);
            problems.include(
                &self
                    .frame(&schedule, &moment, &Setting::plain(&RenderOptions::default()))
                    .problems,
            );
            for cue in &schedule.cues {
                content.need::<Sound>(&cue.name, None, &mut problems);
            }
        }
        problems
    }
}
