//! Commands for those who build the menu in another engine.

use super::args::{ConformArgs, ViewArgs};
use crate::porting::conform::{self, Status, Tolerance};
use std::path::Path;

use anyhow::Result;

use super::Outcome;
use super::context::Context;
use super::output::with_progress;
use crate::porting::bundle;

pub fn bundle(context: &mut Context, args: &ViewArgs, to: &Path) -> Result<Outcome> {
    let (builder, file) = context.view(args)?;
    let done =
        with_progress("exporting", |progress| bundle::export(&builder, &file.view, to, progress))?;
    context.problems.include(&done.problems);
    context.out.json_or_text(&done, |out| {
        out.line(format!(
            "wrote {}: {} screens, {} transitions, {} stills",
            to.display(),
            done.screens,
            done.transitions,
            done.stills
        ));
        out.line(done.notice);
    })
}

pub fn conform(context: &mut Context, args: ConformArgs) -> Result<Outcome> {
    let ConformArgs { bundle, pictures, output, levels, reach, patch, stray, edges } = args;
    let tolerance = Tolerance { levels, reach, patch, stray, edges };
    let found = with_progress("comparing", |progress| {
        conform::conform(&bundle, &pictures, tolerance, progress)
    })?;
    if let Some(path) = &output {
        found.write_report(path)?;
    }
    context.out.json_or_text(&found, |out| {
        if !found.passes() {
            let others = found.stills.iter().filter(|still| still.status != Status::Pass);
            out.table(
                ["still", "status", ""],
                others.map(|still| [still.file.clone(), still.status.word().into(), still.words()]),
            );
        }
        for remark in found.remarks() {
            out.line(remark);
        }
        out.line(found.summary());
    })?;
    Outcome::found_if(!found.passes())
}
