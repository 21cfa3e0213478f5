//! Turns checked arguments into working objects: sources, assets and a view.

use super::args::{MachineArg, SourceArgs, ViewArgs, WindowArgs};
use super::output::{Output, say};
use crate::content::Content;
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::machine::file::MachineFile;
use crate::machine::syntax::{DrawKey, Reorder};
use crate::machine::view::{Route, Scrub};
use crate::machine::view_file::ViewFile;
use crate::machine::{Frame, Machine, View};
use crate::sources::{Asset, Loaded, Opening, Problems, Progress, did_you_mean};
use crate::{disk, session, workbench};
use anyhow::{Context as _, Result, bail};
use clap::CommandFactory;
use std::path::Path;
use std::sync::Arc;

pub struct Context {
    pub out: Output,
    opening: Opening,
    /// Printed at the end, whatever happens.
    pub problems: Problems,
}

/// An asset argument, which may be a file on disk.
pub fn load<T: Asset>(
    content: &Content,
    argument: &str,
    beside: Option<&str>,
    problems: &mut Problems,
) -> Result<Loaded<T>> {
    let sources = content.sources();
    let on_disk =
        sources.opened_alone(&disk::absolute(Path::new(argument))).map(|id| sources.address(id));
    content.open(on_disk.as_deref().unwrap_or(argument), beside, problems)
}

fn route(machine: &Machine, args: &ViewArgs, saved: &Route) -> Result<Option<Route>> {
    let Some(from) = &args.from else {
        return Ok(args.route.clone().or(args.state.as_deref().map(Route::settled)));
    };
    let to =
        args.state.as_ref().unwrap_or(saved.steps.last().map_or(&saved.start, |step| &step.to));
    let origin = machine.file.screen(from)?;
    if origin.next().is_none() {
        return Ok(Some(Route::settled(from).then(to)));
    }
    let start = machine
        .boot(true)
        .filter(|_| args.no_intro)
        .map_or_else(|| from.clone(), |route| route.start);
    let route = machine.run_on(Route::settled(&start), Some(to));
    Ok(Some(if route.steps.last().is_some_and(|step| step.to.eq_ignore_ascii_case(to)) {
        route
    } else {
        route.then(to)
    }))
}

fn apply_edits(machine: &Machine, args: &ViewArgs, view: &mut View) -> Result<()> {
    let mut edits = view.overrides.edits.clone();
    let check = |key: &DrawKey| machine.checked_key(view, key);
    for (keys, visible) in [(&args.show, true), (&args.hide, false)] {
        keys.iter().try_for_each(|key| check(key).map(|key| edits.set_visible(key, visible)))?;
    }
    for reorder in &args.order {
        edits.order.push(match reorder {
            Reorder::Within(part, subsets) => {
                let highest = subsets
                    .0
                    .iter()
                    .max()
                    .with_context(|| format!("--order {part}: needs subset numbers"))?;
                Reorder::Within(check(&DrawKey::new(part, *highest))?.part, subsets.clone())
            }
            Reorder::Before(key, other) => Reorder::Before(check(key)?, check(other)?),
            Reorder::After(key, other) => Reorder::After(check(key)?, check(other)?),
        });
    }
    edits.shadows = args.shadows.unwrap_or(edits.shadows);
    view.overrides.edits = edits;
    for pick in &args.variant {
        let offers = machine
            .file
            .variants
            .iter()
            .flat_map(|v| v.choices.iter().map(|choice| format!("{}={choice}", v.name)));
        let offers: Vec<_> = offers.collect();
        let chosen = pick.split_once('=').filter(|_| offers.contains(pick));
        let (name, choice) = chosen.with_context(|| {
            format!("there is no variant {pick}; there are {}", offers.join(", "))
        })?;
        view.overrides.variants.insert(name.into(), choice.into());
    }
    Ok(())
}

/// Takes a widget's name with or without its type in front.
fn widget_name(machine: &Machine, view: &View, typed: &str) -> Result<String> {
    let screen = machine.file.screen(&machine.frame(view)?.screen)?;
    let widgets = machine.config.widgets(screen);
    let is_short_for =
        |name: &str| name.split_once('_').is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(typed));
    let found = machine
        .config
        .widget(screen, typed)
        .or_else(|| widgets.clone().find(|widget| is_short_for(&widget.name)));
    let hint = || did_you_mean(typed, widgets.map(|widget| widget.name.as_str()));
    Ok(found
        .with_context(|| format!("{} has no widget {typed}{}", screen.code(), hint()))?
        .name
        .clone())
}

fn apply(
    machine: &Machine,
    args: &ViewArgs,
    view: &mut View,
    problems: &mut Problems,
) -> Result<()> {
    if let Some(route) = route(machine, args, &view.route)? {
        *view = view.elsewhere(route, None);
    }
    view.time = args.t.or(view.time);
    let path_of = |id| machine.content.sources().address(id);
    let mesh_path = |name: &str, problems: &mut Problems| {
        load::<Mesh>(&machine.content, name, None, problems).map(|mesh| path_of(mesh.id))
    };
    if let Some(model) = &args.model {
        view.model = Some(mesh_path(model, problems)?);
        view.look = view.look.for_model();
    }
    if let Some(name) = &args.clip {
        let clip = load(&machine.content, name, args.model.as_deref(), problems)?;
        let mesh = view
            .model
            .as_ref()
            .map_or_else(|| machine.mesh_for(&clip), |model| machine.find_mesh(model).ok());
        let part = machine.name_of(&mesh.with_context(|| format!("no mesh fits {}", clip.name))?);
        view.scrub = Some(Scrub { part, clip: path_of(clip.id) });
    }
    view.overrides.hero = args
        .hero
        .as_deref()
        .map(|name| mesh_path(name, problems))
        .transpose()?
        .or(view.overrides.hero.take());
    let look = &mut view.look;
    (look.size, look.scale) = (args.size.unwrap_or(look.size), args.scale.or(look.scale));
    (look.lit, look.depth, look.cull) =
        (look.lit || args.lit, look.depth || args.depth, look.cull && !args.no_cull);
    look.check()?;
    apply_edits(machine, args, view)?;
    let widget = |typed: &Option<String>| {
        typed.as_ref().map(|typed| widget_name(machine, view, typed)).transpose()
    };
    let (hover, press) = (widget(&args.hover)?, widget(&args.press)?);
    (view.hover, view.press) = (hover.or(view.hover.take()), press.or(view.press.take()));
    Ok(())
}

impl Context {
    pub fn new(sources: &SourceArgs, json: bool) -> Self {
        let opening = Opening {
            demo: sources.demo,
            paths: sources.open.clone(),
            without: sources.without.clone(),
        };
        Self { out: Output::new(json), opening, problems: Problems::default() }
    }

    /// Opens the sources. Those of `assets` that are files on disk become sources too.
    pub fn content(&mut self, assets: &[&str]) -> Result<Content> {
        let (on_disk, named): (Vec<&str>, Vec<&str>) =
            assets.iter().partition(|name| Path::new(name).is_file());
        if !self.opening.demo
            && self.opening.paths.is_empty()
            && (on_disk.is_empty() || !named.is_empty())
        {
            let (opening, line) = session::default_sources();
            say(&line);
            (self.opening.demo, self.opening.paths) = (opening.demo, opening.paths);
        }
        self.opening.paths.extend(on_disk.into_iter().map(Into::into));
        let content = session::open_content(&self.opening, &Progress::default())?;
        let sources = content.sources();
        self.problems.include(&content.problems);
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
            bail!("{failure}");
        }
        Ok(content)
    }

    /// As [`Self::content`], with every template read.
    pub fn indexed_content(&mut self, assets: &[&str]) -> Result<Content> {
        let content = self.content(assets)?.with_all_templates();
        self.problems.include(&content.problems);
        Ok(content)
    }

    fn open_with(&mut self, machine_file: Option<&Path>, assets: &[&str]) -> Result<Machine> {
        let file = Arc::new(MachineFile::load(machine_file)?);
        let machine = Machine::new(self.indexed_content(assets)?.into(), file);
        self.problems.include(&machine.problems);
        Ok(machine)
    }

    pub fn open(&mut self, assets: &[&str]) -> Result<Machine> {
        self.open_with(None, assets)
    }

    /// A frame, whose problems are printed at the end.
    pub fn frame(&mut self, machine: &Machine, view: &View) -> Result<Frame> {
        machine.frame(view).inspect(|frame| self.problems.include(&frame.problems))
    }

    pub fn asset<T: Asset>(&mut self, argument: &str) -> Result<Loaded<T>> {
        load(&self.content(&[argument])?, argument, None, &mut self.problems)
    }

    pub fn machine(&mut self, argument: &MachineArg) -> Result<Machine> {
        let machine = self.open_with(argument.machine.as_deref(), &[])?;
        self.problems.include(&machine.read_everything(&Progress::default()));
        Ok(machine)
    }

    pub fn view(&mut self, args: &ViewArgs) -> Result<(Machine, ViewFile)> {
        let mut file = args.view.as_deref().map(ViewFile::load).transpose()?.unwrap_or_default();
        if !self.opening.demo && self.opening.paths.is_empty() {
            self.opening = Opening {
                without: [&file.sources.without[..], &self.opening.without].concat(),
                ..file.sources.clone()
            };
        }
        file.machine = args.machine.machine.clone().or(file.machine);
        let mut assets: Vec<_> = [&args.model, &args.clip, &args.hero]
            .into_iter()
            .flatten()
            .map(String::as_str)
            .collect();
        // The machine itself needs sources, even when the hero is a file on disk.
        assets.extend(args.model.is_none().then_some(""));
        let machine = self.open_with(file.machine.as_deref(), &assets)?;
        apply(&machine, args, &mut file.view, &mut self.problems)?;
        if file.view.model.is_none() && !machine.has_menu() {
            let first = machine.parts.first().map_or("", |part| &part.mesh_name);
            bail!(
                "the sources hold no {} of the menu, such as {first}; open the game's folder, or add --demo",
                Kind::Mesh.noun()
            );
        }
        file.sources = self.opening.clone();
        args.save_view.iter().try_for_each(|path| file.clone().save(path))?;
        Ok((machine, file))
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
        let WindowArgs { paths, view, machine, layout, boot, no_intro, window, profile_frames } =
            args;
        let boot = (boot || no_intro).then_some(workbench::Boot { skip_intro: no_intro });
        let paths = paths.into_iter().chain(view).chain(machine).collect();
        workbench::run(workbench::Start {
            opening: self.opening.clone(),
            paths,
            layout,
            boot,
            window,
            profile_frames,
        })
    }

    /// Those that the final error already says are left out.
    pub fn print_warnings(&self, error: Option<&anyhow::Error>) {
        let said = error.map(|error| format!("{error:#}")).unwrap_or_default();
        for problem in self.problems.iter().filter(|p| !said.contains(&p.message)) {
            say(&format!("warning: {}", problem.message));
        }
    }
}
