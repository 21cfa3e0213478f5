//! Turns the view options into changes to a view.

use super::args::{EquipArg, ViewArgs};
use crate::content::Content;
use crate::disk;
use crate::formats::Kind;
use crate::machine::Machine;
use crate::machine::route::Route;
use crate::object::{AnimationChoice, ChoreChoice, TextureSource};
use crate::project::{FrameBuilder, Hero, Scrub, Shown, UiState, View};
use crate::scene::edits::Edits;
use crate::scene::notation::Reorder;
use crate::scene::{DrawKey, PartKey};
use crate::sources::{Problems, did_you_mean, stem};
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::Path;

/// The address in the sources of an asset argument, which may be a file on disk.
pub fn address(
    content: &Content,
    kind: Kind,
    argument: &str,
    beside: Option<&str>,
) -> Result<String> {
    let on_disk = content.sources().opened_alone(&disk::absolute(Path::new(argument)));
    Ok(content.sources().address(on_disk.map_or_else(|| content.find(kind, argument, beside), Ok)?))
}

/// What `--model` and `--template` ask for; none if neither is given.
pub fn object(
    content: &Content,
    model: Option<&str>,
    template: Option<&str>,
) -> Result<Option<Shown>> {
    let Some(model) = model else { return Ok(template.map(Shown::template)) };
    let texture_source =
        template.map_or(TextureSource::Likeliest, |name| TextureSource::Template(name.into()));
    Ok(Some(Shown::Mesh {
        mesh: address(content, Kind::Mesh, model, None)?,
        texture_source,
        animation: AnimationChoice::Idle,
    }))
}

pub fn apply_equip(asked: &EquipArg, shown: &mut Shown) -> Result<()> {
    match shown {
        Shown::Object { equip, .. } => equip.extend(asked.slots()),
        _ => ensure!(asked.slots().is_empty(), "--equip needs --template, and no mesh"),
    }
    Ok(())
}

fn route(machine: &Machine, args: &ViewArgs, saved: &Route) -> Result<Option<Route>> {
    let Some(from) = &args.from else {
        return Ok(args.route.clone().or(args.state.as_deref().map(Route::settled)));
    };
    let to = args.state.as_deref().unwrap_or(saved.end());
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

fn apply_subject(builder: &FrameBuilder, args: &ViewArgs, view: &mut View) -> Result<()> {
    if let Some(route) = route(&builder.machine, args, view.route())? {
        *view = view.elsewhere(route, None);
    }
    if let Some(shown) = object(&builder.content, args.model.as_deref(), args.template.as_deref())?
    {
        *view = View { time: view.time, options: view.options.for_model(), ..view.showing(shown) };
    }
    if let Shown::Mesh { texture_source, .. } = &mut view.shown {
        if let Some(set) = &args.texture_set {
            *texture_source = TextureSource::Set(set.clone());
        } else if args.own_textures {
            *texture_source = TextureSource::Own;
        }
    }
    apply_equip(&args.equip, &mut view.shown)?;
    view.time = args.t.or(view.time);
    if let Some(name) = &args.hero {
        let mesh = address(&builder.content, Kind::Mesh, name, None);
        let is_a_mesh =
            Path::new(name).is_file() || builder.content.locate(Kind::Mesh, name).is_some();
        view.overrides.hero = Some(if builder.content.templates.has(name) && !is_a_mesh {
            Hero::Template { template: name.clone() }
        } else {
            Hero::Mesh(mesh?)
        });
    }
    Ok(())
}

fn apply_clip(builder: &FrameBuilder, args: &ViewArgs, view: &mut View) -> Result<()> {
    let content = &builder.content;
    let clip = args
        .clip
        .as_ref()
        .map(|name| address(content, Kind::Clip, name, args.model.as_deref()))
        .transpose()?;
    let names_a_chore = args.chore.is_some() || args.stance.is_some();
    match (&mut view.shown, clip) {
        (Shown::Menu(_) | Shown::Interface(_), _) if names_a_chore => {
            bail!("--chore and --stance need --template")
        }
        (Shown::Menu(menu_view), Some(clip)) => {
            let loaded = content.open(&clip, None, &mut Problems::default())?;
            let mesh = builder
                .mesh_for(&loaded)
                .with_context(|| format!("no mesh fits {}", loaded.name))?;
            menu_view.scrub = Some(Scrub { part: builder.key_of(&mesh).to_string(), clip });
        }
        (Shown::Object { animation, .. } | Shown::Mesh { animation, .. }, clip)
            if names_a_chore =>
        {
            let clip = clip.map(|path| stem(&path).to_owned());
            *animation = AnimationChoice::Chore(ChoreChoice {
                name: args.chore.clone(),
                stance: args.stance,
                clip,
            });
        }
        (Shown::Object { animation, .. } | Shown::Mesh { animation, .. }, Some(clip)) => {
            *animation = AnimationChoice::Clip(clip)
        }
        (Shown::Interface(_), Some(_)) => bail!("an interface file has no clips"),
        (_, None) => {}
    }
    Ok(())
}

fn apply_edits(builder: &FrameBuilder, args: &ViewArgs, view: &mut View) -> Result<()> {
    let plan = builder.plan(view)?;
    let check = |key: &DrawKey| builder.checked_key(&plan, key);
    let mut asked =
        Edits { shadows: args.shadows.map(Into::into).unwrap_or_default(), ..Edits::default() };
    for (keys, visible) in [(&args.show, true), (&args.hide, false)] {
        for key in keys {
            asked.set_visible(check(key)?, visible);
        }
    }
    for reorder in &args.order {
        asked.order.push(match reorder {
            Reorder::Within(part, subsets) => {
                let highest = subsets
                    .0
                    .iter()
                    .max()
                    .with_context(|| format!("--order {part}: needs subset numbers"))?;
                Reorder::Within(check(&part.draw(*highest))?.part, subsets.clone())
            }
            Reorder::Before(key, other) => Reorder::Before(check(key)?, check(other)?),
            Reorder::After(key, other) => Reorder::After(check(key)?, check(other)?),
        });
    }
    for pose in &args.pose {
        let (part, held) = pose
            .split_once('=')
            .with_context(|| format!("--pose {pose}: it should be like leftside=flyin@0.5"))?;
        let held = held.parse().map_err(|cause| anyhow!("--pose {pose}: {cause}"))?;
        asked.poses.insert(check(&PartKey::piece(part).draw(0))?.part, held);
    }
    for place in &args.place {
        ensure!(view.shown.is_menu(), "--place moves a part of the menu, which is not shown");
        let (part, numbers) = place
            .split_once('=')
            .with_context(|| format!("--place {place}: it should be like menubars=0,3"))?;
        let moved = numbers.parse().map_err(|cause| anyhow!("--place {place}: {cause}"))?;
        asked.places.insert(builder.machine.need_part(part)?.key(), moved);
    }
    // Flags apply everywhere, and must also win over what a saved view says of one row.
    let overrides = &mut view.overrides;
    overrides.edits.merge(&asked);
    overrides.edits.shadows = args.shadows.map_or(overrides.edits.shadows, Into::into);
    let named = overrides.objects.values_mut().chain(overrides.interfaces.values_mut());
    for edits in overrides.rows.values_mut().chain(named) {
        edits.yield_to(&asked);
    }
    Ok(())
}

fn apply_camera(builder: &FrameBuilder, args: &ViewArgs, view: &mut View) -> Result<()> {
    if args.orbit.is_some() || args.fov.is_some() {
        let orbit = view.options.orbit.get_or_insert_default();
        [orbit.yaw, orbit.pitch] = args.orbit.unwrap_or([orbit.yaw, orbit.pitch]);
        orbit.fov = args.fov.or(orbit.fov);
    }
    view.options.check()?;
    // A saved view has its own framing.
    if args.view.is_none()
        && let Some(object) = builder.plan(view)?.object()
    {
        view.options.orbit = view.options.orbit.map(|orbit| object.framed(orbit));
    }
    Ok(())
}

fn apply_variants(builder: &FrameBuilder, args: &ViewArgs, view: &mut View) -> Result<()> {
    for pick in &args.variant {
        let variants = builder.machine.file.variants.iter();
        let offers: Vec<_> = variants
            .flat_map(|v| v.choices.iter().map(|choice| format!("{}={choice}", v.name)))
            .collect();
        let chosen = pick.split_once('=').filter(|_| offers.contains(pick));
        let (name, choice) = chosen.with_context(|| {
            format!("there is no variant {pick}; there are {}", offers.join(", "))
        })?;
        view.overrides.variants.insert(name.into(), choice.into());
    }
    Ok(())
}

fn apply_pages(builder: &FrameBuilder, args: &ViewArgs, view: &mut View) -> Result<()> {
    let names_a_screen = args.state.is_some()
        || args.route.is_some()
        || (args.view.is_some() && view.shown.is_menu());
    if !args.ui.is_empty() && !names_a_screen {
        *view = view.showing(Shown::Interface(UiState::default()));
    }
    let sources = builder.content.sources();
    let in_sources = |name: &String| {
        let on_disk = sources.opened_alone(&disk::absolute(Path::new(name)));
        on_disk.map_or_else(|| name.clone(), |id| sources.address(id))
    };
    if let Some(ui_state) = view.ui_state_mut().filter(|_| !args.ui.is_empty()) {
        ui_state.pages.open = args.ui.iter().map(in_sources).collect();
    }
    for switch in &args.group {
        let (name, shows) = match switch.to_ascii_lowercase().split_once('=') {
            Some((name, "on")) => (name.to_owned(), true),
            Some((name, "off")) => (name.to_owned(), false),
            _ => bail!("--group {switch}: it should be like options_game_2=on"),
        };
        let files = builder
            .layer(&builder.plan(view)?, view, true)
            .map(|layer| layer.files)
            .unwrap_or_default();
        let groups: Vec<_> = files.iter().flat_map(|file| file.groups()).collect();
        ensure!(
            groups.contains(&name.as_str()),
            "no open interface file has a group {name}{}",
            did_you_mean(&name, groups.clone())
        );
        if let Some(ui_state) = view.ui_state_mut() {
            ui_state.pages.groups.insert(name, shows);
        }
    }
    Ok(())
}

/// Takes a widget's name with or without its type in front.
fn widget_name(builder: &FrameBuilder, view: &View, typed: &str) -> Result<String> {
    let plan = builder.plan(view)?;
    let top = builder.layer(&plan, view, false).and_then(|layer| layer.files.last().cloned());
    let (place, widgets): (_, Vec<_>) = match &top {
        Some(file) => (file.name.as_str(), file.widgets.iter().collect()),
        None => {
            let moment = builder.moment(&plan, view).context("an object has no widgets")?;
            let screen = builder.machine.file.screen(&moment.screen)?;
            (screen.code(), builder.machine.config.widgets(screen).collect())
        }
    };
    let names = widgets.iter().map(|widget| widget.name.as_str());
    let is_short_for = |name: &&str| {
        name.split_once('_').is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(typed))
    };
    let found = names
        .clone()
        .find(|name| name.eq_ignore_ascii_case(typed))
        .or_else(|| names.clone().find(is_short_for));
    Ok(found
        .with_context(|| format!("{place} has no widget {typed}{}", did_you_mean(typed, names)))?
        .into())
}

pub fn apply(builder: &FrameBuilder, args: &ViewArgs, view: &mut View) -> Result<()> {
    apply_subject(builder, args, view)?;
    apply_pages(builder, args, view)?;
    apply_clip(builder, args, view)?;
    let options = &mut view.options;
    options.size = args.size.unwrap_or(options.size);
    options.scale = args.scale.or(options.scale);
    options.lit |= args.lit;
    options.depth |= args.depth;
    options.ground |= args.ground;
    options.doors |= args.doors;
    options.floor |= args.floor;
    options.interface |= args.interface;
    options.cull &= !args.no_cull;
    apply_camera(builder, args, view)?;
    apply_variants(builder, args, view)?;
    apply_edits(builder, args, view)?;
    let widget = |typed: &Option<String>| {
        typed.as_ref().map(|typed| widget_name(builder, view, typed)).transpose()
    };
    let hover = widget(&args.hover)?;
    let press = widget(&args.press)?;
    if let Some(UiState { mouse, .. }) = view.ui_state_mut() {
        mouse.hover = hover.or(mouse.hover.take());
        mouse.press = press.or(mouse.press.take());
    }
    Ok(())
}
