//! Every clip of the machine: its length, whether it moves, and which rows use it.

use crate::machine::{Machine, RowId};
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

/// Shortest first, so that clips of one length stand together.
pub fn catalogue(machine: &Machine) -> Vec<Entry> {
    let mut entries = Vec::new();
    for part in &machine.parts {
        let uses = machine.clip_uses(part);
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
                    .map(|(row, _)| row.as_ref().map_or("every row".into(), RowId::to_string))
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
