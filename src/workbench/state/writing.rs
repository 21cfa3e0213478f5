//! Saving and exporting.

use super::State;
use crate::disk;
use crate::probe::receipts::{Measure, Receipt, report};
use crate::probe::tables;
use crate::project::{Overrides, ViewFile, machine_edits};
use crate::render::Painter;
use crate::session::export;
use crate::sources::extract;
use crate::workbench::command::{Command, Purpose};
use anyhow::{Context, Result, bail};
use std::path::PathBuf;

impl State {
    pub fn view_file(&self) -> ViewFile {
        let (machine, sources, view) = (
            self.sources.machine_path.clone(),
            self.sources.opening.clone(),
            self.project.view.clone(),
        );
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
        let Some(stage) = self.stage().cloned() else { return };
        self.jobs.start("Pinning", move |_| {
            Ok(Command::Pinned(Receipt::pin(&stage, name, measure)?.into()))
        });
    }

    pub(super) fn write(&mut self, purpose: Purpose, path: PathBuf) -> Result<()> {
        if let Purpose::Open = purpose {
            return self.open(&path);
        }
        let stage = self.stage().context("nothing is open")?.clone();
        let (view, saved) = (self.project.view.clone(), format!("Saved {}", path.display()));
        match purpose {
            Purpose::Open | Purpose::Picture => self.for_window.push(Command::Write(purpose, path)),
            Purpose::View => {
                self.view_file().save(&path)?;
                self.project.settings.remember(&disk::absolute(&path));
                self.say(saved);
            }
            Purpose::Machine => {
                if self.sources.machine_error.is_some()
                    && self.sources.machine_path == Some(disk::absolute(&path))
                {
                    bail!(
                        "{} has edits that do not load; mend them first, or save under another name",
                        path.display()
                    );
                }
                disk::save(
                    &path,
                    machine_edits::with_overrides(&stage.machine.file, &view.overrides)?.as_bytes(),
                )?;
                // They are in the file now, and would otherwise apply twice.
                let Overrides { objects, solo, paint_up_to, clip_sounds, hero, .. } =
                    view.overrides;
                self.apply(Command::Edit(Overrides {
                    objects,
                    solo,
                    paint_up_to,
                    clip_sounds,
                    hero,
                    ..Overrides::default()
                }));
                self.apply(Command::UseMachineFile(Some(disk::absolute(&path))));
                self.project.settings.remember(&disk::absolute(&path));
                self.say(saved);
            }
            Purpose::Table(_, value) => {
                disk::save(&path, tables::to_json(&value)?.as_bytes()).map(|()| self.say(saved))?
            }
            Purpose::Receipts(receipts) => receipts.save(&path).map(|()| self.say(saved))?,
            Purpose::Report(receipts) => self.jobs.start("Writing the report", move |_| {
                report::write(&stage, &receipts, &receipts.verify(&stage), &path)
                    .map(|()| Command::Say(saved))
            }),
            Purpose::Gltf(view, clips) => self.jobs.start("Exporting", move |_| {
                let noted = Command::Noted(export::gltf(&stage, &view, &clips, &path)?.problems);
                Ok(Command::Many(vec![
                    Command::About(stage.content.library.clone(), noted.into()),
                    Command::Say(saved),
                ]))
            }),
            Purpose::Animation => self.jobs.start("Exporting", move |progress| {
                // OpenGL belongs to the window's thread, which must not wait.
                export::animation(&stage, &view, 24, &path, &mut Painter::software(), progress)
                    .map(|_| Command::Say(saved))
            }),
            Purpose::Extract(files) => self.jobs.start("Extracting", move |progress| {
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
                    None => Ok(Command::Say(line)),
                }
            }),
        }
        Ok(())
    }
}
