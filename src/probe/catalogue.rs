//! Every clip of the machine: its length, whether it moves, and which rows use it.

use crate::machine::file::Pass;
use crate::machine::{Machine, Part};
use crate::rig::motion;
use crate::units::Secs;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub name: String,
    pub part: String,
    pub seconds: Secs,
    pub still: bool,
    /// Its place in the template, if it has one.
    pub slot: Option<usize>,
    /// Screens and transitions.
    pub used_by: Vec<String>,
    pub source: String,
}

/// Each row that names a clip of the part, with the clip's full name.
pub(super) fn clip_uses(machine: &Machine, part: &Part) -> Vec<(String, String)> {
    let clip_of = |pass: &Pass| {
        pass.clip().filter(|_| pass.part == part.spec.name).map(|clip| part.clip_name(clip))
    };
    let base = machine
        .file
        .base
        .iter()
        .filter_map(|pass| clip_of(pass.get_ref()))
        .map(|clip| ("every row".to_owned(), clip));
    let rows = machine
        .file
        .rows()
        .flat_map(|row| row.all_passes().filter_map(clip_of).map(|clip| (row.id(), clip)));
    let mut uses: Vec<_> = base.chain(rows).collect();
    uses.dedup();
    uses
}

/// Shortest first, so that clips of one length stand together.
pub fn catalogue(machine: &Machine) -> Vec<Entry> {
    let mut entries = Vec::new();
    for part in &machine.parts {
        let uses = clip_uses(machine, part);
        entries.extend(machine.clips(part).into_iter().map(|clip| {
            Entry {
                name: clip.name.to_string(),
                part: part.spec.name.clone(),
                seconds: clip.length,
                still: motion::is_still(&clip),
                slot: part.roster.iter().position(|name| name.eq_ignore_ascii_case(&clip.name)),
                used_by: uses
                    .iter()
                    .filter(|(_, name)| name.eq_ignore_ascii_case(&clip.name))
                    .map(|(row, _)| row.clone())
                    .collect(),
                source: machine.content.sources().source(clip.id).name.clone(),
            }
        }));
    }
    entries.sort_by_key(|entry| (entry.seconds.0 * 1000.0).round() as u32);
    entries
}

pub fn by_length(entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    entries.chunk_by(|a, b| (a.seconds.0 - b.seconds.0).abs() < 0.001)
}
