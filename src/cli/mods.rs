//! Commands that compare versions of a mod, or write into one.

use super::args::{DiffArgs, ImportArgs, NewTemplateArgs, PrsEditArgs};
use super::output::with_progress;
use super::{Context, Outcome};
use crate::formats::prs::{Clip, Note};
use crate::machine::file::MachineFile;
use crate::modding::diff::{Diff, Version};
use crate::modding::writing::{ClipEdit, Writing};
use crate::modding::{Mod, name_of, painting};
use crate::sources::installs;
use crate::units::{Fraction, Secs};
use crate::{disk, importing, opening};
use anyhow::{Context as _, Result, ensure};
use std::path::Path;
use std::sync::Arc;

pub fn diff(
    context: &mut Context,
    DiffArgs { old, new, output, all }: &DiffArgs,
) -> Result<Outcome> {
    let beneath = context.beneath(![old, new].iter().any(|path| installs::is_install(path)));
    let version = |path: &Path| {
        path.metadata().with_context(|| path.display().to_string())?;
        let mut opening = beneath.clone();
        opening.paths.push(path.into());
        let content = opening::open_content(&opening, &Default::default())?;
        if let Some(failure) = content.sources().failures.iter().find(|it| it.path == path) {
            return Err(failure.problem().into());
        }
        let problems = content.sources().problems();
        let the_mod = Mod::at(&content.into(), path)?;
        the_mod.refuse_two_tops()?;
        anyhow::Ok((Version::of(&the_mod), problems))
    };
    let (before, after) = rayon::join(|| version(old), || version(new));
    let sides = [before?, after?];
    sides.iter().for_each(|(_, problems)| context.problems.include(problems));
    let machine = Arc::new(MachineFile::load(None)?);
    let found = with_progress("comparing", |progress| {
        Diff::between([&sides[0].0, &sides[1].0], &machine, progress)
    });
    if let Some(path) = output {
        let names = [old, new].map(|path| name_of(&disk::absolute(path)));
        disk::outputs::write_as(path, "md", found.markdown([&names[0], &names[1]]).as_bytes())?;
    }
    context.out.json_or_text(&found, |out| {
        for file in &found.files {
            out.line(format!("{} {}: {}", file.change.word(), file.path, file.summary));
            file.details.iter().filter(|_| *all).for_each(|line| out.line(format!("    {line}")));
        }
        for (template, lines) in found.template_lines() {
            out.line(format!("{} template {}", template.change.word(), template.name));
            lines.iter().for_each(|line| out.line(format!("    {line}")));
        }
        if !found.menu.is_empty() {
            out.line(format!("The menu looks different in {}.", found.menu.join(", ")));
        }
        out.line(found.sentence());
    })?;
    Outcome::found_if(!found.files.is_empty())
}

fn the_mod(context: &mut Context, folder: &Path, assets: &[&str]) -> Result<Mod> {
    ensure!(painting::is_a_folder(folder), "{} is no folder", folder.display());
    Mod::over(&context.indexed_content(assets)?.into(), folder)
}

fn tell(context: &mut Context, writing: &Writing, value: serde_json::Value) -> Result<Outcome> {
    context.out.json_or_text(&value, |out| {
        writing
            .to_write()
            .for_each(|planned| out.line(format!("wrote {}", planned.file.display())));
        writing.remarks.iter().chain(&writing.breaks).for_each(|remark| out.line(remark));
        match writing.files.len() - writing.to_write().count() {
            0 => {}
            count => out.line(format!(
                "{} unchanged, and not written",
                crate::units::counted(count, "file")
            )),
        }
    })
}

pub fn import(context: &mut Context, args: &ImportArgs) -> Result<Outcome> {
    let the_mod = the_mod(context, &args.output, &[])?;
    let import =
        importing::read(&the_mod.content, &args.file, &args.name.iter().cloned().collect())?;
    let writing = Writing::of_import(&the_mod, import)?;
    ensure!(
        args.force || writing.breaks.is_empty(),
        "{}: its other clips would break, since {}; --force writes it all the same",
        args.file.display(),
        crate::modding::diff::summary(&writing.breaks)
    );
    writing.carry_out()?;
    tell(context, &writing, serde_json::json!(writing))
}

pub fn edit_clip(
    context: &mut Context,
    PrsEditArgs { clip, output, note, length }: &PrsEditArgs,
) -> Result<Outcome> {
    ensure!(!note.is_empty() || length.is_some(), "say what is to change, with --note or --length");
    let the_mod =
        painting::is_a_folder(output).then(|| the_mod(context, output, &[clip])).transpose()?;
    let content = the_mod
        .as_ref()
        .map_or_else(|| context.content(&[clip]).map(Arc::new), |it| Ok(it.content.clone()))?;
    let clip = context.load::<Clip>(&content, clip, None)?;
    let mut edit = ClipEdit { notes: clip.notes.clone(), length: length.map_or(clip.length, Secs) };
    for (token, _) in note.iter().filter(|(_, at)| at.is_none()) {
        ensure!(
            edit.notes.iter().any(|old| old.token == *token),
            "{} has no note {}",
            clip.name,
            token.escape_ascii()
        );
    }
    edit.notes.retain(|old| note.iter().all(|(token, _)| *token != old.token));
    edit.notes.extend(
        note.iter().filter_map(|&(token, at)| Some(Note { at: Fraction::new(at?), token })),
    );
    edit.notes.sort_by(|a, b| a.at.get().total_cmp(&b.at.get()));
    let writing = Writing::of_clip(
        &content.sources().read(clip.id)?,
        &clip.name,
        &edit,
        the_mod.as_ref().ok_or(output.clone()),
    )?;
    writing.carry_out()?;
    let notes = crate::inspect::tables::notes(&edit.notes);
    let value = serde_json::json!({ "file": writing.files[0].file, "notes": notes, "length": edit.length, "remarks": writing.remarks });
    tell(context, &writing, value)
}

pub fn new_template(
    context: &mut Context,
    NewTemplateArgs { name, from, output, equip }: &NewTemplateArgs,
) -> Result<Outcome> {
    let writing = Writing::of_variant(&the_mod(context, output, &[])?, name, from, &equip.slots())?;
    writing.carry_out()?;
    tell(context, &writing, serde_json::json!(writing))
}
