//! Landing on a mod, painting on its textures, and packing it.

use super::State;
use crate::disk;
use crate::formats::Kind;
use crate::formats::texture::Texture;
use crate::modding::gallery::{self, BrowseFilter};
use crate::modding::lint::accepted;
use crate::modding::packing;
use crate::modding::painting::{self, RawPlan};
use crate::sources::{Loaded, Tier, stem};
use crate::workbench::command::{Dialog, ProblemSource, WindowRequest};
use crate::workbench::job_result::{JobKind, JobResult};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Modding {
    /// Counts the times that findings were accepted, after each of which the mod is linted again.
    pub acceptances: u32,
    /// The mods that the user has agreed to have written into.
    writable: Vec<PathBuf>,
}

impl State {
    pub(super) fn choose_mod(&mut self, root: Option<PathBuf>) {
        self.focus.problem_source =
            if root.is_some() { ProblemSource::Mod } else { ProblemSource::InView };
        self.focus.browse_filter = BrowseFilter { root, folder: String::new() };
    }

    pub(super) fn land_on(&mut self, path: PathBuf) {
        if self.builder().is_some_and(|builder| gallery::is_a_mod(builder, &path)) {
            self.choose_mod(Some(path));
            self.for_window.push(WindowRequest::ShowOpenedMod);
        }
    }

    /// The chosen mod, if it is a folder of loose files and no game.
    pub fn loose_mod(&self) -> Option<&Path> {
        let root = self.focus.browse_filter.root.as_deref()?;
        let sources = self.builder()?.content.sources();
        let mut loose = sources.list.iter().filter(|source| source.tier == Tier::Loose);
        let is_a_game = sources.games.iter().any(|game| game.folder == root);
        (!is_a_game && loose.any(|source| sources.came_with(root, &source.path))).then_some(root)
    }

    pub(super) fn accept(&mut self, folder: &Path, entries: &[accepted::Entry]) -> Result<()> {
        let path = accepted::add(folder, entries)?;
        self.modding.acceptances += 1;
        self.say(format!("Accepted in {}. Delete it there to see it again.", path.display()));
        Ok(())
    }

    pub(super) fn pack(&mut self, folder: PathBuf, to: PathBuf) {
        self.jobs.start(JobKind::Pack, move |progress| {
            let done = packing::pack(&folder, &to, packing::MOD_PRIORITY, progress)
                .with_context(|| format!("cannot write {}", to.display()))?;
            let left_out = done.left_out.first().map(|first| {
                format!(
                    " {} left out, such as {}: {}.",
                    done.left_out.len(),
                    first.path,
                    first.cause
                )
            });
            let packed = format!("Packed {} files into {}.", done.written, to.display());
            Ok(JobResult::Saved(packed + &left_out.unwrap_or_default()))
        });
    }

    pub(super) fn is_named_as_a_texture(&self, picture: &Path) -> bool {
        let name = disk::file_name(picture);
        self.builder()
            .is_some_and(|builder| builder.content.file(Kind::Texture, stem(&name)).is_some())
    }

    pub(super) fn stand_in(&mut self, picture: &Path) {
        self.add_source(&disk::absolute(picture));
        self.say(format!(
            "{} stands in for its texture. Paint on it: each save shows here.",
            picture.display()
        ));
    }

    pub(super) fn paint_on(&mut self, texture: &Loaded<Texture>, folder: &Path) -> Result<()> {
        painting::picture_to_paint(texture, folder).map(|picture| self.stand_in(&picture))
    }

    /// `to` is a mod's folder, or the file itself. The first write into an open mod is confirmed.
    pub(super) fn write_raw(&mut self, picture: &Path, to: &Path) -> Result<()> {
        let content = &self.builder().context("nothing is open")?.content;
        let plan = RawPlan::new(content, picture, to)?;
        match &plan.top {
            Some(top) if plan.is_open && !self.modding.writable.contains(top) => {
                self.dialog = Some(Dialog::WriteIntoMod(plan));
                Ok(())
            }
            _ => self.write_into_mod(&plan),
        }
    }

    pub(super) fn write_into_mod(&mut self, plan: &RawPlan) -> Result<()> {
        let made = plan.carry_out()?;
        let kept = made.backup.map(|copy| format!(" The old one is kept as {}.", copy.display()));
        let warning = made.warning.map(|warning| format!(" But {warning}."));
        let sentence = format!(
            "Wrote {}.{}{}",
            disk::file_name(&made.file),
            warning.unwrap_or_default(),
            kept.unwrap_or_default()
        );
        self.modding.writable.extend(plan.top.clone().filter(|_| plan.is_open));
        self.say_through_a_reload(sentence);
        Ok(())
    }
}
