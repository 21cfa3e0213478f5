//! Commands on whole tanks and folders.

use super::args::PackArgs;
use super::output::{say, with_progress};
use super::{Context, Outcome};
use crate::demo;
use crate::modding::packing::{self, LeftOut, Plan};
use crate::modding::{Mod, Release};
use crate::opening;
use crate::sources::check::{self, Status};
use crate::sources::{Sources, extract, file_name};
use anyhow::{Context as _, Result, ensure};
use serde_json::json;
use std::path::Path;

pub fn demo(context: &mut Context, folder: &Path) -> Result<Outcome> {
    let mut files = demo::write(folder)?;
    match opening::write_demo_reference(folder)? {
        Some(path) => files.push(path),
        None => context
            .problems
            .warn(format!("{} has another reference.png, which was kept", folder.display())),
    }
    let files: Vec<_> = files.iter().map(|path| path.to_string_lossy()).collect();
    context.out.json_or_text(&json!({ "files": files }), |out| {
        for file in &files {
            out.line(format!("wrote {file}"));
        }
    })
}

fn open_tank(path: &Path) -> Result<Sources> {
    let sources = Sources::of_tank(path)?;
    for warning in
        sources.list.iter().filter_map(|source| source.tank()).flat_map(|tank| &tank.warnings)
    {
        say(&format!("warning: {}: {warning}", path.display()));
    }
    Ok(sources)
}

pub fn list(context: &mut Context, path: &Path) -> Result<Outcome> {
    let sources = open_tank(path)?;
    let tank = sources.list[0].tank().context("not a tank")?;
    let files = || sources.files().map(|id| sources.storage(id)).zip(&tank.entries);
    let describe = |(storage, e): (_, &crate::formats::tank::Entry)| json!({ "path": e.path, "size": e.size, "stored_size": e.stored_size, "storage": storage, "crc32": format!("{:08x}", e.crc) });
    let described: Vec<_> = files().filter(|_| context.out.json).map(describe).collect();
    context.out.json_or_text(
        &json!({ "header": tank.header, "warnings": tank.warnings, "files": described }),
        |out| {
            let h = &tank.header;
            out.line(format!(
                "{} {}, priority {:#06x}, made by {}, built {}",
                h.product, h.version, h.priority, h.creator, h.built
            ));
            for text in
                [&h.title, &h.author, &h.copyright].into_iter().filter(|text| !text.is_empty())
            {
                out.line(text);
            }
            let rows = files().map(|(storage, e)| {
                [e.size.to_string(), e.stored_size.to_string(), storage.into(), e.path.clone()]
            });
            out.table([">size", ">stored", "storage", "path"], rows);
            out.line(format!(
                "{} files, {} bytes",
                tank.entries.len(),
                tank.entries.iter().map(|e| u64::from(e.size)).sum::<u64>()
            ));
        },
    )
}

pub fn extract(
    context: &mut Context,
    path: &Path,
    to: &Path,
    globs: &[String],
    force: bool,
) -> Result<Outcome> {
    let sources = open_tank(path)?;
    let mut patterns = globset::GlobSet::builder();
    for glob in globs.iter().map(|glob| glob.replace('\\', "/").trim_matches('/').to_owned()) {
        // A folder's name means all that is in it.
        for pattern in [format!("{glob}/**"), glob] {
            patterns.add(globset::GlobBuilder::new(&pattern).case_insensitive(true).build()?);
        }
    }
    let patterns = patterns.build()?;
    let matches = |path: &str| {
        globs.is_empty() || patterns.is_match(&path[1..]) || patterns.is_match(file_name(path))
    };
    let files: Vec<_> = sources
        .files()
        .filter(|&id| !sources.is_invalid(id) && matches(sources.path(id)))
        .collect();
    ensure!(
        globs.is_empty() || !files.is_empty(),
        "{}: no file matches {}",
        path.display(),
        globs.join(" or ")
    );
    let report = with_progress("extracting", |progress| {
        extract::extract(&sources, &files, to, force, progress)
    })?;
    for complaint in &report.damaged {
        say(&format!("warning: {complaint}"));
    }
    if let Some(first) = report.kept.first() {
        say(&format!(
            "warning: {} files already exist and were kept, such as {first}; --force replaces them",
            report.kept.len()
        ));
    }
    context.out.json_or_text(&report, |out| {
        out.line(format!(
            "wrote {} files, {} bytes, into {}",
            report.written,
            report.bytes,
            to.display()
        ))
    })?;
    Outcome::found_if(!report.damaged.is_empty() || !report.kept.is_empty())
}

pub fn pack(context: &mut Context, args: &PackArgs) -> Result<Outcome> {
    let PackArgs { folder, output: to, .. } = args;
    let choose = |release: &mut Release| {
        let Release { title, author, copyright, .. } = release;
        for (text, new) in
            [(title, &args.title), (author, &args.author), (copyright, &args.copyright)]
        {
            new.iter().for_each(|new| text.clone_from(new));
        }
        for pattern in &args.exclude {
            if !release.exclude.contains(pattern) {
                release.exclude.push(pattern.clone());
            }
        }
        release.split = (release.split || args.split) && !args.no_split;
    };
    let takes_all = args.all || packing::is_a_saved_game(folder, to);
    let plan = Plan::new(Mod::alone(folder, choose, &Default::default())?, takes_all)?;
    for (tank, _) in plan.tanks(to) {
        ensure!(args.force || !tank.exists(), "{} exists; --force replaces it", tank.display());
    }
    let packed = with_progress("packing", |progress| plan.pack(to, args.priority, progress))?;
    if let Err(error) = plan.remember() {
        context.problems.warn(format!("your choices are not remembered: {error:#}"));
    }
    for LeftOut { path, cause, .. } in plan.left_out.iter().filter(|file| file.is_a_surprise) {
        context.problems.warn(format!("left out {path}: {cause}"));
    }
    context.out.json_or_text(&packed, |out| {
        out.line(packed.sentence());
        if args.list {
            out.table(
                ["left out", "why"],
                plan.left_out.iter().map(|file| [file.path.clone(), file.cause.clone()]),
            );
        } else if !plan.left_out.is_empty() {
            out.line("--list names what is left out.");
        }
    })
}

pub fn check(context: &mut Context, path: &Path) -> Result<Outcome> {
    path.metadata().with_context(|| path.display().to_string())?;
    let opening = crate::sources::Opening { paths: vec![path.into()], ..Default::default() };
    let rows = with_progress("checking", |progress| {
        check::check(&Sources::open(&opening, None, progress), progress)
    })?;
    context.out.json_or_text(&json!({ "files": rows }), |out| {
        let noted = |row: &check::Checked| {
            [
                row.status.name().into(),
                row.source.clone(),
                row.path.clone(),
                row.messages.join("; "),
            ]
        };
        // The summary speaks for all the Git LFS pointers but the first.
        let (pointers, mut listed): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.is_pointer);
        listed.extend(pointers.first());
        // Faults go last, where they are still on the screen.
        listed.sort_by_key(|row| std::cmp::Reverse(row.status.min(Status::Ok)));
        out.table(["status", "source", "file", "notes"], listed.into_iter().map(noted));
        out.line(check::summary(&rows));
    })?;
    Outcome::found_if(rows.iter().any(|row| row.damaged))
}
