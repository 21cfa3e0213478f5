//! Edits of meshes and clips. Each stands in for its original until it is written into a mod.

use super::State;
use crate::content::equipment::Equip;
use crate::disk;
use crate::formats::Kind;
use crate::formats::prs::Clip;
use crate::importing;
use crate::modding::Mod;
use crate::modding::writing::{ClipEdit, Writing};
use crate::porting::export::{self, Clips};
use crate::project::{Shown, View};
use crate::sources::Loaded;
use crate::units::counted;
use crate::workbench::command::{Command, FileAction};
use crate::workbench::job_result::{JobKind, JobResult};
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;

impl State {
    pub fn glbs(&self) -> Vec<PathBuf> {
        self.loading
            .asked()
            .opening
            .paths
            .iter()
            .filter(|path| importing::is_a_glb(path))
            .cloned()
            .collect()
    }

    /// The object with its chores, or the selected part of the menu with the clips that the machine plays on it.
    pub fn for_blender(&self) -> Option<(Box<View>, Clips)> {
        let derived = self.derived.as_ref()?;
        let sources = self.builder()?.content.sources();
        if self.object().is_some() {
            let clips = match derived.timeline.chores.is_empty() {
                true => Clips::Files(Vec::from_iter(
                    derived.timeline.plan.clip().map(|clip| sources.address(clip.id)),
                )),
                false => Clips::Chores(Default::default()),
            };
            return Some((self.project.view.clone().into(), clips));
        }
        let builder = self.builder()?;
        let mesh = builder.machine.part_of(self.focus.selection.part.as_ref()?)?.mesh.as_ref()?;
        let fitting = builder.clips_for(mesh, &Default::default());
        let clips = fitting.iter().map(|it| sources.address(it.file)).collect();
        let view = View { shown: Shown::mesh(&sources.address(mesh.id)), ..View::default() };
        Some((view.into(), Clips::Files(clips)))
    }

    pub fn can_edit_in_blender(&self) -> bool {
        self.object().is_some() || self.focus.selection.part.is_some()
    }

    pub fn ask_for_blender(&self) -> Command {
        let ask =
            self.for_blender().map(|(view, clips)| Command::Ask(FileAction::Blender(view, clips)));
        ask.unwrap_or(Command::Say("Click a mesh in the picture first.".into()))
    }

    pub(super) fn edit_in_blender(
        &mut self,
        view: Box<View>,
        clips: Clips,
        path: PathBuf,
    ) -> Result<()> {
        let builder = self.builder().context("nothing is open")?.clone();
        self.jobs.start(JobKind::Export, move |_| {
            export::gltf(&builder, &view, &clips, &path)
                .map(|_| JobResult::ForBlender(disk::absolute(&path)))
        });
        Ok(())
    }

    pub(super) fn watch_glb(&mut self, path: PathBuf) {
        self.say_through_a_reload(format!(
            "Import {} in Blender, and export over it as glTF Binary: each export shows here.",
            path.display()
        ));
        self.add_source(&path);
    }

    pub(super) fn edit_clip(&mut self, clip: &Loaded<Clip>, edit: &ClipEdit) -> Result<()> {
        let sources = self.builder().context("nothing is open")?.content.sources();
        let (bytes, lost) = edit.applied_to(&sources.read(clip.id)?)?;
        let path = importing::stand_in(Kind::Clip, &clip.name, &bytes)?;
        self.close_edits(|old| old.file_name() == path.file_name());
        self.say_through_a_reload(format!(
            "{} is edited, and not yet in a mod. {}",
            clip.name,
            lost.unwrap_or_default()
        ));
        self.add_source(&path);
        Ok(())
    }

    fn close_edits(&mut self, is_meant: impl Fn(&PathBuf) -> bool) {
        let mut opening = self.loading.asked().opening.clone();
        opening.paths.retain(|path| !(importing::is_an_edit(path) && is_meant(path)));
        self.loading.ask_for_sources(opening);
    }

    pub(super) fn plan_edits(&mut self, folder: PathBuf) -> Result<()> {
        let (content, glbs) =
            (self.builder().context("nothing is open")?.content.clone(), self.glbs());
        self.jobs.start(JobKind::Plan, move |_| {
            let writing = Writing::of_edits(&content, &glbs, &folder)?;
            ensure!(
                writing.to_write().next().is_some(),
                "{} has all of it already",
                folder.display()
            );
            Ok(JobResult::Planned(writing))
        });
        Ok(())
    }

    pub(super) fn plan_variant(
        &mut self,
        [name, parent]: [String; 2],
        equip: Equip,
        folder: PathBuf,
    ) -> Result<()> {
        let content = self.builder().context("nothing is open")?.content.clone();
        self.jobs.start(JobKind::Plan, move |_| {
            Writing::of_variant(&Mod::over(&content, &folder)?, &name, &parent, &equip)
                .map(JobResult::Planned)
        });
        Ok(())
    }

    /// The mod is open afterwards, so that what was written stays in sight.
    pub(super) fn write_planned(&mut self, writing: &Writing) -> Result<()> {
        writing.carry_out()?;
        let is_written = |path: &PathBuf| {
            writing
                .to_write()
                .any(|it| disk::file_name(&it.file).eq_ignore_ascii_case(&disk::file_name(path)))
        };
        self.close_edits(is_written);
        let top = disk::absolute(writing.top.as_ref().context("it is for no mod")?);
        self.say_through_a_reload(format!(
            "Wrote {} into {}.",
            counted(writing.to_write().count(), "file"),
            top.display()
        ));
        match self
            .builder()
            .is_some_and(|it| it.content.sources().list.iter().any(|source| source.path == top))
        {
            true => self.load(false),
            false => self.add_source(&top),
        }
        Ok(())
    }
}
