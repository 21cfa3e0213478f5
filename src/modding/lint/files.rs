//! What is wrong with the mod's files themselves: damaged, refused, misplaced, or covering the game's.

use super::memory::Reads;
use super::scope::Scope;
use super::texts::{self, Read};
use super::{Finding, FindingKind, Lead};
use crate::content::maps::is_in_a_map;
use crate::content::mentions;
use crate::content::references::AssetKind;
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::gas::Document;
use crate::formats::texture::Texture;
use crate::rig::weights;
use crate::sources::check::{self, Faults, Sounds};
use crate::sources::{Cause, FileId, Progress, folder_of};
use rayon::prelude::*;

/// The textures of creatures, weapons, items, armour and terrain, for which the game wants mips.
const WITH_MIPS: [&str; 5] = ["b_c_", "b_w_", "b_i_", "b_a_", "b_t_"];
/// No mod has these anywhere but at its top.
const TOPS: [&str; 6] = [
    "/world/contentdb/",
    "/world/maps/",
    "/world/global/",
    "/art/bitmaps/",
    "/art/meshes/",
    "/art/animations/",
];

/// Why the game's RAW reader would refuse it.
fn refusals(name: &str, texture: &Texture) -> Vec<String> {
    let top = &texture.levels[0];
    let wants_mips = WITH_MIPS.iter().any(|start| name.to_ascii_lowercase().starts_with(start));
    let mut causes =
        Vec::from_iter(texture.warnings.iter().map(|what| format!("its header is wrong: {what}")));
    if wants_mips && !(top.width.is_power_of_two() && top.height.is_power_of_two()) {
        causes.push(format!(
            "it is {}×{}, and each side must be a power of two",
            top.width, top.height
        ));
    } else if wants_mips && texture.levels.len() == 1 && top.width.min(top.height) > 1 {
        causes.push("it has no mips; `siegescope raw import` writes them".into());
    }
    causes
}

fn weightless(the_mod: &Scope, file: FileId, mesh: &Mesh) -> Option<Finding> {
    mesh.odd_sums.first_key_value()?;
    let mut faults = weights::faults(mesh, &[]);
    faults.retain(|fault| fault.kind == weights::Kind::Weightless);
    let first = faults.first()?;
    let message =
        format!("{} of its vertices have no weight, such as corner {}", faults.len(), first.corner);
    Some(Finding {
        lead: Lead::Corner { mesh: file, corner: first.corner, bone: first.bone.clone() },
        ..the_mod.finding(FindingKind::Weights, the_mod.sources.stem(file), file, message)
    })
}

fn read_file(the_mod: &Scope, file: FileId) -> Read {
    let (content, sources) = (the_mod.content, the_mod.sources);
    let (name, kind) = (sources.stem(file), sources.kind(file));
    let finding = |kind, message| the_mod.finding(kind, name, file, message).by_message();
    let mut found = Vec::new();
    let Faults { checksum, error, asset, .. } = check::validate(sources, file, Sounds::Start);
    // The game does not read a picture or a stray file, so one that was never fetched does no harm.
    let error = error.filter(|cause| kind.is_content() || *cause != Cause::LfsPointer);
    found.extend(
        error
            .map(|cause| cause.to_string())
            .or(checksum)
            .map(|cause| finding(FindingKind::Damaged, cause)),
    );
    // Of a folder and the tank that was built from it, only the stronger counts.
    if sources.by_path(sources.path(file)) != Some(file) {
        return Read { findings: found, ..Read::default() };
    }
    let unread =
        (asset.is_none() && kind == Kind::Gas).then(|| super::maps::Page::of(the_mod, file, None));
    let asset = asset.unwrap_or_else(|| Box::new(()));
    if asset.downcast_ref::<Texture>().is_some_and(|texture| texture.format == "DDS")
        && content.locate(kind, name) == Some(file)
    {
        let message = "it is a DDS, which only Dungeon Siege 2 is known to read; `siegescope raw export` and `raw import` make a RAW of it";
        found.push(finding(FindingKind::Refused, message.into()));
    }
    if let Some(texture) = asset.downcast_ref::<Texture>().filter(|texture| texture.format == "RAW")
    {
        let refused = |cause| {
            finding(FindingKind::Refused, format!("the game would refuse this texture: {cause}"))
        };
        found.extend(refusals(name, texture).into_iter().map(refused));
    }
    found.extend(asset.downcast_ref().and_then(|mesh| weightless(the_mod, file, mesh)));
    let lower = name.to_ascii_lowercase();
    // A picture beside its RAW is only that one's source.
    let has_its_raw = content.locate(Kind::Texture, name).is_some_and(|id| the_mod.holds(id));
    if kind == Kind::Picture
        && !has_its_raw
        && (lower.starts_with("b_") || content.has(AssetKind::TEXTURE, name))
    {
        let message =
            "the game does not read this format; `siegescope raw import` makes a RAW of it";
        found.push(finding(FindingKind::Ignored, message.into()));
    }
    if let Some(covered) = the_mod.covered_by(file) {
        let message = format!(
            "it takes the place of the {} in {}",
            kind.noun(),
            sources.source(covered).name
        );
        let lead = if kind.is_text() { Lead::Changes(file) } else { Lead::Place(file.into()) };
        found.push(Finding {
            lead,
            ..finding(FindingKind::Covers, message).caused_by(sources.path(file))
        });
    }
    let of_text = match asset.downcast::<Document>() {
        Ok(document) => texts::of_gas(the_mod, file, *document),
        Err(_) if kind == Kind::Script => texts::of_script(the_mod, file),
        Err(_) => Read::default(),
    };
    Read {
        findings: found,
        pages: Vec::from_iter(unread.flatten().map(Into::into)),
        ..Read::default()
    }
    .joined(of_text)
}

/// Reads each file that is not `known` once, and keeps none. What a map's files gave becomes known.
pub fn read_all(the_mod: &Scope, known: &mut Reads, progress: &Progress) -> Read {
    let sources = the_mod.sources;
    progress.begin(the_mod.files.iter().map(|&id| sources.size(id) + 1).sum());
    let files = the_mod.files.par_iter().with_max_len(4).filter(|_| !progress.is_cancelled());
    let read_one = |&file: &FileId| {
        let read = known.get(&file).cloned().unwrap_or_else(|| read_file(the_mod, file));
        progress.advance(sources.size(file) + 1);
        (file, read)
    };
    let reads: Vec<_> = files.map(read_one).collect();
    // One that could not be read may only have been locked by its editor.
    let is_whole = |read: &Read| read.pages.iter().any(|page| !page.is_damaged);
    *known = reads.iter().filter(|(_, read)| is_whole(read)).cloned().collect();
    let mut read = reads.into_iter().map(|(_, read)| read).fold(Read::default(), Read::joined);
    let unopened =
        sources.failures.iter().map(|failure| (&failure.path, failure.cause.to_string()));
    let mended = sources.list.iter().flat_map(|source| {
        source
            .tank()
            .into_iter()
            .flat_map(|tank| &tank.warnings)
            .map(|what| (&source.path, what.clone()))
    });
    let own = unopened.chain(mended).filter(|(path, _)| sources.came_with(&the_mod.root, path));
    read.findings
        .extend(own.map(|(path, cause)| Finding::of_source(FindingKind::Damaged, path, cause)));
    read
}

pub fn too_deep(the_mod: &Scope) -> Option<Finding> {
    let depth = |&file: &FileId| {
        let path = the_mod.sources.path(file).to_ascii_lowercase();
        Some((TOPS.iter().filter_map(|top| path.find(top)).min()?, file))
    };
    let (start, file) =
        the_mod.files.iter().filter_map(depth).min().filter(|(start, _)| *start > 0)?;
    let folder = &the_mod.sources.path(file)[1..start];
    let message = format!(
        "the mod's files lie inside {folder}, where the game does not look; move what it holds up to the top"
    );
    Some(the_mod.finding(FindingKind::Misplaced, folder, file, message))
}

/// As a map names a decal. Such a file needs no naming key.
fn is_named_by_its_path(the_mod: &Scope, file: FileId) -> bool {
    let sources = the_mod.sources;
    let name = sources.stem(file).to_ascii_lowercase();
    let folder = folder_of(sources.path(file)).to_ascii_lowercase();
    let path = format!("{}/{name}", folder.trim_start_matches('/'));
    let lines = mentions::of_name(sources, the_mod.index.texts_naming(&name), &name);
    lines.iter().any(|line| line.text.to_ascii_lowercase().replace('\\', "/").contains(&path))
}

/// `needs_more` says that a naming key may be among what is not open.
pub fn misplaced(the_mod: &Scope, needs_more: bool) -> Vec<Finding> {
    let (content, sources) = (the_mod.content, the_mod.sources);
    let finding = |&file: &FileId| {
        let folder = content.misplaced(file)?;
        if is_in_a_map(sources, file) || is_named_by_its_path(the_mod, file) {
            return None;
        }
        let (name, noun) = (sources.stem(file), sources.kind(file).noun());
        let with = |kind, message| the_mod.finding(kind, name, file, message);
        // The files of one folder have one cure.
        let cause = format!("{} {folder}", folder_of(sources.path(file)));
        let is_found = |&other: &FileId| {
            content.misplaced(other).is_none()
                && (the_mod.holds(other) || the_mod.is_beneath(other))
        };
        if let Some(twin) = content.same_name_files(file).into_iter().find(is_found) {
            let taken = with(
                FindingKind::Misplaced,
                format!("the game would not find this {noun} here; it takes the copy in {folder}"),
            );
            let taken = Finding { cause, ..taken };
            return Some(if the_mod.holds(twin) { taken.into_a_doubt() } else { taken });
        }
        // A further key can only lead deeper. A mod of nothing but art does not say which game it is for.
        let lies_deeper =
            sources.path(file).to_ascii_lowercase().starts_with(&format!("{folder}/"));
        let is_named = the_mod
            .index
            .texts_naming(&name.to_ascii_lowercase())
            .iter()
            .any(|&id| sources.stem(id) != name);
        let lacks_keys = needs_more
            || !the_mod.open_kinds.contains(&AssetKind::Template)
            || (!is_named && the_mod.templates.is_empty());
        let found = if lies_deeper && lacks_keys {
            with(
                FindingKind::Unchecked,
                format!("no naming key that is open leads to this {noun}; they end at {folder}"),
            )
        } else {
            with(
                FindingKind::Misplaced,
                format!("the game would not find this {noun} here; it looks in {folder}"),
            )
        };
        Some(Finding { cause, ..found })
    };
    the_mod.files.par_iter().filter_map(finding).collect()
}
