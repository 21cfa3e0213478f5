//! The index of templates and sound descriptors, across all sources.

use super::template::{Template, names_a_mesh};
use crate::formats::Kind;
use crate::formats::gas::{self, Block, Packed};
use crate::sources::{FileId, Place, Problem, Problems, Sources, did_you_mean};
use anyhow::{Result, anyhow};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

pub const TEMPLATES_FOLDER: &str = "/world/contentdb/templates/";
const SOUNDS_FOLDER: &str = "/sound/";
/// The game's longest has 8.
const LONGEST_LINEAGE: usize = 64;

struct Definition {
    block: Packed,
    file: FileId,
    is_template: bool,
}

/// Why a lineage ends before its root.
#[derive(Clone, Copy, PartialEq)]
pub enum Break {
    MissingParent,
    Loop,
    TooLong,
}

/// What a list shows of a template. Names are in lower case.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub name: String,
    /// What the game calls it.
    pub screen_name: Option<String>,
    pub model: Option<String>,
    pub place: Place,
}

/// What a voice's name stands for.
#[derive(Clone, Debug, PartialEq)]
pub struct Wave {
    /// The bare name of a sound file.
    pub name: String,
    /// The middle of the range from which the game picks its speed.
    pub rate: f32,
    /// It names a descriptor that is in no source, so the wave's name is a guess.
    pub is_guess: bool,
}

#[derive(Default)]
pub struct Templates {
    /// Both by lower-case name.
    templates: HashMap<String, Definition>,
    descriptors: HashMap<String, Definition>,
    /// What the parser said of each file. It matters only to the templates that are in it.
    warnings: HashMap<FileId, Vec<gas::Warning>>,
    /// Each file's templates in its order, with their lines.
    starts: HashMap<FileId, Vec<(usize, String)>>,
    twice_defined: Vec<(String, [Place; 2])>,
    listing: OnceLock<Vec<Listed>>,
}

impl Definition {
    fn place_of(&self, key: &str) -> Place {
        Place { file: self.file, line: self.block.line_of(key).or(Some(self.block.line())) }
    }

    fn place(&self) -> Place {
        Place { file: self.file, line: Some(self.block.line()) }
    }
}

/// Takes out the templates and descriptors at any depth: a missing `}` puts one inside another.
fn lift_definitions(block: &mut Block, into: &mut Vec<Block>) {
    for child in &mut block.blocks {
        lift_definitions(child, into);
    }
    let is_definition = |b: &mut Block| b.is_a("template") || b.is_a("sed");
    into.extend(block.blocks.extract_if(.., is_definition));
}

/// Takes the templates and sound descriptors out of a file, in its order.
pub fn take_definitions(root: &mut Block) -> Vec<Block> {
    let mut blocks = Vec::new();
    lift_definitions(root, &mut blocks);
    blocks.sort_by_key(|block| block.line);
    blocks
}

/// With the parser's warnings.
fn read_definitions(
    sources: &Sources,
    file: FileId,
) -> Result<(Vec<Definition>, Vec<gas::Warning>), Problem> {
    let bytes = sources.read(file)?;
    let mut document = gas::read(&bytes).map_err(|cause| sources.unreadable(file, cause))?;
    let packed = |block: &Block| Definition {
        block: Packed::of(block),
        file,
        is_template: block.is_a("template"),
    };
    Ok((take_definitions(&mut document.root).iter().map(packed).collect(), document.warnings))
}

impl Templates {
    /// The files that define templates and descriptors, those whose definitions win first.
    pub fn files(sources: &Sources) -> Vec<FileId> {
        let in_folders = [TEMPLATES_FOLDER, SOUNDS_FOLDER].map(|f| sources.winners_under(f));
        let mut files: Vec<_> =
            in_folders.into_iter().flatten().chain(sources.lone_files()).collect();
        files.retain(|&id| sources.kind(id) == Kind::Gas);
        files.sort_by_cached_key(|&id| (id.rank(), sources.path(id).to_ascii_lowercase()));
        files
    }

    /// Of two definitions of one name, that in the earlier file wins.
    pub fn read(sources: &Sources, files: &[FileId], problems: &mut Problems) -> Self {
        let read = |&file: &FileId| (file, read_definitions(sources, file));
        let mut index = Self::default();
        for (file, found) in files.par_iter().with_max_len(1).map(read).collect::<Vec<_>>() {
            match found {
                Err(problem) => problems.add(problem),
                Ok((definitions, warnings)) => index.add(file, definitions, warnings),
            }
        }
        index
    }

    fn add(&mut self, file: FileId, definitions: Vec<Definition>, warnings: Vec<gas::Warning>) {
        for definition in definitions {
            let name = definition.block.name().to_ascii_lowercase();
            if let Some(taken) = self.place_of(&name).filter(|_| definition.is_template) {
                self.twice_defined.push((name.clone(), [taken, definition.place()]));
            }
            if definition.is_template {
                self.starts.entry(file).or_default().push((definition.block.line(), name.clone()));
            }
            let list =
                if definition.is_template { &mut self.templates } else { &mut self.descriptors };
            list.entry(name).or_insert(definition);
        }
        self.warnings.insert(file, warnings);
    }

    fn definition(&self, name: &str) -> Option<&Definition> {
        self.templates.get(&name.trim().to_ascii_lowercase())
    }

    pub fn is_read(&self) -> bool {
        !self.warnings.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.definition(name).is_some()
    }

    /// The lineage, nearest first, and why it ends early if it does.
    fn lineage<'a>(&'a self, first: &'a Definition) -> (Vec<&'a Definition>, Option<Break>) {
        let mut lineage = vec![first];
        loop {
            let child = &lineage[lineage.len() - 1].block;
            let Some(name) = child.get("specializes").filter(|name| !name.is_empty()) else {
                return (lineage, None);
            };
            let cause = match self.definition(name) {
                None => Break::MissingParent,
                Some(parent) if lineage.iter().any(|&known| std::ptr::eq(known, parent)) => {
                    Break::Loop
                }
                Some(_) if lineage.len() == LONGEST_LINEAGE => Break::TooLong,
                Some(parent) => {
                    lineage.push(parent);
                    continue;
                }
            };
            return (lineage, Some(cause));
        }
    }

    /// Why a template's lineage ends early, the line that ends it, and a sentence.
    pub fn break_in(&self, name: &str) -> Option<(Break, Place, String)> {
        let (lineage, cause) = self.lineage(self.definition(name)?);
        let last = lineage[lineage.len() - 1];
        let why = match cause? {
            Break::MissingParent => "which is in no source",
            Break::Loop => "which makes a loop",
            Break::TooLong => "past the limit of 64 ancestors",
        };
        let parent = last.block.get("specializes")?;
        let sentence = format!("{} specializes {parent}, {why}", last.block.name());
        Some((cause?, last.place_of("specializes"), sentence))
    }

    /// One value of a component, at far less cost than [`Self::resolve`].
    pub fn inherited(&self, name: &str, path: &str) -> Option<&str> {
        let (lineage, _) = self.lineage(self.definition(name)?);
        lineage.iter().find_map(|definition| definition.block.get(path)).map(str::trim)
    }

    /// Whether it or an ancestor has a block or a key with this word in its name.
    pub fn has_in_lineage(&self, name: &str, word: &str) -> bool {
        let lineage = self.definition(name).map(|first| self.lineage(first).0).unwrap_or_default();
        lineage.iter().any(|definition| definition.block.has_name_with(word))
    }

    /// None if there is no such template. A broken lineage ends early, with a warning.
    pub fn resolve(
        &self,
        name: &str,
        sources: &Sources,
        problems: &mut Problems,
    ) -> Option<Template> {
        let (lineage, cause) = self.lineage(self.definition(name)?);
        if let Some((_, place, sentence)) = cause.and_then(|_| self.break_in(name)) {
            problems.warn_at(sources, place, &sentence);
        }
        let blocks: Vec<_> = lineage.iter().map(|definition| definition.block.unpack()).collect();
        Some(Template::merge(blocks.iter().zip(lineage.iter().map(|definition| definition.file))))
    }

    /// Notes what the parser said of the file that defines a template.
    pub fn note_warnings(&self, file: FileId, sources: &Sources, problems: &mut Problems) {
        for warning in self.warnings.get(&file).into_iter().flatten() {
            problems.warn_at(sources, Place { file, line: Some(warning.line) }, &warning.what);
        }
    }

    /// The error for a name that is no template's.
    pub fn no_such(&self, name: &str) -> anyhow::Error {
        if self.templates.is_empty() {
            return anyhow!(
                "no template named {name}: the sources hold none; is Logic.dsres open?"
            );
        }
        let hint = did_you_mean(name, self.templates.keys().map(String::as_str));
        anyhow!("no template named {name}{hint}")
    }

    /// Every template, by name.
    pub fn list(&self) -> &[Listed] {
        let listed = |(name, definition): (&String, &Definition)| {
            let inherited = |path| self.inherited(name, path);
            Listed {
                name: name.clone(),
                screen_name: inherited("common:screen_name").map(Into::into),
                model: inherited("aspect:model")
                    .filter(|text| names_a_mesh(text))
                    .map(str::to_ascii_lowercase),
                place: definition.place(),
            }
        };
        self.listing.get_or_init(|| {
            let mut all: Vec<_> = self.templates.iter().map(listed).collect();
            all.sort_by(|a, b| a.name.cmp(&b.name));
            all
        })
    }

    /// Those whose name or screen name holds every word, by name.
    pub fn search(&self, words: &str) -> Vec<&Listed> {
        let words = words.to_lowercase();
        let matches = |listed: &&Listed| {
            let screen_name = listed.screen_name.as_deref().unwrap_or_default().to_lowercase();
            words.split_whitespace().all(|w| listed.name.contains(w) || screen_name.contains(w))
        };
        self.list().iter().filter(matches).collect()
    }

    pub fn users_of(&self, mesh: &str) -> Vec<&Listed> {
        let uses = |model: &String| model.eq_ignore_ascii_case(mesh);
        self.list().iter().filter(|listed| listed.model.as_ref().is_some_and(uses)).collect()
    }

    /// Each template's name, its own block without what it inherits, and its file. In no order.
    pub fn own_blocks(&self) -> impl ParallelIterator<Item = (&str, &Packed, FileId)> {
        self.templates
            .par_iter()
            .map(|(name, definition)| (name.as_str(), &definition.block, definition.file))
    }

    /// These templates and all that descend from them, by name.
    pub fn with_descendants<'a>(&'a self, names: &HashSet<&str>) -> Vec<&'a str> {
        let descends = |(_, definition): &(&String, &Definition)| {
            self.lineage(definition)
                .0
                .iter()
                .any(|ancestor| names.contains(ancestor.block.name().to_ascii_lowercase().as_str()))
        };
        let mut found: Vec<_> = self
            .templates
            .par_iter()
            .filter(|definition| !names.is_empty() && descends(definition))
            .map(|(name, _)| name.as_str())
            .collect();
        found.sort_unstable();
        found
    }

    /// Each name, with the definition that is taken and one that is not.
    pub fn twice_defined(&self) -> &[(String, [Place; 2])] {
        &self.twice_defined
    }

    pub fn place_of(&self, name: &str) -> Option<Place> {
        self.definition(name).map(Definition::place)
    }

    /// The last template that starts in a file at or before a line.
    pub fn holder_of(&self, place: Place) -> Option<&str> {
        let starts = self.starts.get(&place.file)?;
        let before = starts.partition_point(|(line, _)| Some(*line) <= place.line);
        Some(&starts[before.checked_sub(1)?].1)
    }

    /// Each sound descriptor's name, the wave that it plays, and where it says so. In no order.
    pub fn descriptors(&self) -> impl Iterator<Item = (&str, String, Place)> {
        self.descriptors.iter().map(|(name, descriptor)| {
            (name.as_str(), self.wave(name).name, descriptor.place_of("sound_effect_file"))
        })
    }

    pub fn has_descriptor(&self, name: &str) -> bool {
        self.descriptors.contains_key(name)
    }

    /// Follows a descriptor once. With none of that name, it is taken for a wave's.
    pub fn wave(&self, name: &str) -> Wave {
        let name = name.to_ascii_lowercase();
        let described = self.descriptors.get(&name).and_then(|Definition { block, .. }| {
            let block = block.unpack();
            let bound = |key| block.number(key).unwrap_or(1.0).clamp(0.1, 4.0);
            Some(Wave {
                name: block.get("sound_effect_file")?.trim().to_ascii_lowercase(),
                rate: bound("min_playback_rate").midpoint(bound("max_playback_rate")),
                is_guess: false,
            })
        });
        described.unwrap_or_else(|| {
            let bare = name.strip_suffix("_sed");
            Wave { name: bare.unwrap_or(&name).into(), rate: 1.0, is_guess: bare.is_some() }
        })
    }
}
