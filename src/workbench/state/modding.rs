//! Landing on a mod, painting on its textures, and packing it.

use super::State;
use crate::disk;
use crate::formats::Kind;
use crate::formats::texture::Texture;
use crate::modding::gallery::{self, BrowseFilter};
use crate::modding::lint::accepted;
use crate::modding::packing::{PackOrder, Plan};
use crate::modding::painting::{self, RawPlan};
use crate::modding::{MOD_PRIORITY, Mod, Standing};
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
    /// Each folder that was packed, and its tank.
    packed: Vec<[PathBuf; 2]>,
}

impl Modding {
    pub fn last_tank(&self, folder: &Path) -> Option<PathBuf> {
        self.packed.iter().rfind(|[packed, _]| packed == folder).map(|[_, tank]| tank.clone())
    }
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

    pub(super) fn is_built_from(&self, folder: &Path, tank: &Path) -> bool {
        let the_mod = self.builder().and_then(|builder| Mod::at(&builder.content, folder).ok());
        let is_it = |build: &crate::sources::Source| disk::is_same_file(&build.path, tank);
        self.modding.last_tank(folder).as_deref() == Some(tank)
            || the_mod.is_some_and(|it| it.sources_that_are(Standing::EarlierBuild).any(is_it))
    }

    pub(super) fn pack(&mut self, order: PackOrder, to: PathBuf) -> Result<()> {
        let content = self.builder().context("nothing is open")?.content.clone();
        let PackOrder { folder, release, paintings } = order;
        self.modding.packed.push([folder.clone(), to.clone()]);
        let glbs = self.glbs();
        self.jobs.start(JobKind::Pack, move |progress| {
            let (edits, paintings): (Vec<_>, _) =
                paintings.into_iter().partition(|path| crate::importing::is_an_edit(path));
            if !edits.is_empty() {
                let writing = crate::modding::writing::Writing::of_edits(&content, &glbs, &folder)?;
                anyhow::ensure!(
                    writing.breaks.is_empty(),
                    "an edit would break other clips; use Write into the mod first"
                );
                writing.carry_out()?;
            }
            for picture in paintings {
                RawPlan::new(&content, &picture, &folder)?.carry_out()?;
            }
            let plan = Plan::new(Mod::alone(&folder, |old| *old = release, progress)?, false)?;
            // Only the tank that was named has been asked about.
            for (tank, _) in plan.tanks(&to).iter().filter(|(tank, _)| *tank != to && tank.exists())
            {
                disk::outputs::back_up(tank)?;
            }
            let packed = plan.pack(&to, MOD_PRIORITY, progress)?;
            plan.remember()?;
            Ok(JobResult::Saved(packed.sentence()))
        });
        Ok(())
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

    pub(super) fn ask_to_paint(&mut self, texture: Loaded<Texture>, folder: &Path) -> Result<()> {
        let picture = painting::picture_path(&texture, folder);
        if painting::is_another_picture(&texture, &picture) {
            self.dialog = Some(Dialog::OldPainting(texture, picture));
            return Ok(());
        }
        self.paint_on(&picture, Some(&texture))
    }

    pub(super) fn paint_on(&mut self, picture: &Path, texture: Option<&Texture>) -> Result<()> {
        texture.map(|texture| painting::write_picture(texture, picture)).transpose()?;
        self.stand_in(picture);
        Ok(())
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
        let sentence =
            format!("Wrote {}.{}", disk::file_name(&made.file), kept.unwrap_or_default());
        self.modding.writable.extend(plan.top.clone().filter(|_| plan.is_open));
        self.say_through_a_reload(sentence);
        Ok(())
    }
}
