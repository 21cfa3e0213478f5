//! Turns checked arguments into working objects: sources, assets and a view.

use super::args::{MachineArg, SourceArgs, ViewArgs, WindowArgs};
use super::output::{Output, say};
use super::view_options;
use crate::content::Content;
use crate::formats::Kind;
use crate::machine::file::MachineFile;
use crate::project::{FrameBuilder, View, ViewFile, ineffective_edits};
use crate::scene::Frame;
use crate::sources::game::Edition;
use crate::sources::{Asset, Loaded, Opening, Problem, Problems, Progress, did_you_mean};
use crate::{disk, opening, workbench};
use anyhow::Context as _;
use anyhow::{Result, bail};
use clap::CommandFactory;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Context {
    pub out: Output,
    opening: Opening,
    /// Printed at the end, whatever happens.
    pub problems: Problems,
    /// Saved last, when all of the command's inputs are known.
    view_to_save: Option<(PathBuf, ViewFile)>,
}

impl Context {
    pub fn new(sources: &SourceArgs, json: bool) -> Self {
        let opening = Opening {
            demo: sources.demo,
            paths: sources.open.clone(),
            without: sources.without.clone(),
            game: sources.game.map(Into::into),
        };
        Self { out: Output::new(json), opening, problems: Problems::default(), view_to_save: None }
    }

    /// Takes the game, or else the demo, unless sources were asked for.
    pub fn need_sources(&mut self) {
        if !self.names_sources() {
            let (opening, line) = opening::default_sources();
            say(&line);
            self.opening.demo = opening.demo;
            self.opening.paths = opening.paths;
        }
    }

    /// Opens the sources. Those of `assets` that are files on disk become sources too.
    pub fn content(&mut self, assets: &[&str]) -> Result<Content> {
        let (on_disk, named): (Vec<&str>, Vec<&str>) =
            assets.iter().partition(|name| Path::new(name).is_file());
        if on_disk.is_empty() || !named.is_empty() {
            self.need_sources();
        }
        self.opening.paths.extend(on_disk.into_iter().map(Into::into));
        for path in &self.opening.paths {
            disk::inputs::add(path);
        }
        let content = opening::open_content(&self.opening, &Progress::default())?;
        let sources = content.sources();
        self.problems.include(&content.problems);
        match (sources.edition(), self.opening.game) {
            (Some(edition), None) => {
                say(&format!("showing {}; --game base shows the original game", edition.title()))
            }
            (None, Some(Edition::Expansion)) => {
                self.problems.warn("no open game has the expansion's DSLOA folder".into())
            }
            _ => {}
        }
        for name in &self.opening.without {
            if !sources.left_out.iter().any(|source| source.eq_ignore_ascii_case(name)) {
                let hint =
                    did_you_mean(name, sources.list.iter().map(|source| source.name.as_str()));
                self.problems.warn(format!("there is no source {name} to leave out{hint}"));
            }
        }
        // A bad tank inside a game folder is a warning; one asked for by name is not.
        if let Some(failure) =
            sources.failures.iter().find(|failure| self.opening.paths.contains(&failure.path))
        {
            bail!(failure.problem());
        }
        Ok(content)
    }

    /// As [`Self::content`], with every template read.
    pub fn indexed_content(&mut self, assets: &[&str]) -> Result<Content> {
        let content = self.content(assets)?.with_all_templates();
        self.problems.include(&content.problems);
        Ok(content)
    }

    pub fn open_with(
        &mut self,
        machine_file: Option<&Path>,
        assets: &[&str],
    ) -> Result<FrameBuilder> {
        let file = Arc::new(MachineFile::load(machine_file)?);
        let builder = FrameBuilder::new(self.indexed_content(assets)?, file);
        self.problems.include(&builder.problems());
        Ok(builder)
    }

    pub fn names_sources(&self) -> bool {
        self.opening.demo || !self.opening.paths.is_empty()
    }

    pub fn open(&mut self, assets: &[&str]) -> Result<FrameBuilder> {
        self.open_with(None, assets)
    }

    /// The sources that were asked for; or else the game, if that is wanted and there is one.
    pub fn beneath(&self, wants_the_game: bool) -> Opening {
        let mut opening = self.opening.clone();
        if let Some((game, line)) = (wants_the_game && !self.names_sources())
            .then(opening::default_sources)
            .filter(|(game, _)| !game.demo)
        {
            say(&line);
            opening.paths = game.paths;
        }
        opening
    }

    /// Opens a mod over the sources that were asked for, or else over the game.
    pub fn open_over(&mut self, path: &Path) -> Result<Content> {
        path.metadata().with_context(|| path.display().to_string())?;
        self.opening = self.beneath(true);
        self.opening.paths.retain(|known| known != path);
        self.opening.paths.push(path.into());
        self.indexed_content(&[])
    }

    /// A frame, whose problems are printed at the end.
    pub fn frame(&mut self, builder: &FrameBuilder, view: &View) -> Result<Frame> {
        builder.frame(view).inspect(|frame| self.problems.include(&frame.problems))
    }

    /// An asset argument, which may be a file on disk.
    pub fn load<T: Asset>(
        &mut self,
        content: &Content,
        argument: &str,
        beside: Option<&str>,
    ) -> Result<Loaded<T>> {
        content.open(
            &view_options::address(content, T::KIND, argument, beside)?,
            None,
            &mut self.problems,
        )
    }

    pub fn asset<T: Asset>(&mut self, argument: &str) -> Result<Loaded<T>> {
        let content = self.content(&[argument])?;
        self.load(&content, argument, None)
    }

    /// For commands that go over the whole machine.
    pub fn machine(&mut self, argument: &MachineArg) -> Result<FrameBuilder> {
        let builder = self.open_with(argument.machine.as_deref(), &[])?;
        self.problems.include(&builder.machine.read_everything(&Progress::default()));
        Ok(builder)
    }

    pub fn view(&mut self, args: &ViewArgs) -> Result<(FrameBuilder, ViewFile)> {
        let mut file = args.view.as_deref().map(ViewFile::load).transpose()?.unwrap_or_default();
        if !self.names_sources() {
            self.opening = Opening {
                without: [&file.sources.without[..], &self.opening.without].concat(),
                game: self.opening.game.or(file.sources.game),
                ..file.sources.clone()
            };
        }
        file.machine = args.machine.machine.clone().or(file.machine);
        let assets: Vec<_> = [&args.model, &args.clip, &args.hero]
            .into_iter()
            .flatten()
            .chain(&args.ui)
            .map(String::as_str)
            .collect();
        // The machine itself needs sources, even when the hero is a file on disk.
        if args.model.is_none() || args.template.is_some() {
            self.need_sources();
        }
        let builder = self.open_with(file.machine.as_deref(), &assets)?;
        if let Some(path) = &args.view {
            self.problems.include(&ineffective_edits::warnings(
                &builder,
                &file.view,
                &path.display().to_string(),
            ));
        }
        if args.view.is_none() {
            file.view.options = builder.machine.file.projection.applied_to(&file.view.options);
        }
        view_options::apply(&builder, args, &mut file.view)?;
        if file.view.shown.is_menu() && !builder.machine.has_menu() {
            let first = builder.machine.parts.first().map_or("", |part| &part.mesh_name);
            bail!(
                "the sources hold no {} of the menu, such as {first}; open the game's folder, or add --demo",
                Kind::Mesh.noun()
            );
        }
        file.sources = self.opening.clone();
        let reference = file.reference.iter().map(|reference| &reference.path);
        for path in reference {
            disk::inputs::add(path);
        }
        self.view_to_save = args.save_view.clone().map(|path| (path, file.clone()));
        Ok((builder, file))
    }

    pub fn save_view(&mut self) -> Result<()> {
        let Some((path, file)) = self.view_to_save.take() else { return Ok(()) };
        disk::outputs::write(
            &path,
            disk::with_line_ends_of(&path, &file.text_for(&path)?).as_bytes(),
        )
    }

    pub fn workbench(&mut self, args: WindowArgs) -> Result<()> {
        // A mistyped command would otherwise be taken for a path and open a window.
        if let Some(stray) = args.paths.iter().find(|path| !path.exists()) {
            let command = super::args::Args::command();
            let names = command.get_subcommands().map(clap::Command::get_name);
            bail!(
                "{}: no such file or command{}",
                stray.display(),
                did_you_mean(&stray.to_string_lossy(), names)
            );
        }
        let WindowArgs {
            paths,
            view,
            machine,
            layout,
            boot,
            no_intro,
            window,
            profile_frames,
            profile_hovering: hovers,
            profile_panes: tours,
            profile_compare: compares,
            profile_jobs: jobs,
            trace_clock,
        } = args;
        let boot = (boot || no_intro).then_some(workbench::Boot { skip_intro: no_intro });
        let paths = paths.into_iter().chain(view).chain(machine).collect();
        workbench::run(workbench::Start {
            opening: self.opening.clone(),
            paths,
            layout,
            boot,
            window,
            profiling: profile_frames.map(|frames| workbench::Profiling {
                frames,
                hovers,
                tours,
                compares,
                jobs,
            }),
            trace_clock,
        })
    }

    /// Those that the final error already says are left out.
    pub fn print_warnings(&self, error: Option<&anyhow::Error>) {
        let is_said = |problem: &Problem| error.is_some_and(|error| problem.is_told_by(error));
        for problem in self.problems.folded().iter().filter(|problem| !is_said(problem)) {
            say(&format!("warning: {problem}"));
        }
    }
}
