//! Takes up what jobs hand back.

use super::State;
use crate::sources::Library;
use crate::workbench::job_result::{JobKind, JobResult};
use anyhow::Result;
use std::sync::Arc;

impl State {
    pub(super) fn take_finished_jobs(&mut self) {
        for result in self.jobs.finished() {
            if let Err(error) = result.and_then(|result| self.take_result(result)) {
                self.fail(&error);
            }
            self.refresh();
        }
        // A load that failed has left no result.
        if !self.jobs.is_running(JobKind::Open) {
            self.loading.abandon();
        }
    }

    fn is_open(&self, library: &Arc<Library>) -> bool {
        self.builder().is_some_and(|builder| Arc::ptr_eq(&builder.content.library, library))
    }

    fn take_result(&mut self, result: JobResult) -> Result<()> {
        match result {
            JobResult::Loaded(load) => self.take_load(*load),
            JobResult::Indexed(builder) => {
                if self.is_open(&builder.content.library)
                    && let Some(open) = self.loading.open_mut()
                {
                    open.problems.include(&builder.problems());
                    open.builder = builder;
                    open.is_indexed = true;
                }
            }
            JobResult::FileRead { library, problems, opened } => {
                if self.is_open(&library) {
                    self.note(&problems);
                    self.take_file(opened?);
                }
            }
            JobResult::ReferenceRead(subject, path, picture) => {
                self.take_reference(subject, path, picture)
            }
            JobResult::FilmOpened(subject, path) => self.take_film(subject, path)?,
            JobResult::PictureRead(path, picture) => {
                self.references.set_picture(path, Some(picture))
            }
            JobResult::Pasted(picture) => self.paste_reference(picture),
            JobResult::FileToOpen(path) => self.open(&path)?,
            JobResult::Pinned(receipt) => {
                self.say(format!("Pinned \"{}\". It is in the Receipts pane.", receipt.name));
                self.project.change_receipts(|list| list.push(*receipt))?;
            }
            JobResult::Matched(matched, asked) => self.take_match(matched, &asked),
            JobResult::Compared(other) => {
                self.comparison.version = Some(other);
            }
            JobResult::ForBlender(path) => self.watch_glb(path),
            JobResult::Planned(writing) => {
                self.dialog = Some(crate::workbench::command::Dialog::Writing(writing))
            }
            // What was written may lie in an open folder, which is then opened again.
            JobResult::Saved(sentence) => self.say_through_a_reload(sentence),
            JobResult::Exported { library, problems, sentence, bundle } => {
                if self.is_open(&library) {
                    self.note(&problems);
                }
                self.bundle = bundle.or(self.bundle.take());
                self.say(sentence);
            }
        }
        Ok(())
    }
}
