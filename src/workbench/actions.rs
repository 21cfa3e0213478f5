//! Every action with its label and key. The menus, the palette and the list of keys all come from here.

use super::command::{Command, Dialog, FileAction, ProblemSource, Tool, Way, WindowRequest};
use super::layout::Layout;
use super::pane::Pane;
use super::state::State;
use crate::machine::route::Route;
use crate::opening;
use crate::scene::RenderOptions;
use crate::units::Secs;
use egui::{Key, KeyboardShortcut, Modifiers};

/// One frame at the rate that clips are authored at.
pub const STEP: Secs = Secs(1.0 / 12.0);
const FINE_STEP: Secs = Secs(1.0 / 120.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    File,
    Edit,
    Play,
    Panes,
    Layout,
    Help,
    /// In the palette and the list of keys, but in no menu.
    View,
}

pub struct Action<'a> {
    pub group: Group,
    pub label: String,
    pub keys: Option<KeyboardShortcut>,
    pub enabled: bool,
    pub command: Box<dyn Fn() -> Command + 'a>,
}

struct List<'a>(Vec<Action<'a>>, Group);

impl<'a> List<'a> {
    fn add(
        &mut self,
        label: impl Into<String>,
        command: impl Fn() -> Command + 'a,
    ) -> &mut Action<'a> {
        self.0.push_mut(Action {
            group: self.1,
            label: label.into(),
            keys: None,
            enabled: true,
            command: Box::new(command),
        })
    }
}

impl Action<'_> {
    fn key(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.keys = Some(KeyboardShortcut::new(modifiers, key));
        self
    }
}

const NONE: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

fn add_file_actions<'a>(list: &mut List<'a>, state: &'a State) {
    list.add("Open…", || Command::Ask(FileAction::Open)).key(CTRL, Key::O);
    list.add("Close all but the game or the demo", || {
        Command::Many(vec![Command::BackToMenu, Command::SetSources(opening::default_sources().0)])
    });
    list.add("Reload the sources", || Command::Reload).key(NONE, Key::F5);
    list.add("Save", || Command::Save).key(CTRL, Key::S);
    list.add("Save as…", || Command::Ask(FileAction::Machine)).key(CTRL_SHIFT, Key::S);
    list.add("Save the view…", || Command::Ask(FileAction::View)).key(CTRL, Key::E);
    list.add("Save the picture…", || Command::Ask(FileAction::Picture)).key(CTRL, Key::P);
    list.add("Export the bundle…", || Command::Ask(FileAction::Bundle));
    list.add("Export an animated PNG…", || Command::Ask(FileAction::Animation)).enabled =
        state.length() > Secs::ZERO;
}

fn add_play_actions<'a>(list: &mut List<'a>, state: &'a State) {
    let step = move |by: f32, size: Secs| {
        move || {
            Command::Many(vec![
                Command::SetPlaying(false),
                Command::Seek(state.time() + Secs(by * size.0)),
            ])
        }
    };
    list.add("Play or pause", || Command::SetPlaying(!state.playback.playing))
        .key(NONE, Key::Space);
    list.add("To the start", || Command::Seek(Secs::ZERO)).key(NONE, Key::Home);
    list.add("To the end", || Command::Seek(state.length())).key(NONE, Key::End);
    list.add("Back one frame", step(-1.0, STEP)).key(NONE, Key::ArrowLeft);
    list.add("On one frame", step(1.0, STEP)).key(NONE, Key::ArrowRight);
    list.add("Back a tenth of a frame", step(-1.0, FINE_STEP))
        .key(Modifiers::SHIFT, Key::ArrowLeft);
    list.add("On a tenth of a frame", step(1.0, FINE_STEP)).key(Modifiers::SHIFT, Key::ArrowRight);
    list.add("Loop on or off", || Command::SetLooping(!state.playback.looping)).key(NONE, Key::L);
    list.add("Hear the film or ours", || Command::HearFilm(!state.playback.hears_film))
        .key(NONE, Key::H)
        .enabled = state.film.sound().is_some();
    list.add("Boot the menu", || Command::Boot { skip_intro: false }).key(NONE, Key::B);
    list.add("Boot without the intro", || Command::Boot { skip_intro: true })
        .key(Modifiers::SHIFT, Key::B);
    list.add("Back, skip the intro, or deselect", || Command::Escape).key(NONE, Key::Escape);
}

fn add_view_actions<'a>(list: &mut List<'a>, state: &'a State) {
    for (label, tool, key) in [
        ("Inspect tool", Tool::Inspect, Key::I),
        ("Play tool", Tool::Play, Key::P),
        ("Ruler tool", Tool::Ruler, Key::R),
    ] {
        list.add(label, move || Command::SetTool(tool)).key(NONE, key);
    }
    list.add("Maximise or restore a pane", || WindowRequest::Maximise(None).into())
        .key(NONE, Key::M);
    type Switch = fn(&mut RenderOptions) -> &mut bool;
    let switches: [(&str, Key, Switch); 5] = [
        ("2D layer", Key::U, |options| &mut options.interface),
        ("Culling", Key::C, |options| &mut options.cull),
        ("Depth test", Key::D, |options| &mut options.depth),
        ("Wireframe", Key::W, |options| &mut options.wireframe),
        ("Lights", Key::G, |options| &mut options.lit),
    ];
    for (name, key, switch) in switches {
        let toggled = move || {
            let mut options = state.project.view.options.clone();
            *switch(&mut options) ^= true;
            Command::SetRenderOptions(options)
        };
        list.add(format!("{name} on or off"), toggled).key(NONE, key);
    }
    for (label, source) in [
        ("Lint or pack the mod", ProblemSource::Mod),
        ("Check every file", ProblemSource::Files),
        ("Audit the menu", ProblemSource::Menu),
    ] {
        list.add(label, move || {
            Command::Many(vec![
                Command::ListProblems(source),
                WindowRequest::Reveal(Pane::Problems).into(),
            ])
        });
    }
    for row in state.builder().into_iter().flat_map(|builder| builder.machine.file.rows()) {
        match row.from() {
            None => {
                list.add(format!("Go to {}", row.title()), || Command::Go(Route::of_row(row), None))
            }
            Some(_) => {
                list.add(format!("Run {}", row.title()), || Command::Run(Route::of_row(row)))
            }
        };
    }
}

pub fn all<'a>(state: &'a State, presets: &'a [Layout]) -> Vec<Action<'a>> {
    let mut list = List(Vec::new(), Group::File);
    add_file_actions(&mut list, state);
    list.1 = Group::Edit;
    list.add("Undo", || Command::Undo).key(CTRL, Key::Z).enabled = !state.project.undo.is_empty();
    list.add("Redo", || Command::Redo).key(CTRL_SHIFT, Key::Z).enabled =
        !state.project.redo.is_empty();
    list.add("List my changes", || WindowRequest::Reveal(Pane::Changes).into());
    list.add("Drop all my edits", || Command::Edit(Default::default())).enabled =
        state.project.view.overrides != Default::default();
    for (label, way, key) in
        [("Back", Way::Back, Key::ArrowLeft), ("Forward", Way::Forward, Key::ArrowRight)]
    {
        list.add(format!("{label} along the links"), move || Command::Retrace(way))
            .key(Modifiers::ALT, key)
            .enabled = state.trail.leads(way);
    }
    list.add("Search all text…", || WindowRequest::Reveal(Pane::Search).into())
        .key(CTRL_SHIFT, Key::F);

    list.1 = Group::Play;
    add_play_actions(&mut list, state);
    list.1 = Group::Panes;
    for pane in Pane::all() {
        list.add(pane.title(), move || WindowRequest::Reveal(pane).into());
    }
    list.1 = Group::Layout;
    for (preset, key) in presets.iter().zip([
        Key::Num1,
        Key::Num2,
        Key::Num3,
        Key::Num4,
        Key::Num5,
        Key::Num6,
        Key::Num7,
        Key::Num8,
    ]) {
        list.add(&preset.name, || WindowRequest::UseLayout(preset.clone()).into()).key(CTRL, key);
    }
    list.add("Save this layout…", || Command::Dialog(Some(Dialog::LayoutName)));
    let light = state.project.settings.light;
    list.add(if light { "Dark theme" } else { "Light theme" }, move || Command::SetLight(!light));
    let zoom = state.project.settings.zoom;
    for (label, zoom) in [
        ("Larger interface (Ctrl +)", zoom + 0.1),
        ("Smaller interface (Ctrl -)", zoom - 0.1),
        ("Usual size (Ctrl 0)", 1.0),
    ] {
        list.add(label, move || Command::SetZoom(zoom));
    }

    list.1 = Group::Help;
    list.add("Command palette…", || Command::Dialog(Some(Dialog::Palette))).key(CTRL, Key::K);
    list.add("Keys and mouse…", || Command::Dialog(Some(Dialog::Keys))).key(NONE, Key::F1);
    list.1 = Group::View;
    add_view_actions(&mut list, state);
    list.0
}

pub fn take_shortcuts(
    ctx: &egui::Context,
    state: &State,
    actions: &[Action],
    out: &mut Vec<Command>,
) {
    if state.dialog.is_some() || egui::Popup::is_any_open(ctx) {
        return;
    }
    // A focused widget keeps the plain keys, and a text field its own undo.
    let has_focus = ctx.memory(|memory| memory.focused().is_some());
    let is_typing = ctx.text_edit_focused();
    let has_an_edit_box = state.edit_box().is_some();
    let writes = |key: Key| {
        key == Key::Space
            || key.symbol_or_name().chars().all(|letter| letter.is_ascii_graphic())
                && key.symbol_or_name().len() == 1
    };
    let is_ours = |keys: &KeyboardShortcut| match keys.logical_key {
        Key::F1 | Key::F5 => true,
        _ if has_an_edit_box && !keys.modifiers.command && writes(keys.logical_key) => false,
        Key::Z => !is_typing,
        Key::ArrowLeft | Key::ArrowRight if keys.modifiers.alt => !is_typing,
        Key::ArrowLeft | Key::ArrowRight => !has_focus,
        _ => keys.modifiers.command || !has_focus || super::stepping::has_the_focus(ctx),
    };
    let mut bound: Vec<_> =
        actions.iter().filter_map(|action| Some((action.keys.filter(is_ours)?, action))).collect();
    // egui lets Shift+Left match Left, so the longer chord must be asked for first.
    bound.sort_by_key(|(keys, _)| !keys.modifiers.shift && !keys.modifiers.alt);
    for (keys, action) in bound {
        if ctx.input_mut(|input| input.consume_shortcut(&keys)) && action.enabled {
            out.push((action.command)());
        }
    }
    if !is_typing && ctx.input_mut(|input| input.consume_key(CTRL, Key::Y)) {
        out.push(Command::Redo);
    }
}
