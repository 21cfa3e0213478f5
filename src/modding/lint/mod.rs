//! What is wrong in one mod, laid over the other sources.
//!
//! People obey a lint, so whatever cannot be known from the open sources is not called a fault.
//! It is counted as unchecked, and a note says why.

mod absent;
pub mod accepted;
mod conflicts;
mod files;
mod finding;
mod fits;
mod known;
mod lineages;
mod maps;
mod memory;
mod mending;
mod near;
mod scope;
mod texts;
mod undeclared;
mod unused;
mod values;

pub use finding::{Finding, FindingKind, Lead, Mend, Severity};
pub use memory::Memory;
pub use mending::Mending;

use crate::machine::file::Prefixes;
use crate::modding::Mod;
use crate::modding::changes::{self, Changes};
use crate::sources::Progress;
use crate::units::{counted, some_of};
use anyhow::{Result, ensure};
use scope::Scope;
use serde::Serialize;
use std::collections::HashMap;
use std::time::SystemTime;

#[derive(Serialize)]
pub struct Lint {
    /// Faults, then doubts, then notes; each by kind, file and line.
    pub findings: Vec<Finding>,
    /// Why some things could not be checked.
    pub notes: Vec<String>,
    pub files: usize,
    pub templates: usize,
    /// So many findings are left out, since the mod's own file accepts them.
    pub accepted: usize,
}

impl Lint {
    /// Each cause's findings, in the order of their first.
    pub fn by_cause(&self) -> Vec<Vec<&Finding>> {
        let mut groups = Vec::<Vec<_>>::new();
        let mut places = HashMap::new();
        for finding in &self.findings {
            let key = (finding.severity, finding.kind, &finding.cause);
            let place = *places.entry(key).or_insert(groups.len());
            groups.resize(groups.len().max(place + 1), Vec::new());
            groups[place].push(finding);
        }
        groups
    }

    pub fn has_faults(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Fault)
    }

    /// With the number of causes of each kind.
    pub fn summary(&self) -> String {
        let groups = self.by_cause();
        let count = |&kind: &FindingKind| {
            (groups.iter().filter(|group| group[0].kind == kind).count(), kind.word())
        };
        let counts = FindingKind::ALL.iter().map(count).chain([(self.accepted, "accepted")]);
        let counts =
            counts.filter(|(count, _)| *count > 0).map(|(count, word)| format!("{count} {word}"));
        let is_clean = self.findings.iter().all(|finding| finding.severity == Severity::Note);
        let found =
            Vec::from_iter(is_clean.then(|| "nothing found".to_owned()).into_iter().chain(counts))
                .join(", ");
        format!(
            "{} and {}: {found}",
            counted(self.files, "file"),
            counted(self.templates, "template")
        )
    }

    /// What each text that covers another changes.
    pub fn changes(&self, the_mod: &Mod) -> Result<Vec<Changes>> {
        let content = &*the_mod.content;
        let of_finding = |finding: &Finding| {
            let Lead::Changes(file) = finding.lead else { return None };
            Some(changes::between(content, the_mod.covered_by(file)?, file))
        };
        let mut all: Vec<_> = self.findings.iter().filter_map(of_finding).collect::<Result<_>>()?;
        let means_more = |changes: &Changes| {
            let file = the_mod.sources().by_path(&changes.file)?;
            let sides = [the_mod.covered_by(file)?, file].map(|id| (the_mod.sources(), id));
            Some(!matches!(super::diff::details(sides), Ok(None)))
        };
        all.retain(|changes| !changes.hunks.is_empty() && means_more(changes) != Some(false));
        let of_art = |finding: &Finding| {
            let Lead::Place(place) = finding.lead else { return None };
            let covered =
                the_mod.covered_by(place.file).filter(|_| finding.kind == FindingKind::Covers)?;
            let details =
                super::diff::details([covered, place.file].map(|id| (the_mod.sources(), id)))
                    .ok()??;
            let line = |text| changes::Line { fate: changes::Fate::Added, line: 0, text };
            let against = the_mod.sources().source(covered).name.clone();
            Some(Changes {
                file: finding.file.clone(),
                against,
                hunks: vec![details.into_iter().map(line).collect()],
            })
        };
        all.extend(self.findings.iter().filter_map(of_art));
        Ok(all)
    }
}

/// What is said of one cause's findings.
pub fn sentence(group: &[&Finding]) -> String {
    let first = group[0];
    let names = group
        .iter()
        .map(|other| other.name.as_str())
        .filter(|name| *name != first.name && first.kind != FindingKind::Loop);
    match (some_of(names), group.len() - 1) {
        (_, 0) => first.message.clone(),
        (others, 1) if others.is_empty() => format!("{} (and at 1 more place)", first.message),
        (others, places) if others.is_empty() => {
            format!("{} (and at {places} more places)", first.message)
        }
        (others, _) => format!("{}; likewise {others}", first.message),
    }
}

/// Art whose name has one of the `menu_prefixes` is named by the game's program.
pub fn lint(the_mod: &Mod, menu_prefixes: &Prefixes, progress: &Progress) -> Result<Lint> {
    lint_again(the_mod, menu_prefixes, &mut None, progress)
}

/// As [`lint`], but quicker for the `memory` that the last one left.
pub fn lint_again(
    the_mod: &Mod,
    menu_prefixes: &Prefixes,
    memory: &mut Option<Memory>,
    progress: &Progress,
) -> Result<Lint> {
    let began = SystemTime::now();
    let mut known = memory.as_ref().map(|memory| memory.recall(the_mod)).unwrap_or_default();
    let the_mod = Scope::of(the_mod, menu_prefixes)?;
    let accepted = accepted::Accepted::of(&the_mod)?;
    let mut read = files::read_all(&the_mod, &mut known, progress);
    ensure!(!progress.is_cancelled(), "the lint was stopped");
    *memory = Some(Memory::new(&the_mod, began, known));
    read.wishes.extend(absent::of_art(&the_mod));
    let idle = unused::idle_files(&the_mod, &read.findings);
    let judged = absent::judge(&the_mod, read.wishes, &idle);
    let mut findings = read.findings;
    values::drop_the_games_repeats(&the_mod, &mut findings);
    findings.extend(undeclared::judge(&the_mod, read.undeclared, judged.needs_more));
    findings.extend(unused::judge(&the_mod, &idle, &judged));
    findings.extend(files::misplaced(&the_mod, judged.needs_more));
    findings.extend(maps::judge(&the_mod, &read.pages, &read.scripts, judged.needs_more));
    findings.extend(files::too_deep(&the_mod));
    findings.extend(lineages::find(&the_mod));
    findings.extend(fits::find(&the_mod));
    findings.extend(conflicts::find(&the_mod));
    findings.extend(judged.findings);
    findings.sort();
    findings.dedup_by(|a, b| {
        (a.kind, &a.path, a.line, &a.name, &a.message)
            == (b.kind, &b.path, b.line, &b.name, &b.message)
    });
    let before = findings.len();
    accepted.leave_out(&mut findings);
    Ok(Lint {
        accepted: before - findings.len(),
        notes: the_mod.notes(&findings, read.stray_templates),
        findings,
        files: the_mod.files.len(),
        templates: the_mod.templates.len(),
    })
}
