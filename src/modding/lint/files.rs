//! What is wrong with the mod's files themselves: unused, misplaced, damaged, or covering the game's.

use crate::sources::check::{self, Faults};
use crate::sources::{Cause, FileId, Place};
use std::collections::HashSet;

use rayon::prelude::*;

use super::scope::Mod;
use super::{Fault, Finding};
use crate::content::mentions;
use crate::content::references::AssetKind;
use crate::formats::Kind;
use crate::formats::asp::Mesh;

/// The game puts these names together, or takes them from terrain, so no text need spell them.
const COMPOSED_TEXTURES: [&str; 5] = ["b_t_", "b_c_pos_", "b_a_hlmt_", "b_a_boot_", "b_a_gntl_"];
const WORN_MESHES: [&str; 4] = ["_pos_", "_hlmt_", "_boot_", "_gntl_"];

/// The game's file that one of the mod's takes the place of.
fn covered_by(the_mod: &Mod, file: FileId) -> Option<FileId> {
    the_mod
        .content
        .same_name_files(file)
        .into_iter()
        .skip_while(|&namesake| namesake != file)
        .find(|&namesake| the_mod.is_stock(namesake))
}

/// What the mod's templates and meshes come to, and the game's templates' clips.
fn names_in_use(the_mod: &Mod) -> HashSet<String> {
    let content = the_mod.content;
    let sources = the_mod.content.sources();
    let mut names: HashSet<_> = the_mod
        .templates
        .iter()
        .flat_map(|(_, references)| references)
        .map(|reference| reference.name.clone())
        .collect();
    let meshes = the_mod
        .files
        .par_iter()
        .filter(|&&id| sources.kind(id).is_model())
        .filter_map(|&id| content.library.load::<Mesh>(id).ok());
    let textures = meshes
        .flat_map_iter(|mesh| content.references_of_mesh(&mesh))
        .filter_map(|reference| content.file(Kind::Texture, &reference.name));
    names.par_extend(textures.map(|id| sources.stem(id).to_ascii_lowercase()));
    names
}

pub fn unused(the_mod: &Mod) -> Vec<Finding> {
    let content = the_mod.content;
    let sources = the_mod.content.sources();
    let in_use = names_in_use(the_mod);
    let wearers =
        the_mod.templates.iter().filter_map(|(template, _)| template.value("body:armor_version"));
    let bodies: HashSet<_> =
        wearers.map(|version| format!("m_c_{}", version.text.to_ascii_lowercase())).collect();
    let is_composed = |name: &str| {
        let is_worn = WORN_MESHES
            .iter()
            .filter_map(|piece| name.split_once(piece))
            .any(|(body, _)| bodies.contains(body));
        is_worn
            || COMPOSED_TEXTURES.iter().any(|start| name.starts_with(start))
            || the_mod.menu_prefixes.strip(name) != name
    };
    let idle = |&id: &FileId| {
        // Maps place terrain nodes, and may not be open.
        let asset_kind = AssetKind::of(sources.kind(id))
            .filter(|&asset_kind| asset_kind != AssetKind::File(Kind::Node))?;
        let name = sources.stem(id).to_ascii_lowercase();
        let is_idle =
            !in_use.contains(&name) && !the_mod.stock_clips.contains(&name) && !is_composed(&name);
        (is_idle
            && content.locate(sources.kind(id), &name) == Some(id)
            && covered_by(the_mod, id).is_none())
        .then_some((id, asset_kind, name))
    };
    let suspects: Vec<_> = the_mod.files.par_iter().filter_map(idle).collect();
    let names = suspects.iter().map(|(.., name)| name.clone()).collect();
    let own_texts = the_mod.files.iter().copied().filter(|&id| sources.kind(id).is_text());
    let mentioned = mentions::among(
        sources,
        &own_texts.chain(the_mod.stock_texts.iter().copied()).collect::<Vec<_>>(),
        &names,
    );
    let finding = |(id, asset_kind, name): (FileId, AssetKind, String)| {
        Finding::new(
            content,
            Fault::Unused,
            &name,
            id.into(),
            format!("nothing that is open refers to the {} {name}", asset_kind.noun()),
        )
    };
    suspects
        .into_iter()
        .filter(|(.., name)| !mentioned.contains(name.as_str()))
        .map(finding)
        .collect()
}

fn of_file(the_mod: &Mod, file: FileId) -> Vec<Finding> {
    let content = the_mod.content;
    let sources = the_mod.content.sources();
    let mut found = Vec::new();
    let name = sources.stem(file);
    let kind = sources.kind(file);
    let mut add = |fault, line, message| {
        found.push(Finding::new(content, fault, name, Place { file, line }, message))
    };
    let Faults { checksum, error, mended } = check::validate(sources, file);
    // The game does not read a picture or a stray file, so one that was never fetched does no harm.
    let error = error.filter(|cause| kind.is_content() || *cause != Cause::LfsPointer);
    if let Some(cause) = error.map(|cause| cause.to_string()).or(checksum) {
        add(Fault::Damaged, None, cause);
    }
    for (line, what) in mended.into_iter().filter(|_| kind.is_text()) {
        add(Fault::Syntax, line, what);
    }
    if let Some(folder) = content.misplaced(file) {
        let has_a_twin = content
            .same_name_files(file)
            .into_iter()
            .any(|namesake| content.misplaced(namesake).is_none());
        let fate = if has_a_twin { "it takes the copy in" } else { "it looks in" };
        add(
            Fault::Misplaced,
            None,
            format!("the game would not find this {} here; {fate} {folder}", kind.noun()),
        );
    }
    if kind == Kind::Picture
        && (name.to_ascii_lowercase().starts_with("b_") || content.has(AssetKind::TEXTURE, name))
    {
        add(
            Fault::Ignored,
            None,
            "the game does not read this format; `siegescope raw import` makes a RAW of it".into(),
        );
    }
    if let Some(covered) = covered_by(the_mod, file) {
        add(
            Fault::Covers,
            None,
            format!(
                "it takes the place of the {} in {}",
                kind.noun(),
                sources.source(covered).name
            ),
        );
    }
    found
}

pub fn others(the_mod: &Mod) -> Vec<Finding> {
    let mut found: Vec<_> =
        the_mod.files.par_iter().flat_map_iter(|&file| of_file(the_mod, file)).collect();
    for (name, [taken, passed_over]) in the_mod
        .content
        .templates
        .twice_defined()
        .iter()
        .filter(|(_, places)| places.iter().any(|place| the_mod.holds(place.file)))
    {
        let (place, other) =
            if the_mod.holds(taken.file) { (taken, passed_over) } else { (passed_over, taken) };
        let message = format!(
            "the template {name} is also defined in {}, line {}",
            the_mod.content.sources().describe(other.file),
            other.line.unwrap_or(1)
        );
        found.push(Finding::new(the_mod.content, Fault::Covers, name, *place, message));
    }
    // Two faults in one file are two findings.
    for finding in &mut found {
        finding.cause = format!("{}:{:?}", finding.file, finding.line);
    }
    found
}
