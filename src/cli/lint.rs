//! The `lint` command, whose lines are as editors and CI expect a compiler's.

use super::args::LintArgs;
use super::output::{Output, say, with_progress};
use super::{Context, Outcome};
use crate::modding::changes::Changes;
use crate::modding::lint::accepted::{self, Entry};
use crate::modding::lint::{self, Finding, FindingKind, Lint, Severity};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::Path;

fn is_asked_for(finding: &Finding, kinds: &[FindingKind]) -> bool {
    kinds.is_empty() || kinds.contains(&finding.kind)
}

fn accept(found: &Lint, path: &Path, options: &LintArgs) -> Result<()> {
    let mut entries = Vec::new();
    for name in &options.accept {
        let about = |finding: &&Finding| {
            finding.name.eq_ignore_ascii_case(name)
                && is_asked_for(finding, &options.kind)
                && finding.kind != FindingKind::Covers
        };
        let before = entries.len();
        // Whoever accepts that a file is unused has not accepted that it is damaged.
        let listed = found.findings.iter().filter(about).filter(|it| it.severity != Severity::Note);
        let mildest = listed.map(|finding| (finding.severity, finding.kind)).max();
        let is_meant = |it: &&Finding| {
            !options.kind.is_empty() || mildest.is_none_or(|(_, kind)| kind == it.kind)
        };
        entries.extend(found.findings.iter().filter(about).filter(is_meant).map(Entry::of));
        ensure!(entries.len() > before, "no finding is about {name}; --json gives each one's name");
    }
    say(&format!("wrote {}", accepted::add(path, &entries)?.display()));
    Ok(())
}

fn print_changes(out: &mut Output, Changes { file, against, hunks }: &Changes) {
    out.line(format!("{file}: {} against {against}", crate::units::counted(hunks.len(), "change")));
    for hunk in hunks {
        hunk.first()
            .filter(|it| it.line > 0)
            .into_iter()
            .for_each(|it| out.line(format!("@@ line {}", it.line)));
        hunk.iter().for_each(|line| out.line(format!("{}{}", line.fate.sign(), line.text)));
    }
}

pub fn lint(context: &mut Context, path: &Path, options: &LintArgs) -> Result<Outcome> {
    let the_mod = crate::modding::Mod::at(&context.open_over(path)?.into(), path)?;
    let prefixes = crate::machine::file::MachineFile::load(None)?.prefixes;
    let run = || with_progress("linting", |progress| lint::lint(&the_mod, &prefixes, progress));
    let mut found = run()?;
    if !options.accept.is_empty() {
        accept(&found, path, options)?;
        found = run()?;
    }
    let mendings: Vec<_> = found
        .findings
        .iter()
        .filter(|it| is_asked_for(it, &options.kind))
        .filter_map(|it| lint::Mending::of(&the_mod, it))
        .collect();
    if options.mend && !mendings.is_empty() {
        // A line's second mend is made on the next run, when it has been judged again.
        let mut done = std::collections::HashSet::new();
        for mending in mendings.iter().filter(|it| done.insert((&it.path, it.line))) {
            let backup = mending.carry_out()?;
            let lint::Mending { path, line, before, after, .. } = mending;
            say(&format!("mended {}:{line}, and kept {}", path.display(), backup.display()));
            say(&format!("- {before}"));
            say(&format!("+ {after}"));
        }
        return lint(
            context,
            path,
            &LintArgs { mend: false, accept: Vec::new(), kind: options.kind.clone(), ..*options },
        );
    }
    let changes = if options.diff { found.changes(&the_mod)? } else { Vec::new() };
    let summary = found.summary();
    found.findings.retain(|finding| is_asked_for(finding, &options.kind));
    let is_listed =
        |finding: &Finding| finding.severity != Severity::Note || !options.kind.is_empty();
    // Scripts take every finding but `covers` for something to mend.
    let (unchecked, findings): (Vec<_>, Vec<_>) = found
        .findings
        .iter()
        .partition(|finding| finding.kind == FindingKind::Unchecked && !is_listed(finding));
    let with_level = |finding: &&Finding| {
        let mut table = json!(finding);
        table["level"] = finding.severity.level().into();
        table
    };
    let [findings, unchecked] =
        [findings, unchecked].map(|list| Vec::from_iter(list.iter().map(with_level)));
    let json = json!({
        "mends": mendings, "findings": findings, "notes": found.notes, "files": found.files, "templates": found.templates,
        "accepted": found.accepted, "unchecked": unchecked, "changes": changes,
    });
    context.out.json_or_text(&json, |out| {
        for group in found.by_cause().iter().filter(|group| is_listed(group[0])) {
            let mut print = |Finding { path, line, severity, kind, .. }: &Finding, words: &str| {
                let line = line.map_or(String::new(), |line| format!(":{line}"));
                out.line(format!("{path}{line}: {}: {words} [{}]", severity.level(), kind.word()));
            };
            if options.unfold {
                group.iter().copied().chain(&group[0].details).for_each(|it| print(it, &it.message));
            } else {
                print(group[0], &lint::sentence(group));
            }
        }
        changes.iter().for_each(|changes| print_changes(out, changes));
        found.notes.iter().for_each(|note| out.line(note));
        out.line(summary);
        if !mendings.is_empty() {
            out.line(format!("--mend puts {} of these right.", mendings.len()));
        }
        let counts = |kind| found.findings.iter().any(|finding| finding.kind == kind && !is_listed(finding));
        if counts(FindingKind::Unchecked) {
            out.line("--kind unchecked lists what could not be judged.");
        }
        if counts(FindingKind::Covers) && !options.diff {
            out.line("--kind covers lists the game's files that it replaces, and --diff what it changes in them.");
        }
    })?;
    Outcome::found_if(found.has_faults())
}
