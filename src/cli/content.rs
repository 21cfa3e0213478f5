//! Commands on templates, names, and what refers to what.

use super::args::MachineArg;
use super::output::with_progress;
use super::{Context, Outcome, view_options};
use crate::content::equipment::Equip;
use crate::content::template::stance_words;
use crate::formats::Kind;
use crate::modding::definition::{self, Citation};
use crate::modding::{search, uses};
use crate::object::{AnimationChoice, Object};
use crate::units::Fraction;
use anyhow::Result;
use serde_json::json;

fn place(at: &Citation) -> String {
    file_and_line(&at.file, at.line.or(Some(1)))
}

fn file_and_line(file: &str, line: Option<usize>) -> String {
    line.map_or_else(|| file.into(), |line| format!("{file}:{line}"))
}

pub fn list_templates(context: &mut Context, words: &[String]) -> Result<Outcome> {
    let found = definition::list(&context.indexed_content(&[])?, &words.join(" "));
    context.out.json_or_text(&json!({ "templates": found }), |out| {
        let rows = found.iter().map(|listed| {
            let [screen_name, model] =
                [&listed.screen_name, &listed.model].map(|text| text.clone().unwrap_or_default());
            [listed.name.clone(), screen_name, model, place(&listed.at)]
        });
        out.table(["template", "screen name", "mesh", "defined at"], rows);
        out.line(format!("{} templates", found.len()));
    })
}

pub fn show_template(
    context: &mut Context,
    name: &str,
    equip: &Equip,
    all: bool,
) -> Result<Outcome> {
    let found = definition::define(&context.indexed_content(&[])?, name, equip)?;
    context.problems.include(&found.problems);
    let found = if all {
        definition::Definition { values: found.all_values.clone(), ..found }
    } else {
        found
    };
    context.out.json_or_text(&found, |out| {
        let screen_name = found.screen_name.as_ref().map(|words| format!(" ({words})"));
        out.line(format!("{}{}", found.name, screen_name.unwrap_or_default()));
        let lineage = found.lineage.iter().zip(&found.defined);
        let cut_off = found.unfollowed.iter().map(|parent| {
            [parent.value.clone(), if parent.missing { "missing" } else { "a loop" }.into()]
        });
        out.table(
            ["lineage", "defined at"],
            lineage.map(|(name, at)| [name.clone(), place(at)]).chain(cut_off),
        );
        out.line("");
        let rows = found.values.iter().map(|entry| {
            let line = entry.at.line.unwrap_or(1).to_string();
            let state = if entry.missing { "missing" } else { "" };
            [entry.what.clone(), entry.value.clone(), entry.from.clone(), line, state.into()]
        });
        out.table(["", "value", "given by", ">line", ""], rows);
        if !found.outfit.held.is_empty() {
            out.line(format!(
                "stance {}: {}",
                found.outfit.stance,
                stance_words(found.outfit.stance)
            ));
        }
    })
}

pub fn trace_template(
    context: &mut Context,
    name: &str,
    equip: &Equip,
    clip: Option<String>,
    fraction: Fraction,
) -> Result<Outcome> {
    context.need_sources();
    let content = context.indexed_content(&Vec::from_iter(clip.as_deref()))?;
    let animation = match clip {
        Some(clip) => {
            AnimationChoice::Clip(view_options::address(&content, Kind::Clip, &clip, None)?)
        }
        None => AnimationChoice::Rest,
    };
    let object = Object::of_template(&content, name, equip, &animation)?;
    context.problems.include(&object.problems);
    let boxes = object.held_boxes(fraction);
    let clip = object.clip.as_ref().map(|clip| &clip.name);
    let json = json!({ "name": object.name, "clip": clip, "fraction": fraction, "boxes": boxes });
    context.out.json_or_text(&json, |out| {
        if boxes.is_empty() {
            return out.line(format!("{} holds nothing that can be shown", object.name));
        }
        let rows = boxes.iter().map(|(slot, bounds)| {
            let [x, y, z] = super::assets::spans(*bounds);
            [slot.to_string(), x, y, z]
        });
        out.table(["slot", ">X", ">Y", ">Z"], rows);
    })
}

pub fn locate(context: &mut Context, name: &str) -> Result<Outcome> {
    let content = context.content(&[])?;
    let found = definition::locate(&content, name);
    context.out.json_or_text(&found, |out| {
        out.line(match &found.folder {
            Some(folder) => format!("the game looks for {} in {folder}", found.name),
            None => format!("the naming key gives no folder for {}", found.name),
        });
        if found.files.is_empty() {
            return out.line("no source has a file of that name");
        }
        let rows = found.files.iter().enumerate().map(|(rank, file)| {
            let role = if rank == 0 { "taken" } else { "covered" };
            let note = if file.misplaced { "the game would not find it here" } else { "" };
            [role.into(), file.source.clone(), file.path.clone(), note.into()]
        });
        out.table(["", "source", "path", ""], rows);
    })
}

pub fn uses(context: &mut Context, name: &str, machine: &MachineArg) -> Result<Outcome> {
    let found = uses::uses(&context.open_with(machine.machine.as_deref(), &[])?, name)?;
    context.out.json_or_text(&found, |out| {
        let nouns = &found.sorts;
        let what = if nouns.is_empty() { "in no source".into() } else { nouns.join(", ") };
        out.line(format!("{} ({what}): {} use(s)", found.name, found.uses.len()));
        if let Some(caveat) = found.caveat() {
            out.line(caveat);
        }
        if !found.uses.is_empty() {
            let rows = found.uses.iter().map(|usage| {
                let inherited = usage
                    .inherited_from
                    .as_ref()
                    .map_or(String::new(), |giver| format!(", from {giver}"));
                [
                    usage.by.clone(),
                    format!("{}{inherited}", usage.role),
                    file_and_line(&usage.file, usage.line),
                ]
            });
            out.table(["used by", "as", "at"], rows);
        }
        if !found.refers_to.is_empty() {
            out.line("");
            let rows = found.refers_to.iter().map(|used| {
                [
                    used.name.clone(),
                    used.role.clone(),
                    if used.missing { "missing" } else { "" }.into(),
                ]
            });
            out.table(["it uses", "as", ""], rows);
        }
    })
}

pub fn search(context: &mut Context, text: &str) -> Result<Outcome> {
    let content = context.content(&[])?;
    let found = with_progress("searching", |progress| search::search(&content, text, progress))?;
    context.out.json_or_text(&found, |out| {
        for hit in &found.hits {
            out.line(format!("{}: {}", place(&hit.at), hit.text));
        }
        let more = if found.cut_short { "; there are more" } else { "" };
        out.line(format!(
            "{} line(s), in a search of {} files{more}",
            found.hits.len(),
            found.files_searched
        ));
    })
}
