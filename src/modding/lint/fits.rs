//! Files that exist, and do not go together.

use super::near::Names;
use super::scope::Scope;
use super::texts::bare_lines;
use super::{Finding, FindingKind, Lead};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::rig::motion;
use crate::sources::{FileId, Place, Problems};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};

/// A template's line that puts a texture or a clip on a mesh.
struct Pairing {
    template: String,
    place: Place,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Put {
    Texture {
        slot: usize,
        name: String,
    },
    Clip(FileId),
    /// By `bone_translator`.
    Bone(String),
}

/// By mesh, the first line that makes each pair.
type Pairs = BTreeMap<FileId, BTreeMap<Put, Pairing>>;

/// The lines of the mod's covering files that the covered ones have too, and so are not its doing.
fn lines_of_the_game(the_mod: &Scope) -> HashSet<(FileId, usize)> {
    let files: HashSet<_> = the_mod.templates.iter().map(|(.., file)| *file).collect();
    let shared = |file: FileId| {
        let original: HashSet<_> =
            bare_lines(the_mod, the_mod.covered_by(file)?).into_iter().collect();
        let lines = bare_lines(the_mod, file).into_iter().zip(1..);
        Some(
            lines
                .filter(move |(line, _)| original.contains(line))
                .map(move |(_, number)| (file, number)),
        )
    };
    files.into_par_iter().filter_map(shared).flatten_iter().collect()
}

fn pairs(the_mod: &Scope) -> Pairs {
    let content = the_mod.content;
    let with_a_mesh = |&(name, ..): &(&str, _, _)| {
        Some((
            name.to_owned(),
            content.file(Kind::Mesh, content.templates.inherited(name, "aspect:model")?)?,
        ))
    };
    let templates: Vec<_> = the_mod.templates.par_iter().filter_map(with_a_mesh).collect();
    let of_the_game =
        if templates.is_empty() { HashSet::new() } else { lines_of_the_game(the_mod) };
    let is_own = |place: &Place| {
        the_mod.holds(place.file) && !of_the_game.contains(&(place.file, place.line.unwrap_or(0)))
    };
    let add = |mut pairs: Pairs, (name, mesh): (String, FileId)| {
        let Some(template) =
            content.templates.resolve(&name, the_mod.sources, &mut Problems::default())
        else {
            return pairs;
        };
        let textures = template.textures().into_iter();
        let textures = textures
            .map(|(slot, value)| (Put::Texture { slot, name: value.text.clone() }, value.place));
        let clips = template.clips().into_iter();
        let clips = clips.filter_map(|clip| {
            Some((Put::Clip(content.file(Kind::Clip, &clip.name)?), clip.entry.place))
        });
        let bones = template.values_within("body:bone_translator").into_iter();
        let bones = bones.filter(|bone| is_own(&bone.place) && !bone.text.is_empty());
        let bones = bones.map(|bone| (Put::Bone(bone.text.to_ascii_lowercase()), bone.place));
        for (put, place) in textures.chain(clips).chain(bones) {
            // Where the game gives one half, the mod's line is the one that gives the other.
            let halves = [Some(place), template.model().map(|model| model.place)];
            let own_file = || {
                [mesh]
                    .into_iter()
                    .chain(if let Put::Clip(clip) = put { Some(clip) } else { None })
                    .find(|&id| the_mod.holds(id))
            };
            if let Some(place) =
                halves.into_iter().flatten().find(is_own).or_else(|| own_file().map(Place::from))
            {
                pairs
                    .entry(mesh)
                    .or_default()
                    .entry(put)
                    .or_insert_with(|| Pairing { template: name.clone(), place });
            }
        }
        pairs
    };
    let joined = |mut first: Pairs, second: Pairs| {
        for (mesh, puts) in second {
            let earlier = first.entry(mesh).or_default();
            puts.into_iter().for_each(|(put, pairing)| _ = earlier.entry(put).or_insert(pairing));
        }
        first
    };
    templates.into_par_iter().fold(Pairs::new, add).reduce(Pairs::new, joined)
}

fn of_mesh(the_mod: &Scope, file: FileId, puts: BTreeMap<Put, Pairing>) -> Option<Vec<Finding>> {
    let (library, sources) = (&the_mod.content.library, the_mod.sources);
    let mesh = library.peek::<Mesh>(file).ok()?;
    let mesh_name = sources.stem(file);
    let finding = |(put, Pairing { template, place })| {
        match put {
        Put::Texture { slot, name } => (slot >= mesh.textures.len()).then(|| {
            let slots = mesh.textures.len();
            let message = format!("{mesh_name} has {slots} texture slot(s), counted from 0, so {name} in slot {slot} is never used");
            the_mod.finding(FindingKind::Slot, &name, place, message)
        }),
        Put::Bone(bone) => mesh.bone_named(&bone).is_none().then(|| {
            let bones = Vec::from_iter(mesh.bones.iter().map(|bone| bone.name.to_ascii_lowercase()));
            let near = Names::new(bones.iter().map(String::as_str)).meant_by(&bone, &Default::default(), |_| false);
            let near = near.map(|(near, likeness)| (near.to_owned(), likeness));
            let message = format!("{mesh_name} has no bone {bone}, which bone_translator names");
            let finding = the_mod.finding(FindingKind::Missing, &bone, place, message);
            finding.caused_by(mesh_name).a_fault_if(near.is_some()).suggesting(near)
        }),
        Put::Clip(clip) => {
            let why = motion::misfit(&mesh, &*library.peek::<Clip>(clip).ok()?)?;
            let name = sources.stem(clip);
            let message = format!("the clip {name} is for another skeleton than {mesh_name}: {why}");
            let finding = the_mod.finding(FindingKind::Unfit, name, place, message);
            Some(Finding { cause: mesh_name.into(), lead: Lead::Clip { template, clip }, ..finding })
        }
    }
    };
    Some(puts.into_par_iter().filter_map(finding).collect())
}

pub fn find(the_mod: &Scope) -> Vec<Finding> {
    let by_mesh = pairs(the_mod).into_par_iter();
    by_mesh.filter_map(|(mesh, puts)| of_mesh(the_mod, mesh, puts)).flatten_iter().collect()
}
