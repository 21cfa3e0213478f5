//! Saving and exporting.

use super::State;
use crate::disk;
use crate::inspect::tables;

use crate::porting::{bundle, export};
use crate::project::ViewFile;
use crate::render::Painter;
use crate::sources::{extract, installs};
use crate::survey::receipts::{Measure, Receipt, report};
use crate::workbench::command::{Dialog, FileAction, WindowRequest};
use crate::workbench::job_result::{JobKind, JobResult};
use anyhow::{Context, Result, bail, ensure};
use std::path::PathBuf;

impl State {
    pub fn view_file(&self) -> ViewFile {
        let machine = self.work.owner().machine.clone();
        let sources =
            self.loading.open().map_or(self.loading.asked(), |open| &open.request).opening.clone();
        let view = self.project.view.clone();
        ViewFile {
            machine,
            sources,
            view,
            reference: self.reference().cloned(),
            selection: self.focus.selection.clone(),
            ..ViewFile::default()
        }
    }

    pub(super) fn pin(&mut self, name: String, measure: Measure) {
        let Some(builder) = self.builder().cloned() else { return };
        self.jobs.start(JobKind::Pin, move |_| {
            Ok(JobResult::Pinned(Receipt::pin(&builder, name, measure)?.into()))
        });
    }

    /// Asks first if that would replace a file other than the one that is open.
    pub(super) fn ask_to_write(&mut self, file_action: FileAction, path: PathBuf) -> Result<()> {
        let is_open = match file_action {
            FileAction::Machine => self.is_machine_file(&path),
            FileAction::View => self.project.is_open_view(&path),
            // A tank of the mod's own is only a product, and is often open where it is installed.
            FileAction::Pack(ref order) => {
                installs::refuse_to_write(&path)?;
                if self.is_built_from(&order.folder, &path) {
                    return self.write(file_action, path);
                }
                false
            }
            _ => false,
        };
        let sources =
            self.builder().into_iter().flat_map(|builder| &builder.content.sources().list);
        ensure!(
            !sources.map(|source| &source.path).any(|source| disk::is_same_file(source, &path)),
            "cannot save {}: it is open as a source",
            path.display()
        );
        if is_open || !path.is_file() || file_action.wants_a_folder() {
            return self.write(file_action, path);
        }
        self.dialog = Some(Dialog::Replace(file_action, path));
        Ok(())
    }

    pub(super) fn write(&mut self, file_action: FileAction, path: PathBuf) -> Result<()> {
        let builder = self.builder().context("nothing is open")?.clone();
        let view = self.project.view.clone();
        let saved = format!("Saved {}", path.display());
        match file_action {
            FileAction::Picture => self.for_window.push(WindowRequest::SavePicture(path)),
            FileAction::View => {
                self.view_file().save(&path)?;
                self.project.note_open_view(&path);
                self.project.settings.remember(&disk::absolute(&path));
                self.say(saved);
            }
            FileAction::Machine => self.save_machine(&path)?,
            FileAction::Paint(texture) => self.ask_to_paint(texture, &path)?,
            FileAction::Raw(picture) => self.write_raw(&picture, &path)?,
            FileAction::Blender(view, clips) => self.edit_in_blender(view, clips, path)?,
            FileAction::Edits => self.plan_edits(path)?,
            FileAction::Variant(names, equip) => self.plan_variant(names, equip, path)?,
            FileAction::Pack(order) => self.pack(*order, path)?,
            FileAction::Bundle => self.jobs.start(JobKind::ExportBundle, move |progress| {
                let done = bundle::export(&builder, &view, &path, progress)?;
                let sentence = if done.is_all_ours {
                    saved
                } else {
                    format!("{saved}. It holds game art: do not pass it on.")
                };
                Ok(JobResult::Exported {
                    library: builder.content.library.clone(),
                    problems: done.problems,
                    sentence,
                    bundle: Some(path),
                })
            }),
            FileAction::Conformance(found) => self.jobs.start(JobKind::WriteReport, move |_| {
                found.write_report(&path).map(|()| JobResult::Saved(saved))
            }),
            FileAction::Table(_, value) => {
                disk::save(&path, tables::to_json(&value)?.as_bytes()).map(|()| self.say(saved))?
            }
            FileAction::UvLines(lines, _) => {
                disk::save(&path, &lines.png()?).map(|()| self.say(saved))?
            }
            FileAction::Receipts(receipts) => receipts.save(&path).map(|()| self.say(saved))?,
            FileAction::Report(receipts) => self.jobs.start(JobKind::WriteReport, move |_| {
                report::write(&builder, &receipts, &receipts.verify(&builder), &path)
                    .map(|()| JobResult::Saved(saved))
            }),
            FileAction::Gltf(view, clips) => self.jobs.start(JobKind::Export, move |_| {
                let problems = export::gltf(&builder, &view, &clips, &path)?.problems;
                Ok(JobResult::Exported {
                    library: builder.content.library.clone(),
                    problems,
                    sentence: saved,
                    bundle: None,
                })
            }),
            FileAction::Animation => self.jobs.start(JobKind::Export, move |progress| {
                // OpenGL belongs to the window's thread, which must not wait.
                export::animation(&builder, &view, 24, &path, &mut Painter::software(), progress)
                    .map(|_| JobResult::Saved(saved))
            }),
            FileAction::Extract(files) => self.jobs.start(JobKind::Extract, move |progress| {
                let report =
                    extract::extract(&files.library.sources, &files.ids, &path, false, progress)?;
                let kept = if report.kept.is_empty() {
                    String::new()
                } else {
                    format!("; {} that were there already were kept", report.kept.len())
                };
                let line =
                    format!("Extracted {} files into {}{kept}", report.written, path.display());
                match report.damaged.first() {
                    Some(first) => {
                        bail!("{line}. {} are damaged, such as {first}", report.damaged.len())
                    }
                    None => Ok(JobResult::Saved(line)),
                }
            }),
        }
        Ok(())
    }
}
