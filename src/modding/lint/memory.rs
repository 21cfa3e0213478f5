//! What one lint leaves for the next. A map is most of its mod, and people save one file at a time.

use super::texts::Read;
use crate::content::maps::is_in_a_map;
use crate::content::references::Index;
use crate::modding::Mod;
use crate::sources::{FileId, Source};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// Some file systems stamp a file no finer than this, so a second save may leave its stamp as it was.
const COARSEST_STAMP: Duration = Duration::from_secs(3);

/// What was learnt from each of the maps' files.
pub(super) type Reads = HashMap<FileId, Read>;

pub struct Memory {
    sources: Vec<Source>,
    /// All that were open, and the mod's own.
    files: [Vec<FileId>; 2],
    read_at: SystemTime,
    index: Arc<Index>,
    reads: Reads,
}

fn files_of(the_mod: &Mod) -> [Vec<FileId>; 2] {
    [the_mod.sources().files().collect(), the_mod.files.clone()]
}

impl Memory {
    pub(super) fn new(the_mod: &Mod, read_at: SystemTime, reads: Reads) -> Self {
        let (sources, index) = (the_mod.sources().list.clone(), the_mod.content.index().clone());
        Self { sources, files: files_of(the_mod), read_at, index, reads }
    }

    /// The mod's files that may have been written since. None if anything else differs, such as the ids.
    fn written(&self, the_mod: &Mod) -> Option<Vec<FileId>> {
        let sources = the_mod.sources();
        let mut written = sources.written_since(&self.sources)?;
        let was_fresh = |&&file: &&FileId| {
            let stamp = sources.disk_path(file).and(sources.modified(file));
            stamp.is_some_and(|stamp| stamp + COARSEST_STAMP > self.read_at)
        };
        written.extend(the_mod.files.iter().filter(was_fresh));
        written.sort();
        (self.files == files_of(the_mod) && written.iter().all(|&file| the_mod.holds(file)))
            .then_some(written)
    }

    /// Gives what still holds, and has the index of references read only the rest.
    pub(super) fn recall(&self, the_mod: &Mod) -> Reads {
        let Some(written) = self.written(the_mod) else { return Reads::new() };
        let sources = the_mod.sources();
        let is_as_it_was =
            |file| is_in_a_map(sources, file) && written.binary_search(&file).is_err();
        the_mod.content.index_after(&self.index, is_as_it_was);
        // Objects are judged by templates and scripts, but by nothing in another file of the map.
        let is_all_else_as_it_was = written.iter().all(|&file| is_in_a_map(sources, file));
        let holds = |(file, read): &(&FileId, &Read)| {
            is_as_it_was(**file)
                && (is_all_else_as_it_was || read.pages.iter().any(|page| page.stands_alone()))
        };
        self.reads.iter().filter(holds).map(|(file, read)| (*file, read.clone())).collect()
    }
}
