//! Commands on templates and the naming key.

use super::{Context, Outcome};
use crate::probe::definition::{self, Citation};
use anyhow::Result;
use serde_json::json;

fn place(at: &Citation) -> String {
    format!("{}:{}", at.file, at.line.unwrap_or(1))
}

pub fn list_templates(c: &mut Context, words: &[String]) -> Result<Outcome> {
    let found = definition::list(&c.indexed_content(&[])?, &words.join(" "));
    c.out.either(&json!({ "templates": found }), |out| {
        let rows = found.iter().map(|listed| {
            let [screen_name, model] =
                [&listed.screen_name, &listed.model].map(|text| text.clone().unwrap_or_default());
            [listed.name.clone(), screen_name, model, place(&listed.at)]
        });
        out.table(["template", "screen name", "mesh", "defined at"], rows);
        out.line(format!("{} templates", found.len()));
    })
}

pub fn show_template(c: &mut Context, name: &str, all: bool) -> Result<Outcome> {
    let found = definition::define(&c.indexed_content(&[])?, name)?;
    c.problems.include(&found.problems);
    let found = if all {
        definition::Definition { values: found.all_values.clone(), ..found }
    } else {
        found
    };
    c.out.either(&found, |out| {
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
    })
}

pub fn locate(c: &mut Context, name: &str) -> Result<Outcome> {
    let content = c.content(&[])?;
    let found = definition::locate(&content, name);
    c.out.either(&found, |out| {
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
