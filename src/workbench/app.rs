//! One frame of the window: input, bars, docked panes, dialogs, then the commands they sent.

use super::command::{Aid, Command, WindowRequest};
use super::dialogs::Dialogs;
use super::dock::Dock;
use super::drop_paste::DropPaste;
use super::env::{Env, Shared};
use super::layout::{self, Layout};
use super::pane::Pane;
use super::panes::{DraggedSound, Panes};
use super::preset::Preset;
use super::screen::Screen;
use super::state::State;
use super::{Start, actions, bars, cut_text, focus_ring, stepping, theme, transport, widgets};
use crate::porting::export;
use anyhow::{Context, Result};
use egui::Ui;
use egui_tiles::Tree;
use std::collections::HashMap;
use std::path::PathBuf;

pub struct Workbench {
    pub state: State,
    pub tree: Tree<Pane>,
    pub layout_name: String,
    pub panes: Panes,
    pub screen: Screen,
    shared: Shared,
    /// The user has asked for the Timeline, so Overlay shows it under a still too.
    wants_the_timeline: bool,
    /// By a layout's name, the tabs that were in front when it was left.
    fronts: HashMap<String, Vec<Pane>>,
    /// The layout was asked for at the start, so a mod that was opened with it does not change it.
    keeps_layout: bool,
    /// The pane that fills the window for now.
    pub maximised: Option<Pane>,
    hovered: Option<Pane>,

    pub dialogs: Dialogs,
    drop_paste: DropPaste,
    /// As the window was last told.
    title: String,
}

impl Workbench {
    pub fn new(ctx: &egui::Context, home: PathBuf, start: Start, layout: Option<Layout>) -> Self {
        theme::install(ctx);
        let mut state = State::new(ctx, home);

        let keeps_layout = layout.is_some() && !start.paths.is_empty();
        ctx.set_zoom_factor(state.project.settings.zoom);
        state.apply(Command::SetLight(state.project.settings.light));
        let layout = layout.or(state.project.settings.layout.clone());
        let layout = layout.unwrap_or_else(|| Layout::of_preset(Preset::Bones));
        let tree = layout.tree();
        state
            .apply(Command::SetAid(Aid::Overlay, tree.tiles.find_pane(&Pane::Reference).is_some()));
        state.start(start);

        Self {
            state,
            tree,
            layout_name: layout.name,
            fronts: HashMap::new(),
            panes: Panes::default(),
            screen: Screen::default(),
            shared: Shared::default(),
            wants_the_timeline: false,
            keeps_layout,
            maximised: None,
            hovered: None,

            dialogs: Dialogs::default(),
            drop_paste: DropPaste::default(),
            title: String::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.state.begin_frame(ctx.input(|input| input.time));
        self.state.guard_closing(&ctx);
        let mut out = Vec::new();
        self.drop_paste.take(&ctx, &mut out);
        let actions = actions::all(&self.state, &self.shared.tables);
        actions::take_shortcuts(&ctx, &self.state, &actions, &mut out);
        let bar = egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 3));
        egui::Panel::top("menus")
            .frame(bar)
            .show(ui, |ui| bars::menus_ui(ui, &self.state, &actions, &self.layout_name, &mut out));
        egui::Panel::bottom("status")
            .frame(bar)
            .show(ui, |ui| bars::status_ui(ui, &self.state, &mut out));
        if Preset::named(&self.layout_name) == Some(Preset::Overlay) {
            let entry = self.state.reference_entry().or(self.state.references.last_used());
            let has_a_film = entry.is_some_and(|entry| entry.listed.is_a_film());
            layout::set_visible(
                &mut self.tree,
                Pane::Timeline,
                has_a_film || self.wants_the_timeline,
            );
        }
        if let Some(mut env) = Env::new(&self.state, &mut self.shared, &mut self.screen, &mut out) {
            egui::Panel::top("transport")
                .frame(bar)
                .show(ui, |ui| transport::transport_ui(ui, &mut env));
            egui::CentralPanel::no_frame().show(ui, |ui| {
                let mut dock =
                    Dock { panes: &mut self.panes, env: &mut env, hovered: &mut self.hovered };
                match self.maximised {
                    Some(pane) => dock.alone_ui(ui, pane),
                    None => dock.tree_ui(ui, &mut self.tree),
                }
            });
            env.end_frame();
        } else {
            let words = if self.state.jobs.is_idle() {
                "Nothing is open. Press Ctrl+O."
            } else {
                "Opening…"
            };
            egui::CentralPanel::no_frame()
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.heading(words)));
        }
        if let Some((sound, pointer)) =
            egui::DragAndDrop::payload::<DraggedSound>(&ctx).zip(ctx.pointer_interact_pos())
        {
            let painter = ctx.layer_painter(egui::LayerId::new(
                egui::Order::Tooltip,
                egui::Id::unique("dragged"),
            ));
            widgets::tag(
                ui,
                &painter,
                pointer + egui::vec2(12.0, -18.0),
                &sound.0,
                widgets::PICKED,
            );
        }
        cut_text::show(&ctx);
        self.dialogs.show(&ctx, &self.state, &actions, &mut out);
        drop(actions);
        stepping::end_frame(&ctx);
        focus_ring::show(&ctx);

        if !out.is_empty() || !self.state.for_window.is_empty() {
            ctx.request_repaint();
        }
        for command in out {
            self.state.apply(command);
        }
        for request in std::mem::take(&mut self.state.for_window) {
            self.carry_out(request).unwrap_or_else(|error| self.state.fail(&error));
        }
        let is_dragging = ctx.input(|input| input.pointer.any_down());
        self.state.end_frame(is_dragging);
        self.state.project.settings.layout = Some(Layout::of(&self.layout_name, &self.tree));
        if ctx.cumulative_pass_nr() > 0 {
            // The stored zoom takes effect only in the second pass.
            self.state.project.settings.zoom = ctx.zoom_factor();
        }
        self.state.keep(ctx.input(|input| input.time));
        let title = self.state.title();
        if title != self.title {
            ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn use_layout(&mut self, layout: Layout) {
        self.fronts.insert(self.layout_name.clone(), layout::in_front(&self.tree));
        self.tree = layout.tree();
        let has_references = self.tree.tiles.find_pane(&Pane::Reference).is_some();
        self.state.apply(Command::SetAid(Aid::Overlay, has_references));
        self.layout_name = layout.name;
        self.maximised = None;
        self.wants_the_timeline = false;
    }

    fn carry_out(&mut self, request: WindowRequest) -> Result<()> {
        match request {
            WindowRequest::Press(button) => {
                self.shared.pressed = Some(button);
                self.carry_out(WindowRequest::Reveal(button.pane()))?;
            }
            WindowRequest::Reveal(pane) => {
                self.wants_the_timeline |= pane == Pane::Timeline;
                self.maximised.take_if(|alone| *alone != pane);
                layout::reveal(&mut self.tree, pane);
            }
            WindowRequest::RevealUnless(pane, others) => {
                if !layout::in_front(&self.tree).iter().any(|pane| others.contains(pane)) {
                    self.carry_out(WindowRequest::Reveal(pane))?;
                }
            }
            WindowRequest::RevealLarge(pane) => {
                self.maximised.take_if(|alone| *alone != pane);
                layout::feature(&mut self.tree, pane);
            }
            WindowRequest::Maximise(pane) => {
                let wanted = pane.or(self.hovered).unwrap_or(Pane::Viewport);
                self.maximised = self.maximised.is_none().then_some(wanted);
            }
            WindowRequest::Close(pane) => {
                if let Some(id) = self.tree.tiles.find_pane(&pane) {
                    self.tree.remove_recursively(id);
                }
            }
            WindowRequest::ShowOpenedMod => {
                // A layout of the user's own is not taken from them.
                let is_a_preset = Preset::named(&self.layout_name).is_some();
                if !std::mem::take(&mut self.keeps_layout) && is_a_preset {
                    self.use_layout(Layout::of_preset(Preset::Mod));
                }
            }
            WindowRequest::UseLayout(layout) => {
                // Choosing the preset that is in use puts it back as it came.
                let preset = Preset::named(&layout.name)
                    .filter(|&preset| Layout::of_preset(preset) == layout);
                let returns = layout.name != self.layout_name && preset.is_some();
                let front = self.fronts.remove(&layout.name).filter(|_| returns);
                self.state.begin_a_job();
                match preset {
                    Some(Preset::Objects) if self.state.object().is_none() => {
                        self.state.show_some_object()
                    }
                    Some(Preset::Run) if !self.state.project.view.shown.is_menu() => {
                        self.state.apply(Command::BackToMenu)
                    }
                    _ => {}
                }
                self.use_layout(layout);
                layout::bring_to_front(&mut self.tree, &front.unwrap_or_default());
            }
            WindowRequest::SaveLayout(name) => {
                Layout::of(&name, &self.tree).save(&self.state.project.home)?;
                self.state.say(format!("Saved the layout \"{name}\". It is in the Layout menu."));
                self.layout_name = name;
            }
            WindowRequest::SavePicture(path) => {
                let frame = &self.state.derived.as_ref().context("nothing is open")?.painted;
                export::picture(self.screen.painter(), frame, &path)?;
                self.state.say(format!("Saved {}", path.display()));
            }
        }
        Ok(())
    }

    pub fn close(&mut self) {
        if let Err(error) = self.state.keep_now() {
            eprintln!("warning: {error:#}");
        }
        self.state.jobs.stop_all();
    }
}
