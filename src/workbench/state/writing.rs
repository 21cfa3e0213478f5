//! Saving and exporting.

use super::State;
use crate::machine::edit;
use crate::machine::view::Overrides;
use crate::machine::view_file::ViewFile;
use crate::probe::receipts::{Measure, Receipt, report};
use crate::probe::{raster, tables};
use crate::sources::{Problems, extract};
use crate::workbench::command::{Command, Purpose};
use crate::{disk, session};
use anyhow::{Context, Result, bail};
use std::path::PathBuf;

/// Pinned receipts are saved here at once.
pub const RECEIPTS: &str = "receipts.toml";

impl State {
    pub fn view_file(&self) -> ViewFile {
        let (machine, sources, view) =
            (self.machine_path.clone(), self.opening.clone(), self.view.clone());
        ViewFile {
            machine,
            sources,
            view,
            reference: self.reference().cloned(),
            selection: self.selection.clone(),
            ..ViewFile::default()
        }
    }

    pub(super) fn keep_receipts(&self) -> Result<()> {
        self.receipts.save(&self.home.join(RECEIPTS))
    }

    pub(super) fn pin(&mut self, name: String, measure: Measure) {
        let Some(machine) = self.machine.clone() else { return };
        self.jobs.start("Pinning", move |_| {
            Ok(Command::Pinned(Receipt::pin(&machine, name, measure)?.into()))
        });
    }

    pub(super) fn write(&mut self, purpose: Purpose, path: PathBuf) -> Result<()> {
        if let Purpose::Open = purpose {
            return self.open(&path);
        }
        let scene = self.scene.as_ref().context("nothing is open")?;
        let (machine, view, saved) =
            (scene.machine.clone(), self.view.clone(), format!("Saved {}", path.display()));
        match purpose {
            Purpose::Open | Purpose::Picture => self.for_window.push(Command::Write(purpose, path)),
            Purpose::View => {
                self.view_file().save(&path)?;
                self.settings.remember(&disk::absolute(&path));
                self.say(saved);
            }
            Purpose::Machine => {
                if self.machine_error.is_some() && self.machine_path == Some(disk::absolute(&path))
                {
                    bail!(
                        "{} has edits that do not load; mend them first, or save under another name",
                        path.display()
                    );
                }
                disk::save(
                    &path,
                    edit::with_overrides(&machine.file, &scene.frame.row, &view.overrides)?
                        .as_bytes(),
                )?;
                // They are in the file now, and would otherwise apply twice.
                let Overrides { solo, paint_up_to, hero, .. } = view.overrides;
                self.apply(Command::Edit(Overrides {
                    solo,
                    paint_up_to,
                    hero,
                    ..Overrides::default()
                }));
                self.apply(Command::UseMachineFile(Some(disk::absolute(&path))));
                self.settings.remember(&disk::absolute(&path));
                self.say(saved);
            }
            Purpose::Table(_, value) => {
                disk::save(&path, tables::to_json(&value)?.as_bytes()).map(|()| self.say(saved))?
            }
            Purpose::Receipts(receipts) => receipts.save(&path).map(|()| self.say(saved))?,
            Purpose::Report(receipts) => self.jobs.start("Writing the report", move |_| {
                report::write(&machine, &receipts, &receipts.verify(&machine), &path)
                    .map(|()| Command::Say(saved))
            }),
            Purpose::Gltf(mesh, clips) => self.jobs.start("Exporting", move |_| {
                let clips = clips
                    .into_iter()
                    .map(|id| machine.content.library.load(id))
                    .collect::<Result<Vec<_>>>()?;
                session::export_gltf(
                    &machine,
                    &view,
                    &machine.find_mesh(&mesh)?,
                    &clips,
                    &path,
                    &mut Problems::default(),
                )
                .map(|()| Command::Say(saved))
            }),
            Purpose::Animation => self.jobs.start("Exporting", move |progress| {
                // OpenGL belongs to the window's thread, which must not wait.
                let paint = |frame: &crate::machine::Frame| Ok(raster::paint(frame, &frame.lens()));
                session::export_animation(&machine, &view, 24, &path, progress, paint)
                    .map(|_| Command::Say(saved))
            }),
            Purpose::Extract(files) => self.jobs.start("Extracting", move |progress| {
                let report =
                    extract::extract(machine.content.sources(), &files, &path, false, progress)?;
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
