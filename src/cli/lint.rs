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
        entries.extend(found.findings.iter().filter(about).map(Entry::of));
        ensure!(entries.len() > before, "no finding is about {name}; --json gives each one's name");
    }
    say(&format!("wrote {}", accepted::add(path, &entries)?.display()));
    Ok(())
}

fn print_changes(out: &mut Output, Changes { file, against, hunks }: &Changes) {
    out.line(format!("{file}: {} change(s) against {against}", hunks.len()));
    for hunk in hunks {
        out.line(format!("@@ line {}", hunk[0].line));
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
    let json = json!({
        "findings": findings, "notes": found.notes, "files": found.files, "templates": found.templates,
        "accepted": found.accepted, "unchecked": unchecked, "changes": changes,
    });
    context.out.json_or_text(&json, |out| {
        for group in found.by_cause().iter().filter(|group| is_listed(group[0])) {
            let Finding { path, line, severity, kind, .. } = group[0];
            let line = line.map_or(String::new(), |line| format!(":{line}"));
            let level = match severity {
                Severity::Fault => "error",
                Severity::Doubt => "warning",
                Severity::Note => "note",
            };
            out.line(format!("{path}{line}: {level}: {} [{}]", lint::sentence(group), kind.word()));
        }
        changes.iter().for_each(|changes| print_changes(out, changes));
        found.notes.iter().for_each(|note| out.line(note));
        out.line(summary);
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
