//! Opening things: sources, views, machine files, and single assets from the archives.

use super::State;
use crate::formats::{Kind, text};
use crate::formats::{asp::Mesh, gas::Document, prs::Clip, sound::Sound, texture::Texture};
use crate::machine::Machine;
use crate::machine::file::MachineFile;
use crate::machine::view::Scrub;
use crate::machine::view_file::{Selection, ViewFile};
use crate::probe::receipts::Receipts;
use crate::sources::{FileId, Layer, Loaded, Opening, watch};
use crate::units::Secs;
use crate::workbench::Start;
use crate::workbench::command::{Command, Load};
use crate::workbench::layout::Layout;
use crate::workbench::panes::Pane;
use crate::{disk, session};
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// The view is kept here on quitting, so that no experiment is lost.
pub const LAST_VIEW: &str = "last-view.toml";
const OPENING: &str = "Opening";
const READING: &str = "Reading";

pub struct Text {
    pub file: FileId,
    pub lines: Vec<String>,
    pub warnings: Vec<String>,
}

/// A file that has been read, ready to show.
pub enum Opened {
    Mesh(Loaded<Mesh>),
    Clip(Loaded<Clip>, Option<Loaded<Mesh>>),
    Texture(Loaded<Texture>),
    Sound(Loaded<Sound>),
    Text(Text),
}

/// What has to wait for a machine.
pub(super) enum Later {
    ShowFile(PathBuf),
    View(Box<ViewFile>),
    Reference(PathBuf),
    Boot { skip_intro: bool },
}

fn read_file(machine: &Machine, id: FileId, model: Option<&str>) -> Result<Command> {
    let (library, sources) = (&machine.content.library, machine.content.sources());
    Ok(Command::Show(match sources.kind(id) {
        Kind::Mesh => Opened::Mesh(library.load(id)?),
        Kind::Texture => Opened::Texture(library.load(id)?),
        Kind::Sound => Opened::Sound(library.load(id)?),
        Kind::Clip => {
            let clip = library.load::<Clip>(id)?;
            let shown = model
                .and_then(|name| machine.find_mesh(name).ok())
                .filter(|mesh| crate::machine::model::fits(mesh, &clip));
            Opened::Clip(clip.clone(), shown.or_else(|| machine.mesh_for(&clip)))
        }
        Kind::Picture => {
            return Ok(Command::PasteReference(crate::formats::picture::Picture::read(
                &sources.read(id)?,
            )?));
        }
        kind => {
            let text = text::decode(&sources.read(id)?);
            if text.contains('\0') {
                bail!(
                    "{} is not of a kind that Siegescope can show; it can be extracted",
                    sources.describe(id)
                );
            }
            let warnings = if kind == Kind::Gas {
                library.load::<Document>(id)?.warnings.clone()
            } else {
                Vec::new()
            };
            let line = |line: &str| {
                text::printable(&line.replace('\t', "    ")).chars().take(2000).collect()
            };
            Opened::Text(Text { file: id, lines: text.lines().map(line).collect(), warnings })
        }
    }))
}

impl State {
    pub fn start(&mut self, start: Start) {
        self.opening = start.opening;
        self.opening.paths.iter_mut().for_each(|path| *path = disk::absolute(path));
        let wanted_demo = self.opening.demo;
        start.paths.into_iter().for_each(|path| self.apply(Command::Open(path)));
        self.after_load.extend(start.boot.map(|boot| Later::Boot { skip_intro: boot.skip_intro }));
        if !self.opening.demo && self.opening.paths.is_empty() {
            let (opening, line) = session::default_sources();
            eprintln!("{line}");
            self.opening = Opening { without: self.opening.without.clone(), ..opening };
        }
        self.opening.demo |= wanted_demo;
        self.load(self.opening.clone(), false);
    }

    /// Anything that a user can drop on the window.
    pub(super) fn open(&mut self, path: &Path) -> Result<()> {
        let path = disk::absolute(path);
        let is_file = path.metadata().with_context(|| path.display().to_string())?.is_file();
        let kind = Kind::of(&disk::file_name(&path));
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if is_file && kind == Kind::Picture {
            self.when_loaded(Later::Reference(path.clone()));
        } else if is_file && extension == "json" {
            self.for_window.push(Command::UseLayout(Layout::load(&path)?));
        } else if is_file && kind == Kind::Other && (extension == "toml" || starts_like_ours(&path))
        {
            self.open_own_file(&path)?;
        } else {
            let mut opening = self.opening.clone();
            opening.paths.retain(|known| *known != path);
            opening.paths.push(path.clone());
            self.after_load
                .extend((is_file && kind != Kind::Tank).then(|| Later::ShowFile(path.clone())));
            self.load(opening, true);
        }
        self.settings.remember(&path);
        Ok(())
    }

    /// A machine file, receipts or a view, told apart by their tables.
    fn open_own_file(&mut self, path: &Path) -> Result<()> {
        let text = disk::read_text(path)?;
        let has = |starts: &[&str]| {
            text.lines().any(|line| starts.iter().any(|start| line.trim_start().starts_with(start)))
        };
        if has(&["[[part]]", "[[screen]]"]) {
            self.machine_path = Some(path.into());
            self.load(self.opening.clone(), false);
        } else if has(&["[[receipt]]", "receipt ="]) {
            self.opened_receipts = Some((disk::file_name(path), Receipts::load(Some(path))?));
            self.for_window.push(Command::Reveal(Pane::Receipts));
        } else {
            let file = ViewFile::load(path)?;
            self.machine_path.clone_from(&file.machine);
            let names_sources = file.sources != Opening::default();
            self.load(
                if names_sources { file.sources.clone() } else { self.opening.clone() },
                false,
            );
            self.after_load.push(Later::View(file.into()));
        }
        Ok(())
    }

    /// With `real_game_replaces_demo`, the demo is dropped if the other sources hold the whole menu.
    pub(super) fn load(&mut self, mut opening: Opening, real_game_replaces_demo: bool) {
        self.opening = opening.clone();
        // What was said of the old sources no longer holds.
        self.notice.take_if(|_| self.machine.is_some());
        let (path, last_good) =
            (self.machine_path.clone(), self.machine.as_ref().map(|machine| machine.file.clone()));
        self.jobs.replace(OPENING, move |progress| {
            let (file, file_error) = match (MachineFile::load(path.as_deref()), last_good) {
                (Ok(file), _) => (Arc::new(file), None),
                (Err(error), Some(last_good)) => (last_good, Some(format!("{error:#}"))),
                (Err(error), None) => {
                    (Arc::new(MachineFile::load(None)?), Some(format!("{error:#}")))
                }
            };
            let mut machine = session::open(&opening, file.clone(), progress)?;
            if real_game_replaces_demo && opening.demo && !machine.shows_demo() {
                opening.demo = false;
                machine = session::open(&opening, file, progress)?;
            }
            let problems = [
                machine.content.problems.clone(),
                machine.problems.clone(),
                machine.read_everything(progress),
            ]
            .into_iter()
            .collect();
            Ok(Command::Loaded(Load { opening, machine, problems, file_error }.into()))
        });
    }

    fn watch_files(&mut self, machine: &Machine) -> Result<()> {
        let sources =
            machine.content.sources().list.iter().filter(|source| source.layer > Layer::Demo);
        // A tank that is being rebuilt may fail to open, and must still be watched.
        let named =
            self.opening.paths.iter().filter(|path| !path.is_dir()).chain(&self.machine_path);
        let mut paths: Vec<_> = sources.map(|source| &source.path).chain(named).cloned().collect();
        paths.extend(self.watched.drain(..).filter(|old| {
            old.is_file() && self.opening.paths.iter().any(|root| old.starts_with(root))
        }));
        paths.sort();
        paths.dedup();
        let (changed, ctx) = (self.files_changed.clone(), self.jobs.spawner.ctx.clone());
        let wake = move || {
            changed.store(true, Relaxed);
            ctx.request_repaint();
        };
        self.watch = if paths.is_empty() { None } else { Some(watch::watch(&paths, wake)?) };
        self.watched = paths;
        Ok(())
    }

    pub(super) fn take_load(&mut self, Load { opening, machine, problems, file_error }: Load) {
        self.problems = problems;
        self.jobs.cancel(READING);
        (self.opening, self.machine_error) = (opening, file_error);
        if let Err(error) = self.watch_files(&machine) {
            self.fail(&error.context("changed files will not reload by themselves; press F5"));
        }
        let sources = machine.content.sources();
        if self.machine.is_some() && self.notice.is_none() {
            let menu = if machine.shows_demo() { " The menu's meshes are the demo's." } else { "" };
            self.say(format!(
                "{} files are open, from {} source(s).{menu}",
                sources.files().count(),
                sources.list.len()
            ));
        }
        if let Some(failure) = sources.failures.first() {
            self.fail(&anyhow::anyhow!("{failure}"));
        }
        // File ids mean nothing to the new machine, so what is open is found again by name.
        let (library, old) = (&machine.content.library, self.machine.take());
        let find_again =
            |id: FileId| library.sources.by_path(old.as_ref()?.content.sources().path(id));
        let reopened = self
            .text
            .take()
            .and_then(|text| read_file(&machine, find_again(text.file)?, None).ok());
        if let Some(Command::Show(Opened::Text(text))) = reopened {
            self.text = Some(text.into());
        }
        self.last_file = self.last_file.and_then(find_again);
        self.texture = self
            .texture
            .take()
            .and_then(|texture| machine.content.get(&texture.name, &mut self.problems));
        (self.lone_clip, self.audition, self.dialog) =
            (None, None, self.dialog.take().filter(|dialog| !dialog.holds_files()));
        (self.machine, self.is_stale) = (Some(Arc::new(machine)), true);
        self.generation += 1;
        let mut waiting = std::mem::take(&mut self.after_load);
        // A view says which screen a reference belongs to, so it goes first.
        waiting.sort_by_key(|later| !matches!(later, Later::View(_)));
        waiting.into_iter().for_each(|later| self.carry_out(later));
    }

    fn when_loaded(&mut self, later: Later) {
        if self.machine.is_none() || self.jobs.running().any(|job| job.0 == OPENING) {
            self.after_load.push(later);
        } else {
            self.carry_out(later);
        }
    }

    fn carry_out(&mut self, later: Later) {
        match later {
            Later::Boot { skip_intro } => self.boot(skip_intro),
            Later::Reference(path) => self.use_reference(path),
            Later::ShowFile(path) => {
                let sources = self.machine.as_ref().map(|machine| machine.content.sources());
                sources
                    .and_then(|sources| sources.opened_alone(&path))
                    .into_iter()
                    .for_each(|id| self.show_file(id));
            }
            Later::View(file) => {
                let old = std::mem::replace(&mut self.view, file.view).overrides;
                self.undo.extend((old != self.view.overrides).then_some(old));
                (self.selection, self.clock.playing) = (file.selection, false);
                self.refresh();
                if let Some(reference) = file.reference {
                    self.set_reference(self.screen(), Some(reference));
                }
            }
        }
    }

    pub(super) fn show_file(&mut self, id: FileId) {
        let Some(machine) = self.machine.clone() else { return };
        let model = self.view.model.clone();
        self.last_file = Some(id);
        self.jobs.replace(READING, move |_| read_file(&machine, id, model.as_deref()));
    }

    fn show_model(&mut self, machine: &Machine, mesh: &Loaded<Mesh>) {
        let path = machine.content.sources().address(mesh.id);
        if self.view.model.as_ref() != Some(&path) {
            (self.view.model, self.view.scrub, self.view.look) =
                (Some(path), None, self.view.look.for_model());
            self.selection = Selection { part: machine.name_of(mesh), ..Selection::default() };
            (self.clock.playing, self.texture) = (false, None);
            self.jump(None);
        }
    }

    pub(super) fn show(&mut self, opened: Opened) {
        let Some(machine) = self.machine.clone() else { return };
        let mut pane = Pane::Viewport;
        match opened {
            Opened::Mesh(mesh) => self.show_model(&machine, &mesh),
            Opened::Clip(clip, None) => (self.lone_clip, pane) = (Some(clip), Pane::Curves),
            Opened::Clip(clip, Some(mesh)) => {
                let part = machine.name_of(&mesh);
                if self.view.model.is_some() || machine.part(&part).is_none() {
                    self.show_model(&machine, &mesh);
                } else if self.selection.part != part {
                    self.selection = Selection { part: part.clone(), ..Selection::default() };
                }
                let scrub = Scrub { part, clip: machine.content.sources().address(clip.id) };
                self.apply(Command::Many(vec![
                    Command::Scrub(Some(scrub), Some(Secs::ZERO)),
                    Command::SetPlaying(true),
                ]));
            }
            Opened::Texture(texture) => (self.texture, pane) = (Some(texture), Pane::Atlas),
            Opened::Text(text) => (self.text, pane) = (Some(text.into()), Pane::Text),
            Opened::Sound(sound) => {
                self.audition(Some(sound));
                pane = Pane::Sounds;
            }
        }
        self.for_window.push(Command::Reveal(pane));
    }
}

/// Our text files have a version line near the top, whatever they are called.
fn starts_like_ours(path: &Path) -> bool {
    let is_small = path.metadata().is_ok_and(|metadata| metadata.len() < 1 << 20);
    is_small
        && disk::read_text(path)
            .is_ok_and(|text| text.lines().take(50).any(|line| line.starts_with("version =")))
}
