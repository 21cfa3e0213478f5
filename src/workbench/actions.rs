//! Every action with its label and key. The menus, the palette and the list of keys all come from here.

use super::command::{
    Aid, Command, Dialog, FileAction, FileToRead, PaneButton, ProblemSource, Tool, Way,
    WindowRequest,
};
use super::draw_edits::{self, SHADOWS, Shift};
use super::layout::Layout;
use super::pane::Pane;
use super::preset::Preset;
use super::state::State;
use super::stepping;
use crate::machine::route::Route;
use crate::opening;
use crate::porting::export::Clips;
use crate::project::{Overlay, Reference};
use crate::scene::camera::Orbit;
use crate::scene::{Draw, RenderOptions};
use crate::units::Secs;
use egui::{Key, KeyboardShortcut, Modifiers};

/// One frame at the rate that clips are authored at.
pub const STEP: Secs = Secs(1.0 / 12.0);
const FINE_STEP: Secs = Secs(1.0 / 120.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    File,
    /// Within the File menu.
    Export,
    Edit,
    Play,
    Panes,
    Preset,
    /// The rest of the Layout menu.
    Layout,
    Help,
    // These are in the palette and the list of keys, but in no menu.
    View,
    Draws,
    Reference,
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
    list.add("Open…", || Command::AskToRead(FileToRead::Anything)).key(CTRL, Key::O);
    list.add("Close all but the game or the demo", || {
        Command::Many(vec![Command::BackToMenu, Command::SetSources(opening::default_sources().0)])
    });
    list.add("Compare with…", || Command::AskToRead(FileToRead::OtherVersion));
    list.add("Edit in Blender…", || state.ask_for_blender()).enabled = state.can_edit_in_blender();
    list.add("Reload the sources", || Command::Reload).key(NONE, Key::F5);
    list.add("Save", || Command::Save).key(CTRL, Key::S);
    list.add("Save as…", || Command::Ask(FileAction::Machine)).key(CTRL_SHIFT, Key::S);
    list.add("Save the view…", || Command::Ask(FileAction::View)).key(CTRL, Key::E);
    list.1 = Group::Export;
    list.add("Save the picture…", || Command::Ask(FileAction::Picture)).key(CTRL, Key::P);
    list.add("Export an animated PNG…", || Command::Ask(FileAction::Animation)).enabled =
        state.length() > Secs::ZERO;
    let gltf = || {
        let has_chores = state.derived.iter().any(|derived| !derived.timeline.chores.is_empty());
        let clips =
            if has_chores { Clips::Chores(Default::default()) } else { Clips::Files(Vec::new()) };
        Command::Ask(FileAction::Gltf(state.project.view.clone().into(), clips))
    };
    list.add("Export the object as glTF…", gltf).enabled = state.object().is_some();
    list.add("Save the texture's UV lines…", press(PaneButton::SaveUvLines)).enabled =
        has_a_texture(state);
    list.add("Export the menu as a bundle…", || Command::Ask(FileAction::Bundle));
    list.add("Test an engine against a bundle…", || WindowRequest::Reveal(Pane::Port).into());
}

fn press(button: PaneButton) -> impl Fn() -> Command {
    move || WindowRequest::Press(button).into()
}

fn has_a_texture(state: &State) -> bool {
    let is_opened = state.loading.open().is_some_and(|open| open.preview.texture.is_some());
    is_opened || state.focus.selection.part.is_some()
}

fn add_draw_actions<'a>(list: &mut List<'a>, state: &'a State) {
    let Some(derived) = &state.derived else { return };
    let frame = &*derived.frame;
    let selected = state.focus.selection.key().and_then(|key| frame.draw(&key));
    let mut for_the_draw =
        |label: &str,
         keys: Option<(Modifiers, Key)>,
         command: Box<dyn Fn(&Draw) -> Command + 'a>| {
            let action = list
                .add(label, move || Command::Many(selected.map(&command).into_iter().collect()));
            action.enabled = selected.is_some();
            action.keys = keys.map(|(modifiers, key)| KeyboardShortcut::new(modifiers, key));
        };
    for_the_draw(
        "Hide or show the draw",
        Some((NONE, Key::X)),
        Box::new(|draw| draw_edits::toggle(state, draw)),
    );
    for_the_draw(
        "Hide or show its mesh",
        Some((Modifiers::SHIFT, Key::X)),
        Box::new(|draw| draw_edits::toggle_mesh(state, frame, &draw.key.part)),
    );
    for_the_draw(
        "Solo the draw",
        Some((NONE, Key::S)),
        Box::new(|draw| draw_edits::toggle_solo(state, &draw.key)),
    );
    for (shift, label) in Shift::ALL {
        let key = match shift {
            Shift::Earlier => Some((Modifiers::ALT, Key::ArrowUp)),
            Shift::Later => Some((Modifiers::ALT, Key::ArrowDown)),
            Shift::FirstOfMesh | Shift::LastOfMesh => None,
        };
        for_the_draw(
            label,
            key,
            Box::new(move |draw| draw_edits::reorder(state, shift.reorder(frame, &draw.key))),
        );
    }
    for (label, by, key) in [
        ("Paint one draw fewer", -1, Key::OpenBracket),
        ("Paint one draw more", 1, Key::CloseBracket),
    ] {
        let step = move || {
            let count = draw_edits::painted_count(frame);
            draw_edits::of_overrides(state, |overrides| {
                let up_to = overrides.paint_up_to.unwrap_or(count).saturating_add_signed(by);
                overrides.paint_up_to = (up_to < count).then_some(up_to);
            })
        };
        list.add(label, step).key(NONE, key);
    }
    for (mode, name, _) in SHADOWS {
        let set = move || draw_edits::of_edits(state, |edits| edits.shadows = mode);
        list.add(format!("Shadows: {}", name.to_lowercase()), set).enabled =
            derived.moment.is_some();
    }
    list.add("Paint in authored order", || draw_edits::authored_order(state));
    list.add("Reset the draws to the machine file's", || draw_edits::reset(state));
}

fn add_reference_actions<'a>(list: &mut List<'a>, state: &'a State) {
    let entry = state.reference_entry();
    let is_on_the_menu = state.project.view.shown.is_menu();
    list.add("Open a screenshot or a film…", || Command::AskToRead(FileToRead::Anything));
    list.add("Paste a screenshot", || Command::ReadClipboard);
    list.add("Use the demo's picture as a screenshot", || Command::DemoReference).enabled =
        is_on_the_menu && state.builder().is_some_and(|builder| builder.machine.shows_demo());
    list.add("Match the screenshot", || Command::Match(Vec::new())).key(CTRL, Key::M).enabled =
        is_on_the_menu;
    list.add("Match a folder of screenshots…", || Command::AskToRead(FileToRead::Screenshots));
    list.add("Accept all that Match proposes", press(PaneButton::AcceptAll)).enabled =
        state.matched().is_some();
    for (label, button) in [
        ("Fit the screenshot's scale and offset", PaneButton::Fit),
        ("Which screen is the screenshot?", PaneButton::WhichScreen),
    ] {
        list.add(label, press(button)).enabled = entry.is_some() && is_on_the_menu;
    }
    let blend_with = move |blend: Overlay| {
        let edit = entry.map(|entry| {
            Command::EditReference(entry.id, Reference { blend, ..entry.listed.reference.clone() })
        });
        Command::Many(edit.into_iter().collect())
    };
    for (blend, name) in Overlay::ALL {
        list.add(format!("Overlay: {}", name.to_lowercase()), move || blend_with(blend)).enabled =
            entry.is_some();
    }
    let after = |now: Option<Overlay>| {
        let now = Overlay::ALL.iter().position(|(blend, _)| Some(*blend) == now);
        Overlay::ALL[now.map_or(0, |now| (now + 1) % Overlay::ALL.len())].0
    };
    let turn = move || match state.other() {
        Some(_) => {
            let blend = state.comparison.blend;
            Command::BlendOther(super::command::Blend { kind: after(Some(blend.kind)), ..blend })
        }
        None => blend_with(after(state.reference().map(|shown| shown.blend))),
    };
    list.add("Next kind of overlay", turn).key(NONE, Key::O).enabled =
        entry.is_some() || state.other().is_some();
}

fn add_play_actions<'a>(list: &mut List<'a>, state: &'a State) {
    let step =
        move |by: f32, size: Secs| move || Command::PauseAt(state.time() + Secs(by * size.0));
    list.add("Play or pause", || Command::SetPlaying(!state.playback.is_playing()))
        .key(NONE, Key::Space);
    list.add("To the start", || Command::Seek(Secs::ZERO)).key(NONE, Key::Home);
    list.add("To the end", || Command::Seek(state.length())).key(NONE, Key::End);
    list.add("Back one frame", step(-1.0, STEP)).key(NONE, Key::ArrowLeft);
    list.add("On one frame", step(1.0, STEP)).key(NONE, Key::ArrowRight);
    list.add("Back a tenth of a frame", step(-1.0, FINE_STEP))
        .key(Modifiers::SHIFT, Key::ArrowLeft);
    list.add("On a tenth of a frame", step(1.0, FINE_STEP)).key(Modifiers::SHIFT, Key::ArrowRight);
    list.add("Loop on or off", || Command::SetLooping(!state.playback.is_looping()))
        .key(NONE, Key::L);
    list.add("Hear the film or the other version, or ours", || {
        Command::HearReference(!state.playback.hears_reference())
    })
    .key(NONE, Key::H)
    .enabled = state.film.sound().is_some() || state.other().is_some();
    list.add("Stop auditioning", || Command::Audition(None)).enabled =
        state.playback.audition().is_some();
    list.add("Music on or off", || Command::SetMusic(!state.project.settings.music));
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
    for aid in Aid::ALL {
        let toggled = move || {
            let set = Command::SetAid(aid, !state.focus.aids.has(aid));
            let reveal = (aid == Aid::VFlip).then(|| WindowRequest::Reveal(Pane::Atlas).into());
            Command::Many([set].into_iter().chain(reveal).collect())
        };
        list.add(format!("{} on or off", aid.label()), toggled).keys =
            (aid == Aid::VFlip).then_some(KeyboardShortcut::new(NONE, Key::F));
    }
    let options = &state.project.view.options;
    list.add("Orbit camera on or off", move || {
        let orbit = Orbit::in_perspective();
        let orbit = options
            .orbit
            .is_none()
            .then(|| state.object().map_or(orbit, |object| object.framed(orbit)));
        Command::SetRenderOptions(RenderOptions { orbit, ..options.clone() })
    });
    for preset in state.builder().iter().flat_map(|builder| &builder.machine.scale_presets) {
        let options = move || RenderOptions { scale: Some(preset.px_per_unit), ..options.clone() };
        let label = format!("Camera scale: {:.2}, {}", preset.px_per_unit, preset.name);
        list.add(label, move || Command::SetRenderOptions(options()));
    }
    list.add("Paint on the texture…", press(PaneButton::PaintOnTexture)).enabled =
        has_a_texture(state);
    list.add("Stop comparing clips", || Command::CompareWith(None)).enabled =
        state.loading.open().is_some_and(|open| open.preview.other_clip.is_some());
    list.add("Stop comparing versions", || Command::CompareAgainst(None)).enabled =
        state.other().is_some();
    list.add("Back to the menu", || Command::BackToMenu).enabled =
        !state.project.view.shown.is_menu();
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

pub fn all<'a>(state: &'a State, tables: &[(Pane, &'static str)]) -> Vec<Action<'a>> {
    let mut list = List(Vec::new(), Group::File);
    add_file_actions(&mut list, state);
    list.1 = Group::Edit;
    list.add("Undo", || Command::Undo).key(CTRL, Key::Z).enabled =
        state.work.before_the_last_edit().is_some();
    list.add("Redo", || Command::Redo).key(CTRL_SHIFT, Key::Z).enabled = state.work.can_redo();
    list.add("List my changes", || WindowRequest::Reveal(Pane::Changes).into());
    list.add("Drop all my edits", || Command::Edit(Default::default())).enabled =
        state.project.view.overrides != Default::default();
    for (label, way, key) in
        [("Previous", Way::Back, Key::ArrowLeft), ("Next", Way::Forward, Key::ArrowRight)]
    {
        list.add(format!("{label} object or file viewed"), move || Command::Retrace(way))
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
    list.1 = Group::Preset;
    for (index, preset) in Preset::ALL.into_iter().enumerate() {
        let key = Key::from_name(&(index + 1).to_string()).filter(|_| preset.is_on_the_bar());
        list.add(preset.name(), move || {
            WindowRequest::UseLayout(Layout::of_preset(preset)).into()
        })
        .keys = key.map(|key| KeyboardShortcut::new(CTRL, key));
    }
    list.1 = Group::Layout;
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
    for &(pane, name) in tables {
        list.add(format!("Export {name}…"), press(PaneButton::Table(pane, name)));
    }
    list.1 = Group::Draws;
    add_draw_actions(&mut list, state);
    list.1 = Group::Reference;
    add_reference_actions(&mut list, state);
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
    // A focused widget keeps the keys that work it, and a text field its letters and its own undo.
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
        _ if keys.modifiers.alt => !is_typing,
        Key::ArrowLeft | Key::ArrowRight => {
            !has_focus || stepping::with_the_focus(ctx) == Some(false)
        }
        Key::Space | Key::Escape | Key::Home | Key::End => {
            !has_focus || stepping::with_the_focus(ctx).is_some()
        }
        _ => keys.modifiers.command || !is_typing,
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
    if ctx.input_mut(|input| input.consume_key(CTRL, Key::Q)) {
        ctx.send_viewport_cmd(egui::ViewportCommand::Close);
    }
    if !is_typing && ctx.input_mut(|input| input.consume_key(CTRL, Key::Y)) {
        out.push(Command::Redo);
    }
}
